//! Quoted-printable text in pieces.

use opline_runtime::Str;

use super::Flush;
use super::built_in::{Converter, INVALID, Lines};

pub(super) struct Encoder {
    lines: Lines,
    is_binary: bool,
    encodes_first: bool,
    column: usize,
    /// What may be the start of a line ending.
    held: Vec<u8>,
}

impl Encoder {
    pub fn new(lines: Lines, is_binary: bool, encodes_first: bool) -> Self {
        Self { lines, is_binary, encodes_first, column: 0, held: Vec::new() }
    }
}

fn blanks(text: &[u8]) -> usize {
    text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

impl Converter for Encoder {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, flush: Flush) -> Result<(), &'static str> {
        let input = [&std::mem::take(&mut self.held), input].concat();
        let (mut rest, ending) = (&input[..], self.lines.ending.as_deref().filter(|ending| !ending.is_empty()));
        let kept_ending = ending.filter(|_| !self.is_binary);
        // The bytes left after the current run of blanks, and whether a line ends there.
        let mut run = (usize::MAX, false);
        while let [byte, after @ ..] = rest {
            if let Some(ending) = kept_ending {
                if let Some(next_line) = rest.strip_prefix(ending) {
                    output.extend_from_slice(ending);
                    (rest, self.column) = (next_line, 0);
                    continue;
                } else if flush == Flush::No && ending.starts_with(rest) {
                    self.held = rest.to_vec();
                    break;
                }
            }
            let is_plain = if matches!(byte, b' ' | b'\t') {
                if rest.len() <= run.0 {
                    let beyond = &rest[blanks(rest)..];
                    run = (beyond.len(), kept_ending.is_some_and(|ending| beyond.starts_with(ending)));
                }
                !self.is_binary && !run.1
            } else {
                matches!(byte, 33..=60 | 62..=126) && !(self.encodes_first && self.column == 0)
            };
            let width = if is_plain { 1 } else { 3 };
            if let Some(ending) = ending.filter(|_| self.column + width >= self.lines.length) {
                output.push(b'=');
                output.extend_from_slice(ending);
                self.column = 0;
            }
            match is_plain {
                true => output.push(*byte),
                false => output.extend(format!("={byte:02X}").bytes()),
            }
            (rest, self.column) = (after, self.column + width);
        }
        Ok(())
    }
}

pub(super) struct Decoder {
    /// `None` accepts any of the usual line endings.
    pub ending: Option<Str>,
    /// An escape that is not complete yet.
    pub held: Vec<u8>,
}

impl Converter for Decoder {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, flush: Flush) -> Result<(), &'static str> {
        let input = [&std::mem::take(&mut self.held), input].concat();
        let endings = self.ending.as_ref().map_or_else(|| vec![&b"\r\n"[..], b"\n", b"\r"], |ending| vec![ending]);
        let (mut rest, digit) = (&input[..], |byte: &u8| char::from(*byte).to_digit(16));
        while let Some(start) = memchr::memchr(b'=', rest) {
            output.extend_from_slice(&rest[..start]);
            let escape = &rest[start + 1..];
            let beyond = &escape[blanks(escape)..];
            let is_cut_short = |ending: &&[u8]| ending.len() > beyond.len() && ending.starts_with(beyond);
            if flush != Flush::Close
                && (endings.iter().any(is_cut_short) || matches!(escape, [only] if digit(only).is_some()))
            {
                self.held = rest[start..].to_vec();
                return Ok(());
            }
            rest = match (escape.first().and_then(digit), escape.get(1).and_then(digit)) {
                (Some(high), Some(low)) => {
                    output.push((high << 4 | low) as u8);
                    &escape[2..]
                }
                _ => endings.iter().find_map(|ending| beyond.strip_prefix(*ending)).ok_or(INVALID)?,
            };
        }
        output.extend_from_slice(rest);
        Ok(())
    }
}
