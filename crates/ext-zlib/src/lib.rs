//! PHP's `zlib` extension, on the zlib library, so that it compresses to the same bytes.
//!
//! Invariant: output is checked against `memory_limit` while it grows.

mod ffi;
mod file;
mod filter;
mod generated;
mod incremental;
mod whole;

use std::rc::Rc;

use opline_ext_file::plugin::Plugin;
use opline_runtime::Setting;
use opline_runtime::builtin::Extension;

static STREAMS: Plugin = Plugin {
    wrappers: &[("compress.zlib", || Rc::new(file::Gzip))],
    filters: &[("zlib.*", filter::create)],
    ..Plugin::EMPTY
};

/// A command line's output is never compressed, so these have no effect.
const SETTINGS: &[Setting] = &[
    Setting::new("zlib.output_compression", Some("0")),
    Setting::new("zlib.output_compression_level", Some("-1")),
    Setting::new("zlib.output_handler", Some("")),
];

pub static EXTENSION: Extension =
    Extension { settings: SETTINGS, plugin: Some(&STREAMS), ..Extension::new("zlib", generated::BUILTINS) };
