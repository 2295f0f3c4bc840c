//! Escaping for HTML and XML, and back.

mod charset;
pub(crate) mod entities;

use opline_runtime::{Array, Engine, Level, PhpResult, Str, text};

use self::charset::Charset;
use self::entities::{Codes, Entities, HTML4, HTML5};
use crate::byte_set::ByteSet;

const SINGLE_QUOTES: i64 = 1;
const DOUBLE_QUOTES: i64 = 2;
const IGNORE: i64 = 4;
const SUBSTITUTE: i64 = 8;
const DISALLOWED: i64 = 128;

#[derive(Clone, Copy, PartialEq)]
enum Doctype {
    Html4,
    Xml,
    Xhtml,
    Html5,
}

impl Doctype {
    fn entities(self) -> Option<&'static Entities> {
        match self {
            Self::Html4 | Self::Xhtml => Some(&HTML4),
            Self::Html5 => Some(&HTML5),
            Self::Xml => None,
        }
    }

    /// Whether a document may hold the character.
    fn allows(self, code: u32) -> bool {
        match (self, code) {
            (_, 9 | 10 | 13 | 0x20..0x7f | 0xa0..0xd800) | (Self::Html5, 12) => true,
            (Self::Xml | Self::Xhtml, 0x7f..0xa0) | (Self::Html4, 0xe000..=0x10ffff) => true,
            (Self::Html5, 0xe000..=0x10ffff) => code & 0xffff < 0xfffe && !(0xfdd0..0xfdf0).contains(&code),
            (_, 0xe000..=0x10ffff) => !matches!(code, 0xfffe | 0xffff),
            _ => false,
        }
    }

    /// Whether a document may refer to the character by number.
    fn allows_number(self, code: u32) -> bool {
        match self {
            Self::Html4 => true,
            Self::Html5 => code != 13 && (self.allows(code) || (0xd800..0xe000).contains(&code)),
            _ => self.allows(code),
        }
    }
}

#[derive(Clone, Copy)]
struct Style {
    flags: i64,
    charset: Charset,
    /// Every named character is meant, not only the five that markup uses.
    all: bool,
}

impl Style {
    fn doctype(self) -> Doctype {
        [Doctype::Html4, Doctype::Xml, Doctype::Xhtml, Doctype::Html5][(self.flags >> 4 & 3) as usize]
    }

    fn has(self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    fn spares(self, code: u32) -> bool {
        code == 0x27 && !self.has(SINGLE_QUOTES) || code == 0x22 && !self.has(DOUBLE_QUOTES)
    }

    fn entities(self) -> Option<&'static Entities> {
        (self.all && self.charset.maps_to_unicode()).then(|| self.doctype().entities())?
    }

