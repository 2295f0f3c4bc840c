//! Sizes in settings, such as `128M` or `0x10k`.

use crate::text;

/// Reads a size. PHP reads something from any text, and objects to a malformed one with the message returned here.
pub fn read_quantity(value: &[u8]) -> (i64, Option<Vec<u8>>) {
    let trimmed = value.trim_ascii();
    let objection = |problem: &[u8], reading: &[u8]| {
        let (value, reading) = (value.escape_ascii().to_string(), reading.escape_ascii().to_string());
        Some(text![
            "Invalid quantity \"",
            value,
            "\"",
            problem,
            ", interpreting as \"",
            reading,
            "\" for backwards compatibility"
        ])
    };
    let unsigned = trimmed.strip_prefix(b"-").or(trimmed.strip_prefix(b"+")).unwrap_or(trimmed);
    let (base, digits) = match unsigned {
        _ if trimmed.is_empty() => return (0, None),
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'o' | b'O', rest @ ..] => (8, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        [b'0', other, ..] if !other.is_ascii_digit() && multiplier_shift(*other).is_none() => {
            return (
                0,
                Some(text![
                    "Invalid prefix \"",
                    &unsigned[..2],
                    "\", interpreting as \"0\" for backwards compatibility"
                ]),
            );
        }
        [b'0', ..] => (8, unsigned),
        [b'1'..=b'9', ..] => (10, unsigned),
        _ => return (0, objection(b": no valid leading digits", b"0")),
    };
    let values = digits.iter().map_while(|&digit| char::from(digit).to_digit(base));
    let suffix = &digits[values.clone().count()..];
    if suffix.len() == digits.len() {
        return (0, objection(b": no digits after base prefix", b"0"));
    }
    let magnitude = values.fold(0, |total: u64, digit| total.saturating_mul(base.into()).saturating_add(digit.into()));
    let exact = if trimmed[0] == b'-' { -i128::from(magnitude) } else { i128::from(magnitude) };
    let suffix = suffix.trim_ascii_start();
    let number = &value[..value.trim_ascii_end().len() - suffix.len()];
    let shift = match suffix.last().map(|&last| (last, multiplier_shift(last))) {
        None => 0,
        Some((last, None)) => {
            return (
                exact as i64,
                objection(&text![": unknown multiplier \"", last.escape_ascii().to_string(), "\""], number),
            );
        }
        Some((last, Some(shift))) if suffix.len() > 1 => {
            return ((exact << shift) as i64, objection(b"", &[number, &[last]].concat()));
        }
        Some((_, Some(shift))) => shift,
    };
    let overflow = "\": value is out of range, using overflow result for backwards compatibility";
    (
        (exact << shift) as i64,
        i64::try_from(exact << shift).err().map(|_| text!["Invalid quantity \"", value, overflow]),
    )
}

pub fn parse_quantity(value: &[u8]) -> i64 {
    read_quantity(value).0
}

fn multiplier_shift(letter: u8) -> Option<u32> {
    b"kmg".iter().position(|&known| known == letter.to_ascii_lowercase()).map(|position| 10 * (position as u32 + 1))
}
