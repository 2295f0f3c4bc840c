//! `ReflectionReference`.

use std::hash::{BuildHasher, RandomState};

use opline_runtime::{Array, Engine, Handlers, Key, Object, PhpResult, Thrown, Value};

use crate::subject::{STRICT_HANDLERS, Subject, refuse, subject};

pub(crate) const REFLECTION_REFERENCE_HANDLERS: Handlers = STRICT_HANDLERS;

/// Keeps addresses out of the ids that programs see.
#[derive(Default)]
struct IdKey(RandomState);

pub(crate) fn construct(engine: &mut Engine) -> Thrown {
    refuse(engine, "Use ReflectionReference::fromArrayElement() instead")
}

pub(crate) fn from_array_element(engine: &mut Engine, array: &Array, key: &Value) -> PhpResult<Option<Object>> {
    let key = key.as_string().map_or_else(|| Key::Int(key.as_int().unwrap_or(0)), Key::String);
    let element = array.get(key).ok_or_else(|| refuse(engine, "Array key not found"))?;
    // A reference that nothing else holds is as good as a value, unless it leads back to its own array.
    let is_shared = element.reference_count() != Some(1)
        || element.dereferenced().as_array().is_some_and(|held| held.cells().as_ptr() == array.cells().as_ptr());
    let reference = element.as_reference().filter(|_| is_shared).cloned();
    reference.map(|reference| Subject::Reference(reference).into_reflector(engine, "ReflectionReference")).transpose()
}

pub(crate) fn get_id(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    const ID_BYTES: usize = 20;
    let address = subject!(engine, this, Subject::Reference(reference) => reference.cell() as usize)?;
    let key = &engine.state::<IdKey>().0;
    Ok((0..3).flat_map(|part| key.hash_one((address, part)).to_le_bytes()).take(ID_BYTES).collect())
}
