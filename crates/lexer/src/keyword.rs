//! Recognises keywords and cast names in any letter case.

use crate::TokenKind::{self, *};

const LONGEST_KEYWORD: usize = "__halt_compiler".len();

/// The keyword that `word` spells, or `Identifier`.
#[inline]
pub(crate) fn keyword(word: &[u8]) -> TokenKind {
    if word.len() > LONGEST_KEYWORD {
        return Identifier;
    }
    let mut lowercase = [0; LONGEST_KEYWORD];
    for (lower, byte) in lowercase.iter_mut().zip(word) {
        *lower = byte.to_ascii_lowercase();
    }
    match &lowercase[..word.len()] {
        b"__class__" => MagicClass,
        b"__dir__" => MagicDir,
        b"__file__" => MagicFile,
        b"__function__" => MagicFunction,
        b"__halt_compiler" => HaltCompiler,
        b"__line__" => MagicLine,
        b"__method__" => MagicMethod,
        b"__namespace__" => MagicNamespace,
        b"__property__" => MagicProperty,
        b"__trait__" => MagicTrait,
        b"abstract" => Abstract,
        b"and" => And,
        b"array" => Array,
        b"as" => As,
        b"break" => Break,
        b"callable" => Callable,
        b"case" => Case,
        b"catch" => Catch,
        b"class" => Class,
        b"clone" => Clone,
        b"const" => Const,
        b"continue" => Continue,
        b"declare" => Declare,
        b"default" => Default,
        b"die" => Exit,
        b"do" => Do,
        b"echo" => Echo,
        b"else" => Else,
        b"elseif" => Elseif,
        b"empty" => Empty,
        b"enddeclare" => Enddeclare,
        b"endfor" => Endfor,
        b"endforeach" => Endforeach,
        b"endif" => Endif,
        b"endswitch" => Endswitch,
        b"endwhile" => Endwhile,
        b"enum" => Enum,
        b"eval" => Eval,
        b"exit" => Exit,
        b"extends" => Extends,
        b"final" => Final,
        b"finally" => Finally,
        b"fn" => Fn,
        b"for" => For,
        b"foreach" => Foreach,
        b"function" => Function,
        b"global" => Global,
        b"goto" => Goto,
        b"if" => If,
        b"implements" => Implements,
        b"include" => Include,
        b"include_once" => IncludeOnce,
        b"instanceof" => Instanceof,
        b"insteadof" => Insteadof,
        b"interface" => Interface,
        b"isset" => Isset,
        b"list" => List,
        b"match" => Match,
        b"namespace" => Namespace,
        b"new" => New,
        b"or" => Or,
        b"print" => Print,
        b"private" => Private,
        b"protected" => Protected,
        b"public" => Public,
        b"readonly" => Readonly,
        b"require" => Require,
        b"require_once" => RequireOnce,
        b"return" => Return,
        b"static" => Static,
        b"switch" => Switch,
        b"throw" => Throw,
        b"trait" => Trait,
        b"try" => Try,
        b"unset" => Unset,
        b"use" => Use,
        b"var" => Var,
        b"while" => While,
        b"xor" => Xor,
        b"yield" => Yield,
        _ => Identifier,
    }
}

/// The cast that `word` names between parentheses.
pub(crate) fn cast(word: &[u8]) -> Option<TokenKind> {
    const CASTS: [(&[u8], TokenKind); 13] = [
        (b"int", IntCast),
        (b"integer", IntCast),
        (b"float", FloatCast),
        (b"double", FloatCast),
        (b"real", FloatCast),
        (b"string", StringCast),
        (b"binary", StringCast),
        (b"array", ArrayCast),
        (b"object", ObjectCast),
        (b"bool", BoolCast),
        (b"boolean", BoolCast),
        (b"unset", UnsetCast),
        (b"void", VoidCast),
    ];
    CASTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, kind)| kind)
}
