//! Converting text that arrives in pieces.

use crate::charset::{Charset, Problem, Tolerance};

pub struct Converter {
    source: Charset,
    target: Charset,
    tolerance: Tolerance,
    /// Input that does not yet end at a whole character.
    held: Vec<u8>,
}

impl Converter {
    /// `names` is `from/to` or `from.to`.
    pub fn new(names: &[u8]) -> Option<Self> {
        let (from, to) = names.split_at(names.iter().position(|byte| b"/.".contains(byte))?);
        let (source, target) = Charset::named(from).zip(Charset::named(&to[1..]))?;
        Some(Self { source, target, tolerance: Tolerance::of(&to[1..]), held: Vec::new() })
    }

    pub fn convert(&mut self, input: &[u8], is_last: bool) -> Result<Vec<u8>, Problem> {
        self.held.extend(input);
        // A shift sequence lasts until the end of its line at most.
        let mut end = match self.source {
            Charset::Web(encoding) if encoding == encoding_rs::ISO_2022_JP && !is_last => {
                self.held.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1)
            }
            _ => self.held.len(),
        };
        let text = loop {
            match self.source.decode(&self.held[..end], self.tolerance) {
                Err(_) if !is_last && end > 0 && self.held.len() - end < 3 => end -= 1,
                decoded => break decoded?,
            }
        };
        let converted = self.target.encode(&text, self.tolerance)?;
        if end > 0 {
            // Only the first piece has a byte order mark.
            let is_little = self.held.starts_with(&[0xff, 0xfe]);
            for (charset, is_marked_big) in [(&mut self.source, !is_little), (&mut self.target, true)] {
                if let Charset::Wide { is_big, .. } = charset {
                    is_big.get_or_insert(is_marked_big);
                }
            }
        }
        self.held.drain(..end);
        Ok(converted)
    }
}
