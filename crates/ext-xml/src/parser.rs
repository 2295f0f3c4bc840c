//! A pull parser. Its input may arrive in pieces: an event that is not yet whole is tried again later.

mod doctype;
mod input;

use std::rc::Rc;

pub(crate) use doctype::{Declarations, Doctype, Entity};
pub(crate) use input::decode;
use opline_runtime::{Str, text};

use crate::tree::names::{XML_NAMESPACE, is_name_part, is_name_start};
use crate::tree::{Binding, Name};

pub(crate) const WARNING: i64 = 1;
pub(crate) const ERROR: i64 = 2;
pub(crate) const FATAL: i64 = 3;

#[derive(Clone, Default)]
pub(crate) struct Problem {
    pub level: i64,
    pub code: i64,
    pub message: Vec<u8>,
    pub file: Str,
    pub line: u32,
    pub column: u32,
    /// The line that it is on, up to 80 bytes, and the offset into that.
    pub excerpt: Option<(Vec<u8>, usize)>,
}

pub(crate) type Parsed<T> = Result<T, Box<Problem>>;

pub(crate) struct Tag {
    pub name: Name,
    pub attributes: Vec<(Name, Str)>,
    pub bindings: Vec<Binding>,
    pub is_empty: bool,
}

pub(crate) enum Event {
    Declaration {
        version: Option<Str>,
        encoding: Option<Str>,
        standalone: Option<bool>,
    },
    Doctype(Doctype),
    Start(Tag),
    /// Also follows the start of an empty element.
    End(Name),
    Text(Str),
    CData(Str),
    Comment(Str),
    Instruction(Str, Str),
    Reference(Str),
}

struct Open {
    name: Name,
    line: u32,
    /// How many bindings were in scope outside it.
    outer_bindings: usize,
}

#[derive(Default)]
pub(crate) struct Parser {
    input: Vec<u8>,
    pub position: usize,
    /// Before line breaks were normalised.
    pub fed_bytes: usize,
    pub awaits_more: bool,
    /// The input is an element's content, not a document.
    pub is_fragment: bool,
    pub ignores_namespaces: bool,
    pub allows_huge: bool,
    /// Attributes that are left out get the defaults of the document type.
    pub adds_defaults: bool,
    pub declarations: Rc<Declarations>,
    pub scope: Vec<Binding>,
    /// Problems that do not stop the parser.
    pub complaints: Vec<Problem>,
    open: Vec<Open>,
    has_root: bool,
    closes_empty: bool,
    is_starved: bool,
    ends_in_return: bool,
    /// A position, and the count of line breaks before it.
    counted: (usize, u32),
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

pub(crate) fn predefined_entity(name: &[u8]) -> Option<u8> {
    [(&b"lt"[..], b'<'), (b"gt", b'>'), (b"amp", b'&'), (b"quot", b'"'), (b"apos", b'\'')]
        .iter()
        .find(|entity| entity.0 == name)
        .map(|entity| entity.1)
}

/// Reads `#65` or `#x41`.
pub(crate) fn character_reference(body: &[u8]) -> Option<u32> {
    let digits = str::from_utf8(body.strip_prefix(b"#")?).ok().filter(|digits| !digits.contains('+'))?;
    digits.strip_prefix('x').map_or_else(|| digits.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok())
}

impl Parser {
    /// The input is UTF-8.
    pub fn new(input: &[u8]) -> Self {
        let mut parser = Self::default();
        parser.feed(input);
        parser
    }

    pub fn feed(&mut self, mut bytes: &[u8]) {
        // A CRLF may be split between two pieces.
        self.fed_bytes += bytes.len();
        if std::mem::replace(&mut self.ends_in_return, bytes.ends_with(b"\r")) {
            bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
        }
        while let Some(at) = memchr::memchr(b'\r', bytes) {
            self.input.extend(&bytes[..at]);
            self.input.extend((bytes.get(at + 1) != Some(&b'\n')).then_some(b'\n'));
            bytes = &bytes[at + 1..];
        }
        self.input.extend(bytes);
    }

    pub fn since(&self, start: usize) -> &[u8] {
        &self.input[start..self.position]
    }

