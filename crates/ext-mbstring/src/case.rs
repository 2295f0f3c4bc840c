//! Upper, lower, title and folded case.

use opline_runtime::{Engine, PhpResult, Str};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::convert::encode;
use crate::encoding::Encoding;
use crate::measure::substring;

/// Added to a mode, asks for one character for each.
const SIMPLE: i64 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Upper,
    Lower,
    Title,
    Fold,
}

fn is_cased(letter: char) -> bool {
    letter.is_lowercase()
        || letter.is_uppercase()
        || !letter.is_ascii() && letter.general_category() == GeneralCategory::TitlecaseLetter
}

fn is_case_ignorable(letter: char) -> bool {
    use GeneralCategory::{EnclosingMark, Format, ModifierLetter, ModifierSymbol, NonspacingMark};
    match letter {
        '\'' | '.' | ':' | '^' | '`' | '\u{b7}' | '\u{387}' | '\u{55f}' | '\u{5f4}' | '\u{2018}' | '\u{2019}'
        | '\u{2024}' | '\u{2027}' => true,
        '\u{fe13}' | '\u{fe52}' | '\u{fe55}' | '\u{ff07}' | '\u{ff0e}' | '\u{ff1a}' => true,
        _ => {
            !letter.is_ascii()
                && matches!(
                    letter.general_category(),
                    NonspacingMark | EnclosingMark | Format | ModifierLetter | ModifierSymbol
                )
        }
    }
}

/// For the letters whose title case is one character, and not their upper case.
fn own_title(letter: char) -> Option<char> {
    let point = u32::from(letter);
    char::from_u32(match point {
        0x1c4..=0x1cc => point - (point - 0x1c4) % 3 + 1,
        0x1f1..=0x1f3 => 0x1f2,
        0x10d0..=0x10ff => point,
        0x1f80..=0x1faf => point | 8,
        0x1fb3 | 0x1fbc | 0x1fc3 | 0x1fcc | 0x1ff3 | 0x1ffc => point & !0xf | 0xc,
        _ => return None,
    })
}

fn map_fully(letter: char, case: Case, out: &mut Vec<char>) {
    match (case, letter) {
        (Case::Fold, 'ı') => out.push(letter),
        (Case::Fold, 'ẞ') => out.extend(['s', 's']),
        // Cherokee folds to its capitals.
        (Case::Upper, _) | (Case::Fold, '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}') => {
            out.extend(letter.to_uppercase())
        }
        (Case::Lower, _) => out.extend(letter.to_lowercase()),
        (Case::Fold, _) => out.extend(letter.to_uppercase().flat_map(char::to_lowercase)),
        (Case::Title, _) if let Some(title) = own_title(letter) => out.push(title),
        (Case::Title, _) => {
            let mut capitals = letter.to_uppercase();
            out.extend(capitals.by_ref().take(if letter == 'ŉ' { 2 } else { 1 }));
            out.extend(capitals.flat_map(char::to_lowercase).map(|later| if later == 'ι' { '\u{345}' } else { later }));
        }
    }
}

fn map_simply(letter: char, case: Case) -> char {
    let mut mapped = Vec::new();
    map_fully(letter, case, &mut mapped);
    match (&mapped[..], case) {
        ([only], _) | ([only, _], Case::Lower) => *only,
        (_, Case::Upper) => own_title(letter).unwrap_or(letter),
        (_, Case::Fold) if letter != 'İ' => map_simply(letter, Case::Lower),
        _ => letter,
    }
}

pub(crate) fn fold_simply(point: u32) -> u32 {
    char::from_u32(point).map_or(point, |letter| {
        if letter.is_ascii() { letter.to_ascii_lowercase() } else { map_simply(letter, Case::Fold) }.into()
    })
}

