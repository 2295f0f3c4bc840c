//! The little language of the rules.
//!
//! `%x` is a field, `(…)` is optional, `[…]` is one byte of a set, `[…]*` any number of them, `$` the end of the text,
//! and `!` the end of a word. Any other byte stands for itself, in either case.

use super::words::{self, Found};

#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    pub letter: u8,
    pub length: usize,
    pub value: i64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub length: usize,
    fields: [Field; 9],
    count: usize,
}

impl Match {
    /// The field with one of these letters.
    pub fn field(&self, letters: &[u8]) -> Option<Field> {
        self.fields[..self.count].iter().find(|field| letters.contains(&field.letter)).copied()
    }

    pub fn value(&self, letters: &[u8]) -> Option<i64> {
        self.field(letters).map(|field| field.value)
    }
}

/// The least and most digits, and the range, of a field that is a plain number. A capital asks for leading zeros.
fn numeric(letter: u8) -> Option<(usize, usize, i64, i64)> {
    let least = 1 + usize::from(letter.is_ascii_uppercase());
    Some(match letter {
        b'h' | b'H' => (least, 2, 0, 24),
        b'g' => (1, 2, 1, 12),
        b'i' | b'I' => (least, 2, 0, 59),
        b's' | b'S' => (least, 2, 0, 60),
        b'm' | b'M' => (least, 2, 0, 12),
        b'd' | b'D' => (least, 2, 0, 31),
        b'y' => (1, 4, 0, 9999),
        b'2' => (2, 2, 0, 99),
        b'Y' => (4, 4, 0, 9999),
        b'j' => (3, 3, 1, 366),
        b'W' => (2, 2, 1, 53),
        b'w' => (1, 1, 0, 7),
        _ => return None,
    })
}

fn word(letter: u8, text: &[u8]) -> Found {
    match letter {
        b'a' => words::meridian(text),
        b'b' => words::month(text).or_else(|| words::roman_month(text)),
        b'B' => words::month(text),
        b'f' => words::fraction(text),
        b'l' => words::weekday(text),
        b'n' => words::signed(text, 13),
        b'o' => words::ordinal(text),
        b'r' => words::direction(text),
        b'u' => words::unit(text),
        b'U' => words::digits(text, 19),
        b'X' => words::signed(text, 12).filter(|found| found.0 > 4 && !text[0].is_ascii_digit()),
        _ => Some((words::zone_length(text), 0)).filter(|found| found.0 > 0),
    }
}

/// Tries every way to match, and keeps in `best` one that is longer than it.
pub(super) fn search(pattern: &[u8], text: &[u8], position: usize, fields: &mut Match, best: &mut Match) {
    let rest = &text[position..];
    let end_of = |closing| pattern.iter().position(|&byte| byte == closing).unwrap_or(0);
    match pattern {
        [] if position > best.length => *best = Match { length: position, ..*fields },
        [] => {}
        [b'%', letter, pattern @ ..] => {
            let mut take = |length, value| {
                fields.fields[fields.count] = Field { letter: *letter, length, value };
                fields.count += 1;
                search(pattern, text, position + length, fields, best);
                fields.count -= 1;
            };
            let Some((least, most, lowest, highest)) = numeric(*letter) else {
                return word(*letter, rest).map_or((), |(length, value)| take(length, value));
            };
            for wanted in (least..=words::digits(rest, most).map_or(0, |found| found.0)).rev() {
                if let Some((length, value @ 0..)) = words::digits(rest, wanted)
                    && (lowest..=highest).contains(&value)
                {
                    take(length + if *letter == b'd' && words::has_day_suffix(&rest[length..]) { 2 } else { 0 }, value);
                }
            }
        }
        [b'(', inner @ ..] => {
            search(inner, text, position, fields, best);
            search(&pattern[end_of(b')')..], text, position, fields, best);
        }
        [b')', pattern @ ..] => search(pattern, text, position, fields, best),
        [b'[', ..] => {
            let (set, pattern) = (&pattern[1..end_of(b']')], &pattern[end_of(b']') + 1..]);
            let count = rest.iter().take_while(|byte| set.contains(byte)).count();
            match pattern {
                [b'*', pattern @ ..] => search(pattern, text, position + count, fields, best),
                _ if count > 0 => search(pattern, text, position + 1, fields, best),
                _ => {}
            }
        }
        [b'$', pattern @ ..] if rest.is_empty() => search(pattern, text, position, fields, best),
        [b'!', pattern @ ..] if matches!(rest, [] | [b' ' | b'\t', ..]) => {
            search(pattern, text, position, fields, best)
        }
        [b'$' | b'!', ..] => {}
        [byte, pattern @ ..] if rest.first().is_some_and(|next| next.eq_ignore_ascii_case(byte)) => {
            search(pattern, text, position + 1, fields, best);
        }
        _ => {}
    }
}
