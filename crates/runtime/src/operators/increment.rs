//! `++` and `--`.

use opline_scalar::{self as scalar, Number, Numeric};

use crate::{BinaryOp, Engine, ObjectExt, PhpResult, Value, View, text, type_name, value_name};

impl Engine {
    /// The value after `++`, or after `--`. It is not a reference.
    pub fn step(&mut self, value: &Value, up: bool) -> PhpResult<Value> {
        let one = Number::Int(if up { 1 } else { -1 });
        let verb = if up { "Increment" } else { "Decrement" };
        if let Some(number) = value.as_number() {
            return Ok(number.add(one).into());
        }
        match value.view() {
            View::Undefined | View::Null if up => Ok(1.into()),
            View::Undefined | View::Null | View::Bool(_) => {
                let ending = " has no effect, this will change in the next major version of PHP";
                self.warn(text![verb, " on type ", type_name(value), ending])?;
                Ok(if value.is_null() { Value::NULL } else { value.clone() })
            }
            View::String(string) => match scalar::parse_numeric(string) {
                Numeric::Whole(number) => Ok(number.add(one).into()),
                _ if up => {
                    self.deprecate("Increment on non-numeric string is deprecated, use str_increment() instead")?;
                    Ok(scalar::increment_string(string).into())
                }
                _ if string.is_empty() => {
                    self.deprecate("Decrement on empty string is deprecated as non-numeric").map(|()| one.into())
                }
                _ => self
                    .deprecate("Decrement on non-numeric string has no effect and is deprecated")
                    .map(|()| value.clone()),
            },
            View::Object(object) if object.class().handlers.operate.is_some() => {
                self.binary(if up { BinaryOp::Add } else { BinaryOp::Subtract }, value, &1.into())
            }
            _ => Err(self.type_error(text!["Cannot ", verb.to_lowercase(), " ", value_name(value)])),
        }
    }
}
