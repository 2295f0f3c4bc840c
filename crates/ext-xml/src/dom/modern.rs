//! The classes of the `Dom` namespace. They share the tree and most bodies with the older classes; what differs is here.

pub(crate) mod documents;
pub(crate) mod elements;
pub(crate) mod tokens;

use opline_runtime::{Engine, Handlers, Object, PhpResult, Str, Thrown, Value};

use super::lists::{self, DOM_NODE_LIST_HANDLERS, Members};
use super::{node, node_of, text, xpath};
use crate::tree::html5::HTML_NAMESPACE;
use crate::tree::{Kind, Node};

pub(crate) const NODE_HANDLERS: Handlers = node::DOM_NODE_HANDLERS;
pub(crate) const NODE_LIST_HANDLERS: Handlers = DOM_NODE_LIST_HANDLERS;
pub(crate) const NAMED_NODE_MAP_HANDLERS: Handlers = DOM_NODE_LIST_HANDLERS;
pub(crate) const DTD_NAMED_NODE_MAP_HANDLERS: Handlers = DOM_NODE_LIST_HANDLERS;
pub(crate) const HTML_COLLECTION_HANDLERS: Handlers = DOM_NODE_LIST_HANDLERS;
pub(crate) const XPATH_HANDLERS: Handlers = xpath::DOM_XPATH_HANDLERS;

/// The counterpart of one of the older classes.
pub(super) fn class_name(legacy: &str, node: &Node) -> String {
    let name = match legacy {
        "DOMDocument" if node.is_in_html_document() => "HTMLDocument",
        "DOMDocument" => "XMLDocument",
        "DOMElement" if node.data().name.uri.as_deref() == Some(HTML_NAMESPACE) => "HTMLElement",
        "DOMNamedNodeMap" if node.is(Kind::Doctype) => "DtdNamedNodeMap",
        _ => legacy.trim_start_matches("DOM"),
    };
    format!("Dom\\{name}")
}

/// The properties that only these classes have, or that mean something else in them.
pub(super) fn read(engine: &mut Engine, node: &Node, name: &[u8]) -> PhpResult<Option<Value>> {
    Ok(Some(match name {
        b"nodeName" | b"tagName" if node.is(Kind::Element) && node.is_html_element() => {
            node.name().qualified().to_ascii_uppercase().into()
        }
        b"nodeValue" if node.is(Kind::Element) => Value::NULL,
        b"textContent" if matches!(node.kind(), Kind::Document | Kind::Doctype) => Value::NULL,
        b"substitutedNodeValue" => node.text().into(),
        b"prefix" => node.name().prefix.into(),
        b"children" => lists::create(engine, "DOMHTMLCollection", node, Members::Elements)?,
        b"classList" => tokens::create(engine, node)?.into(),
        b"implementation" => engine.new_builtin_object("Dom\\Implementation")?.into(),
        b"innerHTML" => {
            node.markup_holder().children().flat_map(|child| documents::markup(&child)).collect::<Vec<_>>().into()
        }
        b"outerHTML" => documents::markup(node).into(),
        b"URL" | b"documentURI" | b"baseURI" => {
            super::properties::base_uri(node).unwrap_or_else(|| "about:blank".into()).into()
        }
        b"characterSet" | b"charset" | b"inputEncoding" => node.details().encoding.clone().into(),
        b"head" | b"body" => super::wrap_optional(engine, documents::section(node, name))?,
        b"title" => {
            let title = documents::title(node).map(|title| title.text()).unwrap_or_default();
            tokens::split(&title).collect::<Vec<_>>().join(&b' ').into()
        }
        _ => return Ok(None),
    }))
}

pub(super) const WRITABLE: &str =
    "innerHTML outerHTML substitutedNodeValue URL characterSet charset inputEncoding title body";

