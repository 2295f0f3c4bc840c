//! Arithmetic and bitwise operators.

use opline_scalar::{self as scalar, Number, Numeric};

use crate::{Array, BinaryOp, Engine, ObjectExt, PhpResult, Thrown, Type, Value, View, text, type_name};

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Modulo => "%",
        BinaryOp::Power => "**",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        BinaryOp::BitAnd => "&",
        BinaryOp::BitOr => "|",
        _ => "^",
    }
}

fn combine_bytes(op: BinaryOp, left: &[u8], right: &[u8]) -> Vec<u8> {
    let combine = |(a, b): (&u8, &u8)| match op {
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        _ => a ^ b,
    };
    let mut bytes: Vec<u8> = left.iter().zip(right).map(combine).collect();
    if op == BinaryOp::BitOr {
        bytes.extend_from_slice(&(if left.len() > right.len() { left } else { right })[bytes.len()..]);
    }
    bytes
}

/// `$array += $added`
pub(crate) fn add_missing(array: &mut Array, added: &Array) {
    for (key, value) in added {
        if array.get(key).is_none() {
            array.set(key, value.copy_element());
        }
    }
}

impl Engine {
    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: &Value, right: &Value) -> PhpResult<Value> {
        use BinaryOp::{Add, BitAnd, BitOr, BitXor, Divide, Multiply, Power, Subtract};
        match (op, left.view(), right.view()) {
            (Add, View::Array(left), View::Array(right)) => {
                let mut union = left.clone();
                add_missing(&mut union, right);
                return Ok(union.into());
            }
            (BitAnd | BitOr | BitXor, View::String(left), View::String(right)) => {
                return Ok(combine_bytes(op, left, right).into());
            }
            _ => {}
        }
        for operate in [left, right].into_iter().filter_map(|operand| operand.as_object()?.class().handlers.operate) {
            if let Some(result) = operate(self, op, left, right)? {
                return Ok(result);
            }
        }
        let unsupported = |engine: &mut Self| {
            engine.type_error(text![
                "Unsupported operand types: ",
                type_name(left),
                " ",
                symbol(op),
                " ",
                type_name(right)
            ])
        };
        if !matches!(op, Add | Subtract | Multiply | Divide | Power) {
            let left = self.integer_operand(left)?.ok_or_else(|| unsupported(self))?;
            let right = self.integer_operand(right)?.ok_or_else(|| unsupported(self))?;
            return self.integer_arithmetic(op, left, right).map(Value::from);
        }
        let left = self.numeric_operand(left)?.ok_or_else(|| unsupported(self))?;
        let right = self.numeric_operand(right)?.ok_or_else(|| unsupported(self))?;
        Ok(Value::from(match op {
            Add => left.add(right),
            Subtract => left.subtract(right),
            Multiply => left.multiply(right),
            Divide => left.divide(right).ok_or_else(|| self.division_by_zero("Division"))?,
            _ => {
                if left.to_float() == 0.0 && right.to_float() < 0.0 {
                    self.deprecate("Power of base 0 and negative exponent is deprecated")?;
                }
                left.power(right)
            }
        }))
    }

    fn division_by_zero(&mut self, operation: &str) -> Thrown {
        self.throw("DivisionByZeroError", text![operation, " by zero"])
    }

    fn integer_arithmetic(&mut self, op: BinaryOp, left: i64, right: i64) -> PhpResult<i64> {
        Ok(match op {
            BinaryOp::Modulo if right == 0 => return Err(self.division_by_zero("Modulo")),
            BinaryOp::Modulo => left.wrapping_rem(right),
            BinaryOp::BitAnd => left & right,
            BinaryOp::BitOr => left | right,
            BinaryOp::BitXor => left ^ right,
            _ if right < 0 => return Err(self.throw("ArithmeticError", "Bit shift by negative number")),
            BinaryOp::ShiftLeft => scalar::shift_left(left, right as u64),
            _ => scalar::shift_right(left, right as u64),
        })
    }

    /// The number that an operand of arithmetic stands for; `None` if it is unsupported.
    pub fn numeric_operand(&mut self, value: &Value) -> PhpResult<Option<Number>> {
        Ok(match value.view() {
            View::Undefined | View::Null => Some(Number::Int(0)),
            View::Bool(flag) => Some(Number::Int(flag.into())),
            View::String(string) => match scalar::parse_numeric(string) {
                Numeric::Whole(number) => Some(number),
                Numeric::Leading(number) => self.warn("A non-numeric value encountered").map(|()| Some(number))?,
                Numeric::No => None,
            },
            View::Object(object) => match object.class().handlers.cast {
                Some(cast) => cast(self, object, Type::Float)?.and_then(|number| number.as_number()),
                None => None,
            },
            _ => value.as_number(),
        })
    }

    fn integer_operand(&mut self, value: &Value) -> PhpResult<Option<i64>> {
        Ok(match (self.numeric_operand(value)?, value.as_string()) {
            (None, _) => None,
            (Some(Number::Int(int)), _) => Some(int),
            (Some(Number::Float(float)), None) => Some(self.implicit_float_to_int(float)?),
            (Some(Number::Float(float)), Some(string)) => {
                let int = scalar::string_to_int(string);
                if int as f64 != float {
                    self.deprecate_float_string(string)?;
                }
                Some(int)
            }
        })
    }
}
