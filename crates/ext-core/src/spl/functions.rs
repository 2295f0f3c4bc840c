//! SPL's functions on classes, objects and iterators.

use opline_runtime::{Array, Callee, Class, Engine, Iteration, Object, ObjectExt, PhpResult, Value, View, text};

fn relatives(
    engine: &mut Engine,
    value: &Value,
    autoload: bool,
    list: fn(&Class) -> Vec<&'static Class>,
) -> PhpResult<Option<Array>> {
    let class = match value.view() {
        View::Object(object) => object.class(),
        View::String(name) => match crate::classes::lookup(engine, name, autoload)? {
            Some(class) => class,
            None => {
                let attempt = if autoload { " and could not be loaded" } else { "" };
                return engine.function_warning(text!["Class ", name, " does not exist", attempt]).map(|()| None);
            }
        },
        _ => return Err(engine.argument_type_mismatch(1, "object|string", value)),
    };
    let mut names = Array::new();
    list(class).iter().for_each(|relative| names.set(&relative.name, &relative.name));
    Ok(Some(names))
}

pub(crate) fn class_implements(
    engine: &mut Engine,
    object_or_class: &Value,
    autoload: bool,
) -> PhpResult<Option<Array>> {
    relatives(engine, object_or_class, autoload, |class| class.interfaces.to_vec())
}

pub(crate) fn class_parents(engine: &mut Engine, object_or_class: &Value, autoload: bool) -> PhpResult<Option<Array>> {
    relatives(engine, object_or_class, autoload, |class| class.ancestors.iter().rev().copied().collect())
}

pub(crate) fn class_uses(engine: &mut Engine, object_or_class: &Value, autoload: bool) -> PhpResult<Option<Array>> {
    relatives(engine, object_or_class, autoload, |class| class.traits.clone())
}

pub(crate) fn spl_object_hash(object: &Object) -> String {
    format!("{:016x}0000000000000000", object.id())
}

pub(crate) fn spl_object_id(object: &Object) -> u32 {
    object.id()
}

/// Counts the positions visited, until `visit` returns false. Only `visit` asks for keys and values.
fn walk(
    engine: &mut Engine,
    iterator: &Value,
    visit: &mut dyn FnMut(&mut Engine, &dyn Iteration) -> PhpResult<bool>,
) -> PhpResult<usize> {
    let iteration = iterator.as_object().map(|object| engine.iterate(object, false)).transpose()?.flatten();
    let iteration = iteration.ok_or_else(|| engine.argument_type_mismatch(1, "Traversable", iterator))?;
    let mut count = 0;
    iteration.rewind(engine)?;
    while iteration.valid(engine)? {
        count += 1;
        if !visit(engine, &*iteration)? {
            break;
        }
        iteration.next(engine)?;
    }
    Ok(count)
}

pub(crate) fn iterator_apply(
    engine: &mut Engine,
    iterator: &Value,
    callback: &Callee,
    arguments: Option<&Array>,
) -> PhpResult<usize> {
    let arguments = arguments.cloned().unwrap_or_default();
    walk(engine, iterator, &mut |engine, _| {
        engine.call_with_array(callback, &arguments).and_then(|result| engine.to_bool(&result))
    })
}

pub(crate) fn iterator_count(engine: &mut Engine, iterator: &Value) -> PhpResult<usize> {
    iterator.as_array().map_or_else(|| walk(engine, iterator, &mut |_, _| Ok(true)), |array| Ok(array.len()))
}

pub(crate) fn iterator_to_array(engine: &mut Engine, iterator: &Value, preserve_keys: bool) -> PhpResult<Array> {
    if let Some(array) = iterator.as_array() {
        return Ok(if preserve_keys { array.clone() } else { array.values().map(Value::copy_element).collect() });
    }
    let mut array = Array::new();
    walk(engine, iterator, &mut |engine, iteration| {
        let value = iteration.current(engine)?;
        let key = preserve_keys.then(|| iteration.key(engine)).transpose()?;
        engine.add_element(&mut array, key.as_ref(), value)?;
        engine.reserve_memory(0).map(|()| true)
    })?;
    Ok(array)
}
