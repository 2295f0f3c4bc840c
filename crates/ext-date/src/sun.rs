//! Sunrise, sunset and twilight, by Paul Schlyter's method of computing planetary positions.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, PhpResult, Value};

use crate::calendar::DAY;
use crate::moment::Moment;
use crate::zone::default_zone;

const AS_TIMESTAMP: i64 = 0;
const AS_STRING: i64 = 1;
const AS_HOURS: i64 = 2;

/// Noon on 1 January 2000.
const J2000: f64 = 946_728_000.0;

struct Passage {
    /// The timestamp of midnight UTC on the local date. Hours count from it.
    midnight: f64,
    transit: f64,
    /// Hours from the transit to the altitude; or, if the sun never gets there, whether it stays above.
    half_arc: Result<f64, bool>,
}

impl Passage {
    fn timestamp(&self, hours: f64) -> i64 {
        (hours * 3600.0 + self.midnight) as i64
    }
}

fn sin(degrees: f64) -> f64 {
    degrees.to_radians().sin()
}

fn cos(degrees: f64) -> f64 {
    degrees.to_radians().cos()
}

/// The sun's right ascension, declination and distance.
fn sun_position(day: f64) -> (f64, f64, f64) {
    let mean_anomaly = (356.0470 + 0.985_600_258_5 * day).rem_euclid(360.0);
    let (perihelion, eccentricity) = (282.9404 + 4.70935e-5 * day, 0.016_709 - 1.151e-9 * day);
    let anomaly =
        mean_anomaly + eccentricity.to_degrees() * sin(mean_anomaly) * (1.0 + eccentricity * cos(mean_anomaly));
    let (x, y) = (cos(anomaly) - eccentricity, (1.0 - eccentricity * eccentricity).sqrt() * sin(anomaly));
    let (distance, longitude) = (x.hypot(y), y.atan2(x).to_degrees() + perihelion);
    let (x, y, obliquity) = (distance * cos(longitude), distance * sin(longitude), 23.4393 - 3.563e-7 * day);
    let (y, z) = (y * cos(obliquity), y * sin(obliquity));
    (y.atan2(x).to_degrees(), z.atan2(x.hypot(y)).to_degrees(), distance)
}

fn passage(moment: &Moment, latitude: f64, longitude: f64, altitude: f64, is_upper_limb: bool) -> Passage {
    let midnight = moment.civil().days() as f64 * DAY as f64;
    let day = (midnight - J2000) / DAY as f64 + 2.0 - longitude / 360.0;
    let sidereal_time = 180.0 + 356.0470 + 282.9404 + (0.985_600_258_5 + 4.70935e-5) * day + 180.0 + longitude;
    let (ascension, declination, distance) = sun_position(day);
    let transit = 12.0 - ((sidereal_time - ascension + 180.0).rem_euclid(360.0) - 180.0) / 15.0;
    let altitude = altitude - if is_upper_limb { 0.2666 / distance } else { 0.0 };
    let cosine = (sin(altitude) - sin(latitude) * sin(declination)) / (cos(latitude) * cos(declination));
    let half_arc = if cosine.abs() < 1.0 { Ok(cosine.acos().to_degrees() / 15.0) } else { Err(cosine < 0.0) };
    Passage { midnight, transit, half_arc }
}

pub(crate) fn date_sun_info(engine: &mut Engine, timestamp: i64, latitude: f64, longitude: f64) -> PhpResult<Array> {
    if let Some(index) = [latitude, longitude].iter().position(|angle| !angle.is_finite()) {
        return Err(engine.argument_value_error(index as u32 + 2, "must be finite"));
    }
    let (moment, mut info) = (Moment::at(timestamp, default_zone(engine)), Array::new());
    for (kind, altitude) in [("", -35.0 / 60.0), ("civil", -6.0), ("nautical", -12.0), ("astronomical", -18.0)] {
        let passage = passage(&moment, latitude, longitude, altitude, kind.is_empty());
        for (event, edge, side) in [("sunrise", "begin", -1.0), ("sunset", "end", 1.0)] {
            let time = passage.half_arc.map(|arc| passage.timestamp(passage.transit + side * arc));
            let name = if kind.is_empty() { event.to_owned() } else { format!("{kind}_twilight_{edge}") };
            info.set_named(name, time.map_or_else(Value::from, Value::from));
        }
        info.set_named("transit", passage.timestamp(passage.transit));
    }
    Ok(info)
}

fn crossing(engine: &mut Engine, arguments: &[Value], zenith_setting: &str, side: f64) -> PhpResult<Option<Value>> {
    let [timestamp, format] = [0, 1].map(|index| arguments[index].as_int().unwrap_or(0));
    if !(AS_TIMESTAMP..=AS_HOURS).contains(&format) {
        let complaint = "must be one of SUNFUNCS_RET_TIMESTAMP, SUNFUNCS_RET_STRING, or SUNFUNCS_RET_DOUBLE";
        return Err(engine.argument_value_error(2, complaint));
    }
    let [latitude, longitude, zenith] =
        [(2, "date.default_latitude"), (3, "date.default_longitude"), (4, zenith_setting)].map(|(index, setting)| {
            arguments[index]
                .as_float()
                .unwrap_or_else(|| opline_scalar::string_to_float(&engine.setting(setting).unwrap_or_default()))
        });
    let moment = Moment::at(timestamp, default_zone(engine));
    let passage = passage(&moment, latitude, longitude, 90.0 - zenith, true);
    let Ok(hours) = passage.half_arc.map(|arc| passage.transit + side * arc) else { return Ok(None) };
    let local = hours + arguments[5].as_float().unwrap_or((moment.zone.offset_at(0) / 3600) as f64);
    let local = if (0.0..=24.0).contains(&local) { local } else { local.rem_euclid(24.0) };
    Ok(match format {
        AS_TIMESTAMP => Some(passage.timestamp(hours).into()),
        _ if local.is_nan() => None,
        AS_STRING => Some(format!("{:02}:{:02}", local as i64, (local.fract() * 60.0) as i64).into()),
        _ => Some(local.into()),
    })
}

pub(crate) fn date_sunrise(engine: &mut Engine, arguments: Arguments) -> PhpResult<Option<Value>> {
    crossing(engine, arguments.parameters(), "date.sunrise_zenith", -1.0)
}

pub(crate) fn date_sunset(engine: &mut Engine, arguments: Arguments) -> PhpResult<Option<Value>> {
    crossing(engine, arguments.parameters(), "date.sunset_zenith", 1.0)
}
