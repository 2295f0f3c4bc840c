//! `Dom\Element`: attributes, selectors and markup.

use opline_runtime::{Array, Engine, Object, PhpResult, Str, Thrown, Value, text};

use crate::dom::create::{namespaced_name, plain_name};
use crate::dom::lists::{self, Members};
use crate::dom::{Refusal, element, mutation, node_of, wrap, wrap_optional};
use crate::libxml::Wording;
use crate::selector::Selectors;
use crate::tree::build::Builder;
use crate::tree::html5::{self, HTML_NAMESPACE};
use crate::tree::serialize::{Place, escape};
use crate::tree::{Handle, Kind, Name, Node};

fn syntax_error(engine: &mut Engine, message: &[u8]) -> Thrown {
    engine.throw_with_code("DOMException", message, Refusal::Syntax as i64)
}

pub(super) fn malformed(engine: &mut Engine) -> Thrown {
    syntax_error(engine, b"XML fragment is not well-formed")
}

/// Parses markup as the content of an element.
pub(super) fn parse_fragment(engine: &mut Engine, context: &Node, markup: &[u8]) -> PhpResult<Node> {
    let fragment = context.create(Kind::Fragment, "");
    if context.is_in_html_document() {
        let name = Some(context.name().local).filter(|name| !name.is_empty()).unwrap_or_else(|| "body".into());
        html5::parse_into(&fragment, &String::from_utf8_lossy(markup), Some(&name), Some(&HTML_NAMESPACE.into()));
        return Ok(fragment);
    }
    let mut source = text!["<wrapper"];
    for binding in context.bindings_in_scope() {
        source.extend(text![" ", binding.attribute_name(), "=\""]);
        escape(&mut source, &binding.uri, Place::Attribute);
        source.push(b'"');
    }
    let parsed = Node::document();
    let is_good =
        Builder::new(parsed.clone(), &text![source, ">", markup, "</wrapper>"], None, Str::empty(), 0, Wording::Silent)
            .finish(engine)?;
    let wrapper = parsed.first().filter(|_| is_good).ok_or_else(|| malformed(engine))?;
    std::iter::from_fn(|| wrapper.first()).for_each(|child| fragment.insert(&child, None));
    Ok(fragment)
}

pub(super) fn insert_markup(
    engine: &mut Engine,
    parent: Option<Node>,
    before: Option<Node>,
    markup: &[u8],
) -> PhpResult<()> {
    let parent =
        parent.filter(|parent| !parent.is(Kind::Document)).ok_or_else(|| Refusal::NoModification.throw(engine))?;
    parse_fragment(engine, &parent, markup).map(|fragment| drop(mutation::place(&parent, &fragment, before.as_ref())))
}

fn position(case: &Object) -> Str {
    case.slot(1).into_string().unwrap_or_default()
}

pub(crate) fn insert_adjacent_html(engine: &mut Engine, this: &Object, place: &Object, markup: &[u8]) -> PhpResult<()> {
    let (parent, before) = element::adjacent_place(&node_of(engine, this)?, &position(place)).unwrap_or_default();
    insert_markup(engine, parent, before, markup)
}

pub(crate) fn element_insert_adjacent_element(
    engine: &mut Engine,
    this: &Object,
    place: &Object,
    other: &Object,
) -> PhpResult<Value> {
    element::insert_adjacent_element(engine, this, &position(place), other)
}

pub(crate) fn element_insert_adjacent_text(
    engine: &mut Engine,
    this: &Object,
    place: &Object,
    data: &Str,
) -> PhpResult<()> {
    element::insert_adjacent_text(engine, this, &position(place), data)
}

