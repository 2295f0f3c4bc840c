//! The values of literals: escapes, heredoc indentation and numbers.

use std::borrow::Cow;

pub use opline_lexer::integer_value;

/// A malformed literal, and where in its text the fault is.
#[derive(Debug)]
pub struct LiteralError {
    pub offset: usize,
    pub message: String,
}

/// The value of a `Float` token, which may be an integer too large for its type.
pub fn float_value(text: &[u8]) -> f64 {
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    if is_hexadecimal || !text.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) {
        return integer_value(text).map_or_else(|large| large, |small| small as f64);
    }
    let digits: String = text.iter().filter(|&&byte| byte != b'_').map(|&byte| char::from(byte)).collect();
    digits.parse().unwrap_or(f64::NAN)
}

/// A string's value, and the octal escapes in it that overflowed a byte, for which PHP warns.
#[derive(Debug, Default)]
pub struct Unescaped<'a> {
    pub value: Cow<'a, [u8]>,
    pub overflowing_escapes: Vec<u32>,
}

/// The value of a `ConstantString` token.
pub fn constant_string(text: &[u8]) -> Result<Unescaped<'_>, LiteralError> {
    match text {
        [b'\'', content @ .., _] | [b'b' | b'B', b'\'', content @ .., _] => {
            Ok(Unescaped { value: unescape_single_quoted(content), overflowing_escapes: Vec::new() })
        }
        [b'"', content @ .., _] | [_, _, content @ .., _] => unescape(content, Some(b'"')),
        _ => Ok(Unescaped::default()),
    }
}

fn unescape_single_quoted(content: &[u8]) -> Cow<'_, [u8]> {
    if !content.contains(&b'\\') {
        return content.into();
    }
    let mut value = Vec::with_capacity(content.len());
    let mut rest = content;
    while let [b'\\', byte @ (b'\\' | b'\''), tail @ ..] | [byte, tail @ ..] = rest {
        value.push(*byte);
        rest = tail;
    }
    value.into()
}

/// Resolves the escapes of a double-quoted string, a command or, with no `quote`, a heredoc.
pub fn unescape(content: &[u8], quote: Option<u8>) -> Result<Unescaped<'_>, LiteralError> {
    let mut value = Vec::new();
    let mut overflowing_escapes = Vec::new();
    let mut rest = content;
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        value.extend_from_slice(&rest[..backslash]);
        let escape = &rest[backslash + 1..];
        let (byte, length) = match *escape {
            [b'n', ..] => (b'\n', 1),
            [b'r', ..] => (b'\r', 1),
            [b't', ..] => (b'\t', 1),
            [b'v', ..] => (0x0b, 1),
            [b'e', ..] => (0x1b, 1),
            [b'f', ..] => (0x0c, 1),
            [byte, ..] if matches!(byte, b'\\' | b'$') || Some(byte) == quote => (byte, 1),
            [b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => {
                let (number, length) = leading_number(&escape[1..], 16, 2);
                (number as u8, 1 + length)
            }
            [b'0'..=b'7', ..] => {
                let (number, length) = leading_number(escape, 8, 3);
                overflowing_escapes.extend(Some(number).filter(|&number| number > 0xff));
                (number as u8, length)
            }
            [b'u', b'{', ..] => {
                let offset = content.len() - escape.len() - 1;
                let length =
                    push_code_point(&escape[2..], &mut value).map_err(|message| LiteralError { offset, message })?;
                rest = &escape[2 + length..];
                continue;
            }
            _ => (b'\\', 0),
        };
        value.push(byte);
        rest = &escape[length..];
    }
    if rest.len() == content.len() {
        return Ok(Unescaped { value: content.into(), overflowing_escapes });
    }
    value.extend_from_slice(rest);
    Ok(Unescaped { value: value.into(), overflowing_escapes })
}

/// The value and count of up to `limit` leading digits.
fn leading_number(text: &[u8], radix: u32, limit: usize) -> (u32, usize) {
    let digits = text.iter().take(limit).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(number, count), digit| (number.saturating_mul(radix).saturating_add(digit), count + 1))
}

/// Reads `1F600}` and gives its length. Unlike Rust's encoder, PHP's accepts surrogates.
fn push_code_point(text: &[u8], value: &mut Vec<u8>) -> Result<usize, String> {
    const INVALID: &str = "Invalid UTF-8 codepoint escape sequence";
    let (code, length) = leading_number(text, 16, usize::MAX);
    if length == 0 || text.get(length) != Some(&b'}') {
        return Err(INVALID.into());
    }
    match char::from_u32(code) {
        Some(character) => value.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None if code <= 0xffff => value.extend([0xed, 0x80 | (code >> 6 & 0x3f) as u8, 0x80 | (code & 0x3f) as u8]),
        None => return Err(format!("{INVALID}: Codepoint too large")),
    }
    Ok(length + 1)
}

pub(crate) const MIXED_INDENTATION: &str = "Invalid indentation - tabs and spaces cannot be mixed";

/// The blanks before the label in a `HeredocEnd` token.
pub fn heredoc_indentation(end: &[u8]) -> &[u8] {
    &end[..end.len() - end.trim_ascii_start().len()]
}

/// Takes the closing label's indentation off each line of one `StringContent` token of a heredoc, and the final line
/// break off the last such token. `is_first` and `is_last` say that no interpolation comes before or after it.
pub fn dedent<'a>(
    text: &'a [u8],
    indentation: &[u8],
    is_first: bool,
    is_last: bool,
) -> Result<Cow<'a, [u8]>, LiteralError> {
    let text = match text {
        [body @ .., b'\r', b'\n'] | [body @ .., b'\r' | b'\n'] if is_last => body,
        _ => text,
    };
    let Some(&blank) = indentation.first() else { return Ok(text.into()) };
    let mut value = Vec::with_capacity(text.len());
    let mut offset = 0;
    loop {
        if offset > 0 || is_first {
            let blanks = text[offset..].iter().take(indentation.len()).take_while(|&&byte| byte == blank).count();
            offset += blanks;
            match text.get(offset) {
                _ if blanks == indentation.len() => {}
                Some(b'\r' | b'\n') => {}
                None if is_last => {}
                Some(b' ' | b'\t') => return Err(LiteralError { offset, message: MIXED_INDENTATION.into() }),
                _ => {
                    let level = indentation.len();
                    let message =
                        format!("Invalid body indentation level (expecting an indentation level of at least {level})");
                    return Err(LiteralError { offset, message });
                }
            }
        }
        let Some(length) = memchr::memchr2(b'\r', b'\n', &text[offset..]) else { break };
        value.extend_from_slice(&text[offset..=offset + length]);
        offset += length + 1;
    }
    value.extend_from_slice(&text[offset..]);
    Ok(value.into())
}
