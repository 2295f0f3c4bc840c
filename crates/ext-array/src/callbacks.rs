//! Mapping, filtering and searching with a callback.

use opline_runtime::{Array, Callee, Engine, Key, PhpResult, Value};

const USE_BOTH: i64 = 1;
const USE_KEY: i64 = 2;

pub(crate) fn array_map(
    engine: &mut Engine,
    callback: Option<&Callee>,
    array: &Array,
    arrays: &[Value],
) -> PhpResult<Array> {
    if arrays.is_empty() {
        let Some(callback) = callback.filter(|_| !array.is_empty()) else { return Ok(array.clone()) };
        return array.try_map(|value| engine.call(callback, [value.clone()]));
    }
    let all = || [array].into_iter().chain(arrays.iter().filter_map(Value::as_array));
    let length = all().map(Array::len).max().unwrap_or(0);
    let mut columns: Vec<_> = all().map(Array::values).collect();
    let (mut mapped, mut row) = (Array::with_capacity(length), Vec::with_capacity(columns.len()));
    for _ in 0..length {
        row.clear();
        row.extend(columns.iter_mut().map(|column| column.next().cloned().unwrap_or_default()));
        mapped.push(match callback {
            Some(callback) => engine.call_with(callback, &mut row)?,
            None => row.drain(..).collect::<Array>().into(),
        });
    }
    Ok(mapped)
}

pub(crate) fn array_filter(
    engine: &mut Engine,
    array: &Array,
    callback: Option<&Callee>,
    mode: i64,
) -> PhpResult<Array> {
    let mut kept = Array::new();
    for (key, value) in array {
        let verdict = match (callback, mode) {
            (None, _) => value.clone(),
            (Some(callback), USE_KEY) => engine.call(callback, [key.to_value()])?,
            (Some(callback), USE_BOTH) => engine.call(callback, [value.clone(), key.to_value()])?,
            (Some(callback), _) => engine.call(callback, [value.clone()])?,
        };
        let is_kept = engine.to_bool(&verdict)?;
        drop(verdict);
        if is_kept {
            kept.set(key, value.copy_element());
        }
    }
    Ok(kept)
}

pub(crate) fn array_reduce(engine: &mut Engine, array: &Array, callback: &Callee, initial: &Value) -> PhpResult<Value> {
    array.values().try_fold(initial.clone(), |carry, value| engine.call(callback, [carry, value.clone()]))
}

/// The first element for which the callback's answer is `wanted`.
fn find<'a>(
    engine: &mut Engine,
    array: &'a Array,
    callback: &Callee,
    wanted: bool,
) -> PhpResult<Option<(Key<'a>, &'a Value)>> {
    for (key, value) in array {
        let verdict = engine.call(callback, [value.clone(), key.to_value()])?;
        if engine.to_bool(&verdict)? == wanted {
            return Ok(Some((key, value)));
        }
    }
    Ok(None)
}

pub(crate) fn array_find(engine: &mut Engine, array: &Array, callback: &Callee) -> PhpResult<Option<Value>> {
    Ok(find(engine, array, callback, true)?.map(|(_, value)| value.dereferenced()))
}

pub(crate) fn array_find_key(engine: &mut Engine, array: &Array, callback: &Callee) -> PhpResult<Option<Value>> {
    Ok(find(engine, array, callback, true)?.map(|(key, _)| key.to_value()))
}

pub(crate) fn array_any(engine: &mut Engine, array: &Array, callback: &Callee) -> PhpResult<bool> {
    Ok(find(engine, array, callback, true)?.is_some())
}

pub(crate) fn array_all(engine: &mut Engine, array: &Array, callback: &Callee) -> PhpResult<bool> {
    Ok(find(engine, array, callback, false)?.is_none())
}
