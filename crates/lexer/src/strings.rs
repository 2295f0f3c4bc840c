//! Quoted strings, heredocs and the variables interpolated in them.

use crate::TokenKind::{self, *};
use crate::text::{continues_label, is_blank, starts_label};
use crate::{Lexer, Mode};

impl<'a> Lexer<'a> {
    /// Reads the string, or the start of one, whose opening delimiter is at `opening`.
    pub(crate) fn string(&mut self, opening: usize) -> Option<TokenKind> {
        match self.byte(opening) {
            b'\'' => Some(self.single_quoted(opening)),
            b'<' => self.heredoc_start(opening),
            quote => {
                let end = self.quoted_content_end(opening + 1, quote);
                if quote == b'"' && self.byte(end) == quote {
                    return Some(self.take_until(end + 1, ConstantString));
                }
                self.mode = Mode::Quoted { quote };
                Some(self.take_until(opening + 1, TokenKind::of_character(quote)))
            }
        }
    }

    fn single_quoted(&mut self, opening: usize) -> TokenKind {
        let mut next = opening + 1;
        while let Some(distance) = self.source.get(next..).and_then(|rest| memchr::memchr2(b'\'', b'\\', rest)) {
            if self.source[next + distance] == b'\'' {
                return self.take_until(next + distance + 1, ConstantString);
            }
            next += distance + 2;
        }
        self.take_until(self.source.len(), StringContent)
    }

    fn starts_interpolation(&self, offset: usize) -> bool {
        match self.byte(offset) {
            b'$' => starts_label(self.byte(offset + 1)) || self.byte(offset + 1) == b'{',
            b'{' => self.byte(offset + 1) == b'$',
            _ => false,
        }
    }

    fn quoted_content_end(&self, start: usize, quote: u8) -> usize {
        let mut end = start;
        while let Some(&byte) = self.source.get(end) {
            if byte == quote || self.starts_interpolation(end) {
                return end;
            }
            end += if byte == b'\\' { 2 } else { 1 };
        }
        self.source.len()
    }

    pub(crate) fn quoted(&mut self, quote: u8) -> TokenKind {
        if self.byte(self.position) == quote {
            self.mode = Mode::Code;
            self.take(1, TokenKind::of_character(quote))
        } else if self.starts_interpolation(self.position) {
            self.interpolation()
        } else {
            self.take_until(self.quoted_content_end(self.position, quote), StringContent)
        }
    }

    fn interpolation(&mut self) -> TokenKind {
        if self.byte(self.position) == b'{' {
            self.enter(Mode::Code);
            return self.take(1, InterpolationBrace);
        }
        if self.byte(self.position + 1) == b'{' {
            self.enter(Mode::VariableName);
            return self.take(2, DollarOpenBrace);
        }
        let end = self.end_of_run(self.position + 1, continues_label);
        match self.source[end..] {
            [b'[', ..] => self.enter(Mode::Offset),
            [b'-', b'>', next, ..] | [b'?', b'-', b'>', next, ..] if starts_label(next) => {
                self.enter(Mode::PropertyName)
            }
            _ => {}
        }
        self.take_until(end, Variable)
    }

    pub(crate) fn variable_name(&mut self) -> TokenKind {
        self.mode = Mode::Code;
        let end = self.end_of_run(self.position, continues_label);
        if starts_label(self.byte(self.position)) && matches!(self.byte(end), b'[' | b'}') {
            self.take_until(end, StringVariableName)
        } else {
            self.code()
        }
    }

    pub(crate) fn offset(&mut self) -> TokenKind {
        let start = self.position;
        match self.byte(start) {
            b'0'..=b'9' => {
                let end = self.prefixed_integer_end(start).unwrap_or_else(|| self.skip_digits(start, 10));
                self.take_until(end, StringOffsetNumber)
            }
            b'$' if starts_label(self.byte(start + 1)) => {
                self.take_until(self.end_of_run(start + 1, continues_label), Variable)
            }
            b']' => {
                self.leave();
                self.take(1, CloseBracket)
            }
            // PHP yields an empty token here, which the grammar then refuses.
            b' ' | b'\t' | b'\r' | b'\n' | b'\\' | b'\'' | b'#' => {
                self.leave();
                StringContent
            }
            byte if starts_label(byte) => self.take_until(self.end_of_run(start, continues_label), Identifier),
            byte => self.take(1, TokenKind::of_character(byte)),
        }
    }

    fn heredoc_start(&mut self, opening: usize) -> Option<TokenKind> {
        if !self.source[opening..].starts_with(b"<<<") {
            return None;
        }
        let after_blanks = self.end_of_run(opening + 3, is_blank);
        let quote = Some(self.byte(after_blanks)).filter(|byte| matches!(byte, b'\'' | b'"'));
        let label_start = after_blanks + usize::from(quote.is_some());
        let label_end = self.end_of_run(label_start, continues_label);
        let line_end = label_end + usize::from(quote.is_some());
        let body = self.skip_newline(line_end);
        let is_quote_closed = quote.is_none_or(|quote| self.byte(label_end) == quote);
        if !starts_label(self.byte(label_start)) || !is_quote_closed || body == line_end {
            return None;
        }
        let label = &self.source[label_start..label_end];
        self.mode = if self.closes_heredoc(body, label) {
            Mode::HeredocEnd { label }
        } else {
            Mode::Heredoc { label, interpolates: quote != Some(b'\'') }
        };
        Some(self.take_until(body, HeredocStart))
    }

    /// As in PHP, a label that is the very last thing in the source closes nothing.
    fn closes_heredoc(&self, line_start: usize, label: &[u8]) -> bool {
        let after_label = self.source[self.end_of_run(line_start, is_blank)..].strip_prefix(label);
        after_label.and_then(<[u8]>::first).is_some_and(|&next| !continues_label(next))
    }

    pub(crate) fn heredoc(&mut self, label: &'a [u8], interpolates: bool) -> TokenKind {
        if interpolates && self.starts_interpolation(self.position) {
            return self.interpolation();
        }
        let mut end = self.position;
        while let Some(&byte) = self.source.get(end) {
            match byte {
                b'\r' | b'\n' => {
                    end = self.skip_newline(end);
                    if self.closes_heredoc(end, label) {
                        self.mode = Mode::HeredocEnd { label };
                        break;
                    }
                }
                b'\\' if interpolates && !matches!(self.byte(end + 1), b'\r' | b'\n') => end += 2,
                b'$' | b'{' if interpolates && self.starts_interpolation(end) => break,
                _ => end += 1,
            }
        }
        self.take_until(end.min(self.source.len()), StringContent)
    }

    pub(crate) fn heredoc_end(&mut self, label: &[u8]) -> TokenKind {
        self.mode = Mode::Code;
        self.take_until(self.end_of_run(self.position, is_blank) + label.len(), HeredocEnd)
    }
}
