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

pub use derive::hash_pbkdf2;
pub use functions::hash;
use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("hash", generated::BUILTINS);
