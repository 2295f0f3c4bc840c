//! `DOMNodeList` and `DOMNamedNodeMap`. All but XPath's results follow the tree as it changes.

use std::cell::{Cell, RefCell};
use std::iter::successors;

use opline_runtime::{Edges, Engine, Handlers, Iteration, Object, Payload, PhpResult, Value};

use super::properties::{Accessors, handlers, node_name};
use super::wrap_optional;
use crate::tree::{Handle, Kind, Node, revision};

pub(crate) const DOM_NODE_LIST_HANDLERS: Handlers = Handlers {
    read_dimension: Some(|engine, this, key, _| {
        let key = key.ok_or_else(|| {
            engine.error(opline_runtime::text![
                "Cannot access ",
                opline_runtime::ObjectExt::class(this),
                " without offset"
            ])
        })?;
        keyed(engine, this, key).and_then(|node| wrap_optional(engine, node)).map(Some)
    }),
    has_dimension: Some(|engine, this, key, _| Ok(Some(keyed(engine, this, key)?.is_some()))),
    is_serializable: false,
    is_cloneable: false,
    ..handlers::<List>()
};
pub(crate) const DOM_NAMED_NODE_MAP_HANDLERS: Handlers = DOM_NODE_LIST_HANDLERS;

pub(crate) enum Members {
    Children,
    Attributes,
    Declared(Kind),
    /// The children that are elements.
    Elements,
    /// The elements below that pass a test.
    Descendants(Box<dyn Fn(&Node) -> bool>),
    Fixed(Vec<Handle>),
}

struct List {
    base: Handle,
    members: Members,
    /// The revision that the next two hold for.
    known_at: Cell<u64>,
    length: Cell<Option<usize>>,
    latest: RefCell<Option<(usize, Node)>>,
}

impl Payload for List {}

impl Accessors for List {
    fn read(engine: &mut Engine, this: &Object, _: &[u8]) -> PhpResult<Value> {
        Ok(count_members(engine, this).into())
    }
}

impl List {
    fn refresh(&self) {
        if self.known_at.replace(revision()) != revision() {
            drop((self.length.take(), self.latest.take()));
        }
    }

    /// The members after one of them, or from the start.
    fn after(&self, member: Option<Node>) -> Box<dyn Iterator<Item = Node> + '_> {
        let base = self.base.node();
        match &self.members {
            Members::Children => {
                Box::new(successors(member.map_or_else(|| base.first(), |member| member.next()), Node::next))
            }
            Members::Elements => Box::new(
                successors(member.map_or_else(|| base.first(), |member| member.next()), Node::next)
                    .filter(|node| node.is(Kind::Element)),
            ),
            Members::Descendants(test) => {
                let is_wanted = |node: &Node| node.is(Kind::Element) && test(node);
                Box::new(
                    successors(member.or(Some(base.clone())), move |node| node.following_within(&base))
                        .skip(1)
                        .filter(is_wanted),
                )
            }
            Members::Attributes => Box::new(base.attributes().into_iter()),
            Members::Declared(kind) => {
                Box::new({ base.details().declared.clone() }.into_iter().filter(|node| node.is(*kind)))
            }
            Members::Fixed(nodes) => Box::new(nodes.iter().map(Handle::node)),
        }
    }

    fn item(&self, index: usize) -> Option<Node> {
        match &self.members {
            Members::Fixed(nodes) => return nodes.get(index).map(Handle::node),
            Members::Attributes | Members::Declared(_) => return self.after(None).nth(index),
            _ => self.refresh(),
        }
        let node = match self.latest.take() {
            Some((at, node)) if at == index => node,
            Some((at, node)) if at < index => self.after(Some(node)).nth(index - at - 1)?,
            Some((at, node)) if at == index + 1 && matches!(self.members, Members::Children) => node.previous()?,
            _ => self.after(None).nth(index)?,
        };
        self.latest.replace(Some((index, node.clone())));
        Some(node)
    }

    fn is_map(&self) -> bool {
        matches!(self.members, Members::Attributes | Members::Declared(_))
    }

    fn named(&self, name: &[u8]) -> Option<Node> {
        if !self.is_map() {
            let is_called =
                |node: &Node, key: &[u8]| node.attribute(key).is_some_and(|attribute| *attribute.text() == *name);
            return self
                .after(None)
                .find(|node| node.is_modern() && (is_called(node, b"id") || is_called(node, b"name")));
        }
        self.after(None)
            .find(|node| *node_name(node) == *name)
            .or_else(|| self.after(None).find(|node| *node.name().local == *name))
    }
}

