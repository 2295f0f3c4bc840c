//! `SplDoublyLinkedList`, `SplQueue` and `SplStack`, on a ring buffer.

use std::cell::Cell;
use std::collections::VecDeque;

use opline_ext_core::{Failure, serialize_parts};
use opline_runtime::{Array, Class, Edges, Engine, Handlers, Iteration, Object, Payload, PhpResult, TypeMask};
use opline_runtime::{Value, text};

use crate::support::{array_at, debug_fields, has_plain_walk, ill_typed_data, read_serialized, restore_properties};
use crate::support::{refuse_walk_by_reference, state};

const DELETES: i64 = 1;
const LAST_FIRST: i64 = 2;
const FIXED_DIRECTION: i64 = 4;

pub(crate) const SPL_DOUBLY_LINKED_LIST_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| create(engine, class, 0)),
    clone: Some(|engine, source, copy| {
        let source = list(engine, source);
        let mut copied = List { elements: source.elements.clone(), ..*source };
        copied.cursor = copied.start(0);
        *list(engine, copy) = copied;
        Ok(())
    }),
    iterate: Some(|engine, this, by_reference| {
        refuse_walk_by_reference(engine, by_reference)?;
        let flags = list(engine, this).flags;
        Ok(has_plain_walk(this).then(|| Box::new(Walk { list: this.clone(), flags, cursor: Cell::default() }) as _))
    }),
    ..Handlers::ORDINARY
};
pub(crate) const SPL_QUEUE_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| create(engine, class, FIXED_DIRECTION)),
    ..SPL_DOUBLY_LINKED_LIST_HANDLERS
};
pub(crate) const SPL_STACK_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| create(engine, class, FIXED_DIRECTION | LAST_FIRST)),
    ..SPL_DOUBLY_LINKED_LIST_HANDLERS
};

fn create(engine: &mut Engine, class: &'static Class, flags: i64) -> PhpResult<Object> {
    engine.allocate_object_with(class, List { flags, ..List::default() })
}

#[derive(Default)]
struct List {
    /// Each has a serial number, by which a cursor finds it after its neighbours have come or gone.
    elements: VecDeque<(u64, Value)>,
    last_serial: u64,
    /// A walk goes on from an element that was unset, but not from one that was popped or shifted.
    last_unset: u64,
    flags: i64,
    cursor: Cursor,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    /// Zero past the end.
    serial: u64,
    /// Where the element was last seen.
    index: usize,
    key: i64,
}

impl Payload for List {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.elements.iter().for_each(|(_, value)| edges.value(value));
    }
}

impl List {
    fn element(&mut self, value: &Value) -> (u64, Value) {
        self.last_serial += 1;
        (self.last_serial, value.clone())
    }

    fn cursor_at(&self, index: usize, key: i64) -> Cursor {
        Cursor { serial: self.elements.get(index).map_or(0, |element| element.0), index, key }
    }

    fn start(&self, flags: i64) -> Cursor {
        let index = if flags & LAST_FIRST == 0 { 0 } else { self.elements.len() as i64 - 1 };
        self.cursor_at(index as usize, index)
    }

    fn find(&self, cursor: Cursor) -> Option<usize> {
        let reach = if cursor.serial == 0 { 0 } else { self.elements.len().max(cursor.index + 1) };
        let nearest_first = (0..reach).flat_map(|step| [cursor.index + step, cursor.index.wrapping_sub(step)]);
        nearest_first.into_iter().find(|&index| self.elements.get(index).is_some_and(|found| found.0 == cursor.serial))
    }

    fn value(&self, cursor: Cursor) -> Value {
        self.find(cursor).map(|index| self.elements[index].1.dereferenced()).into()
    }

    fn advance(&mut self, cursor: Cursor, flags: i64) -> Cursor {
        if cursor.serial == 0 {
            return cursor;
        }
        let is_backwards = flags & LAST_FIRST != 0;
        let index = match self.find(cursor) {
            Some(index) if is_backwards => index.wrapping_sub(1),
            Some(index) => index + 1,
            None if cursor.serial == self.last_unset => cursor.index.wrapping_sub(is_backwards.into()),
            None => usize::MAX,
        };
        let step = if is_backwards { -1 } else { i64::from(flags & DELETES == 0) };
        let next = self.cursor_at(index, cursor.key + step);
        if flags & DELETES != 0 {
            drop(if is_backwards { self.elements.pop_back() } else { self.elements.pop_front() });
        }
        next
    }

