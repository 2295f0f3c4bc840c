//! The stored form of compiled PHP: what the compiler writes, users keep and the VM loads.
//!
//! Invariants:
//! - Nothing here depends on the machine, the build, a setting or what a process has loaded.
//! - Opcodes and enum variants are only ever added, at the end: their order is their encoding.
//! - Names are resolved against namespaces and imports, keep their case and have no leading backslash.
//! - This crate knows neither the syntax tree nor the heap.

mod constant;
mod declaration;
mod instruction;
mod intrinsic;
mod operand;
mod unit;

pub mod disassemble;
pub mod file;
pub mod verify;

pub use constant::*;
pub use declaration::*;
pub use instruction::*;
pub use intrinsic::Intrinsic;
pub use operand::*;
pub use unit::*;
