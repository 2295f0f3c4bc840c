//! The letters of `createFromFormat`. Reading goes on after an error, so that each one is reported.

use super::words::{self, Found};
use super::{Parsed, UNKNOWN_ZONE};
use crate::calendar::{Civil, widen_year};
use crate::relative::Seek;
use crate::zone::Zone;

const SEPARATORS: &[u8] = b";:/.,-()";

struct Reader<'a> {
    text: &'a [u8],
    position: usize,
    /// Where the current letter began, which is where its errors point.
    start: usize,
    parsed: Parsed,
}

pub(crate) fn parse_by_format(format: &[u8], text: &[u8]) -> Parsed {
    let (mut reader, mut letters) = (Reader { text, position: 0, start: 0, parsed: Parsed::default() }, format.iter());
    let mut allows_trailing_data = false;
    while let Some(&letter) = letters.next() {
        reader.start = reader.position;
        match letter {
            b'+' => allows_trailing_data = true,
            _ if reader.rest().is_empty() && !b"!|*".contains(&letter) => {
                reader.complain("Not enough data available to satisfy format");
                break;
            }
            b'\\' => match letters.next() {
                Some(escaped) => reader.expect(&[*escaped], "The escaped character could not be found"),
                None => reader.complain("Escaped character expected"),
            },
            _ => reader.take_letter(letter),
        }
    }
    let Reader { mut parsed, position, .. } = reader;
    if position < text.len() {
        if allows_trailing_data { &mut parsed.warnings } else { &mut parsed.errors }.push((position, "Trailing data"));
    }
    parsed.warn_of_overflow(position);
    parsed
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    fn complain(&mut self, reason: &'static str) {
        self.parsed.errors.push((self.start, reason));
    }

    fn take_while(&mut self, accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken = &self.rest()[..self.rest().iter().take_while(|byte| accepts(byte)).count()];
        self.position += taken.len();
        taken
    }

    fn expect(&mut self, one_of: &[u8], complaint: &'static str) {
        match self.rest().first() {
            Some(next) if one_of.contains(next) => self.position += 1,
            _ => self.complain(complaint),
        }
    }

    fn take(&mut self, found: Found, complaint: &'static str) -> Option<i64> {
        match found {
            Some((length, _)) => self.position += length,
            None => self.complain(complaint),
        }
        found.map(|found| found.1)
    }

    /// Goes to the next digit, and objects if it was not there already.
    fn seek_digit(&mut self) -> &'a [u8] {
        if !self.take_while(|byte| !byte.is_ascii_digit()).is_empty() {
            self.complain("Unexpected data found.");
        }
        self.rest()
    }

    fn number(&mut self, least: usize, most: usize, complaint: &'static str) -> Option<i64> {
        let (length, value) = words::digits(self.seek_digit(), most).unwrap_or_default();
        self.position += length;
        self.take((length >= least).then_some((0, value)), complaint)
    }

    fn word(&mut self, word: &[u8], read: fn(&[u8]) -> Found, complaint: &'static str) -> Option<i64> {
        self.take(read(word).filter(|found| found.0 == word.len()).map(|found| (0, found.1)), complaint)
    }

    fn set_time(&mut self, index: usize, value: Option<i64>) {
        value.inspect(|&value| self.parsed.time.get_or_insert([0; 4])[index] = value);
    }

    fn set_date(&mut self, date: Civil) {
        (self.parsed.year, self.parsed.month, self.parsed.day) = (Some(date.year), Some(date.month), Some(date.day));
    }

    fn take_letter(&mut self, letter: u8) {
        match letter {
            b'd' | b'j' => self.parsed.day = self.number(1, 2, "A two digit day could not be found"),
            b'm' | b'n' => self.parsed.month = self.number(1, 2, "A two digit month could not be found"),
            b'Y' => self.parsed.year = self.number(4, 4, "A four digit year could not be found"),
            b'y' => self.parsed.year = self.number(2, 2, "A two digit year could not be found").map(widen_year),
            b'X' | b'x' => {
                self.parsed.year =
                    self.take(words::signed(self.rest(), 12), "An expanded digit year could not be found")
            }
            b'M' | b'F' => {
                let word = self.take_while(u8::is_ascii_alphabetic);
                let read = |word: &[u8]| words::month(word).or_else(|| words::roman_month(word));
                self.parsed.month = self.word(word, read, "A textual month could not be found");
            }
            b'D' | b'l' => {
                let word = self.take_while(|byte| !b" \t,;:/.-()".contains(byte));
                self.parsed.relative.weekday = self.word(word, words::weekday, "A textual day could not be found");
                self.parsed.relative.seek = Some(Seek::FromToday);
            }
            b'S' => {
                let suffix = self.rest().get(..2).filter(|pair| words::has_day_suffix(&pair.to_ascii_lowercase()));
                self.take(suffix.map(|_| (2, 0)), "A two character suffix could not be found");
            }
            b'z' => {
                let Some(year) = self.parsed.year else {
                    words::digits(self.rest(), 3).inspect(|found| self.position += found.0);
                    return self.complain("A 'day of year' can only come after a year has been found");
                };
                if let Some(days) = self.number(1, 3, "A three digit day-of-year could not be found") {
                    self.set_date(Civil { year, month: 1, day: days + 1, ..Civil::default() }.normalized());
                }
            }
            b'g' | b'h' | b'G' | b'H' | b'i' | b's' | b'u' | b'v' | b'a' | b'A' => self.take_time(letter),
            b'U' => {
                let Some(seconds) = self.take(words::signed(self.rest(), 19), "Found unexpected data") else { return };
                let civil = Civil::from_seconds(seconds);
                self.set_date(civil);
                self.parsed.time.get_or_insert([0; 4])[..3].copy_from_slice(&[civil.hour, civil.minute, civil.second]);
                self.parsed.zone = Some(Zone::Offset(0));
            }
            b'e' | b'O' | b'P' | b'p' | b'T' => self.take_zone(),
            b'!' | b'|' => {
                let parsed = &mut self.parsed;
                if letter == b'!' {
                    *parsed = Parsed {
                        errors: std::mem::take(&mut parsed.errors),
                        relative: parsed.relative,
                        ..Parsed::default()
                    };
                }
                (parsed.year, parsed.month, parsed.day) =
                    (parsed.year.or(Some(1970)), parsed.month.or(Some(1)), parsed.day.or(Some(1)));
                parsed.time.get_or_insert([0; 4]);
            }
            b'?' => self.position += 1,
            b' ' => self.position += words::spaces(self.rest()),
            b'*' => {
                self.position = self.text.len().min(self.position + 1);
                self.take_while(|byte| !b" \t.,:;/-".contains(byte) && !byte.is_ascii_digit());
            }
            b'#' => self.expect(SEPARATORS, "The separation symbol ([;:/.,-]) could not be found"),
            _ if SEPARATORS.contains(&letter) => self.expect(&[letter], "The separation symbol could not be found"),
            _ => {
                if self.rest().first() != Some(&letter) {
                    self.complain("The format separator does not match");
                }
                self.position += 1;
            }
        }
    }

    fn take_time(&mut self, letter: u8) {
        let (index, value) = match letter {
            b'i' => (1, self.number(2, 2, "A two digit minute could not be found")),
            b's' => (2, self.number(2, 2, "A two digit second could not be found")),
            b'u' | b'v' => {
                let (most, complaint) = match letter {
                    b'u' => (6, "A six digit microsecond could not be found"),
                    _ => (3, "A three digit millisecond could not be found"),
                };
                let digits = self.seek_digit();
                (3, self.take(words::fraction(&digits[..digits.len().min(most)]), complaint))
            }
            b'a' | b'A' => {
                let Some([hour, ..]) = self.parsed.time else {
                    return self.complain("Meridian can only come after an hour has been found");
                };
                self.take_while(|byte| !b"AaPp".contains(byte));
                let afternoon = self.take(words::meridian(self.rest()), "A meridian could not be found");
                (0, afternoon.map(|afternoon| afternoon + if hour == 12 { 0 } else { hour }))
            }
            _ => (0, self.number(1, 2, "A two digit hour could not be found")),
        };
        if matches!(letter, b'g' | b'h') && value > Some(12) {
            self.complain("Hour cannot be higher than 12");
        }
        self.set_time(index, value);
    }

    fn take_zone(&mut self) {
        self.take_while(|byte| b" \t(".contains(byte));
        let (start, sign) = (self.position, if self.rest().starts_with(b"GMT") { 3 } else { 0 });
        if matches!(self.rest().get(sign), Some(b'+' | b'-')) {
            self.position += sign + 1;
            self.take_while(|byte| byte.is_ascii_digit() || *byte == b':');
        } else {
            self.take_while(|byte| byte.is_ascii_alphanumeric() || b"/_-+".contains(byte));
        }
        self.parsed.zone = Zone::parse(&self.text[start..self.position]);
        self.take_while(|byte| *byte == b')');
        if self.parsed.zone.is_none() {
            self.complain(UNKNOWN_ZONE);
        }
    }
}
