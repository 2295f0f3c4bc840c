//! SimpleXML. An object stands for one node, or for a selection of a node's children or attributes.

mod access;
mod listing;

use std::iter::successors;

use opline_runtime::{
    Array, Class, Edges, Engine, Handlers, Object, ObjectExt, Payload, PhpResult, Str, Thrown, Type, Value, text,
};

use crate::libxml::{self, Wording};
use crate::require_not_empty;
use crate::tree::build::{self, set_marked_text};
use crate::tree::serialize::Writer;
use crate::tree::{Binding, Handle, Kind, Name, Node};
use crate::xpath::Outcome;

pub(crate) const SIMPLE_XML_ELEMENT_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Held::default())),
    clone: Some(|engine, source, copy| {
        let Some(view) = held(engine, source).view.clone() else { return Ok(()) };
        let node = view.node.node();
        let copied = match node.parent().filter(|parent| parent.is(Kind::Document)) {
            Some(document) => document.copy(true, None),
            None => node.copy(true, node.owner().as_ref()),
        };
        let node = Handle::new(
            &copied.child_of_kind(Kind::Element).filter(|_| copied.is(Kind::Document)).unwrap_or(copied.clone()),
        );
        held(engine, copy).view = Some(View { node, ..view });
        Ok(())
    }),
    cast: Some(|engine, this, target| match target {
        Type::True => view(engine, this).map(|view| {
            Some((view.selection != Selection::Itself && view.first().is_some() || listing::has_any(&view)).into())
        }),
        Type::Int => Ok(Some(opline_scalar::string_to_int(&to_string(engine, this)?).into())),
        Type::Float => Ok(Some(opline_scalar::string_to_float(&to_string(engine, this)?).into())),
        _ => Ok(None),
    }),
    operate: Some(|engine, op, left, right| {
        let number = |value: &Value| {
            let text = direct_text(&value.as_object()?.payload::<Held>(engine)?.view.as_ref()?.first()?);
            Some(match opline_scalar::parse_numeric(&text) {
                opline_scalar::Numeric::Whole(number) | opline_scalar::Numeric::Leading(number) => Value::from(number),
                opline_scalar::Numeric::No => 0_i64.into(),
            })
        };
        match (number(left), number(right)) {
            (None, None) => Ok(None),
            (one, other) => engine.binary(op, one.as_ref().unwrap_or(left), other.as_ref().unwrap_or(right)).map(Some),
        }
    }),
    compare: Some(|engine, left, right| {
        let [left, right] = [left, right]
            .map(|side| Some(side.as_object()?.payload::<Held>(engine)?.view.as_ref().map(|view| view.node.node())));
        Ok(left
            .zip(right)
            .map(|(left, right)| if left == right { std::cmp::Ordering::Equal } else { std::cmp::Ordering::Greater }))
    }),
    properties: Some(|engine, this, _| listing::properties(engine, this, false).map(Some)),
    shows_properties_as_variables: true,
    is_serializable: false,
    ..access::HANDLERS
};

#[derive(Clone, PartialEq)]
enum Selection {
    Itself,
    Elements(Str),
    Children,
    Attributes,
}

#[derive(Clone)]
struct View {
    node: Handle,
    selection: Selection,
    /// With none, names that have no prefix are selected.
    namespace: Option<Str>,
    is_prefix: bool,
    /// An attribute that XPath found, which dumps as a list of one.
    is_listed: bool,
}

#[derive(Default)]
struct Held {
    view: Option<View>,
    current: Option<Object>,
    xpath_bindings: Vec<Binding>,
}

impl Payload for Held {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.current.iter().for_each(|current| edges.object(current));
    }
}

impl View {
    fn of(node: &Node, namespace: &[u8], is_prefix: bool) -> Self {
        Self {
            node: Handle::new(node),
            selection: Selection::Itself,
            namespace: (!namespace.is_empty()).then(|| namespace.into()),
            is_prefix,
            is_listed: false,
        }
    }

