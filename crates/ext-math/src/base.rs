//! Numbers in other bases.

use opline_runtime::{Engine, PhpResult, Str, text};
use opline_scalar::Number;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

fn parse(engine: &mut Engine, text: &[u8], base: u32) -> PhpResult<Number> {
    let digits = match (base, text.trim_ascii()) {
        (2, [b'0', b'b' | b'B', rest @ ..])
        | (8, [b'0', b'o' | b'O', rest @ ..])
        | (16, [b'0', b'x' | b'X', rest @ ..])
        | (_, rest) => rest,
    };
    let (mut number, mut is_clean) = (Number::Int(0), true);
    for &byte in digits {
        let Some(digit) = char::from(byte).to_digit(base) else {
            is_clean = false;
            continue;
        };
        let exact = match number {
            Number::Int(int) => int.checked_mul(base.into()).and_then(|int| int.checked_add(digit.into())),
            Number::Float(_) => None,
        };
        number =
            exact.map_or_else(|| Number::Float(number.to_float() * f64::from(base) + f64::from(digit)), Number::Int);
    }
    if !is_clean {
        engine.deprecate("Invalid characters passed for attempted conversion, these have been ignored")?;
    }
    Ok(number)
}

#[inline]
fn print(mut number: u64, base: u64) -> Str {
    let (mut digits, mut start) = ([0; 64], 64);
    while number > 0 || start == digits.len() {
        start -= 1;
        digits[start] = DIGITS[(number % base) as usize];
        number /= base;
    }
    Str::new(&digits[start..])
}

pub(crate) fn base_convert(engine: &mut Engine, number: &[u8], from: i64, to: i64) -> PhpResult<Str> {
    if let Some((_, position)) = [(from, 2), (to, 3)].into_iter().find(|(base, _)| !(2..=36).contains(base)) {
        return Err(engine.argument_value_error(position, "must be between 2 and 36 (inclusive)"));
    }
    let mut float = match parse(engine, number, from as u32)? {
        Number::Int(int) => return Ok(print(int as u64, to as u64)),
        Number::Float(float) => float,
    };
    if float.is_infinite() {
        return Err(engine.value_error(text!["An infinite value cannot be converted to base ", to]));
    }
    let mut digits = Vec::new();
    while float >= 1.0 {
        digits.insert(0, DIGITS[(float % to as f64) as usize]);
        float = (float / to as f64).floor();
    }
    Ok(digits.into())
}

pub(crate) fn bindec(engine: &mut Engine, digits: &[u8]) -> PhpResult<Number> {
    parse(engine, digits, 2)
}

pub(crate) fn decbin(number: i64) -> Str {
    print(number as u64, 2)
}

pub(crate) fn octdec(engine: &mut Engine, digits: &[u8]) -> PhpResult<Number> {
    parse(engine, digits, 8)
}

pub(crate) fn decoct(number: i64) -> Str {
    print(number as u64, 8)
}

pub(crate) fn hexdec(engine: &mut Engine, digits: &[u8]) -> PhpResult<Number> {
    parse(engine, digits, 16)
}

pub(crate) fn dechex(number: i64) -> Str {
    print(number as u64, 16)
}
