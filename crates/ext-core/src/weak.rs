//! `WeakReference` and `WeakMap`.

use std::rc::Rc;

use foldhash::HashMap;
use opline_runtime::access::{Presence, ReadMode};
use opline_runtime::heap::{ArrayCursor, Weak, WeakTable, live_object};
use opline_runtime::{Edges, Engine, Handlers, Iteration, Key, Object, ObjectExt, Payload, PhpResult, Purpose};
use opline_runtime::{Value, text};

pub(crate) const WEAK_REFERENCE_HANDLERS: Handlers = Handlers {
    properties: Some(|engine, this, purpose| {
        Ok((purpose == Purpose::Debug).then(|| crate::record([("object", weak_reference_get(engine, this).into())])))
    }),
    ..Handlers::OPAQUE
};

struct Referent(Weak);

impl Payload for Referent {}

/// By the id of its referent, each object's one `WeakReference`. An entry may be stale.
#[derive(Default)]
struct WeakReferences(HashMap<u32, Weak>);

pub(crate) fn weak_reference_construct(engine: &mut Engine) -> PhpResult<()> {
    Err(engine.error("Direct instantiation of WeakReference is not allowed, use WeakReference::create instead"))
}

pub(crate) fn weak_reference_create(engine: &mut Engine, object: &Object) -> PhpResult<Object> {
    let known = engine.state::<WeakReferences>().0.get(&object.id()).and_then(Weak::upgrade);
    if let Some(known) = known.filter(|known| weak_reference_get(engine, known).is_some()) {
        return Ok(known);
    }
    let class = engine.builtin_class("WeakReference")?;
    let reference = engine.allocate_object_with(class, Referent(object.downgrade()))?;
    engine.state::<WeakReferences>().0.insert(object.id(), reference.downgrade());
    Ok(reference)
}

pub(crate) fn weak_reference_get(engine: &Engine, this: &Object) -> Option<Object> {
    this.payload::<Referent>(engine)?.0.upgrade()
}

pub(crate) const WEAK_MAP_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| {
        let table = Table::default();
        engine.allocate_object_with(class, Entries(table.clone())).inspect(|map| map.own_weak_table(&table))
    }),
    clone: Some(|engine, source, copy| {
        let (source, copy) = (entries_of(engine, source), entries_of(engine, copy));
        pairs(&source).into_iter().for_each(|(key, value)| insert(&copy, &key, value));
        Ok(())
    }),
    is_cloneable: true,
    read_dimension: Some(|engine, this, key, mode| read(engine, this, key, mode).map(Some)),
    write_dimension: Some(|engine, this, key, value| {
        let key = key_object(engine, key)?;
        insert(&entries_of(engine, this), key, value.clone());
        Ok(Some(()))
    }),
    has_dimension: Some(|engine, this, key, presence| has(engine, this, key, presence).map(Some)),
    properties: Some(|engine, this, purpose| {
        let describe = |(key, value): (Object, Value)| crate::record([("key", key.into()), ("value", value)]);
        Ok((purpose == Purpose::Debug).then(|| pairs(&entries_of(engine, this)).into_iter().map(describe).collect()))
    }),
    iterate: Some(|engine, this, by_reference| Ok(Some(walk(engine, this, by_reference)))),
    ..Handlers::OPAQUE
};

/// Values by the id of their key. A key removes its entry when it is freed, which can happen inside any drop, so no
/// value is dropped while the table is borrowed.
type Table = WeakTable;
struct Entries(Table);

impl Payload for Entries {}

impl Drop for Entries {
    fn drop(&mut self) {
        let entries = self.0.take();
        entries.iter().filter_map(|(key, _)| key_at(key)).for_each(|key| {
            key.cancel_on_free(Rc::as_ptr(&self.0) as usize);
            Value::from(key).unpin();
        });
    }
}

fn entries_of(engine: &Engine, this: &Object) -> Table {
    this.payload::<Entries>(engine).map(|entries| entries.0.clone()).unwrap_or_default()
}

fn key_at(key: Key<'_>) -> Option<Object> {
    live_object(key.to_value().as_int()? as u32)
}

fn pairs(table: &Table) -> Vec<(Object, Value)> {
    table.borrow().iter().filter_map(|(key, value)| Some((key_at(key)?, value.copy_element()))).collect()
}

