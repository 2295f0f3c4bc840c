//! `$string[offset]`

use opline_scalar::{self as scalar, Number, Numeric};

use super::Presence;
use crate::{Engine, PhpResult, Str, Value, View, text, type_name};

fn index_of(string: &Str, offset: i64) -> Option<usize> {
    usize::try_from(if offset < 0 { offset + string.len() as i64 } else { offset }).ok()
}

/// Whether a key can be an offset, if only with a warning.
pub(super) fn is_offset(key: &Value) -> bool {
    match key.as_string().map(|string| scalar::parse_numeric(string)) {
        Some(number) => matches!(number, Numeric::Whole(Number::Int(_)) | Numeric::Leading(Number::Int(_))),
        None => key.kind() <= crate::Type::Float,
    }
}

impl Engine {
    /// If `quiet`, a string that is no offset gives `None`.
    pub(super) fn string_offset(&mut self, key: &Value, quiet: bool) -> PhpResult<Option<i64>> {
        let offset = match key.view() {
            View::Int(int) => Some(int),
            View::String(string) => match scalar::parse_numeric(string) {
                Numeric::Whole(Number::Int(int)) => Some(int),
                Numeric::Leading(Number::Int(int)) => {
                    self.warn(text!["Illegal string offset \"", string, "\""]).map(|()| Some(int))?
                }
                _ if quiet => return Ok(None),
                _ => None,
            },
            View::Undefined | View::Null | View::Bool(_) | View::Float(_) => {
                if !quiet {
                    self.warn("String offset cast occurred")?;
                }
                Some(key.as_float().map_or_else(|| crate::is_true(key).into(), scalar::float_to_int))
            }
            _ => None,
        };
        offset
            .map(Some)
            .ok_or_else(|| self.type_error(text!["Cannot access offset of type ", type_name(key), " on string"]))
    }

    pub(super) fn read_string_offset(&mut self, string: &Str, key: &Value, quiet: bool) -> PhpResult<Value> {
        let Some(offset) = self.string_offset(key, quiet)? else { return Ok(Value::NULL) };
        match index_of(string, offset).and_then(|index| string.get(index)) {
            Some(&byte) => Ok(Str::byte_value(byte)),
            None if quiet => Ok(Value::NULL),
            None => self.warn(text!["Uninitialized string offset ", offset]).map(|()| Str::empty().into()),
        }
    }

    pub(super) fn has_string_offset(&mut self, string: &Str, key: &Value, presence: Presence) -> PhpResult<bool> {
        let offset = match key.view() {
            View::String(digits) => match scalar::parse_numeric(digits) {
                Numeric::Whole(Number::Int(int)) => int,
                _ => return Ok(false),
            },
            View::Float(float) => {
                let int = self.cast_float_to_int(float)?;
                if int as f64 != float {
                    self.deprecate(text!["Implicit conversion from float ", float, " to int loses precision"])?;
                }
                int
            }
            View::Undefined | View::Null | View::Bool(_) | View::Int(_) => self.to_int(key)?,
            _ => return Ok(false),
        };
        let byte = index_of(string, offset).and_then(|index| string.get(index));
        Ok(byte.is_some_and(|&byte| presence != Presence::Truthy || byte != b'0'))
    }

    /// Makes the checks of `$string[key] = value`, and returns where to write what; `None` if nothing is written.
    pub(super) fn plan_string_write(
        &mut self,
        length: usize,
        key: &Value,
        value: &Value,
    ) -> PhpResult<Option<(usize, u8)>> {
        let offset = self.string_offset(key, false)?.unwrap_or(0);
        let Ok(index) = usize::try_from(if offset < 0 { offset + length as i64 } else { offset }) else {
            return self.warn(text!["Illegal string offset ", offset]).map(|()| None);
        };
        let bytes = self.to_string(value)?;
        let &byte = bytes.first().ok_or_else(|| self.error("Cannot assign an empty string to a string offset"))?;
        if bytes.len() > 1 {
            self.warn("Only the first byte will be assigned to the string offset")?;
        }
        self.reserve_memory(index.saturating_sub(length)).map(|()| Some((index, byte)))
    }
}
