//! `DOMElement`. Namespace declarations answer to the attribute methods too.

use opline_runtime::{Array, Engine, Object, PhpResult, Str, Value};

use super::create::{construct_node, namespaced_name, plain_name};
use super::lists::{self, Members};
use super::mutation::{check_insertion, is_read_only, place, take_out};
use super::{Refusal, node_of, wrap, wrap_optional};
use crate::require_not_empty;
use crate::tree::names::XMLNS_NAMESPACE;
use crate::tree::{Binding, Kind, Name, Node};

pub(crate) fn construct(
    engine: &mut Engine,
    this: &Object,
    name: &Str,
    value: Option<&Str>,
    uri: &Str,
) -> PhpResult<()> {
    construct_node(
        engine,
        this,
        Kind::Element,
        plain_name(name).and_then(|_| namespaced_name(Some(uri), name)),
        &value.cloned().unwrap_or_default(),
    )
}

fn declaration(element: &Node, is_wanted: impl Fn(&Binding) -> bool) -> Option<Node> {
    element.data().bindings.iter().find(|binding| is_wanted(binding)).map(|binding| element.namespace_node(binding))
}

fn find(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Option<Node>> {
    let element = node_of(engine, this)?;
    Ok(element.attribute(name).or_else(|| declaration(&element, |binding| *binding.attribute_name() == *name)))
}

fn find_in(engine: &mut Engine, this: &Object, uri: Option<&[u8]>, local: &[u8]) -> PhpResult<Option<Node>> {
    let element = node_of(engine, this)?;
    let is_wanted =
        |binding: &Binding| uri == Some(XMLNS_NAMESPACE) && binding.prefix.as_deref().unwrap_or_default() == local;
    Ok(element.attribute_in(uri, local).or_else(|| declaration(&element, is_wanted)))
}

pub(crate) fn get_attribute(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Str> {
    Ok(find(engine, this, name)?.map(|attribute| attribute.text()).unwrap_or_default())
}

pub(crate) fn get_attribute_names(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let element = node_of(engine, this)?;
    let data = element.data();
    Ok(data
        .bindings
        .iter()
        .map(Binding::attribute_name)
        .chain(data.attributes.iter().map(|attribute| attribute.name().qualified()))
        .collect())
}

pub(crate) fn get_attribute_ns(engine: &mut Engine, this: &Object, uri: Option<&[u8]>, local: &[u8]) -> PhpResult<Str> {
    Ok(find_in(engine, this, uri, local)?.map(|attribute| attribute.text()).unwrap_or_default())
}

pub(crate) fn get_attribute_node(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Value> {
    find(engine, this, name)?.map_or(Ok(Value::FALSE), |attribute| wrap(engine, &attribute))
}

pub(crate) fn get_attribute_node_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&[u8]>,
    local: &[u8],
) -> PhpResult<Value> {
    find_in(engine, this, uri, local).and_then(|attribute| wrap_optional(engine, attribute))
}

pub(crate) fn get_elements_by_tag_name(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Value> {
    get_elements_by_tag_name_ns(engine, this, Some(&"*".into()), name)
}

pub(crate) fn get_elements_by_tag_name_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&Str>,
    local: &Str,
) -> PhpResult<Value> {
    let (node, uri, local) = (node_of(engine, this)?, uri.cloned().unwrap_or_default(), local.clone());
    let is_wanted = move |element: &Node| {
        let name = &element.data().name;
        (*local == *b"*" || name.local == local) && (*uri == *b"*" || name.uri.as_deref().unwrap_or_default() == &*uri)
    };
    let class = if node.is_modern() { "DOMHTMLCollection" } else { "DOMNodeList" };
    lists::create(engine, class, &node, Members::Descendants(Box::new(is_wanted)))
}

pub(crate) fn has_attribute(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    Ok(find(engine, this, name)?.is_some())
}

pub(crate) fn has_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&[u8]>,
    local: &[u8],
) -> PhpResult<bool> {
    Ok(find_in(engine, this, uri, local)?.is_some())
}

/// A declaration that is in use comes straight back.
fn discard(attribute: &Node) {
    match attribute.parent().filter(|_| attribute.is(Kind::Namespace)) {
        Some(element) => {
            element
                .edit()
                .bindings
                .retain(|binding| binding.prefix.clone().unwrap_or_default() != attribute.name().local);
            element.reconcile_namespaces();
        }
        None => attribute.detach(),
    }
}

pub(crate) fn remove_attribute(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    Ok(find(engine, this, name)?.inspect(discard).is_some())
}

pub(crate) fn remove_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&[u8]>,
    local: &[u8],
) -> PhpResult<()> {
    let element = node_of(engine, this)?;
    element.attribute_in(uri, local).inspect(discard);
    let is_named =
        |binding: &Binding| Some(&*binding.uri) == uri && binding.prefix.as_deref().unwrap_or_default() == local;
    if let Some(declared) = declaration(&element, is_named) {
        for node in element.subtree().flat_map(|node| node.attributes().into_iter().chain([node])) {
            let name = node.name();
            if name.uri.as_deref() == uri && name.prefix.as_deref().unwrap_or_default() == local {
                node.edit().name = Name::plain(name.local);
            }
        }
        discard(&declared);
    }
    Ok(())
}

pub(crate) fn remove_attribute_node(engine: &mut Engine, this: &Object, attribute: &Object) -> PhpResult<Value> {
    let (element, attribute) = (node_of(engine, this)?, node_of(engine, attribute)?);
    if attribute.parent().as_ref() != Some(&element) {
        return Refusal::NotFound.raise(engine, &element);
    }
    attribute.detach();
    wrap(engine, &attribute)
}

