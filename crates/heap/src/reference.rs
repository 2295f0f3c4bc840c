//! PHP references: a counted box around one cell.

use crate::Value;
use crate::allocator::allocate;
use crate::header::{Header, handle};

#[repr(C)]
pub(crate) struct RawReference {
    pub header: Header,
    pub value: Value,
    #[allow(clippy::box_collection, reason = "one word, which fast paths compare with null")]
    pub sources: Option<Box<Vec<TypeSource>>>,
}

/// A typed property that holds a reference, and so constrains what is assigned through it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TypeSource {
    /// The address of the property's cell.
    pub cell: usize,
    /// The runtime's description of the property.
    pub property: *const (),
}

handle! {
    /// A PHP reference. What it holds is never undefined, and never another reference.
    Reference(RawReference) = Reference
}

impl Reference {
    #[inline]
    pub fn new(value: Value) -> Self {
        let raw = allocate(size_of::<RawReference>()).cast::<RawReference>();
        // SAFETY: the block is fresh and large enough.
        unsafe { raw.write(RawReference { header: Header { count: 1, info: 0 }, value, sources: None }) };
        Self(raw)
    }

    /// The cell, which lives as long as the reference.
    #[inline(always)]
    pub fn cell(&self) -> *mut Value {
        // SAFETY: a handle keeps its reference alive.
        unsafe { &raw mut (*self.0.as_ptr()).value }
    }

    #[inline(always)]
    pub fn get(&self) -> Value {
        // SAFETY: safe code never borrows the cell.
        unsafe { (*self.cell()).clone() }
    }

    /// Stores a value without regard to [`Self::type_sources`].
    #[inline(always)]
    pub fn replace(&self, value: Value) -> Value {
        // SAFETY: safe code never borrows the cell.
        unsafe { (*self.cell()).replace(value) }
    }

    /// Changes the value in place, so that an unshared array is not copied. Meanwhile the reference reads as null.
    #[inline(always)]
    pub fn modify<R>(&self, change: impl FnOnce(&mut Value) -> R) -> R {
        let mut value = self.replace(Value::NULL);
        let result = change(&mut value);
        self.replace(value);
        result
    }

    #[inline(always)]
    pub fn is_typed(&self) -> bool {
        // SAFETY: a handle keeps its reference alive.
        unsafe { (*self.0.as_ptr()).sources.is_some() }
    }

    pub fn type_sources(&self) -> Vec<TypeSource> {
        // SAFETY: the list is never lent.
        unsafe { (*self.0.as_ptr()).sources.as_deref().cloned().unwrap_or_default() }
    }

    pub fn add_type_source(&self, source: TypeSource) {
        // SAFETY: the list is never lent.
        unsafe { (*self.0.as_ptr()).sources.get_or_insert_default().push(source) };
    }

    /// Forgets the property whose cell has this address.
    pub fn remove_type_source(&self, cell: usize) {
        // SAFETY: the list is never lent.
        let sources = unsafe { &mut (*self.0.as_ptr()).sources };
        let Some(list) = sources else { return };
        if let Some(position) = list.iter().rposition(|source| source.cell == cell) {
            list.swap_remove(position);
        }
        if list.is_empty() {
            *sources = None;
        }
    }
}
