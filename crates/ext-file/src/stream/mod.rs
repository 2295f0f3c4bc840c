//! Streams: a position, a read buffer and two chains of filters in front of a device. Writes are not buffered.

pub(crate) mod context;
pub(crate) mod control;
pub(crate) mod device;
pub(crate) mod formatted;
pub(crate) mod handle;
pub(crate) mod open;
pub(crate) mod select;
pub(crate) mod transfer;

use std::io::{ErrorKind, SeekFrom};
use std::os::fd::BorrowedFd;

pub(crate) use context::choose_context;
pub(crate) use device::{Device, Failure, Memory, Outcome};
pub(crate) use handle::with_stream;
pub(crate) use open::open;
use opline_runtime::{Engine, Level, PhpResult, Resource, Str, text};
pub(crate) use transfer::{copy_between, fpassthru, warn_of_failed_seek};

use crate::filesystem::{as_path, describe};
use crate::filter::{Chain, Flush, Side};
use crate::status::{FILE, Status};

pub(crate) const CHUNK: usize = 8192;

pub struct Stream {
    pub device: Box<dyn Device>,
    /// PHP's `wrapper_type`.
    pub wrapper: Option<&'static str>,
    pub wrapper_data: Option<opline_runtime::Array>,
    pub uri: Option<Str>,
    pub mode: Str,
    pub context: Option<Resource>,
    /// Indexed by [`Side`].
    pub filters: [Chain; 2],
    /// The stream's own resource, during an operation on a stream that has filters.
    pub resource: Option<Resource>,
    /// Every write goes to the end, on a device that does not see to that itself.
    pub appends: bool,
    pub removes_file: bool,
    /// `fclose` must leave it alone.
    pub is_pinned: bool,
    pub position: u64,
    buffer: Vec<u8>,
    /// How much of the buffer the program has had.
    consumed: usize,
    chunk_size: usize,
    reads_ahead: bool,
    line_ending: u8,
    detects_line_ending: bool,
    has_ended: bool,
    has_read_failed: bool,
    was_written: bool,
    /// Waits until the stream is back in its resource, where an error handler can use it.
    complaint: Option<(Level, Vec<u8>)>,
}

/// `None` for any failure but a throw.
pub(crate) fn quietly<T>(outcome: Outcome<T>) -> PhpResult<Option<T>> {
    match outcome {
        Err(Failure::Thrown(thrown)) => Err(thrown),
        outcome => Ok(outcome.ok()),
    }
}

impl Stream {
    pub fn new(device: Box<dyn Device>, mode: &[u8]) -> Self {
        Self {
            reads_ahead: !device.is_memory(),
            device,
            wrapper: None,
            wrapper_data: None,
            uri: None,
            mode: mode.into(),
            context: None,
            filters: Default::default(),
            resource: None,
            appends: false,
            removes_file: false,
            is_pinned: false,
            position: 0,
            buffer: Vec::new(),
            consumed: 0,
            chunk_size: CHUNK,
            line_ending: b'\n',
            detects_line_ending: false,
            has_ended: false,
            has_read_failed: false,
            was_written: false,
            complaint: None,
        }
    }

    pub fn opened_by(mut self, wrapper: &'static str, uri: &[u8]) -> Self {
        (self.wrapper, self.uri) = (Some(wrapper), Some(uri.into()));
        self
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.device.descriptor()
    }

