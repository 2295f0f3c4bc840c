//! The `Random\Engine` classes.

use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Str, Thrown, Value, View, text};

use crate::functions::{MT_RAND_PHP, random_bytes, seeded_twister};
use crate::generator::{Generator, Pcg, TWISTER_WORDS, Twister, Xoshiro};
use crate::source::little_endian;

const SEEDED: Handlers = Handlers {
    clone: Some(|engine, original, copy| {
        *generator(engine, copy) = generator(engine, original).clone();
        Ok(())
    }),
    refuses_dynamic_properties: true,
    ..Handlers::ORDINARY
};

pub(crate) const MT19937_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Generator::Twister(Twister::new(0, false)))),
    ..SEEDED
};
pub(crate) const PCG_ONESEQ128_XSL_RR64_HANDLERS: Handlers =
    Handlers { create: Some(|engine, class| engine.allocate_object_with(class, Generator::Pcg(Pcg(0)))), ..SEEDED };
pub(crate) const XOSHIRO256_STAR_STAR_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Generator::Xoshiro(Xoshiro::new(0)))),
    ..SEEDED
};
pub(crate) const SECURE_HANDLERS: Handlers = Handlers::OPAQUE;

fn generator<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Generator {
    this.payload_mut(engine).expect("these final classes create each object with a generator")
}

pub(crate) fn mt19937_construct(engine: &mut Engine, this: &Object, seed: Option<i64>, mode: i64) -> PhpResult<()> {
    if !(0..=MT_RAND_PHP).contains(&mode) {
        return Err(engine.argument_value_error(2, "must be either MT_RAND_MT19937 or MT_RAND_PHP"));
    }
    *generator(engine, this) = Generator::Twister(seeded_twister(engine, seed, mode)?);
    Ok(())
}

/// The words of a seed that is a string, or null for a random one.
fn seed_words<const N: usize>(engine: &mut Engine, seed: &Value) -> PhpResult<[u64; N]> {
    let bytes = seed.as_string().cloned().map_or_else(|| random_bytes(engine, N as i64 * 8), Ok)?;
    if bytes.len() != N * 8 {
        return Err(engine.argument_value_error(1, text!["must be a ", N * 8, " byte (", N * 64, " bit) string"]));
    }
    Ok(std::array::from_fn(|index| little_endian(&bytes[index * 8..])))
}

