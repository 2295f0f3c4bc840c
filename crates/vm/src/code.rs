//! A function in its executed form.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::ops::Deref;

use opline_bytecode::verify::PendingCall;
use opline_bytecode::{Instruction, Tmp};
use opline_runtime::call::FRAME_HEADER_BYTES;
use opline_runtime::{Engine, Frame, Function, LoadedBody, Value};

/// The position of the ops that bind parameters, before the first instruction.
pub const PROLOGUE: u32 = u32::MAX;
pub(crate) const NO_OP: u32 = u32::MAX;

/// Runs an op and those after it. The last argument is the cell that the op before found, if they are chained.
pub(crate) type Handler = unsafe extern "C" fn(&mut Engine, Frame, Pc, *mut Value) -> Resume;

/// `a`, `b` and `r` are usually the two operands and the result, as byte offsets from the frame or, for a constant or a
/// jump, from the op. `x`, `y` and `z` are whatever else the handler needs, its inline cache included.
#[repr(C)]
#[derive(Clone)]
pub(crate) struct Op {
    pub handler: Cell<Handler>,
    /// The last stored instruction that it covers.
    pub position: u32,
    pub a: i32,
    pub b: i32,
    pub r: i32,
    pub x: Cell<usize>,
    pub y: Cell<usize>,
    pub z: Cell<usize>,
}

/// A pointer to an op, which lives as long as the engine.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Pc(pub *const Op);

impl Pc {
    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }

    #[inline(always)]
    pub fn offset(self, bytes: i32) -> Self {
        Self(self.0.wrapping_byte_offset(bytes as isize))
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }
}

impl Deref for Pc {
    type Target = Op;

    #[inline(always)]
    fn deref(&self) -> &Op {
        // SAFETY: ops never move, and the last one of a function never goes on to a next.
        unsafe { &*self.0 }
    }
}

/// Where the dispatch loop goes on. Without an op, its entry frame has ended: normally if there is a frame, whose
/// header then starts with the result.
#[repr(C)]
pub(crate) struct Resume {
    pub frame: Option<Frame>,
    pub pc: Pc,
}

impl Resume {
    pub const THROWN: Self = Self { frame: None, pc: Pc(std::ptr::null()) };

    #[inline(always)]
    pub fn at(frame: Frame, pc: Pc) -> Self {
        Self { frame: Some(frame), pc }
    }

    /// # Safety
    /// The frame's header is no longer needed.
    #[inline(always)]
    pub unsafe fn returning(frame: Frame, value: Value) -> Self {
        frame.address().cast::<Value>().write(value);
        Self::at(frame, Pc(std::ptr::null()))
    }

    /// The entry frame is a generator's, and stays as it is.
    #[inline(always)]
    pub fn yielding(frame: Frame) -> Self {
        Self::at(frame, Pc(std::ptr::null()))
    }
}

/// Where a call's frame is built.
#[derive(Clone, Copy, Default)]
pub struct CallSite {
    /// In bytes from the caller's frame.
    pub window: u32,
    /// If it is known, nothing is written to the header until the call itself.
    pub known: Option<&'static Function>,
}

pub struct Code {
    pub function: &'static Function,
    pub body: &'static LoadedBody,
    /// The literals, padded to a whole number of ops, and then the ops.
    pub(crate) block: Box<[std::mem::MaybeUninit<Op>]>,
    pub(crate) first_op: usize,
    /// By op: the stored instruction to start from when it gives up.
    pub(crate) origins: Box<[u32]>,
    /// By stored instruction: the op that starts there, or `NO_OP`.
    pub(crate) starts: Box<[u32]>,
    /// By the index of the `Init*` instruction, sorted.
    pub(crate) call_sites: Box<[(u32, CallSite)]>,
    /// By stored instruction, in a generator.
    pub resumptions: Box<[crate::tier::Resumption]>,
    /// Tables that ops point into.
    pub(crate) _tables: Vec<Box<dyn Any>>,
    /// What the native tier knows of this function.
    pub tier_state: OnceCell<Box<dyn Any>>,
}

impl Code {
    /// # Safety
    /// The function is prepared.
    #[inline(always)]
    pub unsafe fn of(function: &'static Function) -> &'static Self {
        &*std::ptr::from_ref(&**function.code.get().unwrap_unchecked()).cast()
    }

    /// `None` before a function's first call.
    pub fn if_prepared(function: &'static Function) -> Option<&'static Self> {
        function.code.get()?.downcast_ref()
    }

    #[inline(always)]
    pub(crate) fn op(&self, number: u32) -> Pc {
        Pc(self.block.as_ptr().wrapping_add(self.first_op + number as usize).cast())
    }

    #[inline(always)]
    pub(crate) fn op_at(&self, index: u32) -> Option<Pc> {
        let number = self.starts[index as usize];
        (number != NO_OP).then(|| self.op(number))
    }

    #[inline(always)]
    pub(crate) fn origin(&self, pc: Pc) -> u32 {
        self.origins[(pc.address() - self.op(0).address()) / size_of::<Op>()]
    }

    #[inline(always)]
    pub fn instruction(&self, index: u32) -> &'static Instruction {
        &self.body.stored.instructions[index as usize]
    }

    /// What a callee's header must hold in order to return to the call at `index`.
    #[inline(always)]
    pub fn return_point(&self, index: u32) -> *const () {
        // The op that ends with this call is the one before the next instruction's.
        self.op(self.starts[index as usize + 1] - 1).0.cast()
    }

    /// The frame slot of a temporary.
    #[inline(always)]
    pub fn slot(&self, temporary: Tmp) -> u32 {
        self.body.variables.len() as u32 + temporary.0
    }

    pub fn call_site(&self, init: u32) -> CallSite {
        self.call_sites
            .binary_search_by_key(&init, |entry| entry.0)
            .map(|found| self.call_sites[found].1)
            .unwrap_or_default()
    }

    /// The innermost call that is unfinished before an instruction that sends or calls.
    #[inline]
    pub fn pending_call(&self, index: u32) -> (PendingCall, CallSite) {
        let call = self.body.flow.calls(index as usize).next().expect("the verifier pairs calls");
        (call, self.call_site(call.init))
    }
}

impl CallSite {
    /// # Safety
    /// `caller` is a frame of the function that has this site.
    #[inline(always)]
    pub unsafe fn frame_in(self, caller: Frame) -> Frame {
        Frame::at(caller.address().add(self.window as usize))
    }
}

/// The byte offset of a slot in a frame.
#[inline(always)]
pub fn slot_offset(slot: u32) -> i32 {
    (FRAME_HEADER_BYTES + slot as usize * size_of::<Value>()) as i32
}

/// Whether `$this` is always there, and an instance of the function's class.
pub fn is_method(function: &Function) -> bool {
    function.scope.is_some()
        && !function.is_static()
        && !function.is_closure()
        && function.id != opline_bytecode::FunctionId::SCRIPT
}
