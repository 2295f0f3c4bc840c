//! The kinds of node, and how they and the kinds of token are numbered for rowan.

use opline_lexer::TokenKind;

macro_rules! node_kinds {
    ($($kind:ident)*) => {
        /// What a node is. The types in [`crate::ast`] say what each one holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum NodeKind {
            $($kind,)*
        }

        const NODE_KINDS: &[NodeKind] = &[$(NodeKind::$kind,)*];
    };
}

node_kinds! {
    File Error

    Block EmptyStatement ExpressionStatement Echo If Branch Else While DoWhile For ExpressionList Foreach Switch Case
    Break Continue Return Global Static Unset Declare Try Catch Finally Goto Label HaltCompiler
    Namespace Use UseItem Constants Initializer

    Function Parameters Parameter Captures Capture ReturnType AttributeGroup Attribute
    NamedType NullableType UnionType IntersectionType
    Class Extends Implements Members Properties Property Hooks Hook EnumCase
    TraitUse TraitAlias TraitPrecedence MethodReference

    DynamicVariable Parenthesized Array ArrayItem Template Interpolation BareKey Prefix Postfix Binary Instanceof
    Ternary Assignment New Closure Match MatchArm Isset Empty Eval KeywordCall Yield
    Chain Index PropertyAccess MethodCall StaticProperty ClassConstant StaticCall Braced
    Arguments NamedArgument Spread
}

/// What an element of the tree is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Token(TokenKind),
    Node(NodeKind),
}

/// The language tag for rowan's cursors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Php {}

const FIRST_NODE: u16 = 256;

impl rowan::Language for Php {
    type Kind = Kind;

    #[inline]
    fn kind_from_raw(raw: rowan::SyntaxKind) -> Kind {
        match raw.0.checked_sub(FIRST_NODE) {
            Some(node) => Kind::Node(NODE_KINDS[usize::from(node)]),
            None => Kind::Token(TokenKind::ALL[usize::from(raw.0)]),
        }
    }

    #[inline]
    fn kind_to_raw(kind: Kind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(match kind {
            Kind::Token(token) => token as u16,
            Kind::Node(node) => FIRST_NODE + node as u16,
        })
    }
}
