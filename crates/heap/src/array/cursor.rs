//! Positions that survive changes to their array, for `foreach` by reference and array iterators.

use super::storage::TRACKED;
use super::{Array, RawArray};
use crate::state::state;

/// One cursor's position in its array, and in each copy made since the cursor was last used.
#[derive(Default)]
pub(crate) struct Tracked {
    in_use: bool,
    positions: Vec<(*mut RawArray, u32)>,
}

/// A position that follows an array through separation and compaction. It does not keep the array alive.
pub struct ArrayCursor {
    index: usize,
    thread: std::marker::PhantomData<*mut ()>,
}

impl ArrayCursor {
    pub fn new(array: &Array, position: u32) -> Self {
        let index = state().cursors.with(|cursors| {
            let index = cursors.iter().rposition(|cursor| !cursor.in_use).unwrap_or(cursors.len());
            if index == cursors.len() {
                cursors.push(Tracked::default());
            }
            cursors[index].in_use = true;
            index
        });
        let cursor = Self { index, thread: std::marker::PhantomData };
        cursor.set(array, position);
        cursor
    }

    /// The position in `array`. In an array that the cursor has not met, that is its internal pointer.
    pub fn get(&self, array: &Array) -> u32 {
        let known = state().cursors.with(|cursors| {
            cursors[self.index].positions.iter().find(|entry| entry.0 == array.raw()).map(|entry| entry.1)
        });
        known.unwrap_or_else(|| array.pointer())
    }

    pub fn set(&self, array: &Array, position: u32) {
        // SAFETY: a handle keeps its array alive, and the header is never lent.
        unsafe { (*array.header()).info |= TRACKED };
        state().cursors.with(|cursors| {
            let positions = &mut cursors[self.index].positions;
            positions.clear();
            positions.push((array.raw(), position));
        });
    }
}

impl Drop for ArrayCursor {
    fn drop(&mut self) {
        state().cursors.with(|cursors| {
            cursors[self.index] = Tracked::default();
            while cursors.pop_if(|cursor| !cursor.in_use).is_some() {}
        });
    }
}

fn each_cursor(mut action: impl FnMut(&mut Vec<(*mut RawArray, u32)>)) {
    state().cursors.with(|cursors| cursors.iter_mut().for_each(|cursor| action(&mut cursor.positions)));
}

#[cold]
pub(super) fn forget(array: *mut RawArray) {
    each_cursor(|positions| positions.retain(|entry| entry.0 != array));
}

#[cold]
pub(super) unsafe fn copy(source: *mut RawArray, copy: *mut RawArray) {
    each_cursor(|positions| {
        if let Some(&(_, position)) = positions.iter().find(|entry| entry.0 == source) {
            (*copy).header.info |= TRACKED;
            positions.push((copy, position));
        }
    });
}

#[cold]
pub(super) fn relocate(array: *mut RawArray, moved_to: &dyn Fn(u32) -> u32) {
    each_cursor(|positions| {
        positions.iter_mut().filter(|entry| entry.0 == array).for_each(|entry| entry.1 = moved_to(entry.1));
    });
}

impl Array {
    /// Takes the place of `self` with a rearranged array, as `array_splice` or `sort` does. Cursors carry over, to
    /// where `moved_to` puts their positions.
    pub fn rearrange(&mut self, mut rearranged: Self, moved_to: &dyn Fn(u32) -> u32) {
        // SAFETY: handles keep their arrays alive, and the new one is unique.
        unsafe {
            if (*self.header()).info & TRACKED != 0 {
                let target = rearranged.make_unique();
                copy(self.raw(), target);
                relocate(target, moved_to);
            }
        }
        *self = rearranged;
    }
}
