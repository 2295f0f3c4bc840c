//! Classes, interfaces, traits and enums, and their members.

use opline_lexer::TokenKind as T;

use super::expressions::expression;
use super::functions::{self, attributes};
use super::statements::block;
use super::{COMMA_OR_SEMICOLON, class_name, eat_ampersand, member_name, operands, separated};
use crate::NodeKind as N;
use crate::parser::{Level, Mark, Parser};

// final class A extends B implements C { }    enum A: int { }
pub(super) fn declaration(p: &mut Parser<'_>, mark: Mark) {
    let keyword = p.current;
    if matches!(keyword, T::Interface | T::Trait | T::Enum) {
        p.bump()
    } else {
        class_keyword(p)
    }
    p.expect(T::Identifier);
    match keyword {
        T::Interface => class_list(p, T::Extends, N::Implements),
        T::Trait => {}
        T::Enum => {
            functions::return_type(p);
            class_list(p, T::Implements, N::Implements);
        }
        _ => ancestors(p),
    }
    members(p, mark);
}

// class(1) extends A { }
pub(super) fn anonymous(p: &mut Parser<'_>) {
    let outer = p.descend();
    let mark = p.open();
    attributes(p);
    class_keyword(p);
    if p.at(T::OpenParen) {
        operands::arguments(p);
    }
    ancestors(p);
    members(p, mark);
    p.ascend(outer);
}

