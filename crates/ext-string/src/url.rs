//! Splitting and escaping URLs, by PHP's own lenient rules.

use opline_runtime::{Array, Engine, PhpResult, Str, Value, text};
use opline_scalar::string_to_int;

use crate::byte_set::ByteSet;
use crate::encoding::{hex_pair, marked_hex};
use crate::slashes::escape;
use crate::{split_once, take_while};

#[derive(Default)]
pub struct Url<'a> {
    pub scheme: Option<&'a [u8]>,
    pub host: Option<&'a [u8]>,
    pub port: Option<u16>,
    pub user: Option<&'a [u8]>,
    pub pass: Option<&'a [u8]>,
    pub path: Option<&'a [u8]>,
    pub query: Option<&'a [u8]>,
    pub fragment: Option<&'a [u8]>,
}

impl<'a> Url<'a> {
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let url = Self::default();
        let (before, Some(after)) = split_once(text, b':') else { return url.without_scheme(text) };
        let mut after_digits = after;
        let digits = take_while(&mut after_digits, u8::is_ascii_digit);
        let is_port = (1..=5).contains(&digits.len()) && matches!(after_digits, [] | [b'/', ..]);
        let is_scheme =
            !before.is_empty() && before.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte));
        if is_port && !before.iter().any(|byte| b"?#".contains(byte)) {
            let port = Some(u16::try_from(string_to_int(digits)).ok()?);
            return Self { port, ..url }.with_authority(text.strip_prefix(b"//").unwrap_or(text));
        }
        if !is_scheme {
            return url.without_scheme(text).filter(|_| text != b":");
        }
        let url = Self { scheme: Some(before), ..url };
        match after {
            [] => Some(url),
            // A drive letter comes without the slash before it.
            [b'/', b'/', b'/', rest @ ..] if before.eq_ignore_ascii_case(b"file") => {
                Some(url.with_path(if rest.get(1) == Some(&b':') { rest } else { &after[2..] }))
            }
            _ => url.without_scheme(after),
        }
    }

    fn without_scheme(self, text: &'a [u8]) -> Option<Self> {
        match text.strip_prefix(b"//") {
            Some(rest) => self.with_authority(rest),
            None => Some(self.with_path(text)),
        }
    }

    fn with_authority(mut self, mut rest: &'a [u8]) -> Option<Self> {
        let mut host = take_while(&mut rest, |byte| !b"/?#".contains(byte));
        if let Some(at) = memchr::memrchr(b'@', host) {
            let (user, pass) = split_once(&host[..at], b':');
            (self.user, self.pass, host) = (Some(user), pass, &host[at + 1..]);
        }
        if let Some(colon) = memchr::memrchr(b':', host).filter(|_| !matches!(host, [b'[', .., b']'])) {
            let port = &host[colon + 1..];
            if self.port.is_none() && !port.is_empty() {
                let mut number = port.trim_ascii_start();
                take_while(&mut number, |byte| b"+-".contains(byte));
                let is_number = port.len() <= 5 && number.first().is_some_and(u8::is_ascii_digit);
                let end = port.len() - number.len() + take_while(&mut number, u8::is_ascii_digit).len();
                self.port = Some(u16::try_from(string_to_int(&port[..end])).ok().filter(|_| is_number)?);
            }
            host = &host[..colon];
        }
        self.host = Some(Some(host).filter(|host| !host.is_empty())?);
        Some(if rest.is_empty() { self } else { self.with_path(rest) })
    }

    fn with_path(self, text: &'a [u8]) -> Self {
        let (rest, fragment) = split_once(text, b'#');
        let (path, query) = split_once(rest, b'?');
        Self { path: (!path.is_empty() || text.is_empty()).then_some(path), query, fragment, ..self }
    }
}

pub(crate) fn parse_url(engine: &mut Engine, url: &[u8], component: i64) -> PhpResult<Value> {
    const NAMES: [&str; 8] = ["scheme", "host", "port", "user", "pass", "path", "query", "fragment"];
    let Some(url) = Url::parse(url) else { return Ok(Value::FALSE) };
    let part = |index: usize| -> Option<Value> {
        if NAMES[index] == "port" {
            return url.port.map(|port| u32::from(port).into());
        }
        let mut text =
            Str::new([url.scheme, url.host, None, url.user, url.pass, url.path, url.query, url.fragment][index]?);
        if text.iter().any(u8::is_ascii_control) {
            text.make_mut().iter_mut().filter(|byte| byte.is_ascii_control()).for_each(|byte| *byte = b'_');
        }
        Some(text.into())
    };
    match component {
        ..0 => {
            let mut parts = Array::table_with_capacity(NAMES.len());
            (0..NAMES.len())
                .filter_map(|index| Some((NAMES[index], part(index)?)))
                .for_each(|(name, part)| parts.set_named(name, part));
            Ok(parts.into())
        }
        0..8 => Ok(part(component as usize).into()),
        _ => {
            Err(engine
                .argument_value_error(2, text!["must be a valid URL component identifier, ", component, " given"]))
        }
    }
}

const fn all_but_alphanumerics_and(kept: &[u8]) -> ByteSet {
    let (kept, mut set, mut byte) = (ByteSet::of(kept), ByteSet::of(b"\xff"), 0_u8);
    while byte < 255 {
        if !byte.is_ascii_alphanumeric() && !kept.contains(byte) {
            set.insert(byte);
        }
        byte += 1;
    }
    set
}

pub(crate) fn urlencode(string: &Str) -> Str {
    escape(string, &const { all_but_alphanumerics_and(b"-_.") }, |out, byte| match byte {
        b' ' => out.push(b'+'),
        _ => out.extend(marked_hex(b'%', byte)),
    })
}

pub fn rawurlencode(string: &Str) -> Str {
    escape(string, &const { all_but_alphanumerics_and(b"-_.~") }, |out, byte| out.extend(marked_hex(b'%', byte)))
}

/// `space` is the byte that stands for a space.
pub(crate) fn decode(mut rest: &[u8], space: u8) -> Str {
    let mut out = Vec::new();
    while let Some(found) = memchr::memchr2(b'%', space, rest) {
        out.reserve(rest.len());
        out.extend_from_slice(&rest[..found]);
        let (byte, length) = match rest[found..] {
            [b'%', high, low, ..] => hex_pair(high, low).map_or((b'%', 1), |byte| (byte, 3)),
            [b'%', ..] => (b'%', 1),
            _ => (b' ', 1),
        };
        out.push(byte);
        rest = &rest[found + length..];
    }
    if out.is_empty() { Str::new(rest) } else { Str::concat(&[&out, rest]) }
}

pub fn urldecode(string: &[u8]) -> Str {
    decode(string, b'+')
}

pub(crate) fn rawurldecode(string: &[u8]) -> Str {
    decode(string, b'%')
}
