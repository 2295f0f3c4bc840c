//! Source as coloured HTML, and without its comments and spacing.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use opline_lexer::{Lexer, Options, TokenKind as T};
use opline_runtime::{Engine, Level, PhpResult, Setting, Value, text};

const HTML: &str = "highlight.html";

pub(crate) static SETTINGS: &[Setting] = &[
    Setting::new("highlight.comment", Some("#FF8000")),
    Setting::new("highlight.default", Some("#0000BB")),
    Setting::new(HTML, Some("#000000")),
    Setting::new("highlight.keyword", Some("#007700")),
    Setting::new("highlight.string", Some("#DD0000")),
];

fn tokens<'a>(engine: &Engine, source: &'a [u8]) -> impl Iterator<Item = (T, &'a [u8])> + use<'a> {
    let options = Options { short_open_tag: engine.setting_is_on("short_open_tag"), ..Options::default() };
    Lexer::new(source, options).map(|token| (token.kind, &source[token.range()]))
}

/// The setting that colours a token. Space keeps the colour before it.
fn colour_of(kind: T) -> Option<&'static str> {
    Some(match kind {
        T::Whitespace => return None,
        T::InlineHtml => HTML,
        T::Comment | T::DocComment => "highlight.comment",
        T::DoubleQuote | T::StringContent | T::ConstantString => "highlight.string",
        T::OpenTag | T::OpenTagWithEcho | T::CloseTag | T::Variable | T::Integer | T::Float => "highlight.default",
        T::StringVariableName | T::StringOffsetNumber => "highlight.default",
        _ if kind.is_magic_constant() || kind.is_name() => "highlight.default",
        _ => "highlight.keyword",
    })
}

pub(crate) fn highlight_string(engine: &mut Engine, source: &[u8], returns: bool) -> PhpResult<Value> {
    let colour = |setting| engine.setting(setting).unwrap_or_default();
    let end_span = |setting| if setting == HTML { "" } else { "</span>" };
    let (mut html, mut current) = (text!["<pre><code style=\"color: ", colour(HTML), "\">"], HTML);
    for (kind, bytes) in tokens(engine, source) {
        if let Some(next) = colour_of(kind).filter(|&next| next != current) {
            html.extend(end_span(current).bytes());
            if next != HTML {
                html.extend(text!["<span style=\"color: ", colour(next), "\">"]);
            }
            current = next;
        }
        for byte in bytes {
            html.extend_from_slice(match byte {
                b'<' => b"&lt;",
                b'>' => b"&gt;",
                b'&' => b"&amp;",
                b'\t' => b"    ",
                _ => std::slice::from_ref(byte),
            });
        }
    }
    html.extend(text![end_span(current), "</code></pre>"]);
    engine.reserve_memory(html.len())?;
    if returns { Ok(html.into()) } else { engine.echo(&html).map(|()| Value::TRUE) }
}

/// `None`, after a warning, if the file cannot be read.
fn read_source(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    if name.contains(&0) {
        return Err(engine.argument_value_error(1, "must not contain any null bytes"));
    }
    if name.is_empty() {
        return Err(engine.value_error("Path must not be empty"));
    }
    let path = engine.resolve_include_path(name).unwrap_or_else(|| name.into());
    std::fs::read(OsStr::from_bytes(&path)).map(Some).or_else(|error| {
        let reason = error.to_string();
        let message = text!["Failed to open stream: ", reason.split(" (os error").next().unwrap_or_default()];
        engine.raise_in_function(Level::WARNING, name, &message).map(|()| None)
    })
}

pub(crate) fn highlight_file(engine: &mut Engine, name: &[u8], returns: bool) -> PhpResult<Value> {
    match read_source(engine, name)? {
        Some(source) => highlight_string(engine, &source, returns),
        None => engine.function_warning(text!["Failed opening '", name, "' for highlighting"]).map(|()| Value::FALSE),
    }
}

pub(crate) fn php_strip_whitespace(engine: &mut Engine, name: &[u8]) -> PhpResult<Vec<u8>> {
    let source = read_source(engine, name)?.unwrap_or_default();
    let (mut stripped, mut follows_space) = (Vec::new(), false);
    let mut tokens = tokens(engine, &source);
    while let Some((kind, bytes)) = tokens.next() {
        match kind {
            T::Comment | T::DocComment => continue,
            T::Whitespace if follows_space => {}
            T::Whitespace => stripped.push(b' '),
            T::HeredocEnd => {
                let next = tokens.next().filter(|&(kind, _)| kind != T::Whitespace).map_or(&b""[..], |(_, next)| next);
                stripped.extend(text![bytes, next, "\n"]);
            }
            _ => stripped.extend_from_slice(bytes),
        }
        follows_space = matches!(kind, T::Whitespace | T::HeredocEnd);
    }
    Ok(stripped)
}
