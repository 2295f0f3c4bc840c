//! Escaping with backslashes.

use opline_runtime::{Engine, PhpResult, Str};

use crate::byte_set::ByteSet;

/// Copies the string, with `write` in charge of each byte in the set.
#[inline]
pub(crate) fn escape(string: &Str, special: &ByteSet, write: impl Fn(&mut Vec<u8>, u8)) -> Str {
    let (mut out, mut rest) = (Vec::new(), string.as_bytes());
    loop {
        let (plain, from_special) = rest.split_at(special.span(rest, false));
        let Some((&byte, after)) = from_special.split_first() else {
            return if rest.len() == string.len() { string.clone() } else { Str::concat(&[&out, rest]) };
        };
        out.reserve(rest.len() + 32);
        out.extend_from_slice(plain);
        write(&mut out, byte);
        rest = after;
    }
}

/// Copies the string, with `read` in charge of each backslash. It gets what follows, and takes what it uses.
fn unescape(string: &Str, read: impl Fn(&mut &[u8]) -> Option<u8>) -> Str {
    let (mut out, mut rest) = (Vec::new(), string.as_bytes());
    while let Some(found) = memchr::memchr(b'\\', rest) {
        out.extend_from_slice(&rest[..found]);
        rest = &rest[found + 1..];
        out.extend(read(&mut rest));
    }
    if rest.len() == string.len() { string.clone() } else { Str::concat(&[&out, rest]) }
}

pub(crate) fn addslashes(string: &Str) -> Str {
    escape(string, &const { ByteSet::of(b"\0'\"\\") }, |out, byte| {
        out.extend([b'\\', if byte == 0 { b'0' } else { byte }])
    })
}

pub(crate) fn stripslashes(string: &Str) -> Str {
    unescape(string, |rest| rest.split_off_first().map(|&byte| if byte == b'0' { 0 } else { byte }))
}

pub(crate) fn quotemeta(string: &Str) -> Str {
    escape(string, &const { ByteSet::of(b".\\+*?[^$()]") }, |out, byte| out.extend([b'\\', byte]))
}

/// The letters that stand for bytes 7 to 13.
const CONTROL_LETTERS: &[u8] = b"abtnvfr";

pub(crate) fn addcslashes(engine: &mut Engine, string: &Str, characters: &[u8]) -> PhpResult<Str> {
    if string.is_empty() {
        return Ok(string.clone());
    }
    Ok(escape(string, &ByteSet::with_ranges(engine, characters)?, |out, byte| match byte {
        7..=13 => out.extend([b'\\', CONTROL_LETTERS[byte as usize - 7]]),
        b' '..=b'~' => out.extend([b'\\', byte]),
        _ => out.extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]),
    }))
}

fn take_digits(rest: &mut &[u8], radix: u32, most: usize) -> u8 {
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (count, number) = digits.fold((0, 0), |(count, number), digit| (count + 1, number * radix + digit));
    *rest = &rest[count..];
    number as u8
}

pub(crate) fn stripcslashes(string: &Str) -> Str {
    unescape(string, |rest| {
        Some(match **rest {
            [] => b'\\',
            [b'0'..=b'7', ..] => take_digits(rest, 8, 3),
            [b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                *rest = &rest[1..];
                take_digits(rest, 16, 2)
            }
            [byte, ..] => {
                *rest = &rest[1..];
                CONTROL_LETTERS.iter().position(|&letter| letter == byte).map_or(byte, |index| index as u8 + 7)
            }
        })
    })
}
