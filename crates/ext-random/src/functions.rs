//! The functions that use the shared generator or the system's.

use opline_runtime::{Engine, PhpResult, Str, text};

use crate::generator::Twister;
use crate::source::{Shared, Source, fill_securely, secure_word};

pub(crate) const MT_RAND_PHP: i64 = 1;

pub(crate) fn seeded_twister(engine: &mut Engine, seed: Option<i64>, mode: i64) -> PhpResult<Box<Twister>> {
    if mode == MT_RAND_PHP {
        engine.deprecate("The MT_RAND_PHP variant of Mt19937 is deprecated")?;
    }
    let seed = seed.map_or_else(|| secure_word(engine), |seed| Ok(seed as u64))?;
    Ok(Twister::new(seed as u32, mode == MT_RAND_PHP))
}

pub(crate) fn srand(engine: &mut Engine, seed: Option<i64>, mode: i64) -> PhpResult<()> {
    engine.state::<Shared>().0 = Some(seeded_twister(engine, seed, mode)?);
    Ok(())
}

pub(crate) fn rand(engine: &mut Engine, min: Option<i64>, max: Option<i64>) -> PhpResult<i64> {
    match min.zip(max) {
        Some((min, max)) => Source::Shared.between(engine, min.min(max), min.max(max)),
        None => mt_rand(engine, min, max),
    }
}

pub(crate) fn mt_rand(engine: &mut Engine, min: Option<i64>, max: Option<i64>) -> PhpResult<i64> {
    match (min, max) {
        (Some(min), Some(max)) => Source::Shared.between(engine, min, max),
        (None, None) => Ok((Source::Shared.draw(engine)?.0 >> 1) as i64),
        _ => {
            let name = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
            Err(engine.throw("ArgumentCountError", text![name, "() expects exactly 2 arguments, 1 given"]))
        }
    }
}

pub(crate) fn mt_getrandmax() -> i32 {
    i32::MAX
}

/// No program can seed this generator, so any source of numbers between 0 and 1 is the same to it.
pub(crate) fn lcg_value(engine: &mut Engine) -> PhpResult<f64> {
    Ok((secure_word(engine)? >> 11 | 1) as f64 / (1_u64 << 53) as f64)
}

/// Room for as many bytes as argument `number` asks for.
pub(crate) fn buffer(engine: &mut Engine, length: i64, number: u32) -> PhpResult<Str> {
    if length < 1 {
        return Err(engine.argument_value_error(number, "must be greater than 0"));
    }
    engine.reserve_memory(length as usize).map(|()| Str::build(length as usize, |_| {}))
}

pub(crate) fn random_bytes(engine: &mut Engine, length: i64) -> PhpResult<Str> {
    let mut bytes = buffer(engine, length, 1)?;
    fill_securely(engine, bytes.make_mut()).map(|()| bytes)
}

pub(crate) fn random_int(engine: &mut Engine, min: i64, max: i64) -> PhpResult<i64> {
    if min > max {
        return Err(engine.argument_value_error(1, "must be less than or equal to argument #2 ($max)"));
    }
    Source::System.between(engine, min, max)
}
