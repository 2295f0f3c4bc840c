//! The words and numbers that dates are made of. Each reader gives a length and a value.

use crate::calendar::{MONTHS, WEEKDAYS};
use crate::relative::Unit;

pub(super) type Found = Option<(usize, i64)>;

/// Each may take a final `s`.
pub(super) const UNITS: [(&str, Unit, i64); 19] = [
    ("µs", Unit::Microseconds, 1),
    ("ms", Unit::Microseconds, 1000),
    ("msec", Unit::Microseconds, 1000),
    ("millisecond", Unit::Microseconds, 1000),
    ("µsec", Unit::Microseconds, 1),
    ("usec", Unit::Microseconds, 1),
    ("microsecond", Unit::Microseconds, 1),
    ("sec", Unit::Seconds, 1),
    ("second", Unit::Seconds, 1),
    ("min", Unit::Minutes, 1),
    ("minute", Unit::Minutes, 1),
    ("hour", Unit::Hours, 1),
    ("day", Unit::Days, 1),
    ("week", Unit::Days, 7),
    ("fortnight", Unit::Days, 14),
    ("forthnight", Unit::Days, 14),
    ("month", Unit::Months, 1),
    ("year", Unit::Years, 1),
    ("weekday", Unit::WorkingDays, 1),
];

pub(super) fn starts_with(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

fn longest<'a>(text: &[u8], words: impl Iterator<Item = (&'a str, i64)>) -> Found {
    text.first().filter(|byte| !byte.is_ascii_digit())?;
    words.filter(|word| starts_with(text, word.0)).map(|(word, value)| (word.len(), value)).max()
}

fn with_plural(text: &[u8], (length, value): (usize, i64)) -> (usize, i64) {
    (length + usize::from(starts_with(&text[length..], "s")), value)
}

/// As many digits as there are, up to `most`.
pub(super) fn digits(text: &[u8], most: usize) -> Found {
    let length = text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
    let value =
        text[..length].iter().try_fold(0_i64, |value, digit| value.checked_mul(10)?.checked_add((digit - b'0').into()));
    value.filter(|_| length > 0).map(|value| (length, value))
}

pub(super) fn signed(text: &[u8], most: usize) -> Found {
    let signs = text.iter().take(16).take_while(|byte| matches!(byte, b'+' | b'-')).count();
    let start = signs + text[signs..].iter().take_while(|byte| signs > 0 && matches!(byte, b' ' | b'\t')).count();
    let is_negative = text[..signs].iter().filter(|&&sign| sign == b'-').count() % 2 == 1;
    digits(&text[start..], most).map(|(length, value)| (start + length, if is_negative { -value } else { value }))
}

/// The length of a run of spaces, those that do not break included.
pub(super) fn spaces(text: &[u8]) -> usize {
    let mut rest = text;
    while let [b' ' | b'\t', after @ ..] | [0xc2, 0xa0, after @ ..] | [0xe2, 0x80, 0xaf, after @ ..] = rest {
        rest = after;
    }
    text.len() - rest.len()
}

/// The digits after a point, in microseconds.
pub(super) fn fraction(text: &[u8]) -> Found {
    let (kept, value) = digits(text, 6)?;
    Some((text.iter().take_while(|byte| byte.is_ascii_digit()).count(), value * 10_i64.pow(6 - kept as u32)))
}

pub(super) fn month(text: &[u8]) -> Found {
    let names = MONTHS.into_iter().zip(1..).flat_map(|(name, number)| [(name, number), (&name[..3], number)]);
    longest(text, names.chain([("sept", 9)]))
}

pub(super) fn roman_month(text: &[u8]) -> Found {
    let numerals = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];
    longest(text, numerals.into_iter().zip(1..).filter(|numeral| text.starts_with(numeral.0.as_bytes())))
}

pub(super) fn weekday(text: &[u8]) -> Found {
    let names = WEEKDAYS.into_iter().zip(0..).flat_map(|(name, number)| [(name, number), (&name[..3], number)]);
    let found = longest(text, names.chain([("tues", 2), ("wednes", 3), ("thur", 4), ("thurs", 4)]))?;
    Some(if found.0 > 5 { with_plural(text, found) } else { found })
}

/// The value is an index into [`UNITS`].
pub(super) fn unit(text: &[u8]) -> Found {
    longest(text, UNITS.iter().map(|unit| unit.0).zip(0..)).map(|found| with_plural(text, found))
}

pub(super) fn direction(text: &[u8]) -> Found {
    longest(text, [("next", 1), ("last", -1), ("previous", -1), ("this", 0)].into_iter())
}

pub(super) fn ordinal(text: &[u8]) -> Found {
    let ordinals = [
        "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
        "twelfth",
    ];
    longest(text, ordinals.into_iter().zip(1..).chain([("eight", 8)])).or_else(|| direction(text))
}

pub(super) fn has_day_suffix(text: &[u8]) -> bool {
    ["st", "nd", "rd", "th"].iter().any(|suffix| text.starts_with(suffix.as_bytes()))
}

/// The value is the hours that it adds.
pub(super) fn meridian(text: &[u8]) -> Found {
    let spellings =
        [("am", 0), ("a.m", 0), ("am.", 0), ("a.m.", 0), ("pm", 12), ("p.m", 12), ("pm.", 12), ("p.m.", 12)];
    longest(text, spellings.into_iter())
}

/// How much of the text has the form of a zone.
pub(super) fn zone_length(text: &[u8]) -> usize {
    let run = |start: usize, most, allowed: fn(&u8) -> bool| {
        start + text[start..].iter().take(most).take_while(|byte| allowed(byte)).count()
    };
    let sign = if text.starts_with(b"GMT") { 3 } else { 0 };
    if let Some([b'+' | b'-', b'0'..=b'9']) = text.get(sign..sign + 2) {
        let end = run(sign + 1, 8, |byte| byte.is_ascii_digit() || *byte == b':');
        return end - usize::from(text[end - 1] == b':');
    }
    let start = usize::from(text.starts_with(b"("));
    let end = run(start, 64, u8::is_ascii_alphabetic);
    match text.get(end..end + 2) {
        _ if end == start => 0,
        Some([b'/' | b'_' | b'-', next]) if next.is_ascii_alphabetic() && text[0].is_ascii_uppercase() && end > 1 => {
            run(end, 64, |byte| byte.is_ascii_alphanumeric() || b"/_-+".contains(byte))
        }
        _ if end - start > 6 => start + 6,
        _ => end + usize::from(text.get(end) == Some(&b')')),
    }
}
