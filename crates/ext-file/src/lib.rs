//! The part of PHP's `standard` extension that meets the system: paths, files, streams, sockets, processes, the
//! environment and clocks.
//!
//! Invariants:
//! - Every path that a program gives goes through `filesystem`, which lays a compiled folder over the disk.
//! - Nothing about files is cached.
//! - The process's own environment is never changed, because engines may share it.

mod change;
mod clock;
mod confinement;
mod directory;
mod environment;
mod ffi;
mod filesystem;
mod filter;
mod generated;
mod glob;
mod including;
mod path;
pub mod plugin;
mod process;
mod socket;
mod status;
mod stream;
mod whole;
mod wrapper;

pub use change::sys_get_temp_dir;
pub use environment::{variable, variables};
pub use filesystem::{describe, refuse_null_bytes};
use opline_runtime::Setting;
use opline_runtime::builtin::Extension;
pub use process::shell::{escapeshellcmd, shell_command};
pub use stream::control::{fflush, flock, fseek, fstat, ftell, ftruncate, rewind, stream_isatty};
pub use stream::open::{fclose, open};
pub use stream::select::descriptor_of;
pub use stream::transfer::{feof, fgetc, fgets, fpassthru, fread, fwrite, stream_get_contents};
pub use whole::read_file;

const SETTINGS: &[Setting] = &[
    Setting::new("allow_url_fopen", Some("1")).with_access(4),
    Setting::new("allow_url_include", Some("0")).with_access(4).on_change(|engine, value| {
        !opline_runtime::parse_switch(value) || engine.deprecate("Directive 'allow_url_include' is deprecated").is_ok()
    }),
    Setting::new("auto_detect_line_endings", Some("0")).on_change(|engine, value| {
        !opline_runtime::parse_switch(value) || engine.deprecate("auto_detect_line_endings is deprecated").is_ok()
    }),
    Setting::new("default_socket_timeout", Some("60")),
    Setting::new("from", None),
    Setting::new(confinement::SETTING, None).on_change(confinement::accepts),
    Setting::new("sys_temp_dir", None).with_access(4),
    Setting::new("user_agent", None),
];

pub static EXTENSION: Extension = Extension {
    settings: SETTINGS,
    fetch_script: Some(including::fetch_script),
    shut_down: Some(stream::handle::close_all),
    ..Extension::new("standard", generated::BUILTINS)
};
