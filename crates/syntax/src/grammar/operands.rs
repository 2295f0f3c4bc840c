//! Variables, literals and the chains of `[]`, `->`, `::` and `()` that follow them.

use opline_lexer::TokenKind as T;

use super::expressions::{self, expression, starts_expression};
use super::{class_name, classes, comma_list, member_name, strings};
use crate::NodeKind as N;
use crate::parser::{Mark, Parser};

/// What PHP expects where a variable could go on but must otherwise end.
pub(super) const AFTER_VARIABLE: &str = r#""->" or "?->" or "[""#;

/// What the grammar lets follow an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Takes any suffix, and can be assigned to. Calls count: the compiler refuses those.
    Variable,
    /// Takes any suffix, and can be destructured into.
    ShortArray,
    /// Takes any suffix.
    Value,
    /// Takes `[` and `->`.
    MagicConstant,
    /// Must be destructured into.
    List,
    /// A `new` with no arguments, which takes nothing.
    BareNew,
    /// Takes nothing.
    Closed,
}

pub(super) fn variable(p: &mut Parser<'_>) {
    if matches!(p.current, T::Integer | T::Float | T::Backtick | T::HeredocStart | T::List) {
        p.unexpected("");
    }
    match operand(p) {
        Shape::Variable => {}
        Shape::BareNew => p.expect(T::OpenParen),
        Shape::MagicConstant | Shape::Closed | Shape::List => p.unexpected(""),
        Shape::ShortArray | Shape::Value => p.unexpected(AFTER_VARIABLE),
    }
}

pub(super) fn operand(p: &mut Parser<'_>) -> Shape {
    let mark = p.open();
    let mut shape = primary(p);
    let mut is_chain = false;
    loop {
        shape = match (shape, p.current) {
            (Shape::List | Shape::BareNew | Shape::Closed, _)
            | (Shape::MagicConstant, T::DoubleColon | T::OpenParen) => break,
            (_, T::OpenBracket) => index(p),
            (_, T::Arrow | T::NullsafeArrow) => instance_member(p, true),
            (_, T::DoubleColon) => static_member(p),
            (_, T::OpenParen) => {
                arguments(p);
                Shape::Variable
            }
            _ => break,
        };
        is_chain = true;
    }
    if is_chain {
        p.close(mark, N::Chain);
    }
    shape
}

fn primary(p: &mut Parser<'_>) -> Shape {
    match p.current {
        T::Variable | T::Dollar => {
            simple_variable(p);
            return Shape::Variable;
        }
        T::Identifier | T::QualifiedName | T::FullyQualifiedName | T::RelativeName => p.bump(),
        T::ConstantString => strings::constant_string(p),
        T::Integer | T::Float => {
            strings::number(p);
            return Shape::Closed;
        }
        T::OpenParen => parenthesized(p),
        kind @ (T::OpenBracket | T::Array | T::List) => {
            let outer = p.descend();
            expressions::array(p);
            p.ascend(outer);
            return match kind {
                T::OpenBracket => Shape::ShortArray,
                T::List => Shape::List,
                _ => Shape::Value,
            };
        }
        T::DoubleQuote => strings::template(p),
        T::Backtick | T::HeredocStart => {
            strings::template(p);
            return Shape::Closed;
        }
        T::New => return new(p),
        kind @ (T::Static | T::Readonly) => {
            p.bump_as(T::Identifier);
            let required = if kind == T::Static { T::DoubleColon } else { T::OpenParen };
            if !p.at(required) {
                p.expect(required);
            }
        }
        kind if kind.is_magic_constant() => {
            p.bump();
            return Shape::MagicConstant;
        }
        _ => p.unexpected(""),
    }
    Shape::Value
}

fn parenthesized(p: &mut Parser<'_>) {
    enclosed(p, T::CloseParen, N::Parenthesized);
}

fn enclosed(p: &mut Parser<'_>, closer: T, kind: N) {
    let mark = p.open();
    p.bump();
    expression(p);
    p.expect_or(closer, "");
    p.close(mark, kind);
}

