//! The functions, which take and give strings.

use opline_runtime::builtin::Arguments;
use opline_runtime::operators::ordering_to_int;
use opline_runtime::{Array, Engine, Object, PhpResult, Str};

use crate::decimal::{Decimal, NEGATIVE, mode_name};

pub(crate) fn parse_argument(engine: &mut Engine, text: &[u8], number: u32) -> PhpResult<Decimal> {
    Decimal::parse(text).ok_or_else(|| engine.argument_value_error(number, "is not well-formed"))
}

pub(crate) fn checked_scale(engine: &mut Engine, scale: i64, number: u32) -> PhpResult<usize> {
    if !(0..=i32::MAX.into()).contains(&scale) {
        return Err(engine.argument_value_error(number, "must be between 0 and 2147483647"));
    }
    Ok(scale as usize)
}

fn default_scale(engine: &Engine) -> i64 {
    engine.changed_setting("bcmath.scale").map_or(0, |scale| opline_scalar::string_to_int(&scale))
}

/// The operands, and the scale that follows them.
fn operands<const N: usize>(
    engine: &mut Engine,
    texts: [&[u8]; N],
    scale: Option<i64>,
) -> PhpResult<([Decimal; N], usize)> {
    let scale = checked_scale(engine, scale.unwrap_or_else(|| default_scale(engine)), N as u32 + 1)?;
    engine.reserve_memory(scale)?;
    let mut parsed = std::array::from_fn(|_| Decimal::default());
    for (index, text) in texts.into_iter().enumerate() {
        parsed[index] = parse_argument(engine, text, index as u32 + 1)?;
    }
    Ok((parsed, scale))
}

/// The operation that the running function is named for.
pub(crate) fn calculate(
    engine: &mut Engine,
    arguments: Arguments,
    left: &[u8],
    right: &[u8],
    scale: Option<i64>,
) -> PhpResult<String> {
    let ([left, right], scale) = operands(engine, [left, right], scale)?;
    let result = match &*arguments.frame().function().name {
        b"bcadd" => left.add(&right),
        b"bcsub" => left.subtract(&right),
        b"bcmul" => left.multiply(&right),
        b"bcdiv" => left.divide(engine, &right, scale)?,
        _ => left.remainder(engine, &right)?,
    };
    Ok(result.format(scale))
}

pub(crate) fn bcdivmod(engine: &mut Engine, left: &[u8], right: &[u8], scale: Option<i64>) -> PhpResult<Array> {
    let ([left, right], scale) = operands(engine, [left, right], scale)?;
    Ok([left.divide(engine, &right, 0)?.format(0), left.remainder(engine, &right)?.format(scale)].into_iter().collect())
}

pub(crate) fn bcpowmod(
    engine: &mut Engine,
    base: &[u8],
    exponent: &[u8],
    modulus: &[u8],
    scale: Option<i64>,
) -> PhpResult<String> {
    let (operands, scale) = operands(engine, [base, exponent, modulus], scale)?;
    let result = Decimal::modular_power(engine, operands.each_ref())?;
    result
        .map(|result| result.format(scale))
        .map_err(|(index, complaint)| engine.argument_value_error(index as u32 + 1, complaint))
}

pub(crate) fn bcpow(engine: &mut Engine, base: &[u8], exponent: &[u8], scale: Option<i64>) -> PhpResult<String> {
    let ([base, exponent], scale) = operands(engine, [base, exponent], scale)?;
    let exponent = exponent.as_exponent().map_err(|complaint| engine.argument_value_error(2, complaint))?;
    Ok(base.trimmed(0).power(engine, exponent, scale)?.format(scale))
}

pub(crate) fn bcsqrt(engine: &mut Engine, number: &[u8], scale: Option<i64>) -> PhpResult<String> {
    let ([number], scale) = operands(engine, [number], scale)?;
    number.square_root(scale).map(|root| root.format(scale)).ok_or_else(|| engine.argument_value_error(1, NEGATIVE))
}

pub(crate) fn bccomp(engine: &mut Engine, left: &[u8], right: &[u8], scale: Option<i64>) -> PhpResult<i64> {
    operands(engine, [left, right], scale).map(|([left, right], scale)| ordering_to_int(left.compare(&right, scale)))
}

pub(crate) fn bcscale(engine: &mut Engine, scale: Option<i64>) -> PhpResult<i64> {
    let earlier = default_scale(engine);
    if let Some(scale) = scale {
        checked_scale(engine, scale, 1)?;
        engine.change_setting(b"bcmath.scale", Str::from_int(scale));
    }
    Ok(earlier)
}

fn round(engine: &mut Engine, number: &[u8], precision: i64, mode: &[u8]) -> PhpResult<String> {
    parse_argument(engine, number, 1)?.round(engine, precision, mode).map(|rounded| rounded.format(rounded.scale))
}

pub(crate) fn bcfloor(engine: &mut Engine, number: &[u8]) -> PhpResult<String> {
    round(engine, number, 0, b"NegativeInfinity")
}

pub(crate) fn bcceil(engine: &mut Engine, number: &[u8]) -> PhpResult<String> {
    round(engine, number, 0, b"PositiveInfinity")
}

pub(crate) fn bcround(engine: &mut Engine, number: &[u8], precision: i64, mode: &Object) -> PhpResult<String> {
    round(engine, number, precision, &mode_name(mode))
}
