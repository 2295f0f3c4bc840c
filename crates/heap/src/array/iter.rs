//! Walking an array, and building one from an iterator.

use super::keys::{Key, Keys};
use super::{Array, RawArray};
use crate::Value;

/// Keys and values in order. A value may be a reference.
#[derive(Clone)]
pub struct ArrayIter<'a> {
    array: &'a Array,
    front: u32,
    back: u32,
}

impl<'a> Iterator for ArrayIter<'a> {
    type Item = (Key<'a>, &'a Value);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.front < self.back {
            self.front += 1;
            if let Some(entry) = self.array.entry_at(self.front - 1) {
                return Some(entry);
            }
        }
        None
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let span = (self.back - self.front) as usize;
        (span.saturating_sub(self.array.holes()), Some(span))
    }
}

impl DoubleEndedIterator for ArrayIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        while self.front < self.back {
            self.back -= 1;
            if let Some(entry) = self.array.entry_at(self.back) {
                return Some(entry);
            }
        }
        None
    }
}

impl Array {
    #[inline]
    pub fn iter(&self) -> ArrayIter<'_> {
        ArrayIter { array: self, front: self.first_position(), back: self.end_position() }
    }

    /// The values in order. Each may be a reference.
    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + Clone {
        self.cells().iter().filter(|cell| !cell.is_undefined())
    }

    /// Every cell by position, holes included.
    #[inline(always)]
    pub fn cells(&self) -> &[Value] {
        // SAFETY: cells change only through a unique handle that is borrowed mutably.
        unsafe { std::slice::from_raw_parts(self.fields().values, self.fields().used as usize) }
    }

    /// Positions order the elements. They change only when an element is added.
    #[inline(always)]
    pub fn end_position(&self) -> u32 {
        self.fields().used
    }

    /// No element lies before this. A hole at the front notes where the holes end, which keeps evicting the first key of
    /// a cache from rescanning them.
    #[inline(always)]
    pub fn first_position(&self) -> u32 {
        self.cells().first().filter(|cell| cell.is_undefined()).map_or(0, |hole| hole.payload() as u32)
    }

    /// The first position at or after `position` that holds an element.
    #[inline(always)]
    pub fn seek(&self, position: u32) -> Option<u32> {
        let start = if position == 0 { self.first_position() } else { position };
        let skipped = self.cells().get(start as usize..)?.iter().position(|cell| !cell.is_undefined())?;
        Some(start + skipped as u32)
    }

    /// The last position before `position` that holds an element.
    #[inline]
    pub fn seek_back(&self, position: u32) -> Option<u32> {
        let before = &self.cells()[..position.min(self.end_position()) as usize];
        before.iter().rposition(|cell| !cell.is_undefined()).map(|found| found as u32)
    }

    #[inline(always)]
    pub fn entry_at(&self, position: u32) -> Option<(Key<'_>, &Value)> {
        let value = self.cells().get(position as usize).filter(|cell| !cell.is_undefined())?;
        if self.is_packed() {
            return Some((Key::Int(position.into()), value));
        }
        // SAFETY: a defined cell has a live entry.
        Some((unsafe { (*Keys(self.fields().keys).entry(position)).key() }, value))
    }

    #[inline(always)]
    pub fn value_at_mut(&mut self, position: u32) -> Option<&mut Value> {
        // SAFETY: the array is unique and borrowed mutably.
        unsafe { RawArray::cells(self.make_unique()) }.get_mut(position as usize).filter(|cell| !cell.is_undefined())
    }

    /// The position of the internal pointer, which may be a hole or the end: pass it to [`Self::seek`].
    #[inline]
    pub fn pointer(&self) -> u32 {
        self.fields().pointer
    }

    #[inline]
    pub fn set_pointer(&mut self, position: u32) {
        if position != self.pointer() {
            // SAFETY: the array is unique and borrowed mutably.
            unsafe { (*self.make_unique()).pointer = position };
        }
    }
}

impl<'a> IntoIterator for &'a Array {
    type Item = (Key<'a>, &'a Value);
    type IntoIter = ArrayIter<'a>;

    #[inline]
    fn into_iter(self) -> ArrayIter<'a> {
        self.iter()
    }
}

/// A list.
impl<T: Into<Value>> FromIterator<T> for Array {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let values = values.into_iter();
        let mut list = Self::with_capacity(values.size_hint().0);
        for value in values {
            list.push(value);
        }
        list
    }
}
