//! The handlers of lowered ops: fast paths that complete the common case, or give up before changing anything.
//!
//! Handlers are specialised by where each operand is and where the result goes. A read whose result is used at once
//! does not copy it: it passes the cell to the next op, which is then *chained* to it. If any op of a chain gives up,
//! the whole chain is executed again from the stored form.

pub(crate) mod arithmetic;
pub(crate) mod arrays;
pub(crate) mod calls;
pub(crate) mod compare;
pub(crate) mod control;
pub(crate) mod objects;
pub(crate) mod strings;
pub(crate) mod variables;

use std::mem::ManuallyDrop;

use opline_bytecode::{Instruction, Operand};
use opline_heap::tag;
use opline_runtime::{Engine, Frame, Value};

use crate::code::{Code, Pc, Resume};
use crate::dispatch::{go, go_polling, interpret, loop_slowly, must_poll};

/// Where an operand is, or where a result goes.
pub(crate) type Kind = u8;
/// A borrowed slot. As a result: assigned to, as a variable.
pub(crate) const CV: Kind = 0;
/// A slot whose value the op takes over. As a result: a slot that holds nothing.
pub(crate) const TMP: Kind = 1;
pub(crate) const CONST: Kind = 2;
/// The cell passed along a chain.
pub(crate) const VIA: Kind = 3;
/// `$this` in a method, which is known to be an instance of its class.
pub(crate) const THIS: Kind = 4;
/// As a result: jumps forward by `r` if it is true.
pub(crate) const IF_TRUE: Kind = 5;
pub(crate) const IF_FALSE: Kind = 6;
/// As a result: jumps back if it is true, counting down in `z`.
pub(crate) const LOOP: Kind = 7;

