//! Tokens of PHP code proper: words, numbers, operators and comments.

use crate::TokenKind::{self, *};
use crate::text::{continues_label, integer_value, is_blank, is_whitespace, starts_label};
use crate::{Lexer, Mode, keyword};

impl Lexer<'_> {
    pub(crate) fn code(&mut self) -> TokenKind {
        let start = self.position;
        let first = self.byte(start);
        let second = self.byte(start + 1);
        match first {
            b' ' | b'\t' | b'\r' | b'\n' => self.take_until(self.end_of_run(start + 1, is_whitespace), Whitespace),
            b'$' if starts_label(second) => self.take_until(self.end_of_run(start + 2, continues_label), Variable),
            b'b' | b'B' if matches!(second, b'\'' | b'"' | b'<') => {
                self.string(start + 1).unwrap_or_else(|| self.word())
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => self.word(),
            b'0'..=b'9' => self.number(),
            b'.' if second.is_ascii_digit() => self.number(),
            b'\'' | b'"' | b'`' | b'<' => self.string(start).unwrap_or_else(|| self.operator(first, second)),
            b'\\' if starts_label(second) => self.take_until(self.skip_name_segments(start), FullyQualifiedName),
            b'\\' => self.take(1, Backslash),
            b'#' if second == b'[' => self.take(2, Attribute),
            b'#' => self.comment(),
            b'/' if matches!(second, b'/' | b'*') => self.comment(),
            b'(' => self.cast().unwrap_or_else(|| self.take(1, OpenParen)),
            b')' => self.take(1, CloseParen),
            b';' => self.take(1, Semicolon),
            b',' => self.take(1, Comma),
            b'{' => {
                self.enter(Mode::Code);
                self.take(1, OpenBrace)
            }
            b'}' => {
                self.leave();
                self.take(1, CloseBrace)
            }
            _ => self.operator(first, second),
        }
    }

    fn operator(&mut self, first: u8, second: u8) -> TokenKind {
        let (length, kind) = match (first, second, self.byte(self.position + 2)) {
            (b'-', b'>', _) => (2, Arrow),
            (b'?', b'-', b'>') => (3, NullsafeArrow),
            (b'?', b'>', _) => {
                self.mode = Mode::Html;
                return self.take_until(self.skip_newline(self.position + 2), CloseTag);
            }
            (b'?', b'?', b'=') => (3, CoalesceEqual),
            (b'?', b'?', _) => (2, Coalesce),
            (b'=', b'=', b'=') => (3, IsIdentical),
            (b'=', b'=', _) => (2, IsEqual),
            (b'=', b'>', _) => (2, DoubleArrow),
            (b'!', b'=', b'=') => (3, IsNotIdentical),
            (b'!', b'=', _) | (b'<', b'>', _) => (2, IsNotEqual),
            (b'<', b'=', b'>') => (3, Spaceship),
            (b'<', b'=', _) => (2, LessOrEqual),
            (b'<', b'<', b'=') => (3, ShiftLeftEqual),
            (b'<', b'<', _) => (2, ShiftLeft),
            (b'>', b'=', _) => (2, GreaterOrEqual),
            (b'>', b'>', b'=') => (3, ShiftRightEqual),
            (b'>', b'>', _) => (2, ShiftRight),
            (b'+', b'+', _) => (2, Increment),
            (b'+', b'=', _) => (2, PlusEqual),
            (b'-', b'-', _) => (2, Decrement),
            (b'-', b'=', _) => (2, MinusEqual),
            (b'*', b'*', b'=') => (3, PowerEqual),
            (b'*', b'*', _) => (2, Power),
            (b'*', b'=', _) => (2, StarEqual),
            (b'/', b'=', _) => (2, SlashEqual),
            (b'%', b'=', _) => (2, PercentEqual),
            (b'^', b'=', _) => (2, CaretEqual),
            (b'.', b'.', b'.') => (3, Ellipsis),
            (b'.', b'=', _) => (2, DotEqual),
            (b':', b':', _) => (2, DoubleColon),
            (b'|', b'|', _) => (2, BooleanOr),
            (b'|', b'=', _) => (2, BarEqual),
            (b'|', b'>', _) => (2, Pipe),
            (b'&', b'&', _) => (2, BooleanAnd),
            (b'&', b'=', _) => (2, AmpersandEqual),
            (b'&', _, _) => match self.source[self.skip_trivia(self.position + 1)..] {
                [b'$', ..] | [b'.', b'.', b'.', ..] => (1, AmpersandBeforeVariable),
                _ => (1, Ampersand),
            },
            _ => (1, TokenKind::of_character(first)),
        };
        if matches!(kind, Arrow | NullsafeArrow) {
            self.enter(Mode::PropertyName);
        }
        self.take(length, kind)
    }

    pub(crate) fn property_name(&mut self) -> TokenKind {
        let start = self.position;
        match self.source[start..] {
            [b' ' | b'\t' | b'\r' | b'\n', ..] => self.code(),
            [b'#', ..] | [b'/', b'/' | b'*', ..] => self.comment(),
            [b'-', b'>', ..] => self.take(2, Arrow),
            [b'?', b'-', b'>', ..] => self.take(3, NullsafeArrow),
            [first, ..] if starts_label(first) => {
                self.leave();
                self.take_until(self.end_of_run(start, continues_label), Identifier)
            }
            _ => {
                self.leave();
                self.outside_code()
            }
        }
    }

    fn comment(&mut self) -> TokenKind {
        let start = self.position;
        if !self.source[start..].starts_with(b"/*") {
            return self.take_until(self.line_comment_end(start), Comment);
        }
        let is_doc = self.byte(start + 2) == b'*' && is_whitespace(self.byte(start + 3));
        let end = self.block_comment_end(start).unwrap_or(self.source.len());
        self.take_until(end, if is_doc { DocComment } else { Comment })
    }

    fn skip_name_segments(&self, start: usize) -> usize {
        let mut end = start;
        while self.byte(end) == b'\\' && starts_label(self.byte(end + 1)) {
            end = self.end_of_run(end + 1, continues_label);
        }
        end
    }

    fn word(&mut self) -> TokenKind {
        let end = self.end_of_run(self.position + 1, continues_label);
        let kind = keyword::keyword(&self.source[self.position..end]);
        self.position = self.skip_name_segments(end);
        match kind {
            Namespace if self.position > end => RelativeName,
            _ if self.position > end => QualifiedName,
            Private if self.has_word_at(end, b"(set)") => self.take(5, PrivateSet),
            Protected if self.has_word_at(end, b"(set)") => self.take(5, ProtectedSet),
            Public if self.has_word_at(end, b"(set)") => self.take(5, PublicSet),
            Yield => {
                let next = self.skip_trivia(end);
                let delegates = self.has_word_at(next, b"from") && !continues_label(self.byte(next + 4));
                if delegates { self.take_until(next + 4, YieldFrom) } else { Yield }
            }
            Enum => {
                let next = self.skip_trivia(end);
                let is_class_name = self.has_word_at(next, b"extends") || self.has_word_at(next, b"implements");
                if starts_label(self.byte(next)) && !is_class_name { Enum } else { Identifier }
            }
            HaltCompiler => {
                self.tokens_until_halt = Some(3);
                HaltCompiler
            }
            _ => kind,
        }
    }

    fn number(&mut self) -> TokenKind {
        let start = self.position;
        let integer_end = self.prefixed_integer_end(start).unwrap_or_else(|| {
            let whole_end = self.skip_digits(start, 10);
            self.position = self.float_end(whole_end);
            whole_end
        });
        if self.position > integer_end {
            return Float;
        }
        let fits = integer_end - start < 16 || integer_value(&self.source[start..integer_end]).is_ok();
        self.take_until(integer_end, if fits { Integer } else { Float })
    }

    /// The end of the fraction and exponent that follow a number's whole part.
    fn float_end(&self, whole_end: usize) -> usize {
        let end = if self.byte(whole_end) == b'.' { self.skip_digits(whole_end + 1, 10) } else { whole_end };
        if !matches!(self.byte(end), b'e' | b'E') {
            return end;
        }
        let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
        if self.byte(exponent).is_ascii_digit() { self.skip_digits(exponent, 10) } else { end }
    }

    #[inline]
    fn cast(&mut self) -> Option<TokenKind> {
        let word_start = self.end_of_run(self.position + 1, is_blank);
        let word_end = self.end_of_run(word_start, |byte| byte.is_ascii_alphabetic());
        let close = self.end_of_run(word_end, is_blank);
        if word_end == word_start || self.byte(close) != b')' {
            return None;
        }
        let kind = keyword::cast(&self.source[word_start..word_end])?;
        Some(self.take_until(close + 1, kind))
    }
}
