//! PHP's `hash` extension, and the password hashing of `standard`.
//!
//! Invariant: secrets are compared in constant time.

mod algorithm;
mod checksum;
mod context;
mod crypt;
mod derive;
mod files;
mod functions;
mod generated;
mod haval;
mod murmur;
mod password;
mod running;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("hash", generated::BUILTINS);
