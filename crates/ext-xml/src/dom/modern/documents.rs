//! Making, loading and saving `Dom\HTMLDocument` and `Dom\XMLDocument`.

use opline_ext_iconv::{Charset, Tolerance};
use opline_runtime::{Engine, Object, PhpResult, Str, Value, text};

use crate::dom::create::{namespaced_name, plain_name};
use crate::dom::properties::Switch;
use crate::dom::{Refusal, document, loading, node_of, wrap};
use crate::libxml::{self, Wording};
use crate::tree::build::Builder;
use crate::tree::html5::{self, HTML_NAMESPACE};
use crate::tree::serialize::{Writer, encode};
use crate::tree::{Binding, Kind, Name, Node, html};
use crate::{require_not_empty, require_path};

const NO_IMPLIED: i64 = 1 << 13;
const NO_DEFAULT_NAMESPACE: i64 = 1 << 31;

fn new_document(is_html: bool, encoding: Str) -> Node {
    let document = Node::document();
    let mut details = document.details();
    (details.is_modern, details.is_html, details.encoding, details.standalone) =
        (true, is_html, Some(encoding), is_html.then_some(true));
    drop(details);
    document
}

/// `number` is that of the argument that names it.
pub(super) fn known_encoding(engine: &mut Engine, name: &Str, number: Option<u32>) -> PhpResult<Str> {
    Charset::named(name).filter(|_| !name.is_empty()).map(|_| name.clone()).ok_or_else(|| match number {
        Some(number) => engine.argument_value_error(number, "must be a valid document encoding"),
        None => engine.throw("ValueError", "Invalid document encoding"),
    })
}

pub(super) fn append_html(parent: &Node, tag: &str) -> Node {
    let element = parent.create_named(Kind::Element, Name { uri: Some(HTML_NAMESPACE.into()), ..Name::plain(tag) }, "");
    parent.insert(&element, None);
    element
}

/// The head or the body.
pub(super) fn section(document: &Node, name: &[u8]) -> Option<Node> {
    document.child_of_kind(Kind::Element)?.children().find(|child| child.data().name.is(Some(HTML_NAMESPACE), name))
}

pub(super) fn title(document: &Node) -> Option<Node> {
    document.subtree().find(|node| node.data().name.is(Some(HTML_NAMESPACE), b"title"))
}

/// A copy that declares every namespace that it uses.
fn self_contained(node: &Node) -> Node {
    let copy = node.copy(true, node.owner().as_ref());
    for element in copy.subtree().filter(|node| node.is(Kind::Element)) {
        let Name { prefix, uri, .. } = element.name();
        if element.namespace_of(prefix.as_deref()) != uri {
            element.declare(Binding { prefix, uri: uri.unwrap_or_default() });
        }
        for attribute in element.attributes() {
            let name = element.name_in_scope(attribute.name(), true, &element);
            attribute.edit().name = name;
        }
    }
    copy
}

pub(super) fn markup(node: &Node) -> Vec<u8> {
    if node.is_in_html_document() { html5::serialize(node) } else { Writer::default().node(&self_contained(node)) }
}

pub(crate) fn html_document_create_empty(engine: &mut Engine, encoding: &Str) -> PhpResult<Value> {
    known_encoding(engine, encoding, Some(1)).and_then(|encoding| wrap(engine, &new_document(true, encoding)))
}

fn load_html(
    engine: &mut Engine,
    source: &[u8],
    uri: Option<Str>,
    options: i64,
    encoding: Option<&Str>,
) -> PhpResult<Value> {
    let chosen = encoding.map(|encoding| known_encoding(engine, encoding, Some(3))).transpose()?;
    let (source, marked) =
        source.strip_prefix(b"\xef\xbb\xbf").map_or((source, None), |rest| (rest, Some("UTF-8".into())));
    let declared = html::declared_charset(source).and_then(Charset::for_web_label).map(Str::from);
    let encoding = chosen.or(marked).or(declared).unwrap_or_else(|| "UTF-8".into());
    let text = Charset::named(&encoding).and_then(|charset| charset.decode(source, Tolerance::default()).ok());
    let (document, namespace) =
        (new_document(true, encoding), (options & NO_DEFAULT_NAMESPACE == 0).then(|| HTML_NAMESPACE.into()));
    html5::parse_into(&document, &text.unwrap_or_else(|| String::from_utf8_lossy(source)), None, namespace.as_ref());
    document.details().uri = uri;
    let root = document.child_of_kind(Kind::Element).filter(|_| options & NO_IMPLIED != 0);
    for element in root.iter().flat_map(|root| root.children().collect::<Vec<_>>().into_iter().chain([root.clone()])) {
        let tag = text!["<", element.name().local];
        if let Some(parent) = element.parent().filter(|_| {
            element.is(Kind::Element) && !source.windows(tag.len()).any(|window| window.eq_ignore_ascii_case(&tag))
        }) {
            std::iter::from_fn(|| element.first()).for_each(|child| parent.insert(&child, Some(&element)));
            element.detach();
        }
    }
    wrap(engine, &document)
}

