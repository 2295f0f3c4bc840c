//! Tokens with PHP's numbers and lines.

use std::rc::Rc;

use opline_lexer::{Lexer, Options, Token, TokenKind};
use opline_runtime::errors::ExceptionSlot;
use opline_runtime::{Array, CompileOptions, Engine, PhpResult, Str, Value};

use crate::names::turn_keywords_into_names;

const TOKEN_PARSE: i64 = 1;
/// A token with a lower number is that one character.
pub(crate) const FIRST_NAMED: i64 = 256;

/// For each kind of token, its number and a shared copy of its usual spelling.
#[derive(Default)]
struct Kinds(Option<Rc<[(i64, Str)]>>);

/// The numbers are those of the `T_*` constants, so that the stub states them once.
fn kinds(engine: &mut Engine) -> PhpResult<Rc<[(i64, Str)]>> {
    if let Some(kinds) = &engine.state::<Kinds>().0 {
        return Ok(kinds.clone());
    }
    let mut kinds = Vec::new();
    for kind in TokenKind::ALL {
        let number = match kind.php_name() {
            Some(name) => engine.find_constant(name.as_bytes())?.and_then(|constant| constant.value.as_int()),
            None => kind.spelling().bytes().next().map(i64::from),
        };
        kinds.push((number.unwrap_or(0), kind.spelling().into()));
    }
    Ok(engine.state::<Kinds>().0.insert(kinds.into()).clone())
}

pub(crate) struct Numbered {
    pub id: i64,
    pub text: Str,
    pub line: i64,
    pub position: usize,
}

/// Lists what `convert` makes of each token.
pub(crate) fn list_tokens(
    engine: &mut Engine,
    source: &[u8],
    flags: i64,
    mut convert: impl FnMut(&mut Engine, Numbered) -> PhpResult<Value>,
) -> PhpResult<Array> {
    let short_open_tag = engine.setting_is_on("short_open_tag");
    let mut tokens: Vec<Token> = Lexer::new(source, Options { short_open_tag, ..Options::default() }).collect();
    if flags & TOKEN_PARSE != 0 {
        check_syntax(engine, source, short_open_tag)?;
        turn_keywords_into_names(&mut tokens);
    }
    engine.reserve_memory(tokens.len() * size_of::<Value>())?;
    let (kinds, mut list, mut line) = (kinds(engine)?, Array::with_capacity(tokens.len()), 1);
    for token in tokens {
        let (&(id, ref spelling), bytes) = (&kinds[token.kind as usize], &source[token.range()]);
        let is_usual = spelling.as_bytes() == bytes;
        let text = if is_usual { spelling.clone() } else { Str::new(bytes) };
        list.push(convert(engine, Numbered { id, text, line, position: token.start })?);
        if !is_usual {
            let ends_line =
                |&at: &usize| source[at] == b'\n' || source[at] == b'\r' && source.get(at + 1) != Some(&b'\n');
            line += token.range().filter(ends_line).count() as i64;
        }
    }
    Ok(list)
}

/// Errors that the compiler finds after parsing do not count.
fn check_syntax(engine: &mut Engine, source: &[u8], short_open_tag: bool) -> PhpResult<()> {
    let Some(compiler) = &engine.compiler else {
        return Err(engine.error("TOKEN_PARSE needs a parser, which opline-vm does not have"));
    };
    let Err(failure) = compiler.compile(source, CompileOptions { short_open_tag, ..Default::default() }) else {
        return Ok(());
    };
    let Some(class) = failure.exception else { return Ok(()) };
    engine.throw(class, failure.message);
    let exception = engine.catch_exception()?;
    ExceptionSlot::File.write(&exception, "");
    ExceptionSlot::Line.write(&exception, failure.line);
    Err(engine.throw_object(exception))
}

pub(crate) fn token_get_all(engine: &mut Engine, code: &[u8], flags: i64) -> PhpResult<Array> {
    list_tokens(engine, code, flags, |_, token| {
        if token.id < FIRST_NAMED {
            return Ok(token.text.into());
        }
        let mut fields: [Value; 3] = [token.id.into(), token.text.into(), token.line.into()];
        Ok(Array::list_from_fn(3, |index| fields[index].take()).into())
    })
}

pub(crate) fn name_of(engine: &mut Engine, id: i64) -> PhpResult<Option<&'static str>> {
    let position = kinds(engine)?.iter().position(|kind| kind.0 == id);
    Ok(position.and_then(|position| TokenKind::ALL[position].php_name()))
}

pub(crate) fn token_name(engine: &mut Engine, id: i64) -> PhpResult<&'static str> {
    Ok(name_of(engine, id)?.unwrap_or("UNKNOWN"))
}
