//! The API for built-in functions and classes. `docs/built-ins.md` shows how to write one.

mod call;
mod extension;
pub mod shim;

pub use call::{Arguments, BuiltinFn};
pub(crate) use extension::MissingBuiltins;
pub use extension::{BuiltinName, Builtins, Extension, FetchedScript, Native, ScriptRequest};
pub use opline_bytecode::file::BuiltinKind;
pub use shim::OrFalse;
