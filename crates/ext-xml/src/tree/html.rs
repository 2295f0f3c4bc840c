//! Reading and writing HTML 4, as libxml does.

use opline_ext_iconv::{Charset, Tolerance};
use opline_runtime::{Str, text};
use xmloxide::html::entities::reverse_lookup_entity;
use xmloxide::html5::tokenizer::{State, Token, Tokenizer};

use super::html5::VOID;
use super::names::is_blank;
use super::serialize::{Place, escape, walk, write_doctype};
use super::{Kind, Name, Node};
use crate::parser::{ERROR, Problem};

const NO_DEFAULT_DOCTYPE: i64 = 4;
const NO_IMPLIED: i64 = 1 << 13;

const HEAD: &str = "script style meta link title base";
const BOOLEAN: &str =
    "checked compact declare defer disabled ismap multiple nohref noresize noshade nowrap readonly selected";
const BLOCK: &str = "address area base blockquote body caption center col colgroup dd dir div dl dt fieldset form frame frameset h1 h2 \
                     h3 h4 h5 h6 head hr html isindex legend li link menu meta noframes noscript ol optgroup option p param pre style \
                     table tbody td tfoot th thead title tr ul";

pub(super) fn is_among(names: &str, node: &Node) -> bool {
    names.split(' ').any(|name| node.data().name.local.eq_ignore_ascii_case(name.as_bytes()))
}

fn named_after<'a>(text: &'a [u8], marker: &[u8]) -> Option<&'a [u8]> {
    let rest =
        &text[text.windows(marker.len()).position(|window| window.eq_ignore_ascii_case(marker))? + marker.len()..];
    rest.split(|byte| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte)).find(|word| !word.is_empty())
}

pub(crate) fn declared_charset(bytes: &[u8]) -> Option<&[u8]> {
    let mut tags = bytes
        .split(|&byte| byte == b'<')
        .filter(|tag| tag.get(..4).is_some_and(|name| name.eq_ignore_ascii_case(b"meta")));
    tags.find_map(|tag| named_after(tag, b"charset="))
}

/// The open elements that a start tag ends.
fn ended_by(element: &Node) -> &'static str {
    match &*element.name().local {
        b"li" => "p li",
        b"dd" | b"dt" => "p dd dt",
        b"option" => "option",
        b"optgroup" => "option optgroup",
        b"td" | b"th" => "p td th span b i u a font",
        b"tr" => "p td th tr caption colgroup",
        b"tbody" | b"tfoot" | b"thead" => "p td th tr caption colgroup thead tbody tfoot",
        b"a" => "a head",
        _ if is_among(HEAD, element) => "",
        _ if is_among(BLOCK, element) => "p head",
        _ => "head",
    }
}

/// An end tag cannot close an element of a higher rank.
fn rank(element: &Node) -> Option<usize> {
    ["div", "td th", "tr", "thead tbody tfoot", "table", "head body", "html"]
        .iter()
        .position(|names| is_among(names, element))
}

/// libxml's own way from tokens to a tree, which implies far less than the standard does.
struct Builder {
    document: Node,
    current: Node,
    options: i64,
    text: String,
    problems: Vec<Problem>,
}

impl Builder {
    fn open(&mut self, element: Node) {
        self.current.insert(&element, None);
        self.current = element;
    }

    fn close(&mut self) {
        self.current = self.current.parent().unwrap_or_else(|| self.document.clone());
    }

    fn element(&self, name: &str) -> Node {
        self.document.create_named(Kind::Element, Name::plain(name), "")
    }

    /// Opens those of `html`, `head` and `body` that a node needs.
    fn imply_ancestors(&mut self, node: &Node) {
        if self.options & NO_IMPLIED != 0 || is_among("html", node) {
            return;
        }
        // What follows the end of `html` or `body` goes back inside it.
        if self.current == self.document {
            self.open(self.document.child_of_kind(Kind::Element).unwrap_or_else(|| self.element("html")));
        }
        if let Some(body) = self
            .current
            .children()
            .take_while(|_| is_among("html", &self.current))
            .find(|child| is_among("body", child))
        {
            self.current = body;
        }
        if is_among("html", &self.current) && !is_among("head body frameset frame noframes", node) {
            let is_for_head = is_among(HEAD, node) && self.current.child_of_kind(Kind::Element).is_none();
            if is_for_head || !is_among(HEAD, node) {
                self.open(self.element(if is_for_head { "head" } else { "body" }));
            }
        }
    }

