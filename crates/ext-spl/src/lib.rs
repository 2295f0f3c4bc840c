//! PHP's SPL extension: data structures, iterators and file objects. Its functions, exceptions and interfaces are in
//! `opline-ext-core`.
//!
//! Invariants:
//! - Every object has its payload from the moment it is created, whether or not its constructor runs.
//! - Files and regular expressions are reached through PHP's own functions, so stream wrappers apply.

mod array_object;
mod classes;
mod files;
mod fixed_array;
mod generated;
mod heap;
mod iterators;
mod list;
mod object_storage;
mod support;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("SPL", generated::BUILTINS);
