//! Building a tree from the parser's events.

use std::rc::Rc;

use opline_runtime::{Engine, PhpResult, Str, Thrown, text};

use super::names::{XML_NAMESPACE, is_blank};
use super::{Kind, Name, Node};
use crate::libxml::{self, Wording};
use crate::parser::{Doctype, Event, Parser, Problem, Tag, character_reference, decode, predefined_entity};

pub(crate) const RECOVER: i64 = 1;
pub(crate) const SUBSTITUTE_ENTITIES: i64 = 2;
pub(crate) const LOAD_DTD: i64 = 4;
pub(crate) const DEFAULT_ATTRIBUTES: i64 = 8;
pub(crate) const VALIDATE: i64 = 16;
pub(crate) const NO_ERRORS: i64 = 32;
pub(crate) const NO_BLANKS: i64 = 256;
const NO_CDATA: i64 = 1 << 14;
const HUGE: i64 = 1 << 19;
const NO_EXTERNAL: i64 = 1 << 23;

enum Stop {
    Thrown,
    Fatal(Box<Problem>),
}

impl From<Thrown> for Stop {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

impl From<Box<Problem>> for Stop {
    fn from(problem: Box<Problem>) -> Self {
        Self::Fatal(problem)
    }
}

pub(crate) struct Builder {
    parser: Parser,
    pub top: Node,
    /// The innermost open element, or else `top`.
    pub current: Node,
    pub options: i64,
    wording: Wording,
    file: Str,

    pub has_failed: bool,
    early_problem: Option<Box<Problem>>,
}

impl Builder {
    /// `top` is a new document, or a node that takes the input as its content.
    pub fn new(top: Node, bytes: &[u8], encoding: Option<&[u8]>, file: Str, options: i64, wording: Wording) -> Self {
        let decoded = decode(bytes, encoding);
        let mut parser = Parser::new(decoded.as_deref().unwrap_or_default());
        (parser.is_fragment, parser.allows_huge) = (!top.is(Kind::Document), options & HUGE != 0);
        Self {
            parser,
            current: top.clone(),
            top,
            options,
            wording,
            file,
            has_failed: false,
            early_problem: decoded.err(),
        }
    }

    /// Adds one event to the tree, and tells whether there was one.
    pub fn step(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        if self.has_failed {
            return Ok(false);
        }
        let mut parser = std::mem::take(&mut self.parser);
        parser.adds_defaults = self.options & DEFAULT_ATTRIBUTES != 0;
        let outcome = self
            .early_problem
            .take()
            .map_or_else(|| self.take_event(engine, &mut parser, 0), |problem| Err(problem.into()));
        let mut problems = std::mem::take(&mut parser.complaints);
        (self.parser, self.has_failed) = (parser, outcome.is_err());
        let has_more = match outcome {
            Ok(has_more) => has_more,
            Err(Stop::Thrown) => return Err(Thrown),
            Err(Stop::Fatal(problem)) => {
                problems.push(*problem);
                false
            }
        };
        for problem in problems {
            let wording = if self.options & NO_ERRORS == 0 { self.wording } else { Wording::Silent };
            libxml::report(engine, Problem { file: self.file.clone(), ..problem }, wording)?;
        }
        Ok(has_more)
    }

    /// Reads everything, and tells whether the result can be used.
    pub fn finish(mut self, engine: &mut Engine) -> PhpResult<bool> {
        while self.step(engine)? {}
        if self.options & VALIDATE != 0 && !self.has_failed {
            super::validate::against_dtd(engine, &self.top, Wording::Located)?;
        }
        engine.reserve_memory(0).map(|()| !self.has_failed || self.options & RECOVER != 0)
    }

    fn append(&self, kind: Kind, name: Name, content: Str, line: u32) -> Node {
        let node = self.top.create_named(kind, name, content);
        node.edit().line = line;
        self.current.insert(&node, None);
        node
    }

