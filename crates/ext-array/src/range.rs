//! `range`, over ints, floats or bytes.

use opline_runtime::{Array, Engine, PhpResult, Str, Thrown, Value, text};
use opline_scalar::{Number, Numeric, float_fits_int, parse_numeric, write_fixed};

use crate::reserve_elements;

struct Bound {
    number: Number,
    /// Its first byte, if it is a string that can stand for one.
    byte: Option<u8>,
    /// A string that is not numeric.
    is_text: bool,
}

fn require_finite(engine: &mut Engine, number: Number, position: u32) -> PhpResult<()> {
    match number {
        Number::Float(float) if !float.is_finite() => {
            let name = if float.is_nan() { "NAN" } else { "INF" };
            Err(engine.argument_value_error(position, text!["must be a finite number, ", name, " provided"]))
        }
        _ => Ok(()),
    }
}

fn warn(engine: &mut Engine, position: u32, complaint: &str) -> PhpResult<()> {
    let name = ["start", "end", "step"][position as usize - 1];
    engine.function_warning(text!["Argument #", position, " ($", name, ") ", complaint])
}

fn bound(engine: &mut Engine, value: &Value, position: u32) -> PhpResult<Bound> {
    let mut bound = Bound { number: value.as_number().unwrap_or(Number::Int(0)), byte: None, is_text: false };
    match value.as_string().map(|string| (string.as_bytes(), parse_numeric(string))) {
        None => {}
        Some(([], _)) => warn(engine, position, "must not be empty, casted to 0")?,
        Some((bytes, Numeric::Whole(number))) => {
            (bound.number, bound.byte) = (number, (bytes.len() == 1).then(|| bytes[0]))
        }
        Some(([first, rest @ ..], _)) => {
            if !rest.is_empty() {
                warn(engine, position, "must be a single byte, subsequent bytes are ignored")?;
            }
            (bound.byte, bound.is_text) = (Some(*first), true);
        }
    }
    require_finite(engine, bound.number, position).map(|()| bound)
}

pub(crate) fn range(engine: &mut Engine, start: &Value, end: &Value, step: Number) -> PhpResult<Array> {
    require_finite(engine, step, 3)?;
    let whole_step = match step {
        Number::Int(i64::MIN) => return Err(engine.argument_value_error(3, text!["must be greater than ", i64::MIN])),
        Number::Int(step) => Some(step.unsigned_abs()),
        Number::Float(step) => (float_fits_int(step.abs()) && step.fract() == 0.0).then_some(step.abs() as u64),
    };
    let step = step.to_float();
    if step == 0.0 {
        return Err(engine.argument_value_error(3, "cannot be 0"));
    }
    let (start, end) = (bound(engine, start, 1)?, bound(engine, end, 2)?);
    match (start.byte, end.byte, whole_step) {
        (Some(first), Some(last), Some(stride)) => {
            let bytes = int_range(engine, first.into(), last.into(), stride, step < 0.0)?;
            return bytes.try_map(|byte| Ok(Str::byte_value(byte.as_int().unwrap_or(0) as u8)));
        }
        _ if !start.is_text && !end.is_text => {}
        (Some(_), Some(_), None) => {
            warn(engine, 3, "must be of type int when generating an array of characters, inputs converted to 0")?
        }
        (None, ..) => warn(
            engine,
            1,
            "must be a single byte string if argument #2 ($end) is a single byte string, argument #2 ($end) converted to 0",
        )?,
        _ => warn(
            engine,
            2,
            "must be a single byte string if argument #1 ($start) is a single byte string, argument #1 ($start) converted to 0",
        )?,
    }
    match (start.number, end.number, whole_step) {
        (Number::Int(first), Number::Int(last), Some(stride)) => int_range(engine, first, last, stride, step < 0.0),
        (first, last, _) => float_range(engine, first.to_float(), last.to_float(), step),
    }
}

fn check_step(engine: &mut Engine, goes_against: bool, is_too_long: bool) -> PhpResult<()> {
    let complaint = match (goes_against, is_too_long) {
        (true, _) => "must be greater than 0 for increasing ranges",
        (_, true) => "must be less than the range spanned by argument #1 ($start) and argument #2 ($end)",
        _ => return Ok(()),
    };
    Err(engine.argument_value_error(3, complaint))
}

fn too_large(engine: &mut Engine, [excess, low, high, step, size]: [Vec<u8>; 5]) -> Thrown {
    let opening = text!["The supplied range exceeds the maximum array size by ", excess, " elements: "];
    let bounds = text!["start=", low, ", end=", high, ", step=", step, ". ", size];
    engine.value_error(text![opening, bounds])
}

fn int_range(engine: &mut Engine, first: i64, last: i64, stride: u64, is_negative: bool) -> PhpResult<Array> {
    check_step(engine, is_negative && first < last, first != last && first.abs_diff(last) < stride)?;
    let (steps, most) = (first.abs_diff(last) / stride, Array::MAX_LENGTH as u64);
    if steps >= most - 1 {
        let sizes = text!["Calculated size: ", steps, ". Maximum size: ", most, "."];
        let parts = [text![steps - (most - 1)], text![first.min(last)], text![first.max(last)], text![stride], sizes];
        return Err(too_large(engine, parts));
    }
    reserve_elements(engine, steps as usize + 1)?;
    let step = if first < last { stride as i64 } else { -(stride as i64) };
    Ok(Array::list_from_fn(steps as usize + 1, |index| first.wrapping_add(step.wrapping_mul(index as i64)).into()))
}

fn float_range(engine: &mut Engine, first: f64, last: f64, step: f64) -> PhpResult<Array> {
    let (span, stride) = ((last - first).abs(), step.abs());
    check_step(engine, step < 0.0 && first < last, first != last && span < stride)?;
    let size = span / stride + 1.0;
    if size >= Array::MAX_LENGTH as f64 {
        let fixed = |float: f64| {
            let mut digits = if float < 0.0 { vec![b'-'] } else { Vec::new() };
            write_fixed(&mut digits, float, 1);
            digits
        };
        let (excess, most) = (fixed(size - Array::MAX_LENGTH as f64), text!["Max size: ", Array::MAX_LENGTH]);
        return Err(too_large(engine, [excess, fixed(first.min(last)), fixed(first.max(last)), fixed(stride), most]));
    }
    reserve_elements(engine, size as usize)?;
    let step = if first < last { stride } else { -stride };
    let floats = (0..size.round() as usize).map(|index| first + index as f64 * step);
    Ok(floats.take_while(|&float| if first < last { float <= last } else { float >= last }).collect())
}
