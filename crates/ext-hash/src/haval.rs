//! HAVAL, by Zheng, Pieprzyk and Seberry. No library offers it.

use crate::algorithm::Hasher;
use crate::murmur::Blocks;

/// The fraction of pi: the first state, then a constant for each step of the later passes.
const PI: [u32; 136] = [
    0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89, 0x452821e6,
    0x38d01377, 0xbe5466cf, 0x34e90c6c, 0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917, 0x9216d5d9, 0x8979fb1b,
    0xd1310ba6, 0x98dfb5ac, 0x2ffd72db, 0xd01adfb7, 0xb8e1afed, 0x6a267e96, 0xba7c9045, 0xf12c7f99, 0x24a19947,
    0xb3916cf7, 0x0801f2e2, 0x858efc16, 0x636920d8, 0x71574e69, 0xa458fea3, 0xf4933d7e, 0x0d95748f, 0x728eb658,
    0x718bcd58, 0x82154aee, 0x7b54a41d, 0xc25a59b5, 0x9c30d539, 0x2af26013, 0xc5d1b023, 0x286085f0, 0xca417918,
    0xb8db38ef, 0x8e79dcb0, 0x603a180e, 0x6c9e0e8b, 0xb01e8a3e, 0xd71577c1, 0xbd314b27, 0x78af2fda, 0x55605c60,
    0xe65525f3, 0xaa55ab94, 0x57489862, 0x63e81440, 0x55ca396a, 0x2aab10b6, 0xb4cc5c34, 0x1141e8ce, 0xa15486af,
    0x7c72e993, 0xb3ee1411, 0x636fbc2a, 0x2ba9c55d, 0x741831f6, 0xce5c3e16, 0x9b87931e, 0xafd6ba33, 0x6c24cf5c,
    0x7a325381, 0x28958677, 0x3b8f4898, 0x6b4bb9af, 0xc4bfe81b, 0x66282193, 0x61d809cc, 0xfb21a991, 0x487cac60,
    0x5dec8032, 0xef845d5d, 0xe98575b1, 0xdc262302, 0xeb651b88, 0x23893e81, 0xd396acc5, 0x0f6d6ff3, 0x83f44239,
    0x2e0b4482, 0xa4842004, 0x69c8f04a, 0x9e1f9b5e, 0x21c66842, 0xf6e96c9a, 0x670c9c61, 0xabd388f0, 0x6a51a0d2,
    0xd8542f68, 0x960fa728, 0xab5133a3, 0x6eef0b6c, 0x137a3be4, 0xba3bf050, 0x7efb2a98, 0xa1f1651d, 0x39af0176,
    0x66ca593e, 0x82430e88, 0x8cee8619, 0x456f9fb4, 0x7d84a5c3, 0x3b8b5ebe, 0xe06f75d8, 0x85c12073, 0x401a449f,
    0x56c16aa6, 0x4ed3aa62, 0x363f7706, 0x1bfedf72, 0x429b023d, 0x37d0d724, 0xd00a1248, 0xdb0fead3, 0x49f1c09b,
    0x075372c9, 0x80991b7b, 0x25d479d8, 0xf6e8def7, 0xe3fe501a, 0xb6794c3b, 0x976ce0bd, 0x04c006ba, 0xc1a94fb6,
    0x409f60c4,
];

/// The order in which each later pass reads the block.
const WORD_ORDER: [[u8; 32]; 4] = [
    [
        5, 14, 26, 18, 11, 28, 7, 16, 0, 23, 20, 22, 1, 10, 4, 8, 30, 3, 21, 9, 17, 24, 29, 6, 19, 12, 15, 13, 2, 25,
        31, 27,
    ],
    [
        19, 9, 4, 20, 28, 17, 8, 22, 29, 14, 25, 12, 24, 30, 16, 26, 31, 15, 7, 3, 1, 0, 18, 27, 13, 6, 21, 10, 23, 11,
        5, 2,
    ],
    [
        24, 4, 0, 14, 2, 7, 28, 23, 26, 6, 30, 20, 18, 25, 19, 3, 22, 11, 31, 21, 8, 27, 12, 9, 1, 29, 5, 15, 17, 10,
        16, 13,
    ],
    [
        27, 3, 21, 26, 17, 11, 20, 29, 19, 0, 12, 7, 13, 8, 31, 10, 5, 9, 14, 30, 18, 6, 28, 24, 2, 23, 16, 22, 4, 1,
        25, 15,
    ],
];

