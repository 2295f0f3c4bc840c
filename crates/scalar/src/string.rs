//! Operators on strings that are not numbers.

#[inline]
pub fn string_is_true(text: &[u8]) -> bool {
    !matches!(text, b"" | b"0")
}

/// `++` on a string that is not numeric: `"Az"` becomes `"Ba"`. The carry stops at anything not alphanumeric.
pub fn increment_string(text: &[u8]) -> Vec<u8> {
    let mut result = text.to_vec();
    let mut carry = b'1';
    for byte in result.iter_mut().rev() {
        (*byte, carry) = match *byte {
            b'z' => (b'a', b'a'),
            b'Z' => (b'A', b'A'),
            b'9' => (b'0', b'1'),
            other => {
                *byte += u8::from(other.is_ascii_alphanumeric());
                return result;
            }
        };
    }
    result.insert(0, carry);
    result
}

/// The length of the character that starts a text, and its code point if it is well formed.
/// A malformed sequence ends before the first byte that could start a character.
pub fn next_utf8(text: &[u8]) -> (usize, Option<u32>) {
    let length = match text[0] {
        ..0x80 => 1,
        0xc2..=0xdf => 2,
        0xe0..=0xef => 3,
        0xf0..=0xf4 => 4,
        _ => return (1, None),
    };
    let sequence = &text[..length.min(text.len())];
    match str::from_utf8(sequence) {
        Ok(character) => (length, character.chars().next().map(u32::from)),
        Err(_) => (1 + sequence[1..].iter().take_while(|byte| !matches!(byte, ..0x80 | 0xc2..=0xf4)).count(), None),
    }
}
