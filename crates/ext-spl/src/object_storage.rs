//! `SplObjectStorage`.

use opline_ext_core::{Failure, serialize_parts};
use opline_runtime::access::{Presence, ReadMode};
use opline_runtime::heap::ArrayCursor;
use opline_runtime::{
    Array, Edges, Engine, Handlers, Key, Object, ObjectExt, Payload, PhpResult, Value, text, type_name,
};

use crate::support::{Steps, array_at, debug_fields, ill_typed_data, overrides, read_serialized};
use crate::support::{record, restore_properties, state};

pub(crate) const SPL_OBJECT_STORAGE_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Storage::default())),
    clone: Some(|engine, source, copy| add_all(engine, copy, source).map(drop)),
    compare: Some(|engine, left, right| {
        let contents = |value: &Value| {
            let storage = value.as_object()?.payload::<Storage>(engine)?;
            let mut contents = Array::new();
            storage.objects.iter().for_each(|(key, _)| contents.set(key, storage.info(key)));
            Some(contents)
        };
        let Some((left, right)) = contents(left).zip(contents(right)) else { return Ok(None) };
        Ok(engine.compare_arrays(&left, &right)?.is_ne().then_some(std::cmp::Ordering::Greater))
    }),
    read_dimension: Some(|engine, this, key, mode| match direct_key(this, key) {
        Some(object) if mode == ReadMode::Quiet => Ok(Some(storage(engine, this).info(Key::Int(object.id().into())))),
        _ => Ok(None),
    }),
    has_dimension: Some(|engine, this, key, presence| {
        let Some(key) = direct_key(this, Some(key)).map(|object| Key::Int(object.id().into())) else { return Ok(None) };
        if presence == Presence::Truthy {
            let info = storage(engine, this).info(key);
            return engine.to_bool(&info).map(Some);
        }
        Ok(Some(storage(engine, this).objects.get(key).is_some()))
    }),
    iterate: Some(|engine, this, by_reference| STEPS.walk(engine, this, by_reference)),
    ..Handlers::ORDINARY
};

static STEPS: Steps = Steps {
    rewind: |engine, this| {
        storage(engine, this).rewind();
        Ok(())
    },
    valid: |engine, this| Ok(valid(engine, this)),
    current,
    key: |engine, this| Ok(key(engine, this).into()),
    next: |engine, this| {
        storage(engine, this).advance();
        Ok(())
    },
};

fn direct_key<'a>(this: &Object, key: Option<&'a Value>) -> Option<&'a Object> {
    key?.as_object().filter(|_| !["gethash", "offsetget", "offsetexists"].iter().any(|name| overrides(this, name)))
}

/// Both arrays are keyed by object id, or by what `getHash` returns.
#[derive(Default)]
pub(crate) struct Storage {
    objects: Array,
    /// Null is left out.
    infos: Array,
    cursor: Option<ArrayCursor>,
    index: i64,
}

impl Payload for Storage {
    fn edges(&self, edges: &mut Edges<'_>) {
        edges.array(&self.objects);
        edges.array(&self.infos);
    }
}

impl Storage {
    fn info(&self, key: Key<'_>) -> Value {
        self.infos.get(key).map(Value::dereferenced).into()
    }

    fn set_info(&mut self, key: Key<'_>, info: &Value) {
        if info.is_null() { drop(self.infos.remove(key)) } else { self.infos.set(key, info) }
    }

    fn position(&self) -> Option<u32> {
        self.objects.seek(self.cursor.as_ref().map_or(0, |cursor| cursor.get(&self.objects)))
    }

    fn rewind(&mut self) {
        (self.cursor, self.index) = (None, 0);
    }

    fn advance(&mut self) {
        if let Some(position) = self.position() {
            self.cursor.get_or_insert_with(|| ArrayCursor::new(&self.objects, 0)).set(&self.objects, position + 1);
        }
        self.index += 1;
    }
}

fn storage<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Storage {
    state(engine, this)
}

/// Each object with its info, as they are now.
pub(crate) fn entries(engine: &mut Engine, this: &Object) -> Vec<(Object, Value)> {
    let storage = storage(engine, this);
    storage.objects.iter().filter_map(|(key, object)| Some((object.as_object()?.clone(), storage.info(key)))).collect()
}