/// Declares a handler, whose body ends by going on to another op.
macro_rules! handler {
    ($($(#[$doc:meta])* $visibility:vis fn $name:ident $(<$($parameter:ident: $type:ty),*>)? ($at:ident) $body:block)*) => {$(
        $(#[$doc])*
        #[inline(never)]
        $visibility unsafe extern "C" fn $name $(<$(const $parameter: $type),*>)? (
            engine: &mut opline_runtime::Engine,
            frame: opline_runtime::Frame,
            pc: $crate::code::Pc,
            via: *mut opline_runtime::Value,
        ) -> $crate::code::Resume {
            let $at = $crate::fast::At { engine, frame, pc, via };
            $body
        }
    )*};
}

/// Unwraps an option, or gives up.
macro_rules! need {
    ($at:ident, $option:expr) => {
        match $option {
            Some(found) => found,
            None => return $at.give_up(),
        }
    };
}

/// Gives up unless a condition holds.
macro_rules! require {
    ($at:ident, $condition:expr) => {
        let holds: bool = $condition;
        if !holds {
            return $at.give_up();
        }
    };
}

pub(crate) use {handler, need, require};

/// A handler's arguments, which live in registers.
pub(crate) struct At<'a> {
    pub engine: &'a mut Engine,
    pub frame: Frame,
    pub pc: Pc,
    pub via: *mut Value,
}

/// What a quiet read of something missing finds.
#[inline(always)]
pub(crate) fn null_cell() -> *mut Value {
    static NULL: [u64; 2] = [0, tag::NULL as u64];
    NULL.as_ptr().cast_mut().cast()
}

#[inline(always)]
pub(crate) unsafe fn dereference<'a>(cell: *const Value) -> &'a mut Value {
    match (*cell).as_reference() {
        Some(reference) => {
            std::hint::cold_path();
            &mut *reference.cell()
        }
        None => &mut *cell.cast_mut(),
    }
}

/// The cell that a write reaches, unless typed properties constrain it through a reference.
#[inline(always)]
pub(crate) unsafe fn writable<'a>(cell: *mut Value) -> Option<&'a mut Value> {
    match (*cell).as_reference() {
        Some(reference) => (!reference.is_typed()).then(|| &mut *reference.cell()),
        None => Some(&mut *cell),
    }
}

#[inline(always)]
pub(crate) fn tag_is_in(mask: usize, value: &Value) -> bool {
    mask as u32 >> (value.tag() & 31) & 1 != 0
}

impl At<'_> {
    #[inline(always)]
    pub unsafe fn slot(&self, offset: i32) -> *mut Value {
        self.frame.address().offset(offset as isize).cast()
    }

    #[inline(always)]
    pub unsafe fn cell<const K: Kind>(&self, offset: i32) -> *mut Value {
        match K {
            CONST => self.pc.offset(offset).0.cast_mut().cast(),
            VIA => self.via,
            THIS => self.slot(0),
            _ => self.slot(offset),
        }
    }

    /// An operand, through any reference. It may be undefined.
    #[inline(always)]
    pub unsafe fn read<'v, const K: Kind>(&self, offset: i32) -> &'v mut Value {
        if K == CV || K == VIA { dereference(self.cell::<K>(offset)) } else { &mut *self.cell::<K>(offset) }
    }

    /// An operand's value, if it is defined: moved from a temporary, or else copied.
    #[inline(always)]
    pub unsafe fn take<const K: Kind>(&self, offset: i32) -> Option<Value> {
        let value = self.read::<K>(offset);
        if K == TMP || K == CONST {
            Some(std::ptr::read(value))
        } else {
            (!value.is_undefined()).then(|| value.clone())
        }
    }

    /// What the op must release of an operand: a temporary's value, or else nothing.
    #[inline(always)]
    pub unsafe fn owned<const K: Kind>(&self, offset: i32) -> Value {
        if K == TMP { self.slot(offset).read() } else { Value::NULL }
    }

    #[inline(always)]
    pub unsafe fn give_up(self) -> Resume {
        std::hint::cold_path();
        crate::dispatch::slow(self.engine, self.frame, self.pc, self.via)
    }

    /// Hands the same op to another handler.
    #[inline(always)]
    pub unsafe fn defer(self, handler: crate::code::Handler) -> Resume {
        handler(self.engine, self.frame, self.pc, self.via)
    }

    #[inline(always)]
    pub unsafe fn next(self) -> Resume {
        go(self.engine, self.frame, self.pc.next())
    }

    #[inline(always)]
    pub unsafe fn jump(self) -> Resume {
        go(self.engine, self.frame, self.pc.offset(self.pc.r))
    }

    /// Goes on after something that may have freed an object.
    #[inline(always)]
    pub unsafe fn next_polling(self) -> Resume {
        go_polling(self.engine, self.frame, self.pc, self.pc.next())
    }

    /// Passes a cell to the next op.
    #[inline(always)]
    pub unsafe fn pass(self, cell: *mut Value) -> Resume {
        let next = self.pc.next();
        next.handler.get()(self.engine, self.frame, next, cell)
    }

    /// Releases a value and goes on. Anything more than lowering a count happens out of line, so that handlers call
    /// nothing and need no stack frame.
    #[inline(always)]
    pub unsafe fn release_and_next(self, value: Value) -> Resume {
        let value = ManuallyDrop::new(value);
        if value.release_quickly() {
            self.next()
        } else {
            release_slowly(self.engine, self.frame, self.pc, self.pc.next(), value.payload(), value.tag())
        }
    }

    /// Delivers a result to `r`.
    #[inline(always)]
    pub unsafe fn give<const R: Kind>(self, value: impl Into<Value>) -> Resume {
        let (value, target) = (ManuallyDrop::new(value.into()), self.slot(self.pc.r));
        if R == CV && (*target).is_counted() {
            return assign_over_counted(self.engine, self.frame, self.pc, value.payload(), value.tag());
        }
        target.write(ManuallyDrop::into_inner(value));
        self.next()
    }

    /// Delivers what is in a cell, or passes the cell itself.
    #[inline(always)]
    pub unsafe fn give_cell<const R: Kind>(self, cell: *mut Value) -> Resume {
        if R == VIA { self.pass(cell) } else { self.give::<R>(dereference(cell).clone()) }
    }

    /// Releases an operand, then delivers a result.
    #[inline(always)]
    pub unsafe fn release_and_give<const R: Kind>(self, operand: Value, value: impl Into<Value>) -> Resume {
        let (operand, value) = (ManuallyDrop::new(operand), value.into());
        if operand.release_quickly() {
            return self.give::<R>(value);
        }
        if R == CV {
            drop(ManuallyDrop::into_inner(operand));
            let value = ManuallyDrop::new(value);
            return assign_over_counted(self.engine, self.frame, self.pc, value.payload(), value.tag());
        }
        self.slot(self.pc.r).write(value);
        release_slowly(self.engine, self.frame, self.pc, self.pc.next(), operand.payload(), operand.tag())
    }

    #[inline(always)]
    pub unsafe fn jump_back(self) -> Resume {
        self.pc.z.set(self.pc.z.get() - 1);
        if self.pc.z.get() == 0 || must_poll() {
            loop_slowly(self.engine, self.frame, self.pc, self.pc.offset(self.pc.r))
        } else {
            self.jump()
        }
    }

    /// Delivers a bool, or branches on it.
    #[inline(always)]
    pub unsafe fn decide<const R: Kind>(self, truth: bool) -> Resume {
        match R {
            LOOP if truth => self.jump_back(),
            IF_TRUE | IF_FALSE if truth == (R == IF_TRUE) => {
                // Two separate jumps are predicted better than one to a selected target.
                std::arch::asm!("", options(nomem, nostack, preserves_flags));
                self.jump()
            }
            LOOP | IF_TRUE | IF_FALSE => self.next(),
            _ => self.give::<R>(truth),
        }
    }

    /// Releases an operand, then decides.
    #[inline(always)]
    pub unsafe fn release_and_decide<const R: Kind>(self, operand: Value, truth: bool) -> Resume {
        let operand = ManuallyDrop::new(operand);
        match R {
            _ if operand.release_quickly() => self.decide::<R>(truth),
            LOOP | IF_TRUE | IF_FALSE => {
                let next = if truth == (R != IF_FALSE) { self.pc.offset(self.pc.r) } else { self.pc.next() };
                release_slowly(self.engine, self.frame, self.pc, next, operand.payload(), operand.tag())
            }
            _ => self.release_and_give::<R>(ManuallyDrop::into_inner(operand), truth),
        }
    }
}

