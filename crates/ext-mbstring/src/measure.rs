//! Lengths and widths, and cutting by them.

use opline_runtime::{Array, Engine, Level, PhpResult, Str, text};
use unicode_width::UnicodeWidthChar;

use crate::codec::wide::{Form, Order};
use crate::codec::{BAD, Codec, Substitute};
use crate::convert::encode;
use crate::encoding::Encoding;

const PAD_LEFT: i64 = 0;
const PAD_RIGHT: i64 = 1;
const PAD_BOTH: i64 = 2;

fn starts_character(byte: u8) -> bool {
    byte as i8 >= -0x40
}

/// The text, if it is valid UTF-8 and meant as that.
#[inline]
pub(crate) fn as_utf8<'a>(text: &'a Str, encoding: &Encoding) -> Option<&'a [u8]> {
    (encoding.is_utf8() && text.is_valid_utf8()).then_some(text)
}

pub(crate) fn count_utf8(text: &[u8]) -> usize {
    let in_block =
        |block: &[u8]| usize::from(block.iter().fold(0u8, |count, &byte| count + u8::from(starts_character(byte))));
    text.chunks(240).map(in_block).sum()
}

/// Where character `index` starts, or the end.
pub(crate) fn skip_utf8(text: &[u8], mut index: usize) -> usize {
    let mut start = 0;
    while index >= 32 && start < text.len() {
        let end = text.len().min(start + index);
        (index, start) = (index - count_utf8(&text[start..end]), end);
    }
    (start..text.len()).filter(|&at| starts_character(text[at])).nth(index).unwrap_or(text.len())
}

fn length_of(text: &Str, encoding: &Encoding) -> usize {
    match (as_utf8(text, encoding), encoding.codec.fixed_width()) {
        (Some(text), _) => count_utf8(text),
        (_, Some(width)) => text.len() / width,
        _ => encoding.codec.decode(text).len(),
    }
}

pub(crate) fn mb_strlen(engine: &mut Engine, text: &Str, encoding: Option<&[u8]>) -> PhpResult<usize> {
    Ok(length_of(text, Encoding::chosen(engine, 2, encoding)?))
}

pub(crate) fn substring(engine: &mut Engine, text: &Str, encoding: &Encoding, start: usize, length: usize) -> Str {
    if let Some(bytes) = as_utf8(text, encoding) {
        let start = skip_utf8(bytes, start);
        return text.slice(
            start..if length >= bytes.len() { bytes.len() } else { start + skip_utf8(&bytes[start..], length) },
        );
    }
    let range = |width: usize, total: usize| {
        start.saturating_mul(width).min(total)..start.saturating_add(length).saturating_mul(width).min(total)
    };
    if let Some(width) = encoding.codec.fixed_width() {
        return text.slice(range(width, text.len()));
    }
    let points = encoding.codec.decode(text);
    encode(engine, &points[range(1, points.len())], encoding)
}

/// Resolves a start and a length that may count from the end. `total` is asked only if one does.
fn resolve(start: i64, length: Option<i64>, total: impl FnOnce() -> usize) -> (usize, usize) {
    let length = length.unwrap_or(i64::MAX);
    let total = if start < 0 || length < 0 { total() as i64 } else { 0 };
    let start = if start < 0 { (total + start).max(0) } else { start };
    (start as usize, if length < 0 { (total - start).saturating_add(length).max(0) } else { length } as usize)
}

pub(crate) fn mb_substr(
    engine: &mut Engine,
    text: &Str,
    start: i64,
    length: Option<i64>,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    if start == i64::MIN || length == Some(i64::MIN) {
        return Err(engine.argument_value_error(
            if start == i64::MIN { 2 } else { 3 },
            text!["must be between ", -i64::MAX, " and ", i64::MAX],
        ));
    }
    let encoding = Encoding::chosen(engine, 4, encoding)?;
    let (start, length) = resolve(start, length, || length_of(text, encoding));
    Ok(substring(engine, text, encoding, start, length))
}

/// The longest start of the code points whose bytes fit.
fn fitting(points: &[u32], codec: Codec, room: usize) -> usize {
    let counts: Vec<_> = (1..=points.len()).collect();
    counts.partition_point(|&count| codec.encode(&points[..count], Substitute::Character(b'?'.into())).0.len() <= room)
}

