//! `CachingIterator` and `RecursiveCachingIterator`, which run one entry ahead.

use opline_runtime::{Array, Edges, Engine, Key, Object, ObjectExt, PhpResult, Str, TypeMask, Value, text};

use super::outer::{fetch, outer, restart, set_up, source, source_is_valid};
use super::tolerate;
use crate::support::{ask, new_object};

const CALL_TO_STRING: i64 = 1;
const USE_KEY: i64 = 2;
const USE_CURRENT: i64 = 4;
const USE_INNER: i64 = 8;
const STRING_FLAGS: i64 = CALL_TO_STRING | USE_KEY | USE_CURRENT | USE_INNER;
const CATCH_GET_CHILD: i64 = 16;
const FULL_CACHE: i64 = 256;

#[derive(Default)]
pub(super) struct Cache {
    flags: i64,
    is_recursive: bool,
    string: Option<Str>,
    children: Option<Object>,
    seen: Array,
}

impl Cache {
    pub(super) fn edges(&self, edges: &mut Edges<'_>) {
        self.children.iter().for_each(|children| edges.object(children));
        edges.array(&self.seen);
    }

    pub(super) fn leave_entry(&mut self) {
        (self.string, self.children) = (None, None);
    }
}

fn cache<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut Cache> {
    outer(engine, this).map(|outer| &mut outer.cache)
}

fn check_flags(engine: &mut Engine, flags: i64, number: u32) -> PhpResult<i64> {
    let complaint = "must contain only one of CachingIterator::CALL_TOSTRING, CachingIterator::TOSTRING_USE_KEY, \
                     CachingIterator::TOSTRING_USE_CURRENT, or CachingIterator::TOSTRING_USE_INNER";
    if (flags & STRING_FLAGS).count_ones() > 1 {
        Err(engine.argument_value_error(number, complaint))
    } else {
        Ok(flags & 0xffff)
    }
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, iterator: &Object, flags: i64) -> PhpResult<()> {
    let (flags, is_recursive) = (check_flags(engine, flags, 2)?, engine.is_instance(this, "RecursiveCachingIterator"));
    if is_recursive && !engine.is_instance(iterator, "RecursiveIterator") {
        return Err(engine.argument_type_mismatch(1, "RecursiveIterator", &iterator.into()));
    }
    set_up(engine, this, Some(iterator))?.cache = Cache { flags, is_recursive, ..Cache::default() };
    Ok(())
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    restart(engine, this)?;
    cache(engine, this)?.seen = Array::new();
    next(engine, this)
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(outer(engine, this)?.entry.is_some())
}

fn wrapped_children(engine: &mut Engine, inner: &Object, flags: i64) -> PhpResult<Option<Object>> {
    if !ask(engine, inner, "hasChildren")? {
        return Ok(None);
    }
    let children = engine.call_method_named(inner, "getChildren", [])?;
    let class = engine.builtin_class("RecursiveCachingIterator")?;
    new_object(engine, class, &mut [children, flags.into()]).map(Some)
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    fetch(engine, this, true)?;
    let Some((key, value)) = outer(engine, this)?.entry.clone() else { return Ok(()) };
    let (source, flags) = (source(engine, this)?, cache(engine, this)?.flags);
    if flags & FULL_CACHE != 0 {
        let mut seen = std::mem::take(&mut cache(engine, this)?.seen);
        let added = engine.add_element(&mut seen, Some(&key), value.clone());
        cache(engine, this)?.seen = seen;
        added?;
    }
    if cache(engine, this)?.is_recursive {
        let children = wrapped_children(engine, &source.object, flags);
        cache(engine, this)?.children = tolerate(engine, flags & CATCH_GET_CHILD != 0, children)?.flatten();
    }
    if flags & (USE_INNER | CALL_TO_STRING) != 0 {
        let subject = if flags & USE_INNER == 0 { value } else { (&source.object).into() };
        cache(engine, this)?.string = Some(engine.to_string(&subject)?);
    }
    source.next(engine)
}

pub(crate) fn has_next(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    source_is_valid(engine, this)
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let outer = outer(engine, this)?;
    let (key, value) = outer.entry.clone().unwrap_or((Value::NULL, Value::NULL));
    match outer.cache.flags & STRING_FLAGS {
        0 => {
            let complaint = " does not fetch string value (see CachingIterator::__construct)";
            Err(engine.throw("BadMethodCallException", text![this.class(), complaint]))
        }
        USE_KEY => engine.to_string(&key),
        USE_CURRENT => engine.to_string(&value),
        _ => Ok(outer.cache.string.clone().unwrap_or_default()),
    }
}

pub(crate) fn get_flags(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(cache(engine, this)?.flags)
}

pub(crate) fn set_flags(engine: &mut Engine, this: &Object, flags: i64) -> PhpResult<()> {
    let (flags, cache) = (check_flags(engine, flags, 1)?, cache(engine, this)?);
    for (flag, name) in [(CALL_TO_STRING, "CALL_TO_STRING"), (USE_INNER, "TOSTRING_USE_INNER")] {
        if cache.flags & !flags & flag != 0 {
            return Err(engine.throw("InvalidArgumentException", text!["Unsetting flag ", name, " is not possible"]));
        }
    }
    if flags & !cache.flags & FULL_CACHE != 0 {
        cache.seen = Array::new();
    }
    cache.flags = flags;
    Ok(())
}

fn seen<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut Array> {
    if cache(engine, this)?.flags & FULL_CACHE == 0 {
        let complaint = " does not use a full cache (see CachingIterator::__construct)";
        return Err(engine.throw("BadMethodCallException", text![this.class(), complaint]));
    }
    Ok(&mut cache(engine, this)?.seen)
}

fn key_argument(engine: &mut Engine, key: &Value) -> PhpResult<Str> {
    if key.is_null() {
        let complaint = b"Passing null to parameter #1 ($key) of type string is deprecated";
        return engine.raise_in_function(opline_runtime::Level::DEPRECATED, b"", complaint).map(|()| Str::empty());
    }
    let coerced = key
        .as_string()
        .map_or_else(|| engine.coerce_scalar(TypeMask::STRING, key, false), |key| Ok(Some(key.into())))?;
    coerced.and_then(|key| key.into_string().ok()).ok_or_else(|| engine.argument_type_mismatch(1, "string", key))
}

pub(crate) fn offset_get(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<Value> {
    let key = key_argument(engine, key)?;
    match seen(engine, this)?.get(Key::normalized(&key)) {
        Some(value) => Ok(value.dereferenced()),
        None => engine.undefined_key(Key::String(&key)).map(Value::from),
    }
}

pub(crate) fn offset_set(engine: &mut Engine, this: &Object, key: &Value, value: &Value) -> PhpResult<()> {
    let key = key_argument(engine, key)?;
    seen(engine, this).map(|seen| seen.set(Key::normalized(&key), value))
}

pub(crate) fn offset_unset(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<()> {
    let key = key_argument(engine, key)?;
    seen(engine, this).map(|seen| drop(seen.remove(Key::normalized(&key))))
}

pub(crate) fn offset_exists(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<bool> {
    let key = key_argument(engine, key)?;
    Ok(seen(engine, this)?.get(Key::normalized(&key)).is_some_and(|value| !value.is_null()))
}

pub(crate) fn get_cache(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    seen(engine, this).cloned()
}

pub(crate) fn count(engine: &mut Engine, this: &Object) -> PhpResult<usize> {
    Ok(seen(engine, this)?.len())
}

pub(crate) fn has_children(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(cache(engine, this)?.children.is_some())
}

pub(crate) fn get_children(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    Ok(cache(engine, this)?.children.clone())
}