fn join_halves([high, low]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

pub(crate) fn pcg_oneseq128_xsl_rr64_construct(engine: &mut Engine, this: &Object, seed: &Value) -> PhpResult<()> {
    let halves = seed.as_int().map_or_else(|| seed_words(engine, seed), |seed| Ok([0, seed as u64]))?;
    *generator(engine, this) = Generator::Pcg(Pcg::new(join_halves(halves)));
    Ok(())
}

pub(crate) fn pcg_oneseq128_xsl_rr64_jump(engine: &mut Engine, this: &Object, advance: i64) -> PhpResult<()> {
    let steps =
        u64::try_from(advance).map_err(|_| engine.argument_value_error(1, "must be greater than or equal to 0"))?;
    if let Generator::Pcg(pcg) = generator(engine, this) {
        pcg.advance(steps);
    }
    Ok(())
}

pub(crate) fn xoshiro256_star_star_construct(engine: &mut Engine, this: &Object, seed: &Value) -> PhpResult<()> {
    let xoshiro =
        seed.as_int().map_or_else(|| seed_words(engine, seed).map(Xoshiro), |seed| Ok(Xoshiro::new(seed as u64)))?;
    if xoshiro.0 == [0; 4] {
        return Err(engine.argument_value_error(1, "must not consist entirely of NUL bytes"));
    }
    *generator(engine, this) = Generator::Xoshiro(xoshiro);
    Ok(())
}

pub(crate) fn xoshiro256_star_star_jump(engine: &mut Engine, this: &Object) {
    if let Generator::Xoshiro(xoshiro) = generator(engine, this) {
        xoshiro.jump(Xoshiro::JUMP);
    }
}

pub(crate) fn xoshiro256_star_star_jump_long(engine: &mut Engine, this: &Object) {
    if let Generator::Xoshiro(xoshiro) = generator(engine, this) {
        xoshiro.jump(Xoshiro::LONG_JUMP);
    }
}

pub(crate) fn engine_generate(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    match this.payload_mut(engine).map(Generator::next) {
        Some((output, size)) => Ok(Str::new(&output.to_le_bytes()[..size])),
        None => random_bytes(engine, 8),
    }
}

/// Each word is the hexadecimal of its little-endian bytes.
fn state_of(generator: &Generator) -> Array {
    let wide = |word: u64| format!("{:016x}", word.swap_bytes());
    match generator {
        Generator::Twister(twister) => {
            let words = twister.words.iter().map(|word| Value::from(format!("{:08x}", word.swap_bytes())));
            words.chain([twister.used.into(), i64::from(twister.is_legacy).into()]).collect()
        }
        Generator::Pcg(Pcg(state)) => Array::from_iter([wide((state >> 64) as u64), wide(*state as u64)]),
        Generator::Xoshiro(Xoshiro(words)) => Array::from_iter(words.map(wide)),
    }
}

fn restored(model: &Generator, state: &Array) -> Option<Generator> {
    let word = |index: usize, size: usize| {
        let digits = state.get(index as i64)?.as_string().filter(|digits| digits.len() == size * 2)?;
        let word =
            digits.iter().try_fold(0, |word, &digit| Some(word << 4 | u64::from(char::from(digit).to_digit(16)?)))?;
        Some(word.swap_bytes() >> (64 - size * 8))
    };
    let int =
        |index: usize, largest: usize| Some(state.get(index as i64)?.as_int()? as usize).filter(|&int| int <= largest);
    Some(match (model, state.len()) {
        (Generator::Twister(_), length) if length == TWISTER_WORDS + 2 => {
            let words: Vec<_> = (0..TWISTER_WORDS).map(|index| Some(word(index, 4)? as u32)).collect::<Option<_>>()?;
            let (used, is_legacy) = (int(TWISTER_WORDS, TWISTER_WORDS)?, int(TWISTER_WORDS + 1, 1)? == 1);
            Generator::Twister(Box::new(Twister { words: words.try_into().ok()?, used, is_legacy }))
        }
        (Generator::Pcg(_), 2) => Generator::Pcg(Pcg(join_halves([word(0, 8)?, word(1, 8)?]))),
        (Generator::Xoshiro(_), 4) => {
            let words = [word(0, 8)?, word(1, 8)?, word(2, 8)?, word(3, 8)?];
            (words != [0; 4]).then_some(Generator::Xoshiro(Xoshiro(words)))?
        }
        _ => return None,
    })
}

pub(crate) fn engine_serialize(engine: &mut Engine, this: &Object) -> Array {
    Array::from_iter([Array::new(), state_of(generator(engine, this))])
}

pub(crate) fn invalid_data(engine: &mut Engine, this: &Object) -> Thrown {
    engine.throw("Exception", text!["Invalid serialization data for ", this.class(), " object"])
}

pub(crate) fn engine_unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    let own = generator(engine, this);
    let restored = match (data.get(0).map(Value::view), data.get(1).map(Value::view), data.len()) {
        (Some(View::Array(properties)), Some(View::Array(state)), 2) if properties.is_empty() => restored(own, state),
        _ => None,
    };
    restored.map(|restored| *own = restored).ok_or_else(|| invalid_data(engine, this))
}

pub(crate) fn engine_debug_info(engine: &mut Engine, this: &Object) -> Array {
    let mut shown = Array::new();
    shown.set_named("__states", state_of(generator(engine, this)));
    shown
}
