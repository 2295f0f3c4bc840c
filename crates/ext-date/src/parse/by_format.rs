//! The letters of `createFromFormat`.

use super::words::{self, Found};
use super::{Parsed, UNKNOWN_ZONE};
use crate::calendar::{Civil, widen_year};
use crate::relative::Seek;
use crate::zone::Zone;

const SEPARATORS: &[u8] = b";:/.,-()";

/// How many bytes a letter took, or why it could not.
type Step = Result<usize, &'static str>;

fn store(slot: &mut Option<i64>, found: Found, complaint: &'static str) -> Step {
    let (length, value) = found.ok_or(complaint)?;
    *slot = Some(value);
    Ok(length)
}

pub(crate) fn parse_by_format(format: &[u8], text: &[u8]) -> Parsed {
    let (mut parsed, mut letters, mut position) = (Parsed::default(), format.iter().copied(), 0);
    let mut allows_trailing_data = false;
    while let Some(letter) = letters.next() {
        let rest = &text[position..];
        allows_trailing_data |= letter == b'+';
        let step = match (letter, rest.first()) {
            (b'+', _) => Ok(0),
            (b'!' | b'|' | b'*', _) | (_, Some(_)) if letter != b'\\' => parsed.take_letter(letter, rest),
            (_, None) => Err("Not enough data available to satisfy format"),
            (_, Some(&next)) if letters.next() == Some(next) => Ok(1),
            _ => Err("The escaped character could not be found"),
        };
        match step {
            Ok(length) => position += length,
            Err(reason) => {
                parsed.errors.push((position, reason));
                return parsed;
            }
        }
    }
    if position < text.len() {
        if allows_trailing_data { &mut parsed.warnings } else { &mut parsed.errors }.push((position, "Trailing data"));
    }
    parsed.warn_of_overflow(position);
    parsed
}

impl Parsed {
    fn store_time(&mut self, index: usize, found: Found, complaint: &'static str) -> Step {
        let (length, value) = found.ok_or(complaint)?;
        self.time.get_or_insert([0; 4])[index] = value;
        Ok(length)
    }

    fn default_to_epoch(&mut self) -> Step {
        (self.year, self.month, self.day) = (self.year.or(Some(1970)), self.month.or(Some(1)), self.day.or(Some(1)));
        self.time.get_or_insert([0; 4]);
        Ok(0)
    }

    fn take_letter(&mut self, letter: u8, text: &[u8]) -> Step {
        let exactly = |count| words::digits(text, count).filter(|found| found.0 == count);
        let (pair, next) = (words::digits(text, 2), text.first().copied().unwrap_or(0));
        let one_if = |holds: bool, complaint| if holds { Ok(1) } else { Err(complaint) };
        match letter {
            b'd' | b'j' => store(&mut self.day, pair, "A two digit day could not be found"),
            b'm' | b'n' => store(&mut self.month, pair, "A two digit month could not be found"),
            b'M' | b'F' => store(&mut self.month, words::month(text), "A textual month could not be found"),
            b'Y' => store(&mut self.year, exactly(4), "A four digit year could not be found"),
            b'X' | b'x' => store(&mut self.year, words::signed(text, 12), "An expanded digit year could not be found"),
            b'y' => {
                let year = exactly(2).map(|(length, year)| (length, widen_year(year)));
                store(&mut self.year, year, "A two digit year could not be found")
            }
            b'D' | b'l' => {
                self.relative.seek = Some(Seek::FromToday);
                store(&mut self.relative.weekday, words::weekday(text), "A textual day could not be found")
            }
            b'S' => one_if(words::has_day_suffix(text), "A two character suffix could not be found").map(|_| 2),
            b'z' => {
                let year = self.year.ok_or("A 'day of year' can only come after a year has been found")?;
                let (length, days) = words::digits(text, 3).ok_or("A three digit day-of-year could not be found")?;
                let date = Civil { year, month: 1, day: days + 1, ..Civil::default() }.normalized();
                (self.year, self.month, self.day) = (Some(date.year), Some(date.month), Some(date.day));
                Ok(length)
            }
            b'g' | b'h' if pair.is_some_and(|hour| hour.1 > 12) => Err("Hour cannot be higher than 12"),
            b'g' | b'h' | b'G' | b'H' => self.store_time(0, pair, "A two digit hour could not be found"),
            b'i' => self.store_time(1, exactly(2), "A two digit minute could not be found"),
            b's' => self.store_time(2, exactly(2), "A two digit second could not be found"),
            b'u' => self.store_time(
                3,
                words::fraction(&text[..text.len().min(6)]),
                "A six digit microsecond could not be found",
            ),
            b'v' => self.store_time(
                3,
                words::fraction(&text[..text.len().min(3)]),
                "A three digit millisecond could not be found",
            ),
            b'a' | b'A' => {
                let hour = self.time.ok_or("Meridian can only come after an hour has been found")?[0];
                one_if(hour <= 12, "Hour cannot be higher than 12")?;
                let hour = words::meridian(text).map(|(length, afternoon)| (length, hour % 12 + afternoon));
                self.store_time(0, hour, "A meridian could not be found")
            }
            b'U' => {
                let (length, seconds) = words::signed(text, 19).ok_or("Found unexpected data")?;
                let microsecond = self.time.map_or(0, |time| time[3]);
                self.set_timestamp(seconds, 0);
                self.time = Some([0, 0, 0, microsecond]);
                Ok(length)
            }
            b'e' | b'O' | b'P' | b'p' | b'T' => {
                let length = words::zone_length(text);
                self.zone = Some(Zone::parse(&text[..length]).ok_or(UNKNOWN_ZONE)?);
                Ok(length)
            }
            b'!' => {
                *self = Self::default();
                self.default_to_epoch()
            }
            b'|' => self.default_to_epoch(),
            b'?' => Ok(1),
            b' ' => Ok(text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()),
            b'*' => {
                let ends = |byte: &u8| b" \t.,:;/-".contains(byte) || byte.is_ascii_digit();
                Ok(text.iter().skip(1).position(ends).map_or(text.len(), |end| end + 1))
            }
            b'#' => one_if(SEPARATORS.contains(&next), "The separation symbol ([;:/.,-]) could not be found"),
            _ if SEPARATORS.contains(&letter) => one_if(next == letter, "The separation symbol could not be found"),
            _ => one_if(next == letter, "The format separator does not match"),
        }
    }
}
