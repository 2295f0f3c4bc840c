//! Operators, by precedence climbing.

use opline_diagnostics::Severity;
use opline_lexer::TokenKind as T;

use super::operands::{self, AFTER_VARIABLE, Shape};
use super::{comma_list, eat_ampersand, functions, statements};
use crate::NodeKind as N;
use crate::parser::{Mark, Parser};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Lowest,
    Or,
    Xor,
    And,
    Assignment,
    Ternary,
    Coalesce,
    BooleanOr,
    BooleanAnd,
    BitwiseOr,
    BitwiseXor,
    BitwiseAnd,
    Equality,
    Comparison,
    Pipe,
    Concat,
    Shift,
    Sum,
    Product,
    Not,
    Instanceof,
    Unary,
    Power,
    Highest,
}

impl Precedence {
    /// The precedence of `kind` between two operands, or `Lowest` if it cannot stand there.
    #[inline]
    pub fn of_infix(kind: T) -> Self {
        match kind {
            T::Or => Self::Or,
            T::Xor => Self::Xor,
            T::And => Self::And,
            T::Question => Self::Ternary,
            T::Coalesce => Self::Coalesce,
            T::BooleanOr => Self::BooleanOr,
            T::BooleanAnd => Self::BooleanAnd,
            T::Bar => Self::BitwiseOr,
            T::Caret => Self::BitwiseXor,
            T::Ampersand | T::AmpersandBeforeVariable => Self::BitwiseAnd,
            T::IsEqual | T::IsNotEqual | T::IsIdentical | T::IsNotIdentical | T::Spaceship => Self::Equality,
            T::Less | T::LessOrEqual | T::Greater | T::GreaterOrEqual => Self::Comparison,
            T::Pipe => Self::Pipe,
            T::Dot => Self::Concat,
            T::ShiftLeft | T::ShiftRight => Self::Shift,
            T::Plus | T::Minus => Self::Sum,
            T::Star | T::Slash | T::Percent => Self::Product,
            T::Instanceof => Self::Instanceof,
            T::Power => Self::Power,
            _ => Self::Lowest,
        }
    }

    /// The precedence of `kind` before an operand.
    #[inline]
    pub fn of_prefix(kind: T) -> Option<Self> {
        Some(match kind {
            T::Throw | T::Include | T::IncludeOnce | T::Require | T::RequireOnce => Self::Lowest,
            T::Print | T::YieldFrom => Self::Assignment,
            T::Bang => Self::Not,
            T::Plus | T::Minus | T::Tilde | T::At => Self::Unary,
            T::IntCast | T::FloatCast | T::StringCast | T::ArrayCast | T::ObjectCast | T::BoolCast | T::UnsetCast => {
                Self::Unary
            }
            T::Clone => Self::Highest,
            _ => return None,
        })
    }
}

pub(super) fn starts_expression(kind: T) -> bool {
    match kind {
        T::InlineHtml | T::StringContent | T::StringVariableName | T::StringOffsetNumber => false,
        T::Dollar
        | T::OpenParen
        | T::OpenBracket
        | T::Array
        | T::List
        | T::DoubleQuote
        | T::Backtick
        | T::HeredocStart
        | T::Static
        | T::Readonly
        | T::New
        | T::Function
        | T::Fn
        | T::Attribute
        | T::Match
        | T::Isset
        | T::Empty
        | T::Eval
        | T::Exit
        | T::Yield
        | T::Increment
        | T::Decrement => true,
        _ => kind.is_operand() || Precedence::of_prefix(kind).is_some(),
    }
}

pub(super) fn expression(p: &mut Parser<'_>) {
    expression_above(p, Precedence::Lowest);
}

/// An expression whose operators all bind more tightly than `floor`.
fn expression_above(p: &mut Parser<'_>, floor: Precedence) {
    let outer = p.descend();
    let mark = p.open();
    unary(p, mark);
    operators(p, mark, floor);
    p.ascend(outer);
}

