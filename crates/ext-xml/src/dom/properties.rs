//! The virtual properties of DOM's classes and of `XMLReader`.

use std::iter::successors;

use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Property, Purpose, Str, Value, text};

use super::lists::{self, Members};
use super::{Refusal, peek, wrap_optional};
use crate::tree::build::set_marked_text;
use crate::tree::names::{XML_NAMESPACE, XMLNS_NAMESPACE};
use crate::tree::{Binding, Kind, Name, Node};

/// How a class reads and writes its virtual properties.
pub(crate) trait Accessors {
    fn read(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Value>;

    fn is_writable(_name: &[u8]) -> bool {
        false
    }

    /// The value has the property's type.
    fn write(_engine: &mut Engine, _this: &Object, _name: &[u8], _value: &Value) -> PhpResult<()> {
        Ok(())
    }
}

fn is_virtual(property: &Property) -> bool {
    property.slot.is_none() && property.class.is_builtin()
}

fn virtual_property(this: &Object, name: &Str) -> Option<&'static Property> {
    let class = this.class();
    let builtin = if class.is_builtin() { class } else { class.ancestors.iter().rfind(|class| class.is_builtin())? };
    builtin.properties.get(name).copied().filter(|property| is_virtual(property))
}

pub(crate) const fn handlers<A: Accessors>() -> Handlers {
    Handlers {
        claims_property: Some(|_, this, name| virtual_property(this, name).is_some()),
        read_property: Some(|engine, this, name, _| {
            virtual_property(this, name).map(|_| A::read(engine, this, name)).transpose()
        }),
        has_property: Some(|engine, this, name, presence| {
            let value = virtual_property(this, name).map(|_| A::read(engine, this, name)).transpose()?;
            value.map(|value| presence.holds_for(engine, &value)).transpose()
        }),
        write_property: Some(|engine, this, name, value| match virtual_property(this, name) {
            Some(property) if A::is_writable(name) => engine
                .coerce_for_property(property, value.clone())
                .and_then(|value| A::write(engine, this, name, &value))
                .map(Some),
            Some(_) => Err(engine.error(text!["Cannot modify readonly property ", this.class(), "::$", name])),
            None => Ok(None),
        }),
        unset_property: Some(|engine, this, name| {
            virtual_property(this, name)
                .map(|_| Err(engine.error(text!["Cannot unset ", this.class(), "::$", name])))
                .transpose()
        }),
        properties: Some(|engine, this, purpose| {
            (purpose == Purpose::Debug).then(|| describe(engine, this, A::read)).transpose()
        }),
        ..Handlers::ORDINARY
    }
}

fn describe(
    engine: &mut Engine,
    this: &Object,
    read: fn(&mut Engine, &Object, &[u8]) -> PhpResult<Value>,
) -> PhpResult<Array> {
    let mut all = engine.stored_properties(this);
    let mut virtuals: Vec<_> =
        this.class().instance_properties.iter().filter(|property| is_virtual(property)).collect();
    virtuals.sort_by_key(|property| std::cmp::Reverse(property.class.ancestors.len()));
    for property in virtuals {
        // Reading a deprecated property would say so.
        let value = match &*property.name {
            b"config" => Value::NULL,
            b"actualEncoding" => read(engine, this, b"encoding")?,
            name => read(engine, this, name)?,
        };
        all.set(&property.name, if value.as_object().is_some() { "(object value omitted)".into() } else { value });
    }
    Ok(all)
}

/// A document's properties that are on or off. The first two start on.
#[derive(Clone, Copy)]
pub(crate) enum Switch {
    StrictErrors,
    PreserveWhiteSpace,
    FormatOutput,
    ValidateOnParse,
    ResolveExternals,
    Recover,
    SubstituteEntities,
}

impl Switch {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"strictErrorChecking" => Self::StrictErrors,
            b"preserveWhiteSpace" => Self::PreserveWhiteSpace,
            b"formatOutput" => Self::FormatOutput,
            b"validateOnParse" => Self::ValidateOnParse,
            b"resolveExternals" => Self::ResolveExternals,
            b"recover" => Self::Recover,
            b"substituteEntities" => Self::SubstituteEntities,
            _ => return None,
        })
    }

    pub fn is_on(self, node: &Node) -> bool {
        node.owner().is_some_and(|owner| owner.details().settings.switches >> self as u8 & 1 == 1) != ((self as u8) < 2)
    }
}

pub(crate) fn node_name(node: &Node) -> Str {
    match node.kind() {
        Kind::Text => "#text".into(),
        Kind::CData => "#cdata-section".into(),
        Kind::Comment => "#comment".into(),
        Kind::Document => "#document".into(),
        Kind::Fragment => "#document-fragment".into(),
        Kind::Namespace => {
            Binding { prefix: Some(node.name().local).filter(|prefix| !prefix.is_empty()), uri: Str::empty() }
                .attribute_name()
        }
        _ => node.data().name.qualified(),
    }
}

