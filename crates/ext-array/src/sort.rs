//! The sorting functions. Each finds a permutation first, so an exception leaves the array as it was.

use std::borrow::Cow;
use std::cmp::Ordering;

use opline_runtime::{Array, Callee, Engine, PhpResult, Reference, Value, View};

use crate::order::{IGNORE_CASE, NATURAL, Order, permutation_by_callback};
use crate::{add_renumbered, array_in, modify, sorter};

/// What is compared, and whether keys are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sorted {
    List,
    ByValue,
    ByKey,
}

pub fn sort_by_flags(
    engine: &mut Engine,
    array: &Array,
    how: Sorted,
    flags: i64,
    descending: bool,
) -> PhpResult<Array> {
    sorted(array, how, &mut |values| Order::from_flags(flags).permutation(engine, values, descending))
}

pub fn sort_by_callback(engine: &mut Engine, array: &Array, how: Sorted, callback: &Callee) -> PhpResult<Array> {
    sorted(array, how, &mut |values| permutation_by_callback(engine, values, callback))
}

pub(crate) fn dense_values(array: &Array) -> Cow<'_, [Value]> {
    let has_holes = array.len() != array.cells().len();
    if has_holes { array.values().cloned().collect() } else { array.cells().into() }
}

fn sorted(array: &Array, how: Sorted, order: &mut dyn FnMut(&[Value]) -> PhpResult<Vec<u32>>) -> PhpResult<Array> {
    if array.is_empty() {
        return Ok(array.clone());
    }
    let values =
        if how == Sorted::ByKey { array.iter().map(|(key, _)| key.to_value()).collect() } else { dense_values(array) };
    let permutation = order(&values)?;
    if how == Sorted::List {
        return Ok(Array::list_from_fn(values.len(), |index| values[permutation[index] as usize].clone()));
    }
    if permutation.is_sorted() && array.pointer() == 0 {
        return Ok(array.clone());
    }
    let entries: Vec<_> = array.iter().collect();
    let mut sorted = Array::table_with_capacity(entries.len());
    permutation.iter().map(|&index| entries[index as usize]).for_each(|(key, value)| sorted.set(key, value));
    sorted.raise_next_index(array.next_index());
    Ok(sorted)
}

fn store(holder: &Reference, sorted: Array) -> bool {
    holder.modify(|value| match value.as_array_mut() {
        Some(array) if array.is(&sorted) => {}
        Some(array) => array.rearrange(sorted, &|position| position),
        None => *value = sorted.into(),
    });
    true
}

/// Equal ints cannot be told apart, so a list of them needs no permutation.
fn sort_ints_in_place(array: &mut Array, descending: bool) -> Option<()> {
    let list = array.as_list().filter(|list| array.next_index() == list.len() as i64 && !list.is_empty())?;
    let mut ints: Vec<_> = list.iter().map(Value::as_int).collect::<Option<_>>()?;
    ints.sort_unstable();
    if descending {
        ints.reverse();
    }
    array.as_list_mut()?.iter_mut().zip(ints).for_each(|(cell, int)| *cell = int.into());
    array.set_pointer(0);
    Some(())
}

fn by_flags(engine: &mut Engine, holder: &Reference, how: Sorted, flags: i64, descending: bool) -> PhpResult<bool> {
    if how == Sorted::List && flags == 0 && modify(holder, |array| sort_ints_in_place(array, descending)).is_some() {
        return Ok(true);
    }
    let sorted = sort_by_flags(engine, &array_in(holder), how, flags, descending)?;
    Ok(store(holder, sorted))
}

fn by_callback(engine: &mut Engine, holder: &Reference, how: Sorted, callback: &Callee) -> PhpResult<bool> {
    let sorted = sort_by_callback(engine, &array_in(holder), how, callback)?;
    Ok(store(holder, sorted))
}

pub(crate) fn sort(engine: &mut Engine, array: &Reference, flags: i64) -> PhpResult<bool> {
    by_flags(engine, array, Sorted::List, flags, false)
}

pub(crate) fn rsort(engine: &mut Engine, array: &Reference, flags: i64) -> PhpResult<bool> {
    by_flags(engine, array, Sorted::List, flags, true)
}

pub(crate) fn asort(engine: &mut Engine, array: &Reference, flags: i64) -> PhpResult<bool> {
    by_flags(engine, array, Sorted::ByValue, flags, false)
}

