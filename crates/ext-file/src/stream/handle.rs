//! A stream inside its resource, and how it is closed.
//!
//! Closing can run PHP code, which dropping must not. So a stream that needs it moves, when its resource is freed, into
//! an object with a destructor, which the engine runs at its next safe point.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use opline_runtime::{Class, Engine, Object, Payload, PhpResult, Resource, Thrown};

use super::Stream;
use super::device::Closed;
use crate::including::raise;

/// What a stream's resource holds.
pub(crate) struct Slot {
    id: i64,
    /// Empty during an operation.
    stream: Cell<Option<Box<Stream>>>,
    /// The class of the object that closes it, if closing needs the engine.
    closer: Cell<Option<&'static Class>>,
}

/// The streams that must be closed before the program ends.
#[derive(Default)]
struct Unclosed(Vec<Weak<Slot>>);

struct Abandoned(i64, Option<Box<Stream>>);

impl Payload for Abandoned {}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Some((class, stream)) = self.closer.get().zip(self.stream.take()) {
            let closer = Object::with_payload(std::ptr::from_ref(class).cast(), &[], Abandoned(self.id, Some(stream)));
            closer.set_needs_destructor(true);
        }
    }
}

pub(crate) fn close_abandoned(engine: &mut Engine, closer: &Object) -> PhpResult<()> {
    match closer.payload_mut(engine).and_then(|Abandoned(id, stream)| Some((*id, stream.take()?))) {
        Some((id, stream)) => close(engine, &stream.numbered(id)).map(drop),
        None => Ok(()),
    }
}

pub(crate) fn close_all(engine: &mut Engine) {
    while let Some(slot) = engine.state::<Unclosed>().0.pop() {
        if let Some((id, stream)) = slot.upgrade().and_then(|slot| Some((slot.id, slot.stream.take()?))) {
            let result = close(engine, &stream.numbered(id));
            engine.report_uncaught(result.map(drop));
        }
    }
}

pub(crate) fn slot_of(engine: &Engine, resource: &Resource) -> Option<Rc<Slot>> {
    resource.contents::<Rc<Slot>>(engine).cloned()
}

/// Has the stream closed properly, however it ends.
pub fn close_with_engine(engine: &mut Engine, resource: &Resource) -> PhpResult<()> {
    let class = engine.builtin_class("StreamBucket")?;
    if let Some(slot) = slot_of(engine, resource).filter(|slot| slot.closer.replace(Some(class)).is_none()) {
        let unclosed = &mut engine.state::<Unclosed>().0;
        if unclosed.len() == unclosed.capacity() {
            unclosed.retain(|slot| slot.strong_count() > 0);
        }
        unclosed.push(Rc::downgrade(&slot));
    }
    Ok(())
}

impl Slot {
    pub fn is_lent(&self) -> bool {
        let stream = self.stream.take();
        let is_lent = stream.is_none();
        self.stream.set(stream);
        is_lent
    }

    /// Another resource for the same stream.
    pub fn resource(self: Rc<Self>) -> Resource {
        Resource::new(self.id, "stream", Box::new(self))
    }
}

impl Stream {
    pub fn numbered(self, id: i64) -> Resource {
        Rc::new(Slot { id, stream: Cell::new(Some(Box::new(self))), closer: Cell::new(None) }).resource()
    }

    pub fn configured(mut self, engine: &Engine) -> Self {
        self.detects_line_ending = engine
            .changed_setting("auto_detect_line_endings")
            .is_some_and(|value| opline_runtime::parse_switch(&value));
        self
    }

    pub fn into_resource(self, engine: &mut Engine) -> Resource {
        self.configured(engine).numbered(engine.new_resource("stream", Box::new(())).id())
    }

    /// Puts the stream back in its resource while a filter's PHP code runs, since that may use it.
    pub fn while_released<T>(
        &mut self,
        engine: &mut Engine,
        action: impl FnOnce(&mut Engine, Option<Resource>) -> T,
    ) -> T {
        let resource = self.resource.clone();
        let Some(slot) = resource.as_ref().and_then(|resource| slot_of(engine, resource)) else {
            return action(engine, None);
        };
        let was_pinned = std::mem::replace(&mut self.is_pinned, true);
        slot.stream.set(Some(Box::new(std::mem::replace(self, Self::new(Box::new(Closed), b"")))));
        let result = action(engine, resource.clone());
        if let Some(stream) = slot.stream.take() {
            *self = *stream;
        }
        (self.is_pinned, self.resource) = (was_pinned, resource);
        result
    }
}

#[cold]
pub(crate) fn not_a_stream(engine: &mut Engine, resource: &Resource, number: u32) -> Thrown {
    match slot_of(engine, resource) {
        Some(_) => engine.error("A stream cannot be used during one of its own operations"),
        None => engine.argument_type_error(number, "must be an open stream resource"),
    }
}

fn borrow(engine: &mut Engine, resource: &Resource) -> PhpResult<Box<Stream>> {
    let stream = resource.contents::<Rc<Slot>>(engine).and_then(|slot| slot.stream.take());
    let mut stream = stream.ok_or_else(|| not_a_stream(engine, resource, 1))?;
    if stream.filters.iter().any(|chain| !chain.is_empty()) {
        stream.resource = Some(resource.clone());
    }
    Ok(stream)
}

fn give_back(engine: &mut Engine, resource: &Resource, mut stream: Box<Stream>, has_thrown: bool) -> PhpResult<()> {
    let complaint = stream.complaint.take().filter(|_| !has_thrown);
    stream.resource = None;
    if let Some(slot) = resource.contents::<Rc<Slot>>(engine) {
        slot.stream.set(Some(stream));
    }
    complaint.map_or(Ok(()), |(level, message)| raise(engine, level, &message))
}

/// Lends a stream together with the engine.
#[inline]
pub(crate) fn with_stream<T>(
    engine: &mut Engine,
    resource: &Resource,
    operation: impl FnOnce(&mut Engine, &mut Stream) -> PhpResult<T>,
) -> PhpResult<T> {
    let mut stream = borrow(engine, resource)?;
    let result = operation(engine, &mut stream);
    give_back(engine, resource, stream, result.is_err())?;
    result
}

/// Returns a process's exit status, or zero.
pub(crate) fn close(engine: &mut Engine, resource: &Resource) -> PhpResult<i64> {
    let mut stream = borrow(engine, resource)?;
    let status = stream.close(engine);
    resource.close(engine);
    status
}
