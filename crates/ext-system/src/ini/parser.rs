//! Reading ini text. Its errors name tokens as PHP's do.

use opline_runtime::{Engine, Str, Value};
use opline_scalar::string_to_int;

use crate::take_while;

const DEEPEST_NESTING: usize = 200;
const OPERATORS: &[u8] = b"|&^~!()=";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Normal,
    /// Values are taken as they are written.
    Raw,
    /// Numbers, booleans and null keep their types.
    Typed,
}

pub enum Entry {
    Section(Str),
    Value(Str, Value),
    /// `name[key] = value`. An empty key appends.
    Element(Str, Str, Value),
}

pub struct SyntaxError {
    pub(super) problem: String,
    pub(super) line: usize,
}

/// The error says what was unexpected.
type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Value,
    Section,
    Key,
    /// After `${NAME:-`.
    Fallback,
}

struct Parser<'a> {
    engine: &'a mut Engine,
    rest: &'a [u8],
    mode: Mode,
    depth: usize,
}

/// Gives the entries before the first error, and that error.
pub fn parse(engine: &mut Engine, source: &[u8], mode: Mode) -> (Vec<Entry>, Option<SyntaxError>) {
    let source = source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(source);
    let source = &source[..memchr::memchr(0, source).unwrap_or(source.len())];
    let (mut parser, mut entries) = (Parser { engine, rest: source, mode, depth: 0 }, Vec::new());
    while !parser.rest.is_empty() {
        match parser.statement() {
            Ok(entry) => entries.extend(entry),
            Err(problem) => {
                let read = &source[..source.len() - parser.rest.len()];
                let endings = memchr::memchr2_iter(b'\r', b'\n', read).filter(|&at| !read[at..].starts_with(b"\r\n"));
                return (entries, Some(SyntaxError { problem, line: 1 + endings.count() }));
            }
        }
    }
    (entries, None)
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn is_in_line(byte: &u8) -> bool {
    !matches!(byte, b'\r' | b'\n')
}

/// A keyword's token and value.
fn keyword(word: &[u8]) -> Option<(&'static str, Option<bool>)> {
    match word.to_ascii_lowercase().as_slice() {
        b"true" | b"on" | b"yes" => Some(("BOOL_TRUE", Some(true))),
        b"false" | b"off" | b"no" | b"none" => Some(("BOOL_FALSE", Some(false))),
        b"null" => Some(("NULL_NULL", None)),
        _ => None,
    }
}

fn number(word: &[u8]) -> Option<Value> {
    let text = str::from_utf8(word).ok()?;
    match word.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.') && text.contains('.') {
        true => text.parse::<f64>().ok().map(Value::from),
        false => text.parse::<i64>().ok().filter(|_| !text.starts_with('+')).map(Value::from),
    }
}

