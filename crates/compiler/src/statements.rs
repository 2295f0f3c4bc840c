//! Statements: the dispatch, and the kinds that need only a few lines.

mod exits;
mod loops;
mod script;
mod switches;
mod try_catch;

use opline_bytecode::{Instruction as I, Literal, StaticId, StaticVariable};
use opline_syntax::ast::Statement as S;
use opline_syntax::{Node, Operands};

pub(crate) use self::exits::Jumps;
pub(crate) use self::script::FileState;
use crate::compiler::Compiler;
use crate::constant_expression::Context;
use crate::report::Code;

impl<'a> Compiler<'a> {
    pub(crate) fn statement(&mut self, node: Node<'a>) {
        self.report.is_muted = false;
        self.enter_extent(node);
        self.locate(node);
        match node.statement() {
            S::Expression(expression) => self.effects(expression),
            S::Block(statements) => return statements.for_each(|statement| self.statement(statement)),
            S::Empty | S::Error | S::HaltCompiler(_) => return,
            S::InlineHtml => {
                let value = self.code.constant(Literal::String(node.text().into()));
                self.code.emit(I::Echo { value });
            }
            S::Echo(values) => self.each_statement(values, Self::echo),
            S::If(branches) => self.if_statement(branches),
            S::While { condition, body } => self.while_loop(node, condition, body, true),
            S::DoWhile { body, condition } => self.while_loop(node, condition, body, false),
            S::For { setup, conditions, steps, body } => self.for_loop(node, setup, conditions, steps, body),
            S::Foreach(foreach) => self.foreach(node, &foreach),
            S::Switch { subject, cases } => self.switch(node, subject, cases),
            S::Break(depth) => self.leave_loop(node, depth, false),
            S::Continue(depth) => self.leave_loop(node, depth, true),
            S::Return(value) => self.return_statement(node, value),
            S::Global(variables) => self.each_statement(variables, Self::global),
            S::Static(variables) => self.each_statement(variables, Self::static_variable),
            S::Unset(variables) => self.each_statement(variables, Self::unset),
            S::Declare { body } => self.declare(node, body),
            S::Try { body, clauses } => self.try_statement(node, body, clauses),
            S::Goto(label) => self.goto(label),
            S::Label(label) => return self.goto_label(label),
            S::Namespace { name, body } => self.namespace(node, name, body),
            S::Use { keyword, group_prefix } => self.imports(node, keyword, group_prefix),
            S::Constants => self.global_constants(node),
            S::Function => {
                let function = self.function_declaration(node);
                self.code.emit(I::DeclareFunction { function });
            }
            S::Class => self.class_statement(node, false),
        }
        self.tick();
    }

    fn tick(&mut self) {
        if self.file.tick_period > 0 && !matches!(self.code.last(), Some(I::Tick { .. })) {
            self.code.emit(I::Tick { period: self.file.tick_period });
        }
    }

    fn class_statement(&mut self, node: Node<'a>, is_top_level: bool) {
        let class = self.class_declaration(node, is_top_level);
        self.code.emit(I::DeclareClass { class });
    }

    fn echo(&mut self, value: Node<'a>) {
        let value = self.operand(value);
        self.code.emit(I::Echo { value });
    }

    /// To `declare(ticks)`, each item of `echo` and its like is a statement.
    fn each_statement(&mut self, items: Operands<'a>, compile: fn(&mut Self, Node<'a>)) {
        for item in items {
            compile(self, item);
            self.tick();
        }
    }

    fn if_statement(&mut self, branches: Operands<'a>) {
        let mut end = None;
        let mut branches = branches.peekable();
        while let Some(node) = branches.next() {
            let branch = node.branch();
            let Some(condition) = branch.condition else {
                self.statement(branch.body);
                break;
            };
            let next = self.code.label();
            self.report.is_muted = false;
            self.branch(condition, false, next);
            self.statement(branch.body);
            if branches.peek().is_some() && self.code.is_reachable() {
                let end = *end.get_or_insert_with(|| self.code.label());
                self.code.jump(end);
            }
            self.code.bind(next);
        }
        if let Some(end) = end {
            self.code.bind(end);
        }
    }

    // static $a = f();
    fn static_variable(&mut self, node: Node<'a>) {
        self.locate(node);
        let initializer = node.initializer();
        let name = &initializer.name.text()[1..];
        if name == b"this" {
            self.error(Code::WriteContext, node, "Cannot use $this as static variable", &[]);
        }
        if let Some(first) = self.function.statics.insert(name, initializer.name) {
            self.duplicate(initializer.name, first, "Duplicate declaration of static variable ${}", &[name]);
        }
        let constant_value = match initializer.value {
            Some(value) => self
                .try_silently(|compiler| compiler.constant_expression(value, Context::Probe))
                .filter(|value| matches!(value, opline_bytecode::ConstExpr::Literal(_))),
            None => Some(opline_bytecode::ConstExpr::Literal(Literal::Null)),
        };
        let (variable, index, end) =
            (self.code.variable(name), StaticId(self.code.statics.len() as u32), self.code.label());
        self.code.statics.push(StaticVariable { name: name.into(), constant_value });
        self.code.emit(I::BindStatic { variable, index, target: end });
        let value = match initializer.value {
            Some(value) => self.operand(value),
            None => self.code.constant(Literal::Null),
        };
        self.code.emit(I::InitStatic { variable, index, value });
        self.code.bind(end);
    }
}