/// The operators that follow the operand which began at `left`.
pub(super) fn operators(p: &mut Parser<'_>, left: Mark, floor: Precedence) {
    loop {
        let precedence = Precedence::of_infix(p.current);
        if precedence <= floor {
            return;
        }
        p.deepen();
        p.bump();
        let kind = match precedence {
            Precedence::Ternary => ternary(p),
            Precedence::Instanceof => {
                operands::class_reference(p, "");
                N::Instanceof
            }
            _ => binary(p, precedence),
        };
        p.close(left, kind);
    }
}

// $a + $b - $c
fn binary(p: &mut Parser<'_>, precedence: Precedence) -> N {
    expression_above(p, if precedence == Precedence::Power { Precedence::Unary } else { precedence });
    while Precedence::of_infix(p.current) == precedence {
        if matches!(precedence, Precedence::Equality | Precedence::Comparison) {
            p.unexpected("");
        }
        p.bump();
        expression_above(p, precedence);
    }
    N::Binary
}

// $a ? $b : $c    $a ?: $c
fn ternary(p: &mut Parser<'_>) -> N {
    if !p.at(T::Colon) {
        expression(p);
    }
    p.expect_or(T::Colon, "");
    expression_above(p, Precedence::Ternary);
    N::Ternary
}

fn unary(p: &mut Parser<'_>, mark: Mark) {
    let kind = match p.current {
        T::Variable => return assignment(p, mark),
        T::Function | T::Fn | T::Attribute => {
            functions::attributes(p);
            return functions::closure(p, mark);
        }
        T::Static if matches!(p.peek(), T::Function | T::Fn) => return functions::closure(p, mark),
        T::Increment | T::Decrement => {
            p.bump();
            operands::variable(p);
            N::Prefix
        }
        T::Exit => keyword_call(p),
        T::Clone if has_clone_arguments(p) => keyword_call(p),
        T::Yield => yield_expression(p),
        T::Match => match_expression(p),
        T::Isset => isset(p),
        T::Empty | T::Eval => {
            let kind = if p.at(T::Empty) { N::Empty } else { N::Eval };
            statements::condition(p);
            kind
        }
        T::FloatCast if p.text().iter().any(|byte| byte.eq_ignore_ascii_case(&b'r')) => {
            return p.refuse(Severity::ParseError, "syntax", "The (real) cast has been removed, use (float) instead");
        }
        kind => {
            let Some(precedence) = Precedence::of_prefix(kind) else { return assignment(p, mark) };
            if kind == T::YieldFrom {
                p.yields.push(p.token().start);
            }
            p.bump();
            expression_above(p, precedence);
            N::Prefix
        }
    };
    p.close(mark, kind);
}

// $a = 1    $a = &$b    $a += 1    $a++    [$a, $b] = $c
//
// An assignment binds to the variable before it, whatever operator came before that: `!$a = f()`.
fn assignment(p: &mut Parser<'_>, mark: Mark) {
    let shape = operands::operand(p);
    let kind = match (shape, p.current) {
        (Shape::Variable | Shape::ShortArray | Shape::List, T::Equal) => {
            p.bump();
            if shape == Shape::Variable && eat_ampersand(p) {
                operands::variable(p);
            } else {
                expression_above(p, Precedence::Assignment);
            }
            N::Assignment
        }
        (Shape::List, _) => return p.expect(T::Equal),
        (Shape::Variable, T::Increment | T::Decrement) => {
            p.bump();
            N::Postfix
        }
        (Shape::Variable, kind) if kind.is_compound_assignment() => {
            p.bump();
            expression_above(p, Precedence::Assignment);
            N::Assignment
        }
        _ => return,
    };
    p.close(mark, kind);
}

// exit    exit(1)    clone($a, ['b' => 1])
fn keyword_call(p: &mut Parser<'_>) -> N {
    p.bump();
    if p.at(T::OpenParen) {
        operands::arguments(p);
    }
    N::KeywordCall
}

