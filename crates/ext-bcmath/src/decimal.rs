//! A decimal number, and its arithmetic.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use opline_runtime::{Engine, Object, PhpResult};

/// `units` divided by ten to the power of `scale`.
#[derive(Clone, Default)]
pub(crate) struct Decimal {
    units: BigInt,
    pub scale: usize,
}

/// What an operand must be, as messages word it.
pub(crate) type Complaint = &'static str;

pub(crate) const FRACTIONAL: Complaint = "cannot have a fractional part";
pub(crate) const NEGATIVE: Complaint = "must be greater than or equal to 0";

fn power_of_ten(exponent: usize) -> BigInt {
    if exponent < 20 { 10_u64.pow(exponent as u32).into() } else { num_traits::pow(BigInt::from(10), exponent) }
}

impl From<i64> for Decimal {
    fn from(int: i64) -> Self {
        Self { units: int.into(), scale: 0 }
    }
}

impl Decimal {
    pub fn parse(text: &[u8]) -> Option<Self> {
        let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
        let (whole, fraction) = (parts.next()?, parts.next().unwrap_or_default());
        let digits = || whole.iter().chain(fraction).map(|byte| byte.wrapping_sub(b'0'));
        if digits().any(|digit| digit > 9) {
            return None;
        }
        let magnitude = match whole.len() + fraction.len() {
            ..20 => digits().fold(0, |value: u64, digit| value * 10 + u64::from(digit)).into(),
            _ => BigInt::from_radix_be(Sign::Plus, &digits().collect::<Vec<_>>(), 10)?,
        };
        Some(Self { units: if text.starts_with(b"-") { -magnitude } else { magnitude }, scale: fraction.len() })
    }

    pub fn is_zero(&self) -> bool {
        self.units.is_zero()
    }

    fn units_at(&self, scale: usize) -> BigInt {
        match scale.cmp(&self.scale) {
            Ordering::Equal => self.units.clone(),
            Ordering::Greater => &self.units * power_of_ten(scale - self.scale),
            Ordering::Less => &self.units / power_of_ten(self.scale - scale),
        }
    }

    pub fn rescaled(&self, scale: usize) -> Self {
        Self { units: self.units_at(scale), scale }
    }

    /// Drops final zeros, down to a scale of `least`.
    pub fn trimmed(mut self, least: usize) -> Self {
        while self.scale > least && (&self.units % 10_u32).is_zero() {
            self = self.rescaled(self.scale - 1);
        }
        self
    }

