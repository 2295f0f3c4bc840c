//! `serialize`.

use foldhash::HashMap;
use opline_runtime::text;
use opline_runtime::{
    Array, ClassKind, Engine, Function, Key, Object, ObjectExt, PhpResult, Purpose, Str, Value, View,
};
use opline_scalar::{write_float, write_int};

use super::{INCOMPLETE_CLASS, ORIGINAL_NAME, has_own_format, is_serializable, original_name};

/// The values written so far, which later ones can refer to by number.
#[derive(Default)]
struct Written {
    count: i64,
    /// By address. Number 0 was written as null.
    numbers: HashMap<u64, i64>,
    /// Keeps those addresses from being used again. It is a list because object ids show the order of release.
    kept: Vec<Value>,
}

impl Written {
    fn remember(&mut self, value: Value, number: i64) {
        self.numbers.insert(value.payload(), number);
        self.kept.push(value);
    }
}

/// Holds the numbering while `Serializable::serialize` runs, so that what it serializes continues it.
#[derive(Default)]
struct Enclosing(Option<Written>);

#[derive(Default)]
struct Writer {
    out: Vec<u8>,
    written: Written,
}

pub(crate) fn serialize(engine: &mut Engine, value: &Value) -> PhpResult<Vec<u8>> {
    with_shared_numbering(engine, |engine, writer| writer.value(engine, value))
}

/// Serializes each value after its prefix, all in one numbering.
pub fn serialize_parts(engine: &mut Engine, parts: &[(&str, Value)]) -> PhpResult<Vec<u8>> {
    with_shared_numbering(engine, |engine, writer| {
        parts.iter().try_for_each(|(prefix, value)| {
            writer.out.extend(prefix.as_bytes());
            writer.value(engine, value)
        })
    })
}

fn with_shared_numbering(
    engine: &mut Engine,
    write: impl FnOnce(&mut Engine, &mut Writer) -> PhpResult<()>,
) -> PhpResult<Vec<u8>> {
    let enclosing = engine.state::<Enclosing>().0.take();
    let is_nested = enclosing.is_some();
    let mut writer = Writer { out: Vec::new(), written: enclosing.unwrap_or_default() };
    let result = write(engine, &mut writer);
    engine.state::<Enclosing>().0 = is_nested.then_some(writer.written);
    result.map(|()| writer.out)
}

impl Writer {
    fn number(&mut self, prefix: &[u8], number: i64, suffix: &[u8]) {
        self.out.extend_from_slice(prefix);
        write_int(&mut self.out, number);
        self.out.extend_from_slice(suffix);
    }

    fn quoted(&mut self, prefix: &[u8], string: &[u8], suffix: &[u8]) {
        self.number(prefix, string.len() as i64, b":\"");
        self.out.extend_from_slice(string);
        self.out.extend_from_slice(suffix);
    }

    /// Numbers a value, or writes a reference to its earlier appearance and returns true.
    fn refers_back(&mut self, value: &Value, plain: &Value) -> bool {
        let is_reference = value.is_reference() && value.reference_count() > Some(1);
        self.written.count += 1;
        let identity = match plain.as_object() {
            Some(_) => plain,
            None if is_reference => value,
            None => return false,
        };
        match self.written.numbers.get(&identity.payload()) {
            Some(0) => self.out.extend(b"N;"),
            Some(&number) => {
                self.written.count -= i64::from(is_reference);
                self.number(if is_reference { b"R:" } else { b"r:" }, number, b";");
            }
            None => {
                self.written.remember(identity.clone(), self.written.count);
                return false;
            }
        }
        true
    }

    fn value(&mut self, engine: &mut Engine, value: &Value) -> PhpResult<()> {
        let plain = value.plain();
        if self.refers_back(value, &plain) {
            return Ok(());
        }
        match plain.view() {
            View::Bool(flag) => self.number(b"b:", flag.into(), b";"),
            View::Int(int) => self.number(b"i:", int, b";"),
            View::Float(float) => {
                self.out.extend(b"d:");
                write_float(&mut self.out, float, engine.core.serialize_precision);
                self.out.push(b';');
            }
            View::String(string) => self.quoted(b"s:", string, b"\";"),
            View::Resource(_) => self.out.extend(b"i:0;"),
            View::Array(array) => {
                self.out.extend(b"a:");
                self.members(engine, array)?;
            }
            View::Object(object) => self.object(engine, object)?,
            _ => self.out.extend(b"N;"),
        }
        Ok(())
    }

