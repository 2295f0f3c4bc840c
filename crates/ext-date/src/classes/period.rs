//! `DatePeriod`.

use std::cell::Cell;

use opline_runtime::builtin::Arguments;
use opline_runtime::{
    Array, Class, Edges, Engine, Handlers, Iteration, Object, ObjectExt, PhpResult, Thrown, Value, text,
};

use super::{Contents, Held, from_running_function, handlers, load, peek, store, wrap, wrap_in_called_class};
use crate::interval::Interval;
use crate::iso_interval::IsoInterval;
use crate::moment::Moment;

const EXCLUDE_START: i64 = 1;
const INCLUDE_END: i64 = 2;
const MOST_RECURRENCES: i64 = 2_147_483_640;

pub(crate) const DATE_PERIOD_HANDLERS: Handlers = Handlers {
    claims_property: Some(|_, _, name| field_named(name).is_some()),
    shows_properties_as_variables: true,
    read_property: Some(|engine, this, name, mode| match field_named(name) {
        Some(_) if mode.writes() => Err(read_only(engine, name)),
        Some(index) => peek::<Period>(engine, this)
            .cloned()
            .map_or(Ok(Value::NULL), |period| period.field(engine, index))
            .map(Some),
        None => Ok(None),
    }),
    has_property: Some(|engine, this, name, presence| {
        let Some(index) = field_named(name) else { return Ok(None) };
        let Some(period) = peek::<Period>(engine, this).cloned() else { return Ok(Some(false)) };
        period.field(engine, index).and_then(|value| presence.holds_for(engine, &value)).map(Some)
    }),
    write_property: Some(|engine, _, name, _| field_named(name).map_or(Ok(None), |_| Err(read_only(engine, name)))),
    unset_property: Some(|engine, this, name| {
        field_named(name).map_or(Ok(None), |_| Err(engine.error(text!["Cannot unset ", this.class(), "::$", name])))
    }),
    iterate: Some(|engine, this, by_reference| {
        if this.class().method(b"getIterator").is_some_and(|method| !method.is_builtin()) {
            return Ok(None);
        }
        if by_reference {
            return Err(engine.error("An iterator cannot be used with foreach by reference"));
        }
        Ok(Some(walk(this)))
    }),
    ..handlers::<Period>()
};

#[derive(Clone)]
struct Period {
    start: Option<Moment>,
    current: Option<Moment>,
    end: Option<Moment>,
    /// That of the start.
    class: &'static Class,
    interval: Interval,
    /// Counts the ends that are included.
    recurrences: i64,
    includes_start: bool,
    includes_end: bool,
}

fn field_named(name: &[u8]) -> Option<usize> {
    Period::FIELDS.iter().position(|field| field.as_bytes() == name)
}

fn read_only(engine: &mut Engine, name: &[u8]) -> Thrown {
    engine.error(text!["Cannot modify readonly property DatePeriod::$", name])
}

fn date_of(engine: &mut Engine, class: &'static Class, moment: &Option<Moment>) -> PhpResult<Value> {
    moment.clone().map(|moment| engine.allocate_object_with(class, Held(Some(moment)))).transpose().map(Value::from)
}

impl Period {
    fn field(&self, engine: &mut Engine, index: usize) -> PhpResult<Value> {
        match index {
            0..3 => date_of(engine, self.class, [&self.start, &self.current, &self.end][index]),
            3 => wrap(engine, "DateInterval", Interval { source: None, ..self.interval.clone() }).map(Value::from),
            4 => Ok(self.recurrences.into()),
            _ => Ok([self.includes_start, self.includes_end][index - 5].into()),
        }
    }

