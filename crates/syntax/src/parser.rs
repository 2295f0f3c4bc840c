//! The token cursor that the grammar drives, and recovery from errors.
//!
//! After an error the cursor shows `End`, so every rule returns at once without code of its own for that. The nearest
//! list of statements or members then calls [`Parser::recover`].

use std::ops::Range;

use opline_diagnostics::{Diagnostic, LineIndex};
use opline_lexer::{Lexer, Options, Token, TokenKind as T};

use crate::builder::Builder;
use crate::{NodeKind, Tree};

/// Where a node will begin.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    element: usize,
    token: usize,
}

/// What a recovering list holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    File,
    Block,
    Members,
}

pub(crate) struct Parser<'a> {
    pub(crate) source: &'a [u8],
    /// Ends with `End`.
    pub(crate) tokens: Vec<Token>,
    /// The next token that is not trivia.
    pub(crate) position: usize,
    /// The next token for the tree. Trivia is held back so that nodes neither begin nor end with it.
    unbuilt: usize,
    /// The kind at `position` as the grammar sees it.
    pub(crate) current: T,
    pub(crate) has_failed: bool,
    pub(crate) lines: LineIndex,
    pub(crate) errors: Vec<Diagnostic>,
    builder: Builder<'a>,
    nesting_limit: u32,
    depth: u32,
    /// The greatest depth in the construct being parsed. Wrapping a finished operand adds to it.
    deepest: u32,
    member_lists: u32,
    unclaimed_doc_comment: Option<Range<usize>>,
    doc_comments: Vec<(usize, Range<usize>)>,
    pub(crate) yields: Vec<usize>,
}

fn grammar_kind(kind: T) -> T {
    match kind {
        T::CloseTag => T::Semicolon,
        T::OpenTagWithEcho => T::Echo,
        _ => kind,
    }
}

impl<'a> Parser<'a> {
    pub(crate) fn new(source: &'a [u8], options: Options, nesting_limit: u32) -> Self {
        let mut tokens = Vec::with_capacity(source.len() / 6 + 8);
        tokens.extend(Lexer::new(source, options));
        tokens.push(Token { kind: T::End, start: source.len(), end: source.len() });
        let mut parser = Self {
            source,
            tokens,
            position: 0,
            unbuilt: 0,
            current: T::End,
            has_failed: false,
            lines: LineIndex::new(source),
            errors: Vec::new(),
            builder: Builder::new(source),
            nesting_limit,
            depth: 0,
            deepest: 0,
            member_lists: 0,
            unclaimed_doc_comment: None,
            doc_comments: Vec::new(),
            yields: Vec::new(),
        };
        parser.skip_trivia();
        parser
    }

