//! Inserting, moving and removing nodes.

use std::iter::successors;

use opline_runtime::builtin::Arguments;
use opline_runtime::{Engine, Object, PhpResult, Value};

use super::{Refusal, node_of, wrap};
use crate::tree::{Kind, Node};

/// A node with no document cannot be changed until it has one.
pub(super) fn is_read_only(node: &Node) -> bool {
    matches!(node.kind(), Kind::Reference | Kind::Entity | Kind::Doctype | Kind::Notation | Kind::Namespace)
        || node.owner().is_none()
}

fn takes_children(node: &Node) -> bool {
    !matches!(
        node.kind(),
        Kind::Doctype | Kind::Instruction | Kind::Comment | Kind::Text | Kind::CData | Kind::Notation
    )
}

pub(super) fn check_insertion(parent: &Node, child: &Node) -> Result<(), Refusal> {
    let fits = match (parent.kind(), child.kind()) {
        (_, Kind::Document | Kind::Namespace | Kind::Entity | Kind::Notation) => false,
        (Kind::Attribute, kind) => matches!(kind, Kind::Text | Kind::Reference),
        (kind, Kind::Attribute) => kind == Kind::Element,
        _ => !child.contains(parent),
    };
    if is_read_only(parent) || child.parent().is_some_and(|parent| is_read_only(&parent)) {
        Err(Refusal::NoModification)
    } else if child.owner().is_some_and(|owner| Some(owner) != parent.owner()) {
        Err(Refusal::WrongDocument)
    } else if fits {
        Ok(())
    } else {
        Err(Refusal::Hierarchy)
    }
}

/// A fragment gives its children, and an attribute replaces its namesake. Gives the first node that moved.
pub(super) fn place(parent: &Node, child: &Node, before: Option<&Node>) -> Node {
    let moved = if child.is(Kind::Fragment) { child.children().collect() } else { vec![child.clone()] };
    for node in &moved {
        if node.is(Kind::Attribute) {
            let name = node.name();
            parent.attribute_in(name.uri.as_deref(), &name.local).inspect(|namesake| namesake.detach());
            let name = parent.name_in_scope(name, true, parent);
            node.edit().name = name;
        }
        parent.reveal_children().insert(node, before);
        node.reconcile_namespaces();
    }
    moved.into_iter().next().unwrap_or_else(|| child.clone())
}

fn is_child(parent: &Node, child: &Node) -> bool {
    child.parent().as_ref() == Some(parent) && !matches!(child.kind(), Kind::Attribute | Kind::Namespace)
}

pub(crate) fn dom_node_append_child(engine: &mut Engine, this: &Object, child: &Object) -> PhpResult<Value> {
    dom_node_insert_before(engine, this, child, None)
}

pub(crate) fn dom_node_insert_before(
    engine: &mut Engine,
    this: &Object,
    child: &Object,
    before: Option<&Object>,
) -> PhpResult<Value> {
    let (parent, child) = (node_of(engine, this)?, node_of(engine, child)?);
    let before = before.map(|before| node_of(engine, before)).transpose()?;
    super::modern::check_placement(engine, &parent, &child, None)?;
    match check_insertion(&parent, &child) {
        _ if !takes_children(&parent) => Ok(Value::FALSE),
        Err(refusal) => refusal.raise(engine, &parent),
        _ if child.is(Kind::Fragment) && child.first().is_none() && !parent.is_modern() => {
            engine.function_warning("Document Fragment is empty").map(|()| Value::FALSE)
        }
        _ if before.as_ref().is_some_and(|before| before.parent().as_ref() != Some(&parent)) => {
            Refusal::NotFound.raise(engine, &parent)
        }
        _ => wrap(engine, &place(&parent, &child, before.as_ref().filter(|before| is_child(&parent, before)))),
    }
}

pub(super) fn take_out(node: &Node) {
    node.detach();
    node.reconcile_namespaces();
}

