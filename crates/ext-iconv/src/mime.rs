//! The encoded words of mail headers (RFC 2047).

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use opline_runtime::{Array, Engine, Key, PhpResult, Str, Value, text};

use crate::charset::{Charset, Tolerance};
use crate::functions::{Failure, charsets, convert, or_internal, report};

const STRICT: i64 = 1;
const CONTINUE_ON_ERROR: i64 = 2;

struct Layout {
    charset: Str,
    is_quoted: bool,
    line_length: usize,
    line_break: Str,
}

impl Layout {
    fn word(&self, target: Charset, text: &str) -> Result<(Vec<u8>, usize), Failure> {
        let bytes = target.encode(text, Tolerance::of(&self.charset))?;
        let quote = |&byte: &u8| {
            if byte.is_ascii_graphic() && !b"=?_".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("={byte:02X}")
            }
        };
        let (scheme, body) =
            if self.is_quoted { ("?Q?", bytes.iter().map(quote).collect()) } else { ("?B?", STANDARD.encode(&bytes)) };
        // PHP keeps room in a base64 word for a shift back to ASCII.
        let room = if self.is_quoted { body.len() } else { (bytes.len() + 4).div_ceil(3) * 4 };
        Ok((text!["=?", self.charset, scheme, body, "?="], self.charset.len() + 7 + room))
    }

    fn encode(&self, name: &[u8], value: &[u8], input: &[u8]) -> Result<Vec<u8>, Failure> {
        let (source, target) = charsets(input, &self.charset)?;
        let (text, mut out) = (source.decode(value, Tolerance::default())?, text![name, ": "]);
        let (mut rest, mut used) = (&*text, out.len());
        loop {
            let mut end = 0;
            for (index, letter) in rest.char_indices() {
                if self.word(target, &rest[..index + letter.len_utf8()])?.1 + used > self.line_length {
                    break;
                }
                end = index + letter.len_utf8();
            }
            if end == 0 && used == 1 && !rest.is_empty() {
                return Err(Failure::ShortLine);
            }
            if end > 0 || rest.is_empty() {
                out.extend(self.word(target, &rest[..end])?.0);
            }
            (rest, used) = (&rest[end..], 1);
            if rest.is_empty() {
                return Ok(out);
            }
            out.extend(text![self.line_break, " "]);
        }
    }
}

pub(crate) fn iconv_mime_encode(
    engine: &mut Engine,
    name: &[u8],
    value: &[u8],
    options: &Array,
) -> PhpResult<Option<Vec<u8>>> {
    let string = |name| options.get_named(name).and_then(Value::as_string).filter(|text| !text.is_empty());
    let layout = Layout {
        charset: or_internal(engine, string("output-charset")),
        is_quoted: string("scheme").is_some_and(|scheme| matches!(scheme[0], b'Q' | b'q')),
        line_length: options.get_named("line-length").map_or(Ok(76), |length| engine.to_int(length))? as usize,
        line_break: options.get_named("line-break-chars").map_or(Ok("\r\n".into()), |chars| engine.to_string(chars))?,
    };
    let input = or_internal(engine, string("input-charset"));
    report(engine, layout.encode(name, value, &input))
}

fn unquote(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while let [first, rest @ ..] = text {
        let (byte, taken) = match first {
            b'=' => (u8::from_str_radix(str::from_utf8(rest.get(..2)?).ok()?, 16).ok()?, 2),
            b'_' => (b' ', 0),
            _ => (*first, 0),
        };
        bytes.push(byte);
        text = &rest[taken..];
    }
    Some(bytes)
}

