//! Generators. Each owns its frame, in a small stack segment of its own, and is resumed by a nested dispatch loop.

pub(crate) mod methods;

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::rc::Rc;

use opline_bytecode::RegionKind;
use opline_runtime::{
    Array, Edges, Engine, Frame, FrameFlags, Iteration, Object, ObjectExt, Payload, PhpResult, Thrown,
};
use opline_runtime::{Unwinding, Value, ValueCell, heap};

use crate::code::Code;
use crate::dispatch::{dispatch, resume_at};
use crate::machine::Machine;
use crate::unwind::{Point, unwind};

/// Room after the frame, so that small calls need no new segment.
pub const SPARE_BYTES: usize = 256;
/// Deeper `yield from` chains leave their middle out of stack traces, so that resuming takes constant time.
const MOST_LINKED_FRAMES: usize = 64;

/// What a `yield from` is taking its elements from.
#[derive(Clone)]
enum Delegate {
    Array(Array, u32),
    /// The flag tells whether its first element has been taken.
    Walk(Rc<dyn Iteration>, bool),
    Generator(Object),
}

pub(crate) struct Generator {
    /// `None` once it has finished. The frame's position is that of the instruction where it is suspended.
    frame: Cell<Option<Frame>>,
    block: Cell<*mut [MaybeUninit<u128>]>,
    /// Where a sent value goes, or null.
    receiver: Cell<*mut Value>,
    /// Undefined before the first element.
    value: ValueCell,
    key: ValueCell,
    /// Undefined unless it has returned.
    returned: ValueCell,
    largest_key: Cell<i64>,
    is_running: Cell<bool>,
    has_yielded: Cell<bool>,
    is_at_first_yield: Cell<bool>,
    is_being_destroyed: Cell<bool>,
    is_delegating: Cell<bool>,
    /// It began a `yield from` while another generator was the one resumed. As in PHP, its next step stays in place.
    is_priming: Cell<bool>,
    delegate: RefCell<Option<Delegate>>,
    /// The generators that it delegates to, outermost first, as far as it has followed them.
    path: RefCell<Vec<Object>>,
    function: &'static opline_runtime::Function,
    resumptions: &'static [crate::tier::Resumption],
    returns_reference: bool,
}

impl Generator {
    /// # Safety
    /// The object is a `Generator`, and outlives the reference.
    #[inline(always)]
    pub unsafe fn of<'a>(object: &Object) -> &'a Self {
        &*object.payload_unchecked::<Self>()
    }

    /// # Safety
    /// The frame is a generator's.
    #[inline(always)]
    pub unsafe fn of_frame<'a>(frame: Frame) -> &'a Self {
        &*(*frame.header()).return_to.cast()
    }

    /// Records an element. Without a key it takes the next int.
    #[inline(always)]
    pub fn offer(&self, value: Value, key: Option<Value>, receiver: *mut Value) {
        match &key {
            None => self.largest_key.set(self.largest_key.get().wrapping_add(1)),
            Some(key) => self.largest_key.set(self.largest_key.get().max(key.as_int().unwrap_or(-1))),
        }
        self.value.set(value);
        self.key.set(key.unwrap_or_else(|| self.largest_key.get().into()));
        self.suspend_at(receiver);
    }

    #[inline(always)]
    fn suspend_at(&self, receiver: *mut Value) {
        self.receiver.set(receiver);
        self.has_yielded.set(true);
    }

