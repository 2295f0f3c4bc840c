//! Escaping text for use in a pattern.

use opline_runtime::Str;

pub(crate) fn preg_quote(text: &Str, delimiter: Option<&[u8]>) -> Str {
    let delimiter = delimiter.and_then(<[u8]>::first);
    let is_special = |byte: &u8| {
        matches!(byte, 0 | b'!' | b'#' | b'$' | b'('..=b'+' | b'-' | b'.' | b':' | b'<'..=b'?' | b'['..=b'^' | b'{'..=b'}')
            || Some(byte) == delimiter
    };
    let Some(first) = text.iter().position(is_special) else { return text.clone() };
    let mut quoted = Vec::with_capacity(2 * text.len());
    quoted.extend_from_slice(&text[..first]);
    for byte in &text[first..] {
        match byte {
            0 => quoted.extend_from_slice(b"\\000"),
            _ if is_special(byte) => quoted.extend_from_slice(&[b'\\', *byte]),
            _ => quoted.push(*byte),
        }
    }
    quoted.into()
}