    pub fn line(&mut self) -> u32 {
        let (from, breaks) = if self.counted.0 <= self.position { self.counted } else { (0, 0) };
        self.counted = (self.position, breaks + memchr::memchr_iter(b'\n', self.since(from)).count() as u32);
        self.counted.1 + 1
    }

    pub fn column(&self) -> u32 {
        (self.position - memchr::memrchr(b'\n', self.since(0)).map_or(0, |at| at + 1)) as u32 + 1
    }

    pub fn problem(&mut self, level: i64, code: i64, message: impl AsRef<[u8]>) -> Problem {
        let (line, column) = (self.line(), self.column());
        let offset = (column as usize - 1).min(80);
        let excerpt =
            self.input[self.position - offset..].iter().take(80).take_while(|&&byte| byte != b'\n').copied().collect();
        Problem {
            level,
            code,
            message: message.as_ref().to_vec(),
            file: Str::empty(),
            line,
            column,
            excerpt: Some((excerpt, offset)),
        }
    }

    pub fn fail<T>(&mut self, code: i64, message: impl AsRef<[u8]>) -> Parsed<T> {
        self.is_starved |= self.rest().is_empty();
        Err(Box::new(self.problem(FATAL, code, message)))
    }

    fn rest(&self) -> &[u8] {
        &self.input[self.position..]
    }

    fn take(&mut self, expected: &str) -> bool {
        let is_there = self.rest().starts_with(expected.as_bytes());
        self.is_starved |= !is_there && expected.as_bytes().starts_with(self.rest());
        self.position += if is_there { expected.len() } else { 0 };
        is_there
    }

    fn take_while(&mut self, accepts: impl Fn(u8) -> bool) -> &[u8] {
        let start = self.position;
        self.position += self.rest().iter().take_while(|&&byte| accepts(byte)).count();
        self.since(start)
    }

    fn skip_spaces(&mut self) -> bool {
        !self.take_while(is_space).is_empty()
    }

    fn name(&mut self) -> Option<Str> {
        self.rest().first().is_some_and(|&first| is_name_start(first)).then(|| Str::new(self.take_while(is_name_part)))
    }

    fn until(&mut self, end: &str, code: i64, complaint: &str) -> Parsed<Str> {
        let Some(length) = memchr::memmem::find(self.rest(), end.as_bytes()) else {
            self.position = self.input.len();
            return self.fail(code, complaint);
        };
        self.check_characters(length)?;
        self.position += length + end.len();
        Ok(Str::new(&self.input[self.position - end.len() - length..][..length]))
    }

    fn check_characters(&mut self, length: usize) -> Parsed<()> {
        let text = &self.rest()[..length];
        let (control, malformed) =
            (text.iter().position(|&byte| byte < b' ' && !is_space(byte)), str::from_utf8(text).err());
        self.position += control.or(malformed.map(|error| error.valid_up_to())).unwrap_or(0);
        match (control, malformed) {
            (Some(_), _) => self.fail(9, text!["PCDATA invalid Char value ", i64::from(self.rest()[0])]),
            (_, Some(_)) => self.fail(81, "Invalid bytes in character encoding"),
            _ => Ok(()),
        }
    }

    /// `None` at the end, or when more input is needed.
    pub fn next(&mut self) -> Parsed<Option<Event>> {
        if std::mem::take(&mut self.closes_empty) {
            return Ok(self.close());
        }
        let start = self.position;
        self.is_starved = false;
        match self.event() {
            Err(_) if self.is_starved && self.awaits_more => {
                self.position = start;
                Ok(None)
            }
            event => event,
        }
    }