    pub(crate) fn finish(mut self) -> Tree<'a> {
        self.build_trivia();
        if self.errors.is_empty() {
            self.report_unterminated_comment();
        }
        self.doc_comments.sort_unstable_by_key(|(owner, _)| *owner);
        let (green, escapes) = self.builder.finish();
        let Self { source, lines, errors, doc_comments, yields, .. } = self;
        Tree { source, green, escapes, lines, errors, doc_comments, yields }
    }

    #[inline]
    fn skip_trivia(&mut self) {
        loop {
            let token = &self.tokens[self.position];
            if !token.kind.is_trivia() {
                self.current = grammar_kind(token.kind);
                return;
            }
            if token.kind == T::DocComment {
                self.unclaimed_doc_comment = Some(token.range());
            }
            self.position += 1;
        }
    }

    #[inline]
    fn build_trivia(&mut self) {
        while self.unbuilt < self.position {
            let token = self.tokens[self.unbuilt];
            self.builder.token(token.kind, token.end);
            self.unbuilt += 1;
        }
    }

    #[inline]
    pub(crate) fn at(&self, kind: T) -> bool {
        self.current == kind
    }

    pub(crate) fn token(&self) -> Token {
        self.tokens[self.position]
    }

    pub(crate) fn text(&self) -> &'a [u8] {
        &self.source[self.token().range()]
    }

    /// The kinds after the current one.
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = T> {
        let rest = if self.at(T::End) { &[] } else { &self.tokens[self.position + 1..] };
        rest.iter().map(|token| grammar_kind(token.kind)).filter(|kind| !kind.is_trivia())
    }

    pub(crate) fn peek(&self) -> T {
        self.upcoming().next().unwrap_or(T::End)
    }

    #[inline]
    pub(crate) fn bump(&mut self) {
        self.bump_as(self.tokens[self.position].kind);
    }

    /// Consumes the current token, giving it another kind in the tree, as for a keyword that is used as a name.
    pub(crate) fn bump_as(&mut self, kind: T) {
        match self.current {
            T::End => return,
            T::CloseBrace => self.forget_doc_comment(),
            _ => {}
        }
        self.build_trivia();
        self.builder.token(kind, self.tokens[self.position].end);
        self.position += 1;
        self.unbuilt = self.position;
        self.skip_trivia();
    }

    #[inline]
    pub(crate) fn eat(&mut self, kind: T) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    #[inline]
    pub(crate) fn open(&mut self) -> Mark {
        if !self.has_failed {
            self.build_trivia();
        }
        Mark { element: self.builder.position(), token: self.position }
    }

    /// Makes a node of everything since `mark`. A mark may be closed again, to wrap that node in another.
    #[inline]
    pub(crate) fn close(&mut self, mark: Mark, kind: NodeKind) {
        if !self.has_failed {
            self.builder.node(mark.element, kind);
        }
    }

    pub(crate) fn is_nested(&self) -> bool {
        self.depth > 0
    }

    /// Goes one level deeper. The result is for [`Parser::ascend`].
    #[inline]
    pub(crate) fn descend(&mut self) -> u32 {
        let outer_deepest = std::mem::replace(&mut self.deepest, self.depth);
        self.depth += 1;
        self.deepen();
        outer_deepest
    }

    #[inline]
    pub(crate) fn ascend(&mut self, outer_deepest: u32) {
        self.depth -= 1;
        self.deepest = self.deepest.max(outer_deepest);
    }

    /// Notes that what was parsed at this level has sunk one level, into a new node.
    #[inline]
    pub(crate) fn deepen(&mut self) {
        self.deepest += 1;
        if self.deepest > self.nesting_limit {
            self.refuse_depth();
        }
    }

    /// Gives the last doc comment to the declaration at `mark`. As in PHP, it may lie any distance back, if neither
    /// a `}` nor another declaration came between.
    pub(crate) fn claim_doc_comment(&mut self, mark: Mark) {
        if let Some(span) = self.unclaimed_doc_comment.take() {
            self.doc_comments.push((self.tokens[mark.token].start, span));
        }
    }

    pub(crate) fn forget_doc_comment(&mut self) {
        self.unclaimed_doc_comment = None;
    }

    /// Parses items until `is_end`, turning each one that fails into an `Error` node.
    pub(crate) fn recovering_list(&mut self, level: Level, is_end: fn(T) -> bool, item: fn(&mut Self)) {
        self.member_lists += u32::from(level == Level::Members);
        while !self.at(T::End) && !is_end(self.current) {
            let mark = self.open();
            item(self);
            if self.has_failed {
                self.recover(mark, level);
            }
        }
        self.member_lists -= u32::from(level == Level::Members);
    }

    /// Skips to the end of the item that began at `mark`. Leaves the parser failed if the list itself is broken.
    #[cold]
    fn recover(&mut self, mark: Mark, level: Level) {
        let mut braces: i32 = self.tokens[mark.token..self.position].iter().map(|token| brace_step(token.kind)).sum();
        let ends_at_semicolon = self.tokens[mark.token].kind != T::For;
        self.has_failed = false;
        self.skip_trivia();
        loop {
            let kind = self.current;
            let has_advanced = self.position > mark.token;
            let is_in_class = level != Level::File && self.member_lists > 0;
            if is_in_class && self.at_method() && (level == Level::Block || has_advanced) {
                if level == Level::Block {
                    return self.stop();
                }
                break;
            }
            if kind == T::End && level != Level::File {
                return self.stop();
            }
            if kind == T::End || (kind == T::CloseBrace && braces <= 0 && level != Level::File) {
                break;
            }
            braces += brace_step(kind);
            self.bump();
            let is_last = kind == T::CloseBrace || (kind == T::Semicolon && ends_at_semicolon);
            if braces <= 0 && is_last && !continues_statement(self.current) {
                break;
            }
        }
        self.close(mark, NodeKind::Error);
    }

    /// Whether a method with a visibility begins here, which inside a method means that a `}` is missing.
    fn at_method(&self) -> bool {
        matches!(self.current, T::Public | T::Protected | T::Private)
            && self.upcoming().take(3).find(|kind| !kind.is_modifier()) == Some(T::Function)
    }

    pub(crate) fn stop(&mut self) {
        self.has_failed = true;
        self.current = T::End;
    }
}

fn brace_step(kind: T) -> i32 {
    match kind {
        T::OpenBrace | T::InterpolationBrace | T::DollarOpenBrace => 1,
        T::CloseBrace => -1,
        _ => 0,
    }
}

fn continues_statement(kind: T) -> bool {
    matches!(
        kind,
        T::Else
            | T::Elseif
            | T::Catch
            | T::Finally
            | T::CloseParen
            | T::CloseBracket
            | T::Comma
            | T::Semicolon
            | T::Arrow
            | T::StringContent
            | T::DoubleQuote
            | T::HeredocEnd
    )
}
