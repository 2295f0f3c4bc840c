//! `BcMath\Number`.

use std::cmp::Ordering;

use opline_runtime::builtin::Arguments;
use opline_runtime::operators::ordering_to_int;
use opline_runtime::{Array, BinaryOp, Engine, Handlers, Object, Payload, PhpResult, Thrown, Type, Value, View, text};

use crate::decimal::{Decimal, NEGATIVE, mode_name};
use crate::functions::{checked_scale, parse_argument};

/// How many more decimals a result may get when it is not exact.
const EXPANSION: usize = 10;

pub(crate) const NUMBER_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Held(None))),
    clone: Some(|engine, source, copy| held(engine, source).and_then(|number| initialise(engine, copy, number))),
    claims_property: Some(|_, _, name| matches!(&**name, b"value" | b"scale")),
    read_property: Some(|engine, this, name, mode| match fields(engine, this)?.get(name) {
        Some(_) if mode.writes() => Err(read_only(engine, "modify", name)),
        found => Ok(found.cloned()),
    }),
    has_property: Some(|engine, this, name, presence| {
        fields(engine, this)?.get(name).map(|value| presence.holds_for(engine, value)).transpose()
    }),
    write_property: Some(|engine, this, name, _| {
        fields(engine, this)?.get(name).map(|_| Err(read_only(engine, "modify", name))).transpose()
    }),
    unset_property: Some(|engine, this, name| {
        fields(engine, this)?.get(name).map(|_| Err(read_only(engine, "unset", name))).transpose()
    }),
    properties: Some(|engine, this, _| fields(engine, this).map(Some)),
    cast: Some(|engine, this, target| {
        (target == Type::True).then(|| Ok((!held(engine, this)?.is_zero()).into())).transpose()
    }),
    compare: Some(|engine, left, right| {
        if left.is_null() || right.is_null() || left.as_bool().or(right.as_bool()).is_some() {
            return Ok(None);
        }
        let pair = operand(engine, left)?.flatten().zip(operand(engine, right)?.flatten());
        Ok(Some(pair.map_or(Ordering::Greater, |(left, right)| left.compare(&right, usize::MAX))))
    }),
    operate: Some(|engine, op, left, right| {
        let Some((left, right)) = operand(engine, left)?.zip(operand(engine, right)?) else { return Ok(None) };
        let mut require = |operand: Option<Decimal>, side| {
            operand.ok_or_else(|| {
                engine.throw("ValueError", text![side, " string operand cannot be converted to BcMath\\Number"])
            })
        };
        let (left, right) = (require(left, "Left")?, require(right, "Right")?);
        let result = operate(engine, op, &left, &right, None, |engine, complaint| {
            engine.throw("ValueError", text!["exponent ", complaint])
        })?;
        result.map(|result| wrap(engine, result).map(Value::from)).transpose()
    }),
    refuses_dynamic_properties: true,
    ..Handlers::ORDINARY
};

struct Held(Option<Decimal>);

impl Payload for Held {}

fn held(engine: &mut Engine, this: &Object) -> PhpResult<Decimal> {
    let number = this.payload::<Held>(engine).and_then(|held| held.0.clone());
    number
        .ok_or_else(|| engine.error("Typed property BcMath\\Number::$value must not be accessed before initialization"))
}

fn wrap(engine: &mut Engine, number: Decimal) -> PhpResult<Object> {
    let class = engine.builtin_class("BcMath\\Number")?;
    engine.allocate_object_with(class, Held(Some(number)))
}

fn read_only(engine: &mut Engine, action: &str, name: &[u8]) -> Thrown {
    engine.error(text!["Cannot ", action, " readonly property BcMath\\Number::$", name])
}

fn initialise(engine: &mut Engine, this: &Object, number: Decimal) -> PhpResult<()> {
    match this.payload_mut::<Held>(engine) {
        Some(held @ Held(None)) => held.0 = Some(number),
        _ => return Err(read_only(engine, "modify", b"value")),
    }
    Ok(())
}

fn fields(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let mut fields = serialize(engine, this)?;
    fields.set_named("scale", held(engine, this)?.scale);
    Ok(fields)
}

/// The outer `None` is for a type that is not supported, the inner for a string that is no number.
fn operand(engine: &mut Engine, value: &Value) -> PhpResult<Option<Option<Decimal>>> {
    Ok(match value.view() {
        View::Int(int) => Some(Some(int.into())),
        View::Bool(flag) => Some(Some(i64::from(flag).into())),
        View::Float(float) => Some(Some(engine.implicit_float_to_int(float)?.into())),
        View::String(text) => Some(Decimal::parse(text)),
        View::Object(object) => object.payload::<Held>(engine).map(|held| held.0.clone()),
        _ => None,
    })
}

fn argument(engine: &mut Engine, value: &Value, number: u32) -> PhpResult<Decimal> {
    match value.view() {
        View::Object(object) => held(engine, object),
        View::String(text) => parse_argument(engine, text, number),
        _ => Ok(value.as_int().unwrap_or(0).into()),
    }
}

fn scale_argument(engine: &mut Engine, scale: Option<i64>, number: u32) -> PhpResult<Option<usize>> {
    let scale = scale.map(|scale| checked_scale(engine, scale, number)).transpose()?;
    engine.reserve_memory(scale.unwrap_or(0)).map(|()| scale)
}

