//! Arithmetic on integers that overflow to floats.

use std::cmp::Ordering;

const TWO_TO_THE_63: f64 = -(i64::MIN as f64);

/// An operand or result of PHP arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    #[inline]
    pub fn to_float(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    #[inline]
    #[expect(clippy::should_implement_trait, reason = "one of a family of PHP operators, not all of which are total")]
    pub fn add(self, other: Self) -> Self {
        self.combine(other, i64::checked_add, |left, right| left + right)
    }

    #[inline]
    pub fn subtract(self, other: Self) -> Self {
        self.combine(other, i64::checked_sub, |left, right| left - right)
    }

    #[inline]
    pub fn multiply(self, other: Self) -> Self {
        self.combine(other, i64::checked_mul, |left, right| left * right)
    }

    /// `None` when the divisor is zero. Integers stay integers only when they divide exactly.
    #[inline]
    pub fn divide(self, other: Self) -> Option<Self> {
        let exact = |left: i64, right: i64| (left.checked_rem(right)? == 0).then(|| left / right);
        (other.to_float() != 0.0).then(|| self.combine(other, exact, |left, right| left / right))
    }

    pub fn power(self, exponent: Self) -> Self {
        match (self, exponent) {
            (Self::Int(base), Self::Int(exponent @ 0..)) => integer_power(base, exponent),
            _ => Self::Float(self.to_float().powf(exponent.to_float())),
        }
    }

    /// `None` when either side is NAN.
    #[inline]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Some(left.cmp(&right)),
            _ => self.to_float().partial_cmp(&other.to_float()),
        }
    }

    #[inline(always)]
    fn combine(self, other: Self, ints: impl Fn(i64, i64) -> Option<i64>, floats: impl Fn(f64, f64) -> f64) -> Self {
        if let (Self::Int(left), Self::Int(right)) = (self, other)
            && let Some(result) = ints(left, right)
        {
            return Self::Int(result);
        }
        Self::Float(floats(self.to_float(), other.to_float()))
    }
}

/// Squares and multiplies until a step overflows. Where the switch to floats happens decides the last digit.
fn integer_power(mut base: i64, mut exponent: i64) -> Number {
    let mut result = 1_i64;
    while exponent > 0 {
        if exponent % 2 == 1 {
            exponent -= 1;
            match Number::Int(result).multiply(Number::Int(base)) {
                Number::Int(product) => result = product,
                Number::Float(product) => return Number::Float(product * (base as f64).powf(exponent as f64)),
            }
        } else {
            exponent /= 2;
            match Number::Int(base).multiply(Number::Int(base)) {
                Number::Int(square) => base = square,
                Number::Float(square) => return Number::Float(result as f64 * square.powf(exponent as f64)),
            }
        }
    }
    Number::Int(result)
}

/// Whether the float lies in the range of an integer. It may still have a fraction.
#[inline]
pub fn float_fits_int(value: f64) -> bool {
    (-TWO_TO_THE_63..TWO_TO_THE_63).contains(&value)
}

/// The `(int)` cast: truncates, wraps modulo 2⁶⁴, and gives 0 for INF and NAN.
#[inline]
pub fn float_to_int(value: f64) -> i64 {
    // The remainder of INF or NAN is NAN, which converts to 0.
    if float_fits_int(value) { value as i64 } else { (value % (2.0 * TWO_TO_THE_63)) as i128 as i64 }
}

#[inline]
pub fn shift_left(value: i64, distance: u64) -> i64 {
    if distance < 64 { value << distance } else { 0 }
}

#[inline]
pub fn shift_right(value: i64, distance: u64) -> i64 {
    value >> distance.min(63)
}
