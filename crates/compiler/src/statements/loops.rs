//! Loops. Each has its test at the bottom, so that one round takes one jump.

use opline_bytecode::{Destination, Instruction as I, Operand, Updated};
use opline_syntax::ast::{Expression as E, Foreach};
use opline_syntax::{Node, NodeKind as N, Operands};

use super::exits::Loop;
use crate::compiler::Compiler;
use crate::expressions::has_references;
use crate::names::is_superglobal;
use crate::report::Code;

impl<'a> Compiler<'a> {
    /// Compiles a loop's body, and binds its `continue` label after it.
    fn loop_body(&mut self, node: Node<'a>, body: Node<'a>, looped: Loop) {
        self.enter_loop(node, looped);
        self.statement(body);
        self.close_scope();
        self.code.bind(looped.on_continue);
        self.report.is_muted = false;
    }

    fn new_loop(&mut self) -> Loop {
        Loop { on_break: self.code.label(), on_continue: self.code.label(), held: None, is_switch: false }
    }

    pub(super) fn while_loop(&mut self, node: Node<'a>, condition: Node<'a>, body: Node<'a>, tests_first: bool) {
        let (looped, top) = (self.new_loop(), self.code.label());
        if tests_first && !condition.text().eq_ignore_ascii_case(b"true") {
            self.code.jump(looped.on_continue);
        }
        self.code.bind(top);
        self.loop_body(node, body, looped);
        self.branch(condition, true, top);
        self.code.bind(looped.on_break);
    }

    pub(super) fn for_loop(
        &mut self,
        node: Node<'a>,
        setup: Operands<'a>,
        conditions: Operands<'a>,
        steps: Operands<'a>,
        body: Node<'a>,
    ) {
        setup.for_each(|expression| self.effects(expression));
        let (looped, top, test) = (self.new_loop(), self.code.label(), self.code.label());
        let mut conditions = conditions.peekable();
        let is_endless = conditions.peek().is_none();
        if !is_endless {
            self.code.jump(test);
        }
        self.code.bind(top);
        self.loop_body(node, body, looped);
        steps.for_each(|expression| self.effects(expression));
        self.code.bind(test);
        while let Some(condition) = conditions.next() {
            if conditions.peek().is_some() { self.effects(condition) } else { self.branch(condition, true, top) }
        }
        if is_endless {
            self.code.jump(top);
        }
        self.code.bind(looped.on_break);
    }

    pub(super) fn foreach(&mut self, node: Node<'a>, foreach: &Foreach<'a>) {
        if let Some(key) = foreach.key {
            if foreach.key_by_reference {
                self.error(Code::WriteContext, key, "Key element cannot be a reference", &[]);
            } else if key.is(N::Array) {
                self.error(Code::WriteContext, key, "Cannot use list as key element", &[]);
            }
        }
        let by_reference = foreach.by_reference || has_references(foreach.value);
        let subject = if by_reference {
            Operand::Tmp(self.iterated_reference(foreach.subject))
        } else {
            self.operand(foreach.subject)
        };
        let iterator = self.code.produce(|result| I::IterateStart { by_reference, result, subject });
        let line = self.code.line;
        let (looped, top) = (Loop { held: Some(iterator), ..self.new_loop() }, self.code.label());
        self.code.jump(looped.on_continue);
        self.code.bind(top);

        let value = self.destination(foreach.value, true);
        let key = foreach.key.map(|key| (key, self.destination(key, matches!(value, Destination::Cv(_)))));
        if let Destination::Tmp(value) = value {
            self.assign_value(foreach.value, value.into(), by_reference);
        }
        if let Some((target, Destination::Tmp(key))) = key {
            self.assign_value(target, key.into(), false);
        }
        self.loop_body(node, foreach.body, looped);

        self.code.line = line;
        self.code.emit(I::IterateNext {
            iterator: Updated(iterator),
            value,
            key: key.map(|(_, key)| key),
            target: top,
        });
        self.code.bind(looped.on_break);
        self.code.free(iterator.into());
    }

    fn destination(&mut self, target: Node<'a>, may_be_variable: bool) -> Destination {
        match target.expression() {
            E::Variable(name) if may_be_variable && name != b"this" && !is_superglobal(name) => {
                Destination::Cv(self.code.variable(name))
            }
            _ => Destination::Tmp(self.code.temporary()),
        }
    }
}
