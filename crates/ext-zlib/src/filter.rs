//! The `zlib.deflate` and `zlib.inflate` filters.

use std::ops::RangeInclusive;

use libz_sys::{Z_BUF_ERROR, Z_FINISH, Z_FULL_FLUSH, Z_NO_FLUSH, Z_OK, Z_STREAM_END, Z_SYNC_FLUSH};
use opline_ext_file::plugin::{Filter, Flush, Stream, Verdict};
use opline_runtime::{Engine, Level, PhpResult, Str, Value, text};

use crate::ffi::{Flate, Tuning, describe};
use crate::whole::RAW;

struct Zlib {
    flate: Flate,
    compresses: bool,
    has_ended: bool,
    /// Input has come since the last flush.
    is_pending: bool,
}

impl Filter for Zlib {
    fn run(
        &mut self,
        engine: &mut Engine,
        stream: &mut Stream,
        input: Vec<Str>,
        flush: Flush,
        _consumed: Option<&mut usize>,
    ) -> PhpResult<Verdict> {
        let (input, mut output) = (input.concat(), Vec::new());
        self.is_pending |= !input.is_empty();
        let mode = match flush {
            Flush::Close if self.compresses => Z_FINISH,
            Flush::Now if std::mem::take(&mut self.is_pending) => Z_SYNC_FLUSH,
            _ => Z_NO_FLUSH,
        };
        // PHP flushes input that comes with the end before it finishes.
        let rest = if mode == Z_FINISH && !input.is_empty() {
            self.flate.run(engine, &input, &mut output, usize::MAX, Z_FULL_FLUSH)?.consumed
        } else {
            0
        };
        if !self.has_ended {
            match self.flate.run(engine, &input[rest..], &mut output, usize::MAX, mode)?.status {
                status @ (Z_OK | Z_BUF_ERROR | Z_STREAM_END) => self.has_ended = status == Z_STREAM_END,
                status => {
                    stream.complain(Level::NOTICE, text!["zlib: ", describe(status)]);
                    return Ok(Verdict::Fail);
                }
            }
        }
        Ok(Verdict::Pass(if output.is_empty() { Vec::new() } else { vec![output.into()] }))
    }
}

pub(crate) fn create(
    engine: &mut Engine,
    name: &Str,
    parameters: Option<&Value>,
) -> PhpResult<Option<Box<dyn Filter>>> {
    let has_names = parameters.is_some_and(|given| given.as_array().is_some() || given.as_object().is_some());
    let options = parameters.filter(|_| has_names).map(|given| engine.to_array(given)).transpose()?.unwrap_or_default();
    let mut number = |given: Option<&Value>, default: i32, allowed: RangeInclusive<i64>, complaint: &str| match given
        .map(|given| engine.to_int(&given.dereferenced()))
        .transpose()?
    {
        Some(value) if !allowed.contains(&value) => {
            engine.function_warning(text![complaint, " (", value, ")"]).map(|()| default)
        }
        value => Ok(value.map_or(default, |value| value as i32)),
    };
    let compresses = name.eq_ignore_ascii_case(b"zlib.deflate");
    let window = number(
        options.get_named("window"),
        RAW,
        -15..=if compresses { 31 } else { 47 },
        "Invalid parameter given for window size",
    )?;
    let flate = if compresses {
        let level = if has_names { options.get_named("level") } else { parameters };
        let memory = number(options.get_named("memory"), 9, 1..=9, "Invalid parameter given for memory level")?;
        Flate::deflater(Tuning {
            memory,
            ..Tuning::new(number(level, -1, -1..=9, "Invalid compression level specified.")?, window)
        })
    } else {
        Flate::inflater(window).filter(|_| name.eq_ignore_ascii_case(b"zlib.inflate"))
    };
    Ok(flate.map(|flate| Box::new(Zlib { flate, compresses, has_ended: false, is_pending: false }) as _))
}
