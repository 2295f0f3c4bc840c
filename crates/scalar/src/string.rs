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
