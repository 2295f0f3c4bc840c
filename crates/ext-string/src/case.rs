//! Changing case.

use opline_runtime::{Engine, PhpResult, Str};

use crate::byte_set::ByteSet;

pub(crate) fn strtolower(string: &Str) -> Str {
    string.to_lowercase()
}

pub(crate) fn strtoupper(string: &Str) -> Str {
    let mut upper = string.clone();
    if string.iter().any(u8::is_ascii_lowercase) {
        upper.make_mut().make_ascii_uppercase();
    }
    upper
}

fn change_first(string: &Str, change: fn(&u8) -> u8) -> Str {
    match string.split_first() {
        Some((first, rest)) if change(first) != *first => Str::concat(&[&[change(first)], rest]),
        _ => string.clone(),
    }
}

pub(crate) fn ucfirst(string: &Str) -> Str {
    change_first(string, u8::to_ascii_uppercase)
}

pub(crate) fn lcfirst(string: &Str) -> Str {
    change_first(string, u8::to_ascii_lowercase)
}

pub(crate) fn ucwords(engine: &mut Engine, string: &Str, separators: &[u8]) -> PhpResult<Str> {
    if string.is_empty() {
        return Ok(string.clone());
    }
    let separators = ByteSet::with_ranges(engine, separators)?;
    let (mut capitalised, mut starts_word) = (string.clone(), true);
    for byte in capitalised.make_mut() {
        if starts_word {
            byte.make_ascii_uppercase();
        }
        starts_word = separators.contains(*byte);
    }
    Ok(capitalised)
}
