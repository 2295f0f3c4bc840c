//! PHP's operators on values of any type.

mod arithmetic;
mod compare;
mod increment;

pub(crate) use arithmetic::add_missing;
pub use compare::{identical_quickly, ordering_to_int};
use opline_bytecode::UnaryOp;

use crate::{BinaryOp, Engine, PhpResult, Str, Value, View, text, value_name};

impl Engine {
    /// The operands are not references.
    pub fn binary(&mut self, op: BinaryOp, left: &Value, right: &Value) -> PhpResult<Value> {
        Ok(match op {
            BinaryOp::Concat => {
                let (left, right) = (self.to_string(left)?, self.to_string(right)?);
                self.reserve_memory(left.len() + right.len())?;
                Str::concat(&[&left, &right]).into()
            }
            BinaryOp::LogicalXor => (self.to_bool(left)? != self.to_bool(right)?).into(),
            BinaryOp::Identical => self.identical(left, right)?.into(),
            BinaryOp::NotIdentical => (!self.identical(left, right)?).into(),
            BinaryOp::Equal => self.equal(left, right)?.into(),
            BinaryOp::NotEqual => (!self.equal(left, right)?).into(),
            BinaryOp::Less => self.compare(left, right)?.is_lt().into(),
            BinaryOp::LessOrEqual => self.compare(left, right)?.is_le().into(),
            BinaryOp::Spaceship => ordering_to_int(self.compare(left, right)?).into(),
            _ => self.arithmetic(op, left, right)?,
        })
    }

    /// The operand is not a reference.
    pub fn unary(&mut self, op: UnaryOp, value: &Value) -> PhpResult<Value> {
        Ok(match op {
            UnaryOp::Not => (!self.to_bool(value)?).into(),
            UnaryOp::ToBool => self.to_bool(value)?.into(),
            UnaryOp::ToInt => self.to_int(value)?.into(),
            UnaryOp::ToFloat => self.to_float(value)?.into(),
            UnaryOp::ToString => self.to_string(value)?.into(),
            UnaryOp::ToArray => self.to_array(value)?.into(),
            UnaryOp::ToObject => self.to_object(value)?.into(),
            UnaryOp::BitNot => match value.view() {
                View::Int(int) => (!int).into(),
                View::Float(float) => (!self.implicit_float_to_int(float)?).into(),
                View::String(string) => string.iter().map(|byte| !byte).collect::<Vec<u8>>().into(),
                _ => return Err(self.type_error(text!["Cannot perform bitwise not on ", value_name(value)])),
            },
        })
    }
}
