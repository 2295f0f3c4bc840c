//! The mathematical functions of PHP's `standard` extension.

mod base;
mod ffi;
mod float;
mod generated;
mod round;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("standard", generated::BUILTINS);
