//! PHP's Core extension, with those parts of `standard` and SPL that reach into the engine: dumping, serialization,
//! output buffers, settings and autoloading.
//!
//! Invariants:
//! - Every engine has this extension: the runtime relies on its exceptions, interfaces and `Closure`.
//! - `Exception` and `Error` declare their properties in the order of `ExceptionSlot`.

mod attributes;
mod classes;
mod closure;
mod collector;
mod constants;
mod errors;
mod exceptions;
mod extensions;
mod generated;
mod interfaces;
mod language;
mod spl;
mod standard;
mod weak;

pub use interfaces::new_internal_iterator;
use opline_runtime::builtin::Extension;
use opline_runtime::{Array, Value};
pub use standard::serialization::objects::store_property;
pub use standard::serialization::read::{Failure, Parsed, Reader, read_with};
pub use standard::serialization::write::serialize_parts;

pub static EXTENSION: Extension =
    Extension { settings: standard::settings::SETTINGS, ..Extension::new("Core", generated::BUILTINS) };

/// An array with these string keys.
fn record<const N: usize>(fields: [(&str, Value); N]) -> Array {
    let mut record = Array::table_with_capacity(N);
    fields.into_iter().for_each(|(name, value)| record.set_named(name, value));
    record
}