    fn values(&self) -> Array {
        self.elements.iter().map(|(_, value)| value).collect()
    }

    /// Offsets count from the end that iteration starts at.
    fn index_of(&self, offset: i64) -> Option<usize> {
        let offset = usize::try_from(offset).ok().filter(|&offset| offset < self.elements.len())?;
        Some(if self.flags & LAST_FIRST == 0 { offset } else { self.elements.len() - 1 - offset })
    }
}

fn list<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut List {
    state(engine, this)
}

struct Walk {
    list: Object,
    flags: i64,
    cursor: Cell<Cursor>,
}

impl Iteration for Walk {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        self.cursor.set(list(engine, &self.list).start(self.flags));
        Ok(())
    }

    fn valid(&self, _: &mut Engine) -> PhpResult<bool> {
        Ok(self.cursor.get().serial != 0)
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        Ok(list(engine, &self.list).value(self.cursor.get()))
    }

    fn key(&self, _: &mut Engine) -> PhpResult<Value> {
        Ok(self.cursor.get().key.into())
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        self.cursor.set(list(engine, &self.list).advance(self.cursor.get(), self.flags));
        Ok(())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.list);
    }
}

fn offset(engine: &mut Engine, index: &Value) -> PhpResult<i64> {
    if let Some(offset) = index.as_int() {
        return Ok(offset);
    }
    let coerced = engine.coerce_scalar(TypeMask::INT, index, false)?.and_then(|value| value.as_int());
    coerced.ok_or_else(|| engine.argument_type_mismatch(1, "int", index))
}

fn existing_index(engine: &mut Engine, this: &Object, index: &Value) -> PhpResult<usize> {
    let offset = offset(engine, index)?;
    list(engine, this)
        .index_of(offset)
        .ok_or_else(|| engine.argument_error("OutOfRangeException", 1, "is out of range"))
}

/// Checks the limit before the buffer doubles.
fn with_room<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut List> {
    let elements = &list(engine, this).elements;
    if elements.len() == elements.capacity() {
        let bytes = elements.len() * 2 * size_of::<(u64, Value)>();
        engine.reserve_memory(bytes)?;
    }
    Ok(list(engine, this))
}

fn end_value(engine: &mut Engine, element: Option<(u64, Value)>, action: &str) -> PhpResult<Value> {
    let complaint = || text!["Can't ", action, " an empty datastructure"];
    element.map(|(_, value)| value.into_dereferenced()).ok_or_else(|| engine.throw("RuntimeException", complaint()))
}

pub(crate) fn add(engine: &mut Engine, this: &Object, index: i64, value: &Value) -> PhpResult<()> {
    if index == count(engine, this) as i64 {
        return push(engine, this, value);
    }
    let index = existing_index(engine, this, &index.into())?;
    let list = with_room(engine, this)?;
    let element = list.element(value);
    list.elements.insert(index, element);
    Ok(())
}

pub(crate) fn push(engine: &mut Engine, this: &Object, value: &Value) -> PhpResult<()> {
    let list = with_room(engine, this)?;
    let element = list.element(value);
    list.elements.push_back(element);
    Ok(())
}

pub(crate) fn unshift(engine: &mut Engine, this: &Object, value: &Value) -> PhpResult<()> {
    let list = with_room(engine, this)?;
    let element = list.element(value);
    list.elements.push_front(element);
    Ok(())
}

pub(crate) fn pop(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let element = list(engine, this).elements.pop_back();
    end_value(engine, element, "pop from")
}

pub(crate) fn shift(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let element = list(engine, this).elements.pop_front();
    end_value(engine, element, "shift from")
}

pub(crate) fn top(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let element = list(engine, this).elements.back().cloned();
    end_value(engine, element, "peek at")
}

