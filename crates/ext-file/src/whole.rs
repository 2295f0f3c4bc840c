//! Reading and writing a whole file in one call.

use std::io::SeekFrom;

use opline_runtime::{Array, Engine, PhpResult, Resource, Str, Value, View, text};

use crate::stream::{self, Stream, handle, quietly, transfer, with_stream};

const USE_INCLUDE_PATH: i64 = 1;
const IGNORE_NEW_LINES: i64 = 2;
const LOCK_EXCLUSIVE: i64 = 2;
const SKIP_EMPTY_LINES: i64 = 4;
const APPEND: i64 = 8;
const NO_DEFAULT_CONTEXT: i64 = 16;

pub(crate) fn file_get_contents(
    engine: &mut Engine,
    path: &[u8],
    use_include_path: bool,
    context: Option<&Resource>,
    offset: i64,
    length: Option<i64>,
) -> PhpResult<Option<Str>> {
    if length.is_some_and(|length| length < 0) {
        return Err(engine.argument_value_error(5, "must be greater than or equal to 0"));
    }
    let Some(file) = stream::open(engine, path, b"rb", use_include_path, context)? else { return Ok(None) };
    let start = if offset < 0 { SeekFrom::End(offset) } else { SeekFrom::Start(offset as u64) };
    if offset != 0 && !with_stream(engine, &file, |engine, stream| stream.seek(engine, start))? {
        return stream::warn_of_failed_seek(engine, offset);
    }
    let length = length.map_or(usize::MAX, |length| length as usize);
    let contents = transfer::read_to_end(engine, &file, length)?;
    handle::close(engine, &file).map(|_| Some(contents))
}

/// The whole of what a path or URL leads to. `None` follows a warning.
pub fn read_file(engine: &mut Engine, path: &[u8], use_include_path: bool) -> PhpResult<Option<Str>> {
    file_get_contents(engine, path, use_include_path, None, 0, None)
}

/// The file is emptied only once the lock is held.
fn lock_and_empty(engine: &mut Engine, stream: &mut Stream, empties: bool) -> PhpResult<bool> {
    let is_locked = quietly(stream.device.lock(engine, LOCK_EXCLUSIVE))?.is_some();
    Ok(is_locked && (!empties || stream.truncate(engine, 0)?))
}

pub(crate) fn file_put_contents(
    engine: &mut Engine,
    path: &[u8],
    data: &Value,
    flags: i64,
    context: Option<&Resource>,
) -> PhpResult<Option<usize>> {
    let (appends, locks) = (flags & APPEND != 0, flags & LOCK_EXCLUSIVE != 0);
    // Converted before the file is emptied, so that a conversion that throws loses nothing.
    let bytes = match data.view() {
        View::Resource(source) if handle::slot_of(engine, source).is_some() => Str::empty(),
        View::Resource(_) => {
            return Err(engine.type_error("file_put_contents(): supplied resource is not a valid stream resource"));
        }
        View::Array(pieces) => {
            let mut joined = Str::empty();
            for piece in pieces.values() {
                joined.append(&engine.to_string(&piece.dereferenced())?);
                engine.reserve_memory(0)?;
            }
            joined
        }
        View::Object(object) => match engine.object_to_string(object)? {
            Some(text) => text,
            None => {
                return stream::open(engine, path, if appends { b"ab" } else { b"wb" }, false, context).map(|_| None);
            }
        },
        _ => engine.to_string(data)?,
    };
    if locks && !appends && crate::wrapper::scheme_of(path).is_some_and(|scheme| !scheme.eq_ignore_ascii_case(b"file"))
    {
        return engine.function_warning("Exclusive locks may only be set for regular files").map(|()| None);
    }
    let mode = if appends {
        b"ab"
    } else if locks {
        b"cb"
    } else {
        b"wb"
    };
    let Some(file) = stream::open(engine, path, mode, flags & USE_INCLUDE_PATH != 0, context)? else { return Ok(None) };
    if locks && !with_stream(engine, &file, |engine, stream| lock_and_empty(engine, stream, !appends))? {
        return engine.function_warning("Exclusive locks are not supported for this stream").map(|()| None);
    }
    if let Some(source) = data.as_resource() {
        return stream::copy_between(engine, source, &file, usize::MAX);
    }
    let written = with_stream(engine, &file, |engine, stream| stream.write(engine, &bytes))?;
    handle::close(engine, &file)?;
    match written {
        Some(written) if written < bytes.len() => {
            let complaint =
                text!["Only ", written, " of ", bytes.len(), " bytes written, possibly out of free disk space"];
            engine.function_warning(complaint).map(|()| None)
        }
        written => Ok(written),
    }
}

pub(crate) fn file(
    engine: &mut Engine,
    path: &[u8],
    flags: i64,
    context: Option<&Resource>,
) -> PhpResult<Option<Array>> {
    if flags & !(USE_INCLUDE_PATH | IGNORE_NEW_LINES | SKIP_EMPTY_LINES | NO_DEFAULT_CONTEXT) != 0 {
        return Err(engine.argument_value_error(2, "must be a valid flag value"));
    }
    let Some(contents) = file_get_contents(engine, path, flags & USE_INCLUDE_PATH != 0, context, 0, None)? else {
        return Ok(None);
    };
    let mut lines = Array::new();
    for mut line in contents.split_inclusive(|&byte| byte == b'\n') {
        if flags & IGNORE_NEW_LINES != 0 {
            line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        }
        if !line.is_empty() || flags & SKIP_EMPTY_LINES == 0 {
            engine.reserve_memory(line.len())?;
            lines.push(line);
        }
    }
    Ok(Some(lines))
}

pub(crate) fn readfile(
    engine: &mut Engine,
    path: &[u8],
    use_include_path: bool,
    context: Option<&Resource>,
) -> PhpResult<Option<i64>> {
    let file = stream::open(engine, path, b"rb", use_include_path, context)?;
    file.map(|file| stream::fpassthru(engine, &file)).transpose()
}
