//! `DateTime` and `DateTimeImmutable`, which share their bodies.

use std::cmp::Ordering;

use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Value, text};

use super::{Contents, from_running_function, handlers, load, peek, store, wrap, wrap_in_called_class};
use crate::calendar::{Civil, MILLION};
use crate::interval::Interval;
use crate::moment::Moment;
use crate::parse::{Parsed, parse, parse_by_format};
use crate::zone::{Zone, default_zone};

pub(crate) const DATE_TIME_HANDLERS: Handlers = Handlers { compare: Some(compare), ..handlers::<Moment>() };
pub(crate) const DATE_TIME_IMMUTABLE_HANDLERS: Handlers = DATE_TIME_HANDLERS;

#[derive(Default)]
struct LastErrors(Option<Array>);

impl Contents for Moment {
    const FIELDS: &[&str] = &["date", "timezone_type", "timezone"];

    fn write_fields(&self, engine: &mut Engine, fields: &mut Array) -> PhpResult<()> {
        fields.set_named("date", self.format(b"x-m-d H:i:s.u"));
        self.zone.write_fields(engine, fields)
    }

    fn from_fields(engine: &mut Engine, fields: &Array) -> Option<Self> {
        let parsed = parse(fields.get_named("date")?.as_string()?);
        Some(parsed.resolve(Self::now(Zone::from_fields(engine, fields)?))).filter(|_| parsed.errors.is_empty())
    }
}

fn compare(engine: &mut Engine, left: &Value, right: &Value) -> PhpResult<Option<Ordering>> {
    let [Some(left), Some(right)] =
        [left, right].map(|value| value.as_object().filter(|object| engine.is_instance(object, "DateTimeInterface")))
    else {
        return Ok(None);
    };
    match [left, right].map(|object| peek(engine, object).map(Moment::instant)) {
        [Some(left), Some(right)] => Ok(Some(left.cmp(&right))),
        _ => {
            Err(engine.throw("DateObjectError", "Trying to compare an incomplete DateTime or DateTimeImmutable object"))
        }
    }
}

/// `None` if the text had errors.
fn resolve(engine: &mut Engine, parsed: &Parsed, zone: Option<&Object>) -> PhpResult<Option<Moment>> {
    engine.state::<LastErrors>().0 = parsed.complaints();
    let zone = match (zone, &parsed.zone) {
        (Some(zone), _) => load(engine, zone)?,
        (None, Some(region @ Zone::Region(_))) => region.clone(),
        (None, _) => default_zone(engine),
    };
    Ok(parsed.errors.is_empty().then(|| parsed.resolve(Moment::now(zone))))
}

fn parse_or_now(text: &[u8]) -> Parsed {
    if matches!(text, b"" | b"now") { Parsed::default() } else { parse(text) }
}

fn parse_failure(parsed: &Parsed, text: &[u8]) -> Vec<u8> {
    text!["Failed to parse time string ", parsed.first_error(text).unwrap_or_default()]
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, text: &[u8], zone: Option<&Object>) -> PhpResult<()> {
    let parsed = parse_or_now(text);
    let moment = resolve(engine, &parsed, zone)?;
    let moment = moment.ok_or_else(|| engine.throw("DateMalformedStringException", parse_failure(&parsed, text)))?;
    store(engine, this, moment);
    Ok(())
}

fn create(engine: &mut Engine, class: &str, parsed: &Parsed, zone: Option<&Object>) -> PhpResult<Option<Object>> {
    resolve(engine, parsed, zone)?.map(|moment| wrap(engine, class, moment)).transpose()
}

pub(crate) fn date_create(engine: &mut Engine, text: &[u8], zone: Option<&Object>) -> PhpResult<Option<Object>> {
    create(engine, "DateTime", &parse_or_now(text), zone)
}

pub(crate) fn date_create_immutable(
    engine: &mut Engine,
    text: &[u8],
    zone: Option<&Object>,
) -> PhpResult<Option<Object>> {
    create(engine, "DateTimeImmutable", &parse_or_now(text), zone)
}

pub(crate) fn read_by_format(engine: &mut Engine, format: &[u8], text: &[u8]) -> PhpResult<Parsed> {
    if text.contains(&0) {
        return Err(engine.argument_value_error(2, "must not contain any null bytes"));
    }
    Ok(parse_by_format(format, text))
}

