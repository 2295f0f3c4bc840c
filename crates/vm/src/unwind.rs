//! Carrying an exception, an exit or a destruction to its handler, releasing what it passes.

use opline_bytecode::{Handler, Instruction, Mention, RegionKind, Role};
use opline_runtime::errors::chain_exceptions;
use opline_runtime::{Engine, Frame, FrameFlags, Unwinding, Value, heap};

use crate::code::{Code, PROLOGUE, Resume};
use crate::dispatch::{interpret, release_frame};
use crate::execute::restore_error_level;

/// A place in a function where its live values are known.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The instruction whose regions apply.
    position: u32,
    /// What is live before this instruction is live.
    before: u32,
    /// That instruction has started: what it took reads as undefined, and a call that it makes is no longer pending.
    has_started: bool,
    /// It has taken all its operands, whose cells may be stale.
    has_consumed: bool,
}

impl Point {
    pub const PROLOGUE: Self = Self::inside(PROLOGUE);

    pub const fn inside(index: u32) -> Self {
        Self { position: index, before: index, has_started: true, has_consumed: false }
    }

    /// Where a generator waits. The result of its `yield` is not yet live.
    pub(crate) fn suspended(index: u32) -> Self {
        Self { has_consumed: true, ..Self::inside(index) }
    }

    /// After one instruction and before the next to run.
    pub fn between(done: u32, next: u32) -> Self {
        Self { position: done, before: next, has_started: false, has_consumed: false }
    }

    /// Each unfinished call: its frame, how many cells follow the header, and whether the header is written.
    pub(crate) unsafe fn calls(self, frame: Frame, code: &'static Code) -> impl Iterator<Item = (Frame, u32, bool)> {
        let has_left = |index: u32| self.has_started && code.instruction(index).role() == Role::FinishesCall;
        let calls = (self.position != PROLOGUE)
            .then(|| code.body.flow.calls(self.before as usize).skip(has_left(self.before).into()));
        calls.into_iter().flatten().map(move |call| {
            let site = code.call_site(call.init);
            (site.frame_in(frame), call.positional + u32::from(call.spread), site.known.is_none())
        })
    }

    pub(crate) fn temporaries(self, code: &'static Code) -> impl Iterator<Item = opline_bytecode::Tmp> {
        let is_consumed = move |temporary| {
            let mut found = false;
            code.instruction(self.before).mentions(&mut |mention| found |= mention == Mention::Consumes(temporary));
            found
        };
        let live = (self.position != PROLOGUE).then(|| code.body.flow.live(self.before as usize)).into_iter().flatten();
        live.filter(move |&temporary| !(self.has_consumed && is_consumed(temporary)))
    }

    pub(crate) unsafe fn release_calls(self, frame: Frame, code: &'static Code) {
        for (call, cells, has_header) in self.calls(frame, code) {
            heap::release_cells(call.cell(0), cells as usize);
            if has_header {
                abandon_header(call);
            }
        }
    }
}

/// Releases the header of a call that did not complete. An object whose constructor failed is never destructed.
///
/// # Safety
/// The header is not used again.
pub unsafe fn abandon_header(frame: Frame) {
    if let Some(this) = frame.this_ref().filter(|_| frame.has(FrameFlags::CONSTRUCTOR)) {
        this.set_needs_destructor(false);
    }
    frame.release_header();
}

/// Unwinds until a handler takes over or an entry frame ends.
#[cold]
pub(crate) unsafe fn unwind(engine: &mut Engine, mut frame: Frame, mut point: Point) -> Resume {
    loop {
        let code = Code::of(frame.function());
        engine.frame = Some(frame);
        point.release_calls(frame, code);
        if let Some(target) = find_handler(engine, frame, code, point) {
            return interpret(engine, frame, target, true);
        }
        if let Some(this) = frame.this_ref().filter(|_| frame.has(FrameFlags::CONSTRUCTOR)) {
            this.set_needs_destructor(false);
        }
        release_frame(engine, frame);
        let (caller, flags) = (frame.caller(), frame.flags());
        engine.frame = caller;
        let Some(caller) = caller.filter(|_| !flags.contains(FrameFlags::ENTRY)) else { return Resume::THROWN };
        if flags.contains(FrameFlags::OWN_SEGMENT) {
            engine.stack.pop_segment(frame);
        }
        // A destructor's exception joins the one that is on its way.
        let _ = engine.finish_paused_frees();
        (frame, point) = (caller, Point::inside(caller.position()));
    }
}

/// Releases the temporaries that the next handler does not keep, or all of them, and returns where it starts.
unsafe fn find_handler(engine: &mut Engine, frame: Frame, code: &'static Code, point: Point) -> Option<u32> {
    let cell = |temporary| &mut *frame.cell(code.slot(temporary));
    let release_all_but = |engine: &mut Engine, keep: &[_]| {
        point
            .temporaries(code)
            .filter(|temporary| !keep.contains(temporary))
            .for_each(|temporary| drop(cell(temporary).take()));
        let _ = engine.finish_paused_frees();
    };
    for region in code.body.stored.regions.iter().filter(|region| (region.start..region.end).contains(&point.position))
    {
        let takes = |engine: &Engine| match engine.unwinding {
            Some(Unwinding::Exception(_)) => true,
            Some(Unwinding::Destroy) => matches!(region.kind, RegionKind::Finally(_)),
            _ => false,
        };
        match &region.kind {
            RegionKind::Silence { level } => restore_error_level(engine, cell(*level)),
            RegionKind::FinallyBody { pending } => {
                // Once a destroyed generator has run a `finally`, an exception that was waiting for it goes on.
                if let (Some(Unwinding::Destroy), Some(earlier)) = (&engine.unwinding, cell(*pending).as_object())
                    && frame.has(FrameFlags::GENERATOR)
                    && matches!(code.instruction(point.position), Instruction::EndFinally { .. })
                {
                    engine.throw_object(earlier.clone());
                }
                if let (Some(Unwinding::Exception(new)), Some(earlier)) =
                    (&engine.unwinding, cell(*pending).as_object())
                {
                    chain_exceptions(new, earlier.clone());
                }
            }
            RegionKind::Catch(handler) | RegionKind::Finally(handler) if takes(engine) => {
                let Handler { target, receiver, keep } = handler;
                release_all_but(engine, keep);
                if takes(engine) {
                    let received = engine.catch_exception().map_or(Value::NULL, Value::from);
                    engine.unwinding = None;
                    frame.cell(code.slot(*receiver)).write(received);
                    return Some(target.0);
                }
            }
            RegionKind::Catch(_) | RegionKind::Finally(_) => {}
        }
    }
    release_all_but(engine, &[]);
    None
}
