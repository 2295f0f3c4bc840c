//! `strftime`, in the C locale.

use opline_runtime::Engine;

use crate::functions::time;
use crate::moment::Moment;
use crate::zone::{Zone, default_zone};

pub(crate) fn strftime(engine: &mut Engine, format: &[u8], timestamp: Option<i64>) -> Option<Vec<u8>> {
    (!format.is_empty()).then(|| expand(&Moment::at(timestamp.unwrap_or_else(time), default_zone(engine)), format))
}

pub(crate) fn gmstrftime(format: &[u8], timestamp: Option<i64>) -> Option<Vec<u8>> {
    let zone = Zone::Abbreviation { name: "GMT", offset: 0, is_summer: false };
    (!format.is_empty()).then(|| expand(&Moment::at(timestamp.unwrap_or_else(time), zone), format))
}

/// A conversion's value, its width, and what pads it.
fn number(moment: &Moment, letter: u8) -> Option<(i64, usize, u8)> {
    let civil = moment.civil();
    let week_starting_on = |first: i64| (civil.day_of_year() + 7 - (civil.weekday() + 7 - first) % 7) / 7;
    let value = match letter {
        b'C' => civil.year.div_euclid(100),
        b'd' | b'e' => civil.day,
        b'g' => civil.iso_week().0.rem_euclid(100),
        b'G' => civil.iso_week().0,
        b'H' | b'k' => civil.hour,
        b'I' | b'l' => (civil.hour + 11) % 12 + 1,
        b'j' => civil.day_of_year() + 1,
        b'm' => civil.month,
        b'M' => civil.minute,
        b's' => moment.timestamp,
        b'S' => civil.second,
        b'u' => (civil.weekday() + 6) % 7 + 1,
        b'U' => week_starting_on(0),
        b'V' => civil.iso_week().1,
        b'w' => civil.weekday(),
        b'W' => week_starting_on(1),
        b'y' => civil.year.rem_euclid(100),
        b'Y' => civil.year,
        _ => return None,
    };
    let width = if b"GsuwY".contains(&letter) { 1 } else { 2 + usize::from(letter == b'j') };
    Some((value, width, if b"ekl".contains(&letter) { b' ' } else { b'0' }))
}

fn words(moment: &Moment, letter: u8) -> Option<Vec<u8>> {
    let composite: &[u8] = match letter {
        b'c' => b"%a %b %e %T %Y",
        b'D' | b'x' => b"%m/%d/%y",
        b'F' => b"%Y-%m-%d",
        b'r' => b"%I:%M:%S %p",
        b'R' => b"%H:%M",
        b'T' | b'X' => b"%H:%M:%S",
        b'n' => b"\n",
        b't' => b"\t",
        b'%' => b"%",
        _ => {
            return b"aAbhBpPzZ"
                .iter()
                .position(|&known| known == letter)
                .map(|at| moment.format(&b"DlMMFAaOT"[at..=at]));
        }
    };
    Some(expand(moment, composite))
}

fn expand(moment: &Moment, mut format: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    while let [first, rest @ ..] = format {
        let flags = &rest[..rest.iter().take_while(|byte| *first == b'%' && b"-_0^#EO".contains(byte)).count()];
        let Some(&letter) = rest.get(flags.len()).filter(|_| *first == b'%') else {
            out.push(*first);
            format = rest;
            continue;
        };
        if let Some((value, width, padding)) = number(moment, letter) {
            let digits = value.to_string();
            let padding = flags.iter().rfind(|flag| b"-_0".contains(flag)).map_or(padding, |&flag| flag);
            let missing = if padding == b'-' { 0 } else { width.saturating_sub(digits.len()) };
            out.extend(std::iter::repeat_n(if padding == b'0' { b'0' } else { b' ' }, missing).chain(digits.bytes()));
        } else if let Some(words) = words(moment, letter) {
            out.extend(if flags.contains(&b'^') { words.to_ascii_uppercase() } else { words });
        } else {
            out.extend(&format[..flags.len() + 2]);
        }
        format = &rest[flags.len() + 1..];
    }
    out
}
