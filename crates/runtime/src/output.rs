//! The program's output: the stack of output buffers, and standard output below it.

use std::io::{IsTerminal, Write};

use crate::{Callee, Engine, Level, PhpResult, Str, Thrown, Unwinding, Value, text};

/// Standard output is written when this much has gathered, before anything that could observe the delay, and at once
/// on a terminal.
const FLUSH_BYTES: usize = 32 * 1024;

/// PHP's `PHP_OUTPUT_HANDLER_*` bits, as a handler receives them.
pub struct OutputPhase;

impl OutputPhase {
    pub const WRITE: i64 = 0;
    pub const START: i64 = 1;
    pub const CLEAN: i64 = 2;
    pub const FLUSH: i64 = 4;
    pub const FINAL: i64 = 8;
}

pub struct OutputHandler {
    pub callee: Callee,
    pub name: Str,
}

#[derive(Default)]
pub struct Buffer {
    pub contents: Vec<u8>,
    pub handler: Option<OutputHandler>,
    pub chunk_size: usize,
    /// What `ob_start` allowed: cleaning, flushing and removing.
    pub flags: i64,
    pub started: bool,
    pub disabled: bool,
}

pub struct Output {
    pub buffers: Vec<Buffer>,
    pub in_handler: bool,
    /// What the running handler has printed. It is discarded unless the handler fails.
    printed_by_handler: Vec<u8>,
    /// Where the first byte that left the buffers was printed.
    pub started_at: Option<(Str, u32)>,
    /// Called just before that.
    pub before_start: Option<Callee>,
    pub sink: Box<dyn Write>,
    pending: Vec<u8>,
    flush_bytes: usize,
}

impl Default for Output {
    fn default() -> Self {
        let stdout = std::io::stdout();
        let flush_bytes = if stdout.is_terminal() { 0 } else { FLUSH_BYTES };
        let sink = Box::new(stdout);
        Self {
            buffers: Vec::new(),
            in_handler: false,
            printed_by_handler: Vec::new(),
            started_at: None,
            before_start: None,
            sink,
            pending: Vec::new(),
            flush_bytes,
        }
    }
}

impl Output {
    /// Whether each write goes to the system at once.
    pub fn set_implicit_flush(&mut self, enabled: bool) {
        self.flush_bytes = if enabled { 0 } else { FLUSH_BYTES };
    }
}

impl Engine {
    /// Prints, as `echo` does.
    #[inline]
    pub fn echo(&mut self, bytes: &[u8]) -> PhpResult<()> {
        self.finish_paused_frees()?;
        self.write_output(bytes)
    }

    #[inline]
    pub(crate) fn write_output(&mut self, bytes: &[u8]) -> PhpResult<()> {
        if self.output.in_handler || bytes.is_empty() {
            self.output.printed_by_handler.extend_from_slice(bytes);
            return self.reserve_memory(self.output.printed_by_handler.len());
        }
        self.write_at_level(self.output.buffers.len(), bytes)
    }

    /// Writes to the buffer below `level` others, or to standard output at level 0.
    pub fn write_at_level(&mut self, level: usize, bytes: &[u8]) -> PhpResult<()> {
        let Some(buffer) = level.checked_sub(1).and_then(|index| self.output.buffers.get_mut(index)) else {
            if self.output.started_at.is_none() && !bytes.is_empty() {
                self.announce_output()?;
                self.output.started_at = Some(self.location());
            }
            return self.write_stdout(bytes);
        };
        buffer.contents.extend_from_slice(bytes);
        let length = buffer.contents.len();
        if buffer.chunk_size > 0 && length >= buffer.chunk_size {
            return self.flush_buffer(level - 1, OutputPhase::WRITE);
        }
        self.reserve_memory(length)
    }

    /// Calls the function that waits for headers to be sent, once.
    pub(crate) fn announce_output(&mut self) -> PhpResult<()> {
        self.output.before_start.take().map_or(Ok(()), |callback| self.call(&callback, []).map(drop))
    }

    /// Writes past the output buffers, as `php://stdout` does. A closed pipe ends the program, as in PHP.
    pub fn write_stdout(&mut self, bytes: &[u8]) -> PhpResult<()> {
        self.output.pending.extend_from_slice(bytes);
        if self.output.pending.len() > self.output.flush_bytes && !self.flush_output() {
            self.exit_status = 255;
            self.unwinding = Some(Unwinding::Exit);
            return Err(Thrown);
        }
        Ok(())
    }

    /// Hands what has gathered to the system, and tells whether that worked. Call it before writing to stderr,
    /// sleeping, waiting for input or starting a process.
    pub fn flush_output(&mut self) -> bool {
        let output = &mut self.output;
        let written = output.sink.write_all(&output.pending).and_then(|()| output.sink.flush());
        output.pending.clear();
        written.is_ok()
    }

    /// Empties a buffer through its handler, and returns what that gives.
    pub fn drain_buffer(&mut self, index: usize, phase: i64) -> PhpResult<Vec<u8>> {
        let buffer = &mut self.output.buffers[index];
        let contents = std::mem::take(&mut buffer.contents);
        let phase = phase | if std::mem::replace(&mut buffer.started, true) { 0 } else { OutputPhase::START };
        let Some(handler) = buffer.handler.as_ref().filter(|_| !buffer.disabled) else { return Ok(contents) };
        let (callee, name) = (handler.callee.clone(), handler.name.clone());
        self.output.in_handler = true;
        let mut result = self.call(&callee, [Value::from(contents.as_slice()), phase.into()]);
        self.output.in_handler = false;
        let printed = std::mem::take(&mut self.output.printed_by_handler);
        if result.is_ok() && !printed.is_empty() {
            result = self.deprecate_printing(index, &name).and(result);
        }
        match result.as_ref().map(Value::as_bool) {
            Ok(None) => Ok(self.to_string(&result?)?.to_vec()),
            Ok(Some(true)) => Ok(Vec::new()),
            Ok(Some(false)) | Err(_) => {
                let Some(buffer) = self.output.buffers.get_mut(index) else { return result.map(|_| contents) };
                buffer.disabled = true;
                if result.is_err() && phase & OutputPhase::CLEAN == 0 {
                    self.write_at_level(index, &contents)?;
                }
                result.map(|_| [contents, printed].concat())
            }
        }
    }

    /// The notice passes by the buffer whose handler it is about.
    fn deprecate_printing(&mut self, index: usize, handler: &Str) -> PhpResult<()> {
        let passed = self.output.buffers.split_off(index.min(self.output.buffers.len()));
        let message = text!["Producing output from user output handler ", handler, " is deprecated"];
        let raised = self.raise_in_function(Level::DEPRECATED, b"", &message);
        self.output.buffers.extend(passed);
        raised
    }

    /// Passes a buffer's contents to the level below.
    pub fn flush_buffer(&mut self, index: usize, phase: i64) -> PhpResult<()> {
        let processed = self.drain_buffer(index, phase)?;
        self.write_at_level(index, &processed)
    }

    pub(crate) fn end_all_buffers(&mut self) -> PhpResult<()> {
        while let Some(top) = self.output.buffers.len().checked_sub(1) {
            let flushed = self.flush_buffer(top, OutputPhase::FINAL);
            self.output.buffers.truncate(top);
            flushed?;
        }
        Ok(())
    }
}
