//! PHP arrays: a vector of cells in insertion order, with keys kept apart or, for a packed array, not at all.

pub(crate) mod cursor;
mod iter;
mod keys;
mod shape;
mod storage;

use std::ptr::NonNull;

pub use cursor::ArrayCursor;
pub use iter::ArrayIter;
pub use keys::Key;
pub(crate) use keys::RawKeys;
use keys::{END, Entry, Keys, STRING_BIT};
pub use shape::Shape;
pub(crate) use storage::RawArray;
use storage::TRACKED;

use crate::header::handle;
use crate::observe::{HeapEvent, notify};
use crate::state::state;
use crate::string::hash_bytes;
use crate::{Str, Value};

handle! {
    /// A PHP array. Writing to a shared one copies it first. Its values may be references, and are never undefined.
    Array(RawArray) = Array
}

impl Default for Array {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl Array {
    /// No array holds more elements than this.
    pub const MAX_LENGTH: usize = 1 << 30;

    /// Allocates nothing.
    #[inline(always)]
    pub fn new() -> Self {
        // SAFETY: the thread's empty array is not null, and holds a count of its own.
        Self::clone(&std::mem::ManuallyDrop::new(Self(unsafe { NonNull::new_unchecked(state().empty_array.get()) })))
    }

    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        if capacity == 0 { Self::new() } else { Self(RawArray::allocate(capacity)) }
    }

    /// For an array that will not be a list.
    pub fn table_with_capacity(capacity: usize) -> Self {
        let table = Self(RawArray::allocate(capacity));
        // SAFETY: the array is fresh and empty.
        unsafe { (*table.raw()).keys = Keys::with_capacity(capacity).0 };
        table
    }

    #[inline(always)]
    fn raw(&self) -> *mut RawArray {
        self.0.as_ptr()
    }

    /// A copy of the header's fields; only those that are used get loaded.
    #[inline(always)]
    fn fields(&self) -> RawArray {
        // SAFETY: a handle keeps its array alive, and the fields own nothing by themselves.
        unsafe { self.raw().read() }
    }

    #[inline(always)]
    fn make_unique(&mut self) -> *mut RawArray {
        if self.reference_count() != 1 {
            self.separate();
        }
        self.raw()
    }

    /// Copies the array if it is shared, and says where it is now.
    #[inline]
    pub fn make_unique_address(&mut self) -> usize {
        self.make_unique() as usize
    }

    #[inline(never)]
    fn separate(&mut self) {
        // SAFETY: the array is alive, and others hold it. The copy holds all that it held, so it is no new root.
        unsafe {
            let copy = RawArray::duplicate(self.raw());
            notify(|| HeapEvent::Copied {
                from: self.address(),
                to: copy.as_ptr() as usize,
                bytes: size_of_val(self.cells()),
            });
            (*self.header()).count -= 1;
            self.0 = copy;
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        (self.fields().used - self.fields().holes) as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    fn holes(&self) -> usize {
        self.fields().holes as usize
    }

    /// Whether each key is its position. There may be holes.
    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        self.fields().keys.is_null()
    }

    /// The values, if the array is stored as a list. One that is stored otherwise may still satisfy [`Self::is_list`].
    #[inline(always)]
    pub fn as_list(&self) -> Option<&[Value]> {
        (self.is_packed() && self.holes() == 0).then(|| self.cells())
    }

    pub fn as_list_mut(&mut self) -> Option<&mut [Value]> {
        self.as_list()?;
        // SAFETY: the array is unique and borrowed mutably.
        Some(unsafe { RawArray::cells(self.make_unique()) })
    }

    /// Whether the keys are 0, 1, 2 and so on.
    pub fn is_list(&self) -> bool {
        self.as_list().is_some() || self.iter().zip(0..).all(|((key, _), index)| key == Key::Int(index))
    }

    #[inline(always)]
    fn search(&self, hash: u32, matches: impl Fn(&Entry) -> bool) -> Option<u32> {
        let keys = Keys(self.fields().keys);
        // SAFETY: callers have checked that there are keys, whose chains hold only their own positions.
        unsafe {
            let mut position = *keys.bucket(hash);
            while position != END {
                let entry = &*keys.entry(position);
                let is_defined = || self.cells().get(position as usize).is_some_and(|cell| !cell.is_undefined());
                if entry.hash == hash && matches(entry) && is_defined() {
                    return Some(position);
                }
                position = entry.next;
            }
        }
        None
    }

    #[inline(always)]
    pub fn position_of(&self, key: Key<'_>) -> Option<u32> {
        match key {
            Key::Int(index) if self.is_packed() => {
                self.cells().get(index as usize).filter(|cell| !cell.is_undefined()).map(|_| index as u32)
            }
            Key::Int(index) => self.position_of_int(index),
            Key::String(_) if self.is_packed() => None,
            Key::String(string) => self.position_of_string(string),
        }
    }

    #[inline]
    fn position_of_int(&self, index: i64) -> Option<u32> {
        self.search(Key::Int(index).hash(), |entry| entry.key == index as u64)
    }

    #[inline]
    fn position_of_string(&self, string: &Str) -> Option<u32> {
        self.search(Key::String(string).hash(), |entry| entry.key() == Key::String(string))
    }

    #[inline(always)]
    pub fn get<'k>(&self, key: impl Into<Key<'k>>) -> Option<&Value> {
        let position = self.position_of(key.into())?;
        // SAFETY: a position that was found is in use.
        Some(unsafe { self.cells().get_unchecked(position as usize) })
    }

