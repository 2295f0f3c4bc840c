//! PHP's `json` extension. It reads into PHP values and writes from them directly, with PHP's own errors and limits.

mod decode;
mod encode;
mod error;
mod generated;

use opline_runtime::builtin::Extension;

pub static EXTENSION: Extension = Extension::new("json", generated::BUILTINS);

const INVALID_UTF8_IGNORE: i64 = 1 << 20;
const INVALID_UTF8_SUBSTITUTE: i64 = 1 << 21;

/// The length of the prefix that has no quote, backslash, control or non-ASCII byte, and no `extra`.
#[inline]
fn plain_length(text: &[u8], extra: u8) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let (words, tail) = text.as_chunks();
    // Each byte that is sought sets its top bit. Borrows can set others, but only after the first.
    let sought = |word: u64| {
        let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        (word | word.wrapping_sub(ONES * 0x20) | equal(b'"') | equal(b'\\') | equal(extra)) & (ONES * 0x80)
    };
    for (index, word) in words.iter().enumerate() {
        if let found @ 1.. = sought(u64::from_le_bytes(*word)) {
            return index * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    let is_plain = |byte: &&u8| matches!(byte, 0x20..0x80) && ![b'"', b'\\', extra].contains(byte);
    words.len() * 8 + tail.iter().take_while(is_plain).count()
}

/// The character that starts the text, if it is well formed.
#[inline]
fn first_character(text: &[u8]) -> Option<char> {
    str::from_utf8(text.get(..text[0].leading_ones().max(1) as usize)?).ok()?.chars().next()
}
