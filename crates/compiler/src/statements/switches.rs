//! `switch` and `match`.

use foldhash::HashSet;
use opline_bytecode::{Borrowed, Instruction as I, JumpTable, Literal, Operand, Target};
use opline_scalar::{Numeric, parse_numeric};
use opline_syntax::ast::Expression as E;
use opline_syntax::{Node, Operands, TokenKind as T};

use super::exits::Loop;
use crate::compiler::Compiler;
use crate::constant_expression::Context;
use crate::emitter::Value;
use crate::report::Code;

/// With fewer labels, comparing them in turn is as fast as a table.
const FEWEST_TABLE_LABELS: usize = 3;

impl<'a> Compiler<'a> {
    /// The value of a label, if it is an int or a string that needs no instruction.
    fn literal_label(&mut self, label: Node<'a>) -> Option<Literal> {
        let literal = match label.expression() {
            E::Integer | E::String | E::Prefix { .. } => {
                match self.try_silently(|compiler| compiler.constant_expression(label, Context::Probe))? {
                    opline_bytecode::ConstExpr::Literal(literal) => literal,
                    _ => return None,
                }
            }
            E::Chain { base, mut suffixes } if base.text().eq_ignore_ascii_case(b"self") => {
                let constant = suffixes
                    .next()
                    .filter(|first| first.is(opline_syntax::NodeKind::ClassConstant) && suffixes.next().is_none())?;
                self.own_constant(constant.inner().text())?
            }
            _ => return None,
        };
        matches!(literal, Literal::Int(_) | Literal::String(_)).then_some(literal)
    }

    fn jump_table(&mut self, labels: &[(Node<'a>, Target)], default: Target, strict: bool) -> Option<Box<JumpTable>> {
        if labels.len() < FEWEST_TABLE_LABELS {
            return None;
        }
        let literals: Vec<Literal> =
            labels.iter().map(|&(label, _)| self.literal_label(label)).collect::<Option<_>>()?;
        let is_exact_string = |literal: &Literal| matches!(literal, Literal::String(text) if strict || !matches!(parse_numeric(text), Numeric::Whole(_)));
        if !literals.iter().all(|literal| matches!(literal, Literal::Int(_))) && !literals.iter().all(is_exact_string) {
            return None;
        }
        let mut seen = HashSet::default();
        let cases =
            literals.into_iter().zip(labels).map(|(literal, &(_, target))| (self.code.literal(literal), target));
        Some(Box::new(JumpTable { cases: cases.filter(|&(label, _)| seen.insert(label)).collect(), default }))
    }

    /// Jumps to the first label that equals the subject, or to `default`.
    fn dispatch(&mut self, subject: &Value, labels: &[(Node<'a>, Target)], default: Target, strict: bool) -> Operand {
        let is_true = matches!(subject, Value::Literal(Literal::Bool(true)));
        let subject = Borrowed(self.code.operand(subject.clone()));
        match self.jump_table(labels, default, strict) {
            Some(table) if strict => {
                self.code.emit(I::Match { subject, table });
                return subject.0;
            }
            Some(table) => self.code.emit(I::Switch { subject, table }),
            None => {}
        }
        for &(label, target) in labels {
            if is_true && (!strict || self.is_boolean(label)) {
                self.branch(label, true, target);
            } else {
                let label = self.operand(label);
                self.code.emit(I::Case { strict, subject, label, target });
            }
        }
        self.code.jump(default);
        subject.0
    }

    pub(super) fn switch(&mut self, node: Node<'a>, subject: Node<'a>, cases: Operands<'a>) {
        let subject = self.value(subject);
        let end = self.code.label();
        let line = self.code.line;
        let (mut labels, mut bodies, mut default) = (Vec::new(), Vec::new(), None);
        for case in cases {
            let (branch, target) = (case.branch(), self.code.label());
            self.locate(case);
            if case.token(T::Colon).is_none() {
                let message = "Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead";
                self.deprecated(Code::DeprecatedSyntax, case, message, &[]);
            }
            match (branch.condition, default) {
                (Some(label), _) => labels.push((label, target)),
                (None, Some((first, _))) => {
                    self.duplicate(case, first, "Switch statements may only contain one default clause", &[])
                }
                (None, None) => default = Some((case, target)),
            }
            bodies.push((target, branch.body));
        }
        self.code.line = line;
        self.dispatch(&subject, &labels, default.map_or(end, |(_, target)| target), false);

        self.enter_loop(node, Loop { on_break: end, on_continue: end, held: subject.tmp(), is_switch: true });
        for (target, body) in bodies {
            self.code.bind(target);
            self.statement(body);
        }
        self.close_scope();
        self.code.bind(end);
        self.code.free(subject.tmp().into());
    }

    pub(crate) fn match_expression(&mut self, subject: Node<'a>, arms: Operands<'a>) -> Value {
        let subject = self.value(subject);
        let line = self.code.line;
        let (mut labels, mut results, mut default) = (Vec::new(), Vec::new(), None);
        for node in arms {
            let (arm, target) = (node.match_arm(), self.code.label());
            match (arm.conditions, default) {
                (Some(conditions), _) => labels.extend(conditions.map(|label| (label, target))),
                (None, Some((first, _))) => {
                    self.locate(node);
                    self.duplicate(node, first, "Match expressions may only contain one default arm", &[]);
                }
                (None, None) => default = Some((node, target)),
            }
            results.push((target, arm.result));
        }
        let unmatched = default.map_or_else(|| self.code.label(), |(_, target)| target);
        let operand = self.dispatch(&subject, &labels, unmatched, true);
        if default.is_none() {
            self.code.bind(unmatched);
            self.code.line = line;
            self.code.emit_on_side_path(I::MatchError { subject: operand });
        }

        let (result, end) = (self.code.temporary(), self.code.label());
        let last = results.len().saturating_sub(1);
        for (index, (target, arm)) in results.into_iter().enumerate() {
            self.code.bind(target);
            let value = self.value(arm);
            self.code.move_to(result, value);
            if index < last {
                self.code.jump(end);
            }
        }
        self.code.bind(end);
        self.code.free(subject.tmp().into());
        result.into()
    }
}
