//! Functions that treat each byte by itself.

use opline_runtime::{Array, Engine, Level, PhpResult, Str, Value, text};

#[inline]
pub(crate) fn ord(engine: &mut Engine, character: &[u8]) -> PhpResult<i64> {
    let complaint: &[u8] = match character {
        [byte] => return Ok((*byte).into()),
        [] => b"Providing an empty string is deprecated",
        _ => b"Providing a string that is not one byte long is deprecated. Use ord($str[0]) instead",
    };
    engine.raise_in_function(Level::DEPRECATED, b"", complaint)?;
    Ok(character.first().copied().unwrap_or(0).into())
}

#[inline]
pub(crate) fn chr(engine: &mut Engine, codepoint: i64) -> PhpResult<Value> {
    if !(0..256).contains(&codepoint) {
        let complaint = "Providing a value not in-between 0 and 255 is deprecated, this is because a byte value must be \
            in the [0, 255] interval. The value used will be constrained using % 256";
        engine.raise_in_function(Level::DEPRECATED, b"", complaint.as_bytes())?;
    }
    Ok(Str::byte_value(codepoint as u8))
}

pub(crate) fn strrev(string: &[u8]) -> Str {
    Str::build(string.len(), |out| out.iter_mut().zip(string.iter().rev()).for_each(|(to, from)| *to = *from))
}

pub(crate) fn str_rot13(string: &Str) -> Str {
    let mut rotated = string.clone();
    for byte in rotated.make_mut() {
        match byte.to_ascii_lowercase() {
            b'a'..=b'm' => *byte += 13,
            b'n'..=b'z' => *byte -= 13,
            _ => {}
        }
    }
    rotated
}

pub(crate) fn count_chars(engine: &mut Engine, string: &[u8], mode: i64) -> PhpResult<Value> {
    if !(0..=4).contains(&mode) {
        return Err(engine.argument_value_error(2, "must be between 0 and 4 (inclusive)"));
    }
    let mut counts = [0_usize; 256];
    string.iter().for_each(|&byte| counts[byte as usize] += 1);
    let listed = (0..=255_u8).filter(|&byte| mode == 0 || (counts[byte as usize] > 0) == (mode % 2 == 1));
    if mode >= 3 {
        return Ok(listed.collect::<Vec<_>>().into());
    }
    let mut array = Array::new();
    listed.for_each(|byte| array.set(i64::from(byte), counts[byte as usize]));
    Ok(array.into())
}

fn require_alphanumeric(engine: &mut Engine, string: &[u8]) -> PhpResult<()> {
    match string {
        [] => Err(engine.argument_value_error(1, "must not be empty")),
        _ if string.iter().all(u8::is_ascii_alphanumeric) => Ok(()),
        _ => Err(engine.argument_value_error(1, "must be composed only of alphanumeric ASCII characters")),
    }
}

pub(crate) fn str_increment(engine: &mut Engine, string: &[u8]) -> PhpResult<Vec<u8>> {
    require_alphanumeric(engine, string).map(|()| opline_scalar::increment_string(string))
}

pub(crate) fn str_decrement(engine: &mut Engine, string: &[u8]) -> PhpResult<Vec<u8>> {
    require_alphanumeric(engine, string)?;
    if matches!(string, [b'0', ..] | [b'a' | b'A']) {
        return Err(engine.argument_value_error(1, text!["\"", string, "\" is out of decrement range"]));
    }
    let mut lowered = string.to_vec();
    let borrows_throughout = lowered.iter_mut().rev().all(|byte| {
        let borrows = matches!(byte, b'a' | b'A' | b'0');
        *byte = if *byte == b'0' {
            b'9'
        } else if borrows {
            *byte + 25
        } else {
            *byte - 1
        };
        borrows
    });
    if borrows_throughout || lowered[0] == b'0' && lowered.len() > 1 {
        lowered.remove(0);
    }
    Ok(lowered)
}

pub(crate) fn utf8_encode(string: &[u8]) -> String {
    string.iter().map(|&byte| char::from(byte)).collect()
}

pub(crate) fn utf8_decode(mut string: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(string.len());
    while !string.is_empty() {
        let (length, code) = opline_scalar::next_utf8(string);
        out.push(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(b'?'));
        string = &string[length..];
    }
    out
}
