//! The letters of `date()`.

use crate::calendar::{Civil, DAY, MONTHS, WEEKDAYS, days_in_month, is_leap_year};
use crate::moment::Moment;
use crate::zone::write_offset;

/// The sign does not count towards the width.
pub(crate) fn write_number(out: &mut Vec<u8>, number: i64, width: usize) {
    out.extend((number < 0).then_some(b'-'));
    let (mut digits, mut start, mut rest) = ([b'0'; 20], 20, number.unsigned_abs());
    while rest > 0 {
        start -= 1;
        digits[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    out.extend_from_slice(&digits[start.min(20 - width)..]);
}

/// The value of a letter that stands for a number, and its least width.
pub(crate) fn numeric_field(moment: &Moment, civil: Civil, letter: u8) -> Option<(i64, usize)> {
    let width = |padded: u8| if letter == padded { 2 } else { 1 };
    Some(match letter {
        b'd' | b'j' => (civil.day, width(b'd')),
        b'm' | b'n' => (civil.month, width(b'm')),
        b'H' | b'G' => (civil.hour, width(b'H')),
        b'h' | b'g' => ((civil.hour + 11) % 12 + 1, width(b'h')),
        b'i' => (civil.minute, 2),
        b's' => (civil.second, 2),
        b'Y' => (civil.year, 4),
        b'y' => (civil.year % 100, 2),
        b'w' => (civil.weekday(), 1),
        b'N' => ((civil.weekday() + 6) % 7 + 1, 1),
        b'z' => (civil.day_of_year(), 1),
        b'W' => (civil.iso_week().1, 2),
        b'o' => (civil.iso_week().0, 1),
        b't' => (days_in_month(civil.year, civil.month), 1),
        b'L' => (is_leap_year(civil.year).into(), 1),
        b'B' => ((moment.timestamp.rem_euclid(DAY) + 3600) * 10 / 864 % 1000, 3),
        b'u' => (moment.microsecond, 6),
        b'v' => (moment.microsecond / 1000, 3),
        b'I' => (moment.zone.season_at(moment.timestamp).1.into(), 1),
        b'Z' => (moment.offset(), 1),
        b'U' => (moment.timestamp, 1),
        _ => return None,
    })
}

impl Moment {
    pub fn format(&self, format: &[u8]) -> Vec<u8> {
        let (civil, mut out, mut letters) = (self.civil(), Vec::with_capacity(32), format.iter().copied());
        while let Some(letter) = letters.next() {
            match numeric_field(self, civil, letter) {
                Some((number, width)) => write_number(&mut out, number, width),
                None if letter == b'\\' => out.push(letters.next().unwrap_or(0)),
                None => self.write_text(&mut out, civil, letter),
            }
        }
        out
    }

    fn write_text(&self, out: &mut Vec<u8>, civil: Civil, letter: u8) {
        let mut write = |text: &str| out.extend_from_slice(text.as_bytes());
        match letter {
            b'D' => write(&WEEKDAYS[civil.weekday() as usize][..3]),
            b'l' => write(WEEKDAYS[civil.weekday() as usize]),
            b'M' => write(&MONTHS[civil.month as usize - 1][..3]),
            b'F' => write(MONTHS[civil.month as usize - 1]),
            b'S' => write(match civil.day {
                1 | 21 | 31 => "st",
                2 | 22 => "nd",
                3 | 23 => "rd",
                _ => "th",
            }),
            b'a' => write(if civil.hour < 12 { "am" } else { "pm" }),
            b'A' => write(if civil.hour < 12 { "AM" } else { "PM" }),
            b'e' => write(&self.zone.name()),
            b'T' if matches!(self.zone, crate::zone::Zone::Offset(_)) => {
                write(&format!("GMT{}", write_offset(self.offset(), "")))
            }
            b'T' => write(&self.zone.season_at(self.timestamp).0),
            b'p' if matches!(&*self.zone.season_at(self.timestamp).0, "UTC" | "Z" | "+00:00") => write("Z"),
            b'P' | b'p' => write(&write_offset(self.offset(), ":")),
            b'O' => write(&write_offset(self.offset(), "")),
            b'X' | b'x' => {
                write(if civil.year >= if letter == b'X' { 0 } else { 10_000 } { "+" } else { "" });
                write_number(out, civil.year, 4);
            }
            b'c' => out.extend(self.format(b"Y-m-d\\TH:i:sP")),
            b'r' => out.extend(self.format(b"D, d M Y H:i:s O")),
            _ => out.push(letter),
        }
    }
}