/// Tells whether it has dealt with the property.
pub(super) fn write(engine: &mut Engine, node: &Node, name: &[u8], value: &Value) -> PhpResult<bool> {
    let text = value.as_string().cloned().unwrap_or_default();
    match name {
        b"nodeValue" | b"value" if node.is(Kind::Attribute) => node.set_text(&text),
        b"nodeValue" if node.is(Kind::Element) => {
            return Err(engine.error("Cannot modify readonly property Dom\\Element::$nodeValue"));
        }
        b"substitutedNodeValue" => crate::tree::build::set_marked_text(engine, node, &text)?,
        b"innerHTML" => {
            let (fragment, holder) = (elements::parse_fragment(engine, node, &text)?, node.markup_holder());
            holder.clear();
            super::mutation::place(&holder, &fragment, None);
        }
        b"outerHTML" => {
            elements::insert_markup(engine, node.parent(), Some(node.clone()), &text)?;
            node.detach();
        }
        b"URL" => node.details().uri = Some(text),
        b"characterSet" | b"charset" | b"inputEncoding" => {
            node.details().encoding = Some(documents::known_encoding(engine, &text, None)?)
        }
        b"title" => documents::title(node)
            .or_else(|| Some(documents::append_html(&documents::section(node, b"head")?, "title")))
            .iter()
            .for_each(|title| title.set_text(&text)),
        b"body" => {
            let body = value
                .as_object()
                .and_then(|body| super::peek(engine, body))
                .filter(|body| matches!(&*body.name().local, b"body" | b"frameset"));
            let Some((body, root)) =
                body.zip(node.child_of_kind(Kind::Element)).filter(|(body, root)| !body.contains(root))
            else {
                return Err(hierarchy_error(engine, "The new body must either be a body or a frameset tag"));
            };
            let earlier = documents::section(node, b"body").filter(|earlier| *earlier != body);
            root.insert(&body, earlier.as_ref());
            earlier.inspect(Node::detach);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn hierarchy_error(engine: &mut Engine, message: &str) -> Thrown {
    engine.throw_with_code("DOMException", message.as_bytes(), super::Refusal::Hierarchy as i64)
}

/// The standard's rules for what may go where, beyond those of the older classes.
pub(super) fn check_placement(
    engine: &mut Engine,
    parent: &Node,
    child: &Node,
    replaced: Option<&Node>,
) -> PhpResult<()> {
    if !parent.is_modern() {
        return Ok(());
    }
    let incoming: Vec<_> = if child.is(Kind::Fragment) { child.children().collect() } else { vec![child.clone()] };
    let staying = || parent.children().filter(|other| Some(other) != replaced && other != child);
    let count = |kind| staying().chain(incoming.iter().cloned()).filter(|node| node.is(kind)).count();
    let complaint = match parent.kind() {
        _ if child.is(Kind::Attribute) => "Hierarchy Request Error",
        Kind::Document if incoming.iter().any(Node::is_text) => "Cannot insert text as a child of a document",
        Kind::Document if count(Kind::Element) > 1 => "Cannot have more than one element child in a document",
        Kind::Document if count(Kind::Doctype) > 1 => "Cannot have more than one document type",
        Kind::Element | Kind::Fragment if child.is(Kind::Doctype) => {
            "Cannot insert a document type into anything other than a document"
        }
        Kind::Document | Kind::Element | Kind::Fragment => return Ok(()),
        _ => "Hierarchy Request Error",
    };
    Err(hierarchy_error(engine, complaint))
}

pub(crate) fn construct(engine: &mut Engine) -> Thrown {
    engine.error("Cannot directly construct this class, use document methods instead")
}

pub(crate) fn node_contains(engine: &mut Engine, this: &Object, other: Option<&Object>) -> PhpResult<bool> {
    node::contains(engine, this, other)
}

pub(crate) fn node_is_same_node(engine: &mut Engine, this: &Object, other: Option<&Object>) -> PhpResult<bool> {
    other.map_or(Ok(false), |other| node::is_same_node(engine, this, other))
}

pub(crate) fn node_lookup_prefix(engine: &mut Engine, this: &Object, uri: Option<&[u8]>) -> PhpResult<Option<Str>> {
    let own = node_of(engine, this)?
        .lineage()
        .map(|node| node.name())
        .find(|name| uri.is_some() && name.uri.as_deref() == uri)
        .and_then(|name| name.prefix);
    Ok(own.or(node::lookup_prefix(engine, this, uri.unwrap_or_default())?))
}

pub(crate) fn node_lookup_namespace_uri(
    engine: &mut Engine,
    this: &Object,
    prefix: Option<&[u8]>,
) -> PhpResult<Option<Str>> {
    let wanted = prefix.filter(|prefix| !prefix.is_empty());
    let own = node_of(engine, this)?
        .lineage()
        .map(|node| node.name())
        .find(|name| name.prefix.as_deref() == wanted && name.uri.is_some());
    Ok(node::lookup_namespace_uri(engine, this, prefix)?.or(own.and_then(|name| name.uri)))
}

pub(crate) fn node_is_default_namespace(engine: &mut Engine, this: &Object, uri: Option<&[u8]>) -> PhpResult<bool> {
    Ok(node_lookup_namespace_uri(engine, this, None)?.as_deref() == uri.filter(|uri| !uri.is_empty()))
}

pub(crate) fn character_data_append_data(engine: &mut Engine, this: &Object, data: &[u8]) -> PhpResult<()> {
    text::append_data(engine, this, data).map(drop)
}

pub(crate) fn character_data_insert_data(
    engine: &mut Engine,
    this: &Object,
    offset: i64,
    data: &[u8],
) -> PhpResult<()> {
    text::replace_data(engine, this, offset, 0, data).map(drop)
}

pub(crate) fn character_data_delete_data(engine: &mut Engine, this: &Object, offset: i64, count: i64) -> PhpResult<()> {
    character_data_replace_data(engine, this, offset, count, b"")
}

/// A negative count reaches the end.
pub(crate) fn character_data_replace_data(
    engine: &mut Engine,
    this: &Object,
    offset: i64,
    count: i64,
    data: &[u8],
) -> PhpResult<()> {
    text::replace_data(engine, this, offset, (count as u32).into(), data).map(drop)
}

pub(crate) fn html_collection_named_item(engine: &mut Engine, this: &Object, key: &Str) -> PhpResult<Value> {
    lists::get_named_item(engine, this, key)
}

pub(crate) fn xpath_evaluate(
    engine: &mut Engine,
    this: &Object,
    expression: &[u8],
    node: Option<&Object>,
    uses_node_namespaces: bool,
) -> PhpResult<Value> {
    xpath::evaluate(engine, this, expression, node, uses_node_namespaces)
}

pub(crate) fn xpath_construct(
    engine: &mut Engine,
    this: &Object,
    document: &Object,
    uses_node_namespaces: bool,
) -> PhpResult<()> {
    xpath::construct(engine, this, document, uses_node_namespaces)
}
