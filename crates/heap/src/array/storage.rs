//! An array's header and cells: allocation, growth, copying and compaction.

use std::ptr::{self, NonNull};

use super::cursor;
use super::keys::{Key, Keys, RawKeys};
use crate::Value;
use crate::allocator::{allocate, deallocate, reallocate};
use crate::header::{ACYCLIC, FIRST_KIND_FLAG, Header};

/// An [`super::ArrayCursor`] points into it.
pub(super) const TRACKED: u32 = FIRST_KIND_FLAG;
/// Elements were shifted off the front. The note of the cell before the first says how many.
const SHIFTED: u32 = FIRST_KIND_FLAG << 1;
/// Four bits: how many cells follow the header in its own block.
const INLINE_SHIFT: u32 = 4;
const MOST_INLINE: usize = 15;
const CELL: usize = size_of::<Value>();

#[repr(C)]
pub(crate) struct RawArray {
    pub header: Header,
    pub used: u32,
    pub capacity: u32,
    pub values: *mut Value,
    pub keys: *mut RawKeys,
    pub holes: u32,
    /// The position that `current` and `next` use.
    pub pointer: u32,
    /// The key that appending takes, or `i64::MIN` before any int key. Packed arrays count `used` too.
    pub next_index: i64,
}

impl RawArray {
    pub(crate) const EMPTY: Self = Self {
        header: Header { count: 1, info: ACYCLIC },
        used: 0,
        capacity: 0,
        values: NonNull::dangling().as_ptr(),
        keys: ptr::null_mut(),
        holes: 0,
        pointer: 0,
        next_index: i64::MIN,
    };

    /// An empty packed array. A small one is a single block.
    #[inline(always)]
    pub(super) fn allocate(capacity: usize) -> NonNull<Self> {
        let inline = if capacity <= MOST_INLINE { capacity } else { 0 };
        let array = allocate(size_of::<Self>() + inline * CELL).cast::<Self>();
        let header = Header { count: 1, info: (inline as u32) << INLINE_SHIFT };
        // SAFETY: the block is fresh, and the inline cells follow the header.
        unsafe {
            let values = if capacity <= MOST_INLINE { array.add(1).cast() } else { allocate(capacity * CELL).cast() };
            array.write(Self { header, capacity: capacity as u32, values: values.as_ptr(), ..Self::EMPTY });
        }
        array
    }

    #[inline(always)]
    pub(crate) unsafe fn cells<'a>(array: *mut Self) -> &'a mut [Value] {
        std::slice::from_raw_parts_mut((*array).values, (*array).used as usize)
    }

    /// How many cells of the block lie before `values`.
    #[inline(always)]
    unsafe fn front(array: *mut Self) -> usize {
        if (*array).header.info & SHIFTED == 0 { 0 } else { (*(*array).values.sub(1)).payload() as usize }
    }

    /// The separate block of cells and its size, if there is one.
    #[inline(always)]
    unsafe fn outer_block(array: *mut Self) -> Option<(*mut u8, usize)> {
        let front = Self::front(array);
        let cells = (*array).capacity as usize + front;
        (cells > Self::inline_count(array)).then(|| ((*array).values.sub(front).cast(), cells * CELL))
    }

    #[inline(always)]
    unsafe fn inline_count(array: *mut Self) -> usize {
        ((*array).header.info >> INLINE_SHIFT & 15) as usize
    }

    /// Frees an array whose cells have been released.
    #[inline(always)]
    pub(crate) unsafe fn deallocate(array: *mut Self) {
        if (*array).header.info & TRACKED != 0 {
            cursor::forget(array);
        }
        if !(*array).keys.is_null() {
            Keys((*array).keys).release();
        }
        if let Some((block, size)) = Self::outer_block(array) {
            deallocate(block, size);
        }
        deallocate(array.cast(), size_of::<Self>() + Self::inline_count(array) * CELL);
    }

