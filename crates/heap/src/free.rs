//! Releasing and freeing, depth first, in PHP's order.
//!
//! Freeing recurses natively only to a fixed depth. Past it, or at an object that needs its destructor, it *pauses*:
//! what is left is queued in order, untouched. The outermost free then works through the queue up to the first
//! destructor, and the runtime does the rest at its next safe point.

use std::mem::ManuallyDrop;

use crate::array::RawArray;
use crate::header::{ACYCLIC, Header, ROOT_MASK};
use crate::object::{DYING, HAS_PAYLOAD, HAS_TYPED_REFERENCES, NEEDS_DESTRUCTOR, OBSERVED, RawObject};
use crate::observe::{HeapEvent, notify};
use crate::reference::RawReference;
use crate::resource::RawResource;
use crate::state::{Interrupts, request_interrupt, state};
use crate::{Object, Type, Value, allocator, collector, string, tag, weak};

const DEEPEST_RECURSION: u32 = 64;

pub(crate) enum Work {
    Release(Value),
    /// An object whose contents were queued before it. Its id is given back last, as in PHP.
    Deallocate(*mut RawObject),
}

/// Gives up one count, and tells whether it was the last.
#[inline(always)]
pub(crate) unsafe fn release(header: *mut Header, kind: Type) -> bool {
    debug_assert!((*header).count > 0 && (*header).info != 0xdddd_dddd, "a {kind:?} was released after it was freed");
    (*header).count -= 1;
    if (*header).count == 0 {
        free(header, kind);
        return true;
    }
    if kind != Type::String && (*header).info & (ACYCLIC | ROOT_MASK) == 0 {
        collector::add_root(header, kind);
    }
    false
}

#[inline(always)]
pub(crate) unsafe fn release_quickly(header: *mut Header) -> bool {
    let quick = (*header).count > 1 && (*header).info & (ACYCLIC | ROOT_MASK) != 0;
    if quick {
        (*header).count -= 1;
    }
    quick
}

/// Releases consecutive cells in order. Once freeing pauses, the rest are queued untouched.
///
/// # Safety
/// The cells are initialised, and are not used again.
#[inline(always)]
pub unsafe fn release_cells(first: *mut Value, count: usize) {
    let end = first.add(count);
    let mut cell = first;
    while cell != end {
        let next = cell.add(1);
        if (*cell).is_counted() && release((*cell).header(), (*cell).kind()) && state().is_paused.get() {
            return queue_cells(next, end);
        }
        cell = next;
    }
}

#[cold]
unsafe fn queue_cells(mut cell: *mut Value, end: *mut Value) {
    while cell != end {
        if (*cell).is_counted() {
            queue(Work::Release(cell.read()));
        }
        cell = cell.add(1);
    }
}

/// Releases a value after the frees that have paused.
#[cold]
pub fn defer_release(value: Value) {
    queue(Work::Release(value));
}

#[cold]
fn queue(work: Work) {
    state().is_paused.set(true);
    state().paused.with(|paused| paused.push(work));
}

/// `extern "C"` tells callers that this cannot unwind, which spares each drop a landing pad.
#[inline(never)]
unsafe extern "C" fn free(header: *mut Header, kind: Type) {
    if kind != Type::String {
        return free_container(header, kind);
    }
    notify(|| HeapEvent::Freed(header as usize));
    string::free(header.cast());
}

#[inline(never)]
unsafe extern "C" fn free_container(header: *mut Header, kind: Type) {
    let state = state();
    let depth = state.free_depth.get();
    let info = (*header).info;
    if state.is_paused.get() || depth >= DEEPEST_RECURSION || kind == Type::Object && info & NEEDS_DESTRUCTOR != 0 {
        return pause_at(header, kind);
    }
    if info & ROOT_MASK != 0 {
        collector::remove_root(header);
    }
    notify(|| HeapEvent::Freed(header as usize));
    state.free_depth.set(depth + 1);
    match kind {
        Type::Object => free_object(header.cast()),
        Type::Array => {
            let array = header.cast::<RawArray>();
            release_cells((*array).values, (*array).used as usize);
            RawArray::deallocate(array);
        }
        Type::Reference => {
            header.cast::<RawReference>().drop_in_place();
            allocator::deallocate(header.cast(), size_of::<RawReference>());
        }
        _ => drop(Box::from_raw(header.cast::<RawResource>())),
    }
    state.free_depth.set(depth);
    if state.is_paused.get() && depth == 0 {
        continue_to_first_destructor();
    }
}

