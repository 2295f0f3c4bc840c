//! PHP's `date` extension: dates, time zones, intervals, and their text forms.
//!
//! Invariants:
//! - Time zone rules come from jiff's bundled database, never from the system.
//! - Every 64-bit timestamp is valid. Arithmetic past that range wraps.
//! - The parser accounts for every byte: what no rule takes is an error.

mod abbreviations;
mod calendar;
mod classes;
mod format;
mod functions;
mod generated;
mod interval;
mod iso_interval;
mod moment;
mod parse;
mod relative;
mod strftime;
mod sun;
mod zone;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension { settings: zone::SETTINGS, ..Extension::new("date", generated::BUILTINS) };