    fn flush_text(&mut self) {
        let text = self.document.create(Kind::Text, std::mem::take(&mut self.text));
        if !is_blank(&text.content()) {
            if is_among("head", &self.current) {
                self.close();
            }
            self.imply_ancestors(&text);
        } else if text.content().is_empty()
            || self.current == self.document
            || self.options & super::build::NO_BLANKS != 0
        {
            return;
        }
        match self.current.last().filter(|last| last.is(Kind::Text)) {
            Some(last) => last.edit().content.append(&text.content()),
            None => self.current.insert(&text, None),
        }
    }

    fn start(&mut self, element: Node, is_empty: bool) {
        if is_among("html head body", &element)
            && self.current.lineage().any(|open| open.name() == element.name() || is_among("body", &open))
        {
            return;
        }
        while self.current != self.document && is_among(ended_by(&element), &self.current) {
            self.close();
        }
        self.imply_ancestors(&element);
        self.open(element);
        if is_empty || is_among(VOID, &self.current) {
            self.close();
        }
    }

    fn end(&mut self, named: &Node) {
        match self
            .current
            .lineage()
            .find(|open| open.name() == named.name() || rank(open) > rank(named))
            .filter(|open| open.name() == named.name())
        {
            Some(open) => {
                self.current = open;
                self.close();
            }
            None => self.problems.push(Problem {
                level: ERROR,
                code: 76,
                message: text!["Unexpected end tag : ", named.name().local],
                line: 1,
                ..Problem::default()
            }),
        }
    }

    fn read(&mut self, source: &str) {
        let mut tokenizer = Tokenizer::new(source);
        loop {
            let token = tokenizer.next_token();
            if !matches!(token, Token::Character(_)) {
                self.flush_text();
            }
            match token {
                Token::Character(letter) => self.text.extend((letter != '\0').then_some(letter)),
                Token::Comment(text) => self.current.insert(&self.document.create(Kind::Comment, text), None),
                Token::Doctype { name, public_id, system_id, .. }
                    if self.document.child_of_kind(Kind::Doctype).is_none() =>
                {
                    self.add_doctype(&name.unwrap_or_default(), public_id.as_deref(), system_id.as_deref());
                }
                Token::Doctype { .. } => {}
                Token::StartTag { name, attributes, self_closing } => {
                    let element = self.element(&name);
                    for attribute in attributes {
                        element.set_attribute(Name::plain(attribute.name), &attribute.value.into());
                    }
                    self.start(element, self_closing);
                    tokenizer.set_last_start_tag(&name);
                    match &*name {
                        _ if self_closing => {}
                        "script" => tokenizer.set_state(State::ScriptData),
                        "title" | "textarea" => tokenizer.set_state(State::RcData),
                        "style" | "xmp" | "iframe" | "noembed" | "noframes" => tokenizer.set_state(State::RawText),
                        _ => {}
                    }
                }
                Token::EndTag { name } => self.end(&self.element(&name)),
                Token::Eof => return,
            }
        }
    }

    fn add_doctype(&self, name: &str, public_id: Option<&str>, system_id: Option<&str>) {
        let doctype = self.document.create_named(Kind::Doctype, Name::plain(name), "");
        doctype.details().public_id = public_id.map(Str::from);
        doctype.details().system_id = system_id.map(Str::from);
        self.document.insert(&doctype, self.document.first().as_ref());
    }
}

pub(crate) fn parse(bytes: &[u8], options: i64) -> (Node, Vec<Problem>) {
    let (bytes, is_marked) = bytes.strip_prefix(b"\xef\xbb\xbf").map_or((bytes, false), |rest| (rest, true));
    let encoding = if is_marked || bytes.starts_with(b"<?xml") { Some(&b"UTF-8"[..]) } else { declared_charset(bytes) };
    let text = encoding
        .and_then(Charset::named)
        .unwrap_or(Charset::Direct(0xff))
        .decode(bytes, Tolerance { ignores: true, transliterates: false });
    let document = Node::document();
    *document.details() = super::Details {
        is_html: true,
        standalone: Some(true),
        encoding: encoding.map(Str::new),
        ..Default::default()
    };
    let mut builder =
        Builder { current: document.clone(), document, options, text: String::new(), problems: Vec::new() };
    builder.read(&text.unwrap_or_else(|_| String::from_utf8_lossy(bytes)));
    if options & NO_DEFAULT_DOCTYPE == 0 && builder.document.child_of_kind(Kind::Doctype).is_none() {
        builder.add_doctype(
            "html",
            Some("-//W3C//DTD HTML 4.0 Transitional//EN"),
            Some("http://www.w3.org/TR/REC-html40/loose.dtd"),
        );
    }
    (builder.document, builder.problems)
}

