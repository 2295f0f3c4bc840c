//! The typed view of the tree.
//!
//! Each view decodes one node, in one pass over its children, and holds [`crate::Node`]s for the parts below. Decode
//! those in turn with `expression()`, `statement()` and their like. Nothing here allocates.

mod declarations;
mod expressions;
mod statements;

pub use declarations::*;
pub use expressions::*;
pub use statements::*;

use crate::{Node, TokenKind};

fn is_ampersand(node: Node<'_>) -> bool {
    matches!(node.token_kind(), TokenKind::Ampersand | TokenKind::AmpersandBeforeVariable)
}

impl<'a> Node<'a> {
    /// The first operand, for a node that holds just one thing.
    #[inline]
    pub fn inner(self) -> Node<'a> {
        self.or_error(self.operands().next())
    }
}
