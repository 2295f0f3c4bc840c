//! What the date classes share: a payload that is empty until a constructor has run, shown as properties.

pub(crate) mod interval;
pub(crate) mod period;
pub(crate) mod time;
pub(crate) mod time_zone;

use opline_runtime::access::unmangle;
use opline_runtime::{Array, Engine, Handlers, Key, Object, ObjectExt, Payload, PhpResult, Str, text};

pub(crate) trait Contents: Clone + 'static {
    /// The names of the properties that show it.
    const FIELDS: &[&str];

    fn write_fields(&self, engine: &mut Engine, fields: &mut Array) -> PhpResult<()>;

    fn from_fields(engine: &mut Engine, fields: &Array) -> Option<Self>;
}

struct Held<T>(Option<T>);

impl<T: 'static> Payload for Held<T> {}

const fn handlers<T: Contents>() -> Handlers {
    Handlers {
        create: Some(|engine, class| engine.allocate_object_with(class, Held::<T>(None))),
        clone: Some(|engine, original, copy| {
            if let Some(contents) = peek::<T>(engine, original).cloned() {
                store(engine, copy, contents);
            }
            Ok(())
        }),
        properties: Some(|engine, object, _| {
            let mut properties = engine.stored_properties(object);
            if let Some(contents) = peek::<T>(engine, object).cloned() {
                contents.write_fields(engine, &mut properties)?;
            }
            Ok(Some(properties))
        }),
        ..Handlers::ORDINARY
    }
}

fn peek<'a, T: Contents>(engine: &'a Engine, object: &'a Object) -> Option<&'a T> {
    object.payload::<Held<T>>(engine)?.0.as_ref()
}

fn store<T: Contents>(engine: &mut Engine, object: &Object, contents: T) {
    if let Some(held) = object.payload_mut::<Held<T>>(engine) {
        held.0 = Some(contents);
    }
}

fn builtin_ancestor(object: &Object) -> Str {
    let mut ancestors = std::iter::successors(Some(object.class()), |class| class.parent);
    ancestors.find(|class| class.is_builtin()).unwrap_or(object.class()).display_name()
}

fn load<T: Contents>(engine: &mut Engine, object: &Object) -> PhpResult<T> {
    peek(engine, object).cloned().ok_or_else(|| {
        let class = object.class();
        let origin =
            if class.is_builtin() { Vec::new() } else { text![" (inheriting ", builtin_ancestor(object), ")"] };
        let complaint = " has not been correctly initialized by calling parent::__construct() in its constructor";
        engine.throw("DateObjectError", text!["Object of type ", class.display_name(), origin, complaint])
    })
}

fn wrap<T: Contents>(engine: &mut Engine, class: &str, contents: T) -> PhpResult<Object> {
    let class = engine.builtin_class(class)?;
    engine.allocate_object_with(class, Held(Some(contents)))
}

/// An object of the class that a static method was called on.
fn wrap_in_called_class<T: Contents>(engine: &mut Engine, contents: T) -> PhpResult<Object> {
    let class = engine.static_class()?;
    let object = engine.instantiate(class)?;
    store(engine, &object, contents);
    Ok(object)
}

fn serialize<T: Contents>(engine: &mut Engine, object: &Object) -> PhpResult<Array> {
    let mut fields = Array::new();
    load::<T>(engine, object)?.write_fields(engine, &mut fields)?;
    engine.stored_properties(object).iter().for_each(|(name, value)| fields.set(name, value.clone()));
    Ok(fields)
}

fn restore<T: Contents>(engine: &mut Engine, object: &Object, fields: &Array) -> PhpResult<()> {
    let invalid = || text!["Invalid serialization data for ", builtin_ancestor(object), " object"];
    let contents = T::from_fields(engine, fields).ok_or_else(|| engine.error(invalid()))?;
    store(engine, object, contents);
    Ok(())
}

fn unserialize<T: Contents>(engine: &mut Engine, object: &Object, fields: &Array) -> PhpResult<()> {
    restore::<T>(engine, object, fields)?;
    for (key, value) in fields {
        if let Key::String(key) = key
            && !T::FIELDS.iter().any(|field| field.as_bytes() == key.as_bytes())
        {
            let (owner, name) = unmangle(key);
            let scope = owner.and_then(|owner| engine.declared_class(owner)).unwrap_or(object.class());
            engine.write_property(object, &Str::new(name), Some(scope), value.dereferenced())?;
        }
    }
    Ok(())
}

fn wake_up<T: Contents>(engine: &mut Engine, object: &Object) -> PhpResult<()> {
    let fields = engine.stored_properties(object);
    restore::<T>(engine, object, &fields)
}

fn set_state<T: Contents>(engine: &mut Engine, fields: &Array) -> PhpResult<Object> {
    let class = engine.static_class()?;
    let object = engine.instantiate(class)?;
    restore::<T>(engine, &object, fields).map(|()| object)
}

/// `Class::method(): message`
fn from_running_function(engine: &Engine, message: &[u8]) -> Vec<u8> {
    text![engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default(), "(): ", message]
}