    fn select(&self, node: &Node, selection: Selection) -> Self {
        Self {
            node: Handle::new(node),
            selection,
            namespace: self.namespace.clone(),
            is_prefix: self.is_prefix,
            is_listed: false,
        }
    }

    fn is_in_namespace(&self, node: &Node) -> bool {
        let name = &node.data().name;
        self.namespace == *if self.is_prefix || self.namespace.is_none() { &name.prefix } else { &name.uri }
    }

    /// What iterating gives, from the start or after a member.
    fn members_after(&self, member: Option<&Node>) -> impl Iterator<Item = Node> {
        let node = self.node.node();
        let (attributes, start) = match self.selection {
            Selection::Attributes => (node.attributes(), None),
            _ => (Vec::new(), member.map_or_else(|| node.first(), Node::next)),
        };
        let passed = member.map_or(0, |member| {
            attributes.iter().position(|attribute| attribute == member).map_or(usize::MAX, |at| at + 1)
        });
        let elements = successors(start, Node::next).filter(|node| match &self.selection {
            Selection::Elements(name) => node.is(Kind::Element) && node.data().name.local == *name,
            _ => node.is(Kind::Element),
        });
        attributes.into_iter().skip(passed).chain(elements).filter(|node| self.is_in_namespace(node))
    }

    fn members(&self) -> impl Iterator<Item = Node> {
        self.members_after(None)
    }

    fn first(&self) -> Option<Node> {
        if self.selection == Selection::Itself { Some(self.node.node()) } else { self.members().next() }
    }

    fn into_object(self, engine: &mut Engine, class: &'static Class) -> PhpResult<Object> {
        engine.allocate_object_with(class, Held { view: Some(self), ..Held::default() })
    }

    /// An object like `this`, for one node.
    fn object_for(&self, engine: &mut Engine, this: &Object, node: Option<Node>) -> PhpResult<Option<Object>> {
        node.map(|node| self.select(&node, Selection::Itself).into_object(engine, this.class())).transpose()
    }
}

fn held<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Held {
    this.payload_mut(engine).expect("every SimpleXMLElement is made with its payload")
}

fn view(engine: &mut Engine, this: &Object) -> PhpResult<View> {
    held(engine, this).view.clone().ok_or_else(|| engine.error("SimpleXMLElement is not properly initialized"))
}

/// The node of a SimpleXML or DOM object.
pub(crate) fn exported(engine: &mut Engine, object: &Object) -> PhpResult<Option<Node>> {
    if object.payload::<Held>(engine).is_some() {
        Ok(view(engine, object)?.first())
    } else {
        Ok(crate::dom::peek(engine, object))
    }
}

/// The text that is not inside a child element.
fn direct_text(node: &Node) -> Str {
    match node.first() {
        None => node.content(),
        Some(only) if only.is_text() && only.next().is_none() => only.content(),
        _ => node
            .children()
            .filter(|child| child.is_text() || child.is(Kind::Reference))
            .flat_map(|child| child.text().to_vec())
            .collect::<Vec<_>>()
            .into(),
    }
}

fn load(
    engine: &mut Engine,
    source: &Str,
    is_path: bool,
    options: i64,
    namespace: &[u8],
    is_prefix: bool,
) -> PhpResult<Option<View>> {
    let Some(bytes) = (if is_path { libxml::read_file(engine, source)? } else { Some(source.clone()) }) else {
        return Ok(None);
    };
    let document = if bytes.is_empty() && !is_path {
        None
    } else {
        build::load(engine, &bytes, is_path.then(|| source.clone()), options, Wording::Excerpt)?
    };
    Ok(document.and_then(|document| Some(View::of(&document.child_of_kind(Kind::Element)?, namespace, is_prefix))))
}

fn class_argument(engine: &mut Engine, name: Option<&[u8]>) -> PhpResult<&'static Class> {
    let base = engine.builtin_class("SimpleXMLElement")?;
    let Some(name) = name else { return Ok(base) };
    let complaint = || text!["must be a class name derived from SimpleXMLElement or null, ", name, " given"];
    engine.find_class(name)?.filter(|class| class.is_a(base)).ok_or_else(|| engine.argument_type_error(2, complaint()))
}

