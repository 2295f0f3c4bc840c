//! PHP's `pcre` extension: the `preg_*` functions, on PCRE2 and its JIT.
//!
//! Invariants:
//! - Only `ffi` calls PCRE2.
//! - A pattern owns one block of match data, so a match's groups are read before any PHP code runs.

mod ffi;
mod generated;
mod groups;
mod matching;
mod pattern;
mod quote;
mod replace;
mod search;
mod state;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension =
    Extension { settings: state::SETTINGS, ..Extension::new("pcre", generated::BUILTINS) };