    pub fn status(&mut self, engine: &mut Engine) -> PhpResult<Option<Status>> {
        quietly(self.device.status(engine))
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    pub fn is_filtered(&self, side: Side) -> bool {
        !self.filters[side as usize].is_empty()
    }

    pub fn is_at_end(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        if !self.unread().is_empty() {
            return Ok(false);
        }
        self.has_ended = self.has_ended || self.device.is_finished(engine)?;
        Ok(self.has_ended)
    }

    pub fn complain(&mut self, level: Level, message: impl Into<Vec<u8>>) {
        self.complaint = Some((level, message.into()));
    }

    fn count_or_notice(&mut self, verb: &str, wanted: usize, outcome: Outcome<usize>) -> PhpResult<Option<usize>> {
        match &outcome {
            Err(Failure::System(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                return Ok(Some(0));
            }
            Err(Failure::System(error)) => {
                let number = error.raw_os_error().unwrap_or(0);
                let message = text![verb, " of ", wanted, " bytes failed with errno=", number, " ", describe(error)];
                self.complain(Level::NOTICE, message);
            }
            Err(Failure::Unsupported) if verb == "Write" => self.complain(Level::NOTICE, "Stream is not writable"),
            _ => {}
        }
        quietly(outcome)
    }

    fn read_device(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize) -> PhpResult<usize> {
        engine.reserve_memory(buffer.len().saturating_add(size))?;
        let outcome = self.device.read(engine, buffer, size, &mut self.has_ended);
        let count = self.count_or_notice("Read", size, outcome)?;
        self.has_read_failed = count.is_none();
        Ok(count.unwrap_or(0))
    }

    /// Reads from the device until something comes through the filters, and tells whether it did.
    fn fill(&mut self, engine: &mut Engine, wanted: usize) -> PhpResult<bool> {
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        if !self.is_filtered(Side::Read) {
            // A file or memory is asked for all that is wanted at once, if it has that much.
            let size = match wanted {
                _ if wanted <= self.chunk_size && (!self.reads_ahead || self.chunk_size == 1) => wanted,
                _ if wanted <= self.chunk_size => self.chunk_size,
                _ if self.chunk_size == 1 => wanted.min(CHUNK << 7),
                _ => wanted.min(self.device.remaining(self.position + self.buffer.len() as u64).max(self.chunk_size)),
            };
            let mut buffer = std::mem::take(&mut self.buffer);
            let count = self.read_device(engine, &mut buffer, size);
            self.buffer = buffer;
            return Ok(count? > 0);
        }
        let held = self.buffer.len();
        while !self.has_ended && self.unread().len() < wanted.min(self.chunk_size).saturating_add(held) {
            let mut chunk = Vec::new();
            let count = self.read_device(engine, &mut chunk, self.chunk_size)?;
            if self.has_read_failed {
                break;
            }
            let flush = if self.has_ended {
                Flush::Close
            } else if count == 0 {
                Flush::Now
            } else {
                Flush::No
            };
            if self.run_filters(engine, Side::Read, 0, &chunk, flush)?.is_none() {
                (self.has_ended, self.has_read_failed) = (true, true);
            }
            if count == 0 {
                break;
            }
        }
        Ok(self.unread().len() > held)
    }

    pub fn add_unread(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    pub fn take_unread(&mut self) -> Vec<u8> {
        self.buffer.split_off(self.consumed)
    }

    /// Gives `length` bytes from the buffer, and passes over `skipped` more.
    fn take(&mut self, length: usize, skipped: usize) -> Str {
        let taken = Str::new(&self.unread()[..length]);
        self.consumed += length + skipped;
        self.position = self.position.wrapping_add((length + skipped) as u64);
        if self.buffer.capacity() > 16 * CHUNK && self.unread().is_empty() {
            (self.buffer, self.consumed) = (Vec::new(), 0);
        }
        taken
    }

    /// Reads until `length` bytes or the end.
    pub fn read_up_to(&mut self, engine: &mut Engine, length: usize) -> PhpResult<Str> {
        while self.unread().len() < length && self.fill(engine, length - self.unread().len())? {}
        Ok(self.take(length.min(self.unread().len()), 0))
    }

    /// Like `read_up_to`, but anything other than a file or memory is asked only once.
    pub fn read_available(&mut self, engine: &mut Engine, length: usize) -> PhpResult<Str> {
        self.has_read_failed = false;
        if self.wrapper == Some("plainfile") || self.device.is_memory() {
            return self.read_up_to(engine, length);
        }
        let held = self.unread().len();
        if held < length && (held == 0 || self.descriptor().is_none_or(select::is_readable)) {
            self.fill(engine, length - held)?;
        }
        Ok(self.take(length.min(self.unread().len()), 0))
    }

    /// Buffers until `ending` appears within `limit` bytes, and tells where it does.
    fn find(
        &mut self,
        engine: &mut Engine,
        ending: &[u8],
        limit: usize,
        stops_at_end: bool,
    ) -> PhpResult<Option<usize>> {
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
            let wanted = self.chunk_size.min(limit - window.len());
            if stops_at_end && self.has_ended || !self.fill(engine, wanted)? {
                return Ok(None);
            }
        }
    }

    pub fn read_line(&mut self, engine: &mut Engine, limit: usize) -> PhpResult<Option<Str>> {
        if self.detects_line_ending && self.unread().is_empty() {
            self.fill(engine, self.chunk_size)?;
        }
        if self.detects_line_ending
            && let Some(first) = memchr::memchr2(b'\r', b'\n', self.unread())
        {
            let is_lone_return = self.unread()[first] == b'\r' && self.unread().get(first + 1) != Some(&b'\n');
            (self.line_ending, self.detects_line_ending) = (if is_lone_return { b'\r' } else { b'\n' }, false);
        }
        let found = self.find(engine, &[self.line_ending], limit, true)?;
        let length = found.map_or(limit.min(self.unread().len()), |newline| newline + 1);
        Ok((length > 0).then(|| self.take(length, 0)))
    }

    /// Puts the device back where the program believes it is. What a pipe has given stays.
    fn drop_read_ahead(&mut self, engine: &mut Engine) -> PhpResult<()> {
        if !self.unread().is_empty() && self.device.is_seekable() {
            self.consumed = self.buffer.len();
            quietly(self.device.seek(engine, SeekFrom::Start(self.position)))?;
        }
        Ok(())
    }

    /// Writes past the filters. `None` if a failure let nothing through.
    pub fn write_device(&mut self, engine: &mut Engine, bytes: &[u8]) -> PhpResult<Option<usize>> {
        self.drop_read_ahead(engine)?;
        if self.appends {
            quietly(self.device.seek(engine, SeekFrom::End(0)))?;
        }
        let mut written = 0;
        while written < bytes.len() {
            let end =
                if self.device.writes_in_chunks() { bytes.len().min(written + self.chunk_size) } else { bytes.len() };
            let outcome = self.device.write(engine, &bytes[written..end]);
            match self.count_or_notice(self.device.write_verb(), bytes.len() - written, outcome)? {
                None if written == 0 => return Ok(None),
                None | Some(0) => break,
                Some(count) => written += count,
            }
        }
        self.position = self.position.wrapping_add(written as u64);
        Ok(Some(written))
    }

    pub fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> PhpResult<Option<usize>> {
        if bytes.is_empty() {
            return Ok(Some(0));
        }
        let written = match self.is_filtered(Side::Write) {
            true => self.run_filters(engine, Side::Write, 0, bytes, Flush::No)?,
            false => self.write_device(engine, bytes)?,
        };
        self.was_written |= written != Some(0);
        Ok(written)
    }

    pub fn flush(&mut self, engine: &mut Engine, how: Flush) -> PhpResult<bool> {
        if self.is_filtered(Side::Write) {
            self.run_filters(engine, Side::Write, 0, b"", how)?;
        }
        self.was_written = false;
        self.device.flush(engine)
    }

    pub fn seek(&mut self, engine: &mut Engine, target: SeekFrom) -> PhpResult<bool> {
        let ahead = match target {
            SeekFrom::Start(position) => position.checked_sub(self.position),
            SeekFrom::Current(offset) => u64::try_from(offset).ok(),
            SeekFrom::End(_) => None,
        };
        if let Some(ahead) = ahead.filter(|ahead| (1..=self.unread().len() as u64).contains(ahead)) {
            self.take(0, ahead as usize);
            self.has_ended = false;
            return Ok(true);
        }
        if self.device.is_seekable() {
            if self.is_filtered(Side::Write) {
                self.flush(engine, Flush::Now)?;
            }
            let absolute = match target {
                SeekFrom::Current(offset) => SeekFrom::Start((self.position as i64).saturating_add(offset) as u64),
                _ => target,
            };
            if let Some(position) = quietly(self.device.seek(engine, absolute))? {
                (self.position, self.consumed, self.has_ended) = (position, self.buffer.len(), false);
                return Ok(true);
            }
            if self.device.is_seekable() {
                return Ok(false);
            }
        }
        let SeekFrom::Current(mut left @ 1..) = target else {
            self.complain(Level::WARNING, "Stream does not support seeking");
            return Ok(false);
        };
        while left > 0 {
            match self.read_available(engine, CHUNK.min(left as usize))?.len() {
                0 => return Ok(false),
                count => left -= count as i64,
            }
        }
        Ok(true)
    }

    pub fn truncate(&mut self, engine: &mut Engine, size: u64) -> PhpResult<bool> {
        if self.device.is_memory() {
            self.drop_read_ahead(engine)?;
        }
        let outcome = self.device.truncate(engine, size);
        if let Err(Failure::Unsupported) = outcome {
            self.complain(Level::WARNING, "Can't truncate this stream!");
        }
        Ok(quietly(outcome)?.is_some())
    }

    /// The size of a regular file, if the device tells it.
    pub fn file_size(&mut self, engine: &mut Engine) -> PhpResult<Option<usize>> {
        Ok(self.status(engine)?.filter(|status| status.kind() == FILE).map(|status| status.size as usize))
    }

    /// Returns a process's exit status, or zero.
    fn close(&mut self, engine: &mut Engine) -> PhpResult<i64> {
        if self.was_written || self.is_filtered(Side::Write) {
            self.flush(engine, Flush::Close)?;
        }
        let status = self.device.close(engine)?;
        std::mem::take(&mut self.filters).into_iter().flatten().try_for_each(|mut link| link.filter.close(engine))?;
        Ok(status)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if let Some(path) = self.uri.as_ref().filter(|_| self.removes_file) {
            // The program may have moved or removed it already.
            let _ = std::fs::remove_file(as_path(path));
        }
    }
}
