//! Identity, equality and order.

use std::cmp::Ordering;

use opline_scalar::{self as scalar, Number, Numeric};

use crate::{Array, ClassKind, Engine, Object, ObjectExt, PhpResult, Purpose, Str, Type, Value, View, is_true, text};

/// What has no order compares as greater from both sides, so that `<`, `<=` and `==` are all false.
const UNORDERED: Ordering = Ordering::Greater;

#[inline(always)]
pub fn ordering_to_int(ordering: Ordering) -> i64 {
    ordering as i64
}

/// `===`, unless it needs to look inside arrays or references.
#[inline(always)]
pub fn identical_quickly(left: &Value, right: &Value) -> Option<bool> {
    if left.kind() != right.kind() {
        let is_plain = |value: &Value| !matches!(value.kind(), Type::Undefined | Type::Reference);
        return (is_plain(left) && is_plain(right)).then_some(false);
    }
    match (left.view(), right.view()) {
        (View::String(left), View::String(right)) => Some(left == right),
        (View::Null | View::Bool(_), _) => Some(true),
        (View::Int(_) | View::Object(_) | View::Resource(_), _) => Some(left.payload() == right.payload()),
        (View::Float(left), View::Float(right)) => Some(left == right),
        (View::Array(left), View::Array(right)) if left.len() != right.len() => Some(false),
        (View::Array(left), View::Array(right)) => (left.is(right) || left.is_empty()).then_some(true),
        _ => None,
    }
}

impl Engine {
    /// `===`
    #[inline]
    pub fn identical(&mut self, left: &Value, right: &Value) -> PhpResult<bool> {
        identical_quickly(left, right).map_or_else(|| self.identical_slowly(left, right), Ok)
    }

