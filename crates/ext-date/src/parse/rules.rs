//! The forms that `strtotime` knows. At each position the longest match wins, and then the earliest rule.

use super::pattern::{Match, search};
use super::words::UNITS;
use super::{Parsed, UNKNOWN_ZONE};
use crate::calendar::{Civil, widen_year};
use crate::relative::{Anchor, Relative, Seek, Unit};
use crate::zone::Zone;

#[derive(Clone, Copy)]
enum Meaning {
    Nothing,
    /// Midnight, so many days from today.
    Day(i64),
    Noon,
    Timestamp(i64),
    EndOfMonth(Anchor),
    /// So many minutes from an hour.
    Quarter(i64),
    WeekdayOfMonth,
    /// Whatever fields of a date and a time there are.
    Fields,
    /// Four digits, which are a year if there is a time already.
    TimeOrYear,
    Year,
    Ago,
    Weekday,
    Week,
    Amount,
    TimeZone,
}

use Meaning::*;

const RULES: &[(&str, Meaning)] = &[
    ("yesterday", Day(-1)),
    ("now", Nothing),
    ("noon", Noon),
    ("midnight", Day(0)),
    ("today", Day(0)),
    ("tomorrow", Day(1)),
    ("@%U(.%f)", Timestamp(1)),
    ("@-%U(.%f)", Timestamp(-1)),
    ("first day of", EndOfMonth(Anchor::FirstDay)),
    ("last day of", EndOfMonth(Anchor::LastDay)),
    ("back of %h([ \t]*%a!)", Quarter(15)),
    ("front of %h([ \t]*%a!)", Quarter(-15)),
    ("%o![ \t]*%l![ \t]*of", WeekdayOfMonth),
    ("%g([:.]%I)[ \t]*%a!", Fields),
    ("%g[:.]%i[:.]%S([:.]%f)[ \t]*%a!", Fields),
    ("t%h", Fields),
    ("(t)%h[:.]%i", Fields),
    ("(t)%h[:.]%i[:.]%s(.%f)", Fields),
    ("%Y-%M-%DT%H:%I:%S.%f(%z)", Fields),
    ("(t)%H%I", TimeOrYear),
    ("(t)%H%I%S", Fields),
    ("%m/%d(/%y)", Fields),
    ("%X-%M-%D", Fields),
    ("%Y/%m/%d(/)", Fields),
    ("%Y-%m", Fields),
    ("%y-%m-%d", Fields),
    ("%d[ \t.-]*%b[ .-]*%y", Fields),
    ("%d[.\t-]%m[.-]%Y", Fields),
    ("%d[.\t]%m.%2", Fields),
    ("%b[ .\t-]*%Y", Fields),
    ("%Y[ .\t-]*%b", Fields),
    ("%b[ .\t-]*%d[,.stndrh\t ][,.stndrh\t ]*(%y)", Fields),
    ("%b[ .\t-]*%d$", Fields),
    ("%d[ .\t-]*%b", Fields),
    ("%Y%M%D", Fields),
    ("%Y%M%D(t)%h%I%S", Fields),
    ("%Y%M%Dt%h:%I:%S", Fields),
    ("%Y:%M:%D %H:%I:%S", Fields),
    ("%Y([.-])%j", Fields),
    ("%Y(-)W%W", Fields),
    ("%Y(-)W%W(-)%w", Fields),
    ("%B-%D-%y", Fields),
    ("%y-%B-%D", Fields),
    ("%d/%B/%Y:%H:%I:%S", Fields),
    ("%Y", Year),
    ("ago", Ago),
    ("%l", Weekday),
    ("weekday(s)", Weekday),
    ("%r![ \t]*week", Week),
    ("%o![ \t]*%u", Amount),
    ("%o![ \t]*%l", Amount),
    ("%B", Fields),
    ("%z", TimeZone),
    ("%b[ .\t-]*%d[,.stndrh\t ][,.stndrh\t ]*%g[:.]%I([:.]%S)[ \t]*%a!", Fields),
    ("%b[ .\t-]*%d[,.stndrh\t ][,.stndrh\t ]*%h[:.]%i([:.]%s)", Fields),
    ("%n[ \t]*%u", Amount),
    ("%n[ \t]*%l", Amount),
];

#[derive(Default)]
struct Reader {
    parsed: Parsed,
    /// How many times and zones the text has stated.
    times: u32,
    zones: u32,
    start: usize,
}

pub(crate) fn parse(text: &[u8]) -> Parsed {
    let mut reader = Reader::default();
    if text.is_empty() {
        reader.complain("Empty string");
    }
    let text = text.trim_ascii();
    while let Some(rest @ [first, ..]) = text.get(reader.start..) {
        let (mut best, mut meaning, mut fields) = (Match::default(), Nothing, Match::default());
        let spaces = super::words::spaces(rest);
        if spaces == 0 && !b"\n,.\0".contains(first) {
            for (pattern, rule_meaning) in RULES {
                let length = best.length;
                search(pattern.as_bytes(), rest, 0, &mut fields, &mut best);
                meaning = if best.length > length { *rule_meaning } else { meaning };
            }
            if best.length == 0 {
                reader.complain("Unexpected character");
            }
        }
        reader.take(meaning, &best, &rest[..best.length]);
        reader.start += best.length.max(spaces).max(1);
    }
    reader.parsed.warn_of_overflow(text.len() + 1);
    reader.parsed
}

