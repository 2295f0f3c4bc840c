//! The proleptic Gregorian calendar. PHP's years go far beyond jiff's.

pub(crate) const DAY: i64 = 86_400;
pub(crate) const MILLION: i64 = 1_000_000;
/// The calendar repeats after this many days, which are 400 years.
pub(crate) const CYCLE: i64 = 146_097;
/// Days from 1 March of year 0 to 1970.
const EPOCH: i64 = 719_468;

pub(crate) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(crate) const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// What a calendar and a wall clock show. A field out of its range carries into the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
}

pub(crate) fn is_leap_year(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub(crate) fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(is_leap_year(year)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

pub(crate) fn is_valid_date(year: i64, month: i64, day: i64) -> bool {
    (1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day)
}

/// A year of one or two digits.
pub(crate) fn widen_year(year: i64) -> i64 {
    year + if year < 70 { 2000 } else { 1900 }
}

pub(crate) fn clock_seconds(hours: i64, minutes: i64, seconds: i64) -> i64 {
    hours.wrapping_mul(3600).wrapping_add(minutes.wrapping_mul(60)).wrapping_add(seconds)
}

impl Civil {
    pub fn from_seconds(seconds: i64) -> Self {
        let (days, time) = (seconds.div_euclid(DAY) + EPOCH, seconds.rem_euclid(DAY));
        let in_cycle = days.rem_euclid(CYCLE);
        let years = (in_cycle - in_cycle / 1460 + in_cycle / 36_524 - in_cycle / 146_096) / 365;
        let since_march = in_cycle - (365 * years + years / 4 - years / 100);
        let months = (5 * since_march + 2) / 153;
        Self {
            year: days.div_euclid(CYCLE) * 400 + years + i64::from(months >= 10),
            month: (months + 2) % 12 + 1,
            day: since_march - (153 * months + 2) / 5 + 1,
            hour: time / 3600,
            minute: time / 60 % 60,
            second: time % 60,
        }
    }

    /// Days since 1970.
    pub fn days(self) -> i64 {
        let since_march = self.month.wrapping_sub(3);
        let year = self.year.wrapping_add(since_march.div_euclid(12));
        let years = year.rem_euclid(400);
        let in_cycle = 365 * years + years / 4 - years / 100 + (153 * since_march.rem_euclid(12) + 2) / 5;
        year.div_euclid(400).wrapping_mul(CYCLE).wrapping_add(in_cycle - EPOCH - 1).wrapping_add(self.day)
    }

    pub fn seconds(self) -> i64 {
        self.days().wrapping_mul(DAY).wrapping_add(clock_seconds(self.hour, self.minute, self.second))
    }

    pub fn normalized(self) -> Self {
        Self::from_seconds(self.seconds())
    }

    pub fn plus(self, years: i64, months: i64, days: i64) -> Self {
        let (year, month) = (self.year.wrapping_add(years), self.month.wrapping_add(months));
        Self { year, month, day: self.day.wrapping_add(days), ..self }
    }

    /// Sunday is 0.
    pub fn weekday(self) -> i64 {
        (self.days().rem_euclid(7) + 4) % 7
    }

    /// 1 January is 0.
    pub fn day_of_year(self) -> i64 {
        self.days() - Self { month: 1, day: 1, ..self }.days()
    }

    /// The ISO year and week, which are those of the week's Thursday.
    pub fn iso_week(self) -> (i64, i64) {
        let cycles = self.year.div_euclid(400) * 400;
        let thursday = self.plus(-cycles, 0, 3 - (self.weekday() + 6) % 7).normalized();
        (thursday.year + cycles, thursday.day_of_year() / 7 + 1)
    }

    pub fn on_iso_date(self, year: i64, week: i64, weekday: i64) -> Self {
        let fourth = Self { year, month: 1, day: 4, ..self };
        fourth.plus(0, 0, week.wrapping_mul(7).wrapping_add(weekday).wrapping_sub(8 + (fourth.weekday() + 6) % 7))
    }
}
