//! PHP's `mbstring` extension.
//!
//! Invariants:
//! - Every function can work on decoded code points. Valid UTF-8, and encodings whose first byte gives a character's
//!   length, are worked on in place.
//! - An encoding that is not in `encoding::ENCODINGS` is refused by name, never approximated by another.

mod case;
mod codec;
mod convert;
mod detect;
mod encoding;
mod entities;
mod generated;
mod kana;
mod measure;
mod mime;
mod regex;
mod search;
mod settings;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension =
    Extension { settings: settings::SETTINGS, ..Extension::new("mbstring", generated::BUILTINS) };
