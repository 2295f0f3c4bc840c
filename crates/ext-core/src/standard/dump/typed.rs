//! `var_dump` and `debug_zval_dump`.

use opline_runtime::class::LazyKind;
use opline_runtime::{Array, ClassKind, Engine, Key, Object, ObjectExt, PhpResult, Value, View, text};

use super::{Printer, case_name, split_property_name};

#[derive(Clone, Copy)]
struct Style {
    depth: usize,
    shows_counts: bool,
}

pub(crate) fn var_dump(engine: &mut Engine, value: &Value, values: &[Value]) -> PhpResult<()> {
    dump_each(engine, value, values, false)
}

pub(crate) fn debug_zval_dump(engine: &mut Engine, value: &Value, values: &[Value]) -> PhpResult<()> {
    dump_each(engine, value, values, true)
}

fn dump_each(engine: &mut Engine, first: &Value, rest: &[Value], shows_counts: bool) -> PhpResult<()> {
    let mut printer = Printer::new(engine, true);
    [first].into_iter().chain(rest).try_for_each(|value| {
        printer.dump(value, Style { depth: 0, shows_counts }, 0)?;
        printer.flush()
    })
}

impl Printer<'_> {
    /// `copies` is how many counts of the value the dump itself holds.
    fn dump(&mut self, value: &Value, style: Style, copies: u32) -> PhpResult<()> {
        self.indent(style.depth * 2);
        let count = match value.reference_count() {
            _ if !style.shows_counts => Vec::new(),
            Some(count) => text![" refcount(", count - copies, ")"],
            None => text![" interned"],
        };
        let mark = if value.is_reference() && value.reference_count() > Some(1 + copies) { "&" } else { "" };
        if let Some(reference) = value.as_reference().filter(|_| style.shows_counts) {
            self.write(text!["reference", count, " {\n"]);
            self.dump(&reference.get(), Style { depth: style.depth + 1, ..style }, 1)?;
            self.close(style);
            return Ok(());
        }
        let line = match value.plain().view() {
            View::Undefined | View::Null | View::Reference(_) => text!["NULL"],
            View::Bool(flag) => text!["bool(", if flag { "true" } else { "false" }, ")"],
            View::Int(int) => text!["int(", int, ")"],
            View::Float(float) => {
                let mut digits = Vec::new();
                opline_scalar::write_float(&mut digits, float, self.engine.core.serialize_precision);
                text!["float(", digits, ")"]
            }
            View::String(string) => text!["string(", string.len(), ") \"", string, "\"", count],
            View::Resource(resource) => {
                text!["resource(", resource.id(), ") of type (", resource.type_name().unwrap_or("Unknown"), ")", count]
            }
            View::Object(case) if case.class().kind == ClassKind::Enum && !style.shows_counts => {
                text!["enum(", case.class(), "::", case_name(case), ")"]
            }
            View::Array(array) if !self.enclosing.contains(&array.address()) => {
                let packed = if style.shows_counts && value.is_counted() && array.is_packed() { " packed" } else { "" };
                let gap = if style.shows_counts && value.is_counted() { "" } else { " " };
                self.write(text![mark, "array(", array.len(), ")", packed, count, gap, "{\n"]);
                return self.inside(array.address(), |printer| printer.dump_members(array, style, false));
            }
            View::Object(object) if !self.enclosing.contains(&object.address()) => {
                return self.inside(object.address(), |printer| printer.dump_object(object, style, mark, &count));
            }
            View::Array(_) | View::Object(_) => {
                self.write("*RECURSION*\n");
                return Ok(());
            }
        };
        self.write(text![mark, line, "\n"]);
        Ok(())
    }

    fn dump_object(&mut self, object: &Object, style: Style, mark: &str, count: &[u8]) -> PhpResult<()> {
        let class = object.class();
        let custom = self.custom_properties(object)?;
        let laziness = match self.engine.lazy_kind(object) {
            Some(LazyKind::Ghost) => "lazy ghost ",
            Some(LazyKind::Proxy) => "lazy proxy ",
            None => "",
        };
        let header = |size: usize| {
            let gap = if style.shows_counts { "" } else { " " };
            text![mark, laziness, "object(", class, ")#", object.id(), " (", size, ")", count, gap, "{\n"]
        };
        if let Some(properties) = custom {
            self.write(header(properties.len()));
            return self.dump_members(&properties, style, true);
        }
        let stored =
            || class.instance_properties.iter().filter_map(|property| Some((property, object.slot(property.slot?))));
        let dynamic = object.dynamic_properties(self.engine).cloned().unwrap_or_default();
        self.write(header(stored().filter(|(_, value)| !value.is_undefined()).count() + dynamic.len()));
        for (property, value) in stored() {
            if !value.is_undefined() {
                self.dump_key(Key::String(&property.mangled_name), style, true);
                self.dump(&value, Style { depth: style.depth + 1, ..style }, 1)?;
            } else if let Some(hint) = &property.hint {
                self.dump_key(Key::String(&property.mangled_name), style, true);
                self.indent(style.depth * 2 + 2);
                self.write(text!["uninitialized(", hint, ")\n"]);
            }
        }
        self.dump_members(&dynamic, style, true)
    }

    fn dump_members(&mut self, members: &Array, style: Style, are_properties: bool) -> PhpResult<()> {
        for (key, value) in members {
            self.dump_key(key, style, are_properties);
            self.dump(value, Style { depth: style.depth + 1, ..style }, 0)?;
        }
        self.close(style);
        Ok(())
    }

    fn dump_key(&mut self, key: Key<'_>, style: Style, is_property: bool) {
        self.indent(style.depth * 2 + 2);
        let shown = match key {
            Key::Int(int) => text![int],
            Key::String(key) => match split_property_name(key) {
                (Some(b"*"), name) if is_property => text!["\"", name, "\":protected"],
                (Some(owner), name) if is_property => text!["\"", name, "\":\"", owner, "\":private"],
                _ => text!["\"", key, "\""],
            },
        };
        self.write(text!["[", shown, "]=>\n"]);
    }

    fn close(&mut self, style: Style) {
        self.indent(style.depth * 2);
        self.write("}\n");
    }
}
