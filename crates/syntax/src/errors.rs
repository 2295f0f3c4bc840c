//! Syntax errors, in PHP's words.

use opline_diagnostics::{Diagnostic, Severity};
use opline_lexer::{Token, TokenKind as T};

use crate::literal::LiteralError;
use crate::parser::Parser;
use crate::{NESTING_LIMIT, SIZE_LIMIT};

/// The code of an error that Opline's own limits cause.
pub(crate) const LIMIT: &str = "limit";

/// PHP quotes this many bytes of a token, and three more if that completes it.
const QUOTED_LENGTH: usize = 30;

/// How many tokens back an error looks for its bracket. A bound keeps many errors in one large literal linear.
const BRACKET_SEARCH: usize = 10_000;

fn closes(kind: T) -> bool {
    matches!(kind, T::CloseParen | T::CloseBracket | T::CloseBrace)
}

impl Parser<'_> {
    /// Consumes `kind`, or fails and says that it was expected.
    #[inline]
    pub(crate) fn expect(&mut self, kind: T) {
        if !self.eat(kind) {
            self.missing(kind);
        }
    }

    /// Consumes `kind`, or fails with `expected`, which is empty where PHP names no expected token.
    #[inline]
    pub(crate) fn expect_or(&mut self, kind: T, expected: &str) {
        if !self.eat(kind) {
            self.fail(expected, Some(kind));
        }
    }

    #[cold]
    fn missing(&mut self, kind: T) {
        match kind {
            T::Identifier => self.unexpected("identifier"),
            T::Variable => self.unexpected("variable"),
            _ => self.fail(&format!("\"{}\"", kind.spelling()), Some(kind)),
        }
    }

    #[cold]
    pub(crate) fn unexpected(&mut self, expected: &str) {
        self.fail(expected, None);
    }

    #[cold]
    fn fail(&mut self, expected: &str, wanted: Option<T>) {
        if self.has_failed {
            return;
        }
        // Once recovery has skipped tokens, a lack or surplus of braces is more likely its doing than a mistake.
        let is_follow_on = !self.errors.is_empty() && self.at(T::End);
        if !is_follow_on && !self.report_unterminated_comment() {
            let error = self.bracket_error().unwrap_or_else(|| self.unexpected_token(expected, wanted));
            self.errors.push(error);
        }
        self.stop();
    }

    fn unexpected_token(&self, expected: &str, wanted: Option<T>) -> Diagnostic {
        let token = self.token();
        let mut message = [b"syntax error, unexpected ", &describe(self.current, self.text())[..]].concat();
        if !expected.is_empty() {
            message.extend_from_slice(format!(", expecting {expected}").as_bytes());
        }
        // PHP has counted the line breaks inside most tokens by the time it complains.
        let is_unterminated = token.kind == T::StringContent && self.text().starts_with(b"'");
        let offset = if token.kind == T::CloseTag || is_unterminated { token.start } else { token.end };
        let mut error = self.error_at(token, offset, message).with_text("unexpected");
        if wanted.is_some_and(closes)
            && let Some((opening, _, closer)) = self.open_bracket(BRACKET_SEARCH)
            && wanted == Some(closer)
        {
            error = error.with_label(opening.range(), "opened here");
        }
        let previous = self.tokens[..self.position].iter().rfind(|token| !token.kind.is_trivia());
        match (wanted, previous) {
            (Some(wanted), Some(previous)) if self.lines.line(previous.end) < self.lines.line(token.start) => error
                .with_label(previous.range(), format!("expected `{}` after this", wanted.spelling()))
                .with_help(format!("add the missing `{}`", wanted.spelling())),
            _ => error,
        }
    }

    fn error_at(&self, token: Token, line_offset: usize, message: Vec<u8>) -> Diagnostic {
        Diagnostic::new(Severity::ParseError, "syntax", message, self.lines.line(line_offset), token.range())
    }

    /// The innermost bracket that is open, among that many tokens before this one, and what closes it.
    fn open_bracket(&self, most_tokens: usize) -> Option<(Token, char, T)> {
        let mut closed = 0_usize;
        self.tokens[..self.position].iter().rev().take(most_tokens).find_map(|&token| {
            closed += usize::from(closes(token.kind));
            let (character, closer) = match token.kind {
                T::OpenParen => ('(', T::CloseParen),
                T::OpenBracket | T::Attribute => ('[', T::CloseBracket),
                T::OpenBrace | T::InterpolationBrace | T::DollarOpenBrace => ('{', T::CloseBrace),
                _ => return None,
            };
            let is_open = closed == 0;
            closed = closed.saturating_sub(1);
            is_open.then_some((token, character, closer))
        })
    }

    /// PHP's lexer matches brackets, and so speaks before its parser. Only the first error can be such a one.
    fn bracket_error(&self) -> Option<Diagnostic> {
        if !self.errors.is_empty() || !(closes(self.current) || self.at(T::End)) {
            return None;
        }
        let token = self.token();
        let found = token.kind.spelling();
        let Some((opening, character, closer)) = self.open_bracket(usize::MAX) else {
            let error = self.error_at(token, token.start, format!("Unmatched '{found}'").into());
            return closes(token.kind).then(|| error.with_text("nothing is open here"));
        };
        let is_in_string_offset = self.tokens[self.position - 1].kind == T::OpenBracket && self.at(T::CloseBracket);
        if closer == token.kind || is_in_string_offset {
            return None;
        }
        let mut message = format!("Unclosed '{character}'");
        if self.lines.line(opening.start) != self.lines.line(token.start) {
            message += &format!(" on line {}", self.lines.line(opening.start));
        }
        if closes(token.kind) {
            message += &format!(" does not match '{found}'");
        }
        let error = self.error_at(token, token.start, message.into());
        Some(error.with_text(format!("expected `{}`", closer.spelling())).with_label(opening.range(), "opened here"))
    }

    /// Reports a comment that runs to the end of the source, if the parser has come that far.
    pub(crate) fn report_unterminated_comment(&mut self) -> bool {
        let [.., comment, _] = self.tokens[..] else { return false };
        let text = &self.source[comment.range()];
        let is_unterminated = self.token().kind == T::End
            && matches!(comment.kind, T::Comment | T::DocComment)
            && text.strip_prefix(b"/*").is_some_and(|rest| !rest.ends_with(b"*/"));
        if is_unterminated {
            let message = format!("Unterminated comment starting line {}", self.lines.line(comment.start));
            self.errors.push(self.error_at(comment, comment.start, message.into()).with_help("close it with `*/`"));
        }
        is_unterminated
    }

    /// Fails at the current token with a message of its own.
    #[cold]
    pub(crate) fn refuse(&mut self, severity: Severity, code: &'static str, message: &str) {
        if !self.has_failed {
            let span = self.token().range();
            self.errors.push(Diagnostic::new(severity, code, message.into(), self.lines.line(span.start), span));
            self.stop();
        }
    }

    /// Fails inside `token`, which is a literal or a part of one.
    #[cold]
    pub(crate) fn refuse_literal(&mut self, token: Token, error: LiteralError) {
        if !self.has_failed {
            let offset = token.start + error.offset;
            let place = Token { start: offset, ..token };
            self.errors.push(self.error_at(place, offset, error.message.into()));
            self.stop();
        }
    }

    #[cold]
    pub(crate) fn refuse_depth(&mut self) {
        let message = format!("Nesting level too deep: source may nest {NESTING_LIMIT} levels");
        self.refuse(Severity::Fatal, LIMIT, &message);
    }

    pub(crate) fn refuse_size(&mut self) {
        self.refuse(Severity::Fatal, LIMIT, &format!("Source is too large: the limit is {} MB", SIZE_LIMIT >> 20));
    }
}

