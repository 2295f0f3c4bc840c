//! How a native code generator plugs into the interpreter, and how the two call each other.

use std::cell::Cell;

pub use opline_runtime::call::{NativeEntry, Returned};
use opline_runtime::{Engine, Frame, FrameFlags, Function, PhpResult, Value, heap};

pub use crate::code::{CallSite, PROLOGUE, is_method, slot_offset};
use crate::code::{Code, Resume};
use crate::dispatch::{arrive, hand_back, run_interpreted};
pub use crate::dispatch::{run, run_from};
use crate::execute::{Executor, ObjectWalk};
pub use crate::fast::calls::{plain_constructor, plain_method, plain_static_method};
pub use crate::fast::compare::truth;
pub use crate::fast::objects::{
    Use, fixed_class, plain_class_constant, plain_constant, plain_property, plain_static_property, property_offset,
};
pub use crate::fast::strings::{MOST_PARTS, append_to, concatenate, join_values};
use crate::generator::Generator;
pub use crate::generator::SPARE_BYTES as GENERATOR_SPARE_BYTES;
pub use crate::lower::calls::tested_types;
use crate::machine::Machine;
use crate::unwind::unwind;
pub use crate::unwind::{Point, abandon_header};

/// Where a function became hot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// Entered, with its parameters not yet bound.
    Call,
    /// Before this instruction, at the head of a loop.
    Loop(u32),
    /// Before this instruction, where a generator is resumed.
    Resume(u32),
}

/// Where the interpreter takes over. The frame may be one that the tier had inlined.
pub enum Departure {
    /// Before the parameters are bound.
    Unbound(Frame),
    /// Before this instruction.
    Continue(Frame, u32),
    Threw(Frame, Point),
}

pub trait Tier {
    /// How many calls or iterations make code hot.
    fn threshold(&self) -> u32;

    /// Runs some of a hot frame, or else says after how many more calls or iterations to ask again.
    ///
    /// # Safety
    /// The frame is the running one, and stands at `entry`.
    unsafe fn enter(&self, engine: &mut Engine, frame: Frame, entry: Entry) -> Result<Departure, u32>;
}

/// Has hot code handed to `tier`. Only the first installation counts.
pub fn install(engine: &mut Engine, tier: Box<dyn Tier>) {
    let _ = Machine::of(engine).tier.set(tier);
}

/// Where a generator goes on after a `yield`.
pub struct Resumption {
    pub(crate) countdown: Cell<u32>,
    /// It returns what [`yielded`] or [`resumed`] gives.
    pub native: Cell<Option<NativeEntry>>,
}

/// What a generator's native code returns when it has left.
///
/// # Safety
/// The departure is from the generator's frame, or from one that was inlined in it.
pub unsafe fn resumed(engine: &mut Engine, departure: Departure) -> Returned {
    std::mem::transmute::<Resume, Returned>(arrive(engine, departure))
}

/// Suspends a generator. `receiver` is where a sent value goes, or null.
///
/// # Safety
/// The frame is a generator's, and stands after the `yield` but for its result.
#[inline(always)]
pub unsafe fn yielded(frame: Frame, value: Value, key: Option<Value>, receiver: *mut Value) -> Returned {
    Generator::of_frame(frame).offer(value, key, receiver);
    std::mem::transmute::<Resume, Returned>(Resume::yielding(frame))
}

/// The next key and value of a `foreach`.
///
/// # Safety
/// The frame is the running one, and stands at that `IterateNext`.
#[inline(always)]
pub unsafe fn advance(
    engine: &mut Engine,
    frame: Frame,
    iterator: &Value,
    wants_key: bool,
) -> PhpResult<Option<(Value, Value)>> {
    let walk = iterator.as_object().map(|holder| &*holder.payload_unchecked::<ObjectWalk>());
    match walk.and_then(|walk| Some((walk, walk.generator?))) {
        Some((walk, generator)) => generator.advance(engine, walk.has_started.replace(true)),
        None => Executor::new(engine, frame, Code::of(frame.function()), frame.position())
            .advance(std::ptr::from_ref(iterator).cast_mut(), wants_key),
    }
}

/// Whether `new` calls this only because the class has no constructor.
pub fn is_missing_constructor(engine: &Engine, function: &Function) -> bool {
    std::ptr::eq(function, Machine::of(engine).no_constructor)
}

/// Makes sure that native code can call the function.
pub fn open_to_native_calls(function: &Function) {
    if function.native_entry.get().is_null() {
        function.native_entry.set(call_in_vm as NativeEntry as *const ());
    }
}

