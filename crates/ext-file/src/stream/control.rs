//! Positions, locks, settings and facts of an open stream.

use std::io::{ErrorKind, SeekFrom};

use opline_runtime::{Array, Engine, PhpResult, Reference, Resource};

use super::device::Tuning;
use super::{Failure, quietly, with_stream};
use crate::filter::Flush;
use crate::status::Status;

pub fn fseek(engine: &mut Engine, stream: &Resource, offset: i64, whence: i64) -> PhpResult<i64> {
    let has_moved = with_stream(engine, stream, |engine, stream| match whence {
        0 => stream.seek(engine, SeekFrom::Start(offset as u64)),
        1 => stream.seek(engine, SeekFrom::Current(offset)),
        2 => stream.seek(engine, SeekFrom::End(offset)),
        _ => Ok(false),
    })?;
    Ok(if has_moved { 0 } else { -1 })
}

pub fn rewind(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    Ok(fseek(engine, stream, 0, 0)? == 0)
}

pub fn ftell(engine: &mut Engine, stream: &Resource) -> PhpResult<i64> {
    with_stream(engine, stream, |_, stream| Ok(stream.position as i64))
}

pub fn fflush(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    with_stream(engine, stream, |engine, stream| stream.flush(engine, Flush::Now))
}

pub(crate) fn fsync(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    match with_stream(engine, stream, |_, stream| Ok(stream.descriptor().map(rustix::fs::fsync)))? {
        Some(result) => Ok(result.is_ok()),
        None => engine.function_warning("Can't fsync this stream!").map(|()| false),
    }
}

pub(crate) fn fdatasync(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    fsync(engine, stream)
}

pub fn ftruncate(engine: &mut Engine, stream: &Resource, size: i64) -> PhpResult<bool> {
    let size = u64::try_from(size).map_err(|_| engine.argument_value_error(2, "must be greater than or equal to 0"))?;
    with_stream(engine, stream, |engine, stream| stream.truncate(engine, size))
}

pub fn fstat(engine: &mut Engine, stream: &Resource) -> PhpResult<Option<Array>> {
    with_stream(engine, stream, |engine, stream| Ok(stream.status(engine)?.map(Status::to_array)))
}

pub fn flock(
    engine: &mut Engine,
    stream: &Resource,
    operation: i64,
    would_block: Option<&Reference>,
) -> PhpResult<bool> {
    let (is_locked, is_busy) = with_stream(engine, stream, |engine, stream| {
        if operation & 3 == 0 {
            return Err(engine.argument_value_error(2, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN"));
        }
        let outcome = stream.device.lock(engine, operation & 7);
        let is_busy = matches!(&outcome, Err(Failure::System(error)) if error.kind() == ErrorKind::WouldBlock);
        Ok((quietly(outcome)?.is_some(), is_busy))
    })?;
    if let Some(would_block) = would_block {
        engine.assign_reference(would_block, i64::from(is_busy))?;
    }
    Ok(is_locked)
}

pub(crate) fn stream_supports_lock(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    with_stream(engine, stream, |engine, stream| Ok(quietly(stream.device.lock(engine, 0))?.is_some()))
}

pub fn stream_isatty(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    with_stream(engine, stream, |_, stream| Ok(stream.descriptor().is_some_and(rustix::termios::isatty)))
}

/// `None` if the device has no such setting.
fn tune(engine: &mut Engine, stream: &Resource, tuning: Tuning) -> PhpResult<Option<bool>> {
    with_stream(engine, stream, |engine, stream| match stream.device.tune(engine, tuning) {
        Err(Failure::Unsupported) => Ok(None),
        outcome => Ok(Some(quietly(outcome)?.is_some())),
    })
}

pub(crate) fn stream_set_blocking(engine: &mut Engine, stream: &Resource, blocks: bool) -> PhpResult<bool> {
    Ok(tune(engine, stream, Tuning::Blocking(blocks))? != Some(false))
}

pub(crate) fn stream_set_timeout(
    engine: &mut Engine,
    stream: &Resource,
    seconds: i64,
    microseconds: i64,
) -> PhpResult<bool> {
    let (seconds, microseconds) = (seconds.saturating_add(microseconds / 1_000_000), microseconds % 1_000_000);
    Ok(tune(engine, stream, Tuning::Timeout { seconds, microseconds })? == Some(true))
}

pub(crate) fn stream_set_write_buffer(engine: &mut Engine, stream: &Resource, size: i64) -> PhpResult<i64> {
    Ok(if tune(engine, stream, Tuning::WriteBuffer(size))? == Some(true) { 0 } else { -1 })
}

pub(crate) fn stream_set_read_buffer(engine: &mut Engine, stream: &Resource, size: i64) -> PhpResult<i64> {
    let answer = tune(engine, stream, Tuning::ReadBuffer(size))?;
    if answer.is_none() {
        with_stream(engine, stream, |_, stream| Ok(std::mem::replace(&mut stream.reads_ahead, size != 0)))?;
    }
    Ok(if answer == Some(false) { -1 } else { 0 })
}

pub(crate) fn stream_set_chunk_size(engine: &mut Engine, stream: &Resource, size: i64) -> PhpResult<usize> {
    match size {
        ..=0 => Err(engine.argument_value_error(2, "must be greater than 0")),
        0x8000_0000.. => Err(engine.argument_value_error(2, "is too large")),
        _ => with_stream(engine, stream, |_, stream| Ok(std::mem::replace(&mut stream.chunk_size, size as usize))),
    }
}

pub(crate) fn stream_get_meta_data(engine: &mut Engine, stream: &Resource) -> PhpResult<Array> {
    with_stream(engine, stream, |engine, stream| {
        let has_ended = if stream.descriptor().is_some() { stream.has_ended } else { stream.is_at_end(engine)? };
        let mut facts = stream.device.describe(engine, has_ended)?;
        stream.wrapper_data.iter().for_each(|data| facts.set_named("wrapper_data", data));
        stream.wrapper.into_iter().for_each(|wrapper| facts.set_named("wrapper_type", wrapper));
        facts.set_named("stream_type", stream.device.kind());
        facts.set_named("mode", stream.mode.clone());
        facts.set_named("unread_bytes", stream.unread().len());
        facts.set_named("seekable", stream.device.is_seekable());
        stream.uri.iter().for_each(|uri| facts.set_named("uri", uri));
        Ok(facts)
    })
}
