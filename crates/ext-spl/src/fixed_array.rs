//! `SplFixedArray`.

use std::cell::Cell;

use opline_ext_core::new_internal_iterator;
use opline_runtime::access::{Presence, ReadMode};
use opline_runtime::{
    Array, Edges, Engine, Handlers, Iteration, Key, Object, Payload, PhpResult, Purpose, Value, View,
};
use opline_runtime::{text, type_name};

use crate::support::{overrides, refuse_walk_by_reference, restore_properties, state};

pub(crate) const SPL_FIXED_ARRAY_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Elements(Array::new()))),
    clone: Some(|engine, source, copy| {
        *elements(engine, copy) = to_array(engine, source);
        Ok(())
    }),
    read_dimension: Some(|engine, this, key, mode| {
        if overrides(this, "offsetget") || mode == ReadMode::Quiet {
            return Ok(None);
        }
        let key = key.ok_or_else(|| no_append(engine))?;
        offset_get(engine, this, key).map(Some)
    }),
    write_dimension: Some(|engine, this, key, value| {
        if overrides(this, "offsetset") {
            return Ok(None);
        }
        let key = key.ok_or_else(|| no_append(engine))?;
        offset_set(engine, this, key, value).map(Some)
    }),
    has_dimension: Some(|engine, this, key, presence| {
        if overrides(this, "offsetexists") {
            let exists = engine.call_method_named(this, "offsetExists", [key.clone()])?;
            return engine.to_bool(&exists).map(Some);
        }
        has(engine, this, key, presence).map(Some)
    }),
    unset_dimension: Some(|engine, this, key| {
        (!overrides(this, "offsetunset")).then(|| offset_unset(engine, this, key)).transpose()
    }),
    properties: Some(|engine, this, purpose| Ok((purpose != Purpose::Compare).then(|| serialize(engine, this)))),
    iterate: Some(|engine, this, by_reference| {
        if overrides(this, "getiterator") {
            return Ok(None);
        }
        refuse_walk_by_reference(engine, by_reference).map(|()| Some(walk(this)))
    }),
    ..Handlers::ORDINARY
};

/// Always stored as a list.
struct Elements(Array);

impl Payload for Elements {
    fn edges(&self, edges: &mut Edges<'_>) {
        edges.array(&self.0);
    }
}

fn elements<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Array {
    &mut state::<Elements>(engine, this).0
}

fn no_append(engine: &mut Engine) -> opline_runtime::Thrown {
    engine.error("[] operator not supported for SplFixedArray")
}

fn out_of_range(engine: &mut Engine) -> opline_runtime::Thrown {
    engine.throw("OutOfBoundsException", "Index invalid or out of range")
}

#[inline]
fn offset(engine: &mut Engine, key: &Value) -> PhpResult<i64> {
    match key.view() {
        View::Int(offset) => return Ok(offset),
        View::Float(float) => return engine.implicit_float_to_int(float),
        View::Bool(flag) => return Ok(flag.into()),
        View::Resource(resource) => {
            let id = resource.id();
            return engine
                .warn(text!["Resource ID#", id, " used as offset, casting to integer (", id, ")"])
                .map(|()| id);
        }
        View::String(digits) => {
            if let Some(offset) = opline_scalar::integer_key(digits) {
                return Ok(offset);
            }
        }
        _ => {}
    }
    Err(engine.type_error(text!["Cannot access offset of type ", type_name(key), " on SplFixedArray"]))
}

fn has(engine: &mut Engine, this: &Object, key: &Value, presence: Presence) -> PhpResult<bool> {
    let offset = offset(engine, key)?;
    elements(engine, this).get(offset).cloned().map_or(Ok(false), |value| presence.holds_for(engine, &value))
}

fn checked_size(engine: &mut Engine, size: i64) -> PhpResult<usize> {
    let size =
        usize::try_from(size).map_err(|_| engine.argument_value_error(1, "must be greater than or equal to 0"))?;
    let Some(bytes) = size.checked_mul(size_of::<Value>()) else {
        return Err(engine.fatal(text!["Possible integer overflow in memory allocation (", size, " * 16 + 0)"]));
    };
    engine.reserve_memory(bytes)?;
    if size > Array::MAX_LENGTH { Err(engine.memory_exhausted(bytes)) } else { Ok(size) }
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, size: i64) -> PhpResult<()> {
    checked_size(engine, size)?;
    if elements(engine, this).is_empty() { set_size(engine, this, size).map(drop) } else { Ok(()) }
}

