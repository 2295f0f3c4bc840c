//! Replacing by search and by position.

use opline_runtime::{Array, Engine, PhpResult, Reference, Str, Value};

use crate::search::find_all;
use crate::slice::selection;

/// Replaces the needle where it occurs in `searched`, which is the subject or its lower-case form.
pub(crate) fn replace_all(
    engine: &mut Engine,
    subject: &mut Str,
    searched: Option<&[u8]>,
    needle: &[u8],
    replacement: &[u8],
) -> PhpResult<usize> {
    if needle.is_empty() {
        return Ok(0);
    }
    let mut positions = find_all(searched.unwrap_or(subject), needle);
    let Some(first) = positions.next() else { return Ok(0) };
    let (mut count, mut copied) = (1, first + needle.len());
    let replaced = match positions.next() {
        None => Str::concat(&[&subject[..first], replacement, &subject[copied..]]),
        Some(second) => {
            let mut out = Vec::with_capacity(subject.len() + subject.len() / 8 + 2 * replacement.len());
            out.extend_from_slice(&subject[..first]);
            out.extend_from_slice(replacement);
            for found in [second].into_iter().chain(&mut positions) {
                append(engine, &mut out, &subject[copied..found])?;
                append(engine, &mut out, replacement)?;
                (count, copied) = (count + 1, found + needle.len());
            }
            Str::concat(&[&out, &subject[copied..]])
        }
    };
    drop(positions);
    *subject = replaced;
    Ok(count)
}

/// Appends to a buffer, which must not grow past `memory_limit`.
#[inline]
pub(crate) fn append(engine: &mut Engine, out: &mut Vec<u8>, bytes: &[u8]) -> PhpResult<()> {
    if out.capacity() - out.len() < bytes.len() {
        engine.reserve_memory(out.len() + bytes.len())?;
    }
    out.extend_from_slice(bytes);
    Ok(())
}

struct Replacement<'a> {
    search: &'a Value,
    replace: &'a Value,
    ignores_case: bool,
    count: usize,
}

impl Replacement<'_> {
    #[inline]
    fn replace_one(&mut self, engine: &mut Engine, subject: &mut Str, needle: &Str, with: &[u8]) -> PhpResult<()> {
        self.count += match self.ignores_case {
            true => replace_all(engine, subject, Some(&subject.to_lowercase()), &needle.to_lowercase(), with)?,
            false => replace_all(engine, subject, None, needle, with)?,
        };
        Ok(())
    }

    fn apply(&mut self, engine: &mut Engine, subject: &Value) -> PhpResult<Value> {
        let mut subject = engine.to_string(subject)?;
        if let (Some(needle), Some(with)) = (self.search.as_string(), self.replace.as_string()) {
            self.replace_one(engine, &mut subject, needle, with)?;
        } else if let Some(needles) = self.search.as_array().filter(|_| !subject.is_empty()) {
            let mut replacements = self.replace.as_array().map(Array::values);
            for needle in needles.values() {
                let needle = engine.to_string(needle)?;
                let with = replacements.as_mut().map_or(Some(self.replace), Iterator::next);
                let with = with.map_or(Ok(Str::empty()), |with| engine.to_string(with))?;
                self.replace_one(engine, &mut subject, &needle, &with)?;
            }
        }
        Ok(subject.into())
    }

    fn run(mut self, engine: &mut Engine, subject: &Value, count: Option<&Reference>) -> PhpResult<Value> {
        if self.search.as_string().is_some() && self.replace.as_array().is_some() {
            return Err(engine.argument_type_error(2, "must be of type string when argument #1 ($search) is a string"));
        }
        let result = match subject.as_array() {
            Some(subjects) => subjects.try_map(|subject| self.apply(engine, subject))?.into(),
            None => self.apply(engine, subject)?,
        };
        count.map(|count| engine.assign_reference(count, self.count)).transpose()?;
        Ok(result)
    }
}

pub(crate) fn str_replace(
    engine: &mut Engine,
    search: &Value,
    replace: &Value,
    subject: &Value,
    count: Option<&Reference>,
) -> PhpResult<Value> {
    Replacement { search, replace, ignores_case: false, count: 0 }.run(engine, subject, count)
}

pub(crate) fn str_ireplace(
    engine: &mut Engine,
    search: &Value,
    replace: &Value,
    subject: &Value,
    count: Option<&Reference>,
) -> PhpResult<Value> {
    Replacement { search, replace, ignores_case: true, count: 0 }.run(engine, subject, count)
}

/// An array's values in turn, or any other value for ever.
fn supply<'a>(value: &'a Value) -> impl FnMut() -> Option<&'a Value> {
    let mut values = value.as_array().map(Array::values);
    move || values.as_mut().map_or(Some(value), Iterator::next)
}

pub(crate) fn substr_replace(
    engine: &mut Engine,
    string: &Value,
    replace: &Value,
    offset: &Value,
    length: &Value,
) -> PhpResult<Value> {
    if string.as_string().is_some()
        && let Some((_, number)) = [(offset, 3), (length, 4)].into_iter().find(|(value, _)| value.as_array().is_some())
    {
        return Err(engine.argument_type_error(number, "cannot be an array when working on a single string"));
    }
    let (mut replacements, mut offsets, mut lengths) = (supply(replace), supply(offset), supply(length));
    let mut replace_in = |string: &Value| {
        let string = engine.to_string(string)?;
        let offset = offsets().map_or(Ok(0), |offset| engine.to_int(offset))?;
        let length = lengths().filter(|_| !length.is_null()).map(|length| engine.to_int(length)).transpose()?;
        let with = replacements().map_or(Ok(Str::empty()), |with| engine.to_string(with))?;
        let range = selection(string.len(), offset, length);
        Ok(Str::concat(&[&string[..range.start], &with, &string[range.end..]]).into())
    };
    match string.as_array() {
        Some(strings) => strings.try_map(replace_in).map(Value::from),
        None => replace_in(string),
    }
}
