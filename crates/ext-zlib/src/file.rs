//! gzip files, as streams over other streams.

use std::io::SeekFrom;

use libz_sys::{Z_BUF_ERROR, Z_FINISH, Z_NO_FLUSH, Z_OK, Z_STREAM_END, Z_SYNC_FLUSH};
use opline_ext_file as file;
use opline_ext_file::plugin::{self, Device, Failure, Opened, Outcome, Request, Stream, Wrapper};
use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, PhpResult, Resource, Str};

use crate::ffi::{Flate, Tuning};
use crate::whole::GZIP;

const BLOCK: usize = 64 << 10;
const MAGIC: &[u8] = b"\x1f\x8b";

pub(crate) struct Gzip;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Start,
    InMember,
    BetweenMembers,
    /// The file is not compressed, and is read as it is.
    Plain,
    Ended,
    Writing,
}

struct GzipFile {
    inner: Resource,
    flate: Flate,
    phase: Phase,
    /// Read from the inner stream, and not yet used.
    input: Vec<u8>,
    position: u64,
}

impl GzipFile {
    /// Tells whether anything came.
    fn fetch(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        let block = file::fread(engine, &self.inner, BLOCK as i64)?.unwrap_or_default();
        self.input.extend_from_slice(&block);
        Ok(!block.is_empty())
    }

    fn emit(&mut self, engine: &mut Engine, bytes: &[u8], flush: i32) -> PhpResult<bool> {
        let mut output = Vec::new();
        self.flate.run(engine, bytes, &mut output, usize::MAX, flush)?;
        self.position += bytes.len() as u64;
        Ok(file::fwrite(engine, &self.inner, &output, None)? == Some(output.len()))
    }

    /// Makes some progress towards `end` bytes in the buffer, and gives the next phase.
    fn advance(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, end: usize) -> Outcome<Phase> {
        let phase = self.phase;
        Ok(match phase {
            Phase::Start | Phase::BetweenMembers => {
                while self.input.len() < MAGIC.len() && self.fetch(engine)? {}
                self.flate.reset();
                match self.phase {
                    _ if self.input.starts_with(MAGIC) => Phase::InMember,
                    Phase::Start => Phase::Plain,
                    _ => Phase::Ended,
                }
            }
            Phase::Plain if !self.input.is_empty() || self.fetch(engine)? => {
                buffer.extend(self.input.drain(..self.input.len().min(end - buffer.len())));
                Phase::Plain
            }
            Phase::InMember => {
                let progress = self.flate.run(engine, &self.input, buffer, end, Z_NO_FLUSH)?;
                self.input.drain(..progress.consumed);
                match progress.status {
                    Z_STREAM_END => Phase::BetweenMembers,
                    Z_OK | Z_BUF_ERROR if buffer.len() == end || self.fetch(engine)? => Phase::InMember,
                    Z_OK | Z_BUF_ERROR => Phase::Ended,
                    _ => return Err(Failure::Refused),
                }
            }
            Phase::Writing => return Err(Failure::Refused),
            Phase::Plain | Phase::Ended => Phase::Ended,
        })
    }
}

impl Device for GzipFile {
    fn kind(&self) -> &'static str {
        "ZLIB"
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize, has_ended: &mut bool) -> Outcome<usize> {
        let start = buffer.len();
        while buffer.len() < start + size && self.phase != Phase::Ended {
            self.phase = self.advance(engine, buffer, start + size)?;
        }
        self.position += (buffer.len() - start) as u64;
        *has_ended = self.phase == Phase::Ended;
        Ok(buffer.len() - start)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        Ok(if self.phase == Phase::Writing && self.emit(engine, bytes, Z_NO_FLUSH)? { bytes.len() } else { 0 })
    }

    fn is_memory(&self) -> bool {
        true
    }

    fn is_seekable(&self) -> bool {
        true
    }

    fn seek(&mut self, engine: &mut Engine, target: SeekFrom) -> Outcome<u64> {
        let SeekFrom::Start(target @ ..0x8000_0000_0000_0000) = target else {
            if let SeekFrom::End(_) = target {
                engine.function_warning("SEEK_END is not supported")?;
            }
            return Err(Failure::Refused);
        };
        if target < self.position {
            if self.phase == Phase::Writing || !file::rewind(engine, &self.inner)? {
                return Err(Failure::Refused);
            }
            (self.phase, self.input, self.position) = (Phase::Start, Vec::new(), 0);
        }
        while self.position < target && self.phase != Phase::Ended {
            let size = BLOCK.min((target - self.position) as usize);
            match self.phase {
                Phase::Writing => self.write(engine, &vec![0; size])?,
                _ => self.read(engine, &mut Vec::new(), size, &mut false)?,
            };
        }
        Ok(target)
    }

    fn flush(&mut self, engine: &mut Engine) -> PhpResult<bool> {
        Ok(self.phase != Phase::Writing || self.emit(engine, b"", Z_SYNC_FLUSH)?)
    }

    fn lock(&mut self, engine: &mut Engine, operation: i64) -> Outcome<()> {
        (operation == 0 || file::flock(engine, &self.inner, operation, None)?).then_some(()).ok_or(Failure::Refused)
    }

    fn close(&mut self, engine: &mut Engine) -> PhpResult<i64> {
        if self.phase == Phase::Writing {
            self.emit(engine, b"", Z_FINISH)?;
        }
        file::fclose(engine, &self.inner).map(|_| 0)
    }
}

