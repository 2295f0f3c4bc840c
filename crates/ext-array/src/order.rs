//! The orders that the `SORT_*` flags and callbacks define.

use std::cmp::Ordering;

use opline_runtime::{Callee, ClassKind, Engine, Level, ObjectExt, PhpResult, Value};
use opline_scalar::{Numeric, compare_naturally, parse_numeric};

use crate::sorter;

pub(crate) const NATURAL: i64 = 6;
pub(crate) const IGNORE_CASE: i64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Regular,
    Numeric,
    Bytes,
    Caseless,
    Natural { ignore_case: bool },
}

impl Order {
    pub(crate) fn from_flags(flags: i64) -> Self {
        let ignore_case = flags & IGNORE_CASE != 0;
        match flags & !IGNORE_CASE {
            1 => Self::Numeric,
            2 if ignore_case => Self::Caseless,
            2 | 5 => Self::Bytes,
            NATURAL => Self::Natural { ignore_case },
            _ => Self::Regular,
        }
    }

    pub(crate) fn compare(self, engine: &mut Engine, left: &Value, right: &Value) -> PhpResult<Ordering> {
        match self {
            Self::Regular => return compare_grouping_cases(engine, left, right),
            Self::Numeric => {
                return Ok(engine.to_float(left)?.partial_cmp(&engine.to_float(right)?).unwrap_or(Ordering::Greater));
            }
            _ => {}
        }
        let (left, right) = (engine.to_string(left)?, engine.to_string(right)?);
        Ok(match self {
            Self::Natural { ignore_case } => compare_naturally(&left, &right, ignore_case),
            Self::Caseless => left.iter().map(u8::to_ascii_lowercase).cmp(right.iter().map(u8::to_ascii_lowercase)),
            _ => left.as_bytes().cmp(&right),
        })
    }

    /// The indices of `values` in this order. Equal values keep theirs.
    pub(crate) fn permutation(self, engine: &mut Engine, values: &[Value], descending: bool) -> PhpResult<Vec<u32>> {
        if let Some(permutation) = self.total_permutation(values, descending) {
            return Ok(permutation);
        }
        sorter::permutation(values.len(), &mut |left, right| {
            let order = self.compare(engine, &values[left as usize], &values[right as usize])?;
            Ok(if descending { order.reverse() } else { order }.then(left.cmp(&right)).is_gt())
        })
    }

    /// Where the order is total and comparing has no effects, any stable sort gives PHP's result.
    fn total_permutation(self, values: &[Value], descending: bool) -> Option<Vec<u32>> {
        const SIGN: u64 = 1 << 63;
        let is_by_number = matches!(self, Self::Regular | Self::Numeric);
        let of_int = |value: &Value| value.as_int().map(|int| int as u64 ^ SIGN);
        let of_float = |value: &Value| {
            let float =
                value.as_float().or(value.as_int().filter(|int| int.unsigned_abs() < 1 << 53).map(|int| int as f64));
            let bits = (float.filter(|float| !float.is_nan())? + 0.0).to_bits();
            Some(if bits & SIGN == 0 { bits | SIGN } else { !bits })
        };
        let of_string = |value: &Value| {
            let string = value.as_string()?;
            let is_text = || string.first() > Some(&b'9') || !matches!(parse_numeric(string), Numeric::Whole(_));
            let mut prefix = [0; 8];
            prefix.iter_mut().zip(string.iter()).for_each(|(to, from)| *to = *from);
            (self == Self::Bytes || self == Self::Regular && is_text()).then_some(u64::from_be_bytes(prefix))
        };
        let flip = if descending { u64::MAX } else { 0 };
        let rank = |of: &dyn Fn(&Value) -> Option<u64>| {
            let mut ranks = Vec::with_capacity(values.len());
            for (value, index) in values.iter().zip(0..) {
                ranks.push((of(value)? ^ flip, index));
            }
            Some(ranks)
        };
        let mut ranks: Vec<(u64, u32)> = match values.first()?.as_string() {
            Some(_) => rank(&of_string)?,
            None if is_by_number => {
                (self == Self::Regular).then(|| rank(&of_int)).flatten().or_else(|| rank(&of_float))?
            }
            None => return None,
        };
        ranks.sort_unstable();
        if values[0].as_string().is_some() {
            let bytes = |index: u32| values[index as usize].as_string().map(|string| string.as_bytes());
            for tied in ranks.chunk_by_mut(|left, right| left.0 == right.0) {
                tied.sort_by(|left, right| {
                    let order = bytes(left.1).cmp(&bytes(right.1));
                    if descending { order.reverse() } else { order }
                });
            }
        }
        Some(ranks.into_iter().map(|(_, index)| index).collect())
    }
}

/// Enum cases have no order, but equal ones must end up together.
fn compare_grouping_cases(engine: &mut Engine, left: &Value, right: &Value) -> PhpResult<Ordering> {
    let order = engine.compare(left, right)?;
    Ok(match right.plain().as_object().filter(|case| order.is_gt() && case.class().kind == ClassKind::Enum) {
        Some(case) => left.plain().as_object().map_or(Ordering::Less, |object| object.id().cmp(&case.id())),
        None => order,
    })
}

pub(crate) fn call_comparator(
    engine: &mut Engine,
    callback: &Callee,
    left: &Value,
    right: &Value,
) -> PhpResult<Ordering> {
    let answer = engine.call(callback, [left.clone(), right.clone()])?;
    Ok(engine.to_int(&answer)?.cmp(&0))
}

pub(crate) fn permutation_by_callback(engine: &mut Engine, values: &[Value], callback: &Callee) -> PhpResult<Vec<u32>> {
    let mut has_complained = false;
    sorter::permutation(values.len(), &mut |first, second| {
        let (left, right) = (&values[first as usize], &values[second as usize]);
        let answer = engine.call(callback, [left.clone(), right.clone()])?;
        if answer.as_bool().is_some() && !std::mem::replace(&mut has_complained, true) {
            let message = "Returning bool from comparison function is deprecated, return an integer less than, equal \
                to, or greater than zero";
            engine.raise_in_function(Level::DEPRECATED, b"", message.as_bytes())?;
        }
        let order = match answer.as_int() {
            Some(int) => int.cmp(&0),
            // False does not tell less from equal.
            None if answer.as_bool() == Some(false) => call_comparator(engine, callback, right, left)?.reverse(),
            None => engine.to_int(&answer)?.cmp(&0),
        };
        Ok(order.then(first.cmp(&second)).is_gt())
    })
}