/// Reads what follows `=?`, and gives its length too. `None` if it does not even name a character set.
fn read_word(text: &[u8]) -> Option<Result<(String, usize), Failure>> {
    let parts: Vec<&[u8]> = text.splitn(4, |&byte| byte == b'?').collect();
    let read = |parts: &[&[u8]]| {
        let &[charset, scheme, body, [b'=', after @ ..]] = parts else { return Err(Failure::Malformed) };
        let charset = charset.split(|&byte| byte == b'*').next().and_then(Charset::named);
        let bytes = match scheme {
            b"Q" | b"q" => unquote(body),
            b"B" | b"b" => STANDARD_NO_PAD
                .decode(
                    body.iter()
                        .copied()
                        .filter(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte))
                        .collect::<Vec<_>>(),
                )
                .ok(),
            _ => None,
        };
        let charset = charset.ok_or(Failure::Unknown("???".into(), "UTF-8".into()))?;
        Ok((
            charset.decode(&bytes.ok_or(Failure::Malformed)?, Tolerance::default())?.into_owned(),
            text.len() - after.len(),
        ))
    };
    (parts.len() > 1).then(|| read(&parts))
}

/// Decodes one header, and leaves `rest` at the next.
fn decode_header(rest: &mut &[u8], mode: i64, charset: &[u8]) -> Result<Vec<u8>, Failure> {
    let (mut out, mut follows_word, mut is_word_start) = (String::new(), false, true);
    while let [first, after @ ..] = *rest {
        let gap = &rest[..rest.iter().take_while(|byte| b" \t\r\n".contains(byte)).count()];
        if !gap.is_empty() {
            *rest = &rest[gap.len()..];
            if gap.ends_with(b"\n") || rest.is_empty() {
                break;
            }
            if !(follows_word && rest.starts_with(b"=?")) {
                out += &if gap.contains(&b'\n') { " ".into() } else { String::from_utf8_lossy(gap) };
            }
            is_word_start = true;
            continue;
        }
        let word = rest.strip_prefix(b"=?").filter(|_| is_word_start || mode & STRICT == 0).and_then(read_word);
        (follows_word, is_word_start) = (false, !first.is_ascii_alphanumeric() && mode & STRICT == 0);
        match word {
            Some(Ok((text, length)))
                if mode & STRICT == 0 || rest.get(2 + length).is_none_or(u8::is_ascii_whitespace) =>
            {
                (*rest, follows_word) = (&rest[2 + length..], true);
                out += &text;
                continue;
            }
            Some(Err(failure)) if mode & CONTINUE_ON_ERROR == 0 => return Err(failure),
            _ if first.is_ascii() => out.push((*first).into()),
            _ if mode & CONTINUE_ON_ERROR == 0 => return Err(crate::Problem::Illegal.into()),
            _ => {}
        }
        *rest = after;
    }
    convert(b"UTF-8", charset, out.as_bytes())
}

pub(crate) fn iconv_mime_decode(
    engine: &mut Engine,
    mut string: &[u8],
    mode: i64,
    encoding: Option<&Str>,
) -> PhpResult<Option<Vec<u8>>> {
    let charset = or_internal(engine, encoding);
    report(engine, decode_header(&mut string, mode, &charset))
}

pub(crate) fn iconv_mime_decode_headers(
    engine: &mut Engine,
    mut headers: &[u8],
    mode: i64,
    encoding: Option<&Str>,
) -> PhpResult<Option<Array>> {
    let (charset, mut fields) = (or_internal(engine, encoding), Array::new());
    while !headers.is_empty() {
        let Some(header) = report(engine, decode_header(&mut headers, mode, &charset))? else { return Ok(None) };
        let Some(colon) = header.iter().position(|&byte| byte == b':') else { continue };
        let (name, value) = (Str::new(&header[..colon]), Value::from(header[colon + 1..].trim_ascii_start()));
        let field = fields.entry(Key::normalized(&name));
        let is_first = field.is_null();
        match field.as_array_mut() {
            Some(values) => drop(values.push(value)),
            None if is_first => *field = value,
            None => *field = Array::from_iter([field.take(), value]).into(),
        }
    }
    Ok(Some(fields))
}
