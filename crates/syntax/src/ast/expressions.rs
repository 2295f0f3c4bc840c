//! Views of expressions.

use super::is_ampersand;
use crate::literal::{self, Unescaped};
use crate::{Children, Kind, Node, NodeKind as N, Operands, TokenKind as T};

#[derive(Clone)]
pub enum Expression<'a> {
    /// `$a`, by its name without the dollar.
    Variable(&'a [u8]),
    /// `$$a` or `${…}`, with the expression that gives the name.
    DynamicVariable(Node<'a>),
    Integer,
    Float,
    /// A quoted string with nothing interpolated.
    String,
    /// The unquoted key in `"$a[key]"`.
    BareKey,
    /// A name: of a constant, or of a function or class at the head of a chain.
    Name,
    MagicConstant(T),
    Parenthesized(Node<'a>),
    /// `[…]`, `array(…)` or `list(…)`. See [`Node::array_item`].
    Array {
        opener: T,
        items: Operands<'a>,
    },
    /// A string with interpolation, a heredoc or a command. The parts are `StringContent` tokens and expressions.
    Template {
        opener: Node<'a>,
        parts: Operands<'a>,
    },
    /// `{$a}`, `${a}` or `${…}` in a template. In the last form, `inner` gives the variable's name.
    Interpolation {
        has_dollar: bool,
        is_dynamic: bool,
        inner: Node<'a>,
    },
    /// An operator, cast or keyword before its operand: `-`, `++`, `(int)`, `print`, `clone`, `throw`, `include`.
    Prefix {
        operator: Node<'a>,
        operand: Node<'a>,
    },
    Postfix {
        operator: T,
        operand: Node<'a>,
    },
    /// Operands joined by operators of one precedence, of which `operator` is the first.
    Binary {
        operator: T,
        first: Node<'a>,
        rest: Operations<'a>,
    },
    Instanceof {
        value: Node<'a>,
        class: Node<'a>,
    },
    Ternary {
        condition: Node<'a>,
        then: Option<Node<'a>>,
        otherwise: Node<'a>,
    },
    Assignment {
        target: Node<'a>,
        operator: T,
        by_reference: bool,
        value: Node<'a>,
    },
    /// `class` is a name, an expression or a `Class` node.
    New {
        class: Node<'a>,
        arguments: Option<Node<'a>>,
    },
    /// See [`Node::function`].
    Closure,
    /// See [`Node::match_arm`].
    Match {
        subject: Node<'a>,
        arms: Operands<'a>,
    },
    Isset(Operands<'a>),
    Empty(Node<'a>),
    Eval(Node<'a>),
    /// `exit`, or `clone` with an argument list.
    KeywordCall {
        keyword: T,
        arguments: Option<Node<'a>>,
    },
    Yield {
        key: Option<Node<'a>>,
        value: Option<Node<'a>>,
    },
    /// See [`Node::suffix`].
    Chain {
        base: Node<'a>,
        suffixes: Operands<'a>,
    },
    /// The node is no expression.
    Error,
}

/// The operators of a binary expression, each with the operand after it.
#[derive(Clone)]
pub struct Operations<'a>(Children<'a>);

impl<'a> Iterator for Operations<'a> {
    type Item = (T, Node<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?.token_kind(), self.0.next()?))
    }
}

/// One step of a chain. A member's name is an `Identifier` token or else an expression.
#[derive(Clone, Copy)]
pub enum Suffix<'a> {
    Index(Option<Node<'a>>),
    Property {
        is_nullsafe: bool,
        name: Node<'a>,
    },
    MethodCall {
        is_nullsafe: bool,
        name: Node<'a>,
        arguments: Node<'a>,
    },
    /// `variable` is a `Variable` token or a `DynamicVariable`.
    StaticProperty {
        variable: Node<'a>,
    },
    ClassConstant {
        name: Node<'a>,
    },
    StaticCall {
        name: Node<'a>,
        arguments: Node<'a>,
    },
    Call {
        arguments: Node<'a>,
    },
}

#[derive(Clone, Copy, Default)]
pub struct ArrayItem<'a> {
    pub key: Option<Node<'a>>,
    /// Absent for a hole, as in `[, $a]`.
    pub value: Option<Node<'a>>,
    pub by_reference: bool,
    pub is_spread: bool,
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub name: Option<Node<'a>>,
    pub is_spread: bool,
    pub value: Node<'a>,
}

#[derive(Clone)]
pub struct MatchArm<'a> {
    /// Absent for `default`.
    pub conditions: Option<Operands<'a>>,
    pub result: Node<'a>,
}

