//! Operators on literals. Each gives `None` where PHP would warn, throw or read a setting, and the operation is then
//! left for run time.

use std::cmp::Ordering;

use foldhash::HashMap;
use opline_bytecode::{BinaryOp, Literal, LiteralKey, UnaryOp};
use opline_scalar::Number;

pub(crate) fn float(value: f64) -> Literal {
    Literal::Float(value.to_bits())
}

pub(crate) fn type_name(literal: &Literal) -> &'static str {
    match literal {
        Literal::Null => "null",
        Literal::Bool(_) => "bool",
        Literal::Int(_) => "int",
        Literal::Float(_) => "float",
        Literal::String(_) => "string",
        Literal::List(_) | Literal::Map(_) => "array",
    }
}

pub(crate) fn is_array(literal: &Literal) -> bool {
    matches!(literal, Literal::List(_) | Literal::Map(_))
}

/// Folding never makes NAN, whose truth would warn.
pub(crate) fn is_true(literal: &Literal) -> bool {
    match literal {
        Literal::Null => false,
        Literal::Bool(value) => *value,
        Literal::Int(value) => *value != 0,
        Literal::Float(bits) => f64::from_bits(*bits) != 0.0,
        Literal::String(text) => opline_scalar::string_is_true(text),
        Literal::List(items) => !items.is_empty(),
        Literal::Map(entries) => !entries.is_empty(),
    }
}

fn number(literal: &Literal) -> Option<Number> {
    match *literal {
        Literal::Int(value) => Some(Number::Int(value)),
        Literal::Float(bits) => Some(Number::Float(f64::from_bits(bits))),
        _ => None,
    }
}

/// Printing a float reads `precision`, and printing an array warns.
pub(crate) fn is_printable(literal: &Literal) -> bool {
    !matches!(literal, Literal::Float(_)) && !is_array(literal)
}

fn print(literal: &Literal, text: &mut Vec<u8>) {
    match literal {
        Literal::Bool(true) => text.push(b'1'),
        Literal::Int(value) => opline_scalar::write_int(text, *value),
        Literal::String(string) => text.extend_from_slice(string),
        _ => {}
    }
}

/// Appends in place, so that a long chain takes linear time. Says whether it could.
pub(crate) fn concatenate(left: &mut Literal, right: &Literal) -> bool {
    if !is_printable(left) || !is_printable(right) {
        return false;
    }
    let mut text = Vec::new();
    match left {
        Literal::String(string) => text = std::mem::take(&mut string.0).into_vec(),
        _ => print(left, &mut text),
    }
    if let Literal::String(string) = right {
        text.reserve_exact(string.len());
    }
    print(right, &mut text);
    *left = Literal::String(text.into());
    true
}

pub(crate) fn binary(op: BinaryOp, left: &Literal, right: &Literal) -> Option<Literal> {
    use BinaryOp::*;
    let test = |holds: fn(Ordering) -> bool| Some(Literal::Bool(holds(compare(left, right)?)));
    match op {
        Add | Subtract | Multiply | Divide | Power => match arithmetic(op, number(left)?, number(right)?)? {
            Number::Int(value) => Some(Literal::Int(value)),
            Number::Float(value) => (!value.is_nan()).then(|| float(value)),
        },
        Modulo | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor => match (left, right) {
            (&Literal::Int(left), &Literal::Int(right)) => integer_operation(op, left, right).map(Literal::Int),
            _ => None,
        },
        Concat => {
            let mut joined = left.clone();
            concatenate(&mut joined, right).then_some(joined)
        }
        LogicalXor => Some(Literal::Bool(is_true(left) != is_true(right))),
        Identical | NotIdentical => {
            (is_printable(left) && is_printable(right)).then(|| Literal::Bool((left == right) == (op == Identical)))
        }
        Equal => test(Ordering::is_eq),
        NotEqual => test(Ordering::is_ne),
        Less => test(Ordering::is_lt),
        LessOrEqual => test(Ordering::is_le),
        Spaceship => Some(Literal::Int(compare(left, right)? as i64)),
    }
}

fn arithmetic(op: BinaryOp, left: Number, right: Number) -> Option<Number> {
    match op {
        BinaryOp::Add => Some(left.add(right)),
        BinaryOp::Subtract => Some(left.subtract(right)),
        BinaryOp::Multiply => Some(left.multiply(right)),
        BinaryOp::Divide => left.divide(right),
        _ => (left.to_float() != 0.0 || right.to_float() >= 0.0).then(|| left.power(right)),
    }
}