pub(crate) fn mb_strcut(
    engine: &mut Engine,
    text: &Str,
    start: i64,
    length: Option<i64>,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    let encoding = Encoding::chosen(engine, 4, encoding)?;
    let (codec, (start, length)) = (encoding.codec, resolve(start, length, || text.len()));
    if start > text.len() {
        return Ok(Str::empty());
    }
    // The last boundary between `from`, which is one, and `limit`.
    let boundary = |from: usize, limit: usize| match codec {
        _ if limit >= text.len() && codec.fixed_width().is_none() => Some(text.len()),
        Codec::Utf8 => (from..=limit).rfind(|&at| at == from || starts_character(text[at])),
        Codec::Wide(Form::Utf16, order) => {
            let high = usize::from(order == Order::Little || text.starts_with(b"\xff\xfe"));
            let is_second_half = text.get((limit & !1) + high).is_some_and(|byte| byte & 0xfc == 0xdc);
            Some((limit & !1).saturating_sub(if is_second_half { 2 } else { 0 }).max(from))
        }
        _ if let Some(width) = codec.fixed_width() => Some(limit.min(text.len()) / width * width),
        _ => codec.width_after(0).and_then(|_| {
            std::iter::successors(Some(from), |&at| Some(at + codec.width_after(*text.get(at)?)?))
                .take_while(|&at| at <= limit)
                .last()
        }),
    };
    if let Some((start, end)) = boundary(0, start)
        .and_then(|start| Some((start, boundary(start, start.saturating_add(length))?)))
        .filter(|_| codec.width_after(0).is_some() || matches!(codec, Codec::Wide(..)))
    {
        return Ok(text.slice(start..end));
    }
    let points = codec.decode(text);
    let skipped = codec.decode(&text[..start]).iter().zip(&points).take_while(|(cut, whole)| cut == whole).count();
    let rest = &points[skipped..];
    Ok(encode(engine, &rest[..fitting(rest, codec, length)], encoding))
}

pub(crate) fn mb_str_split(engine: &mut Engine, text: &[u8], length: i64, encoding: Option<&[u8]>) -> PhpResult<Array> {
    match length {
        ..=0 => return Err(engine.argument_value_error(2, "must be greater than 0")),
        0x4000_0000.. => return Err(engine.argument_value_error(2, "is too large")),
        _ => engine.reserve_memory(text.len() / length as usize * 4)?,
    }
    let encoding = Encoding::chosen(engine, 3, encoding)?;
    if encoding.codec.width_after(0).is_none() {
        return Ok(encoding
            .codec
            .decode(text)
            .chunks(length as usize)
            .map(|piece| encode(engine, piece, encoding))
            .collect());
    }
    let (mut rest, mut pieces) = (text, Array::new());
    while !rest.is_empty() {
        let ends = std::iter::successors(Some(0), |&at| Some(at + encoding.codec.width_after(*rest.get(at)?)?));
        let piece;
        (piece, rest) = rest.split_at(ends.take(length as usize + 1).last().unwrap_or(0).min(rest.len()));
        pieces.push(piece);
    }
    Ok(pieces)
}

fn width_of(point: u32) -> usize {
    // The library gives combining marks no width, and PHP gives them that of their script.
    let is_wide_mark = matches!(point, 0x302a..=0x302f | 0x3099..=0x309a | 0x3164);
    1 + usize::from(point >= 0x1100 && (is_wide_mark || char::from_u32(point).and_then(char::width) == Some(2)))
}

fn total_width(points: &[u32]) -> usize {
    points.iter().copied().map(width_of).sum()
}

pub(crate) fn mb_strwidth(engine: &mut Engine, text: &[u8], encoding: Option<&[u8]>) -> PhpResult<usize> {
    let encoding = Encoding::chosen(engine, 2, encoding)?;
    Ok(if encoding.is_utf8() && text.is_ascii() { text.len() } else { total_width(&encoding.codec.decode(text)) })
}

pub(crate) fn mb_strimwidth(
    engine: &mut Engine,
    text: &[u8],
    start: i64,
    width: i64,
    marker: &Str,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    let encoding = Encoding::chosen(engine, 5, encoding)?;
    let points = encoding.codec.decode(text);
    let start = if start < 0 { start + points.len() as i64 } else { start };
    let rest = points.get(start as usize..).ok_or_else(|| engine.argument_value_error(2, "is out of range"))?;
    if width < 0 {
        engine.raise_in_function(
            Level::DEPRECATED,
            b"",
            b"passing a negative integer to argument #3 ($width) is deprecated",
        )?;
    }
    let width = usize::try_from(if width < 0 { width + total_width(rest) as i64 } else { width });
    let width = width.map_err(|_| engine.argument_value_error(3, "is out of range"))?;
    if total_width(rest) <= width {
        return Ok(encode(engine, rest, encoding));
    }
    let ending = encoding.codec.decode(marker);
    let Some(mut room) = width.checked_sub(total_width(&ending)).filter(|&room| room > 0) else {
        return Ok(marker.clone());
    };
    let kept =
        rest.iter().take_while(|&&point| room.checked_sub(width_of(point)).map(|left| room = left).is_some()).count();
    if encoding.is_utf8() {
        return Ok(Str::concat(&[&encode(engine, &rest[..kept], encoding), marker]));
    }
    Ok(encode(engine, &[&rest[..kept], &ending].concat(), encoding))
}

