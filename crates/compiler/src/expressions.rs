//! Expressions: the dispatch, and the kinds that need only a few lines.

mod arrays;
mod assignments;
mod calls;
mod chains;
mod constants;
mod operators;
mod places;
mod static_members;
mod strings;

use opline_bytecode::{FunctionFlags, IncludeKind, Instruction as I, Literal, Operand, Region, RegionKind};
use opline_syntax::ast::Expression as E;
use opline_syntax::{Node, NodeKind as N, TokenKind as T};

pub(crate) use self::assignments::has_references;
pub(crate) use self::calls::ArgumentOrder;
pub(crate) use self::chains::{Chain, Purpose};
pub(crate) use self::constants::Constant;
pub(crate) use self::operators::{binary_operator, unary_operator};
pub(crate) use self::places::{bare_place, is_variable};
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::names::{is_superglobal, special_constant};
use crate::report::Code;

/// Whether compiling `node` is sure to emit nothing, so that a variable before it need not be read first.
fn is_inert(node: Node<'_>) -> bool {
    match node.token_kind() {
        T::Integer | T::Float | T::ConstantString | T::StringContent => true,
        T::Variable => !is_superglobal(&node.text()[1..]),
        T::Identifier => special_constant(node.text()).is_some(),
        _ => node.is(N::Array) && node.operands().next().is_none(),
    }
}

impl<'a> Compiler<'a> {
    #[inline]
    pub(crate) fn value(&mut self, node: Node<'a>) -> Value {
        self.expression(node, true)
    }

    pub(crate) fn operand(&mut self, node: Node<'a>) -> Operand {
        let value = self.value(node);
        self.code.operand(value)
    }

    /// Compiles an expression for its effects alone.
    pub(crate) fn effects(&mut self, node: Node<'a>) {
        let value = self.expression(node, false);
        self.discard(value);
    }

    /// A variable that is only named is not read.
    fn discard(&mut self, value: Value) {
        if !matches!(value, Value::Operand(Operand::Cv(_))) {
            self.code.free(value);
        }
    }

    /// Unless `is_used`, the result may be a stand-in, but must still be freed.
    fn expression(&mut self, node: Node<'a>, is_used: bool) -> Value {
        let outer = self.enter_extent(node);
        let value = self.expression_within_extent(node, is_used);
        self.code.extent = outer;
        value
    }

    #[inline(always)]
    fn expression_within_extent(&mut self, node: Node<'a>, is_used: bool) -> Value {
        self.locate(node);
        match node.expression() {
            E::Variable(_) | E::DynamicVariable(_) => self.read_variable(node, false),
            E::Chain { .. } => self.read_chain(node, if is_used { Purpose::Read } else { Purpose::Discard }),
            E::Integer | E::Float | E::String | E::BareKey => Value::Literal(self.scalar(node)),
            E::Name | E::MagicConstant(_) => self.fetch_constant(node),
            E::Parenthesized(inner) => self.expression(inner, is_used),
            E::Array { items, .. } => self.array(node, items),
            E::Template { opener, parts } => self.template(node, opener, parts),
            E::Interpolation { is_dynamic: true, .. } => self.read_variable(node, false),
            E::Interpolation { inner, .. } => self.value(inner),
            E::Prefix { operator, operand } => self.prefix(operator, operand, is_used),
            E::Postfix { operator, operand } => self.increment(operator, operand, true, is_used),
            E::Binary { operator, first, rest } => self.binary(node, operator, first, rest, is_used),
            E::Instanceof { value, class } => self.instance_of(value, class),
            E::Ternary { condition, then, otherwise } => self.ternary(node, condition, then, otherwise),
            E::Assignment { target, by_reference: true, value, .. } => {
                self.reference_assignment(target, value, is_used)
            }
            E::Assignment { target, operator, value, .. } => self.assignment(target, operator, value, is_used),
            E::New { class, arguments } => self.new_object(class, arguments),
            E::Closure => self.closure(node),
            E::Match { subject, arms } => self.match_expression(subject, arms),
            E::Isset(variables) => self.isset_all(variables),
            E::Empty(variable) => self.isset(variable, true),
            E::Eval(source) => self.include(IncludeKind::Eval, source),
            E::KeywordCall { keyword, arguments } => self.keyword_call(keyword, arguments),
            E::Yield { key, value } => self.yield_value(node, key, value, is_used),
            E::Error => Value::NULL,
        }
    }