fn first_element(start: Option<Node>, step: fn(&Node) -> Option<Node>) -> Option<Node> {
    successors(start, step).find(|node| node.is(Kind::Element))
}

/// The properties whose value is a node or null.
fn relative(node: &Node, name: &[u8]) -> Option<Option<Node>> {
    let sibling = |step: isize| {
        let all = node.parent()?.attributes();
        all.get(all.iter().position(|other| other == node)?.checked_add_signed(step)?).cloned()
    };
    Some(match name {
        b"parentNode" | b"ownerElement" => node.parent(),
        b"parentElement" => node.parent().filter(|parent| parent.is(Kind::Element)),
        b"firstChild" => node.reveal_children().first(),
        b"lastChild" => node.reveal_children().last(),
        b"previousSibling" => node.previous().or_else(|| node.is(Kind::Attribute).then(|| sibling(-1))?),
        b"nextSibling" => node.next().or_else(|| node.is(Kind::Attribute).then(|| sibling(1))?),
        b"ownerDocument" => node.owner().filter(|owner| owner != node),
        b"firstElementChild" | b"documentElement" => first_element(node.first(), Node::next),
        b"lastElementChild" => first_element(node.last(), Node::previous),
        b"previousElementSibling" => first_element(node.previous(), Node::previous),
        b"nextElementSibling" => first_element(node.next(), Node::next),
        b"doctype" => node.child_of_kind(Kind::Doctype),
        _ => return None,
    })
}

pub(crate) fn base_uri(node: &Node) -> Option<Str> {
    let bases: Vec<_> = node.lineage().filter_map(|node| node.attribute(b"xml:base")).collect();
    let outermost = node.owner().and_then(|owner| owner.details().uri.clone());
    bases
        .iter()
        .rfold(outermost, |outer, base| Some(crate::libxml::resolve_path(&base.text(), &outer.unwrap_or_default())))
}

pub(super) struct NodeAccessors;

