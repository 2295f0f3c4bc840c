//! The dispatch loop, and the paths that every op falls back on.
//!
//! Handlers end by calling the next one, which an optimised build turns into a jump. Nothing depends on that: calls,
//! returns and back edges compare the stack pointer with the heap's guard, and return to the loop when it is low.

use opline_runtime::{Engine, Frame, FrameFlags, NativeStack, PhpResult, Thrown, Value, heap, stack_pointer};

use crate::code::{Code, PROLOGUE, Pc, Resume};
use crate::execute::{Executor, Next};
use crate::machine::Machine;
use crate::tier::{Departure, Entry, run_native};
use crate::unwind::{Point, unwind};

/// Goes on to an op that is not chained to this one.
#[inline(always)]
pub(crate) unsafe fn go(engine: &mut Engine, frame: Frame, pc: Pc) -> Resume {
    if cfg!(debug_assertions) {
        return Resume::at(frame, pc);
    }
    // Leaving the register as it is costs nothing, and the op will not look at it.
    let handler: unsafe extern "C" fn(&mut Engine, Frame, Pc, std::mem::MaybeUninit<usize>) -> Resume =
        std::mem::transmute(pc.handler.get());
    handler(engine, frame, pc, std::mem::MaybeUninit::uninit())
}

#[inline(always)]
pub(crate) fn must_poll() -> bool {
    stack_pointer() < heap::stack_guard()
}

#[inline(always)]
pub(crate) unsafe fn dispatch(engine: &mut Engine, mut resume: Resume) -> PhpResult<Frame> {
    loop {
        let frame = resume.frame.ok_or(Thrown)?;
        if resume.pc.0.is_null() {
            return Ok(frame);
        }
        resume = resume.pc.handler.get()(engine, frame, resume.pc, std::ptr::null_mut());
    }
}

#[inline(always)]
unsafe fn complete(engine: &mut Engine, frame: Frame, start: impl FnOnce(&mut Engine) -> Resume) -> PhpResult<Value> {
    let (caller, owns_segment) = (frame.caller(), frame.has(FrameFlags::OWN_SEGMENT));
    debug_assert!(frame.has(FrameFlags::ENTRY));
    let resume = start(engine);
    let result = dispatch(engine, resume).map(|frame| frame.address().cast::<Value>().read());
    engine.frame = caller;
    if owns_segment {
        engine.stack.pop_segment(frame);
    }
    result
}

/// Runs a frame from its start until it returns, and ends it.
///
/// # Safety
/// The frame has been entered, and has the flag `ENTRY`.
pub unsafe fn run(engine: &mut Engine, frame: Frame) -> PhpResult<Value> {
    complete(engine, frame, |engine| start(engine, frame))
}

/// Like [`run`], but never starts in native code.
pub(crate) unsafe fn run_interpreted(engine: &mut Engine, frame: Frame) -> PhpResult<Value> {
    if frame.function().is_native.get() {
        run_from(engine, frame, Departure::Unbound(frame))
    } else {
        run(engine, frame)
    }
}

/// Runs the rest of a frame that the native tier has left, and ends it.
///
/// # Safety
/// The frame is whole, and has the flag `ENTRY`.
pub unsafe fn run_from(engine: &mut Engine, frame: Frame, departure: Departure) -> PhpResult<Value> {
    complete(engine, frame, |engine| arrive(engine, departure))
}

/// Starts a frame that has been entered, however its arguments were given.
#[inline(always)]
pub(crate) unsafe fn start(engine: &mut Engine, frame: Frame) -> Resume {
    let function = frame.function();
    let given = frame.argument_count();
    if given < function.required_count || (0..function.required_count).any(|index| (*frame.cell(index)).is_undefined())
    {
        return bind_slowly(engine, frame);
    }
    start_counted(engine, frame)
}

/// Starts a frame that has all its required arguments.
#[inline(always)]
pub(crate) unsafe fn start_counted(engine: &mut Engine, frame: Frame) -> Resume {
    let function = frame.function();
    function.countdown.set(function.countdown.get() - 1);
    if function.countdown.get() == 0 || must_poll() {
        return start_hot(engine, frame);
    }
    go(engine, frame, Pc(function.entry.get().cast()))
}

