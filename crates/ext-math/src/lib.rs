//! The mathematical functions of PHP's `standard` extension, and the functions that draw random numbers.
//!
//! Invariant: a seeded generator gives PHP's own sequence, through every function that draws from it.

mod base;
mod float;
mod generated;
mod random;
mod round;
mod shuffle;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("standard", generated::BUILTINS);