/// Gives a result the scale that was asked for, or else takes back what the expansion did not need.
fn settle(result: Decimal, scale: Option<usize>, least: usize) -> Decimal {
    match scale {
        Some(scale) => result.rescaled(scale),
        None => result.trimmed(least),
    }
}

fn operate(
    engine: &mut Engine,
    op: BinaryOp,
    left: &Decimal,
    right: &Decimal,
    scale: Option<usize>,
    refuse_exponent: fn(&mut Engine, &str) -> Thrown,
) -> PhpResult<Option<Decimal>> {
    let expanded = scale.unwrap_or(left.scale + EXPANSION);
    let (result, least) = match op {
        BinaryOp::Add => (left.add(right), usize::MAX),
        BinaryOp::Subtract => (left.subtract(right), usize::MAX),
        BinaryOp::Multiply => (left.multiply(right), usize::MAX),
        BinaryOp::Modulo => (left.remainder(engine, right)?, usize::MAX),
        BinaryOp::Divide => (left.divide(engine, right, expanded)?, left.scale),
        BinaryOp::Power => {
            let exponent = right.as_exponent().map_err(|complaint| refuse_exponent(engine, complaint))?;
            (left.power(engine, exponent, expanded)?, if exponent < 0 { left.scale } else { usize::MAX })
        }
        _ => return Ok(None),
    };
    Ok(Some(settle(result, scale, least)))
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, number: &Value) -> PhpResult<()> {
    argument(engine, number, 1).and_then(|number| initialise(engine, this, number))
}

/// The operation that the running method is named for.
pub(crate) fn operate_by_name(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    other: &Value,
    scale: Option<i64>,
) -> PhpResult<Option<Object>> {
    let op = match &*arguments.frame().function().name {
        b"add" => BinaryOp::Add,
        b"sub" => BinaryOp::Subtract,
        b"mul" => BinaryOp::Multiply,
        b"div" => BinaryOp::Divide,
        b"mod" => BinaryOp::Modulo,
        _ => BinaryOp::Power,
    };
    let (left, right, scale) = (held(engine, this)?, argument(engine, other, 1)?, scale_argument(engine, scale, 2)?);
    let result = operate(engine, op, &left, &right, scale, |engine, complaint| {
        engine.argument_value_error(1, text!["exponent ", complaint])
    })?;
    result.map(|result| wrap(engine, result)).transpose()
}

pub(crate) fn divmod(engine: &mut Engine, this: &Object, other: &Value, scale: Option<i64>) -> PhpResult<Array> {
    let (left, right, scale) = (held(engine, this)?, argument(engine, other, 1)?, scale_argument(engine, scale, 2)?);
    let parts = [left.divide(engine, &right, 0)?, settle(left.remainder(engine, &right)?, scale, usize::MAX)];
    parts.into_iter().map(|part| wrap(engine, part)).collect()
}

pub(crate) fn powmod(
    engine: &mut Engine,
    this: &Object,
    exponent: &Value,
    modulus: &Value,
    scale: Option<i64>,
) -> PhpResult<Object> {
    let operands = [held(engine, this)?, argument(engine, exponent, 1)?, argument(engine, modulus, 2)?];
    let scale = scale_argument(engine, scale, 3)?;
    match Decimal::modular_power(engine, operands.each_ref())? {
        Ok(result) => wrap(engine, settle(result, scale, 0)),
        Err((0, complaint)) => Err(engine.throw("ValueError", text!["Base number ", complaint])),
        Err((index, complaint)) => Err(engine.argument_value_error(index as u32, complaint)),
    }
}

pub(crate) fn sqrt(engine: &mut Engine, this: &Object, scale: Option<i64>) -> PhpResult<Object> {
    let (number, scale) = (held(engine, this)?, scale_argument(engine, scale, 1)?);
    let root = number.square_root(scale.unwrap_or(number.scale + EXPANSION));
    let root = root.ok_or_else(|| engine.throw("ValueError", text!["Base number ", NEGATIVE]))?;
    wrap(engine, settle(root, scale, number.scale))
}

fn rounded(engine: &mut Engine, this: &Object, precision: i64, mode: &[u8]) -> PhpResult<Object> {
    held(engine, this)?.round(engine, precision, mode).and_then(|rounded| wrap(engine, rounded))
}

pub(crate) fn floor(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    rounded(engine, this, 0, b"NegativeInfinity")
}

pub(crate) fn ceil(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    rounded(engine, this, 0, b"PositiveInfinity")
}

pub(crate) fn round(engine: &mut Engine, this: &Object, precision: i64, mode: &Object) -> PhpResult<Object> {
    rounded(engine, this, precision, &mode_name(mode))
}

pub(crate) fn compare(engine: &mut Engine, this: &Object, other: &Value, scale: Option<i64>) -> PhpResult<i64> {
    let (right, scale) = (argument(engine, other, 1)?, scale_argument(engine, scale, 2)?);
    Ok(ordering_to_int(held(engine, this)?.compare(&right, scale.unwrap_or(usize::MAX))))
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<String> {
    held(engine, this).map(|number| number.format(number.scale))
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let mut data = Array::new();
    data.set_named("value", to_string(engine, this)?);
    Ok(data)
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    let text = data.get_named("value").and_then(Value::as_string).filter(|text| !text.is_empty());
    match text.and_then(|text| Decimal::parse(text)) {
        Some(number) => initialise(engine, this, number),
        None => Err(engine.throw("Exception", "Invalid serialization data for BcMath\\Number object")),
    }
}
