//! Byte strings: count, cached hash, length and bytes in one allocation.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::ptr::{self, NonNull};

use foldhash::SharedSeed;
use foldhash::fast::SeedableRandomState;

use crate::allocator::{LARGEST_SMALL, allocate, deallocate, reallocate};
use crate::header::{ACYCLIC, Header, handle};
use crate::observe::{HeapEvent, notify};
use crate::state::state;

const VALID_UTF8: u32 = 2;
const HASH_SHIFT: u32 = 4;

#[repr(C)]
pub(crate) struct RawString {
    pub header: Header,
    pub length: usize,
}

const BYTES_OFFSET: usize = size_of::<RawString>();

/// The strings of one byte, then the empty one. The table holds a count of each, so they are never freed.
#[repr(transparent)]
pub(crate) struct ShortStrings([ShortString; 257]);

#[repr(C, align(32))]
struct ShortString(RawString, u8);

impl ShortStrings {
    pub(crate) const fn new() -> Self {
        let mut table =
            [const { ShortString(RawString { header: Header { count: 1, info: ACYCLIC }, length: 0 }, 0) }; 257];
        let mut byte = 0;
        while byte < 256 {
            table[byte].0.length = 1;
            table[byte].1 = byte as u8;
            byte += 1;
        }
        Self(table)
    }
}

#[inline(always)]
pub(crate) fn short_string(index: usize) -> NonNull<RawString> {
    // SAFETY: callers pass a byte or 256, and the table is not null.
    unsafe { NonNull::new_unchecked(state().short_strings.get().cast::<ShortString>().add(index).cast()) }
}

/// The block that holds a string of this length. Large sizes step by an eighth, so appending is linear overall without
/// a capacity field.
#[inline(always)]
fn block_size(length: usize) -> usize {
    let size = length + BYTES_OFFSET;
    let step = if size <= LARGEST_SMALL { 16 } else { 1 << (size.ilog2() - 3) };
    (size + step - 1) & !(step - 1)
}

/// Seeded for each process, so that no input can choose colliding keys. Never zero, and below 2^28.
#[inline]
pub(crate) fn hash_bytes(bytes: &[u8]) -> u32 {
    let mut hasher = SeedableRandomState::with_seed(0, SharedSeed::global_random()).build_hasher();
    hasher.write(bytes);
    ((hasher.finish() >> 36) as u32).max(1)
}

/// Short copies dominate, and a call of `memcpy` costs more than they do.
#[inline(always)]
unsafe fn copy_bytes(source: &[u8], target: *mut u8) {
    let (from, length) = (source.as_ptr(), source.len());
    let both_ends = |width: usize| {
        ptr::copy_nonoverlapping(from, target, width);
        ptr::copy_nonoverlapping(from.add(length - width), target.add(length - width), width);
    };
    match length {
        0 => {}
        1..4 => {
            for index in [0, length / 2, length - 1] {
                *target.add(index) = *from.add(index);
            }
        }
        4..8 => both_ends(4),
        8..=16 => both_ends(8),
        _ => ptr::copy_nonoverlapping(from, target, length),
    }
}

handle! {
    /// A PHP string. Writing to a shared one copies it first.
    Str(RawString) = String
}

