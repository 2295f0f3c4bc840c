//! The interpreter: loading, lowering, dispatch, inline caches, unwinding, generators and fibers.
//!
//! Invariants:
//! - [`execute`] runs any stored instruction, and is the only place where an instruction's meaning is written in full.
//! - A lowered op is a fast path for some stored instructions. It either completes them, or has changed nothing that
//!   matters and leaves them to [`execute`]. So positions, liveness and unwinding all speak of the stored form.
//! - This crate knows no parser, compiler or native code generator.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod code;
mod dispatch;
mod fast;
mod fiber;
mod generated;
mod generator;
mod load;
mod lower;
mod machine;
mod unwind;

pub mod execute;
pub mod tier;

pub use code::Code;
pub use load::{Program, run_program};
pub use lower::listing::lowered_listing;
pub use machine::{Observer, new_engine, observe};

use opline_runtime::builtin::Extension;

/// `Generator` and `Fiber`.
pub static EXTENSION: Extension = Extension::new("Core", generated::BUILTINS);
