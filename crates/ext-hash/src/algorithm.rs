//! The algorithms, by PHP's names.

use digest::Digest;
use digest::common::hazmat::SerializableState;
use opline_runtime::{Array, Engine, Level, PhpResult, Value, text};
use twox_hash::{XxHash3_64, XxHash3_128, XxHash32, XxHash64};

use crate::checksum::{self, Rolling};
use crate::haval::Haval;
use crate::murmur::{Murmur3a, Murmur3c, Murmur3f};

const SHORTEST_SECRET: usize = 136;
const LONGEST_SECRET: usize = 256;

pub(crate) trait Hasher {
    fn update(&mut self, bytes: &[u8]);
    /// May be longer than the algorithm's result, which is then its start.
    fn finish(&self) -> Vec<u8>;
    fn duplicate(&self) -> Box<dyn Hasher>;

    /// `None` if the state cannot be saved.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }

    fn restore(&mut self, _saved: &[u8]) -> Option<()> {
        None
    }
}

#[derive(Clone, Default)]
struct Cryptographic<D>(D);

impl<D: Digest + SerializableState + Clone + 'static> Hasher for Cryptographic<D> {
    fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> Vec<u8> {
        self.0.clone().finalize().to_vec()
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }

    fn save(&self) -> Option<Vec<u8>> {
        Some(self.0.serialize().to_vec())
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.0 = D::deserialize(saved.try_into().ok()?).ok()?;
        Some(())
    }
}

macro_rules! hashers {
    ($($type:ty: $update:expr, $finish:expr;)*) => {$(
        impl Hasher for $type {
            fn update(&mut self, bytes: &[u8]) {
                $update(self, bytes);
            }

            fn finish(&self) -> Vec<u8> {
                $finish(self).to_be_bytes().to_vec()
            }

            fn duplicate(&self) -> Box<dyn Hasher> {
                Box::new(self.clone())
            }
        }
    )*};
}

hashers! {
    XxHash32: std::hash::Hasher::write, XxHash32::finish_32;
    XxHash64: std::hash::Hasher::write, std::hash::Hasher::finish;
    XxHash3_64: std::hash::Hasher::write, std::hash::Hasher::finish;
    XxHash3_128: XxHash3_128::write, XxHash3_128::finish_128;
}

/// XXH3 with a secret. The library applies one to short input only if it gets that input whole.
#[derive(Clone)]
struct WithSecret {
    secret: Vec<u8>,
    input: Vec<u8>,
    is_wide: bool,
}

impl WithSecret {
    fn start(secret: &[u8], is_wide: bool) -> Box<dyn Hasher> {
        Box::new(Self { secret: secret.to_vec(), input: Vec::new(), is_wide })
    }
}

impl Hasher for WithSecret {
    fn update(&mut self, bytes: &[u8]) {
        self.input.extend_from_slice(bytes);
    }

