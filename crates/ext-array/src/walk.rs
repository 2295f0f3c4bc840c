//! Visiting each element by reference, while the callback may change the array.

use opline_runtime::access::unmangle;
use opline_runtime::heap::ArrayCursor;
use opline_runtime::{Callee, Engine, Key, Modifiers, Object, ObjectExt, PhpResult, Reference, Value, text};

struct Walk<'a> {
    callback: &'a Callee,
    extra: Option<&'a Value>,
    /// The references that a recursive walk is inside of.
    path: Option<foldhash::HashSet<usize>>,
}

pub(crate) fn array_walk(
    engine: &mut Engine,
    array: &Reference,
    callback: &Callee,
    extra: Option<&Value>,
) -> PhpResult<bool> {
    Walk { callback, extra, path: None }.start(engine, array)
}

pub(crate) fn array_walk_recursive(
    engine: &mut Engine,
    array: &Reference,
    callback: &Callee,
    extra: Option<&Value>,
) -> PhpResult<bool> {
    Walk { callback, extra, path: Some(Default::default()) }.start(engine, array)
}

impl Walk<'_> {
    fn start(mut self, engine: &mut Engine, holder: &Reference) -> PhpResult<bool> {
        if let Err(Err(other)) = holder.get().into_array().map(drop).map_err(|other| other.into_object().map(drop)) {
            return Err(engine.argument_type_mismatch(1, "array", &other));
        }
        self.container(engine, holder).map(|()| true)
    }

    fn container(&mut self, engine: &mut Engine, holder: &Reference) -> PhpResult<()> {
        let mut cursor = None;
        loop {
            let step = holder.modify(|value| {
                let Some(array) = value.as_array_mut() else { return Err(value.clone()) };
                let position = cursor.get_or_insert_with(|| ArrayCursor::new(array, 0)).get(array);
                Ok(array.seek(position).and_then(|position| {
                    let element = array.value_at_mut(position)?.make_reference().clone();
                    cursor.as_ref()?.set(array, position + 1);
                    Some((position, array.entry_at(position)?.0.to_value(), element))
                }))
            });
            let (position, key, element) = match step.map_err(Value::into_object) {
                Ok(Some(step)) => step,
                Ok(None) => return Ok(()),
                Err(Ok(object)) => return self.object(engine, &object),
                Err(Err(_)) => return Err(engine.type_error("Iterated value is no longer an array or object")),
            };
            self.element(engine, key, &element)?;
            drop_needless_reference(holder, position, &element);
        }
    }

    fn object(&mut self, engine: &mut Engine, object: &Object) -> PhpResult<()> {
        let object = &engine.initialize_lazy(object)?;
        let names: Vec<_> = engine.stored_properties(object).iter().map(|(name, _)| name.to_str()).collect();
        for name in names {
            let declared = object.class().instance_properties.iter().find(|property| property.mangled_name == name);
            let element = match declared {
                Some(property) if property.modifiers.contains(Modifiers::READONLY) => {
                    let subject = text![property.class, "::$", unmangle(&name).1];
                    return Err(engine.error(text!["Cannot acquire reference to readonly property ", subject]));
                }
                Some(property) => engine.slot_reference(object, property),
                None => {
                    let cell = object.dynamic_properties_mut(engine).get_mut(Key::String(&name));
                    cell.map(|cell| cell.make_reference().clone())
                }
            };
            if let Some(element) = element {
                self.element(engine, name.into(), &element)?;
            }
        }
        Ok(())
    }

    fn element(&mut self, engine: &mut Engine, key: Value, element: &Reference) -> PhpResult<()> {
        if let Some(path) = self.path.as_mut().filter(|_| element.get().as_array().is_some()) {
            if !path.insert(element.address()) {
                return Err(engine.error("Recursion detected"));
            }
            engine.descend(|engine| self.container(engine, element))?;
            self.path.as_mut().map(|path| path.remove(&element.address()));
            return Ok(());
        }
        let mut arguments = [element.into(), key, self.extra.cloned().unwrap_or_default()];
        engine.call_with(self.callback, &mut arguments[..2 + usize::from(self.extra.is_some())]).map(drop)
    }
}

/// A reference that only the array holds would slow every later read.
fn drop_needless_reference(holder: &Reference, position: u32, element: &Reference) {
    holder.modify(|value| {
        let array = value.as_array_mut().filter(|array| array.reference_count() == 1 && element.reference_count() == 2);
        if let Some(cell) = array.and_then(|array| array.value_at_mut(position))
            && cell.as_reference().is_some_and(|held| held.is(element))
        {
            *cell = element.get();
        }
    });
}
