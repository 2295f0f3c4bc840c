//! Turns PHP source bytes into tokens.
//!
//! - Tokens cover the source without gap or overlap, whatever the bytes are; nothing here fails.
//! - Boundaries and kinds are those of PHP's `token_get_all`. Malformed literals are the parser's to report.
//! - This crate depends on no other part of Opline.

mod code;
mod keyword;
mod kind;
mod strings;
mod text;

use std::ops::Range;

pub use kind::TokenKind;
pub use text::integer_value;

/// The settings that change how source is read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `<?` alone opens PHP code.
    pub short_open_tag: bool,
    /// The source begins as code, with no opening tag, as for `eval`.
    pub start_in_code: bool,
    /// A first line that begins with `#!` is a `Shebang` token and not output.
    pub skip_shebang: bool,
}

/// A kind and a range of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode<'a> {
    Shebang,
    Html,
    Code,
    /// After `->`, where a keyword is a plain name.
    PropertyName,
    /// After `${` in a string.
    VariableName,
    /// Inside the brackets of `"$a[0]"`.
    Offset,
    Quoted {
        quote: u8,
    },
    Heredoc {
        label: &'a [u8],
        interpolates: bool,
    },
    HeredocEnd {
        label: &'a [u8],
    },
}

/// An iterator over the tokens of one source text, trivia included. It never yields `TokenKind::End`.
pub struct Lexer<'a> {
    source: &'a [u8],
    position: usize,
    mode: Mode<'a>,
    enclosing_modes: Vec<Mode<'a>>,
    short_open_tag: bool,
    /// How many tokens of `__halt_compiler ( ) ;` are still to come; the rest of the source is then data.
    tokens_until_halt: Option<u8>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8], options: Options) -> Self {
        let mode = if options.start_in_code {
            Mode::Code
        } else if options.skip_shebang && source.starts_with(b"#!") {
            Mode::Shebang
        } else {
            Mode::Html
        };
        let short_open_tag = options.short_open_tag;
        Self { source, position: 0, mode, enclosing_modes: Vec::new(), short_open_tag, tokens_until_halt: None }
    }

    /// The byte at `offset`, or zero past the end.
    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.source.get(offset).copied().unwrap_or(0)
    }

    #[inline]
    fn take(&mut self, length: usize, kind: TokenKind) -> TokenKind {
        self.position += length;
        kind
    }

    #[inline]
    fn take_until(&mut self, end: usize, kind: TokenKind) -> TokenKind {
        self.position = end;
        kind
    }

    #[inline]
    fn enter(&mut self, mode: Mode<'a>) {
        self.enclosing_modes.push(std::mem::replace(&mut self.mode, mode));
    }

    #[inline]
    fn leave(&mut self) {
        if let Some(mode) = self.enclosing_modes.pop() {
            self.mode = mode;
        }
    }

    fn outside_code(&mut self) -> TokenKind {
        match self.mode {
            Mode::Shebang => self.shebang(),
            Mode::Html => self.html(),
            Mode::Code => self.code(),
            Mode::PropertyName => self.property_name(),
            Mode::VariableName => self.variable_name(),
            Mode::Offset => self.offset(),
            Mode::Quoted { quote } => self.quoted(quote),
            Mode::Heredoc { label, interpolates } => self.heredoc(label, interpolates),
            Mode::HeredocEnd { label } => self.heredoc_end(label),
        }
    }

    fn shebang(&mut self) -> TokenKind {
        self.mode = Mode::Html;
        match memchr::memchr(b'\n', self.source) {
            Some(newline) => self.take_until(newline + 1, TokenKind::Shebang),
            None => self.html(),
        }
    }

    fn html(&mut self) -> TokenKind {
        let start = self.position;
        let tag = memchr::memchr_iter(b'<', &self.source[start..])
            .find_map(|distance| Some((distance, self.open_tag(start + distance)?)));
        match tag {
            Some((0, (length, kind))) => {
                self.mode = Mode::Code;
                self.take(length, kind)
            }
            Some((distance, _)) => self.take(distance, TokenKind::InlineHtml),
            None => self.take_until(self.source.len(), TokenKind::InlineHtml),
        }
    }

    /// The length and kind of the opening tag at `start`, if one is there.
    fn open_tag(&self, start: usize) -> Option<(usize, TokenKind)> {
        let rest = self.source[start..].strip_prefix(b"<?")?;
        if rest.starts_with(b"=") {
            return Some((3, TokenKind::OpenTagWithEcho));
        }
        if self.has_word_at(start + 2, b"php") {
            match rest[3..] {
                [] => return Some((5, TokenKind::OpenTag)),
                [b'\r', b'\n', ..] => return Some((7, TokenKind::OpenTag)),
                [b' ' | b'\t' | b'\r' | b'\n', ..] => return Some((6, TokenKind::OpenTag)),
                _ => {}
            }
        }
        self.short_open_tag.then_some((2, TokenKind::OpenTag))
    }

    #[cold]
    fn towards_halt(&mut self, remaining: u8) -> TokenKind {
        if remaining == 0 {
            return self.take_until(self.source.len(), TokenKind::InlineHtml);
        }
        let kind = self.outside_code();
        self.tokens_until_halt = Some(remaining - u8::from(!kind.is_trivia()));
        kind
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let start = self.position;
        if start >= self.source.len() {
            return None;
        }
        let kind = match (self.tokens_until_halt, &self.mode) {
            (None, Mode::Code) => self.code(),
            (None, _) => self.outside_code(),
            (Some(remaining), _) => self.towards_halt(remaining),
        };
        Some(Token { kind, start, end: self.position })
    }
}