    fn event(&mut self) -> Parsed<Option<Event>> {
        let is_outside = self.open.is_empty() && !self.is_fragment;
        if self.position == 0 && self.rest().get(5).is_some_and(|&byte| is_space(byte)) && self.take("<?xml") {
            return self.declaration().map(Some);
        }
        if is_outside {
            self.skip_spaces();
        }
        let event = match self.rest() {
            [] => {
                return match self.open.last() {
                    Some(open) => {
                        self.fail(77, text!["Premature end of data in tag ", open.name.local, " line ", open.line])
                    }
                    None if self.has_root || self.is_fragment => Ok(None),
                    None if self.input.is_empty() => self.fail(4, "Document is empty"),
                    None => self.fail(4, "Start tag expected, '<' not found"),
                };
            }
            [b'<', b'?', ..] => self.instruction()?,
            [b'<', b'!', ..] => self.marked_section(is_outside)?,
            [b'<'] => {
                self.position += 1;
                return self.fail(68, "StartTag: invalid element name");
            }
            _ if is_outside && self.has_root => return self.fail(5, "Extra content at the end of the document"),
            [b'<', b'/', ..] if !self.open.is_empty() => return self.end_tag(),
            [b'<', ..] => Event::Start(self.start_tag()?),
            _ if is_outside => return self.fail(4, "Start tag expected, '<' not found"),
            [b'&', ..] => {
                let mut text = Vec::new();
                self.reference(&mut text)?.map_or_else(|| Event::Text(text.into()), Event::Reference)
            }
            rest => {
                let Some(length) = memchr::memchr2(b'<', b'&', rest).or((!self.awaits_more).then_some(rest.len()))
                else {
                    return Ok(None);
                };
                if let Some(at) = memchr::memchr_iter(b']', &rest[..length]).find(|&at| rest[at..].starts_with(b"]]>"))
                {
                    self.position += at;
                    return self.fail(62, "Sequence ']]>' not allowed in content");
                }
                self.check_characters(length)?;
                self.position += length;
                Event::Text(Str::new(self.since(self.position - length)))
            }
        };
        Ok(Some(event))
    }

    fn marked_section(&mut self, is_outside: bool) -> Parsed<Event> {
        if self.take("<!--") {
            let comment = self.until("--", 45, "Comment not terminated")?;
            return if self.take(">") {
                Ok(Event::Comment(comment))
            } else {
                self.fail(80, text!["Double hyphen within comment: <!--", comment])
            };
        }
        if !is_outside && self.take("<![CDATA[") {
            return self.until("]]>", 63, "CData section not finished").map(Event::CData);
        }
        if is_outside && !self.has_root && self.take("<!DOCTYPE") {
            return self.doctype().map(Event::Doctype);
        }
        self.position += 1;
        self.fail(68, "StartTag: invalid element name")
    }

    fn quoted(&mut self, code: i64, complaint: &str) -> Parsed<Str> {
        match ["\"", "'"].into_iter().find(|quote| self.take(quote)) {
            Some(quote) => self.until(quote, code + 1, complaint),
            None => self.fail(code, complaint),
        }
    }

    fn declaration(&mut self) -> Parsed<Event> {
        let mut values = [None, None, None];
        for (name, value) in ["version", "encoding", "standalone"].into_iter().zip(&mut values) {
            self.skip_spaces();
            if self.take(name) {
                self.take_while(|byte| is_space(byte) || byte == b'=');
                *value = Some(self.quoted(33, "String not started expecting ' or \"")?);
            }
        }
        self.skip_spaces();
        let [version, encoding, standalone] = values;
        match standalone.as_deref() {
            _ if version.is_none() => self.fail(96, "Malformed declaration expecting version"),
            _ if !self.take("?>") => self.fail(57, "parsing XML declaration: '?>' expected"),
            None | Some(b"yes" | b"no") => {
                Ok(Event::Declaration { version, encoding, standalone: standalone.map(|answer| answer.len() == 3) })
            }
            _ => self.fail(78, "standalone accepts only 'yes' or 'no'"),
        }
    }

    fn instruction(&mut self) -> Parsed<Event> {
        self.position += 2;
        let Some(target) = self.name() else { return self.fail(46, "xmlParsePI : no target name") };
        let is_reserved = target.eq_ignore_ascii_case(b"xml");
        if is_reserved && memchr::memmem::find(self.rest(), b"?>").is_some() {
            return self.fail(64, "XML declaration allowed only at the start of the document");
        }
        self.skip_spaces();
        let data = self.until("?>", 47, &format!("ParsePI: PI {} never end ...", String::from_utf8_lossy(&target)))?;
        Ok(Event::Instruction(target, data))
    }

