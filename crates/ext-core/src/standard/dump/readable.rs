//! `print_r`.

use opline_runtime::{Array, ClassKind, Engine, Key, ObjectExt, PhpResult, TypeMask, Value, View, text};

use super::{Printer, split_property_name};

pub(crate) fn print_r(engine: &mut Engine, value: &Value, returns: bool) -> PhpResult<Value> {
    let mut printer = Printer::new(engine, false);
    printer.print(value, 0)?;
    Ok(printer.finish(returns)?.unwrap_or(Value::TRUE))
}

impl Printer<'_> {
    fn print(&mut self, value: &Value, indent: usize) -> PhpResult<()> {
        let value = value.plain();
        let (address, title) = match value.view() {
            View::Array(array) => (array.address(), text!["Array\n"]),
            View::Object(object) => {
                let kind = match object.class().declared.backing_type {
                    _ if object.class().kind != ClassKind::Enum => " Object\n",
                    None => " Enum\n",
                    Some(TypeMask::INT) => " Enum:int\n",
                    Some(_) => " Enum:string\n",
                };
                (object.address(), text![object.class(), kind])
            }
            _ => return self.engine.to_string(&value).map(|string| self.write(string)),
        };
        self.write(title);
        if self.enclosing.contains(&address) {
            self.write(" *RECURSION*");
            return Ok(());
        }
        self.inside(address, |printer| match (value.as_object(), value.as_array()) {
            (Some(object), _) => {
                let properties =
                    printer.custom_properties(object)?.unwrap_or_else(|| printer.engine.stored_properties(object));
                printer.print_members(&properties, indent, true)
            }
            (_, array) => array.map_or(Ok(()), |array| printer.print_members(array, indent, false)),
        })
    }

    fn print_members(&mut self, members: &Array, indent: usize, are_properties: bool) -> PhpResult<()> {
        self.indent(indent);
        self.write("(\n");
        for (key, value) in members {
            let shown = match key {
                Key::String(key) if are_properties => match split_property_name(key) {
                    (Some(b"*"), name) => text![name, ":protected"],
                    (Some(owner), name) => text![name, ":", owner, ":private"],
                    (None, name) => name.to_vec(),
                },
                _ => key.to_str().to_vec(),
            };
            self.indent(indent + 4);
            self.write(text!["[", shown, "] => "]);
            self.print(value, indent + 8)?;
            self.write("\n");
        }
        self.indent(indent);
        self.write(")\n");
        Ok(())
    }
}
