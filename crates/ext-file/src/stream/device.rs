//! What a stream reads and writes.

use std::any::Any;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};

use opline_runtime::{Array, Engine, PhpResult, Str, Thrown};
use rustix::fs::{FlockOperation, OFlags};
use rustix::io::Errno;

use crate::change::sys_get_temp_dir;
use crate::filesystem::as_path;
use crate::status::{FILE, Status};

pub(crate) const LOCK_WITHOUT_BLOCKING: i64 = 4;

pub enum Failure {
    /// The device does not do this.
    Unsupported,
    /// It did not work, and there is no more to say.
    Refused,
    System(io::Error),
    Thrown(Thrown),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

impl From<Errno> for Failure {
    fn from(error: Errno) -> Self {
        Self::System(error.into())
    }
}

impl From<Thrown> for Failure {
    fn from(thrown: Thrown) -> Self {
        Self::Thrown(thrown)
    }
}

pub type Outcome<T> = Result<T, Failure>;

#[derive(Clone, Copy)]
pub enum Tuning {
    Blocking(bool),
    ReadBuffer(i64),
    WriteBuffer(i64),
    Timeout { seconds: i64, microseconds: i64 },
}

/// Each operation gets the engine, so that a device may run PHP code.
pub trait Device: Any {
    /// PHP's `stream_type`.
    fn kind(&self) -> &'static str;

    /// Appends at most `size` bytes, and sets `has_ended` as PHP's `eof` flag would be.
    fn read(
        &mut self,
        _engine: &mut Engine,
        _buffer: &mut Vec<u8>,
        _size: usize,
        _has_ended: &mut bool,
    ) -> Outcome<usize> {
        Err(Failure::Unsupported)
    }

    fn write(&mut self, _engine: &mut Engine, _bytes: &[u8]) -> Outcome<usize> {
        Err(Failure::Unsupported)
    }

    fn writes_in_chunks(&self) -> bool {
        false
    }

    fn write_verb(&self) -> &'static str {
        "Write"
    }

    /// How much lies after a position, if that is cheap to know.
    fn remaining(&self, _position: u64) -> usize {
        0
    }

    /// Whether it can tell, without reading, that nothing more will come.
    fn is_finished(&mut self, _engine: &mut Engine) -> PhpResult<bool> {
        Ok(false)
    }

    /// Whether it gives all that is asked at once, and is never read ahead.
    fn is_memory(&self) -> bool {
        false
    }

    fn is_seekable(&self) -> bool {
        self.descriptor().is_some_and(|file| rustix::fs::tell(file).is_ok())
    }

    fn seek(&mut self, _engine: &mut Engine, _target: SeekFrom) -> Outcome<u64> {
        Err(Failure::Unsupported)
    }

    fn truncate(&mut self, _engine: &mut Engine, size: u64) -> Outcome<()> {
        Ok(rustix::fs::ftruncate(self.descriptor().ok_or(Failure::Unsupported)?, size)?)
    }

    fn status(&mut self, _engine: &mut Engine) -> Outcome<Status> {
        Ok(Status::from(&rustix::fs::fstat(self.descriptor().ok_or(Failure::Unsupported)?)?))
    }

    fn flush(&mut self, _engine: &mut Engine) -> PhpResult<bool> {
        Ok(true)
    }

    /// Takes PHP's `LOCK_*` flags, or zero to ask whether locking is possible.
    fn lock(&mut self, engine: &mut Engine, operation: i64) -> Outcome<()> {
        let file = self.descriptor().ok_or(Failure::Unsupported)?;
        let operation = match (operation & 3, operation & LOCK_WITHOUT_BLOCKING != 0) {
            (0, _) => return Ok(()),
            (1, false) => FlockOperation::LockShared,
            (1, true) => FlockOperation::NonBlockingLockShared,
            (2, false) => FlockOperation::LockExclusive,
            (2, true) => FlockOperation::NonBlockingLockExclusive,
            _ => FlockOperation::Unlock,
        };
        engine.flush_output();
        Ok(rustix::fs::flock(file, operation)?)
    }

    fn tune(&mut self, _engine: &mut Engine, tuning: Tuning) -> Outcome<()> {
        match (tuning, self.descriptor()) {
            (Tuning::Blocking(blocks), Some(file)) => Ok(rustix::io::ioctl_fionbio(file, !blocks)?),
            _ => Err(Failure::Unsupported),
        }
    }

