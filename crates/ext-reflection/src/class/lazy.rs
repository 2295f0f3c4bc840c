//! Making and inspecting lazy objects through `ReflectionClass`.

use opline_runtime::class::{Laziness, LazyKind};
use opline_runtime::{Class, Engine, Object, ObjectExt, PhpResult, Value};

use super::class_of;

const SKIP_INITIALIZATION_ON_SERIALIZE: i64 = 8;
const SKIP_DESTRUCTOR: i64 = 16;

/// Checks the first argument.
pub(crate) fn require_instance(
    engine: &mut Engine,
    class: &'static Class,
    object: &Object,
) -> PhpResult<&'static Class> {
    if !object.class().is_a(class) {
        return Err(engine.argument_type_mismatch(1, &String::from_utf8_lossy(&class.name), &object.into()));
    }
    Ok(class)
}

fn class_with_instance(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<&'static Class> {
    class_of(engine, this).and_then(|class| require_instance(engine, class, object))
}

/// `number` is that of the initializer among the arguments; the options follow it.
fn laziness(
    engine: &mut Engine,
    kind: LazyKind,
    initializer: &Value,
    options: i64,
    number: u32,
) -> PhpResult<Laziness> {
    let callee = engine.callable_argument(initializer, number)?;
    if options & !(SKIP_INITIALIZATION_ON_SERIALIZE | SKIP_DESTRUCTOR) != 0 {
        return Err(engine.argument_error("ReflectionException", number + 1, "contains invalid flags"));
    }
    let skips_initialization_on_serialize = options & SKIP_INITIALIZATION_ON_SERIALIZE != 0;
    Ok(Laziness { kind, initializer: initializer.clone(), callee, skips_initialization_on_serialize })
}

fn create(engine: &mut Engine, this: &Object, kind: LazyKind, initializer: &Value, options: i64) -> PhpResult<Object> {
    let (class, laziness) = (class_of(engine, this)?, laziness(engine, kind, initializer, options, 1)?);
    if options & SKIP_DESTRUCTOR != 0 {
        return Err(engine.argument_error(
            "ReflectionException",
            2,
            "does not accept ReflectionClass::SKIP_DESTRUCTOR",
        ));
    }
    engine.new_lazy_object(class, laziness)
}

fn reset(
    engine: &mut Engine,
    this: &Object,
    object: &Object,
    kind: LazyKind,
    initializer: &Value,
    options: i64,
) -> PhpResult<()> {
    let (class, laziness) =
        (class_with_instance(engine, this, object)?, laziness(engine, kind, initializer, options, 2)?);
    engine.reset_as_lazy(class, object, laziness, options & SKIP_DESTRUCTOR != 0)
}

pub(crate) fn new_lazy_ghost(
    engine: &mut Engine,
    this: &Object,
    initializer: &Value,
    options: i64,
) -> PhpResult<Object> {
    create(engine, this, LazyKind::Ghost, initializer, options)
}

pub(crate) fn new_lazy_proxy(engine: &mut Engine, this: &Object, factory: &Value, options: i64) -> PhpResult<Object> {
    create(engine, this, LazyKind::Proxy, factory, options)
}

pub(crate) fn reset_as_lazy_ghost(
    engine: &mut Engine,
    this: &Object,
    object: &Object,
    initializer: &Value,
    options: i64,
) -> PhpResult<()> {
    reset(engine, this, object, LazyKind::Ghost, initializer, options)
}

pub(crate) fn reset_as_lazy_proxy(
    engine: &mut Engine,
    this: &Object,
    object: &Object,
    factory: &Value,
    options: i64,
) -> PhpResult<()> {
    reset(engine, this, object, LazyKind::Proxy, factory, options)
}

pub(crate) fn initialize_lazy_object(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<Object> {
    class_with_instance(engine, this, object).and_then(|_| engine.initialize_lazy(object))
}

pub(crate) fn is_uninitialized_lazy_object(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<bool> {
    class_with_instance(engine, this, object).map(|_| engine.is_uninitialized_lazy(object))
}

pub(crate) fn mark_lazy_object_as_initialized(
    engine: &mut Engine,
    this: &Object,
    object: &Object,
) -> PhpResult<Object> {
    class_with_instance(engine, this, object).map(|_| engine.mark_lazy_initialized(object))
}

pub(crate) fn get_lazy_initializer(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<Option<Value>> {
    class_with_instance(engine, this, object).map(|_| engine.lazy_initializer(object))
}