// $a    $$a    ${'a'}
pub(super) fn simple_variable(p: &mut Parser<'_>) {
    if p.eat(T::Variable) {
        return;
    }
    let outer = p.descend();
    let mark = p.open();
    p.expect_or(T::Dollar, r#"variable or "$""#);
    match p.current {
        T::Variable | T::Dollar => simple_variable(p),
        T::OpenBrace => {
            p.bump();
            expression(p);
            p.expect_or(T::CloseBrace, "");
        }
        _ => p.unexpected(r#"variable or "{" or "$""#),
    }
    p.close(mark, N::DynamicVariable);
    p.ascend(outer);
}

// [0]    []
fn index(p: &mut Parser<'_>) -> Shape {
    let mark = p.open();
    p.bump();
    if starts_expression(p.current) {
        expression(p);
    }
    p.expect(T::CloseBracket);
    p.close(mark, N::Index);
    Shape::Variable
}

// ->a    ?->$a    ->{'a'}(1)
fn instance_member(p: &mut Parser<'_>, may_call: bool) -> Shape {
    let mark = p.open();
    p.bump();
    match p.current {
        T::Identifier => p.bump(),
        T::Variable | T::Dollar => simple_variable(p),
        T::OpenBrace => enclosed(p, T::CloseBrace, N::Braced),
        _ => p.unexpected(r#"identifier or variable or "{" or "$""#),
    }
    if may_call && p.at(T::OpenParen) {
        return call(p, mark, N::MethodCall);
    }
    p.close(mark, N::PropertyAccess);
    Shape::Variable
}

// ::$a    ::A    ::{'A'}    ::a(1)
fn static_member(p: &mut Parser<'_>) -> Shape {
    let mark = p.open();
    p.bump();
    let is_property = matches!(p.current, T::Variable | T::Dollar);
    match p.current {
        _ if is_property => simple_variable(p),
        T::OpenBrace => enclosed(p, T::CloseBrace, N::Braced),
        _ => member_name(p),
    }
    if p.at(T::OpenParen) {
        return call(p, mark, N::StaticCall);
    }
    p.close(mark, if is_property { N::StaticProperty } else { N::ClassConstant });
    if is_property { Shape::Variable } else { Shape::Value }
}

fn call(p: &mut Parser<'_>, mark: Mark, kind: N) -> Shape {
    arguments(p);
    p.close(mark, kind);
    Shape::Variable
}

// (1, ...$a, b: 2)    (...)
pub(super) fn arguments(p: &mut Parser<'_>) {
    let mark = p.open();
    p.bump();
    if p.at(T::Ellipsis) && p.peek() == T::CloseParen {
        p.bump();
    } else if !p.at(T::CloseParen) {
        argument(p);
        if p.eat(T::Comma) {
            comma_list(p, |kind| kind == T::Ellipsis || kind.is_member_name() || starts_expression(kind), argument);
        }
    }
    p.expect(T::CloseParen);
    p.close(mark, N::Arguments);
}

fn argument(p: &mut Parser<'_>) {
    let mark = p.open();
    let kind = if p.eat(T::Ellipsis) {
        N::Spread
    } else if p.current.is_member_name() && (p.peek() == T::Colon || !starts_expression(p.current)) {
        member_name(p);
        p.expect(T::Colon);
        N::NamedArgument
    } else {
        return expression(p);
    };
    expression(p);
    p.close(mark, kind);
}

// new A    new $a->b(1)    new class(1) extends A { }
fn new(p: &mut Parser<'_>) -> Shape {
    let mark = p.open();
    p.bump();
    let mut shape = Shape::Value;
    if matches!(p.current, T::Class | T::Attribute | T::Readonly | T::Final | T::Abstract) {
        classes::anonymous(p);
    } else {
        class_reference(p, r#""class""#);
        if p.at(T::OpenParen) { arguments(p) } else { shape = Shape::BareNew }
    }
    p.close(mark, N::New);
    shape
}

// A    ($a . 'B')    $a[0]->b    A::$b
pub(super) fn class_reference(p: &mut Parser<'_>, expected: &str) {
    let mark = p.open();
    match p.current {
        T::OpenParen => return parenthesized(p),
        T::Variable | T::Dollar => simple_variable(p),
        kind if kind.is_name() || kind == T::Static => {
            class_name(p);
            if !p.at(T::DoubleColon) {
                return;
            }
        }
        _ => return p.unexpected(expected),
    }
    let is_chain = matches!(p.current, T::OpenBracket | T::Arrow | T::NullsafeArrow | T::DoubleColon);
    loop {
        match p.current {
            T::OpenBracket => drop(index(p)),
            T::Arrow | T::NullsafeArrow => drop(instance_member(p, false)),
            T::DoubleColon => {
                let property = p.open();
                p.bump();
                simple_variable(p);
                p.close(property, N::StaticProperty);
            }
            _ => break,
        }
    }
    if is_chain {
        p.close(mark, N::Chain);
    }
}