    fn new(engine: &mut Engine, class: &'static Class, parts: IsoInterval, options: i64) -> PhpResult<Self> {
        let IsoInterval { start, end, duration, recurrences } = parts;
        if end.is_none() && !(1..MOST_RECURRENCES).contains(&recurrences) {
            return Err(malformed(
                engine,
                &text!["Recurrence count must be greater or equal to 1 and lower than ", MOST_RECURRENCES],
            ));
        }
        let (includes_start, includes_end) = (options & EXCLUDE_START == 0, options & INCLUDE_END != 0);
        let recurrences = recurrences + i64::from(includes_start) + i64::from(includes_end);
        Ok(Self {
            start,
            current: None,
            end,
            class,
            interval: duration.unwrap_or_default(),
            recurrences,
            includes_start,
            includes_end,
        })
    }

    fn from_iso(engine: &mut Engine, class: &str, text: &[u8], options: i64) -> PhpResult<Self> {
        let parts = IsoInterval::parse(text).ok_or_else(|| {
            engine.throw("DateMalformedPeriodStringException", text!["Unknown or bad format (", text, ")"])
        })?;
        let missing = match &parts {
            IsoInterval { start: None, .. } => "a start date",
            IsoInterval { duration: None, .. } => "an interval",
            IsoInterval { end: None, recurrences: 0, .. } => "an end date or a recurrence count",
            _ => return engine.builtin_class(class).and_then(|class| Self::new(engine, class, parts, options)),
        };
        Err(malformed(engine, &text!["ISO interval must contain ", missing, ", \"", text, "\" given"]))
    }
}

fn malformed(engine: &mut Engine, complaint: &[u8]) -> Thrown {
    engine.throw("DateMalformedPeriodStringException", from_running_function(engine, complaint))
}

impl Contents for Period {
    const FIELDS: &[&str] =
        &["start", "current", "end", "interval", "recurrences", "include_start_date", "include_end_date"];

    fn write_fields(&self, engine: &mut Engine, fields: &mut Array) -> PhpResult<()> {
        (0..Self::FIELDS.len())
            .try_for_each(|index| self.field(engine, index).map(|value| fields.set_named(Self::FIELDS[index], value)))
    }