fn describe(kind: T, text: &[u8]) -> Vec<u8> {
    let name = match kind {
        T::End => return b"end of file".into(),
        T::DoubleQuote => return b"double-quote mark".into(),
        T::BadCharacter => return format!("character 0x{:02X}", text[0]).into(),
        T::Integer => "integer",
        T::Float => "floating-point number",
        T::Identifier => "identifier",
        T::FullyQualifiedName => "fully qualified name",
        T::RelativeName => "namespace-relative name",
        T::QualifiedName => "namespaced name",
        T::Variable => "variable",
        T::InlineHtml => "T_INLINE_HTML",
        T::StringContent => "string content",
        T::ConstantString if text.starts_with(b"\"") => "double-quoted string",
        T::ConstantString if text.starts_with(b"'") => "single-quoted string",
        T::ConstantString => "quoted string",
        T::StringVariableName => "variable name",
        T::StringOffsetNumber => "number",
        T::HeredocStart => "heredoc start",
        T::HeredocEnd => "heredoc end",
        _ => return format!("token \"{}\"", kind.spelling()).into(),
    };
    let mut quoted = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
    if let [b'"' | b'\'', rest @ ..] = quoted {
        quoted = rest;
    }
    if let [rest @ .., b'"' | b'\''] = quoted {
        quoted = rest;
    }
    let is_cut = quoted.len() > QUOTED_LENGTH + 3;
    let (quoted, ending) = if is_cut { (&quoted[..QUOTED_LENGTH], "...\"") } else { (quoted, "\"") };
    [name.as_bytes(), b" \"", quoted, ending.as_bytes()].concat()
}
