//! `foreach`.
//!
//! Over an array by value, the iterator is the array itself, with its position in the cell's spare word. Over a
//! `Traversable` it is an object, since in PHP that takes an object id too. Anything else is a hidden resource.

use std::cell::{Cell, OnceCell};

use opline_bytecode::{Destination, Operand, Tmp};
use opline_heap::ArrayCursor;
use opline_heap::layout::CELL_SPARE;
use opline_runtime::access::unmangle;
use opline_runtime::{
    Edges, Engine, Iteration, Object, ObjectExt, Payload, PhpResult, Reference, Resource, Value, View, text, value_name,
};

use super::{Executor, Next};
use crate::generator::Generator;

/// # Safety
/// The cell holds an iterator.
#[inline(always)]
pub(crate) unsafe fn walk_position(iterator: *mut Value) -> u32 {
    iterator.byte_add(CELL_SPARE).cast::<u32>().read()
}

/// # Safety
/// The cell holds an iterator.
#[inline(always)]
pub(crate) unsafe fn set_walk_position(iterator: *mut Value, position: u32) {
    iterator.byte_add(CELL_SPARE).cast::<u32>().write(position);
}

pub(crate) struct ObjectWalk {
    iteration: Box<dyn Iteration>,
    /// The subject, if it is a generator that is walked by value. The iteration keeps it alive.
    pub generator: Option<&'static Generator>,
    by_reference: bool,
    pub has_started: Cell<bool>,
}

impl Payload for ObjectWalk {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.iteration.edges(edges);
    }
}

/// A walk by reference follows whatever its subject holds now.
struct HiddenWalk {
    subject: Reference,
    by_reference: bool,
    elements: OnceCell<ArrayCursor>,
    properties: PropertyPosition,
}

/// Among the dynamic properties it is a cursor, since adding one may move the others.
#[derive(Default)]
struct PropertyPosition {
    /// The id of the object that it is in.
    object: Cell<u32>,
    index: Cell<u32>,
    cursor: OnceCell<ArrayCursor>,
}

impl PropertyPosition {
    fn get(&self, engine: &Engine, object: &Object) -> u32 {
        if self.object.replace(object.id()) != object.id() {
            return 0;
        }
        match self.cursor.get().zip(object.dynamic_properties(engine)) {
            Some((cursor, dynamic)) => object.class().instance_properties.len() as u32 + cursor.get(dynamic),
            None => self.index.get(),
        }
    }

    fn set(&self, engine: &Engine, object: &Object, index: u32) {
        self.index.set(index);
        let past_declared = index.checked_sub(object.class().instance_properties.len() as u32);
        if let Some((position, dynamic)) = past_declared.zip(object.dynamic_properties(engine)) {
            self.cursor.get_or_init(|| ArrayCursor::new(dynamic, position)).set(dynamic, position);
        }
    }
}

