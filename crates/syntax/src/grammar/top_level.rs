//! Statements that may stand only at the top of a file or a namespace.

use opline_lexer::TokenKind as T;

use super::expressions::expression;
use super::statements::{attributed_statement, inner_statement, starts_statement};
use super::{COMMA_OR_SEMICOLON, comma_list, functions, member_name, separated};
use crate::NodeKind as N;
use crate::parser::{Level, Mark, Parser};

pub(super) fn file_statement(p: &mut Parser<'_>) {
    if starts_statement(p.current) || matches!(p.current, T::Namespace | T::Use | T::Const) {
        top_statement(p);
    } else if p.at(T::CloseBrace) && !p.errors.is_empty() {
        // Recovery from the earlier error may have skipped this brace's partner.
        p.stop();
    } else {
        p.unexpected("end of file");
    }
}

fn top_statement(p: &mut Parser<'_>) {
    let mark = p.open();
    match p.current {
        T::Namespace => namespace(p, mark),
        T::Use => imports(p, mark),
        T::HaltCompiler => halt_compiler(p, mark),
        T::Const | T::Attribute => {
            functions::attributes(p);
            if p.eat(T::Const) {
                separated(p, T::Comma, initializer);
                p.expect_or(T::Semicolon, COMMA_OR_SEMICOLON);
                p.close(mark, N::Constants);
            } else {
                attributed_statement(p, mark);
            }
        }
        _ => inner_statement(p),
    }
}

// LIMIT = 10
pub(super) fn initializer(p: &mut Parser<'_>) {
    let mark = p.open();
    p.expect(T::Identifier);
    p.expect(T::Equal);
    expression(p);
    p.claim_doc_comment(mark);
    p.close(mark, N::Initializer);
}

// namespace A\B;    namespace A { }    namespace { }
fn namespace(p: &mut Parser<'_>, mark: Mark) {
    p.bump();
    let is_named = p.at(T::QualifiedName) || p.current.is_member_name();
    if is_named && !p.eat(T::QualifiedName) {
        member_name(p);
    }
    p.forget_doc_comment();
    if !(is_named && p.eat(T::Semicolon)) {
        let outer = p.descend();
        let body = p.open();
        p.expect(T::OpenBrace);
        p.recovering_list(Level::Block, |kind| kind == T::CloseBrace, top_statement);
        p.expect_or(T::CloseBrace, "");
        p.close(body, N::Block);
        p.ascend(outer);
    }
    p.close(mark, N::Namespace);
}

// use A, B as C;    use function A\{b, c};    use A\{B, const C};
fn imports(p: &mut Parser<'_>, mark: Mark) {
    const NAME: &str = "identifier or fully qualified name or namespaced name";
    p.bump();
    let is_typed = p.eat(T::Function) || p.eat(T::Const);
    let is_importable = |kind: T| kind.is_name() && kind != T::RelativeName;
    if !is_importable(p.current) {
        p.unexpected(if is_typed { NAME } else { "" });
    } else if p.peek() == T::Backslash {
        p.bump();
        p.bump();
        import_group(p, is_typed);
    } else {
        import(p);
        while p.eat(T::Comma) {
            if is_importable(p.current) { import(p) } else { p.unexpected(NAME) }
        }
        p.expect_or(T::Semicolon, COMMA_OR_SEMICOLON);
    }
    p.close(mark, N::Use);
}

fn import_group(p: &mut Parser<'_>, is_typed: bool) {
    let starts_item: fn(T) -> bool = match is_typed {
        true => |kind| matches!(kind, T::Identifier | T::QualifiedName),
        false => |kind| matches!(kind, T::Identifier | T::QualifiedName | T::Function | T::Const),
    };
    p.expect(T::OpenBrace);
    if !starts_item(p.current) {
        let more = if is_typed { "" } else { r#" or "function" or "const""# };
        p.unexpected(&format!("identifier or namespaced name{more}"));
    }
    comma_list(p, starts_item, import);
    p.expect(T::CloseBrace);
    p.expect(T::Semicolon);
}

fn import(p: &mut Parser<'_>) {
    let mark = p.open();
    if (p.eat(T::Function) || p.eat(T::Const)) && !matches!(p.current, T::Identifier | T::QualifiedName) {
        p.unexpected("identifier or namespaced name");
    }
    p.bump();
    if p.eat(T::As) {
        p.expect(T::Identifier);
    }
    p.close(mark, N::UseItem);
}

// __halt_compiler(); any data
fn halt_compiler(p: &mut Parser<'_>, mark: Mark) {
    p.bump();
    p.expect(T::OpenParen);
    p.expect(T::CloseParen);
    p.expect(T::Semicolon);
    if p.is_nested() {
        // The source ends here, with a brace still open.
        p.current = T::End;
        p.unexpected("");
    }
    p.eat(T::InlineHtml);
    p.close(mark, N::HaltCompiler);
}
