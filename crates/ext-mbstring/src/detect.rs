//! Guessing an encoding: the one under which the text has the fewest unusual characters.

use crate::codec::double_byte::{BIG5, EUC_CN, EUC_JP, EUC_KR};
use crate::codec::{BAD, Codec};
use crate::encoding::Encoding;

/// Among ideographs and Hangul, the national standards' first levels count as common.
fn is_common(point: u32) -> bool {
    match point {
        0x9 | 0xa | 0xd | 0x20..=0x7e | 0xa1..=0xac | 0xae..=0xff => true,
        0x104..=0x107
        | 0x10c..=0x10f
        | 0x118..=0x11b
        | 0x11e..=0x11f
        | 0x130..=0x131
        | 0x141..=0x144
        | 0x147..=0x148 => true,
        0x150..=0x151 | 0x158..=0x15b | 0x15e..=0x161 | 0x164..=0x165 | 0x16e..=0x171 | 0x179..=0x17e => true,
        0x300..=0x30a
        | 0x370..=0x3ff
        | 0x400..=0x45f
        | 0x490..=0x491
        | 0x5d0..=0x5ea
        | 0x600..=0x6ff
        | 0x900..=0x97f
        | 0xe01..=0xe5b => true,
        0x2010..=0x2037 | 0x20ac | 0x2122 | 0x3000..=0x30ff | 0xff01..=0xff5e => true,
        0x4e00..0xa000 => [(&EUC_JP, 0xd000), (&EUC_CN, 0xd800), (&BIG5, 0xc680)]
            .iter()
            .any(|(charset, end)| charset.code_for(point).is_some_and(|code| code < *end)),
        0xac00..0xd7a4 => EUC_KR.code_for(point).is_some(),
        _ => false,
    }
}

fn demerits(point: u32) -> usize {
    match point {
        BAD => 1000,
        0x1_0000.. => 40,
        0x21..=0x2f => 6,
        _ if is_common(point) => 1,
        _ => 30,
    }
}

/// Earlier candidates are favoured, unless they are simply all that there are.
pub(crate) fn guess(texts: &[&[u8]], candidates: &[&'static Encoding], is_strict: bool) -> Option<&'static Encoding> {
    let is_ordered = candidates.len() < crate::encoding::ENCODINGS.len();
    let is_text =
        |encoding: &&Encoding| !matches!(encoding.codec, Codec::Transfer(_)) && !encoding.name.ends_with("bit");
    let is_valid = |encoding: &Encoding| texts.iter().all(|text| encoding.codec.is_valid(text));
    let ranked: Vec<_> = candidates
        .iter()
        .copied()
        .filter(is_text)
        .enumerate()
        .filter(|(_, encoding)| !is_strict || is_valid(encoding))
        .collect();
    if let [(_, only)] = ranked[..] {
        return Some(only);
    }
    let score = |&(rank, encoding): &(usize, &Encoding)| {
        let points = texts.iter().map(|text| encoding.codec.decode(text));
        let total: usize = points
            .map(|points| {
                points.strip_prefix(&[0xfeff]).unwrap_or(&points).iter().copied().map(demerits).sum::<usize>()
            })
            .sum();
        let is_malformed = matches!(encoding.codec, Codec::Utf7 { .. } | Codec::Escaped(_)) && !is_valid(encoding);
        let handicap = if is_ordered { 0.3 * rank as f64 / candidates.len() as f64 } else { 0.0 };
        ((total + if is_malformed { 500 } else { 0 }) as f64 * (1.0 + handicap)) as u64
    };
    ranked.into_iter().min_by_key(score).map(|(_, encoding)| encoding)
}