    #[inline]
    fn name_of(self, code: u32) -> Option<&'static str> {
        Some(match code {
            _ if self.spares(code) => return None,
            0x22 => "quot",
            0x26 => "amp",
            0x27 if self.doctype() == Doctype::Html4 || self.all && self.doctype() == Doctype::Xhtml => "#039",
            0x27 => "apos",
            0x3c => "lt",
            0x3e => "gt",
            _ => self.entities()?.by_codes.get(&(code, 0)).copied()?,
        })
    }

    /// Reads the reference that follows an ampersand: its length, its characters, and whether it is a number.
    fn reference(self, text: &[u8]) -> Option<(usize, Codes, bool)> {
        let start = usize::from(text.first() == Some(&b'#'));
        let end = start + text[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let number = |digits, radix| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
        let code = match &text[..end] {
            _ if text.get(end) != Some(&b';') => return None,
            [b'#', b'x' | b'X', digits @ ..] => number(digits, 16)?,
            [b'#', digits @ ..] => number(digits, 10)?,
            b"quot" => 0x22,
            b"amp" => 0x26,
            b"apos" if self.doctype() != Doctype::Html4 => 0x27,
            b"lt" => 0x3c,
            b"gt" => 0x3e,
            name => return Some((end + 1, *self.all.then(|| self.doctype().entities())??.by_name.get(name)?, false)),
        };
        (code <= 0x10ffff).then_some((end + 1, (code, 0), start == 1))
    }

    fn encode(self, string: &Str, double_encode: bool) -> Str {
        let is_simple = !self.all && self.charset == Charset::Utf8 && !self.has(DISALLOWED) && string.is_valid_utf8();
        let (mut out, mut rest) = (Vec::new(), string.as_bytes());
        loop {
            let plain = match is_simple {
                true => const { ByteSet::of(b"&\"'<>") }.span(rest, false),
                false => rest
                    .iter()
                    .take_while(|byte| **byte != b'f' && byte.is_ascii_alphanumeric() || **byte == b' ')
                    .count(),
            };
            if plain == rest.len() {
                return if plain == string.len() { string.clone() } else { Str::concat(&[&out, rest]) };
            }
            out.reserve(rest.len() + 32);
            out.extend_from_slice(&rest[..plain]);
            let Some(used) = self.encode_character(&mut out, &rest[plain..], double_encode) else {
                return Str::empty();
            };
            rest = &rest[plain + used..];
        }
    }

    /// Returns how many bytes it has used; `None` gives up on the whole string.
    #[inline]
    fn encode_character(self, out: &mut Vec<u8>, text: &[u8], double_encode: bool) -> Option<usize> {
        let replacement = if self.charset == Charset::Utf8 { "\u{fffd}" } else { "&#xFFFD;" }.as_bytes();
        let (mut length, code) = self.charset.next(text);
        let Some(code) = code else {
            out.extend(if self.has(IGNORE) { b"" } else { replacement });
            return self.has(IGNORE | SUBSTITUTE).then_some(length);
        };
        if code == 0x26
            && !double_encode
            && let Some((length, (code, _), is_number)) = (Self { all: true, ..self }).reference(&text[1..])
            && (!is_number || !self.has(DISALLOWED) || self.doctype().allows_number(code))
        {
            out.extend_from_slice(&text[..=length]);
            return Some(length + 1);
        }
        let mut name = self.name_of(code);
        if let Some(entities) = self.entities().filter(|_| self.doctype() == Doctype::Html5 && length < text.len())
            && let (more, Some(second @ 1..)) = self.charset.next(&text[length..])
            && let Some(pair) = entities.by_codes.get(&(code, second))
        {
            (name, length) = (Some(*pair), length + more);
        }
        match name {
            Some(name) => [b"&", name.as_bytes(), b";"].into_iter().for_each(|part| out.extend_from_slice(part)),
            None if self.has(DISALLOWED) && !self.doctype().allows(code) => out.extend_from_slice(replacement),
            None => out.extend_from_slice(&text[..length]),
        }
        Some(length)
    }

    fn decode(self, string: &Str) -> Str {
        let (mut out, mut rest) = (Vec::new(), string.as_bytes());
        while let Some(found) = memchr::memchr(b'&', rest) {
            out.extend_from_slice(&rest[..found]);
            rest = &rest[found + 1..];
            let is_wanted = |&(_, (code, second), is_number): &(usize, Codes, bool)| {
                let is_allowed = self.doctype().allows(code) && self.doctype().allows_number(code);
                (self.all || matches!(code, 0x22 | 0x26 | 0x27 | 0x3c | 0x3e))
                    && (!is_number || is_allowed)
                    && !self.spares(code)
                    && (second == 0 || self.charset == Charset::Utf8)
            };
            match self.reference(rest).filter(is_wanted) {
                Some((length, codes, _)) if self.write(&mut out, codes) => rest = &rest[length..],
                _ => out.push(b'&'),
            }
        }
        if rest.len() == string.len() { string.clone() } else { Str::concat(&[&out, rest]) }
    }

    fn write(self, out: &mut Vec<u8>, (first, second): Codes) -> bool {
        self.charset.write(out, first) && (second == 0 || self.charset.write(out, second))
    }
}

pub(crate) fn htmlspecialchars(
    engine: &mut Engine,
    string: &Str,
    flags: i64,
    encoding: Option<&[u8]>,
    double_encode: bool,
) -> PhpResult<Str> {
    Ok(Style { flags, charset: Charset::named(engine, encoding)?, all: false }.encode(string, double_encode))
}

pub(crate) fn htmlentities(
    engine: &mut Engine,
    string: &Str,
    flags: i64,
    encoding: Option<&[u8]>,
    double_encode: bool,
) -> PhpResult<Str> {
    let charset = Charset::named(engine, encoding)?;
    if !charset.maps_to_unicode() {
        let message = "Only basic entities substitution is supported for multi-byte encodings other than UTF-8; \
            functionality is equivalent to htmlspecialchars";
        engine.raise_in_function(Level::NOTICE, b"", message.as_bytes())?;
    }
    Ok(Style { flags, charset, all: charset.maps_to_unicode() }.encode(string, double_encode))
}

pub(crate) fn htmlspecialchars_decode(string: &Str, flags: i64) -> Str {
    Style { flags, charset: Charset::Latin1, all: false }.decode(string)
}

pub(crate) fn html_entity_decode(
    engine: &mut Engine,
    string: &Str,
    flags: i64,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    if !string.contains(&b'&') {
        return Ok(string.clone());
    }
    Ok(Style { flags, charset: Charset::named(engine, encoding)?, all: true }.decode(string))
}

pub(crate) fn get_html_translation_table(
    engine: &mut Engine,
    table: i64,
    flags: i64,
    encoding: &[u8],
) -> PhpResult<Array> {
    let charset = Charset::named(engine, Some(encoding))?;
    let style = Style { flags, charset, all: table == 1 && charset.maps_to_unicode() };
    let mut listed = vec![(0x22, 0), (0x26, 0), (0x27, 0), (0x3c, 0), (0x3e, 0)];
    listed.extend(style.entities().iter().flat_map(|entities| entities.by_codes.keys()));
    let mut entries = Vec::new();
    for codes in listed {
        let pair = || style.entities()?.by_codes.get(&codes).copied();
        let mut characters = Vec::new();
        if let Some(name) = if codes.1 == 0 { style.name_of(codes.0) } else { pair() }
            && style.write(&mut characters, codes)
        {
            entries.push((characters, name));
        }
    }
    entries.sort();
    let mut table = Array::new();
    entries.into_iter().for_each(|(characters, name)| table.set_named(characters, text!["&", name, ";"]));
    Ok(table)
}