    fn append_text(&self, text: Str, line: u32) {
        match self.current.last().filter(|last| last.is(Kind::Text)) {
            Some(last) => last.edit().content.append(&text),
            None => drop(self.append(Kind::Text, Name::default(), text, line)),
        }
    }

    /// Drops a blank text that ends here, unless it is all of the element or the element has other text first.
    fn drop_blank(&self, is_closing: bool) {
        let blank = self
            .current
            .last()
            .filter(|last| self.options & NO_BLANKS != 0 && last.is(Kind::Text) && is_blank(&last.content()));
        let Some(blank) = blank else { return };
        let is_kept = match self.current.first() {
            Some(first) if first == blank => is_closing,
            first => first.is_some_and(|first| first.is(Kind::Text)),
        };
        let space = self.current.lineage().find_map(|node| node.attribute(b"xml:space"));
        if !is_kept && space.is_none_or(|space| *space.text() != *b"preserve") {
            blank.detach();
        }
    }

    fn take_event(&mut self, engine: &mut Engine, parser: &mut Parser, depth: usize) -> Result<bool, Stop> {
        let Some(event) = parser.next()? else { return Ok(false) };
        let line = parser.line();
        if !matches!(event, Event::Text(_) | Event::Reference(_)) {
            self.drop_blank(matches!(event, Event::End(_)));
        }
        match event {
            Event::Declaration { version, encoding, standalone } if depth == 0 => {
                let mut details = self.top.details();
                (details.version, details.encoding, details.standalone) = (version, encoding, standalone);
            }
            Event::Declaration { .. } => {}
            Event::Doctype(doctype) => self.take_doctype(engine, parser, doctype)?,
            Event::Start(tag) => self.start(parser, tag, line),
            Event::End(_) => self.current = self.current.parent().unwrap_or_else(|| self.top.clone()),
            Event::CData(text) if self.options & NO_CDATA == 0 => {
                drop(self.append(Kind::CData, Name::default(), text, line))
            }
            Event::Text(text) | Event::CData(text) => self.append_text(text, line),
            Event::Comment(text) => drop(self.append(Kind::Comment, Name::default(), text, line)),
            Event::Instruction(target, data) => drop(self.append(Kind::Instruction, Name::plain(target), data, line)),
            Event::Reference(name) => self.expand(engine, parser, name, depth)?,
        }
        Ok(true)
    }

    fn start(&mut self, parser: &Parser, tag: Tag, line: u32) {
        let rules = (!parser.declarations.attributes.is_empty())
            .then(|| parser.declarations.attributes.get(&tag.name.qualified()));
        let element = self.append(Kind::Element, tag.name, Str::empty(), line);
        element.edit().bindings = tag.bindings;
        for (name, value) in tag.attributes {
            let is_id = name.is(Some(XML_NAMESPACE), b"id");
            let attribute = element.create_named(Kind::Attribute, name, value);
            attribute.edit().is_id = is_id;
            element.insert(&attribute, None);
        }
        let ids = rules.flatten().into_iter().flatten().filter(|rule| rule.is_id);
        ids.filter_map(|rule| element.attribute(&rule.name)).for_each(|attribute| attribute.edit().is_id = true);
        element.edit().is_written_empty = tag.is_empty;
        self.current = element;
    }

