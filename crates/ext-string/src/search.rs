//! Finding one string in another.

use memchr::{memchr, memchr2, memchr3, memmem, memrchr};
use opline_runtime::{Engine, PhpResult, Str, Thrown};

use crate::byte_set::ByteSet;
use crate::slice::selection;

/// After this many false starts, a searcher repays its set-up, and keeps the time linear.
const MOST_FALSE_STARTS: usize = 6;

#[inline]
pub(crate) fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    match needle {
        [] => Some(0),
        [byte] => memchr(*byte, haystack),
        _ => find_longer(haystack, needle),
    }
}

fn find_longer(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let (last_start, mut start) = (haystack.len().checked_sub(needle.len())?, 0);
    for _ in 0..MOST_FALSE_STARTS {
        start += memchr(needle[0], haystack.get(start..=last_start)?)?;
        if haystack[start + 1] == needle[1] && haystack[start..].starts_with(needle) {
            return Some(start);
        }
        start += 1;
    }
    Some(start + memmem::find(&haystack[start..], needle)?)
}

/// Where each occurrence starts. They do not overlap, and the needle is not empty.
#[inline]
pub(crate) fn find_all(haystack: &[u8], needle: &[u8]) -> impl Iterator<Item = usize> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let found = start + find(&haystack[start..], needle)?;
        start = found + needle.len();
        Some(found)
    })
}

/// Lower-cases windows of doubling size, so that an early match does not pay for a long haystack.
fn find_ignoring_case(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let Some(first) = needle.first() else { return Some(0) };
    let mut start = memchr2(first.to_ascii_lowercase(), first.to_ascii_uppercase(), haystack)?;
    if haystack.get(start..start + needle.len())?.eq_ignore_ascii_case(needle) {
        return Some(start);
    }
    let (needle, mut width) = (needle.to_ascii_lowercase(), 256 + needle.len());
    while start < haystack.len() {
        let end = haystack.len().min(start + width + needle.len());
        if let Some(found) = find(&haystack[start..end].to_ascii_lowercase(), &needle) {
            return Some(start + found);
        }
        (start, width) = (start + width, width * 2);
    }
    None
}

#[cold]
fn outside(engine: &mut Engine, number: u32) -> Thrown {
    engine.argument_value_error(number, "must be contained in argument #1 ($haystack)")
}

/// A position in a string of this length; a negative one counts from the end.
#[inline]
fn position(engine: &mut Engine, length: usize, offset: i64, number: u32) -> PhpResult<usize> {
    let position = if offset < 0 { length.wrapping_add_signed(offset as isize) } else { offset as usize };
    if position <= length { Ok(position) } else { Err(outside(engine, number)) }
}

pub(crate) fn strpos(engine: &mut Engine, haystack: &[u8], needle: &[u8], offset: i64) -> PhpResult<Option<usize>> {
    let start = position(engine, haystack.len(), offset, 3)?;
    Ok(find(&haystack[start..], needle).map(|found| start + found))
}

pub(crate) fn stripos(engine: &mut Engine, haystack: &[u8], needle: &[u8], offset: i64) -> PhpResult<Option<usize>> {
    let start = position(engine, haystack.len(), offset, 3)?;
    Ok(find_ignoring_case(&haystack[start..], needle).map(|found| start + found))
}

pub(crate) fn strrpos(engine: &mut Engine, haystack: &[u8], needle: &[u8], offset: i64) -> PhpResult<Option<usize>> {
    let limit = position(engine, haystack.len(), offset, 3)?;
    let (start, end) = if offset < 0 { (0, haystack.len().min(limit + needle.len())) } else { (limit, haystack.len()) };
    let found = match needle {
        [byte] => memrchr(*byte, &haystack[start..end]),
        _ => memmem::rfind(&haystack[start..end], needle),
    };
    Ok(found.map(|found| start + found))
}

pub(crate) fn strripos(engine: &mut Engine, haystack: &Str, needle: &Str, offset: i64) -> PhpResult<Option<usize>> {
    strrpos(engine, &haystack.to_lowercase(), &needle.to_lowercase(), offset)
}

fn part(haystack: &Str, found: Option<usize>, before: bool) -> Option<Str> {
    found.map(|found| haystack.slice(if before { 0..found } else { found..haystack.len() }))
}

pub(crate) fn strstr(haystack: &Str, needle: &[u8], before_needle: bool) -> Option<Str> {
    part(haystack, find(haystack, needle), before_needle)
}

pub(crate) fn stristr(haystack: &Str, needle: &[u8], before_needle: bool) -> Option<Str> {
    part(haystack, find_ignoring_case(haystack, needle), before_needle)
}

pub(crate) fn strrchr(haystack: &Str, needle: &[u8], before_needle: bool) -> Option<Str> {
    part(haystack, memrchr(needle.first().copied().unwrap_or(0), haystack), before_needle)
}

pub(crate) fn str_contains(haystack: &[u8], needle: &[u8]) -> bool {
    find(haystack, needle).is_some()
}

pub(crate) fn str_starts_with(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.starts_with(needle)
}

pub(crate) fn str_ends_with(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.ends_with(needle)
}

pub(crate) fn substr_count(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    length: Option<i64>,
) -> PhpResult<usize> {
    if needle.is_empty() {
        return Err(engine.argument_value_error(2, "must not be empty"));
    }
    let rest = &haystack[position(engine, haystack.len(), offset, 3)?..];
    let rest = &rest[..length.map_or(Ok(rest.len()), |length| position(engine, rest.len(), length, 4))?];
    Ok(match needle {
        [byte] => memchr::memchr_iter(*byte, rest).count(),
        _ => find_all(rest, needle).count(),
    })
}

pub(crate) fn strspn(string: &[u8], characters: &[u8], offset: i64, length: Option<i64>) -> usize {
    ByteSet::of(characters).span(&string[selection(string.len(), offset, length)], true)
}

fn find_any(string: &[u8], characters: &[u8]) -> Option<usize> {
    match *characters {
        [first] => memchr(first, string),
        [first, second] => memchr2(first, second, string),
        [first, second, third] => memchr3(first, second, third, string),
        _ => Some(ByteSet::of(characters).span(string, false)).filter(|&found| found < string.len()),
    }
}

pub(crate) fn strcspn(string: &[u8], characters: &[u8], offset: i64, length: Option<i64>) -> usize {
    let string = &string[selection(string.len(), offset, length)];
    find_any(string, characters).unwrap_or(string.len())
}

pub(crate) fn strpbrk(engine: &mut Engine, string: &Str, characters: &[u8]) -> PhpResult<Option<Str>> {
    if characters.is_empty() {
        return Err(engine.argument_value_error(2, "must be a non-empty string"));
    }
    Ok(part(string, find_any(string, characters), false))
}
