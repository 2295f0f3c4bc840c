//! PHP's serialization format, and the class that stands in for those that are missing.

pub(crate) mod objects;
pub(crate) mod read;
pub(crate) mod write;

use opline_runtime::{Class, ClassKind, Engine, Handlers, Object, PhpResult, Str, Thrown, Value, text};

const INCOMPLETE_CLASS: &str = "__PHP_Incomplete_Class";
const ORIGINAL_NAME: &str = "__PHP_Incomplete_Class_Name";

pub(crate) const PHP_INCOMPLETE_CLASS_HANDLERS: Handlers = Handlers {
    read_property: Some(|engine, this, _, mode| {
        if mode.writes() {
            Err(refuse(engine, this, "modify a property"))
        } else {
            warn(engine, this).map(|()| Some(Value::NULL))
        }
    }),
    write_property: Some(|engine, this, _, _| Err(refuse(engine, this, "modify a property"))),
    has_property: Some(|engine, this, _, _| warn(engine, this).map(|()| Some(false))),
    unset_property: Some(|engine, this, _| Err(refuse(engine, this, "modify a property"))),
    missing_method: Some(|engine, this| refuse(engine, this, "call a method")),
    ..Handlers::ORDINARY
};

fn original_name(engine: &Engine, object: &Object) -> Option<Str> {
    object.dynamic_properties(engine)?.get_named(ORIGINAL_NAME)?.as_string().cloned()
}

fn complaint(engine: &Engine, object: &Object, action: &str) -> Vec<u8> {
    text![
        "The script tried to ",
        action,
        " on an incomplete object. Please ensure that the class definition \"",
        original_name(engine, object).unwrap_or_else(|| "unknown".into()),
        "\" of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an ",
        "autoloader to load the class definition"
    ]
}

fn refuse(engine: &mut Engine, object: &Object, action: &str) -> Thrown {
    engine.error(complaint(engine, object, action))
}

fn warn(engine: &mut Engine, object: &Object) -> PhpResult<()> {
    let message = complaint(engine, object, "access a property");
    match engine.frame.filter(|frame| frame.has(opline_runtime::FrameFlags::SCRIPT)) {
        Some(_) => engine.warn(text!["main(): ", message]),
        None => engine.function_warning(message),
    }
}

fn is_serializable(class: &Class) -> bool {
    class.handlers.is_serializable && !class.is_anonymous() && class.kind != ClassKind::Enum
}

fn has_own_format(class: &Class) -> bool {
    class.interfaces.iter().any(|interface| *interface.name == *b"Serializable")
}
