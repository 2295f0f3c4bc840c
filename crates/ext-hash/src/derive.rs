//! Deriving keys.

use opline_runtime::{Array, Engine, PhpResult, Str, text};

use crate::algorithm::Algorithm;
use crate::running::{Running, present};

#[allow(clippy::too_many_arguments, reason = "PHP's signature")]
pub fn hash_pbkdf2(
    engine: &mut Engine,
    name: &[u8],
    password: &[u8],
    salt: &[u8],
    iterations: i64,
    length: i64,
    binary: bool,
    _options: &Array,
) -> PhpResult<Str> {
    let algorithm = Algorithm::cryptographic(engine, name)?;
    if iterations <= 0 {
        return Err(engine.argument_value_error(4, "must be greater than 0"));
    }
    let per_block = algorithm.size * if binary { 1 } else { 2 };
    let length = match length {
        ..0 => return Err(engine.argument_value_error(5, "must be greater than or equal to 0")),
        0 => per_block,
        _ => length as usize,
    };
    engine.reserve_memory(length)?;
    let (keyed, mut key) = (Running::keyed(algorithm, password), Vec::new());
    for number in 1..=length.div_ceil(per_block) as u32 {
        let mut round = keyed.clone().digest(&[salt, &number.to_be_bytes()]);
        let mut block = round.clone();
        for _ in 1..iterations {
            round = keyed.clone().digest(&[&round]);
            block.iter_mut().zip(&round).for_each(|(byte, other)| *byte ^= other);
        }
        key.extend(block);
    }
    Ok(present(&key, binary).slice(0..length))
}

pub(crate) fn hash_hkdf(
    engine: &mut Engine,
    name: &[u8],
    key: &[u8],
    length: i64,
    info: &[u8],
    salt: &[u8],
) -> PhpResult<Str> {
    let algorithm = Algorithm::cryptographic(engine, name)?;
    let longest = 255 * algorithm.size;
    let length = match length {
        _ if key.is_empty() => return Err(engine.argument_value_error(2, "must not be empty")),
        ..0 => return Err(engine.argument_value_error(3, "must be greater than or equal to 0")),
        0 => algorithm.size,
        _ if length as usize > longest => {
            return Err(engine.argument_value_error(3, text!["must be less than or equal to ", longest]));
        }
        _ => length as usize,
    };
    let keyed = Running::keyed(algorithm, &Running::keyed(algorithm, salt).digest(&[key]));
    let (mut derived, mut block) = (Vec::new(), Vec::new());
    for number in 1..=length.div_ceil(algorithm.size) as u8 {
        block = keyed.clone().digest(&[&block, info, &[number]]);
        derived.extend_from_slice(&block);
    }
    Ok(Str::new(&derived[..length]))
}
