//! Source text with colours, or without its comments and layout.

use opline_lexer::{Lexer, Options};
use opline_runtime::{Engine, PhpResult, Value, text};

/// PHP's name for each token, if it has one, and its text.
fn tokens<'a>(engine: &Engine, source: &'a [u8]) -> impl Iterator<Item = (&'static str, &'a [u8])> + use<'a> {
    let lexer =
        Lexer::new(source, Options { short_open_tag: engine.setting_is_on("short_open_tag"), ..Options::default() });
    lexer.map(|token| (token.kind.php_name().unwrap_or_default(), &source[token.range()]))
}

fn style_of(name: &str, text: &[u8]) -> Option<&'static str> {
    Some(match name {
        "T_WHITESPACE" => return None,
        "T_INLINE_HTML" => "highlight.html",
        "T_COMMENT" | "T_DOC_COMMENT" => "highlight.comment",
        "T_ENCAPSED_AND_WHITESPACE" | "T_CONSTANT_ENCAPSED_STRING" => "highlight.string",
        "" if text.ends_with(b"\"") => "highlight.string",
        "T_OPEN_TAG"
        | "T_OPEN_TAG_WITH_ECHO"
        | "T_CLOSE_TAG"
        | "T_LINE"
        | "T_FILE"
        | "T_DIR"
        | "T_STRING"
        | "T_VARIABLE"
        | "T_LNUMBER"
        | "T_DNUMBER"
        | "T_STRING_VARNAME"
        | "T_NUM_STRING" => "highlight.default",
        _ if name.ends_with("_C") || name.starts_with("T_NAME_") => "highlight.default",
        _ => "highlight.keyword",
    })
}

pub(crate) fn highlight_string(engine: &mut Engine, source: &[u8], returns: bool) -> PhpResult<Value> {
    const PLAIN: &str = "highlight.html";
    let open = |tag, style| text!["<", tag, " style=\"color: ", engine.setting(style).unwrap_or_default(), "\">"];
    let (mut html, mut current) = (text!["<pre>", open("code", PLAIN)], PLAIN);
    let ending = [("T_INLINE_HTML", &b""[..])];
    for (name, text) in tokens(engine, source).chain(ending) {
        if let Some(style) = style_of(name, text).filter(|&style| style != current) {
            html.extend(if std::mem::replace(&mut current, style) == PLAIN { &b""[..] } else { b"</span>" });
            html.extend(if style == PLAIN { Vec::new() } else { open("span", style) });
        }
        for byte in text {
            html.extend_from_slice(match byte {
                b'<' => b"&lt;",
                b'>' => b"&gt;",
                b'&' => b"&amp;",
                b'\t' => b"    ",
                _ => std::slice::from_ref(byte),
            });
        }
    }
    html.extend(b"</code></pre>");
    if returns { Ok(html.into()) } else { engine.echo(&html).map(|()| Value::TRUE) }
}

pub(crate) fn highlight_file(engine: &mut Engine, path: &[u8], returns: bool) -> PhpResult<Value> {
    match opline_ext_file::read_file(engine, path, true)? {
        Some(source) => highlight_string(engine, &source, returns),
        None => engine.function_warning(text!["Failed opening '", path, "' for highlighting"]).map(|()| Value::FALSE),
    }
}

pub(crate) fn php_strip_whitespace(engine: &mut Engine, path: &[u8]) -> PhpResult<Vec<u8>> {
    let source = opline_ext_file::read_file(engine, path, true)?.unwrap_or_default();
    let (mut stripped, mut follows_space, mut tokens) = (Vec::new(), false, tokens(engine, &source));
    while let Some((name, text)) = tokens.next() {
        match name {
            "T_COMMENT" | "T_DOC_COMMENT" => continue,
            "T_WHITESPACE" => stripped.extend((!follows_space).then_some(b' ')),
            "T_END_HEREDOC" => {
                let next = tokens.next().filter(|(name, _)| *name != "T_WHITESPACE").unwrap_or_default().1;
                stripped.extend([text, next, b"\n"].concat());
            }
            _ => stripped.extend(text),
        }
        follows_space = matches!(name, "T_WHITESPACE" | "T_END_HEREDOC");
    }
    Ok(stripped)
}
