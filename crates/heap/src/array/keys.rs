//! The keys of a table, apart from its values so that arrays can share them.
//!
//! Entry `n` is the key of cell `n`. An array sees only the entries below its own `used`, and a key is present only if
//! its cell is defined. So copying an array, removing an element and usually appending one leave shared keys shared.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use crate::allocator::{allocate, deallocate};
use crate::{Str, Value};

pub(super) const STRING_BIT: u32 = 1 << 31;
/// The hash of an entry that was unlinked. No key has it.
const DEAD: u32 = 1 << 30;
pub(super) const END: u32 = u32::MAX;

/// An array key. A string here is taken as it is: [`Key::normalized`] turns `"1"` into 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    Int(i64),
    String(&'a Str),
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn normalized(string: &'a Str) -> Self {
        match string.first() {
            Some(b'-' | b'0'..=b'9') => opline_scalar::integer_key(string).map_or(Self::String(string), Self::Int),
            _ => Self::String(string),
        }
    }

    /// The key that an int or a string stands for.
    #[inline(always)]
    pub fn from_value(value: &'a Value) -> Option<Self> {
        value.as_int().map(Self::Int).or_else(|| value.as_string().map(Self::normalized))
    }

    #[inline(always)]
    pub fn to_value(self) -> Value {
        match self {
            Self::Int(int) => int.into(),
            Self::String(string) => string.into(),
        }
    }

    pub fn to_str(self) -> Str {
        match self {
            Self::Int(int) => Str::from_int(int),
            Self::String(string) => string.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn hash(self) -> u32 {
        match self {
            // Runs of 16 stay neighbours in the buckets; the runs themselves are scattered.
            Self::Int(int) => {
                let product = u128::from((int >> 4) as u64) * 0x9e37_79b9_7f4a_7c15;
                let scattered = (product >> 64) as u32 ^ (product >> 32) as u32;
                scattered.wrapping_add(int as u32 & 15) & (DEAD - 1)
            }
            Self::String(string) => string.hash_code() | STRING_BIT,
        }
    }
}

impl From<i64> for Key<'_> {
    #[inline(always)]
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl<'a> From<&'a Str> for Key<'a> {
    #[inline(always)]
    fn from(string: &'a Str) -> Self {
        Self::normalized(string)
    }
}

#[repr(C)]
pub(super) struct Entry {
    pub key: u64,
    pub hash: u32,
    /// The next older entry in the same bucket.
    pub next: u32,
}

impl Entry {
    #[inline(always)]
    pub(super) fn key(&self) -> Key<'_> {
        if self.hash & STRING_BIT == 0 {
            return Key::Int(self.key as i64);
        }
        // SAFETY: with the bit set, the field is a string handle that the entry owns.
        Key::String(unsafe { &*std::ptr::from_ref(&self.key).cast() })
    }

    #[inline(always)]
    unsafe fn release(&self) {
        if self.hash & STRING_BIT != 0 {
            drop(Str(NonNull::new_unchecked(self.key as *mut _)));
        }
    }
}

/// Entries follow it, and twice as many buckets precede it.
#[repr(C)]
pub(crate) struct RawKeys {
    pub(super) count: u32,
    pub(super) length: u32,
    pub(super) capacity: u32,
    mask: u32,
}

/// A pointer to keys. Its methods require that they are alive and that positions are below their length.
#[derive(Clone, Copy)]
pub(super) struct Keys(pub *mut RawKeys);

impl Keys {
    fn sizes(capacity: usize) -> (usize, usize) {
        let buckets = capacity * 2 * size_of::<u32>();
        (buckets, buckets + size_of::<RawKeys>() + capacity * size_of::<Entry>())
    }

    pub(super) fn with_capacity(entries: usize) -> Self {
        let capacity = entries.max(4).next_power_of_two();
        let (buckets, size) = Self::sizes(capacity);
        let block = allocate(size).as_ptr();
        // SAFETY: the block is fresh and large enough.
        unsafe {
            block.write_bytes(0xff, buckets);
            let raw = block.add(buckets).cast::<RawKeys>();
            raw.write(RawKeys { count: 1, length: 0, capacity: capacity as u32, mask: (capacity * 2 - 1) as u32 });
            Self(raw)
        }
    }

    #[inline(always)]
    pub(super) unsafe fn entry(self, position: u32) -> *mut Entry {
        self.0.add(1).cast::<Entry>().add(position as usize)
    }

    #[inline(always)]
    pub(super) unsafe fn bucket(self, hash: u32) -> *mut u32 {
        self.0.cast::<u32>().sub(1 + (hash & (*self.0).mask) as usize)
    }

    /// Appends an entry, which takes over a string's count. There must be room.
    #[inline(always)]
    pub(super) unsafe fn link(self, key: u64, hash: u32) {
        let position = (*self.0).length;
        debug_assert!(position < (*self.0).capacity);
        let next = self.bucket(hash).replace(position);
        self.entry(position).write(Entry { key, hash, next });
        (*self.0).length = position + 1;
    }

    #[inline(always)]
    pub(super) unsafe fn push(self, key: Key<'_>, hash: u32) {
        let word = match key {
            Key::Int(int) => int as u64,
            Key::String(string) => ManuallyDrop::new(string.clone()).address() as u64,
        };
        self.link(word, hash);
    }

    /// Appends an entry that no lookup finds, for a hole.
    pub(super) unsafe fn push_dead(self) {
        self.entry((*self.0).length).write(Entry { key: 0, hash: DEAD, next: END });
        (*self.0).length += 1;
    }

    /// Only for keys that are not shared.
    pub(super) unsafe fn unlink(self, position: u32) {
        let entry = self.entry(position);
        if (*entry).hash == DEAD {
            return;
        }
        let mut link = self.bucket((*entry).hash);
        while *link != position {
            link = &raw mut (*self.entry(*link)).next;
        }
        *link = (*entry).next;
        (*entry).release();
        (*entry).hash = DEAD;
    }

    /// Only for keys that are not shared.
    pub(super) unsafe fn truncate(self, length: u32) {
        while (*self.0).length > length {
            self.unlink((*self.0).length - 1);
            (*self.0).length -= 1;
        }
    }

    /// Moves an entry to the end of `target`, or copies it if these keys are shared.
    #[inline(always)]
    pub(super) unsafe fn transfer(self, position: u32, target: Self) {
        let entry = self.entry(position);
        if (*self.0).count == 1 {
            target.link((*entry).key, (*entry).hash);
            (*entry).hash = DEAD;
        } else {
            target.push((*entry).key(), (*entry).hash);
        }
    }

    #[inline(always)]
    pub(super) unsafe fn release(self) {
        (*self.0).count -= 1;
        if (*self.0).count == 0 {
            self.free();
        }
    }

    #[inline(never)]
    unsafe fn free(self) {
        for position in 0..(*self.0).length {
            (*self.entry(position)).release();
        }
        let (buckets, size) = Self::sizes((*self.0).capacity as usize);
        deallocate(self.0.cast::<u8>().sub(buckets), size);
    }
}