fn trim(
    engine: &mut Engine,
    text: &Str,
    characters: Option<&[u8]>,
    encoding: Option<&[u8]>,
    [left, right]: [bool; 2],
) -> PhpResult<Str> {
    let encoding = Encoding::chosen(engine, 3, encoding)?;
    let (points, listed) = (
        encoding.codec.decode(text),
        characters.map(|characters| foldhash::HashSet::from_iter(encoding.codec.decode(characters))),
    );
    let is_trimmed = |point: &&u32| match &listed {
        Some(listed) => listed.contains(*point),
        None => matches!(point, 0 | 0x180e) || char::from_u32(**point).is_some_and(char::is_whitespace),
    };
    let start = if left { points.iter().take_while(is_trimmed).count() } else { 0 };
    let cut = if right { points[start..].iter().rev().take_while(is_trimmed).count() } else { 0 };
    Ok(if start + cut == 0 {
        text.clone()
    } else {
        substring(engine, text, encoding, start, points.len() - start - cut)
    })
}

pub(crate) fn mb_trim(
    engine: &mut Engine,
    text: &Str,
    characters: Option<&[u8]>,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    trim(engine, text, characters, encoding, [true, true])
}

pub(crate) fn mb_ltrim(
    engine: &mut Engine,
    text: &Str,
    characters: Option<&[u8]>,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    trim(engine, text, characters, encoding, [true, false])
}

pub(crate) fn mb_rtrim(
    engine: &mut Engine,
    text: &Str,
    characters: Option<&[u8]>,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    trim(engine, text, characters, encoding, [false, true])
}

pub(crate) fn mb_str_pad(
    engine: &mut Engine,
    text: &Str,
    length: i64,
    pad: &Str,
    side: i64,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    let encoding = Encoding::chosen(engine, 5, encoding)?;
    let (missing, pad_length) =
        ((length.max(0) as usize).saturating_sub(length_of(text, encoding)), length_of(pad, encoding));
    let left = match side {
        _ if missing == 0 => return Ok(text.clone()),
        _ if pad_length == 0 => return Err(engine.argument_value_error(3, "must not be empty")),
        PAD_LEFT => missing,
        PAD_RIGHT => 0,
        PAD_BOTH => missing / 2,
        _ => return Err(engine.argument_value_error(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH")),
    };
    let size = (missing / pad_length).checked_mul(pad.len()).ok_or_else(|| engine.error("String size overflow"))?;
    engine.reserve_memory(size)?;
    let [before, after] = [left, missing - left]
        .map(|count| text![pad.repeat(count / pad_length), substring(engine, pad, encoding, 0, count % pad_length)]);
    Ok(Str::concat(&[&before, text, &after]))
}

fn stateless(engine: &mut Engine, function: &str, name: Option<&[u8]>) -> PhpResult<&'static Encoding> {
    let encoding = Encoding::chosen(engine, 2, name)?;
    if matches!(encoding.codec, Codec::Transfer(_) | Codec::Utf7 { .. }) || encoding.mime_name == "ISO-2022-JP" {
        return Err(engine.value_error(text![function, "() does not support the \"", encoding.name, "\" encoding"]));
    }
    Ok(encoding)
}

pub(crate) fn mb_ord(engine: &mut Engine, text: &[u8], encoding: Option<&[u8]>) -> PhpResult<Option<u32>> {
    if text.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let codec = stateless(engine, "mb_ord", encoding)?.codec;
    Ok(match codec {
        Codec::Utf8 => opline_scalar::next_utf8(text).1,
        _ => codec.decode(&text[..text.len().min(16)]).first().copied().filter(|&point| point != BAD),
    })
}

pub(crate) fn mb_chr(engine: &mut Engine, point: i64, encoding: Option<&[u8]>) -> PhpResult<Option<Str>> {
    let codec = stateless(engine, "mb_chr", encoding)?.codec;
    Ok(u32::try_from(point).ok().filter(|&point| point < 0x11_0000).and_then(|point| match codec {
        Codec::Utf8 => Some(Str::new(char::from_u32(point)?.encode_utf8(&mut [0; 4]).as_bytes())),
        _ => Some(codec.encode(&[point], Substitute::Nothing).0).filter(|bytes| !bytes.is_empty()).map(Str::from),
    }))
}