fn integer_operation(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Modulo => left.checked_rem(right),
        BinaryOp::ShiftLeft => Some(opline_scalar::shift_left(left, right.try_into().ok()?)),
        BinaryOp::ShiftRight => Some(opline_scalar::shift_right(left, right.try_into().ok()?)),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        _ => Some(left ^ right),
    }
}

fn compare(left: &Literal, right: &Literal) -> Option<Ordering> {
    match (left, right) {
        (Literal::String(left), Literal::String(right)) => Some(opline_scalar::compare_strings_loosely(left, right)),
        _ => number(left)?.compare(number(right)?),
    }
}

pub(crate) fn unary(op: UnaryOp, value: &Literal) -> Option<Literal> {
    match (op, value) {
        (UnaryOp::Not, _) => Some(Literal::Bool(!is_true(value))),
        (UnaryOp::ToBool, _) => Some(Literal::Bool(is_true(value))),
        (UnaryOp::BitNot, Literal::Int(value)) => Some(Literal::Int(!value)),

        (UnaryOp::ToFloat, _) => Some(float(number(value)?.to_float())),
        (UnaryOp::ToString, _) => binary(BinaryOp::Concat, value, &Literal::Null),
        _ => None,
    }
}

/// The array key that an int or string stands for. Other types may warn, and are left for run time.
pub(crate) fn key(literal: &Literal) -> Option<LiteralKey> {
    match literal {
        Literal::Int(value) => Some(LiteralKey::Int(*value)),
        Literal::String(text) => {
            Some(opline_scalar::integer_key(text).map_or_else(|| LiteralKey::String(text.clone()), LiteralKey::Int))
        }
        _ => None,
    }
}

/// Whether [`array`] takes this key. A huge one is refused, so that appending after it cannot overflow.
pub(crate) fn is_plain_key(literal: &Literal) -> bool {
    let is_small = |key: i64| key < i64::MAX / 2;
    match literal {
        Literal::Int(key) => is_small(*key),
        Literal::String(text) => opline_scalar::integer_key(text).is_none_or(is_small),
        _ => false,
    }
}

/// The array with these items, whose keys pass [`is_plain_key`].
pub(crate) fn array(items: Vec<(Option<Literal>, Literal)>) -> Literal {
    if items.iter().all(|(key, _)| key.is_none()) {
        return Literal::List(items.into_iter().map(|(_, value)| value).collect());
    }
    let mut next_index = None;
    let mut entries: Vec<(LiteralKey, Literal)> = Vec::with_capacity(items.len());
    for (written_key, value) in items {
        let key = match written_key {
            Some(Literal::String(text)) if opline_scalar::integer_key(&text).is_none() => LiteralKey::String(text),
            written => written.as_ref().and_then(key).unwrap_or(LiteralKey::Int(next_index.unwrap_or(0))),
        };
        if let LiteralKey::Int(index) = key {
            next_index = next_index.max(Some(index + 1));
        }
        entries.push((key, value));
    }
    merge_repeated_keys(&mut entries);
    if entries.iter().zip(0..).all(|((key, _), index)| *key == LiteralKey::Int(index)) {
        return Literal::List(entries.into_iter().map(|(_, value)| value).collect());
    }
    Literal::Map(entries.into())
}

/// A repeated key keeps its first place and takes its last value.
fn merge_repeated_keys(entries: &mut Vec<(LiteralKey, Literal)>) {
    let mut first_places = HashMap::with_capacity_and_hasher(entries.len(), Default::default());
    let places = entries.iter().enumerate().map(|(place, (key, _))| (*first_places.entry(key).or_insert(place), place));
    let repeats: Vec<(usize, usize)> = places.filter(|(first, place)| first != place).collect();
    for &(first, place) in &repeats {
        entries.swap(first, place);
    }
    let mut repeats = repeats.into_iter().map(|(_, place)| place).peekable();
    let mut place = 0;
    entries.retain(|_| {
        place += 1;
        repeats.next_if_eq(&(place - 1)).is_none()
    });
}

/// The items that `...` takes from a literal array, or else the literal back.
pub(crate) fn spread(literal: Literal) -> Result<Vec<(Option<Literal>, Literal)>, Literal> {
    match literal {
        Literal::List(items) => Ok(items.into_iter().map(|value| (None, value)).collect()),
        Literal::Map(entries) => Ok(entries
            .into_iter()
            .map(|(key, value)| match key {
                LiteralKey::Int(_) => (None, value),
                LiteralKey::String(text) => (Some(Literal::String(text)), value),
            })
            .collect()),
        _ => Err(literal),
    }
}