    fn take_doctype(&mut self, engine: &mut Engine, parser: &mut Parser, doctype: Doctype) -> PhpResult<()> {
        if let Some(system_id) = &doctype.system_id
            && self.options & (LOAD_DTD | DEFAULT_ATTRIBUTES | VALIDATE) != 0
            && self.options & NO_EXTERNAL == 0
            && let Some(subset) =
                libxml::read_entity(engine, doctype.public_id.as_ref(), system_id, &self.top, parser.line())?
            && let Err(message) = Rc::make_mut(&mut parser.declarations).add(without_declaration(&subset))
        {
            let problem = parser.problem(crate::parser::ERROR, 60, message);
            parser.complaints.push(problem);
        }
        let node = self.append(Kind::Doctype, Name::plain(doctype.name), doctype.subset, 0);
        let mut declared = Vec::new();
        for (kind, all) in
            [(Kind::Entity, &parser.declarations.entities), (Kind::Notation, &parser.declarations.notations)]
        {
            for (name, entity) in all {
                let described =
                    node.create_named(kind, Name::plain(name.clone()), entity.replacement.clone().unwrap_or_default());
                let mut details = described.details();
                (details.public_id, details.system_id, details.notation) =
                    (entity.public_id.clone(), entity.system_id.clone(), entity.notation.clone());
                declared.push(described.clone());
            }
        }
        let mut details = node.details();
        (details.public_id, details.system_id, details.declared) = (doctype.public_id, doctype.system_id, declared);
        Ok(())
    }

    fn expand(&mut self, engine: &mut Engine, parser: &mut Parser, name: Str, depth: usize) -> Result<(), Stop> {
        let (entity, substitutes) =
            (parser.declarations.entity(&name).cloned().unwrap_or_default(), self.options & SUBSTITUTE_ENTITIES != 0);
        let replacement = match entity.system_id.filter(|_| substitutes && self.options & NO_EXTERNAL == 0) {
            Some(system_id) => {
                libxml::read_entity(engine, entity.public_id.as_ref(), &system_id, &self.top, parser.line())?
            }
            None => entity.replacement,
        };
        let outer = self.current.clone();
        if !substitutes {
            self.current = self.append(Kind::Reference, Name::plain(name), Str::empty(), parser.line());
        }
        let mut inner = parser.enter_entity(without_declaration(&replacement.unwrap_or_default()), depth)?;
        while self.take_event(engine, &mut inner, depth + 1)? {}
        self.current = outer;
        Ok(())
    }
}

pub(crate) fn without_declaration(text: &[u8]) -> &[u8] {
    memchr::memmem::find(text, b"?>").filter(|_| text.starts_with(b"<?xml ")).map_or(text, |end| &text[end + 2..])
}

/// Parses a document. `file` is `None` for one from a string.
pub(crate) fn load(
    engine: &mut Engine,
    bytes: &[u8],
    file: Option<Str>,
    options: i64,
    wording: Wording,
) -> PhpResult<Option<Node>> {
    let document = Node::document();
    document.details().uri = file.clone().or_else(|| Some(text![engine.real_path(b".")?, "/"].into()));
    let is_usable =
        Builder::new(document.clone(), bytes, None, file.unwrap_or_default(), options, wording).finish(engine)?;
    Ok(is_usable.then_some(document))
}

/// Sets a node's content from text in which `&` starts a reference, as the older parts of PHP's API do.
pub(crate) fn set_marked_text(engine: &mut Engine, node: &Node, marked: &Str) -> PhpResult<()> {
    if !marked.contains(&b'&') {
        node.set_text(marked);
        return Ok(());
    }
    node.set_text(&Str::empty());
    let mut pieces = marked.split(|&byte| byte == b'&');
    let mut text = pieces.next().unwrap_or_default().to_vec();
    let flush = |text: &mut Vec<u8>| {
        (!text.is_empty()).then(|| node.insert(&node.create(Kind::Text, std::mem::take(text)), None))
    };
    for piece in pieces {
        let Some(end) = memchr::memchr(b';', piece) else {
            flush(&mut text);
            let message = text!["unterminated entity reference ", format!("{:>15}", String::from_utf8_lossy(piece))];
            return libxml::report_plain(engine, 1302, message);
        };
        let name = &piece[..end];
        match character_reference(name).and_then(char::from_u32).or(predefined_entity(name).map(char::from)) {
            Some(letter) => text.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
            None => {
                flush(&mut text);
                node.insert(&node.create_named(Kind::Reference, Name::plain(name), ""), None);
            }
        }
        text.extend(&piece[end + 1..]);
    }
    flush(&mut text);
    Ok(())
}
