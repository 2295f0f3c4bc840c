//! The reversible mapping between source bytes and the UTF-8 text that rowan stores.
//!
//! Valid UTF-8 stays as it is. Any other byte becomes one of the last 128 private-use characters, and so does each
//! byte of such a character that the source itself holds.

use std::borrow::Cow;

const ESCAPE_BASE: u32 = 0x10_ff00;
/// An escape takes four bytes in place of one.
const GROWTH: usize = 3;

fn escaped_byte(character: char) -> Option<u8> {
    u32::from(character).checked_sub(ESCAPE_BASE).map(|byte| byte as u8).filter(|byte| !byte.is_ascii())
}

/// A source as text, and the text offset of each escape in it.
pub(crate) fn encode(source: &[u8]) -> (Cow<'_, str>, Vec<u32>) {
    if let Ok(text) = str::from_utf8(source)
        && memchr::memchr(0xf4, source).is_none()
    {
        return (text.into(), Vec::new());
    }
    let mut text = String::with_capacity(source.len());
    let mut escapes = Vec::new();
    let mut escape = |text: &mut String, bytes: &[u8]| {
        for &byte in bytes {
            escapes.push(text.len() as u32);
            text.extend(char::from_u32(ESCAPE_BASE + u32::from(byte)));
        }
    };
    for chunk in source.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escaped_byte(character) {
                Some(_) => escape(&mut text, character.encode_utf8(&mut [0; 4]).as_bytes()),
                None => text.push(character),
            }
        }
        escape(&mut text, chunk.invalid());
    }
    (text.into(), escapes)
}

/// The bytes that `text` stands for.
pub(crate) fn decode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

/// The offset in the source of an offset in its text.
#[inline]
pub(crate) fn source_offset(escapes: &[u32], text_offset: u32) -> usize {
    text_offset as usize - GROWTH * escapes.partition_point(|&escape| escape < text_offset)
}

/// The offset in the text of `source_offset`. `passed` counts the escapes before it, so offsets must come in order.
#[inline]
pub(crate) fn text_offset(escapes: &[u32], passed: &mut usize, source_offset: usize) -> usize {
    while escapes.get(*passed).is_some_and(|&escape| (escape as usize) < source_offset + GROWTH * *passed) {
        *passed += 1;
    }
    source_offset + GROWTH * *passed
}
