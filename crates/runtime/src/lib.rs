//! The rules of PHP at run time: engine state, frames, classes, operators, errors, output, and the API for built-ins.
//!
//! Invariants:
//! - Anything that can run PHP code takes `&mut Engine`. An error is a return value, and what was thrown waits in the
//!   engine.
//! - Units, classes and functions are `&'static` for as long as their engine lives, and must not outlive it.
//! - This crate knows neither the compiler nor the VM: it reaches both through hooks that they install.

mod cell;
mod constant;
mod constant_expression;
mod convert;
mod deprecation;
mod engine;
mod include_path;
mod iteration;
mod lifecycle;
mod mount;
mod names;
mod native_stack;
mod output;
mod quantity;
mod settings;
mod symbols;
mod text;
mod time_limit;
mod types;
mod unit;

pub mod access;
pub mod builtin;
pub mod call;
pub mod class;
pub mod errors;
pub mod operators;

pub use call::{Callee, Closure, Frame, FrameFlags, Function, Parameter};
pub use cell::ValueCell;
pub use class::{Class, ClassConstant, Handlers, ObjectExt, Property, Purpose};
pub use constant::Constant;
pub use constant_expression::Context;
pub use convert::{is_true, type_name, value_name};
pub use engine::{Activity, CompileFailure, CompileOptions, Compiler, Engine, Executor};
pub use errors::{Level, PhpResult, Thrown, Unwinding};
pub use iteration::Iteration;
pub use lifecycle::Collector;
pub use mount::{Mount, Mounted};
pub use names::{NameMap, with_lowercase};
pub use native_stack::{NativeStack, stack_pointer};
pub use opline_bytecode::{BinaryOp, ClassKind, FunctionFlags, Modifiers, TypeMask};
pub use opline_heap as heap;
pub use opline_heap::{Array, Edges, Key, Object, Payload, Reference, Resource, Str, Type, Value, View};
pub use output::{Buffer, OutputHandler, OutputPhase};
pub use quantity::{parse_quantity, read_quantity};
pub use settings::{CoreSettings, Setting, parse_switch};
pub use symbols::SymbolTable;
pub use text::{Piece, join_pieces};
pub use types::TypeHint;
pub use unit::{Bodies, LoadedBody, Unit};
