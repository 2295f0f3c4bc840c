//! Comparisons and other tests, fused with the branch that uses them.

use opline_bytecode::BinaryOp;
use opline_heap::tag;
use opline_runtime::operators::identical_quickly;
use opline_runtime::{Engine, Frame, ObjectExt, Type, Value, View};

use super::arithmetic::as_float;
use super::{At, Kind, TMP, dereference, handler, need, require, tag_is_in};
use crate::code::{Pc, Resume};

pub(crate) const LESS: u8 = BinaryOp::Less as u8;
pub(crate) const LESS_OR_EQUAL: u8 = BinaryOp::LessOrEqual as u8;
pub(crate) const EQUAL: u8 = BinaryOp::Equal as u8;
pub(crate) const IDENTICAL: u8 = BinaryOp::Identical as u8;

/// In `x`: which operands the op must release.
pub(crate) const OWNS_LEFT: usize = 1;
pub(crate) const OWNS_RIGHT: usize = 2;

#[inline(always)]
fn holds<const OP: u8, T: PartialOrd>(left: T, right: T) -> bool {
    match OP {
        LESS => left < right,
        LESS_OR_EQUAL => left <= right,
        _ => left == right,
    }
}

/// The outcome for operands that need no conversion and no engine.
#[inline(always)]
fn compare_plainly<const OP: u8>(left: &Value, right: &Value) -> Option<bool> {
    match (left.view(), right.view()) {
        _ if OP == IDENTICAL => identical_quickly(left, right),
        (View::Int(left), View::Int(right)) => Some(holds::<OP, _>(left, right)),
        (View::String(left), View::String(right)) if OP == EQUAL && (right.first() > Some(&b'9') || left.is(right)) => {
            Some(left == right)
        }
        (View::String(left), View::String(right)) => {
            Some(holds::<OP, _>(opline_scalar::compare_strings_loosely(left, right), std::cmp::Ordering::Equal))
        }
        _ => as_float(left).zip(as_float(right)).map(|(left, right)| holds::<OP, _>(left, right)),
    }
}

/// A value's truth, unless that may warn or run code.
#[inline(always)]
pub fn truth(value: &Value) -> Option<bool> {
    match value.view() {
        View::Null => Some(false),
        View::Bool(flag) => Some(flag),
        View::Int(int) => Some(int != 0),
        View::String(string) => Some(string.len() > 1 || string.first().is_some_and(|&byte| byte != b'0')),
        View::Array(array) => Some(!array.is_empty()),
        View::Object(object) => object.class().handlers.cast.is_none().then_some(true),
        View::Float(float) => (!float.is_nan()).then_some(float != 0.0),
        _ => None,
    }
}

handler! {
    /// `TMP` stands for any slot, and `x` says which to release. With `NOT`, the outcome is negated.
    pub(crate) fn compare<OP: u8, NOT: bool, A: Kind, B: Kind, R: Kind>(at) {
        let (left, right) = (&*at.cell::<A>(at.pc.a), &*at.cell::<B>(at.pc.b));
        if left.tag() == tag::INT && right.tag() == tag::INT {
            return at.decide::<R>(holds::<OP, _>(left.payload() as i64, right.payload() as i64) != NOT);
        }
        if OP != IDENTICAL {
            if let Some((left, right)) = as_float(left).zip(as_float(right)) {
                return at.decide::<R>(holds::<OP, _>(left, right) != NOT);
            }
        } else if at.pc.x.get() == 0 || at.pc.x.get() == OWNS_LEFT && !left.is_counted() {
            let is_same = left.payload() == right.payload();
            let is_settled = match (left.as_string(), right.as_string()) {
                (Some(left), Some(right)) => is_same || left.len() != right.len() || left.first() != right.first(),
                _ => left.tag() == tag::OBJECT && right.tag() == tag::OBJECT,
            };
            if is_settled {
                return at.decide::<R>(is_same != NOT);
            }
        }
        let (left, right) = (at.cell::<A>(at.pc.a), at.cell::<B>(at.pc.b));
        compare_anything::<OP, NOT, R>(at.engine, at.frame, at.pc, left, right)
    }

    /// Whether the tag is among those in `x`: `=== null`, `is_int`, `isset`. With `y`, an undefined operand is null.
    pub(crate) fn has_type<A: Kind, R: Kind>(at) {
        let value = at.read::<A>(at.pc.a);
        require!(at, A == TMP || !value.is_undefined() || at.pc.y.get() != 0);
        let (truth, operand) = (tag_is_in(at.pc.x.get(), value), at.owned::<A>(at.pc.a));
        at.release_and_decide::<R>(operand, truth)
    }

    /// A value's truth, or with `NOT` its opposite.
    pub(crate) fn test<NOT: bool, A: Kind, R: Kind>(at) {
        let value = &*at.cell::<A>(at.pc.a);
        if value.tag() == tag::TRUE {
            return at.decide::<R>(!NOT);
        }
        if matches!(value.tag(), tag::FALSE | tag::NULL) {
            return at.decide::<R>(NOT);
        }
        let (truth, operand) = (need!(at, truth(at.read::<A>(at.pc.a))), at.owned::<A>(at.pc.a));
        at.release_and_decide::<R>(operand, truth != NOT)
    }
}

#[inline(never)]
unsafe extern "C" fn compare_anything<const OP: u8, const NOT: bool, const R: Kind>(
    engine: &mut Engine,
    frame: Frame,
    pc: Pc,
    left: *mut Value,
    right: *mut Value,
) -> Resume {
    let at = At { engine, frame, pc, via: left };
    let truth = need!(at, compare_plainly::<OP>(dereference(left), dereference(right)));
    if pc.x.get() == OWNS_LEFT | OWNS_RIGHT {
        // Only the last release may pause at a destructor, since only it is followed by a poll.
        if (*left).kind() == Type::String {
            left.drop_in_place();
        } else {
            require!(at, (*left).release_quickly());
        }
    }
    let owned = match pc.x.get() {
        0 => Value::NULL,
        OWNS_LEFT => left.read(),
        _ => right.read(),
    };
    at.release_and_decide::<R>(owned, truth != NOT)
}
