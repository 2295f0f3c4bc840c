//! Finding text, by positions in characters.

use memchr::memmem;
use opline_runtime::{Engine, PhpResult, Str};

use crate::case::fold_simply;
use crate::codec::{Codec, Substitute};
use crate::encoding::Encoding;
use crate::measure::{as_utf8, count_utf8, skip_utf8, substring};

#[derive(Clone, Copy)]
struct Search {
    is_last: bool,
    ignores_case: bool,
}

const FIRST: Search = Search { is_last: false, ignores_case: false };
const LAST: Search = Search { is_last: true, ..FIRST };
const FIRST_IN_ANY_CASE: Search = Search { ignores_case: true, ..FIRST };
const LAST_IN_ANY_CASE: Search = Search { ignores_case: true, ..LAST };

/// The text as UTF-8 with as many characters. What is not valid becomes a surrogate, which no valid text has.
fn comparable(text: &Str, encoding: &Encoding, ignores_case: bool) -> Str {
    match as_utf8(text, encoding) {
        Some(_) if !ignores_case => text.clone(),
        Some(bytes) if bytes.is_ascii() => text.to_lowercase(),
        _ => {
            let mut points = encoding.codec.decode(text);
            points.iter_mut().filter(|_| ignores_case).for_each(|point| *point = fold_simply(*point));
            Codec::Utf8.encode(&points, Substitute::Character(0xdfff)).0.into()
        }
    }
}

impl Search {
    fn position(
        self,
        engine: &mut Engine,
        texts: [&Str; 2],
        offset: i64,
        encoding: &Encoding,
    ) -> PhpResult<Option<usize>> {
        let [haystack, needle] = texts.map(|text| comparable(text, encoding, self.ignores_case));
        let index = if offset < 0 { offset + count_utf8(&haystack) as i64 } else { offset } as usize;
        let start = skip_utf8(&haystack, index);
        if start == haystack.len() && index > count_utf8(&haystack) {
            return Err(engine.argument_value_error(3, "must be contained in argument #1 ($haystack)"));
        }
        if self.is_last && offset < 0 {
            let end = start + skip_utf8(&haystack[start..], count_utf8(&needle));
            return Ok(memmem::rfind(&haystack[..end], &needle).map(|found| count_utf8(&haystack[..found])));
        }
        let rest = &haystack[start..];
        let found = if self.is_last { memmem::rfind(rest, &needle) } else { memmem::find(rest, &needle) };
        Ok(found.map(|found| index + count_utf8(&rest[..found])))
    }

    fn find(
        self,
        engine: &mut Engine,
        texts: [&Str; 2],
        offset: i64,
        encoding: Option<&[u8]>,
    ) -> PhpResult<Option<usize>> {
        let encoding = Encoding::chosen(engine, 4, encoding)?;
        self.position(engine, texts, offset, encoding)
    }

    fn cut(
        self,
        engine: &mut Engine,
        texts: [&Str; 2],
        is_before: bool,
        encoding: Option<&[u8]>,
    ) -> PhpResult<Option<Str>> {
        let encoding = Encoding::chosen(engine, 4, encoding)?;
        let part = self
            .position(engine, texts, 0, encoding)?
            .map(|found| if is_before { (0, found) } else { (found, usize::MAX) });
        Ok(part.map(|(start, length)| substring(engine, texts[0], encoding, start, length)))
    }
}

pub(crate) fn mb_substr_count(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    encoding: Option<&[u8]>,
) -> PhpResult<usize> {
    let encoding = if needle.is_empty() { crate::encoding::UTF8 } else { Encoding::chosen(engine, 3, encoding)? };
    let [haystack, needle] = [haystack, needle].map(|text| comparable(text, encoding, false));
    if needle.is_empty() {
        return Err(engine.argument_value_error(2, "must not be empty"));
    }
    Ok(memmem::find_iter(&haystack, &needle).count())
}

pub(crate) fn mb_strpos(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    offset: i64,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<usize>> {
    FIRST.find(engine, [haystack, needle], offset, encoding)
}

pub(crate) fn mb_strrpos(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    offset: i64,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<usize>> {
    LAST.find(engine, [haystack, needle], offset, encoding)
}

pub(crate) fn mb_stripos(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    offset: i64,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<usize>> {
    FIRST_IN_ANY_CASE.find(engine, [haystack, needle], offset, encoding)
}

pub(crate) fn mb_strripos(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    offset: i64,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<usize>> {
    LAST_IN_ANY_CASE.find(engine, [haystack, needle], offset, encoding)
}

pub(crate) fn mb_strstr(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    is_before: bool,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<Str>> {
    FIRST.cut(engine, [haystack, needle], is_before, encoding)
}

pub(crate) fn mb_strrchr(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    is_before: bool,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<Str>> {
    LAST.cut(engine, [haystack, needle], is_before, encoding)
}

pub(crate) fn mb_stristr(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    is_before: bool,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<Str>> {
    FIRST_IN_ANY_CASE.cut(engine, [haystack, needle], is_before, encoding)
}

pub(crate) fn mb_strrichr(
    engine: &mut Engine,
    haystack: &Str,
    needle: &Str,
    is_before: bool,
    encoding: Option<&[u8]>,
) -> PhpResult<Option<Str>> {
    LAST_IN_ANY_CASE.cut(engine, [haystack, needle], is_before, encoding)
}
