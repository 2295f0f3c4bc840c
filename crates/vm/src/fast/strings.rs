//! Building strings.

use std::mem::MaybeUninit;

use opline_heap::tag;
use opline_runtime::{Str, Value, heap};

use super::{CONST, CV, Kind, TMP, dereference, handler, need};

/// Sizes below this are left to the allocator's own watch on the memory limit.
const UNCHECKED_BYTES: usize = 1 << 20;
pub const MOST_PARTS: usize = 16;

/// The bytes of a value that converts with no setting and no warning.
#[inline(always)]
fn bytes<'a>(value: &'a Value, digits: &'a mut itoa::Buffer) -> Option<&'a [u8]> {
    value.as_string().map(Str::as_bytes).or_else(|| match value.tag() {
        tag::INT => Some(digits.format(value.payload() as i64).as_bytes()),
        tag::NULL | tag::FALSE => Some(b""),
        tag::TRUE => Some(b"1"),
        _ => None,
    })
}

#[inline(always)]
fn fits(length: usize) -> Option<()> {
    (length < UNCHECKED_BYTES || heap::can_allocate(length)).then_some(())
}

/// One of an op's many operands: a byte offset, and how it is read.
pub(crate) struct Part {
    pub offset: i32,
    pub kind: Kind,
}

// These are apart from their handlers because a handler whose locals are borrowed cannot end in a jump.

/// Joins strings or ints. With `owns_left`, success consumes the left one.
///
/// # Safety
/// Both cells are valid.
#[inline(never)]
pub unsafe fn concatenate(left: *mut Value, owns_left: bool, right: *const Value) -> Option<Str> {
    let (mut left_digits, mut right_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
    let tail = bytes(&*right, &mut right_digits)?;
    if owns_left && (*left).tag() == tag::STRING {
        fits((*left).as_string()?.len() + tail.len())?;
        let mut joined = left.read().into_string().ok()?;
        joined.append(tail);
        return Some(joined);
    }
    let head = bytes(&*left, &mut left_digits)?;
    fits(head.len() + tail.len()).map(|()| Str::concat(&[head, tail]))
}

/// `.=` of a string or an int to a string.
///
/// # Safety
/// Both cells are valid.
#[inline(never)]
pub unsafe fn append_to(target: *mut Value, tail: *const Value) -> Option<()> {
    let mut digits = itoa::Buffer::new();
    let bytes = bytes(&*tail, &mut digits).filter(|_| !std::ptr::eq(target, tail))?;
    fits((*target).as_string()?.len() + bytes.len())?;
    (*target).as_string_mut().map(|string| string.append(bytes))
}

/// Joins at most [`MOST_PARTS`] strings or ints.
#[inline(always)]
pub fn join_values<'a>(values: impl Iterator<Item = &'a Value>) -> Option<Str> {
    let mut digits = [const { MaybeUninit::<itoa::Buffer>::uninit() }; MOST_PARTS];
    let mut pieces = [const { MaybeUninit::<&[u8]>::uninit() }; MOST_PARTS];
    let (mut length, mut count) = (0, 0);
    for ((value, piece), digits) in values.zip(&mut pieces).zip(&mut digits) {
        length += piece.write(bytes(value, digits.write(itoa::Buffer::new()))?).len();
        count += 1;
    }
    fits(length)?;
    // SAFETY: so many pieces were just written.
    Some(Str::concat(unsafe { pieces[..count].assume_init_ref() }))
}

#[inline(never)]
unsafe fn join(frame: *mut u8, op: *const u8, parts: &[Part]) -> Option<Str> {
    let cell = |part: &Part| {
        (if part.kind == CONST { op.cast_mut() } else { frame }).offset(part.offset as isize).cast::<Value>()
    };
    let joined = join_values(parts.iter().map(|part| &*dereference(cell(part))))?;
    parts.iter().filter(|part| part.kind == TMP).for_each(|part| cell(part).drop_in_place());
    Some(joined)
}

handler! {
    pub(crate) fn concat<A: Kind, B: Kind, R: Kind>(at) {
        // `$s = $s . …` grows in place, as `.=` does.
        if A == CV && R == CV && at.pc.a == at.pc.r && append_to(at.slot(at.pc.a), at.read::<B>(at.pc.b)).is_some() {
            let operand = at.owned::<B>(at.pc.b);
            return at.release_and_next(operand);
        }
        let joined = need!(at, concatenate(at.read::<A>(at.pc.a), A == TMP, at.read::<B>(at.pc.b)));
        drop(at.owned::<B>(at.pc.b));
        at.give::<R>(joined)
    }

    /// `a .= b`, where `a` is a string already.
    pub(crate) fn append<A: Kind, B: Kind>(at) {
        need!(at, append_to(dereference(at.cell::<A>(at.pc.a)), at.read::<B>(at.pc.b)));
        let operand = at.owned::<B>(at.pc.b);
        at.release_and_next(operand)
    }

    /// Joins the `y` parts at `x`.
    pub(crate) fn interpolate<R: Kind>(at) {
        let parts = std::slice::from_raw_parts(at.pc.x.get() as *const Part, at.pc.y.get());
        let joined = need!(at, join(at.frame.address(), at.pc.0.cast(), parts));
        at.give::<R>(joined)
    }

    pub(crate) fn to_string<A: Kind, R: Kind>(at) {
        let value = at.read::<A>(at.pc.a);
        let string = match value.as_int() {
            Some(int) => Str::from_int(int).into(),
            None => need!(at, value.as_string().and_then(|_| at.take::<A>(at.pc.a))),
        };
        at.give::<R>(string)
    }

    pub(crate) fn length<A: Kind, R: Kind>(at) {
        let (length, operand) = (need!(at, at.read::<A>(at.pc.a).as_string()).len(), at.owned::<A>(at.pc.a));
        at.release_and_give::<R>(operand, length)
    }

    /// `ord` of a string of one byte.
    pub(crate) fn ordinal<A: Kind, R: Kind>(at) {
        let &[byte] = need!(at, at.read::<A>(at.pc.a).as_string()).as_bytes() else { return at.give_up() };
        let operand = at.owned::<A>(at.pc.a);
        at.release_and_give::<R>(operand, i64::from(byte))
    }
}
