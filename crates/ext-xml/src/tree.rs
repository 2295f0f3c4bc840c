//! The tree. A parent owns its children and attributes; a [`Handle`] also keeps the node's document alive.

pub(crate) mod build;
pub(crate) mod html;
pub(crate) mod html5;
pub(crate) mod names;
pub(crate) mod serialize;
pub(crate) mod validate;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::iter::successors;
use std::rc::{Rc, Weak};

pub(crate) use names::{Binding, Name};
use opline_runtime::{Class, Str, heap};

/// With DOM's numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Element = 1,
    Attribute = 2,
    Text = 3,
    CData = 4,
    Reference = 5,
    Instruction = 7,
    Comment = 8,
    Document = 9,
    Doctype = 10,
    Fragment = 11,
    Notation = 12,
    Entity = 17,
    Namespace = 18,
}

/// What few nodes have: documents, document types, entities and notations.
#[derive(Clone, Default)]
pub(crate) struct Details {
    pub version: Option<Str>,
    pub encoding: Option<Str>,
    pub standalone: Option<bool>,
    pub uri: Option<Str>,
    pub is_html: bool,
    pub is_modern: bool,
    pub settings: Settings,
    pub public_id: Option<Str>,
    pub system_id: Option<Str>,
    pub notation: Option<Str>,
    /// A document type's entities and notations, or a template's contents.
    pub declared: Vec<Node>,
}

/// What `DOMDocument` keeps across loads.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// The switches that differ from their defaults, a bit for each.
    pub switches: u8,
    pub classes: Vec<(&'static Class, &'static Class)>,
}

#[derive(Default)]
pub(crate) struct Data {
    pub kind: Kind,
    pub name: Name,
    /// An attribute's value is here until it is given children. A document type's is its internal subset.
    pub content: Str,
    pub attributes: Vec<Node>,
    pub bindings: Vec<Binding>,
    pub line: u32,
    pub is_id: bool,
    /// It was parsed from `<a/>`.
    pub is_written_empty: bool,
    pub details: Option<Box<Details>>,
    pub wrapper: Option<heap::Weak>,
    /// Its place in document order, as of the root's `numbered_at`.
    order: u32,
    numbered_at: u64,
    parent: Weak<RefCell<Data>>,
    previous: Weak<RefCell<Data>>,
    next: Option<Node>,
    first: Option<Node>,
    last: Weak<RefCell<Data>>,
    owner: Weak<RefCell<Data>>,
    /// The owner, while there are handles.
    pinned: Option<Node>,
    handles: u32,
}

impl Drop for Data {
    fn drop(&mut self) {
        let mut pending: Vec<Node> = self.first.take().into_iter().chain(self.next.take()).collect();
        while let Some(node) = pending.pop() {
            pending.extend(node.edit().next.take());
            if Rc::strong_count(&node.0) == 1 {
                pending.extend(node.edit().first.take());
            }
        }
    }
}

thread_local! {
    static CHANGES: Cell<u64> = const { Cell::new(1) };
}

/// Differs after any change to the shape of any tree.
pub(crate) fn revision() -> u64 {
    CHANGES.get()
}

#[derive(Clone)]
pub(crate) struct Node(Rc<RefCell<Data>>);

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

fn link(node: Option<&Node>) -> Weak<RefCell<Data>> {
    node.map_or_else(Weak::new, |node| Rc::downgrade(&node.0))
}

impl Node {
    pub fn new(kind: Kind, name: Name, content: Str, owner: Option<&Node>) -> Self {
        let mut data = Data::default();
        (data.kind, data.name, data.content, data.owner) = (kind, name, content, link(owner));
        Self(Rc::new(RefCell::new(data)))
    }

    pub fn document() -> Self {
        let document = Self::new(Kind::Document, Name::default(), Str::empty(), None);
        document.details().version = Some("1.0".into());
        document
    }

    /// A node with no name, in the same document.
    pub fn create(&self, kind: Kind, content: impl Into<Str>) -> Self {
        Self::new(kind, Name::default(), content.into(), self.owner().as_ref())
    }

    pub fn create_named(&self, kind: Kind, name: Name, content: impl Into<Str>) -> Self {
        Self::new(kind, name, content.into(), self.owner().as_ref())
    }

