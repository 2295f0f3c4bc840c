//! Reaching elements as properties, attributes by string keys, and either by position.

use opline_runtime::access::{Presence, ReadMode};
use opline_runtime::{Engine, Handlers, Object, ObjectExt, PhpResult, Str, Value, text, value_name};

use super::{Held, Selection, View, append_element, direct_text, to_string, view};
use crate::tree::{Kind, Name, Node};

pub(super) const HANDLERS: Handlers = Handlers {
    read_property: Some(|engine, this, name, mode| read(engine, this, Target::Element(name.clone()), mode).map(Some)),
    write_property: Some(|engine, this, name, value| {
        write(engine, this, Target::Element(name.clone()), value).map(Some)
    }),
    has_property: Some(|engine, this, name, presence| {
        has(engine, this, Target::Element(name.clone()), presence).map(Some)
    }),
    unset_property: Some(|engine, this, name| unset(engine, this, Target::Element(name.clone())).map(Some)),
    read_dimension: Some(|engine, this, key, mode| {
        Target::of(engine, key).and_then(|target| read(engine, this, target, mode)).map(Some)
    }),
    write_dimension: Some(|engine, this, key, value| {
        Target::of(engine, key).and_then(|target| write(engine, this, target, value)).map(Some)
    }),
    has_dimension: Some(|engine, this, key, presence| {
        Target::of(engine, Some(key)).and_then(|target| has(engine, this, target, presence)).map(Some)
    }),
    unset_dimension: Some(|engine, this, key| {
        Target::of(engine, Some(key)).and_then(|target| unset(engine, this, target)).map(Some)
    }),
    ..Handlers::ORDINARY
};

enum Target {
    Element(Str),
    Attribute(Str),
    Position(i64),
    Appended,
}

impl Target {
    fn of(engine: &mut Engine, key: Option<&Value>) -> PhpResult<Self> {
        Ok(match key {
            None => Self::Appended,
            Some(key) => key
                .as_int()
                .map_or_else(|| engine.to_string(key).map(Self::Attribute), |position| Ok(Self::Position(position)))?,
        })
    }

    /// Among attributes, every name is that of an attribute.
    fn within(self, view: &View) -> Self {
        match self {
            Self::Element(name) if view.selection == Selection::Attributes => Self::Attribute(name),
            other => other,
        }
    }
}

/// The element whose children or attributes a name refers to.
fn holder(view: &View) -> Option<Node> {
    if matches!(view.selection, Selection::Elements(_)) { view.first() } else { Some(view.node.node()) }
}

/// Like [`holder`], but an element that is missing is made.
fn certain_holder(view: &View) -> Node {
    match (holder(view), &view.selection) {
        (None, Selection::Elements(name)) => append_element(&view.node.node(), name),
        (found, _) => found.unwrap_or_else(|| view.node.node()),
    }
}

fn matches(view: &View, target: &Target) -> Vec<Node> {
    match target {
        Target::Element(name) => holder(view).map_or_else(Vec::new, |holder| {
            view.select(&holder, Selection::Elements(name.clone())).members().collect()
        }),
        Target::Attribute(name) => {
            let owner = if view.selection == Selection::Children { view.first() } else { holder(view) };
            owner
                .iter()
                .flat_map(Node::attributes)
                .filter(|attribute| attribute.data().name.local == *name && view.is_in_namespace(attribute))
                .take(1)
                .collect()
        }
        Target::Position(position) if view.selection == Selection::Itself => {
            view.first().into_iter().filter(|_| *position == 0).collect()
        }
        Target::Position(position) => view.members().nth(*position as usize).into_iter().collect(),
        Target::Appended => Vec::new(),
    }
}