pub(crate) fn bottom(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let element = list(engine, this).elements.front().cloned();
    end_value(engine, element, "peek at")
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> Array {
    let list = list(engine, this);
    let fields = [("flags", list.flags.into()), ("dllist", list.values().into())];
    debug_fields(engine, this, "SplDoublyLinkedList", &fields)
}

pub(crate) fn count(engine: &mut Engine, this: &Object) -> usize {
    list(engine, this).elements.len()
}

pub(crate) fn is_empty(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    if !crate::support::overrides(this, "count") {
        return Ok(count(engine, this) == 0);
    }
    let count = engine.call_method_named(this, "count", [])?;
    Ok(engine.to_int(&count)? == 0)
}

pub(crate) fn set_iterator_mode(engine: &mut Engine, this: &Object, mode: i64) -> PhpResult<i64> {
    let list = list(engine, this);
    if list.flags & FIXED_DIRECTION != 0 && (list.flags ^ mode) & LAST_FIRST != 0 {
        return Err(
            engine.throw("RuntimeException", "Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen")
        );
    }
    list.flags = mode & (DELETES | LAST_FIRST) | list.flags & FIXED_DIRECTION;
    Ok(list.flags)
}

pub(crate) fn get_iterator_mode(engine: &mut Engine, this: &Object) -> i64 {
    list(engine, this).flags
}

pub(crate) fn offset_exists(engine: &mut Engine, this: &Object, index: &Value) -> PhpResult<bool> {
    let offset = offset(engine, index)?;
    Ok(list(engine, this).index_of(offset).is_some())
}

pub(crate) fn offset_get(engine: &mut Engine, this: &Object, index: &Value) -> PhpResult<Value> {
    let index = existing_index(engine, this, index)?;
    Ok(list(engine, this).elements[index].1.dereferenced())
}

pub(crate) fn offset_set(engine: &mut Engine, this: &Object, index: &Value, value: &Value) -> PhpResult<()> {
    if index.is_null() {
        return push(engine, this, value);
    }
    let index = existing_index(engine, this, index)?;
    list(engine, this).elements[index].1 = value.clone();
    Ok(())
}

pub(crate) fn offset_unset(engine: &mut Engine, this: &Object, index: &Value) -> PhpResult<()> {
    let index = existing_index(engine, this, index)?;
    let list = list(engine, this);
    list.last_unset = list.elements.remove(index).map_or(0, |element| element.0);
    if list.cursor.serial == list.last_unset {
        list.cursor.serial = 0;
    }
    Ok(())
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) {
    let list = list(engine, this);
    list.cursor = list.start(list.flags);
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> Value {
    let list = list(engine, this);
    list.value(list.cursor)
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> i64 {
    list(engine, this).cursor.key
}

pub(crate) fn prev(engine: &mut Engine, this: &Object) {
    let list = list(engine, this);
    list.cursor = list.advance(list.cursor, list.flags ^ LAST_FIRST);
}

pub(crate) fn next(engine: &mut Engine, this: &Object) {
    let list = list(engine, this);
    list.cursor = list.advance(list.cursor, list.flags);
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> bool {
    list(engine, this).cursor.serial != 0
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    let list = list(engine, this);
    let elements = list.elements.iter().map(|(_, value)| (":", value.clone()));
    let parts: Vec<_> = [("", list.flags.into())].into_iter().chain(elements).collect();
    serialize_parts(engine, &parts)
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &[u8]) -> PhpResult<()> {
    if !data.is_empty() {
        list(engine, this).elements.clear();
    }
    read_serialized(engine, data, &mut |engine, reader| {
        list(engine, this).flags = reader.value(engine)?.plain().as_int().ok_or(Failure::Malformed)?;
        while reader.position < data.len() {
            reader.expect(b":")?;
            let value = reader.value(engine)?;
            push(engine, this, &value)?;
        }
        Ok(())
    })
}

pub(crate) fn spl_doubly_linked_list_magic_serialize(engine: &mut Engine, this: &Object) -> Array {
    let (properties, list) = (engine.stored_properties(this), list(engine, this));
    [Value::from(list.flags), list.values().into(), properties.into()].into_iter().collect()
}

pub(crate) fn spl_doubly_linked_list_magic_unserialize(
    engine: &mut Engine,
    this: &Object,
    data: &Array,
) -> PhpResult<()> {
    let (Some(flags), Some(values), Some(properties)) =
        (data.get(0).and_then(Value::as_int), array_at(data, 1), array_at(data, 2))
    else {
        return Err(ill_typed_data(engine));
    };
    list(engine, this).flags = flags;
    values.values().try_for_each(|value| push(engine, this, &value.copy_element()))?;
    restore_properties(engine, this, &properties)
}
