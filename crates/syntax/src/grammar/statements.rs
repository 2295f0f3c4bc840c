//! Statements.

use opline_diagnostics::Severity;
use opline_lexer::TokenKind as T;

use super::expressions::{self, Precedence, expression, starts_expression};
use super::operands::{self, AFTER_VARIABLE};
use super::{COMMA_OR_SEMICOLON, class_name, classes, comma_list, eat_ampersand, functions, separated, top_level};
use crate::NodeKind as N;
use crate::parser::{Level, Mark, Parser};

pub(super) fn starts_statement(kind: T) -> bool {
    starts_expression(kind)
        || matches!(
            kind,
            T::OpenBrace
                | T::If
                | T::While
                | T::Do
                | T::For
                | T::Switch
                | T::Break
                | T::Continue
                | T::Return
                | T::Global
                | T::Echo
                | T::InlineHtml
                | T::Unset
                | T::Foreach
                | T::Declare
                | T::Semicolon
                | T::Try
                | T::Goto
                | T::VoidCast
                | T::Class
                | T::Abstract
                | T::Final
                | T::Trait
                | T::Interface
                | T::Enum
                | T::HaltCompiler
        )
}

/// A statement, or the declaration of a function or class.
pub(super) fn inner_statement(p: &mut Parser<'_>) {
    match p.current {
        T::HaltCompiler => {
            p.refuse(Severity::CompileError, "syntax", "__HALT_COMPILER() can only be used from the outermost scope");
        }
        T::Attribute | T::Function | T::Class | T::Abstract | T::Final | T::Trait | T::Interface | T::Enum => {
            let mark = p.open();
            functions::attributes(p);
            attributed_statement(p, mark);
        }
        T::Readonly if p.peek() != T::OpenParen => {
            let mark = p.open();
            attributed_statement(p, mark);
        }
        _ => statement(p),
    }
}

/// What may follow attributes at the start of a statement: a declaration, or an expression that opens with a closure.
pub(super) fn attributed_statement(p: &mut Parser<'_>, mark: Mark) {
    let outer = p.descend();
    let names_function = |p: &Parser<'_>| {
        matches!(p.upcoming().take(2).find(|&kind| kind != T::Ampersand), Some(T::Identifier | T::Readonly))
    };
    match p.current {
        T::Function if names_function(p) => functions::declaration(p, mark),
        T::Function | T::Fn | T::Static => {
            functions::closure(p, mark);
            expressions::operators(p, mark, Precedence::Lowest);
            p.expect_or(T::Semicolon, "");
            p.close(mark, N::ExpressionStatement);
        }
        T::Class | T::Abstract | T::Final | T::Readonly | T::Trait | T::Interface | T::Enum => {
            classes::declaration(p, mark)
        }
        _ => p.unexpected(""),
    }
    p.ascend(outer);
}

fn statement(p: &mut Parser<'_>) {
    if p.at(T::InlineHtml) {
        return p.bump();
    }
    let outer = p.descend();
    if p.at(T::OpenBrace) {
        block(p);
    } else {
        let mark = p.open();
        let kind = statement_contents(p);
        p.close(mark, kind);
    }
    p.ascend(outer);
}

fn statement_contents(p: &mut Parser<'_>) -> N {
    match p.current {
        T::If => if_statement(p),
        T::While => {
            condition(p);
            body(p, T::Endwhile);
            N::While
        }
        T::Do => {
            p.bump();
            statement(p);
            if p.at(T::While) {
                condition(p)
            } else {
                p.expect(T::While)
            }
            p.expect(T::Semicolon);
            N::DoWhile
        }
        T::For => for_statement(p),
        T::Foreach => foreach(p),
        T::Switch => switch(p),
        T::Try => try_statement(p),
        T::Break => jump(p, N::Break),
        T::Continue => jump(p, N::Continue),
        T::Return => jump(p, N::Return),
        T::Echo => keyword_list(p, expression, N::Echo),
        T::Global => keyword_list(p, operands::simple_variable, N::Global),
        T::Static if p.peek() == T::Variable => keyword_list(p, static_variable, N::Static),
        T::Unset => unset(p),
        T::Declare => declare(p),
        T::Goto => {
            p.bump();
            p.expect(T::Identifier);
            p.expect(T::Semicolon);
            N::Goto
        }
        T::Identifier if p.peek() == T::Colon => {
            p.bump();
            p.bump();
            N::Label
        }
        T::Semicolon => {
            p.bump();
            N::EmptyStatement
        }
        _ => {
            discardable_expression(p);
            p.expect_or(T::Semicolon, "");
            N::ExpressionStatement
        }
    }
}

