//! The C library's view of time.

use std::time::SystemTime;

use opline_runtime::{Array, Engine, PhpResult, Value};

use crate::record;

pub(crate) fn gettimeofday(engine: &mut Engine, as_float: bool) -> PhpResult<Value> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    if as_float {
        return Ok((now.as_micros() as f64 / 1e6).into());
    }
    let date = opline_runtime::Callee::of(engine.require_function(b"idate", false)?);
    let (offset, is_summer) = (engine.call(&date, ["Z".into()])?, engine.call(&date, ["I".into()])?);
    Ok(record([
        ("sec", (now.as_secs() as i64).into()),
        ("usec", now.subsec_micros().into()),
        ("minuteswest", (offset.as_int().unwrap_or(0) / -60).into()),
        ("dsttime", is_summer),
    ])
    .into())
}

pub(crate) fn strptime(text: &[u8], format: &[u8]) -> Option<Array> {
    let (time, rest) = crate::ffi::parse_time(text, format)?;
    let names = ["tm_sec", "tm_min", "tm_hour", "tm_mday", "tm_mon", "tm_year", "tm_wday", "tm_yday"];
    let fields =
        [time.tm_sec, time.tm_min, time.tm_hour, time.tm_mday, time.tm_mon, time.tm_year, time.tm_wday, time.tm_yday];
    let mut parsed = Array::new();
    names.into_iter().zip(fields).for_each(|(name, field)| parsed.set_named(name, i64::from(field)));
    parsed.set_named("unparsed", rest);
    Some(parsed)
}
