//! `DateInterval`.

use std::cmp::Ordering;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, Handlers, Object, PhpResult, Str, Value, text};

use super::{Contents, handlers, load, peek, store, wrap};
use crate::interval::Interval;
use crate::iso_interval::IsoInterval;
use crate::parse::parse;
use crate::relative::Unit;

/// The first fields are the amounts, in the order of their units.
const FRACTION: usize = Unit::Microseconds as usize;
const INVERT: usize = FRACTION + 1;
const DAYS: usize = INVERT + 1;

pub(crate) const DATE_INTERVAL_HANDLERS: Handlers = Handlers {
    read_property: Some(|engine, object, name, _| Ok(read_field(engine, object, name))),
    has_property: Some(|engine, object, name, presence| {
        read_field(engine, object, name).map(|value| presence.holds_for(engine, &value)).transpose()
    }),
    write_property: Some(write_field),
    claims_property: Some(|_, _, name| field_named(name).is_some()),
    shows_properties_as_variables: true,
    compare: Some(|engine, left, right| {
        if [left, right]
            .iter()
            .all(|side| side.as_object().is_some_and(|side| peek::<Interval>(engine, side).is_some()))
        {
            return engine.warn("Cannot compare DateInterval objects").map(|()| Some(Ordering::Greater));
        }
        Ok(None)
    }),
    ..handlers::<Interval>()
};

fn field_named(name: &[u8]) -> Option<usize> {
    Interval::FIELDS[..=DAYS].iter().position(|field| field.as_bytes() == name)
}

impl Interval {
    fn field(&self, index: usize) -> Value {
        match index {
            FRACTION => (self.span.amounts[index] as f64 / 1e6).into(),
            INVERT => i64::from(self.is_inverted).into(),
            DAYS => OrFalse(self.total_days).into(),
            _ => self.span.amounts[index].into(),
        }
    }

    fn set_field(&mut self, engine: &mut Engine, index: usize, value: &Value) -> PhpResult<()> {
        match index {
            FRACTION => {
                let seconds = engine.to_float(value)?;
                self.span.amounts[index] = engine.cast_float_to_int(seconds * 1e6)?;
            }
            INVERT => self.is_inverted = engine.to_int(value)? != 0,
            DAYS => self.total_days = Some(engine.to_int(value)?),
            _ => self.span.amounts[index] = engine.to_int(value)?,
        }
        Ok(())
    }

    /// The error is where and why the text is wrong.
    fn from_relative_date(text: &[u8]) -> Result<Self, Vec<u8>> {
        let parsed = parse(text);
        match parsed.first_error(text) {
            Some(error) => Err(text!["Unknown or bad format ", error]),
            None if parsed.is_absolute() => Err(text!["String '", text, "' contains non-relative elements"]),
            None => Ok(Self { span: parsed.relative, source: Some(text.to_vec()), ..Self::default() }),
        }
    }
}

fn read_field(engine: &Engine, object: &Object, name: &[u8]) -> Option<Value> {
    Some(peek::<Interval>(engine, object)?.field(field_named(name)?))
}

fn write_field(engine: &mut Engine, object: &Object, name: &Str, value: &Value) -> PhpResult<Option<()>> {
    let (Some(mut interval), Some(index @ ..DAYS)) = (peek::<Interval>(engine, object).cloned(), field_named(name))
    else {
        return Ok(None);
    };
    interval.set_field(engine, index, value)?;
    store(engine, object, interval);
    Ok(Some(()))
}

impl Contents for Interval {
    const FIELDS: &[&str] = &["y", "m", "d", "h", "i", "s", "f", "invert", "days", "from_string", "date_string"];

    fn write_fields(&self, _: &mut Engine, fields: &mut Array) -> PhpResult<()> {
        if self.source.is_none() {
            (0..=DAYS).for_each(|index| fields.set_named(Self::FIELDS[index], self.field(index)));
        }
        fields.set_named("from_string", self.source.is_some());
        if let Some(source) = &self.source {
            fields.set_named("date_string", source.as_slice());
        }
        Ok(())
    }

    fn from_fields(engine: &mut Engine, fields: &Array) -> Option<Self> {
        if let Some(source) = fields.get_named("date_string").and_then(Value::as_string) {
            return Self::from_relative_date(source).ok();
        }
        let mut interval = Self::default();
        for index in 0..=DAYS {
            let value = fields.get_named(Self::FIELDS[index]).map(Value::dereferenced);
            let scalar = value.filter(|value| value.kind() as u32 <= opline_runtime::Type::String as u32);
            let scalar = scalar.unwrap_or(if matches!(index, FRACTION | INVERT) { 0_i64 } else { -1 }.into());
            if index != DAYS || scalar.as_bool() != Some(false) {
                interval.set_field(engine, index, &scalar).ok()?;
            }
        }
        Some(interval)
    }
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, duration: &[u8]) -> PhpResult<()> {
    let interval = IsoInterval::parse(duration).and_then(IsoInterval::into_duration).ok_or_else(|| {
        engine.throw("DateMalformedIntervalStringException", text!["Unknown or bad format (", duration, ")"])
    })?;
    store(engine, this, interval);
    Ok(())
}

pub(crate) fn create_from_date_string(engine: &mut Engine, text: &[u8]) -> PhpResult<Object> {
    let interval = Interval::from_relative_date(text)
        .map_err(|error| engine.throw("DateMalformedIntervalStringException", error))?;
    wrap(engine, "DateInterval", interval)
}

pub(crate) fn date_interval_create_from_date_string(engine: &mut Engine, text: &[u8]) -> PhpResult<Option<Object>> {
    match Interval::from_relative_date(text) {
        Ok(interval) => wrap(engine, "DateInterval", interval).map(Some),
        Err(error) => engine.function_warning(error).map(|()| None),
    }
}

pub(crate) fn format(engine: &mut Engine, this: &Object, format: &[u8]) -> PhpResult<Vec<u8>> {
    Ok(load::<Interval>(engine, this)?.format(format))
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    super::serialize::<Interval>(engine, this)
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, fields: &Array) -> PhpResult<()> {
    super::unserialize::<Interval>(engine, this, fields)
}

pub(crate) fn wakeup(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    super::wake_up::<Interval>(engine, this)
}

pub(crate) fn set_state(engine: &mut Engine, fields: &Array) -> PhpResult<Object> {
    super::set_state::<Interval>(engine, fields)
}
