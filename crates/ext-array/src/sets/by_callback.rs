//! Differences and intersections under callbacks. As in PHP, the arrays are sorted and then walked side by side.

use std::cmp::Ordering;

use opline_runtime::{Array, Callee, Engine, Key, PhpResult, Value, text};

use super::{by_key, each_array};
use crate::order::{Order, call_comparator};
use crate::sorter;

type Entry<'a> = (Key<'a>, &'a Value);

#[derive(Clone, Copy)]
enum Rule<'a> {
    /// By a callback, or else as strings.
    Values(Option<&'a Callee>),
    Keys(&'a Callee),
    /// Keys, then values by a callback or as strings.
    Both(&'a Callee, Option<&'a Callee>),
}

impl Rule<'_> {
    /// The order that the arrays are sorted in.
    fn compare(self, engine: &mut Engine, left: Entry<'_>, right: Entry<'_>) -> PhpResult<Ordering> {
        match self {
            Self::Values(Some(callback)) => call_comparator(engine, callback, left.1, right.1),
            Self::Values(None) => Order::Bytes.compare(engine, left.1, right.1),
            Self::Keys(callback) | Self::Both(callback, _) => {
                call_comparator(engine, callback, &left.0.to_value(), &right.0.to_value())
            }
        }
    }

    /// Whether entries that are level in that order match.
    fn confirms(self, engine: &mut Engine, left: Entry<'_>, right: Entry<'_>) -> PhpResult<bool> {
        match self {
            Self::Both(_, Some(callback)) => call_comparator(engine, callback, left.1, right.1).map(Ordering::is_eq),
            Self::Both(_, None) => Order::Bytes.compare(engine, left.1, right.1).map(Ordering::is_eq),
            _ => Ok(true),
        }
    }

    fn sort<'a>(self, engine: &mut Engine, array: &'a Array) -> PhpResult<Vec<Entry<'a>>> {
        let entries: Vec<_> = array.iter().collect();
        let permutation = sorter::permutation(entries.len(), &mut |left, right| {
            Ok(self.compare(engine, entries[left as usize], entries[right as usize])?.is_gt())
        })?;
        Ok(permutation.into_iter().map(|index| entries[index as usize]).collect())
    }

    /// Drops the entries that come before `entry`, and tells whether the next is level with it.
    fn advance(self, engine: &mut Engine, entry: Entry<'_>, other: &mut &[Entry<'_>]) -> PhpResult<bool> {
        while let Some(&next) = other.first() {
            match self.compare(engine, entry, next)? {
                Ordering::Greater => *other = &other[1..],
                order => return Ok(order.is_eq()),
            }
        }
        Ok(false)
    }

    /// Whether another array has a match. A difference by keys needs no order, so it accepts a test of equality.
    fn finds(self, engine: &mut Engine, entry: Entry<'_>, other: &mut &[Entry<'_>], wanted: bool) -> PhpResult<bool> {
        if !wanted && !matches!(self, Self::Values(_)) {
            for &next in *other {
                if self.compare(engine, entry, next)?.is_eq() {
                    return self.confirms(engine, entry, next);
                }
            }
            return Ok(false);
        }
        let is_found = self.advance(engine, entry, other)? && self.confirms(engine, entry, other[0])?;
        *other = &other[usize::from(is_found)..];
        Ok(is_found)
    }

    /// Keeps the entries whose presence in each other array is as `wanted`.
    fn apply(self, engine: &mut Engine, array: &Array, others: &[Value], wanted: bool) -> PhpResult<Array> {
        let entries = self.sort(engine, array)?;
        let sorted = each_array(others).map(|other| self.sort(engine, other)).collect::<PhpResult<Vec<_>>>()?;
        let mut others: Vec<_> = sorted.iter().map(Vec::as_slice).collect();
        let (mut result, mut rest) = (array.clone(), entries.as_slice());
        while let Some(&entry) = rest.first() {
            let mut objector = None;
            for other in &mut others {
                if self.finds(engine, entry, other, wanted)? != wanted {
                    objector = Some(other.first().copied());
                    break;
                }
            }
            // The entries that follow share the verdict while they are equal, or still before the one that objected.
            let mut run = 1;
            while let Some(&next) = rest.get(run)
                && match objector.filter(|_| wanted) {
                    Some(None) => true,
                    Some(Some(limit)) => self.compare(engine, next, limit)?.is_lt(),
                    None => matches!(self, Self::Values(_)) && self.compare(engine, rest[run - 1], next)?.is_eq(),
                }
            {
                run += 1;
            }
            if objector.is_some() {
                rest[..run].iter().for_each(|(key, _)| drop(result.remove(*key)));
            }
            rest = &rest[run..];
        }
        Ok(result)
    }
}

/// Splits the arguments after the first into arrays and the callbacks that end them.
fn split<'a>(engine: &mut Engine, rest: &'a [Value], count: usize) -> PhpResult<(&'a [Value], Vec<Callee>)> {
    let Some(array_count) = rest.len().checked_sub(count) else {
        let name = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
        let message = text![name, "() expects at least ", count + 1, " arguments, ", rest.len() + 1, " given"];
        return Err(engine.throw("ArgumentCountError", message));
    };
    let numbered = || rest.iter().zip(2..);
    let callbacks = numbered().skip(array_count).map(|(value, number)| engine.callable_argument(value, number));
    let callbacks = callbacks.collect::<PhpResult<_>>()?;
    match numbered().take(array_count).find(|(value, _)| value.as_array().is_none()) {
        Some((value, number)) => Err(engine.argument_type_mismatch(number, "array", value)),
        None => Ok((&rest[..array_count], callbacks)),
    }
}

/// For values whose conversion to a string warns, which PHP does at each comparison.
pub(super) fn intersect_by_comparing(engine: &mut Engine, array: &Array, others: &[Value]) -> PhpResult<Array> {
    Rule::Values(None).apply(engine, array, others, true)
}

pub(crate) fn array_udiff(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    Rule::Values(callbacks.first()).apply(engine, array, others, false)
}

pub(crate) fn array_diff_ukey(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    Rule::Keys(&callbacks[0]).apply(engine, array, others, false)
}

pub(crate) fn array_diff_uassoc(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    Rule::Both(&callbacks[0], None).apply(engine, array, others, false)
}

pub(crate) fn array_udiff_uassoc(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 2)?;
    Rule::Both(&callbacks[1], Some(&callbacks[0])).apply(engine, array, others, false)
}

pub(crate) fn array_udiff_assoc(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    by_key(array, others, false, |left, right| Ok(call_comparator(engine, &callbacks[0], left, right)?.is_eq()))
}

pub(crate) fn array_uintersect(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    Rule::Values(callbacks.first()).apply(engine, array, others, true)
}

pub(crate) fn array_intersect_ukey(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    Rule::Keys(&callbacks[0]).apply(engine, array, others, true)
}

pub(crate) fn array_intersect_uassoc(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    Rule::Both(&callbacks[0], None).apply(engine, array, others, true)
}

pub(crate) fn array_uintersect_uassoc(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 2)?;
    Rule::Both(&callbacks[1], Some(&callbacks[0])).apply(engine, array, others, true)
}

pub(crate) fn array_uintersect_assoc(engine: &mut Engine, array: &Array, rest: &[Value]) -> PhpResult<Array> {
    let (others, callbacks) = split(engine, rest, 1)?;
    by_key(array, others, true, |left, right| Ok(call_comparator(engine, &callbacks[0], left, right)?.is_eq()))
}