#[inline(never)]
unsafe extern "C" fn release_slowly(
    engine: &mut Engine,
    frame: Frame,
    pc: Pc,
    next: Pc,
    payload: u64,
    tag: u32,
) -> Resume {
    drop(Value::from_parts(payload, tag));
    go_polling(engine, frame, pc, next)
}

/// Completes an assignment to the variable at `r`, which may hold something to release, or a reference.
#[inline(never)]
unsafe extern "C" fn assign_over_counted(engine: &mut Engine, frame: Frame, pc: Pc, payload: u64, tag: u32) -> Resume {
    let at = At { engine, frame, pc, via: std::ptr::null_mut() };
    let Some(target) = writable(at.slot(pc.r)) else {
        return assign_typed_reference(at.engine, frame, pc, payload, tag);
    };
    let old = ManuallyDrop::new(target.replace(Value::from_parts(payload, tag)));
    if old.release_quickly() {
        at.next_polling()
    } else {
        release_slowly(at.engine, frame, pc, pc.next(), old.payload(), old.tag())
    }
}

/// The op's last instruction is the assignment, which can start afresh with its operand.
#[cold]
#[inline(never)]
unsafe extern "C" fn assign_typed_reference(
    engine: &mut Engine,
    frame: Frame,
    pc: Pc,
    payload: u64,
    tag: u32,
) -> Resume {
    let (code, value) = (Code::of(frame.function()), Value::from_parts(payload, tag));
    match code.instruction(pc.position) {
        Instruction::Assign { value: Operand::Tmp(temporary), .. } => frame.cell(code.slot(*temporary)).write(value),
        _ => drop(value),
    }
    interpret(engine, frame, pc.position, false)
}
