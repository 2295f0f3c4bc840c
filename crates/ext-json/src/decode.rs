//! JSON to values. Open containers wait on a stack of our own, so depth costs no native stack.

use opline_runtime::{Array, Engine, Key, Object, PhpResult, Str, Thrown, Value, text};
use opline_scalar::{integer_key, string_to_float};

use crate::error::{Problem, report};
use crate::{INVALID_UTF8_IGNORE, INVALID_UTF8_SUBSTITUTE, first_character, plain_length};

const OBJECT_AS_ARRAY: i64 = 1;
const BIGINT_AS_STRING: i64 = 2;
const CACHED_NAMES: usize = 64;

enum Failure {
    Malformed(Problem),
    Thrown,
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Malformed(problem)
    }
}

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

struct Open {
    entries: Array,
    /// In an object, the name that the next value belongs to.
    name: Option<Str>,
    /// Made when its first member is complete, which decides its id.
    object: Option<Object>,
}

struct Decoder<'a> {
    rest: &'a [u8],
    flags: i64,
    /// Records repeat their names, which then share one string and its hash.
    names: Vec<Option<Str>>,
    unescaped: Vec<u8>,
}

pub(crate) fn json_decode(
    engine: &mut Engine,
    json: &[u8],
    associative: Option<bool>,
    depth: i64,
    flags: i64,
) -> PhpResult<Option<Value>> {
    let flags = associative.map_or(flags, |associative| flags & !OBJECT_AS_ARRAY | i64::from(associative));
    decode(engine, json, depth, 3, flags, true)
}

pub(crate) fn json_validate(engine: &mut Engine, json: &[u8], depth: i64, flags: i64) -> PhpResult<bool> {
    if flags & !INVALID_UTF8_IGNORE != 0 {
        return Err(engine.argument_value_error(3, "must be a valid flag (allowed flags: JSON_INVALID_UTF8_IGNORE)"));
    }
    Ok(decode(engine, json, depth, 2, flags | OBJECT_AS_ARRAY, false)?.is_some())
}

fn decode(
    engine: &mut Engine,
    json: &[u8],
    depth: i64,
    depth_argument: u32,
    flags: i64,
    builds: bool,
) -> PhpResult<Option<Value>> {
    if !json.is_empty() && !(1..=i32::MAX.into()).contains(&depth) {
        report(engine, None, flags)?;
        let complaint = if depth < 1 { text!["must be greater than 0"] } else { text!["must be less than ", i32::MAX] };
        return Err(engine.argument_value_error(depth_argument, complaint));
    }
    let names = if json.len() > 256 { vec![None; CACHED_NAMES] } else { Vec::new() };
    match (Decoder { rest: json, flags, names, unescaped: Vec::new() }).document(engine, depth as usize, builds) {
        Ok(value) => report(engine, None, flags).map(|()| Some(value)),
        Err(Failure::Malformed(problem)) => report(engine, Some(problem), flags).map(|()| None),
        Err(Failure::Thrown) => Err(Thrown),
    }
}

