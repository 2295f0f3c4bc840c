//! PHP's `uri` extension: RFC 3986 references on `fluent-uri`, and WHATWG URLs on `url`.
//!
//! Invariants:
//! - An object's text has been validated, and never changes once it is set.

mod common;
mod generated;
mod rfc3986;
mod whatwg;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("uri", generated::BUILTINS);