pub(crate) fn dom_node_remove_child(engine: &mut Engine, this: &Object, child: &Object) -> PhpResult<Value> {
    let (parent, child) = (node_of(engine, this)?, node_of(engine, child)?);
    if !is_child(&parent, &child) {
        return Refusal::NotFound.raise(engine, &parent);
    }
    if is_read_only(&parent) {
        return Refusal::NoModification.raise(engine, &parent);
    }
    take_out(&child);
    wrap(engine, &child)
}

pub(crate) fn dom_node_replace_child(
    engine: &mut Engine,
    this: &Object,
    new: &Object,
    old: &Object,
) -> PhpResult<Value> {
    let (parent, new, old) = (node_of(engine, this)?, node_of(engine, new)?, node_of(engine, old)?);
    super::modern::check_placement(engine, &parent, &new, Some(&old))?;
    match check_insertion(&parent, &new) {
        _ if parent.first().is_none() => return Ok(Value::FALSE),
        Err(refusal) => return refusal.raise(engine, &parent),
        _ if new.is(Kind::Attribute) => return Refusal::Hierarchy.raise(engine, &parent),
        _ if !is_child(&parent, &old) => return Refusal::NotFound.raise(engine, &parent),
        _ if new == old => {}
        _ => {
            place(&parent, &new, Some(&old));
            take_out(&old);
        }
    }
    wrap(engine, &old)
}

pub(crate) fn normalize(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    for node in node_of(engine, this)?.subtree().skip(1).filter(|node| node.is(Kind::Text)).collect::<Vec<_>>() {
        match node.previous().filter(|previous| previous.is(Kind::Text)) {
            Some(previous) => previous.edit().content.append(&node.content()),
            None if node.content().is_empty() => {}
            None => continue,
        }
        node.detach();
    }
    Ok(())
}

pub(crate) fn remove_from_parent(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    let node = node_of(engine, this)?;
    match node.parent() {
        Some(parent) if !is_read_only(&parent) => take_out(&node),
        Some(_) => drop(Refusal::NoModification.raise(engine, &node)?),
        None => drop(Refusal::NotFound.raise(engine, &node)?),
    }
    Ok(())
}

/// `append`, `prepend`, `replaceChildren`, `before`, `after` or `replaceWith`, by the running method's name.
pub(crate) fn place_nodes(engine: &mut Engine, this: &Object, arguments: Arguments, values: &[Value]) -> PhpResult<()> {
    let (node, method, mut nodes) = (node_of(engine, this)?, arguments.frame().function().name.as_bytes(), Vec::new());
    for (value, number) in values.iter().zip(1..) {
        nodes.push(
            match (
                value.as_string(),
                value.as_object().filter(|object| node.is_modern() || engine.is_instance(object, "DOMNode")),
            ) {
                (Some(text), _) => node.create(Kind::Text, text.clone()),
                (_, Some(object)) => node_of(engine, object)?,
                _ => return Err(engine.argument_type_mismatch(number, "DOMNode|string", value)),
            },
        );
    }
    let is_beside = matches!(method, b"before" | b"after" | b"replaceWith");
    let Some(parent) = (if is_beside { node.parent() } else { Some(node.clone()) }) else { return Ok(()) };
    let check = |child: &Node| {
        if child.is(Kind::Attribute) { Err(Refusal::Hierarchy) } else { check_insertion(&parent, child) }
    };
    if let Err(refusal) = nodes.iter().try_for_each(check) {
        return refusal.raise(engine, &parent).map(drop);
    }
    if !method.starts_with(b"replace") {
        nodes.iter().try_for_each(|child| super::modern::check_placement(engine, &parent, child, None))?;
    }
    if method == b"replaceChildren" {
        std::iter::from_fn(|| parent.first()).for_each(|child| take_out(&child));
    }
    let start = match method {
        b"append" | b"replaceChildren" => None,
        b"prepend" => parent.first(),
        b"before" => Some(node.clone()),
        _ => node.next(),
    };
    let before = successors(start, Node::next).find(|sibling| !nodes.contains(sibling));
    if method == b"replaceWith" {
        take_out(&node);
    }
    nodes.iter().for_each(|child| drop(place(&parent, child, before.as_ref())));
    Ok(())
}