    fn identical_slowly(&mut self, left: &Value, right: &Value) -> PhpResult<bool> {
        let (left, right) = (left.plain(), right.plain());
        if let Some(identical) = identical_quickly(&left, &right) {
            return Ok(identical);
        }
        let (Some(left), Some(right)) = (left.as_array(), right.as_array()) else {
            return Ok(left.is_null() && right.is_null());
        };
        self.inside(left.address(), |engine| {
            for ((left_key, left), (right_key, right)) in left.iter().zip(right) {
                if left_key != right_key || !engine.identical(left, right)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Compares the contents of a container, and throws if that leads back to it.
    fn inside<R>(&mut self, container: usize, compare: impl FnOnce(&mut Self) -> PhpResult<R>) -> PhpResult<R> {
        if !self.comparing.insert(container) {
            return Err(self.error("Nesting level too deep - recursive dependency?"));
        }
        let result = self.descend(compare);
        self.comparing.remove(&container);
        result
    }

    /// `==`
    #[inline]
    pub fn equal(&mut self, left: &Value, right: &Value) -> PhpResult<bool> {
        match (left.as_string(), right.as_string()) {
            // No numeric string starts above '9'.
            (Some(left), Some(right)) if left.first() > Some(&b'9') || right.first() > Some(&b'9') => Ok(left == right),
            _ => self.compare(left, right).map(Ordering::is_eq),
        }
    }

    /// `<=>`
    #[inline]
    pub fn compare(&mut self, left: &Value, right: &Value) -> PhpResult<Ordering> {
        match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) => Ok(left.compare(right).unwrap_or(UNORDERED)),
            _ => self.compare_slowly(left, right),
        }
    }

    fn compare_slowly(&mut self, left: &Value, right: &Value) -> PhpResult<Ordering> {
        use View::{Bool, Float, Int, Null, String, Undefined};
        Ok(match (left.view(), right.view()) {
            (String(left), String(right)) => scalar::compare_strings_loosely(left, right),
            (View::Reference(_), _) | (_, View::Reference(_)) => self.compare(&left.plain(), &right.plain())?,
            (View::Array(left), View::Array(right)) => self.compare_arrays(left, right)?,
            (View::Object(left), View::Object(right)) if left.is(right) => Ordering::Equal,
            (View::Object(_), Undefined | Null) => Ordering::Greater,
            (Undefined | Null, View::Object(_)) => Ordering::Less,
            (View::Object(_), _) | (_, View::Object(_)) => self.compare_with_object(left, right)?,
            (Undefined | Null, String(right)) => 0.cmp(&right.len()),
            (String(left), Undefined | Null) => left.len().cmp(&0),
            (Undefined | Null | Bool(_), _) | (_, Undefined | Null | Bool(_)) => is_true(left).cmp(&is_true(right)),
            (Int(_) | Float(_), String(string)) => self.compare_number_with_string(left, string).unwrap_or(UNORDERED),
            (String(string), Int(_) | Float(_)) => {
                self.compare_number_with_string(right, string).map_or(UNORDERED, Ordering::reverse)
            }
            (View::Array(_), _) => Ordering::Greater,
            (_, View::Array(_)) => Ordering::Less,
            _ => self.to_float(left)?.partial_cmp(&self.to_float(right)?).unwrap_or(UNORDERED),
        })
    }

    fn compare_number_with_string(&self, number: &Value, string: &Str) -> Option<Ordering> {
        match (number.as_number()?, scalar::parse_numeric(string)) {
            (number, Numeric::Whole(other)) => number.compare(other),
            (Number::Int(int), _) => Some(Str::from_int(int).as_bytes().cmp(string)),
            (Number::Float(float), _) => (!float.is_nan()).then(|| self.float_to_string(float).as_bytes().cmp(string)),
        }
    }

    pub fn compare_arrays(&mut self, left: &Array, right: &Array) -> PhpResult<Ordering> {
        if left.is(right) || left.len() != right.len() {
            return Ok(left.len().cmp(&right.len()));
        }
        self.inside(left.address(), |engine| {
            for (key, left) in left {
                let ordering = right.get(key).map_or(Ok(UNORDERED), |right| engine.compare(left, right))?;
                if ordering.is_ne() {
                    return Ok(ordering);
                }
            }
            Ok(Ordering::Equal)
        })
    }

    fn compare_with_object(&mut self, left: &Value, right: &Value) -> PhpResult<Ordering> {
        for compare in [left, right].into_iter().filter_map(|operand| operand.as_object()?.class().handlers.compare) {
            if let Some(ordering) = compare(self, left, right)? {
                return Ok(ordering);
            }
        }
        let (object, other, is_left) = match (left.as_object(), right.as_object()) {
            (Some(left), Some(right)) => return self.compare_objects(left, right),
            (Some(object), None) => (object, right, true),
            (None, Some(object)) => (object, left, false),
            (None, None) => return self.compare(left, right),
        };
        let stand_in: Option<Value> = match other.view() {
            View::Bool(_) => Some(self.to_bool(&object.into())?.into()),
            _ if object.class().kind == ClassKind::Enum => return Ok(UNORDERED),
            View::String(_) => self.object_to_string(object)?.map(Value::from),
            View::Int(_) | View::Float(_) if object.class().handlers.cast.is_some() => {
                Some(self.object_to_number(object, other.kind())?.into())
            }
            View::Int(_) | View::Float(_) => {
                self.notice(text![
                    "Object of class ",
                    object.class(),
                    " could not be converted to ",
                    crate::type_name(other)
                ])?;
                Some(1.into())
            }
            _ => None,
        };
        match stand_in {
            Some(stand_in) if is_left => self.compare(&stand_in, other),
            Some(stand_in) => self.compare(other, &stand_in),
            None => Ok(if is_left { Ordering::Greater } else { Ordering::Less }),
        }
    }

    /// The default comparison of two objects: by class, then by properties.
    pub fn compare_objects(&mut self, left: &Object, right: &Object) -> PhpResult<Ordering> {
        if !std::ptr::eq(left.class(), right.class()) || left.class().kind == ClassKind::Enum {
            return Ok(UNORDERED);
        }
        self.inside(left.address(), |engine| {
            let (left, right) =
                (engine.properties_of(left, Purpose::Compare)?, engine.properties_of(right, Purpose::Compare)?);
            engine.compare_arrays(&left, &right)
        })
    }
}
