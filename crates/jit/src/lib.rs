//! The native tier: a method compiler that speculates on the types that it has seen, with Cranelift behind it.
//!
//! Invariants:
//! - Native code is only guards and fast paths. Every other rule of PHP is the VM's executor, which it calls or exits to.
//! - It runs in the interpreter's frames. An inlined call has its frame where a real one would, but unwritten until
//!   something can look.
//! - The compiler thread sees only a finished graph.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod backend;
mod build;
mod class_table;
mod exit;
mod feedback;
mod ir;
mod log;
mod profile;
mod routines;
mod tiering;
mod types;

use opline_runtime::Engine;
use tiering::{Jit, Policy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Compiles hot code on a second thread.
    Background,
    /// Compiles almost at once, and waits for the result. It is for tests.
    Eager,
}

/// Has the engine run hot code natively. Call it before any PHP code runs.
pub fn install(engine: &mut Engine, mode: Mode) {
    let policy = match mode {
        Mode::Background => Policy {
            threshold: 2000,
            profiled_calls: 12,
            profiled_iterations: 32,
            tolerated_failures: 50,
            in_background: true,
        },
        Mode::Eager => Policy {
            threshold: 1,
            profiled_calls: 1,
            profiled_iterations: 1,
            tolerated_failures: 1,
            in_background: false,
        },
    };
    opline_vm::tier::install(engine, Box::new(Jit::new(policy)));
}
