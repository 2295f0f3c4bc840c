//! Writing a tree as XML.

use opline_ext_iconv::Charset;
use opline_runtime::{Str, text};

use super::{Kind, Node};

/// Which bytes need a reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Text,
    /// Text in which quotes are escaped too.
    QuotedText,
    Attribute,
}

pub(crate) fn escape(out: &mut Vec<u8>, text: &[u8], place: Place) {
    for &byte in text {
        match byte {
            b'<' => out.extend(b"&lt;"),
            b'>' => out.extend(b"&gt;"),
            b'&' => out.extend(b"&amp;"),
            b'\r' => out.extend(b"&#13;"),
            b'"' if place != Place::Text => out.extend(b"&quot;"),
            b'\n' if place == Place::Attribute => out.extend(b"&#10;"),
            b'\t' if place == Place::Attribute => out.extend(b"&#9;"),
            _ => out.push(byte),
        }
    }
}

/// Converts from UTF-8, with numeric references for what the encoding lacks.
pub(crate) fn encode(bytes: Vec<u8>, encoding: &[u8]) -> Option<Vec<u8>> {
    if encoding.eq_ignore_ascii_case(b"UTF-8") {
        return Some(bytes);
    }
    Charset::named(encoding)?
        .encode_with(&String::from_utf8_lossy(&bytes), &mut |letter| Ok(format!("&#{};", u32::from(letter))))
        .ok()
}

/// Visits a subtree. `enter` tells whether to visit a node's children, after which `leave` is called.
pub(super) fn walk<S>(top: &Node, state: &mut S, enter: fn(&mut S, &Node) -> bool, leave: fn(&mut S, &Node)) {
    let (mut next, mut open) = (Some(top.clone()), Vec::new());
    loop {
        let finished = match next {
            Some(node) if enter(state, &node) => {
                next = node.markup_holder().first();
                open.push(node);
                continue;
            }
            Some(node) => node,
            None => {
                let Some(node) = open.pop() else { return };
                leave(state, &node);
                node
            }
        };
        next = finished.next().filter(|_| !open.is_empty());
    }
}

pub(super) fn write_doctype(out: &mut Vec<u8>, node: &Node) {
    let details = node.details().clone();
    let quoted = |id: &Option<Str>| id.as_ref().map(|id| text![" \"", id, "\""]).unwrap_or_default();
    let keyword =
        if details.public_id.is_some() { " PUBLIC" } else { details.system_id.as_ref().map_or("", |_| " SYSTEM") };
    out.extend(text!["<!DOCTYPE ", node.name().local, keyword, quoted(&details.public_id), quoted(&details.system_id)]);
    out.extend(internal_subset(node).map(|subset| text![" [\n", subset, "]"]).unwrap_or_default());
    out.push(b'>');
}

/// The declarations, one on each line.
pub(crate) fn internal_subset(doctype: &Node) -> Option<String> {
    let parsed = xmloxide::validation::dtd::parse_dtd(&String::from_utf8_lossy(&doctype.content())).ok()?;
    Some(xmloxide::validation::dtd::serialize_dtd(&parsed).trim_start().to_owned()).filter(|subset| !subset.is_empty())
}

#[derive(Default)]
pub(crate) struct Writer {
    out: Vec<u8>,
    pub indents: bool,
    pub expands_empty: bool,
    pub omits_declaration: bool,
    /// Writes what references stand for, and leaves out the document type.
    pub flattens: bool,
    escapes_non_ascii: bool,
    has_document: bool,
    /// For each open element, whether its children are on lines of their own.
    open: Vec<bool>,
}

impl Writer {
    pub fn node(mut self, node: &Node) -> Vec<u8> {
        walk(node, &mut self, Self::enter, Self::leave);
        self.out
    }

    /// With its declaration, and in its own encoding. `None` if that is unknown.
    pub fn document(mut self, document: &Node) -> Option<Vec<u8>> {
        let details = document.details().clone();
        let encoding =
            details.encoding.as_ref().map(|encoding| text![" encoding=\"", encoding, "\""]).unwrap_or_default();
        let standalone =
            details.standalone.map_or("", |yes| if yes { " standalone=\"yes\"" } else { " standalone=\"no\"" });
        if !self.omits_declaration {
            self.out = text![
                "<?xml version=\"",
                details.version.unwrap_or_else(|| "1.0".into()),
                "\"",
                encoding,
                standalone,
                "?>\n"
            ];
        }
        self.escapes_non_ascii = details.encoding.is_none();
        encode(self.node(document), details.encoding.as_deref().unwrap_or(b"UTF-8"))
    }

