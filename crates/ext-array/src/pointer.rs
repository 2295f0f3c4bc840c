//! An array's internal pointer. An object's is kept in its table of dynamic properties, and counts all its properties.

use opline_runtime::{Array, Engine, Key, Level, Object, PhpResult, Purpose, Reference, Value, text};

type Motion = fn(&Array) -> Option<u32>;

fn here(array: &Array) -> Option<u32> {
    array.seek(array.pointer())
}

fn value_at(array: &Array, position: Option<u32>) -> Value {
    position.map_or(Value::FALSE, |position| array.cells()[position as usize].dereferenced())
}

#[inline]
fn go(engine: &mut Engine, holder: &Reference, motion: Motion) -> PhpResult<Value> {
    let moved = holder.modify(|value| {
        let array = value.as_array_mut()?;
        let position = motion(array);
        // A pointer that is already in effect stays, so that a shared array is not copied.
        if position != here(array) {
            array.set_pointer(position.unwrap_or(array.end_position()));
        }
        Some(value_at(array, position))
    });
    match moved {
        Some(value) => Ok(value),
        None => holder.get().as_object().map_or(Ok(Value::FALSE), |object| go_in_object(engine, object, motion)),
    }
}

#[cold]
fn go_in_object(engine: &mut Engine, object: &Object, motion: Motion) -> PhpResult<Value> {
    let properties = public_properties(engine, object)?;
    let position = motion(&properties);
    object.dynamic_properties_mut(engine).set_pointer(position.unwrap_or(properties.end_position()));
    Ok(value_at(&properties, position))
}

#[cold]
fn public_properties(engine: &mut Engine, object: &Object) -> PhpResult<Array> {
    let name = engine.frame.map(|frame| frame.function().name.clone()).unwrap_or_default();
    engine.raise_in_function(Level::DEPRECATED, b"", &text!["Calling ", name, "() on an object is deprecated"])?;
    let mut properties = Array::new();
    for (key, value) in &engine.properties_of(object, Purpose::ArrayCast)? {
        if !matches!(key, Key::String(name) if name.first() == Some(&0)) {
            properties.set(key, value);
        }
    }
    properties.set_pointer(object.dynamic_properties(engine).map_or(0, Array::pointer));
    Ok(properties)
}

#[inline]
fn look<R>(engine: &mut Engine, subject: &Value, read: impl FnOnce(&Array) -> R) -> PhpResult<R> {
    match subject.as_array() {
        Some(array) => Ok(read(array)),
        None => {
            let object = engine.to_object(subject)?;
            Ok(read(&public_properties(engine, &object)?))
        }
    }
}

pub(crate) fn reset(engine: &mut Engine, array: &Reference) -> PhpResult<Value> {
    go(engine, array, |array| array.seek(0))
}

pub(crate) fn end(engine: &mut Engine, array: &Reference) -> PhpResult<Value> {
    go(engine, array, |array| array.end_position().checked_sub(1))
}

pub(crate) fn next(engine: &mut Engine, array: &Reference) -> PhpResult<Value> {
    go(engine, array, |array| array.seek(here(array)? + 1))
}

pub(crate) fn prev(engine: &mut Engine, array: &Reference) -> PhpResult<Value> {
    go(engine, array, |array| array.seek_back(here(array)?))
}

pub(crate) fn current(engine: &mut Engine, array: &Value) -> PhpResult<Value> {
    look(engine, array, |array| value_at(array, here(array)))
}

pub(crate) fn key(engine: &mut Engine, array: &Value) -> PhpResult<Option<Value>> {
    look(engine, array, |array| Some(array.entry_at(here(array)?)?.0.to_value()))
}