fn read_file(engine: &mut Engine, path: &Str) -> PhpResult<(Str, Option<Str>)> {
    require_path(engine, path, 1)?;
    let source = libxml::read_file(engine, path)?
        .ok_or_else(|| engine.throw("Exception", text!["Cannot open file '", path, "'"]))?;
    let uri = libxml::document_uri(engine, path);
    Ok((source, Some(if uri.starts_with(b"/") { Str::concat(&[b"file://", &uri]) } else { uri })))
}

pub(crate) fn html_document_create_from_string(
    engine: &mut Engine,
    source: &[u8],
    options: i64,
    encoding: Option<&Str>,
) -> PhpResult<Value> {
    load_html(engine, source, None, options, encoding)
}

pub(crate) fn html_document_create_from_file(
    engine: &mut Engine,
    path: &Str,
    options: i64,
    encoding: Option<&Str>,
) -> PhpResult<Value> {
    read_file(engine, path).and_then(|(source, uri)| load_html(engine, &source, uri, options, encoding))
}

pub(crate) fn xml_document_create_empty(engine: &mut Engine, version: &Str, encoding: &Str) -> PhpResult<Value> {
    let document = new_document(false, known_encoding(engine, encoding, Some(2))?);
    document.details().version = Some(version.clone());
    wrap(engine, &document)
}

fn load_xml(
    engine: &mut Engine,
    source: &[u8],
    uri: Option<Str>,
    options: i64,
    encoding: Option<&Str>,
) -> PhpResult<Value> {
    let (document, encoding) = (
        new_document(false, "UTF-8".into()),
        encoding.map(|encoding| known_encoding(engine, encoding, Some(3))).transpose()?,
    );
    document.details().uri = uri.clone();
    if !Builder::new(document.clone(), source, encoding.as_deref(), uri.unwrap_or_default(), options, Wording::Located)
        .finish(engine)?
    {
        return Err(super::elements::malformed(engine));
    }
    let declared = document.details().encoding.clone();
    document.details().encoding = encoding.or(declared).or_else(|| Some("UTF-8".into()));
    wrap(engine, &document)
}

pub(crate) fn xml_document_create_from_string(
    engine: &mut Engine,
    source: &[u8],
    options: i64,
    encoding: Option<&Str>,
) -> PhpResult<Value> {
    require_not_empty(engine, source, 1).and_then(|()| load_xml(engine, source, None, options, encoding))
}

pub(crate) fn xml_document_create_from_file(
    engine: &mut Engine,
    path: &Str,
    options: i64,
    encoding: Option<&Str>,
) -> PhpResult<Value> {
    read_file(engine, path).and_then(|(source, uri)| load_xml(engine, &source, uri, options, encoding))
}

pub(crate) fn save_xml(
    engine: &mut Engine,
    this: &Object,
    node: Option<&Object>,
    options: i64,
) -> PhpResult<Option<Vec<u8>>> {
    let Some(node) = loading::subject(engine, this, node)? else { return Ok(None) };
    let (writer, copy) = (loading::writer(Switch::FormatOutput.is_on(&node), options), self_contained(&node));
    let saved = if node.is(Kind::Document) { writer.document(&copy) } else { Some(writer.node(&copy)) };
    Ok(saved.map(|saved| {
        saved
            .strip_suffix(b"\n")
            .filter(|_| node.is(Kind::Document) && node.first().is_some())
            .unwrap_or(&saved)
            .to_vec()
    }))
}

pub(crate) fn save_xml_file(engine: &mut Engine, this: &Object, path: &Str, options: i64) -> PhpResult<Value> {
    require_path(engine, path, 1)?;
    save_xml(engine, this, None, options)?.map_or(Ok(Value::FALSE), |saved| libxml::write_file(engine, path, saved))
}