impl Reader {
    fn complain(&mut self, reason: &'static str) {
        self.parsed.errors.push((self.start, reason));
    }

    fn set_time(&mut self, time: [i64; 4]) {
        if self.times > 0 {
            return self.complain("Double time specification");
        }
        (self.parsed.time, self.parsed.states_time, self.times) = (Some(time), true, 1);
    }

    fn reset_time(&mut self) {
        (self.parsed.time, self.times) = (Some([0; 4]), 0);
    }

    fn take_time(&mut self, found: &Match, extra_minutes: i64) {
        let Some(hour) = found.value(b"hHg") else { return };
        let hour = found.value(b"a").map_or(hour, |afternoon| hour % 12 + afternoon);
        let [minute, second, microsecond] = [&b"iI"[..], b"sS", b"f"].map(|letters| found.value(letters).unwrap_or(0));
        let minute = minute + extra_minutes;
        self.set_time([hour + minute.div_euclid(60), minute.rem_euclid(60), second, microsecond]);
    }

    fn take_date(&mut self, found: &Match) {
        let year = found
            .field(b"y2YX")
            .map(|year| if year.length < 4 && year.value < 100 { widen_year(year.value) } else { year.value });
        let (month, day) = (found.value(b"mMbB"), found.value(b"dD"));
        if year.is_none() && month.is_none() {
            return;
        }
        if std::mem::replace(&mut self.parsed.has_date, true) {
            return self.complain("Double date specification");
        }
        let parsed = &mut self.parsed;
        (parsed.year, parsed.month, parsed.day) = (year.or(parsed.year), month.or(Some(1)), day.or(year.map(|_| 1)));
        if let (Some(year), Some(week)) = (year, found.value(b"W")) {
            let date = Civil::default().on_iso_date(year, week, found.value(b"w").unwrap_or(1));
            parsed.relative.add(Unit::Days, date.day - 1);
        }
        parsed.day = found.value(b"j").or(parsed.day);
    }

    fn take_amount(&mut self, found: &Match) {
        let (amount, is_in_words) = (found.value(b"nor").unwrap_or(0), found.field(b"n").is_none());
        let relative = &mut self.parsed.relative;
        if let Some(index) = found.value(b"u") {
            let (_, unit, factor) = UNITS[index as usize];
            return relative.add(unit, amount * factor);
        }
        relative.add(Unit::Days, 7 * (amount - i64::from(amount > 0)));
        relative.weekday = found.value(b"l");
        relative.seek = Some(if is_in_words && amount != 0 { Seek::AfterToday } else { Seek::FromToday });
        if is_in_words {
            self.reset_time();
        }
    }

    fn take(&mut self, meaning: Meaning, found: &Match, text: &[u8]) {
        let relative = &mut self.parsed.relative;
        match meaning {
            Nothing => {}
            Day(days) => {
                if days != 0 {
                    relative.add(Unit::Days, days);
                }
                self.reset_time();
            }
            Noon => {
                self.reset_time();
                self.set_time([12, 0, 0, 0]);
            }
            Timestamp(sign) => {
                self.zones += 1;
                self.parsed.set_timestamp(sign * found.value(b"U").unwrap_or(0), sign * found.value(b"f").unwrap_or(0));
            }
            EndOfMonth(anchor) => relative.anchor = Some(anchor),
            Quarter(minutes) => {
                self.reset_time();
                self.take_time(found, minutes);
            }
            WeekdayOfMonth => {
                let is_from_start = found.value(b"o") > Some(0);
                relative.anchor = Some(if is_from_start { Anchor::WeekdayFromStart } else { Anchor::WeekdayFromEnd });
                self.take_amount(found);
                self.parsed.relative.seek = Some(Seek::FromToday);
            }
            TimeOrYear if self.times == 1 => {
                self.parsed.year = found.value(b"H").zip(found.value(b"I")).map(|(high, low)| 100 * high + low);
                self.times += 1;
            }
            Fields | TimeOrYear => {
                self.take_time(found, 0);
                self.take_date(found);
                if let Some(zone) = found.field(b"z") {
                    // This zone does not count towards a double specification, but is checked like the first.
                    self.take_zone(&text[text.len() - zone.length..]);
                    self.zones -= 1;
                }
            }
            Year => self.parsed.year = found.value(b"Y"),
            Ago => *relative = Relative { is_weekday_negated: relative.weekday.is_some(), ..relative.negated() },
            Weekday => {
                relative.weekday = found.value(b"l").or(Some(1));
                relative.seek = relative.seek.filter(|&seek| seek == Seek::WithinWeek).or(Some(Seek::FromToday));
                self.reset_time();
            }
            Week => {
                relative.add(Unit::Days, 7 * found.value(b"r").unwrap_or(0));
                relative.seek = Some(Seek::WithinWeek);
            }
            Amount => self.take_amount(found),
            TimeZone => self.take_zone(text),
        }
    }

    fn take_zone(&mut self, text: &[u8]) {
        self.parsed.names_zone = true;
        self.zones += 1;
        match (self.zones, Zone::parse(text)) {
            (1, None) => self.complain(UNKNOWN_ZONE),
            (1, zone) => self.parsed.zone = zone,
            (2, _) => self.parsed.warnings.push((self.start, "Double timezone specification")),
            _ => self.complain("Double timezone specification"),
        }
    }
}
