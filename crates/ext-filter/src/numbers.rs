//! Validating ints, floats and bools.

use opline_runtime::{Engine, PhpResult, Str, Value};
use opline_scalar::{Numeric, parse_numeric};

use crate::Options;
use crate::apply::option_error;

const ALLOW_OCTAL: i64 = 1;
const ALLOW_HEX: i64 = 2;
pub(crate) const ALLOW_THOUSAND: i64 = 1 << 13;

fn trimmed(text: &[u8]) -> Option<&str> {
    Some(str::from_utf8(text).ok()?.trim_matches([' ', '\t', '\r', '\x0b', '\n']))
}

fn read_integer(text: &str, options: &Options) -> Option<i64> {
    let in_radix = |digits: &str, radix| {
        u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+')).map(|bits| bits as i64)
    };
    match text.as_bytes() {
        b"0" | b"+0" | b"-0" => Some(0),
        [b'0', b'x' | b'X', ..] if options.has(ALLOW_HEX) => in_radix(&text[2..], 16),
        [b'0', b'o' | b'O', ..] if options.has(ALLOW_OCTAL) => in_radix(&text[2..], 8),
        [b'0', ..] if options.has(ALLOW_OCTAL) => in_radix(text, 8),
        [b'0', ..] | [b'+' | b'-', b'0', ..] => None,
        _ => text.parse().ok(),
    }
}

pub(crate) fn integer(engine: &mut Engine, text: &Str, options: &Options) -> PhpResult<Option<Value>> {
    let mut bound = |name, widest| options.get(name).map_or(Ok(widest), |bound| engine.to_int(&bound));
    let range = bound("min_range", i64::MIN)?..=bound("max_range", i64::MAX)?;
    Ok(trimmed(text).and_then(|text| read_integer(text, options)).filter(|int| range.contains(int)).map(Value::from))
}

pub(crate) fn boolean(text: &[u8]) -> Option<bool> {
    match &*trimmed(text)?.to_ascii_lowercase() {
        "1" | "true" | "on" | "yes" => Some(true),
        "0" | "false" | "off" | "no" | "" => Some(false),
        _ => None,
    }
}

fn read_float(text: &[u8], point: u8, separators: &[u8]) -> Option<f64> {
    let (sign, unsigned) = text.split_at(usize::from(matches!(text.first()?, b'+' | b'-')));
    let end = unsigned.iter().position(|&byte| byte == point || matches!(byte, b'e' | b'E')).unwrap_or(unsigned.len());
    let groups: Vec<&[u8]> = unsigned[..end].split(|byte| separators.contains(byte)).collect();
    if groups.len() > 1 && (!(1..=3).contains(&groups[0].len()) || groups[1..].iter().any(|group| group.len() != 3)) {
        return None;
    }
    let (whole, rest) = (groups.concat(), &unsigned[end..]);
    let (point, rest) = rest.strip_prefix(&[point]).map_or((&b""[..], rest), |rest| (b".", rest));
    if !whole.iter().all(u8::is_ascii_digit) || !rest.iter().all(|byte| b"0123456789eE+-".contains(byte)) {
        return None;
    }
    let plain = [sign, &whole, point, rest].concat();
    let Numeric::Whole(number) = parse_numeric(&plain) else { return None };
    let has_underflowed = number.to_float() == 0.0 && plain.iter().any(|byte| (b'1'..=b'9').contains(byte));
    Some(number.to_float()).filter(|float| float.is_finite() && !has_underflowed)
}

pub(crate) fn float(engine: &mut Engine, text: &Str, options: &Options) -> PhpResult<Option<Value>> {
    let &[point] = &*options.string("decimal").unwrap_or_else(|| ".".into()) else {
        return Err(option_error(engine, "decimal", "must be one character long"));
    };
    let separators = options.string("thousand").unwrap_or_else(|| "',.".into());
    if separators.is_empty() {
        return Err(option_error(engine, "thousand", "must not be empty"));
    }
    let mut bound = |name, widest| options.get(name).map_or(Ok(widest), |bound| engine.to_float(&bound));
    let range = bound("min_range", f64::MIN)?..=bound("max_range", f64::MAX)?;
    let separators: &[u8] = if options.has(ALLOW_THOUSAND) { &separators } else { b"" };
    let float = trimmed(text).and_then(|text| read_float(text.as_bytes(), point, separators));
    Ok(float.filter(|float| range.contains(float)).map(Value::from))
}
