//! A value that is shared and mutable, such as a static property.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;

use crate::Value;

/// Its value is only ever copied out or replaced, so no loan can go stale.
pub struct ValueCell(UnsafeCell<Value>);

impl ValueCell {
    #[inline]
    pub fn get(&self) -> Value {
        // SAFETY: the value is never lent.
        unsafe { (*self.0.get()).clone() }
    }

    #[inline]
    pub fn set(&self, value: Value) -> Value {
        // SAFETY: the value is never lent.
        unsafe { (*self.0.get()).replace(value) }
    }

    #[inline]
    pub fn as_ptr(&self) -> *mut Value {
        self.0.get()
    }
}

/// Undefined.
impl Default for ValueCell {
    fn default() -> Self {
        Self(UnsafeCell::new(Value::UNDEFINED))
    }
}
