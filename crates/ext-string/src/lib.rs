//! The string functions of PHP's `standard` extension.
//!
//! Invariants:
//! - Strings are bytes, and case and classes are those of ASCII.
//! - A result that equals its input shares it.
//! - A result whose size is a product of its inputs' sizes is checked against `memory_limit` before it is built.

mod byte_set;
mod bytes;
mod case;
mod compare;
mod digest;
mod encoding;
mod generated;
mod html;
mod layout;
mod printf;
mod replace;
mod search;
mod similarity;
mod slashes;
mod slice;
mod split;
mod translate;

use opline_runtime::builtin::Extension;

pub use printf::{FormatArguments, format};

pub static EXTENSION: Extension = Extension::new("standard", generated::BUILTINS);