    /// The first entries of `stream_get_meta_data`.
    fn describe(&mut self, _engine: &mut Engine, has_ended: bool) -> PhpResult<Array> {
        let flags = self.descriptor().and_then(|file| rustix::fs::fcntl_getfl(file).ok());
        Ok(usual_facts(false, flags.is_none_or(|flags| !flags.contains(OFlags::NONBLOCK)), has_ended))
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// What `stream_select` waits on.
    fn pollable(&mut self, _engine: &mut Engine) -> PhpResult<Option<RawFd>> {
        Ok(self.descriptor().map(|file| file.as_raw_fd()))
    }

    fn is_folder(&self) -> bool {
        false
    }

    fn next_name(&mut self, _engine: &mut Engine) -> PhpResult<Option<Str>> {
        Ok(None)
    }

    /// Returns a process's exit status, or zero.
    fn close(&mut self, _engine: &mut Engine) -> PhpResult<i64> {
        Ok(0)
    }
}

pub fn usual_facts(has_timed_out: bool, blocks: bool, has_ended: bool) -> Array {
    let mut facts = Array::new();
    facts.set_named("timed_out", has_timed_out);
    facts.set_named("blocked", blocks);
    facts.set_named("eof", has_ended);
    facts
}

pub(crate) fn read_descriptor(
    file: BorrowedFd<'_>,
    buffer: &mut Vec<u8>,
    size: usize,
    has_ended: &mut bool,
) -> Outcome<usize> {
    let held = buffer.len();
    buffer.resize(held + size, 0);
    let result = rustix::io::read(file, &mut buffer[held..]);
    buffer.truncate(held + result.unwrap_or(0));
    *has_ended = !matches!(result, Ok(1..) | Err(Errno::AGAIN | Errno::INTR | Errno::BADF));
    Ok(result?)
}

/// Stands in while a stream is lent elsewhere.
pub(crate) struct Closed;

impl Device for Closed {
    fn kind(&self) -> &'static str {
        "Unknown"
    }
}

impl Device for File {
    fn kind(&self) -> &'static str {
        "STDIO"
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize, has_ended: &mut bool) -> Outcome<usize> {
        // It may be a pipe, whose other end waits for what has been printed.
        engine.flush_output();
        read_descriptor(self.as_fd(), buffer, size, has_ended)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        // It may be standard output under another name.
        engine.flush_output();
        Ok(Write::write(self, bytes)?)
    }

    fn remaining(&self, position: u64) -> usize {
        rustix::fs::fstat(self).map_or(0, |status| (status.st_size as u64).saturating_sub(position) as usize)
    }

    fn seek(&mut self, _engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        Ok(Seek::seek(self, target)?)
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.as_fd())
    }
}

/// The process's own streams, kept in order with what the engine has yet to print.
#[derive(Clone, Copy)]
pub(crate) enum Standard {
    Input,
    Output,
    Error,
}

impl Standard {
    fn number(self) -> BorrowedFd<'static> {
        match self {
            Self::Input => rustix::stdio::stdin(),
            Self::Output => rustix::stdio::stdout(),
            Self::Error => rustix::stdio::stderr(),
        }
    }
}

impl Device for Standard {
    fn kind(&self) -> &'static str {
        "STDIO"
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize, has_ended: &mut bool) -> Outcome<usize> {
        engine.flush_output();
        read_descriptor(self.number(), buffer, size, has_ended)
    }

    /// Written at once, because another process may be waiting for it.
    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        engine.flush_output();
        Ok(rustix::io::write(self.number(), bytes)?)
    }

    fn seek(&mut self, engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        engine.flush_output();
        Device::seek(&mut File::from(self.number().try_clone_to_owned()?), engine, target)
    }

    fn flush(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        Ok(engine.flush_output())
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.number())
    }
}

/// `php://output`, which writes as `echo` does.
pub(crate) struct Echo;

impl Device for Echo {
    fn kind(&self) -> &'static str {
        "Output"
    }

    fn read(
        &mut self,
        _engine: &mut Engine,
        _buffer: &mut Vec<u8>,
        _size: usize,
        has_ended: &mut bool,
    ) -> Outcome<usize> {
        *has_ended = true;
        Err(Failure::Refused)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        engine.echo(bytes)?;
        Ok(bytes.len())
    }
}

pub(crate) struct Memory {
    kind: &'static str,
    bytes: Vec<u8>,
    position: usize,
    is_read_only: bool,
}

impl Memory {
    pub fn new(kind: &'static str, bytes: Vec<u8>, is_read_only: bool) -> Self {
        Self { kind, bytes, position: 0, is_read_only }
    }

    fn resize(&mut self, engine: &mut Engine, size: usize) -> Outcome<()> {
        if self.is_read_only {
            return Err(Failure::Refused);
        }
        if size > self.bytes.len() {
            engine.reserve_memory(size)?;
        }
        self.bytes.resize(size, 0);
        Ok(())
    }
}

