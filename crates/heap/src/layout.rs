//! Offsets and flags for native code, which reads heap values without calling this crate.

use std::mem::offset_of;

use crate::array::{RawArray, RawKeys};
use crate::header::{self, Header};
use crate::object::RawObject;
use crate::reference::RawReference;
use crate::string::{self, RawString};

pub const CELL_SIZE: usize = size_of::<crate::Value>();
pub const CELL_TAG: usize = 8;
/// A `u32` that no value uses, and that copying a value does not preserve.
pub const CELL_SPARE: usize = 12;

/// A `u32`.
pub const COUNT: usize = offset_of!(Header, count);
/// A `u32`.
pub const INFO: usize = offset_of!(Header, info);
/// When a count falls but not to zero, and the info word has none of these bits, the value must become a root.
pub const INFO_NOT_A_NEW_ROOT: u32 = header::ACYCLIC | header::ROOT_MASK;

pub const STRING_LENGTH: usize = offset_of!(RawString, length);
pub const STRING_BYTES: usize = size_of::<RawString>();
/// The distance between the strings of one byte, from [`byte_strings`].
pub const BYTE_STRING_STRIDE: usize = 32;

/// A `u32`: how many cells are in use, holes included. A hole is undefined.
pub const ARRAY_USED: usize = offset_of!(RawArray, used);
/// A `u32`.
pub const ARRAY_HOLES: usize = offset_of!(RawArray, holes);
/// A `u32`.
pub const ARRAY_CAPACITY: usize = offset_of!(RawArray, capacity);
pub const ARRAY_VALUES: usize = offset_of!(RawArray, values);
/// Null for a packed array, whose keys are its positions.
pub const ARRAY_KEYS: usize = offset_of!(RawArray, keys);
/// An `i64`. A packed array may append in place while this is not above its used cells.
pub const ARRAY_NEXT_INDEX: usize = offset_of!(RawArray, next_index);
/// Entries are 16 bytes: the int or string, then a `u32` hash whose top bit marks a string.
pub const KEYS_ENTRIES: usize = size_of::<RawKeys>();

pub const OBJECT_CLASS: usize = offset_of!(RawObject, class);
pub const OBJECT_SLOTS: usize = size_of::<RawObject>();

pub const REFERENCE_VALUE: usize = offset_of!(RawReference, value);
/// Null unless a typed property holds the reference.
pub const REFERENCE_SOURCES: usize = offset_of!(RawReference, sources);

/// The address of this thread's string `"\0"`.
pub fn byte_strings() -> usize {
    string::short_string(0).as_ptr() as usize
}