fn change_points(points: &[u32], case: Case, is_simple: bool, is_turkish: bool) -> Vec<u32> {
    let (mut changed, mut mapped, mut is_in_word) = (Vec::with_capacity(points.len()), Vec::new(), false);
    for (position, &point) in points.iter().enumerate() {
        let Some(letter) = char::from_u32(point) else {
            changed.push(point);
            continue;
        };
        let word_goes_on = || {
            points[position + 1..]
                .iter()
                .map_while(|&later| char::from_u32(later))
                .find(|&later| !is_case_ignorable(later))
                .is_some_and(is_cased)
        };
        match (if case == Case::Title && is_in_word { Case::Lower } else { case }, letter) {
            (Case::Upper | Case::Title, 'i') if is_turkish => mapped.push('İ'),
            (Case::Lower | Case::Fold, 'I') if is_turkish => mapped.push('ı'),
            (Case::Lower | Case::Fold, 'İ') if is_turkish => mapped.push('i'),
            (Case::Lower, 'Σ') if !is_simple && is_in_word && !word_goes_on() => mapped.push('ς'),
            (case, _) if is_simple => mapped.push(map_simply(letter, case)),
            (case, _) => map_fully(letter, case, &mut mapped),
        }
        changed.extend(mapped.drain(..).map(u32::from));
        if matches!(case, Case::Title | Case::Lower) && !is_case_ignorable(letter) {
            is_in_word = is_cased(letter);
        }
    }
    changed
}

fn change(engine: &mut Engine, text: &Str, encoding: &Encoding, case: Case, is_simple: bool) -> Str {
    if encoding.is_utf8() && !is_simple {
        match (case, text.is_ascii()) {
            (Case::Lower | Case::Fold, true) => return text.to_lowercase(),
            (Case::Upper, true) => {
                return Str::build(text.len(), |out| {
                    out.iter_mut().zip(text.iter()).for_each(|(out, byte)| *out = byte.to_ascii_uppercase())
                });
            }
            (Case::Lower, _) if let Ok(text) = str::from_utf8(text) => return text.to_lowercase().as_str().into(),
            (Case::Upper, _) if let Ok(text) = str::from_utf8(text) => return text.to_uppercase().as_str().into(),
            _ => {}
        }
    }
    encode(
        engine,
        &change_points(&encoding.codec.decode(text), case, is_simple, encoding.name == "ISO-8859-9"),
        encoding,
    )
}

pub(crate) fn mb_convert_case(engine: &mut Engine, text: &Str, mode: i64, encoding: Option<&[u8]>) -> PhpResult<Str> {
    let encoding = Encoding::chosen(engine, 3, encoding)?;
    let case = [Case::Upper, Case::Lower, Case::Title, Case::Fold].get((mode & !SIMPLE) as usize).copied();
    let case = case.ok_or_else(|| engine.argument_value_error(2, "must be one of the MB_CASE_* constants"))?;
    Ok(change(engine, text, encoding, case, mode & SIMPLE != 0))
}

pub(crate) fn mb_strtoupper(engine: &mut Engine, text: &Str, encoding: Option<&[u8]>) -> PhpResult<Str> {
    Encoding::chosen(engine, 2, encoding).map(|encoding| change(engine, text, encoding, Case::Upper, false))
}

pub(crate) fn mb_strtolower(engine: &mut Engine, text: &Str, encoding: Option<&[u8]>) -> PhpResult<Str> {
    Encoding::chosen(engine, 2, encoding).map(|encoding| change(engine, text, encoding, Case::Lower, false))
}

fn change_first(engine: &mut Engine, text: &Str, encoding: Option<&[u8]>, case: Case) -> PhpResult<Str> {
    let encoding = Encoding::chosen(engine, 2, encoding)?;
    let first = substring(engine, text, encoding, 0, 1);
    let changed = change(engine, &first, encoding, case, false);
    Ok(if changed == first {
        text.clone()
    } else {
        Str::concat(&[&changed, &substring(engine, text, encoding, 1, usize::MAX)])
    })
}

pub(crate) fn mb_ucfirst(engine: &mut Engine, text: &Str, encoding: Option<&[u8]>) -> PhpResult<Str> {
    change_first(engine, text, encoding, Case::Title)
}

pub(crate) fn mb_lcfirst(engine: &mut Engine, text: &Str, encoding: Option<&[u8]>) -> PhpResult<Str> {
    change_first(engine, text, encoding, Case::Lower)
}
