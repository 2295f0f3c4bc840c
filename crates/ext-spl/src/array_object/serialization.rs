//! Both serialized forms: flags, what is wrapped, and properties.

use opline_runtime::{Array, Engine, Object, PhpResult, Value, text};

use super::{array_object_set_flags, forbid_while_sorting, is_iterator, store, wrap};
use opline_ext_core::{Failure, read_with, serialize_parts};

/// Among the flags: the elements are the object's own properties.
const WRAPS_ITSELF: i64 = 1 << 24;

fn parts(engine: &mut Engine, this: &Object) -> [Value; 3] {
    let (properties, store) = (engine.stored_properties(this), store(engine, this));
    let flags = store.flags | if store.wrapped.is_null() { WRAPS_ITSELF } else { 0 };
    [flags.into(), store.wrapped.clone(), properties.into()]
}

fn restore(engine: &mut Engine, this: &Object, flags: i64, wrapped: &Value, properties: &Array) -> PhpResult<()> {
    array_object_set_flags(engine, this, flags);
    if flags & WRAPS_ITSELF != 0 {
        store(engine, this).wrapped = Value::NULL;
    } else if wrapped.as_array().is_some() || wrapped.as_object().is_some() {
        wrap(engine, this, wrapped, true)?;
    } else {
        return Err(engine.throw("InvalidArgumentException", "Passed variable is not an array or object"));
    }
    crate::support::restore_properties(engine, this, properties)
}

pub(crate) fn array_object_serialize(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    match parts(engine, this) {
        [flags, wrapped, properties] if wrapped.is_null() => {
            serialize_parts(engine, &[("x:", flags), ("m:", properties)])
        }
        [flags, wrapped, properties] => serialize_parts(engine, &[("x:", flags), ("", wrapped), (";m:", properties)]),
    }
}

pub(crate) fn array_object_unserialize(engine: &mut Engine, this: &Object, data: &[u8]) -> PhpResult<()> {
    forbid_while_sorting(engine, this)?;
    let mut position = 0;
    let restored = read_with(engine, data, &mut |engine, reader| {
        let mut read = || {
            reader.expect(b"x:")?;
            let flags = reader.value(engine)?.plain().as_int().ok_or(Failure::Malformed)?;
            let wrapped = (flags & WRAPS_ITSELF == 0).then(|| reader.value(engine)).transpose()?;
            reader.expect(if wrapped.is_some() { b";m:" } else { b"m:" })?;
            let properties = reader.value(engine)?.into_dereferenced().into_array().map_err(|_| Failure::Malformed)?;
            Ok(restore(engine, this, flags, &wrapped.unwrap_or_default().plain(), &properties)?.into())
        };
        read().inspect_err(|_| position = reader.position)
    })?;
    if restored.is_some() || data.is_empty() {
        return Ok(());
    }
    Err(engine.throw("UnexpectedValueException", text!["Error at offset ", position, " of ", data.len(), " bytes"]))
}

pub(crate) fn array_object_magic_serialize(engine: &mut Engine, this: &Object) -> Array {
    let iterator_class =
        store(engine, this).iterator_class.map(|class| &class.name).filter(|name| ***name != *b"ArrayIterator");
    parts(engine, this).into_iter().chain([iterator_class.into()]).collect()
}

pub(crate) fn array_object_magic_unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    let [flags, wrapped, properties, class] = [0, 1, 2, 3].map(|index| data.get(index).map(Value::dereferenced));
    let class = class.filter(|class| !class.is_null()).map(Value::into_string).transpose();
    let (Some(flags), Some(wrapped), Some(Ok(properties)), Ok(class)) =
        (flags.and_then(|flags| flags.as_int()), wrapped, properties.map(Value::into_array), class)
    else {
        return Err(engine.throw("UnexpectedValueException", "Incomplete or ill-typed serialization data"));
    };
    restore(engine, this, flags, &wrapped, &properties)?;
    let Some(name) = class.filter(|_| !is_iterator(this)) else { return Ok(()) };
    let base = engine.builtin_class("ArrayIterator")?;
    let reason = match engine.find_class(&name)? {
        Some(class) if class.is_a(base) => {
            store(engine, this).iterator_class = Some(class);
            return Ok(());
        }
        Some(_) => "this class does not implement the Iterator interface",
        None => "no such class exists",
    };
    Err(engine.throw(
        "InvalidArgumentException",
        text!["Cannot deserialize ArrayObject with iterator class '", name, "'; ", reason],
    ))
}
