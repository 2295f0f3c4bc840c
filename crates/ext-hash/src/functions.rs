//! Hashing in one call.

use opline_ext_file::refuse_null_bytes;
use opline_runtime::{Array, Engine, PhpResult, Str, Value};

use crate::algorithm::{ALGORITHMS, Algorithm};
use crate::running::{Running, present};

fn start(engine: &mut Engine, name: &[u8], options: &Array) -> PhpResult<Running> {
    let algorithm = Algorithm::named(engine, name)?;
    Ok(Running::new(algorithm, algorithm.start_with(engine, options)?))
}

pub fn hash(engine: &mut Engine, name: &[u8], data: &[u8], binary: bool, options: &Array) -> PhpResult<Str> {
    Ok(present(&start(engine, name, options)?.digest(&[data]), binary))
}

pub(crate) fn hash_file(
    engine: &mut Engine,
    name: &[u8],
    path: &[u8],
    binary: bool,
    options: &Array,
) -> PhpResult<Option<Str>> {
    let running = start(engine, name, options)?;
    refuse_null_bytes(engine, 2, path)?;
    running.digest_file(engine, path, binary)
}

pub(crate) fn hash_hmac(engine: &mut Engine, name: &[u8], data: &[u8], key: &[u8], binary: bool) -> PhpResult<Str> {
    Ok(present(&Running::keyed(Algorithm::cryptographic(engine, name)?, key).digest(&[data]), binary))
}

pub(crate) fn hash_hmac_file(
    engine: &mut Engine,
    name: &[u8],
    path: &[u8],
    key: &[u8],
    binary: bool,
) -> PhpResult<Option<Str>> {
    let running = Running::keyed(Algorithm::cryptographic(engine, name)?, key);
    refuse_null_bytes(engine, 2, path)?;
    running.digest_file(engine, path, binary)
}

pub(crate) fn hash_algos() -> Array {
    ALGORITHMS.iter().map(|algorithm| algorithm.name).collect()
}

pub(crate) fn hash_hmac_algos() -> Array {
    ALGORITHMS.iter().filter(|algorithm| algorithm.block_size > 0).map(|algorithm| algorithm.name).collect()
}

pub(crate) fn hash_equals(engine: &mut Engine, known: &Value, given: &Value) -> PhpResult<bool> {
    let known = known.as_string().ok_or_else(|| engine.argument_type_mismatch(1, "string", known))?;
    let given = given.as_string().ok_or_else(|| engine.argument_type_mismatch(2, "string", given))?;
    Ok(constant_time_eq::constant_time_eq(known, given))
}
