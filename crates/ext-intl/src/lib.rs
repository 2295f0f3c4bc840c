//! Part of PHP's `intl` extension: normalisation, graphemes, domain names, locale names and decimal numbers.
//!
//! Invariant: the extension has no name, so `extension_loaded('intl')` is false. A program that sees that name goes on
//! to use dates, currencies and transliteration, which are not here.

mod domain;
mod generated;
mod grapheme;
mod locale;
mod normalizer;
mod number_formatter;
mod pattern;

use opline_runtime::Setting;
use opline_runtime::builtin::Extension;

const SETTINGS: &[Setting] = &[Setting::new("intl.default_locale", None)];

pub static EXTENSION: Extension = Extension { settings: SETTINGS, ..Extension::new("", generated::BUILTINS) };
