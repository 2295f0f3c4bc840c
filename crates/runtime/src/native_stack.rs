//! The native stack: how much is left, and moving to a fresh segment when it runs short.

#![allow(unsafe_code)]

use corosensei::stack::{DefaultStack, Stack};

use crate::{Engine, PhpResult, heap, text};

/// What any stretch of code between two checks may use, libraries included.
const RESERVE: usize = 96 * 1024;
const SEGMENT_BYTES: usize = 2 * 1024 * 1024;
/// Unless a setting says otherwise, recursion through built-ins and nested data ends here, with PHP's own error.
const MOST_SEGMENTS: usize = 32;
/// Every thread has at least this much, so the engine need not ask the system.
const ASSUMED_THREAD_STACK: usize = 512 * 1024;

pub struct NativeStack {
    /// How many extra segments the running fiber is using.
    pub segments_in_use: usize,
    spare: Option<DefaultStack>,
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer: usize;
    // SAFETY: this only reads a register.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags, pure));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags, pure));
    }
    pointer
}

impl NativeStack {
    pub(crate) fn for_this_thread() -> Self {
        heap::set_stack_limit(stack_pointer() - ASSUMED_THREAD_STACK + RESERVE);
        Self { segments_in_use: 0, spare: None }
    }

    /// The value for [`heap::set_stack_limit`] while running on this stack.
    pub fn limit_of(stack: &DefaultStack) -> usize {
        stack.limit().get() + RESERVE
    }

    /// Whether there is room to start something that polls, without it stopping at once.
    #[inline(always)]
    pub fn has_room() -> bool {
        stack_pointer() > heap::stack_limit() + 16 * 1024
    }
}

impl Engine {
    /// Runs one level of a recursion whose depth a program decides. It never overflows the native stack: past the
    /// limit it throws.
    #[inline]
    pub fn descend<R>(&mut self, step: impl FnOnce(&mut Self) -> PhpResult<R>) -> PhpResult<R> {
        if NativeStack::has_room() {
            return step(self);
        }
        let (mut step, mut result) = (Some(step), Err(crate::Thrown));
        self.on_fresh_segment(&mut |engine| result = step.take().map_or(Err(crate::Thrown), |step| step(engine)))?;
        result
    }

    #[cold]
    #[inline(never)]
    fn on_fresh_segment(&mut self, step: &mut dyn FnMut(&mut Self)) -> PhpResult<()> {
        let allowed = self.changed_setting("zend.max_allowed_stack_size").map(|size| crate::parse_quantity(&size));
        let allowed = allowed.filter(|&size| size > 0).map_or(MOST_SEGMENTS * SEGMENT_BYTES, |size| size as usize);
        let segment = (self.native_stack.segments_in_use * SEGMENT_BYTES < allowed)
            .then(|| self.native_stack.spare.take().or_else(|| DefaultStack::new(SEGMENT_BYTES).ok()));
        let Some(mut segment) = segment.flatten() else {
            return Err(self.error(text![
                "Maximum call stack size of ",
                allowed,
                " bytes (zend.max_allowed_stack_size - zend.reserved_stack_size) reached. Infinite recursion?"
            ]));
        };
        let outer_limit = heap::stack_limit();
        heap::set_stack_limit(NativeStack::limit_of(&segment));
        self.native_stack.segments_in_use += 1;
        corosensei::on_stack(&mut segment, || step(self));
        self.native_stack.segments_in_use -= 1;
        heap::set_stack_limit(outer_limit);
        self.native_stack.spare = Some(segment);
        Ok(())
    }
}
