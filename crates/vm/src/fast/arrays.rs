//! Reading, writing and building arrays.
//!
//! A constant string key is interned and never numeric, and its op guesses the key's position in `y`.

use opline_heap::{Shape, tag};
use opline_runtime::{Array, Key, Str, Type, Value};

use super::compare::truth;
use super::strings::Part;
use super::{At, CONST, CV, Kind, TMP, VIA, dereference, handler, need, null_cell, require, writable};
use crate::code::Pc;

/// As a key: a constant string.
pub(crate) const NAMED: Kind = 8;
/// As a key: `[]`.
pub(crate) const APPEND: Kind = 9;

/// In a fetch's `x`: a missing element reads as null.
pub(crate) const QUIET: usize = 1;
/// In a fetch's `x`: only an array will do.
pub(crate) const ARRAYS_ONLY: usize = 2;

/// What [`has`] asks, in `x`.
pub(crate) const IS_SET: usize = 0;
pub(crate) const IS_EMPTY: usize = 1;
pub(crate) const KEY_EXISTS: usize = 2;

#[inline(always)]
unsafe fn key_cell<'a, const B: Kind>(at: &At<'_>) -> &'a Value {
    if B == NAMED { &*at.cell::<CONST>(at.pc.b) } else { &*at.cell::<B>(at.pc.b) }
}

/// Finds an element without hashing or calling anything. `None` says nothing.
#[inline(always)]
unsafe fn find_quickly<const B: Kind>(array: &Array, key: &Value, pc: Pc) -> Option<*mut Value> {
    let found = if B == NAMED {
        array.get_guessed(pc.y.get() as u32, key.handle::<Str>())
    } else {
        array.cells().get(key.as_int().filter(|_| array.is_packed())? as usize).filter(|cell| !cell.is_undefined())
    };
    found.map(|cell| std::ptr::from_ref(cell).cast_mut())
}

/// The cell of a key that is an int or a string: null if it is missing.
#[inline(always)]
unsafe fn find<const B: Kind>(array: &Array, key: &Value, pc: Pc) -> Option<*mut Value> {
    let position = match B {
        NAMED => array.position_of(Key::String(key.handle())).inspect(|&position| pc.y.set(position as usize)),
        _ => array.position_of(Key::from_value(dereference(key))?),
    };
    Some(position.map_or(std::ptr::null_mut(), |position| array.cells().as_ptr().add(position as usize).cast_mut()))
}

/// The array in a cell, if it can be written in place.
#[inline(always)]
unsafe fn unshared<'a>(cell: *mut Value) -> Option<&'a Array> {
    let cell = dereference(cell);
    (cell.tag() == tag::ARRAY && cell.reference_count() == Some(1)).then(|| cell.handle())
}

/// The element to write, in an array that is separated, or made from nothing, as needed. With `ADDS`, a missing element
/// is added as null. Doing all that again would change nothing, so the op may still give up.
#[inline(never)]
unsafe fn element_to_write<const B: Kind, const ADDS: bool>(
    container: *mut Value,
    key: &Value,
    pc: Pc,
) -> Option<std::ptr::NonNull<Value>> {
    let key = if B == APPEND { None } else { Some(Key::from_value(dereference(key))?) };
    if ADDS && writable(container).is_some_and(|cell| cell.is_null()) {
        std::ptr::from_mut(dereference(container)).write(Array::new().into());
    }
    let array = dereference(container).as_array_mut()?;
    let cell = std::ptr::NonNull::from(match key {
        None => array.append()?,
        Some(key) if ADDS => array.entry(key),
        Some(key) => array.get_mut(key)?,
    });
    if B == NAMED {
        pc.y.set(cell.as_ptr().offset_from(array.cells().as_ptr()) as usize);
    }
    Some(cell)
}

/// A cell that holds a string of one byte, for a chain to read. It lives in the op's `y` and `z`.
#[inline(always)]
unsafe fn byte_cell(pc: Pc, byte: u8) -> *mut Value {
    let cell = pc.y.as_ptr().cast::<Value>();
    cell.write(Str::byte_value(byte));
    cell
}

