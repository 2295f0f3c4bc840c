//! Reading dates from text: freely, as `strtotime` does, or by a format.

mod by_format;
mod pattern;
pub(crate) mod report;
mod rules;
mod words;

pub(crate) use by_format::parse_by_format;
use opline_runtime::{Array, text};
pub(crate) use rules::parse;

use crate::calendar::{Civil, is_valid_date};
use crate::moment::Moment;
use crate::relative::{Relative, Unit};
use crate::zone::Zone;

/// A position in the text, and what is wrong there.
type Complaint = (usize, &'static str);

const UNKNOWN_ZONE: &str = "The timezone could not be found in the database";

/// What a text states. The rest comes from the moment that it is resolved against.
#[derive(Default)]
pub(crate) struct Parsed {
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    /// Hour, minute, second and microsecond.
    time: Option<[i64; 4]>,
    /// A date with no time means midnight.
    has_date: bool,
    is_timestamp: bool,
    states_time: bool,
    /// Also when the zone is unknown.
    names_zone: bool,
    pub zone: Option<Zone>,
    pub relative: Relative,
    pub errors: Vec<Complaint>,
    warnings: Vec<Complaint>,
}

impl Parsed {
    pub fn is_absolute(&self) -> bool {
        self.has_date || self.states_time || self.names_zone
    }

    fn overlay(&self, moment: &mut Moment, time: Option<[i64; 4]>) -> Civil {
        let base = moment.civil();
        let [hour, minute, second, microsecond] =
            time.unwrap_or([base.hour, base.minute, base.second, moment.microsecond]);
        moment.microsecond = microsecond;
        let (year, month) = (self.year.unwrap_or(base.year), self.month.unwrap_or(base.month));
        Civil { year, month, day: self.day.unwrap_or(base.day), hour, minute, second }
    }

    pub fn resolve(&self, mut moment: Moment) -> Moment {
        let civil = self.overlay(&mut moment, self.time.or(self.has_date.then_some([0; 4])));
        if let Some(zone) = &self.zone {
            moment.zone = zone.clone();
        }
        if self.time.is_none() && self.year.or(self.month).or(self.day).is_some() {
            moment.microsecond = 0;
        }
        self.relative.apply(civil, &mut moment);
        if self.year.is_some() || self.states_time {
            // A repeated hour that the text names does not depend on the present season.
            moment.timestamp = moment.zone.timestamp_of(moment.civil().seconds());
        }
        moment
    }

    /// Unlike `resolve`, this keeps the time of day and the zone.
    pub fn modify(&self, moment: &mut Moment) {
        let civil = self.overlay(moment, self.time);
        if self.is_timestamp {
            moment.zone = Zone::Offset(0);
        }
        self.relative.apply(civil, moment);
    }

    fn set_timestamp(&mut self, seconds: i64, microseconds: i64) {
        (self.year, self.month, self.day, self.time) = (Some(1970), Some(1), Some(1), Some([0; 4]));
        (self.zone, self.is_timestamp, self.names_zone) = (Some(Zone::Offset(0)), true, true);
        self.relative.add(Unit::Seconds, seconds);
        self.relative.add(Unit::Microseconds, microseconds);
    }

    fn warn_of_overflow(&mut self, end: usize) {
        if self.time.is_some_and(|[hour, minute, second, _]| hour > 23 || minute > 59 || second > 59) {
            self.warnings.push((end, "The parsed time was invalid"));
        }
        if let (Some(month), Some(day)) = (self.month, self.day)
            && !is_valid_date(self.year.unwrap_or(2000), month, day)
        {
            self.warnings.push((end, "The parsed date was invalid"));
        }
    }

    /// `(text) at position 1 (x): reason`
    pub fn first_error(&self, source: &[u8]) -> Option<Vec<u8>> {
        let &(position, reason) = self.errors.first()?;
        let byte = source.trim_ascii().get(position).copied().unwrap_or(b' ');
        Some(text!["(", source, ") at position ", position, " (", vec![byte], "): ", reason])
    }

    /// As `getLastErrors` gives them.
    pub fn complaints(&self) -> Option<Array> {
        if self.errors.is_empty() && self.warnings.is_empty() {
            return None;
        }
        let mut report = Array::new();
        self.write_complaints(&mut report);
        Some(report)
    }

    fn write_complaints(&self, report: &mut Array) {
        for (noun, complaints) in [("warning", &self.warnings), ("error", &self.errors)] {
            let mut by_position = Array::new();
            complaints.iter().for_each(|&(position, reason)| by_position.set(position as i64, reason));
            report.set_named(text![noun, "_count"], complaints.len());
            report.set_named(text![noun, "s"], by_position);
        }
    }
}