// f()    (void) f()
fn discardable_expression(p: &mut Parser<'_>) {
    let mark = p.open();
    let is_void = p.eat(T::VoidCast);
    expression(p);
    if is_void {
        p.close(mark, N::Prefix);
    }
}

/// Statements up to a token that cannot start one.
fn statements(p: &mut Parser<'_>) {
    p.recovering_list(Level::Block, |kind| !starts_statement(kind), inner_statement);
}

// { a(); b(); }
pub(super) fn block(p: &mut Parser<'_>) {
    let mark = p.open();
    p.expect(T::OpenBrace);
    p.recovering_list(Level::Block, |kind| kind == T::CloseBrace, inner_statement);
    p.expect_or(T::CloseBrace, "");
    p.close(mark, N::Block);
}

// : a(); b();
fn colon_block(p: &mut Parser<'_>) {
    let mark = p.open();
    p.expect(T::Colon);
    statements(p);
    p.close(mark, N::Block);
}

// a();    : a(); endwhile;
fn body(p: &mut Parser<'_>, end: T) {
    if !p.at(T::Colon) {
        return statement(p);
    }
    colon_block(p);
    p.expect_or(end, "");
    p.expect(T::Semicolon);
}

// while ($a)
pub(super) fn condition(p: &mut Parser<'_>) {
    p.bump();
    p.expect(T::OpenParen);
    expression(p);
    p.expect_or(T::CloseParen, "");
}

// if ($a) b(); elseif ($c) d(); else if ($e) f(); else g();
fn if_statement(p: &mut Parser<'_>) -> N {
    let first = p.open();
    condition(p);
    if p.at(T::Colon) {
        return colon_if(p, first);
    }
    statement(p);
    p.close(first, N::Branch);
    while matches!(p.current, T::Elseif | T::Else) {
        let branch = p.open();
        let is_else = p.eat(T::Else);
        if is_else && !p.at(T::If) {
            statement(p);
            p.close(branch, N::Else);
            break;
        }
        // `else if` is one more branch, like `elseif`, so that a long chain of them stays flat.
        let nested = p.open();
        condition(p);
        if is_else && p.at(T::Colon) {
            colon_if(p, nested);
            p.close(nested, N::If);
            p.close(branch, N::Else);
            break;
        }
        statement(p);
        p.close(branch, N::Branch);
    }
    N::If
}

// if ($a): b(); elseif ($c): d(); else: e(); endif;
fn colon_if(p: &mut Parser<'_>, first: Mark) -> N {
    colon_block(p);
    p.close(first, N::Branch);
    while p.at(T::Elseif) {
        let branch = p.open();
        condition(p);
        colon_block(p);
        p.close(branch, N::Branch);
    }
    let mut expected = r#""elseif" or "else" or "endif""#;
    if p.at(T::Else) {
        let branch = p.open();
        p.bump();
        colon_block(p);
        p.close(branch, N::Else);
        expected = "";
    }
    p.expect_or(T::Endif, expected);
    p.expect(T::Semicolon);
    N::If
}

// for ($i = 0; $i < 9; $i++) a();
fn for_statement(p: &mut Parser<'_>) -> N {
    p.bump();
    p.expect(T::OpenParen);
    for (end, is_condition) in [(T::Semicolon, false), (T::Semicolon, true), (T::CloseParen, false)] {
        let list = p.open();
        let mut has_more = starts_expression(p.current) || p.at(T::VoidCast);
        while has_more {
            let is_void = p.at(T::VoidCast);
            discardable_expression(p);
            has_more = p.eat(T::Comma);
            if is_void && is_condition && !has_more {
                p.expect(T::Comma);
            }
        }
        p.close(list, N::ExpressionList);
        p.expect(end);
    }
    body(p, T::Endfor);
    N::For
}