impl Device for Memory {
    fn kind(&self) -> &'static str {
        self.kind
    }

    fn read(
        &mut self,
        _engine: &mut Engine,
        buffer: &mut Vec<u8>,
        size: usize,
        has_ended: &mut bool,
    ) -> Outcome<usize> {
        let rest = self.bytes.get(self.position..).unwrap_or_default();
        let count = size.min(rest.len());
        buffer.extend_from_slice(&rest[..count]);
        self.position += count;
        *has_ended = count == 0;
        Ok(count)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        let end = self.position + bytes.len();
        self.resize(engine, end.max(self.bytes.len()))?;
        self.bytes[self.position..end].copy_from_slice(bytes);
        self.position = end;
        Ok(bytes.len())
    }

    fn remaining(&self, _position: u64) -> usize {
        self.bytes.len().saturating_sub(self.position)
    }

    fn is_memory(&self) -> bool {
        true
    }

    fn is_seekable(&self) -> bool {
        true
    }

    fn seek(&mut self, _engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        let position = match target {
            SeekFrom::Start(offset) => i64::try_from(offset).ok(),
            SeekFrom::Current(offset) => offset.checked_add(self.position as i64),
            SeekFrom::End(offset) => offset.checked_add(self.bytes.len() as i64),
        };
        self.position = position.filter(|position| *position >= 0).ok_or(Errno::INVAL)? as usize;
        Ok(self.position as u64)
    }

    fn truncate(&mut self, engine: &mut Engine, size: u64) -> Outcome<()> {
        self.resize(engine, size as usize)?;
        self.position = self.position.min(size as usize);
        Ok(())
    }

    fn status(&mut self, _engine: &mut Engine) -> Outcome<Status> {
        Ok(Status::imagined(FILE | if self.is_read_only { 0o444 } else { 0o666 }, self.bytes.len() as i64, 0))
    }
}

/// `php://temp` and `data:`: memory, which moves to a nameless file when it grows past a limit.
pub(crate) struct Temporary {
    memory: Memory,
    file: Option<File>,
    limit: usize,
    /// The parameters of a `data:` URL.
    pub facts: Option<Array>,
}

impl Temporary {
    pub fn new(memory: Memory, limit: usize) -> Self {
        Self { memory, file: None, limit, facts: None }
    }

    fn store(&mut self) -> &mut dyn Device {
        match &mut self.file {
            Some(file) => file,
            None => &mut self.memory,
        }
    }

    fn move_to_file(&mut self, engine: &mut Engine) -> io::Result<()> {
        if self.file.is_none() {
            let mut file = tempfile::tempfile_in(as_path(&sys_get_temp_dir(engine)))?;
            file.write_all(&self.memory.bytes)?;
            Seek::seek(&mut file, SeekFrom::Start(self.memory.position as u64))?;
            (self.file, self.memory.bytes) = (Some(file), Vec::new());
        }
        Ok(())
    }
}

impl Device for Temporary {
    fn kind(&self) -> &'static str {
        self.memory.kind
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize, has_ended: &mut bool) -> Outcome<usize> {
        let count = self.store().read(engine, buffer, size, has_ended)?;
        *has_ended = count < size;
        Ok(count)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        if self.facts.is_some() {
            return Err(Failure::Unsupported);
        }
        if !self.memory.is_read_only && self.memory.position + bytes.len() >= self.limit {
            self.move_to_file(engine)?;
        }
        self.store().write(engine, bytes)
    }

    fn remaining(&self, position: u64) -> usize {
        self.file.as_ref().map_or_else(|| self.memory.remaining(position), |file| file.remaining(position))
    }

    fn is_memory(&self) -> bool {
        true
    }

    fn is_seekable(&self) -> bool {
        true
    }

    fn seek(&mut self, engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        self.store().seek(engine, target)
    }

    fn truncate(&mut self, engine: &mut Engine, size: u64) -> Outcome<()> {
        self.store().truncate(engine, size)
    }

    fn status(&mut self, engine: &mut Engine) -> Outcome<Status> {
        self.store().status(engine)
    }

    fn describe(&mut self, _engine: &mut Engine, _has_ended: bool) -> PhpResult<Array> {
        Ok(self.facts.clone().unwrap_or_default())
    }

    fn pollable(&mut self, engine: &mut Engine) -> PhpResult<Option<RawFd>> {
        Ok(self.move_to_file(engine).ok().and_then(|()| self.file.as_ref().map(File::as_raw_fd)))
    }
}
