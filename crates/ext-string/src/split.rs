//! Splitting and joining.

use opline_runtime::{Array, Engine, PhpResult, Str, Value, View, text};

use crate::byte_set::ByteSet;
use crate::replace::append;
use crate::search::find_all;

pub(crate) fn explode(engine: &mut Engine, separator: &[u8], string: &Str, limit: i64) -> PhpResult<Array> {
    if separator.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let (mut pieces, mut start) = (Array::new(), 0);
    let most_cuts = if limit < 0 { usize::MAX } else { (limit as usize).saturating_sub(1) };
    for found in find_all(string, separator).take(most_cuts) {
        pieces.push(Str::new(&string[start..found]));
        start = found + separator.len();
    }
    pieces.push(string.slice(start..string.len()));
    for _ in 0..limit.min(0).unsigned_abs().min(pieces.len() as u64) {
        pieces.pop();
    }
    Ok(pieces)
}

pub(crate) fn implode(engine: &mut Engine, separator: &Value, array: Option<&Array>) -> PhpResult<Str> {
    match (separator.view(), array) {
        (View::String(separator), Some(array)) => join(engine, separator, array),
        (View::Array(array), None) => join(engine, b"", array),
        (_, Some(_)) => Err(engine.argument_type_mismatch(1, "string", separator)),
        (_, None) => {
            let name = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
            let rule = "(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of type array";
            Err(engine.type_error(text![name, rule, ", null given"]))
        }
    }
}

fn join(engine: &mut Engine, separator: &[u8], array: &Array) -> PhpResult<Str> {
    let mut values = array.values();
    let Some(first) = values.next() else { return Ok(Str::empty()) };
    let first = engine.to_string(first)?;
    if array.len() == 1 {
        return Ok(first);
    }
    let length =
        values.clone().try_fold(first.len(), |sum, value| Some(sum + separator.len() + value.as_string()?.len()));
    if let Some(length) = length {
        engine.reserve_memory(length)?;
        return Ok(Str::join(length, &first, separator, values.filter_map(Value::as_string)));
    }
    let mut out = Vec::with_capacity(first.len() + array.len() * 4);
    out.extend_from_slice(&first);
    for value in values {
        append(engine, &mut out, separator)?;
        match value.as_int() {
            Some(int) => opline_scalar::write_int(&mut out, int),
            None => engine.to_string(value).and_then(|string| append(engine, &mut out, &string))?,
        }
    }
    Ok(out.into())
}

pub(crate) fn str_split(engine: &mut Engine, string: &[u8], length: i64) -> PhpResult<Array> {
    if length < 1 {
        return Err(engine.argument_value_error(2, "must be greater than 0"));
    }
    let mut chunks = string.chunks(length as usize);
    engine.reserve_memory(chunks.len() * size_of::<Value>())?;
    Ok(Array::list_from_fn(chunks.len(), |_| chunks.next().into()))
}

/// What `strtok` is reading, and how far it has come.
#[derive(Default)]
struct Tokens(Option<Str>, usize);

pub(crate) fn strtok(engine: &mut Engine, string: &Str, token: Option<&[u8]>) -> PhpResult<Option<Str>> {
    let Tokens(subject, position) = engine.state();
    if token.is_some() {
        (*subject, *position) = (Some(string.clone()), 0);
    }
    let Some(text) = subject else {
        return engine.function_warning("Both arguments must be provided when starting tokenization").map(|()| None);
    };
    if *position >= text.len() {
        return Ok(None);
    }
    let delimiters = ByteSet::of(token.unwrap_or(string));
    let start = *position + delimiters.span(&text[*position..], true);
    let end = start + delimiters.span(&text[start..], false);
    *position = end + 1;
    let found = (start < end).then(|| text.slice(start..end));
    subject.take_if(|_| found.is_none());
    Ok(found)
}

pub(crate) fn str_word_count(
    engine: &mut Engine,
    string: &[u8],
    format: i64,
    extra: Option<&[u8]>,
) -> PhpResult<Value> {
    if !(0..=2).contains(&format) {
        return Err(engine.argument_value_error(2, "must be a valid format value"));
    }
    let extra = ByteSet::with_ranges(engine, extra.unwrap_or_default())?;
    let mut start = usize::from(matches!(string.first(), Some(&byte @ (b'\'' | b'-')) if !extra.contains(byte)));
    let end = string.len() - usize::from(string.last() == Some(&b'-') && !extra.contains(b'-'));
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || extra.contains(*byte) || matches!(byte, b'\'' | b'-');
    let (mut words, mut count) = (Array::new(), 0_usize);
    for word in string[start..end.max(start)].split(|byte| !is_letter(byte)) {
        if !word.is_empty() && format != 0 {
            words.set(if format == 1 { count } else { start } as i64, word);
        }
        count += usize::from(!word.is_empty());
        start += word.len() + 1;
    }
    Ok(if format == 0 { count.into() } else { words.into() })
}
