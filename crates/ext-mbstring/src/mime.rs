//! Encoded words in mail headers, as in RFC 2047.

use opline_ext_string::{base64_decode, base64_encode, quoted_printable_decode};
use opline_runtime::{Callee, Engine, PhpResult, Str, Value, text};

use crate::codec::Substitute;
use crate::convert::convert;
use crate::encoding::Encoding;
use crate::settings::{internal_encoding, state};

const QUESTION_MARK: Substitute = Substitute::Character(b'?' as u32);
/// The longest line, without its ending.
const LINE: usize = 75;

fn is_plain(point: u32) -> bool {
    matches!(point, 0x21..0x7f) && !b"=?_".contains(&(point as u8))
}

fn transfer(bytes: &[u8], is_base64: bool) -> Vec<u8> {
    let quote = |&byte: &u8| {
        if byte.is_ascii_alphabetic() || b"!*+-/".contains(&byte) { vec![byte] } else { format!("={byte:02X}").into() }
    };
    if is_base64 { base64_encode(bytes).to_vec() } else { bytes.iter().flat_map(quote).collect() }
}

fn encode_header(points: &[u32], charset: &Encoding, is_base64: bool, newline: &[u8], indent: usize) -> Vec<u8> {
    const SPACE: u32 = 0x20;
    let as_bytes = |points: &[u32]| points.iter().map(|&point| point as u8).collect::<Vec<_>>();
    if points.iter().skip_while(|&&point| point == SPACE).all(|&point| is_plain(point)) {
        return as_bytes(points);
    }
    let (mut out, mut column, mut rest) = (Vec::new(), indent, points);
    // Parts what comes next from what has been written, with a new line if it is too long for this one.
    let separate = |out: &mut Vec<u8>, column: &mut usize, length: usize| {
        if *column + length > LINE {
            out.extend(newline);
            *column = 0;
        }
        if !out.is_empty() {
            out.push(b' ');
            *column += 1;
        }
    };
    while !rest.is_empty() {
        let spaces = rest.iter().take_while(|&&point| point == SPACE).count();
        let length = spaces + rest[spaces..].iter().take_while(|&&point| point != SPACE).count();
        if length >= LINE - 1 || !rest[spaces..length].iter().all(|&point| is_plain(point)) {
            break;
        }
        separate(&mut out, &mut column, length + 1);
        out.extend(as_bytes(&rest[..length]));
        (column, rest) = (column + length, &rest[length..]);
        if rest.len() == 1 {
            out.push(b' ');
        }
        rest = rest.get(1..).unwrap_or_default();
    }
    let opening = text!["=?", charset.mime_name, if is_base64 { "?B?" } else { "?Q?" }];
    let mut needed = charset.mime_name.len() + 20;
    while !rest.is_empty() {
        separate(&mut out, &mut column, std::mem::replace(&mut needed, LINE + 1));
        let word = |count: usize| transfer(&charset.codec.encode(&rest[..count], QUESTION_MARK).0, is_base64);
        let count = (2..=rest.len())
            .take_while(|&count| {
                column + opening.len() + word(count).len() + "?=".len() <= LINE + usize::from(!is_base64 && column == 1)
            })
            .last()
            .unwrap_or(1);
        out.extend(text![opening, word(count), "?="]);
        rest = &rest[count..];
    }
    out
}

fn mail_charset(engine: &mut Engine) -> PhpResult<&'static Encoding> {
    let name = state(engine).language.mail[0];
    Encoding::named(engine, 2, name.as_bytes())
}

pub(crate) fn mb_encode_mimeheader(
    engine: &mut Engine,
    text: &[u8],
    charset: Option<&[u8]>,
    transfer: Option<&[u8]>,
    newline: &[u8],
    indent: i64,
) -> PhpResult<Vec<u8>> {
    let is_base64 = match transfer.and_then(<[u8]>::first).map(u8::to_ascii_uppercase) {
        Some(letter @ (b'B' | b'Q')) => letter == b'B',
        _ => charset.is_some() || state(engine).language.mail[1] == "BASE64",
    };
    let encoding = if charset.is_some() { Encoding::chosen(engine, 2, charset)? } else { mail_charset(engine)? };
    if encoding.mime_name.is_empty() || encoding.name == "Quoted-Printable" {
        return Err(engine.argument_value_error(
            2,
            text!["\"", charset.unwrap_or_default(), "\" cannot be used for MIME header encoding"],
        ));
    }
    let indent = usize::try_from(indent).ok().filter(|&indent| indent < LINE - 1).unwrap_or(0);
    Ok(encode_header(
        &internal_encoding(engine).codec.decode(text),
        encoding,
        is_base64,
        &newline[..newline.len().min(8)],
        indent,
    ))
}