    fn escaped(&mut self, text: &[u8], place: Place) {
        let start = self.out.len();
        escape(&mut self.out, text, place);
        if self.escapes_non_ascii && !text.is_ascii() {
            for letter in String::from_utf8_lossy(&self.out.split_off(start)).chars() {
                if letter.is_ascii() {
                    self.out.push(letter as u8)
                } else {
                    self.out.extend(format!("&#x{:X};", u32::from(letter)).bytes())
                }
            }
        }
    }

    fn write(&mut self, pieces: &[&[u8]]) {
        pieces.iter().for_each(|piece| self.out.extend_from_slice(piece));
    }

    fn attribute(&mut self, name: &[u8], value: &[u8]) {
        self.write(&[b" ", name, b"=\""]);
        self.escaped(value, Place::Attribute);
        self.out.push(b'"');
    }

    fn break_line(&mut self, depth: usize) {
        self.out.push(b'\n');
        self.out.extend(std::iter::repeat_n(b' ', 2 * depth.min(30)));
    }

    fn end_top_level(&mut self, node: &Node) {
        if self.open.len() == 1 && node.parent().is_some_and(|parent| parent.is(Kind::Document)) {
            self.out.push(b'\n');
        }
    }

    fn enter(&mut self, node: &Node) -> bool {
        if self.open.last() == Some(&true) {
            self.break_line(self.depth());
        }
        let data = node.data();
        match data.kind {
            Kind::Document => {
                self.open.push(false);
                self.has_document = true;
                return true;
            }
            Kind::Fragment => return true,
            Kind::Reference if self.flattens => return true,
            Kind::Element => {
                self.write(&[b"<", &data.name.qualified()]);
                data.bindings.iter().for_each(|binding| self.attribute(&binding.attribute_name(), &binding.uri));
                data.attributes
                    .iter()
                    .for_each(|attribute| self.attribute(&attribute.name().qualified(), &attribute.text()));
                let is_html = data.name.uri.as_deref() == Some(super::html5::HTML_NAMESPACE) && node.is_modern();
                let is_void = is_html && super::html::is_among(super::html5::VOID, node);
                if node.first().is_some() || self.expands_empty || is_html && !is_void {
                    let may_indent = self.indents
                        && (self.depth() == 0 || self.open.last() == Some(&true))
                        && node.first().is_some();
                    self.open
                        .push(may_indent && !node.children().any(|child| child.is_text() || child.is(Kind::Reference)));
                    self.out.push(b'>');
                    return true;
                }
                self.out.extend(if is_void { " />" } else { "/>" }.bytes());
            }
            Kind::Attribute => self.attribute(&data.name.qualified(), &node.text()),
            Kind::Text => self.escaped(&data.content, Place::Text),
            Kind::CData => self.write(&[
                b"<![CDATA[",
                String::from_utf8_lossy(&data.content).replace("]]>", "]]]]><![CDATA[>").as_bytes(),
                b"]]>",
            ]),
            Kind::Reference => self.write(&[b"&", &data.name.local, b";"]),
            Kind::Comment => self.write(&[b"<!--", &data.content, b"-->"]),
            Kind::Instruction => self.write(&[
                b"<?",
                &data.name.local,
                if data.content.is_empty() { b"" } else { b" " },
                &data.content,
                b"?>",
            ]),
            Kind::Doctype if !self.flattens => {
                drop(data);
                write_doctype(&mut self.out, node);
            }
            _ => {}
        }
        self.end_top_level(node);
        false
    }

    /// How many elements are open.
    fn depth(&self) -> usize {
        self.open.len() - usize::from(self.has_document)
    }

    fn leave(&mut self, node: &Node) {
        if node.is(Kind::Element) {
            if self.open.pop() == Some(true) {
                self.break_line(self.depth());
            }
            self.write(&[b"</", &node.name().qualified(), b">"]);
            self.end_top_level(node);
        }
    }
}
