//! The state of one compilation. The modules beside this one add its methods, a family of constructs each.

use opline_bytecode::{FunctionId, Unit};
use opline_syntax::{Node, Tree};

use crate::declarations::{ClassState, FunctionState};
use crate::emitter::{Emitter, Value};
use crate::names::Names;
use crate::report::Report;
use crate::statements::FileState;

pub(crate) struct Compiler<'a> {
    pub(crate) tree: &'a Tree<'a>,
    pub(crate) unit: Unit,
    pub(crate) report: Report,
    pub(crate) file: FileState,
    pub(crate) names: Names,
    pub(crate) class: Option<Box<ClassState<'a>>>,
    pub(crate) function: Box<FunctionState<'a>>,
    pub(crate) code: Box<Emitter>,
    /// Emitters that finished functions have left, with their memory.
    #[expect(clippy::vec_box, reason = "they are swapped with `code`, which is boxed to keep stack frames small")]
    pub(crate) spare_emitters: Vec<Box<Emitter>>,
    /// The left side of a `|>`, and the offset of the `(...)` whose place it takes.
    pub(crate) piped: Option<(usize, Value)>,
    /// How many array literals enclose the expression in hand.
    pub(crate) array_depth: usize,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(tree: &'a Tree<'a>) -> Self {
        Self {
            tree,
            unit: Unit::default(),
            report: Report::new(tree.errors()),
            file: FileState::default(),
            names: Names::default(),
            class: None,
            function: Box::new(FunctionState::new(FunctionId::SCRIPT, Some(tree.root()))),
            code: Box::default(),
            spare_emitters: Vec::new(),
            piped: None,
            array_depth: 0,
        }
    }

    /// Has the instructions that follow point at `node` in rich reports, and returns what they pointed at.
    #[inline]
    pub(crate) fn enter_extent(&mut self, node: Node<'a>) -> (u32, u32) {
        std::mem::replace(&mut self.code.extent, (node.start() as u32, node.span().end as u32))
    }

    /// Gives the line of `node` to the instructions and errors that follow. As in PHP, an operator so gets the line of
    /// its last operand.
    #[inline]
    pub(crate) fn locate(&mut self, node: Node<'a>) {
        self.code.line = node.line();
    }
}