pub(crate) fn set_attribute(engine: &mut Engine, this: &Object, name: &Str, value: &Str) -> PhpResult<Value> {
    require_not_empty(engine, name, 1)?;
    let (element, plain) = (node_of(engine, this)?, plain_name(name).map_err(|refusal| refusal.throw(engine))?);
    let split = Name::split(name, None);
    let name = match find(engine, this, name)? {
        Some(declared) if declared.is(Kind::Namespace) => return Ok(Value::FALSE),
        Some(attribute) => attribute.name(),
        None if **name == *b"xmlns" => {
            element.declare(Binding { prefix: None, uri: value.clone() });
            return Ok(Value::TRUE);
        }
        None => split
            .prefix
            .as_deref()
            .and_then(|prefix| element.namespace_of(Some(prefix)))
            .map_or(plain, |uri| Name { uri: Some(uri), ..split }),
    };
    wrap(engine, &element.set_attribute(name, value))
}

pub(crate) fn set_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&Str>,
    name: &Str,
    value: &Str,
) -> PhpResult<()> {
    require_not_empty(engine, name, 2)?;
    let element = node_of(engine, this)?;
    let name = if uri.is_none_or(|uri| uri.is_empty()) && !name.contains(&b':') {
        plain_name(name)
    } else {
        namespaced_name(uri, name)
    };
    match name {
        Ok(name) if name.uri.as_deref() == Some(XMLNS_NAMESPACE) => {
            element.declare(Binding { prefix: name.prefix.and(Some(name.local)), uri: value.clone() })
        }
        Ok(name) => drop(element.set_attribute(element.name_in_scope(name, true, &element), value)),
        Err(refusal) => drop(refusal.raise(engine, &element)?),
    }
    Ok(())
}

pub(crate) fn set_attribute_node(engine: &mut Engine, this: &Object, attribute: &Object) -> PhpResult<Value> {
    let (element, attribute) = (node_of(engine, this)?, node_of(engine, attribute)?);
    if attribute.owner().is_some_and(|owner| Some(owner) != element.owner()) {
        return Refusal::WrongDocument.raise(engine, &element);
    }
    let name = attribute.name();
    let replaced = element.attribute_in(name.uri.as_deref(), &name.local).filter(|replaced| *replaced != attribute);
    place(&element, &attribute, None);
    wrap_optional(engine, replaced)
}

fn mark_id(engine: &mut Engine, this: &Object, attribute: Option<Node>, is_id: bool) -> PhpResult<()> {
    let element = node_of(engine, this)?;
    match attribute.filter(|attribute| attribute.parent().as_ref() == Some(&element)) {
        Some(attribute) => attribute.edit().is_id = is_id,
        None => drop(Refusal::NotFound.raise(engine, &element)?),
    }
    Ok(())
}

pub(crate) fn set_id_attribute(engine: &mut Engine, this: &Object, name: &[u8], is_id: bool) -> PhpResult<()> {
    find(engine, this, name).and_then(|attribute| mark_id(engine, this, attribute, is_id))
}

pub(crate) fn set_id_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: &[u8],
    local: &[u8],
    is_id: bool,
) -> PhpResult<()> {
    find_in(engine, this, Some(uri), local).and_then(|attribute| mark_id(engine, this, attribute, is_id))
}

pub(crate) fn set_id_attribute_node(
    engine: &mut Engine,
    this: &Object,
    attribute: &Object,
    is_id: bool,
) -> PhpResult<()> {
    node_of(engine, attribute).and_then(|attribute| mark_id(engine, this, Some(attribute), is_id))
}

pub(crate) fn toggle_attribute(engine: &mut Engine, this: &Object, name: &Str, force: Option<bool>) -> PhpResult<bool> {
    plain_name(name).map_err(|refusal| refusal.throw(engine))?;
    match find(engine, this, name)? {
        Some(attribute) if force != Some(true) => discard(&attribute),
        None if force != Some(false) => drop(set_attribute(engine, this, name, &Str::empty())?),
        _ => {}
    }
    has_attribute(engine, this, name)
}

/// The parent, and the child to go before.
pub(super) fn adjacent_place(element: &Node, position: &[u8]) -> Option<(Option<Node>, Option<Node>)> {
    Some(match &*position.to_ascii_lowercase() {
        b"beforebegin" => (element.parent(), Some(element.clone())),
        b"afterbegin" => (Some(element.clone()), element.first()),
        b"beforeend" => (Some(element.clone()), None),
        b"afterend" => (element.parent(), element.next()),
        _ => return None,
    })
}

fn insert_adjacent(engine: &mut Engine, this: &Object, position: &[u8], node: &Node) -> PhpResult<Value> {
    let element = node_of(engine, this)?;
    let Some((parent, before)) = adjacent_place(&element, position) else {
        return Refusal::Syntax.raise(engine, &element);
    };
    let Some(parent) = parent else { return Ok(Value::NULL) };
    if node.owner() != parent.owner() && !is_read_only(&parent) {
        take_out(node);
        node.set_owner(parent.owner().as_ref());
    }
    match check_insertion(&parent, node) {
        Ok(()) => wrap(engine, &place(&parent, node, before.as_ref())),
        Err(refusal) => refusal.raise(engine, &parent),
    }
}

pub(crate) fn insert_adjacent_element(
    engine: &mut Engine,
    this: &Object,
    position: &[u8],
    element: &Object,
) -> PhpResult<Value> {
    node_of(engine, element).and_then(|node| insert_adjacent(engine, this, position, &node))
}

pub(crate) fn insert_adjacent_text(engine: &mut Engine, this: &Object, position: &[u8], data: &Str) -> PhpResult<()> {
    node_of(engine, this)
        .and_then(|element| insert_adjacent(engine, this, position, &element.create(Kind::Text, data.clone())))
        .map(drop)
}