/// Tells `clone($a, $b)` from `clone ($a)->b`, where the parentheses belong to the operand.
fn has_clone_arguments(p: &Parser<'_>) -> bool {
    let mut upcoming = p.upcoming();
    if upcoming.next() != Some(T::OpenParen) {
        return false;
    }
    let mut depth = 0;
    let mut first = T::End;
    for (index, kind) in upcoming.enumerate() {
        match kind {
            T::CloseParen | T::Ellipsis if index == 0 => return true,
            T::Colon if index == 1 && first.is_member_name() => return true,
            T::Comma if depth == 0 => return true,
            T::OpenParen
            | T::OpenBracket
            | T::OpenBrace
            | T::Attribute
            | T::InterpolationBrace
            | T::DollarOpenBrace => depth += 1,
            T::CloseParen | T::CloseBracket | T::CloseBrace if depth > 0 => depth -= 1,
            T::CloseParen | T::Semicolon if depth == 0 => break,
            _ => {}
        }
        first = kind;
    }
    false
}

// yield    yield $value    yield $key => $value
fn yield_expression(p: &mut Parser<'_>) -> N {
    p.yields.push(p.token().start);
    p.bump();
    if starts_expression(p.current) {
        expression_above(p, Precedence::Assignment);
        if p.eat(T::DoubleArrow) {
            expression_above(p, Precedence::Assignment);
        }
    }
    N::Yield
}

// match ($a) { 1, 2 => 'few', default => 'many' }
fn match_expression(p: &mut Parser<'_>) -> N {
    statements::condition(p);
    p.expect(T::OpenBrace);
    comma_list(p, |kind| kind == T::Default || starts_expression(kind), match_arm);
    p.expect(T::CloseBrace);
    N::Match
}

fn match_arm(p: &mut Parser<'_>) {
    let arm = p.open();
    if p.eat(T::Default) {
        p.eat(T::Comma);
    } else {
        comma_list(p, starts_expression, expression);
        p.close(arm, N::ExpressionList);
    }
    p.expect(T::DoubleArrow);
    expression(p);
    p.close(arm, N::MatchArm);
}

// isset($a, $b)
fn isset(p: &mut Parser<'_>) -> N {
    p.bump();
    p.expect(T::OpenParen);
    expression(p);
    if p.eat(T::Comma) {
        comma_list(p, starts_expression, expression);
    }
    p.expect(T::CloseParen);
    N::Isset
}

// [1, 'a' => &$b, ...$c]    array(1)    list(, $a)
pub(super) fn array(p: &mut Parser<'_>) {
    let mark = p.open();
    let closer = if p.at(T::OpenBracket) { T::CloseBracket } else { T::CloseParen };
    p.bump();
    if closer == T::CloseParen {
        p.expect(T::OpenParen);
    }
    while !p.at(closer) {
        array_item(p);
        if !p.eat(T::Comma) {
            break;
        }
    }
    p.expect(closer);
    p.close(mark, N::Array);
}

/// A plain value stands alone; anything else, a hole included, is an `ArrayItem`.
fn array_item(p: &mut Parser<'_>) {
    let mark = p.open();
    if p.eat(T::Ellipsis) {
        expression(p);
    } else if starts_expression(p.current) {
        array_value(p);
        if !p.eat(T::DoubleArrow) {
            return;
        }
        array_value(p);
    } else if matches!(p.current, T::Ampersand | T::AmpersandBeforeVariable) {
        array_value(p);
    }
    p.close(mark, N::ArrayItem);
}

fn array_value(p: &mut Parser<'_>) {
    if eat_ampersand(p) {
        operands::variable(p);
        if !matches!(p.current, T::Comma | T::CloseBracket | T::CloseParen) {
            p.unexpected(AFTER_VARIABLE);
        }
    } else if p.at(T::List) {
        let mark = p.open();
        operands::operand(p);
        if p.eat(T::Equal) {
            expression_above(p, Precedence::Assignment);
            p.close(mark, N::Assignment);
            operators(p, mark, Precedence::Lowest);
        }
    } else {
        expression(p);
    }
}