impl<'a> Node<'a> {
    pub fn expression(self) -> Expression<'a> {
        let kind = match self.kind() {
            Kind::Node(kind) => kind,
            Kind::Token(T::Variable) => return Expression::Variable(&self.text()[1..]),
            Kind::Token(T::StringVariableName) => return Expression::Variable(self.text()),
            Kind::Token(T::Integer) => return Expression::Integer,
            Kind::Token(T::Float) => return Expression::Float,
            Kind::Token(T::ConstantString) => return Expression::String,
            Kind::Token(kind) if kind.is_name() => return Expression::Name,
            Kind::Token(kind) if kind.is_magic_constant() => return Expression::MagicConstant(kind),
            Kind::Token(_) => return Expression::Error,
        };
        let mut children = self.children();
        let first = self.or_error(children.next());
        let mut next = || self.or_error(children.next());
        match kind {
            N::Chain => Expression::Chain { base: first, suffixes: children.operands() },
            N::DynamicVariable => Expression::DynamicVariable(self.inner()),
            N::BareKey => Expression::BareKey,
            N::Parenthesized | N::Braced => Expression::Parenthesized(next()),
            N::Array => Expression::Array { opener: first.token_kind(), items: children.operands() },
            N::Template => Expression::Template { opener: first, parts: children.operands() },
            N::Interpolation => {
                let (has_dollar, inner) = (first.token_kind() == T::DollarOpenBrace, next());
                let head = if inner.is(N::Chain) { inner.inner() } else { inner };
                let is_dynamic = has_dollar && head.token_kind() != T::StringVariableName;
                Expression::Interpolation { has_dollar, is_dynamic, inner }
            }
            N::Prefix => Expression::Prefix { operator: first, operand: next() },
            N::Postfix => Expression::Postfix { operator: next().token_kind(), operand: first },
            N::Binary => {
                let operator = self.or_error(children.clone().next()).token_kind();
                Expression::Binary { operator, first, rest: Operations(children) }
            }
            N::Instanceof => Expression::Instanceof { value: first, class: self.or_error(children.nth(1)) },
            N::Ternary => {
                let mut branches = children.operands();
                let (second, third) = (branches.next(), branches.next());
                Expression::Ternary {
                    condition: first,
                    then: third.and(second),
                    otherwise: self.or_error(third.or(second)),
                }
            }
            N::Assignment => {
                let (operator, value) = (next().token_kind(), next());
                let by_reference = is_ampersand(value);
                Expression::Assignment {
                    target: first,
                    operator,
                    by_reference,
                    value: if by_reference { next() } else { value },
                }
            }
            N::New => {
                let class = next();
                let arguments = if class.is(N::Class) { class.child(N::Arguments) } else { children.next() };
                Expression::New { class, arguments }
            }
            N::Closure => Expression::Closure,
            N::Match => {
                let mut arms = children.operands();
                Expression::Match { subject: self.or_error(arms.next()), arms }
            }
            N::Isset => Expression::Isset(children.operands()),
            N::Empty => Expression::Empty(self.inner()),
            N::Eval => Expression::Eval(self.inner()),
            N::KeywordCall => Expression::KeywordCall { keyword: first.token_kind(), arguments: children.next() },
            N::Yield => {
                let mut operands = children.operands();
                let (first, second) = (operands.next(), operands.next());
                Expression::Yield { key: second.and(first), value: second.or(first) }
            }
            _ => Expression::Error,
        }
    }

    /// The expression inside any parentheses or braces.
    #[inline]
    pub fn unparenthesized(mut self) -> Node<'a> {
        while self.is(N::Parenthesized) || self.is(N::Braced) {
            self = self.inner();
        }
        self
    }

    /// The value of `part`, a `StringContent` token of this template.
    pub fn template_text(self, opener: Node<'a>, part: Node<'a>) -> Unescaped<'a> {
        if opener.token_kind() != T::HeredocStart {
            return literal::unescape(part.text(), opener.text().last().copied()).unwrap_or_default();
        }
        let last_line = self.text().rsplit(|byte| matches!(byte, b'\r' | b'\n')).next().unwrap_or_default();
        let is_first = part.start() == opener.span().end;
        let is_last = part.span().end == self.span().end - last_line.len();
        let text = literal::dedent(part.text(), literal::heredoc_indentation(last_line), is_first, is_last)
            .unwrap_or_default();
        if opener.text().contains(&b'\'') {
            return Unescaped { value: text, overflowing_escapes: Vec::new() };
        }
        let Unescaped { value, overflowing_escapes } = literal::unescape(&text, None).unwrap_or_default();
        Unescaped { value: value.into_owned().into(), overflowing_escapes }
    }

    pub fn suffix(self) -> Suffix<'a> {
        let mut children = self.children();
        let is_nullsafe = children.next().is_some_and(|operator| operator.token_kind() == T::NullsafeArrow);
        let mut next = || self.or_error(children.next());
        match self.kind() {
            Kind::Node(N::Index) => Suffix::Index(children.operands().next()),
            Kind::Node(N::PropertyAccess) => Suffix::Property { is_nullsafe, name: next() },
            Kind::Node(N::MethodCall) => Suffix::MethodCall { is_nullsafe, name: next(), arguments: next() },
            Kind::Node(N::StaticProperty) => Suffix::StaticProperty { variable: next() },
            Kind::Node(N::ClassConstant) => Suffix::ClassConstant { name: next() },
            Kind::Node(N::StaticCall) => Suffix::StaticCall { name: next(), arguments: next() },
            _ => Suffix::Call { arguments: self },
        }
    }

    pub fn array_item(self) -> ArrayItem<'a> {
        if !self.is(N::ArrayItem) {
            return ArrayItem { value: Some(self), ..ArrayItem::default() };
        }
        let mut item = ArrayItem::default();
        for child in self.children() {
            match child.token_kind() {
                T::DoubleArrow => item.key = item.value,
                T::Ellipsis => item.is_spread = true,
                T::Ampersand | T::AmpersandBeforeVariable => item.by_reference = true,
                _ => item.value = Some(child),
            }
        }
        item
    }

    /// Whether this `Arguments` node is `(...)`, which makes a closure in place of a call.
    pub fn is_callable_conversion(self) -> bool {
        self.children().nth(1).is_some_and(|child| child.token_kind() == T::Ellipsis)
    }

    /// Decodes one operand of an `Arguments` node.
    #[inline]
    pub fn argument(self) -> Argument<'a> {
        match self.kind() {
            Kind::Node(N::Spread) => Argument { name: None, is_spread: true, value: self.inner() },
            Kind::Node(N::NamedArgument) => {
                let mut operands = self.operands();
                Argument { name: operands.next(), is_spread: false, value: self.or_error(operands.next()) }
            }
            _ => Argument { name: None, is_spread: false, value: self },
        }
    }

    pub fn match_arm(self) -> MatchArm<'a> {
        let conditions = self.children().next().filter(|first| first.is(N::ExpressionList)).map(Node::operands);
        MatchArm { conditions, result: self.or_error(self.operands().last()) }
    }
}