impl Executor<'_> {
    pub(super) fn iterate_start(&mut self, by_reference: bool, result: Tmp, subject: Operand) -> PhpResult<Next> {
        let subject = if by_reference { self.read_keeping_reference(subject)? } else { self.read(subject)? };
        let hidden = |mut subject: Value| {
            let subject = subject.make_reference().clone();
            let walk = HiddenWalk { subject, by_reference, elements: OnceCell::new(), properties: Default::default() };
            Value::from(Resource::new(0, "foreach", Box::new(walk)))
        };
        let value = subject.dereferenced();
        let iterator = match value.view() {
            View::Array(_) if !by_reference => subject,
            View::Array(_) => hidden(subject),
            View::Object(object) => match self.engine.iterate(object, by_reference)? {
                Some(iteration) => {
                    let is_generator = !by_reference && crate::generator::is_generator(self.engine, object);
                    // SAFETY: it is a generator, and the iteration holds it.
                    let generator = is_generator.then(|| unsafe { Generator::of(object) });
                    let walk = ObjectWalk { iteration, generator, by_reference, has_started: Cell::new(false) };
                    let holder = Object::with_payload(
                        std::ptr::from_ref(self.engine.builtin_class("stdClass")?).cast(),
                        &[],
                        walk,
                    );
                    // SAFETY: the payload was just made, is never borrowed mutably, and the holder outlives the call.
                    unsafe { &*holder.payload_unchecked::<ObjectWalk>() }.iteration.rewind(self.engine)?;
                    holder.into()
                }
                None => hidden(subject),
            },
            _ => self.not_iterable(&value)?.into(),
        };
        self.define(result, iterator);
        // SAFETY: the cell holds the iterator.
        unsafe { set_walk_position(self.result_cell(Some(result)), 0) };
        self.next()
    }

    fn not_iterable(&mut self, subject: &Value) -> PhpResult<()> {
        self.engine.warn(text!["foreach() argument must be of type array|object, ", value_name(subject), " given"])
    }

    /// Tells whether there was another element.
    pub(super) fn iterate_next(
        &mut self,
        iterator: Tmp,
        value: Destination,
        key: Option<Destination>,
    ) -> PhpResult<bool> {
        let Some((found_key, found)) = self.advance(self.result_cell(Some(iterator)), key.is_some())? else {
            return Ok(false);
        };
        match value {
            Destination::Cv(variable) if found.is_reference() => drop(self.cell(variable.0).replace(found)),
            _ => self.deliver(value, found)?,
        }
        key.map_or(Ok(()), |key| self.deliver(key, found_key)).map(|()| true)
    }

    fn deliver(&mut self, destination: Destination, value: Value) -> PhpResult<()> {
        match destination {
            Destination::Cv(variable) => drop(self.assign_variable(variable, value)?),
            Destination::Tmp(temporary) => self.define(temporary, value),
        }
        Ok(())
    }

    /// The next key and value. The value is a reference exactly when the walk is by reference.
    pub(crate) fn advance(&mut self, cell: *mut Value, wants_key: bool) -> PhpResult<Option<(Value, Value)>> {
        // SAFETY: the verifier proved that the cell holds an iterator, which nothing else can reach.
        let (iterator, position) = unsafe { (&*cell, walk_position(cell)) };
        match iterator.view() {
            View::Array(array) => Ok(array.seek(position).and_then(|found| {
                // SAFETY: as above.
                unsafe { set_walk_position(cell, found + 1) };
                array.entry_at(found).map(|(key, value)| (key.to_value(), value.dereferenced()))
            })),
            View::Object(holder) => {
                // SAFETY: an iterator that is an object was made above.
                let walk = unsafe { &*holder.payload_unchecked::<ObjectWalk>() };
                if walk.has_started.replace(true) {
                    walk.iteration.next(self.engine)?;
                }
                if !walk.iteration.valid(self.engine)? {
                    return Ok(None);
                }
                let mut value = walk.iteration.current(self.engine)?;
                value = if walk.by_reference { value.make_reference().into() } else { value.into_dereferenced() };
                Ok(Some((
                    if wants_key { walk.iteration.key(self.engine)?.into_dereferenced() } else { Value::NULL },
                    value,
                )))
            }
            View::Resource(holder) => match holder.contents::<HiddenWalk>(self.engine).map(std::ptr::from_ref) {
                // SAFETY: no program can reach this resource, so nothing closes it or borrows it mutably.
                Some(walk) => self.advance_hidden(unsafe { &*walk }),
                None => Ok(None),
            },
            _ => Ok(None),
        }
    }

    fn advance_hidden(&mut self, walk: &HiddenWalk) -> PhpResult<Option<(Value, Value)>> {
        let step = walk.subject.modify(|subject| {
            let Some(array) = subject.as_array_mut() else { return Err(subject.clone()) };
            let cursor = walk.elements.get_or_init(|| ArrayCursor::new(array, 0));
            Ok(array.seek(cursor.get(array)).and_then(|found| {
                let value = Value::from(array.value_at_mut(found)?.make_reference());
                cursor.set(array, found + 1);
                Some((array.entry_at(found)?.0.to_value(), value))
            }))
        });
        step.or_else(|other| match other.as_object() {
            Some(object) => self.next_property(walk, object),
            None => self.not_iterable(&other).map(|()| None),
        })
    }

    fn next_property(&mut self, walk: &HiddenWalk, object: &Object) -> PhpResult<Option<(Value, Value)>> {
        let scope = self.code.function.scope;
        let mut next = walk.properties.get(self.engine, object);
        let found = self.engine.next_visible_property(object, scope, &mut next)?;
        walk.properties.set(self.engine, object, next);
        let Some((name, value)) = found else { return Ok(None) };
        let value = if walk.by_reference {
            self.engine.iterated_reference(object, scope, &name, value)?.into()
        } else {
            value.into_dereferenced()
        };
        let key = match unmangle(&name) {
            (Some(_), unmangled) => unmangled.into(),
            (None, _) => name.into(),
        };
        Ok(Some((key, value)))
    }
}