    pub fn data(&self) -> Ref<'_, Data> {
        self.0.borrow()
    }

    pub fn edit(&self) -> RefMut<'_, Data> {
        self.0.borrow_mut()
    }

    pub fn details(&self) -> RefMut<'_, Details> {
        RefMut::map(self.edit(), |data| &mut **data.details.get_or_insert_default())
    }

    pub fn kind(&self) -> Kind {
        self.data().kind
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind(), Kind::Text | Kind::CData)
    }

    pub fn name(&self) -> Name {
        self.data().name.clone()
    }

    pub fn content(&self) -> Str {
        self.data().content.clone()
    }

    pub fn attributes(&self) -> Vec<Node> {
        self.data().attributes.clone()
    }

    /// A document is its own owner.
    pub fn owner(&self) -> Option<Node> {
        if self.is(Kind::Document) { Some(self.clone()) } else { self.data().owner.upgrade().map(Self) }
    }

    /// An attribute's is its element.
    pub fn parent(&self) -> Option<Node> {
        self.data().parent.upgrade().map(Self)
    }

    pub fn previous(&self) -> Option<Node> {
        self.data().previous.upgrade().map(Self)
    }

    pub fn next(&self) -> Option<Node> {
        self.data().next.clone()
    }

    pub fn first(&self) -> Option<Node> {
        self.data().first.clone()
    }

    pub fn last(&self) -> Option<Node> {
        self.data().last.upgrade().map(Self)
    }

    pub fn children(&self) -> impl Iterator<Item = Node> + use<> {
        successors(self.first(), Self::next)
    }

    pub fn child_of_kind(&self, kind: Kind) -> Option<Node> {
        self.children().find(|child| child.is(kind))
    }

    /// This node, then its ancestors.
    pub fn lineage(&self) -> impl Iterator<Item = Node> + use<> {
        successors(Some(self.clone()), Self::parent)
    }

    pub fn root(&self) -> Node {
        self.lineage().last().unwrap_or_else(|| self.clone())
    }

    pub fn contains(&self, other: &Node) -> bool {
        self == other
            || (self.first().is_some() || other.is(Kind::Attribute))
                && other.lineage().any(|ancestor| ancestor == *self)
    }

    /// The next node in document order, within `top`.
    pub fn following_within(&self, top: &Node) -> Option<Node> {
        self.first().or_else(|| self.lineage().take_while(|node| node != top).find_map(|node| node.next()))
    }

    /// This node, then its descendants.
    pub fn subtree(&self) -> impl Iterator<Item = Node> + use<> {
        let top = self.clone();
        successors(Some(self.clone()), move |node| node.following_within(&top))
    }

    /// DOM's `textContent`.
    pub fn text(&self) -> Str {
        match self.first() {
            None if self.is(Kind::Doctype) => Str::empty(),
            None => self.content(),
            Some(only) if only.is_text() && only.next().is_none() => only.content(),
            Some(_) => {
                self.subtree().filter(Self::is_text).flat_map(|node| node.content().to_vec()).collect::<Vec<_>>().into()
            }
        }
    }

    pub fn set_text(&self, text: &Str) {
        self.clear();
        match self.kind() {
            Kind::Element | Kind::Fragment if !text.is_empty() => {
                self.insert(&self.create(Kind::Text, text.clone()), None)
            }
            _ => self.edit().content = text.clone(),
        }
    }

    pub fn clear(&self) {
        std::iter::from_fn(|| self.first()).for_each(|child| child.detach());
    }

    /// Moves an attribute's value into a child, for a program that asks for it.
    pub fn reveal_children(&self) -> &Self {
        if self.is(Kind::Attribute) && !self.content().is_empty() {
            let value = std::mem::take(&mut self.edit().content);
            self.insert(&self.create(Kind::Text, value), None);
        }
        self
    }

    pub fn detach(&self) {
        let Some(parent) = self.parent() else { return };
        CHANGES.set(revision() + 1);
        let (previous, next) = (self.previous(), self.edit().next.take());
        self.edit().parent = Weak::new();
        self.edit().previous = Weak::new();
        if self.is(Kind::Attribute) {
            return parent.edit().attributes.retain(|other| other != self);
        }
        match &next {
            Some(next) => next.edit().previous = link(previous.as_ref()),
            None => parent.edit().last = link(previous.as_ref()),
        }
        match previous {
            Some(previous) => previous.edit().next = next,
            None => parent.edit().first = next,
        }
    }

    /// Moves a node that is not an ancestor here, before one of the children or else to the end.
    pub fn insert(&self, child: &Node, before: Option<&Node>) {
        let before = if before == Some(child) { child.next() } else { before.cloned() };
        child.detach();
        CHANGES.set(revision() + 1);
        child.set_owner(self.owner().as_ref());
        child.edit().parent = link(Some(self));
        if child.is(Kind::Attribute) {
            return self.edit().attributes.push(child.clone());
        }
        let previous = before.as_ref().map_or_else(|| self.last(), Self::previous);
        child.edit().previous = link(previous.as_ref());
        match &before {
            Some(before) => before.edit().previous = link(Some(child)),
            None => self.edit().last = link(Some(child)),
        }
        child.edit().next = before;
        match previous {
            Some(previous) => previous.edit().next = Some(child.clone()),
            None => self.edit().first = Some(child.clone()),
        }
    }

    /// A namespace node for XPath, which knows its element but is no part of it.
    pub fn namespace_node(&self, binding: &Binding) -> Node {
        let node = self.create_named(
            Kind::Namespace,
            Name::plain(binding.prefix.clone().unwrap_or_default()),
            binding.uri.clone(),
        );
        node.edit().parent = link(Some(self));
        node
    }

    pub fn set_owner(&self, owner: Option<&Node>) {
        if self.owner().as_ref() == owner {
            return;
        }
        for node in self
            .subtree()
            .flat_map(|node| node.attributes().into_iter().flat_map(|attribute| attribute.subtree()).chain([node]))
        {
            let mut data = node.edit();
            data.owner = link(owner);
            let earlier = std::mem::replace(&mut data.pinned, owner.cloned());
            data.pinned = data.pinned.take().filter(|_| data.handles > 0);
            drop((data, earlier));
        }
    }

    fn copy_alone(&self, owner: Option<&Node>) -> Node {
        let content = if self.is(Kind::Attribute) { self.text() } else { self.content() };
        let (copy, source) = (Self::new(self.kind(), self.name(), content, owner), self.data());
        source.attributes.iter().for_each(|attribute| copy.insert(&attribute.copy_alone(owner), None));
        let mut data = copy.edit();
        (data.bindings, data.line, data.is_id, data.details) =
            (source.bindings.clone(), source.line, source.is_id, source.details.clone());
        drop(data);
        copy
    }

    pub fn copy(&self, is_deep: bool, owner: Option<&Node>) -> Node {
        let copy = self.copy_alone(owner);
        let owner = copy.owner();
        let mut pending =
            if is_deep && !self.is(Kind::Attribute) { vec![(self.clone(), copy.clone())] } else { Vec::new() };
        while let Some((source, target)) = pending.pop() {
            if source.is(Kind::Element) {
                target.edit().details = None;
            }
            for child in source.markup_holder().children() {
                let copied = child.copy_alone(owner.as_ref());
                target.markup_holder().insert(&copied, None);
                pending.push((child, copied));
            }
        }
        copy.reconcile_namespaces();
        copy
    }

    /// Makes [`Self::order`] right throughout this node's tree.
    pub fn number_tree(&self) {
        let root = self.root();
        if std::mem::replace(&mut root.edit().numbered_at, revision()) != revision() {
            let all = root.subtree().flat_map(|node| [node.clone()].into_iter().chain(node.attributes()));
            all.zip(0..).for_each(|(node, order)| node.edit().order = order);
        }
    }

    /// Namespace nodes come between their element and its attributes.
    pub fn order(&self) -> (u32, Option<Vec<u8>>) {
        match self.parent().filter(|_| self.is(Kind::Namespace)) {
            Some(element) => (element.data().order, Some(self.name().local.to_vec())),
            None => (self.data().order, None),
        }
    }
}

/// A node that PHP code holds.
pub(crate) struct Handle(Node);

impl Handle {
    pub fn new(node: &Node) -> Self {
        let owner = node.owner().filter(|owner| owner != node);
        let mut data = node.edit();
        (data.handles, data.pinned) = (data.handles + 1, owner);
        Self(node.clone())
    }

    pub fn node(&self) -> Node {
        self.0.clone()
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        Self::new(&self.0)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let mut data = self.0.edit();
        data.handles -= 1;
        let released = if data.handles == 0 { data.pinned.take() } else { None };
        drop((data, released));
    }
}
