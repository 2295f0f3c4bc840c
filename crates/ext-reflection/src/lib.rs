//! PHP's Reflection extension.
//!
//! Invariants:
//! - Every reflector's payload is a [`subject::Subject`], which is empty until a constructor has run.
//! - A reflector's first slot is its `name`, and its second, where it has one, its `class`.

mod attribute;
mod class;
mod class_constant;
mod constant;
mod coroutine;
mod describe;
mod enums;
mod extension;
mod function;
mod generated;
mod method;
mod parameter;
mod property;
mod reference;
mod routine;
mod subject;
mod types;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("Reflection", generated::BUILTINS);
