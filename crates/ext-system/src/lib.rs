//! The part of PHP's `standard` extension that concerns a program's surroundings: ini files, command-line options,
//! response headers, network names, logs and mail, with the readers of images and of source that it also has.
//!
//! Invariant: the program runs from a command line, so there is no request and headers go nowhere.

mod browser;
mod ffi;
mod generated;
mod getopt;
mod headers;
mod highlight;
mod image;
mod info;
pub mod ini;
mod language;
mod mail;
mod meta_tags;
mod network;
mod process;
mod settings;
mod syslog;
mod time;

pub use headers::content_type;
pub use info::phpinfo;
use opline_runtime::builtin::Extension;
use opline_runtime::{Array, Value};

pub static EXTENSION: Extension =
    Extension { settings: settings::SETTINGS, ..Extension::new("standard", generated::BUILTINS) };

fn record<const N: usize>(fields: [(&str, Value); N]) -> Array {
    let mut record = Array::table_with_capacity(N);
    fields.into_iter().for_each(|(name, value)| record.set_named(name, value));
    record
}

/// Splits off the longest prefix of such bytes.
fn take_while<'a>(text: &mut &'a [u8], accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|byte| accepts(byte)).count());
    taken
}