struct Writer {
    out: Vec<u8>,
    indents: bool,
}

impl Writer {
    fn attribute(&mut self, attribute: &Node) {
        let (name, value) = (attribute.name().qualified(), attribute.text());
        self.out.extend(text![" ", name]);
        if is_among(BOOLEAN, attribute) {
            return;
        }
        let is_address = matches!(&*name, b"href" | b"src" | b"action");
        let spell = |&byte: &u8| {
            if is_address && !byte.is_ascii_graphic() { format!("%{byte:02X}").into_bytes() } else { vec![byte] }
        };
        let value: Vec<u8> =
            if is_address { value.trim_ascii_start() } else { &value }.iter().flat_map(spell).collect();
        self.out.extend(b"=\"");
        escape(&mut self.out, &value, Place::QuotedText);
        self.out.push(b'"');
    }

    /// Whether a line break goes between an element's tag and this child of it.
    fn separates(&self, element: &Node, child: Option<Node>) -> bool {
        self.indents
            && is_among(BLOCK, element)
            && !element.name().local.starts_with(b"p")
            && element.first() != element.last()
            && child.is_some_and(|child| !child.is(Kind::Text))
    }

    fn end_element(&mut self, element: &Node) {
        let is_in_block = element.parent().is_some_and(|parent| !parent.name().local.starts_with(b"p"));
        if self.indents
            && is_among(BLOCK, element)
            && is_in_block
            && element.next().is_some_and(|next| !next.is(Kind::Text))
        {
            self.out.push(b'\n');
        }
    }

    fn enter(&mut self, node: &Node) -> bool {
        match node.kind() {
            Kind::Document | Kind::Fragment => return true,
            Kind::Element => {
                self.out.extend(text!["<", node.name().qualified()]);
                for binding in &node.data().bindings {
                    self.out.extend(text![" ", binding.attribute_name(), "=\"", binding.uri, "\""]);
                }
                node.attributes().iter().for_each(|attribute| self.attribute(attribute));
                self.out.extend(if self.separates(node, node.first()) { &b">\n"[..] } else { b">" });
                if !is_among(VOID, node) {
                    return true;
                }
                self.end_element(node);
            }
            Kind::Attribute => self.attribute(node),
            Kind::Text if !node.parent().is_some_and(|parent| is_among("script style", &parent)) => {
                escape(&mut self.out, &node.content(), Place::Text)
            }
            Kind::Text | Kind::CData => self.out.extend(&*node.content()),
            Kind::Reference => self.out.extend(text!["&", node.name().local, ";"]),
            Kind::Comment => self.out.extend(text!["<!--", node.content(), "-->"]),
            Kind::Instruction => self.out.extend(text!["<?", node.name().local, " ", node.content(), ">"]),
            _ => {}
        }
        false
    }

    fn leave(&mut self, node: &Node) {
        if node.is(Kind::Element) {
            self.out.extend(text![
                if self.separates(node, node.last()) { "\n</" } else { "</" },
                node.name().qualified(),
                ">"
            ]);
            self.end_element(node);
        }
    }
}

pub(crate) fn serialize(node: &Node, indents: bool) -> Vec<u8> {
    let mut writer = Writer { out: Vec::new(), indents };
    if let Some(doctype) = node.child_of_kind(Kind::Doctype) {
        write_doctype(&mut writer.out, &doctype);
        writer.out.push(b'\n');
    }
    walk(node, &mut writer, Writer::enter, Writer::leave);
    writer.out.extend(node.is(Kind::Document).then_some(b'\n'));
    writer.out
}

/// In the document's encoding, or else in ASCII with entities.
pub(crate) fn serialize_document(document: &Node, indents: bool) -> Vec<u8> {
    let charset = document.details().encoding.as_deref().and_then(Charset::named);
    let mut spell = |letter: char| {
        Ok(reverse_lookup_entity(letter)
            .map_or_else(|| format!("&#{};", u32::from(letter)), |name| format!("&{name};")))
    };
    charset
        .unwrap_or(Charset::Direct(0x7f))
        .encode_with(&String::from_utf8_lossy(&serialize(document, indents)), &mut spell)
        .unwrap_or_default()
}