    fn members(&mut self, engine: &mut Engine, members: &Array) -> PhpResult<()> {
        self.number(b"", members.len() as i64, b":{");
        engine.descend(|engine| {
            members.iter().try_for_each(|(key, value)| {
                match key {
                    Key::Int(int) => self.number(b"i:", int, b";"),
                    Key::String(name) => self.quoted(b"s:", name, b"\";"),
                }
                engine.reserve_memory(self.out.len())?;
                self.value(engine, value)
            })
        })?;
        self.out.push(b'}');
        Ok(())
    }

    fn object(&mut self, engine: &mut Engine, object: &Object) -> PhpResult<()> {
        let (class, mut name) = (object.class(), object.class().name.clone());
        if class.kind == ClassKind::Enum {
            self.quoted(b"E:", &text![name, ":", engine.to_string(&object.slot(0))?], b"\";");
            return Ok(());
        }
        if !is_serializable(class) {
            return Err(engine.throw("Exception", text!["Serialization of '", class, "' is not allowed"]));
        }
        let members = if let Some(method) = class.method(b"__serialize") {
            let members = engine.call_method(object, method, [])?.into_array();
            members.map_err(|_| engine.type_error(text![class, "::__serialize() must return an array"]))?
        } else if has_own_format(class) {
            return self.own_format(engine, object);
        } else if let Some(method) = class.method(b"__sleep") {
            let Some(members) = sleeping_properties(engine, object, method)? else {
                self.out.extend(b"N;");
                return Ok(());
            };
            members
        } else {
            let mut members = engine.properties_of(object, Purpose::Serialize)?;
            if *name == *INCOMPLETE_CLASS.as_bytes() {
                name = original_name(engine, object).unwrap_or(name);
                members.remove(&Str::from(ORIGINAL_NAME));
            }
            members
        };
        self.quoted(b"O:", &name, b"\":");
        self.members(engine, &members)
    }

    fn own_format(&mut self, engine: &mut Engine, object: &Object) -> PhpResult<()> {
        engine.state::<Enclosing>().0 = Some(std::mem::take(&mut self.written));
        let data = engine.call_method_named(object, "serialize", []);
        self.written = engine.state::<Enclosing>().0.take().unwrap_or_default();
        match data?.view() {
            View::String(data) => {
                self.quoted(b"C:", &object.class().name, b"\":");
                self.out.extend(text![data.len(), ":{", data, "}"]);
            }
            View::Null => {
                self.written.remember(object.into(), 0);
                self.out.extend(b"N;");
            }
            _ => {
                return Err(
                    engine.throw("Exception", text![object.class(), "::serialize() must return a string or NULL"])
                );
            }
        }
        Ok(())
    }
}

/// The properties that `__sleep` names; `None` if it gives no list.
fn sleeping_properties(engine: &mut Engine, object: &Object, sleep: &'static Function) -> PhpResult<Option<Array>> {
    let class = object.class();
    let misuse = || {
        text![class, "::__sleep() should return an array only containing the names of instance-variables to serialize"]
    };
    let Ok(names) = engine.call_method(object, sleep, [])?.into_array() else {
        return engine.function_warning(misuse()).map(|()| None);
    };
    let (stored, mut chosen) = (engine.properties_of(object, Purpose::Serialize)?, Array::new());
    for name in names.values() {
        if name.plain().as_string().is_none() {
            engine.function_warning(misuse())?;
        }
        let name = engine.to_string(name)?;
        let keys = [name.clone(), Str::concat(&[b"\0", &class.name, b"\0", &name]), Str::concat(&[b"\0*\0", &name])];
        let is_typed = |key: &Str| {
            class.instance_properties.iter().any(|property| property.mangled_name == *key && property.hint.is_some())
        };
        match keys.iter().find_map(|key| Some((key, stored.get(key)?))) {
            Some((key, _)) if chosen.get(key).is_some() => {
                engine.function_warning(text!["\"", name, "\" is returned from __sleep() multiple times"])?;
            }
            Some((key, value)) => chosen.set(key, value),
            None if keys.iter().any(is_typed) => {}
            None => engine.function_warning(text![
                "\"",
                name,
                "\" returned as member variable from __sleep() but does not exist"
            ])?,
        }
    }
    Ok(Some(chosen))
}
