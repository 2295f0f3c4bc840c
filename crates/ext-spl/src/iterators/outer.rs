//! `IteratorIterator`, and the state that its subclasses share.

use std::rc::Rc;

use opline_runtime::{Callee, Edges, Engine, Handlers, Object, ObjectExt, Payload, PhpResult, Str, Value, text};

use super::{Source, not_constructed, unwrap_aggregate};
use crate::support::state;

pub(crate) const ITERATOR_ITERATOR_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Outer::default())),
    delegate: Some(|engine, this| Ok(state::<Outer>(engine, this).source.as_ref().map(|source| source.object.clone()))),
    is_cloneable: false,
    ..Handlers::ORDINARY
};

#[derive(Default)]
pub(super) struct Outer {
    is_constructed: bool,
    pub source: Option<Rc<Source>>,
    /// The key and value that were last fetched.
    pub entry: Option<(Value, Value)>,
    pub position: i64,
    /// Of a `LimitIterator`.
    pub window: (i64, i64),
    /// Of a `CallbackFilterIterator`, with the callable as it was given.
    pub callback: Option<(Callee, Value)>,
    /// Of an `AppendIterator`: a walk over its `ArrayIterator`.
    pub queue: Option<Rc<Source>>,
    pub pattern: Option<super::regex::Pattern>,
    pub cache: super::caching::Cache,
}

impl Payload for Outer {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.source.iter().chain(&self.queue).for_each(|source| source.edges(edges));
        self.entry.iter().flat_map(|(key, value)| [key, value]).for_each(|value| edges.value(value));
        if let Some((callee, callable)) = &self.callback {
            callee.edges(edges);
            edges.value(callable);
        }
        self.cache.edges(edges);
    }
}

pub(super) fn outer<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut Outer> {
    if state::<Outer>(engine, this).is_constructed { Ok(state(engine, this)) } else { Err(not_constructed(engine)) }
}

pub(super) fn source(engine: &mut Engine, this: &Object) -> PhpResult<Rc<Source>> {
    outer(engine, this)?.source.clone().ok_or_else(|| not_constructed(engine))
}

pub(super) fn set_up<'a>(engine: &'a mut Engine, this: &'a Object, inner: Option<&Object>) -> PhpResult<&'a mut Outer> {
    if state::<Outer>(engine, this).is_constructed {
        let owner = engine.frame.and_then(|frame| frame.function().scope).unwrap_or(this.class());
        let complaint = "::getIterator() must be called exactly once per instance";
        return Err(engine.throw("BadMethodCallException", text![owner, complaint]));
    }
    let source = inner.map(|inner| Source::new(engine, inner)).transpose()?;
    let outer = state::<Outer>(engine, this);
    (outer.is_constructed, outer.source) = (true, source);
    Ok(outer)
}

/// Forgets the fetched entry, and returns the source.
pub(super) fn clear(engine: &mut Engine, this: &Object) -> PhpResult<Option<Rc<Source>>> {
    let outer = outer(engine, this)?;
    outer.entry = None;
    outer.cache.leave_entry();
    Ok(outer.source.clone())
}

pub(super) fn restart(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    outer(engine, this)?.position = 0;
    clear(engine, this)?.map_or(Ok(()), |source| source.rewind(engine))
}

pub(super) fn advance(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    clear(engine, this)?.map_or(Ok(()), |source| source.next(engine))?;
    outer(engine, this)?.position += 1;
    Ok(())
}

pub(super) fn source_is_valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    outer(engine, this)?.source.clone().map_or(Ok(false), |source| source.valid(engine))
}

/// Takes the source's entry, and tells whether there was one.
pub(super) fn fetch(engine: &mut Engine, this: &Object, checks_valid: bool) -> PhpResult<bool> {
    let Some(source) = clear(engine, this)? else { return Ok(false) };
    source.forget();
    if checks_valid && !source.valid(engine)? {
        return Ok(false);
    }
    let value = source.current(engine)?;
    outer(engine, this)?.entry = Some((source.key(engine)?, value));
    Ok(true)
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, iterator: &Object, class: Option<&Str>) -> PhpResult<()> {
    if let Some(name) = class.filter(|_| !engine.is_instance(iterator, "Iterator"))
        && !engine.find_class(name)?.is_some_and(|class| iterator.class().is_a(class))
    {
        let complaint =
            "Class to downcast to not found or not base class of iterator or it does not implement Traversable";
        return Err(engine.throw("LogicException", complaint));
    }
    let inner = unwrap_aggregate(engine, iterator)?;
    set_up(engine, this, Some(&inner)).map(drop)
}

pub(crate) fn get_inner_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    Ok(outer(engine, this)?.source.as_ref().map(|source| source.object.clone()))
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    restart(engine, this)?;
    fetch(engine, this, true).map(drop)
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(outer(engine, this)?.entry.is_some())
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    Ok(outer(engine, this)?.entry.as_ref().map(|(key, _)| key.dereferenced()).into())
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    Ok(outer(engine, this)?.entry.as_ref().map(|(_, value)| value.dereferenced()).into())
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    advance(engine, this)?;
    fetch(engine, this, true).map(drop)
}
