//! Character classes and the scanning steps that several modes share.

use crate::Lexer;

#[inline]
pub(crate) fn starts_label(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_' || byte >= 0x80
}

#[inline]
pub(crate) fn continues_label(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

#[inline]
pub(crate) fn is_whitespace(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

#[inline]
pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The radix that a prefix such as `0x` announces.
pub(crate) fn prefixed_radix(text: &[u8]) -> Option<u32> {
    match text {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    }
}

/// The value of an integer literal in any radix, or as a float if it is too large.
/// An octal literal is read up to its first 8 or 9.
pub fn integer_value(text: &[u8]) -> Result<i64, f64> {
    let (radix, digits) = match prefixed_radix(text) {
        Some(radix) => (radix, &text[2..]),
        None => (if text.starts_with(b"0") { 8 } else { 10 }, text),
    };
    let digits = digits.iter().filter(|&&byte| byte != b'_').map_while(|&byte| char::from(byte).to_digit(radix));
    let exact = digits.clone().try_fold(0i64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()));
    exact.ok_or_else(|| match radix {
        10 => digits.filter_map(|digit| char::from_digit(digit, 10)).collect::<String>().parse().unwrap_or(f64::NAN),
        16 => digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit)),
        // PHP adds the digit's character and then takes away '0', which rounds twice.
        _ => digits.fold(0.0, |sum, digit| sum * f64::from(radix) + f64::from(digit + 48) - 48.0),
    })
}

impl Lexer<'_> {
    /// The first offset from `start` whose byte fails `test`.
    #[inline]
    pub(crate) fn end_of_run(&self, start: usize, test: impl Fn(u8) -> bool) -> usize {
        let mut end = start;
        while self.source.get(end).is_some_and(|&byte| test(byte)) {
            end += 1;
        }
        end
    }

    pub(crate) fn has_word_at(&self, start: usize, word: &[u8]) -> bool {
        self.source.get(start..start + word.len()).is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    /// The offset after the line break at `start`, or `start` if there is none.
    pub(crate) fn skip_newline(&self, start: usize) -> usize {
        match (self.byte(start), self.byte(start + 1)) {
            (b'\r', b'\n') => start + 2,
            (b'\r' | b'\n', _) => start + 1,
            _ => start,
        }
    }

    /// The end of digits that single underscores may separate.
    pub(crate) fn skip_digits(&self, start: usize, radix: u32) -> usize {
        let is_digit = |byte: u8| char::from(byte).is_digit(radix);
        let mut end = self.end_of_run(start, is_digit);
        while end > start && self.byte(end) == b'_' && is_digit(self.byte(end + 1)) {
            end = self.end_of_run(end + 1, is_digit);
        }
        end
    }

    /// The end of an integer written with `0x`, `0o` or `0b`.
    pub(crate) fn prefixed_integer_end(&self, start: usize) -> Option<usize> {
        let radix = prefixed_radix(&self.source[start..])?;
        Some(self.skip_digits(start + 2, radix)).filter(|&end| end > start + 2)
    }

    pub(crate) fn block_comment_end(&self, start: usize) -> Option<usize> {
        let body = &self.source[start + 2..];
        let slash = memchr::memchr_iter(b'/', body).find(|&slash| slash > 0 && body[slash - 1] == b'*')?;
        Some(start + 2 + slash + 1)
    }

    pub(crate) fn line_comment_end(&self, start: usize) -> usize {
        memchr::memchr3_iter(b'\n', b'\r', b'?', &self.source[start..])
            .map(|distance| start + distance)
            .find(|&end| self.source[end] != b'?' || self.byte(end + 1) == b'>')
            .unwrap_or(self.source.len())
    }

    /// Looks past whitespace and comments, for the few tokens whose kind depends on what follows.
    pub(crate) fn skip_trivia(&self, start: usize) -> usize {
        let mut end = start;
        loop {
            end = self.end_of_run(end, is_whitespace);
            end = match (self.byte(end), self.byte(end + 1)) {
                (b'#', b'[') => return end,
                (b'#', _) | (b'/', b'/') => self.line_comment_end(end),
                (b'/', b'*') => self.block_comment_end(end).unwrap_or(self.source.len()),
                _ => return end,
            };
        }
    }
}
