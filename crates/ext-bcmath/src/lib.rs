//! PHP's `bcmath` extension: decimal arithmetic of any size, on `num-bigint`.
//!
//! Invariants:
//! - Results are cut towards zero, never rounded, unless rounding was asked for.
//! - A power of ten that the program sizes is checked against `memory_limit` first.

mod decimal;
mod functions;
mod generated;
mod number;

use opline_runtime::Setting;
use opline_runtime::builtin::Extension;

const SETTINGS: &[Setting] = &[Setting::new("bcmath.scale", Some("0"))
    .on_change(|_, scale| (0..=i32::MAX.into()).contains(&opline_scalar::string_to_int(scale)))];

pub static EXTENSION: Extension = Extension { settings: SETTINGS, ..Extension::new("bcmath", generated::BUILTINS) };
