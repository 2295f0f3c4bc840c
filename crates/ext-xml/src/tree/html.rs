//! Reading and writing HTML 4, as libxml does.

use opline_ext_iconv::{Charset, Tolerance};
use opline_runtime::{Str, text};
use xmloxide::html::entities::reverse_lookup_entity;
use xmloxide::html::{HtmlParseOptions, parse_html_with_options};
use xmloxide::tree::NodeKind;

use super::serialize::{Place, escape, walk, write_doctype};
use super::{Kind, Name, Node};
use crate::parser::{ERROR, Problem};

const NO_DEFAULT_DOCTYPE: i64 = 4;
const NO_IMPLIED: i64 = 1 << 13;

const VOID: &str = "area base basefont br col embed frame hr img input isindex link meta param";
const BOOLEAN: &str =
    "checked compact declare defer disabled ismap multiple nohref noresize noshade nowrap readonly selected";
const BLOCK: &str = "address area base blockquote body caption center col colgroup dd dir div dl dt fieldset form frame frameset h1 h2 \
                     h3 h4 h5 h6 head hr html isindex legend li link menu meta noframes noscript ol optgroup option p param pre style \
                     table tbody td tfoot th thead title tr ul";

fn is_among(names: &str, node: &Node) -> bool {
    names.split(' ').any(|name| node.data().name.local.eq_ignore_ascii_case(name.as_bytes()))
}

fn named_after<'a>(text: &'a [u8], marker: &[u8]) -> Option<&'a [u8]> {
    let rest =
        &text[text.windows(marker.len()).position(|window| window.eq_ignore_ascii_case(marker))? + marker.len()..];
    rest.split(|byte| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte)).find(|word| !word.is_empty())
}

pub(crate) fn parse(bytes: &[u8], options: i64) -> (Node, Vec<Problem>) {
    let (bytes, is_marked) = bytes.strip_prefix(b"\xef\xbb\xbf").map_or((bytes, false), |rest| (rest, true));
    let mut tags = bytes
        .split(|&byte| byte == b'<')
        .filter(|tag| tag.get(..4).is_some_and(|name| name.eq_ignore_ascii_case(b"meta")));
    let declared = tags.find_map(|tag| named_after(tag, b"charset="));
    let charset =
        if is_marked || bytes.starts_with(b"<?xml") { Some(Charset::UTF_8) } else { declared.and_then(Charset::named) };
    let text =
        charset.unwrap_or(Charset::Direct(0xff)).decode(bytes, Tolerance { ignores: true, transliterates: false });
    let settings = HtmlParseOptions::default()
        .recover(true)
        .no_implied(options & NO_IMPLIED != 0)
        .no_blanks(options & super::build::NO_BLANKS != 0);
    let document = Node::document();
    *document.details() = super::Details {
        is_html: true,
        standalone: Some(true),
        encoding: declared.map(Str::new),
        ..Default::default()
    };
    let parsed =
        parse_html_with_options(&text.unwrap_or_else(|_| String::from_utf8_lossy(bytes)).replace('\0', ""), &settings);
    let diagnostics = match &parsed {
        Ok(parsed) => {
            adopt(parsed, &document);
            &parsed.diagnostics
        }
        Err(error) => &error.diagnostics,
    };
    // The library supplies a document type whatever the options are.
    if !bytes.windows(9).any(|window| window.eq_ignore_ascii_case(b"<!DOCTYPE")) {
        document.child_of_kind(Kind::Doctype).inspect(Node::detach);
    }
    if options & NO_DEFAULT_DOCTYPE == 0 && document.child_of_kind(Kind::Doctype).is_none() {
        let doctype = document.create_named(Kind::Doctype, Name::plain("html"), "");
        doctype.details().public_id = Some("-//W3C//DTD HTML 4.0 Transitional//EN".into());
        doctype.details().system_id = Some("http://www.w3.org/TR/REC-html40/loose.dtd".into());
        document.insert(&doctype, document.first().as_ref());
    }
    let describe = |found: &xmloxide::error::ParseDiagnostic| Problem {
        level: ERROR,
        code: 76,
        message: text![found.message],
        line: found.location.line,
        column: found.location.column,
        ..Problem::default()
    };
    let errors = diagnostics.iter().filter(|found| found.severity != xmloxide::error::ErrorSeverity::Warning);
    (document, errors.map(describe).collect())
}

fn adopt(parsed: &xmloxide::Document, document: &Node) {
    let mut pending = vec![(parsed.root(), document.clone())];
    while let Some((source, target)) = pending.pop() {
        for child in parsed.children(source) {
            let named = |kind, name: &str, content: &str| document.create_named(kind, Name::plain(name), content);
            let node = match &parsed.node(child).kind {
                NodeKind::Element { name, attributes, .. } => {
                    let element = named(Kind::Element, name, "");
                    attributes.iter().for_each(|attribute| {
                        drop(
                            element
                                .set_attribute(Name::plain(attribute.name.as_str()), &attribute.value.as_str().into()),
                        )
                    });
                    element
                }
                NodeKind::Text { content } | NodeKind::CData { content } => named(Kind::Text, "", content),
                NodeKind::Comment { content } => named(Kind::Comment, "", content),
                NodeKind::ProcessingInstruction { target, data } => {
                    named(Kind::Instruction, target, data.as_deref().unwrap_or_default())
                }
                NodeKind::DocumentType { name, system_id, public_id, .. } => {
                    let doctype = named(Kind::Doctype, name, "");
                    doctype.details().public_id = public_id.as_deref().map(Str::from);
                    doctype.details().system_id = system_id.as_deref().map(Str::from);
                    doctype
                }
                _ => continue,
            };
            target.insert(&node, None);
            pending.push((child, node));
        }
    }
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

/// In the encoding that a `meta` element names, or else in ASCII with entities.
pub(crate) fn serialize_document(document: &Node, indents: bool) -> Vec<u8> {
    let contents =
        document.subtree().filter(|node| is_among("meta", node)).filter_map(|meta| meta.attribute(b"content"));
    let charset = contents.into_iter().find_map(|content| Charset::named(named_after(&content.text(), b"charset=")?));
    let mut spell = |letter: char| {
        Ok(reverse_lookup_entity(letter)
            .map_or_else(|| format!("&#{};", u32::from(letter)), |name| format!("&{name};")))
    };
    charset
        .unwrap_or(Charset::Direct(0x7f))
        .encode_with(&String::from_utf8_lossy(&serialize(document, indents)), &mut spell)
        .unwrap_or_default()
}
