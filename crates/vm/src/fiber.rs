//! Fibers. Each has a native stack and a chain of VM segments, so it can suspend from inside a built-in's callback.

use std::cell::{Cell, RefCell};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use opline_runtime::builtin::Arguments;
use opline_runtime::{
    Array, Callee, Edges, Engine, Frame, FrameFlags, Handlers, NativeStack, Object, Payload, PhpResult,
};
use opline_runtime::{Function, ObjectExt, Thrown, Unwinding, Value, ValueCell, heap, text};

const NATIVE_STACK_BYTES: usize = 252 * 1024;
const FIRST_SEGMENT_BYTES: usize = 2048;
const MOST_POOLED_STACKS: usize = 32;

/// What passes between a fiber and its resumer. An error waits in the engine, as always.
type Transfer = PhpResult<Value>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    New,
    Running,
    /// It has resumed another fiber.
    Waiting,
    Suspended,
    Returned,
    Threw,
    /// Ended by a fatal error.
    Failed,
}

#[derive(Default)]
struct Fiber {
    status: Cell<Status>,
    callee: RefCell<Option<Callee>>,
    coroutine: Cell<Option<Coroutine<Transfer, Transfer, Transfer>>>,
    yielder: Cell<*const Yielder<Transfer, Transfer>>,
    /// Its outermost frame: a stand-in that links it to the call that last resumed it, for stack traces.
    bottom: Cell<Option<Frame>>,
    /// Its innermost frame, while it is suspended or waiting.
    top: Cell<Option<Frame>>,
    returned: ValueCell,
    is_being_destroyed: Cell<bool>,
}

#[derive(Default)]
struct Fibers {
    current: Option<Object>,
    stacks: Vec<DefaultStack>,
}

/// What each fiber has its own of.
struct Context {
    frame: Option<Frame>,
    stack_end: *mut u8,
    stack_limit: usize,
    native_segments: usize,
    error_reporting: i64,
}

impl Context {
    fn save(engine: &Engine) -> Self {
        Self {
            frame: engine.frame,
            stack_end: engine.stack.end,
            stack_limit: heap::stack_limit(),
            native_segments: engine.native_stack.segments_in_use,
            error_reporting: engine.core.error_reporting,
        }
    }

    fn restore(self, engine: &mut Engine) {
        (engine.frame, engine.stack.end) = (self.frame, self.stack_end);
        engine.native_stack.segments_in_use = self.native_segments;
        engine.core.error_reporting = self.error_reporting;
        heap::set_stack_limit(self.stack_limit);
    }
}

impl Payload for Fiber {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.callee.borrow().iter().for_each(|callee| callee.edges(edges));
        // SAFETY: nothing runs during a collection.
        edges.value(unsafe { &*self.returned.as_ptr() });
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        if let Some(mut coroutine) = self.coroutine.take() {
            // SAFETY: only a fatal error leaves a fiber suspended here. What its stack holds is leaked, never used.
            unsafe { coroutine.force_reset() };
        }
    }
}

pub(crate) const FIBER_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Fiber::default())),
    destroy: Some(destroy),
    ..Handlers::OPAQUE
};

fn state(object: &Object) -> &Fiber {
    // SAFETY: the class is final, all its objects have this payload, and it is never borrowed mutably.
    unsafe { &*object.payload_unchecked() }
}

pub(crate) fn activity(engine: &Engine, object: &Object) -> opline_runtime::Activity {
    let fiber = state(object);
    let top = match fiber.status.get() {
        Status::Running => engine.frame,
        Status::Suspended | Status::Waiting => fiber.top.get(),
        _ => None,
    };
    let frames = std::iter::successors(top, |frame| frame.caller());
    let frames = frames.take_while(|&frame| Some(frame) != fiber.bottom.get()).collect();
    opline_runtime::Activity { frames, callee: fiber.callee.borrow().clone(), delegate: None }
}

fn refuse(engine: &mut Engine, message: &str) -> Thrown {
    engine.throw("FiberError", message)
}

fn require_switchable(engine: &mut Engine) -> PhpResult<()> {
    if engine.state::<crate::execute::Ticks>().is_running {
        return Err(refuse(engine, "Cannot switch fibers in current execution context"));
    }
    Ok(())
}

