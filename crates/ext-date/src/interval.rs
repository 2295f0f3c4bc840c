//! Spans of time: reading them, measuring them and printing them.

use crate::calendar::{Civil, DAY, MILLION, clock_seconds, days_in_month};
use crate::format::write_number;
use crate::moment::Moment;
use crate::relative::{Relative, Unit};
use crate::zone::{Zone, nearest_known};

#[derive(Clone, Default)]
pub(crate) struct Interval {
    pub span: Relative,
    pub is_inverted: bool,
    /// Known only for the difference of two dates.
    pub total_days: Option<i64>,
    /// The relative date that it was made from.
    pub source: Option<Vec<u8>>,
}

impl Interval {
    /// Reads an ISO 8601 duration: `P1Y2M3DT4H` or `P0001-02-03T04:00:00`.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let (mut rest, mut interval) = (str::from_utf8(text).ok()?.trim().strip_prefix('P')?, Self::default());
        let shape: String = rest.chars().map(|letter| if letter.is_ascii_digit() { '0' } else { letter }).collect();
        if shape == "0000-00-00T00:00:00" {
            for (amount, digits) in interval.span.amounts.iter_mut().zip(rest.split(['-', 'T', ':'])) {
                *amount = digits.parse().ok()?;
            }
            return Some(interval);
        }
        let mut letters = "YMWD";
        loop {
            if let Some(time) = rest.strip_prefix('T').filter(|_| !letters.ends_with('S')) {
                (rest, letters) = (time, "HMS");
            }
            let end = rest.find(|letter: char| !letter.is_ascii_digit()).filter(|&end| end <= 12)?;
            let (amount, letter) = (rest[..end].parse::<i64>().ok()?, rest[end..].chars().next()?);
            let (unit, factor) = match letter {
                _ if !letters.contains(letter) => return None,
                'Y' => (Unit::Years, 1),
                'M' if letters == "YMWD" => (Unit::Months, 1),
                'W' => (Unit::Days, 7),
                'D' => (Unit::Days, 1),
                'H' => (Unit::Hours, 1),
                'M' => (Unit::Minutes, 1),
                _ => (Unit::Seconds, 1),
            };
            interval.span.add(unit, amount * factor);
            rest = &rest[end + 1..];
            if rest.is_empty() {
                return Some(interval);
            }
        }
    }

    pub fn between(from: &Moment, to: &Moment) -> Self {
        let is_inverted = to.instant() < from.instant();
        let (early, late) = if is_inverted { (to, from) } else { (from, to) };
        let region = match (&early.zone, &late.zone) {
            (Zone::Region(one), Zone::Region(other)) if one == other => Some(one),
            _ => None,
        };
        let (start, mut end) = (early.civil(), late.civil());
        let (elapsed, shift) = (late.timestamp.saturating_sub(early.timestamp), late.offset() - early.offset());
        let is_short = elapsed.saturating_add(shift) < DAY;
        let last_change =
            region.and_then(|zone| zone.preceding(nearest_known(late.timestamp.saturating_add(1))).next());
        // Within one region, whole days are counted on the wall clock, and the rest as time that passes.
        let counts_shift = region.is_none()
            || shift > 0
                && last_change.map(|change| change.timestamp().as_second()).is_some_and(|change| {
                    !(change + 1..=change + shift).contains(&early.timestamp.saturating_add(DAY))
                        && elapsed.saturating_add(shift) % DAY > late.timestamp - change
                });
        if region.is_some() && is_short {
            end = start;
        }
        let time_of_day =
            |civil: Civil, moment: &Moment| civil.seconds().rem_euclid(DAY) * MILLION + moment.microsecond;
        let time = time_of_day(end, late) - time_of_day(start, early);
        let (borrowed_day, mut time) = if region.is_some() && is_short {
            (0, time + elapsed * MILLION)
        } else {
            let time = time - if counts_shift { shift * MILLION } else { 0 };
            (-time.div_euclid(DAY * MILLION), time.rem_euclid(DAY * MILLION))
        };
        let mut months = (end.year - start.year) * 12 + end.month - start.month;
        let mut days = end.day - start.day - borrowed_day;
        let mut lender = Civil { day: 1, ..if is_inverted { start } else { end.plus(0, -1, 0) } }.normalized();
        while days < 0 {
            (days, months) = (days + days_in_month(lender.year, lender.month), months - 1);
            lender = lender.plus(0, if is_inverted { 1 } else { -1 }, 0).normalized();
        }
        // An end in the first of two repeated hours is given as 24 hours past the day before.
        let repeats = late.zone.offset_at(late.timestamp.saturating_add(3600)) < late.offset();
        if region.is_some() && shift == 0 && !is_short && repeats && late.offset() < 0 {
            (days, time) = (days - 1, DAY * MILLION + time % (3600 * MILLION));
        }
        let seconds = time / MILLION;
        let amounts =
            [months / 12, months % 12, days, seconds / 3600, seconds / 60 % 60, seconds % 60, time % MILLION, 0];
        let total_days = Some(end.days() - start.days() - borrowed_day);
        Self { span: Relative { amounts, ..Relative::default() }, is_inverted, total_days, source: None }
    }

    pub fn move_by(&self, moment: &mut Moment, backwards: bool) {
        let span = if backwards == self.is_inverted { self.span } else { self.span.negated() };
        let [years, months, days, hours, minutes, seconds, microseconds, _] = span.amounts;
        if self.source.is_some() || self.total_days.is_some() {
            return span.apply(moment.civil(), moment);
        }
        moment.set_civil(moment.civil().plus(years, months, days));
        moment.advance(clock_seconds(hours, minutes, seconds), microseconds);
    }

    /// The step of a `DatePeriod`, which ignores inversion.
    pub fn move_by_calendar(&self, moment: &mut Moment) {
        self.span.apply(moment.civil(), moment);
    }

    pub fn format(&self, format: &[u8]) -> Vec<u8> {
        let (mut out, mut letters) = (Vec::new(), format.iter().copied());
        while let Some(byte) = letters.next() {
            if byte != b'%' {
                out.push(byte);
                continue;
            }
            let Some(letter) = letters.next() else { break };
            match (letter, b"ymdhisf".iter().position(|known| known.eq_ignore_ascii_case(&letter))) {
                (_, Some(unit)) => {
                    let amount = self.span.amounts[unit];
                    let width =
                        if letter == b'F' { 6 } else { 1 + usize::from(letter.is_ascii_uppercase() && amount >= 0) };
                    write_number(&mut out, amount, width);
                }
                (b'a', _) => out.extend(self.total_days.map_or("(unknown)".into(), |days| days.to_string()).bytes()),
                (b'r' | b'R', _) if self.is_inverted => out.push(b'-'),
                (b'r', _) => {}
                (b'R', _) => out.push(b'+'),
                (b'%', _) => out.push(b'%'),
                _ => out.extend([b'%', letter]),
            }
        }
        out
    }
}
