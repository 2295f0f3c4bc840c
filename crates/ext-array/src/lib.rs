//! The array functions of PHP's `standard` extension.
//!
//! Invariants:
//! - An array that was passed by reference is never borrowed while PHP code runs, so a callback may change it.
//! - An element is copied with `copy_element`, which keeps a reference only if something else holds it too.

mod aggregate;
mod build;
mod callbacks;
mod edit;
mod generated;
mod merge;
mod order;
mod pointer;
mod range;
mod search;
mod sets;
mod sort;
mod sorter;
mod walk;

use opline_runtime::builtin::Extension;
use opline_runtime::{Array, Engine, Key, PhpResult, Reference, Value};

pub use sort::{Sorted, sort_by_callback, sort_by_flags};

pub static EXTENSION: Extension = Extension::new("standard", generated::BUILTINS);

/// Changes the array in a reference. An error handler may have put something else there since the call checked it.
#[inline]
fn modify<R>(reference: &Reference, change: impl FnOnce(&mut Array) -> R) -> R {
    reference.modify(|value| {
        let mut stand_in = None;
        change(value.as_array_mut().unwrap_or_else(|| stand_in.insert(Array::new())))
    })
}

fn array_in(reference: &Reference) -> Array {
    reference.get().into_array().unwrap_or_default()
}

/// Adds an element under its string key, or else at the end.
#[inline]
fn add_renumbered(array: &mut Array, key: Key<'_>, value: Value) {
    match key {
        Key::Int(_) => drop(array.push(value)),
        Key::String(_) => array.set(key, value),
    }
}

/// An empty array with room for `length` elements, stored as `model` is.
fn with_capacity_like(model: &Array, length: usize) -> Array {
    if model.is_packed() || length == 0 { Array::with_capacity(length) } else { Array::table_with_capacity(length) }
}

fn reserve_elements(engine: &mut Engine, count: usize) -> PhpResult<()> {
    engine.reserve_memory(count.saturating_mul(size_of::<Value>()))
}
