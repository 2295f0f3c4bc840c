//! Parts of a string.

use std::ops::Range;

use opline_runtime::{Engine, PhpResult, Str};

use crate::byte_set::ByteSet;

/// What an offset and a length select. Negative ones count from the end, and nothing is out of range.
#[inline]
pub(crate) fn selection(size: usize, offset: i64, length: Option<i64>) -> Range<usize> {
    let size = size as i64;
    let start = if offset < 0 { (size + offset).max(0) } else { offset.min(size) };
    let end = match length {
        None => size,
        Some(length @ ..0) => (size + length).max(start),
        Some(length) => start + length.min(size - start),
    };
    start as usize..end as usize
}

#[inline]
pub(crate) fn substr(string: &Str, offset: i64, length: Option<i64>) -> Str {
    string.slice(selection(string.len(), offset, length))
}

#[inline(always)]
fn trim_ends(engine: &mut Engine, string: &Str, characters: &[u8], left: bool, right: bool) -> PhpResult<Str> {
    const WHITESPACE: &[u8] = b" \n\r\t\x0b\0";
    let set = match characters {
        WHITESPACE => const { ByteSet::of(WHITESPACE) },
        [_] => ByteSet::of(characters),
        _ => ByteSet::with_ranges(engine, characters)?,
    };
    let start = if left { set.span(string, true) } else { 0 };
    let dropped = if right { string[start..].iter().rev().take_while(|&&byte| set.contains(byte)).count() } else { 0 };
    Ok(string.slice(start..string.len() - dropped))
}

pub(crate) fn trim(engine: &mut Engine, string: &Str, characters: &[u8]) -> PhpResult<Str> {
    trim_ends(engine, string, characters, true, true)
}

pub(crate) fn ltrim(engine: &mut Engine, string: &Str, characters: &[u8]) -> PhpResult<Str> {
    trim_ends(engine, string, characters, true, false)
}

pub(crate) fn rtrim(engine: &mut Engine, string: &Str, characters: &[u8]) -> PhpResult<Str> {
    trim_ends(engine, string, characters, false, true)
}