pub(super) fn create(engine: &mut Engine, class: &str, base: &Node, members: Members) -> PhpResult<Value> {
    let list = List {
        base: Handle::new(base),
        members,
        known_at: Cell::new(0),
        length: Cell::new(None),
        latest: RefCell::default(),
    };
    super::class_for(engine, base, class).and_then(|class| engine.allocate_object_with(class, list)).map(Value::from)
}

fn keyed(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<Option<Node>> {
    if let Some(name) =
        key.as_string().filter(|name| matches!(opline_scalar::parse_numeric(name), opline_scalar::Numeric::No))
    {
        return Ok(this.payload::<List>(engine).and_then(|list| list.named(name)));
    }
    engine.to_int(key).map(|index| nth(engine, this, index))
}

fn nth(engine: &Engine, this: &Object, index: i64) -> Option<Node> {
    this.payload::<List>(engine)?.item(index.try_into().ok()?)
}

pub(crate) fn count_members(engine: &Engine, this: &Object) -> usize {
    this.payload::<List>(engine).map_or(0, |list| {
        list.refresh();
        list.length.set(list.length.get().or_else(|| Some(list.after(None).count())));
        list.length.get().unwrap_or(0)
    })
}

pub(crate) fn item(engine: &mut Engine, this: &Object, index: i64) -> PhpResult<Value> {
    wrap_optional(engine, nth(engine, this, index))
}

pub(crate) fn get_named_item(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Value> {
    wrap_optional(engine, this.payload::<List>(engine).and_then(|list| list.named(name)))
}

pub(crate) fn get_named_item_ns(
    engine: &mut Engine,
    this: &Object,
    uri: Option<&[u8]>,
    local: &[u8],
) -> PhpResult<Value> {
    wrap_optional(
        engine,
        this.payload::<List>(engine).and_then(|list| list.after(None).find(|node| node.data().name.is(uri, local))),
    )
}

pub(crate) fn iterate_members(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let current = RefCell::new(nth(engine, this, 0));
    opline_ext_core::new_internal_iterator(engine, Box::new(Walk { list: this.clone(), index: Cell::new(0), current }))
}

struct Walk {
    list: Object,
    index: Cell<i64>,
    current: RefCell<Option<Node>>,
}

impl Iteration for Walk {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        if self.index.get() == 0 { Ok(()) } else { Err(engine.error("Iterator does not support rewinding")) }
    }

    fn valid(&self, _: &mut Engine) -> PhpResult<bool> {
        Ok(self.current.borrow().is_some())
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        let current = self.current.borrow().clone();
        wrap_optional(engine, current)
    }

    fn key(&self, engine: &mut Engine) -> PhpResult<Value> {
        let is_map = self.list.payload::<List>(engine).is_some_and(List::is_map);
        Ok(if is_map {
            self.current.borrow().as_ref().map(|node| node.name().local).into()
        } else {
            self.index.get().into()
        })
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        let (Some(list), Some(current)) = (self.list.payload::<List>(engine), self.current.take()) else {
            return Ok(());
        };
        self.index.set(self.index.get() + 1);
        // Children are followed from the current one, so removing it ends the walk, as in PHP.
        self.current.replace(if matches!(list.members, Members::Children) {
            current.next()
        } else {
            list.item(self.index.get() as usize)
        });
        Ok(())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.list);
    }
}