fn spelled(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Str> {
    Ok(if node_of(engine, this)?.is_html_element() { name.to_lowercase() } else { name.clone() })
}

pub(crate) fn element_get_attribute(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Option<Str>> {
    let name = spelled(engine, this, name)?;
    element::has_attribute(engine, this, &name)?.then(|| element::get_attribute(engine, this, &name)).transpose()
}

pub(crate) fn element_has_attribute(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<bool> {
    Ok(element_get_attribute(engine, this, name)?.is_some())
}

pub(crate) fn element_get_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&[u8]>,
    local: &[u8],
) -> PhpResult<Option<Str>> {
    element::has_attribute_ns(engine, this, uri, local)?
        .then(|| element::get_attribute_ns(engine, this, uri, local))
        .transpose()
}

pub(crate) fn element_get_attribute_node(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Value> {
    let attribute = node_of(engine, this)?.attribute(&spelled(engine, this, name)?);
    wrap_optional(engine, attribute)
}

pub(crate) fn element_set_attribute(engine: &mut Engine, this: &Object, name: &Str, value: &Str) -> PhpResult<()> {
    let (element, name) = (node_of(engine, this)?, spelled(engine, this, name)?);
    let name = element.attribute(&name).map_or_else(|| plain_name(&name), |attribute| Ok(attribute.name()));
    name.map(|name| drop(element.set_attribute(name, value))).map_err(|refusal| refusal.throw(engine))
}

pub(crate) fn element_remove_attribute(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<()> {
    spelled(engine, this, name).and_then(|name| element::remove_attribute(engine, this, &name)).map(drop)
}

pub(crate) fn element_set_id_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&[u8]>,
    local: &[u8],
    is_id: bool,
) -> PhpResult<()> {
    element::set_id_attribute_ns(engine, this, uri.unwrap_or_default(), local, is_id)
}

pub(crate) fn rename(engine: &mut Engine, this: &Object, uri: Option<&Str>, name: &Str) -> PhpResult<()> {
    let name: Name =
        plain_name(name).and_then(|_| namespaced_name(uri, name)).map_err(|refusal| refusal.throw(engine))?;
    node_of(engine, this)?.edit().name = name;
    Ok(())
}

fn namespaces_of(engine: &mut Engine, elements: impl Iterator<Item = Node>) -> PhpResult<Array> {
    let (class, mut all) = (engine.builtin_class("Dom\\NamespaceInfo")?, Array::new());
    for element in elements.filter(|node| node.is(Kind::Element)) {
        for binding in element.bindings_in_scope().into_iter().rev() {
            let (fields, info) =
                ([binding.prefix.into(), binding.uri.into(), wrap(engine, &element)?], engine.allocate_object(class)?);
            fields.into_iter().zip(0..).for_each(|(value, slot)| drop(info.replace_slot(slot, value)));
            all.push(info);
        }
    }
    Ok(all)
}

pub(crate) fn get_in_scope_namespaces(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    node_of(engine, this).and_then(|element| namespaces_of(engine, [element].into_iter()))
}

pub(crate) fn get_descendant_namespaces(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    node_of(engine, this).and_then(|element| namespaces_of(engine, element.subtree()))
}

pub(crate) fn tagged_elements(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Value> {
    let (node, name) = (node_of(engine, this)?, name.clone());
    let is_wanted = move |element: &Node| {
        *name == *b"*"
            || element.data().name.is_spelled(&if element.is_html_element() {
                name.to_lowercase()
            } else {
                name.clone()
            })
    };
    lists::create(engine, "DOMHTMLCollection", &node, Members::Descendants(Box::new(is_wanted)))
}

pub(crate) fn get_elements_by_class_name(engine: &mut Engine, this: &Object, names: &Str) -> PhpResult<Value> {
    let (node, wanted) = (node_of(engine, this)?, super::tokens::split(names).map(Str::new).collect::<Vec<_>>());
    let is_wanted =
        move |element: &Node| !wanted.is_empty() && wanted.iter().all(|name| super::tokens::of(element).contains(name));
    lists::create(engine, "DOMHTMLCollection", &node, Members::Descendants(Box::new(is_wanted)))
}

fn selectors(engine: &mut Engine, this: &Object, source: &[u8]) -> PhpResult<(Node, Selectors)> {
    let selectors = Selectors::parse(source).map_err(|rest| {
        let token = String::from_utf8_lossy(rest).chars().next().map_or_else(|| "END-OF-FILE".into(), String::from);
        syntax_error(engine, &text!["Invalid selector (Selectors. Unexpected token: ", token, ")"])
    })?;
    Ok((node_of(engine, this)?, selectors))
}

pub(crate) fn query_selector(engine: &mut Engine, this: &Object, source: &[u8]) -> PhpResult<Value> {
    let (node, selectors) = selectors(engine, this, source)?;
    wrap_optional(engine, node.subtree().skip(1).find(|node| selectors.matches(node)))
}

pub(crate) fn query_selector_all(engine: &mut Engine, this: &Object, source: &[u8]) -> PhpResult<Value> {
    let (node, selectors) = selectors(engine, this, source)?;
    let found = node.subtree().skip(1).filter(|node| selectors.matches(node)).map(|node| Handle::new(&node)).collect();
    lists::create(engine, "DOMNodeList", &node, Members::Fixed(found))
}

pub(crate) fn closest(engine: &mut Engine, this: &Object, source: &[u8]) -> PhpResult<Value> {
    let (node, selectors) = selectors(engine, this, source)?;
    wrap_optional(engine, node.lineage().find(|node| selectors.matches(node)))
}

pub(crate) fn element_matches(engine: &mut Engine, this: &Object, source: &[u8]) -> PhpResult<bool> {
    selectors(engine, this, source).map(|(node, selectors)| selectors.matches(&node))
}