/// The mode may end in a level and a letter for the strategy.
fn wrap(engine: &mut Engine, inner: Resource, request: Request<'_>, is_url: bool) -> PhpResult<Option<Resource>> {
    let chosen = request.context.and_then(|context| plugin::context_option(engine, context, "zlib", "level")?.as_int());
    let level =
        chosen.or(request.mode.iter().find(|letter| letter.is_ascii_digit()).map(|digit| (digit - b'0').into()));
    let strategy = b"fhRF".iter().position(|letter| request.mode.contains(letter)).map_or(0, |index| index as i32 + 1);
    let (flate, phase) = match request.mode.first() {
        Some(b'r') => (Flate::inflater(GZIP), Phase::Start),
        Some(b'w' | b'a') => (
            Flate::deflater(Tuning { level: level.unwrap_or(-1) as i32, window: GZIP, memory: 8, strategy }),
            Phase::Writing,
        ),
        _ => (None, Phase::Ended),
    };
    let Some(flate) = flate else { return Ok(None) };
    let stream = Stream::new(Box::new(GzipFile { inner, flate, phase, input: Vec::new(), position: 0 }), request.mode);
    let stream = if is_url { stream.opened_by(Gzip.label(), request.url) } else { stream }.into_resource(engine);
    plugin::close_with_engine(engine, &stream).map(|()| Some(stream))
}

impl Wrapper for Gzip {
    fn label(&self) -> &'static str {
        "ZLIB"
    }

    fn open(&self, engine: &mut Engine, request: Request<'_>) -> Opened {
        let inner = Request { url: &request.url["compress.zlib://".len()..], ..request };
        let inner = if request.mode.contains(&b'+') {
            None
        } else {
            engine.descend(|engine| plugin::try_open(engine, inner))?.ok()
        };
        Ok(inner
            .map(|inner| wrap(engine, inner, request, true))
            .transpose()?
            .flatten()
            .ok_or("operation failed".into()))
    }
}

pub(crate) fn gzopen(
    engine: &mut Engine,
    path: &[u8],
    mode: &[u8],
    use_include_path: bool,
) -> PhpResult<OrFalse<Resource>> {
    if mode.contains(&b'+') {
        return engine
            .function_warning("Cannot open a zlib stream for reading and writing at the same time!")
            .map(|()| OrFalse(None));
    }
    let path = path.strip_prefix(b"compress.zlib://").unwrap_or(path);
    let Some(inner) = file::open(engine, path, mode, use_include_path, None)? else { return Ok(OrFalse(None)) };
    let stream = wrap(engine, inner, Request { url: path, mode, options: 0, context: None }, false)?;
    if stream.is_none() {
        engine.function_warning("gzopen failed")?;
    }
    Ok(OrFalse(stream))
}

pub(crate) fn gzfile(engine: &mut Engine, path: &[u8], use_include_path: bool) -> PhpResult<Option<Array>> {
    let OrFalse(Some(stream)) = gzopen(engine, path, b"rb", use_include_path)? else { return Ok(None) };
    std::iter::from_fn(|| file::fgets(engine, &stream, None).transpose()).collect::<PhpResult<_>>().map(Some)
}

pub(crate) fn readgzfile(engine: &mut Engine, path: &[u8], use_include_path: bool) -> PhpResult<Option<i64>> {
    gzopen(engine, path, b"rb", use_include_path)?.0.map(|stream| file::fpassthru(engine, &stream)).transpose()
}

pub(crate) fn gzwrite(
    engine: &mut Engine,
    stream: &Resource,
    data: &[u8],
    length: Option<i64>,
) -> PhpResult<Option<usize>> {
    file::fwrite(engine, stream, data, length)
}

pub(crate) fn gzrewind(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    file::rewind(engine, stream)
}

pub(crate) fn gzclose(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    file::fclose(engine, stream)
}

pub(crate) fn gzeof(engine: &mut Engine, stream: &Resource) -> PhpResult<bool> {
    file::feof(engine, stream)
}

pub(crate) fn gzgetc(engine: &mut Engine, stream: &Resource) -> PhpResult<Option<Str>> {
    file::fgetc(engine, stream)
}

pub(crate) fn gzpassthru(engine: &mut Engine, stream: &Resource) -> PhpResult<i64> {
    file::fpassthru(engine, stream)
}

pub(crate) fn gzseek(engine: &mut Engine, stream: &Resource, offset: i64, whence: i64) -> PhpResult<i64> {
    file::fseek(engine, stream, offset, whence)
}

pub(crate) fn gztell(engine: &mut Engine, stream: &Resource) -> PhpResult<i64> {
    file::ftell(engine, stream)
}

pub(crate) fn gzread(engine: &mut Engine, stream: &Resource, length: i64) -> PhpResult<Option<Str>> {
    file::fread(engine, stream, length)
}

pub(crate) fn gzgets(engine: &mut Engine, stream: &Resource, length: Option<i64>) -> PhpResult<Option<Str>> {
    file::fgets(engine, stream, length)
}
