//! `DOMNode`'s methods that leave the tree's shape alone.

use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Str, Thrown, Value, text, value_name};
use xmloxide::serial::c14n::C14nOptions;

use super::properties::{NodeAccessors, handlers, node_name};
use super::{Wrapper, attach, node_of, peek, wrap};
use crate::tree::validate::canonical_form;
use crate::tree::{Kind, Node};
use crate::xpath::Outcome;

pub(crate) const DOM_NODE_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Wrapper::default())),
    clone: Some(|engine, source, copy| {
        peek(engine, source).inspect(|node| attach(engine, copy, &node.copy(true, node.owner().as_ref())));
        Ok(())
    }),
    ..handlers::<NodeAccessors>()
};
pub(crate) const DOM_NAME_SPACE_NODE_HANDLERS: Handlers = DOM_NODE_HANDLERS;

pub(crate) fn c14n(
    engine: &mut Engine,
    this: &Object,
    exclusive: bool,
    with_comments: bool,
    xpath: Option<&Array>,
    prefixes: Option<&Array>,
) -> PhpResult<Vec<u8>> {
    let node = node_of(engine, this)?;
    if node.owner().is_none() {
        return Err(engine.error("Node must be associated with a document"));
    }
    let number = if engine.frame.is_some_and(|frame| frame.function().parameter_count > 4) { 4 } else { 3 };
    let mut selected = vec![node.clone()];
    if let Some(options) = xpath {
        let query = options
            .get_named("query")
            .ok_or_else(|| engine.argument_value_error(number, "must have a \"query\" key"))?;
        let query = query.as_string().ok_or_else(|| {
            engine
                .argument_type_error(number, text!["\"query\" option must be a string, ", value_name(query), " given"])
        })?;
        let namespaces = options.get_named("namespaces").and_then(Value::as_array).into_iter().flatten();
        let bindings: Vec<_> = namespaces
            .filter_map(|(prefix, uri)| {
                Some(crate::tree::Binding { prefix: Some(prefix.to_str()), uri: uri.as_string()?.clone() })
            })
            .collect();
        let Some(Outcome::Nodes(nodes)) =
            crate::xpath::evaluate(engine, query, &node, &bindings, &|_, _, _, _| Ok(None))?
        else {
            return Err(engine.error("XPath query did not return a nodeset"));
        };
        selected = whole_subtrees(nodes)
            .ok_or_else(|| engine.error("C14N supports only XPath queries that select whole subtrees"))?;
    }
    let prefixes = prefixes.into_iter().flat_map(Array::values).filter_map(Value::as_string);
    let options = C14nOptions {
        exclusive,
        with_comments,
        inclusive_prefixes: prefixes.map(|prefix| String::from_utf8_lossy(prefix).into()).collect(),
    };
    Ok(selected.iter().flat_map(|node| canonical_form(node, &options)).collect())
}

/// The tops of the subtrees that make up a set, if it is made of such.
fn whole_subtrees(nodes: Vec<Node>) -> Option<Vec<Node>> {
    let (mut nodes, mut tops) = (
        nodes.into_iter().filter(|node| !matches!(node.kind(), Kind::Attribute | Kind::Namespace | Kind::Comment)),
        Vec::new(),
    );
    while let Some(top) = nodes.next() {
        top.subtree()
            .skip(1)
            .filter(|node| !matches!(node.kind(), Kind::Comment | Kind::Doctype))
            .try_for_each(|node| (nodes.next()? == node).then_some(()))?;
        tops.push(top);
    }
    Some(tops)
}

pub(crate) fn c14n_file(
    engine: &mut Engine,
    this: &Object,
    uri: &Str,
    exclusive: bool,
    with_comments: bool,
    xpath: Option<&Array>,
    prefixes: Option<&Array>,
) -> PhpResult<Value> {
    c14n(engine, this, exclusive, with_comments, xpath, prefixes)
        .and_then(|form| crate::libxml::write_file(engine, uri, form))
}

pub(crate) fn clone_node(engine: &mut Engine, this: &Object, deep: bool) -> PhpResult<Value> {
    node_of(engine, this).and_then(|node| wrap(engine, &node.copy(deep, node.owner().as_ref())))
}

pub(crate) fn get_line_no(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    let node = node_of(engine, this)?;
    Ok(node.parent().filter(|_| node.is(Kind::Attribute)).unwrap_or(node).data().line)
}

pub(crate) fn get_node_path(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    let label = |node: &Node| match (node.kind(), node.name()) {
        (Kind::Text | Kind::CData, _) => text!["text()"],
        (Kind::Comment, _) => text!["comment()"],
        (Kind::Instruction, name) => text!["processing-instruction('", name.local, "')"],
        (Kind::Attribute, name) => text!["@", name.qualified()],
        (_, name) if name.uri.is_some() && name.prefix.is_none() => text!["*"],
        (_, name) => name.qualified().to_vec(),
    };
    let step = |node: Node| {
        let (own, siblings) = (label(&node), node.parent().into_iter().flat_map(|parent| parent.children()));
        let alike: Vec<_> =
            siblings.filter(|sibling| label(sibling) == own || own == b"*" && sibling.is(Kind::Element)).collect();
        let index = alike.iter().position(|sibling| *sibling == node).filter(|_| alike.len() > 1);
        text![own, index.map(|index| text!["[", index + 1, "]"]).unwrap_or_default()]
    };
    let mut steps: Vec<_> =
        node_of(engine, this)?.lineage().filter(|node| !node.is(Kind::Document)).map(step).collect();
    steps.reverse();
    Ok(text!["/", steps.join(&b'/')])
}