    #[inline(always)]
    pub fn is_being_destroyed(&self) -> bool {
        self.is_being_destroyed.get()
    }

    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.frame.get().is_none()
    }

    fn suspension(frame: Frame) -> Point {
        Point::suspended(frame.position())
    }

    fn free_frame(&self) {
        if self.frame.take().is_some() {
            heap::refund(self.block.get().len() * 16);
            // SAFETY: the block came from a box, and its contents are gone.
            drop(unsafe { Box::from_raw(self.block.get()) });
        }
    }

    /// Runs the frame until it yields or ends. `sent` is what its `yield` gives; an error is thrown there instead.
    #[inline(always)]
    unsafe fn run(
        &self,
        engine: &mut Engine,
        frame: Frame,
        caller: Option<Frame>,
        sent: PhpResult<Value>,
    ) -> PhpResult<()> {
        let block = self.block.get();
        let (outer_frame, outer_end) = (engine.frame, engine.stack.end);
        engine.stack.end = block.cast::<u8>().add(block.len() * 16);
        (*frame.header()).caller = caller;
        self.is_running.set(true);
        self.has_yielded.set(false);
        let resume = match sent {
            Ok(sent) => {
                if !self.receiver.get().is_null() {
                    self.receiver.get().write(sent);
                }
                let next = frame.position() + 1;
                match self.resumptions[next as usize].native.get() {
                    Some(native) => {
                        std::mem::transmute::<crate::tier::Returned, crate::code::Resume>(native(frame, engine))
                    }
                    None => resume_at(engine, frame, next),
                }
            }
            Err(Thrown) => unwind(engine, frame, Self::suspension(frame)),
        };
        let ended = dispatch(engine, resume);
        (engine.frame, engine.stack.end) = (outer_frame, outer_end);
        self.is_running.set(false);
        if ended.is_err() || !self.has_yielded.get() {
            if ended.is_ok() {
                self.returned.set(frame.address().cast::<Value>().read().into_dereferenced());
            }
            self.free_frame();
        }
        ended.map(drop)
    }

    /// Runs `action` as if the suspended frame had called it.
    unsafe fn in_frame<R>(
        &self,
        engine: &mut Engine,
        frame: Frame,
        caller: Option<Frame>,
        action: impl FnOnce(&mut Engine) -> R,
    ) -> R {
        let block = self.block.get();
        let outer = (engine.frame, engine.stack.end, self.is_running.replace(true));
        (engine.frame, engine.stack.end) = (Some(frame), block.cast::<u8>().add(block.len() * 16));
        (*frame.header()).caller = caller;
        let result = action(engine);
        (engine.frame, engine.stack.end) = (outer.0, outer.1);
        self.is_running.set(outer.2);
        result
    }

    fn set_delegate(&self, delegate: Option<Delegate>) -> Option<Delegate> {
        self.is_delegating.set(delegate.is_some());
        self.delegate.replace(delegate)
    }

    fn inner_generator(&self) -> Option<Object> {
        match &*self.delegate.borrow() {
            Some(Delegate::Generator(inner)) => Some(inner.clone()),
            _ => None,
        }
    }

    /// The generator that produces this one's elements now: the innermost that has not finished. `None` is this one.
    fn producer(&self) -> Option<Object> {
        // SAFETY: only generators are delegated to.
        let state = |object: &Object| unsafe { Self::of(object) };
        loop {
            let last = self.path.borrow().last().cloned();
            if last.as_ref().is_some_and(|last| state(last).is_finished()) {
                self.path.borrow_mut().pop();
                continue;
            }
            match last.as_ref().map_or(self, state).inner_generator().filter(|inner| !state(inner).is_finished()) {
                Some(inner) => self.path.borrow_mut().push(inner),
                None => return last,
            }
        }
    }

    pub fn activity(&self) -> opline_runtime::Activity {
        let delegate = self.producer();
        let path = self.path.borrow();
        // SAFETY: only generators are delegated to.
        let inner = path.iter().rev().map(|inner| unsafe { Self::of(inner) });
        let frames: Vec<Frame> = inner.chain([self]).filter_map(|link| link.frame.get()).collect();
        for pair in frames.windows(2).filter(|_| !self.is_running.get()) {
            // SAFETY: the frames belong to generators that are alive, and each run sets its caller anew.
            unsafe { (*pair[0].header()).caller = Some(pair[1]) };
        }
        let closure = self.frame.get().and_then(Frame::closure);
        let callee = Some(opline_runtime::Callee { closure, ..opline_runtime::Callee::of(self.function) });
        opline_runtime::Activity { frames, callee, delegate }
    }

    /// Takes the next element from a delegate. If it has no more, gives the result of the `yield from`.
    fn take_delegated(&self, engine: &mut Engine, delegate: Delegate) -> PhpResult<Option<Value>> {
        let (key, value, rest) = match delegate {
            Delegate::Array(array, position) => {
                let Some((position, (key, value))) =
                    array.seek(position).and_then(|found| Some((found, array.entry_at(found)?)))
                else {
                    return Ok(Some(Value::NULL));
                };
                (key.to_value(), value.dereferenced(), Delegate::Array(array.clone(), position + 1))
            }
            Delegate::Walk(walk, has_started) => {
                if has_started {
                    walk.next(engine)?;
                }
                if !walk.valid(engine)? {
                    return Ok(Some(Value::NULL));
                }
                let value = walk.current(engine)?;
                (walk.key(engine)?, value, Delegate::Walk(walk, true))
            }
            Delegate::Generator(inner) => {
                // SAFETY: only generators are delegated to.
                let inner = unsafe { Self::of(&inner) };
                self.value.set(inner.value.get());
                let aborted = "Generator yielded from aborted, no return value available";
                let returned = Some(inner.returned.get()).filter(|returned| !returned.is_undefined());
                return returned.map(Some).ok_or_else(|| engine.throw("ClosedGeneratorException", aborted));
            }
        };
        self.value.set(value);
        self.key.set(key);
        self.set_delegate(Some(rest));
        Ok(None)
    }

    /// Moves on to the next element.
    #[inline(always)]
    pub fn resume(&self, engine: &mut Engine, sent: PhpResult<Value>) -> PhpResult<()> {
        self.is_at_first_yield.set(false);
        match self.frame.get() {
            Some(frame)
                if !self.is_running.get() && !self.is_delegating.get() && opline_runtime::NativeStack::has_room() =>
            {
                // SAFETY: the frame is this generator's, and is suspended.
                unsafe { self.run(engine, frame, engine.frame, sent)? };
                if self.is_delegating.get() { self.resume_through_delegates(engine, None) } else { Ok(()) }
            }
            Some(_) => self.resume_through_delegates(engine, Some(sent)),
            None => sent.map(drop),
        }
    }

    /// With `sent`, the producer moves on. Without, it does so only if it has no element to show.
    #[inline(never)]
    fn resume_through_delegates(&self, engine: &mut Engine, mut sent: Option<PhpResult<Value>>) -> PhpResult<()> {
        if sent.is_some() && self.is_running.get() {
            return Err(engine.error("Cannot resume an already running generator"));
        }
        if self.is_priming.take() {
            sent = sent.filter(Result::is_err);
        }
        let result = engine.descend(|engine| {
            loop {
                let inner = self.producer();
                // SAFETY: only generators are delegated to, and `inner` keeps this one alive.
                let producer = inner.as_ref().map_or(self, |inner| unsafe { Self::of(inner) });
                let Some(frame) = producer.frame.get() else { return sent.map_or(Ok(()), |sent| sent.map(drop)) };
                let has_element = !producer.value.get().is_undefined() && producer.inner_generator().is_none();
                if sent.is_none() && has_element {
                    return Ok(());
                }
                if producer.is_running.get() {
                    return Err(engine.error("Cannot resume an already running generator"));
                }
                let was_running = self.is_running.replace(true);
                let outcome = self.step_producer(engine, producer, frame, sent.take().unwrap_or(Ok(Value::NULL)));
                self.is_running.set(was_running);
                sent = outcome.is_err().then_some(Err(Thrown));
            }
        });
        self.is_priming.set(false);
        result
    }

    fn step_producer(
        &self,
        engine: &mut Engine,
        producer: &Self,
        frame: Frame,
        mut sent: PhpResult<Value>,
    ) -> PhpResult<()> {
        let mut caller = engine.frame;
        let path = self.path.borrow();
        if (1..=MOST_LINKED_FRAMES).contains(&path.len()) {
            // SAFETY: the generators on the path are alive and suspended.
            let outer = path[..path.len() - 1].iter().map(|outer| unsafe { Self::of(outer) });
            for link in std::iter::once(self).chain(outer).filter_map(|outer| outer.frame.get()) {
                // SAFETY: as above.
                unsafe { (*link.header()).caller = caller.replace(link) };
            }
        }
        drop(path);
        if let Some(delegate) = producer.set_delegate(None).filter(|_| sent.is_ok()) {
            // SAFETY: the frame is the producer's, and is suspended.
            match unsafe {
                producer.in_frame(engine, frame, caller, |engine| producer.take_delegated(engine, delegate))
            } {
                Ok(None) => return Ok(()),
                ended => sent = ended.map(Option::unwrap_or_default),
            }
        }
        // SAFETY: the frame is the producer's, and is suspended.
        unsafe { producer.run(engine, frame, caller, sent) }
    }

    /// Runs to the first element, if it has not started.
    #[inline(always)]
    pub fn start(&self, engine: &mut Engine) -> PhpResult<()> {
        if self.frame.get().is_some_and(|frame| frame.position() == 0) && !self.is_running.get() {
            return self.run_to_first_element(engine);
        }
        Ok(())
    }

    #[inline(never)]
    fn run_to_first_element(&self, engine: &mut Engine) -> PhpResult<()> {
        let result = self.resume(engine, Ok(Value::NULL));
        self.is_at_first_yield.set(true);
        result
    }

    /// The next key and value for a `foreach` by value.
    #[inline(always)]
    pub fn advance(&self, engine: &mut Engine, has_started: bool) -> PhpResult<Option<(Value, Value)>> {
        if has_started {
            self.resume(engine, Ok(Value::NULL))?;
        }
        Ok(self.element(engine)?.map(|(key, value)| (key, value.into_dereferenced())))
    }

    /// The current key and value; `None` once it has finished.
    #[inline(always)]
    pub fn element(&self, engine: &mut Engine) -> PhpResult<Option<(Value, Value)>> {
        if self.is_delegating.get() {
            return self.delegated_element(engine);
        }
        Ok(self.frame.get().map(|_| (self.key.get(), self.value.get())))
    }

    #[inline(never)]
    /// If another consumer has run the delegate to its end, its last value stays current until this one moves on.
    fn last_delegated_element(&self) -> Option<(Value, Value)> {
        let inner = self.producer();
        // SAFETY: only generators are delegated to, and the handles keep them alive.
        let producer = inner.as_ref().map_or(self, |inner| unsafe { Self::of(inner) });
        let finished = producer.inner_generator()?;
        // SAFETY: as above.
        let finished = unsafe { Self::of(&finished) };
        (!finished.returned.get().is_undefined()).then(|| (producer.key.get(), finished.value.get()))
    }

    fn delegated_element(&self, engine: &mut Engine) -> PhpResult<Option<(Value, Value)>> {
        if let Some(element) = self.last_delegated_element() {
            return Ok(Some(element));
        }
        if !self.is_running.get() {
            self.resume_through_delegates(engine, None)?;
        }
        let inner = self.producer();
        // SAFETY: only generators are delegated to.
        let producer = inner.as_ref().map_or(self, |inner| unsafe { Self::of(inner) });
        Ok(self.frame.get().map(|_| (producer.key.get(), producer.value.get())))
    }
}

