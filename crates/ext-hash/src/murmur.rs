//! MurmurHash3, fed in pieces. No library offers all three variants that way.

use crate::algorithm::Hasher;

/// The input that does not fill a block yet.
#[derive(Clone, Default)]
pub(crate) struct Blocks {
    pub pending: Vec<u8>,
    pub total: u64,
}

impl Blocks {
    pub fn feed(&mut self, size: usize, mut bytes: &[u8], mut compress: impl FnMut(&[u8])) {
        self.total += bytes.len() as u64;
        if !self.pending.is_empty() {
            let head;
            (head, bytes) = bytes.split_at(bytes.len().min(size - self.pending.len()));
            self.pending.extend_from_slice(head);
            if self.pending.len() == size {
                compress(&std::mem::take(&mut self.pending));
            }
        }
        let blocks = bytes.chunks_exact(size);
        self.pending.extend_from_slice(blocks.remainder());
        blocks.for_each(compress);
    }
}

/// Each lane has two multipliers, two rotations and an addend.
macro_rules! variant {
    ($name:ident, $word:ty, $lanes:expr, $avalanche:ident) => {
        #[derive(Clone)]
        pub(crate) struct $name([$word; $lanes.len()], Blocks);

        impl $name {
            const WIDTH: usize = size_of::<$word>();

            pub fn start(seed: u32) -> Box<dyn Hasher> {
                Box::new(Self([seed.into(); $lanes.len()], Blocks::default()))
            }

            fn scrambled(block: &[u8], lane: usize) -> $word {
                let bytes = block.iter().skip(lane * Self::WIDTH).take(Self::WIDTH);
                let word = bytes.rev().fold(0, |word: $word, &byte| word << 8 | <$word>::from(byte));
                let (first, rotation, second, ..) = $lanes[lane];
                word.wrapping_mul(first).rotate_left(rotation).wrapping_mul(second)
            }

            fn spread(state: &mut [$word]) {
                let sum = state.iter().fold(0, |sum: $word, word| sum.wrapping_add(*word));
                state[0] = 0;
                state.iter_mut().for_each(|word| *word = word.wrapping_add(sum));
            }
        }

        impl Hasher for $name {
            fn update(&mut self, bytes: &[u8]) {
                let Self(state, blocks) = self;
                blocks.feed(size_of_val(state), bytes, |block| {
                    for (lane, (.., rotation, addend)) in $lanes.into_iter().enumerate() {
                        let next = if state.len() > 1 { state[(lane + 1) % state.len()] } else { 0 };
                        let mixed = (state[lane] ^ Self::scrambled(block, lane)).rotate_left(rotation);
                        state[lane] = mixed.wrapping_add(next).wrapping_mul(5).wrapping_add(addend);
                    }
                });
            }

            fn finish(&self) -> Vec<u8> {
                let Self(mut state, Blocks { ref pending, total }) = *self;
                for (lane, word) in state.iter_mut().enumerate() {
                    *word ^= Self::scrambled(pending, lane) ^ total as $word;
                }
                Self::spread(&mut state);
                state = state.map($avalanche);
                Self::spread(&mut state);
                state.into_iter().flat_map(<$word>::to_be_bytes).collect()
            }

            fn duplicate(&self) -> Box<dyn Hasher> {
                Box::new(self.clone())
            }
        }
    };
}

fn avalanche_32(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x85eb_ca6b);
    let word = (word ^ word >> 13).wrapping_mul(0xc2b2_ae35);
    word ^ word >> 16
}

fn avalanche_64(word: u64) -> u64 {
    let word = (word ^ word >> 33).wrapping_mul(0xff51_afd7_ed55_8ccd);
    let word = (word ^ word >> 33).wrapping_mul(0xc4ce_b9fe_1a85_ec53);
    word ^ word >> 33
}

type Lane<Word> = (Word, u32, Word, u32, Word);

const ONE_LANE: [Lane<u32>; 1] = [(0xcc9e_2d51, 15, 0x1b87_3593, 13, 0xe654_6b64)];
const FOUR_LANES: [Lane<u32>; 4] = [
    (0x239b_961b, 15, 0xab0e_9789, 19, 0x561c_cd1b),
    (0xab0e_9789, 16, 0x38b3_4ae5, 17, 0x0bca_a747),
    (0x38b3_4ae5, 17, 0xa1e3_8b93, 15, 0x96cd_1c35),
    (0xa1e3_8b93, 18, 0x239b_961b, 13, 0x32ac_3b17),
];
const TWO_LANES: [Lane<u64>; 2] = [
    (0x87c3_7b91_1142_53d5, 31, 0x4cf5_ad43_2745_937f, 27, 0x52dc_e729),
    (0x4cf5_ad43_2745_937f, 33, 0x87c3_7b91_1142_53d5, 31, 0x3849_5ab5),
];

variant!(Murmur3a, u32, ONE_LANE, avalanche_32);
variant!(Murmur3c, u32, FOUR_LANES, avalanche_32);
variant!(Murmur3f, u64, TWO_LANES, avalanche_64);
