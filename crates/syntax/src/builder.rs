//! Builds rowan's green tree from the bottom up.
//!
//! rowan's own builder hashes every token and small node in order to share them. Sharing only short tokens, through
//! a direct-mapped table, saves most of the allocations at a fraction of the cost.

use std::borrow::Cow;

use opline_lexer::TokenKind;
use rowan::{GreenNode, GreenToken, Language, NodeOrToken};

use crate::{Kind, NodeKind, Php, encoding};

const SHARED_TOKEN_BITS: u32 = 8;
/// A key holds a token's text, then its length and kind.
const LONGEST_SHARED_TOKEN: usize = size_of::<u128>() - 2;

pub(crate) struct Builder<'a> {
    text: Cow<'a, str>,
    text_offset: usize,
    escapes: Vec<u32>,
    escapes_passed: usize,
    /// Finished elements that have no parent yet.
    elements: Vec<NodeOrToken<GreenNode, GreenToken>>,
    shared_tokens: Vec<Option<(u128, GreenToken)>>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(source: &'a [u8]) -> Self {
        let (text, escapes) = encoding::encode(source);
        let shared_tokens = vec![None; 1 << SHARED_TOKEN_BITS];
        Self { text, text_offset: 0, escapes, escapes_passed: 0, elements: Vec::with_capacity(128), shared_tokens }
    }

    /// Adds a token that runs from the end of the previous one to the source offset `end`.
    pub(crate) fn token(&mut self, kind: TokenKind, end: usize) {
        let end = encoding::text_offset(&self.escapes, &mut self.escapes_passed, end);
        let start = std::mem::replace(&mut self.text_offset, end);
        let create = || GreenToken::new(Php::kind_to_raw(Kind::Token(kind)), &self.text[start..end]);
        let length = end - start;
        let token = match self.text.as_bytes()[start..].first_chunk() {
            Some(&window) if length <= LONGEST_SHARED_TOKEN => {
                let text = u128::from_le_bytes(window) & ((1 << (8 * length)) - 1);
                let key = text << 16 | (length as u128) << 8 | kind as u128;
                let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                match &mut self.shared_tokens[(hash >> (64 - SHARED_TOKEN_BITS)) as usize] {
                    Some((shared_key, token)) if *shared_key == key => token.clone(),
                    slot => slot.insert((key, create())).1.clone(),
                }
            }
            _ => create(),
        };
        self.elements.push(NodeOrToken::Token(token));
    }

    /// Where the next element will go.
    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.elements.len()
    }

    /// Wraps every element from `position` on in a node.
    pub(crate) fn node(&mut self, position: usize, kind: NodeKind) {
        let node = GreenNode::new(Php::kind_to_raw(Kind::Node(kind)), self.elements.drain(position..));
        self.elements.push(NodeOrToken::Node(node));
    }

    /// The root, and the offsets of the escapes in its text.
    pub(crate) fn finish(self) -> (GreenNode, Vec<u32>) {
        (GreenNode::new(Php::kind_to_raw(Kind::Node(NodeKind::File)), self.elements), self.escapes)
    }
}
