//! One value from many.

use std::cmp::Ordering;

use opline_runtime::{Array, BinaryOp, Engine, ObjectExt, PhpResult, Type, Value, View, text, type_name};
use opline_scalar::{Number, Numeric, parse_numeric};

#[inline]
pub(crate) fn min(engine: &mut Engine, value: &Value, values: &[Value]) -> PhpResult<Value> {
    extreme(engine, value, values, Ordering::Less)
}

#[inline]
pub(crate) fn max(engine: &mut Engine, value: &Value, values: &[Value]) -> PhpResult<Value> {
    extreme(engine, value, values, Ordering::Greater)
}

fn extreme(engine: &mut Engine, first: &Value, rest: &[Value], wanted: Ordering) -> PhpResult<Value> {
    if rest.is_empty() {
        let array = first.as_array().ok_or_else(|| engine.argument_type_mismatch(1, "array", first))?;
        let mut values = array.values();
        let mut best =
            values.next().ok_or_else(|| engine.argument_value_error(1, "must contain at least one element"))?;
        for value in values {
            if engine.compare(best, value)? == wanted.reverse() {
                best = value;
            }
        }
        return Ok(best.dereferenced());
    }
    let mut best = first;
    for value in rest {
        let order = match (value.as_number(), best.as_number()) {
            (Some(value), Some(best)) => value.compare(best),
            _ => Some(engine.compare(value, best)?),
        };
        if order == Some(wanted) {
            best = value;
        }
    }
    Ok(best.clone())
}

pub(crate) fn array_sum(engine: &mut Engine, array: &Array) -> PhpResult<Value> {
    fold(engine, array, BinaryOp::Add, Number::add)
}

pub(crate) fn array_product(engine: &mut Engine, array: &Array) -> PhpResult<Value> {
    fold(engine, array, BinaryOp::Multiply, Number::multiply)
}

#[inline]
fn fold(
    engine: &mut Engine,
    array: &Array,
    op: BinaryOp,
    apply: impl Fn(Number, Number) -> Number,
) -> PhpResult<Value> {
    let mut total = Number::Int((op == BinaryOp::Multiply).into());
    for value in array.values() {
        if let Some(number) = value.as_number() {
            total = apply(total, number);
        } else if let Some(number) = operand(engine, &value.plain(), op)? {
            total = apply(total, number);
        }
    }
    Ok(total.into())
}

/// `None` for a value that is skipped.
#[inline(never)]
fn operand(engine: &mut Engine, value: &Value, op: BinaryOp) -> PhpResult<Option<Number>> {
    let fallback = match value.view() {
        View::Array(_) => None,
        View::Object(object) => {
            let cast = object.class().handlers.cast.map_or(Ok(None), |cast| cast(engine, object, Type::Float))?;
            if let Some(number) = cast.and_then(|cast| cast.as_number()) {
                return Ok(Some(number));
            }
            None
        }
        View::Resource(resource) => Some(Number::Int(resource.id())),
        View::String(string) if matches!(parse_numeric(string), Numeric::No) => Some(Number::Int(0)),
        _ => return engine.numeric_operand(value),
    };
    let name = if op == BinaryOp::Add { "Addition" } else { "Multiplication" };
    engine.function_warning(text![name, " is not supported on type ", type_name(value)])?;
    Ok(fallback)
}
