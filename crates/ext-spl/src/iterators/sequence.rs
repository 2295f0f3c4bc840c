//! Iterators that cut, repeat or join sequences.

use std::rc::Rc;

use opline_runtime::{Engine, Object, PhpResult, Thrown, Value, text};

use super::outer::{self, advance, clear, fetch, outer, restart, set_up, source, source_is_valid};
use super::{Source, not_constructed};

const UNLIMITED: i64 = -1;

pub(crate) fn construct(engine: &mut Engine, this: &Object, iterator: &Object) -> PhpResult<()> {
    set_up(engine, this, Some(iterator)).map(drop)
}

pub(crate) fn limit_iterator_construct(
    engine: &mut Engine,
    this: &Object,
    iterator: &Object,
    offset: i64,
    limit: i64,
) -> PhpResult<()> {
    if offset < 0 {
        return Err(engine.argument_value_error(2, "must be greater than or equal to 0"));
    }
    if limit < UNLIMITED {
        return Err(engine.argument_value_error(3, "must be greater than or equal to -1"));
    }
    set_up(engine, this, Some(iterator)).map(|outer| outer.window = (offset, limit))
}

fn is_before_limit((offset, limit): (i64, i64), position: i64) -> bool {
    limit == UNLIMITED || position - offset < limit
}

pub(crate) fn limit_iterator_rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    restart(engine, this)?;
    let offset = outer(engine, this)?.window.0;
    limit_iterator_seek(engine, this, offset).map(drop)
}

pub(crate) fn limit_iterator_valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let outer = outer(engine, this)?;
    Ok(is_before_limit(outer.window, outer.position) && outer.entry.is_some())
}

pub(crate) fn limit_iterator_next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    advance(engine, this)?;
    let outer = outer(engine, this)?;
    if is_before_limit(outer.window, outer.position) { fetch(engine, this, true).map(drop) } else { Ok(()) }
}

pub(crate) fn limit_iterator_seek(engine: &mut Engine, this: &Object, target: i64) -> PhpResult<i64> {
    clear(engine, this)?;
    let (source, position) = (source(engine, this)?, get_position(engine, this)?);
    let window @ (offset, limit) = outer(engine, this)?.window;
    if target < offset {
        return Err(engine
            .throw("OutOfBoundsException", text!["Cannot seek to ", target, " which is below the offset ", offset]));
    }
    if !is_before_limit(window, target) {
        let message = text!["Cannot seek to ", target, " which is behind offset ", offset, " plus count ", limit];
        return Err(engine.throw("OutOfBoundsException", message));
    }
    let is_seekable = target != position && engine.is_instance(&source.object, "SeekableIterator");
    if is_seekable {
        engine.call_method_named(&source.object, "seek", [target.into()])?;
        outer(engine, this)?.position = target;
    } else if target < position {
        restart(engine, this)?;
    }
    while get_position(engine, this)? < target && source.valid(engine)? {
        advance(engine, this)?;
    }
    if source.valid(engine)? {
        fetch(engine, this, !is_seekable)?;
    }
    get_position(engine, this)
}

pub(crate) fn get_position(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(outer(engine, this)?.position)
}

pub(crate) fn infinite_iterator_next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    outer::next(engine, this)?;
    if outer::valid(engine, this)? { Ok(()) } else { outer::rewind(engine, this) }
}

pub(crate) fn rewind() {}

pub(crate) fn no_rewind_iterator_valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    source_is_valid(engine, this)
}

pub(crate) fn no_rewind_iterator_key(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    source(engine, this)?.key(engine)
}

pub(crate) fn no_rewind_iterator_current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    source(engine, this)?.current(engine)
}

pub(crate) fn no_rewind_iterator_next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    source(engine, this)?.next(engine)
}

pub(crate) fn append_iterator_construct(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    let iterators = engine.new_builtin_object("ArrayIterator")?;
    let queue = Source::new(engine, &iterators)?;
    set_up(engine, this, None).map(|outer| outer.queue = Some(queue))
}

fn queue(engine: &mut Engine, this: &Object) -> PhpResult<Rc<Source>> {
    outer(engine, this)?.queue.clone().ok_or_else(|| not_constructed(engine))
}

/// Starts on the iterator that the queue is at, and tells whether there is one.
fn enter_queued(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    clear(engine, this)?;
    outer(engine, this)?.source = None;
    let Ok(iterator) = queue(engine, this)?.current(engine)?.into_object() else { return Ok(false) };
    outer(engine, this)?.source = Some(Source::new(engine, &iterator)?);
    restart(engine, this).map(|()| true)
}

fn fetch_from_queue(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    while !source_is_valid(engine, this)? {
        queue(engine, this)?.next(engine)?;
        if !enter_queued(engine, this)? {
            return Ok(());
        }
    }
    fetch(engine, this, false).map(drop)
}

pub(crate) fn append(engine: &mut Engine, this: &Object, iterator: &Object) -> PhpResult<()> {
    let queue = queue(engine, this)?;
    let is_exhausted = queue.valid(engine)? && !source_is_valid(engine, this)?;
    engine.call_method_named(&queue.object, "append", [iterator.into()])?;
    if is_exhausted {
        queue.next(engine)?;
    }
    if source_is_valid(engine, this)? {
        return Ok(());
    }
    if !queue.valid(engine)? {
        queue.rewind(engine)?;
    }
    enter_queued(engine, this)?;
    fetch_from_queue(engine, this)
}

pub(crate) fn append_iterator_rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    queue(engine, this)?.rewind(engine)?;
    if enter_queued(engine, this)? { fetch_from_queue(engine, this) } else { Ok(()) }
}

pub(crate) fn append_iterator_valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    outer::valid(engine, this)
}

pub(crate) fn append_iterator_current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    fetch(engine, this, true)?;
    outer::current(engine, this)
}

pub(crate) fn append_iterator_next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    if source_is_valid(engine, this)? {
        advance(engine, this)?;
    }
    fetch_from_queue(engine, this)
}

pub(crate) fn get_iterator_index(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    queue(engine, this)?.key(engine)
}

pub(crate) fn get_array_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    Ok(queue(engine, this)?.object.clone())
}

pub(crate) fn empty_iterator_current(engine: &mut Engine) -> Thrown {
    engine.throw("BadMethodCallException", "Accessing the value of an EmptyIterator")
}

pub(crate) fn empty_iterator_key(engine: &mut Engine) -> Thrown {
    engine.throw("BadMethodCallException", "Accessing the key of an EmptyIterator")
}

pub(crate) fn empty_iterator_next() {}

pub(crate) fn empty_iterator_valid() -> bool {
    false
}
