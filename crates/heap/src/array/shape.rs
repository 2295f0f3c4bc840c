//! Arrays that start from known keys.

use super::keys::Keys;
use super::{Array, RawArray};
use crate::Value;

/// The keys of a literal or of a mapped array, which every array built from it shares.
pub struct Shape {
    model: Array,
}

impl Shape {
    /// The keys of `model`, in order.
    pub fn of(model: &Array) -> Self {
        let mut dense = Array::with_capacity(model.len());
        model.iter().for_each(|(key, _)| dense.set(key, Value::NULL));
        if dense.holes() > 0 {
            let mut table = Array::table_with_capacity(model.len());
            model.iter().for_each(|(key, _)| table.set(key, Value::NULL));
            dense = table;
        }
        Self { model: dense }
    }

    /// An array with these keys. `value` gives the value for each position in turn, never undefined.
    #[inline(always)]
    pub fn build(&self, value: impl FnMut(usize) -> Value) -> Array {
        self.model.with_same_keys(value)
    }
}

impl Array {
    /// A list of `length` values, none of them undefined.
    #[inline(always)]
    pub fn list_from_fn(length: usize, mut value: impl FnMut(usize) -> Value) -> Self {
        let list = Self(RawArray::allocate(length));
        let array = list.raw();
        for index in 0..length {
            let value = value(index);
            // SAFETY: the array is fresh and has room.
            unsafe {
                (*array).values.add(index).write(value);
                (*array).used = index as u32 + 1;
            }
        }
        list
    }

    /// An array that shares this one's keys and positions. `value` is called for every position, and gives an undefined
    /// value exactly for the holes.
    #[inline(always)]
    fn with_same_keys(&self, value: impl FnMut(usize) -> Value) -> Self {
        let source = self.fields();
        let built = Self::list_from_fn(source.used as usize, value);
        // SAFETY: the array is fresh, and has as many cells as the keys describe.
        unsafe {
            (*built.raw()).holes = source.holes;
            if !source.keys.is_null() {
                (*Keys(source.keys).0).count += 1;
                (*built.raw()).keys = source.keys;
                (*built.raw()).next_index = source.next_index;
            }
        }
        built
    }

    /// The same keys with other values, at no cost for the keys. The first error ends the mapping.
    #[inline]
    pub fn try_map<E>(&self, mut map: impl FnMut(&Value) -> Result<Value, E>) -> Result<Self, E> {
        let mut failure = None;
        let mapped = self.with_same_keys(|position| match &self.cells()[position] {
            hole if hole.is_undefined() => hole.clone(),
            _ if failure.is_some() => Value::NULL,
            value => map(value).unwrap_or_else(|error| {
                failure = Some(error);
                Value::NULL
            }),
        });
        if !self.is_packed() {
            let keys =
                mapped.iter().filter_map(|(key, _)| if let super::Key::Int(int) = key { Some(int) } else { None });
            let next_index = keys.max().map_or(i64::MIN, |largest| largest.saturating_add(1));
            // SAFETY: the array is fresh.
            unsafe { (*mapped.raw()).next_index = next_index };
        }
        failure.map_or(Ok(mapped), Err)
    }
}
