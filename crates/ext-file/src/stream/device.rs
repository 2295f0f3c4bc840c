//! What a stream reads and writes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::fd::{AsFd, BorrowedFd};

use opline_runtime::{Engine, Thrown};
use rustix::io::Errno;

use crate::change::sys_get_temp_dir;
use crate::filesystem::as_path;
use crate::status::{FILE, Status};

pub(crate) enum Failure {
    /// The device does not do this, which deserves no notice.
    Unsupported,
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

pub(crate) type Outcome<T> = Result<T, Failure>;

/// Each operation gets the engine, so that a device may run PHP code.
pub(crate) trait Device {
    /// PHP's `stream_type`.
    fn kind(&self) -> &'static str;

    /// Zero means the end.
    fn read(&mut self, _engine: &mut Engine, _buffer: &mut [u8]) -> Outcome<usize> {
        Ok(0)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize>;

    fn seek(&mut self, _engine: &mut Engine, _target: SeekFrom) -> Outcome<u64> {
        Err(Failure::Unsupported)
    }

    fn truncate(&mut self, _engine: &mut Engine, _size: u64) -> Outcome<()> {
        Err(Failure::Unsupported)
    }

    fn status(&mut self, _engine: &mut Engine) -> Outcome<Status> {
        Err(Failure::Unsupported)
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        None
    }
}

impl Device for File {
    fn kind(&self) -> &'static str {
        "STDIO"
    }

    fn read(&mut self, _engine: &mut Engine, buffer: &mut [u8]) -> Outcome<usize> {
        Ok(Read::read(self, buffer)?)
    }

    fn write(&mut self, _engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        Ok(Write::write(self, bytes)?)
    }

    fn seek(&mut self, _engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        Ok(Seek::seek(self, target)?)
    }

    fn truncate(&mut self, _engine: &mut Engine, size: u64) -> Outcome<()> {
        Ok(self.set_len(size)?)
    }

    fn status(&mut self, _engine: &mut Engine) -> Outcome<Status> {
        Ok(Status::from(&self.metadata()?))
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

    fn read(&mut self, engine: &mut Engine, buffer: &mut [u8]) -> Outcome<usize> {
        engine.flush_output();
        Ok(rustix::io::read(self.number(), buffer)?)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        if let Self::Output = self {
            engine.write_stdout(bytes)?;
            return Ok(bytes.len());
        }
        engine.flush_output();
        Ok(rustix::io::write(self.number(), bytes)?)
    }

    fn seek(&mut self, engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        engine.flush_output();
        Device::seek(&mut File::from(self.number().try_clone_to_owned()?), engine, target)
    }

    fn status(&mut self, engine: &mut Engine) -> Outcome<Status> {
        File::from(self.number().try_clone_to_owned()?).status(engine)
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

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        engine.echo(bytes)?;
        Ok(bytes.len())
    }
}

#[derive(Default)]
pub(crate) struct Memory {
    bytes: Vec<u8>,
    position: usize,
    is_read_only: bool,
}

impl Memory {
    pub fn read_only(bytes: Vec<u8>) -> Self {
        Self { bytes, position: 0, is_read_only: true }
    }

    fn resize(&mut self, engine: &mut Engine, size: usize) -> Outcome<()> {
        if self.is_read_only {
            return Err(Failure::Unsupported);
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
        "MEMORY"
    }

    fn read(&mut self, _engine: &mut Engine, buffer: &mut [u8]) -> Outcome<usize> {
        let count = self.bytes.get(self.position..).unwrap_or_default().read(buffer)?;
        self.position += count;
        Ok(count)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        let end = self.position + bytes.len();
        self.resize(engine, end.max(self.bytes.len()))?;
        self.bytes[self.position..end].copy_from_slice(bytes);
        self.position = end;
        Ok(bytes.len())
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

/// `php://temp`: memory, which moves to a nameless file when it grows past a limit.
pub(crate) struct Temporary {
    memory: Memory,
    file: Option<File>,
    limit: usize,
}

impl Temporary {
    pub fn new(memory: Memory, limit: usize) -> Self {
        Self { memory, file: None, limit }
    }

    fn store(&mut self) -> &mut dyn Device {
        match &mut self.file {
            Some(file) => file,
            None => &mut self.memory,
        }
    }
}

impl Device for Temporary {
    fn kind(&self) -> &'static str {
        "TEMP"
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut [u8]) -> Outcome<usize> {
        self.store().read(engine, buffer)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        if self.file.is_none() && !self.memory.is_read_only && self.memory.position + bytes.len() >= self.limit {
            let mut file = tempfile::tempfile_in(as_path(&sys_get_temp_dir(engine)))?;
            file.write_all(&self.memory.bytes)?;
            Seek::seek(&mut file, SeekFrom::Start(self.memory.position as u64))?;
            (self.file, self.memory) = (Some(file), Memory::default());
        }
        self.store().write(engine, bytes)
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
}
