//! Streams: a position and a read buffer in front of a device. Writes are not buffered.

mod device;

pub(crate) mod context;
pub(crate) mod control;
pub(crate) mod formatted;
pub(crate) mod open;
pub(crate) mod transfer;

use std::io::{ErrorKind, SeekFrom};
use std::os::fd::BorrowedFd;

pub(crate) use context::choose_context;
pub(crate) use device::{Device, Memory};
use device::{Failure, Outcome};
pub(crate) use open::open;
use opline_runtime::{Engine, Level, PhpResult, Resource, Str, Thrown, text};
pub(crate) use transfer::{copy_between, fpassthru, warn_of_failed_seek};

use crate::filesystem::{as_path, describe};
use crate::status::{FILE, Status};

const CHUNK: usize = 8192;

pub(crate) struct Stream {
    device: Box<dyn Device>,
    /// PHP's `wrapper_type`.
    wrapper: &'static str,
    uri: Str,
    mode: Str,
    buffer: Vec<u8>,
    /// How much of the buffer the program has had.
    consumed: usize,
    position: u64,
    has_ended: bool,
    has_read_failed: bool,
    /// Every write goes to the end, on a device that does not see to that itself.
    appends: bool,
    context: Option<Resource>,
    /// Waits until the stream is back in its resource, where an error handler can use it.
    notice: Option<Vec<u8>>,
    pub removes_file: bool,
}

/// What a stream's resource holds. It is empty during an operation.
struct Slot(Option<Box<Stream>>);

fn not_a_stream(engine: &mut Engine, resource: &Resource) -> Thrown {
    match resource.contents::<Slot>(engine) {
        Some(_) => engine.error("A stream cannot be used during one of its own operations"),
        None => engine.argument_type_error(1, "must be an open stream resource"),
    }
}

/// Lends a stream together with the engine.
#[inline]
pub(crate) fn with_stream<T>(
    engine: &mut Engine,
    resource: &Resource,
    operation: impl FnOnce(&mut Engine, &mut Stream) -> PhpResult<T>,
) -> PhpResult<T> {
    let stream = resource.contents_mut::<Slot>(engine).and_then(|slot| slot.0.take());
    let mut stream = stream.ok_or_else(|| not_a_stream(engine, resource))?;
    let result = operation(engine, &mut stream);
    let notice = stream.notice.take();
    if let Some(slot) = resource.contents_mut::<Slot>(engine) {
        slot.0 = Some(stream);
    }
    if let Some(notice) = notice.filter(|_| result.is_ok()) {
        engine.raise_in_function(Level::NOTICE, b"", &notice)?;
    }
    result
}

/// `None` for any failure but a throw.
fn quietly<T>(outcome: Outcome<T>) -> PhpResult<Option<T>> {
    match outcome {
        Err(Failure::Thrown(thrown)) => Err(thrown),
        outcome => Ok(outcome.ok()),
    }
}

impl Stream {
    pub fn new(device: Box<dyn Device>, wrapper: &'static str, uri: &[u8], mode: &[u8]) -> Self {
        Self {
            device,
            wrapper,
            uri: uri.into(),
            mode: mode.into(),
            buffer: Vec::new(),
            consumed: 0,
            position: 0,
            has_ended: false,
            has_read_failed: false,
            appends: false,
            context: None,
            notice: None,
            removes_file: false,
        }
    }

    pub fn into_resource(self, engine: &mut Engine) -> Resource {
        engine.new_resource("stream", Box::new(Slot(Some(Box::new(self)))))
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.device.descriptor()
    }

    fn status(&mut self, engine: &mut Engine) -> PhpResult<Option<Status>> {
        quietly(self.device.status(engine))
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    fn is_at_end(&self) -> bool {
        self.has_ended && self.unread().is_empty()
    }

    fn count_or_notice(&mut self, verb: &str, wanted: usize, outcome: Outcome<usize>) -> PhpResult<Option<usize>> {
        if let Err(Failure::System(error)) = &outcome {
            if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) {
                return Ok(Some(0));
            }
            let number = error.raw_os_error().unwrap_or(0);
            self.notice = Some(text![verb, " of ", wanted, " bytes failed with errno=", number, " ", describe(error)]);
        }
        quietly(outcome)
    }

