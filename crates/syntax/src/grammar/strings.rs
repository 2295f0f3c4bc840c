//! Literals, and the checks that PHP's lexer makes of them.

use opline_diagnostics::Severity;
use opline_lexer::{Token, TokenKind as T};

use super::expressions::expression;
use super::operands::{self, AFTER_VARIABLE};
use crate::NodeKind as N;
use crate::literal::{self, LiteralError};
use crate::parser::Parser;

pub(super) fn number(p: &mut Parser<'_>) {
    if let [b'0', digits @ ..] = p.text()
        && digits.iter().all(|&byte| byte.is_ascii_digit() || byte == b'_')
        && digits.iter().any(|byte| matches!(byte, b'8' | b'9'))
    {
        p.refuse(Severity::ParseError, "syntax", "Invalid numeric literal");
    }
    p.bump();
}

pub(super) fn constant_string(p: &mut Parser<'_>) {
    if p.text().ends_with(b"\"") {
        check_escapes(p);
    }
    p.bump();
}

fn check_escapes(p: &mut Parser<'_>) {
    let text = p.text();
    // Only `\u{` can be malformed.
    if text.contains(&b'{')
        && let Err(error) = literal::unescape(text, None)
    {
        p.refuse_literal(p.token(), error);
    }
}

// "a $b {$c->d} ${e}"    `ls $a`    <<<A … A
pub(super) fn template(p: &mut Parser<'_>) {
    let mark = p.open();
    let closer = if p.at(T::HeredocStart) { T::HeredocEnd } else { p.current };
    let is_nowdoc = p.text().contains(&b'\'');
    p.bump();
    let mut part_count = 0;
    let mut has_interpolation = false;
    // Each text of a heredoc, and whether it is the first part.
    let mut texts = Vec::new();
    loop {
        match p.current {
            T::StringContent => {
                if closer == T::HeredocEnd {
                    texts.push((p.token(), part_count == 0));
                }
                if !is_nowdoc {
                    check_escapes(p);
                }
                p.bump();
            }
            T::Variable | T::InterpolationBrace | T::DollarOpenBrace => {
                if closer == T::HeredocEnd && part_count == 0 {
                    texts.push((Token { end: p.token().start, ..p.token() }, true));
                }
                interpolation(p);
                has_interpolation = true;
            }
            _ => break,
        }
        part_count += 1;
    }
    if p.at(T::HeredocEnd) {
        check_indentation(p, &texts);
    }
    let is_plain_text = part_count > 0 && !has_interpolation;
    let expected = match closer {
        T::Backtick => r#""`""#,
        T::DoubleQuote if is_plain_text => r#"variable or "${" or "{$""#,
        T::HeredocEnd if is_plain_text => r#"variable or heredoc end or "${" or "{$""#,
        _ => "",
    };
    p.expect_or(closer, expected);
    p.close(mark, N::Template);
}

fn check_indentation(p: &mut Parser<'_>, texts: &[(Token, bool)]) {
    let end = p.token();
    let indentation = literal::heredoc_indentation(p.text());
    if indentation.contains(&b' ') && indentation.contains(&b'\t') {
        let place = texts.last().map_or(end, |&(text, _)| text);
        return p.refuse_literal(place, LiteralError { offset: 0, message: literal::MIXED_INDENTATION.into() });
    }
    for &(text, is_first) in texts {
        if let Err(error) = literal::dedent(&p.source[text.range()], indentation, is_first, text.end == end.start) {
            return p.refuse_literal(text, error);
        }
    }
}

fn interpolation(p: &mut Parser<'_>) {
    let mark = p.open();
    let opener = p.current;
    p.bump();
    match opener {
        T::Variable if matches!(p.current, T::OpenBracket | T::Arrow | T::NullsafeArrow) => {
            simple_suffix(p);
            return p.close(mark, N::Chain);
        }
        T::Variable => return,
        T::InterpolationBrace => {
            let outer = p.descend();
            operands::variable(p);
            p.ascend(outer);
            p.expect_or(T::CloseBrace, AFTER_VARIABLE);
        }
        _ if p.at(T::StringVariableName) => {
            named_interpolation(p);
            p.expect(T::CloseBrace);
        }
        _ => {
            expression(p);
            p.expect_or(T::CloseBrace, "");
        }
    }
    p.close(mark, N::Interpolation);
}

// The inside of "${a}" or "${a[0]}".
fn named_interpolation(p: &mut Parser<'_>) {
    let chain = p.open();
    p.bump();
    let index = p.open();
    if p.eat(T::OpenBracket) {
        expression(p);
        p.expect_or(T::CloseBracket, "");
        p.close(index, N::Index);
        p.close(chain, N::Chain);
    }
}

// The end of "$a[0]", "$a[-1]", "$a[b]", "$a[$b]" or "$a->b".
fn simple_suffix(p: &mut Parser<'_>) {
    let mark = p.open();
    if !p.eat(T::OpenBracket) {
        p.bump();
        p.expect(T::Identifier);
        return p.close(mark, N::PropertyAccess);
    }
    let key = p.open();
    if p.eat(T::Variable) {
    } else if matches!(p.current, T::Identifier | T::StringOffsetNumber | T::Minus) {
        if p.eat(T::Minus) {
            p.expect_or(T::StringOffsetNumber, "number")
        } else {
            p.bump()
        }
        p.close(key, N::BareKey);
    } else {
        p.unexpected(r#""-" or identifier or variable or number"#);
    }
    p.expect(T::CloseBracket);
    p.close(mark, N::Index);
}
