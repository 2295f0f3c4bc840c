//! New arrays from keys and values.

use opline_runtime::access::{Presence, ReadMode};
use opline_runtime::{Array, Engine, Key, PhpResult, Value, View};

use crate::{add_renumbered, reserve_elements};

pub(crate) fn array_fill(engine: &mut Engine, start: i64, count: i64, value: &Value) -> PhpResult<Array> {
    let length =
        usize::try_from(count).map_err(|_| engine.argument_value_error(2, "must be greater than or equal to 0"))?;
    if length >= Array::MAX_LENGTH {
        return Err(engine.argument_value_error(2, "is too large"));
    }
    if length == 0 {
        return Ok(Array::new());
    }
    let last = start.checked_add(count - 1).ok_or_else(|| engine.no_next_element())?;
    reserve_elements(engine, length)?;
    if start == 0 {
        return Ok(Array::list_from_fn(length, |_| value.clone()));
    }
    let mut array = Array::with_capacity(length + start.clamp(0, 8) as usize);
    (start..=last).for_each(|key| array.set(key, value));
    Ok(array)
}

/// Stores under the key that a value's string stands for.
#[inline]
fn set_by_value(engine: &mut Engine, array: &mut Array, key: &Value, value: Value) -> PhpResult<()> {
    match Key::from_value(key) {
        Some(key) => array.set(key, value),
        None => array.set(&engine.to_string(key)?, value),
    }
    Ok(())
}

pub(crate) fn array_fill_keys(engine: &mut Engine, keys: &Array, value: &Value) -> PhpResult<Array> {
    let mut array = Array::with_capacity(keys.len());
    keys.values().try_for_each(|key| set_by_value(engine, &mut array, key, value.clone()))?;
    Ok(array)
}

pub(crate) fn array_combine(engine: &mut Engine, keys: &Array, values: &Array) -> PhpResult<Array> {
    if keys.len() != values.len() {
        return Err(engine.argument_value_error(1, "and argument #2 ($values) must have the same number of elements"));
    }
    let mut array = Array::with_capacity(keys.len());
    for (key, value) in keys.values().zip(values.values()) {
        set_by_value(engine, &mut array, key, value.copy_element())?;
    }
    Ok(array)
}

pub(crate) fn array_pad(engine: &mut Engine, array: &Array, length: i64, value: &Value) -> PhpResult<Array> {
    let total = length.unsigned_abs() as usize;
    if total > Array::MAX_LENGTH {
        return Err(engine.argument_value_error(2, "must not exceed the maximum allowed array size"));
    }
    if total <= array.len() {
        return Ok(array.clone());
    }
    reserve_elements(engine, total)?;
    let mut padded = Array::with_capacity(total);
    let pad = |padded: &mut Array| (array.len()..total).for_each(|_| _ = padded.push(value));
    if length < 0 {
        pad(&mut padded);
    }
    array.iter().for_each(|(key, value)| add_renumbered(&mut padded, key, value.copy_element()));
    if length > 0 {
        pad(&mut padded);
    }
    Ok(padded)
}

pub(crate) fn array_flip(engine: &mut Engine, array: &Array) -> PhpResult<Array> {
    let mut flipped = Array::with_capacity(array.len());
    for (key, value) in array {
        match Key::from_value(&value.plain()) {
            Some(new_key) => flipped.set(new_key, key.to_value()),
            None => engine.function_warning("Can only flip string and integer values, entry skipped")?,
        }
    }
    Ok(flipped)
}

pub(crate) fn array_count_values(engine: &mut Engine, array: &Array) -> PhpResult<Array> {
    let mut counts = Array::new();
    for value in array.values() {
        match Key::from_value(&value.plain()).map(|key| counts.entry(key)) {
            Some(count) => *count = (count.as_int().unwrap_or(0) + 1).into(),
            None => engine.function_warning("Can only count string and integer values, entry skipped")?,
        }
    }
    Ok(counts)
}

pub(crate) fn array_change_key_case(array: &Array, case: i64) -> Array {
    let mut changed = Array::with_capacity(array.len());
    for (key, value) in array {
        match key {
            Key::String(name) if case == 0 => changed.set(Key::String(&name.to_lowercase()), value.copy_element()),
            Key::String(name) => changed.set(Key::String(&name.to_ascii_uppercase().into()), value.copy_element()),
            Key::Int(_) => changed.set(key, value.copy_element()),
        }
    }
    changed
}

pub(crate) fn array_chunk(engine: &mut Engine, array: &Array, length: i64, preserve_keys: bool) -> PhpResult<Array> {
    if length < 1 {
        return Err(engine.argument_value_error(2, "must be greater than 0"));
    }
    let (length, mut entries) = (length as usize, array.iter());
    let chunks = (0..array.len()).step_by(length).map(|start| {
        let mut chunk = Array::with_capacity(length.min(array.len() - start));
        for (key, value) in entries.by_ref().take(length) {
            if preserve_keys {
                chunk.set(key, value.copy_element());
            } else {
                chunk.push(value.copy_element());
            }
        }
        chunk
    });
    Ok(chunks.collect())
}

pub(crate) fn array_column(
    engine: &mut Engine,
    array: &Array,
    column_key: Option<&Value>,
    index_key: Option<&Value>,
) -> PhpResult<Array> {
    let mut column = Array::with_capacity(array.len());
    for row in array.values() {
        let row = row.plain();
        let Some(value) = column_key.map_or(Ok(Some(row.clone())), |name| field(engine, &row, name))? else { continue };
        match index_key.map_or(Ok(None), |name| field(engine, &row, name))? {
            Some(key) => engine.add_element(&mut column, Some(&key), value)?,
            None => drop(column.push(value)),
        }
    }
    Ok(column)
}

#[inline]
fn field(engine: &mut Engine, row: &Value, name: &Value) -> PhpResult<Option<Value>> {
    match row.view() {
        View::Array(row) => Ok(Key::from_value(name).and_then(|key| row.get(key)).map(Value::dereferenced)),
        View::Object(row) => {
            let (name, scope) = (engine.to_string(name)?, engine.scope());
            let is_there = engine.has_property(row, &name, scope, Presence::Exists)?
                || engine.has_property(row, &name, scope, Presence::NotNull)?;
            let read = || engine.read_property(row, &name, scope, ReadMode::Normal).map(Value::into_dereferenced);
            is_there.then(read).transpose()
        }
        _ => Ok(None),
    }
}
