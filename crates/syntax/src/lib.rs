//! Parses PHP 8.5 into a lossless rowan tree, and gives a typed view of it.
//!
//! - Parsing always yields a tree, and the tree always gives back the source, whatever its bytes.
//! - The first error has PHP's own message and line. The statement or class member that holds an error becomes one
//!   `Error` node, so every other node is well formed.
//! - Chains of operators, of `->` and of `elseif` are flat, and [`NESTING_LIMIT`] bounds all other depth. So any
//!   walk of the tree, and its drop, may recurse.
//! - Variables, names and literals are bare tokens: no node wraps them.

pub mod ast;
mod builder;
mod encoding;
mod errors;
mod grammar;
mod kind;
pub mod literal;
mod parser;
mod tree;

pub use grammar::Precedence;
pub use kind::{Kind, NodeKind, Php};
pub use opline_lexer::{Options, TokenKind};
pub use tree::{Children, Node, Operands, Tree};

/// How deeply statements and expressions may nest, counting each operator, bracket and block as one level.
pub const NESTING_LIMIT: u32 = 2048;

/// The size of the largest source, in bytes.
pub const SIZE_LIMIT: usize = 512 << 20;

/// Parses `source`. One that is larger than [`SIZE_LIMIT`] gives an empty tree and an error.
pub fn parse(source: &[u8], options: Options) -> Tree<'_> {
    parse_within(source, options, NESTING_LIMIT)
}

/// Parses `source` if it nests no more than `levels`, which bounds the stack that parsing and any walk need.
pub fn parse_if_shallow(source: &[u8], options: Options, levels: u32) -> Option<Tree<'_>> {
    Some(parse_within(source, options, levels))
        .filter(|tree| tree.errors().iter().all(|error| error.code != errors::LIMIT))
}

fn parse_within(source: &[u8], options: Options, nesting_limit: u32) -> Tree<'_> {
    let is_too_large = source.len() > SIZE_LIMIT;
    let mut parser = parser::Parser::new(if is_too_large { b"" } else { source }, options, nesting_limit);
    if is_too_large {
        parser.refuse_size();
    }
    grammar::file(&mut parser);
    parser.finish()
}
