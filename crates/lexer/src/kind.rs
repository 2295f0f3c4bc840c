//! The kinds of token, each with PHP's name for it and its usual spelling.

macro_rules! token_kinds {
    ($($kind:ident $php_name:literal $spelling:literal,)*) => {
        /// What a token is. The order groups the kinds, and the predicates below rely on it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum TokenKind {
            $($kind,)*
        }

        impl TokenKind {
            /// Every kind, indexed by its discriminant.
            pub const ALL: &[TokenKind] = &[$(Self::$kind,)*];

            /// The name of PHP's `T_*` constant. One-character tokens, `Shebang` and `End` have none.
            pub fn php_name(self) -> Option<&'static str> {
                const NAMES: &[&str] = &[$($php_name,)*];
                Some(NAMES[self as usize]).filter(|name| !name.is_empty())
            }

            /// How the token is usually written, or nothing if its text varies.
            pub fn spelling(self) -> &'static str {
                const SPELLINGS: &[&str] = &[$($spelling,)*];
                SPELLINGS[self as usize]
            }
        }
    };
}

token_kinds! {
    Integer "T_LNUMBER" "",
    Float "T_DNUMBER" "",
    Identifier "T_STRING" "",
    FullyQualifiedName "T_NAME_FULLY_QUALIFIED" "",
    RelativeName "T_NAME_RELATIVE" "",
    QualifiedName "T_NAME_QUALIFIED" "",
    Variable "T_VARIABLE" "",
    InlineHtml "T_INLINE_HTML" "",
    StringContent "T_ENCAPSED_AND_WHITESPACE" "",
    ConstantString "T_CONSTANT_ENCAPSED_STRING" "",
    StringVariableName "T_STRING_VARNAME" "",
    StringOffsetNumber "T_NUM_STRING" "",
    MagicLine "T_LINE" "__LINE__",
    MagicFile "T_FILE" "__FILE__",
    MagicDir "T_DIR" "__DIR__",
    MagicClass "T_CLASS_C" "__CLASS__",
    MagicTrait "T_TRAIT_C" "__TRAIT__",
    MagicMethod "T_METHOD_C" "__METHOD__",
    MagicFunction "T_FUNC_C" "__FUNCTION__",
    MagicProperty "T_PROPERTY_C" "__PROPERTY__",
    MagicNamespace "T_NS_C" "__NAMESPACE__",
    Include "T_INCLUDE" "include",
    IncludeOnce "T_INCLUDE_ONCE" "include_once",
    Eval "T_EVAL" "eval",
    Require "T_REQUIRE" "require",
    RequireOnce "T_REQUIRE_ONCE" "require_once",
    Or "T_LOGICAL_OR" "or",
    Xor "T_LOGICAL_XOR" "xor",
    And "T_LOGICAL_AND" "and",
    Print "T_PRINT" "print",
    Yield "T_YIELD" "yield",
    Instanceof "T_INSTANCEOF" "instanceof",
    New "T_NEW" "new",
    Clone "T_CLONE" "clone",
    Exit "T_EXIT" "exit",
    If "T_IF" "if",
    Elseif "T_ELSEIF" "elseif",
    Else "T_ELSE" "else",
    Endif "T_ENDIF" "endif",
    Echo "T_ECHO" "echo",
    Do "T_DO" "do",
    While "T_WHILE" "while",
    Endwhile "T_ENDWHILE" "endwhile",
    For "T_FOR" "for",
    Endfor "T_ENDFOR" "endfor",
    Foreach "T_FOREACH" "foreach",
    Endforeach "T_ENDFOREACH" "endforeach",
    Declare "T_DECLARE" "declare",
    Enddeclare "T_ENDDECLARE" "enddeclare",
    As "T_AS" "as",
    Switch "T_SWITCH" "switch",
    Endswitch "T_ENDSWITCH" "endswitch",
    Case "T_CASE" "case",
    Default "T_DEFAULT" "default",
    Match "T_MATCH" "match",
    Break "T_BREAK" "break",
    Continue "T_CONTINUE" "continue",
    Goto "T_GOTO" "goto",
    Function "T_FUNCTION" "function",
    Fn "T_FN" "fn",
    Const "T_CONST" "const",
    Return "T_RETURN" "return",
    Try "T_TRY" "try",
    Catch "T_CATCH" "catch",
    Finally "T_FINALLY" "finally",
    Throw "T_THROW" "throw",
    Use "T_USE" "use",
    Insteadof "T_INSTEADOF" "insteadof",
    Global "T_GLOBAL" "global",
    Var "T_VAR" "var",
    Unset "T_UNSET" "unset",
    Isset "T_ISSET" "isset",
    Empty "T_EMPTY" "empty",
    Class "T_CLASS" "class",
    Trait "T_TRAIT" "trait",
    Interface "T_INTERFACE" "interface",
    Enum "T_ENUM" "enum",
    Extends "T_EXTENDS" "extends",
    Implements "T_IMPLEMENTS" "implements",
    Namespace "T_NAMESPACE" "namespace",
    List "T_LIST" "list",
    Array "T_ARRAY" "array",
    Callable "T_CALLABLE" "callable",
    Static "T_STATIC" "static",
    Abstract "T_ABSTRACT" "abstract",
    Final "T_FINAL" "final",
    Private "T_PRIVATE" "private",
    Protected "T_PROTECTED" "protected",
    Public "T_PUBLIC" "public",
    Readonly "T_READONLY" "readonly",
    PrivateSet "T_PRIVATE_SET" "private(set)",
    ProtectedSet "T_PROTECTED_SET" "protected(set)",
    PublicSet "T_PUBLIC_SET" "public(set)",
    YieldFrom "T_YIELD_FROM" "yield from",
    HaltCompiler "T_HALT_COMPILER" "__halt_compiler",
    Attribute "T_ATTRIBUTE" "#[",
    PlusEqual "T_PLUS_EQUAL" "+=",
    MinusEqual "T_MINUS_EQUAL" "-=",
    StarEqual "T_MUL_EQUAL" "*=",
    SlashEqual "T_DIV_EQUAL" "/=",
    DotEqual "T_CONCAT_EQUAL" ".=",
    PercentEqual "T_MOD_EQUAL" "%=",
    AmpersandEqual "T_AND_EQUAL" "&=",
    BarEqual "T_OR_EQUAL" "|=",
    CaretEqual "T_XOR_EQUAL" "^=",
    ShiftLeftEqual "T_SL_EQUAL" "<<=",
    ShiftRightEqual "T_SR_EQUAL" ">>=",
    PowerEqual "T_POW_EQUAL" "**=",
    CoalesceEqual "T_COALESCE_EQUAL" "??=",
    BooleanOr "T_BOOLEAN_OR" "||",
    BooleanAnd "T_BOOLEAN_AND" "&&",
    IsEqual "T_IS_EQUAL" "==",
    IsNotEqual "T_IS_NOT_EQUAL" "!=",
    IsIdentical "T_IS_IDENTICAL" "===",
    IsNotIdentical "T_IS_NOT_IDENTICAL" "!==",
    LessOrEqual "T_IS_SMALLER_OR_EQUAL" "<=",
    GreaterOrEqual "T_IS_GREATER_OR_EQUAL" ">=",
    Spaceship "T_SPACESHIP" "<=>",
    ShiftLeft "T_SL" "<<",
    ShiftRight "T_SR" ">>",
    Increment "T_INC" "++",
    Decrement "T_DEC" "--",
    IntCast "T_INT_CAST" "(int)",
    FloatCast "T_DOUBLE_CAST" "(float)",
    StringCast "T_STRING_CAST" "(string)",
    ArrayCast "T_ARRAY_CAST" "(array)",
    ObjectCast "T_OBJECT_CAST" "(object)",
    BoolCast "T_BOOL_CAST" "(bool)",
    UnsetCast "T_UNSET_CAST" "(unset)",
    VoidCast "T_VOID_CAST" "(void)",
    Arrow "T_OBJECT_OPERATOR" "->",
    NullsafeArrow "T_NULLSAFE_OBJECT_OPERATOR" "?->",
    DoubleArrow "T_DOUBLE_ARROW" "=>",
    DollarOpenBrace "T_DOLLAR_OPEN_CURLY_BRACES" "${",
    InterpolationBrace "T_CURLY_OPEN" "{$",
    DoubleColon "T_DOUBLE_COLON" "::",
    Backslash "T_NS_SEPARATOR" "\\",
    Ellipsis "T_ELLIPSIS" "...",
    Coalesce "T_COALESCE" "??",
    Power "T_POW" "**",
    Pipe "T_PIPE" "|>",
    AmpersandBeforeVariable "T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG" "&",
    Ampersand "T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG" "&",
    OpenTagWithEcho "T_OPEN_TAG_WITH_ECHO" "<?=",
    CloseTag "T_CLOSE_TAG" "?>",
    HeredocStart "T_START_HEREDOC" "",
    HeredocEnd "T_END_HEREDOC" "",
    BadCharacter "T_BAD_CHARACTER" "",
    Comment "T_COMMENT" "",
    DocComment "T_DOC_COMMENT" "",
    OpenTag "T_OPEN_TAG" "",
    Whitespace "T_WHITESPACE" "",
    Shebang "" "",
    Semicolon "" ";",
    Colon "" ":",
    Comma "" ",",
    Dot "" ".",
    OpenBracket "" "[",
    CloseBracket "" "]",
    OpenParen "" "(",
    CloseParen "" ")",
    OpenBrace "" "{",
    CloseBrace "" "}",
    Bar "" "|",
    Caret "" "^",
    Plus "" "+",
    Minus "" "-",
    Slash "" "/",
    Star "" "*",
    Equal "" "=",
    Percent "" "%",
    Bang "" "!",
    Tilde "" "~",
    Dollar "" "$",
    Less "" "<",
    Greater "" ">",
    Question "" "?",
    At "" "@",
    DoubleQuote "" "\"",
    Backtick "" "`",
    End "" "",
}

