//! `MultipleIterator`.

use opline_runtime::{Array, Edges, Engine, Handlers, Key, Object, Payload, PhpResult, Value, text};

use crate::support::{debug_fields, record, state};

const NEED_ALL: i64 = 1;
const KEYS_ASSOCIATIVE: i64 = 2;

pub(crate) const MULTIPLE_ITERATOR_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Attached::default())),
    clone: Some(|engine, source, copy| {
        *attached(engine, copy) = attached(engine, source).clone();
        Ok(())
    }),
    ..Handlers::ORDINARY
};

#[derive(Clone, Default)]
struct Attached {
    /// Each with the key that it has in results.
    iterators: Vec<(Object, Value)>,
    flags: i64,
}

impl Payload for Attached {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.iterators.iter().for_each(|(iterator, _)| edges.object(iterator));
    }
}

fn attached<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Attached {
    state(engine, this)
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, flags: i64) {
    set_flags(engine, this, flags);
}

pub(crate) fn get_flags(engine: &mut Engine, this: &Object) -> i64 {
    attached(engine, this).flags
}

pub(crate) fn set_flags(engine: &mut Engine, this: &Object, flags: i64) {
    attached(engine, this).flags = flags;
}

pub(crate) fn attach_iterator(engine: &mut Engine, this: &Object, iterator: &Object, info: &Value) -> PhpResult<()> {
    let iterators = &mut attached(engine, this).iterators;
    let is_taken =
        |(_, other): &(Object, Value)| opline_runtime::operators::identical_quickly(info, other) == Some(true);
    if !info.is_null() && iterators.iter().any(is_taken) {
        return Err(engine.throw("InvalidArgumentException", "Key duplication error"));
    }
    match iterators.iter_mut().find(|(other, _)| other.is(iterator)) {
        Some(entry) => entry.1 = info.clone(),
        None => iterators.push((iterator.clone(), info.clone())),
    }
    Ok(())
}

pub(crate) fn detach_iterator(engine: &mut Engine, this: &Object, iterator: &Object) {
    attached(engine, this).iterators.retain(|(other, _)| !other.is(iterator));
}

pub(crate) fn contains_iterator(engine: &mut Engine, this: &Object, iterator: &Object) -> bool {
    attached(engine, this).iterators.iter().any(|(other, _)| other.is(iterator))
}

pub(crate) fn count_iterators(engine: &mut Engine, this: &Object) -> usize {
    attached(engine, this).iterators.len()
}

fn call_each(engine: &mut Engine, this: &Object, method: &str) -> PhpResult<()> {
    let iterators = attached(engine, this).iterators.clone();
    iterators.iter().try_for_each(|(iterator, _)| engine.call_method_named(iterator, method, []).map(drop))
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    call_each(engine, this, "rewind")
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    call_each(engine, this, "next")
}

fn is_valid(engine: &mut Engine, iterator: &Object) -> PhpResult<bool> {
    Ok(engine.call_method_named(iterator, "valid", [])?.as_bool() == Some(true))
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let Attached { iterators, flags } = attached(engine, this).clone();
    let needs_all = flags & NEED_ALL != 0;
    for (iterator, _) in &iterators {
        if is_valid(engine, iterator)? != needs_all {
            return Ok(!needs_all);
        }
    }
    Ok(needs_all && !iterators.is_empty())
}

fn gather(engine: &mut Engine, this: &Object, method: &str) -> PhpResult<Array> {
    let Attached { iterators, flags } = attached(engine, this).clone();
    if iterators.is_empty() {
        return Err(engine.throw("RuntimeException", text!["Called ", method, "() on an invalid iterator"]));
    }
    let mut results = Array::new();
    for (iterator, info) in &iterators {
        let result = match is_valid(engine, iterator)? {
            true => engine.call_method_named(iterator, method, [])?,
            false if flags & NEED_ALL == 0 => Value::NULL,
            false => {
                return Err(
                    engine.throw("RuntimeException", text!["Called ", method, "() with non valid sub iterator"])
                );
            }
        };
        match Key::from_value(info) {
            _ if flags & KEYS_ASSOCIATIVE == 0 => drop(results.push(result)),
            Some(key) => results.set(key, result),
            None => return Err(engine.throw("InvalidArgumentException", "Sub-Iterator is associated with NULL")),
        }
    }
    Ok(results)
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    gather(engine, this, "key")
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    gather(engine, this, "current")
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> Array {
    let iterators = attached(engine, this).iterators.iter();
    let listed: Array =
        iterators.map(|(iterator, info)| record([("obj", iterator.into()), ("inf", info.clone())])).collect();
    debug_fields(engine, this, "SplObjectStorage", &[("storage", listed.into())])
}
