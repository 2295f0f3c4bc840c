//! The part of PHP's `standard` extension that meets the system: paths, files, streams, the environment and clocks.
//!
//! Invariants:
//! - Every path that a program gives goes through `filesystem`, which lays a compiled folder over the disk.
//! - Nothing about files is cached.
//! - The process's own environment is never changed, because engines may share it.

mod change;
mod clock;
mod directory;
mod environment;
mod ffi;
mod filesystem;
mod generated;
mod glob;
mod path;
mod status;
mod stream;
mod whole;

use opline_runtime::Setting;
use opline_runtime::builtin::Extension;

const SETTINGS: &[Setting] = &[Setting::new("sys_temp_dir", None).with_access(4)];

pub static EXTENSION: Extension = Extension { settings: SETTINGS, ..Extension::new("standard", generated::BUILTINS) };
