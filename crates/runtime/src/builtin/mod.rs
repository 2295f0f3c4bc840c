//! The API for built-in functions and classes.

mod call;
mod extension;

pub use call::{Arguments, BuiltinFn};
pub use extension::Extension;
