//! The position of an `ArrayIterator`.

use opline_runtime::heap::ArrayCursor;
use opline_runtime::{Array, Edges, Engine, Iteration, Key, Object, ObjectExt, PhpResult, Value, text};

use super::elements::change;
use super::{Backing, backing, contents, is_hidden, store};
use crate::support::has_plain_walk;

const CHILD_ARRAYS_ONLY: i64 = 4;

/// The elements, and the position of the current one.
fn locate(engine: &mut Engine, this: &Object) -> (Array, Option<u32>) {
    let elements = contents(engine, this);
    // Declared properties are listed afresh each time, so no cursor can follow them.
    let from = match backing(engine, this) {
        Backing::Array(_) => store(engine, this).cursor.as_ref().map_or(0, |cursor| cursor.get(&elements)),
        Backing::Properties(_) => store(engine, this).position,
    };
    let mut positions = std::iter::successors(elements.seek(from), |position| elements.seek(position + 1));
    let position = positions.find(|&at| elements.entry_at(at).is_some_and(|(key, _)| !is_hidden(engine, this, key)));
    (elements, position)
}

fn current_entry<R>(engine: &mut Engine, this: &Object, take: fn(Key<'_>, &Value) -> R) -> Option<R> {
    let (elements, position) = locate(engine, this);
    elements.entry_at(position?).map(|(key, value)| take(key, value))
}

pub(crate) fn array_iterator_rewind(engine: &mut Engine, this: &Object) {
    let store = store(engine, this);
    (store.cursor, store.position) = (None, 0);
}

pub(crate) fn array_iterator_current(engine: &mut Engine, this: &Object) -> Option<Value> {
    current_entry(engine, this, |_, value| value.dereferenced())
}

pub(crate) fn array_iterator_key(engine: &mut Engine, this: &Object) -> Option<Value> {
    current_entry(engine, this, |key, _| key.to_value())
}

pub(crate) fn array_iterator_next(engine: &mut Engine, this: &Object) {
    if let (elements, Some(position)) = locate(engine, this) {
        store(engine, this).position = position + 1;
        store(engine, this).cursor.get_or_insert_with(|| ArrayCursor::new(&elements, 0)).set(&elements, position + 1);
    }
}

pub(crate) fn array_iterator_valid(engine: &mut Engine, this: &Object) -> bool {
    locate(engine, this).1.is_some()
}

pub(crate) fn array_iterator_seek(engine: &mut Engine, this: &Object, offset: i64) -> PhpResult<()> {
    if offset >= 0 {
        array_iterator_rewind(engine, this);
        (0..offset.min(contents(engine, this).len() as i64)).for_each(|_| array_iterator_next(engine, this));
        if array_iterator_valid(engine, this) {
            return Ok(());
        }
    }
    Err(engine.throw("OutOfBoundsException", text!["Seek position ", offset, " is out of range"]))
}

pub(super) fn iterate(_: &mut Engine, this: &Object, by_reference: bool) -> PhpResult<Option<Box<dyn Iteration>>> {
    let is_plain = has_plain_walk(this);
    Ok(is_plain.then(|| Box::new(Walk { iterator: this.clone(), by_reference }) as _))
}

struct Walk {
    iterator: Object,
    by_reference: bool,
}

impl Iteration for Walk {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        array_iterator_rewind(engine, &self.iterator);
        Ok(())
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        Ok(array_iterator_valid(engine, &self.iterator))
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        if !self.by_reference {
            return Ok(array_iterator_current(engine, &self.iterator).into());
        }
        let key = self.key(engine)?;
        let key = super::elements::as_key(&key);
        change(engine, &self.iterator, key, |array| array.entry(key).make_reference().into())
    }

    fn key(&self, engine: &mut Engine) -> PhpResult<Value> {
        Ok(array_iterator_key(engine, &self.iterator).into())
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        array_iterator_next(engine, &self.iterator);
        Ok(())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.iterator);
    }
}

pub(crate) fn recursive_array_iterator_has_children(engine: &mut Engine, this: &Object) -> bool {
    let takes_objects = store(engine, this).flags & CHILD_ARRAYS_ONLY == 0;
    array_iterator_current(engine, this)
        .is_some_and(|value| value.as_array().is_some() || takes_objects && value.as_object().is_some())
}

pub(crate) fn recursive_array_iterator_get_children(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    let (Some(value), flags) = (array_iterator_current(engine, this), store(engine, this).flags) else {
        return Ok(None);
    };
    match value.as_object() {
        Some(_) if flags & CHILD_ARRAYS_ONLY != 0 => Ok(None),
        Some(object) if object.class().is_a(this.class()) => Ok(Some(object.clone())),
        _ => crate::support::new_object(engine, this.class(), &mut [value, flags.into()]).map(Some),
    }
}