impl Accessors for NodeAccessors {
    fn read(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Value> {
        let node = peek(engine, this).ok_or_else(|| Refusal::InvalidState.throw(engine))?;
        if node.is_modern()
            && let Some(value) = super::modern::read(engine, &node, name)?
        {
            return Ok(value);
        }
        if let Some(relative) = relative(&node, name) {
            return wrap_optional(engine, relative);
        }
        let (kind, attribute) =
            (node.kind(), |name| node.attribute(name).map(|attribute| attribute.text()).unwrap_or_default());
        let id = |id: Option<Str>| if kind == Kind::Entity { id } else { id.or(Some(Str::empty())) };
        Ok(match name {
            b"nodeName" | b"tagName" | b"name" | b"target" => node_name(&node).into(),
            b"nodeValue"
                if matches!(
                    kind,
                    Kind::Document | Kind::Doctype | Kind::Fragment | Kind::Reference | Kind::Entity | Kind::Notation
                ) =>
            {
                Value::NULL
            }
            b"nodeValue" | b"textContent" | b"data" | b"value" => node.text().into(),
            b"nodeType" if kind == Kind::Document && node.details().is_html => 13_i64.into(),
            b"nodeType" => (kind as i64).into(),
            b"childNodes" => lists::create(engine, "DOMNodeList", node.reveal_children(), Members::Children)?,
            b"attributes" if kind == Kind::Element => {
                lists::create(engine, "DOMNamedNodeMap", &node, Members::Attributes)?
            }
            b"entities" => lists::create(engine, "DOMNamedNodeMap", &node, Members::Declared(Kind::Entity))?,
            b"notations" => lists::create(engine, "DOMNamedNodeMap", &node, Members::Declared(Kind::Notation))?,
            b"isConnected" => node.root().is(Kind::Document).into(),
            b"namespaceURI" if kind == Kind::Namespace => node.content().into(),
            b"namespaceURI" => node.name().uri.into(),
            b"prefix" if kind == Kind::Namespace => node.name().local.into(),
            b"prefix" => node.name().prefix.unwrap_or_default().into(),
            b"localName" if kind == Kind::Namespace => Name::split(&node_name(&node), None).local.into(),
            b"localName" if matches!(kind, Kind::Element | Kind::Attribute) => node.name().local.into(),
            b"baseURI" => base_uri(&node).into(),
            b"childElementCount" => node.children().filter(|child| child.is(Kind::Element)).count().into(),
            b"implementation" => engine.new_builtin_object("DOMImplementation")?.into(),
            b"actualEncoding" | b"config" => {
                engine.deprecate(text![
                    "Property ",
                    if kind == Kind::Entity { "DOMEntity" } else { "DOMDocument" },
                    "::$",
                    name,
                    " is deprecated"
                ])?;
                node.details().encoding.clone().filter(|_| name != b"config").into()
            }
            b"encoding" | b"xmlEncoding" => node.details().encoding.clone().into(),
            b"standalone" | b"xmlStandalone" => (node.details().standalone == Some(true)).into(),
            b"version" | b"xmlVersion" => node.details().version.clone().into(),
            b"documentURI" => node.details().uri.clone().into(),
            b"length" => String::from_utf8_lossy(&node.content()).chars().count().into(),
            b"specified" => Value::TRUE,
            b"className" => attribute(b"class").into(),
            b"id" => attribute(b"id").into(),
            b"wholeText" => {
                let first = successors(Some(node.clone()), Node::previous).take_while(Node::is_text).last();
                successors(first, Node::next)
                    .take_while(Node::is_text)
                    .flat_map(|node| node.content().to_vec())
                    .collect::<Vec<_>>()
                    .into()
            }
            b"publicId" => id(node.details().public_id.clone()).into(),
            b"systemId" => id(node.details().system_id.clone()).into(),
            b"notationName" => node.details().notation.clone().into(),
            b"internalSubset" => crate::tree::serialize::internal_subset(&node).into(),
            _ => Switch::named(name).map(|switch| switch.is_on(&node)).into(),
        })
    }

    fn is_writable(name: &[u8]) -> bool {
        let writable = "nodeValue textContent data value prefix encoding standalone xmlStandalone version xmlVersion documentURI className id";
        writable.split(' ').chain(super::modern::WRITABLE.split(' ')).any(|known| known.as_bytes() == name)
            || Switch::named(name).is_some()
    }

    fn write(engine: &mut Engine, this: &Object, name: &[u8], value: &Value) -> PhpResult<()> {
        if engine.is_instance(this, "DOMNameSpaceNode")
            || matches!(name, b"encoding" | b"version") && engine.is_instance(this, "DOMEntity")
        {
            return Err(engine.error(text!["Cannot modify readonly property ", this.class(), "::$", name]));
        }
        let node = peek(engine, this).ok_or_else(|| Refusal::InvalidState.throw(engine))?;
        if node.is_modern() && super::modern::write(engine, &node, name, value)? {
            return Ok(());
        }
        let (text, kind) = (value.as_string().cloned().unwrap_or_default(), node.kind());
        match name {
            b"nodeValue" | b"value" if matches!(kind, Kind::Element | Kind::Attribute) => {
                set_marked_text(engine, &node, &text)?
            }
            b"nodeValue" | b"textContent" if matches!(kind, Kind::Document | Kind::Doctype | Kind::Reference) => {}
            b"nodeValue" if kind == Kind::Fragment => {}
            b"nodeValue" | b"textContent" | b"data" => node.set_text(&text),
            b"prefix" => set_prefix(engine, &node, text)?,
            b"encoding" if text.is_empty() || opline_ext_iconv::Charset::named(&text).is_none() => {
                return Err(engine.throw("ValueError", "Invalid document encoding"));
            }
            b"encoding" => node.details().encoding = Some(text),
            b"standalone" | b"xmlStandalone" => node.details().standalone = value.as_bool(),
            b"version" | b"xmlVersion" => node.details().version = Some(text),
            b"documentURI" => node.details().uri = Some(text),
            b"className" => drop(node.set_attribute(Name::plain("class"), &text)),
            b"id" => node.set_attribute(Name::plain("id"), &text).edit().is_id = true,
            _ => {
                if let Some(switch) = Switch::named(name).filter(|switch| Some(switch.is_on(&node)) != value.as_bool())
                {
                    node.details().settings.switches ^= 1 << switch as u8;
                }
            }
        }
        Ok(())
    }
}

fn set_prefix(engine: &mut Engine, node: &Node, prefix: Str) -> PhpResult<()> {
    let (element, prefix) =
        (node.lineage().find(|node| node.is(Kind::Element)), Some(prefix).filter(|prefix| !prefix.is_empty()));
    let Some((uri, element)) = node.name().uri.zip(element) else { return Ok(()) };
    let is_reserved = matches!(prefix.as_deref(), Some(b"xml") if *uri != *XML_NAMESPACE)
        || matches!(prefix.as_deref(), Some(b"xmlns") if *uri != *XMLNS_NAMESPACE);
    if is_reserved || element.data().bindings.iter().any(|binding| binding.prefix == prefix && binding.uri != uri) {
        return Refusal::Namespace.raise(engine, node).map(drop);
    }
    element.declare(Binding { prefix: prefix.clone(), uri });
    node.edit().name.prefix = prefix;
    Ok(())
}
