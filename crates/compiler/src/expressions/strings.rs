//! Concatenation, interpolation, heredocs and commands.

use opline_bytecode::{BinaryOp, Instruction as I, Literal, Text, UnaryOp};
use opline_syntax::ast::{Expression as E, Operations};
use opline_syntax::literal::Unescaped;
use opline_syntax::{Node, Operands, TokenKind as T};

use super::is_inert;
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::fold;
use crate::report::Code;

/// Bounds one instruction's operands.
const MOST_PARTS: usize = 32;

impl<'a> Compiler<'a> {
    pub(crate) fn checked_string(&mut self, node: Node<'a>, string: Unescaped<'_>) -> Text {
        for escape in string.overflowing_escapes {
            let template = "Octal escape sequence overflow \\{} is greater than \\377";
            self.warning(Code::Expression, node, template, &[format!("{escape:o}").as_bytes()]);
        }
        string.value.into_owned().into()
    }

    // $a . 'b' . f()
    pub(super) fn concatenation(&mut self, first: Node<'a>, rest: Operations<'a>) -> Value {
        let mut parts = vec![self.value(first)];
        for (_, node) in rest {
            self.add_part(&mut parts, node);
        }
        self.join(&mut parts)
    }

    /// PHP joins from left to right, so the parts so far are joined before anything that has effects.
    fn add_part(&mut self, parts: &mut Vec<Value>, node: Node<'a>) {
        if parts.len() >= MOST_PARTS || (parts.len() > 1 && !is_inert(node)) {
            let joined = self.join(parts);
            parts.push(joined);
        }
        let mut value = self.value(node);
        // PHP converts a literal array before what is to its left.
        if matches!(&value, Value::Literal(literal) if fold::is_array(literal)) {
            value = self.apply_unary(UnaryOp::ToString, value);
        }
        push_part(parts, value);
    }

    fn join(&mut self, parts: &mut Vec<Value>) -> Value {
        if let [Value::Literal(Literal::String(_))] = parts[..] {
            return parts.remove(0);
        }
        let result = self.code.temporary();
        let mut operands = parts.drain(..).map(|part| self.code.operand(part));
        let instruction = match (operands.next(), operands.next(), operands.len()) {
            (Some(value), None, _) => I::Unary { op: UnaryOp::ToString, result, value },
            (Some(left), Some(right), 0) => I::Binary { op: BinaryOp::Concat, result, left, right },
            (first, second, _) => {
                I::Interpolate { result, parts: first.into_iter().chain(second).chain(&mut operands).collect() }
            }
        };
        drop(operands);
        self.code.emit(instruction);
        result.into()
    }

    // "a $b"    <<<A … A    `ls $a`
    pub(super) fn template(&mut self, node: Node<'a>, opener: Node<'a>, nodes: Operands<'a>) -> Value {
        let is_command = opener.token_kind() == T::Backtick;
        if is_command {
            self.deprecated(
                Code::DeprecatedSyntax,
                node,
                "The backtick (`) operator is deprecated, use shell_exec() instead",
                &[],
            );
            let name = self.code.name(b"shell_exec");
            self.code.emit(I::InitFunction { name, fallback: false });
        }
        let mut parts = Vec::new();
        nodes.clone().take(1).for_each(|first| self.locate(first));
        for part in nodes {
            if part.token_kind() != T::StringContent {
                self.check_interpolation(part);
                self.add_part(&mut parts, part);
                continue;
            }
            self.locate(part);
            let text = self.checked_string(part, node.template_text(opener, part));
            if !text.is_empty() {
                push_part(&mut parts, Value::string(text));
            }
        }
        let string = if parts.is_empty() { Value::string("") } else { self.join(&mut parts) };
        if !is_command {
            return string;
        }
        let value = self.code.operand(string);
        self.code.emit(I::SendValue { value, name: None });
        self.code.produce(|result| I::Call { result: Some(result), keep_reference: false }).into()
    }

    // ${a}    ${'a'}
    fn check_interpolation(&mut self, node: Node<'a>) {
        let message = match node.expression() {
            E::Interpolation { is_dynamic: true, .. } => {
                "Using ${expr} (variable variables) in strings is deprecated, use {${expr}} instead"
            }
            E::Interpolation { has_dollar: true, .. } => "Using ${var} in strings is deprecated, use {$var} instead",
            _ => return,
        };
        self.deprecated(Code::DeprecatedSyntax, node, message, &[]);
    }
}

fn push_part(parts: &mut Vec<Value>, value: Value) {
    if let (Some(Value::Literal(last)), Value::Literal(next)) = (parts.last_mut(), &value)
        && fold::concatenate(last, next)
    {
        return;
    }
    parts.push(value);
}
