//! Passing the parser's events to handlers, and to `xml_parse_into_struct`.

use opline_ext_iconv::Charset;
use opline_runtime::{Array, Engine, Key, Object, PhpResult, Str, Value, text};

use super::{Handler, State, state};
use crate::libxml::{self, Wording};
use crate::parser::{Event, Parsed, Parser, Tag, decode};
use crate::tree::Name;
use crate::tree::names::is_blank;

#[derive(Default)]
pub(super) struct Outline {
    pub entries: Vec<Array>,
    pub index: Array,
    open: Vec<Str>,
    /// The last entry opened an element.
    has_just_opened: bool,
}

impl Outline {
    fn add(&mut self, tag: &Str, fields: &[(&str, Value)]) {
        let (mut entry, positions) = (Array::new(), self.index.entry(Key::normalized(tag)));
        match positions.as_array_mut() {
            Some(positions) => drop(positions.push(self.entries.len())),
            None => *positions = Array::from_iter([self.entries.len()]).into(),
        }
        entry.set_named("tag", tag);
        fields.iter().for_each(|(name, value)| entry.set_named(name, value));
        self.entries.push(entry);
    }

    fn start(&mut self, tag: Str, attributes: &Array) {
        let fields =
            [("type", "open".into()), ("level", (self.open.len() + 1).into()), ("attributes", attributes.into())];
        self.add(&tag, &fields[..2 + usize::from(!attributes.is_empty())]);
        self.open.push(tag);
        self.has_just_opened = true;
    }

    fn end(&mut self) {
        let (level, tag) = (self.open.len(), self.open.pop().unwrap_or_default());
        match self.entries.last_mut().filter(|_| std::mem::take(&mut self.has_just_opened)) {
            Some(entry) => entry.set_named("type", "complete"),
            None => self.add(&tag, &[("type", "close".into()), ("level", level.into())]),
        }
    }

    fn text(&mut self, text: &Str, skips_white: bool) {
        let (Some(last), Some(tag)) = (self.entries.last_mut(), self.open.last().cloned()) else { return };
        let continues = self.has_just_opened
            || last.get_named("type").and_then(Value::as_string).is_some_and(|kind| **kind == *b"cdata");
        match last.get_mut(&Str::from("value")).and_then(Value::as_string_mut) {
            Some(value) if continues => value.append(text),
            _ if skips_white && is_blank(text) => {}
            _ if continues => last.set_named("value", text),
            _ => self.add(&tag, &[("value", text.into()), ("type", "cdata".into()), ("level", self.open.len().into())]),
        }
    }
}

pub(super) struct Run<'a> {
    pub engine: &'a mut Engine,
    pub this: &'a Object,
    pub outline: Option<Outline>,
}