#[inline(never)]
unsafe extern "C" fn start_hot(engine: &mut Engine, frame: Frame) -> Resume {
    let function = frame.function();
    if function.is_native.get() && !must_poll() {
        function.countdown.set(1);
        return run_native(engine, frame);
    }
    let (is_hot, entry) = (function.countdown.get() == 0, Pc(function.entry.get().cast()));
    function.countdown.set(function.countdown.get().max(1));
    if heap::stack_guard() == usize::MAX {
        engine.frame = Some(frame);
        frame.set_position(PROLOGUE);
        if engine.handle_interrupts().is_err() {
            return unwind(engine, frame, Point::PROLOGUE);
        }
    }
    if !is_hot {
        return Resume::at(frame, entry);
    }
    match offer(engine, frame, Entry::Call) {
        Err(countdown) => {
            function.countdown.set(countdown);
            Resume::at(frame, entry)
        }
        Ok(departure) => arrive(engine, departure),
    }
}

#[inline(always)]
unsafe fn offer(engine: &mut Engine, frame: Frame, entry: Entry) -> Result<Departure, u32> {
    match Machine::of(engine).tier.get() {
        None => Err(u32::MAX),
        Some(_) if !NativeStack::has_room() => Err(1),
        Some(tier) => {
            engine.frame = Some(frame);
            tier.enter(engine, frame, entry)
        }
    }
}

#[inline(always)]
pub(crate) unsafe fn arrive(engine: &mut Engine, departure: Departure) -> Resume {
    match departure {
        Departure::Unbound(frame) => bind_slowly(engine, frame),
        Departure::Continue(frame, index) => interpret(engine, frame, index, true),
        Departure::Threw(frame, point) => unwind(engine, frame, point),
    }
}

/// Goes on in a generator, before this instruction.
#[inline(always)]
pub(crate) unsafe fn resume_at(engine: &mut Engine, frame: Frame, index: u32) -> Resume {
    let code = Code::of(frame.function());
    let point = &code.resumptions[index as usize];
    point.countdown.set(point.countdown.get() - 1);
    match code.op_at(index).filter(|_| point.countdown.get() != 0) {
        Some(pc) => Resume::at(frame, pc),
        None => resume_slowly(engine, frame, index),
    }
}

#[inline(never)]
unsafe fn resume_slowly(engine: &mut Engine, frame: Frame, index: u32) -> Resume {
    let countdown = &Code::of(frame.function()).resumptions[index as usize].countdown;
    if countdown.get() == 0 {
        countdown.set(1);
        match offer(engine, frame, Entry::Resume(index)) {
            Ok(departure) => return arrive(engine, departure),
            Err(later) => countdown.set(later),
        }
    }
    interpret(engine, frame, index, true)
}

/// A back edge that has run out of its countdown in `z`, or must poll.
#[inline(never)]
pub(crate) unsafe extern "C" fn loop_slowly(engine: &mut Engine, frame: Frame, pc: Pc, target: Pc) -> Resume {
    let is_hot = pc.z.get() == 0;
    pc.z.set(pc.z.get().max(1));
    if !is_hot || heap::stack_guard() == usize::MAX {
        return poll(engine, frame, pc, target);
    }
    match offer(engine, frame, Entry::Loop(Code::of(frame.function()).origin(target))) {
        Err(countdown) => {
            pc.z.set(countdown as usize);
            Resume::at(frame, target)
        }
        Ok(departure) => arrive(engine, departure),
    }
}

/// A safe point between two ops.
#[inline(never)]
pub(crate) unsafe extern "C" fn poll(engine: &mut Engine, frame: Frame, done: Pc, next: Pc) -> Resume {
    if heap::stack_guard() == usize::MAX {
        engine.frame = Some(frame);
        frame.set_position(done.position);
        if engine.handle_interrupts().is_err() {
            let origin = Code::of(frame.function()).origin(next);
            // The ops that release an instruction's keys come after it, and share its origin.
            let before = if next == done.next() && origin <= done.position { done.position + 1 } else { origin };
            return unwind(engine, frame, Point::between(done.position, before));
        }
    }
    Resume::at(frame, next)
}

/// The handler of every instruction without a fast path, and where the others give up.
#[inline(never)]
pub(crate) unsafe extern "C" fn slow(engine: &mut Engine, frame: Frame, pc: Pc, _: *mut Value) -> Resume {
    match Code::of(frame.function()).origin(pc) {
        PROLOGUE => bind_slowly(engine, frame),
        origin => interpret(engine, frame, origin, false),
    }
}