impl Decoder<'_> {
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] = self.rest {
            self.rest = rest;
        }
        self.rest.first().copied()
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    /// A token that is malformed in itself is reported as that, even where it does not belong.
    #[cold]
    fn unexpected(&mut self) -> Problem {
        match self.peek() {
            Some(b'"') => self.string(false).err().unwrap_or(Problem::Syntax),
            Some(..0x20) => Problem::ControlCharacter,
            Some(_) if first_character(self.rest).is_none() => Problem::Utf8,
            _ => Problem::Syntax,
        }
    }

    #[inline]
    fn closes(&mut self, is_object: bool) -> Result<bool, Problem> {
        let (own, other) = if is_object { (b'}', b']') } else { (b']', b'}') };
        if self.peek() == Some(other) { Err(Problem::StateMismatch) } else { Ok(self.eat(own)) }
    }

    fn name(&mut self) -> Result<Str, Problem> {
        let name = if self.peek() == Some(b'"') { self.string(true)? } else { return Err(self.unexpected()) };
        if self.eat(b':') { Ok(name) } else { Err(self.unexpected()) }
    }

    fn document(&mut self, engine: &mut Engine, most_depth: usize, builds: bool) -> Result<Value, Failure> {
        let (mut stack, makes_objects) = (Vec::<Open>::new(), self.flags & OBJECT_AS_ARRAY == 0);
        let mut class = None;
        let mut new_object = |engine: &mut Engine| {
            let found = class.map_or_else(|| engine.builtin_class("stdClass"), Ok)?;
            engine.allocate_object(class.insert(found))
        };
        loop {
            let mut value: Value = match self.peek() {
                Some(opening @ (b'[' | b'{')) => {
                    let is_object = opening == b'{';
                    self.rest = &self.rest[1..];
                    if stack.len() + 1 >= most_depth {
                        return Err(Problem::Depth.into());
                    }
                    if !self.closes(is_object)? {
                        engine.reserve_memory(stack.len() * size_of::<Open>())?;
                        let entries = if is_object && builds { Array::table_with_capacity(8) } else { Array::new() };
                        stack.push(Open { entries, name: is_object.then(|| self.name()).transpose()?, object: None });
                        continue;
                    }
                    if is_object && makes_objects { new_object(engine)?.into() } else { Array::new().into() }
                }
                Some(b'"') => self.string(false)?.into(),
                Some(b'-' | b'0'..=b'9') => self.number()?,
                _ => self.keyword()?,
            };
            loop {
                let Some(open) = stack.last_mut() else {
                    return if self.peek().is_none() { Ok(value) } else { Err(self.unexpected().into()) };
                };
                match &open.name {
                    _ if !builds => {}
                    None => drop(open.entries.push(value)),
                    Some(name) if !makes_objects => open.entries.set(name, value),
                    Some(name) if name.first() == Some(&0) => return Err(Problem::PropertyName.into()),
                    Some(name) => {
                        if open.object.is_none() {
                            open.object = Some(new_object(engine)?);
                        }
                        open.entries.set(Key::String(name), value);
                    }
                }
                if self.eat(b',') {
                    if let Some(name) = &mut open.name {
                        *name = self.name()?;
                    }
                    break;
                }
                if !self.closes(open.name.is_some())? {
                    return Err(self.unexpected().into());
                }
                let Open { entries, object, .. } = stack.pop().expect("a container is open");
                value = match object {
                    Some(object) => {
                        *object.dynamic_properties_mut(engine) = entries;
                        object.into()
                    }
                    None => entries.into(),
                };
            }
        }
    }

    fn keyword(&mut self) -> Result<Value, Problem> {
        for (word, value) in [("true", Value::TRUE), ("false", Value::FALSE), ("null", Value::NULL)] {
            if self.rest.starts_with(word.as_bytes()) {
                self.rest = &self.rest[word.len()..];
                return Ok(value);
            }
        }
        Err(self.unexpected())
    }

    fn number(&mut self) -> Result<Value, Problem> {
        let text = self.rest;
        let digits_end = |start: usize| start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let start = usize::from(text[0] == b'-');
        let integer_end = match text.get(start) {
            Some(b'0') => start + 1,
            Some(b'1'..=b'9') => digits_end(start),
            _ => return Err(Problem::Syntax),
        };
        let mut end =
            if let [b'.', b'0'..=b'9', ..] = text[integer_end..] { digits_end(integer_end + 1) } else { integer_end };
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] = text[end..] {
            end = digits_end(end + 2);
        }
        let number;
        (number, self.rest) = text.split_at(end);
        let is_integer = end == integer_end;
        Ok(match is_integer.then(|| integer_key(number).or_else(|| str::from_utf8(number).ok()?.parse().ok())) {
            Some(Some(int)) => int.into(),
            Some(None) if self.flags & BIGINT_AS_STRING != 0 => number.into(),
            _ => string_to_float(number).into(),
        })
    }

    #[inline]
    fn string(&mut self, is_name: bool) -> Result<Str, Problem> {
        let (plain, rest) = self.rest[1..].split_at(plain_length(&self.rest[1..], b'"'));
        let [b'"', after @ ..] = rest else {
            self.rest = &self.rest[1..];
            return self.unescape();
        };
        self.rest = after;
        let ([first, .., last], true) = (plain, is_name) else { return Ok(Str::new(plain)) };
        let slot = (plain.len() * 7 + usize::from(*first) * 3 + usize::from(*last)) % CACHED_NAMES;
        Ok(match self.names.get_mut(slot) {
            Some(Some(name)) if **name == *plain => name.clone(),
            Some(cached) => cached.insert(Str::new(plain)).clone(),
            None => Str::new(plain),
        })
    }

    fn unescape(&mut self) -> Result<Str, Problem> {
        self.unescaped.clear();
        loop {
            let plain;
            (plain, self.rest) = self.rest.split_at(plain_length(self.rest, b'"'));
            self.unescaped.extend_from_slice(plain);
            let (character, length) = match *self.rest {
                [b'"', ..] => {
                    self.rest = &self.rest[1..];
                    return Ok(Str::new(&self.unescaped));
                }
                [] | [..0x20, ..] => return Err(Problem::ControlCharacter),
                [b'\\', b'u', ..] => unicode_escape(self.rest).map(|(character, length)| (Some(character), length))?,
                [b'\\', ..] => {
                    let index = b"\"\\/bfnrt".iter().position(|letter| self.rest.get(1) == Some(letter));
                    (Some(b"\"\\/\x08\x0c\n\r\t"[index.ok_or(Problem::Syntax)?].into()), 2)
                }
                _ => match first_character(self.rest) {
                    Some(character) => (Some(character), character.len_utf8()),
                    None if self.flags & INVALID_UTF8_SUBSTITUTE != 0 => (Some(char::REPLACEMENT_CHARACTER), 1),
                    None if self.flags & INVALID_UTF8_IGNORE != 0 => (None, 1),
                    None => return Err(Problem::Utf8),
                },
            };
            if let Some(character) = character {
                self.unescaped.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
            self.rest = &self.rest[length..];
        }
    }
}

/// Reads `\uXXXX`, or a surrogate pair of them, and gives the length too.
fn unicode_escape(text: &[u8]) -> Result<(char, usize), Problem> {
    let unit = |text: &[u8]| {
        let digits = text.strip_prefix(b"\\u")?.get(..4)?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
    };
    let units = [unit(text).ok_or(Problem::Syntax)?, unit(&text[6..]).unwrap_or(0)];
    let character = char::decode_utf16(units).next().and_then(Result::ok).ok_or(Problem::Utf16)?;
    Ok((character, character.len_utf16() * 6))
}
