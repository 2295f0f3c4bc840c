//! What `DOMDocument` makes, finds and takes over.

use opline_runtime::{Engine, Modifiers, Object, PhpResult, Str, Value, text};

use super::create::{namespaced_name, new_node, plain_name};
use super::{Refusal, attach, node_of, wrap, wrap_optional};
use crate::tree::{Kind, Name, Node};

pub(crate) fn construct(engine: &mut Engine, this: &Object, version: &Str, encoding: &Str) {
    let document = Node::document();
    document.details().version = Some(version.clone());
    document.details().encoding = Some(encoding.clone()).filter(|encoding| !encoding.is_empty());
    attach(engine, this, &document);
}

fn create(
    engine: &mut Engine,
    this: &Object,
    kind: Kind,
    name: Result<Name, Refusal>,
    value: &Str,
) -> PhpResult<Value> {
    let document = node_of(engine, this)?;
    match name {
        Ok(name) => new_node(engine, kind, name, value, Some(&document)).and_then(|node| wrap(engine, &node)),
        Err(refusal) => refusal.raise(engine, &document),
    }
}

pub(crate) fn create_attribute(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Value> {
    create(engine, this, Kind::Attribute, plain_name(name), &Str::empty())
}

pub(crate) fn create_attribute_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&Str>,
    name: &Str,
) -> PhpResult<Value> {
    let Some(root) = node_of(engine, this)?.child_of_kind(Kind::Element) else {
        return engine.function_warning("Document Missing Root Element").map(|()| Value::FALSE);
    };
    create(
        engine,
        this,
        Kind::Attribute,
        namespaced_name(uri, name).map(|name| root.name_in_scope(name, true, &root)),
        &Str::empty(),
    )
}

pub(crate) fn create_cdata_section(engine: &mut Engine, this: &Object, data: &Str) -> PhpResult<Value> {
    create(engine, this, Kind::CData, Ok(Name::default()), data)
}

pub(crate) fn create_comment(engine: &mut Engine, this: &Object, data: &Str) -> PhpResult<Value> {
    create(engine, this, Kind::Comment, Ok(Name::default()), data)
}

pub(crate) fn create_document_fragment(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    create(engine, this, Kind::Fragment, Ok(Name::default()), &Str::empty())
}

pub(crate) fn create_element(engine: &mut Engine, this: &Object, name: &Str, value: &Str) -> PhpResult<Value> {
    create(engine, this, Kind::Element, plain_name(name), value)
}

pub(crate) fn create_element_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&Str>,
    name: &Str,
    value: &Str,
) -> PhpResult<Value> {
    create(engine, this, Kind::Element, namespaced_name(uri, name), value)
}

pub(crate) fn create_entity_reference(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Value> {
    create(engine, this, Kind::Reference, plain_name(name), &Str::empty())
}

pub(crate) fn create_processing_instruction(
    engine: &mut Engine,
    this: &Object,
    target: &Str,
    data: &Str,
) -> PhpResult<Value> {
    create(engine, this, Kind::Instruction, plain_name(target), data)
}

pub(crate) fn create_text_node(engine: &mut Engine, this: &Object, data: &Str) -> PhpResult<Value> {
    create(engine, this, Kind::Text, Ok(Name::default()), data)
}

pub(crate) fn element_by_id(root: &Node, id: &[u8]) -> Option<Node> {
    let is_html = root.is_in_html_document() || root.is_modern();
    let is_wanted = |attribute: &Node| {
        (attribute.data().is_id || is_html && attribute.data().name.is_spelled(b"id")) && *attribute.text() == *id
    };
    root.subtree().find(|node| node.data().attributes.iter().any(is_wanted))
}

pub(crate) fn get_element_by_id(engine: &mut Engine, this: &Object, id: &[u8]) -> PhpResult<Value> {
    node_of(engine, this).and_then(|document| wrap_optional(engine, element_by_id(&document, id)))
}

pub(crate) fn import_node(engine: &mut Engine, this: &Object, node: &Object, deep: bool) -> PhpResult<Value> {
    let (document, node) = (node_of(engine, this)?, node_of(engine, node)?);
    if matches!(node.kind(), Kind::Document | Kind::Doctype) {
        return engine.function_warning("Cannot import: Node Type Not Supported").map(|()| Value::FALSE);
    }
    wrap(engine, &if node.owner().as_ref() == Some(&document) { node } else { node.copy(deep, Some(&document)) })
}

pub(crate) fn adopt_node(engine: &mut Engine, this: &Object, node: &Object) -> PhpResult<Value> {
    let (document, node) = (node_of(engine, this)?, node_of(engine, node)?);
    if matches!(node.kind(), Kind::Document | Kind::Doctype | Kind::Entity | Kind::Notation) {
        return Refusal::NotSupported.raise(engine, &document);
    }
    super::mutation::take_out(&node);
    node.set_owner(Some(&document));
    wrap(engine, &node)
}

pub(crate) fn register_node_class(
    engine: &mut Engine,
    this: &Object,
    base: &[u8],
    extended: Option<&[u8]>,
) -> PhpResult<bool> {
    let (document, root) = node_of(engine, this)
        .and_then(|document| Ok((document.clone(), super::class_for(engine, &document, "DOMNode")?)))?;
    let found = engine.find_class(base)?.filter(|class| class.is_a(root));
    let base = found.ok_or_else(|| {
        engine.argument_type_error(1, text!["must be a class name derived from ", root, ", ", base, " given"])
    })?;
    let chosen = match extended.map(|name| engine.find_class(name).map(|class| (name, class))).transpose()? {
        Some((name, None)) => {
            return Err(engine.argument_type_error(2, text!["must be a valid class name or null, ", name, " given"]));
        }
        Some((_, Some(class))) if !class.is_a(base) => {
            return Err(engine.argument_error(
                "Error",
                2,
                text!["must be a class name derived from ", base, " or null, ", class, " given"],
            ));
        }
        Some((_, Some(class))) if class.modifiers.contains(Modifiers::ABSTRACT) => {
            return Err(engine.argument_value_error(2, "must not be an abstract class"));
        }
        chosen => chosen.and_then(|chosen| chosen.1),
    };
    let classes = &mut document.details().settings.classes;
    classes.retain(|pair| !pair.0.is(base));
    classes.extend(chosen.map(|class| (base, class)));
    Ok(true)
}
