//! Constructors, `DOMImplementation` and fragments.

use opline_runtime::{Engine, Object, PhpResult, Str, Value};

use super::{Refusal, attach, node_of, wrap};
use crate::libxml::Wording;
use crate::tree::build::{Builder, set_marked_text};
use crate::tree::names::{XML_NAMESPACE, XMLNS_NAMESPACE, is_name};
use crate::tree::{Binding, Kind, Name, Node};

pub(super) fn plain_name(name: &Str) -> Result<Name, Refusal> {
    is_name(name).then(|| Name::plain(name.clone())).ok_or(Refusal::InvalidCharacter)
}

pub(super) fn namespaced_name(uri: Option<&Str>, qualified: &Str) -> Result<Name, Refusal> {
    let name = Name::split(qualified, uri.filter(|uri| !uri.is_empty()).cloned());
    let is_declaration = *name.prefix.as_ref().unwrap_or(&name.local).as_bytes() == *b"xmlns";
    let is_good = is_name(qualified)
        && is_name(&name.local)
        && !name.local.contains(&b':')
        && (name.prefix.is_none() || name.uri.is_some());
    let misuses_xml = name.prefix.as_deref() == Some(b"xml") && name.uri.as_deref() != Some(XML_NAMESPACE);
    let misuses_xmlns = name.prefix.is_some() && is_declaration != (name.uri.as_deref() == Some(XMLNS_NAMESPACE));
    if is_good && !misuses_xml && !misuses_xmlns { Ok(name) } else { Err(Refusal::Namespace) }
}

/// A node that declares its own namespace.
pub(super) fn new_node(
    engine: &mut Engine,
    kind: Kind,
    name: Name,
    value: &Str,
    owner: Option<&Node>,
) -> PhpResult<Node> {
    let node = Node::new(kind, name.clone(), Str::empty(), owner);
    match name.uri {
        Some(uri) if kind == Kind::Element && *uri != *XML_NAMESPACE => {
            node.declare(Binding { prefix: name.prefix, uri })
        }
        _ => {}
    }
    if kind == Kind::Element {
        set_marked_text(engine, &node, value)?
    } else {
        node.set_text(value)
    }
    Ok(node)
}

pub(super) fn construct_node(
    engine: &mut Engine,
    this: &Object,
    kind: Kind,
    name: Result<Name, Refusal>,
    value: &Str,
) -> PhpResult<()> {
    let name = name.map_err(|refusal| refusal.throw(engine))?;
    new_node(engine, kind, name, value, None).map(|node| attach(engine, this, &node))
}

pub(crate) fn dom_attr_construct(engine: &mut Engine, this: &Object, name: &Str, value: &Str) -> PhpResult<()> {
    construct_node(engine, this, Kind::Attribute, plain_name(name), value)
}

pub(crate) fn is_id(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(node_of(engine, this)?.data().is_id)
}

pub(crate) fn dom_comment_construct(engine: &mut Engine, this: &Object, data: &Str) -> PhpResult<()> {
    construct_node(engine, this, Kind::Comment, Ok(Name::default()), data)
}

pub(crate) fn dom_cdata_section_construct(engine: &mut Engine, this: &Object, data: &Str) -> PhpResult<()> {
    construct_node(engine, this, Kind::CData, Ok(Name::default()), data)
}

pub(crate) fn dom_entity_reference_construct(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<()> {
    construct_node(engine, this, Kind::Reference, plain_name(name), &Str::empty())
}

pub(crate) fn dom_processing_instruction_construct(
    engine: &mut Engine,
    this: &Object,
    name: &Str,
    value: &Str,
) -> PhpResult<()> {
    construct_node(engine, this, Kind::Instruction, plain_name(name), value)
}

pub(crate) fn dom_document_fragment_construct(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    construct_node(engine, this, Kind::Fragment, Ok(Name::default()), &Str::empty())
}

pub(crate) fn append_xml(engine: &mut Engine, this: &Object, source: &[u8]) -> PhpResult<Value> {
    let fragment = node_of(engine, this)?;
    if fragment.owner().is_none() {
        return Refusal::NoModification.raise(engine, &fragment);
    }
    let parsed = fragment.create(Kind::Fragment, "");
    let is_good = Builder::new(parsed.clone(), source, None, Str::empty(), 0, Wording::Excerpt).finish(engine)?;
    is_good.then(|| super::mutation::place(&fragment, &parsed, None));
    Ok(is_good.into())
}

pub(crate) fn has_feature(feature: &[u8], version: &[u8]) -> bool {
    super::node::is_supported(feature, version)
}

pub(crate) fn create_document_type(
    engine: &mut Engine,
    name: &Str,
    public_id: &Str,
    system_id: &Str,
) -> PhpResult<Value> {
    if name.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let doctype = Node::new(Kind::Doctype, Name::plain(name.clone()), Str::empty(), None);
    doctype.details().public_id = Some(public_id.clone()).filter(|id| !id.is_empty());
    doctype.details().system_id = Some(system_id.clone()).filter(|id| !id.is_empty());
    wrap(engine, &doctype)
}

pub(crate) fn create_document(
    engine: &mut Engine,
    uri: Option<&Str>,
    name: &Str,
    doctype: Option<&Object>,
) -> PhpResult<Value> {
    let (document, doctype) = (Node::document(), doctype.map(|doctype| node_of(engine, doctype)).transpose()?);
    if doctype.as_ref().is_some_and(|doctype| doctype.owner().is_some()) {
        return Err(Refusal::WrongDocument.throw(engine));
    }
    let name =
        (!name.is_empty()).then(|| namespaced_name(uri, name)).transpose().map_err(|refusal| refusal.throw(engine))?;
    let root = name.map(|name| new_node(engine, Kind::Element, name, &Str::empty(), None)).transpose()?;
    doctype.iter().chain(&root).for_each(|child| document.insert(child, None));
    wrap(engine, &document)
}