// foreach ($a as $key => &$value) b();
fn foreach(p: &mut Parser<'_>) -> N {
    p.bump();
    p.expect(T::OpenParen);
    expression(p);
    p.expect_or(T::As, "");
    let mut is_pattern = foreach_target(p);
    if p.eat(T::DoubleArrow) {
        is_pattern = foreach_target(p);
    }
    p.expect_or(T::CloseParen, if is_pattern { r#"")""# } else { AFTER_VARIABLE });
    body(p, T::Endforeach);
    N::Foreach
}

/// Says whether the target is a `list(…)`.
fn foreach_target(p: &mut Parser<'_>) -> bool {
    let is_list = p.at(T::List);
    if is_list || p.at(T::OpenBracket) {
        operands::operand(p);
    } else {
        eat_ampersand(p);
        operands::variable(p);
    }
    is_list
}

// switch ($a) { case 1: b(); default: c(); }
fn switch(p: &mut Parser<'_>) -> N {
    condition(p);
    let has_colon = p.eat(T::Colon);
    if !has_colon {
        p.expect_or(T::OpenBrace, r#"":" or "{""#);
    }
    p.eat(T::Semicolon);
    while matches!(p.current, T::Case | T::Default) {
        let case = p.open();
        let is_default = p.at(T::Default);
        p.bump();
        if !is_default {
            expression(p);
        }
        if !p.eat(T::Semicolon) {
            p.expect_or(T::Colon, if is_default { r#"":" or ";""# } else { "" });
        }
        let body = p.open();
        statements(p);
        p.close(body, N::Block);
        p.close(case, N::Case);
    }
    if has_colon {
        p.expect_or(T::Endswitch, r#""endswitch" or "case" or "default""#);
        p.expect(T::Semicolon);
    } else {
        p.expect_or(T::CloseBrace, r#""case" or "default" or "}""#);
    }
    N::Switch
}

// try { } catch (A | B $e) { } finally { }
fn try_statement(p: &mut Parser<'_>) -> N {
    p.bump();
    block(p);
    while p.at(T::Catch) {
        let catch = p.open();
        p.bump();
        p.expect(T::OpenParen);
        separated(p, T::Bar, class_name);
        p.eat(T::Variable);
        p.expect(T::CloseParen);
        block(p);
        p.close(catch, N::Catch);
    }
    if p.at(T::Finally) {
        let finally = p.open();
        p.bump();
        block(p);
        p.close(finally, N::Finally);
    }
    N::Try
}

// return;    break 2;
fn jump(p: &mut Parser<'_>, kind: N) -> N {
    p.bump();
    if starts_expression(p.current) {
        expression(p);
    }
    p.expect(T::Semicolon);
    kind
}

// echo $a, $b;
fn keyword_list(p: &mut Parser<'_>, item: fn(&mut Parser<'_>), kind: N) -> N {
    p.bump();
    separated(p, T::Comma, item);
    p.expect_or(T::Semicolon, COMMA_OR_SEMICOLON);
    kind
}

// $a = 1
fn static_variable(p: &mut Parser<'_>) {
    let mark = p.open();
    p.expect(T::Variable);
    if p.eat(T::Equal) {
        expression(p);
    }
    p.close(mark, N::Initializer);
}

// unset($a, $b[0]);
fn unset(p: &mut Parser<'_>) -> N {
    p.bump();
    p.expect(T::OpenParen);
    operands::variable(p);
    if p.eat(T::Comma) {
        comma_list(p, starts_expression, operands::variable);
    }
    p.expect_or(T::CloseParen, AFTER_VARIABLE);
    p.expect(T::Semicolon);
    N::Unset
}

// declare(strict_types=1);
fn declare(p: &mut Parser<'_>) -> N {
    p.bump();
    p.expect(T::OpenParen);
    separated(p, T::Comma, top_level::initializer);
    p.expect_or(T::CloseParen, r#""," or ")""#);
    body(p, T::Enddeclare);
    N::Declare
}
