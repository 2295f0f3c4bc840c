//! `DateTimeZone`.

use std::cmp::Ordering;

use opline_runtime::{Array, Engine, Handlers, Object, PhpResult, Value, text};

use super::{Contents, Held, from_running_function, handlers, load, store, wrap};
use crate::moment::Moment;
use crate::zone::{Zone, nearest_known};

/// In the order of their bits.
const GROUPS: [&str; 11] = [
    "Africa/",
    "America/",
    "Antarctica/",
    "Arctic/",
    "Asia/",
    "Atlantic/",
    "Australia/",
    "Europe/",
    "Indian/",
    "Pacific/",
    "UTC",
];
const ALL_WITH_OLD_NAMES: i64 = 4095;
const PER_COUNTRY: i64 = 4096;

pub(crate) const DATE_TIME_ZONE_HANDLERS: Handlers = Handlers { compare: Some(compare), ..handlers::<Zone>() };

impl Contents for Zone {
    const FIELDS: &[&str] = &["timezone_type", "timezone"];

    fn write_fields(&self, _: &mut Engine, fields: &mut Array) -> PhpResult<()> {
        fields.set_named("timezone_type", self.kind());
        fields.set_named("timezone", self.name());
        Ok(())
    }

    fn from_fields(_: &mut Engine, fields: &Array) -> Option<Self> {
        let name = fields.get_named("timezone")?.as_string()?;
        match fields.get_named("timezone_type")?.as_int()? {
            1 | 2 => Self::parse(name),
            3 => Self::region(name),
            _ => None,
        }
    }
}

fn compare(engine: &mut Engine, left: &Value, right: &Value) -> PhpResult<Option<Ordering>> {
    let sides = [left, right].map(|value| value.as_object()?.payload::<Held<Zone>>(engine).map(|held| held.0.clone()));
    let (left, right) = match sides {
        [Some(Some(left)), Some(Some(right))] => (left, right),
        [Some(_), Some(_)] => {
            return Err(engine.throw("DateObjectError", "Trying to compare uninitialized DateTimeZone objects"));
        }
        _ => return Ok(None),
    };
    if left.kind() != right.kind() {
        return Err(engine.throw("DateException", "Cannot compare two different kinds of DateTimeZone objects"));
    }
    Ok(Some(if left.name() == right.name() { Ordering::Equal } else { Ordering::Greater }))
}

/// The inner error is the text of a complaint.
fn find(engine: &mut Engine, name: &[u8]) -> PhpResult<Result<Zone, Vec<u8>>> {
    let complaint = match Zone::parse(name) {
        _ if name.contains(&0) => return Err(engine.argument_value_error(1, "must not contain any null bytes")),
        Some(Zone::Offset(offset)) if offset.abs() >= 100 * 3600 => "Timezone offset is out of range (",
        Some(zone) => return Ok(Ok(zone)),
        None => "Unknown or bad timezone (",
    };
    Ok(Err(from_running_function(engine, &text![complaint, name, ")"])))
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<()> {
    let zone = find(engine, name)?.map_err(|complaint| engine.throw("DateInvalidTimeZoneException", complaint))?;
    store(engine, this, zone);
    Ok(())
}

pub(crate) fn timezone_open(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<Object>> {
    match find(engine, name)? {
        Ok(zone) => wrap(engine, "DateTimeZone", zone).map(Some),
        Err(complaint) => engine.warn(complaint).map(|()| None),
    }
}

pub(crate) fn get_name(engine: &mut Engine, this: &Object) -> PhpResult<String> {
    Ok(load::<Zone>(engine, this)?.name())
}

pub(crate) fn get_offset(engine: &mut Engine, this: &Object, date: &Object) -> PhpResult<i64> {
    Ok(load::<Zone>(engine, this)?.offset_at(load::<Moment>(engine, date)?.timestamp))
}

pub(crate) fn get_transitions(engine: &mut Engine, this: &Object, start: i64, end: i64) -> PhpResult<Option<Array>> {
    let zone = load(engine, this)?;
    let Zone::Region(rules) = &zone else { return Ok(None) };
    let changes = rules.following(nearest_known(start)).map(|change| change.timestamp().as_second());
    let timestamps =
        [start].into_iter().chain(changes.filter(|&change| change > start).take_while(|&change| change < end));
    let describe = |timestamp| {
        let ((abbreviation, is_summer), mut fields) = (zone.season_at(timestamp), Array::new());
        fields.set_named("ts", timestamp);
        fields.set_named("time", Moment::at(timestamp, Zone::UTC).format(b"x-m-d\\TH:i:sP"));
        fields.set_named("offset", zone.offset_at(timestamp));
        fields.set_named("isdst", is_summer);
        fields.set_named("abbr", abbreviation);
        fields
    };
    Ok(Some(timestamps.map(describe).collect()))
}

/// The zones that are not aliases, each with its comment.
fn zones() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../data/zones.txt").lines().skip(1).map(|line| line.split_once(' ').unwrap_or((line, "")))
}

fn comment_on(name: &str) -> Option<&'static str> {
    zones().find(|zone| zone.0 == name).map(|zone| zone.1)
}