    /// Reads once from the device, and tells whether anything came.
    fn fill(&mut self, engine: &mut Engine, size: usize) -> PhpResult<bool> {
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        let held = self.buffer.len();
        engine.reserve_memory(held.saturating_add(size))?;
        self.buffer.resize(held + size, 0);
        let outcome = self.device.read(engine, &mut self.buffer[held..]);
        self.buffer.truncate(held + outcome.as_ref().map_or(0, |count| *count));
        self.has_ended = match &outcome {
            Err(Failure::System(error)) => {
                !matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EINTR | libc::EBADF))
            }
            outcome => matches!(outcome, Ok(0)),
        };
        self.has_read_failed = self.count_or_notice("Read", size, outcome)?.is_none();
        Ok(self.buffer.len() > held)
    }

    /// Gives `length` bytes from the buffer, and passes over `skipped` more.
    fn take(&mut self, length: usize, skipped: usize) -> Str {
        let taken = Str::new(&self.unread()[..length]);
        self.consumed += length + skipped;
        self.position += (length + skipped) as u64;
        if self.buffer.capacity() > 16 * CHUNK && self.unread().is_empty() {
            (self.buffer, self.consumed) = (Vec::new(), 0);
        }
        taken
    }

    /// Reads until `length` bytes or the end.
    pub fn read_up_to(&mut self, engine: &mut Engine, length: usize) -> PhpResult<Str> {
        let mut size = CHUNK;
        if length > CHUNK.max(self.unread().len())
            && let Some(status) = self.status(engine)?.filter(|status| status.kind() == FILE)
        {
            size = size.max(length.min((status.size as u64).saturating_sub(self.position) as usize));
        }
        while self.unread().len() < length && self.fill(engine, std::mem::replace(&mut size, CHUNK))? {}
        Ok(self.take(length.min(self.unread().len()), 0))
    }

    /// Like `read_up_to`, but a pipe or a terminal gives only what has arrived.
    fn read_available(&mut self, engine: &mut Engine, length: usize) -> PhpResult<Str> {
        if self.wrapper == "plainfile" || self.descriptor().is_none() {
            return self.read_up_to(engine, length);
        }
        if self.unread().is_empty() {
            self.fill(engine, CHUNK)?;
        }
        Ok(self.take(length.min(self.unread().len()), 0))
    }

    /// Buffers until `ending` appears within `limit` bytes, and tells where it does.
    fn find(&mut self, engine: &mut Engine, ending: &[u8], limit: usize) -> PhpResult<Option<usize>> {
        let mut start = 0;
        loop {
            let window = &self.unread()[..limit.min(self.unread().len())];
            let found = match ending {
                [] => None,
                [byte] => memchr::memchr(*byte, &window[start..]),
                _ => memchr::memmem::find(&window[start..], ending),
            };
            if found.is_some() || window.len() == limit {
                return Ok(found.map(|found| start + found));
            }
            start = window.len().saturating_sub(ending.len());
            if !self.fill(engine, CHUNK)? {
                return Ok(None);
            }
        }
    }

    fn read_line(&mut self, engine: &mut Engine, limit: usize) -> PhpResult<Option<Str>> {
        let length = self.find(engine, b"\n", limit)?.map_or(limit.min(self.unread().len()), |newline| newline + 1);
        Ok((length > 0).then(|| self.take(length, 0)))
    }

    /// Puts the device back where the program believes it is. What a pipe has given stays.
    fn drop_read_ahead(&mut self, engine: &mut Engine) -> PhpResult<()> {
        if !self.unread().is_empty() && quietly(self.device.seek(engine, SeekFrom::Start(self.position)))?.is_some() {
            self.consumed = self.buffer.len();
        }
        Ok(())
    }

    /// `None` if a failure let nothing through.
    pub fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> PhpResult<Option<usize>> {
        self.drop_read_ahead(engine)?;
        if self.appends {
            quietly(self.device.seek(engine, SeekFrom::End(0)))?;
        }
        let mut written = 0;
        while written < bytes.len() {
            let outcome = self.device.write(engine, &bytes[written..]);
            match self.count_or_notice("Write", bytes.len() - written, outcome)? {
                None if written == 0 => return Ok(None),
                None | Some(0) => break,
                Some(count) => written += count,
            }
        }
        self.position += written as u64;
        Ok(Some(written))
    }

    pub fn seek(&mut self, engine: &mut Engine, target: SeekFrom) -> PhpResult<bool> {
        let Some(position) = quietly(self.device.seek(engine, target))? else { return Ok(false) };
        (self.position, self.consumed, self.has_ended) = (position, self.buffer.len(), false);
        Ok(true)
    }

    pub fn truncate(&mut self, engine: &mut Engine, size: u64) -> PhpResult<bool> {
        self.drop_read_ahead(engine)?;
        Ok(quietly(self.device.truncate(engine, size))?.is_some())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.removes_file {
            // The program may have moved or removed it already.
            let _ = std::fs::remove_file(as_path(&self.uri));
        }
    }
}
