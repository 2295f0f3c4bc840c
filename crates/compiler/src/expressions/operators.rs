//! Unary, binary and conditional operators, as values and as conditions.

use opline_bytecode::{BinaryOp, Instruction as I, Literal, Operand, ResultOnJump, Target, UnaryOp};
use opline_syntax::ast::{Expression as E, Operations};
use opline_syntax::{Node, NodeKind as N, TokenKind as T};

use super::chains::Chain;
use super::places::{Shape, shape};
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::fold;
use crate::names::{last_segment, special_constant};
use crate::report::Code;

/// The operation of a binary or compound-assignment token. `>` and `>=` need their operands swapped.
pub(crate) fn binary_operator(token: T) -> BinaryOp {
    match token {
        T::Plus | T::PlusEqual => BinaryOp::Add,
        T::Minus | T::MinusEqual => BinaryOp::Subtract,
        T::Star | T::StarEqual => BinaryOp::Multiply,
        T::Slash | T::SlashEqual => BinaryOp::Divide,
        T::Percent | T::PercentEqual => BinaryOp::Modulo,
        T::Power | T::PowerEqual => BinaryOp::Power,
        T::ShiftLeft | T::ShiftLeftEqual => BinaryOp::ShiftLeft,
        T::ShiftRight | T::ShiftRightEqual => BinaryOp::ShiftRight,
        T::Ampersand | T::AmpersandBeforeVariable | T::AmpersandEqual => BinaryOp::BitAnd,
        T::Bar | T::BarEqual => BinaryOp::BitOr,
        T::Caret | T::CaretEqual => BinaryOp::BitXor,
        T::Xor => BinaryOp::LogicalXor,
        T::IsIdentical => BinaryOp::Identical,
        T::IsNotIdentical => BinaryOp::NotIdentical,
        T::IsEqual => BinaryOp::Equal,
        T::IsNotEqual => BinaryOp::NotEqual,
        T::Less | T::Greater => BinaryOp::Less,
        T::LessOrEqual | T::GreaterOrEqual => BinaryOp::LessOrEqual,
        T::Spaceship => BinaryOp::Spaceship,
        _ => BinaryOp::Concat,
    }
}

pub(crate) fn unary_operator(token: T) -> Option<UnaryOp> {
    Some(match token {
        T::Bang => UnaryOp::Not,
        T::Tilde => UnaryOp::BitNot,
        T::BoolCast => UnaryOp::ToBool,
        T::IntCast => UnaryOp::ToInt,
        T::FloatCast => UnaryOp::ToFloat,
        T::StringCast => UnaryOp::ToString,
        T::ArrayCast => UnaryOp::ToArray,
        T::ObjectCast => UnaryOp::ToObject,
        _ => return None,
    })
}

/// A guess, which only messages depend on.
fn is_built_in_constant(node: Node<'_>) -> bool {
    let name = last_segment(node.unparenthesized().text());
    matches!(name, b"INF" | b"NAN" | [b'E' | b'M', b'_', ..]) || name.starts_with(b"PHP_")
}

