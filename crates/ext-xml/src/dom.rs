//! The `dom` extension: the objects that stand for nodes, and their errors.

pub(crate) mod create;
pub(crate) mod document;
pub(crate) mod element;
pub(crate) mod lists;
pub(crate) mod loading;
pub(crate) mod modern;
pub(crate) mod mutation;
pub(crate) mod node;
pub(crate) mod properties;
pub(crate) mod text;
pub(crate) mod xpath;

use opline_runtime::{Engine, Object, ObjectExt, Payload, PhpResult, Thrown, Value, text};

use crate::tree::{Handle, Kind, Node};
use properties::Switch;

#[derive(Default)]
pub(crate) struct Wrapper {
    /// `None` until a constructor has run.
    node: Option<Handle>,
    /// Keeps a namespace node's element alive.
    _element: Option<Handle>,
}

impl Payload for Wrapper {}

/// With DOM's codes.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    IndexSize = 1,
    Hierarchy = 3,
    WrongDocument = 4,
    InvalidCharacter = 5,
    NoModification = 7,
    NotFound = 8,
    NotSupported = 9,
    InvalidState = 11,
    Syntax = 12,
    Namespace = 14,
}

impl Refusal {
    fn message(self) -> &'static str {
        match self {
            Self::IndexSize => "Index Size Error",
            Self::Hierarchy => "Hierarchy Request Error",
            Self::WrongDocument => "Wrong Document Error",
            Self::InvalidCharacter => "Invalid Character Error",
            Self::NoModification => "No Modification Allowed Error",
            Self::NotFound => "Not Found Error",
            Self::NotSupported => "Not Supported Error",
            Self::InvalidState => "Invalid State Error",
            Self::Syntax => "Syntax Error",
            Self::Namespace => "Namespace Error",
        }
    }

    pub fn throw(self, engine: &mut Engine) -> Thrown {
        engine.throw_with_code("DOMException", self.message().as_bytes(), self as i64)
    }

    /// Throws, or if the node's document is not strict, warns and gives false.
    pub fn raise(self, engine: &mut Engine, node: &Node) -> PhpResult<Value> {
        if Switch::StrictErrors.is_on(node) {
            Err(self.throw(engine))
        } else {
            engine.function_warning(self.message()).map(|()| Value::FALSE)
        }
    }
}

pub(crate) fn peek(engine: &Engine, object: &Object) -> Option<Node> {
    object.payload::<Wrapper>(engine)?.node.as_ref().map(Handle::node)
}

pub(crate) fn node_of(engine: &mut Engine, object: &Object) -> PhpResult<Node> {
    peek(engine, object).ok_or_else(|| engine.error(text!["Couldn't fetch ", object.class()]))
}

/// Makes an object stand for a node.
pub(crate) fn attach(engine: &mut Engine, object: &Object, node: &Node) {
    peek(engine, object).inspect(|earlier| earlier.edit().wrapper = None);
    node.edit().wrapper = Some(object.downgrade());
    let element = node.parent().filter(|_| node.is(Kind::Namespace));
    if let Some(wrapper) = object.payload_mut::<Wrapper>(engine) {
        *wrapper = Wrapper { node: Some(Handle::new(node)), _element: element.as_ref().map(Handle::new) };
    }
}

/// One of the older classes, or its counterpart if the node belongs to the newer ones.
fn class_for(engine: &mut Engine, node: &Node, legacy: &str) -> PhpResult<&'static opline_runtime::Class> {
    if node.is_modern() {
        engine.builtin_class(&modern::class_name(legacy, node))
    } else {
        engine.builtin_class(legacy)
    }
}

/// The one object that stands for a node.
pub(crate) fn wrap(engine: &mut Engine, node: &Node) -> PhpResult<Value> {
    if let Some(object) = node.data().wrapper.as_ref().and_then(|wrapper| wrapper.upgrade()) {
        return Ok(object.into());
    }
    let class = class_for(
        engine,
        node,
        match node.kind() {
            Kind::Element => "DOMElement",
            Kind::Attribute => "DOMAttr",
            Kind::Text => "DOMText",
            Kind::CData => "DOMCdataSection",
            Kind::Reference => "DOMEntityReference",
            Kind::Instruction => "DOMProcessingInstruction",
            Kind::Comment => "DOMComment",
            Kind::Document => "DOMDocument",
            Kind::Doctype => "DOMDocumentType",
            Kind::Fragment => "DOMDocumentFragment",
            Kind::Notation => "DOMNotation",
            Kind::Entity => "DOMEntity",
            Kind::Namespace => "DOMNameSpaceNode",
        },
    )?;
    let chosen = node
        .owner()
        .and_then(|owner| owner.details().settings.classes.iter().find(|pair| pair.0.is(class)).map(|pair| pair.1));
    let object = engine.allocate_object_with(chosen.unwrap_or(class), Wrapper::default())?;
    attach(engine, &object, node);
    Ok(object.into())
}

pub(crate) fn wrap_optional(engine: &mut Engine, node: Option<Node>) -> PhpResult<Value> {
    node.map_or(Ok(Value::NULL), |node| wrap(engine, &node))
}

pub(crate) fn dom_import_simplexml(engine: &mut Engine, object: &Object) -> PhpResult<Value> {
    match crate::simple::exported(engine, object)?.filter(|node| matches!(node.kind(), Kind::Element | Kind::Attribute))
    {
        Some(node) => wrap(engine, &node),
        None => Err(engine.argument_type_error(1, "is not a valid node type")),
    }
}