    /// Appends the character that a reference stands for, or else gives the name of its entity.
    fn reference(&mut self, text: &mut Vec<u8>) -> Parsed<Option<Str>> {
        self.position += 1;
        if self.rest().starts_with(b"#") {
            let code = character_reference(self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'#'));
            let Some(code) = code.filter(|_| self.take(";")) else {
                return self.fail(7, "CharRef: invalid decimal value");
            };
            let Some(letter) = char::from_u32(code)
                .filter(|letter| matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..))
            else {
                return self.fail(9, text!["xmlParseCharRef: invalid xmlChar value ", code]);
            };
            text.extend(letter.encode_utf8(&mut [0; 4]).bytes());
            return Ok(None);
        }
        let Some(name) = self.name() else { return self.fail(68, "xmlParseEntityRef: no name") };
        if !self.take(";") {
            return self.fail(23, "EntityRef: expecting ';'");
        }
        if let Some(byte) = predefined_entity(&name) {
            text.push(byte);
            return Ok(None);
        }
        if self.declarations.entity(&name).is_none() {
            let complaint = text!["Entity '", name, "' not defined"];
            if !self.declarations.is_partial {
                return self.fail(26, complaint);
            }
            let problem = self.problem(ERROR, 27, complaint);
            self.complaints.push(problem);
        }
        Ok(Some(name))
    }

    /// A parser for what an entity stands for, charged to the budget. `depth` counts the entities that enclose it.
    pub fn enter_entity(&mut self, replacement: &[u8], depth: usize) -> Parsed<Self> {
        if depth > 20 {
            return self.fail(89, "Detected an entity reference loop");
        }
        if !self.declarations.spend(replacement.len()) {
            return self.fail(89, "Maximum entity amplification factor exceeded, see xmlCtxtSetMaxAmplification.");
        }
        let (declarations, scope) = (self.declarations.clone(), self.scope.clone());
        Ok(Self {
            is_fragment: true,
            ignores_namespaces: self.ignores_namespaces,
            declarations,
            scope,
            ..Self::new(replacement)
        })
    }

    /// Reads up to the closing quote, or with none, to the end.
    fn attribute_text(&mut self, quote: Option<u8>, value: &mut Vec<u8>, depth: usize) -> Parsed<()> {
        loop {
            let length = memchr::memchr3(quote.unwrap_or(b'<'), b'<', b'&', self.rest()).unwrap_or(self.rest().len());
            self.is_starved |= length == self.rest().len();
            self.check_characters(length)?;
            value.extend(self.rest()[..length].iter().map(|&byte| if is_space(byte) { b' ' } else { byte }));
            self.position += length;
            match self.rest().first() {
                Some(b'<') => return self.fail(38, "Unescaped '<' not allowed in attributes values"),
                Some(b'&') => {
                    let Some(name) = self.reference(value)? else { continue };
                    match self.declarations.clone().entity(&name) {
                        Some(Entity { replacement: Some(text), .. }) => {
                            self.enter_entity(text, depth)?.attribute_text(None, value, depth + 1)?
                        }
                        Some(_) => return self.fail(29, text!["Attribute references external entity '", name, "'"]),
                        None => {}
                    }
                }
                None if quote.is_some() => return self.fail(40, "AttValue: ' expected"),
                end => {
                    self.position += usize::from(end.is_some());
                    return Ok(());
                }
            }
        }
    }

    fn attribute(&mut self) -> Parsed<(Str, Str)> {
        let Some(name) = self.name() else { return self.fail(68, "error parsing attribute name") };
        self.skip_spaces();
        if !self.take("=") {
            return self.fail(41, text!["Specification mandates value for attribute ", name]);
        }
        self.skip_spaces();
        let Some(&quote @ (b'"' | b'\'')) = self.rest().first() else {
            return self.fail(39, "AttValue: \" or ' expected");
        };
        let mut value = Vec::new();
        self.position += 1;
        self.attribute_text(Some(quote), &mut value, 0).map(|()| (name, value.into()))
    }

    /// `element` is given for an attribute.
    fn resolve(&mut self, qualified: &Str, element: Option<&Name>) -> Name {
        let name = if self.ignores_namespaces { Name::plain(qualified.clone()) } else { Name::split(qualified, None) };
        let binding = self
            .scope
            .iter()
            .rfind(|binding| binding.prefix == name.prefix && (name.prefix.is_some() || element.is_none()));
        match (binding, &name.prefix) {
            (Some(binding), _) => Name { uri: Some(binding.uri.clone()).filter(|uri| !uri.is_empty()), ..name },
            (None, None) => name,
            (None, Some(prefix)) if **prefix == *b"xml" => Name { uri: Some(XML_NAMESPACE.into()), ..name },
            (None, Some(prefix)) => {
                let place = element.map_or_else(
                    || text![" on ", name.local],
                    |element| text![" for ", name.local, " on ", element.local],
                );
                let problem = self.problem(ERROR, 201, text!["Namespace prefix ", prefix, place, " is not defined"]);
                self.complaints.push(problem);
                Name::plain(qualified.clone())
            }
        }
    }

    fn start_tag(&mut self) -> Parsed<Tag> {
        self.position += 1;
        let Some(qualified) = self.name() else { return self.fail(68, "StartTag: invalid element name") };
        let (line, mut written) = (self.line(), Vec::<(Str, Str)>::new());
        while self.skip_spaces() && !matches!(self.rest().first(), None | Some(b'>' | b'/')) {
            written.push(self.attribute()?);
        }
        let mut names: Vec<&[u8]> =
            if written.len() > 1 { written.iter().map(|attribute| &*attribute.0).collect() } else { Vec::new() };
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return self.fail(42, text!["Attribute ", pair[0], " redefined"]);
        }
        let is_empty = self.take("/>");
        if !is_empty && !self.take(">") {
            return match self.rest().is_empty() || written.is_empty() {
                true => self.fail(73, text!["Couldn't find end of Start Tag ", qualified, " line ", line]),
                false => self.fail(65, "attributes construct error"),
            };
        }
        let deepest = if self.allows_huge { 2048 } else { 256 };
        if self.open.len() >= deepest {
            return self.fail(114, text!["Excessive depth in document: ", deepest, " use XML_PARSE_HUGE option"]);
        }
        for rule in self.declarations.attributes.get(&qualified).into_iter().flatten() {
            let is_wanted = (self.adds_defaults || rule.name.starts_with(b"xmlns"))
                && written.iter().all(|attribute| attribute.0 != rule.name);
            written.extend(rule.default.clone().filter(|_| is_wanted).map(|value| (rule.name.clone(), value)));
        }
        let is_declaration =
            |name: &[u8]| !self.ignores_namespaces && (name == b"xmlns" || name.starts_with(b"xmlns:"));
        let declarations = written.extract_if(.., |attribute| is_declaration(&attribute.0));
        let bindings: Vec<_> =
            declarations.map(|(name, uri)| Binding { prefix: name.get(6..).map(Str::new), uri }).collect();
        let outer_bindings = self.scope.len();
        self.scope.extend(bindings.iter().cloned());
        let name = self.resolve(&qualified, None);
        let attributes =
            written.into_iter().map(|(qualified, value)| (self.resolve(&qualified, Some(&name)), value)).collect();
        self.open.push(Open { name: name.clone(), line, outer_bindings });
        (self.has_root, self.closes_empty) = (true, is_empty);
        Ok(Tag { name, attributes, bindings, is_empty })
    }

    fn end_tag(&mut self) -> Parsed<Option<Event>> {
        self.position += 2;
        let name = self.name().unwrap_or_default();
        self.skip_spaces();
        if !self.take(">") {
            return self.fail(73, "expected '>'");
        }
        match self.open.last().filter(|open| !open.name.is_spelled(&name)) {
            Some(open) => self.fail(
                76,
                text!["Opening and ending tag mismatch: ", open.name.local, " line ", open.line, " and ", name],
            ),
            None => Ok(self.close()),
        }
    }

    /// Ends the innermost element.
    pub fn close(&mut self) -> Option<Event> {
        let open = self.open.pop()?;
        self.scope.truncate(open.outer_bindings);
        Some(Event::End(open.name))
    }
}
