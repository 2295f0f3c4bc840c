//! Lawrence Philips's Metaphone key, in PHP's variant. `X` is the sound "sh", and `0` is "th".

use opline_runtime::{Engine, PhpResult};

fn is_vowel(letter: &u8) -> bool {
    b"AEIOU".contains(letter)
}

pub(crate) fn metaphone(engine: &mut Engine, string: &[u8], most_phonemes: i64) -> PhpResult<Vec<u8>> {
    if most_phonemes < 0 {
        return Err(engine.argument_value_error(2, "must be greater than or equal to 0"));
    }
    let word = crate::until_nul(string).to_ascii_uppercase();
    let start = word.iter().position(u8::is_ascii_alphabetic).unwrap_or(word.len());
    let (sound, length) = opening(&word[start..]);
    let (mut key, mut position) = (sound.to_vec(), start + length);
    while position < word.len() && (most_phonemes == 0 || (key.len() as i64) < most_phonemes) {
        let (sound, length) = next_sound(&word[..position], &word[position..]);
        key.extend_from_slice(sound);
        position += length;
    }
    Ok(key)
}

/// What is special at the start of a word, and how many letters it takes.
fn opening(word: &[u8]) -> (&[u8], usize) {
    match word {
        [b'A', b'E', ..] | [b'G' | b'K' | b'P', b'N', ..] | [b'W', b'R', ..] => (&word[1..2], 2),
        [b'W', next, ..] if *next == b'H' || is_vowel(next) => (b"W", 2),
        [b'X', ..] => (b"S", 1),
        [first, ..] if is_vowel(first) => (&word[..1], 1),
        _ => (b"", 0),
    }
}

fn next_sound<'a>(before: &[u8], rest: &'a [u8]) -> (&'a [u8], usize) {
    let back = |distance: usize| before.len().checked_sub(distance).map_or(0, |index| before[index]);
    let ends_at = |index: usize| !rest.get(index).is_some_and(u8::is_ascii_alphabetic);
    let precedes_vowel = rest.get(1).is_some_and(is_vowel);
    let (sound, length): (&[u8], _) = match rest {
        [letter, ..] if *letter == back(1) && *letter != b'C' => (b"", 1),
        [b'B', ..] if back(1) == b'M' => (b"", 1),
        [b'C', b'I', b'A', ..] | [b'C' | b'S', b'H', ..] => (b"X", 2),
        [b'C', b'E' | b'I' | b'Y', ..] => (if back(1) == b'S' { b"" } else { b"S" }, 2),
        [b'D', b'G', b'E' | b'I' | b'Y', ..] => (b"J", 2),
        [b'G', b'H', ..] if b"BDH".contains(&back(3)) || back(4) == b'H' => (b"", 1),
        [b'G', b'H', ..] => (b"F", 2),
        [b'G', b'N', ..] if ends_at(2) || rest[2..].starts_with(b"ED") => (b"", 1),
        [b'G', b'E' | b'I' | b'Y', ..] => (b"J", 1),
        [b'H', ..] if !precedes_vowel || b"CGPST".contains(&back(1)) => (b"", 1),
        [b'K', ..] if back(1) == b'C' => (b"", 1),
        [b'S' | b'T', b'I', b'O' | b'A', ..] => (b"X", 1),
        [b'T', b'H', ..] => (b"0", 2),
        [b'T', b'C', b'H', ..] => (b"", 1),
        [b'W' | b'Y', ..] if !precedes_vowel => (b"", 1),
        [b'C' | b'G' | b'Q', ..] => (b"K", 1),
        [b'D', ..] => (b"T", 1),
        [b'P', b'H', ..] | [b'V', ..] => (b"F", 1),
        [b'X', ..] => (b"KS", 1),
        [b'Z', ..] => (b"S", 1),
        [letter, ..] if letter.is_ascii_alphabetic() && !is_vowel(letter) => (&rest[..1], 1),
        _ => (b"", 1),
    };
    (sound, length)
}
