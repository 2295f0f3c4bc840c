//! A safe handle on a zlib stream.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::mem::MaybeUninit;

use libz_sys as z;
use opline_runtime::{Engine, PhpResult};

const STEP: usize = 32 << 10;

#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub level: i32,
    /// zlib's window bits, which also choose the framing.
    pub window: i32,
    pub memory: i32,
    pub strategy: i32,
}

impl Tuning {
    pub fn new(level: i32, window: i32) -> Self {
        Self { level, window, memory: 9, strategy: 0 }
    }
}

/// The library keeps a pointer to the stream, so it never moves. Null allocators, which select the defaults, make it
/// an invalid Rust value, so it is only reached through raw pointers.
pub(crate) struct Flate {
    stream: *mut z::z_stream,
    compresses: bool,
}

/// What a step did: zlib's status, and how much of the input it took.
pub(crate) struct Progress {
    pub status: i32,
    pub consumed: usize,
}

impl Flate {
    fn blank(compresses: bool) -> Self {
        Self { stream: Box::into_raw(Box::new(MaybeUninit::<z::z_stream>::zeroed())).cast(), compresses }
    }

    pub fn deflater(Tuning { level, window, memory, strategy }: Tuning) -> Option<Self> {
        let (flate, size) = (Self::blank(true), size_of::<z::z_stream>() as i32);
        // SAFETY: the stream is zeroed, and the library checks the numbers.
        let status = unsafe {
            z::deflateInit2_(flate.stream, level, z::Z_DEFLATED, window, memory, strategy, z::zlibVersion(), size)
        };
        (status == z::Z_OK).then_some(flate)
    }

    pub fn inflater(window: i32) -> Option<Self> {
        let flate = Self::blank(false);
        // SAFETY: the stream is zeroed, and the library checks the number.
        let status =
            unsafe { z::inflateInit2_(flate.stream, window, z::zlibVersion(), size_of::<z::z_stream>() as i32) };
        (status == z::Z_OK).then_some(flate)
    }

    pub fn reset(&mut self) {
        // SAFETY: the stream was initialised for this direction.
        unsafe { if self.compresses { z::deflateReset(self.stream) } else { z::inflateReset(self.stream) } };
    }

    pub fn set_dictionary(&mut self, words: &[u8]) -> bool {
        let set = if self.compresses { z::deflateSetDictionary } else { z::inflateSetDictionary };
        // SAFETY: the stream was initialised for this direction, and the library copies the bytes.
        unsafe { set(self.stream, words.as_ptr(), words.len().try_into().unwrap_or(u32::MAX)) == z::Z_OK }
    }

    /// Appends at most `room` bytes.
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>, room: usize, flush: i32) -> Progress {
        let (stream, offered) = (self.stream, input.len().min(1 << 30));
        output.reserve(room);
        // SAFETY: both buffers are as long as the library is told, it does not write the input, and it has initialised
        // what it says that it wrote.
        unsafe {
            ((*stream).next_in, (*stream).avail_in) = (input.as_ptr().cast_mut(), offered as u32);
            ((*stream).next_out, (*stream).avail_out) = (output.as_mut_ptr().add(output.len()), room as u32);
            let flush = if offered < input.len() { z::Z_NO_FLUSH } else { flush };
            let status = if self.compresses { z::deflate(stream, flush) } else { z::inflate(stream, flush) };
            output.set_len(output.len() + room - (*stream).avail_out as usize);
            Progress { status, consumed: offered - (*stream).avail_in as usize }
        }
    }

    /// Goes on until the input is used up, the data ends or is wrong, or the output is as long as `limit`.
    pub fn run(
        &mut self,
        engine: &mut Engine,
        input: &[u8],
        output: &mut Vec<u8>,
        limit: usize,
        flush: i32,
    ) -> PhpResult<Progress> {
        let mut consumed = 0;
        loop {
            let (before, room) = (output.len(), STEP.max(output.len() / 2).min(1 << 30).min(limit - output.len()));
            engine.reserve_memory(before + room)?;
            let step = self.step(&input[consumed..], output, room, flush);
            consumed += step.consumed;
            let has_more = output.len() == before + room || step.consumed > 0 && consumed < input.len();
            if !matches!(step.status, z::Z_OK | z::Z_BUF_ERROR) || !has_more || output.len() == limit {
                return Ok(Progress { status: step.status, consumed });
            }
        }
    }
}

impl Drop for Flate {
    fn drop(&mut self) {
        // SAFETY: this handle owns the stream, and the library accepts one whose start failed.
        unsafe {
            if self.compresses {
                z::deflateEnd(self.stream)
            } else {
                z::inflateEnd(self.stream)
            };
            drop(Box::from_raw(self.stream.cast::<MaybeUninit<z::z_stream>>()));
        }
    }
}

pub(crate) fn version() -> &'static str {
    // SAFETY: it is a constant C string.
    unsafe { CStr::from_ptr(z::zlibVersion()) }.to_str().unwrap_or_default()
}

pub(crate) fn describe(status: i32) -> &'static str {
    match status {
        z::Z_NEED_DICT => "need dictionary",
        z::Z_STREAM_ERROR => "stream error",
        z::Z_MEM_ERROR => "insufficient memory",
        z::Z_BUF_ERROR => "buffer error",
        _ => "data error",
    }
}
