//! Opening and closing streams.

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Engine, Level, PhpResult, Resource, text};

use super::device::Standard;
use super::{Stream, choose_context, handle, with_stream};
use crate::filesystem::refuse_null_bytes;
use crate::wrapper::{self, Opened, Request, USE_INCLUDE_PATH, plain};

/// The inner error is the reason for a warning.
pub fn try_open(engine: &mut Engine, request: Request<'_>) -> Opened {
    if request.url.is_empty() {
        return Err(engine.value_error("Path must not be empty"));
    }
    let found =
        if request.options & USE_INCLUDE_PATH != 0 { crate::including::search(engine, request.url)? } else { None };
    let request = match &found {
        Some(url) => Request { url, options: request.options & !USE_INCLUDE_PATH, ..request },
        None => request,
    };
    match wrapper::for_url(engine, request.url)? {
        Some(wrapper) => wrapper.open(engine, request),
        None => plain::open(engine, request),
    }
}

/// `None` follows a warning.
pub fn open(
    engine: &mut Engine,
    url: &[u8],
    mode: &[u8],
    use_include_path: bool,
    context: Option<&Resource>,
) -> PhpResult<Option<Resource>> {
    refuse_null_bytes(engine, 1, url)?;
    let context = choose_context(engine, context)?;
    let opened = try_open(engine, Request { url, mode, options: use_include_path.into(), context: Some(&context) })?;
    if let Err(reason) = &opened {
        engine.raise_in_function(Level::WARNING, url, &text!["Failed to open stream: ", reason])?;
    }
    Ok(opened.ok())
}

pub(crate) fn fopen(
    engine: &mut Engine,
    url: &[u8],
    mode: &[u8],
    use_include_path: bool,
    context: Option<&Resource>,
) -> PhpResult<OrFalse<Resource>> {
    open(engine, url, mode, use_include_path, context).map(OrFalse)
}

pub fn fclose(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    if with_stream(engine, stream, |_, stream| Ok(stream.is_pinned))? {
        return engine
            .function_warning("cannot close the provided stream, as it must not be manually closed")
            .map(|()| false);
    }
    handle::close(engine, stream).map(|_| true)
}

/// The engine keeps the first three resource numbers for these.
fn standard_stream(engine: &Engine, device: Standard, url: &str, mode: &str) -> Resource {
    Stream::new(Box::new(device), mode.as_bytes())
        .opened_by("PHP", url.as_bytes())
        .configured(engine)
        .numbered(device as i64 + 1)
}

pub(crate) fn constant_stdin(engine: &mut Engine) -> Resource {
    standard_stream(engine, Standard::Input, "php://stdin", "r")
}

pub(crate) fn constant_stdout(engine: &mut Engine) -> Resource {
    standard_stream(engine, Standard::Output, "php://stdout", "w")
}

pub(crate) fn constant_stderr(engine: &mut Engine) -> Resource {
    standard_stream(engine, Standard::Error, "php://stderr", "w")
}