pub(crate) fn get_location(engine: &mut Engine, this: &Object) -> PhpResult<Option<Array>> {
    let Zone::Region(zone) = load(engine, this)? else { return Ok(None) };
    let (location, mut fields) = (zone.iana_name().and_then(comment_on).and(zone.location()), Array::new());
    // PHP keeps each angle as a whole number of these steps above its least value.
    let coarse = |angle: f64, least: f64| ((angle - least) * 1e5).floor() / 1e5 + least;
    fields.set_named("country_code", location.as_ref().map_or("??", |at| at.country()));
    fields.set_named("latitude", location.as_ref().map_or(-90.0, |at| coarse(at.latitude(), -90.0)));
    fields.set_named("longitude", location.as_ref().map_or(-180.0, |at| coarse(at.longitude(), -180.0)));
    fields.set_named("comments", zone.iana_name().and_then(comment_on).unwrap_or_default());
    Ok(Some(fields))
}

pub(crate) fn list_identifiers(engine: &mut Engine, groups: i64, country: Option<&[u8]>) -> PhpResult<Array> {
    if groups == PER_COUNTRY && country.is_none_or(|country| country.len() != 2) {
        let complaint = "must be a two-letter ISO 3166-1 compatible country code when argument #1 ($timezoneGroup) is \
                         DateTimeZone::PER_COUNTRY";
        return Err(engine.argument_value_error(2, complaint));
    }
    let is_in_country = |name: &str| {
        let location = jiff::tz::TimeZone::get(name).ok().and_then(|zone| zone.location());
        location.zip(country).is_some_and(|(at, code)| code.eq_ignore_ascii_case(at.country().as_bytes()))
    };
    let is_in_groups =
        |name: &str| GROUPS.iter().enumerate().any(|(bit, prefix)| groups >> bit & 1 == 1 && name.starts_with(prefix));
    if groups != ALL_WITH_OLD_NAMES {
        let names = zones().map(|zone| zone.0);
        return Ok(names
            .filter(|name| if groups == PER_COUNTRY { is_in_country(name) } else { is_in_groups(name) })
            .collect());
    }
    let mut names: Vec<_> = jiff::tz::db().available().map(|name| name.as_str().to_owned()).collect();
    names.sort_by_cached_key(|name| name.to_ascii_lowercase());
    Ok(names.into_iter().collect())
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    super::serialize::<Zone>(engine, this)
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, fields: &Array) -> PhpResult<()> {
    super::unserialize::<Zone>(engine, this, fields)
}

pub(crate) fn wakeup(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    super::wake_up::<Zone>(engine, this)
}

pub(crate) fn set_state(engine: &mut Engine, fields: &Array) -> PhpResult<Object> {
    super::set_state::<Zone>(engine, fields)
}
