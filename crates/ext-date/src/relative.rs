//! Relative dates, such as "+1 week" and "last friday of next month".

use crate::calendar::{Civil, MILLION, clock_seconds};
use crate::moment::Moment;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Years,
    Months,
    Days,
    Hours,
    Minutes,
    Seconds,
    Microseconds,
    WorkingDays,
}

/// Which of the days with a given name is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Seek {
    AfterToday,
    FromToday,
    /// Weeks run from Monday to Sunday.
    WithinWeek,
}

/// Counting starts from an end of the month that the years and months lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Anchor {
    FirstDay,
    LastDay,
    WeekdayFromStart,
    WeekdayFromEnd,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Relative {
    /// By [`Unit`].
    pub amounts: [i64; 8],
    pub has_amounts: bool,
    pub counts_working_days: bool,
    pub weekday: Option<i64>,
    /// By "ago".
    pub is_weekday_negated: bool,
    pub seek: Option<Seek>,
    pub anchor: Option<Anchor>,
}

fn add_working_days(civil: Civil, count: i64) -> Civil {
    let since_monday = (civil.weekday() + 6) % 7;
    // A weekend counts as its Friday when going forward, and otherwise as the Monday after it.
    let start = if since_monday < 5 { since_monday } else { 4 + i64::from(count <= 0) };
    let target = count.wrapping_add(start);
    civil.plus(0, 0, target.div_euclid(5).wrapping_mul(7).wrapping_add(target.rem_euclid(5) - since_monday))
}

impl Relative {
    pub fn add(&mut self, unit: Unit, amount: i64) {
        self.amounts[unit as usize] = self.amounts[unit as usize].wrapping_add(amount);
        self.has_amounts = true;
        self.counts_working_days |= unit == Unit::WorkingDays;
    }

    pub fn negated(self) -> Self {
        Self { amounts: self.amounts.map(i64::wrapping_neg), ..self }
    }

    pub fn is_stated(&self) -> bool {
        self.has_amounts || self.weekday.is_some() || self.anchor.is_some()
    }

    /// "This week" alone means its Monday.
    pub fn wanted_weekday(&self) -> Option<i64> {
        let weekday = self.weekday.or((self.seek == Some(Seek::WithinWeek)).then_some(1))?;
        Some(if self.is_weekday_negated { -((weekday + 6) % 7 + 1) } else { weekday })
    }

    fn days_to_weekday(&self, today: i64) -> i64 {
        let Some(wanted) = self.wanted_weekday() else { return 0 };
        match self.seek {
            _ if wanted < 0 => -(7 + wanted + today),
            Some(Seek::WithinWeek) => (wanted + 6) % 7 - (today + 6) % 7,
            Some(Seek::AfterToday) if wanted == today && self.amounts[Unit::Days as usize] >= 0 => 7,
            _ => (wanted - today).rem_euclid(7),
        }
    }

    /// Every unit moves the wall clock.
    pub fn apply(&self, mut civil: Civil, moment: &mut Moment) {
        let [years, mut months, days, hours, minutes, seconds, microseconds, working_days] = self.amounts;
        match self.anchor {
            Some(anchor @ (Anchor::WeekdayFromStart | Anchor::WeekdayFromEnd)) => {
                let months = std::mem::take(&mut months).wrapping_add((anchor == Anchor::WeekdayFromEnd).into());
                civil = Civil { day: 1, ..civil }.plus(0, months, 0);
            }
            Some(_) if self.wanted_weekday().is_none() => civil.day = 1,
            _ => {}
        }
        civil = civil.normalized();
        civil = civil.plus(0, 0, self.days_to_weekday(civil.weekday())).normalized().plus(years, months, days);
        match self.anchor {
            Some(Anchor::FirstDay) => civil.day = 1,
            Some(Anchor::LastDay) => civil = Civil { day: 0, ..civil }.plus(0, 1, 0),
            _ => {}
        }
        let civil = if self.counts_working_days { add_working_days(civil, working_days) } else { civil };
        let microseconds = moment.microsecond.wrapping_add(microseconds);
        let seconds = clock_seconds(hours, minutes, seconds).wrapping_add(microseconds.div_euclid(MILLION));
        moment.microsecond = microseconds.rem_euclid(MILLION);
        moment.set_civil(Civil::from_seconds(civil.seconds().wrapping_add(seconds)));
    }
}
