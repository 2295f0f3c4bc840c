//! What both kinds of object share: a value that is set once, and its serialized form.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, Payload, PhpResult, Value, text};

/// In the order of `__debugInfo`.
pub(crate) const COMPONENTS: [&str; 8] =
    ["scheme", "username", "password", "host", "port", "path", "query", "fragment"];

struct Held<T>(Option<T>);

impl<T: 'static> Payload for Held<T> {}

pub(crate) const fn handlers<T: Clone + 'static>() -> Handlers {
    Handlers {
        create: Some(|engine, class| engine.allocate_object_with(class, Held::<T>(None))),
        clone: Some(|engine, source, copy| load::<T>(engine, source).and_then(|value| store(engine, copy, value))),
        refuses_dynamic_properties: true,
        ..Handlers::ORDINARY
    }
}

pub(crate) fn load<T: Clone + 'static>(engine: &mut Engine, this: &Object) -> PhpResult<T> {
    let value = this.payload::<Held<T>>(engine).and_then(|held| held.0.clone());
    value.ok_or_else(|| engine.error(text![this.class(), " object is not correctly initialized"]))
}

pub(crate) fn store<T: 'static>(engine: &mut Engine, this: &Object, value: T) -> PhpResult<()> {
    match this.payload_mut::<Held<T>>(engine) {
        Some(held @ Held(None)) => held.0 = Some(value),
        _ => return Err(engine.error(text!["Cannot modify readonly object of class ", this.class()])),
    }
    Ok(())
}

/// An object of the running method's class.
pub(crate) fn wrap<T: 'static>(engine: &mut Engine, value: T) -> PhpResult<Object> {
    let class = engine.static_class()?;
    engine.allocate_object_with(class, Held(Some(value)))
}

/// The running method's name in lower case, without `get` or `with`.
pub(crate) fn component_name(arguments: Arguments) -> String {
    let name = String::from_utf8_lossy(&arguments.frame().function().name).to_ascii_lowercase();
    name.trim_start_matches("get").trim_start_matches("with").to_owned()
}

pub(crate) fn are_equal(left: &str, right: &str, mode: &Object) -> bool {
    let includes_fragment = mode.slot(0).as_string().is_some_and(|name| **name == *b"IncludeFragment");
    if includes_fragment { left == right } else { left.split('#').next() == right.split('#').next() }
}

pub(crate) fn serialized(text: &str) -> Array {
    let mut state = Array::new();
    state.set_named("uri", text);
    [state, Array::new()].into_iter().collect()
}

pub(crate) fn restore<T: 'static>(
    engine: &mut Engine,
    this: &Object,
    data: &Array,
    parse: fn(&str) -> Option<T>,
) -> PhpResult<()> {
    let part = |index: i64, length| {
        data.get(index).and_then(Value::as_array).filter(|part| data.len() == 2 && part.len() == length)
    };
    let value =
        part(1, 0).and(part(0, 1)).and_then(|state| parse(str::from_utf8(state.get_named("uri")?.as_string()?).ok()?));
    let value = value
        .ok_or_else(|| engine.throw("Exception", text!["Invalid serialization data for ", this.class(), " object"]))?;
    store(engine, this, value)
}

pub(crate) fn describe(component: impl Fn(&str) -> Value) -> Array {
    let mut info = Array::new();
    COMPONENTS.iter().for_each(|name| info.set_named(name, component(name)));
    info
}
