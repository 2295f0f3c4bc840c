//! The functions that work on timestamps.

use opline_runtime::{Array, Engine, PhpResult};

use crate::calendar::{Civil, is_valid_date, widen_year};
use crate::format::numeric_field;
use crate::moment::Moment;
use crate::parse::parse;
use crate::zone::{Zone, default_zone};

pub(crate) fn time() -> i64 {
    Moment::now(Zone::UTC).timestamp
}

fn local(engine: &mut Engine, timestamp: Option<i64>) -> Moment {
    Moment::at(timestamp.unwrap_or_else(time), default_zone(engine))
}

pub(crate) fn date(engine: &mut Engine, format: &[u8], timestamp: Option<i64>) -> Vec<u8> {
    local(engine, timestamp).format(format)
}

pub(crate) fn gmdate(format: &[u8], timestamp: Option<i64>) -> Vec<u8> {
    // This zone is called UTC, but abbreviated GMT.
    let zone = match format.contains(&b'T') {
        true => Zone::Abbreviation { name: "GMT", offset: 0, is_summer: false },
        false => Zone::UTC,
    };
    Moment::at(timestamp.unwrap_or_else(time), zone).format(format)
}

pub(crate) fn idate(engine: &mut Engine, format: &[u8], timestamp: Option<i64>) -> PhpResult<Option<i64>> {
    let &[letter] = format else { return engine.function_warning("idate format is one char").map(|()| None) };
    let moment = local(engine, timestamp);
    let field = numeric_field(&moment, moment.civil(), letter).filter(|_| !b"uv".contains(&letter));
    if field.is_none() {
        engine.function_warning("Unrecognized date format token")?;
    }
    Ok(field.map(|field| field.0))
}

fn make_timestamp(zone: Zone, hour: i64, [minute, second, month, day, year]: [Option<i64>; 5]) -> i64 {
    let now = Moment::now(zone.clone()).civil();
    let year = year.map_or(now.year, |year| if (0..=100).contains(&year) { widen_year(year) } else { year });
    let (month, day) = (month.unwrap_or(now.month), day.unwrap_or(now.day));
    let (minute, second) = (minute.unwrap_or(now.minute), second.unwrap_or(now.second));
    zone.timestamp_of(Civil { year, month, day, hour, minute, second }.seconds())
}

pub(crate) fn mktime(
    engine: &mut Engine,
    hour: i64,
    minute: Option<i64>,
    second: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    year: Option<i64>,
) -> i64 {
    make_timestamp(default_zone(engine), hour, [minute, second, month, day, year])
}

pub(crate) fn gmmktime(
    hour: i64,
    minute: Option<i64>,
    second: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    year: Option<i64>,
) -> i64 {
    make_timestamp(Zone::UTC, hour, [minute, second, month, day, year])
}

pub(crate) fn checkdate(month: i64, day: i64, year: i64) -> bool {
    (1..=32_767).contains(&year) && is_valid_date(year, month, day)
}

pub(crate) fn getdate(engine: &mut Engine, timestamp: Option<i64>) -> Array {
    let (moment, mut fields) = (local(engine, timestamp), Array::new());
    let names = ["seconds", "minutes", "hours", "mday", "wday", "mon", "year", "yday"];
    for (name, letter) in names.into_iter().zip(*b"siHdwmYz") {
        fields.set_named(name, numeric_field(&moment, moment.civil(), letter).map(|field| field.0));
    }
    fields.set_named("weekday", moment.format(b"l"));
    fields.set_named("month", moment.format(b"F"));
    fields.push(moment.timestamp);
    fields
}

pub(crate) fn localtime(engine: &mut Engine, timestamp: Option<i64>, is_associative: bool) -> Array {
    let (moment, mut fields) = (local(engine, timestamp), Array::new());
    let names = ["tm_sec", "tm_min", "tm_hour", "tm_mday", "tm_mon", "tm_year", "tm_wday", "tm_yday", "tm_isdst"];
    for ((name, letter), origin) in names.into_iter().zip(*b"siHdmYwzI").zip([0, 0, 0, 0, 1, 1900, 0, 0, 0]) {
        fields.set_named(name, numeric_field(&moment, moment.civil(), letter).map(|field| field.0 - origin));
    }
    if is_associative { fields } else { fields.values().collect() }
}

pub(crate) fn strtotime(engine: &mut Engine, text: &[u8], base: Option<i64>) -> Option<i64> {
    let parsed = parse(text);
    parsed.errors.is_empty().then(|| parsed.resolve(local(engine, base)).timestamp)
}