pub(crate) fn has_attributes(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(!node_of(engine, this)?.data().attributes.is_empty())
}

pub(crate) fn has_child_nodes(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(node_of(engine, this)?.reveal_children().first().is_some())
}

/// The node whose namespaces are in force: for a document, its element.
fn scope_of(engine: &mut Engine, this: &Object) -> PhpResult<Node> {
    node_of(engine, this)
        .map(|node| node.child_of_kind(Kind::Element).filter(|_| node.is(Kind::Document)).unwrap_or(node))
}

pub(crate) fn is_default_namespace(engine: &mut Engine, this: &Object, uri: &[u8]) -> PhpResult<bool> {
    Ok(scope_of(engine, this)?.namespace_of(None).as_deref() == Some(uri))
}

pub(crate) fn lookup_namespace_uri(
    engine: &mut Engine,
    this: &Object,
    prefix: Option<&[u8]>,
) -> PhpResult<Option<Str>> {
    Ok(scope_of(engine, this)?.namespace_of(prefix.filter(|prefix| !prefix.is_empty())))
}

pub(crate) fn lookup_prefix(engine: &mut Engine, this: &Object, uri: &[u8]) -> PhpResult<Option<Str>> {
    Ok(scope_of(engine, this)?.binding_for(uri, false).and_then(|binding| binding.prefix))
}

pub(crate) fn is_same_node(engine: &mut Engine, this: &Object, other: &Object) -> PhpResult<bool> {
    Ok(node_of(engine, this)? == node_of(engine, other)?)
}

fn are_alike(left: &Node, right: &Node) -> bool {
    let (one, other) = (left.data(), right.data());
    let has_match = |attribute: &Node| {
        other.attributes.iter().any(|other| other.name() == attribute.name() && other.text() == attribute.text())
    };
    (one.kind, node_name(left), &one.name.uri) == (other.kind, node_name(right), &other.name.uri)
        && if one.kind == Kind::Attribute {
            left.text() == right.text()
        } else {
            one.content == other.content && left.children().count() == right.children().count()
        }
        && (one.attributes.len(), one.bindings.len()) == (other.attributes.len(), other.bindings.len())
        && one.attributes.iter().all(has_match)
        && one.bindings.iter().all(|binding| other.bindings.contains(binding))
}

pub(crate) fn is_equal_node(engine: &mut Engine, this: &Object, other: Option<&Object>) -> PhpResult<bool> {
    let (node, other) = (node_of(engine, this)?, other.map(|other| node_of(engine, other)).transpose()?);
    Ok(other.is_some_and(|other| node.subtree().zip(other.subtree()).all(|(left, right)| are_alike(&left, &right))))
}

pub(crate) fn is_supported(feature: &[u8], version: &[u8]) -> bool {
    feature.eq_ignore_ascii_case(b"XML") && matches!(version, b"" | b"1.0" | b"2.0")
        || feature.eq_ignore_ascii_case(b"Core") && version == b"1.0"
}

pub(crate) fn contains(engine: &mut Engine, this: &Object, other: Option<&Object>) -> PhpResult<bool> {
    let (node, other) = (node_of(engine, this)?, other.map(|other| node_of(engine, other)).transpose()?);
    Ok(other.is_some_and(|other| other.lineage().any(|ancestor| ancestor == node)))
}

pub(crate) fn get_root_node(engine: &mut Engine, this: &Object, _options: &Value) -> PhpResult<Value> {
    node_of(engine, this).and_then(|node| wrap(engine, &node.root()))
}

pub(crate) fn compare_document_position(engine: &mut Engine, this: &Object, other: &Object) -> PhpResult<i64> {
    const DISCONNECTED: i64 = 1;
    const PRECEDING: i64 = 2;
    const FOLLOWING: i64 = 4;
    const CONTAINS: i64 = 8;
    const CONTAINED_BY: i64 = 16;
    const IMPLEMENTATION_SPECIFIC: i64 = 32;
    let (own, theirs, side) =
        (node_of(engine, this)?, node_of(engine, other)?, |precedes| if precedes { PRECEDING } else { FOLLOWING });
    own.number_tree();
    Ok(match () {
        () if own == theirs => 0,
        () if own.root() != theirs.root() => DISCONNECTED | IMPLEMENTATION_SPECIFIC | side(other.id() < this.id()),
        () if theirs.contains(&own) => CONTAINS | PRECEDING,
        () if own.contains(&theirs) => CONTAINED_BY | FOLLOWING,
        () if own.is(Kind::Attribute) && theirs.is(Kind::Attribute) && own.parent() == theirs.parent() => {
            IMPLEMENTATION_SPECIFIC | side(theirs.order() < own.order())
        }
        () => side(theirs.order() < own.order()),
    })
}

pub(crate) fn sleep(engine: &mut Engine, this: &Object) -> Thrown {
    engine.throw(
        "Exception",
        text![
            "Serialization of '",
            this.class(),
            "' is not allowed, unless serialization methods are implemented in a subclass"
        ],
    )
}

pub(crate) fn wakeup(engine: &mut Engine, this: &Object) -> Thrown {
    engine.throw(
        "Exception",
        text![
            "Unserialization of '",
            this.class(),
            "' is not allowed, unless unserialization methods are implemented in a subclass"
        ],
    )
}
