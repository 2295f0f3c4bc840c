//! Arithmetic on ints and floats.

use opline_bytecode::BinaryOp;
use opline_heap::tag;
use opline_runtime::Value;

use super::{Kind, TMP, dereference, handler, need};

pub(crate) const ADD: u8 = BinaryOp::Add as u8;
pub(crate) const SUBTRACT: u8 = BinaryOp::Subtract as u8;
pub(crate) const MULTIPLY: u8 = BinaryOp::Multiply as u8;
pub(crate) const DIVIDE: u8 = BinaryOp::Divide as u8;
pub(crate) const MODULO: u8 = BinaryOp::Modulo as u8;
pub(crate) const SHIFT_LEFT: u8 = BinaryOp::ShiftLeft as u8;
pub(crate) const SHIFT_RIGHT: u8 = BinaryOp::ShiftRight as u8;
pub(crate) const BIT_AND: u8 = BinaryOp::BitAnd as u8;
pub(crate) const BIT_OR: u8 = BinaryOp::BitOr as u8;
pub(crate) const BIT_XOR: u8 = BinaryOp::BitXor as u8;
pub(crate) const SPACESHIP: u8 = BinaryOp::Spaceship as u8;

/// The result, if it is an int.
#[inline(always)]
fn on_ints<const OP: u8>(left: i64, right: i64) -> Option<i64> {
    match OP {
        ADD => left.checked_add(right),
        SUBTRACT => left.checked_sub(right),
        MULTIPLY => left.checked_mul(right),
        DIVIDE => left.checked_div(right).filter(|quotient| quotient * right == left),
        MODULO => left.checked_rem(right),
        SHIFT_LEFT => (0..64).contains(&right).then(|| left << right),
        SHIFT_RIGHT => (0..64).contains(&right).then(|| left >> right),
        BIT_AND => Some(left & right),
        BIT_OR => Some(left | right),
        BIT_XOR => Some(left ^ right),
        _ => Some(left.cmp(&right) as i64),
    }
}

#[inline(always)]
fn on_floats<const OP: u8>(left: &Value, right: &Value) -> Option<f64> {
    let (left, right) = (as_float(left)?, as_float(right)?);
    match OP {
        ADD => Some(left + right),
        SUBTRACT => Some(left - right),
        MULTIPLY => Some(left * right),
        DIVIDE => (right != 0.0).then(|| left / right),
        _ => None,
    }
}

#[inline(always)]
pub(crate) fn as_float(value: &Value) -> Option<f64> {
    match value.tag() {
        tag::FLOAT => Some(f64::from_bits(value.payload())),
        tag::INT => {
            std::hint::cold_path();
            Some(value.payload() as i64 as f64)
        }
        _ => None,
    }
}

handler! {
    /// Neither operand needs releasing when it is a number, so `TMP` stands for any slot.
    pub(crate) fn binary<OP: u8, A: Kind, B: Kind, R: Kind>(at) {
        let (left, right) = (&*at.cell::<A>(at.pc.a), &*at.cell::<B>(at.pc.b));
        if left.tag() == tag::INT && right.tag() == tag::INT {
            if let Some(int) = on_ints::<OP>(left.payload() as i64, right.payload() as i64) {
                return at.give::<R>(int);
            }
        } else if let Some(float) = on_floats::<OP>(left, right) {
            return at.give::<R>(float);
        }
        binary_through_references::<OP, R>(at.engine, at.frame, at.pc, left, right)
    }

    /// `a op= b`, where that keeps the type of `a`, so that no type declaration can object.
    pub(crate) fn update<OP: u8, A: Kind, B: Kind>(at) {
        let (target, operand) = (dereference(at.cell::<A>(at.pc.a)), dereference(at.cell::<B>(at.pc.b)));
        let payload = match target.as_int() {
            Some(left) => need!(at, operand.as_int().and_then(|right| on_ints::<OP>(left, right))) as u64,
            None => need!(at, on_floats::<OP>(target, operand)).to_bits(),
        };
        std::ptr::from_mut(target).cast::<u64>().write(payload);
        at.next()
    }

    /// Adds `b` to the int in `a`. `OUTCOME` is 0 for no result, 1 for the new value and 2 for the old.
    pub(crate) fn step<A: Kind, OUTCOME: u8>(at) {
        let target = dereference(at.cell::<A>(at.pc.a));
        let old = need!(at, target.as_int());
        let new = need!(at, old.checked_add(at.pc.b.into()));
        std::ptr::from_mut(target).cast::<i64>().write(new);
        if OUTCOME == 0 { at.next() } else { at.give::<TMP>(if OUTCOME == 1 { new } else { old }) }
    }

    pub(crate) fn to_int<A: Kind, R: Kind>(at) {
        let value = at.read::<A>(at.pc.a);
        let from_float = || value.as_float().filter(|&float| opline_scalar::float_fits_int(float)).map(|float| float as i64);
        let int = need!(at, value.as_int().or_else(from_float).or_else(|| value.as_string().map(|digits| opline_scalar::string_to_int(digits))));
        let operand = at.owned::<A>(at.pc.a);
        at.release_and_give::<R>(operand, int)
    }

    pub(crate) fn to_float<A: Kind, R: Kind>(at) {
        let float = need!(at, as_float(at.read::<A>(at.pc.a)));
        at.give::<R>(float)
    }
}

#[cold]
#[inline(never)]
unsafe extern "C" fn binary_through_references<const OP: u8, const R: Kind>(
    engine: &mut opline_runtime::Engine,
    frame: opline_runtime::Frame,
    pc: crate::code::Pc,
    left: *const Value,
    right: *const Value,
) -> crate::code::Resume {
    let at = super::At { engine, frame, pc, via: left.cast_mut() };
    let (left, right) = (dereference(left), dereference(right));
    if let Some(int) = left.as_int().zip(right.as_int()).and_then(|(left, right)| on_ints::<OP>(left, right)) {
        return at.give::<R>(int);
    }
    let float = need!(at, on_floats::<OP>(left, right));
    at.give::<R>(float)
}
