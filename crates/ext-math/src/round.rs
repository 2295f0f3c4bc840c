//! Rounding to decimal places, and printing the result.

use std::cmp::Ordering;

use opline_runtime::{Engine, PhpResult, Str, Value};
use opline_scalar::{Number, write_fixed};

/// By their numbers: the `PHP_ROUND_*` constants, then the rest of `RoundingMode`.
const MODES: [(&str, Mode); 8] = [
    ("HalfAwayFromZero", Mode::HalfAwayFromZero),
    ("HalfTowardsZero", Mode::HalfTowardsZero),
    ("HalfEven", Mode::HalfEven),
    ("HalfOdd", Mode::HalfOdd),
    ("PositiveInfinity", Mode::PositiveInfinity),
    ("NegativeInfinity", Mode::NegativeInfinity),
    ("TowardsZero", Mode::TowardsZero),
    ("AwayFromZero", Mode::AwayFromZero),
];

#[derive(Clone, Copy)]
enum Mode {
    HalfAwayFromZero,
    HalfTowardsZero,
    HalfEven,
    HalfOdd,
    PositiveInfinity,
    NegativeInfinity,
    TowardsZero,
    AwayFromZero,
}

impl Mode {
    fn from_argument(mode: &Value) -> Option<Self> {
        let found = match mode.as_object().map(|case| case.slot(0)) {
            Some(name) => name.as_string().and_then(|name| MODES.iter().find(|mode| mode.0.as_bytes() == &**name)),
            None => MODES.get((mode.as_int()? as usize).wrapping_sub(1)),
        };
        found.map(|mode| mode.1)
    }

    /// Whether a magnitude that lies between two steps goes to the greater.
    fn goes_up(self, against_half: Ordering, is_lower_even: bool, is_negative: bool) -> bool {
        match self {
            Self::HalfAwayFromZero => against_half.is_ge(),
            Self::HalfTowardsZero => against_half.is_gt(),
            Self::HalfEven => against_half.is_gt() || against_half.is_eq() && !is_lower_even,
            Self::HalfOdd => against_half.is_gt() || against_half.is_eq() && is_lower_even,
            Self::PositiveInfinity => !is_negative,
            Self::NegativeInfinity => is_negative,
            Self::TowardsZero => false,
            Self::AwayFromZero => true,
        }
    }
}

/// The last power of ten that a float holds exactly.
const LAST_EXACT_POWER: u32 = 22;

/// Candidates are scaled back and compared with the value itself, so 0.285 counts as a half although its float is less.
fn round_float(value: f64, places: i64, mode: Mode) -> f64 {
    let power = places.unsigned_abs().min(400) as u32;
    let scale = if power <= LAST_EXACT_POWER { 10_u128.pow(power) as f64 } else { 10_f64.powf(power.into()) };
    let unscale = |steps: f64| if places >= 0 { steps / scale } else { steps * scale };
    let magnitude = value.abs();
    let mut steps = if places >= 0 { magnitude * scale } else { magnitude / scale }.floor();
    if !value.is_finite() || value == 0.0 || steps >= 1e16 {
        return value;
    }
    if unscale(steps + 1.0) == magnitude {
        steps += 1.0;
    }
    let against_half = magnitude.partial_cmp(&unscale(steps + 0.5)).unwrap_or(Ordering::Less);
    if magnitude > unscale(steps) && mode.goes_up(against_half, steps as u64 & 1 == 0, value < 0.0) {
        steps += 1.0;
    }
    let rounded = match power {
        ..=LAST_EXACT_POWER => unscale(steps),
        _ if steps == 0.0 => return 0.0,
        _ => opline_scalar::string_to_float(format!("{steps}e{}", -places.clamp(-400, 400)).as_bytes()),
    };
    if rounded.is_finite() { rounded.copysign(value) } else { value }
}

pub(crate) fn round(engine: &mut Engine, number: Number, precision: i64, mode: &Value) -> PhpResult<f64> {
    let mode = Mode::from_argument(mode)
        .ok_or_else(|| engine.argument_value_error(3, "must be a valid rounding mode (RoundingMode::*)"))?;
    Ok(match number {
        Number::Int(int) if precision >= 0 => int as f64,
        _ => round_float(number.to_float(), precision, mode),
    })
}

pub(crate) fn ceil(number: f64) -> f64 {
    number.ceil()
}

pub(crate) fn floor(number: f64) -> f64 {
    number.floor()
}

pub(crate) fn number_format(
    engine: &mut Engine,
    number: Number,
    decimals: i64,
    point: Option<&[u8]>,
    separator: Option<&[u8]>,
) -> PhpResult<Str> {
    /// PHP prints zeros from here on.
    const MOST_DECIMALS: usize = 500;
    let (point, separator) = (point.unwrap_or(b"."), separator.unwrap_or(b","));
    let shown = decimals.clamp(0, i32::MAX.into()) as usize;
    let mut digits = Vec::with_capacity(32);
    let whole = match number {
        Number::Int(int) => Some(int),
        // From here on a float has no fraction, and an int rounds it exactly.
        Number::Float(float) => {
            (float.abs() >= 2_f64.powi(52) && opline_scalar::float_fits_int(float)).then_some(float as i64)
        }
    };
    if let Some(int) = whole {
        let step = 10_u128.pow(decimals.clamp(-30, 0).unsigned_abs() as u32);
        digits = ((u128::from(int.unsigned_abs()) + step / 2) / step * step).to_string().into_bytes();
    } else {
        let rounded = round_float(number.to_float(), decimals, Mode::HalfAwayFromZero);
        if !rounded.is_finite() {
            return Ok(if rounded.is_nan() { "nan" } else { "inf" }.into());
        }
        write_fixed(&mut digits, rounded, shown.min(MOST_DECIMALS));
    }
    let mut parts = digits.split(|&byte| byte == b'.');
    let (integer, fraction) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    engine.reserve_memory(shown + integer.len() / 3 * separator.len())?;
    let mut out = Vec::with_capacity(digits.len() + 16);
    if number.to_float() < 0.0 && digits.iter().any(|&digit| digit > b'0') {
        out.push(b'-');
    }
    for (index, group) in integer.rchunks(3).rev().enumerate() {
        out.extend_from_slice(if index == 0 { b"" } else { separator });
        out.extend_from_slice(group);
    }
    if shown > 0 {
        out.extend_from_slice(point);
        out.extend_from_slice(fraction);
        out.resize(out.len() + shown - fraction.len(), b'0');
    }
    Ok(out.into())
}