fn checked_options(engine: &mut Engine, options: i64) -> PhpResult<i64> {
    i32::try_from(options).map(i64::from).map_err(|_| engine.argument_value_error(3, "is too large"))
}

pub(crate) fn simplexml_load_file(
    engine: &mut Engine,
    path: &Str,
    class: Option<&[u8]>,
    options: i64,
    namespace: &[u8],
    is_prefix: bool,
) -> PhpResult<Option<Object>> {
    let (class, options) = (class_argument(engine, class)?, checked_options(engine, options)?);
    load(engine, path, true, options, namespace, is_prefix)?.map(|view| view.into_object(engine, class)).transpose()
}

pub(crate) fn simplexml_load_string(
    engine: &mut Engine,
    data: &Str,
    class: Option<&[u8]>,
    options: i64,
    namespace: &[u8],
    is_prefix: bool,
) -> PhpResult<Option<Object>> {
    let (class, options) = (class_argument(engine, class)?, checked_options(engine, options)?);
    load(engine, data, false, options, namespace, is_prefix)?.map(|view| view.into_object(engine, class)).transpose()
}

pub(crate) fn simplexml_import_dom(
    engine: &mut Engine,
    object: &Object,
    class: Option<&[u8]>,
) -> PhpResult<Option<Object>> {
    let (class, node) = (class_argument(engine, class)?, exported(engine, object)?);
    let node = node.ok_or_else(|| engine.argument_type_error(1, "must be a valid XML node"))?;
    match if node.is(Kind::Document) { node.child_of_kind(Kind::Element) } else { Some(node.clone()) } {
        _ if node.owner().is_none() => {
            engine.function_warning("Imported Node must have associated Document").map(|()| None)
        }
        Some(element) if element.is(Kind::Element) => {
            View::of(&element, b"", false).into_object(engine, class).map(Some)
        }
        _ => engine.function_warning("Invalid Nodetype to import").map(|()| None),
    }
}

pub(crate) fn construct(
    engine: &mut Engine,
    this: &Object,
    data: &Str,
    options: i64,
    is_path: bool,
    namespace: &[u8],
    is_prefix: bool,
) -> PhpResult<()> {
    let view = load(engine, data, is_path, options, namespace, is_prefix)?;
    held(engine, this).view = Some(view.ok_or_else(|| engine.throw("Exception", "String could not be parsed as XML"))?);
    Ok(())
}

pub(crate) fn xpath(engine: &mut Engine, this: &Object, expression: &[u8]) -> PhpResult<Value> {
    let view = view(engine, this)?;
    let Some(node) = view.first().filter(|_| view.selection != Selection::Attributes) else { return Ok(Value::NULL) };
    let bindings = [node.bindings_in_scope(), held(engine, this).xpath_bindings.clone()].concat();
    let kind = match crate::xpath::evaluate(engine, expression, &node, &bindings, &|_, _, _, _| Ok(None))? {
        Some(Outcome::Nodes(nodes)) => {
            let nodes = nodes.into_iter().map(|node| node.parent().filter(|_| node.is(Kind::Text)).unwrap_or(node));
            return nodes
                .map(|node| {
                    View { is_listed: node.is(Kind::Attribute), ..View::of(&node, b"", false) }
                        .into_object(engine, this.class())
                })
                .collect::<PhpResult<Array>>()
                .map(Value::from);
        }
        Some(Outcome::Bool(_)) => "bool",
        Some(Outcome::Number(_)) => "number",
        Some(Outcome::Text(_)) => "string",
        None => return Ok(Value::FALSE),
    };
    engine
        .function_warning(text!["XPath expression must return a node set, ", kind, " returned"])
        .map(|()| Value::FALSE)
}

pub(crate) fn register_xpath_namespace(engine: &mut Engine, this: &Object, prefix: &Str, uri: &Str) -> PhpResult<bool> {
    view(engine, this)?;
    let bindings = &mut held(engine, this).xpath_bindings;
    bindings.retain(|binding| binding.prefix.as_ref() != Some(prefix));
    bindings.push(Binding { prefix: Some(prefix.clone()), uri: uri.clone() });
    Ok(!prefix.is_empty())
}

