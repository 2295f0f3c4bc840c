//! Between the half-width and full-width forms of Japanese text.

use opline_runtime::{Engine, PhpResult, Str, text};

use crate::convert::encode;
use crate::encoding::Encoding;

const FLAGS: &[u8] = b"ARNSKHMCarnskhmcV";
const CONFLICTS: [&[u8; 2]; 17] = [
    b"Aa", b"An", b"Ar", b"Ra", b"Rr", b"Na", b"Nn", b"Ss", b"Kk", b"Hh", b"Mm", b"Cc", b"HK", b"hC", b"hc", b"kC",
    b"kc",
];
const FIRST_HALF_WIDTH: u32 = 0xff61;
/// In the order of their half-width forms.
const FULL_WIDTH: &str = "。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン゛゜";
const VOICED_MARK: u32 = 0xff9e;
const SEMI_VOICED_MARK: u32 = 0xff9f;
const ASCII_OFFSET: u32 = 0xfee0;
/// From hiragana to katakana.
const KANA_OFFSET: u32 = 0x60;

fn widened(point: u32) -> Option<u32> {
    FULL_WIDTH.chars().nth(point.checked_sub(FIRST_HALF_WIDTH)? as usize).map(u32::from)
}

/// A half-width letter and its mark as one full-width letter.
fn joined(point: u32, mark: u32) -> Option<u32> {
    match (point, mark) {
        (0xff76..=0xff84 | 0xff8a..=0xff8e, VOICED_MARK) => Some(widened(point)? + 1),
        (0xff8a..=0xff8e, SEMI_VOICED_MARK) => Some(widened(point)? + 2),
        (0xff73, VOICED_MARK) => Some('ヴ'.into()),
        _ => None,
    }
}

fn narrowed(point: u32) -> Option<Vec<u32>> {
    // These have no half-width form, and take that of the nearest sound.
    let point = [('ヮ', 'ワ'), ('ヰ', 'イ'), ('ヱ', 'エ')]
        .into_iter()
        .find(|(rare, _)| u32::from(*rare) == point)
        .map_or(point, |(_, near)| near.into());
    (FIRST_HALF_WIDTH..=SEMI_VOICED_MARK).find_map(|half| match widened(half) == Some(point) {
        true => Some(vec![half]),
        false => [VOICED_MARK, SEMI_VOICED_MARK]
            .into_iter()
            .find(|&mark| joined(half, mark) == Some(point))
            .map(|mark| vec![half, mark]),
    })
}

fn change_alone(point: u32, has: impl Fn(u8) -> bool) -> Option<u32> {
    let is_covered = |ascii: u32, [all, letters, digits]: [u8; 3]| match ascii as u8 {
        b'"' | b'\'' | b'\\' | b'~' => false,
        byte => has(all) || has(letters) && byte.is_ascii_alphabetic() || has(digits) && byte.is_ascii_digit(),
    };
    Some(match point {
        0x21..0x7f if is_covered(point, *b"ARN") => point + ASCII_OFFSET,
        0xff01..0xff5f if is_covered(point - ASCII_OFFSET, *b"arn") => point - ASCII_OFFSET,
        0x2212 if has(b'a') => 0x2d,
        0x20 if has(b'S') => 0x3000,
        0x3000 if has(b's') => 0x20,
        0x5c | 0xa5 if has(b'M') => 0xffe5,
        0x7e | 0x203e if has(b'M') => 0xffe3,
        0x27 if has(b'M') => 0x2019,
        0x22 if has(b'M') => 0x201d,
        0xffe5 | 0xff3c if has(b'm') => 0x5c,
        0xffe3 | 0x203e if has(b'm') => 0x7e,
        0x2018 | 0x2019 if has(b'm') => 0x27,
        0x201c | 0x201d if has(b'm') => 0x22,
        0x3041..=0x3093 | 0x309d | 0x309e if has(b'C') => point + KANA_OFFSET,
        0x30a1..=0x30f3 | 0x30fd | 0x30fe if has(b'c') => point - KANA_OFFSET,
        _ => return None,
    })
}

pub(crate) fn mb_convert_kana(
    engine: &mut Engine,
    text: &[u8],
    mode: &[u8],
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    let has = |flag: u8| mode.contains(&flag);
    if let Some(unknown) = mode.iter().find(|flag| !FLAGS.contains(flag)) {
        return Err(engine.argument_value_error(2, text!["contains invalid flag: '", vec![*unknown], "'"]));
    }
    if let Some(pair) = CONFLICTS.into_iter().find(|pair| pair.iter().all(|&flag| has(flag))) {
        return Err(
            engine.argument_value_error(2, text!["must not combine '", &pair[..1], "' and '", &pair[1..], "' flags"])
        );
    }
    let (encoding, mut changed) = (Encoding::chosen(engine, 3, encoding)?, Vec::new());
    let mut points = encoding.codec.decode(text).into_iter().peekable();
    while let Some(point) = points.next() {
        let narrow = match point {
            0x30a1..=0x30f4 if has(b'k') => narrowed(point),
            0x3041..=0x3093 if has(b'h') => narrowed(point + KANA_OFFSET),
            0x3001..=0x30fc if has(b'k') || has(b'h') => {
                narrowed(point).filter(|_| !(0x30a1..=0x30f4).contains(&point))
            }
            _ => None,
        };
        if let Some(wide) = widened(point).filter(|_| has(b'K') || has(b'H')) {
            let mark =
                points.next_if(|&mark| has(b'V') && joined(point, mark).is_some() && (has(b'K') || point != 0xff73));
            let wide = mark.and_then(|mark| joined(point, mark)).unwrap_or(wide);
            changed.push(if has(b'H') && (0x30a1..=0x30f3).contains(&wide) { wide - KANA_OFFSET } else { wide });
        } else {
            changed.extend(narrow.unwrap_or_else(|| vec![change_alone(point, has).unwrap_or(point)]));
        }
    }
    Ok(encode(engine, &changed, encoding))
}
