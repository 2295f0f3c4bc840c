//! Compressing and expanding in steps.

use std::ops::RangeInclusive;

use libz_sys::{Z_BUF_ERROR, Z_FINISH, Z_NEED_DICT, Z_OK, Z_STREAM_END};
use opline_runtime::{Array, Engine, Handlers, Object, Payload, PhpResult, Value, View, text, value_name};

use crate::ffi::{Flate, Tuning, describe};
use crate::whole::{DEFLATE, GZIP, RAW, checked_encoding};

struct Context {
    /// Taken during a step.
    flate: Option<Flate>,
    dictionary: Vec<u8>,
    status: i32,
    consumed: usize,
}

impl Payload for Context {}

pub(crate) const DEFLATE_CONTEXT_HANDLERS: Handlers = Handlers {
    refuses_new: Some("Cannot directly construct DeflateContext, use deflate_init() instead"),
    ..Handlers::OPAQUE
};
pub(crate) const INFLATE_CONTEXT_HANDLERS: Handlers = Handlers {
    refuses_new: Some("Cannot directly construct InflateContext, use inflate_init() instead"),
    ..Handlers::OPAQUE
};

fn option(
    engine: &mut Engine,
    options: &Array,
    name: &str,
    default: i64,
    allowed: RangeInclusive<i64>,
) -> PhpResult<i32> {
    let value = options.get_named(name).map_or(Ok(default), |value| engine.to_int(&value.dereferenced()))?;
    if allowed.contains(&value) {
        return Ok(value as i32);
    }
    let function = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
    Err(engine.value_error(text![
        function,
        "(): \"",
        name,
        "\" option must be between ",
        *allowed.start(),
        " and ",
        *allowed.end()
    ]))
}

fn dictionary(engine: &mut Engine, options: &Array) -> PhpResult<Vec<u8>> {
    let Some(given) = options.get_named("dictionary").map(Value::dereferenced) else { return Ok(Vec::new()) };
    let word = |engine: &mut Engine, word: &Value| match engine.to_string(&word.dereferenced())? {
        word if word.is_empty() => Err(engine.argument_value_error(2, "must not contain empty strings")),
        word if word.contains(&0) => Err(engine.argument_value_error(2, "must not contain strings with null bytes")),
        word => Ok(text![word, "\0"]),
    };
    match given.view() {
        View::String(words) => Ok(words.to_vec()),
        View::Array(words) => {
            Ok(words.values().map(|each| word(engine, each)).collect::<PhpResult<Vec<_>>>()?.concat())
        }
        _ => Err(engine.argument_type_error(
            2,
            text!["must be of type zero-terminated string or array, ", value_name(&given), " given"],
        )),
    }
}

fn with_window(encoding: i32, bits: i32) -> i32 {
    encoding - encoding.signum() * (15 - bits)
}

fn wrap(engine: &mut Engine, class: &str, flate: Option<Flate>, dictionary: Vec<u8>) -> PhpResult<Option<Object>> {
    if flate.is_none() {
        return engine.function_warning("Failed allocating zlib context").map(|()| None);
    }
    let class = engine.builtin_class(class)?;
    engine.allocate_object_with(class, Context { flate, dictionary, status: Z_OK, consumed: 0 }).map(Some)
}

pub(crate) fn deflate_init(engine: &mut Engine, encoding: i64, options: &Value) -> PhpResult<Option<Object>> {
    let options = engine.to_array(options)?;
    let (level, memory) =
        (option(engine, &options, "level", -1, -1..=9)?, option(engine, &options, "memory", 8, 1..=9)?);
    let (bits, strategy) =
        (option(engine, &options, "window", 15, 8..=15)?, option(engine, &options, "strategy", 0, 0..=4)?);
    let (words, window) = (dictionary(engine, &options)?, with_window(checked_encoding(engine, 1, encoding)?, bits));
    let mut flate = Flate::deflater(Tuning { level, window, memory, strategy });
    flate.as_mut().filter(|_| !words.is_empty()).map(|flate| flate.set_dictionary(&words));
    wrap(engine, "DeflateContext", flate, Vec::new())
}

pub(crate) fn inflate_init(engine: &mut Engine, encoding: i64, options: &Value) -> PhpResult<Option<Object>> {
    let options = engine.to_array(options)?;
    let (bits, words) = (option(engine, &options, "window", 15, 8..=15)?, dictionary(engine, &options)?);
    let Some(encoding) = [RAW, DEFLATE, GZIP].into_iter().find(|&known| i64::from(known) == encoding) else {
        return Err(
            engine.value_error("Encoding mode must be ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP or ZLIB_ENCODING_DEFLATE")
        );
    };
    let mut flate = Flate::inflater(with_window(encoding, bits));
    flate.as_mut().filter(|_| encoding == RAW && !words.is_empty()).map(|flate| flate.set_dictionary(&words));
    wrap(engine, "InflateContext", flate, words)
}

/// One step in either direction. After the end of the data, the next step starts anew.
pub(crate) fn deflate_add(engine: &mut Engine, object: &Object, data: &[u8], flush: i64) -> PhpResult<Option<Vec<u8>>> {
    if !(0..=5).contains(&flush) {
        let modes = "ZLIB_NO_FLUSH, ZLIB_PARTIAL_FLUSH, ZLIB_SYNC_FLUSH, ZLIB_FULL_FLUSH, ZLIB_BLOCK, or ZLIB_FINISH";
        return Err(engine.argument_value_error(3, text!["must be one of ", modes]));
    }
    let taken = object
        .payload_mut::<Context>(engine)
        .and_then(|context| Some((context.flate.take()?, context.dictionary.clone(), context.status)));
    let (mut flate, words, earlier) = taken.ok_or_else(|| engine.argument_type_error(1, "must be a valid context"))?;
    let (mut output, mut consumed, mut status, mut complaint) = (Vec::new(), 0, Z_OK, None);
    if earlier == Z_STREAM_END {
        flate.reset();
    }
    while complaint.is_none() && (!data.is_empty() || flush as i32 == Z_FINISH) {
        let progress = flate.run(engine, &data[consumed..], &mut output, usize::MAX, flush as i32)?;
        (status, consumed) = (progress.status, consumed + progress.consumed);
        complaint = match status {
            Z_OK | Z_STREAM_END | Z_BUF_ERROR => break,
            Z_NEED_DICT if words.is_empty() => {
                Some("Inflating this data requires a preset dictionary, please specify it in inflate_init()")
            }
            Z_NEED_DICT => (!flate.set_dictionary(&words))
                .then_some("Dictionary does not match expected dictionary (incorrect adler32 hash)"),
            _ => Some(describe(status)),
        };
    }
    if let Some(context) = object.payload_mut::<Context>(engine) {
        context.consumed = consumed + if earlier == Z_STREAM_END { 0 } else { context.consumed };
        (context.flate, context.status) = (Some(flate), status);
    }
    complaint.map_or(Ok(Some(output)), |complaint| engine.function_warning(complaint).map(|()| None))
}

pub(crate) fn inflate_get_status(engine: &Engine, context: &Object) -> i64 {
    context.payload::<Context>(engine).map_or(Z_OK, |context| context.status).into()
}

pub(crate) fn inflate_get_read_len(engine: &Engine, context: &Object) -> usize {
    context.payload::<Context>(engine).map_or(0, |context| context.consumed)
}
