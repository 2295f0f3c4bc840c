//! Differences, intersections and unique values, where hashing can find what is equal.

pub(crate) mod by_callback;

use opline_runtime::{Array, Engine, Key, PhpResult, Value};

use crate::order::Order;
use crate::sort::dense_values;

/// Below this many comparisons, building a table costs more than it saves.
const MOST_SCANNED: usize = 8;

#[inline]
fn retain(array: &Array, mut keeps: impl FnMut(Key<'_>, &Value) -> PhpResult<bool>) -> PhpResult<Array> {
    let mut kept = Array::new();
    for (key, value) in array {
        if keeps(key, value)? {
            kept.set(key, value.copy_element());
        }
    }
    Ok(kept)
}

fn each_array(arrays: &[Value]) -> impl Iterator<Item = &Array> + Clone {
    arrays.iter().filter_map(Value::as_array)
}

/// Lends the key that stands for a value's string.
#[inline]
fn with_text<R>(engine: &mut Engine, value: &Value, action: impl FnOnce(Key<'_>) -> R) -> PhpResult<R> {
    match Key::from_value(value) {
        Some(key) => Ok(action(key)),
        None => Ok(action(Key::normalized(&engine.to_string(value)?))),
    }
}

/// The strings of some values.
enum Texts<'a> {
    /// Few, and only ints and strings.
    Scanned(&'a [Value]),
    Hashed(Array),
}

impl<'a> Texts<'a> {
    fn of(engine: &mut Engine, array: &'a Array) -> PhpResult<Self> {
        let cells = array.cells();
        if cells.len() <= MOST_SCANNED && cells.iter().all(|cell| Key::from_value(cell).is_some()) {
            return Ok(Self::Scanned(cells));
        }
        let mut table = Array::table_with_capacity(array.len());
        array.values().try_for_each(|value| with_text(engine, value, |key| table.set(key, Value::NULL)))?;
        Ok(Self::Hashed(table))
    }

    fn contains(&self, key: Key<'_>) -> bool {
        match self {
            Self::Scanned(values) => values.iter().any(|value| Key::from_value(value) == Some(key)),
            Self::Hashed(table) => table.get(key).is_some(),
        }
    }
}

/// Keeps the values whose presence in each other array is as `wanted`.
fn by_value(engine: &mut Engine, array: &Array, others: &[Value], wanted: bool) -> PhpResult<Array> {
    if array.is_empty() || wanted && each_array(others).any(Array::is_empty) {
        return Ok(Array::new());
    }
    let others = each_array(others).filter(|other| !other.is_empty());
    let others = others.map(|other| Texts::of(engine, other)).collect::<PhpResult<Vec<_>>>()?;
    if others.is_empty() {
        return Ok(array.clone());
    }
    retain(array, |_, value| with_text(engine, value, |key| others.iter().all(|other| other.contains(key) == wanted)))
}

pub(crate) fn array_diff(engine: &mut Engine, array: &Array, arrays: &[Value]) -> PhpResult<Array> {
    by_value(engine, array, arrays, false)
}

pub(crate) fn array_intersect(engine: &mut Engine, array: &Array, arrays: &[Value]) -> PhpResult<Array> {
    if each_array(arrays).chain([array]).flat_map(Array::cells).any(|value| value.as_array().is_some()) {
        return by_callback::intersect_by_comparing(engine, array, arrays);
    }
    by_value(engine, array, arrays, true)
}

/// Keeps the elements for which each other array has, or lacks, a matching value under the same key.
#[inline]
fn by_key(
    array: &Array,
    others: &[Value],
    wanted: bool,
    mut matches: impl FnMut(&Value, &Value) -> PhpResult<bool>,
) -> PhpResult<Array> {
    retain(array, |key, value| {
        for other in each_array(others) {
            if other.get(key).map_or(Ok(false), |other| matches(value, other))? != wanted {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

pub(crate) fn array_diff_key(array: &Array, arrays: &[Value]) -> PhpResult<Array> {
    by_key(array, arrays, false, |_, _| Ok(true))
}

pub(crate) fn array_intersect_key(array: &Array, arrays: &[Value]) -> PhpResult<Array> {
    by_key(array, arrays, true, |_, _| Ok(true))
}

pub(crate) fn array_diff_assoc(engine: &mut Engine, array: &Array, arrays: &[Value]) -> PhpResult<Array> {
    by_key(array, arrays, false, |left, right| Ok(engine.to_string(left)? == engine.to_string(right)?))
}

pub(crate) fn array_intersect_assoc(engine: &mut Engine, array: &Array, arrays: &[Value]) -> PhpResult<Array> {
    by_key(array, arrays, true, |left, right| Ok(engine.to_string(left)? == engine.to_string(right)?))
}

pub(crate) fn array_unique(engine: &mut Engine, array: &Array, flags: i64) -> PhpResult<Array> {
    const SORT_STRING: i64 = 2;
    if array.len() <= 1 {
        return Ok(array.clone());
    }
    if flags == SORT_STRING {
        let mut seen = Array::table_with_capacity(array.len().min(1024));
        return retain(array, |_, value| {
            with_text(engine, value, |key| seen.entry(key).replace(Value::TRUE).is_null())
        });
    }
    let (order, values) = (Order::from_flags(flags), dense_values(array));
    let keys: Vec<_> = array.iter().map(|(key, _)| key).collect();
    let permutation = order.permutation(engine, &values, false)?;
    let (mut unique, mut kept) = (array.clone(), permutation[0] as usize);
    for next in permutation[1..].iter().map(|&next| next as usize) {
        if order.compare(engine, &values[kept], &values[next])?.is_eq() {
            unique.remove(keys[kept.max(next)]);
            kept = kept.min(next);
        } else {
            kept = next;
        }
    }
    Ok(unique)
}