pub(crate) fn date_create_from_format(
    engine: &mut Engine,
    format: &[u8],
    text: &[u8],
    zone: Option<&Object>,
) -> PhpResult<Option<Object>> {
    let parsed = read_by_format(engine, format, text)?;
    create(engine, "DateTime", &parsed, zone)
}

pub(crate) fn date_create_immutable_from_format(
    engine: &mut Engine,
    format: &[u8],
    text: &[u8],
    zone: Option<&Object>,
) -> PhpResult<Option<Object>> {
    let parsed = read_by_format(engine, format, text)?;
    create(engine, "DateTimeImmutable", &parsed, zone)
}

pub(crate) fn create_from_format(
    engine: &mut Engine,
    format: &[u8],
    text: &[u8],
    zone: Option<&Object>,
) -> PhpResult<Option<Object>> {
    let parsed = read_by_format(engine, format, text)?;
    resolve(engine, &parsed, zone)?.map(|moment| wrap_in_called_class(engine, moment)).transpose()
}

pub(crate) fn create_from_interface(engine: &mut Engine, other: &Object) -> PhpResult<Object> {
    let moment: Moment = load(engine, other)?;
    wrap_in_called_class(engine, moment)
}

pub(crate) fn create_from_immutable(engine: &mut Engine, other: &Object) -> PhpResult<Object> {
    create_from_interface(engine, other)
}

pub(crate) fn create_from_mutable(engine: &mut Engine, other: &Object) -> PhpResult<Object> {
    create_from_interface(engine, other)
}

pub(crate) fn create_from_timestamp(engine: &mut Engine, timestamp: &Value) -> PhpResult<Object> {
    let mut moment = Moment::at(timestamp.as_int().unwrap_or(0), Zone::Offset(0));
    if let Some(float) = timestamp.as_float() {
        if !(i64::MIN as f64..i64::MAX as f64).contains(&float) {
            let complaint =
                text!["must be a finite number between ", i64::MIN, " and ", i64::MAX, ".999999, ", float, " given"];
            return Err(engine.argument_error("DateRangeError", 1, complaint));
        }
        moment.advance(float as i64, (float.fract() * 1e6).round() as i64);
    }
    wrap_in_called_class(engine, moment)
}

pub(crate) fn get_last_errors(engine: &mut Engine) -> Option<Array> {
    engine.state::<LastErrors>().0.clone()
}

pub(crate) fn format(engine: &mut Engine, this: &Object, format: &[u8]) -> PhpResult<Vec<u8>> {
    Ok(load::<Moment>(engine, this)?.format(format))
}

pub(crate) fn get_timezone(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let moment: Moment = load(engine, this)?;
    wrap(engine, "DateTimeZone", moment.zone)
}

pub(crate) fn get_offset(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(load::<Moment>(engine, this)?.offset())
}

pub(crate) fn get_timestamp(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(load::<Moment>(engine, this)?.timestamp)
}

pub(crate) fn get_microsecond(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(load::<Moment>(engine, this)?.microsecond)
}

pub(crate) fn diff(engine: &mut Engine, this: &Object, target: &Object, is_absolute: bool) -> PhpResult<Object> {
    let mut interval = Interval::between(&load(engine, this)?, &load(engine, target)?);
    interval.is_inverted &= !is_absolute;
    wrap(engine, "DateInterval", interval)
}

/// Changes a `DateTime`, or a copy of a `DateTimeImmutable` for which `__clone` does not run.
fn change(engine: &mut Engine, this: &Object, change: impl FnOnce(&mut Moment)) -> PhpResult<Object> {
    let mut moment = load(engine, this)?;
    change(&mut moment);
    let target = if engine.is_instance(this, "DateTimeImmutable") { copy_of(engine, this)? } else { this.clone() };
    store(engine, &target, moment);
    Ok(target)
}

fn copy_of(engine: &mut Engine, original: &Object) -> PhpResult<Object> {
    let copy = engine.instantiate(original.class())?;
    for slot in 0..original.slot_count() {
        copy.replace_slot(slot, original.slot(slot).into_dereferenced());
    }
    if let Some(properties) = original.dynamic_properties(engine).cloned() {
        *copy.dynamic_properties_mut(engine) = properties;
    }
    Ok(copy)
}

