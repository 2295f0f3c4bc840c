//! The built-in attribute classes, and the wrapper that hides a sensitive argument in traces.

use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Value};

const STRICT: Handlers = Handlers { refuses_dynamic_properties: true, ..Handlers::ORDINARY };
pub(crate) const SENSITIVE_PARAMETER_HANDLERS: Handlers = STRICT;
pub(crate) const OVERRIDE_HANDLERS: Handlers = STRICT;
pub(crate) const DEPRECATED_HANDLERS: Handlers = STRICT;
pub(crate) const NO_DISCARD_HANDLERS: Handlers = STRICT;
pub(crate) const SENSITIVE_PARAMETER_VALUE_HANDLERS: Handlers =
    Handlers { is_serializable: false, properties: Some(|_, _, _| Ok(Some(Array::new()))), ..STRICT };

fn initialise(engine: &mut Engine, this: &Object, name: &str, value: &Value) -> PhpResult<()> {
    engine.write_property(this, &name.into(), Some(this.class()), value.clone()).map(drop)
}

pub(crate) fn construct_marker() {}

pub(crate) fn attribute_construct(engine: &mut Engine, this: &Object, flags: &Value) -> PhpResult<()> {
    initialise(engine, this, "flags", flags)
}

pub(crate) fn deprecated_construct(
    engine: &mut Engine,
    this: &Object,
    message: &Value,
    since: &Value,
) -> PhpResult<()> {
    initialise(engine, this, "message", message)?;
    initialise(engine, this, "since", since)
}

pub(crate) fn no_discard_construct(engine: &mut Engine, this: &Object, message: &Value) -> PhpResult<()> {
    initialise(engine, this, "message", message)
}

pub(crate) fn sensitive_parameter_value_construct(engine: &mut Engine, this: &Object, value: &Value) -> PhpResult<()> {
    initialise(engine, this, "value", value)
}

pub(crate) fn sensitive_parameter_value_get_value(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    engine.read_property(this, &"value".into(), Some(this.class()), opline_runtime::access::ReadMode::Normal)
}

pub(crate) fn sensitive_parameter_value_debug_info() -> Array {
    Array::new()
}
