//! Reading from and writing to an open stream.

use std::io::SeekFrom;

use opline_runtime::{Engine, PhpResult, Resource, Str, text};

use super::handle::{not_a_stream, slot_of};
use super::{CHUNK, with_stream};

/// How much a copy holds at a time.
const BLOCK: usize = 8 * CHUNK;

fn positive_length(engine: &mut Engine, length: i64) -> PhpResult<usize> {
    if length > 0 { Ok(length as usize) } else { Err(engine.argument_value_error(2, "must be greater than 0")) }
}

pub(crate) fn warn_of_failed_seek<T>(engine: &mut Engine, position: i64) -> PhpResult<Option<T>> {
    engine.function_warning(text!["Failed to seek to position ", position, " in the stream"]).map(|()| None)
}

pub fn fread(engine: &mut Engine, stream: &Resource, length: i64) -> PhpResult<Option<Str>> {
    with_stream(engine, stream, |engine, stream| {
        let length = positive_length(engine, length)?;
        let bytes = stream.read_available(engine, length)?;
        Ok((!bytes.is_empty() || !stream.has_read_failed).then_some(bytes))
    })
}

pub fn fgetc(engine: &mut Engine, stream: &Resource) -> PhpResult<Option<Str>> {
    Ok(fread(engine, stream, 1)?.filter(|byte| !byte.is_empty()))
}

pub fn fgets(engine: &mut Engine, stream: &Resource, length: Option<i64>) -> PhpResult<Option<Str>> {
    with_stream(engine, stream, |engine, stream| {
        let limit = positive_length(engine, length.unwrap_or(i64::MAX))? - 1;
        stream.read_line(engine, limit)
    })
}

pub(crate) fn stream_get_line(
    engine: &mut Engine,
    stream: &Resource,
    length: i64,
    ending: &[u8],
) -> PhpResult<Option<Str>> {
    let limit = match length {
        ..0 => return Err(engine.argument_value_error(2, "must be greater than or equal to 0")),
        0 => CHUNK,
        _ => length as usize,
    };
    with_stream(engine, stream, |engine, stream| {
        Ok(match (stream.find(engine, ending, limit, false)?, stream.unread().len()) {
            (Some(found), _) => Some(stream.take(found, ending.len())),
            (None, held) if held >= limit || held > 0 && stream.has_ended => Some(stream.take(held.min(limit), 0)),
            (None, _) => None,
        })
    })
}

pub fn feof(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    with_stream(engine, stream, |engine, stream| stream.is_at_end(engine))
}

pub fn fwrite(engine: &mut Engine, stream: &Resource, data: &[u8], length: Option<i64>) -> PhpResult<Option<usize>> {
    let length = length.map_or(data.len(), |length| length.clamp(0, data.len() as i64) as usize);
    with_stream(engine, stream, |engine, stream| stream.write(engine, &data[..length]))
}

/// Minus one if reading failed at once.
pub fn fpassthru(engine: &mut Engine, stream: &Resource) -> PhpResult<i64> {
    let mut total = 0;
    loop {
        match fread(engine, stream, BLOCK as i64)? {
            None if total == 0 => return Ok(-1),
            Some(block) if !block.is_empty() => total += engine.echo(&block).map(|()| block.len() as i64)?,
            _ => return Ok(total),
        }
    }
}

pub(crate) fn read_to_end(engine: &mut Engine, stream: &Resource, limit: usize) -> PhpResult<Str> {
    with_stream(engine, stream, |engine, stream| {
        // A user's wrapper can tell that PHP asks for the size first.
        if limit == usize::MAX && stream.descriptor().is_none() {
            stream.status(engine)?;
        }
        stream.read_up_to(engine, limit)
    })
}

fn move_to(engine: &mut Engine, stream: &Resource, offset: i64) -> PhpResult<bool> {
    with_stream(engine, stream, |engine, stream| {
        Ok(stream.position == offset as u64 || stream.seek(engine, SeekFrom::Start(offset as u64))?)
    })
}

pub fn stream_get_contents(
    engine: &mut Engine,
    stream: &Resource,
    length: Option<i64>,
    offset: i64,
) -> PhpResult<Option<Str>> {
    if length.is_some_and(|length| length < -1) {
        return Err(engine.argument_value_error(2, "must be greater than or equal to -1"));
    }
    if offset >= 0 && !move_to(engine, stream, offset)? {
        return warn_of_failed_seek(engine, offset);
    }
    read_to_end(engine, stream, length.unwrap_or(-1) as usize).map(Some)
}

pub(crate) fn copy_between(
    engine: &mut Engine,
    from: &Resource,
    to: &Resource,
    limit: usize,
) -> PhpResult<Option<usize>> {
    let mut total = 0;
    while total < limit {
        let Some(block) = fread(engine, from, BLOCK.min(limit - total) as i64)? else { return Ok(None) };
        if block.is_empty() {
            break;
        }
        if fwrite(engine, to, &block, None)? != Some(block.len()) {
            return Ok(None);
        }
        total += block.len();
    }
    Ok(Some(total))
}

pub(crate) fn stream_copy_to_stream(
    engine: &mut Engine,
    from: &Resource,
    to: &Resource,
    length: Option<i64>,
    offset: i64,
) -> PhpResult<Option<usize>> {
    if slot_of(engine, to).is_none() {
        return Err(not_a_stream(engine, to, 2));
    }
    if offset > 0 && !move_to(engine, from, offset)? {
        return warn_of_failed_seek(engine, offset);
    }
    copy_between(engine, from, to, length.unwrap_or(-1) as usize)
}
