//! Finding keys and values.

use opline_runtime::access::KeyUse;
use opline_runtime::{Array, Engine, FrameFlags, Key, PhpResult, Value, View};

/// The first position from `start` on that holds the needle.
fn find(engine: &mut Engine, needle: &Value, array: &Array, start: usize, strict: bool) -> PhpResult<Option<usize>> {
    let cells = &array.cells()[start..];
    let mut slowly = |cell: &Value| match (cell.is_undefined(), strict) {
        (true, _) => Ok(false),
        (_, true) => engine.identical(needle, cell),
        (_, false) => engine.equal(needle, cell),
    };
    let found = match needle.view() {
        View::Int(int) => position(cells, |cell| Some(cell.as_int()? == int), &mut slowly),
        // No numeric string starts above '9'.
        View::String(string) if strict || string.first() > Some(&b'9') => {
            position(cells, |cell| Some(cell.as_string()? == string), &mut slowly)
        }
        _ => position(cells, |_| None, &mut slowly),
    };
    Ok(found?.map(|found| start + found))
}

#[inline(always)]
fn position(
    cells: &[Value],
    quickly: impl Fn(&Value) -> Option<bool>,
    slowly: &mut impl FnMut(&Value) -> PhpResult<bool>,
) -> PhpResult<Option<usize>> {
    for (position, cell) in cells.iter().enumerate() {
        if quickly(cell).map_or_else(|| slowly(cell), Ok)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn key_at(array: &Array, position: usize) -> Option<Value> {
    array.entry_at(position as u32).map(|(key, _)| key.to_value())
}

pub(crate) fn in_array(engine: &mut Engine, needle: &Value, haystack: &Array, strict: bool) -> PhpResult<bool> {
    Ok(find(engine, needle, haystack, 0, strict)?.is_some())
}

pub(crate) fn array_search(
    engine: &mut Engine,
    needle: &Value,
    haystack: &Array,
    strict: bool,
) -> PhpResult<Option<Value>> {
    Ok(find(engine, needle, haystack, 0, strict)?.and_then(|position| key_at(haystack, position)))
}

pub(crate) fn array_keys(engine: &mut Engine, array: &Array, filter: Option<&Value>, strict: bool) -> PhpResult<Array> {
    if array.is_empty() {
        return Ok(Array::new());
    }
    let Some(filter) = filter else {
        let mut keys = array.iter().map(|(key, _)| key.to_value());
        return Ok(Array::list_from_fn(array.len(), |_| keys.next().unwrap_or_default()));
    };
    let (mut keys, mut start) = (Array::new(), 0);
    while let Some(position) = find(engine, filter, array, start, strict)? {
        keys.push(key_at(array, position));
        start = position + 1;
    }
    Ok(keys)
}

pub(crate) fn array_values(array: &Array) -> Array {
    if array.as_list().is_some() && array.next_index() == array.len() as i64 {
        return array.clone();
    }
    let mut values = array.values();
    Array::list_from_fn(array.len(), |_| values.next().map_or(Value::NULL, Value::copy_element))
}

pub(crate) fn array_key_first(array: &Array) -> Option<Value> {
    array.iter().next().map(|(key, _)| key.to_value())
}

pub(crate) fn array_key_last(array: &Array) -> Option<Value> {
    array.iter().next_back().map(|(key, _)| key.to_value())
}

pub(crate) fn array_first(array: &Array) -> Option<Value> {
    array.iter().next().map(|(_, value)| value.dereferenced())
}

pub(crate) fn array_last(array: &Array) -> Option<Value> {
    array.cells().last().map(Value::dereferenced)
}

pub(crate) fn array_key_exists(engine: &mut Engine, key: &Value, array: &Array) -> PhpResult<bool> {
    if let Some(key) = Key::from_value(key) {
        return Ok(array.get(key).is_some());
    }
    match key.view() {
        View::Null => {
            let advice = "is deprecated, use an empty string instead";
            engine.deprecate(format!("Using null as the key parameter for array_key_exists() {advice}"))?;
            Ok(array.get_named("").is_some())
        }
        // PHP compiles a direct call to an instruction, which has the message of `$array[$key]`.
        View::Array(_) | View::Object(_) if engine.frame.is_some_and(|frame| frame.has(FrameFlags::DYNAMIC)) => {
            Err(engine.argument_type_error(1, "must be a valid array offset type"))
        }
        _ => engine.with_key(key, KeyUse::Access, |_, key| Ok(array.get(key).is_some())),
    }
}

pub(crate) fn array_is_list(array: &Array) -> bool {
    array.is_list()
}