    fn finish(&self) -> Vec<u8> {
        let digest = match self.is_wide {
            true => XxHash3_128::oneshot_with_secret(&self.secret, &self.input)
                .map(|digest| digest.to_be_bytes().to_vec())
                .ok(),
            false => XxHash3_64::oneshot_with_secret(&self.secret, &self.input)
                .map(|digest| digest.to_be_bytes().to_vec())
                .ok(),
        };
        digest.expect("the secret's length was checked")
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

enum Start {
    Plain(fn() -> Box<dyn Hasher>),
    Seeded(fn(u64) -> Box<dyn Hasher>),
    /// Takes a seed or a secret.
    Keyed(fn(u64, Option<&[u8]>) -> Box<dyn Hasher>),
}

pub(crate) struct Algorithm {
    pub name: &'static str,
    pub size: usize,
    /// Zero unless it is cryptographic.
    pub block_size: usize,
    start: Start,
}

const fn digest<D: Digest + SerializableState + Clone + 'static>(
    name: &'static str,
    size: usize,
    block_size: usize,
) -> Algorithm {
    Algorithm { name, size, block_size, start: Start::Plain(|| Box::new(Cryptographic(D::new()))) }
}

const fn haval<const BYTES: usize, const PASSES: usize>(name: &'static str) -> Algorithm {
    Algorithm { name, size: BYTES, block_size: 128, start: Start::Plain(|| Box::new(Haval::new(BYTES, PASSES))) }
}

const fn fast(name: &'static str, size: usize, start: Start) -> Algorithm {
    Algorithm { name, size, block_size: 0, start }
}

const fn rolling(name: &'static str, size: usize, start: fn() -> Box<dyn Hasher>) -> Algorithm {
    fast(name, size, Start::Plain(start))
}

pub(crate) static ALGORITHMS: &[Algorithm] = &[
    digest::<md2::Md2>("md2", 16, 16),
    digest::<md4::Md4>("md4", 16, 64),
    digest::<md5::Md5>("md5", 16, 64),
    digest::<sha1::Sha1>("sha1", 20, 64),
    digest::<sha2::Sha224>("sha224", 28, 64),
    digest::<sha2::Sha256>("sha256", 32, 64),
    digest::<sha2::Sha384>("sha384", 48, 128),
    digest::<sha2::Sha512_224>("sha512/224", 28, 128),
    digest::<sha2::Sha512_256>("sha512/256", 32, 128),
    digest::<sha2::Sha512>("sha512", 64, 128),
    digest::<sha3::Sha3_224>("sha3-224", 28, 144),
    digest::<sha3::Sha3_256>("sha3-256", 32, 136),
    digest::<sha3::Sha3_384>("sha3-384", 48, 104),
    digest::<sha3::Sha3_512>("sha3-512", 64, 72),
    digest::<ripemd::Ripemd128>("ripemd128", 16, 64),
    digest::<ripemd::Ripemd160>("ripemd160", 20, 64),
    digest::<ripemd::Ripemd256>("ripemd256", 32, 64),
    digest::<ripemd::Ripemd320>("ripemd320", 40, 64),
    digest::<whirlpool::Whirlpool>("whirlpool", 64, 64),
    digest::<tiger::Tiger>("tiger128,3", 16, 64),
    digest::<tiger::Tiger>("tiger160,3", 20, 64),
    digest::<tiger::Tiger>("tiger192,3", 24, 64),
    digest::<gost94::Gost94Test>("gost", 32, 32),
    digest::<gost94::Gost94CryptoPro>("gost-crypto", 32, 32),
    rolling("adler32", 4, || Rolling::start(&checksum::ADLER32)),
    rolling("crc32", 4, || Rolling::start(&checksum::CRC32)),
    rolling("crc32b", 4, || Rolling::start(&checksum::CRC32B)),
    rolling("crc32c", 4, || Rolling::start(&checksum::CRC32C)),
    rolling("fnv132", 4, || Rolling::start(&checksum::FNV1_32)),
    rolling("fnv1a32", 4, || Rolling::start(&checksum::FNV1A_32)),
    rolling("fnv164", 8, || Rolling::start(&checksum::FNV1_64)),
    rolling("fnv1a64", 8, || Rolling::start(&checksum::FNV1A_64)),
    rolling("joaat", 4, || Rolling::start(&checksum::JOAAT)),
    fast("murmur3a", 4, Start::Seeded(|seed| Murmur3a::start(seed as u32))),
    fast("murmur3c", 16, Start::Seeded(|seed| Murmur3c::start(seed as u32))),
    fast("murmur3f", 16, Start::Seeded(|seed| Murmur3f::start(seed as u32))),
    fast("xxh32", 4, Start::Seeded(|seed| Box::new(XxHash32::with_seed(seed as u32)))),
    fast("xxh64", 8, Start::Seeded(|seed| Box::new(XxHash64::with_seed(seed)))),
    fast(
        "xxh3",
        8,
        Start::Keyed(|seed, secret| {
            secret.map_or_else(|| Box::new(XxHash3_64::with_seed(seed)) as _, |secret| WithSecret::start(secret, false))
        }),
    ),
    fast(
        "xxh128",
        16,
        Start::Keyed(|seed, secret| {
            secret.map_or_else(|| Box::new(XxHash3_128::with_seed(seed)) as _, |secret| WithSecret::start(secret, true))
        }),
    ),
    haval::<16, 3>("haval128,3"),
    haval::<20, 3>("haval160,3"),
    haval::<24, 3>("haval192,3"),
    haval::<28, 3>("haval224,3"),
    haval::<32, 3>("haval256,3"),
    haval::<16, 4>("haval128,4"),
    haval::<20, 4>("haval160,4"),
    haval::<24, 4>("haval192,4"),
    haval::<28, 4>("haval224,4"),
    haval::<32, 4>("haval256,4"),
    haval::<16, 5>("haval128,5"),
    haval::<20, 5>("haval160,5"),
    haval::<24, 5>("haval192,5"),
    haval::<28, 5>("haval224,5"),
    haval::<32, 5>("haval256,5"),
];

fn read_seed(engine: &mut Engine, seed: Option<&Value>, otherwise: &str) -> PhpResult<u64> {
    let seed = seed.map_or(Some(0), |seed| seed.dereferenced().as_int());
    if seed.is_none() {
        let message = text!["Passing a seed of a type other than int is deprecated because it is ", otherwise];
        engine.raise_in_function(Level::DEPRECATED, b"", &message)?;
    }
    Ok(seed.unwrap_or(0) as u64)
}

impl Algorithm {
    pub fn find(name: &[u8]) -> Option<&'static Self> {
        ALGORITHMS.iter().find(|algorithm| name.eq_ignore_ascii_case(algorithm.name.as_bytes()))
    }