fn with_key<R>(
    engine: &mut Engine,
    this: &Object,
    object: &Object,
    action: impl FnOnce(&mut Storage, Key<'_>) -> R,
) -> PhpResult<R> {
    if !overrides(this, "gethash") || !engine.is_instance(this, "SplObjectStorage") {
        return Ok(action(storage(engine, this), Key::Int(object.id().into())));
    }
    let hash = engine.call_method_named(this, "getHash", [object.into()])?;
    let Some(hash) = hash.as_string() else {
        let complaint = "::getHash(): Return value must be of type string, ";
        return Err(engine.type_error(text![this.class(), complaint, type_name(&hash), " returned"]));
    };
    Ok(action(storage(engine, this), Key::String(hash)))
}

fn object_argument<'a>(engine: &mut Engine, value: &'a Value) -> PhpResult<&'a Object> {
    value.as_object().ok_or_else(|| engine.argument_type_mismatch(1, "object", value))
}

pub(crate) fn insert(engine: &mut Engine, this: &Object, object: &Object, info: &Value) -> PhpResult<()> {
    with_key(engine, this, object, |storage, key| {
        let cell = storage.objects.entry(key);
        if cell.is_null() {
            *cell = object.into();
        }
        storage.set_info(key, info);
    })
}

pub(crate) fn remove(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<()> {
    with_key(engine, this, object, |storage, key| {
        drop((storage.objects.remove(key), storage.infos.remove(key)));
        storage.rewind();
    })
}

pub(crate) fn holds(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<bool> {
    with_key(engine, this, object, |storage, key| storage.objects.get(key).is_some())
}

pub(crate) fn size(engine: &mut Engine, this: &Object) -> usize {
    storage(engine, this).objects.len()
}

pub(crate) fn offset_set(engine: &mut Engine, this: &Object, object: &Value, info: &Value) -> PhpResult<()> {
    object_argument(engine, object).and_then(|object| insert(engine, this, object, info))
}

pub(crate) fn offset_unset(engine: &mut Engine, this: &Object, object: &Value) -> PhpResult<()> {
    object_argument(engine, object).and_then(|object| remove(engine, this, object))
}

pub(crate) fn offset_exists(engine: &mut Engine, this: &Object, object: &Value) -> PhpResult<bool> {
    object_argument(engine, object).and_then(|object| holds(engine, this, object))
}

pub(crate) fn offset_get(engine: &mut Engine, this: &Object, object: &Value) -> PhpResult<Value> {
    let object = object_argument(engine, object)?;
    with_key(engine, this, object, |storage, key| storage.objects.get(key).map(|_| storage.info(key)))?
        .ok_or_else(|| engine.throw("UnexpectedValueException", "Object not found"))
}

pub(crate) fn get_hash(engine: &mut Engine, object: &Object) -> PhpResult<Value> {
    engine.call_builtin_named("spl_object_hash", &mut [object.into()])
}

pub(crate) fn add_all(engine: &mut Engine, this: &Object, other: &Object) -> PhpResult<usize> {
    entries(engine, other).iter().try_for_each(|(object, info)| insert(engine, this, object, info))?;
    storage(engine, this).index = 0;
    Ok(size(engine, this))
}

pub(crate) fn remove_all(engine: &mut Engine, this: &Object, other: &Object) -> PhpResult<usize> {
    entries(engine, other).iter().try_for_each(|(object, _)| remove(engine, this, object))?;
    rewind(engine, this);
    Ok(size(engine, this))
}

pub(crate) fn remove_all_except(engine: &mut Engine, this: &Object, other: &Object) -> PhpResult<usize> {
    for (object, _) in entries(engine, this) {
        if !holds(engine, other, &object)? {
            remove(engine, this, &object)?;
        }
    }
    rewind(engine, this);
    Ok(size(engine, this))
}

pub(crate) fn get_info(engine: &mut Engine, this: &Object) -> Option<Value> {
    let storage = storage(engine, this);
    Some(storage.info(storage.objects.entry_at(storage.position()?)?.0))
}

pub(crate) fn set_info(engine: &mut Engine, this: &Object, info: &Value) {
    let storage = storage(engine, this);
    if let Some(key) = storage.position().and_then(|at| storage.objects.entry_at(at)).map(|(key, _)| key.to_value()) {
        storage.set_info(crate::array_object::elements::as_key(&key), info);
    }
}

pub(crate) fn count(engine: &mut Engine, this: &Object, _mode: i64) -> usize {
    size(engine, this)
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) {
    storage(engine, this).rewind();
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> bool {
    storage(engine, this).position().is_some()
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> i64 {
    storage(engine, this).index
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let storage = storage(engine, this);
    let object = storage.position().and_then(|at| storage.objects.entry_at(at)).map(|(_, object)| object.clone());
    object.ok_or_else(|| engine.throw("RuntimeException", "Called current() on invalid iterator"))
}

pub(crate) fn next(engine: &mut Engine, this: &Object) {
    storage(engine, this).advance();
}

pub(crate) fn seek(engine: &mut Engine, this: &Object, offset: i64) -> PhpResult<()> {
    if !(0..size(engine, this) as i64).contains(&offset) {
        return Err(engine.throw("OutOfBoundsException", text!["Seek position ", offset, " is out of range"]));
    }
    let storage = storage(engine, this);
    if offset < storage.index {
        storage.rewind();
    }
    (storage.index..offset).for_each(|_| storage.advance());
    Ok(())
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    let mut parts = vec![("x:", size(engine, this).into())];
    for (object, info) in entries(engine, this) {
        parts.extend([(if parts.len() == 1 { "" } else { ";" }, object.into()), (",", info)]);
    }
    parts.push((if parts.len() == 1 { "m:" } else { ";m:" }, engine.stored_properties(this).into()));
    serialize_parts(engine, &parts)
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &[u8]) -> PhpResult<()> {
    read_serialized(engine, data, &mut |engine, reader| {
        reader.expect(b"x:")?;
        let count = reader.value(engine)?.plain().as_int().filter(|&count| count >= 0).ok_or(Failure::Malformed)?;
        reader.position -= 1;
        for _ in 0..count {
            reader.expect(b";")?;
            if !matches!(data.get(reader.position), Some(b'O' | b'C' | b'r')) {
                return Err(Failure::Malformed);
            }
            let object = reader.value(engine)?.into_dereferenced();
            let info = reader.expect(b",").ok().map(|()| reader.value(engine)).transpose()?;
            insert(engine, this, object.as_object().ok_or(Failure::Malformed)?, &info.unwrap_or(Value::NULL))?;
        }
        reader.expect(b";")?;
        reader.expect(b"m:")?;
        let properties = reader.value(engine)?.into_dereferenced().into_array().map_err(|_| Failure::Malformed)?;
        Ok(restore_properties(engine, this, &properties)?)
    })
}

pub(crate) fn spl_object_storage_magic_serialize(engine: &mut Engine, this: &Object) -> Array {
    let pairs = entries(engine, this).into_iter().flat_map(|(object, info)| [object.into(), info]).collect();
    [pairs, engine.stored_properties(this)].into_iter().collect()
}

pub(crate) fn spl_object_storage_magic_unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    let (pairs, properties) = array_at(data, 0).zip(array_at(data, 1)).ok_or_else(|| ill_typed_data(engine))?;
    if pairs.len() % 2 != 0 {
        return Err(engine.throw("Exception", "Odd number of elements"));
    }
    let mut values = pairs.values().map(Value::dereferenced);
    while let Some((object, info)) = values.next().zip(values.next()) {
        let object = object.as_object().ok_or_else(|| engine.throw("Exception", "Non-object key"))?;
        insert(engine, this, object, &info)?;
    }
    restore_properties(engine, this, &properties)
}

pub(crate) fn spl_object_storage_debug_info(engine: &mut Engine, this: &Object) -> Array {
    let listed: Array = entries(engine, this)
        .into_iter()
        .map(|(object, info)| record([("obj", object.into()), ("inf", info)]))
        .collect();
    debug_fields(engine, this, "SplObjectStorage", &[("storage", listed.into())])
}
