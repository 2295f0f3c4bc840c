//! From a path or a URL to a stream.

use std::io;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, Level, PhpResult, Resource, Value, text};
use rustix::fs::OFlags;

use super::device::{Echo, Standard, Temporary};
use super::{Device, Memory, Slot, Stream, choose_context, not_a_stream, with_stream};
use crate::filesystem::{describe, locate, refuse_null_bytes};

const WRAPPERS: [&str; 2] = ["php", "file"];
const MOST_TEMPORARY_MEMORY: usize = 2 << 20;

/// The lower-case scheme of a URL, and what follows `://`.
fn split_scheme(url: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let end = url.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))?;
    let rest = url[end..].strip_prefix(b"://").filter(|_| end > 1)?;
    Some((url[..end].to_ascii_lowercase(), rest))
}

fn open_flags(mode: &[u8]) -> io::Result<OFlags> {
    let creation = match mode.first() {
        Some(b'r') => OFlags::empty(),
        Some(b'w') => OFlags::CREATE | OFlags::TRUNC,
        Some(b'a') => OFlags::CREATE | OFlags::APPEND,
        Some(b'x') => OFlags::CREATE | OFlags::EXCL,
        Some(b'c') => OFlags::CREATE,
        _ => return Err(io::Error::other(format!("`{}' is not a valid mode for fopen", mode.escape_ascii()))),
    };
    let access = if mode.contains(&b'+') {
        OFlags::RDWR
    } else if creation.is_empty() {
        OFlags::RDONLY
    } else {
        OFlags::WRONLY
    };
    Ok(creation | access | if mode.contains(&b'n') { OFlags::NONBLOCK } else { OFlags::empty() })
}

fn open_file(engine: &mut Engine, path: &[u8], mode: &[u8], use_include_path: bool) -> io::Result<Stream> {
    let found = if use_include_path { engine.resolve_include_path(path) } else { None };
    let path = found.as_ref().map_or(path, |found| found.as_bytes());
    Ok(Stream::new(locate(engine, path, true).open(open_flags(mode)?)?, "plainfile", path, mode))
}

fn open_php(url: &[u8], name: &[u8], mode: &[u8]) -> io::Result<Stream> {
    let memory_mode: &[u8] = match mode {
        _ if mode.contains(&b'a') => b"a+b",
        _ if mode.iter().any(|letter| b"wxc+".contains(letter)) => b"w+b",
        _ => b"rb",
    };
    let memory = if memory_mode == b"rb" { Memory::read_only(Vec::new()) } else { Memory::default() };
    let (device, mode): (Box<dyn Device>, &[u8]) = match name.to_ascii_lowercase().as_slice() {
        b"stdin" => (Box::new(Standard::Input), mode),
        b"stdout" => (Box::new(Standard::Output), mode),
        b"stderr" => (Box::new(Standard::Error), mode),
        b"output" => (Box::new(Echo), b"wb"),
        // The command line has no request body.
        b"input" => (Box::new(Memory::read_only(Vec::new())), b"rb"),
        b"memory" => (Box::new(memory), memory_mode),
        name if name.starts_with(b"temp") => {
            let limit =
                name.strip_prefix(b"temp/maxmemory:").and_then(|limit| str::from_utf8(limit).ok()?.parse().ok());
            (Box::new(Temporary::new(memory, limit.unwrap_or(MOST_TEMPORARY_MEMORY))), memory_mode)
        }
        _ => return Err(io::Error::other("This php:// URL is not supported")),
    };
    let mut stream = Stream::new(device, "PHP", url, mode);
    stream.appends = mode == b"a+b" && stream.descriptor().is_none();
    Ok(stream)
}

/// `None` follows a warning.
pub(crate) fn open(
    engine: &mut Engine,
    url: &[u8],
    mode: &[u8],
    use_include_path: bool,
    context: Option<&Resource>,
) -> PhpResult<Option<Resource>> {
    refuse_null_bytes(engine, 1, url)?;
    let context = choose_context(engine, context)?;
    if url.is_empty() {
        return Err(engine.value_error("Path must not be empty"));
    }
    let opened = match split_scheme(url) {
        Some((scheme, name)) if scheme == b"php" => open_php(url, name, mode),
        Some((scheme, _)) if scheme != b"file" => {
            let hint = "\" - did you forget to enable it when you configured PHP?";
            engine.function_warning(text!["Unable to find the wrapper \"", scheme, hint])?;
            open_file(engine, url, mode, use_include_path)
        }
        _ => open_file(engine, url, mode, use_include_path),
    };
    match opened {
        Ok(mut stream) => {
            stream.context = Some(context);
            Ok(Some(stream.into_resource(engine)))
        }
        Err(error) => {
            engine.raise_in_function(Level::WARNING, url, &text!["Failed to open stream: ", describe(&error)])?;
            Ok(None)
        }
    }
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

pub(crate) fn fclose(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    if stream.contents::<Slot>(engine).is_none() {
        return Err(not_a_stream(engine, stream));
    }
    Ok(stream.close(engine).is_some())
}

pub(crate) fn stream_get_wrappers() -> Array {
    WRAPPERS.into_iter().collect()
}

pub(crate) fn stream_is_local(engine: &mut Engine, stream: &Value) -> PhpResult<bool> {
    let url = match stream.as_resource() {
        Some(stream) => with_stream(engine, stream, |_, stream| Ok(stream.uri.clone()))?,
        None => engine.to_string(stream)?,
    };
    Ok(split_scheme(&url)
        .is_none_or(|(scheme, _)| !matches!(&scheme[..], b"http" | b"https" | b"ftp" | b"ftps" | b"data")))
}

/// The engine keeps the first three resource numbers for these.
fn standard_stream(device: Standard, url: &str, mode: &str) -> Resource {
    let stream = Stream::new(Box::new(device), "PHP", url.as_bytes(), mode.as_bytes());
    Resource::new(device as i64 + 1, "stream", Box::new(Slot(Some(Box::new(stream)))))
}

pub(crate) fn constant_stdin() -> Resource {
    standard_stream(Standard::Input, "php://stdin", "rb")
}

pub(crate) fn constant_stdout() -> Resource {
    standard_stream(Standard::Output, "php://stdout", "wb")
}

pub(crate) fn constant_stderr() -> Resource {
    standard_stream(Standard::Error, "php://stderr", "wb")
}