impl Payload for Generator {
    fn edges(&self, edges: &mut Edges<'_>) {
        // SAFETY: nothing runs during a collection, and these cells are initialised while the frame is suspended.
        unsafe {
            [&self.value, &self.key, &self.returned].iter().for_each(|cell| edges.value(&*cell.as_ptr()));
            self.path.borrow().iter().for_each(|inner| edges.object(inner));
            match &*self.delegate.borrow() {
                Some(Delegate::Array(array, _)) => edges.array(array),
                Some(Delegate::Walk(walk, _)) => walk.edges(edges),
                Some(Delegate::Generator(inner)) => edges.object(inner),
                None => {}
            }
            let Some(frame) = self.frame.get().filter(|_| !self.is_running.get()) else { return };
            let code = Code::of(frame.function());
            let temporaries = Self::suspension(frame).temporaries(code).map(|temporary| code.slot(temporary));
            (0..code.body.variables.len() as u32).chain(temporaries).for_each(|slot| edges.value(&*frame.cell(slot)));
            frame.header_edges(edges);
            for (call, cells, has_header) in Self::suspension(frame).calls(frame, code) {
                (0..cells).for_each(|index| edges.value(&*call.cell(index)));
                if has_header {
                    call.header_edges(edges);
                }
            }
        }
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        // One that still counts as running belongs to a fiber that was abandoned, and its state is unknown.
        if let Some(frame) = self.frame.get().filter(|_| !self.is_running.get()) {
            // SAFETY: the frame is suspended at a known point, and is not used again.
            unsafe {
                let (code, point) = (Code::of(frame.function()), Self::suspension(frame));
                heap::release_cells(frame.cell(0), code.body.variables.len());
                point.release_calls(frame, code);
                point.temporaries(code).for_each(|temporary| frame.cell(code.slot(temporary)).drop_in_place());
                frame.release_header();
            }
            self.free_frame();
        }
    }
}