/// The state words that each pass's function takes, for three, four and five passes.
const ARGUMENTS: [&[[usize; 7]]; 3] = [
    &[[1, 0, 3, 5, 6, 2, 4], [4, 2, 1, 0, 5, 3, 6], [6, 1, 2, 3, 4, 5, 0]],
    &[[2, 6, 1, 4, 5, 3, 0], [3, 5, 2, 0, 1, 6, 4], [1, 4, 3, 6, 0, 2, 5], [6, 4, 0, 5, 2, 1, 3]],
    &[
        [3, 4, 1, 0, 5, 2, 6],
        [6, 2, 1, 0, 3, 4, 5],
        [2, 6, 0, 4, 3, 1, 5],
        [1, 5, 3, 2, 0, 4, 6],
        [2, 5, 0, 6, 4, 3, 1],
    ],
];

#[derive(Clone)]
pub(crate) struct Haval {
    state: [u32; 8],
    blocks: Blocks,
    size: usize,
    passes: usize,
}

fn mix(pass: usize, [x6, x5, x4, x3, x2, x1, x0]: [u32; 7]) -> u32 {
    match pass {
        0 => x1 & (x0 ^ x4) ^ x2 & x5 ^ x3 & x6 ^ x0,
        1 => x2 & (x1 & !x3 ^ x4 & x5 ^ x6 ^ x0) ^ x4 & (x1 ^ x5) ^ x3 & x5 ^ x0,
        2 => x3 & (x1 & x2 ^ x6 ^ x0) ^ x1 & x4 ^ x2 & x5 ^ x0,
        3 => x4 & (x5 & !x2 ^ x3 & !x6 ^ x1 ^ x6 ^ x0) ^ x3 & (x1 & x2 ^ x5 ^ x6) ^ x2 & x6 ^ x0,
        _ => x0 & (x1 & x2 & x3 ^ !x5) ^ x1 & x4 ^ x2 & x5 ^ x3 & x6,
    }
}

fn compress(state: &mut [u32; 8], passes: usize, block: &[u8]) {
    let (words, mut working) = (block.as_chunks::<4>().0, *state);
    for (pass, arguments) in ARGUMENTS[passes - 3].iter().enumerate() {
        for step in 0..32 {
            let (word, constant) = match pass.checked_sub(1) {
                Some(later) => (WORD_ORDER[later][step].into(), PI[8 + 32 * later + step]),
                None => (step, 0),
            };
            let mixed = mix(pass, arguments.map(|index| working[index])).rotate_right(7);
            let sum = mixed.wrapping_add(working[7].rotate_right(11)).wrapping_add(constant);
            working[7] = sum.wrapping_add(u32::from_le_bytes(words[word]));
            working.rotate_right(1);
        }
    }
    state.iter_mut().zip(working).for_each(|(word, addend)| *word = word.wrapping_add(addend));
}

impl Haval {
    pub fn new(size: usize, passes: usize) -> Self {
        Self { state: std::array::from_fn(|index| PI[index]), blocks: Blocks::default(), size, passes }
    }

    /// What the words that a shorter result drops add to one that it keeps.
    fn folded(&self, index: usize) -> u32 {
        let [.., w4, w5, w6, w7] = self.state;
        match self.size {
            16 => {
                let byte = |offset: usize| 0xff_u32.rotate_left(8 * (index + offset) as u32);
                (w7 & byte(0) | w6 & byte(3) | w5 & byte(2) | w4 & byte(1)).rotate_right(8 * (index as u32 + 1))
            }
            20 => {
                let field = |offset: usize| [0x3f, 0x3f << 6, 0x7f << 12, 0x3f << 19, 0x7f << 25][(index + offset) % 5];
                (w7 & field(0) | w6 & field(4) | w5 & field(3)).rotate_right([19, 25, 0, 6, 12][index])
            }
            24 => {
                let field = |offset: usize| {
                    [0x1f, 0x1f << 5, 0x3f << 10, 0x1f << 16, 0x1f << 21, 0x3f << 26][(index + offset) % 6]
                };
                (w7 & field(0) | w6 & field(5)).rotate_right([26, 0, 5, 10, 16, 21][index])
            }
            28 => w7 >> [27, 22, 18, 13, 9, 4, 0][index] & [0x1f, 0x1f, 0xf, 0x1f, 0xf, 0x1f, 0xf][index],
            _ => 0,
        }
    }
}

impl Hasher for Haval {
    fn update(&mut self, bytes: &[u8]) {
        self.blocks.feed(128, bytes, |block| compress(&mut self.state, self.passes, block));
    }

    fn finish(&self) -> Vec<u8> {
        let (mut padded, mut tail) = (self.clone(), vec![1]);
        tail.resize(1 + (128 + 117 - self.blocks.pending.len()) % 128, 0);
        tail.extend((((self.size * 8) << 6 | self.passes << 3 | 1) as u16).to_le_bytes());
        tail.extend((self.blocks.total * 8).to_le_bytes());
        padded.update(&tail);
        (0..self.size / 4)
            .flat_map(|index| padded.state[index].wrapping_add(padded.folded(index)).to_le_bytes())
            .collect()
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}
