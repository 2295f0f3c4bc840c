//! PHP's `iconv` extension, on `encoding_rs`.
//!
//! Invariants:
//! - Every conversion goes through a Rust `String`.
//! - A name means the encoding that GNU libiconv gives it, not the one that browsers do: Latin-1 is not Windows-1252.

mod charset;
mod functions;
mod generated;
mod mime;
mod stream;

pub use charset::{Charset, Problem, Tolerance};
use opline_runtime::builtin::Extension;
pub use stream::Converter;

pub static EXTENSION: Extension =
    Extension { settings: functions::SETTINGS, ..Extension::new("iconv", generated::BUILTINS) };
