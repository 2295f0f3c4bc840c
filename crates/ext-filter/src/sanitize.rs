//! Filters that remove or encode bytes.

use opline_runtime::{Engine, PhpResult, Str, Value};

use crate::Options;
use crate::numbers::ALLOW_THOUSAND;

const STRIP_LOW: i64 = 4;
const STRIP_HIGH: i64 = 8;
const ENCODE_LOW: i64 = 16;
const ENCODE_HIGH: i64 = 32;
const ENCODE_AMPERSAND: i64 = 64;
const NO_ENCODE_QUOTES: i64 = 128;
const EMPTY_STRING_NULL: i64 = 256;
const STRIP_BACKTICK: i64 = 512;
const ALLOW_FRACTION: i64 = 1 << 12;
const ALLOW_SCIENTIFIC: i64 = 1 << 14;

/// Strips what the flags ask for, and replaces the bytes that `encode` answers for.
fn rewrite(text: &[u8], options: &Options, encode: &dyn Fn(u8) -> Option<String>) -> Vec<u8> {
    let is_stripped = |byte| match byte {
        ..32 => options.has(STRIP_LOW),
        127.. => options.has(STRIP_HIGH),
        _ => byte == b'`' && options.has(STRIP_BACKTICK),
    };
    let mut out = Vec::with_capacity(text.len());
    for &byte in text.iter().filter(|&&byte| !is_stripped(byte)) {
        match encode(byte) {
            Some(encoded) => out.extend(encoded.bytes()),
            None => out.push(byte),
        }
    }
    out
}

/// Encodes `always`, and what the flags ask for, as numeric references.
fn with_references(text: &[u8], options: &Options, always: &[u8]) -> Vec<u8> {
    let is_asked = |byte| match byte {
        ..32 => options.has(ENCODE_LOW),
        127.. => options.has(ENCODE_HIGH),
        _ => byte == b'&' && options.has(ENCODE_AMPERSAND),
    };
    rewrite(text, options, &|byte| (is_asked(byte) || always.contains(&byte)).then(|| format!("&#{byte};")))
}

fn or_null(text: &[u8], options: &Options) -> Value {
    if text.is_empty() && options.has(EMPTY_STRING_NULL) { Value::NULL } else { text.into() }
}

pub(crate) fn raw(text: &[u8], options: &Options) -> Value {
    or_null(&with_references(text, options, b""), options)
}

pub(crate) fn string(engine: &mut Engine, text: &Str, options: &Options) -> PhpResult<Option<Value>> {
    let encoded = with_references(text, options, if options.has(NO_ENCODE_QUOTES) { b"" } else { b"'\"" });
    // Unlike in `strip_tags`, a `<` opens a tag even before a space.
    let opens_late = |index: usize| encoded[index].is_ascii_whitespace() && encoded[..index].ends_with(b"<");
    let marked: Vec<u8> =
        (0..encoded.len()).map(|index| if opens_late(index) { b'a' } else { encoded[index] }).collect();
    let stripped = engine.call_builtin_named("strip_tags", &mut [marked.into()])?;
    Ok(stripped.as_string().map(|stripped| or_null(stripped, options)))
}

pub(crate) fn url_encoded(text: &[u8], options: &Options) -> Vec<u8> {
    rewrite(text, options, &|byte| {
        (!byte.is_ascii_alphanumeric() && !b"-._".contains(&byte)).then(|| format!("%{byte:02X}"))
    })
}

pub(crate) fn special_characters(text: &[u8], options: &Options) -> Vec<u8> {
    with_references(text, &Options { flags: options.flags | ENCODE_LOW, ..Options::default() }, b"'\"<>&")
}

pub(crate) fn entities(engine: &mut Engine, text: &Str, options: &Options) -> PhpResult<Option<Value>> {
    let quotes: i64 = if options.has(NO_ENCODE_QUOTES) { 0 } else { 3 };
    engine.call_builtin_named("htmlentities", &mut [text.into(), quotes.into(), Value::NULL, Value::FALSE]).map(Some)
}

pub(crate) fn keep_words_and(text: &[u8], others: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| byte.is_ascii_alphanumeric() || others.contains(byte)).collect()
}

pub(crate) fn number(text: &[u8], options: &Options) -> Vec<u8> {
    let is_kept = |byte: &u8| match byte {
        b'.' => options.has(ALLOW_FRACTION),
        b',' => options.has(ALLOW_THOUSAND),
        b'e' | b'E' => options.has(ALLOW_SCIENTIFIC),
        _ => matches!(byte, b'0'..=b'9' | b'+' | b'-'),
    };
    text.iter().copied().filter(is_kept).collect()
}
