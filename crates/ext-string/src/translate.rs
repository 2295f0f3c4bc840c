//! `strtr`, by bytes and by pairs of strings.

use opline_runtime::{Array, Engine, Key, PhpResult, Str, TypeMask, Value};

use crate::byte_set::ByteSet;
use crate::replace::{append, replace_all};

/// Up to this many pairs, trying each is quicker than hashing.
const MOST_SCANNED: usize = 8;

pub(crate) fn strtr(engine: &mut Engine, string: &Str, from: &Value, to: Option<&[u8]>) -> PhpResult<Str> {
    let coerced = match from.as_array().is_some() || from.as_string().is_some() {
        true => None,
        false if from.is_null() && to.is_some() => {
            engine.deprecate("strtr(): Passing null to parameter #2 ($from) of type array|string is deprecated")?;
            Some(Str::empty().into())
        }
        false => to
            .map(|_| {
                engine.coerce_scalar(
                    TypeMask::STRING,
                    from,
                    engine.user_frame().is_some_and(|frame| frame.function().unit.outline.strict_types),
                )
            })
            .transpose()?
            .flatten(),
    };
    match (from.as_array(), coerced.as_ref().unwrap_or(from).as_string(), to) {
        (Some(pairs), _, None) => by_pairs(engine, string, pairs),
        (_, Some(from), Some(to)) => Ok(by_bytes(string, from, to)),
        (.., None) => Err(engine.argument_type_mismatch(2, "array", from)),
        _ => Err(engine.argument_type_mismatch(2, "string", from)),
    }
}

fn by_bytes(string: &Str, from: &[u8], to: &[u8]) -> Str {
    let mut translated = string.clone();
    if let (&[from], &[to, ..]) = (from, to) {
        if let Some(first) = memchr::memchr(from, string) {
            translated.make_mut()[first..].iter_mut().for_each(|byte| *byte = if *byte == from { to } else { *byte });
        }
        return translated;
    }
    let mut table: [u8; 256] = std::array::from_fn(|byte| byte as u8);
    from.iter().zip(to).for_each(|(from, to)| table[*from as usize] = *to);
    if let Some(first) = string.iter().position(|&byte| table[byte as usize] != byte) {
        translated.make_mut()[first..].iter_mut().for_each(|byte| *byte = table[*byte as usize]);
    }
    translated
}

#[inline]
fn with_bytes<R>(key: Key<'_>, action: impl FnOnce(&[u8]) -> R) -> R {
    match key {
        Key::String(string) => action(string),
        Key::Int(int) => action(itoa::Buffer::new().format(int).as_bytes()),
    }
}

fn by_pairs(engine: &mut Engine, string: &Str, pairs: &Array) -> PhpResult<Str> {
    if string.is_empty() {
        return Ok(string.clone());
    }
    let mut first_bytes = ByteSet::of(b"");
    for (key, _) in pairs {
        match with_bytes(key, |key| key.first().copied()) {
            Some(byte) => first_bytes.insert(byte),
            None => engine.function_warning("Ignoring replacement of empty string")?,
        }
    }
    if let Some((key, value)) = pairs.iter().next().filter(|_| pairs.len() == 1) {
        let (mut replaced, with) = (string.clone(), engine.to_string(value)?);
        return with_bytes(key, |key| replace_all(engine, &mut replaced, None, key, &with)).map(|_| replaced);
    }
    let (mut out, mut copied, mut position, mut lengths) = (Vec::new(), 0, 0, None);
    loop {
        position += first_bytes.span(&string[position..], false);
        let rest = &string[position..];
        if rest.is_empty() {
            return Ok(if copied == 0 { string.clone() } else { Str::concat(&[&out, &string[copied..]]) });
        }
        let found = match pairs.len() {
            ..=MOST_SCANNED => longest_by_scan(pairs, rest),
            _ => longest_by_hash(pairs, lengths.get_or_insert_with(|| key_lengths(pairs)), rest),
        };
        let Some((length, value)) = found else {
            position += 1;
            continue;
        };
        if copied == 0 {
            out.reserve(string.len() + 32);
        }
        out.extend_from_slice(&string[copied..position]);
        let with = engine.to_string(value)?;
        append(engine, &mut out, &with)?;
        position += length;
        copied = position;
    }
}

fn longest_by_scan<'a>(pairs: &'a Array, text: &[u8]) -> Option<(usize, &'a Value)> {
    let matched = |key: &[u8]| (key.first() == text.first() && text.starts_with(key)).then_some(key.len());
    pairs.iter().filter_map(|(key, value)| Some((with_bytes(key, matched)?, value))).max_by_key(|(length, _)| *length)
}

/// Each length of a key, longest first.
fn key_lengths(pairs: &Array) -> Vec<usize> {
    let mut lengths: Vec<usize> = Vec::new();
    for length in pairs.iter().map(|(key, _)| with_bytes(key, <[u8]>::len)).filter(|&length| length > 0) {
        if let Err(place) = lengths.binary_search_by(|other| length.cmp(other)) {
            lengths.insert(place, length);
        }
    }
    lengths
}

fn longest_by_hash<'a>(pairs: &'a Array, lengths: &[usize], text: &[u8]) -> Option<(usize, &'a Value)> {
    lengths.iter().find_map(|&length| {
        let key = text.get(..length)?;
        let value = opline_scalar::integer_key(key).map_or_else(|| pairs.get_named(key), |int| pairs.get(int));
        Some((length, value?))
    })
}
