//! Token boundaries and kinds, as PHP 8.5's `token_get_all` gives them.

use opline_lexer::{Lexer, Options};

/// Each token but whitespace, as `Kind:text`, or its text alone for one-character tokens.
fn tokens(source: &str, options: Options) -> String {
    let shown = Lexer::new(source.as_bytes(), options).filter_map(|token| match token.kind.php_name() {
        Some("T_WHITESPACE") => None,
        Some(name) => Some(format!("{}:{}", &name[2..], &source[token.range()])),
        None => Some(source[token.range()].to_owned()),
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn code_is_split_as_php_splits_it() {
    let cases = [
        ("1_ 0x 1.e3 1...2", "LNUMBER:1 STRING:_ LNUMBER:0 STRING:x DNUMBER:1.e3 DNUMBER:1. . DNUMBER:.2"),
        ("9223372036854775807 9223372036854775808", "LNUMBER:9223372036854775807 DNUMBER:9223372036854775808"),
        ("yield /*a*/ FROM yield", "YIELD_FROM:yield /*a*/ FROM YIELD:yield"),
        ("enum A enum extends", "ENUM:enum STRING:A STRING:enum EXTENDS:extends"),
        (r"a\b \a namespace\a", r"NAME_QUALIFIED:a\b NAME_FULLY_QUALIFIED:\a NAME_RELATIVE:namespace\a"),
        ("$a-> class", "VARIABLE:$a OBJECT_OPERATOR:-> STRING:class"),
        ("( INT )(void)|>private(set)", "INT_CAST:( INT ) VOID_CAST:(void) PIPE:|> PRIVATE_SET:private(set)"),
        ("& $", "AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG:& $"),
        (
            r#""$a[-1]x${b}""#,
            r#"" VARIABLE:$a [ - NUM_STRING:1 ] ENCAPSED_AND_WHITESPACE:x DOLLAR_OPEN_CURLY_BRACES:${ STRING_VARNAME:b } ""#,
        ),
        ("<<<A\n AB\n A;", "START_HEREDOC:<<<A\n ENCAPSED_AND_WHITESPACE: AB\n END_HEREDOC: A ;"),
        ("// a ?>\nb", "COMMENT:// a  CLOSE_TAG:?>\n INLINE_HTML:b"),
        ("__halt_compiler(); 'a", "HALT_COMPILER:__halt_compiler ( ) ; INLINE_HTML: 'a"),
    ];
    for (source, expected) in cases {
        assert_eq!(tokens(source, Options { start_in_code: true, ..Options::default() }), expected);
    }
}

#[test]
fn options_decide_where_code_begins() {
    let source = "#!php\n<? 1";
    assert_eq!(tokens(source, Options::default()), "INLINE_HTML:#!php\n<? 1");
    let options = Options { short_open_tag: true, skip_shebang: true, start_in_code: false };
    assert_eq!(tokens(source, options), "#!php\n OPEN_TAG:<? LNUMBER:1");
}
