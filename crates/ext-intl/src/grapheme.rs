//! Text counted in the characters that a reader sees.

use opline_runtime::{Array, Engine, PhpResult, Reference, Str};
use unicode_segmentation::UnicodeSegmentation;

/// `None` if the text is not UTF-8.
fn graphemes(text: &[u8]) -> Option<Vec<&str>> {
    Some(str::from_utf8(text).ok()?.graphemes(true).collect())
}

pub(crate) fn grapheme_strlen(text: &[u8]) -> Option<usize> {
    Some(str::from_utf8(text).ok()?.graphemes(true).count())
}

pub(crate) fn grapheme_substr(text: &[u8], start: i64, length: Option<i64>, _locale: &[u8]) -> Option<String> {
    let all = graphemes(text)?;
    let total = all.len() as i64;
    let start = if start < 0 { (total + start).max(0) } else { start.min(total) };
    let end = length.map_or(total, |length| if length < 0 { total + length } else { start.saturating_add(length) });
    Some(all[start as usize..end.clamp(start, total) as usize].concat())
}

pub(crate) fn grapheme_str_split(engine: &mut Engine, text: &[u8], length: i64) -> PhpResult<Option<Array>> {
    if !(1..1 << 30).contains(&length) {
        return Err(engine.argument_value_error(2, "must be greater than 0 and less than or equal to 1073741823"));
    }
    Ok(graphemes(text).map(|all| all.chunks(length as usize).map(<[&str]>::concat).collect()))
}

/// Canonically equivalent graphemes match.
fn position(
    engine: &mut Engine,
    texts: [&[u8]; 2],
    offset: i64,
    is_last: bool,
    ignores_case: bool,
) -> PhpResult<Option<usize>> {
    let key = |grapheme: &str| {
        let normal = icu_normalizer::DecomposingNormalizer::new_nfd().normalize(grapheme);
        if ignores_case { normal.to_uppercase().to_lowercase() } else { normal.into() }
    };
    let [Some(haystack), Some(needle)] =
        texts.map(|text| Some(graphemes(text)?.into_iter().map(key).collect::<Vec<_>>()))
    else {
        return Ok(None);
    };
    let limit = Some(if offset < 0 { offset + haystack.len() as i64 } else { offset } as usize)
        .filter(|&limit| limit <= haystack.len());
    let limit = limit.ok_or_else(|| engine.argument_value_error(3, "must be contained in argument #1 ($haystack)"))?;
    let starts = if is_last && offset < 0 { 0..=limit } else { limit..=haystack.len() };
    let mut found = starts.filter(|&start| haystack[start..].starts_with(&needle));
    Ok(if is_last { found.next_back() } else { found.next() })
}

fn part(engine: &mut Engine, texts: [&[u8]; 2], is_before: bool, ignores_case: bool) -> PhpResult<Option<String>> {
    let found = position(engine, texts, 0, false, ignores_case)?.map(|found| found as i64);
    Ok(found.and_then(|found| {
        if is_before {
            grapheme_substr(texts[0], 0, Some(found), b"")
        } else {
            grapheme_substr(texts[0], found, None, b"")
        }
    }))
}

pub(crate) fn grapheme_extract(
    engine: &mut Engine,
    text: &[u8],
    size: i64,
    unit: i64,
    start: i64,
    next: Option<&Reference>,
) -> PhpResult<Option<Str>> {
    let measure: fn(&str) -> usize = match unit {
        0 => |_| 1,
        1 => str::len,
        2 => |grapheme| grapheme.chars().count(),
        _ => {
            return Err(engine.argument_value_error(
                3,
                "must be one of GRAPHEME_EXTR_COUNT, GRAPHEME_EXTR_MAXBYTES, or GRAPHEME_EXTR_MAXCHARS",
            ));
        }
    };
    let mut room =
        usize::try_from(size).map_err(|_| engine.argument_value_error(2, "must be greater than or equal to 0"))?;
    let start = if start < 0 { start + text.len() as i64 } else { start } as usize;
    let Some(start) = (start..text.len()).find(|&at| text[at] as i8 >= -0x40) else { return Ok(None) };
    // No grapheme of ordinary text is longer than this, and a long text is not checked anew on each call.
    let window = &text[start..text.len().min(start.saturating_add(room.saturating_add(1).saturating_mul(256)))];
    let rest = window.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let fitting = rest
        .graphemes(true)
        .take_while(|grapheme| room.checked_sub(measure(grapheme)).map(|left| room = left).is_some());
    let end = start + fitting.map(str::len).sum::<usize>();
    next.map(|next| engine.assign_reference(next, end)).transpose()?;
    Ok(Some(text[start..end].into()))
}

pub(crate) fn grapheme_strpos(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    _locale: &[u8],
) -> PhpResult<Option<usize>> {
    position(engine, [haystack, needle], offset, false, false)
}

pub(crate) fn grapheme_strrpos(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    _locale: &[u8],
) -> PhpResult<Option<usize>> {
    position(engine, [haystack, needle], offset, true, false)
}

pub(crate) fn grapheme_stripos(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    _locale: &[u8],
) -> PhpResult<Option<usize>> {
    position(engine, [haystack, needle], offset, false, true)
}

pub(crate) fn grapheme_strripos(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    _locale: &[u8],
) -> PhpResult<Option<usize>> {
    position(engine, [haystack, needle], offset, true, true)
}

pub(crate) fn grapheme_strstr(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    is_before: bool,
    _locale: &[u8],
) -> PhpResult<Option<String>> {
    part(engine, [haystack, needle], is_before, false)
}

pub(crate) fn grapheme_stristr(
    engine: &mut Engine,
    haystack: &[u8],
    needle: &[u8],
    is_before: bool,
    _locale: &[u8],
) -> PhpResult<Option<String>> {
    part(engine, [haystack, needle], is_before, true)
}
