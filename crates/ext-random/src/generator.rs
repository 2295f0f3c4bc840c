//! The seeded algorithms. They are written out because programs can read and restore their state.

use opline_runtime::Payload;

pub(crate) const TWISTER_WORDS: usize = 624;

/// Matsumoto and Nishimura's MT19937.
#[derive(Clone)]
pub(crate) struct Twister {
    pub(crate) words: [u32; TWISTER_WORDS],
    pub(crate) used: usize,
    /// The variant of PHP 5.2 to 7.0, which twists by the wrong bit.
    pub(crate) is_legacy: bool,
}

impl Twister {
    pub(crate) fn new(seed: u32, is_legacy: bool) -> Box<Self> {
        let mut twister = Box::new(Self { words: [seed; TWISTER_WORDS], used: 0, is_legacy });
        for index in 1..TWISTER_WORDS {
            let previous = twister.words[index - 1];
            twister.words[index] = (previous ^ previous >> 30).wrapping_mul(1_812_433_253).wrapping_add(index as u32);
        }
        twister.twist();
        twister
    }

    fn twist(&mut self) {
        let wrapped = |index: usize| if index < TWISTER_WORDS { index } else { index - TWISTER_WORDS };
        for index in 0..TWISTER_WORDS {
            let (own, following) = (self.words[index], self.words[wrapped(index + 1)]);
            let odd = if self.is_legacy { own } else { following } & 1;
            let mixed = (own & 0x8000_0000 | following & 0x7fff_ffff) >> 1;
            self.words[index] = self.words[wrapped(index + 397)] ^ mixed ^ (odd * 0x9908_b0df);
        }
        self.used = 0;
    }

    #[inline]
    pub(crate) fn next(&mut self) -> u32 {
        if self.used >= TWISTER_WORDS {
            self.twist();
        }
        let mut word = self.words[self.used];
        self.used += 1;
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }

    /// The biased scaling that the legacy variant keeps.
    pub(crate) fn scaled(&mut self, min: i64, max: i64) -> i64 {
        let fraction = f64::from(self.next() >> 1) / f64::from(1_u32 << 31);
        min.wrapping_add(((max as f64 - min as f64 + 1.0) * fraction) as u64 as i64)
    }
}

/// O'Neill's PCG with one sequence, 128 bits of state and the XSL RR output.
#[derive(Clone)]
pub(crate) struct Pcg(pub(crate) u128);

impl Pcg {
    const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
    const INCREMENT: u128 = 0x5851_f42d_4c95_7f2d_1405_7b7e_f767_814f;

    pub(crate) fn new(seed: u128) -> Self {
        let mut generator = Self(seed.wrapping_add(Self::INCREMENT));
        generator.advance(1);
        generator
    }

    #[inline]
    pub(crate) fn advance(&mut self, mut steps: u64) {
        let (mut multiplier, mut increment) = (Self::MULTIPLIER, Self::INCREMENT);
        while steps > 0 {
            if steps & 1 == 1 {
                self.0 = self.0.wrapping_mul(multiplier).wrapping_add(increment);
            }
            increment = increment.wrapping_mul(multiplier.wrapping_add(1));
            multiplier = multiplier.wrapping_mul(multiplier);
            steps >>= 1;
        }
    }

    fn next(&mut self) -> u64 {
        self.advance(1);
        ((self.0 >> 64) as u64 ^ self.0 as u64).rotate_right((self.0 >> 122) as u32)
    }
}

/// Blackman and Vigna's xoshiro256**.
#[derive(Clone)]
pub(crate) struct Xoshiro(pub(crate) [u64; 4]);

impl Xoshiro {
    pub(crate) const JUMP: [u64; 4] = [0x180ec6d33cfd0aba, 0xd5a61266f0c9392c, 0xa9582618e03fc9aa, 0x39abdc4529b1661c];
    pub(crate) const LONG_JUMP: [u64; 4] =
        [0x76e15d3efefdcbbf, 0xc5004e441c522fb3, 0x77710069854ee241, 0x39109bb02acbe635];

    /// Spreads a seed with SplitMix64.
    pub(crate) fn new(mut seed: u64) -> Self {
        Self(std::array::from_fn(|_| {
            seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let word = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            word ^ word >> 31
        }))
    }

    fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17, (d ^ b).rotate_left(45)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    pub(crate) fn jump(&mut self, polynomial: [u64; 4]) {
        let mut sum = [0; 4];
        for bit in 0..256 {
            if polynomial[bit / 64] >> (bit % 64) & 1 == 1 {
                sum = std::array::from_fn(|index| sum[index] ^ self.0[index]);
            }
            self.next();
        }
        self.0 = sum;
    }
}

#[derive(Clone)]
pub(crate) enum Generator {
    Twister(Box<Twister>),
    Pcg(Pcg),
    Xoshiro(Xoshiro),
}

impl Payload for Generator {}

impl Generator {
    /// The next output, and how many bytes it has.
    #[inline]
    pub(crate) fn next(&mut self) -> (u64, usize) {
        match self {
            Self::Twister(twister) => (twister.next().into(), 4),
            Self::Pcg(pcg) => (pcg.next(), 8),
            Self::Xoshiro(xoshiro) => (xoshiro.next(), 8),
        }
    }
}