/// The code points of the encoded word that the text starts with, and what follows it.
fn encoded_word(text: &[u8]) -> Option<(Vec<u32>, &[u8])> {
    let mut parts = text.strip_prefix(b"=?")?.splitn(3, |&byte| byte == b'?');
    let (charset, method, rest) = (Encoding::find(parts.next()?)?, parts.next()?, parts.next()?);
    let (body, rest) = memchr::memmem::find(rest, b"?=")
        .map_or((rest.strip_suffix(b"?").unwrap_or(rest), &b""[..]), |end| (&rest[..end], &rest[end + 2..]));
    let bytes = match method.first()?.to_ascii_uppercase() {
        b'B' => base64_decode(body, false)?,
        b'Q' => quoted_printable_decode(
            &body.iter().map(|&byte| if byte == b'_' { b' ' } else { byte }).collect::<Vec<_>>(),
        ),
        _ => return None,
    };
    Some((charset.codec.decode(&bytes), rest))
}

pub(crate) fn mb_decode_mimeheader(engine: &mut Engine, mut text: &[u8]) -> Vec<u8> {
    let mut points = Vec::new();
    while let [first, rest @ ..] = text {
        if let Some((word, rest)) = encoded_word(text) {
            points.extend(word);
            text = rest.trim_ascii_start();
            points
                .extend((text.len() < rest.len() && !text.is_empty() && encoded_word(text).is_none()).then_some(0x20));
        } else if matches!(first, b'\r' | b'\n') {
            text = rest.trim_ascii_start();
            points.extend((!text.is_empty()).then_some(0x20));
        } else {
            points.push(if first.is_ascii() { (*first).into() } else { crate::codec::BAD });
            text = rest;
        }
    }
    internal_encoding(engine).codec.encode(&points, QUESTION_MARK).0
}

pub(crate) fn mb_send_mail(
    engine: &mut Engine,
    to: &Str,
    subject: &[u8],
    message: &Str,
    headers: &Value,
    parameters: Option<&[u8]>,
) -> PhpResult<Value> {
    let (internal, charset, transfer) =
        (internal_encoding(engine), mail_charset(engine)?, state(engine).language.mail[2]);
    let given = headers.as_string().map_or_else(Vec::new, |headers| headers.trim_ascii_end().to_vec());
    let is_given = |name: &str| {
        let in_text =
            given.split(|&byte| byte == b'\n').filter_map(|line| line.split(|&byte| byte == b':').next()).map(Str::new);
        in_text
            .chain(headers.as_array().into_iter().flatten().map(|(name, _)| name.to_str()))
            .any(|known| known.eq_ignore_ascii_case(name.as_bytes()))
    };
    let mut body = convert(engine, message, internal, charset)?;
    if transfer == "BASE64" && !is_given("Content-Transfer-Encoding") {
        body = convert(engine, &body, charset, Encoding::find(b"BASE64").unwrap_or(charset))?;
    }
    let usual = [
        ("MIME-Version", "1.0".into()),
        ("Content-Type", text!["text/plain; charset=", charset.mime_name]),
        ("Content-Transfer-Encoding", transfer.into()),
    ];
    let missing = usual.into_iter().filter(|(name, _)| !is_given(name));
    let headers: Value = match headers.as_array().cloned() {
        Some(mut all) => {
            missing.for_each(|(name, value)| all.set_named(name, value));
            all.into()
        }
        None => Some(given.clone())
            .into_iter()
            .filter(|given| !given.is_empty())
            .chain(missing.map(|(name, value)| text![name, ": ", value]))
            .collect::<Vec<_>>()
            .join(&b"\r\n"[..])
            .into(),
    };
    let subject =
        mb_encode_mimeheader(engine, subject, None, None, b"\r\n", "Subject: [PHP-jp nnnnnnnn]".len() as i64)?;
    let mail = Callee::of(engine.require_function(b"mail", false)?);
    engine.call(&mail, [to.into(), subject.into(), body.into(), headers, parameters.unwrap_or_default().into()])
}