pub(crate) fn save_html(engine: &mut Engine, this: &Object, node: Option<&Object>) -> PhpResult<Vec<u8>> {
    let encoding = node_of(engine, this)?.details().encoding.clone().unwrap_or_default();
    Ok(loading::subject(engine, this, node)?
        .and_then(|node| encode(html5::serialize(&node), &encoding))
        .unwrap_or_default())
}

pub(crate) fn save_html_file(engine: &mut Engine, this: &Object, path: &Str) -> PhpResult<Value> {
    require_path(engine, path, 1)?;
    save_html(engine, this, None).and_then(|saved| libxml::write_file(engine, path, saved))
}

pub(crate) fn xml_document_xinclude(engine: &mut Engine, this: &Object, options: i64) -> PhpResult<i64> {
    loading::dom_document_xinclude(engine, this, options).map(Option::unwrap_or_default)
}

fn create(engine: &mut Engine, this: &Object, kind: Kind, name: Result<Name, Refusal>) -> PhpResult<Value> {
    let (document, name) = (node_of(engine, this)?, name.map_err(|refusal| refusal.throw(engine))?);
    wrap(engine, &document.create_named(kind, name, ""))
}

pub(crate) fn document_create_element(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Value> {
    let is_html = node_of(engine, this)?.is_in_html_document();
    let in_html = |name: Name| {
        if is_html { Name { uri: Some(HTML_NAMESPACE.into()), ..Name::plain(name.local.to_lowercase()) } } else { name }
    };
    create(engine, this, Kind::Element, plain_name(name).map(in_html))
}

pub(crate) fn document_create_element_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&Str>,
    name: &Str,
) -> PhpResult<Value> {
    create(engine, this, Kind::Element, plain_name(name).and_then(|_| namespaced_name(uri, name)))
}

pub(crate) fn document_create_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&Str>,
    name: &Str,
) -> PhpResult<Value> {
    create(engine, this, Kind::Attribute, plain_name(name).and_then(|_| namespaced_name(uri, name)))
}

pub(crate) fn document_import_node(engine: &mut Engine, this: &Object, node: &Value, deep: bool) -> PhpResult<Value> {
    let node = node.as_object().ok_or_else(|| engine.argument_type_mismatch(1, "Dom\\Node", node))?;
    let (document, node) = (node_of(engine, this)?, node_of(engine, node)?);
    if node.is(Kind::Document) {
        Err(Refusal::NotSupported.throw(engine))
    } else {
        wrap(engine, &node.copy(deep, Some(&document)))
    }
}

pub(crate) fn document_register_node_class(
    engine: &mut Engine,
    this: &Object,
    base: &[u8],
    extended: Option<&[u8]>,
) -> PhpResult<()> {
    document::register_node_class(engine, this, base, extended).map(drop)
}

pub(crate) fn implementation_create_document_type(
    engine: &mut Engine,
    name: &Str,
    public_id: &Str,
    system_id: &Str,
) -> PhpResult<Value> {
    let doctype =
        Node::new(Kind::Doctype, plain_name(name).map_err(|_| Refusal::Namespace.throw(engine))?, Str::empty(), None);
    let [public_id, system_id] = [public_id, system_id].map(|id| Some(id.clone()).filter(|id| !id.is_empty()));
    *doctype.details() = crate::tree::Details { is_modern: true, public_id, system_id, ..Default::default() };
    wrap(engine, &doctype)
}

pub(crate) fn implementation_create_document(
    engine: &mut Engine,
    uri: Option<&Str>,
    name: &Str,
    doctype: Option<&Object>,
) -> PhpResult<Value> {
    let (document, doctype) =
        (new_document(false, "UTF-8".into()), doctype.map(|doctype| node_of(engine, doctype)).transpose()?);
    let name =
        (!name.is_empty()).then(|| namespaced_name(uri, name)).transpose().map_err(|refusal| refusal.throw(engine))?;
    doctype
        .into_iter()
        .chain(name.map(|name| document.create_named(Kind::Element, name, "")))
        .for_each(|child| document.insert(&child, None));
    wrap(engine, &document)
}

pub(crate) fn create_html_document(engine: &mut Engine, title: Option<&Str>) -> PhpResult<Value> {
    let document = new_document(true, "UTF-8".into());
    document.insert(&document.create_named(Kind::Doctype, Name::plain("html"), ""), None);
    let root = append_html(&document, "html");
    let [head, _] = ["head", "body"].map(|tag| append_html(&root, tag));
    title.inspect(|title| append_html(&head, "title").set_text(title));
    wrap(engine, &document)
}
