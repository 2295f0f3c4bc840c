//! Under `TOKEN_PARSE`, a keyword that serves as a name is a `T_STRING`.

use opline_lexer::Token;
use opline_lexer::TokenKind::{self, *};

/// The source has parsed, so a keyword's neighbours tell how it is used.
pub(crate) fn turn_keywords_into_names(tokens: &mut [Token]) {
    let mut code: Vec<&mut TokenKind> =
        tokens.iter_mut().map(|token| &mut token.kind).filter(|kind| !kind.is_trivia()).collect();
    // For each open brace, whether it holds the members of a class.
    let (mut braces, mut awaits_members) = (Vec::new(), false);
    for index in 0..code.len() {
        let near = |offset| code.get(index.wrapping_add_signed(offset)).map_or(End, |kind| **kind);
        let (kind, before, after) = (near(0), near(-1), near(1));
        let among_members = braces.last() == Some(&true);
        let is_name = match (before, after) {
            (DoubleColon, _) | (_, Equal) | (Namespace, Semicolon | OpenBrace) | (OpenParen | Comma, Colon) => true,
            (Function, OpenParen) => among_members,
            (Ampersand, OpenParen) => among_members && near(-2) == Function,
            (Case, Semicolon) => among_members,
            (OpenBrace | Semicolon, As) => true,
            (As, Semicolon) => !kind.is_modifier(),
            (_, Semicolon) => before.is_modifier() && near(-2) == As,
            _ => false,
        };
        match kind {
            _ if is_name && kind.is_member_name() => *code[index] = Identifier,
            Class | Interface | Trait | Enum => awaits_members = true,
            OpenBrace | InterpolationBrace | DollarOpenBrace => braces.push(std::mem::take(&mut awaits_members)),
            CloseBrace => drop(braces.pop()),
            _ => {}
        }
    }
}
