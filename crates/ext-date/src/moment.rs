//! A point in time, seen from a zone.

use std::time::SystemTime;

use crate::calendar::{Civil, MILLION};
use crate::zone::Zone;

#[derive(Clone)]
pub(crate) struct Moment {
    pub timestamp: i64,
    pub microsecond: i64,
    pub zone: Zone,
}

impl Moment {
    pub fn at(timestamp: i64, zone: Zone) -> Self {
        Self { timestamp, microsecond: 0, zone }
    }

    pub fn now(zone: Zone) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self { timestamp: now.as_secs() as i64, microsecond: now.subsec_micros().into(), zone }
    }

    pub fn instant(&self) -> (i64, i64) {
        (self.timestamp, self.microsecond)
    }

    pub fn offset(&self) -> i64 {
        self.zone.offset_at(self.timestamp)
    }

    pub fn civil(&self) -> Civil {
        Civil::from_seconds(self.timestamp.wrapping_add(self.offset()))
    }

    /// In an hour that is repeated, the clock keeps its offset.
    pub fn set_civil(&mut self, civil: Civil) {
        let (seconds, offset) = (civil.seconds(), self.offset());
        let kept = seconds.wrapping_sub(offset);
        self.timestamp = if self.zone.offset_at(kept) == offset { kept } else { self.zone.timestamp_of(seconds) };
    }

    pub fn advance(&mut self, seconds: i64, microseconds: i64) {
        let microseconds = self.microsecond.wrapping_add(microseconds);
        self.timestamp = self.timestamp.wrapping_add(seconds).wrapping_add(microseconds.div_euclid(MILLION));
        self.microsecond = microseconds.rem_euclid(MILLION);
    }
}