fn insert(table: &Table, key: &Object, value: Value) {
    let id = i64::from(key.id());
    if table.borrow().get(id).is_none() {
        let watcher = Rc::downgrade(table);
        let remove = move || drop(watcher.upgrade().and_then(|table| table.borrow_mut().remove(id)));
        key.on_free(Rc::as_ptr(table) as usize, Box::new(remove));
    }
    let earlier = table.borrow_mut().entry(id).replace(value);
    drop(earlier);
}

fn key_object<'a>(engine: &mut Engine, key: Option<&'a Value>) -> PhpResult<&'a Object> {
    let key = key.ok_or_else(|| engine.error("Cannot append to WeakMap"))?;
    key.as_object().ok_or_else(|| engine.type_error("WeakMap key must be an object"))
}

fn read(engine: &mut Engine, this: &Object, key: Option<&Value>, mode: ReadMode) -> PhpResult<Value> {
    let (key, table) = (key_object(engine, key)?, entries_of(engine, this));
    let found = table.borrow_mut().get_mut(i64::from(key.id())).map(|value| lend(value, mode.writes()));
    match found {
        None if mode != ReadMode::Quiet => {
            Err(engine.error(text!["Object ", key.class(), "#", key.id(), " not contained in WeakMap"]))
        }
        found => Ok(found.into()),
    }
}

fn lend(value: &mut Value, by_reference: bool) -> Value {
    if by_reference { value.make_reference().into() } else { value.dereferenced() }
}

fn has(engine: &mut Engine, this: &Object, key: &Value, presence: Presence) -> PhpResult<bool> {
    let value = read(engine, this, Some(key), ReadMode::Quiet)?;
    presence.holds_for(engine, &value)
}

pub(crate) fn weak_map_offset_get(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<Value> {
    read(engine, this, Some(key), ReadMode::Normal)
}

pub(crate) fn weak_map_offset_set(engine: &mut Engine, this: &Object, key: &Value, value: &Value) -> PhpResult<()> {
    key_object(engine, Some(key)).map(|key| insert(&entries_of(engine, this), key, value.clone()))
}

pub(crate) fn weak_map_offset_exists(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<bool> {
    has(engine, this, key, Presence::NotNull)
}

pub(crate) fn weak_map_offset_unset(engine: &mut Engine, this: &Object, key: &Value) -> PhpResult<()> {
    let (key, table) = (key_object(engine, Some(key))?, entries_of(engine, this));
    key.cancel_on_free(Rc::as_ptr(&table) as usize);
    let removed = table.borrow_mut().remove(i64::from(key.id()));
    drop(removed);
    Ok(())
}

pub(crate) fn weak_map_count(engine: &Engine, this: &Object) -> usize {
    entries_of(engine, this).borrow().len()
}

pub(crate) fn weak_map_get_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let iteration = walk(engine, this, false);
    crate::new_internal_iterator(engine, iteration)
}

struct Walk {
    map: Object,
    table: Table,
    cursor: ArrayCursor,
    by_reference: bool,
}

fn walk(engine: &Engine, this: &Object, by_reference: bool) -> Box<dyn Iteration> {
    let table = entries_of(engine, this);
    let cursor = ArrayCursor::new(&table.borrow(), 0);
    Box::new(Walk { map: this.clone(), table, cursor, by_reference })
}

impl Walk {
    fn position(&self) -> Option<u32> {
        let entries = self.table.borrow();
        entries.seek(self.cursor.get(&entries))
    }
}

impl Iteration for Walk {
    fn rewind(&self, _: &mut Engine) -> PhpResult<()> {
        self.cursor.set(&self.table.borrow(), 0);
        Ok(())
    }

    fn valid(&self, _: &mut Engine) -> PhpResult<bool> {
        Ok(self.position().is_some())
    }

    fn current(&self, _: &mut Engine) -> PhpResult<Value> {
        Ok(self
            .position()
            .and_then(|at| Some(lend(self.table.borrow_mut().value_at_mut(at)?, self.by_reference)))
            .into())
    }

    fn key(&self, _: &mut Engine) -> PhpResult<Value> {
        Ok(self.position().and_then(|at| key_at(self.table.borrow().entry_at(at)?.0)).into())
    }

    fn next(&self, _: &mut Engine) -> PhpResult<()> {
        self.position().inspect(|at| self.cursor.set(&self.table.borrow(), at + 1));
        Ok(())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.map);
    }
}