    /// For a function's first argument.
    pub fn named(engine: &mut Engine, name: &[u8]) -> PhpResult<&'static Self> {
        Self::find(name).ok_or_else(|| engine.argument_value_error(1, "must be a valid hashing algorithm"))
    }

    pub fn cryptographic(engine: &mut Engine, name: &[u8]) -> PhpResult<&'static Self> {
        let found = Self::find(name).filter(|algorithm| algorithm.block_size > 0);
        found.ok_or_else(|| engine.argument_value_error(1, "must be a valid cryptographic hashing algorithm"))
    }

    pub fn start(&self) -> Box<dyn Hasher> {
        match self.start {
            Start::Plain(start) => start(),
            Start::Seeded(start) => start(0),
            Start::Keyed(start) => start(0, None),
        }
    }

    pub fn start_with(&self, engine: &mut Engine, options: &Array) -> PhpResult<Box<dyn Hasher>> {
        let (seed, secret) = (options.get_named("seed"), options.get_named("secret"));
        Ok(match (&self.start, secret) {
            (Start::Plain(start), _) => start(),
            (Start::Seeded(start), _) => start(read_seed(engine, seed, "the same as setting the seed to 0")?),
            (Start::Keyed(start), None) => start(read_seed(engine, seed, "ignored")?, None),
            (Start::Keyed(_), Some(_)) if seed.is_some() => {
                return Err(
                    engine.error(text![self.name, ": Only one of seed or secret is to be passed for initialization"])
                );
            }
            (Start::Keyed(start), Some(secret)) => start(0, Some(&self.read_secret(engine, &secret.dereferenced())?)),
        })
    }

    fn read_secret(&self, engine: &mut Engine, secret: &Value) -> PhpResult<Vec<u8>> {
        if secret.as_string().is_none() {
            let reason = "because it implicitly converts to a string, potentially hiding bugs";
            let message = text!["Passing a secret of a type other than string is deprecated ", reason];
            engine.raise_in_function(Level::DEPRECATED, b"", &message)?;
        }
        let secret = engine.to_string(secret)?;
        if secret.len() < SHORTEST_SECRET {
            let rule = text![": Secret length must be >= ", SHORTEST_SECRET, " bytes, "];
            return Err(engine.error(text![self.name, rule, secret.len(), " bytes passed"]));
        }
        if secret.len() > LONGEST_SECRET {
            engine.function_warning(text![
                self.name,
                ": Secret content exceeding ",
                LONGEST_SECRET,
                " bytes discarded"
            ])?;
        }
        Ok(secret[..secret.len().min(LONGEST_SECRET)].to_vec())
    }
}