#[inline(never)]
unsafe extern "C" fn bind_slowly(engine: &mut Engine, frame: Frame) -> Resume {
    engine.frame = Some(frame);
    frame.set_position(PROLOGUE);
    if engine.bind_parameters(frame).is_err() {
        return unwind(engine, frame, Point::PROLOGUE);
    }
    interpret(engine, frame, 0, true)
}

/// Executes stored instructions from `index` up to the next one where an op starts.
#[inline(never)]
pub(crate) unsafe extern "C" fn interpret(
    engine: &mut Engine,
    frame: Frame,
    mut index: u32,
    may_stop_at_once: bool,
) -> Resume {
    let code = Code::of(frame.function());
    if let Some(pc) = code.op_at(index).filter(|_| may_stop_at_once) {
        return Resume::at(frame, pc);
    }
    engine.frame = Some(frame);
    loop {
        let next = match Executor::new(engine, frame, code, index).execute() {
            Err(Thrown) => return unwind(engine, frame, Point::inside(index)),
            Ok(Next::At(next)) => next,
            Ok(Next::Enter(callee)) => {
                (*callee.header()).return_to = code.return_point(index);
                return start(engine, callee);
            }
            Ok(Next::Return(value)) => return leave(engine, frame, value),
            Ok(Next::Moved(generator)) => return hand_back(engine, frame, generator),
            Ok(Next::Yield) => return Resume::yielding(frame),
        };
        if heap::stack_guard() == usize::MAX && engine.handle_interrupts().is_err() {
            return unwind(engine, frame, Point::between(index, next));
        }
        match code.op_at(next) {
            Some(pc) => return Resume::at(frame, pc),
            None => index = next,
        }
    }
}

/// Releases a frame's variables and header. Its temporaries are gone already.
#[inline(always)]
pub(crate) unsafe fn release_frame(engine: &mut Engine, frame: Frame) {
    if frame.has(FrameFlags::SCRIPT) {
        detach_script(engine, frame);
    } else {
        heap::release_cells(frame.cell(0), frame.function().variable_count.get() as usize);
    }
    frame.release_header();
}

#[cold]
unsafe fn detach_script(engine: &mut Engine, frame: Frame) {
    let homes = std::mem::take(&mut (*frame.ensure_extra()).homes);
    engine.symbols_of(frame).detach(frame, &Code::of(frame.function()).body.variables, &homes);
}

/// Releases a frame that returns `value`, and gives the result of its call.
///
/// # Safety
/// The frame is whole, has no live temporary, and is not used again.
#[inline(always)]
unsafe fn finish_frame(engine: &mut Engine, frame: Frame, mut value: Value) -> Value {
    let flags = frame.flags();
    if flags.contains(FrameFlags::CONSTRUCTOR) {
        (*frame.header()).flags -= FrameFlags::RELEASE_THIS;
        value = frame.address().cast::<Value>().read();
    } else if value.is_reference() && !flags.contains(FrameFlags::KEEP_REFERENCE) {
        value = value.dereferenced();
    }
    release_frame(engine, frame);
    value
}

/// Returns from any frame.
#[inline(never)]
#[allow(improper_ctypes_definitions, reason = "the convention is only to promise that this does not unwind")]
pub(crate) unsafe extern "C" fn leave(engine: &mut Engine, frame: Frame, value: Value) -> Resume {
    let value = finish_frame(engine, frame, value);
    hand_back(engine, frame, value)
}

/// Gives the caller its result. The frame's contents are gone, but its links are intact.
#[inline(always)]
pub(crate) unsafe fn hand_back(engine: &mut Engine, frame: Frame, value: Value) -> Resume {
    let flags = frame.flags();
    if flags.contains(FrameFlags::ENTRY) {
        return Resume::returning(frame, value);
    }
    let (caller, call) = (frame.caller().unwrap_unchecked(), Pc((*frame.header()).return_to.cast()));
    if flags.contains(FrameFlags::OWN_SEGMENT) {
        engine.stack.pop_segment(frame);
    }
    if flags.contains(FrameFlags::DISCARD) {
        drop(value);
    } else {
        caller.address().offset(call.r as isize).cast::<Value>().write(value);
    }
    go_polling(engine, caller, call, call.next())
}

/// Goes on after something that may have paused at a destructor.
#[inline(always)]
pub(crate) unsafe fn go_polling(engine: &mut Engine, frame: Frame, done: Pc, next: Pc) -> Resume {
    if must_poll() { poll(engine, frame, done, next) } else { go(engine, frame, next) }
}
