//! Size classes for small blocks, and the account that `memory_limit` is checked against.

use std::alloc::{self, GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::{self, NonNull};

use crate::state::{Interrupts, request_interrupt, state};

const GRAIN: usize = 16;
pub(crate) const LARGEST_SMALL: usize = 1024;
const CHUNK_BYTES: usize = 256 * 1024;
/// A heap that has grown this far goes on in huge pages, which spare page faults and waste little by then.
const SMALL_HEAP_BYTES: usize = 4 << 20;
const HUGE_PAGE_BYTES: usize = 2 << 20;
const RUN_BYTES: usize = 4096;

pub(crate) struct Allocator {
    free_lists: [Cell<*mut u8>; LARGEST_SMALL / GRAIN + 1],
    used: Cell<usize>,
    peak: Cell<usize>,
    limit: Cell<usize>,
    chunk: Cell<*mut u8>,
    chunk_left: Cell<usize>,
}

impl Allocator {
    pub(crate) const fn new() -> Self {
        Self {
            free_lists: [const { Cell::new(ptr::null_mut()) }; LARGEST_SMALL / GRAIN + 1],
            used: Cell::new(0),
            peak: Cell::new(0),
            limit: Cell::new(usize::MAX),
            chunk: Cell::new(ptr::null_mut()),
            chunk_left: Cell::new(0),
        }
    }

    /// Threads a run of fresh blocks into a list, and returns its head.
    #[cold]
    #[inline(never)]
    fn refill(&self, class: usize) -> *mut u8 {
        let size = class * GRAIN;
        if self.chunk_left.get() < size {
            let is_small = self.used.get() < SMALL_HEAP_BYTES;
            self.chunk.set(if is_small { system_allocate(CHUNK_BYTES).as_ptr() } else { allocate_huge_page() });
            self.chunk_left.set(if is_small { CHUNK_BYTES } else { HUGE_PAGE_BYTES });
        }
        let count = self.chunk_left.get().min(RUN_BYTES) / size;
        let first = self.chunk.get();
        // SAFETY: `count` blocks fit in what is left of the chunk.
        unsafe {
            for index in 0..count {
                let next = if index + 1 < count { first.add((index + 1) * size) } else { ptr::null_mut() };
                first.add(index * size).cast::<*mut u8>().write(next);
            }
            self.chunk.set(first.add(count * size));
        }
        self.chunk_left.set(self.chunk_left.get() - count * size);
        charge(0);
        first
    }
}

/// Asks for huge pages in the parts of a block that can have them.
fn prefer_huge_pages(block: NonNull<u8>, size: usize) -> NonNull<u8> {
    let start = (block.as_ptr() as usize).next_multiple_of(HUGE_PAGE_BYTES);
    let length = (block.as_ptr() as usize + size).saturating_sub(start) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    #[cfg(target_os = "linux")]
    if length > 0 {
        // SAFETY: the range is inside the block, and the advice changes no contents.
        unsafe { libc::madvise(start as *mut _, length, libc::MADV_HUGEPAGE) };
    }
    block
}

fn allocate_huge_page() -> *mut u8 {
    let layout = Layout::from_size_align(HUGE_PAGE_BYTES, HUGE_PAGE_BYTES).expect("a power of two");
    // SAFETY: the size is not zero.
    let page =
        NonNull::new(unsafe { alloc::System.alloc(layout) }).unwrap_or_else(|| alloc::handle_alloc_error(layout));
    prefer_huge_pages(page, HUGE_PAGE_BYTES).as_ptr()
}

fn system_layout(size: usize) -> Layout {
    Layout::from_size_align(size, GRAIN).unwrap_or_else(|_| alloc::handle_alloc_error(Layout::new::<u8>()))
}

fn system_allocate(size: usize) -> NonNull<u8> {
    let layout = system_layout(size);
    // SAFETY: no caller asks for zero bytes.
    NonNull::new(unsafe { alloc::alloc(layout) }).unwrap_or_else(|| alloc::handle_alloc_error(layout))
}

/// Never fails: passing the limit requests an interrupt instead. `size` is not zero.
#[inline(always)]
pub(crate) fn allocate(size: usize) -> NonNull<u8> {
    if size > LARGEST_SMALL {
        return allocate_large(size);
    }
    let allocator = &state().allocator;
    let class = size.div_ceil(GRAIN);
    allocator.used.set(allocator.used.get() + class * GRAIN);
    let list = &allocator.free_lists[class];
    let mut block = list.get();
    if block.is_null() {
        block = allocator.refill(class);
    }
    // SAFETY: a free block is not null and starts with the link to the next.
    unsafe {
        list.set(block.cast::<*mut u8>().read());
        NonNull::new_unchecked(block)
    }
}

#[inline(never)]
fn allocate_large(size: usize) -> NonNull<u8> {
    charge(size);
    prefer_huge_pages(system_allocate(size), size)
}

/// # Safety
/// `block` came from [`allocate`] with a size of the same class, and is not used again.
#[inline(always)]
pub(crate) unsafe fn deallocate(block: *mut u8, size: usize) {
    if size > LARGEST_SMALL {
        return deallocate_large(block, size);
    }
    let allocator = &state().allocator;
    let class = size.div_ceil(GRAIN);
    allocator.used.set(allocator.used.get() - class * GRAIN);
    if cfg!(debug_assertions) {
        block.write_bytes(0xdd, size);
    }
    let list = &allocator.free_lists[class];
    block.cast::<*mut u8>().write(list.get());
    list.set(block);
}

#[inline(never)]
unsafe fn deallocate_large(block: *mut u8, size: usize) {
    refund(size);
    alloc::dealloc(block, system_layout(size));
}

/// # Safety
/// As for [`deallocate`]; the block that is returned replaces it.
pub(crate) unsafe fn reallocate(block: *mut u8, old_size: usize, new_size: usize) -> NonNull<u8> {
    if old_size > LARGEST_SMALL && new_size > LARGEST_SMALL {
        refund(old_size);
        charge(new_size);
        let moved = alloc::realloc(block, system_layout(old_size), system_layout(new_size).size());
        let moved = NonNull::new(moved).unwrap_or_else(|| alloc::handle_alloc_error(system_layout(new_size)));
        return if moved.as_ptr() == block { moved } else { prefer_huge_pages(moved, new_size) };
    }
    let moved = allocate(new_size);
    ptr::copy_nonoverlapping(block, moved.as_ptr(), old_size.min(new_size));
    deallocate(block, old_size);
    moved
}

/// Counts memory that a program holds outside this heap, such as its stack.
pub fn charge(bytes: usize) {
    let allocator = &state().allocator;
    let used = allocator.used.get() + bytes;
    allocator.used.set(used);
    allocator.peak.set(allocator.peak.get().max(used));
    if used > allocator.limit.get() {
        request_interrupt(Interrupts::MEMORY);
    }
}

/// Undoes [`charge`].
pub fn refund(bytes: usize) {
    let allocator = &state().allocator;
    allocator.used.set(allocator.used.get() - bytes);
}

/// Whether a size that a program chose fits under the limit.
#[inline]
pub fn can_allocate(bytes: usize) -> bool {
    memory_used().saturating_add(bytes) <= memory_limit()
}

#[inline]
pub fn memory_used() -> usize {
    state().allocator.used.get()
}

pub fn memory_peak() -> usize {
    state().allocator.peak.get().max(memory_used())
}

pub fn reset_memory_peak() {
    state().allocator.peak.set(memory_used());
}

#[inline]
pub fn memory_limit() -> usize {
    state().allocator.limit.get()
}

pub fn set_memory_limit(bytes: usize) {
    state().allocator.limit.set(bytes);
}