    fn prefix(&mut self, operator: Node<'a>, operand: Node<'a>, is_used: bool) -> Value {
        match operator.token_kind() {
            kind @ (T::Increment | T::Decrement) => self.increment(kind, operand, false, is_used),
            T::At => self.silence(operand, is_used),
            T::VoidCast => self.value(operand),
            T::Include => self.include(IncludeKind::Include, operand),
            T::IncludeOnce => self.include(IncludeKind::IncludeOnce, operand),
            T::Require => self.include(IncludeKind::Require, operand),
            T::RequireOnce => self.include(IncludeKind::RequireOnce, operand),
            T::YieldFrom => self.yield_from(operator, operand, is_used),
            T::Print => {
                let value = self.operand(operand);
                self.code.emit(I::Echo { value });
                Value::Literal(Literal::Int(1))
            }
            T::Throw => {
                let exception = self.operand(operand);
                self.code.emit(I::Throw { exception });
                Value::NULL
            }
            T::Clone => {
                let object = self.operand(operand);
                self.code.produce(|result| I::Clone { result, object }).into()
            }
            _ => self.unary(operator, operand),
        }
    }

    fn include(&mut self, kind: IncludeKind, source: Node<'a>) -> Value {
        let source = self.operand(source);
        self.code.produce(|result| I::Include { kind, result, source }).into()
    }

    // @f()
    fn silence(&mut self, operand: Node<'a>, is_used: bool) -> Value {
        let level = self.code.produce(|result| I::BeginSilence { result });
        let start = self.code.position();
        let value = self.expression(operand, is_used);
        let value = self.code.snapshot(value);
        let end = self.code.position();
        if start < end {
            self.code.regions.push(Region { start, end, kind: RegionKind::Silence { level } });
        }
        self.code.emit(I::EndSilence { level: Operand::Tmp(level) });
        value
    }

    fn instance_of(&mut self, value: Node<'a>, class: Node<'a>) -> Value {
        let Value::Operand(value) = self.value(value) else { return Value::Literal(Literal::Bool(false)) };
        let class = self.class_reference(class);
        self.code.produce(|result| I::InstanceOf { result, value, class }).into()
    }

    fn check_yield(&mut self, node: Node<'a>) {
        if !self.function.flags.contains(FunctionFlags::GENERATOR) {
            self.error(Code::Expression, node, "The \"yield\" expression can only be used inside a function", &[]);
        }
    }

    fn yield_value(&mut self, node: Node<'a>, key: Option<Node<'a>>, value: Option<Node<'a>>, is_used: bool) -> Value {
        self.check_yield(node);
        let key = key.map(|key| self.operand(key));
        let value = value.map(|value| {
            let value =
                if self.function.returns_reference() { self.returned_reference(value) } else { self.value(value) };
            self.code.operand(value)
        });
        let result = self.code.temporary_if(is_used);
        self.code.emit(I::Yield { result, value, key });
        result.into()
    }

    fn yield_from(&mut self, keyword: Node<'a>, source: Node<'a>, is_used: bool) -> Value {
        self.check_yield(keyword);
        if self.function.returns_reference() {
            self.error(Code::Expression, keyword, "Cannot use \"yield from\" inside a by-reference generator", &[]);
        }
        let source = self.operand(source);
        let result = self.code.temporary_if(is_used);
        self.code.emit(I::YieldFrom { result, source });
        result.into()
    }
}