pub(crate) fn as_xml(engine: &mut Engine, this: &Object, path: Option<&Str>) -> PhpResult<Value> {
    let saved =
        view(engine, this)?.first().and_then(|node| match node.parent().filter(|parent| parent.is(Kind::Document)) {
            Some(document) => Writer::default().document(&document),
            None => Some(Writer::default().node(&node)),
        });
    match (saved, path) {
        (Some(saved), Some(path)) => Ok(libxml::write_file(engine, path, saved)?.as_int().is_some().into()),
        (saved, _) => Ok(saved.map_or(Value::FALSE, Value::from)),
    }
}

fn by_prefix(bindings: impl Iterator<Item = (Option<Str>, Str)>) -> Array {
    let mut all = Array::new();
    for (prefix, uri) in bindings.map(|(prefix, uri)| (prefix.unwrap_or_default(), uri)) {
        if all.get(&prefix).is_none() {
            all.set(&prefix, uri);
        }
    }
    all
}

fn reach(node: Node, is_recursive: bool) -> impl Iterator<Item = Node> {
    node.subtree().take(if is_recursive { usize::MAX } else { 1 })
}

pub(crate) fn get_namespaces(engine: &mut Engine, this: &Object, is_recursive: bool) -> PhpResult<Array> {
    let nodes = view(engine, this)?.first().into_iter().flat_map(|node| reach(node, is_recursive));
    let names = nodes.flat_map(|node| [node.clone()].into_iter().chain(node.attributes())).map(|node| node.name());
    Ok(by_prefix(names.filter_map(|name| Some((name.prefix, name.uri?)))))
}

pub(crate) fn get_doc_namespaces(
    engine: &mut Engine,
    this: &Object,
    is_recursive: bool,
    from_root: bool,
) -> PhpResult<Option<Array>> {
    let node = view(engine, this)?.node.node();
    let start = if from_root { node.owner().and_then(|owner| owner.child_of_kind(Kind::Element)) } else { Some(node) };
    Ok(start.map(|start| {
        by_prefix(
            reach(start, is_recursive)
                .flat_map(|node| node.data().bindings.clone())
                .map(|binding| (binding.prefix, binding.uri)),
        )
    }))
}

fn select(
    engine: &mut Engine,
    this: &Object,
    selection: Selection,
    namespace: Option<&[u8]>,
    is_prefix: bool,
) -> PhpResult<Option<Object>> {
    let view = view(engine, this)?;
    let node = view.first().filter(|node| view.selection != Selection::Attributes && !node.is(Kind::Attribute));
    node.map(|node| {
        View { selection, ..View::of(&node, namespace.unwrap_or_default(), is_prefix) }
            .into_object(engine, this.class())
    })
    .transpose()
}

pub(crate) fn children(
    engine: &mut Engine,
    this: &Object,
    namespace: Option<&[u8]>,
    is_prefix: bool,
) -> PhpResult<Option<Object>> {
    select(engine, this, Selection::Children, namespace, is_prefix)
}

pub(crate) fn attributes(
    engine: &mut Engine,
    this: &Object,
    namespace: Option<&[u8]>,
    is_prefix: bool,
) -> PhpResult<Option<Object>> {
    select(engine, this, Selection::Attributes, namespace, is_prefix)
}

/// A new last child, in its parent's namespace.
fn append_element(parent: &Node, local: &Str) -> Node {
    let child = parent.create_named(Kind::Element, Name { local: local.clone(), ..parent.name() }, "");
    parent.insert(&child, None);
    child
}

