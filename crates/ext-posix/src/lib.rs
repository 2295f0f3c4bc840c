//! PHP's `posix` and `pcntl` extensions.
//!
//! Invariant: a signal only sets a flag. Its PHP handler runs later, at a safe point or when the program asks.

mod ffi;
mod generated;
mod pcntl;
mod posix;

use opline_runtime::builtin::Extension;
use opline_runtime::{Array, Engine, Value};

pub static EXTENSION: Extension =
    Extension { at_interrupt: Some(pcntl::at_interrupt), ..Extension::new("posix", generated::BUILTINS) };

#[derive(Default)]
struct LastError(i32);

/// Keeps a failure for `posix_get_last_error`.
fn noted<T>(engine: &mut Engine, result: nix::Result<T>) -> Option<T> {
    result.map_err(|error| engine.state::<LastError>().0 = error as i32).ok()
}

fn record<const N: usize>(fields: [(&str, Value); N]) -> Array {
    let mut record = Array::table_with_capacity(N);
    fields.into_iter().for_each(|(name, value)| record.set_named(name, value));
    record
}