handler! {
    /// `a[b]`
    pub(crate) fn fetch<A: Kind, B: Kind, R: Kind>(at) {
        if let Some(cell) = at.read::<A>(at.pc.a).as_array().and_then(|array| find_quickly::<B>(array, key_cell::<B>(&at), at.pc)) {
            if A != TMP {
                return at.give_cell::<R>(cell);
            }
            let (container, value) = (at.owned::<A>(at.pc.a), dereference(cell).clone());
            return at.release_and_give::<R>(container, value);
        }
        at.defer(fetch_slowly::<A, B, R>)
    }

    fn fetch_slowly<A: Kind, B: Kind, R: Kind>(at) {
        let (container, key) = (at.read::<A>(at.pc.a), key_cell::<B>(&at));
        let is_quiet = at.pc.x.get() & QUIET != 0;
        let mut cell = match (container.as_array(), container.as_string()) {
            (Some(array), _) => need!(at, find::<B>(array, key, at.pc)),
            (_, Some(string)) if at.pc.x.get() & ARRAYS_ONLY == 0 => {
                let offset = need!(at, dereference(key).as_int().filter(|&offset| offset >= 0));
                string.get(offset as usize).map_or(std::ptr::null_mut(), |&byte| byte_cell(at.pc, byte))
            }
            _ if container.is_null() && Key::from_value(key).is_some() => std::ptr::null_mut(),
            _ => return at.give_up(),
        };
        if cell.is_null() {
            require!(at, is_quiet);
            cell = null_cell();
        }
        if R == VIA {
            require!(at, B != TMP || !key.is_counted());
            return at.pass(cell);
        }
        let (container, value) = (at.owned::<A>(at.pc.a), dereference(cell).clone());
        drop(at.owned::<B>(at.pc.b));
        at.release_and_give::<R>(container, value)
    }

    /// `isset(a[b])` and its like.
    pub(crate) fn has<A: Kind, B: Kind, R: Kind>(at) {
        let (container, key, question) = (at.read::<A>(at.pc.a), key_cell::<B>(&at), at.pc.x.get());
        let element = match (container.as_array(), container.as_string()) {
            (Some(array), _) => need!(at, find_quickly::<B>(array, key, at.pc).or_else(|| find::<B>(array, key, at.pc))).as_ref(),
            (_, Some(string)) if question == IS_SET => {
                ((need!(at, key.as_int().filter(|&offset| offset >= 0)) as usize) < string.len()).then_some(&*container)
            }
            _ if question != KEY_EXISTS && container.is_null() && Key::from_value(key).is_some() => None,
            _ => return at.give_up(),
        };
        let answer = match question {
            IS_SET => element.is_some_and(|value| !dereference(value).is_null()),
            IS_EMPTY => !need!(at, element.map_or(Some(false), |value| truth(dereference(value)))),
            _ => element.is_some(),
        };
        let container = at.owned::<A>(at.pc.a);
        drop(at.owned::<B>(at.pc.b));
        at.release_and_decide::<R>(container, answer)
    }

    /// Passes on the cell of `a[b]` for writing. A temporary key is released by a later op.
    pub(crate) fn enter<A: Kind, B: Kind, ADDS: bool>(at) {
        match unshared(at.cell::<A>(at.pc.a)).and_then(|array| find_quickly::<B>(array, key_cell::<B>(&at), at.pc)) {
            Some(cell) => at.pass(cell),
            None => at.defer(enter_slowly::<A, B, ADDS>),
        }
    }

    fn enter_slowly<A: Kind, B: Kind, ADDS: bool>(at) {
        let cell = need!(at, element_to_write::<B, ADDS>(at.cell::<A>(at.pc.a), key_cell::<B>(&at), at.pc));
        at.pass(cell.as_ptr())
    }

    /// `a[b] = r`. A temporary key is released by a later op.
    pub(crate) fn store<A: Kind, B: Kind, V: Kind>(at) {
        if B != APPEND
            && let Some(cell) = unshared(at.cell::<A>(at.pc.a)).and_then(|array| find_quickly::<B>(array, key_cell::<B>(&at), at.pc))
            && !(*cell).is_reference()
            && (V != CV || !matches!((*at.slot(at.pc.r)).kind(), Type::Reference | Type::Undefined))
        {
            let old = (*cell).replace(need!(at, at.take::<V>(at.pc.r)));
            return at.release_and_next(old);
        }
        at.defer(store_slowly::<A, B, V>)
    }

    fn store_slowly<A: Kind, B: Kind, V: Kind>(at) {
        // Through a reference, the value may be an array on the very path that is being written.
        let source = &*at.cell::<V>(at.pc.r);
        require!(at, V != CV || !(source.is_undefined() || source.is_reference() && dereference(source).as_array().is_some()));
        let key = if B == APPEND { &*null_cell() } else { key_cell::<B>(&at) };
        let cell = need!(at, element_to_write::<B, true>(at.cell::<A>(at.pc.a), key, at.pc).and_then(|cell| writable(cell.as_ptr())));
        let old = cell.replace(need!(at, at.take::<V>(at.pc.r)));
        at.release_and_next(old)
    }

    /// `unset(a[b])`. A temporary key is released by a later op.
    pub(crate) fn remove<A: Kind, B: Kind>(at) {
        let key = need!(at, Key::from_value(dereference(key_cell::<B>(&at))));
        let removed = need!(at, dereference(at.cell::<A>(at.pc.a)).as_array_mut()).remove(key);
        at.release_and_next(removed.unwrap_or_default())
    }

    pub(crate) fn count<A: Kind, R: Kind>(at) {
        let (count, operand) = (need!(at, at.read::<A>(at.pc.a).as_array()).len(), at.owned::<A>(at.pc.a));
        at.release_and_give::<R>(operand, count)
    }

    /// An array of the `y` parts at `x`, with the keys of the shape at `z` if there is one.
    pub(crate) fn build<R: Kind>(at) {
        let parts = std::slice::from_raw_parts(at.pc.x.get() as *const Part, at.pc.y.get());
        require!(at, parts.iter().all(|part| part.kind != CV || !(*at.slot(part.offset)).is_undefined()));
        let array = assemble(at.frame.address(), at.pc, parts);
        at.give::<R>(array)
    }
}

#[inline(never)]
unsafe fn assemble(frame: *mut u8, pc: Pc, parts: &[Part]) -> Array {
    let value = |index: usize| {
        let part = parts.get_unchecked(index);
        let cell =
            (if part.kind == CONST { pc.0 as *mut u8 } else { frame }).offset(part.offset as isize).cast::<Value>();
        if part.kind == CV { dereference(cell).clone() } else { cell.read() }
    };
    match (pc.z.get() as *const Shape).as_ref() {
        Some(shape) => shape.build(value),
        None => Array::list_from_fn(parts.len(), value),
    }
}
