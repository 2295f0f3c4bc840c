//! Clocks and sleeping.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use opline_runtime::{Array, Engine, PhpResult, Value, text};
use rustix::time::{ClockId, clock_gettime};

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

fn pause(engine: &mut Engine, amount: i64, unit: fn(u64) -> Duration) -> PhpResult<()> {
    let amount =
        u64::try_from(amount).map_err(|_| engine.argument_value_error(1, "must be greater than or equal to 0"))?;
    engine.flush_output();
    std::thread::sleep(unit(amount));
    Ok(())
}

pub(crate) fn sleep(engine: &mut Engine, seconds: i64) -> PhpResult<i64> {
    pause(engine, seconds, Duration::from_secs).map(|()| 0)
}

pub(crate) fn usleep(engine: &mut Engine, microseconds: i64) -> PhpResult<()> {
    pause(engine, microseconds, Duration::from_micros)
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