pub(crate) fn is_generator(engine: &Engine, object: &Object) -> bool {
    Machine::of(engine).generator_class.get().is_some_and(|class| class.is(object.class()))
}

/// Moves a frame that has just been entered into a new generator.
pub(crate) unsafe fn create(engine: &mut Engine, entered: Frame) -> PhpResult<Object> {
    let known_class = &Machine::of(engine).generator_class;
    let class = known_class.get().map_or_else(|| engine.builtin_class("Generator"), Ok)?;
    known_class.set(Some(class));
    let function = entered.function();
    let cells = (function.frame_bytes.get() as usize + SPARE_BYTES).div_ceil(16);
    let block = Box::into_raw(Box::<[u128]>::new_uninit_slice(cells));
    heap::charge(cells * 16);
    let frame = Frame::at(block.cast());
    let used = entered.cell(function.variable_count.get()) as usize - entered.address() as usize;
    frame.address().copy_from_nonoverlapping(entered.address(), used);
    let header = frame.header();
    let kept =
        FrameFlags::HAS_THIS | FrameFlags::RELEASE_THIS | FrameFlags::CLOSURE | FrameFlags::EXTRA | FrameFlags::MAGIC;
    (*header).flags = entered.flags() & kept | FrameFlags::GENERATOR | FrameFlags::ENTRY;
    if frame.has(FrameFlags::HAS_THIS) && !frame.has(FrameFlags::RELEASE_THIS) {
        std::mem::forget(frame.this());
        (*header).flags |= FrameFlags::RELEASE_THIS;
    }
    let generator = Generator {
        frame: Cell::new(Some(frame)),
        block: Cell::new(block),
        receiver: Cell::new(std::ptr::null_mut()),
        value: ValueCell::default(),
        key: ValueCell::default(),
        returned: ValueCell::default(),
        largest_key: Cell::new(-1),
        is_running: Cell::new(false),
        has_yielded: Cell::new(false),
        is_at_first_yield: Cell::new(false),
        is_being_destroyed: Cell::new(false),
        is_delegating: Cell::new(false),
        is_priming: Cell::new(false),
        delegate: RefCell::default(),
        path: RefCell::default(),
        function,
        resumptions: &Code::of(function).resumptions,
        returns_reference: function.returns_reference(),
    };
    let object = Object::with_payload(std::ptr::from_ref(class).cast(), &[], generator);
    (*header).return_to = object.payload_unchecked::<Generator>().cast();
    let regions = &Code::of(function).body.stored.regions;
    object.set_needs_destructor(regions.iter().any(|region| matches!(region.kind, RegionKind::Finally(_))));
    Ok(object)
}