impl TokenKind {
    /// Whether the grammar ignores the token.
    #[inline]
    pub fn is_trivia(self) -> bool {
        (Self::Comment..=Self::Shebang).contains(&self)
    }

    /// Whether the token is a name, a variable, a literal or a magic constant, and not mere punctuation.
    #[inline]
    pub fn is_operand(self) -> bool {
        self <= Self::MagicNamespace
    }

    /// Whether the token is a name, with or without backslashes.
    #[inline]
    pub fn is_name(self) -> bool {
        (Self::Identifier..=Self::QualifiedName).contains(&self)
    }

    /// Whether the token is one of `__LINE__`, `__FILE__` and their like.
    #[inline]
    pub fn is_magic_constant(self) -> bool {
        (Self::MagicLine..=Self::MagicNamespace).contains(&self)
    }

    /// Whether the token can name a class member, as most keywords can.
    #[inline]
    pub fn is_member_name(self) -> bool {
        self == Self::Identifier || (Self::MagicLine..=Self::Readonly).contains(&self)
    }

    /// Whether the token is `static`, `final`, `private(set)` or another modifier of a class member.
    #[inline]
    pub fn is_modifier(self) -> bool {
        (Self::Static..=Self::PublicSet).contains(&self)
    }

    /// Whether the token is `+=`, `??=` or another compound assignment.
    #[inline]
    pub fn is_compound_assignment(self) -> bool {
        (Self::PlusEqual..=Self::CoalesceEqual).contains(&self)
    }

    /// The token that a punctuation character makes alone.
    #[inline]
    pub(crate) fn of_character(character: u8) -> Self {
        match character {
            b';' => Self::Semicolon,
            b':' => Self::Colon,
            b',' => Self::Comma,
            b'.' => Self::Dot,
            b'[' => Self::OpenBracket,
            b']' => Self::CloseBracket,
            b'(' => Self::OpenParen,
            b')' => Self::CloseParen,
            b'{' => Self::OpenBrace,
            b'}' => Self::CloseBrace,
            b'|' => Self::Bar,
            b'^' => Self::Caret,
            b'+' => Self::Plus,
            b'-' => Self::Minus,
            b'/' => Self::Slash,
            b'*' => Self::Star,
            b'=' => Self::Equal,
            b'%' => Self::Percent,
            b'!' => Self::Bang,
            b'~' => Self::Tilde,
            b'$' => Self::Dollar,
            b'<' => Self::Less,
            b'>' => Self::Greater,
            b'?' => Self::Question,
            b'@' => Self::At,
            b'"' => Self::DoubleQuote,
            b'`' => Self::Backtick,
            b'&' => Self::Ampersand,
            _ => Self::BadCharacter,
        }
    }
}
