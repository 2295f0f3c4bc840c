//! `FilterIterator`, and its subclasses that ask a callback or recurse.

use opline_runtime::{Engine, Object, ObjectExt, PhpResult, Value};

use super::outer::{advance, fetch, outer, restart, set_up, source};
use crate::support::{ask, new_object};

pub(crate) fn construct(engine: &mut Engine, this: &Object, iterator: &Object) -> PhpResult<()> {
    set_up(engine, this, Some(iterator)).map(drop)
}

fn find_accepted(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    while fetch(engine, this, true)? && !ask(engine, this, "accept")? {
        source(engine, this)?.next(engine)?;
    }
    Ok(())
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    restart(engine, this).and_then(|()| find_accepted(engine, this))
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    advance(engine, this).and_then(|()| find_accepted(engine, this))
}

pub(crate) fn callback_filter_iterator_construct(
    engine: &mut Engine,
    this: &Object,
    iterator: &Object,
    callback: &Value,
) -> PhpResult<()> {
    let callee = engine.callable_argument(callback, 2)?;
    set_up(engine, this, Some(iterator))?.callback = Some((callee, callback.clone()));
    Ok(())
}

pub(crate) fn callback_filter_iterator_accept(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let inner = source(engine, this)?.object.clone();
    let outer = outer(engine, this)?;
    let Some(((key, value), (callee, _))) = outer.entry.clone().zip(outer.callback.clone()) else {
        return Ok(Value::FALSE);
    };
    engine.call(&callee, [value, key, inner.into()])
}

pub(crate) fn has_children(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let source = source(engine, this)?;
    engine.call_method_named(&source.object, "hasChildren", [])
}

pub(crate) fn get_children(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let source = source(engine, this)?;
    let mut arguments = vec![engine.call_method_named(&source.object, "getChildren", [])?];
    arguments.extend(outer(engine, this)?.callback.as_ref().map(|(_, callable)| callable.clone()));
    new_object(engine, this.class(), &mut arguments)
}
