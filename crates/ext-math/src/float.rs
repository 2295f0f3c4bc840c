//! Arithmetic and the elementary functions.

use std::f64::consts::{E, PI};

use opline_runtime::{BinaryOp, Engine, PhpResult, Value};
use opline_scalar::Number;

pub(crate) fn constant_inf() -> f64 {
    f64::INFINITY
}

pub(crate) fn constant_nan() -> f64 {
    f64::NAN
}

pub(crate) fn pi() -> f64 {
    PI
}

pub(crate) fn abs(number: Number) -> Number {
    match number {
        Number::Int(int) => int.checked_abs().map_or(Number::Float(-(int as f64)), Number::Int),
        Number::Float(float) => Number::Float(float.abs()),
    }
}

pub(crate) fn intdiv(engine: &mut Engine, dividend: i64, divisor: i64) -> PhpResult<i64> {
    dividend.checked_div(divisor).ok_or_else(|| match divisor {
        0 => engine.throw("DivisionByZeroError", "Division by zero"),
        _ => engine.throw("ArithmeticError", "Division of PHP_INT_MIN by -1 is not an integer"),
    })
}

pub(crate) fn pow(engine: &mut Engine, base: &Value, exponent: &Value) -> PhpResult<Value> {
    engine.binary(BinaryOp::Power, base, exponent)
}

pub(crate) fn log(engine: &mut Engine, number: f64, base: f64) -> PhpResult<f64> {
    Ok(match base {
        E => number.ln(),
        2.0 => number.log2(),
        10.0 => number.log10(),
        1.0 => f64::NAN,
        ..=0.0 => return Err(engine.argument_value_error(2, "must be greater than 0")),
        _ => number.ln() / base.ln(),
    })
}

pub(crate) fn sin(number: f64) -> f64 {
    number.sin()
}

pub(crate) fn cos(number: f64) -> f64 {
    number.cos()
}

pub(crate) fn tan(number: f64) -> f64 {
    number.tan()
}

pub(crate) fn asin(number: f64) -> f64 {
    number.asin()
}

pub(crate) fn acos(number: f64) -> f64 {
    number.acos()
}

pub(crate) fn atan(number: f64) -> f64 {
    number.atan()
}

pub(crate) fn sinh(number: f64) -> f64 {
    number.sinh()
}

pub(crate) fn cosh(number: f64) -> f64 {
    number.cosh()
}

pub(crate) fn tanh(number: f64) -> f64 {
    number.tanh()
}

pub(crate) fn exp(number: f64) -> f64 {
    number.exp()
}

pub(crate) fn log10(number: f64) -> f64 {
    number.log10()
}

pub(crate) fn sqrt(number: f64) -> f64 {
    number.sqrt()
}

pub(crate) fn expm1(number: f64) -> f64 {
    number.exp_m1()
}

pub(crate) fn log1p(number: f64) -> f64 {
    number.ln_1p()
}

pub(crate) fn asinh(number: f64) -> f64 {
    crate::ffi::asinh(number)
}

pub(crate) fn acosh(number: f64) -> f64 {
    crate::ffi::acosh(number)
}

pub(crate) fn atanh(number: f64) -> f64 {
    crate::ffi::atanh(number)
}

pub(crate) fn is_finite(number: f64) -> bool {
    number.is_finite()
}

pub(crate) fn is_nan(number: f64) -> bool {
    number.is_nan()
}

pub(crate) fn is_infinite(number: f64) -> bool {
    number.is_infinite()
}

pub(crate) fn atan2(y: f64, x: f64) -> f64 {
    y.atan2(x)
}

pub(crate) fn hypot(x: f64, y: f64) -> f64 {
    x.hypot(y)
}

pub(crate) fn deg2rad(degrees: f64) -> f64 {
    degrees / 180.0 * PI
}

pub(crate) fn rad2deg(radians: f64) -> f64 {
    radians / PI * 180.0
}

pub(crate) fn fmod(dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}

pub(crate) fn fdiv(dividend: f64, divisor: f64) -> f64 {
    dividend / divisor
}

pub(crate) fn fpow(base: f64, exponent: f64) -> f64 {
    base.powf(exponent)
}
