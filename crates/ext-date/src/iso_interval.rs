//! ISO 8601 time intervals, such as `R4/2012-07-01T00:00:00Z/P7D`.

use crate::interval::Interval;
use crate::moment::Moment;
use crate::parse::parse_by_format;
use crate::zone::Zone;

#[derive(Default)]
pub(crate) struct IsoInterval {
    pub start: Option<Moment>,
    pub end: Option<Moment>,
    pub duration: Option<Interval>,
    pub recurrences: i64,
}

fn instant(text: &[u8]) -> Option<Moment> {
    let formats = [&b"Y-m-d\\TH:i:s\\Z"[..], b"Ymd\\THis\\Z"];
    let parsed =
        formats.into_iter().map(|format| parse_by_format(format, text)).find(|parsed| parsed.errors.is_empty())?;
    Some(parsed.resolve(Moment::at(0, Zone::Offset(0))))
}

impl IsoInterval {
    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut parsed = Self::default();
        for part in text.trim_ascii().split(|byte| b"/ \t\n".contains(byte)).filter(|part| !part.is_empty()) {
            match part {
                [b'R', count @ ..] => parsed.recurrences = str::from_utf8(count).ok()?.parse::<u32>().ok()?.into(),
                [b'P', ..] => parsed.duration = Some(Interval::parse(part)?),
                _ if parsed.start.is_none() => parsed.start = Some(instant(part)?),
                _ => parsed.end = Some(instant(part)?),
            }
        }
        (!text.is_empty()).then_some(parsed)
    }

    pub fn into_duration(self) -> Option<Interval> {
        self.duration.or_else(|| Some(Interval::between(&self.start?, &self.end?)))
    }
}
