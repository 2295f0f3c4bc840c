//! Converting, measuring and searching strings, and the default encodings.

use std::borrow::Cow;

use opline_runtime::{Array, Engine, Level, PhpResult, Setting, Str, Value, text};

use crate::charset::{Charset, Problem, Tolerance};

const KINDS: [&str; 3] = ["input_encoding", "output_encoding", "internal_encoding"];
const LONGEST_NAME: usize = 64;

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("iconv.input_encoding", Some("")).on_change(|engine, name| accept_setting(engine, KINDS[0], name)),
    Setting::new("iconv.output_encoding", Some("")).on_change(|engine, name| accept_setting(engine, KINDS[1], name)),
    Setting::new("iconv.internal_encoding", Some("")).on_change(|engine, name| accept_setting(engine, KINDS[2], name)),
];

fn accept_setting(engine: &mut Engine, kind: &str, name: &[u8]) -> bool {
    let notice = text!["Use of iconv.", kind, " is deprecated"];
    name.len() < LONGEST_NAME
        && match engine.frame {
            Some(_) => engine.raise_in_function(Level::DEPRECATED, b"", &notice),
            None => engine.raise_at(Level::DEPRECATED, &text!["PHP Startup: ", notice], &"Unknown".into(), 0),
        }
        .is_ok()
}

fn default_encoding(engine: &Engine, kind: &str) -> Str {
    let chosen = [&format!("iconv.{kind}"), kind, "default_charset"].map(|name| engine.changed_setting(name));
    chosen.into_iter().flatten().next().unwrap_or_else(|| "UTF-8".into())
}

pub(crate) fn or_internal(engine: &Engine, name: Option<&Str>) -> Str {
    name.cloned().unwrap_or_else(|| default_encoding(engine, KINDS[2]))
}

/// Why a function gives false.
pub(crate) enum Failure {
    LongName,
    Unknown(Str, Str),
    Malformed,
    ShortLine,
    Text(Problem),
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Text(problem)
    }
}

pub(crate) fn report<T>(engine: &mut Engine, result: Result<T, Failure>) -> PhpResult<Option<T>> {
    let (level, message) = match result {
        Ok(value) => return Ok(Some(value)),
        Err(Failure::LongName) => (
            Level::WARNING,
            text!["Encoding parameter exceeds the maximum allowed length of ", LONGEST_NAME, " characters"],
        ),
        Err(Failure::Unknown(from, to)) => {
            (Level::WARNING, text!["Wrong encoding, conversion from \"", from, "\" to \"", to, "\" is not allowed"])
        }
        Err(Failure::ShortLine) => (Level::WARNING, text!["Buffer length exceeded"]),
        Err(Failure::Malformed) => (Level::WARNING, text!["Malformed string"]),
        Err(Failure::Text(Problem::Illegal)) => (Level::NOTICE, text!["Detected an illegal character in input string"]),
        Err(Failure::Text(Problem::Incomplete)) => {
            (Level::NOTICE, text!["Detected an incomplete multibyte character in input string"])
        }
    };
    engine.raise_in_function(level, b"", &message).map(|()| None)
}

pub(crate) fn charsets(from: &[u8], to: &[u8]) -> Result<(Charset, Charset), Failure> {
    if from.len().max(to.len()) >= LONGEST_NAME {
        return Err(Failure::LongName);
    }
    Charset::named(from).zip(Charset::named(to)).ok_or_else(|| Failure::Unknown(from.into(), to.into()))
}

pub(crate) fn convert(from: &[u8], to: &[u8], bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    let ((source, target), tolerance) = (charsets(from, to)?, Tolerance::of(to));
    Ok(target.encode(&source.decode(bytes, tolerance)?, tolerance)?)
}

fn characters<'a>(engine: &mut Engine, bytes: &'a [u8], encoding: Option<&Str>) -> PhpResult<Option<Cow<'a, str>>> {
    let name = or_internal(engine, encoding);
    let charsets = charsets(&name, b"UCS-4LE")
        .map_err(|failure| if encoding.is_some() { failure } else { Failure::Unknown(name, "UCS-4LE".into()) });
    report(engine, charsets.and_then(|(source, _)| Ok(source.decode(bytes, Tolerance::default())?)))
}

pub(crate) fn iconv(engine: &mut Engine, from: &[u8], to: &[u8], string: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    report(engine, convert(from, to, string))
}

pub(crate) fn iconv_strlen(engine: &mut Engine, string: &[u8], encoding: Option<&Str>) -> PhpResult<Option<usize>> {
    Ok(characters(engine, string, encoding)?.map(|text| text.chars().count()))
}

fn byte_index(text: &str, characters: i64) -> usize {
    text.char_indices().nth(characters as usize).map_or(text.len(), |found| found.0)
}

pub(crate) fn iconv_substr(
    engine: &mut Engine,
    string: &[u8],
    offset: i64,
    length: Option<i64>,
    encoding: Option<&Str>,
) -> PhpResult<Option<Vec<u8>>> {
    let Some(text) = characters(engine, string, encoding)? else { return Ok(None) };
    let count = text.chars().count() as i64;
    let start = if offset < 0 { offset + count } else { offset }.clamp(0, count);
    let length = length.map_or(count, |length| if length < 0 { length + (count - start) } else { length }).max(0);
    let rest = &text[byte_index(&text, start)..];
    let encoding = or_internal(engine, encoding);
    report(engine, convert(b"UTF-8", &encoding, &rest.as_bytes()[..byte_index(rest, length)]))
}

pub(crate) fn iconv_strpos(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    encoding: Option<&Str>,
) -> PhpResult<Option<usize>> {
    let Some(haystack) = characters(engine, haystack, encoding)? else { return Ok(None) };
    let count = haystack.chars().count() as i64;
    let start = if offset < 0 { offset + count } else { offset };
    if start < 0 || start > count && !needle.is_empty() {
        return Err(engine.argument_value_error(3, "must be contained in argument #1 ($haystack)"));
    }
    let (from, needle) =
        (byte_index(&haystack, start), characters(engine, needle, encoding)?.filter(|needle| !needle.is_empty()));
    Ok(needle.and_then(|needle| haystack[from..].find(&*needle)).map(|at| haystack[..from + at].chars().count()))
}

pub(crate) fn iconv_strrpos(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    encoding: Option<&Str>,
) -> PhpResult<Option<usize>> {
    let Some(needle) = characters(engine, needle, encoding)?.filter(|needle| !needle.is_empty()) else {
        return Ok(None);
    };
    Ok(characters(engine, haystack, encoding)?
        .and_then(|haystack| Some(haystack[..haystack.rfind(&*needle)?].chars().count())))
}

pub(crate) fn iconv_set_encoding(engine: &mut Engine, kind: &[u8], encoding: &Str) -> PhpResult<bool> {
    if encoding.len() >= LONGEST_NAME {
        return report::<()>(engine, Err(Failure::LongName)).map(|_| false);
    }
    let is_changed = engine.change_setting(&text!["iconv.", kind.to_ascii_lowercase()], encoding.clone());
    if !is_changed && engine.unwinding.is_some() { Err(opline_runtime::Thrown) } else { Ok(is_changed) }
}

pub(crate) fn iconv_get_encoding(engine: &Engine, kind: &[u8]) -> Option<Value> {
    let mut all = Array::new();
    KINDS.iter().for_each(|kind| all.set_named(kind, default_encoding(engine, kind)));
    if kind.eq_ignore_ascii_case(b"all") { Some(all.into()) } else { all.get_named(kind.to_ascii_lowercase()).cloned() }
}