/// Runs a fiber until it suspends or ends.
fn switch_to(engine: &mut Engine, this: &Object, sent: Transfer) -> Transfer {
    let fiber = state(this);
    let (Some(mut coroutine), Some(bottom)) = (fiber.coroutine.take(), fiber.bottom.get()) else { return sent };
    // SAFETY: the bottom frame lives until the fiber ends.
    unsafe { (*bottom.header()).caller = engine.frame };
    let outer = engine.state::<Fibers>().current.replace(this.clone());
    if let Some(outer) = outer.as_ref().map(state) {
        outer.status.set(Status::Waiting);
        outer.top.set(engine.frame);
    }
    fiber.status.set(Status::Running);
    let context = Context::save(engine);
    // The fiber uses the engine through a pointer of its own, so nothing about it may be assumed across the switch.
    let outcome = std::hint::black_box((&mut coroutine, &mut *engine)).0.resume(sent);
    fiber.top.set(engine.frame);
    context.restore(engine);
    outer.iter().for_each(|outer| state(outer).status.set(Status::Running));
    engine.state::<Fibers>().current = outer;
    let result = match outcome {
        CoroutineResult::Yield(transfer) => {
            fiber.status.set(Status::Suspended);
            fiber.coroutine.set(Some(coroutine));
            return transfer;
        }
        CoroutineResult::Return(result) => result,
    };
    let end = engine.stack.end;
    // SAFETY: the fiber has ended, so its bottom frame is the last in its first segment.
    unsafe { engine.stack.pop_segment(bottom) };
    engine.stack.end = end;
    let pool = &mut engine.state::<Fibers>().stacks;
    if pool.len() < MOST_POOLED_STACKS {
        pool.push(coroutine.into_stack());
    }
    this.set_needs_destructor(false);
    fiber.callee.take();
    fiber.status.set(match (&result, &engine.unwinding) {
        (Ok(_), _) => Status::Returned,
        (_, Some(Unwinding::Fatal)) => Status::Failed,
        _ => Status::Threw,
    });
    fiber.returned.set(result?);
    Ok(Value::NULL)
}

/// Runs the `finally` blocks that a suspended fiber is inside of.
fn destroy(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    if state(this).status.get() != Status::Suspended {
        return Ok(());
    }
    state(this).is_being_destroyed.set(true);
    engine.unwinding = Some(Unwinding::Destroy);
    let result = switch_to(engine, this, Err(Thrown));
    if engine.unwinding.take_if(|unwinding| matches!(unwinding, Unwinding::Destroy)).is_some() {
        Ok(())
    } else {
        result.map(drop)
    }
}

pub(crate) fn fiber_construct(engine: &mut Engine, this: &Object, callback: Callee) -> PhpResult<()> {
    if state(this).status.get() != Status::New || state(this).callee.borrow().is_some() {
        return Err(refuse(engine, "Cannot call constructor twice"));
    }
    state(this).callee.replace(Some(callback));
    Ok(())
}

