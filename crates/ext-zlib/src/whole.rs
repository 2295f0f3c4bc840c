//! Compressing and expanding a whole string.

use libz_sys::{Z_DATA_ERROR, Z_FINISH, Z_MEM_ERROR, Z_NO_FLUSH, Z_STREAM_END, Z_STREAM_ERROR};
use opline_runtime::{Engine, PhpResult};

use crate::ffi::{self, Flate, Tuning, describe};

pub(crate) const RAW: i32 = -15;
pub(crate) const DEFLATE: i32 = 15;
pub(crate) const GZIP: i32 = 31;
const DEFLATE_OR_GZIP: i32 = 47;

pub(crate) fn checked_encoding(engine: &mut Engine, number: u32, encoding: i64) -> PhpResult<i32> {
    let known = [RAW, DEFLATE, GZIP].into_iter().find(|&known| i64::from(known) == encoding);
    known.ok_or_else(|| {
        engine.argument_value_error(
            number,
            "must be one of ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP, or ZLIB_ENCODING_DEFLATE",
        )
    })
}

/// The level and the encoding come with the numbers of their arguments.
fn compress(engine: &mut Engine, data: &[u8], level: (u32, i64), encoding: (u32, i64)) -> PhpResult<Option<Vec<u8>>> {
    if !(-1..=9).contains(&level.1) {
        return Err(engine.argument_value_error(level.0, "must be between -1 and 9"));
    }
    let (tuning, mut output) =
        (Tuning::new(level.1 as i32, checked_encoding(engine, encoding.0, encoding.1)?), Vec::new());
    Flate::deflater(tuning)
        .map(|mut flate| flate.run(engine, data, &mut output, usize::MAX, Z_FINISH).map(|_| output))
        .transpose()
}

pub(crate) fn gzdeflate(engine: &mut Engine, data: &[u8], level: i64, encoding: i64) -> PhpResult<Option<Vec<u8>>> {
    compress(engine, data, (2, level), (3, encoding))
}

pub(crate) fn zlib_encode(engine: &mut Engine, data: &[u8], encoding: i64, level: i64) -> PhpResult<Option<Vec<u8>>> {
    compress(engine, data, (3, level), (2, encoding))
}

fn expand(engine: &mut Engine, data: &[u8], longest: i64, windows: &[i32]) -> PhpResult<Option<Vec<u8>>> {
    let limit = match longest {
        ..0 => return Err(engine.argument_value_error(2, "must be greater than or equal to 0")),
        0 => usize::MAX,
        _ => longest as usize,
    };
    let mut status = Z_STREAM_ERROR;
    for mut flate in windows.iter().copied().filter_map(Flate::inflater) {
        let mut output = Vec::new();
        status = match flate.run(engine, data, &mut output, limit.saturating_add(1), Z_NO_FLUSH)?.status {
            _ if output.len() > limit => return engine.function_warning(describe(Z_MEM_ERROR)).map(|()| None),
            Z_STREAM_END => return Ok(Some(output)),
            need @ 1.. => need,
            _ => Z_DATA_ERROR,
        };
    }
    engine.function_warning(describe(status)).map(|()| None)
}

pub(crate) fn gzinflate(engine: &mut Engine, data: &[u8], longest: i64) -> PhpResult<Option<Vec<u8>>> {
    expand(engine, data, longest, &[RAW])
}

pub(crate) fn gzdecode(engine: &mut Engine, data: &[u8], longest: i64) -> PhpResult<Option<Vec<u8>>> {
    expand(engine, data, longest, &[GZIP])
}

pub(crate) fn gzuncompress(engine: &mut Engine, data: &[u8], longest: i64) -> PhpResult<Option<Vec<u8>>> {
    expand(engine, data, longest, &[DEFLATE])
}

pub(crate) fn zlib_decode(engine: &mut Engine, data: &[u8], longest: i64) -> PhpResult<Option<Vec<u8>>> {
    expand(engine, data, longest, &[DEFLATE_OR_GZIP, RAW])
}

/// There is no client that accepts compressed output.
pub(crate) fn zlib_get_coding_type() -> bool {
    false
}

pub(crate) fn ob_gzhandler(_data: &[u8], _phase: i64) -> bool {
    false
}

pub(crate) fn constant_zlib_version() -> &'static str {
    ffi::version()
}

/// One hexadecimal digit for each part of the version.
pub(crate) fn constant_zlib_vernum() -> i64 {
    ffi::version().split('.').zip([12, 8, 4, 0]).map(|(part, shift)| part.parse::<i64>().unwrap_or(0) << shift).sum()
}
