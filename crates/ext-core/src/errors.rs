//! Error and exception handlers, and backtraces.

use opline_runtime::errors::TraceOptions;
use opline_runtime::{Array, Engine, Level, PhpResult, Str, Value};

pub(crate) fn error_reporting(engine: &mut Engine, level: Option<i64>) -> i64 {
    let earlier = engine.core.error_reporting;
    if let Some(level) = level.filter(|&level| level != earlier) {
        engine.change_setting(b"error_reporting", Str::from_int(level));
    }
    earlier
}

pub(crate) fn trigger_error(engine: &mut Engine, message: &[u8], level: i64) -> PhpResult<bool> {
    match Level(level) {
        Level::USER_ERROR => engine.deprecate(
            "Passing E_USER_ERROR to trigger_error() is deprecated since 8.4, throw an exception or call exit with a string message instead",
        )?,
        Level::USER_WARNING | Level::USER_NOTICE | Level::USER_DEPRECATED => {}
        _ => {
            let complaint = "must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED";
            return Err(engine.argument_value_error(2, complaint));
        }
    }
    engine.raise(Level(level), message).map(|()| true)
}

/// A handler is kept as it was given, because programs get it back.
fn checked_handler(engine: &mut Engine, callback: &Value) -> PhpResult<Option<Value>> {
    Ok(engine.optional_callable_argument(callback, 1)?.map(|_| callback.clone()))
}

pub(crate) fn set_error_handler(engine: &mut Engine, callback: &Value, levels: i64) -> PhpResult<Option<Value>> {
    let handler = checked_handler(engine, callback)?.map(|handler| (handler, levels));
    let earlier = std::mem::replace(&mut engine.errors.handler, handler);
    engine.errors.earlier_handlers.push(earlier.clone());
    Ok(earlier.map(|(handler, _)| handler))
}

pub(crate) fn restore_error_handler(engine: &mut Engine) -> bool {
    engine.errors.handler = engine.errors.earlier_handlers.pop().flatten();
    true
}

pub(crate) fn get_error_handler(engine: &Engine) -> Option<Value> {
    engine.errors.handler.as_ref().map(|(handler, _)| handler.clone())
}

pub(crate) fn set_exception_handler(engine: &mut Engine, callback: &Value) -> PhpResult<Option<Value>> {
    let handler = checked_handler(engine, callback)?;
    let earlier = std::mem::replace(&mut engine.errors.exception_handler, handler);
    engine.errors.earlier_exception_handlers.push(earlier.clone());
    Ok(earlier)
}

pub(crate) fn restore_exception_handler(engine: &mut Engine) -> bool {
    engine.errors.exception_handler = engine.errors.earlier_exception_handlers.pop().flatten();
    true
}

pub(crate) fn get_exception_handler(engine: &Engine) -> Option<Value> {
    engine.errors.exception_handler.clone()
}

pub(crate) fn debug_backtrace(engine: &mut Engine, options: i64, limit: i64) -> Array {
    const PROVIDE_OBJECT: i64 = 1;
    const IGNORE_ARGUMENTS: i64 = 2;
    let Ok(limit) = usize::try_from(limit) else { return Array::new() };
    let (with_objects, with_arguments) = (options & PROVIDE_OBJECT != 0, options & IGNORE_ARGUMENTS == 0);
    engine.backtrace(TraceOptions { skip: 1, limit, with_arguments, with_objects })
}

pub(crate) fn debug_print_backtrace(engine: &mut Engine, options: i64, limit: i64) -> PhpResult<()> {
    let trace = debug_backtrace(engine, options, limit);
    let description = engine.describe_trace(&trace, false)?;
    engine.echo(&description)
}
