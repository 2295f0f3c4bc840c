//! Unserializing objects and enum cases.

use opline_runtime::access::unmangle;
use opline_runtime::{Class, ClassKind, Engine, Key, Object, ObjectExt, Property, Str, Value, text};

use super::read::{Enclosing, Failure, Parsed, Reader};
use super::{INCOMPLETE_CLASS, ORIGINAL_NAME, has_own_format, is_serializable};

fn is_class_name(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| first != b'\\')
        && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..))
}

impl Reader<'_> {
    /// `index` is where the object is remembered, which must happen before its members are read.
    pub(super) fn object(&mut self, engine: &mut Engine, index: usize) -> Parsed<Object> {
        let (start, is_own_format) = (self.position, self.rest().starts_with(b"C"));
        let name = self.quoted(b":")?;
        if !is_class_name(name) {
            self.position = start + if name.is_empty() || name[0] == b'\\' || name[0] == 0 { 2 } else { 0 };
            return Err(Failure::Malformed);
        }
        let found = self.find_class(engine, name)?;
        let class = found.map_or_else(|| engine.builtin_class(INCOMPLETE_CLASS), Ok)?;
        if !is_serializable(class) {
            return Err(engine.throw("Exception", text!["Unserialization of '", class, "' is not allowed"]).into());
        }
        let count = self.length(b"")?;
        if !is_own_format && count > self.rest().len() {
            return Err(Failure::Malformed);
        }
        self.expect(b":{")?;
        let restore = class.method(b"__unserialize");
        if !is_own_format && restore.is_none() && has_own_format(class) {
            engine.warn(text!["Erroneous data format for unserializing '", class, "'"])?;
            return Err(Failure::Malformed);
        }
        let object = engine.instantiate(class)?;
        if found.is_none() {
            object.dynamic_properties_mut(engine).set_named(ORIGINAL_NAME, name);
        }
        self.remember(engine, index, (&object).into())?;
        if is_own_format {
            return self.own_format(engine, &object, count).map(|()| object);
        }
        let wake = restore.or_else(|| class.method(b"__wakeup"));
        let data = match restore {
            Some(_) => self.array(engine, count).map(Some),
            None => self
                .members(engine, count, &mut |engine, key, value| store_property(engine, &object, key, value))
                .map(|()| None),
        };
        if let Some(wake) = wake {
            let data = data.inspect_err(|_| object.set_needs_destructor(false))?;
            self.session.delayed.push((object.clone(), wake, data));
            return Ok(object);
        }
        data.map(|_| object)
    }

    fn find_class(&mut self, engine: &mut Engine, name: &[u8]) -> Parsed<Option<&'static Class>> {
        if self.session.allowed_classes.as_ref().is_some_and(|allowed| !allowed.contains(&*name.to_ascii_lowercase())) {
            return Ok(None);
        }
        let found = engine.find_class(name)?;
        let Some(callback) = found
            .is_none()
            .then(|| engine.setting("unserialize_callback_func"))
            .flatten()
            .filter(|name| !name.is_empty())
        else {
            return Ok(found);
        };
        let callee = engine.require_callable(&(&callback).into())?;
        engine.call(&callee, [name.into()])?;
        let found = engine.find_class(name)?;
        if found.is_none() {
            engine.function_warning(text!["Function ", callback, "() hasn't defined the class it was called for"])?;
        }
        Ok(found)
    }

    fn own_format(&mut self, engine: &mut Engine, object: &Object, length: usize) -> Parsed<()> {
        let rest = self.rest();
        if rest.len() <= length {
            engine.warn(text![
                "Insufficient data for unserializing - ",
                length,
                " required, ",
                rest.len(),
                " present"
            ])?;
            return Err(Failure::Malformed);
        }
        self.position += length;
        self.expect(b"}")?;
        if !has_own_format(object.class()) {
            return Ok(engine.warn(text!["Class ", object.class(), " has no unserializer"])?);
        }
        engine.state::<Enclosing>().0 = Some(std::mem::take(&mut self.session));
        let restored = engine.call_method_named(object, "unserialize", [rest[..length].into()]);
        // A fiber may have taken the session elsewhere. Without it, no class is allowed any more.
        let session = engine.state::<Enclosing>().0.take();
        restored?;
        self.session = session.ok_or(Failure::Malformed)?;
        Ok(())
    }

    pub(super) fn enum_case(&mut self, engine: &mut Engine) -> Parsed<Value> {
        let start = self.position;
        let name = self.quoted(b";")?;
        let end = std::mem::replace(&mut self.position, start);
        let Some(colon) = memchr::memchr(b':', name) else {
            return Err(self.complain(engine, text!["Invalid enum name '", name, "' (missing colon)"]));
        };
        let (class_name, case) = (&name[..colon], &name[colon + 1..]);
        let class = match engine.find_class(class_name)? {
            Some(class) if class.kind == ClassKind::Enum => class,
            Some(_) => return Err(self.complain(engine, text!["Class '", class_name, "' is not an enum"])),
            None => return Err(self.complain(engine, text!["Class '", class_name, "' not found"])),
        };
        self.position = end;
        match class.constants.get(case) {
            Some(constant) if constant.declared.is_enum_case => Ok(engine.class_constant_value(constant)?),
            Some(_) => Err(self.complain(engine, text![class_name, "::", case, " is not an enum case"])),
            None => Err(self.complain(engine, text!["Undefined constant ", class_name, "::", case])),
        }
    }
}

/// The declared property that a key means, even if its visibility has changed since the data was written.
fn declared_property(class: &'static Class, key: &Str) -> Option<&'static Property> {
    let (owner, name) = unmangle(key);
    let named = class.properties.get(name).copied().filter(|property| !property.is_static());
    let exact = || class.instance_properties.iter().copied().find(|property| property.mangled_name == *key);
    let may_have_changed = owner.is_none_or(|owner| owner == b"*" || owner.eq_ignore_ascii_case(&class.name));
    named.filter(|property| property.mangled_name == *key).or_else(exact).or(named.filter(|_| may_have_changed))
}

pub fn store_property(engine: &mut Engine, object: &Object, key: &Value, value: Value) -> Parsed<()> {
    let (class, key) = (object.class(), engine.to_string(key)?);
    match declared_property(class, &key) {
        Some(property) if property.slot.is_none() => {
            engine.function_warning(text![
                "Cannot unserialize value for virtual property ",
                class,
                "::$",
                property.name
            ])?;
            return Err(Failure::Malformed);
        }
        Some(property) => engine.restore_property(object, property, value)?,
        None => {
            let is_new = object.dynamic_properties(engine).is_none_or(|known| known.get(Key::String(&key)).is_none());
            if is_new && !class.allows_dynamic_properties {
                engine.check_new_property(object, &unmangle(&key).1.into())?;
            }
            object.dynamic_properties_mut(engine).set(Key::String(&key), value);
        }
    }
    Ok(())
}
