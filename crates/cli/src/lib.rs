//! Arguments and wiring for `opline` and `opline-vm`.
//!
//! Invariant: this library is all that `opline-vm` runs, so it calls no parser or compiler. What does lives in the
//! `opline` program's own modules.

mod configuration;
mod environment;
mod extensions;
mod generated;
mod launch;
mod options;
mod suggest;

pub mod rich;

pub use launch::{Failure, Launch, Script, describe, open_image, with_silent_engine};
pub use options::{Options, Subject, Task, parse_setting};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