    /// Looks up a string key that is not an integer key, without allocating it.
    pub fn get_named(&self, name: impl AsRef<[u8]>) -> Option<&Value> {
        let name = name.as_ref();
        if self.is_packed() {
            return None;
        }
        let is_name = |entry: &Entry| matches!(entry.key(), Key::String(key) if key.as_bytes() == name);
        self.search(hash_bytes(name) | STRING_BIT, is_name).map(|position| &self.cells()[position as usize])
    }

    /// The value at `position`, if its key is this very string. Inline caches guess the position.
    #[inline(always)]
    pub fn get_guessed(&self, position: u32, key: &Str) -> Option<&Value> {
        let value = self.cells().get(position as usize).filter(|_| !self.is_packed())?;
        // SAFETY: each cell in use has an entry.
        let entry = unsafe { &*Keys(self.fields().keys).entry(position) };
        (entry.key == key.address() as u64 && entry.hash & STRING_BIT != 0 && !value.is_undefined()).then_some(value)
    }

    #[inline(always)]
    pub fn get_mut<'k>(&mut self, key: impl Into<Key<'k>>) -> Option<&mut Value> {
        let position = self.position_of(key.into())?;
        // SAFETY: a position that was found is in use, and separating keeps positions.
        Some(unsafe { &mut *(*self.make_unique()).values.add(position as usize) })
    }

    /// The cell of a key, which is added with null if it is missing.
    #[inline(always)]
    pub fn entry<'k>(&mut self, key: impl Into<Key<'k>>) -> &mut Value {
        let key = key.into();
        let found = self.position_of(key);
        let array = self.make_unique();
        // SAFETY: the array is unique and borrowed mutably, and separating keeps positions.
        unsafe {
            match found {
                Some(position) => &mut *(*array).values.add(position as usize),
                None => &mut *insert_new(array, key),
            }
        }
    }

    /// Stores a value under a key. A reference that is there is replaced, not assigned to.
    #[inline]
    pub fn set<'k>(&mut self, key: impl Into<Key<'k>>, value: impl Into<Value>) {
        self.entry(key).replace(value.into());
    }

    /// Like [`Self::set`], for a key that is still bytes.
    pub fn set_named(&mut self, name: impl AsRef<[u8]>, value: impl Into<Value>) {
        self.set(&Str::new(name.as_ref()), value);
    }

    /// The key that appending would take.
    #[inline]
    pub fn next_index(&self) -> i64 {
        let RawArray { used, next_index, .. } = self.fields();
        match next_index {
            _ if self.is_packed() && used > 0 => next_index.max(used.into()),
            i64::MIN => 0,
            _ => next_index,
        }
    }

    /// Whether a cursor may be following this array.
    pub fn has_cursors(&self) -> bool {
        // SAFETY: a handle keeps its value alive.
        unsafe { (*self.header()).info & TRACKED != 0 }
    }

    /// Makes appending skip the keys below `index`.
    pub fn raise_next_index(&mut self, index: i64) {
        if index > self.next_index() {
            // SAFETY: the array is unique.
            unsafe { (*self.make_unique()).next_index = index };
        }
    }

    /// Appends a null and returns its cell, unless the largest int is a key already.
    #[inline(always)]
    pub fn append(&mut self) -> Option<&mut Value> {
        let array = self.make_unique();
        // SAFETY: the array is unique and borrowed mutably.
        unsafe {
            let used = (*array).used;
            if (*array).keys.is_null() && used < (*array).capacity && (*array).next_index <= used.into() {
                return Some(&mut *take_cell(array));
            }
        }
        self.append_slowly()
    }

    #[inline(never)]
    fn append_slowly(&mut self) -> Option<&mut Value> {
        let key = Key::Int(self.next_index());
        if key == Key::Int(i64::MAX) && self.position_of(key).is_some() {
            return None;
        }
        // SAFETY: `append` made the array unique, and the key is new.
        Some(unsafe { &mut *insert_new(self.raw(), key) })
    }

    /// Appends a value, and tells whether there was a key left for it.
    #[inline(always)]
    pub fn push(&mut self, value: impl Into<Value>) -> bool {
        let value = value.into();
        self.append().map(|cell| std::mem::forget(cell.replace(value))).is_some()
    }

    #[inline]
    pub fn remove<'k>(&mut self, key: impl Into<Key<'k>>) -> Option<Value> {
        self.remove_at(self.position_of(key.into())?)
    }

    pub fn remove_at(&mut self, position: u32) -> Option<Value> {
        let first = self.first_position();
        let value = self.value_at_mut(position)?.take();
        let array = self.raw();
        // SAFETY: the array is unique, and the position is in use.
        unsafe {
            let keys = Keys((*array).keys);
            if keys.0.is_null() {
                (*array).next_index = (*array).next_index.max((*array).used.into());
            } else if (*keys.0).count == 1 {
                keys.unlink(position);
            }
            (*array).holes += 1;
            if position + 1 == (*array).used {
                trim_holes(array, first);
            } else if position == first {
                let next = self.seek(position + 1).unwrap_or(0);
                (*array).values.write(Value::undefined_with(next.into()));
            }
        }
        Some(value)
    }

    /// Removes the last element as `array_pop` does: its key is free again, and the internal pointer is reset.
    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        let position = self.end_position().checked_sub(1)?;
        let next_index = self.next_index();
        let freed_key = self.entry_at(position).is_some_and(|(key, _)| key == Key::Int(next_index.wrapping_sub(1)));
        let value = self.remove_at(position)?;
        // SAFETY: removing made the array unique.
        unsafe {
            if freed_key {
                (*self.raw()).next_index = next_index - 1;
            }
            (*self.raw()).pointer = 0;
        }
        Some(value)
    }

    /// Removes the first element as `array_shift` does: int keys are renumbered, and the internal pointer is reset.
    pub fn shift(&mut self) -> Option<Value> {
        let first = self.seek(0)?;
        if self.as_list().is_some() {
            let array = self.make_unique();
            // SAFETY: the array is a unique list with an element.
            unsafe {
                if (*array).header.info & TRACKED != 0 {
                    cursor::relocate(array, &|position| position.saturating_sub(1));
                }
                (*array).next_index = 0;
                (*array).pointer = 0;
                return Some(RawArray::shift_cell(array));
            }
        }
        let value = self.remove_at(first);
        if self.fields().next_index == i64::MIN {
            self.set_pointer(0);
            return value;
        }
        let mut renumbered = Self::with_capacity(self.len());
        for (key, value) in self.iter() {
            match key {
                Key::Int(_) => drop(renumbered.push(value)),
                Key::String(_) => renumbered.set(key, value),
            }
        }
        let old = self.clone();
        self.rearrange(renumbered, &|position| storage::defined_before(old.cells(), position));
        value
    }
}

