//! The string functions of PHP's `standard` extension.
//!
//! Invariants:
//! - Strings are bytes, and case and classes are those of ASCII.
//! - A result that equals its input shares it.
//! - A result whose size is a product of its inputs' sizes is checked against `memory_limit` before it is built.

mod byte_set;
mod bytes;
mod case;
mod compare;
pub mod csv;
mod digest;
mod encoding;
mod generated;
mod html;
mod layout;
mod locale;
mod metaphone;
mod pack;
mod printf;
mod query;
mod replace;
mod scan;
mod search;
mod similarity;
mod slashes;
mod slice;
mod split;
mod tags;
mod translate;
mod url;

use opline_runtime::builtin::Extension;

pub use encoding::{base64_decode, base64_encode, bin2hex, convert_uuencode, quoted_printable_decode};
pub use html::entities::{html4_entity_name, html4_entity_point};
pub use printf::{FormatArguments, format};
pub use query::parse_query;
pub use scan::scan;
pub use url::{Url, rawurlencode, urldecode};

pub static EXTENSION: Extension =
    Extension { settings: query::SETTINGS, ..Extension::new("standard", generated::BUILTINS) };

/// C's `isspace`, which unlike Rust's includes the vertical tab.
#[inline]
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | 9..=13)
}

/// For the functions in which PHP takes a NUL byte as the end.
fn until_nul(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(0, text).unwrap_or(text.len())]
}

/// Splits off the longest prefix of such bytes.
#[inline]
fn take_while<'a>(text: &mut &'a [u8], accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|byte| accepts(byte)).count());
    taken
}

fn split_once(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    memchr::memchr(separator, text).map_or((text, None), |found| (&text[..found], Some(&text[found + 1..])))
}
