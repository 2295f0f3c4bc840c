//! `var_export`.

use opline_runtime::access::unmangle;
use opline_runtime::{Array, ClassKind, Engine, Key, Object, ObjectExt, PhpResult, Purpose, Value, View, text};

use super::{Printer, case_name};

pub(crate) fn var_export(engine: &mut Engine, value: &Value, returns: bool) -> PhpResult<Option<Value>> {
    let mut printer = Printer::new(engine, false);
    printer.export(value, 0)?;
    printer.finish(returns)
}

impl Printer<'_> {
    fn export(&mut self, value: &Value, indent: usize) -> PhpResult<()> {
        match value.plain().view() {
            View::Bool(flag) => self.write(if flag { "true" } else { "false" }),
            // The literal for the smallest int would be read back as a float.
            View::Int(i64::MIN) => self.write(text![i64::MIN + 1, "-1"]),
            View::Int(int) => opline_scalar::write_int(&mut self.out, int),
            View::Float(float) => {
                let start = self.out.len();
                opline_scalar::write_float(&mut self.out, float, self.engine.core.serialize_precision);
                if self.out[start..].iter().all(|&byte| byte.is_ascii_digit() || byte == b'-') {
                    self.write(".0");
                }
            }
            View::String(string) => self.quote(string),
            View::Array(array) if !self.enclosing.contains(&array.address()) => {
                self.start_block(indent);
                self.write("array (\n");
                self.inside(array.address(), |printer| printer.export_members(array, indent, false))?;
            }
            View::Object(object) if !self.enclosing.contains(&object.address()) => {
                self.start_block(indent);
                self.inside(object.address(), |printer| printer.export_object(object, indent))?;
            }
            View::Array(_) | View::Object(_) => {
                self.write("NULL");
                self.engine.warn("var_export does not handle circular references")?;
            }
            _ => self.write("NULL"),
        }
        Ok(())
    }

    fn start_block(&mut self, indent: usize) {
        if indent > 0 {
            self.write("\n");
            self.indent(indent);
        }
    }

    fn export_object(&mut self, object: &Object, indent: usize) -> PhpResult<()> {
        let class = object.class();
        if class.kind == ClassKind::Enum {
            self.write(text!["\\", class.name, "::", case_name(object)]);
            return Ok(());
        }
        let properties = self.engine.properties_of(object, Purpose::VarExport)?;
        let is_plain = *class.name == *b"stdClass";
        self.write(if is_plain {
            text!["(object) array(\n"]
        } else {
            text!["\\", class.name, "::__set_state(array(\n"]
        });
        self.export_members(&properties, indent, true)?;
        self.write(if is_plain { "" } else { ")" });
        Ok(())
    }

    fn export_members(&mut self, members: &Array, indent: usize, are_properties: bool) -> PhpResult<()> {
        for (key, value) in members {
            self.indent(indent + 2 + usize::from(are_properties));
            match key {
                Key::Int(int) => opline_scalar::write_int(&mut self.out, int),
                Key::String(key) => self.quote(if are_properties { unmangle(key).1 } else { key }),
            }
            self.write(" => ");
            self.export(value, indent + 2)?;
            self.write(",\n");
        }
        self.indent(indent);
        self.write(")");
        Ok(())
    }

    fn quote(&mut self, string: &[u8]) {
        self.out.push(b'\'');
        for &byte in string {
            match byte {
                0 => self.write(r#"' . "\0" . '"#),
                b'\'' | b'\\' => self.write([b'\\', byte]),
                _ => self.out.push(byte),
            }
        }
        self.out.push(b'\'');
    }
}
