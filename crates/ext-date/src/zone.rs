//! Time zones, and the default one.

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use opline_runtime::{Engine, Level, PhpResult, Setting, text};

use crate::abbreviations::abbreviated_zone;
use crate::calendar::{CYCLE, DAY};

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("date.default_latitude", Some("31.7667")),
    Setting::new("date.default_longitude", Some("35.2333")),
    Setting::new("date.sunrise_zenith", Some("90.833333")),
    Setting::new("date.sunset_zenith", Some("90.833333")),
    Setting::new("date.timezone", Some("UTC")).on_change(|engine, name| {
        if Zone::region(name).is_some() {
            engine.state::<DefaultZone>().0 = None;
            return true;
        }
        let complaint =
            text!["Invalid date.timezone value '", name, "', using '", default_zone(engine).name(), "' instead"];
        // What an error handler throws waits in the engine.
        _ = match engine.frame {
            Some(_) => engine.function_warning(complaint),
            None => engine.raise_at(Level::WARNING, &text!["PHP Startup: ", complaint], &"Unknown".into(), 0),
        };
        false
    }),
];

#[derive(Clone)]
pub(crate) enum Zone {
    /// Seconds east of Greenwich.
    Offset(i64),
    Abbreviation {
        name: &'static str,
        offset: i64,
        is_summer: bool,
    },
    Region(TimeZone),
}

#[derive(Default)]
struct DefaultZone(Option<Zone>);

/// The same place in the calendar's cycle, within the years that jiff has. Rules repeat in the far future.
pub(crate) fn nearest_known(seconds: i64) -> Timestamp {
    let seconds = if seconds > 10 * CYCLE * DAY { 9 * CYCLE * DAY + seconds % (CYCLE * DAY) } else { seconds };
    Timestamp::from_second(seconds.max(-10 * CYCLE * DAY)).unwrap_or_default()
}

pub(crate) fn write_offset(offset: i64, separator: &str) -> String {
    let (sign, size) = (if offset < 0 { '-' } else { '+' }, offset.abs());
    format!("{sign}{:02}{separator}{:02}", size / 3600, size / 60 % 60)
}

fn read_offset(text: &str) -> Option<i64> {
    let number = |digits: &str| digits.parse::<u8>().ok().map(i64::from);
    let parts: Vec<&str> = match text.len() {
        _ if !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b':') => return None,
        _ if text.contains(':') => text.split(':').collect(),
        1 | 2 => vec![text],
        length @ (3 | 4) => vec![&text[..length - 2], &text[length - 2..]],
        6 => vec![&text[..2], &text[2..4], &text[4..]],
        _ => return None,
    };
    if parts.len() > 3 || parts.iter().any(|part| part.len() > 2) {
        return None;
    }
    parts.into_iter().zip([3600, 60, 1]).map(|(part, unit)| Some(number(part)? * unit)).sum()
}

impl Zone {
    pub const UTC: Self = Self::Region(TimeZone::UTC);

    pub fn region(name: &[u8]) -> Option<Self> {
        if name.eq_ignore_ascii_case(b"UTC") {
            return Some(Self::UTC);
        }
        TimeZone::get(str::from_utf8(name).ok()?).ok().filter(|zone| !zone.is_unknown()).map(Self::Region)
    }

    /// Reads an offset, an abbreviation or a region.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?.trim_start_matches([' ', '\t', '(']).trim_end_matches(')');
        let signed = text.strip_prefix("GMT").unwrap_or(text);
        if let Some(digits) = signed.strip_prefix(['+', '-']) {
            return Some(Self::Offset(read_offset(digits)? * if signed.starts_with('-') { -1 } else { 1 }));
        }
        let abbreviated =
            (text.len() <= 6 && !text.eq_ignore_ascii_case("UTC")).then(|| abbreviated_zone(text.as_bytes()));
        abbreviated.flatten().or_else(|| Self::region(text.as_bytes()))
    }

    /// PHP's `timezone_type`.
    pub fn kind(&self) -> i64 {
        match self {
            Self::Offset(_) => 1,
            Self::Abbreviation { .. } => 2,
            Self::Region(_) => 3,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Offset(offset) if offset % 60 == 0 => write_offset(*offset, ":"),
            Self::Offset(offset) => format!("{}:{:02}", write_offset(*offset, ":"), offset.abs() % 60),
            Self::Abbreviation { name, .. } => (*name).into(),
            Self::Region(zone) => zone.iana_name().unwrap_or_default().into(),
        }
    }

    pub fn offset_at(&self, timestamp: i64) -> i64 {
        match self {
            Self::Offset(offset) | Self::Abbreviation { offset, .. } => *offset,
            Self::Region(zone) => zone.to_offset(nearest_known(timestamp)).seconds().into(),
        }
    }

    /// The abbreviation, and whether it is summer time.
    pub fn season_at(&self, timestamp: i64) -> (String, bool) {
        match self {
            Self::Offset(offset) => (write_offset(*offset, ":"), false),
            Self::Abbreviation { name, is_summer, .. } => ((*name).into(), *is_summer),
            Self::Region(zone) => {
                let season = zone.to_offset_info(nearest_known(timestamp));
                (season.abbreviation().into(), season.dst().is_dst())
            }
        }
    }

    /// When the wall clock shows a time. One that is skipped takes the offset from before the change. One that is
    /// repeated means its first occurrence west of Greenwich, and otherwise its second.
    pub fn timestamp_of(&self, local_seconds: i64) -> i64 {
        let Self::Region(zone) = self else { return local_seconds.wrapping_sub(self.offset_at(0)) };
        let offset = match zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(nearest_known(local_seconds))).offset() {
            AmbiguousOffset::Unambiguous { offset } => offset,
            AmbiguousOffset::Gap { before, .. } => before,
            AmbiguousOffset::Fold { .. } => {
                zone.to_offset(nearest_known(local_seconds.wrapping_sub(self.offset_at(local_seconds))))
            }
        };
        local_seconds.wrapping_sub(offset.seconds().into())
    }
}

pub(crate) fn default_zone(engine: &mut Engine) -> Zone {
    if let Some(zone) = &engine.state::<DefaultZone>().0 {
        return zone.clone();
    }
    let zone = engine.setting("date.timezone").and_then(|name| Zone::region(&name)).unwrap_or(Zone::UTC);
    engine.state::<DefaultZone>().0.insert(zone).clone()
}

pub(crate) fn date_default_timezone_get(engine: &mut Engine) -> String {
    default_zone(engine).name()
}

pub(crate) fn date_default_timezone_set(engine: &mut Engine, name: &[u8]) -> PhpResult<bool> {
    let Some(zone) = Zone::region(name) else {
        return engine
            .raise_in_function(Level::NOTICE, b"", &text!["Timezone ID '", name, "' is invalid"])
            .map(|()| false);
    };
    engine.state::<DefaultZone>().0 = Some(zone);
    Ok(true)
}
