//! Checksums whose whole state is one number.

use crc::{CRC_32_BZIP2, CRC_32_ISCSI, Crc};

use crate::algorithm::Hasher;

pub(crate) struct Rule {
    initial: u64,
    update: fn(u64, &[u8]) -> u64,
    finish: fn(u64) -> Vec<u8>,
}

static BZIP2: Crc<u32> = Crc::<u32>::new(&CRC_32_BZIP2);
static CASTAGNOLI: Crc<u32> = Crc::<u32>::new(&CRC_32_ISCSI);

fn four_bytes(state: u64) -> Vec<u8> {
    (state as u32).to_be_bytes().to_vec()
}

fn eight_bytes(state: u64) -> Vec<u8> {
    state.to_be_bytes().to_vec()
}

fn continue_crc(crc: &Crc<u32>, register: u32, bytes: &[u8]) -> u64 {
    let mut digest = crc.digest_with_initial(register);
    digest.update(bytes);
    digest.finalize().into()
}

fn fnv1<const PRIME: u64>(state: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(state, |state, &byte| state.wrapping_mul(PRIME) ^ u64::from(byte))
}

fn fnv1a<const PRIME: u64>(state: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(state, |state, &byte| (state ^ u64::from(byte)).wrapping_mul(PRIME))
}

pub(crate) static ADLER32: Rule = Rule {
    initial: 1,
    update: |state, bytes| {
        let mut sum = adler2::Adler32::from_checksum(state as u32);
        sum.write_slice(bytes);
        sum.checksum().into()
    },
    finish: four_bytes,
};
/// PHP gives this one with its least significant byte first.
pub(crate) static CRC32: Rule = Rule {
    initial: 0,
    update: |state, bytes| continue_crc(&BZIP2, !state as u32, bytes),
    finish: |state| (state as u32).to_le_bytes().to_vec(),
};
pub(crate) static CRC32B: Rule = Rule {
    initial: 0,
    update: |state, bytes| {
        let mut sum = crc32fast::Hasher::new_with_initial(state as u32);
        sum.update(bytes);
        sum.finalize().into()
    },
    finish: four_bytes,
};
pub(crate) static CRC32C: Rule = Rule {
    initial: 0,
    update: |state, bytes| continue_crc(&CASTAGNOLI, (!state as u32).reverse_bits(), bytes),
    finish: four_bytes,
};
pub(crate) static FNV1_32: Rule = Rule { initial: 0x811c_9dc5, update: fnv1::<0x0100_0193>, finish: four_bytes };
pub(crate) static FNV1A_32: Rule = Rule { update: fnv1a::<0x0100_0193>, ..FNV1_32 };
pub(crate) static FNV1_64: Rule =
    Rule { initial: 0xcbf2_9ce4_8422_2325, update: fnv1::<0x100_0000_01b3>, finish: eight_bytes };
pub(crate) static FNV1A_64: Rule = Rule { update: fnv1a::<0x100_0000_01b3>, ..FNV1_64 };
/// Jenkins's one-at-a-time hash.
pub(crate) static JOAAT: Rule = Rule {
    initial: 0,
    update: |state, bytes| {
        let step = |state: u32, &byte: &u8| {
            let state = state.wrapping_add(byte.into()).wrapping_mul(1025);
            state ^ state >> 6
        };
        bytes.iter().fold(state as u32, step).into()
    },
    finish: |state| {
        let state = (state as u32).wrapping_mul(9);
        four_bytes((state ^ state >> 11).wrapping_mul(32769).into())
    },
};

#[derive(Clone)]
pub(crate) struct Rolling {
    rule: &'static Rule,
    state: u64,
}

impl Rolling {
    pub fn start(rule: &'static Rule) -> Box<dyn Hasher> {
        Box::new(Self { rule, state: rule.initial })
    }
}

impl Hasher for Rolling {
    fn update(&mut self, bytes: &[u8]) {
        self.state = (self.rule.update)(self.state, bytes);
    }

    fn finish(&self) -> Vec<u8> {
        (self.rule.finish)(self.state)
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }

    fn save(&self) -> Option<Vec<u8>> {
        Some(eight_bytes(self.state))
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.state = u64::from_be_bytes(saved.try_into().ok()?);
        Some(())
    }
}