    /// Makes room for at least `needed` cells.
    #[inline(never)]
    pub(super) unsafe fn grow(array: *mut Self, needed: usize) {
        let used = (*array).used as usize;
        let capacity = needed.max(used * 2).max(8).max(Self::inline_count(array) + 1);
        let values = match Self::outer_block(array) {
            Some((block, size)) if Self::front(array) == 0 => reallocate(block, size, capacity * CELL),
            old => {
                let values = allocate(capacity * CELL);
                ptr::copy_nonoverlapping((*array).values, values.as_ptr().cast(), used);
                if let Some((block, size)) = old {
                    deallocate(block, size);
                }
                values
            }
        };
        (*array).header.info &= !SHIFTED;
        (*array).values = values.as_ptr().cast();
        (*array).capacity = capacity as u32;
    }

    /// Takes the first cell of a packed array without holes, in constant time.
    pub(super) unsafe fn shift_cell(array: *mut Self) -> Value {
        let front = Self::front(array) + 1;
        let first = (*(*array).values).replace(Value::undefined_with(front as u64));
        (*array).header.info |= SHIFTED;
        (*array).values = (*array).values.add(1);
        (*array).capacity -= 1;
        (*array).used -= 1;
        first
    }

    /// A copy with the same positions, which shares the keys.
    #[inline(never)]
    pub(super) unsafe fn duplicate(source: *mut Self) -> NonNull<Self> {
        let used = (*source).used as usize;
        // A list is usually copied in order to append to it, and a record in order to change it.
        let spare = if (*source).keys.is_null() { 1 } else { usize::from((*source).capacity as usize > used) };
        let copy = Self::allocate((used + spare).max(4));
        let array = copy.as_ptr();
        for (index, cell) in Self::cells(source).iter().enumerate() {
            let holds_source = |inner: *mut Value| (*inner).payload() == source as u64;
            let is_self_reference = cell.as_reference().is_some_and(|reference| holds_source(reference.cell()));
            (*array).values.add(index).write(if is_self_reference { cell.clone() } else { cell.copy_element() });
        }
        (*array).used = used as u32;
        (*array).holes = (*source).holes;
        (*array).pointer = (*source).pointer;
        (*array).next_index = (*source).next_index;
        (*array).keys = (*source).keys;
        if !(*array).keys.is_null() {
            (*(*array).keys).count += 1;
        }
        if (*source).header.info & TRACKED != 0 {
            cursor::copy(source, array);
        }
        copy
    }

    /// Gives the array keys of its own with room for `extra` more, and squeezes out the holes if they are many.
    #[inline(never)]
    pub(super) unsafe fn rebuild_keys(array: *mut Self, extra: usize) {
        let (used, old) = ((*array).used, Keys((*array).keys));
        let compact = (*array).holes > used / 8;
        let kept = if compact { used - (*array).holes } else { used } as usize;
        let keys = Keys::with_capacity((kept + extra).max(kept + kept / 4));
        if old.0.is_null() && used > 0 {
            (*array).next_index = (*array).next_index.max(used.into());
        }
        if compact {
            let cells = Self::cells(array);
            (*array).pointer = defined_before(cells, (*array).pointer);
            if (*array).header.info & TRACKED != 0 {
                cursor::relocate(array, &|position| defined_before(cells, position));
            }
        }
        for position in 0..used {
            let cell = (*array).values.add(position as usize);
            if (*cell).is_undefined() {
                if !compact {
                    keys.push_dead();
                }
                continue;
            }
            if compact {
                ptr::copy(cell, (*array).values.add((*keys.0).length as usize), 1);
            }
            if old.0.is_null() {
                let key = Key::Int(position.into());
                keys.push(key, key.hash());
            } else {
                old.transfer(position, keys);
            }
        }
        if compact {
            (*array).used = kept as u32;
            (*array).holes = 0;
        }
        if !old.0.is_null() {
            old.release();
        }
        (*array).keys = keys.0;
    }
}

/// Where a position moves to when the holes are squeezed out.
pub(super) fn defined_before(cells: &[Value], position: u32) -> u32 {
    cells.iter().take(position as usize).filter(|cell| !cell.is_undefined()).count() as u32
}
