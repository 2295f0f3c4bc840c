//! Calling a function's native code.
//!
//! A [`NativeEntry`] takes a frame whose header, arguments and captures are written, and runs it to its end. It only
//! borrows the header's `$this` and closure, which its caller releases.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;

use crate::{Callee, Engine, Frame, FrameFlags, NativeStack, PhpResult, Thrown, Value, heap};

/// A call's result in two registers. The tag is zero if it threw.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Returned {
    pub payload: u64,
    pub tag: u64,
}

impl Returned {
    pub const THROWN: Self = Self { payload: 0, tag: 0 };

    /// # Safety
    /// It is taken only once.
    #[inline(always)]
    pub unsafe fn take(self) -> PhpResult<Value> {
        // SAFETY: these are the parts of a value that nothing else owns.
        if self.tag == 0 { Err(Thrown) } else { Ok(unsafe { Value::from_parts(self.payload, self.tag as u32) }) }
    }
}

impl From<PhpResult<Value>> for Returned {
    #[inline(always)]
    fn from(result: PhpResult<Value>) -> Self {
        let parts = |value: ManuallyDrop<Value>| Self { payload: value.payload(), tag: value.tag().into() };
        result.map(ManuallyDrop::new).map_or(Self::THROWN, parts)
    }
}

pub type NativeEntry = unsafe extern "C" fn(Frame, &mut Engine) -> Returned;

impl Engine {
    /// Where a callback's frame can go, if it can go straight into native code.
    #[inline(always)]
    pub(super) fn native_window(&self, callee: &Callee, arguments: &[Value]) -> Option<Frame> {
        let function = callee.function;
        let is_plain = function.is_native.get()
            && function.traits.is_empty()
            && callee.magic_name.is_none()
            && (arguments.len() <= function.parameter_count as usize)
            && arguments.iter().all(|argument| !argument.is_reference() && !argument.is_undefined());
        let top = self.frame.filter(|_| is_plain && NativeStack::has_room() && !heap::has_paused_frees())?.top();
        // SAFETY: the segment has room there.
        self.stack.has_room(top, function.frame_bytes.get() as usize).then(|| unsafe { Frame::at(top) })
    }

    /// # Safety
    /// The frame is what [`Self::native_window`] gave for this call.
    #[inline(always)]
    pub(super) unsafe fn call_native(
        &mut self,
        frame: Frame,
        callee: &Callee,
        arguments: &mut [Value],
    ) -> PhpResult<Value> {
        let (header, caller) = (frame.header(), self.frame);
        // SAFETY: the frame has room for the function's variables, and the callee outlives the call.
        unsafe {
            let flags = frame.borrow_callee(callee) | FrameFlags::DYNAMIC;
            ((*header).flags, (*header).caller, (*header).argument_count) = (flags, caller, arguments.len() as u32);
            arguments.iter_mut().zip(0..).for_each(|(argument, index)| frame.cell(index).write(argument.take()));
            if flags.contains(FrameFlags::CLOSURE) && !callee.function.declared.captures.is_empty() {
                frame.bind_captures();
            }
            let returned =
                std::mem::transmute::<*const (), NativeEntry>(callee.function.native_entry.get())(frame, self);
            self.frame = caller;
            returned.take()
        }
    }
}

impl Frame {
    /// Writes a header's function, `$this` and closure without taking counts, and gives the flags for them.
    ///
    /// # Safety
    /// There is room for a header.
    #[inline(always)]
    pub(super) unsafe fn borrow_callee(self, callee: &Callee) -> FrameFlags {
        let mut flags = FrameFlags::empty();
        match &callee.this {
            Some(this) => {
                flags |= FrameFlags::HAS_THIS;
                self.set_this(this.address());
            }
            None => self.set_called_class(callee.called_class),
        }
        // SAFETY: the caller vouches for the room.
        unsafe {
            (*self.header()).function = callee.function;
            if let Some(closure) = &callee.closure {
                flags |= FrameFlags::CLOSURE;
                (*self.header()).closure = closure.address();
            }
        }
        flags
    }
}
