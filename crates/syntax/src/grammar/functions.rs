//! Functions, closures, parameters, types and attributes.

use opline_lexer::TokenKind as T;

use super::expressions::expression;
use super::statements::block;
use super::{class_name, classes, comma_list, eat_ampersand, operands};
use crate::NodeKind as N;
use crate::parser::{Mark, Parser};

// #[A, B(1)] #[C]
pub(super) fn attributes(p: &mut Parser<'_>) {
    while p.at(T::Attribute) {
        let group = p.open();
        p.bump();
        attribute(p);
        if p.eat(T::Comma) {
            comma_list(p, |kind| kind.is_name() || kind == T::Static, attribute);
        }
        p.expect(T::CloseBracket);
        p.close(group, N::AttributeGroup);
    }
}

fn attribute(p: &mut Parser<'_>) {
    let mark = p.open();
    class_name(p);
    if p.at(T::OpenParen) {
        operands::arguments(p);
    }
    p.close(mark, N::Attribute);
}

// function &a($b): int { }
pub(super) fn declaration(p: &mut Parser<'_>, mark: Mark) {
    p.bump();
    eat_ampersand(p);
    p.bump_as(T::Identifier);
    p.claim_doc_comment(mark);
    parameters(p);
    return_type(p);
    block(p);
    p.close(mark, N::Function);
}

// static function ($a) use (&$b): int { }    fn ($a) => $a
pub(super) fn closure(p: &mut Parser<'_>, mark: Mark) {
    let is_static = p.eat(T::Static);
    let is_arrow = p.eat(T::Fn);
    if !is_arrow {
        let expected = if is_static { r#""function" or "fn""# } else { r##""function" or "fn" or "static" or "#[""## };
        p.expect_or(T::Function, expected);
    }
    eat_ampersand(p);
    p.claim_doc_comment(mark);
    parameters(p);
    if !is_arrow && p.at(T::Use) {
        captures(p);
    }
    return_type(p);
    if is_arrow {
        p.expect(T::DoubleArrow);
        expression(p);
    } else {
        block(p);
    }
    p.close(mark, N::Closure);
}

// use ($a, &$b)
fn captures(p: &mut Parser<'_>) {
    let starts_capture = |kind| matches!(kind, T::Variable | T::Ampersand | T::AmpersandBeforeVariable);
    let mark = p.open();
    p.bump();
    p.expect(T::OpenParen);
    if !starts_capture(p.current) {
        p.unexpected(r#"variable or "&" or token "&""#);
    }
    comma_list(p, starts_capture, |p| {
        let capture = p.open();
        eat_ampersand(p);
        p.expect(T::Variable);
        p.close(capture, N::Capture);
    });
    p.expect(T::CloseParen);
    p.close(mark, N::Captures);
}

// (int $a, &...$b)
pub(super) fn parameters(p: &mut Parser<'_>) {
    let mark = p.open();
    p.expect(T::OpenParen);
    comma_list(p, |kind| kind != T::CloseParen, parameter);
    p.expect(T::CloseParen);
    p.close(mark, N::Parameters);
}

// #[A] private ?int $a = 1 { get => 1; }
fn parameter(p: &mut Parser<'_>) {
    let mark = p.open();
    attributes(p);
    classes::modifiers(p);
    optional_type(p);
    p.eat(T::AmpersandBeforeVariable);
    p.eat(T::Ellipsis);
    p.expect(T::Variable);
    p.claim_doc_comment(mark);
    if p.eat(T::Equal) {
        expression(p);
    }
    if p.at(T::OpenBrace) {
        classes::hooks(p);
    }
    p.close(mark, N::Parameter);
}

// : static
pub(super) fn return_type(p: &mut Parser<'_>) {
    if p.at(T::Colon) {
        let mark = p.open();
        p.bump();
        type_expression(p, true);
        p.close(mark, N::ReturnType);
    }
}

pub(super) fn optional_type(p: &mut Parser<'_>) {
    if p.current.is_name() || matches!(p.current, T::Question | T::OpenParen | T::Array | T::Callable) {
        type_expression(p, false);
    }
}

// ?A    A|B    A&B    (A&B)|null
pub(super) fn type_expression(p: &mut Parser<'_>, allows_static: bool) {
    let mark = p.open();
    if p.eat(T::Question) {
        named_type(p, allows_static);
        return p.close(mark, N::NullableType);
    }
    let is_group = p.at(T::OpenParen);
    union_member(p, allows_static);
    if is_group || p.at(T::Bar) {
        p.expect(T::Bar);
        union_member(p, allows_static);
        while p.eat(T::Bar) {
            union_member(p, allows_static);
        }
        p.close(mark, N::UnionType);
    } else if p.at(T::Ampersand) {
        intersection_rest(p, allows_static);
        p.close(mark, N::IntersectionType);
    }
}

fn union_member(p: &mut Parser<'_>, allows_static: bool) {
    let mark = p.open();
    let is_group = p.eat(T::OpenParen);
    named_type(p, allows_static);
    if is_group {
        if !p.at(T::Ampersand) {
            p.unexpected(r#"token "&""#);
        }
        intersection_rest(p, allows_static);
        p.expect_or(T::CloseParen, r#"token "&" or ")""#);
        p.close(mark, N::IntersectionType);
    }
}

fn intersection_rest(p: &mut Parser<'_>, allows_static: bool) {
    while p.eat(T::Ampersand) {
        named_type(p, allows_static);
    }
}

fn named_type(p: &mut Parser<'_>, allows_static: bool) {
    let mark = p.open();
    match p.current {
        T::Array | T::Callable => p.bump_as(T::Identifier),
        T::Static if !allows_static => p.unexpected(""),
        _ => class_name(p),
    }
    p.close(mark, N::NamedType);
}