pub(crate) fn fiber_start(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Value> {
    require_switchable(engine)?;
    let fiber = state(this);
    if fiber.status.get() != Status::New || fiber.callee.borrow().is_none() {
        return Err(refuse(engine, "Cannot start a fiber that has already been started"));
    }
    let mut passed: Array = arguments.rest().iter().collect();
    arguments.named().iter().for_each(|(name, value)| passed.set(name, value));
    start(engine, this, passed)
}

/// Inside a fiber, `__destruct` gets a fiber of its own, so that suspending stops nothing else.
pub(crate) fn destruct_apart(engine: &mut Engine, object: &Object) -> PhpResult<()> {
    let class = object.class();
    let is_plain = |destructor: &&Function| destructor.is_callable_from(None) && class.handlers.destroy.is_none();
    let is_due = object.needs_destructor() && engine.unwinding.is_none() && engine.state::<Fibers>().current.is_some();
    let Some(destructor) = class.magic.destruct.filter(is_plain).filter(|_| is_due) else {
        return engine.destruct(object);
    };
    object.set_needs_destructor(false);
    let fiber = engine.new_builtin_object("Fiber")?;
    state(&fiber).callee.replace(Some(Callee::method(destructor, object)));
    start(engine, &fiber, Array::new()).map(drop)
}

fn start(engine: &mut Engine, this: &Object, passed: Array) -> PhpResult<Value> {
    let fiber = state(this);
    let stack = engine.state::<Fibers>().stacks.pop().map_or_else(|| DefaultStack::new(NATIVE_STACK_BYTES), Ok);
    let stack =
        stack.map_err(|error| engine.throw("Exception", text!["Fiber stack allocate failed: ", error.to_string()]))?;
    let outer_end = engine.stack.end;
    let bottom = engine.stack.push_exact_segment(FIRST_SEGMENT_BYTES);
    // SAFETY: the segment has room for the header, which only borrows the fiber that owns it.
    unsafe {
        (*bottom.header()).function = this.class().methods[&b"start"[..]];
        (*bottom.header()).flags = FrameFlags::HAS_THIS | FrameFlags::STAND_IN;
        (*bottom.header()).argument_count = 0;
        bottom.set_this(this.address());
    }
    fiber.bottom.set(Some(bottom));
    let level = engine.setting("error_reporting").map(|level| opline_scalar::string_to_int(&level));
    let context = Context {
        frame: Some(bottom),
        stack_end: std::mem::replace(&mut engine.stack.end, outer_end),
        stack_limit: NativeStack::limit_of(&stack),
        native_segments: 0,
        error_reporting: level.unwrap_or(opline_runtime::Level::ALL.0),
    };
    let (engine_pointer, fiber_pointer) = (std::ptr::from_mut(engine), std::ptr::from_ref(fiber));
    fiber.coroutine.set(Some(Coroutine::with_stack(stack, move |yielder, _| {
        // SAFETY: a fiber runs only inside `switch_to`, which lends it the engine and keeps its object alive.
        let (engine, fiber) = unsafe { (&mut *engine_pointer, &*fiber_pointer) };
        fiber.yielder.set(yielder);
        context.restore(engine);
        // SAFETY: the callee is replaced only once the fiber has ended. Not counting it lets a cycle through it be found.
        let callee = unsafe { (*fiber.callee.as_ptr()).as_ref() };
        callee.map_or(Ok(Value::NULL), |callee| engine.call_with_array(callee, &passed))
    })));
    this.set_needs_destructor(true);
    switch_to(engine, this, Ok(Value::NULL))
}

fn require_suspended(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    require_switchable(engine)?;
    if state(this).status.get() == Status::Suspended {
        Ok(())
    } else {
        Err(refuse(engine, "Cannot resume a fiber that is not suspended"))
    }
}

pub(crate) fn fiber_resume(engine: &mut Engine, this: &Object, value: &Value) -> PhpResult<Value> {
    require_suspended(engine, this)?;
    switch_to(engine, this, Ok(value.clone()))
}

pub(crate) fn fiber_throw(engine: &mut Engine, this: &Object, exception: &Object) -> PhpResult<Value> {
    require_suspended(engine, this)?;
    let thrown = engine.throw_object(exception.clone());
    switch_to(engine, this, Err(thrown))
}

pub(crate) fn fiber_suspend(engine: &mut Engine, value: &Value) -> PhpResult<Value> {
    let current = engine
        .state::<Fibers>()
        .current
        .as_ref()
        .map(|current| (state(current).yielder.get(), state(current).is_being_destroyed.get()));
    match current {
        None => Err(refuse(engine, "Cannot suspend outside of a fiber")),
        Some((_, true)) => Err(refuse(engine, "Cannot suspend in a force-closed fiber")),
        Some((yielder, false)) => {
            require_switchable(engine)?;
            let context = Context::save(engine);
            // SAFETY: the yielder lives at the bottom of the stack that this is running on.
            let sent = std::hint::black_box((unsafe { &*yielder }, &mut *engine)).0.suspend(Ok(value.clone()));
            context.restore(engine);
            sent
        }
    }
}

pub(crate) fn fiber_get_return(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let reason = match state(this).status.get() {
        Status::Returned => return Ok(state(this).returned.get()),
        Status::Threw => "The fiber threw an exception",
        Status::Failed => "The fiber exited with a fatal error",
        Status::New => "The fiber has not been started",
        _ => "The fiber has not returned",
    };
    Err(engine.throw("FiberError", text!["Cannot get fiber return value: ", reason]))
}

pub(crate) fn fiber_is_started(this: &Object) -> bool {
    state(this).status.get() != Status::New
}

pub(crate) fn fiber_is_suspended(this: &Object) -> bool {
    state(this).status.get() == Status::Suspended
}

pub(crate) fn fiber_is_running(this: &Object) -> bool {
    matches!(state(this).status.get(), Status::Running | Status::Waiting)
}

pub(crate) fn fiber_is_terminated(this: &Object) -> bool {
    matches!(state(this).status.get(), Status::Returned | Status::Threw | Status::Failed)
}

pub(crate) fn fiber_get_current(engine: &mut Engine) -> Option<Object> {
    engine.state::<Fibers>().current.clone()
}

pub(crate) fn fiber_error_construct(engine: &mut Engine) -> Thrown {
    engine.error("The \"FiberError\" class is reserved for internal use and cannot be manually instantiated")
}
