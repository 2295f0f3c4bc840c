//! What the running engine can tell about itself, and its error log.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;

use opline_runtime::{Array, Engine, Level, PhpResult, Value, heap, text};

use crate::constants::split_class_constant;

pub(crate) fn constant(engine: &mut Engine, name: &[u8]) -> PhpResult<Value> {
    let Some((class, name)) = split_class_constant(name) else { return Ok(engine.read_constant(name, false)?.value) };
    let class = engine.class_of_value(&class.into())?;
    if !class.constants.contains_key(name) {
        return Err(engine.error(text!["Undefined constant ", class, "::", name]));
    }
    Ok(engine.read_class_constant(class, &name.into(), engine.scope())?.0)
}

pub(crate) fn error_log(
    engine: &mut Engine,
    message: &[u8],
    kind: i64,
    destination: Option<&[u8]>,
    _headers: &Value,
) -> PhpResult<bool> {
    match kind {
        1 => return engine.function_warning("Sending mail is not supported").map(|()| false),
        2 => return Err(engine.value_error("TCP/IP option is not available for error logging")),
        3 => {
            let path = destination.unwrap_or_default();
            let file = std::fs::File::options().append(true).create(true).open(OsStr::from_bytes(path));
            if let Err(error) = file.and_then(|mut file| file.write_all(message)) {
                let reason = error.to_string();
                let reason = text!["Failed to open stream: ", reason.split(" (os error").next().unwrap_or_default()];
                return engine.raise_in_function(Level::WARNING, path, &reason).map(|()| false);
            }
        }
        4 => engine.write_stderr(&text![message, "\n"]),
        _ => drop(engine.log_error(message)),
    }
    Ok(true)
}

pub(crate) fn error_get_last(engine: &Engine) -> Option<Array> {
    let last = engine.errors.last.clone()?;
    let mut error = crate::record([
        ("type", last.level.0.into()),
        ("message", last.message.into()),
        ("file", last.file.into()),
        ("line", last.line.into()),
    ]);
    last.trace.into_iter().for_each(|trace| error.set_named("trace", trace));
    Some(error)
}

pub(crate) fn error_clear_last(engine: &mut Engine) {
    engine.errors.last = None;
}

/// PHP's real usage counts whole chunks of 2 MB.
fn measured(bytes: usize, real_usage: bool) -> usize {
    if real_usage { bytes.max(1).next_multiple_of(2 << 20) } else { bytes }
}

pub(crate) fn memory_get_usage(real_usage: bool) -> usize {
    measured(heap::memory_used(), real_usage)
}

pub(crate) fn memory_get_peak_usage(real_usage: bool) -> usize {
    measured(heap::memory_peak(), real_usage)
}

pub(crate) fn memory_reset_peak_usage() {
    heap::reset_memory_peak();
}

pub(crate) fn phpversion(engine: &mut Engine, extension: Option<&[u8]>) -> PhpResult<Option<Value>> {
    let is_present = extension.is_none_or(|extension| crate::extensions::extension_loaded(engine, extension));
    is_present.then(|| constant(engine, b"PHP_VERSION")).transpose()
}

pub(crate) fn php_sapi_name(engine: &mut Engine) -> PhpResult<Value> {
    constant(engine, b"PHP_SAPI")
}