pub(crate) fn add_child(
    engine: &mut Engine,
    this: &Object,
    name: &Str,
    value: Option<&Str>,
    uri: Option<&Str>,
) -> PhpResult<Option<Object>> {
    require_not_empty(engine, name, 1)?;
    let (view, name) = (view(engine, this)?, Name::split(name, uri.cloned()));
    let parent = match view.first().filter(|node| node.is(Kind::Element)) {
        _ if view.selection == Selection::Attributes => {
            return engine.function_warning("Cannot add element to attributes").map(|()| None);
        }
        Some(parent) => parent,
        None => {
            return engine
                .function_warning("Cannot add child. Parent is not a permanent member of the XML tree")
                .map(|()| None);
        }
    };
    let child = append_element(&parent, &name.local);
    if let Some(uri) = uri {
        let binding = parent.binding_for(uri, false).filter(|_| !uri.is_empty()).unwrap_or_else(|| {
            let binding = Binding { prefix: name.prefix.clone(), uri: uri.clone() };
            child.declare(binding.clone());
            binding
        });
        child.edit().name = if uri.is_empty() {
            Name::plain(name.local.clone())
        } else {
            Name { prefix: binding.prefix, ..name.clone() }
        };
    }
    set_marked_text(engine, &child, &value.cloned().unwrap_or_default())?;
    View::of(&child, &name.prefix.unwrap_or_default(), true).into_object(engine, this.class()).map(Some)
}

pub(crate) fn add_attribute(
    engine: &mut Engine,
    this: &Object,
    name: &Str,
    value: &Str,
    uri: Option<&Str>,
) -> PhpResult<()> {
    require_not_empty(engine, name, 1)?;
    let name = Name::split(name, uri.filter(|uri| !uri.is_empty()).cloned());
    match view(engine, this)?.first().and_then(|node| node.lineage().find(|node| node.is(Kind::Element))) {
        None => return engine.function_warning("Unable to locate parent Element"),
        Some(_) if name.prefix.is_none() && name.uri.is_some() => {
            return engine.function_warning("Attribute requires prefix for namespace");
        }
        Some(element) if element.attribute_in(name.uri.as_deref(), &name.local).is_some() => {
            return engine.function_warning("Attribute already exists");
        }
        Some(element) if name.uri.is_some() => {
            element.set_attribute(element.name_in_scope(name, true, &element), value)
        }
        Some(element) => element.set_attribute(Name::plain(name.local), value),
    };
    Ok(())
}

pub(crate) fn get_name(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    Ok(view(engine, this)?.first().map(|node| listing::label(&node)).unwrap_or_default())
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    Ok(held(engine, this).view.as_ref().and_then(View::first).map(|node| direct_text(&node)).unwrap_or_default())
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    listing::properties(engine, this, true)
}

pub(crate) fn count(engine: &mut Engine, this: &Object) -> PhpResult<usize> {
    Ok(view(engine, this)?.members().count())
}

fn move_after(engine: &mut Engine, this: &Object, member: Option<&Node>) -> PhpResult<()> {
    let view = view(engine, this)?;
    held(engine, this).current = None;
    held(engine, this).current = view.object_for(engine, this, view.members_after(member).next())?;
    Ok(())
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    move_after(engine, this, None)
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> bool {
    held(engine, this).current.is_some()
}

fn consumed(engine: &mut Engine) -> Thrown {
    engine.error("Iterator not initialized or already consumed")
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    held(engine, this).current.clone().ok_or_else(|| consumed(engine))
}

fn current_node(engine: &mut Engine, this: &Object) -> Option<Node> {
    held(engine, this)
        .current
        .clone()
        .and_then(|current| held(engine, &current).view.as_ref().map(|view| view.node.node()))
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    current_node(engine, this).map(|node| node.name().local).ok_or_else(|| consumed(engine))
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    current_node(engine, this).map_or(Ok(()), |node| move_after(engine, this, Some(&node)))
}

pub(crate) fn has_children(engine: &mut Engine, this: &Object) -> bool {
    current_node(engine, this).is_some_and(|node| node.child_of_kind(Kind::Element).is_some())
}

pub(crate) fn get_children(engine: &mut Engine, this: &Object) -> Option<Object> {
    let held = held(engine, this);
    held.current.clone().filter(|_| held.view.as_ref().is_some_and(|view| view.selection != Selection::Attributes))
}