/// The truth of an operand that settles `&&` or `||` at once.
fn deciding_truth(operator: T) -> Option<bool> {
    match operator {
        T::BooleanAnd | T::And => Some(false),
        T::BooleanOr | T::Or => Some(true),
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    pub(crate) fn check_cast(&mut self, operator: Node<'a>) {
        let kind = operator.token_kind();
        if kind == T::UnsetCast {
            return self.error(Code::Expression, operator, "The (unset) cast is no longer supported", &[]);
        }
        if let [b'(', word @ .., b')'] = operator.text()
            && !word.trim_ascii().eq_ignore_ascii_case(kind.spelling().trim_matches(['(', ')']).as_bytes())
        {
            let template = "Non-canonical cast ({}) is deprecated, use the {} cast instead";
            self.deprecated(
                Code::DeprecatedSyntax,
                operator,
                template,
                &[&word.trim_ascii().to_ascii_lowercase(), kind.spelling().as_bytes()],
            );
        }
    }

    pub(super) fn unary(&mut self, operator: Node<'a>, operand: Node<'a>) -> Value {
        self.check_cast(operator);
        let value = self.value(operand);
        match unary_operator(operator.token_kind()) {
            Some(op) => self.apply_unary(op, value),
            None => {
                let sign = if operator.token_kind() == T::Minus { -1 } else { 1 };
                self.apply_binary(BinaryOp::Multiply, value, Value::Literal(Literal::Int(sign)))
            }
        }
    }

    pub(super) fn apply_unary(&mut self, op: UnaryOp, value: Value) -> Value {
        if let Value::Literal(literal) = &value
            && let Some(folded) = fold::unary(op, literal)
        {
            return Value::Literal(folded);
        }
        let value = self.code.operand(value);
        self.code.produce(|result| I::Unary { op, result, value }).into()
    }

    fn apply_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        if let (Value::Literal(left), Value::Literal(right)) = (&left, &right)
            && let Some(folded) = fold::binary(op, left, right)
        {
            return Value::Literal(folded);
        }
        let (left, right) = (self.code.operand(left), self.code.operand(right));
        self.code.produce(|result| I::Binary { op, result, left, right }).into()
    }

    pub(super) fn binary(
        &mut self,
        node: Node<'a>,
        operator: T,
        first: Node<'a>,
        rest: Operations<'a>,
        is_used: bool,
    ) -> Value {
        if let Some(deciding) = deciding_truth(operator) {
            return self.logical(node, deciding, is_used);
        }
        match operator {
            T::Dot => return self.concatenation(first, rest),
            T::Coalesce => return self.coalesce(first, rest),
            T::Pipe => return self.pipe(first, rest, is_used),
            _ => {}
        }
        let mut left = self.value(first);
        let mut left_node = Some(first);
        for (operator, right_node) in rest {
            let right = self.value(right_node);
            let commutes = matches!(
                binary_operator(operator),
                BinaryOp::Multiply | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor
            );
            let is_swapped = matches!(operator, T::Greater | T::GreaterOrEqual)
                || commutes && self.rank(&left, left_node) < self.rank(&right, Some(right_node));
            left_node = None;
            let (first, second) = if is_swapped { (right, left) } else { (left, right) };
            left = self.apply_binary(binary_operator(operator), first, second);
        }
        left
    }

    /// PHP puts the operand of higher rank first where their order makes no difference, which its messages then show.
    fn rank(&self, value: &Value, node: Option<Node<'a>>) -> u8 {
        let is_call = |node: Node<'a>| match shape(node) {
            Shape::FunctionCall => {
                let Chain { base, suffixes } = Chain::of(node);
                !(suffixes.len() == 1 && base.token_kind().is_name() && self.is_intrinsic_operator(base, suffixes[0]))
            }
            shape => matches!(shape, Shape::MethodCall | Shape::NullsafeCall) || node.unparenthesized().is(N::New),
        };
        match value {
            Value::Literal(_) => 0,
            Value::Operand(Operand::Cv(_)) => 3,
            Value::Operand(_) => match node.map(|node| node.unparenthesized().expression()) {
                // PHP knows a built-in constant while it compiles.
                Some(E::Name) if node.is_some_and(is_built_in_constant) => 0,
                Some(E::Prefix { operator, operand }) if operator.token_kind() == T::At => {
                    self.rank(value, Some(operand))
                }
                _ => 1 + u8::from(node.is_some_and(is_call)),
            },
        }
    }

    // $a && $b    $a or $b
    fn logical(&mut self, node: Node<'a>, deciding: bool, is_used: bool) -> Value {
        let decided = self.code.label();
        let Some(last) = self.branch_on_all_but_last(node, deciding, decided) else {
            self.code.bind(decided);
            return Value::Literal(Literal::Bool(deciding));
        };
        if !is_used {
            if shape(last) == Shape::Other {
                self.effects(last);
            } else {
                // To `#[NoDiscard]` and for an undefined variable, this is a use.
                let value = self.value(last);
                self.code.free(value);
            }
            self.code.bind(decided);
            return Value::NULL;
        }
        let mut value = self.value(last);
        if !self.is_boolean(last) {
            value = self.apply_unary(UnaryOp::ToBool, value);
        }
        self.join_with_bool(value, decided, deciding)
    }

    /// Gives `value`, or `outcome` on the paths that jump to `decided`.
    pub(super) fn join_with_bool(&mut self, value: Value, decided: Target, outcome: bool) -> Value {
        let (result, end) = (self.code.in_temporary(value), self.code.label());
        self.code.jump(end);
        self.code.bind(decided);
        self.code.move_to(result, Value::Literal(Literal::Bool(outcome)));
        self.code.bind(end);
        result.into()
    }

    /// Whether the expression can only give `true` or `false`.
    pub(crate) fn is_boolean(&self, node: Node<'a>) -> bool {
        use opline_syntax::Precedence as P;
        match node.unparenthesized().expression() {
            E::Instanceof { .. } | E::Isset(_) | E::Empty(_) => true,
            E::Prefix { operator, .. } => matches!(operator.token_kind(), T::Bang | T::BoolCast),
            E::Binary { operator, .. } => {
                let is_comparison = matches!(P::of_infix(operator), P::Equality | P::Comparison);
                (is_comparison && operator != T::Spaceship) || deciding_truth(operator).is_some()
            }
            _ => false,
        }
    }

    /// Gives the last operand, or None if a leading literal decides all. PHP then does not compile the rest, so an
    /// error there goes unseen.
    fn branch_on_all_but_last(&mut self, node: Node<'a>, when: bool, target: Target) -> Option<Node<'a>> {
        let mut operands = node.operands();
        let mut last = operands.next()?;
        if self.literal_truth(last) == Some(when) {
            return None;
        }
        for next in operands {
            self.branch(std::mem::replace(&mut last, next), when, target);
        }
        Some(last)
    }

    fn literal_truth(&mut self, node: Node<'a>) -> Option<bool> {
        let node = node.unparenthesized();
        let literal = match node.token_kind() {
            T::Integer | T::Float => self.scalar(node),
            T::Identifier => special_constant(node.text())?,
            _ => return None,
        };
        Some(fold::is_true(&literal))
    }

    /// Jumps to `target` when the truth of `condition` is `when`. Logical operators become jumps alone.
    pub(crate) fn branch(&mut self, condition: Node<'a>, when: bool, target: Target) {
        let condition = condition.unparenthesized();
        let deciding = match condition.expression() {
            E::Prefix { operator, operand } if operator.token_kind() == T::Bang => {
                return self.branch(operand, !when, target);
            }
            E::Binary { operator, .. } => deciding_truth(operator),
            _ => None,
        };
        let Some(deciding) = deciding else {
            let value = self.value(condition);
            return self.branch_on_value(value, when, target);
        };
        let decided = if deciding == when { target } else { self.code.label() };
        match self.branch_on_all_but_last(condition, deciding, decided) {
            Some(last) => self.branch(last, when, target),
            None => self.code.jump(decided),
        }
        if deciding != when {
            self.code.bind(decided);
        }
    }

    pub(super) fn branch_on_value(&mut self, value: Value, when: bool, target: Target) {
        match value {
            Value::Literal(literal) if fold::is_true(&literal) == when => self.code.jump(target),
            Value::Literal(_) => {}
            Value::Operand(condition) => self.code.emit(I::Branch { when, condition, target }),
        }
    }

    // $a ?? $b ?? $c
    fn coalesce(&mut self, first: Node<'a>, rest: Operations<'a>) -> Value {
        let (result, end) = (self.code.temporary(), self.code.label());
        let mut last = first;
        for (_, next) in rest {
            let value = self.read_quietly(std::mem::replace(&mut last, next));
            let value = self.code.operand(value);
            self.code.emit(I::Coalesce { result: ResultOnJump(result), value, target: end });
        }
        let value = self.value(last);
        self.code.move_to(result, value);
        self.code.bind(end);
        result.into()
    }

    pub(crate) fn check_nested_ternary(&mut self, node: Node<'a>, condition: Node<'a>, is_short: bool) {
        if !condition.is(N::Ternary) {
            return;
        }
        let is_inner_short = matches!(condition.expression(), E::Ternary { then: None, .. });
        let forms: [&[u8]; 3] = match (is_inner_short, is_short) {
            (false, false) => [b"a ? b : c ? d : e", b"(a ? b : c) ? d : e", b"a ? b : (c ? d : e)"],
            (false, true) => [b"a ? b : c ?: d", b"(a ? b : c) ?: d", b"a ? b : (c ?: d)"],
            (true, false) => [b"a ?: b ? c : d", b"(a ?: b) ? c : d", b"a ?: (b ? c : d)"],
            (true, true) => return,
        };
        self.error(Code::Expression, node, "Unparenthesized `{}` is not supported. Use either `{}` or `{}`", &forms);
    }

    pub(super) fn ternary(
        &mut self,
        node: Node<'a>,
        condition: Node<'a>,
        then: Option<Node<'a>>,
        otherwise: Node<'a>,
    ) -> Value {
        self.check_nested_ternary(node, condition, then.is_none());
        let end = self.code.label();
        let result = if let Some(then) = then {
            let on_false = self.code.label();
            self.branch(condition, false, on_false);
            let value = self.value(then);
            let result = self.code.in_temporary(value);
            self.code.jump(end);
            self.code.bind(on_false);
            result
        } else {
            let value = self.operand(condition);
            self.code.produce(|result| I::JumpIfTruthy { result: ResultOnJump(result), value, target: end })
        };
        let value = self.value(otherwise);
        self.code.move_to(result, value);
        self.code.bind(end);
        result.into()
    }
}
