//! Names and namespaces.

use opline_runtime::Str;

use super::{Kind, Node};

pub(crate) const XML_NAMESPACE: &[u8] = b"http://www.w3.org/XML/1998/namespace";
pub(crate) const XMLNS_NAMESPACE: &[u8] = b"http://www.w3.org/2000/xmlns/";

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Name {
    pub prefix: Option<Str>,
    pub local: Str,
    pub uri: Option<Str>,
}

/// A namespace declaration.
#[derive(Clone, PartialEq)]
pub(crate) struct Binding {
    pub prefix: Option<Str>,
    pub uri: Str,
}

pub(crate) fn is_name_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b':' | 0x80..)
}

pub(crate) fn is_name_part(byte: u8) -> bool {
    is_name_start(byte) || byte.is_ascii_digit() || matches!(byte, b'-' | b'.')
}

pub(crate) fn is_name(name: &[u8]) -> bool {
    let is_letter = |letter: char| !matches!(letter, '\u{80}'..='\u{b6}' | '\u{b8}'..='\u{bf}' | '×' | '÷' | '\u{2000}'..='\u{206f}' | '\u{2190}'..='\u{2bff}');
    name.first().is_some_and(|&first| is_name_start(first))
        && name.iter().all(|&byte| is_name_part(byte))
        && str::from_utf8(name).is_ok_and(|name| name.chars().all(is_letter))
}

pub(crate) fn is_blank(text: &[u8]) -> bool {
    text.iter().all(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'))
}

impl Name {
    pub fn plain(local: impl Into<Str>) -> Self {
        Self { local: local.into(), ..Self::default() }
    }

    pub fn split(qualified: &Str, uri: Option<Str>) -> Self {
        match memchr::memchr(b':', qualified).filter(|&colon| colon > 0 && colon + 1 < qualified.len()) {
            Some(colon) => Self {
                prefix: Some(qualified.slice(0..colon)),
                local: qualified.slice(colon + 1..qualified.len()),
                uri,
            },
            None => Self { prefix: None, local: qualified.clone(), uri },
        }
    }

    pub fn qualified(&self) -> Str {
        self.prefix.as_ref().map_or_else(|| self.local.clone(), |prefix| Str::concat(&[prefix, b":", &self.local]))
    }

    pub fn is_spelled(&self, qualified: &[u8]) -> bool {
        let local = self
            .prefix
            .as_ref()
            .map_or(Some(qualified), |prefix| qualified.strip_prefix(&**prefix)?.strip_prefix(b":"));
        local == Some(&self.local)
    }

    /// An empty namespace is none.
    pub fn is(&self, uri: Option<&[u8]>, local: &[u8]) -> bool {
        *self.local == *local && self.uri.as_deref() == uri.filter(|uri| !uri.is_empty())
    }
}

impl Binding {
    /// `xmlns` or `xmlns:prefix`.
    pub fn attribute_name(&self) -> Str {
        self.prefix.as_ref().map_or_else(|| "xmlns".into(), |prefix| Str::concat(&[b"xmlns:", prefix]))
    }
}

impl Node {
    pub fn attribute(&self, qualified: &[u8]) -> Option<Node> {
        self.data().attributes.iter().find(|attribute| attribute.data().name.is_spelled(qualified)).cloned()
    }

    pub fn attribute_in(&self, uri: Option<&[u8]>, local: &[u8]) -> Option<Node> {
        self.data().attributes.iter().find(|attribute| attribute.data().name.is(uri, local)).cloned()
    }

    pub fn set_attribute(&self, name: Name, value: &Str) -> Node {
        let attribute = self.attribute_in(name.uri.as_deref(), &name.local).unwrap_or_else(|| {
            let attribute = self.create_named(Kind::Attribute, name, "");
            self.insert(&attribute, None);
            attribute
        });
        attribute.set_text(value);
        attribute
    }

    /// The declarations in force, innermost first.
    pub fn bindings_in_scope(&self) -> Vec<Binding> {
        let mut found: Vec<Binding> = Vec::new();
        for binding in self.lineage().flat_map(|node| node.data().bindings.clone()) {
            if found.iter().all(|inner| inner.prefix != binding.prefix) {
                found.push(binding);
            }
        }
        found
    }

    pub fn namespace_of(&self, prefix: Option<&[u8]>) -> Option<Str> {
        if prefix == Some(b"xml") {
            return Some(XML_NAMESPACE.into());
        }
        let own = |node: Node| {
            node.data()
                .bindings
                .iter()
                .find(|binding| binding.prefix.as_deref() == prefix)
                .map(|binding| binding.uri.clone())
        };
        self.lineage().find_map(own).filter(|uri| !uri.is_empty())
    }

    pub fn binding_for(&self, uri: &[u8], needs_prefix: bool) -> Option<Binding> {
        if uri == XML_NAMESPACE {
            return Some(Binding { prefix: Some("xml".into()), uri: uri.into() });
        }
        self.bindings_in_scope()
            .into_iter()
            .find(|binding| *binding.uri == *uri && (!needs_prefix || binding.prefix.is_some()))
    }

    pub fn declare(&self, binding: Binding) {
        let bindings = &mut self.edit().bindings;
        match bindings.iter_mut().find(|other| other.prefix == binding.prefix) {
            Some(other) => *other = binding,
            None => bindings.push(binding),
        }
    }

    /// A name that means the same at this element. What it needs is declared on `top`, an ancestor or the element.
    pub fn name_in_scope(&self, name: Name, needs_prefix: bool, top: &Node) -> Name {
        let Some(uri) = name.uri.clone() else { return name };
        let lacks_prefix = needs_prefix && name.prefix.is_none();
        if !lacks_prefix && self.namespace_of(name.prefix.as_deref()).as_ref() == Some(&uri) {
            return name;
        }
        if let Some(binding) = self.binding_for(&uri, needs_prefix) {
            return Name { prefix: binding.prefix, ..name };
        }
        if name.prefix.is_none()
            && self == top
            && !needs_prefix
            && self.data().bindings.iter().all(|own| own.prefix.is_some())
        {
            self.declare(Binding { prefix: None, uri });
            return name;
        }
        let stem = name.prefix.clone().unwrap_or_else(|| "default".into());
        let candidates =
            [stem.clone()].into_iter().chain((1..).map(|number| Str::concat(&[&stem, &Str::from_int(number)])));
        let prefix = candidates.into_iter().find(|prefix| self.namespace_of(Some(prefix)).is_none());
        top.declare(Binding { prefix: prefix.clone(), uri });
        Name { prefix, ..name }
    }

    /// After a move: drops this element's declarations that are already in force, and adds those its subtree lacks.
    pub fn reconcile_namespaces(&self) {
        // The newer classes work out declarations only when they save.
        if self.is_modern() {
            return;
        }
        if let Some(parent) = self.parent() {
            let own = std::mem::take(&mut self.edit().bindings);
            self.edit().bindings = own
                .into_iter()
                .filter(|binding| parent.namespace_of(binding.prefix.as_deref()).as_ref() != Some(&binding.uri))
                .collect();
        }
        for element in self.subtree().filter(|node| node.is(Kind::Element)) {
            let top = if self.is(Kind::Element) { self } else { &element };
            for node in
                [element.clone()].into_iter().chain(element.attributes()).filter(|node| node.data().name.uri.is_some())
            {
                let name = element.name_in_scope(node.name(), node.is(Kind::Attribute), top);
                node.edit().name = name;
            }
        }
    }
}
