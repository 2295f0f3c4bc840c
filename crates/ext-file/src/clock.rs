//! Clocks and sleeping.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use opline_runtime::{Array, Engine, PhpResult, Value, text};
use rustix::thread::{NanosleepRelativeResult, nanosleep};
use rustix::time::{ClockId, Timespec, clock_gettime};

/// The microsecond of the latest `uniqid`.
#[derive(Default)]
struct LastUnique(u128);

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(crate) fn microtime(as_float: bool) -> Value {
    let now = since_epoch();
    match as_float {
        true => (now.as_secs() as f64 + f64::from(now.subsec_micros()) / 1e6).into(),
        false => format!("0.{:06}00 {}", now.subsec_micros(), now.as_secs()).into(),
    }
}

pub(crate) fn hrtime(as_number: bool) -> Value {
    let now = clock_gettime(ClockId::Monotonic);
    match as_number {
        true => (now.tv_sec * 1_000_000_000 + now.tv_nsec).into(),
        false => Array::from_iter([now.tv_sec, now.tv_nsec]).into(),
    }
}

/// Tells how much was left if a signal came.
fn rest(engine: &mut Engine, duration: Duration) -> Option<Timespec> {
    engine.flush_output();
    let seconds = duration.as_secs().min(i64::MAX as u64) as i64;
    match nanosleep(&Timespec { tv_sec: seconds, tv_nsec: duration.subsec_nanos().into() }) {
        NanosleepRelativeResult::Interrupted(left) => Some(left),
        _ => None,
    }
}

fn not_negative(engine: &mut Engine, number: u32, amount: i64) -> PhpResult<u64> {
    u64::try_from(amount).map_err(|_| engine.argument_value_error(number, "must be greater than or equal to 0"))
}

pub(crate) fn sleep(engine: &mut Engine, seconds: i64) -> PhpResult<i64> {
    let duration = Duration::from_secs(not_negative(engine, 1, seconds)?);
    Ok(rest(engine, duration).map_or(0, |left| left.tv_sec))
}

pub(crate) fn usleep(engine: &mut Engine, microseconds: i64) -> PhpResult<()> {
    let duration = Duration::from_micros(not_negative(engine, 1, microseconds)?);
    rest(engine, duration);
    Ok(())
}

pub(crate) fn time_nanosleep(engine: &mut Engine, seconds: i64, nanoseconds: i64) -> PhpResult<Value> {
    let (seconds, nanoseconds) = (not_negative(engine, 1, seconds)?, not_negative(engine, 2, nanoseconds)?);
    if nanoseconds > 999_999_999 {
        return Err(engine.value_error("Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative"));
    }
    Ok(rest(engine, Duration::new(seconds, nanoseconds as u32)).map_or(Value::TRUE, |left| {
        let mut parts = Array::new();
        parts.set_named("seconds", left.tv_sec);
        parts.set_named("nanoseconds", left.tv_nsec);
        parts.into()
    }))
}

pub(crate) fn time_sleep_until(engine: &mut Engine, timestamp: f64) -> PhpResult<bool> {
    let end = Duration::try_from_secs_f64(timestamp).ok().filter(|end| end.as_nanos() <= u64::MAX.into());
    let end = end.ok_or_else(|| engine.argument_value_error(1, "must be between 0 and 18446744073"))?;
    if end <= since_epoch() {
        return engine
            .function_warning("Argument #1 ($timestamp) must be greater than or equal to the current time")
            .map(|()| false);
    }
    while let Some(left) = end.checked_sub(since_epoch()) {
        rest(engine, left);
    }
    Ok(true)
}

pub(crate) fn uniqid(engine: &mut Engine, prefix: &[u8], more_entropy: bool) -> Vec<u8> {
    let last = &mut engine.state::<LastUnique>().0;
    *last = since_epoch().as_micros().max(*last + 1);
    let mut id = text![prefix, format!("{:08x}{:05x}", *last / 1_000_000, *last % 1_000_000)];
    if more_entropy {
        let random = RandomState::new().hash_one(*last) % 1_000_000_000;
        id.extend(format!("{}.{:08}", random / 100_000_000, random % 100_000_000).bytes());
    }
    id
}
