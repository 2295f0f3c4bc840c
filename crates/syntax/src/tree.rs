//! The parsed tree, and a handle for walking it that allocates nothing.

use std::fmt::Write;
use std::ops::Range;

use opline_diagnostics::{Diagnostic, LineIndex, printable};
use opline_lexer::TokenKind;
use rowan::{GreenNode, GreenNodeData, GreenTokenData, Language, NodeOrToken, SyntaxNode};

use crate::{Kind, NodeKind, Php, encoding};

/// A parsed source, with its syntax errors.
pub struct Tree<'a> {
    pub(crate) source: &'a [u8],
    pub(crate) green: GreenNode,
    pub(crate) escapes: Vec<u32>,
    pub(crate) lines: LineIndex,
    pub(crate) errors: Vec<Diagnostic>,
    /// Sorted pairs of a declaration's start and the span of its doc comment.
    pub(crate) doc_comments: Vec<(usize, Range<usize>)>,
    /// The offset of each `yield`, in order.
    pub(crate) yields: Vec<usize>,
}

impl Tree<'_> {
    /// The syntax errors in source order. The first is the one that PHP reports.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    pub fn lines(&self) -> &LineIndex {
        &self.lines
    }

    /// The `File` node, whose operands are the top-level statements.
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, green: NodeOrToken::Node(&self.green), offset: 0, kind: Kind::Node(NodeKind::File) }
    }

    /// A rowan cursor, for tools that need parents and siblings. Its offsets are in the tree's text, which is longer
    /// than the source where that is not UTF-8.
    pub fn cursor(&self) -> SyntaxNode<Php> {
        SyntaxNode::new_root(self.green.clone())
    }

    /// The source, rebuilt from the tree alone.
    pub fn to_source(&self) -> Vec<u8> {
        encoding::decode(&self.green.to_string())
    }

    /// An indented listing of every node and token.
    pub fn dump(&self) -> String {
        let mut listing = String::new();
        self.root().dump(0, &mut listing);
        listing
    }
}

/// A node or token, with its place in the source.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    green: NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>,
    offset: u32,
    kind: Kind,
}

impl<'a> Node<'a> {
    #[inline]
    pub fn kind(self) -> Kind {
        self.kind
    }

    #[inline]
    pub fn is(self, kind: NodeKind) -> bool {
        self.kind == Kind::Node(kind)
    }

    /// The kind of this token, or `End` for a node.
    #[inline]
    pub fn token_kind(self) -> TokenKind {
        match self.kind {
            Kind::Token(kind) => kind,
            Kind::Node(_) => TokenKind::End,
        }
    }

    #[inline]
    pub fn start(self) -> usize {
        encoding::source_offset(&self.tree.escapes, self.offset)
    }

    #[inline]
    pub fn span(self) -> Range<usize> {
        self.start()..encoding::source_offset(&self.tree.escapes, self.offset + text_length(self.green))
    }

    #[inline]
    pub fn text(self) -> &'a [u8] {
        &self.tree.source[self.span()]
    }

    /// The line of the first byte.
    #[inline]
    pub fn line(self) -> u32 {
        self.tree.lines.line(self.start())
    }

    /// The line of the last byte.
    pub fn end_line(self) -> u32 {
        self.tree.lines.line(self.span().end.saturating_sub(1))
    }

    /// The doc comment that PHP attaches to this declaration.
    pub fn doc_comment(self) -> Option<&'a [u8]> {
        let index = self.tree.doc_comments.binary_search_by_key(&self.start(), |(owner, _)| *owner).ok()?;
        Some(&self.tree.source[self.tree.doc_comments[index].1.clone()])
    }

    /// Whether a `yield` is here, outside any nested function or class.
    pub fn contains_yield(self) -> bool {
        let span = self.span();
        let next = self.tree.yields.partition_point(|&offset| offset < span.start);
        self.tree.yields.get(next).is_some_and(|&offset| offset < span.end)
            && !matches!(self.kind, Kind::Node(NodeKind::Function | NodeKind::Closure | NodeKind::Members))
            && (matches!(self.kind, Kind::Token(_)) || self.children().any(Node::contains_yield))
    }

    /// The children, without trivia.
    #[inline]
    pub fn children(self) -> Children<'a> {
        Children { tree: self.tree, green: self.green.into_node().map(GreenNodeData::children), offset: self.offset }
    }

    /// The children, without trivia, keywords and punctuation.
    #[inline]
    pub fn operands(self) -> Operands<'a> {
        Operands(self.children())
    }

    /// The first child node of a kind.
    pub fn child(self, kind: NodeKind) -> Option<Node<'a>> {
        self.children().find(|child| child.is(kind))
    }

    /// The first child token of a kind.
    pub fn token(self, kind: TokenKind) -> Option<Node<'a>> {
        self.children().find(|child| child.kind == Kind::Token(kind))
    }

    /// Stands for a child that the grammar requires, so that asking the wrong node yields `Error` and not a panic.
    pub(crate) fn or_error(self, child: Option<Node<'a>>) -> Node<'a> {
        child.unwrap_or(Node { kind: Kind::Node(NodeKind::Error), ..self })
    }

    fn dump(self, depth: usize, listing: &mut String) {
        let (indent, span) = (2 * depth, self.span());
        let _ = match self.kind {
            Kind::Node(kind) => writeln!(listing, "{:indent$}{kind:?} {span:?}", ""),
            Kind::Token(kind) => writeln!(listing, "{:indent$}{kind:?} {span:?} \"{}\"", "", printable(self.text())),
        };
        let mut children = self.children();
        while let Some(child) = children.next_where(|_| true) {
            child.dump(depth + 1, listing);
        }
    }
}

#[inline]
fn text_length(green: NodeOrToken<&GreenNodeData, &GreenTokenData>) -> u32 {
    match green {
        NodeOrToken::Node(node) => node.text_len().into(),
        NodeOrToken::Token(token) => token.text().len() as u32,
    }
}

/// See [`Node::children`].
#[derive(Clone)]
pub struct Children<'a> {
    tree: &'a Tree<'a>,
    green: Option<rowan::Children<'a>>,
    offset: u32,
}

impl<'a> Children<'a> {
    #[inline]
    fn next_where(&mut self, wants_token: impl Fn(TokenKind) -> bool) -> Option<Node<'a>> {
        for green in self.green.as_mut()? {
            let offset = self.offset;
            self.offset += text_length(green);
            let kind = Php::kind_from_raw(match green {
                NodeOrToken::Node(node) => node.kind(),
                NodeOrToken::Token(token) => token.kind(),
            });
            if !matches!(kind, Kind::Token(token) if !wants_token(token)) {
                return Some(Node { tree: self.tree, green, offset, kind });
            }
        }
        None
    }

    /// The operands among the children that are left.
    #[inline]
    pub fn operands(self) -> Operands<'a> {
        Operands(self)
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.next_where(|token| !token.is_trivia())
    }
}

/// See [`Node::operands`].
#[derive(Clone)]
pub struct Operands<'a>(Children<'a>);

impl<'a> Iterator for Operands<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.0.next_where(TokenKind::is_operand)
    }
}
