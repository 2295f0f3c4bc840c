//! `date_parse` and `date_parse_from_format`.

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, PhpResult};

use super::{Parsed, parse};
use crate::classes::time::read_by_format;
use crate::relative::{Anchor, Unit};
use crate::zone::Zone;

pub(crate) fn date_parse(text: &[u8]) -> Array {
    parse(text).report()
}

pub(crate) fn date_parse_from_format(engine: &mut Engine, format: &[u8], text: &[u8]) -> PhpResult<Array> {
    read_by_format(engine, format, text).map(|parsed| parsed.report())
}

impl Parsed {
    fn report(&self) -> Array {
        let mut report = Array::new();
        let [hour, minute, second, microsecond] = [0, 1, 2, 3].map(|index| self.time.map(|time| time[index]));
        let names = ["year", "month", "day", "hour", "minute", "second"];
        for (name, field) in names.into_iter().zip([self.year, self.month, self.day, hour, minute, second]) {
            report.set_named(name, OrFalse(field));
        }
        report.set_named("fraction", OrFalse(microsecond.map(|microsecond| microsecond as f64 / 1e6)));
        self.write_complaints(&mut report);
        report.set_named("is_localtime", self.names_zone || self.zone.is_some());
        if self.names_zone || self.zone.is_some() {
            report.set_named("zone_type", self.zone.as_ref().map_or(0, Zone::kind));
        }
        match &self.zone {
            Some(zone @ Zone::Region(_)) => {
                if zone.name() == "UTC" {
                    report.set_named("tz_abbr", "UTC");
                }
                report.set_named("tz_id", zone.name());
            }
            Some(zone) => {
                let (name, is_summer) = zone.season_at(0);
                report.set_named("zone", zone.offset_at(0) - 3600 * i64::from(is_summer));
                report.set_named("is_dst", is_summer);
                if zone.kind() == 2 {
                    report.set_named("tz_abbr", name);
                }
            }
            None => {}
        }
        if self.relative.is_stated() {
            let (relative, mut fields) = (&self.relative, Array::new());
            names.into_iter().zip(relative.amounts).for_each(|(name, amount)| fields.set_named(name, amount));
            relative.wanted_weekday().inspect(|&weekday| fields.set_named("weekday", weekday));
            if relative.counts_working_days {
                fields.set_named("weekdays", relative.amounts[Unit::WorkingDays as usize]);
            }
            match relative.anchor {
                Some(Anchor::FirstDay) => fields.set_named("first_day_of_month", true),
                Some(Anchor::LastDay) => fields.set_named("last_day_of_month", true),
                _ => {}
            }
            report.set_named("relative", fields);
        }
        report
    }
}
