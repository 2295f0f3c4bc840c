//! Positions, locks and facts of an open stream.

use std::io::SeekFrom;

use opline_runtime::{Array, Engine, PhpResult, Reference, Resource};
use rustix::fs::{FlockOperation, OFlags};
use rustix::io::Errno;

use super::{Stream, quietly, with_stream};
use crate::status::Status;

const LOCK_WITHOUT_BLOCKING: i64 = 4;

impl Stream {
    fn is_seekable(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        Ok(quietly(self.device.seek(engine, SeekFrom::Current(0)))?.is_some())
    }
}

pub(crate) fn fseek(engine: &mut Engine, stream: &Resource, offset: i64, whence: i64) -> PhpResult<i64> {
    let (has_moved, is_seekable) = with_stream(engine, stream, |engine, stream| {
        let target = match whence {
            0 => u64::try_from(offset).ok().map(SeekFrom::Start),
            1 => stream.position.checked_add_signed(offset).map(SeekFrom::Start),
            2 => Some(SeekFrom::End(offset)),
            _ => None,
        };
        let has_moved = target.map_or(Ok(false), |target| stream.seek(engine, target))?;
        Ok((has_moved, has_moved || stream.is_seekable(engine)?))
    })?;
    if !is_seekable {
        engine.function_warning("Stream does not support seeking")?;
    }
    Ok(if has_moved { 0 } else { -1 })
}

pub(crate) fn rewind(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    Ok(fseek(engine, stream, 0, 0)? == 0)
}

pub(crate) fn ftell(engine: &mut Engine, stream: &Resource) -> PhpResult<i64> {
    with_stream(engine, stream, |_, stream| Ok(stream.position as i64))
}

/// Only standard output is ever held back.
pub(crate) fn fflush(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    with_stream(engine, stream, |engine, stream| Ok(stream.wrapper != "PHP" || engine.flush_output()))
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

pub(crate) fn ftruncate(engine: &mut Engine, stream: &Resource, size: i64) -> PhpResult<bool> {
    let size = u64::try_from(size).map_err(|_| engine.argument_value_error(2, "must be greater than or equal to 0"))?;
    with_stream(engine, stream, |engine, stream| stream.truncate(engine, size))
}

pub(crate) fn fstat(engine: &mut Engine, stream: &Resource) -> PhpResult<Option<Array>> {
    with_stream(engine, stream, |engine, stream| Ok(stream.status(engine)?.map(Status::to_array)))
}

pub(crate) fn flock(
    engine: &mut Engine,
    stream: &Resource,
    operation: i64,
    would_block: Option<&Reference>,
) -> PhpResult<bool> {
    let result = with_stream(engine, stream, |engine, stream| {
        let operation = match (operation & 3, operation & LOCK_WITHOUT_BLOCKING != 0) {
            (0, _) => return Err(engine.argument_value_error(2, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN")),
            (1, false) => FlockOperation::LockShared,
            (1, true) => FlockOperation::NonBlockingLockShared,
            (2, false) => FlockOperation::LockExclusive,
            (2, true) => FlockOperation::NonBlockingLockExclusive,
            _ => FlockOperation::Unlock,
        };
        engine.flush_output();
        Ok(stream.descriptor().map(|file| rustix::fs::flock(file, operation)))
    })?;
    if let Some(would_block) = would_block {
        engine.assign_reference(would_block, i64::from(result == Some(Err(Errno::WOULDBLOCK))))?;
    }
    Ok(result == Some(Ok(())))
}

pub(crate) fn stream_supports_lock(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    with_stream(engine, stream, |_, stream| Ok(stream.descriptor().is_some()))
}

pub(crate) fn stream_isatty(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    with_stream(engine, stream, |_, stream| Ok(stream.descriptor().is_some_and(rustix::termios::isatty)))
}

pub(crate) fn stream_set_blocking(engine: &mut Engine, stream: &Resource, blocks: bool) -> PhpResult<bool> {
    with_stream(engine, stream, |_, stream| {
        Ok(stream.descriptor().is_none_or(|file| rustix::io::ioctl_fionbio(file, !blocks).is_ok()))
    })
}

pub(crate) fn stream_get_meta_data(engine: &mut Engine, stream: &Resource) -> PhpResult<Array> {
    with_stream(engine, stream, |engine, stream| {
        let mut facts = Array::new();
        if stream.device.kind() != "TEMP" {
            let flags = stream.descriptor().and_then(|file| rustix::fs::fcntl_getfl(file).ok());
            facts.set_named("timed_out", false);
            facts.set_named("blocked", flags.is_none_or(|flags| !flags.contains(OFlags::NONBLOCK)));
            facts.set_named("eof", stream.is_at_end());
        }
        facts.set_named("wrapper_type", stream.wrapper);
        facts.set_named("stream_type", stream.device.kind());
        facts.set_named("mode", stream.mode.clone());
        facts.set_named("unread_bytes", stream.descriptor().map_or(0, |_| stream.unread().len()));
        facts.set_named("seekable", stream.is_seekable(engine)?);
        facts.set_named("uri", stream.uri.clone());
        Ok(facts)
    })
}
