//! The thread's heap, and the word that running code polls.

use std::cell::{Cell, UnsafeCell};
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::allocator::Allocator;
use crate::array::RawArray;
use crate::array::cursor::Tracked;
use crate::free::Work;
use crate::string::ShortStrings;
use crate::weak::Observers;

/// Mutable state that is never dropped, so that the thread-local needs no destructor or lazy start.
pub(crate) struct Local<T>(UnsafeCell<ManuallyDrop<T>>);

impl<T> Local<T> {
    const fn new(value: T) -> Self {
        Self(UnsafeCell::new(ManuallyDrop::new(value)))
    }

    /// `action` must not drop a value or otherwise re-enter the heap's use of this field.
    #[inline(always)]
    pub(crate) fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: the state is confined to one thread, and no caller in this crate re-enters.
        action(unsafe { &mut *self.0.get() })
    }
}

pub(crate) struct State {
    guard: AtomicUsize,
    stack_limit: Cell<usize>,
    interrupts: Cell<u32>,
    pub allocator: Allocator,
    pub observer: Cell<Option<fn(crate::HeapEvent)>>,
    pub free_depth: Cell<u32>,
    /// While set, frees are queued in `paused` instead of done.
    pub is_paused: Cell<bool>,
    pub paused: Local<Vec<Work>>,
    /// Possible roots of cycles; a vacant entry links to the next vacant one.
    pub roots: Local<Vec<usize>>,
    pub vacant_root: Cell<usize>,
    pub root_count: Cell<usize>,
    pub root_threshold: Cell<usize>,
    /// Objects by id minus one; a vacant entry links to the next vacant id.
    pub objects: Local<Vec<usize>>,
    pub vacant_id: Cell<usize>,
    pub observers: Local<Observers>,
    pub cursors: Local<Vec<Tracked>>,
    /// By id.
    pub resources: Local<BTreeMap<i64, *mut crate::resource::RawResource>>,
    /// By the id of their owner.
    pub weak_tables: Local<BTreeMap<u32, std::rc::Weak<std::cell::RefCell<crate::Array>>>>,
    pub empty_array: UnsafeCell<RawArray>,
    pub short_strings: UnsafeCell<ShortStrings>,
}

thread_local! {
    static STATE: State = const {
        State {
            guard: AtomicUsize::new(0),
            stack_limit: Cell::new(0),
            interrupts: Cell::new(0),
            allocator: Allocator::new(),
            observer: Cell::new(None),
            free_depth: Cell::new(0),
            is_paused: Cell::new(false),
            paused: Local::new(Vec::new()),
            roots: Local::new(Vec::new()),
            vacant_root: Cell::new(0),
            root_count: Cell::new(0),
            root_threshold: Cell::new(usize::MAX),
            objects: Local::new(Vec::new()),
            vacant_id: Cell::new(0),
            observers: Local::new(Observers::new()),
            cursors: Local::new(Vec::new()),
resources: Local::new(BTreeMap::new()),
weak_tables: Local::new(BTreeMap::new()),
            empty_array: UnsafeCell::new(RawArray::EMPTY),
            short_strings: UnsafeCell::new(ShortStrings::new()),
        }
    };
}

#[inline(always)]
pub(crate) fn state() -> &'static State {
    // SAFETY: the state has no destructor, so it lasts as long as its thread, and being `!Sync` it stays there.
    unsafe { &*STATE.with(std::ptr::from_ref) }
}

/// Reasons for running code to stop at its next safe point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interrupts(u32);

impl Interrupts {
    pub const DESTRUCTORS: Self = Self(1);
    pub const COLLECT: Self = Self(2);
    pub const MEMORY: Self = Self(4);

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

pub fn request_interrupt(reason: Interrupts) {
    let state = state();
    state.interrupts.set(state.interrupts.get() | reason.0);
    state.guard.store(usize::MAX, Relaxed);
}

/// Lets another thread stop this one's running code at its next safe point, for no stated reason.
pub struct Interrupter(&'static AtomicUsize);

impl Interrupter {
    /// # Safety
    /// It is not used after this thread ends.
    pub unsafe fn new() -> Self {
        Self(&state().guard)
    }

    pub fn interrupt(&self) {
        self.0.store(usize::MAX, Relaxed);
    }
}

pub fn take_interrupts() -> Interrupts {
    let state = state();
    state.guard.store(state.stack_limit.get(), Relaxed);
    Interrupts(state.interrupts.replace(0))
}

/// The lowest native stack address that running code may use, or `usize::MAX` while an interrupt waits.
/// One comparison with the stack pointer therefore polls for both.
#[inline(always)]
pub fn stack_guard() -> usize {
    state().guard.load(Relaxed)
}

/// Where native code finds [`stack_guard`].
pub fn guard_address() -> *const usize {
    state().guard.as_ptr()
}

#[inline]
pub fn stack_limit() -> usize {
    state().stack_limit.get()
}

pub fn set_stack_limit(limit: usize) {
    let state = state();
    state.stack_limit.set(limit);
    if state.interrupts.get() == 0 {
        state.guard.store(limit, Relaxed);
    }
}