fn class_keyword(p: &mut Parser<'_>) {
    while matches!(p.current, T::Abstract | T::Final | T::Readonly) {
        p.bump();
    }
    p.expect_or(T::Class, r#""abstract" or "final" or "readonly" or "class""#);
}

fn ancestors(p: &mut Parser<'_>) {
    let mark = p.open();
    if p.eat(T::Extends) {
        class_name(p);
        p.close(mark, N::Extends);
    }
    class_list(p, T::Implements, N::Implements);
}

fn class_list(p: &mut Parser<'_>, keyword: T, kind: N) {
    let mark = p.open();
    if p.eat(keyword) {
        separated(p, T::Comma, class_name);
        p.close(mark, kind);
    }
}

fn members(p: &mut Parser<'_>, class: Mark) {
    p.claim_doc_comment(class);
    let mark = p.open();
    p.expect(T::OpenBrace);
    p.recovering_list(Level::Members, |kind| kind == T::CloseBrace, member);
    p.expect_or(T::CloseBrace, r#""function""#);
    p.close(mark, N::Members);
    p.close(class, N::Class);
}

/// Says whether there were any.
pub(super) fn modifiers(p: &mut Parser<'_>) -> bool {
    let has_any = p.current.is_modifier();
    while p.current.is_modifier() {
        p.bump();
    }
    has_any
}

fn member(p: &mut Parser<'_>) {
    let mark = p.open();
    let kind = if p.at(T::Use) {
        trait_use(p)
    } else {
        attributes(p);
        let has_modifiers = modifiers(p);
        match p.current {
            T::Function => method(p, mark),
            T::Const => constants(p),
            _ if has_modifiers => properties(p),
            T::Var => {
                p.bump();
                properties(p)
            }
            T::Case => enum_case(p, mark),
            _ => return p.expect(T::Function),
        }
    };
    p.close(mark, kind);
}

// function &a($b): int;
fn method(p: &mut Parser<'_>, mark: Mark) -> N {
    p.bump();
    eat_ampersand(p);
    member_name(p);
    p.claim_doc_comment(mark);
    functions::parameters(p);
    functions::return_type(p);
    if p.at(T::OpenBrace) {
        block(p)
    } else {
        p.expect_or(T::Semicolon, r#"";" or "{""#)
    }
    N::Function
}

// const int A = 1, B = 2;
fn constants(p: &mut Parser<'_>) -> N {
    p.bump();
    let starts_type =
        p.current.is_name() || matches!(p.current, T::Question | T::OpenParen | T::Array | T::Callable | T::Static);
    if starts_type && !(p.current.is_member_name() && p.peek() == T::Equal) {
        functions::type_expression(p, true);
    }
    separated(p, T::Comma, |p| {
        let mark = p.open();
        member_name(p);
        p.expect(T::Equal);
        expression(p);
        p.claim_doc_comment(mark);
        p.close(mark, N::Initializer);
    });
    p.expect_or(T::Semicolon, COMMA_OR_SEMICOLON);
    N::Constants
}

// int $a = 1, $b;    int $a { get => 1; }
fn properties(p: &mut Parser<'_>) -> N {
    functions::optional_type(p);
    let mut is_first = true;
    loop {
        let mark = p.open();
        p.expect(T::Variable);
        if p.eat(T::Equal) {
            expression(p);
        }
        p.claim_doc_comment(mark);
        let is_hooked = std::mem::take(&mut is_first) && p.at(T::OpenBrace);
        if is_hooked {
            hooks(p);
        }
        p.close(mark, N::Property);
        if is_hooked {
            return N::Properties;
        }
        if !p.eat(T::Comma) {
            p.expect_or(T::Semicolon, COMMA_OR_SEMICOLON);
            return N::Properties;
        }
    }
}

// { get; final set(int $a) { } }
pub(super) fn hooks(p: &mut Parser<'_>) {
    let outer = p.descend();
    let mark = p.open();
    p.bump();
    while !matches!(p.current, T::CloseBrace | T::End) {
        hook(p);
    }
    p.expect_or(T::CloseBrace, "identifier");
    p.close(mark, N::Hooks);
    p.ascend(outer);
}

fn hook(p: &mut Parser<'_>) {
    let mark = p.open();
    attributes(p);
    modifiers(p);
    eat_ampersand(p);
    p.expect(T::Identifier);
    p.claim_doc_comment(mark);
    if p.at(T::OpenParen) {
        functions::parameters(p);
    }
    if p.at(T::OpenBrace) {
        block(p);
    } else if p.eat(T::DoubleArrow) {
        expression(p);
        p.expect_or(T::Semicolon, "");
    } else {
        p.expect_or(T::Semicolon, r#""=>" or ";" or "{""#);
    }
    p.close(mark, N::Hook);
}

// case A = 1;
fn enum_case(p: &mut Parser<'_>, mark: Mark) -> N {
    p.bump();
    p.claim_doc_comment(mark);
    member_name(p);
    if p.eat(T::Equal) {
        expression(p);
    }
    p.expect(T::Semicolon);
    N::EnumCase
}

// use A, B { A::a insteadof B; b as private c; }
fn trait_use(p: &mut Parser<'_>) -> N {
    p.bump();
    separated(p, T::Comma, class_name);
    if !p.eat(T::Semicolon) {
        p.expect_or(T::OpenBrace, r#""," or ";" or "{""#);
        while !matches!(p.current, T::CloseBrace | T::End) {
            trait_rule(p);
        }
        p.expect_or(T::CloseBrace, "");
    }
    N::TraitUse
}

fn trait_rule(p: &mut Parser<'_>) {
    let mark = p.open();
    let names_trait = (p.current.is_name() || p.at(T::Static)) && p.peek() != T::As;
    if names_trait {
        class_name(p);
        p.expect(T::DoubleColon);
    }
    member_name(p);
    p.close(mark, N::MethodReference);
    let kind = if names_trait && p.eat(T::Insteadof) {
        separated(p, T::Comma, class_name);
        N::TraitPrecedence
    } else {
        p.expect(T::As);
        let has_modifier = p.current.is_modifier();
        if has_modifier {
            p.bump();
        }
        if !has_modifier || p.current.is_member_name() {
            member_name(p);
        }
        N::TraitAlias
    };
    p.expect(T::Semicolon);
    p.close(mark, kind);
}
