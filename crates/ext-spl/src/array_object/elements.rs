//! Reading and writing elements, through methods, brackets or properties.

use opline_runtime::access::{KeyUse, Presence, ReadMode};
use opline_runtime::{Array, Engine, Handlers, Key, Object, ObjectExt, PhpResult, Str, Value, text, type_name};

use super::{ARRAY_AS_PROPERTIES, Backing, backing, base_name, contents, forbid_while_sorting, store};

use crate::support::overrides;

pub(super) const HANDLERS: Handlers = Handlers {
    read_dimension: Some(|engine, this, key, mode| {
        let is_direct = !overrides(this, "offsetget") && (mode != ReadMode::Quiet || !overrides(this, "offsetexists"));
        is_direct.then(|| read(engine, this, key, mode)).transpose()
    }),
    write_dimension: Some(|engine, this, key, value| {
        let write = |engine| array_object_offset_set(engine, this, key.unwrap_or(&Value::NULL), value);
        (!overrides(this, "offsetset")).then(|| write(engine)).transpose()
    }),
    has_dimension: Some(|engine, this, key, presence| has(engine, this, key, presence).map(Some)),
    claims_property: Some(is_element),
    read_property: Some(|engine, this, name, mode| {
        is_element(engine, this, name).then(|| engine.read_object_dimension(this, Some(&name.into()), mode)).transpose()
    }),
    write_property: Some(|engine, this, name, value| {
        is_element(engine, this, name)
            .then(|| engine.write_object_dimension(this, Some(&name.into()), value))
            .transpose()
    }),
    has_property: Some(|engine, this, name, presence| {
        is_element(engine, this, name).then(|| has(engine, this, &name.into(), presence)).transpose()
    }),
    unset_property: Some(|engine, this, name| {
        is_element(engine, this, name).then(|| engine.unset_object_dimension(this, &name.into())).transpose()
    }),
    ..Handlers::ORDINARY
};

/// Whether a property's name stands for an element.
fn is_element(engine: &mut Engine, this: &Object, name: &Str) -> bool {
    let is_declared = |engine: &Engine| {
        matches!(this.class().lookup_property(name, engine.scope()), opline_runtime::access::Lookup::Declared(property)
            if property.slot.is_none_or(|slot| !this.slot(slot).is_undefined()))
    };
    store(engine, this).flags & ARRAY_AS_PROPERTIES != 0
        && !is_declared(engine)
        && this.dynamic_properties(engine).is_none_or(|dynamic| dynamic.get(name).is_none())
}

/// An int or a string, as the backing stores it.
fn stored_key(engine: &mut Engine, this: &Object, key: &Value, purpose: KeyUse) -> PhpResult<Value> {
    if key.as_array().is_some() || key.as_object().is_some() {
        let verb = if purpose == KeyUse::Unset { "unset" } else { "access" };
        let place = if purpose == KeyUse::Isset { text![" in isset or empty"] } else { text![" on ", base_name(this)] };
        return Err(engine.type_error(text!["Cannot ", verb, " offset of type ", type_name(key), place]));
    }
    let is_property = matches!(backing(engine, this), Backing::Properties(_));
    engine.with_key(key, purpose, |_, key| Ok(if is_property { key.to_str().into() } else { key.to_value() }))
}

pub(crate) fn as_key(key: &Value) -> Key<'_> {
    key.as_string().map_or_else(|| Key::Int(key.as_int().unwrap_or(0)), Key::String)
}

