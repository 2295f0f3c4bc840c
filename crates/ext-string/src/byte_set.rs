//! Sets of bytes, as `trim` and `strspn` take them.

use opline_runtime::{Engine, PhpResult};

#[derive(Clone, Copy)]
pub(crate) struct ByteSet([u64; 4]);

impl ByteSet {
    #[inline]
    pub(crate) const fn of(mut bytes: &[u8]) -> Self {
        let mut set = Self([0; 4]);
        while let [byte, rest @ ..] = bytes {
            set.insert(*byte);
            bytes = rest;
        }
        set
    }

    /// Reads `a..z` as a range.
    pub(crate) fn with_ranges(engine: &mut Engine, list: &[u8]) -> PhpResult<Self> {
        let (mut set, mut index) = (Self::of(b""), 0);
        while index < list.len() {
            match list[index..] {
                [first, b'.', b'.', last, ..] if last >= first => {
                    (first..=last).for_each(|byte| set.insert(byte));
                    index += 3;
                }
                [b'.', b'.', ..] => engine.function_warning(match (list[..index].last(), list.get(index + 2)) {
                    (None, _) => "Invalid '..'-range, no character to the left of '..'",
                    (_, None) => "Invalid '..'-range, no character to the right of '..'",
                    (first, last) if first > last => "Invalid '..'-range, '..'-range needs to be incrementing",
                    _ => "Invalid '..'-range",
                })?,
                _ => set.insert(list[index]),
            }
            index += 1;
        }
        Ok(set)
    }

    #[inline]
    pub(crate) const fn insert(&mut self, byte: u8) {
        self.0[byte as usize >> 6] |= 1 << (byte & 63);
    }

    #[inline]
    pub(crate) const fn contains(&self, byte: u8) -> bool {
        self.0[byte as usize >> 6] >> (byte & 63) & 1 != 0
    }

    /// The length of the longest prefix whose bytes are all members, or all not.
    #[inline]
    pub(crate) fn span(&self, text: &[u8], members: bool) -> usize {
        text.iter().position(|&byte| self.contains(byte) != members).unwrap_or(text.len())
    }
}