/// `yield`
pub(crate) unsafe fn suspend(
    engine: &mut Engine,
    frame: Frame,
    value: Value,
    key: Option<Value>,
    receiver: *mut Value,
) -> PhpResult<()> {
    let generator = Generator::of_frame(frame);
    if generator.is_being_destroyed() {
        return Err(engine.error("Cannot yield from finally in a force-closed generator"));
    }
    generator.offer(value, key, receiver);
    Ok(())
}

/// `yield from`. Gives its result at once if the source is a generator that has returned; otherwise suspends.
pub(crate) unsafe fn delegate(
    engine: &mut Engine,
    frame: Frame,
    source: &Value,
    receiver: *mut Value,
) -> PhpResult<Option<Value>> {
    let generator = Generator::of_frame(frame);
    if generator.is_being_destroyed() {
        return Err(engine.error("Cannot use \"yield from\" in a force-closed generator"));
    }
    let delegate = match (source.as_array(), source.as_object()) {
        (Some(array), _) => Some(Delegate::Array(array.clone(), 0)),
        (_, Some(object)) if is_generator(engine, object) => {
            let inner = Generator::of(object);
            if !inner.returned.get().is_undefined() {
                return Ok(Some(inner.returned.get()));
            }
            if inner.is_finished() {
                return Err(engine.error(
                    "Generator passed to yield from was aborted without proper return and is unable to continue",
                ));
            }
            if inner.producer().as_ref().map_or(inner, |producer| Generator::of(producer)).is_running.get() {
                return Err(engine.error("Impossible to yield from the Generator being currently run"));
            }
            generator.is_priming.set(true);
            Some(Delegate::Generator(object.clone()))
        }
        (_, Some(object)) => match engine.iterate(object, false)? {
            Some(walk) => Some(walk.rewind(engine).map(|()| Delegate::Walk(walk.into(), false))?),
            None => None,
        },
        _ => None,
    };
    let delegate = delegate.ok_or_else(|| engine.error("Can use \"yield from\" only with arrays and Traversables"))?;
    generator.set_delegate(Some(delegate));
    generator.value.set(Value::UNDEFINED);
    generator.suspend_at(receiver);
    Ok(None)
}

/// Runs the `finally` blocks that a suspended generator is inside of.
fn destroy(engine: &mut Engine, object: &Object) -> PhpResult<()> {
    // SAFETY: this is the handler of `Generator`.
    let generator = unsafe { Generator::of(object) };
    let Some(frame) = generator.frame.get().filter(|_| !generator.is_running.get()) else { return Ok(()) };
    generator.is_being_destroyed.set(true);
    drop((generator.path.take(), generator.set_delegate(None)));
    engine.finish_paused_frees()?;
    engine.descend(|engine| {
        engine.unwinding = Some(Unwinding::Destroy);
        // SAFETY: the frame is this generator's, and is suspended.
        let result = unsafe { generator.run(engine, frame, engine.frame, Err(Thrown)) };
        if engine.unwinding.take_if(|unwinding| matches!(unwinding, Unwinding::Destroy)).is_some() {
            Ok(())
        } else {
            result
        }
    })
}
