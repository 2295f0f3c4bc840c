//! Reading and writing HTML as its living standard says, for `Dom\HTMLDocument`.

use opline_runtime::{Str, text};
use xmloxide::html5::{Html5ParseOptions, parse_html5_with_options};
use xmloxide::tree::NodeKind;

use super::html::is_among;
use super::serialize::walk;
use super::{Kind, Name, Node};

pub(crate) const HTML_NAMESPACE: &[u8] = b"http://www.w3.org/1999/xhtml";

pub(super) const VOID: &str =
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr";
const RAW_TEXT: &str = "script style xmp iframe noembed noframes plaintext";

impl Node {
    /// Whether it belongs to the classes in the `Dom` namespace.
    pub fn is_modern(&self) -> bool {
        self.owner().as_ref().unwrap_or(self).data().details.as_ref().is_some_and(|details| details.is_modern)
    }

    pub fn is_in_html_document(&self) -> bool {
        self.owner().is_some_and(|owner| owner.data().details.as_ref().is_some_and(|details| details.is_html))
    }

    /// Such an element's names ignore case.
    pub fn is_html_element(&self) -> bool {
        self.data().name.uri.as_deref() == Some(HTML_NAMESPACE) && self.is_in_html_document()
    }

    /// What holds an element's markup: itself, or for a template, a fragment outside the tree.
    pub fn markup_holder(&self) -> Node {
        if !self.data().name.is(Some(HTML_NAMESPACE), b"template") {
            return self.clone();
        }
        let existing = self.details().declared.first().cloned();
        let contents = existing.unwrap_or_else(|| self.create(Kind::Fragment, ""));
        self.details().declared = vec![contents.clone()];
        contents
    }
}

/// Parses a document, or with a context, that element's content. `namespace` is given to HTML's own elements.
pub(crate) fn parse_into(target: &Node, source: &str, context: Option<&[u8]>, namespace: Option<&Str>) {
    let options = Html5ParseOptions {
        scripting: false,
        fragment_context: context.map(|name| String::from_utf8_lossy(name).into()),
    };
    let Ok(parsed) = parse_html5_with_options(source, &options) else { return };
    // The library puts a fragment inside `html`, and for SVG and MathML, inside an element for its context too.
    let root = context.and_then(|_| parsed.root_element()).unwrap_or(parsed.root());
    let top = parsed
        .first_child(root)
        .filter(|_| matches!(context, Some(b"svg" | b"math")))
        .filter(|&first| parsed.node_name(first).map(str::as_bytes) == context)
        .unwrap_or(root);
    let mut pending = vec![(top, target.clone())];
    while let Some((source, parent)) = pending.pop() {
        for child in parsed.children(source) {
            let named = |kind, name: &str, content: &str| target.create_named(kind, Name::plain(name), content);
            let own = |text: &Option<String>| text.as_deref().filter(|text| !text.is_empty()).map(Str::from);
            let node = match &parsed.node(child).kind {
                NodeKind::Element { name, namespace: uri, attributes, .. } => {
                    let uri = own(uri).filter(|uri| **uri != *HTML_NAMESPACE).or(namespace.cloned());
                    let element = target.create_named(Kind::Element, Name { uri, ..Name::plain(name.as_str()) }, "");
                    for attribute in attributes {
                        let name = Name {
                            prefix: own(&attribute.prefix),
                            local: attribute.name.as_str().into(),
                            uri: own(&attribute.namespace),
                        };
                        element.set_attribute(name, &attribute.value.as_str().into());
                    }
                    element
                }
                NodeKind::Text { content } | NodeKind::CData { content } => named(Kind::Text, "", content),
                NodeKind::Comment { content } => named(Kind::Comment, "", content),
                NodeKind::DocumentType { name, system_id, public_id, .. } => {
                    let doctype = named(Kind::Doctype, name, "");
                    doctype.details().public_id = own(public_id);
                    doctype.details().system_id = own(system_id);
                    doctype
                }
                _ => continue,
            };
            parent.insert(&node, None);
            pending.push((child, node.markup_holder()));
        }
    }
}

fn escape(text: &[u8], is_attribute: bool) -> String {
    let text = String::from_utf8_lossy(text).replace('&', "&amp;").replace('\u{a0}', "&nbsp;");
    if is_attribute { text.replace('"', "&quot;") } else { text.replace('<', "&lt;").replace('>', "&gt;") }
}

fn enter(out: &mut Vec<u8>, node: &Node) -> bool {
    match node.kind() {
        Kind::Document | Kind::Fragment => return true,
        Kind::Element => {
            out.extend(text!["<", node.name().qualified()]);
            node.attributes().iter().for_each(|attribute| {
                out.extend(text![" ", attribute.name().qualified(), "=\"", escape(&attribute.text(), true), "\""])
            });
            out.push(b'>');
            return !is_among(VOID, node);
        }
        Kind::Text if node.parent().is_some_and(|parent| is_among(RAW_TEXT, &parent)) => out.extend(&*node.content()),
        Kind::Text | Kind::CData => out.extend(escape(&node.content(), false).bytes()),
        Kind::Comment => out.extend(text!["<!--", node.content(), "-->"]),
        Kind::Instruction => out.extend(text!["<?", node.name().local, " ", node.content(), ">"]),
        Kind::Doctype => out.extend(text!["<!DOCTYPE ", node.name().local, ">"]),
        _ => {}
    }
    false
}

pub(crate) fn serialize(node: &Node) -> Vec<u8> {
    let mut out = Vec::new();
    walk(node, &mut out, enter, |out, node| {
        if node.is(Kind::Element) {
            out.extend(text!["</", node.name().qualified(), ">"]);
        }
    });
    out
}
