//! Strings read as numbers.

use std::cmp::Ordering;

use crate::Number;

/// An integer part this long overflows whatever its digits are.
const OVERFLOWING_DIGITS: usize = 20;

/// How much of a string is a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numeric {
    /// A number with nothing but whitespace around it.
    Whole(Number),
    /// A number followed by other text, as in `"3 apples"`.
    Leading(Number),
    No,
}

/// The longest number at the start of a string.
struct Prefix<'a> {
    number: Number,
    negative: bool,
    /// Written as an integer too large for one, so that its float has lost digits.
    overflowed: bool,
    rest: &'a [u8],
}

impl<'a> Prefix<'a> {
    fn scan(text: &'a [u8]) -> Option<Self> {
        let text = skip_whitespace(text);
        let negative = text.first() == Some(&b'-');
        let start = skip_sign(text, 0);
        let integer_end = skip_digits(text, start);
        let mut end = integer_end;
        if text.get(end) == Some(&b'.') {
            end = skip_digits(text, end + 1);
        }
        if integer_end == start && end <= start + 1 {
            return None;
        }
        if matches!(text.get(end), Some(b'e' | b'E')) {
            let exponent = skip_sign(text, end + 1);
            if text.get(exponent).is_some_and(u8::is_ascii_digit) {
                end = skip_digits(text, exponent);
            }
        }
        let (digits, rest) = (&text[start..integer_end], &text[end..]);
        if end == integer_end
            && let Some(value) = decimal(digits, negative)
        {
            return Some(Self { number: Number::Int(value), negative, overflowed: false, rest });
        }
        let significant = digits.iter().skip_while(|&&digit| digit == b'0').count();
        let overflowed = end == integer_end || significant >= OVERFLOWING_DIGITS;
        let value = str::from_utf8(&text[..end]).ok()?.parse().ok()?;
        Some(Self { number: Number::Float(value), negative, overflowed, rest })
    }

    fn is_whole(&self) -> bool {
        skip_whitespace(self.rest).is_empty()
    }
}

fn skip_whitespace(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t'..=b'\r', rest @ ..] = text {
        text = rest;
    }
    text
}

fn skip_sign(text: &[u8], at: usize) -> usize {
    at + usize::from(matches!(text.get(at), Some(b'+' | b'-')))
}

fn skip_digits(text: &[u8], at: usize) -> usize {
    at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// `None` on overflow or on a byte that is not a digit.
fn decimal(digits: &[u8], negative: bool) -> Option<i64> {
    // Summed below zero, where there is room for the smallest integer.
    let negated = digits
        .iter()
        .try_fold(0_i64, |sum, &byte| sum.checked_mul(10)?.checked_sub(i64::from(char::from(byte).to_digit(10)?)))?;
    if negative { Some(negated) } else { negated.checked_neg() }
}

pub fn parse_numeric(text: &[u8]) -> Numeric {
    match Prefix::scan(text) {
        Some(prefix) if prefix.is_whole() => Numeric::Whole(prefix.number),
        Some(prefix) => Numeric::Leading(prefix.number),
        None => Numeric::No,
    }
}

/// The `(int)` cast. Unlike the cast of a float, it saturates.
pub fn string_to_int(text: &[u8]) -> i64 {
    match Prefix::scan(text).map(|prefix| prefix.number) {
        Some(Number::Int(value)) => value,
        Some(Number::Float(value)) if value.is_finite() => value as i64,
        _ => 0,
    }
}

/// The `(float)` cast.
pub fn string_to_float(text: &[u8]) -> f64 {
    // The sign is applied again because "-0" scans as an integer.
    Prefix::scan(text).map_or(0.0, |prefix| prefix.number.to_float().copysign(if prefix.negative { -1.0 } else { 1.0 }))
}

/// `<=>` on two strings: as numbers when both are numeric, otherwise byte by byte.
pub fn compare_strings_loosely(left: &[u8], right: &[u8]) -> Ordering {
    compare_as_numbers(left, right).unwrap_or_else(|| left.cmp(right))
}

/// `None` also when floats are too coarse to tell the two apart.
fn compare_as_numbers(left: &[u8], right: &[u8]) -> Option<Ordering> {
    let left = Prefix::scan(left).filter(Prefix::is_whole)?;
    let right = Prefix::scan(right).filter(Prefix::is_whole)?;
    match (left.number, right.number) {
        (Number::Int(_), Number::Float(large)) if right.overflowed => 0.0.partial_cmp(&large),
        (Number::Float(large), Number::Int(_)) if left.overflowed => large.partial_cmp(&0.0),
        (Number::Float(a), Number::Float(b)) if a == b && (a.is_infinite() || left.overflowed && right.overflowed) => {
            None
        }
        (left, right) => left.compare(right),
    }
}

/// The integer that a string array key stands for: only the text that printing that integer gives.
#[inline]
pub fn integer_key(text: &[u8]) -> Option<i64> {
    match text {
        [b'1'..=b'9', ..] | [b'0'] => decimal(text, false),
        [b'-', b'1'..=b'9', ..] => decimal(&text[1..], true),
        _ => None,
    }
}