/// Runs the native code of a frame that the interpreter has entered, and goes on in its caller.
#[inline(always)]
pub(crate) unsafe fn run_native(engine: &mut Engine, frame: Frame) -> Resume {
    let entry: NativeEntry = std::mem::transmute(frame.function().native_entry.get());
    let flags = frame.flags() - FrameFlags::EXTRA;
    let returned = entry(frame, engine);
    (*frame.header()).flags = flags;
    let Ok(mut value) = returned.take() else { return fail_native(engine, frame) };
    if flags.contains(FrameFlags::CONSTRUCTOR) {
        (*frame.header()).flags -= FrameFlags::RELEASE_THIS;
        value = frame.address().cast::<Value>().read();
    }
    frame.release_header();
    hand_back(engine, frame, value)
}

#[cold]
unsafe fn fail_native(engine: &mut Engine, frame: Frame) -> Resume {
    abandon_header(frame);
    let (caller, flags) = (frame.caller(), frame.flags());
    engine.frame = caller;
    let Some(caller) = caller.filter(|_| !flags.contains(FrameFlags::ENTRY)) else { return Resume::THROWN };
    if flags.contains(FrameFlags::OWN_SEGMENT) {
        engine.stack.pop_segment(frame);
    }
    let _ = engine.finish_paused_frees();
    unwind(engine, caller, Point::inside(caller.position()))
}

/// Lets `run` end a frame whose header is borrowed, and puts the header back.
///
/// # Safety
/// The header is complete, and `run` ends the frame.
#[inline(always)]
pub unsafe fn with_borrowed_header(
    engine: &mut Engine,
    frame: Frame,
    run: impl FnOnce(&mut Engine) -> PhpResult<Value>,
) -> Returned {
    let header = frame.header();
    let (this, this_tag, caller) = ((*header).this, (*header).this_tag, frame.caller());
    std::mem::forget(frame.closure());
    let kept = FrameFlags::HAS_THIS | FrameFlags::CLOSURE | FrameFlags::EXTRA | FrameFlags::DYNAMIC;
    (*header).flags = frame.flags() & kept | FrameFlags::ENTRY;
    let result = run(engine);
    ((*header).this, (*header).this_tag) = (this, this_tag);
    settle(engine, caller, result)
}

/// Runs the destructors that the end of a call has left waiting.
#[inline(always)]
pub fn settle(engine: &mut Engine, caller: Option<Frame>, result: PhpResult<Value>) -> Returned {
    if heap::stack_guard() != usize::MAX {
        return result.into();
    }
    engine.frame = caller;
    let settled = if result.is_ok() { engine.handle_interrupts() } else { engine.finish_paused_frees() };
    settled.and(result).into()
}

/// The [`NativeEntry`] of a function without native code, and of a call that its native code cannot take.
///
/// # Safety
/// As for any native entry.
pub unsafe extern "C" fn call_in_vm(frame: Frame, engine: &mut Engine) -> Returned {
    if frame.has(FrameFlags::CLOSURE) {
        frame.function().declared.captures.iter().for_each(|capture| frame.cell(capture.inner.0).drop_in_place());
    }
    call_unentered(frame, engine)
}

/// Like [`call_in_vm`], for a frame whose captures are not yet bound.
///
/// # Safety
/// Otherwise as for any native entry.
#[inline(always)]
pub unsafe fn call_unentered(frame: Frame, engine: &mut Engine) -> Returned {
    with_borrowed_header(engine, frame, |engine| {
        let function = frame.function();
        let mut defined = frame.argument_count();
        if frame.has(FrameFlags::EXTRA) {
            defined = defined.min(function.parameter_count);
        }
        engine.frame = frame.caller();
        let bytes = engine.frame_bytes_for(function, defined as usize).inspect_err(|_| {
            heap::release_cells(frame.cell(0), defined as usize);
            frame.release_header();
        })?;
        let mut callee = frame;
        if !engine.stack.has_room(frame.address(), bytes) {
            callee = engine.stack.push_segment(bytes);
            callee.address().copy_from_nonoverlapping(frame.address(), slot_offset(defined) as usize);
            (*callee.header()).flags |= FrameFlags::OWN_SEGMENT;
        }
        if function.is_builtin() {
            return engine.call_builtin(callee);
        }
        let given = std::mem::replace(&mut (*callee.header()).argument_count, defined);
        callee.enter();
        (*callee.header()).argument_count = given;
        run_interpreted(engine, callee)
    })
}
