//! Telling a tool what happens to values. Only paths that are out of line anyway say anything.

use crate::state::state;

/// Values are named by their addresses.
#[derive(Clone, Copy)]
pub enum HeapEvent {
    Freed(usize),
    /// A write to a shared array or string made a copy of so many bytes.
    Copied {
        from: usize,
        to: usize,
        bytes: usize,
    },
    /// A string grew into another block.
    Moved {
        from: usize,
        to: usize,
    },
    /// It became a possible root of a cycle.
    Rooted(usize),
    /// The collector ran, and freed so many.
    Collected(usize),
}

/// The observer must not touch any value.
pub fn observe(observer: fn(HeapEvent)) {
    state().observer.set(Some(observer));
}

#[inline(always)]
pub(crate) fn notify(event: impl FnOnce() -> HeapEvent) {
    if let Some(observer) = state().observer.get() {
        std::hint::cold_path();
        observer(event());
    }
}