impl Run<'_> {
    fn state(&mut self) -> &mut State {
        state(self.engine, self.this)
    }

    /// Hands the parser what can be decoded so far.
    fn decode_input(&mut self, parser: &mut Parser, data: &[u8], is_final: bool) -> Parsed<()> {
        let Some(undecoded) = &mut self.state().undecoded else {
            parser.feed(data);
            return Ok(());
        };
        undecoded.extend(data);
        let head = undecoded.iter().position(|&byte| byte == b'>').map(|end| &undecoded[..=end]);
        let is_utf8 = head.is_some_and(|head| matches!(decode(head, None), Ok(std::borrow::Cow::Borrowed(_))));
        match decode(undecoded, None) {
            Ok(text) if is_final || head.is_some() => parser.feed(&text[parser.fed_bytes.min(text.len())..]),
            Err(problem) if is_final => return Err(problem),
            _ => {}
        }
        if is_utf8 {
            self.state().undecoded = None;
        }
        Ok(())
    }

    pub fn feed(&mut self, data: &[u8], is_final: bool) -> PhpResult<i64> {
        if self.state().error != 0 {
            return Ok(0);
        }
        let Some(mut parser) = self.state().parser.take() else {
            return Err(self.engine.error("Parser must not be called recursively"));
        };
        (parser.awaits_more, parser.allows_huge) = (!is_final, self.state().allows_huge);
        let outcome = self
            .decode_input(&mut parser, data, is_final)
            .map_or_else(|problem| Ok(Err(problem)), |()| self.drain(&mut parser, 0));
        self.state().place = (parser.line(), parser.column(), parser.position);
        let complaints = std::mem::take(&mut parser.complaints);
        self.state().parser = Some(parser);
        for problem in complaints.into_iter().chain(outcome?.err().map(|problem| *problem)) {
            self.state().error = problem.code;
            libxml::report(self.engine, problem, Wording::Silent)?;
        }
        Ok((self.state().error == 0).into())
    }

    fn drain(&mut self, parser: &mut Parser, depth: usize) -> PhpResult<Parsed<()>> {
        loop {
            let start = parser.position;
            let event = match parser.next() {
                Ok(Some(event)) => event,
                ended => return Ok(ended.map(drop)),
            };
            if depth == 0 {
                // A start tag is reported with the parser still at its closing bracket.
                let unread = if let Event::Start(tag) = &event { 1 + usize::from(tag.is_empty) } else { 0 };
                self.state().place =
                    (parser.line(), parser.column().saturating_sub(unread as u32), parser.position - unread);
            }
            let is_handled = match event {
                Event::Start(tag) => self.start(tag)?,
                Event::End(name) => {
                    let name = self.tag_name(&name);
                    self.outline.iter_mut().for_each(Outline::end);
                    self.call(Handler::End, &[name.into()])?.is_some()
                        || self.state().handlers[Handler::Start as usize].is_some()
                }
                Event::Text(text) | Event::CData(text) => self.text(&text)?,
                Event::Instruction(target, data) => {
                    self.call_with_texts(Handler::Instruction, &[Some(&target), Some(&data)])?.is_some()
                }
                Event::Comment(_) => false,
                Event::Declaration { .. } => true,
                Event::Doctype(_) => self.declare(parser).map(|()| true)?,
                Event::Reference(name) => match self.reference(parser, &name, depth)? {
                    Ok(is_handled) => is_handled,
                    Err(problem) => return Ok(Err(problem)),
                },
            };
            if !is_handled && parser.position > start {
                let source = parser.since(start);
                self.call_with_texts(
                    Handler::Default,
                    &[Some(if source.trim_ascii_start().starts_with(b"<") {
                        source.trim_ascii_start()
                    } else {
                        source
                    })],
                )?;
            }
        }
    }

    /// `None` if there is no such handler.
    fn call(&mut self, handler: Handler, arguments: &[Value]) -> PhpResult<Option<Value>> {
        let Some(callee) = self.state().handlers[handler as usize].clone() else { return Ok(None) };
        let mut arguments: Vec<Value> = [self.this.into()].into_iter().chain(arguments.iter().cloned()).collect();
        self.engine.call_with(&callee, &mut arguments).map(Some)
    }

    /// A text that is missing is passed as false.
    fn call_with_texts(&mut self, handler: Handler, texts: &[Option<&[u8]>]) -> PhpResult<Option<Value>> {
        let arguments: Vec<Value> =
            texts.iter().map(|text| text.map_or(Value::FALSE, |text| self.encoded(text).into())).collect();
        self.call(handler, &arguments)
    }

    fn encoded(&mut self, text: &[u8]) -> Str {
        match Charset::named(self.state().target.as_bytes()).filter(|_| !text.is_ascii()) {
            Some(charset) => {
                charset.encode_with(&String::from_utf8_lossy(text), &mut |_| Ok("?".into())).unwrap_or_default().into()
            }
            None => text.into(),
        }
    }

    fn name(&mut self, name: &Name) -> Str {
        let full = name
            .uri
            .as_ref()
            .zip(self.state().separator.as_ref())
            .map_or_else(|| name.qualified().to_vec(), |(uri, separator)| text![uri, separator, name.local]);
        let folded = if self.state().folds_case { full.to_ascii_uppercase() } else { full };
        self.encoded(&folded)
    }

    fn tag_name(&mut self, name: &Name) -> Str {
        let name = self.name(name);
        name.slice(self.state().skipped_bytes.min(name.len())..name.len())
    }

    fn start(&mut self, tag: Tag) -> PhpResult<bool> {
        for binding in &tag.bindings {
            self.call_with_texts(Handler::NamespaceStart, &[binding.prefix.as_deref(), Some(&binding.uri)])?;
        }
        let (name, mut attributes) = (self.tag_name(&tag.name), Array::new());
        tag.attributes.iter().for_each(|(name, value)| attributes.set(&self.name(name), self.encoded(value)));
        self.outline.iter_mut().for_each(|outline| outline.start(name.clone(), &attributes));
        Ok(self.call(Handler::Start, &[name.into(), attributes.into()])?.is_some())
    }

    fn text(&mut self, text: &[u8]) -> PhpResult<bool> {
        let (text, skips_white) = (self.encoded(text), self.state().skips_white);
        self.outline.iter_mut().for_each(|outline| outline.text(&text, skips_white));
        Ok(self.call(Handler::Characters, &[text.into()])?.is_some())
    }

    fn declare(&mut self, parser: &Parser) -> PhpResult<()> {
        for (name, notation) in &parser.declarations.notations {
            self.call_with_texts(
                Handler::Notation,
                &[Some(name), None, notation.system_id.as_deref(), notation.public_id.as_deref()],
            )?;
        }
        for (name, entity) in parser.declarations.entities.iter().filter(|(_, entity)| entity.notation.is_some()) {
            self.call_with_texts(
                Handler::UnparsedEntity,
                &[
                    Some(name),
                    None,
                    entity.system_id.as_deref(),
                    entity.public_id.as_deref(),
                    entity.notation.as_deref(),
                ],
            )?;
        }
        Ok(())
    }

    fn reference(&mut self, parser: &mut Parser, name: &Str, depth: usize) -> PhpResult<Parsed<bool>> {
        let entity = parser.declarations.entity(name).cloned().unwrap_or_default();
        match (&entity.replacement, &entity.system_id) {
            (Some(_), _) if self.state().handlers[Handler::Default as usize].is_some() => Ok(Ok(false)),
            (Some(replacement), _) => match parser.enter_entity(replacement, depth) {
                Ok(mut inner) => Ok(self.drain(&mut inner, depth + 1)?.map(|()| true)),
                Err(problem) => Ok(Err(problem)),
            },
            (_, Some(system_id)) => match self.call_with_texts(
                Handler::ExternalEntity,
                &[Some(name), Some(b""), Some(system_id), entity.public_id.as_deref()],
            )? {
                Some(answer) if self.engine.to_int(&answer)? == 0 => Ok(parser.fail(21, "External entity handling")),
                _ => Ok(Ok(true)),
            },
            _ => Ok(Ok(false)),
        }
    }
}