/// Changes the array that has, or would have, this key. A declared property is lent as an array of one.
pub(super) fn change<R>(
    engine: &mut Engine,
    this: &Object,
    key: Key<'_>,
    action: impl FnOnce(&mut Array) -> R,
) -> PhpResult<R> {
    forbid_while_sorting(engine, this)?;
    let object = match backing(engine, this) {
        Backing::Array(owner) => {
            return Ok(action(store(engine, &owner).wrapped.as_array_mut().unwrap_or(&mut Array::new())));
        }
        Backing::Properties(object) => object,
    };
    let mut declared =
        object.class().instance_properties.iter().filter(|property| key == Key::String(&property.mangled_name));
    let Some((property, slot)) = declared.find_map(|&property| Some((property, property.slot?))) else {
        return Ok(action(object.dynamic_properties_mut(engine)));
    };
    let mut lent = Array::new();
    Some(object.slot(slot)).filter(|value| !value.is_undefined()).into_iter().for_each(|value| lent.set(key, value));
    let result = action(&mut lent);
    match lent.remove(key) {
        Some(value) => engine.restore_property(&object, property, value)?,
        None => engine.unset_property(&object, &property.name, Some(property.class))?,
    }
    Ok(result)
}

fn read(engine: &mut Engine, this: &Object, key: Option<&Value>, mode: ReadMode) -> PhpResult<Value> {
    let Some(key) = key else {
        let notice = text!["Indirect modification of overloaded element of ", this.class(), " has no effect"];
        return engine.notice(notice).map(|()| opline_runtime::Reference::new(Value::NULL).into());
    };
    let key = stored_key(engine, this, key, KeyUse::Access)?;
    let (key, found) = (as_key(&key), contents(engine, this).get(as_key(&key)).map(Value::dereferenced));
    if found.is_none() && matches!(mode, ReadMode::Normal | ReadMode::ReadWrite) {
        engine.undefined_key(key)?;
    }
    match found {
        None if mode == ReadMode::Unset => Ok(opline_runtime::Reference::new(Value::NULL).into()),
        found if !mode.writes() => Ok(found.into()),
        found => {
            drop(found);
            change(engine, this, key, |array| array.entry(key).make_reference().into())
        }
    }
}

fn has(engine: &mut Engine, this: &Object, key: &Value, presence: Presence) -> PhpResult<bool> {
    let (has_own_test, has_own_read) = (overrides(this, "offsetexists"), overrides(this, "offsetget"));
    if has_own_test {
        let exists = engine.call_method_named(this, "offsetExists", [key.clone()])?;
        if !engine.to_bool(&exists)? || presence != Presence::Truthy {
            return engine.to_bool(&exists);
        }
    }
    let stored = stored_key(engine, this, key, KeyUse::Isset)?;
    let found = contents(engine, this).get(as_key(&stored)).cloned();
    let value = if presence == Presence::Truthy && has_own_read && (has_own_test || found.is_some()) {
        Some(engine.call_method_named(this, "offsetGet", [key.clone()])?)
    } else {
        found
    };
    value.map_or(Ok(false), |value| presence.holds_for(engine, &value))
}

pub(crate) fn array_object_offset_exists(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<bool> {
    let key = stored_key(engine, this, key, KeyUse::Isset)?;
    Ok(contents(engine, this).get(as_key(&key)).is_some())
}

pub(crate) fn array_object_offset_get(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<Value> {
    read(engine, this, Some(key), ReadMode::Normal)
}

pub(crate) fn array_object_offset_set(engine: &mut Engine, this: &Object, key: &Value, value: &Value) -> PhpResult<()> {
    let key = if key.is_null() { contents(engine, this).next_index().into() } else { key.clone() };
    let key = stored_key(engine, this, &key, KeyUse::Access)?;
    change(engine, this, as_key(&key), |array| array.set(as_key(&key), value))
}

pub(crate) fn array_object_offset_unset(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<()> {
    let key = stored_key(engine, this, key, KeyUse::Unset)?;
    change(engine, this, as_key(&key), |array| drop(array.remove(as_key(&key))))
}

pub(crate) fn array_object_append(engine: &mut Engine, this: &Object, value: &Value) -> PhpResult<()> {
    if matches!(backing(engine, this), Backing::Properties(_)) {
        return Err(engine.error(text![
            "Cannot append properties to objects, use ",
            base_name(this),
            "::offsetSet() instead"
        ]));
    }
    engine.write_object_dimension(this, None, value)
}