/// Makes the element that a position past the end asks for.
fn append_member(engine: &mut Engine, view: &View, target: &Target) -> PhpResult<Option<Node>> {
    let (node, count) =
        (view.node.node(), if view.selection == Selection::Itself { 0 } else { view.members().count() as i64 });
    let (parent, name) = match (&view.selection, view.first()) {
        (Selection::Attributes, _) if matches!(target, Target::Appended) => {
            return Err(engine.error("Cannot append to an attribute list"));
        }
        (Selection::Elements(name), _) => (Some(node), name.clone()),
        (_, Some(first)) if first.is(Kind::Element) => {
            (first.parent().filter(|parent| parent.is(Kind::Element)), first.name().local)
        }
        _ => (None, Str::empty()),
    };
    match *target {
        Target::Position(position) if view.selection == Selection::Attributes => {
            engine.warn(text![
                "main(): Cannot change attribute number ",
                position,
                " when only ",
                count,
                " attributes exist"
            ])?;
        }
        Target::Position(position) if position > count || position < 0 => {
            engine.warn(text![
                "main(): Cannot add element ",
                name,
                " number ",
                position,
                " when only ",
                count,
                " such elements exist"
            ])?;
        }
        Target::Appended if parent.is_none() => return Err(engine.error("Cannot append to an attribute list")),
        _ => {}
    }
    Ok(parent.map(|parent| append_element(&parent, &name)))
}

fn read(engine: &mut Engine, this: &Object, target: Target, mode: ReadMode) -> PhpResult<Value> {
    let (view, creates) = (view(engine, this)?, matches!(mode, ReadMode::Write | ReadMode::ReadWrite));
    let node = match target.within(&view) {
        Target::Element(name) => {
            let holder = if creates { Some(certain_holder(&view)) } else { holder(&view) };
            let selected = holder.map(|holder| view.select(&holder, Selection::Elements(name)));
            let selected = selected.filter(|selected| mode != ReadMode::Quiet || selected.first().is_some());
            return selected.map(|selected| selected.into_object(engine, this.class())).transpose().map(Value::from);
        }
        target => match matches(&view, &target).pop() {
            None if creates && !matches!(target, Target::Attribute(_)) => append_member(engine, &view, &target)?,
            found => found,
        },
    };
    view.object_for(engine, this, node).map(Value::from)
}

fn write(engine: &mut Engine, this: &Object, target: Target, value: &Value) -> PhpResult<()> {
    let view = view(engine, this)?;
    let target = match target.within(&view) {
        Target::Attribute(name) => Target::Attribute(name.trim_ascii().into()),
        Target::Element(name) => Target::Element(name.trim_ascii().into()),
        other => other,
    };
    let (noun, plural) =
        if matches!(target, Target::Attribute(_)) { ("attribute", "attributes") } else { ("element", "properties") };
    let text = match value.as_object() {
        Some(object) if object.payload::<Held>(engine).is_some() => to_string(engine, object)?,
        None if value.as_array().is_none() && value.as_resource().is_none() => engine.to_string(value)?,
        _ => {
            return Err(engine.type_error(text![
                "It's not possible to assign a complex type to ",
                plural,
                ", ",
                value_name(value),
                " given"
            ]));
        }
    };
    let node = match (&*matches(&view, &target), &target) {
        (_, Target::Element(name) | Target::Attribute(name)) if name.is_empty() => {
            return Err(engine.throw("ValueError", text!["Cannot create ", noun, " with an empty name"]));
        }
        ([only], _) => Some(only.clone()),
        ([_, _, ..], _) => {
            return engine.warn("main(): Cannot assign to an array of nodes (duplicate subnodes or attr detected)");
        }
        (_, Target::Element(name)) => Some(append_element(&certain_holder(&view), name)),
        (_, Target::Attribute(name)) => Some(certain_holder(&view).set_attribute(Name::plain(name.clone()), &text)),
        _ => append_member(engine, &view, &target)?,
    };
    node.inspect(|node| node.set_text(&text));
    Ok(())
}

fn has(engine: &mut Engine, this: &Object, target: Target, presence: Presence) -> PhpResult<bool> {
    let view = view(engine, this)?;
    let is_truthy = |node: &Node| {
        node.children().any(|child| !child.is(Kind::Text)) || opline_scalar::string_is_true(&direct_text(node))
    };
    Ok(matches(&view, &target.within(&view))
        .first()
        .is_some_and(|node| presence != Presence::Truthy || is_truthy(node)))
}

fn unset(engine: &mut Engine, this: &Object, target: Target) -> PhpResult<()> {
    view(engine, this).map(|view| matches(&view, &target.within(&view)).iter().for_each(Node::detach))
}
