//! Orders of strings and of versions.

use std::cmp::Ordering;

use opline_runtime::{Engine, PhpResult, Value};
use opline_scalar::{compare_naturally, string_to_int};

use crate::until_nul;

/// The difference of the first bytes that differ, or else the order of the lengths.
fn difference(left: &[u8], right: &[u8], fold: fn(&u8) -> u8) -> i64 {
    let mut differences = left.iter().zip(right).map(|(left, right)| i64::from(fold(left)) - i64::from(fold(right)));
    differences.find(|&difference| difference != 0).unwrap_or(left.len().cmp(&right.len()) as i64)
}

pub(crate) fn substr_compare(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    length: Option<i64>,
    ignore_case: bool,
) -> PhpResult<i64> {
    let length = match length {
        Some(0) => return Ok(0),
        Some(..0) => return Err(engine.argument_value_error(4, "must be greater than or equal to 0")),
        _ => length.map_or(usize::MAX, |length| length as usize),
    };
    if offset > haystack.len() as i64 {
        return Err(engine.argument_value_error(3, "must be contained in argument #1 ($haystack)"));
    }
    let rest = &haystack[crate::slice::selection(haystack.len(), offset, None)];
    let [left, right] = [rest, needle].map(|text| &text[..text.len().min(length)]);
    Ok(if ignore_case {
        difference(left, right, u8::to_ascii_lowercase)
    } else {
        difference(left, right, |byte| *byte)
    })
}

pub(crate) fn strnatcmp(left: &[u8], right: &[u8]) -> i64 {
    compare_naturally(left, right, false) as i64
}

pub(crate) fn strnatcasecmp(left: &[u8], right: &[u8]) -> i64 {
    compare_naturally(left, right, true) as i64
}

pub(crate) fn strcoll(left: &[u8], right: &[u8]) -> i64 {
    let [left, right] = [left, right].map(|text| [until_nul(text), b"\0"].concat());
    difference(&left, &right, |byte| *byte)
}

/// The version with one dot between its parts, each of which is a number or a word.
fn canonical_version(version: &[u8]) -> Vec<u8> {
    if version[0] == b'#' {
        return version.to_vec();
    }
    let mut out = Vec::with_capacity(version.len() + 8);
    out.push(version[0]);
    for (&previous, &byte) in version.iter().zip(&version[1..]) {
        let changes_kind = previous != b'.' && byte != b'.' && previous.is_ascii_digit() != byte.is_ascii_digit();
        let is_separator = matches!(byte, b'-' | b'_' | b'+') || !changes_kind && !byte.is_ascii_alphanumeric();
        if (is_separator || changes_kind) && out.last() != Some(&b'.') {
            out.push(b'.');
        }
        if !is_separator {
            out.push(byte);
        }
    }
    out.pop_if(|last| *last == b'.');
    out
}

const NUMBER_RANK: u8 = 5;

/// A part's rank among `dev < alpha < beta < RC < number < pl`, and its number.
fn part_rank(part: &[u8]) -> (u8, i64) {
    match part {
        [b'0'..=b'9', ..] => (NUMBER_RANK, string_to_int(part)),
        [b'd', b'e', b'v', ..] => (1, 0),
        [b'a', ..] => (2, 0),
        [b'b', ..] => (3, 0),
        [b'R', b'C', ..] | [b'r', b'c', ..] => (4, 0),
        [b'#', ..] => (NUMBER_RANK, -1),
        [b'p', ..] => (6, 0),
        _ => (0, 0),
    }
}

fn compare_versions(left: &[u8], right: &[u8]) -> Ordering {
    if left.is_empty() || right.is_empty() {
        return left.len().cmp(&right.len());
    }
    let (left, right) = (canonical_version(left), canonical_version(right));
    let [mut left, mut right] = [&left, &right].map(|version| version.split(|&byte| byte == b'.').map(part_rank));
    loop {
        let order = match (left.next(), right.next()) {
            (None, None) => return Ordering::Equal,
            // `#` stands for any number.
            (Some((NUMBER_RANK, -1)), Some((NUMBER_RANK, _))) | (Some((NUMBER_RANK, _)), Some((NUMBER_RANK, -1))) => {
                continue;
            }
            (left, right) => left.unwrap_or((NUMBER_RANK, -1)).cmp(&right.unwrap_or((NUMBER_RANK, -1))),
        };
        if order.is_ne() {
            return order;
        }
    }
}

pub(crate) fn version_compare(
    engine: &mut Engine,
    left: &[u8],
    right: &[u8],
    operator: Option<&[u8]>,
) -> PhpResult<Value> {
    let order = compare_versions(until_nul(left), until_nul(right));
    Ok(Value::from(match operator {
        None => return Ok((order as i64).into()),
        Some(b"<" | b"lt") => order.is_lt(),
        Some(b"<=" | b"le") => order.is_le(),
        Some(b">" | b"gt") => order.is_gt(),
        Some(b">=" | b"ge") => order.is_ge(),
        Some(b"==" | b"=" | b"eq") => order.is_eq(),
        Some(b"!=" | b"<>" | b"ne") => order.is_ne(),
        Some(_) => return Err(engine.argument_value_error(3, "must be a valid comparison operator")),
    }))
}