    /// Printed with exactly `scale` decimals.
    pub fn format(&self, scale: usize) -> String {
        let kept = scale.min(self.scale);
        let units = self.units_at(kept);
        let digits =
            units.magnitude().to_u64().map_or_else(|| units.magnitude().to_string(), |small| small.to_string());
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(kept));
        let mut text =
            String::from(if units.is_negative() { "-" } else { "" }) + if whole.is_empty() { "0" } else { whole };
        if scale > 0 {
            let zeros = |count| std::iter::repeat_n('0', count);
            text.extend(
                ['.']
                    .into_iter()
                    .chain(zeros(kept - fraction.len()))
                    .chain(fraction.chars())
                    .chain(zeros(scale - kept)),
            );
        }
        text
    }

    pub fn compare(&self, other: &Self, scale: usize) -> Ordering {
        let scale = scale.min(self.scale.max(other.scale));
        self.units_at(scale).cmp(&other.units_at(scale))
    }

    pub fn add(&self, other: &Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self { units: self.units_at(scale) + other.units_at(scale), scale }
    }

    pub fn subtract(&self, other: &Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self { units: self.units_at(scale) - other.units_at(scale), scale }
    }

    pub fn multiply(&self, other: &Self) -> Self {
        Self { units: &self.units * &other.units, scale: self.scale + other.scale }
    }

    pub fn divide(&self, engine: &mut Engine, divisor: &Self, scale: usize) -> PhpResult<Self> {
        if divisor.is_zero() {
            return Err(engine.throw("DivisionByZeroError", "Division by zero"));
        }
        Ok(Self { units: self.units_at(scale + divisor.scale) / &divisor.units, scale })
    }

    pub fn remainder(&self, engine: &mut Engine, divisor: &Self) -> PhpResult<Self> {
        if divisor.is_zero() {
            return Err(engine.throw("DivisionByZeroError", "Modulo by zero"));
        }
        let scale = self.scale.max(divisor.scale);
        Ok(Self { units: self.units_at(scale) % divisor.units_at(scale), scale })
    }

    fn integer(&self) -> Result<BigInt, Complaint> {
        let (whole, fraction) = self.units.div_rem(&power_of_ten(self.scale));
        if fraction.is_zero() { Ok(whole) } else { Err(FRACTIONAL) }
    }

    pub fn as_exponent(&self) -> Result<i64, Complaint> {
        self.integer()?.to_i64().ok_or("is too large")
    }

    /// Exact for an exponent that is not negative; otherwise cut at `scale`.
    pub fn power(&self, engine: &mut Engine, exponent: i64, scale: usize) -> PhpResult<Self> {
        let count = exponent.unsigned_abs() as usize;
        engine
            .reserve_memory(count.saturating_mul(self.scale.max(self.units.bits().saturating_sub(1) as usize)) / 3)?;
        let raised = Self { units: num_traits::pow(self.units.clone(), count), scale: self.scale * count };
        match exponent {
            0.. => Ok(raised),
            _ if self.is_zero() => Err(engine.throw("DivisionByZeroError", "Negative power of zero")),
            _ => Self::from(1).divide(engine, &raised, scale),
        }
    }

    /// The inner error gives the index of the operand that is wrong.
    pub fn modular_power(engine: &mut Engine, operands: [&Self; 3]) -> PhpResult<Result<Self, (usize, Complaint)>> {
        let (base, exponent, modulus) = match operands.map(Self::integer) {
            [Err(complaint), ..] => return Ok(Err((0, complaint))),
            [_, Err(complaint), _] => return Ok(Err((1, complaint))),
            [_, Ok(exponent), _] if exponent.is_negative() => return Ok(Err((1, NEGATIVE))),
            [.., Err(complaint)] => return Ok(Err((2, complaint))),
            [Ok(base), Ok(exponent), Ok(modulus)] => (base, exponent, modulus),
        };
        if modulus.is_zero() {
            return Err(engine.throw("DivisionByZeroError", "Modulo by zero"));
        }
        let sign = if base.is_negative() && exponent.is_odd() { Sign::Minus } else { Sign::Plus };
        let magnitude = base.magnitude().modpow(exponent.magnitude(), modulus.magnitude());
        Ok(Ok(Self { units: BigInt::from_biguint(sign, magnitude), scale: 0 }))
    }

    pub fn square_root(&self, scale: usize) -> Option<Self> {
        (!self.units.is_negative()).then(|| Self { units: self.units_at(2 * scale).sqrt(), scale })
    }

    /// `mode` is the name of a case of `RoundingMode`.
    pub fn round(&self, engine: &mut Engine, precision: i64, mode: &[u8]) -> PhpResult<Self> {
        let dropped = (self.scale as i64).saturating_sub(precision);
        if dropped <= 0 {
            return engine.reserve_memory(precision as usize).map(|()| self.rescaled(precision as usize));
        }
        // Dropping more digits than there are decides the same as dropping a few more.
        let step = power_of_ten(dropped.min(self.units.bits() as i64 + 2) as usize);
        let (mut units, rest) = self.units.div_rem(&step);
        let half = (rest.magnitude() * 2_u32).cmp(step.magnitude());
        let moves_away = match mode {
            b"TowardsZero" => false,
            b"AwayFromZero" => true,
            b"NegativeInfinity" => rest.is_negative(),
            b"PositiveInfinity" => rest.is_positive(),
            _ if half.is_ne() => half.is_gt(),
            b"HalfEven" => units.is_odd(),
            b"HalfOdd" => units.is_even(),
            _ => mode == b"HalfAwayFromZero",
        };
        if moves_away {
            units += rest.signum();
        }
        if precision < 0 && !units.is_zero() {
            engine.reserve_memory(precision.unsigned_abs() as usize)?;
            units *= power_of_ten(precision.unsigned_abs() as usize);
        }
        Ok(Self { units, scale: precision.max(0) as usize })
    }
}

pub(crate) fn mode_name(mode: &Object) -> opline_runtime::Str {
    mode.slot(0).into_string().unwrap_or_default()
}
