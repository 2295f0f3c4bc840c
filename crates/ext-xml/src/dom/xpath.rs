//! `DOMXPath`.

use opline_runtime::{
    Array, Callee, Edges, Engine, Handlers, Key, Object, Payload, PhpResult, Str, Thrown, Value, View, text,
};

use super::lists::{self, Members};
use super::properties::{Accessors, handlers};
use super::{Refusal, node_of, wrap};
use crate::tree::{Binding, Handle, Kind, Node};
use crate::xpath::Outcome;

const PHP_NAMESPACE: &[u8] = b"http://php.net/xpath";

pub(crate) const DOM_XPATH_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Context::default())),
    is_cloneable: false,
    is_serializable: false,
    ..handlers::<Context>()
};

#[derive(Default)]
struct Context {
    document: Option<Handle>,
    uses_node_namespaces: bool,
    /// The latest first.
    bindings: Vec<Binding>,
    allows_all_functions: bool,
    /// By namespace and name.
    functions: Vec<(Str, Str, Callee)>,
}

impl Payload for Context {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.functions.iter().for_each(|function| function.2.edges(edges));
    }
}

fn context<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Context {
    this.payload_mut(engine).expect("every DOMXPath is made by its `create` handler")
}

impl Accessors for Context {
    fn read(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Value> {
        match context(engine, this).document.as_ref().map(Handle::node) {
            _ if name != b"document" => Ok(context(engine, this).uses_node_namespaces.into()),
            Some(document) => wrap(engine, &document),
            None => Err(Refusal::InvalidState.throw(engine)),
        }
    }

    fn is_writable(name: &[u8]) -> bool {
        name != b"document"
    }

    fn write(engine: &mut Engine, this: &Object, _: &[u8], value: &Value) -> PhpResult<()> {
        context(engine, this).uses_node_namespaces = value.as_bool() == Some(true);
        Ok(())
    }
}

pub(crate) fn construct(
    engine: &mut Engine,
    this: &Object,
    document: &Object,
    uses_node_namespaces: bool,
) -> PhpResult<()> {
    let document = Some(Handle::new(&node_of(engine, document)?));
    *context(engine, this) = Context { document, uses_node_namespaces, ..Context::default() };
    Ok(())
}

fn scalar(outcome: Outcome) -> Value {
    match outcome {
        Outcome::Bool(truth) => truth.into(),
        Outcome::Number(number) => number.into(),
        _ => outcome.text().into(),
    }
}

fn call_back(
    engine: &mut Engine,
    this: &Object,
    uri: &[u8],
    name: &str,
    arguments: Vec<Outcome>,
) -> PhpResult<Option<Outcome>> {
    let (mut arguments, is_generic) =
        (arguments.into_iter(), uri == PHP_NAMESPACE && matches!(name, "function" | "functionString"));
    let wanted = if is_generic {
        arguments.next().ok_or_else(|| engine.error("Function name must be passed as the first argument"))?.text()
    } else {
        name.into()
    };
    let context = context(engine, this);
    let callee = match context.functions.iter().rfind(|function| *function.0 == *uri && function.1 == wanted) {
        Some(function) => function.2.clone(),
        None if !is_generic => return Ok(None),
        None if context.allows_all_functions => engine.require_callable(&wanted.into())?,
        None if context.functions.is_empty() => return Err(engine.error("No callbacks were registered")),
        None => return Err(engine.error(text!["No callback handler \"", wanted, "\" registered"])),
    };
    let convert = |argument| match argument {
        Outcome::Nodes(nodes) if name != "functionString" => {
            nodes.iter().map(|node| wrap(engine, node)).collect::<PhpResult<Array>>().map(Value::from)
        }
        other => Ok(scalar(other)),
    };
    let mut arguments = arguments.map(convert).collect::<PhpResult<Vec<_>>>()?;
    let result = engine.call_with(&callee, &mut arguments)?;
    Ok(Some(match result.view() {
        View::Bool(truth) => Outcome::Bool(truth),
        View::Object(object) => {
            let node = super::peek(engine, object);
            Outcome::Nodes(vec![node.ok_or_else(|| {
                engine
                    .type_error("Only objects that are instances of DOM nodes can be converted to an XPath expression")
            })?])
        }
        _ => Outcome::Text(engine.to_string(&result)?),
    }))
}

fn run(
    engine: &mut Engine,
    this: &Object,
    expression: &[u8],
    node: Option<&Object>,
    uses_node_namespaces: bool,
) -> PhpResult<Option<(Node, Outcome)>> {
    let document = context(engine, this)
        .document
        .as_ref()
        .map(Handle::node)
        .ok_or_else(|| engine.error("Invalid XPath Context"))?;
    let node = node.map_or_else(
        || Ok::<_, Thrown>(document.child_of_kind(Kind::Element).unwrap_or(document.clone())),
        |node| node_of(engine, node),
    )?;
    if node.owner().as_ref() != Some(&document) {
        return Err(engine.error("Node from wrong document"));
    }
    let is_chosen = engine.frame.is_some_and(|frame| frame.argument_count() > 2);
    let context = context(engine, this);
    let mut bindings = if if is_chosen { uses_node_namespaces } else { context.uses_node_namespaces } {
        node.bindings_in_scope()
    } else {
        Vec::new()
    };
    bindings.extend(context.bindings.iter().cloned());
    let outcome = crate::xpath::evaluate(engine, expression, &node, &bindings, &|engine, uri, name, arguments| {
        call_back(engine, this, uri, name, arguments)
    })?;
    if outcome.is_none() && document.is_modern() {
        return Err(engine.error("Could not evaluate XPath expression"));
    }
    Ok(outcome.map(|outcome| (document, outcome)))
}

fn list(engine: &mut Engine, document: &Node, nodes: &[Node]) -> PhpResult<Value> {
    lists::create(engine, "DOMNodeList", document, Members::Fixed(nodes.iter().map(Handle::new).collect()))
}

pub(crate) fn evaluate(
    engine: &mut Engine,
    this: &Object,
    expression: &[u8],
    node: Option<&Object>,
    uses_node_namespaces: bool,
) -> PhpResult<Value> {
    match run(engine, this, expression, node, uses_node_namespaces)? {
        Some((document, Outcome::Nodes(nodes))) => list(engine, &document, &nodes),
        other => Ok(other.map_or(Value::FALSE, |(_, outcome)| scalar(outcome))),
    }
}

pub(crate) fn query(
    engine: &mut Engine,
    this: &Object,
    expression: &[u8],
    node: Option<&Object>,
    uses_node_namespaces: bool,
) -> PhpResult<Value> {
    match run(engine, this, expression, node, uses_node_namespaces)? {
        Some((document, Outcome::Nodes(nodes))) => list(engine, &document, &nodes),
        Some((document, _)) => list(engine, &document, &[]),
        None => Ok(Value::FALSE),
    }
}

pub(crate) fn register_namespace(engine: &mut Engine, this: &Object, prefix: &Str, uri: &Str) -> bool {
    let bindings = &mut context(engine, this).bindings;
    bindings.retain(|binding| binding.prefix.as_ref() != Some(prefix));
    bindings.insert(0, Binding { prefix: Some(prefix.clone()), uri: uri.clone() });
    !prefix.is_empty()
}

pub(crate) fn register_php_functions(engine: &mut Engine, this: &Object, allowed: &Value) -> PhpResult<()> {
    context(engine, this).allows_all_functions = allowed.is_null();
    for (key, callable) in &engine.to_array(allowed)? {
        let name = if let Key::String(name) = key { name.clone() } else { engine.to_string(callable)? };
        let expected = if allowed.as_array().is_some() {
            "must be an array with valid callbacks as values, "
        } else {
            "must be a callable, "
        };
        let callee = engine
            .resolve_callable(callable)?
            .map_err(|reason| engine.argument_type_error(1, text![expected, reason]))?;
        context(engine, this).functions.push((PHP_NAMESPACE.into(), name, callee));
    }
    Ok(())
}

pub(crate) fn register_php_function_ns(
    engine: &mut Engine,
    this: &Object,
    uri: &Str,
    name: &Str,
    callee: Callee,
) -> PhpResult<()> {
    if **uri == *PHP_NAMESPACE {
        return Err(
            engine.argument_value_error(1, "must not be \"http://php.net/xpath\" because it is reserved by PHP")
        );
    }
    if !crate::tree::names::is_name(name) || name.contains(&b':') {
        return Err(engine.argument_value_error(2, "must be a valid callback name"));
    }
    context(engine, this).functions.push((uri.clone(), name.clone(), callee));
    Ok(())
}

pub(crate) fn quote(mut text: &[u8]) -> Vec<u8> {
    let mut pieces = Vec::new();
    while !text.is_empty() || pieces.is_empty() {
        let [single, double] = [b'\'', b'"'].map(|quote| memchr::memchr(quote, text).unwrap_or(text.len()));
        let (quote, length) = if single >= double { ("'", single) } else { ("\"", double) };
        pieces.push(text![quote, &text[..length], quote]);
        text = &text[length..];
    }
    if pieces.len() == 1 { pieces.concat() } else { text!["concat(", pieces.join(&b','), ")"] }
}
