//! Adding, removing and extracting runs of elements.

use std::ops::Range;

use opline_runtime::{Array, Engine, PhpResult, Reference, Value};

use crate::{add_renumbered, modify, with_capacity_like};

pub(crate) fn array_push(engine: &mut Engine, array: &Reference, values: &[Value]) -> PhpResult<usize> {
    modify(array, |array| values.iter().all(|value| array.push(value)).then(|| array.len()))
        .ok_or_else(|| engine.no_next_element())
}

pub(crate) fn array_pop(array: &Reference) -> Option<Value> {
    modify(array, Array::pop)
}

pub(crate) fn array_shift(array: &Reference) -> Option<Value> {
    modify(array, Array::shift)
}

pub(crate) fn array_unshift(array: &Reference, values: &[Value]) -> usize {
    modify(array, |array| {
        splice(array, 0..0, values);
        array.len()
    })
}

/// The ranks that an offset and a length select among `count` elements.
fn selection(count: usize, offset: i64, length: Option<i64>) -> Range<usize> {
    let count = count as i64;
    let start = if offset < 0 { (count + offset).max(0) } else { offset.min(count) };
    let end = match length {
        None => count,
        Some(length @ ..0) => count + length,
        Some(length) => start.saturating_add(length).min(count),
    };
    start as usize..end.max(start) as usize
}

pub(crate) fn array_splice(
    engine: &mut Engine,
    array: &Reference,
    offset: i64,
    length: Option<i64>,
    replacement: &Value,
) -> PhpResult<Array> {
    let replacement: Vec<_> = engine.to_array(replacement)?.values().cloned().collect();
    Ok(modify(array, |array| splice(array, selection(array.len(), offset, length), &replacement)))
}

/// Returns what was removed.
fn splice(array: &mut Array, range: Range<usize>, inserted: &[Value]) -> Array {
    let mut removed = Array::with_capacity(range.len());
    let old_length = array.len();
    if array.as_list().is_some() && array.next_index() == old_length as i64 && !array.has_cursors() {
        // In place, elements move without their counts changing.
        inserted.iter().for_each(|value| _ = array.push(value.copy_element()));
        if let Some(cells) = array.as_list_mut() {
            cells[range.clone()].iter_mut().for_each(|cell| _ = removed.push(cell.replace(Value::NULL)));
            cells[range.start..old_length].rotate_left(range.len());
            cells[range.start..].rotate_right(inserted.len());
        }
        range.for_each(|_| drop(array.pop()));
        array.set_pointer(0);
        return removed;
    }
    let mut spliced = with_capacity_like(array, old_length - range.len() + inserted.len());
    let mut entries = array.iter().map(|(key, value)| (key, value.copy_element()));
    entries.by_ref().take(range.start).for_each(|(key, value)| add_renumbered(&mut spliced, key, value));
    entries.by_ref().take(range.len()).for_each(|(key, value)| add_renumbered(&mut removed, key, value));
    inserted.iter().for_each(|value| _ = spliced.push(value.copy_element()));
    entries.for_each(|(key, value)| add_renumbered(&mut spliced, key, value));
    let old = array.clone();
    array.rearrange(spliced, &|position| {
        let rank = old.cells().iter().take(position as usize).filter(|cell| !cell.is_undefined()).count();
        (if rank < range.start { rank } else { rank.max(range.end) - range.len() + inserted.len() }) as u32
    });
    removed
}

pub(crate) fn array_slice(array: &Array, offset: i64, length: Option<i64>, preserve_keys: bool) -> Array {
    let range = selection(array.len(), offset, length);
    if range.is_empty() {
        return Array::new();
    }
    if let Some(list) = array.as_list().filter(|_| !preserve_keys || range.start == 0) {
        let list = &list[range];
        return Array::list_from_fn(list.len(), |index| list[index].copy_element());
    }
    let mut slice = with_capacity_like(array, range.len());
    let has_holes = array.len() != array.end_position() as usize;
    let (first, skipped) = if has_holes { (array.first_position(), range.start) } else { (range.start as u32, 0) };
    let entries = (first..array.end_position()).filter_map(|position| array.entry_at(position));
    for (key, value) in entries.skip(skipped).take(range.len()) {
        if preserve_keys {
            slice.set(key, value.copy_element());
        } else {
            add_renumbered(&mut slice, key, value.copy_element());
        }
    }
    slice
}

pub(crate) fn array_reverse(array: &Array, preserve_keys: bool) -> Array {
    if let Some(list) = array.as_list().filter(|list| !preserve_keys && !list.is_empty()) {
        return Array::list_from_fn(list.len(), |index| list[list.len() - 1 - index].copy_element());
    }
    let mut reversed = Array::with_capacity(array.len());
    for (key, value) in array.iter().rev() {
        if preserve_keys {
            reversed.set(key, value.copy_element());
        } else {
            add_renumbered(&mut reversed, key, value.copy_element());
        }
    }
    reversed
}
