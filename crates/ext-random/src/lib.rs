//! PHP's `random` extension, and the functions of `standard` that draw from its shared generator.
//!
//! Invariant: a seeded generator gives PHP's own sequence, through every function that draws from it.

mod engines;
mod functions;
mod generated;
mod generator;
mod randomizer;
mod shuffle;
mod source;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("random", generated::BUILTINS);