impl Str {
    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        match bytes {
            [] => Self::empty(),
            [byte] => Self::from_byte(*byte),
            _ => Self::concat(&[bytes]),
        }
    }

    #[inline(always)]
    fn short(index: usize) -> Self {
        Self::clone(&std::mem::ManuallyDrop::new(Self(short_string(index))))
    }

    #[inline(always)]
    pub fn empty() -> Self {
        Self::short(256)
    }

    #[inline(always)]
    pub fn from_byte(byte: u8) -> Self {
        Self::short(byte.into())
    }

    /// A string of one byte, as a value that needs no counting.
    #[inline(always)]
    pub fn byte_value(byte: u8) -> crate::Value {
        // SAFETY: the short strings last as long as the thread.
        unsafe { crate::Value::from_parts(short_string(byte.into()).as_ptr() as u64, crate::Type::String as u32) }
    }

    pub fn from_int(int: i64) -> Self {
        Self::new(itoa::Buffer::new().format(int).as_bytes())
    }

    /// The caller writes all `length` bytes before any is read.
    #[inline(always)]
    fn unwritten(length: usize) -> Self {
        let raw = allocate(block_size(length)).cast::<RawString>();
        // SAFETY: the block is fresh and large enough.
        unsafe { raw.write(RawString { header: Header { count: 1, info: ACYCLIC }, length }) };
        Self(raw)
    }

    #[inline(always)]
    pub fn concat(parts: &[&[u8]]) -> Self {
        let string = Self::unwritten(parts.iter().map(|part| part.len()).sum());
        let mut end = string.bytes_pointer();
        for part in parts {
            // SAFETY: the string is as long as all the parts together.
            unsafe {
                copy_bytes(part, end);
                end = end.add(part.len());
            }
        }
        string
    }

    /// `first`, then each of `rest` after a separator. `length` is that of the whole.
    #[inline]
    pub fn join<'a>(length: usize, first: &[u8], separator: &[u8], rest: impl Iterator<Item = &'a Self>) -> Self {
        let (string, mut written) = (Self::unwritten(length), 0);
        let mut write = |part: &[u8]| {
            assert!(part.len() <= length - written);
            // SAFETY: the string is fresh, and the part fits.
            unsafe { copy_bytes(part, string.bytes_pointer().add(written)) };
            written += part.len();
        };
        write(first);
        for part in rest {
            write(separator);
            write(part);
        }
        assert_eq!(written, length);
        string
    }

    /// A string of `length` bytes, which `fill` receives zeroed.
    #[inline]
    pub fn build(length: usize, fill: impl FnOnce(&mut [u8])) -> Self {
        let string = Self::unwritten(length);
        // SAFETY: the string is fresh, and its bytes are written before they are lent.
        fill(unsafe {
            string.bytes_pointer().write_bytes(0, length);
            std::slice::from_raw_parts_mut(string.bytes_pointer(), length)
        });
        string
    }

    #[inline(always)]
    fn bytes_pointer(&self) -> *mut u8 {
        self.0.as_ptr().cast::<u8>().wrapping_add(BYTES_OFFSET)
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: the bytes follow the header, and change only through a unique handle that is borrowed mutably.
        unsafe { std::slice::from_raw_parts(self.bytes_pointer(), (*self.0.as_ptr()).length) }
    }

    #[inline(always)]
    fn info(&self) -> u32 {
        // SAFETY: a handle keeps its string alive.
        unsafe { (*self.header()).info }
    }

    #[inline(always)]
    fn set_info(&self, info: u32) {
        // SAFETY: a handle keeps its string alive, and the header is never lent.
        unsafe { (*self.header()).info = info };
    }

    #[inline(always)]
    pub fn hash_code(&self) -> u32 {
        match self.info() >> HASH_SHIFT {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    #[inline(never)]
    fn compute_hash(&self) -> u32 {
        let hash = hash_bytes(self);
        self.set_info(self.info() | hash << HASH_SHIFT);
        hash
    }

    /// Remembers a yes, so that matching repeatedly within one long subject stays linear.
    #[inline]
    pub fn is_valid_utf8(&self) -> bool {
        if self.info() & VALID_UTF8 == 0 && std::str::from_utf8(self).is_ok() {
            self.set_info(self.info() | VALID_UTF8);
        }
        self.info() & VALID_UTF8 != 0
    }

    /// Appends, in place when nothing else holds the string.
    #[inline]
    pub fn append(&mut self, bytes: &[u8]) {
        if self.reference_count() != 1 {
            return self.separate_into(Self::concat(&[self, bytes]));
        }
        let length = self.len();
        let (old_size, new_size) = (block_size(length), block_size(length + bytes.len()));
        // SAFETY: the handle is unique, so `bytes` lies elsewhere and nothing else sees the block move.
        unsafe {
            if new_size != old_size {
                let from = self.address();
                self.0 = reallocate(self.0.as_ptr().cast(), old_size, new_size).cast();
                notify(|| HeapEvent::Moved { from, to: self.address() });
            }
            copy_bytes(bytes, self.bytes_pointer().add(length));
            (*self.0.as_ptr()).length = length + bytes.len();
        }
        self.set_info(ACYCLIC);
    }

    /// The bytes for writing, copied first if the string is shared.
    #[inline]
    pub fn make_mut(&mut self) -> &mut [u8] {
        if self.reference_count() != 1 {
            self.separate_into(Self::concat(&[self]));
        }
        self.set_info(ACYCLIC);
        // SAFETY: the handle is unique and borrowed mutably.
        unsafe { std::slice::from_raw_parts_mut(self.bytes_pointer(), self.len()) }
    }

    fn separate_into(&mut self, copy: Self) {
        if !self.is_empty() {
            notify(|| HeapEvent::Copied { from: self.address(), to: copy.address(), bytes: self.len() });
        }
        *self = copy;
    }

    /// A part of the string; the whole is shared, not copied.
    #[inline]
    pub fn slice(&self, range: std::ops::Range<usize>) -> Self {
        if range == (0..self.len()) { self.clone() } else { Self::new(&self[range]) }
    }

    /// Lower-cases ASCII letters; a string with no capitals is shared, not copied.
    pub fn to_lowercase(&self) -> Self {
        let mut lower = self.clone();
        if self.iter().any(u8::is_ascii_uppercase) {
            lower.make_mut().make_ascii_lowercase();
        }
        lower
    }
}

/// # Safety
/// The string's count is zero.
#[inline(always)]
pub(crate) unsafe fn free(string: *mut RawString) {
    deallocate(string.cast(), block_size((*string).length));
}

impl Deref for Str {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl AsRef<[u8]> for Str {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl std::borrow::Borrow<[u8]> for Str {
    #[inline(always)]
    fn borrow(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Str {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.as_bytes() == other.as_bytes()
    }
}

impl Eq for Str {}

impl Hash for Str {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_bytes().hash(hasher);
    }
}

impl Default for Str {
    fn default() -> Self {
        Self::empty()
    }
}

macro_rules! conversions {
    ($($source:ty),*) => {$(
        impl From<$source> for Str {
            #[inline]
            fn from(bytes: $source) -> Self {
                Self::new(bytes.as_ref())
            }
        }
    )*};
}

conversions!(&[u8], &str, Vec<u8>, String);

impl fmt::Debug for Str {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\"{}\"", self.escape_ascii())
    }
}
