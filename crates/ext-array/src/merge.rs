//! Combining arrays.

use foldhash::HashSet;
use opline_runtime::{Array, Engine, Key, PhpResult, Value};

use crate::{add_renumbered, reserve_elements};

/// Whether renumbering would give an equal array.
fn is_renumbered(array: &Array) -> bool {
    let has_own_keys = match array.as_list() {
        Some(list) => array.next_index() == list.len() as i64,
        None => array.next_index() == 0 && array.iter().all(|(key, _)| matches!(key, Key::String(_))),
    };
    has_own_keys && array.pointer() == 0
}

pub(crate) fn array_merge(engine: &mut Engine, arrays: &[Value]) -> PhpResult<Array> {
    let mut arrays = arrays.iter().filter_map(Value::as_array).filter(|array| !array.is_empty());
    let length = arrays.clone().map(Array::len).sum();
    let Some(first) = arrays.clone().next() else { return Ok(Array::new()) };
    if first.len() == length && is_renumbered(first) {
        return Ok(first.clone());
    }
    reserve_elements(engine, length)?;
    if arrays.clone().all(|array| array.as_list().is_some()) {
        let mut values = arrays.flat_map(Array::cells);
        return Ok(Array::list_from_fn(length, |_| values.next().map_or(Value::NULL, Value::copy_element)));
    }
    // Copying a table whole is cheaper than hashing its keys again.
    let is_start = !first.is_packed() && is_renumbered(first);
    let mut merged = is_start.then(|| arrays.next().cloned()).flatten().unwrap_or_else(|| Array::with_capacity(length));
    arrays.flatten().for_each(|(key, value)| add_renumbered(&mut merged, key, value.copy_element()));
    Ok(merged)
}

pub(crate) fn array_replace(array: &Array, replacements: &[Value]) -> Array {
    let mut replaced = fresh_copy(array);
    let entries = replacements.iter().filter_map(Value::as_array).flatten();
    entries.for_each(|(key, value)| replaced.set(key, value.copy_element()));
    replaced
}

fn fresh_copy(array: &Array) -> Array {
    let mut copy = array.clone();
    copy.set_pointer(0);
    copy
}

/// The pairs of arrays that a recursion is inside of. Meeting a pair again means that it would never end.
#[derive(Default)]
struct Path(HashSet<(usize, usize)>);

type Combine = fn(&mut Engine, &mut Array, &Array, &mut Path) -> PhpResult<()>;

impl Path {
    fn combine(&mut self, engine: &mut Engine, target: Array, source: &Array, combine: Combine) -> PhpResult<Array> {
        let pair = (target.address(), source.address());
        if !self.0.insert(pair) {
            return Err(engine.error("Recursion detected"));
        }
        // The original stays alive, so that its address is not used again meanwhile.
        let mut combined = target.clone();
        engine.descend(|engine| combine(engine, &mut combined, source, self))?;
        self.0.remove(&pair);
        Ok(combined)
    }
}

pub(crate) fn array_merge_recursive(engine: &mut Engine, arrays: &[Value]) -> PhpResult<Array> {
    let mut merged = Array::new();
    for array in arrays.iter().filter_map(Value::as_array) {
        merge_into(engine, &mut merged, array, &mut Path::default())?;
    }
    Ok(merged)
}

fn merge_into(engine: &mut Engine, target: &mut Array, source: &Array, path: &mut Path) -> PhpResult<()> {
    let as_array = |engine: &mut Engine, value: &Value| match value.plain().is_null() {
        true => Ok(Array::from_iter([Value::NULL])),
        false => engine.to_array(value),
    };
    for (key, value) in source {
        match (key, target.get(key)) {
            (Key::Int(_), _) => engine.add_element(target, None, value.copy_element())?,
            (_, None) => target.set(key, value.copy_element()),
            (_, Some(earlier)) => {
                let (earlier, later) = (as_array(engine, earlier)?, as_array(engine, value)?);
                target.set(key, path.combine(engine, earlier, &later, merge_into)?);
            }
        }
    }
    Ok(())
}

pub(crate) fn array_replace_recursive(engine: &mut Engine, array: &Array, replacements: &[Value]) -> PhpResult<Array> {
    let mut replaced = fresh_copy(array);
    for replacement in replacements.iter().filter_map(Value::as_array) {
        replace_into(engine, &mut replaced, replacement, &mut Path::default())?;
    }
    Ok(replaced)
}

fn replace_into(engine: &mut Engine, target: &mut Array, source: &Array, path: &mut Path) -> PhpResult<()> {
    for (key, value) in source {
        let array_of = |value: &Value| value.dereferenced().into_array().ok();
        match array_of(value).and_then(|later| Some((array_of(target.get(key)?)?, later))) {
            Some((earlier, later)) => target.set(key, path.combine(engine, earlier, &later, replace_into)?),
            None => target.set(key, value.copy_element()),
        }
    }
    Ok(())
}
