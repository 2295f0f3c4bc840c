//! What dumps and array casts show of a SimpleXML object.

use opline_runtime::{Array, Engine, Object, PhpResult, Str, Value};

use super::{Selection, View, direct_text, held};
use crate::tree::names::is_blank;
use crate::tree::{Kind, Node};

pub(super) fn label(node: &Node) -> Str {
    if node.is(Kind::Comment) { "comment".into() } else { node.name().local }
}

fn shown_attributes(view: &View) -> Vec<Node> {
    if view.is_listed {
        return vec![view.node.node()];
    }
    let owner = if matches!(view.selection, Selection::Elements(_)) { view.first() } else { Some(view.node.node()) };
    owner.iter().flat_map(Node::attributes).filter(|attribute| view.is_in_namespace(attribute)).collect()
}

enum Content {
    Text(Str),
    /// Listed by position.
    Namesakes(Vec<Node>),
    /// Listed by name.
    Children(Vec<Node>),
}

fn content(view: &View) -> Content {
    let Some(first) = view.first().filter(|_| view.selection != Selection::Attributes) else {
        return Content::Children(Vec::new());
    };
    let only_child = first.first().filter(|child| child.next().is_none() && child.first().is_none());
    let has_siblings = first.previous().or(first.next()).is_some();
    let parent = match (&view.selection, &only_child) {
        _ if first.is(Kind::Attribute) && view.is_listed => return Content::Children(Vec::new()),
        _ if first.is(Kind::Attribute) => return Content::Text(first.text()),
        (Selection::Children, _) => view.node.node(),
        (Selection::Elements(_), Some(only)) if has_siblings && (only.is_text() || view.members().nth(1).is_some()) => {
            return Content::Namesakes(view.members().collect());
        }
        (_, Some(text)) if text.is(Kind::Text) && !is_blank(&text.content()) => return Content::Text(text.content()),
        _ => first,
    };
    Content::Children(
        parent
            .children()
            .filter(|child| !child.is_text() && (!child.is(Kind::Element) || view.is_in_namespace(child)))
            .collect(),
    )
}

pub(super) fn has_any(view: &View) -> bool {
    !shown_attributes(view).is_empty() || !matches!(content(view), Content::Children(children) if children.is_empty())
}

pub(super) fn properties(engine: &mut Engine, this: &Object, is_debug: bool) -> PhpResult<Array> {
    let (mut all, mut attributes) = (Array::new(), Array::new());
    let Some(view) = held(engine, this).view.clone() else { return Ok(all) };
    shown_attributes(&view).iter().for_each(|attribute| attributes.set(&attribute.name().local, attribute.text()));
    if !attributes.is_empty() && (is_debug || view.selection != Selection::Children) {
        all.set_named("@attributes", attributes);
    }
    let mut value_of =
        |node: Node| match node.first().filter(|first| first.is(Kind::Text) && !is_blank(&first.content())) {
            Some(_) => Ok(Value::from(direct_text(&node))),
            None => view.object_for(engine, this, Some(node)).map(Value::from),
        };
    match content(&view) {
        Content::Text(text) => drop(all.push(text)),
        Content::Namesakes(nodes) => {
            nodes.into_iter().try_for_each(|node| value_of(node).map(|value| _ = all.push(value)))?
        }
        Content::Children(nodes) => {
            for node in nodes {
                let (cell, value) = (all.entry(&label(&node)), value_of(node)?);
                if cell.is_null() {
                    *cell = value;
                } else if let Some(values) = cell.as_array_mut() {
                    values.push(value);
                } else {
                    *cell = Array::from_iter([cell.take(), value]).into();
                }
            }
        }
    }
    Ok(all)
}