#[cold]
unsafe fn pause_at(header: *mut Header, kind: Type) {
    (*header).count = 1;
    queue(Work::Release(Value::from_parts(header as u64, kind as u32 | tag::COUNTED)));
    if state().free_depth.get() == 0 {
        request_interrupt(Interrupts::DESTRUCTORS);
    }
}

#[inline(always)]
unsafe fn free_object(object: *mut RawObject) {
    let info = (*object).header.info;
    if info & (OBSERVED | HAS_TYPED_REFERENCES) != 0 {
        detach_object(object);
    }
    if (*object).dynamic.is_some() {
        (*object).dynamic = None;
    }
    release_cells(RawObject::slots(object), (*object).slot_count as usize);
    if info & HAS_PAYLOAD != 0 {
        RawObject::drop_payload(object);
    }
    if state().is_paused.get() { queue(Work::Deallocate(object)) } else { RawObject::deallocate(object) }
}

/// Withdraws an object from everything that knows it without owning it.
#[cold]
pub(crate) unsafe fn detach_object(object: *mut RawObject) {
    (*object).header.info |= DYING;
    for slot in 0..(*object).slot_count as usize {
        let cell = RawObject::slots(object).add(slot);
        if let Some(reference) = (*cell).as_reference() {
            reference.remove_type_source(cell as usize);
        }
    }
    if (*object).header.info & OBSERVED != 0 {
        weak::notify((*object).id);
    }
}

#[cold]
fn continue_to_first_destructor() {
    let mut frees = PausedFrees::default();
    if let Some(object) = frees.next_destructor() {
        queue(Work::Release(object.into()));
        drop(frees);
    }
}

#[inline(always)]
pub fn has_paused_frees() -> bool {
    state().is_paused.get()
}

/// Frees that paused, taken over by whoever will finish them. Those that pause inside a destructor are separate.
#[derive(Default)]
pub struct PausedFrees {
    /// The last is the next.
    stack: Vec<Work>,
}

impl PausedFrees {
    /// Goes on freeing up to an object that needs its destructor. The caller clears that need, runs the destructor,
    /// drops the object and calls again.
    pub fn next_destructor(&mut self) -> Option<Object> {
        let state = state();
        let depth = state.free_depth.replace(1);
        let found = loop {
            state.is_paused.set(false);
            state.paused.with(|paused| self.stack.extend(paused.drain(..).rev()));
            match self.stack.pop() {
                None => break None,
                // SAFETY: the object's contents are gone, and nothing else refers to it.
                Some(Work::Deallocate(object)) => unsafe { RawObject::deallocate(object) },
                Some(Work::Release(value)) => match value.into_object() {
                    Ok(object) if object.reference_count() == 1 && object.needs_destructor() => break Some(object),
                    other => drop(other),
                },
            }
        };
        state.free_depth.set(depth);
        found
    }
}

/// What is unfinished goes back to the thread's queue.
impl Drop for PausedFrees {
    fn drop(&mut self) {
        self.stack.drain(..).rev().for_each(queue);
        if has_paused_frees() {
            request_interrupt(Interrupts::DESTRUCTORS);
        }
    }
}

/// A value that owns no count.
#[inline(always)]
pub(crate) unsafe fn borrow(header: *mut Header, kind: Type) -> ManuallyDrop<Value> {
    ManuallyDrop::new(Value::from_parts(header as u64, kind as u32 | tag::COUNTED))
}
