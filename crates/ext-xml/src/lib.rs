//! PHP's XML extensions: libxml, dom, SimpleXML, xml, xmlreader and xmlwriter.
//!
//! They share one tree and one parser, whose errors have libxml's codes and words because programs read them.
//! `xmloxide` parses HTML, DTDs and XPath, checks DTDs and RELAX NG, and canonicalizes.
//!
//! Invariants:
//! - Text in the tree is UTF-8, unless a program put something else there.
//! - No external entity or DTD is read unless a flag asks for it, and entities expand only within a budget.
//! - Only schema validation recurses over a tree's depth, and it does so through `Engine::descend`.

mod dom;
mod generated;
mod libxml;
mod parser;
mod reader;
mod sax;
mod schema;
mod selector;
mod simple;
mod tree;
mod writer;
mod xpath;

use opline_runtime::builtin::Extension;
use opline_runtime::{Engine, PhpResult};

pub static EXTENSION: Extension = Extension::new("libxml", generated::BUILTINS);

fn require_not_empty(engine: &mut Engine, text: &[u8], number: u32) -> PhpResult<()> {
    if text.is_empty() { Err(engine.argument_value_error(number, "must not be empty")) } else { Ok(()) }
}

fn require_path(engine: &mut Engine, path: &[u8], number: u32) -> PhpResult<()> {
    require_not_empty(engine, path, number)?;
    if path.contains(&0) { Err(engine.argument_value_error(number, "must not contain any null bytes")) } else { Ok(()) }
}