/// The inner error is the text of a complaint.
fn try_to_modify(engine: &mut Engine, this: &Object, text: &[u8]) -> PhpResult<Result<Object, Vec<u8>>> {
    let parsed = parse(text);
    engine.state::<LastErrors>().0 = parsed.complaints();
    if !parsed.errors.is_empty() {
        return Ok(Err(from_running_function(engine, &parse_failure(&parsed, text))));
    }
    change(engine, this, |moment| parsed.modify(moment)).map(Ok)
}

pub(crate) fn modify(engine: &mut Engine, this: &Object, text: &[u8]) -> PhpResult<Object> {
    try_to_modify(engine, this, text)?.map_err(|complaint| engine.throw("DateMalformedStringException", complaint))
}

pub(crate) fn date_modify(engine: &mut Engine, date: &Object, text: &[u8]) -> PhpResult<Option<Object>> {
    try_to_modify(engine, date, text)?.map(Some).or_else(|complaint| engine.warn(complaint).map(|()| None))
}

pub(crate) fn add(engine: &mut Engine, this: &Object, interval: &Object) -> PhpResult<Object> {
    let interval: Interval = load(engine, interval)?;
    change(engine, this, |moment| interval.move_by(moment, false))
}

pub(crate) fn sub(engine: &mut Engine, this: &Object, interval: &Object) -> PhpResult<Object> {
    let interval: Interval = load(engine, interval)?;
    if interval.span.counts_working_days || interval.span.weekday.is_some() {
        let complaint = b"Only non-special relative time specifications are supported for subtraction";
        let complaint = from_running_function(engine, complaint);
        if engine.frame.is_some_and(|frame| frame.function().scope.is_none()) {
            return engine.warn(complaint).map(|()| this.clone());
        }
        return Err(engine.throw("DateInvalidOperationException", complaint));
    }
    change(engine, this, |moment| interval.move_by(moment, true))
}

pub(crate) fn set_timezone(engine: &mut Engine, this: &Object, zone: &Object) -> PhpResult<Object> {
    let zone = load(engine, zone)?;
    change(engine, this, |moment| moment.zone = zone)
}

pub(crate) fn set_time(
    engine: &mut Engine,
    this: &Object,
    hour: i64,
    minute: i64,
    second: i64,
    microsecond: i64,
) -> PhpResult<Object> {
    change(engine, this, |moment| {
        moment.set_civil(Civil { hour, minute, second, ..moment.civil() });
        moment.advance(0, microsecond.wrapping_sub(moment.microsecond));
    })
}

pub(crate) fn set_date(engine: &mut Engine, this: &Object, year: i64, month: i64, day: i64) -> PhpResult<Object> {
    change(engine, this, |moment| moment.set_civil(Civil { year, month, day, ..moment.civil() }))
}

pub(crate) fn set_iso_date(
    engine: &mut Engine,
    this: &Object,
    year: i64,
    week: i64,
    weekday: i64,
) -> PhpResult<Object> {
    change(engine, this, |moment| moment.set_civil(moment.civil().on_iso_date(year, week, weekday)))
}

pub(crate) fn set_timestamp(engine: &mut Engine, this: &Object, timestamp: i64) -> PhpResult<Object> {
    change(engine, this, |moment| (moment.timestamp, moment.microsecond) = (timestamp, 0))
}

pub(crate) fn set_microsecond(engine: &mut Engine, this: &Object, microsecond: i64) -> PhpResult<Object> {
    if !(0..MILLION).contains(&microsecond) {
        return Err(engine.argument_error(
            "DateRangeError",
            1,
            text!["must be between 0 and 999999, ", microsecond, " given"],
        ));
    }
    change(engine, this, |moment| moment.microsecond = microsecond)
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    super::serialize::<Moment>(engine, this)
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, fields: &Array) -> PhpResult<()> {
    super::unserialize::<Moment>(engine, this, fields)
}

pub(crate) fn wakeup(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    super::wake_up::<Moment>(engine, this)
}

pub(crate) fn set_state(engine: &mut Engine, fields: &Array) -> PhpResult<Object> {
    super::set_state::<Moment>(engine, fields)
}
