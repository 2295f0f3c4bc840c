//! Padding, repeating and breaking lines.

use opline_runtime::{Engine, PhpResult, Str, text};

use crate::replace::append;

/// Fills by doubling what is already there.
fn fill(target: &mut [u8], pattern: &[u8]) {
    if let [byte] = pattern {
        return target.fill(*byte);
    }
    let mut filled = pattern.len().min(target.len());
    target[..filled].copy_from_slice(&pattern[..filled]);
    while filled < target.len() {
        let step = filled.min(target.len() - filled);
        target.copy_within(..step, filled);
        filled += step;
    }
}

pub(crate) fn str_pad(engine: &mut Engine, string: &Str, length: i64, pad: &[u8], pad_type: i64) -> PhpResult<Str> {
    if length <= string.len() as i64 {
        return Ok(string.clone());
    }
    if pad.is_empty() {
        return Err(engine.argument_value_error(3, "must not be empty"));
    }
    let missing = length as usize - string.len();
    let before = match pad_type {
        0 => missing,
        1 => 0,
        2 => missing / 2,
        _ => return Err(engine.argument_value_error(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH")),
    };
    engine.reserve_memory(length as usize)?;
    Ok(Str::build(length as usize, |out| {
        fill(&mut out[..before], pad);
        out[before..before + string.len()].copy_from_slice(string);
        fill(&mut out[before + string.len()..], pad);
    }))
}

pub(crate) fn str_repeat(engine: &mut Engine, string: &[u8], times: i64) -> PhpResult<Str> {
    let times =
        usize::try_from(times).map_err(|_| engine.argument_value_error(2, "must be greater than or equal to 0"))?;
    let length = string.len().checked_mul(times).ok_or_else(|| {
        engine.fatal(text!["Possible integer overflow in memory allocation (", string.len(), " * ", times, " + 32)"])
    })?;
    engine.reserve_memory(length)?;
    Ok(if length == 0 { Str::empty() } else { Str::build(length, |out| fill(out, string)) })
}

pub(crate) fn wordwrap(engine: &mut Engine, text: &[u8], width: i64, line_break: &[u8], cuts: bool) -> PhpResult<Str> {
    if text.is_empty() {
        return Ok(Str::empty());
    }
    if line_break.is_empty() {
        return Err(engine.argument_value_error(3, "must not be empty"));
    }
    if width == 0 && cuts {
        return Err(engine.argument_value_error(4, "cannot be true when argument #2 ($width) is 0"));
    }
    engine.reserve_memory((text.len() / width.max(1) as usize).saturating_mul(line_break.len()))?;
    // With a break of one byte and no cutting, PHP also honours a break that ends the text.
    let is_simple = line_break.len() == 1 && !cuts;
    let (mut out, mut line_start, mut last_space, mut position) = (Vec::with_capacity(text.len() + 16), 0, 0, 0);
    while position < text.len() {
        let (rest, is_full) = (&text[position..], position as i64 - line_start as i64 >= width);
        // Where the line ends, and where the next starts.
        let mut cut = None;
        if rest[0] == line_break[0] && rest.starts_with(line_break) && (is_simple || rest.len() > line_break.len()) {
            last_space = position + line_break.len();
            cut = Some((position, last_space));
            position = last_space - 1;
        } else if rest[0] == b' ' {
            cut = is_full.then_some((position, position + 1));
            last_space = position;
        } else if is_full && line_start < last_space {
            cut = Some((last_space, last_space + 1));
            last_space += 1;
        } else if is_full && cuts {
            cut = Some((position, position));
            last_space = position;
        }
        if let Some((end, next)) = cut {
            out.extend_from_slice(&text[line_start..end]);
            append(engine, &mut out, line_break)?;
            line_start = next;
        }
        position += 1;
    }
    Ok(Str::concat(&[&out, &text[line_start..]]))
}

pub(crate) fn chunk_split(engine: &mut Engine, string: &[u8], length: i64, separator: &[u8]) -> PhpResult<Vec<u8>> {
    if length < 1 {
        return Err(engine.argument_value_error(2, "must be greater than 0"));
    }
    let chunks = string.chunks(length as usize);
    engine.reserve_memory(chunks.len().saturating_mul(separator.len()).saturating_add(string.len()))?;
    let mut out = Vec::with_capacity(string.len() + chunks.len() * separator.len());
    for chunk in chunks.chain(string.is_empty().then_some(string)) {
        out.extend_from_slice(chunk);
        out.extend_from_slice(separator);
    }
    Ok(out)
}

pub(crate) fn nl2br(string: &Str, use_xhtml: bool) -> Str {
    let (mut out, mut rest) = (Vec::new(), string.as_bytes());
    while let Some(found) = memchr::memchr2(b'\r', b'\n', rest) {
        let end = found + if matches!(rest[found..], [b'\r', b'\n', ..] | [b'\n', b'\r', ..]) { 2 } else { 1 };
        out.extend_from_slice(&rest[..found]);
        out.extend_from_slice(if use_xhtml { b"<br />" } else { b"<br>" });
        out.extend_from_slice(&rest[found..end]);
        rest = &rest[end..];
    }
    if out.is_empty() { string.clone() } else { Str::concat(&[&out, rest]) }
}