    fn from_fields(engine: &mut Engine, fields: &Array) -> Option<Self> {
        let field = |index: usize| fields.get_named(Self::FIELDS[index]).map(Value::dereferenced);
        let date = |index| match field(index)? {
            value if value.is_null() => Some(None),
            value => peek::<Moment>(engine, value.as_object()?).cloned().map(Some),
        };
        Some(Self {
            start: date(0)?,
            current: date(1)?,
            end: date(2)?,
            interval: peek::<Interval>(engine, field(3)?.as_object()?)?.clone(),
            class: field(0)?.as_object().map(Object::class).or_else(|| engine.builtin_class("DateTime").ok())?,
            recurrences: field(4)?.as_int().filter(|count| (0..=i32::MAX.into()).contains(count))?,
            includes_start: field(5)?.as_bool()?,
            includes_end: field(6)?.as_bool()?,
        })
    }
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<()> {
    let given = &arguments.parameters()[..arguments.count() as usize];
    let number = |index: usize| {
        given.get(index).map_or(Some(0), |value| match value.as_string() {
            Some(digits) => str::from_utf8(digits).ok()?.trim().parse().ok(),
            None => value
                .as_number()
                .map(|number| number.to_float() as i64)
                .or(value.as_bool().map(i64::from))
                .or(value.is_null().then_some(0)),
        })
    };
    let mut instance =
        |index: usize, class| given.get(index)?.as_object().filter(|object| engine.is_instance(object, class));
    let period = match (
        instance(0, "DateTimeInterface"),
        instance(1, "DateInterval"),
        instance(2, "DateTimeInterface"),
        number(3),
    ) {
        (Some(start), Some(interval), end, Some(options))
            if end.is_some() || given.len() > 2 && number(2).is_some() =>
        {
            let parts = IsoInterval {
                start: Some(load(engine, start)?),
                end: end.map(|end| load(engine, end)).transpose()?,
                duration: Some(load(engine, interval)?),
                recurrences: number(2).unwrap_or(0),
            };
            Period::new(engine, start.class(), parts, options)?
        }
        _ => {
            let Some((text, options)) =
                given.first().and_then(Value::as_string).zip(number(1)).filter(|_| given.len() < 3)
            else {
                return Err(engine.type_error(
                    "DatePeriod::__construct() accepts (DateTimeInterface, DateInterval, int [, int]), or \
                     (DateTimeInterface, DateInterval, DateTime [, int]), or (string [, int]) as arguments",
                ));
            };
            engine.deprecate(
                "Calling DatePeriod::__construct(string $isostr, int $options = 0) is deprecated, use \
                 DatePeriod::createFromISO8601String() instead",
            )?;
            Period::from_iso(engine, "DateTime", text, options)?
        }
    };
    store(engine, this, period);
    Ok(())
}

pub(crate) fn create_from_iso8601_string(engine: &mut Engine, text: &[u8], options: i64) -> PhpResult<Object> {
    let period = Period::from_iso(engine, "DateTimeImmutable", text, options)?;
    wrap_in_called_class(engine, period)
}

pub(crate) fn get_start_date(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    load::<Period>(engine, this)?.field(engine, 0)
}

pub(crate) fn get_end_date(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    peek::<Period>(engine, this).cloned().map_or(Ok(Value::NULL), |period| period.field(engine, 2))
}

pub(crate) fn get_date_interval(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    load::<Period>(engine, this)?.field(engine, 3)
}

pub(crate) fn get_recurrences(engine: &mut Engine, this: &Object) -> Option<i64> {
    let period = peek::<Period>(engine, this)?;
    Some(period.recurrences - i64::from(period.includes_start) - i64::from(period.includes_end))
        .filter(|&count| count != 0)
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    super::serialize::<Period>(engine, this)
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, fields: &Array) -> PhpResult<()> {
    super::unserialize::<Period>(engine, this, fields)
}

pub(crate) fn wakeup(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    super::wake_up::<Period>(engine, this)
}

pub(crate) fn set_state(engine: &mut Engine, fields: &Array) -> PhpResult<Object> {
    super::set_state::<Period>(engine, fields)
}

pub(crate) fn get_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    opline_ext_core::new_internal_iterator(engine, walk(this))
}

fn walk(this: &Object) -> Box<dyn Iteration> {
    Box::new(Walk { period: this.clone(), index: Cell::new(0) })
}

struct Walk {
    period: Object,
    index: Cell<i64>,
}

impl Walk {
    fn period<'a>(&'a self, engine: &'a mut Engine) -> PhpResult<&'a mut Period> {
        if peek::<Period>(engine, &self.period).is_none_or(|period| period.start.is_none()) {
            let complaint = "has not been correctly initialized by calling parent::__construct() in its constructor";
            return Err(engine.throw("DateObjectError", text!["Object of type DatePeriod ", complaint]));
        }
        self.period.payload_mut::<Held<Period>>(engine).and_then(|held| held.0.as_mut()).ok_or(Thrown)
    }
}

impl Period {
    fn advance(&mut self) {
        self.current.iter_mut().for_each(|current| self.interval.move_by_calendar(current));
    }
}

impl Iteration for Walk {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        let period = self.period(engine)?;
        period.current = period.start.clone();
        if !period.includes_start {
            period.advance();
        }
        self.index.set(0);
        Ok(())
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        let period = self.period(engine)?;
        Ok(match (&period.current, &period.end) {
            (Some(current), Some(end)) if period.includes_end => current.instant() <= end.instant(),
            (Some(current), Some(end)) => current.instant() < end.instant(),
            _ => self.index.get() < period.recurrences,
        })
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        let period = self.period(engine)?;
        let (class, current) =
            (period.class.ancestors.first().copied().unwrap_or(period.class), period.current.clone());
        date_of(engine, class, &current)
    }

    fn key(&self, _: &mut Engine) -> PhpResult<Value> {
        Ok(self.index.get().into())
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        self.index.set(self.index.get() + 1);
        self.period(engine).map(Period::advance)
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.period);
    }
}
