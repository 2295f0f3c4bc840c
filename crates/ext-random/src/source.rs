//! Unbiased numbers from any source of bytes.

use opline_runtime::{Engine, Object, PhpResult, Thrown};

use crate::generator::{Generator, Twister};

pub(crate) const MOST_ATTEMPTS: usize = 50;
const BROKEN: &str = "Random\\BrokenRandomEngineError";

/// The generator of `mt_rand` and `shuffle`, once it has been seeded.
#[derive(Default)]
pub(crate) struct Shared(pub(crate) Option<Box<Twister>>);

#[derive(Clone)]
pub(crate) enum Source {
    Shared,
    System,
    /// A `Random\Engine`.
    Object(Object),
}

pub(crate) fn fill_securely(engine: &mut Engine, bytes: &mut [u8]) -> PhpResult<()> {
    getrandom::fill(bytes)
        .map_err(|_| engine.throw("Random\\RandomException", "Could not gather sufficient random data"))
}

pub(crate) fn secure_word(engine: &mut Engine) -> PhpResult<u64> {
    let mut bytes = [0; 8];
    fill_securely(engine, &mut bytes).map(|()| u64::from_le_bytes(bytes))
}

pub(crate) fn too_many_attempts(engine: &mut Engine) -> Thrown {
    engine.throw(BROKEN, format!("Failed to generate an acceptable random number in {MOST_ATTEMPTS} attempts"))
}

pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

impl Source {
    /// One output, and how many bytes it has.
    #[inline]
    pub(crate) fn draw(&self, engine: &mut Engine) -> PhpResult<(u64, usize)> {
        match self {
            Self::Shared => loop {
                match &mut engine.state::<Shared>().0 {
                    Some(twister) => return Ok((twister.next().into(), 4)),
                    None => crate::functions::srand(engine, None, 0)?,
                }
            },
            Self::System => Ok((secure_word(engine)?, 8)),
            Self::Object(object) => match object.payload_mut::<Generator>(engine) {
                Some(generator) => Ok(generator.next()),
                None => {
                    let bytes = engine.call_method_named(object, "generate", [])?.into_string().unwrap_or_default();
                    if bytes.is_empty() {
                        return Err(engine.throw(BROKEN, "A random engine must return a non-empty string"));
                    }
                    Ok((little_endian(&bytes), bytes.len().min(8)))
                }
            },
        }
    }

    /// A number of 4 or 8 bytes.
    #[inline]
    pub(crate) fn word(&self, engine: &mut Engine, size: usize) -> PhpResult<u64> {
        let (mut word, mut filled) = (0, 0);
        while filled < size {
            let (output, length) = self.draw(engine)?;
            (word, filled) = (word | output << (filled * 8), filled + length);
        }
        Ok(word & u64::MAX >> (64 - size * 8))
    }

    /// A number from 0 to `largest`.
    pub(crate) fn up_to(&self, engine: &mut Engine, largest: u64) -> PhpResult<u64> {
        self.up_to_from_words(engine, largest, if largest > u32::MAX.into() { 8 } else { 4 })
    }

    #[inline]
    pub(crate) fn up_to_from_words(&self, engine: &mut Engine, largest: u64, size: usize) -> PhpResult<u64> {
        let (ceiling, count) = (u64::MAX >> (64 - size * 8), largest.wrapping_add(1));
        if largest & count == 0 {
            return Ok(self.word(engine, size)? & largest);
        }
        for _ in 0..=MOST_ATTEMPTS {
            // The words in the last, partial run of `count` would favour small numbers.
            let word = self.word(engine, size)?;
            if word < ceiling - count || word < ceiling - ceiling % count {
                return Ok(word % count);
            }
        }
        Err(too_many_attempts(engine))
    }

    /// Arguments 1 and 2 of the running built-in are the bounds.
    pub(crate) fn between(&self, engine: &mut Engine, min: i64, max: i64) -> PhpResult<i64> {
        if max < min {
            return Err(engine.argument_value_error(2, "must be greater than or equal to argument #1 ($min)"));
        }
        let twister = match self {
            Self::Shared => engine.state::<Shared>().0.as_mut(),
            Self::Object(object) if let Some(Generator::Twister(twister)) = object.payload_mut(engine) => Some(twister),
            _ => None,
        };
        match twister.filter(|twister| twister.is_legacy) {
            Some(twister) => Ok(twister.scaled(min, max)),
            None => Ok(min.wrapping_add(self.up_to(engine, max.abs_diff(min))? as i64)),
        }
    }
}