pub(crate) fn wakeup(engine: &mut Engine, this: &Object) {
    if elements(engine, this).is_empty() {
        let properties = std::mem::take(this.dynamic_properties_mut(engine));
        *elements(engine, this) = properties.values().map(Value::dereferenced).collect();
    }
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> Array {
    let mut all = to_array(engine, this);
    engine.stored_properties(this).iter().for_each(|(name, value)| all.set(name, value));
    all
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    if !elements(engine, this).is_empty() {
        return Ok(());
    }
    let mut properties = Array::new();
    for (key, value) in data {
        match key {
            Key::Int(_) => drop(elements(engine, this).push(value.dereferenced())),
            Key::String(_) => properties.set(key, value),
        }
    }
    restore_properties(engine, this, &properties)
}

pub(crate) fn count(engine: &mut Engine, this: &Object) -> usize {
    elements(engine, this).len()
}

pub(crate) fn get_size(engine: &mut Engine, this: &Object) -> usize {
    count(engine, this)
}

pub(crate) fn to_array(engine: &mut Engine, this: &Object) -> Array {
    elements(engine, this).clone()
}

pub(crate) fn from_array(engine: &mut Engine, array: &Array, preserve_keys: bool) -> PhpResult<Object> {
    let values = if preserve_keys && !array.is_list() {
        let mut size = 0;
        for (key, _) in array {
            let Key::Int(index @ 0..) = key else {
                return Err(engine.throw("InvalidArgumentException", "array must contain only positive integer keys"));
            };
            let end = index.checked_add(1);
            size = size.max(end.ok_or_else(|| engine.throw("InvalidArgumentException", "integer overflow detected"))?);
        }
        Array::list_from_fn(checked_size(engine, size)?, |index| {
            array.get(index as i64).map(Value::dereferenced).into()
        })
    } else {
        array.values().map(Value::dereferenced).collect()
    };
    let class = engine.builtin_class("SplFixedArray")?;
    engine.allocate_object_with(class, Elements(values))
}

pub(crate) fn set_size(engine: &mut Engine, this: &Object, size: i64) -> PhpResult<bool> {
    let size = checked_size(engine, size)?;
    let elements = elements(engine, this);
    if size.abs_diff(elements.len()) > 1 {
        *elements = Array::list_from_fn(size, |index| elements.get(index as i64).cloned().into());
    } else if size < elements.len() {
        elements.pop();
    } else if size > elements.len() {
        elements.push(Value::NULL);
    }
    Ok(true)
}

pub(crate) fn offset_exists(engine: &mut Engine, this: &Object, index: &Value) -> PhpResult<bool> {
    has(engine, this, index, Presence::NotNull)
}

pub(crate) fn offset_get(engine: &mut Engine, this: &Object, index: &Value) -> PhpResult<Value> {
    let offset = offset(engine, index)?;
    elements(engine, this).get(offset).cloned().ok_or_else(|| out_of_range(engine))
}

pub(crate) fn offset_set(engine: &mut Engine, this: &Object, index: &Value, value: &Value) -> PhpResult<()> {
    let offset = offset(engine, index)?;
    elements(engine, this).get_mut(offset).map(|cell| *cell = value.clone()).ok_or_else(|| out_of_range(engine))
}

pub(crate) fn offset_unset(engine: &mut Engine, this: &Object, index: &Value) -> PhpResult<()> {
    offset_set(engine, this, index, &Value::NULL)
}

pub(crate) fn get_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    new_internal_iterator(engine, walk(this))
}

fn walk(this: &Object) -> Box<dyn Iteration> {
    Box::new(Walk { array: this.clone(), index: Cell::new(0) })
}

struct Walk {
    array: Object,
    index: Cell<i64>,
}

impl Iteration for Walk {
    fn rewind(&self, _: &mut Engine) -> PhpResult<()> {
        self.index.set(0);
        Ok(())
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        Ok((self.index.get() as usize) < count(engine, &self.array))
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        offset_get(engine, &self.array, &self.index.get().into())
    }

    fn key(&self, _: &mut Engine) -> PhpResult<Value> {
        Ok(self.index.get().into())
    }

    fn next(&self, _: &mut Engine) -> PhpResult<()> {
        self.index.set(self.index.get() + 1);
        Ok(())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.array);
    }
}
