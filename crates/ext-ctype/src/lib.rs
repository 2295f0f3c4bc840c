//! PHP's `ctype` extension: whether every byte of a string is in a class. The classes are those of the C locale.

mod classes;
mod generated;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("ctype", generated::BUILTINS);
