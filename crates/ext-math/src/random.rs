//! The shared Mersenne Twister, and the system's generator.

use opline_runtime::{Engine, PhpResult, Str, text};
use rand_mt::Mt;

const MT_RAND_PHP: i64 = 1;
const LARGEST: i64 = i32::MAX as i64;

#[derive(Default)]
struct Shared(Option<Twister>);

pub(crate) enum Twister {
    Standard(Box<Mt>),
    /// The variant of PHP 5.2 to 7.0, which twists by the wrong bit: its words, and how many are used.
    Legacy(Box<[u32; 624]>, usize),
}

impl Twister {
    fn new(seed: u32, mode: i64) -> Self {
        if mode != MT_RAND_PHP {
            return Self::Standard(Box::new(Mt::new(seed)));
        }
        let mut words = Box::new([seed; 624]);
        for index in 1..words.len() {
            let previous = words[index - 1];
            words[index] = (previous ^ previous >> 30).wrapping_mul(1_812_433_253).wrapping_add(index as u32);
        }
        Self::Legacy(words, 0)
    }

    #[inline]
    fn next(&mut self) -> u32 {
        let (words, used) = match self {
            Self::Standard(twister) => return twister.next_u32(),
            Self::Legacy(words, used) => (words, used),
        };
        let (own, following) = (words[*used], words[(*used + 1) % 624]);
        let mut word =
            words[(*used + 397) % 624] ^ (own & 1 << 31 | following & !(1 << 31)) >> 1 ^ ((own & 1) * 0x9908_b0df);
        (words[*used], *used) = (word, (*used + 1) % 624);
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }

    /// A number from 0 to `largest`, each as likely as the others.
    pub(crate) fn up_to(&mut self, largest: u64) -> u64 {
        let is_narrow = largest <= u32::MAX.into();
        let ceiling = if is_narrow { u32::MAX.into() } else { u64::MAX };
        loop {
            let drawn = u64::from(self.next()) | if is_narrow { 0 } else { u64::from(self.next()) << 32 };
            if let Some(number) = reduce(drawn, ceiling, largest) {
                return number;
            }
        }
    }

    /// The biased scaling that the legacy mode keeps.
    fn scaled(&mut self, min: i64, max: i64) -> i64 {
        let fraction = f64::from(self.next() >> 1) / (LARGEST as f64 + 1.0);
        min.wrapping_add(((max as f64 - min as f64 + 1.0) * fraction) as u64 as i64)
    }
}

/// Brings a draw up to `ceiling` into the range up to `largest`; `None` for one that would add bias.
#[inline]
fn reduce(drawn: u64, ceiling: u64, largest: u64) -> Option<u64> {
    if largest & largest.wrapping_add(1) == 0 {
        return Some(drawn & largest);
    }
    let count = largest + 1;
    (drawn < ceiling - count || drawn < ceiling - ceiling % count).then(|| drawn % count)
}

fn fill_securely(engine: &mut Engine, bytes: &mut [u8]) -> PhpResult<()> {
    getrandom::fill(bytes)
        .map_err(|_| engine.throw("Random\\RandomException", "Could not gather sufficient random data"))
}

fn secure_word(engine: &mut Engine) -> PhpResult<u64> {
    let mut bytes = [0; 8];
    fill_securely(engine, &mut bytes).map(|()| u64::from_le_bytes(bytes))
}

pub(crate) fn twister(engine: &mut Engine) -> PhpResult<&mut Twister> {
    if engine.state::<Shared>().0.is_none() {
        srand(engine, None, 0)?;
    }
    Ok(engine.state::<Shared>().0.as_mut().expect("it has just been seeded"))
}

pub(crate) fn srand(engine: &mut Engine, seed: Option<i64>, mode: i64) -> PhpResult<()> {
    if mode == MT_RAND_PHP {
        engine.deprecate("The MT_RAND_PHP variant of Mt19937 is deprecated")?;
    }
    let seed = seed.map_or_else(|| secure_word(engine), |seed| Ok(seed as u64))?;
    engine.state::<Shared>().0 = Some(Twister::new(seed as u32, mode));
    Ok(())
}

pub(crate) fn rand(engine: &mut Engine, min: Option<i64>, max: Option<i64>) -> PhpResult<i64> {
    match min.zip(max) {
        Some((min, max)) => mt_rand(engine, Some(min.min(max)), Some(min.max(max))),
        None => mt_rand(engine, min, max),
    }
}

pub(crate) fn mt_rand(engine: &mut Engine, min: Option<i64>, max: Option<i64>) -> PhpResult<i64> {
    match (min, max) {
        (Some(min), Some(max)) if min <= max => Ok(match twister(engine)? {
            twister @ Twister::Legacy(..) => twister.scaled(min, max),
            twister => min.wrapping_add(twister.up_to(max.abs_diff(min)) as i64),
        }),
        (Some(_), Some(_)) => {
            Err(engine.argument_value_error(2, "must be greater than or equal to argument #1 ($min)"))
        }
        (None, None) => Ok((twister(engine)?.next() >> 1).into()),
        _ => {
            let name = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
            Err(engine.throw("ArgumentCountError", text![name, "() expects exactly 2 arguments, 1 given"]))
        }
    }
}

pub(crate) fn mt_getrandmax() -> i64 {
    LARGEST
}

/// No program can seed this generator, so any source of numbers between 0 and 1 is the same to it.
pub(crate) fn lcg_value(engine: &mut Engine) -> PhpResult<f64> {
    Ok((secure_word(engine)? >> 11 | 1) as f64 / (1_u64 << 53) as f64)
}

pub(crate) fn random_bytes(engine: &mut Engine, length: i64) -> PhpResult<Str> {
    if length < 1 {
        return Err(engine.argument_value_error(1, "must be greater than 0"));
    }
    engine.reserve_memory(length as usize)?;
    let mut bytes = Str::build(length as usize, |_| {});
    fill_securely(engine, bytes.make_mut()).map(|()| bytes)
}

pub(crate) fn random_int(engine: &mut Engine, min: i64, max: i64) -> PhpResult<i64> {
    if min > max {
        return Err(engine.argument_value_error(1, "must be less than or equal to argument #2 ($max)"));
    }
    loop {
        if let Some(number) = reduce(secure_word(engine)?, u64::MAX, max.abs_diff(min)) {
            return Ok(min.wrapping_add(number as i64));
        }
    }
}
