//! Base64 in pieces.

use super::Flush;
use super::built_in::{Converter, INVALID, Lines};

pub(super) struct Encoder {
    lines: Lines,
    column: usize,
    held: Vec<u8>,
}

impl Encoder {
    pub fn new(lines: Lines) -> Self {
        Self { lines, column: 0, held: Vec::new() }
    }
}

impl Converter for Encoder {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, flush: Flush) -> Result<(), &'static str> {
        self.held.extend_from_slice(input);
        let ready = self.held.len() - if flush == Flush::No { self.held.len() % 3 } else { 0 };
        for group in opline_ext_string::base64_encode(self.held.drain(..ready).as_slice()).chunks(4) {
            if let Some(ending) = self.lines.ending.as_ref().filter(|_| self.column + 4 > self.lines.length) {
                output.extend_from_slice(ending);
                self.column = 0;
            }
            output.extend_from_slice(group);
            self.column += 4;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Decoder {
    bits: u32,
    bit_count: u32,
    is_padded: bool,
}

impl Converter for Decoder {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, _flush: Flush) -> Result<(), &'static str> {
        for &byte in input {
            let digit = match byte {
                b'A'..=b'Z' => byte - b'A',
                b'a'..=b'z' => byte - b'a' + 26,
                b'0'..=b'9' => byte - b'0' + 52,
                b'+' => 62,
                b'/' => 63,
                b'=' if matches!(self.bit_count, 0 | 6) => return Err(INVALID),
                _ => {
                    self.is_padded |= byte == b'=';
                    continue;
                }
            };
            if self.is_padded {
                return Err(INVALID);
            }
            (self.bits, self.bit_count) = (self.bits << 6 | u32::from(digit), self.bit_count + 6);
            if self.bit_count >= 8 {
                self.bit_count -= 8;
                output.push((self.bits >> self.bit_count) as u8);
            }
        }
        Ok(())
    }
}