impl<'a> Parser<'a> {
    fn eat(&mut self, start: &[u8]) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn skip_blanks(&mut self) {
        take_while(&mut self.rest, is_blank);
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.rest.first(), None | Some(b'\r' | b'\n' | b';'))
    }

    fn next_token(&self) -> String {
        match self.rest {
            [] => "end of file".into(),
            [b'[', ..] => "TC_SECTION".into(),
            _ if self.is_at_line_end() => "END_OF_LINE".into(),
            [byte, ..] if byte.is_ascii_punctuation() => format!("'{}'", char::from(*byte)),
            _ => keyword(self.word(Place::Value)).map_or("TC_CONSTANT", |(token, _)| token).into(),
        }
    }

    fn expect(&mut self, closing: &str) -> Parsed<()> {
        self.eat(closing.as_bytes())
            .then_some(())
            .ok_or_else(|| format!("{}, expecting '{closing}'", self.next_token()))
    }

    fn statement(&mut self) -> Parsed<Option<Entry>> {
        take_while(&mut self.rest, |byte| is_blank(byte) || !is_in_line(byte));
        if self.is_at_line_end() {
            take_while(&mut self.rest, is_in_line);
            return Ok(None);
        }
        if self.eat(b"[") {
            let name = match self.mode {
                Mode::Raw => take_while(&mut self.rest, |byte| is_in_line(byte) && *byte != b']').to_vec(),
                _ => self.pieces(Place::Section)?.unwrap_or_default(),
            };
            return self.expect("]").map(|()| Some(Entry::Section(name.into())));
        }
        let name = take_while(&mut self.rest, |byte| !b"=\n\r\t;&|^$~(){}!\"[".contains(byte)).trim_ascii_end();
        if name.is_empty() {
            return Err(self.next_token());
        }
        if self.eat(b"[") {
            self.skip_blanks();
            let key = self.pieces(Place::Key)?.unwrap_or_default();
            self.expect("]")?;
            self.skip_blanks();
            self.expect("=")?;
            return Ok(Some(Entry::Element(name.into(), key.into(), self.value()?)));
        }
        if let Some((token, _)) = keyword(name) {
            return Err(token.into());
        }
        self.skip_blanks();
        self.eat(b"=").then(|| self.value().map(|value| Entry::Value(name.into(), value))).transpose()
    }

    fn raw_value(&mut self) -> Value {
        let line = take_while(&mut self.rest, is_in_line);
        let quoted = if line.starts_with(b"\"") { memchr::memrchr(b'"', line).unwrap_or(0) } else { 0 };
        match line[..memchr::memchr(b';', &line[quoted..]).map_or(line.len(), |comment| quoted + comment)]
            .trim_ascii_end()
        {
            [b'"', inner @ .., b'"'] => inner.into(),
            value => value.into(),
        }
    }

    fn value(&mut self) -> Parsed<Value> {
        self.skip_blanks();
        if self.mode == Mode::Raw {
            return Ok(self.raw_value());
        } else if self.is_at_line_end() {
            return Ok("".into());
        }
        let (start, word, is_typed) = (self.rest, self.word(Place::Value), self.mode == Mode::Typed);
        let value = match keyword(word) {
            Some((_, value)) => {
                self.rest = &self.rest[word.len()..];
                self.skip_blanks();
                if is_typed {
                    value.into()
                } else if value == Some(true) {
                    "1".into()
                } else {
                    "".into()
                }
            }
            None => {
                let (text, is_computed) = self.expression()?;
                let is_one_word = start[..start.len() - self.rest.len()].trim_ascii_end() == word;
                let typed =
                    (is_typed && (is_computed || is_one_word)).then(|| number(if is_computed { &text } else { word }));
                typed.flatten().unwrap_or_else(|| text.into())
            }
        };
        if self.is_at_line_end() { Ok(value) } else { Err(self.next_token()) }
    }

    /// Also tells whether an operator gave the result. All binary operators bind alike.
    fn expression(&mut self) -> Parsed<(Vec<u8>, bool)> {
        let mut left = self.operand()?;
        while let [operator @ (b'|' | b'&' | b'^'), rest @ ..] = self.rest {
            self.rest = rest;
            let [first, second] = [left.0, self.operand()?.0].map(|text| string_to_int(&text) as i32);
            let result = match operator {
                b'|' => first | second,
                b'&' => first & second,
                _ => first ^ second,
            };
            left = (result.to_string().into(), true);
        }
        Ok(left)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST_NESTING {
            return Err(format!("nesting of more than {DEEPEST_NESTING} levels"));
        }
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }

    fn operand(&mut self) -> Parsed<(Vec<u8>, bool)> {
        self.skip_blanks();
        if let [operator @ (b'~' | b'!'), rest @ ..] = self.rest {
            self.rest = rest;
            let number = string_to_int(&self.nested(Self::operand)?.0) as i32;
            return Ok((if *operator == b'~' { !number } else { i32::from(number == 0) }.to_string().into(), true));
        }
        if !self.eat(b"(") {
            return Ok((self.pieces(Place::Value)?.ok_or_else(|| self.next_token())?, false));
        }
        let inner = self.nested(Self::expression)?;
        if !self.eat(b")") {
            let found =
                if self.is_at_line_end() || self.rest[0] == b'=' { "END_OF_LINE".into() } else { self.next_token() };
            return Err(format!("{found}, expecting '^' or '|' or '&' or ')'"));
        }
        self.skip_blanks();
        Ok(inner)
    }

    /// The unquoted text that comes next.
    fn word(&self, place: Place) -> &'a [u8] {
        let mut length = 0;
        loop {
            length += match (&self.rest[length..], place) {
                ([] | [b'\r' | b'\n' | b';' | b'"' | b'\'', ..] | [b'$', b'{', ..] | [b'$'], _) => break,
                ([b'$', b'\\', _, ..], _) => 3,
                ([b'$', _, ..], _) | ([b'\\', _, ..], Place::Section | Place::Key | Place::Fallback) => 2,
                ([byte, ..], Place::Value) if is_blank(byte) || OPERATORS.contains(byte) => break,
                ([b']', ..], Place::Section | Place::Key) | ([b'}', ..], Place::Fallback) => break,
                _ => 1,
            };
        }
        &self.rest[..length]
    }

    /// Words, quoted text and variables, joined. `None` if there are none.
    fn pieces(&mut self, place: Place) -> Parsed<Option<Vec<u8>>> {
        let mut joined: Option<Vec<u8>> = None;
        loop {
            let mut beyond = self.rest;
            let blanks = take_while(&mut beyond, is_blank);
            let word = self.word(place);
            let piece = match beyond {
                [b'"', rest @ ..] => {
                    self.rest = rest;
                    self.quoted()?
                }
                [b'\r' | b'\n' | b';' | b']', ..]
                    if !blanks.is_empty() && (place == Place::Key || beyond.first() != Some(&b']')) =>
                {
                    self.rest = beyond;
                    break;
                }
                _ if place == Place::Value && self.eat(blanks) && !blanks.is_empty() => blanks.to_vec(),
                _ if self.eat(b"${") => self.nested(Self::variable)?,
                _ if self.eat(b"'") => {
                    let inner = take_while(&mut self.rest, |byte| *byte != b'\'');
                    if !self.eat(b"'") {
                        break;
                    }
                    inner.to_vec()
                }
                _ if self.rest == b"$" && self.eat(b"$") => break,
                _ if word.is_empty() || place == Place::Value && keyword(word).is_some() => break,
                _ => {
                    self.eat(word);
                    self.constant(word).filter(|_| place != Place::Section).unwrap_or_else(|| word.to_vec())
                }
            };
            joined.get_or_insert_default().extend(piece);
        }
        Ok(joined)
    }

    fn constant(&mut self, name: &[u8]) -> Option<Vec<u8>> {
        let is_name =
            name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_') && !name[0].is_ascii_digit();
        let value = is_name.then(|| self.engine.find_constant(name).ok()?)??.value;
        let is_scalar = value.as_array().is_none() && value.as_object().is_none();
        is_scalar.then(|| Some(self.engine.to_string(&value).ok()?.to_vec()))?
    }

    fn quoted(&mut self) -> Parsed<Vec<u8>> {
        let mut text = Vec::new();
        while !self.eat(b"\"") {
            if self.eat(b"${") {
                text.extend(self.nested(Self::variable)?);
                continue;
            }
            let (byte, length) = match self.rest {
                [] => return Err("end of file, expecting TC_DOLLAR_CURLY or TC_QUOTED_STRING or '\"'".into()),
                // A Windows folder's final backslash.
                [b'\\', b'"'] | [b'\\', b'"', b'\r' | b'\n', ..] => (b'\\', 1),
                [b'\\', byte @ (b'"' | b'\\' | b'$'), ..] => (*byte, 2),
                [byte, ..] => (*byte, 1),
            };
            text.push(byte);
            self.rest = &self.rest[length..];
        }
        self.skip_blanks();
        Ok(text)
    }

    /// `${NAME}` or `${NAME:-fallback}`: a setting, or else an environment variable.
    fn variable(&mut self) -> Parsed<Vec<u8>> {
        let is_end =
            |at: &usize| self.rest[*at..].starts_with(b":-") || b"=\n\r\t;&|^$~(){}!\"[".contains(&self.rest[*at]);
        let name = &self.rest[..(0..self.rest.len()).find(is_end).unwrap_or(self.rest.len())];
        if name.is_empty() {
            return Err(format!("{}, expecting TC_VARNAME", self.next_token()));
        }
        self.eat(name);
        let fallback = if self.eat(b":-") { self.pieces(Place::Fallback)? } else { None };
        self.expect("}")?;
        let value = self
            .engine
            .configured_setting(name.trim_ascii())
            .or_else(|| opline_ext_file::variable(self.engine, name.trim_ascii()));
        Ok(value.map(|value| value.to_vec()).or(fallback).unwrap_or_default())
    }
}