pub(crate) fn arsort(engine: &mut Engine, array: &Reference, flags: i64) -> PhpResult<bool> {
    by_flags(engine, array, Sorted::ByValue, flags, true)
}

pub(crate) fn ksort(engine: &mut Engine, array: &Reference, flags: i64) -> PhpResult<bool> {
    by_flags(engine, array, Sorted::ByKey, flags, false)
}

pub(crate) fn krsort(engine: &mut Engine, array: &Reference, flags: i64) -> PhpResult<bool> {
    by_flags(engine, array, Sorted::ByKey, flags, true)
}

pub(crate) fn usort(engine: &mut Engine, array: &Reference, callback: &Callee) -> PhpResult<bool> {
    by_callback(engine, array, Sorted::List, callback)
}

pub(crate) fn uasort(engine: &mut Engine, array: &Reference, callback: &Callee) -> PhpResult<bool> {
    by_callback(engine, array, Sorted::ByValue, callback)
}

pub(crate) fn uksort(engine: &mut Engine, array: &Reference, callback: &Callee) -> PhpResult<bool> {
    by_callback(engine, array, Sorted::ByKey, callback)
}

pub(crate) fn natsort(engine: &mut Engine, array: &Reference) -> PhpResult<bool> {
    asort(engine, array, NATURAL)
}

pub(crate) fn natcasesort(engine: &mut Engine, array: &Reference) -> PhpResult<bool> {
    asort(engine, array, NATURAL | IGNORE_CASE)
}

struct Column<'a> {
    argument: &'a Value,
    array: Array,
    order: Option<Order>,
    descending: Option<bool>,
}

fn read_columns<'a>(engine: &mut Engine, arguments: impl Iterator<Item = &'a Value>) -> PhpResult<Vec<Column<'a>>> {
    let mut columns: Vec<Column<'_>> = Vec::new();
    for (argument, number) in arguments.zip(1..) {
        let is_repeated = match (argument.plain().view(), columns.last_mut()) {
            (View::Array(array), _) => {
                columns.push(Column { argument, array: array.clone(), order: None, descending: None });
                false
            }
            (View::Int(flag), Some(column)) => match flag & !IGNORE_CASE {
                3 | 4 => column.descending.replace(flag == 3).is_some(),
                0..=NATURAL => column.order.replace(Order::from_flags(flag)).is_some(),
                _ => return Err(engine.argument_value_error(number, "must be a valid sort flag")),
            },
            (View::Int(flag), None) if (0..=NATURAL).contains(&(flag & !IGNORE_CASE)) => true,
            (View::Int(_), None) => return Err(engine.argument_value_error(number, "must be a valid sort flag")),
            _ => return Err(engine.argument_type_error(number, "must be an array or a sort flag")),
        };
        if is_repeated {
            let complaint = "must be an array or a sort flag that has not already been specified";
            return Err(engine.argument_type_error(number, complaint));
        }
    }
    Ok(columns)
}

pub(crate) fn array_multisort(engine: &mut Engine, array: &Value, rest: &[Value]) -> PhpResult<bool> {
    let columns = read_columns(engine, [array].into_iter().chain(rest))?;
    let length = columns[0].array.len();
    if columns.iter().any(|column| column.array.len() != length) {
        return Err(engine.value_error("Array sizes are inconsistent"));
    }
    let entries: Vec<Vec<_>> = columns.iter().map(|column| column.array.iter().collect()).collect();
    let permutation = sorter::permutation(length, &mut |left, right| {
        for (column, entries) in columns.iter().zip(&entries) {
            let (left, right) = (entries[left as usize].1, entries[right as usize].1);
            match column.order.unwrap_or(Order::Regular).compare(engine, left, right)? {
                Ordering::Equal => {}
                order => return Ok(order.is_gt() != (column.descending == Some(true))),
            }
        }
        Ok(left > right)
    })?;
    for (column, entries) in columns.iter().zip(&entries) {
        let Some(holder) = column.argument.as_reference() else { continue };
        let mut sorted = Array::with_capacity(length);
        for (key, value) in permutation.iter().map(|&index| entries[index as usize]) {
            add_renumbered(&mut sorted, key, value.clone());
        }
        store(holder, sorted);
    }
    Ok(true)
}
