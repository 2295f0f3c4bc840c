//! `$_SESSION` as text.

use opline_ext_core::{Failure, read_with, serialize_parts};
use opline_runtime::{Array, Engine, Key, PhpResult, Str, Value, text};

use crate::{session, setting};

pub(crate) fn variables(engine: &Engine) -> Option<Array> {
    engine.globals.get(b"_SESSION")?.into_dereferenced().into_array().ok()
}

/// Keeps references to `$_SESSION` bound to it.
pub(crate) fn set_variables(engine: &mut Engine, variables: Array) {
    engine.globals.make_reference(&"_SESSION".into()).replace(variables.into());
}

/// Otherwise each variable is `name|value`.
fn is_one_array(engine: &Engine) -> bool {
    *setting(engine, "serialize_handler") == *b"php_serialize"
}

pub(crate) fn session_encode(engine: &mut Engine) -> PhpResult<Option<Vec<u8>>> {
    let Some(variables) = variables(engine) else {
        return engine.function_warning("Cannot encode non-existent session").map(|()| None);
    };
    if is_one_array(engine) {
        return serialize_parts(engine, &[("", variables.into())]).map(Some);
    }
    let mut labelled = Vec::new();
    for (name, value) in &variables {
        match name {
            Key::Int(number) => engine.function_warning(text!["Skipping numeric key ", number])?,
            Key::String(name) if let Some(name) = str::from_utf8(name).ok().filter(|name| !name.contains('|')) => {
                labelled.push((format!("{name}|"), value))
            }
            Key::String(name) => {
                return engine
                    .function_warning(text!["Failed to write session data. Data contains invalid key \"", name, "\""])
                    .map(|()| None);
            }
        }
    }
    let parts: Vec<_> = labelled.iter().map(|(label, value)| (label.as_str(), (*value).clone())).collect();
    Ok(Some(serialize_parts(engine, &parts)?).filter(|encoded| !encoded.is_empty()))
}

/// False if the data is malformed.
pub(crate) fn decode(engine: &mut Engine, data: &[u8]) -> PhpResult<bool> {
    let (mut variables, is_one_array) = (variables(engine).unwrap_or_default(), is_one_array(engine));
    let decoded = read_with(engine, data, &mut |engine, reader| {
        if is_one_array && !data.is_empty() {
            return reader.value(engine);
        }
        while let Some(rest @ [_, ..]) = data.get(reader.position..) {
            let name = Str::new(&rest[..memchr::memchr(b'|', rest).ok_or(Failure::Malformed)?]);
            reader.position += name.len() + 1;
            variables.set(Key::String(&name), reader.value(engine)?);
        }
        Ok(Value::from(std::mem::take(&mut variables)))
    })?;
    Ok(decoded.and_then(|decoded| decoded.into_array().ok()).map(|decoded| set_variables(engine, decoded)).is_some())
}

pub(crate) fn session_decode(engine: &mut Engine, data: &[u8]) -> PhpResult<bool> {
    if !session(engine).is_active {
        return engine
            .function_warning("Session data cannot be decoded when there is no active session")
            .map(|()| false);
    }
    crate::lifecycle::decode_or_destroy(engine, data)
}
