//! Frames that programs do not see as calls, and frames that only stand for a place in the source.

#![allow(unsafe_code)]

use opline_bytecode::{Instruction, Intrinsic};

use super::FRAME_HEADER_BYTES;
use crate::{Context, Engine, Frame, FrameFlags, PhpResult};

impl Frame {
    /// Whether this is a call that PHP would have compiled to an instruction.
    pub fn is_intrinsic(self) -> bool {
        let function = self.function();
        let is_written_plainly = |caller: Frame| {
            let (body, position) = (caller.function().body()?, caller.position() as usize);
            let instructions = &body.stored.instructions;
            let is_calling = matches!(instructions.get(position)?, Instruction::Call { .. });
            let call = is_calling.then(|| body.flow.calls(position).next())??;
            Some(
                !call.spread
                    && matches!(instructions[call.init as usize], Instruction::InitFunction { fallback: false, .. }),
            )
        };
        function.is_builtin()
            && function.scope.is_none()
            && Intrinsic::of(&function.name, self.argument_count() as usize).is_some()
            && self.caller().and_then(is_written_plainly) == Some(true)
    }

    /// The frame that a program sees as this one's caller.
    pub fn visible_caller(self) -> Option<Frame> {
        let mut callers = std::iter::successors(self.caller(), |frame| frame.caller());
        callers.find(|caller| !caller.has(FrameFlags::INITIALIZER) && !caller.is_intrinsic())
    }

    /// Whether the code that made this call has `strict_types`.
    pub fn is_called_strictly(self) -> bool {
        let caller = if self.caller().is_some_and(Frame::is_intrinsic) { self.visible_caller() } else { self.caller() };
        caller.is_some_and(|caller| caller.function().unit.outline.strict_types)
    }
}

impl Engine {
    /// Runs `action` as code on this line would: that is where its errors and calls come from.
    pub fn as_if_at<R>(
        &mut self,
        context: Context,
        line: u32,
        action: impl FnOnce(&mut Self) -> PhpResult<R>,
    ) -> PhpResult<R> {
        self.standing_in(context, line, FrameFlags::STAND_IN, action)
    }

    pub(crate) fn standing_in<R>(
        &mut self,
        context: Context,
        line: u32,
        flags: FrameFlags,
        action: impl FnOnce(&mut Self) -> PhpResult<R>,
    ) -> PhpResult<R> {
        if context.unit.extension().is_some() {
            return action(self);
        }
        let function = self.script_function(context.unit, context.scope);
        let (frame, segment) = self.reserve_frame(FRAME_HEADER_BYTES);
        frame.set_called_class(context.scope);
        frame.set_position(line);
        // SAFETY: there is room for the header, which owns nothing.
        unsafe {
            let header = frame.header();
            ((*header).function, (*header).caller, (*header).argument_count) = (function, self.frame, 0);
            (*header).flags = flags | segment | FrameFlags::ENTRY;
        }
        self.frame = Some(frame);
        let result = action(self);
        self.frame = frame.caller();
        if !segment.is_empty() {
            // SAFETY: the frame is the last in its own segment, and has ended.
            unsafe { self.stack.pop_segment(frame) };
        }
        result
    }
}
