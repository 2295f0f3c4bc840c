//! The methods that `Exception` and `Error` share, and `ErrorException`.

use foldhash::HashSet;
use opline_runtime::access::ReadMode;
use opline_runtime::builtin::Arguments;
use opline_runtime::errors::{ExceptionSlot, create_exception};
use opline_runtime::{Class, Engine, Handlers, Object, ObjectExt, PhpResult, Str, Type, Value, text};

pub(crate) const EXCEPTION_HANDLERS: Handlers =
    Handlers { create: Some(create_exception), is_cloneable: false, ..Handlers::ORDINARY };
pub(crate) const ERROR_HANDLERS: Handlers = EXCEPTION_HANDLERS;

/// `Exception` or `Error`, whose private properties these methods use.
fn base_of(exception: &Object) -> Option<&'static Class> {
    exception.class().ancestors.first().copied().or(Some(exception.class()))
}

/// A subclass may have unset the property or given it hooks.
fn read(engine: &mut Engine, this: &Object, slot: ExceptionSlot, name: &str, mode: ReadMode) -> PhpResult<Value> {
    match slot.read(this) {
        value if !value.is_undefined() && !this.class().instance_properties[slot as usize].has_hooks() => Ok(value),
        _ => engine.read_property(this, &name.into(), base_of(this), mode).map(Value::into_dereferenced),
    }
}

fn write(engine: &mut Engine, this: &Object, name: &str, value: Value) -> PhpResult<()> {
    engine.write_property(this, &name.into(), base_of(this), value).map(drop)
}

pub(crate) fn exception_clone(engine: &mut Engine) -> PhpResult<()> {
    Err(engine.throw("Exception", "Cannot clone object using __clone()"))
}

pub(crate) fn exception_construct(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    message: &Str,
    code: i64,
    previous: Option<&Object>,
) -> PhpResult<()> {
    if arguments.count() > 0 {
        write(engine, this, "message", message.into())?;
    }
    if code != 0 {
        write(engine, this, "code", code.into())?;
    }
    previous.map_or(Ok(()), |previous| write(engine, this, "previous", previous.into()))
}

/// The untyped properties may have been given anything by `unserialize`.
pub(crate) fn exception_wakeup(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    for (slot, name, kind) in
        [(ExceptionSlot::Message, "message", Type::String), (ExceptionSlot::Code, "code", Type::Int)]
    {
        let value = slot.read(this);
        if !value.is_null() && value.kind() != kind {
            engine.unset_property(this, &name.into(), base_of(this))?;
        }
    }
    Ok(())
}

pub(crate) fn exception_get_message(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let message = read(engine, this, ExceptionSlot::Message, "message", ReadMode::Normal)?;
    engine.to_string(&message)
}

pub(crate) fn exception_get_code(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    read(engine, this, ExceptionSlot::Code, "code", ReadMode::Normal)
}

pub(crate) fn exception_get_file(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let file = read(engine, this, ExceptionSlot::File, "file", ReadMode::Normal)?;
    engine.to_string(&file)
}

pub(crate) fn exception_get_line(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    let line = read(engine, this, ExceptionSlot::Line, "line", ReadMode::Normal)?;
    engine.to_int(&line)
}

pub(crate) fn exception_get_trace(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    read(engine, this, ExceptionSlot::Trace, "trace", ReadMode::Normal)
}

pub(crate) fn exception_get_previous(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    read(engine, this, ExceptionSlot::Previous, "previous", ReadMode::Quiet)
}

pub(crate) fn exception_get_trace_as_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    let trace = exception_get_trace(engine, this)?.into_array().unwrap_or_default();
    engine.describe_trace(&trace, true)
}

/// The whole chain, earliest first.
pub(crate) fn exception_to_string(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let (mut parts, mut seen) = (Vec::new(), HashSet::default());
    let mut next = Some(this.clone());
    while let Some(exception) = next.filter(|exception| seen.insert(exception.id())) {
        parts.push(describe(engine, &exception)?);
        next = exception_get_previous(engine, &exception)?.into_object().ok();
    }
    parts.reverse();
    let description = Str::from(parts.join(&b"\n\nNext "[..]));
    ExceptionSlot::String.write(this, &description);
    Ok(description)
}

fn describe(engine: &mut Engine, exception: &Object) -> PhpResult<Vec<u8>> {
    let (class, message) = (exception.class(), exception_get_message(engine, exception)?);
    let (file, line) = (exception_get_file(engine, exception)?, exception_get_line(engine, exception)?);
    let trace = exception_get_trace_as_string(engine, exception)?;
    let is_about_call = matches!(&*class.name, b"TypeError" | b"ArgumentCountError")
        && memchr::memmem::find(&message, b", called in ").is_some();
    let (colon, defined) =
        (if message.is_empty() { "" } else { ": " }, if is_about_call { " and defined" } else { "" });
    Ok(text![class, colon, message, defined, " in ", file, ":", line, "\nStack trace:\n", trace])
}

#[expect(clippy::too_many_arguments, reason = "PHP's signature")]
pub(crate) fn error_exception_construct(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    message: &Str,
    code: i64,
    severity: i64,
    filename: Option<&Str>,
    line: Option<i64>,
    previous: Option<&Object>,
) -> PhpResult<()> {
    exception_construct(engine, this, arguments, message, code, previous)?;
    write(engine, this, "severity", severity.into())?;
    if let Some(filename) = filename {
        write(engine, this, "file", filename.into())?;
    }
    line.or(filename.map(|_| 0)).map_or(Ok(()), |line| write(engine, this, "line", line.into()))
}

pub(crate) fn error_exception_get_severity(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    engine.read_property(this, &"severity".into(), base_of(this), ReadMode::Normal)
}