/// Gives up the holes at the end, so that the last cell in use is always defined. None lies before `first`.
unsafe fn trim_holes(array: *mut RawArray, first: u32) {
    let cells = &RawArray::cells(array)[first as usize..];
    let used = cells.iter().rposition(|cell| !cell.is_undefined()).map_or(0, |last| first + last as u32 + 1);
    (*array).holes -= (*array).used - used;
    (*array).used = used;
    (*array).pointer = (*array).pointer.min(used);
    if (*array).header.info & TRACKED != 0 {
        cursor::relocate(array, &|position| position.min(used));
    }
}

/// Takes the next cell into use, as null. There must be room.
#[inline(always)]
unsafe fn take_cell(array: *mut RawArray) -> *mut Value {
    let cell = (*array).values.add((*array).used as usize);
    cell.write(Value::NULL);
    (*array).used += 1;
    cell
}

/// Adds a key that is missing to a unique array.
#[inline(never)]
unsafe fn insert_new(array: *mut RawArray, key: Key<'_>) -> *mut Value {
    if (*array).keys.is_null() {
        let (used, length) = ((*array).used, (*array).used - (*array).holes);
        // Keys that rise stay packed while at least a third of the cells would hold elements.
        if let Key::Int(index) = key
            && (i64::from(used)..=i64::from(length) * 3 + 7).contains(&index)
        {
            let index = index as u32;
            if index >= (*array).capacity {
                RawArray::grow(array, index as usize + 1);
            }
            for position in used..index {
                (*array).values.add(position as usize).write(Value::undefined_with(index.into()));
            }
            (*array).holes += index - used;
            (*array).used = index;
            return take_cell(array);
        }
        let room = ((*array).capacity - used) as usize;
        RawArray::rebuild_keys(array, if used == 0 { room } else { 1 }.max(1));
    }
    add_key(array, key);
    if (*array).used == (*array).capacity {
        RawArray::grow(array, 0);
    }
    if let Key::Int(index) = key {
        (*array).next_index = (*array).next_index.max(index.saturating_add(1));
    }
    take_cell(array)
}

/// Makes `key` the entry of the next cell.
#[inline(always)]
unsafe fn add_key(array: *mut RawArray, key: Key<'_>) {
    let (keys, used, hash) = (Keys((*array).keys), (*array).used, key.hash());
    if (*keys.0).length > used {
        let next = &*keys.entry(used);
        if next.hash == hash && next.key() == key {
            // Another array with these keys took the same step before.
            return;
        }
        if (*keys.0).count == 1 {
            keys.truncate(used);
        }
    }
    if (*keys.0).length > used || used == (*keys.0).capacity {
        RawArray::rebuild_keys(array, 1);
    }
    Keys((*array).keys).push(key, hash);
}
