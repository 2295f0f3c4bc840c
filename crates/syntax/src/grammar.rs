//! PHP's grammar as recursive descent. Each rule has an example above it.
//!
//! PHP names the tokens that it expected only where there are at most four. The rules pass the same words, and an
//! empty string where PHP names none.

mod classes;
mod expressions;
mod functions;
mod operands;
mod statements;
mod strings;
mod top_level;

use opline_lexer::TokenKind as T;

use crate::parser::{Level, Parser};

pub use expressions::Precedence;

const COMMA_OR_SEMICOLON: &str = r#""," or ";""#;

pub(crate) fn file(p: &mut Parser<'_>) {
    p.recovering_list(Level::File, |_| false, top_level::file_statement);
}

// a, b, c
fn separated(p: &mut Parser<'_>, separator: T, item: fn(&mut Parser<'_>)) {
    item(p);
    while p.eat(separator) {
        item(p);
    }
}

/// Zero or more items and perhaps a last comma. Stops before a token that cannot start an item.
fn comma_list(p: &mut Parser<'_>, starts_item: fn(T) -> bool, item: fn(&mut Parser<'_>)) {
    while starts_item(p.current) {
        item(p);
        if !p.eat(T::Comma) {
            break;
        }
    }
}

/// A member's name, which may be a keyword.
fn member_name(p: &mut Parser<'_>) {
    if p.current.is_member_name() && p.token().kind != T::OpenTagWithEcho {
        p.bump_as(T::Identifier);
    } else if p.at(T::Echo) {
        p.refuse(opline_diagnostics::Severity::ParseError, "syntax", "Cannot use \"<?=\" as an identifier");
    } else {
        p.unexpected("");
    }
}

fn class_name(p: &mut Parser<'_>) {
    match p.current {
        T::Static => p.bump_as(T::Identifier),
        kind if kind.is_name() => p.bump(),
        _ => p.unexpected(""),
    }
}

fn eat_ampersand(p: &mut Parser<'_>) -> bool {
    p.eat(T::AmpersandBeforeVariable) || p.eat(T::Ampersand)
}
