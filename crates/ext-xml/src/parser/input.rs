//! Turning a document's bytes into UTF-8.

use std::borrow::Cow;

use opline_ext_iconv::{Charset, Tolerance};
use opline_runtime::text;

use super::{FATAL, Parsed, Problem};

pub(crate) type Decoded<'a> = Parsed<Cow<'a, [u8]>>;

fn declared_encoding(bytes: &[u8]) -> Option<&[u8]> {
    let declaration = &bytes[..memchr::memchr(b'>', bytes.strip_prefix(b"<?xml")?)? + 5];
    declaration[memchr::memmem::find(declaration, b"encoding")?..].split(|byte| b"\"'".contains(byte)).nth(1)
}

/// A byte order mark decides, then `chosen`, then the declaration.
pub(crate) fn decode<'a>(bytes: &'a [u8], chosen: Option<&[u8]>) -> Decoded<'a> {
    let name: &[u8] = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => return Ok(rest.into()),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => b"UTF-16",
        [b'<', 0, ..] => b"UTF-16LE",
        [0, b'<', ..] => b"UTF-16BE",
        _ => match chosen.or_else(|| declared_encoding(bytes)) {
            Some(name) if !name.eq_ignore_ascii_case(b"UTF-8") && !name.eq_ignore_ascii_case(b"UTF-16") => name,
            _ => return Ok(bytes.into()),
        },
    };
    let problem = |code, message| Box::new(Problem { level: FATAL, code, message, line: 1, ..Problem::default() });
    let charset = Charset::named(name).ok_or_else(|| problem(32, text!["Unsupported encoding: ", name]))?;
    let text = charset
        .decode(bytes, Tolerance::default())
        .map_err(|_| problem(81, text!["Invalid bytes in character encoding"]))?;
    Ok(text.into_owned().into_bytes().into())
}
