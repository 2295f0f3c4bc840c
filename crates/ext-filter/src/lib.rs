//! PHP's `filter` extension: validating and sanitizing input.
//!
//! Invariants:
//! - Every filter sees a string. Other scalars are converted first.
//! - The command line has no request, so only the environment and `$_SERVER` count as input.

mod apply;
mod generated;
mod network;
mod numbers;
mod sanitize;

use opline_runtime::builtin::Extension;
use opline_runtime::{Setting, Str, Value};

const SETTINGS: &[Setting] = &[
    Setting::new("filter.default", Some("unsafe_raw")).with_access(6).on_change(|engine, name| {
        let notice = b"The filter.default ini setting is deprecated";
        name == b"unsafe_raw"
            || engine.raise_at(opline_runtime::Level::DEPRECATED, notice, &"Unknown".into(), 0).is_ok()
    }),
    Setting::new("filter.default_flags", None).with_access(6),
];

pub static EXTENSION: Extension = Extension { settings: SETTINGS, ..Extension::new("filter", generated::BUILTINS) };

/// The flags and options that a filter is given.
#[derive(Clone, Default)]
struct Options {
    flags: i64,
    /// An array, or the callable of `FILTER_CALLBACK`.
    named: Value,
}

impl Options {
    fn has(&self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    fn get(&self, name: &str) -> Option<Value> {
        self.named.as_array()?.get_named(name).map(Value::dereferenced)
    }

    fn string(&self, name: &str) -> Option<Str> {
        self.get(name)?.into_string().ok()
    }
}
