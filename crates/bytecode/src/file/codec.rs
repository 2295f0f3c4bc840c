//! Blobs to and from bytes. Only this module knows bincode.

use std::cell::Cell;

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::FileError;
use crate::{ConstExpr, Literal};

/// The largest encoded outline or body.
pub const MAX_BLOB_BYTES: usize = 128 << 20;
/// How deep literals and constant expressions may nest, together. Decoding recurses, possibly on a fiber's stack.
pub const MAX_NESTING: usize = 256;

/// bincode counts an integer at its full width, up to eight times its encoded size.
const DECODE_LIMIT: usize = MAX_BLOB_BYTES * 8;
const CONFIGURATION: Configuration<LittleEndian, Varint, Limit<DECODE_LIMIT>> =
    bincode::config::standard().with_limit();

pub(super) fn encode<T: Serialize>(value: &T) -> Result<Vec<u8>, FileError> {
    // Nesting is the one way in which encoding these types to memory can fail.
    let bytes = bincode::serde::encode_to_vec(value, CONFIGURATION).map_err(|_| FileError::TooDeep)?;
    if bytes.len() <= MAX_BLOB_BYTES { Ok(bytes) } else { Err(FileError::TooLarge) }
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FileError> {
    if bytes.len() > MAX_BLOB_BYTES {
        return Err(FileError::TooLarge);
    }
    match bincode::serde::decode_from_slice(bytes, CONFIGURATION) {
        Ok((value, length)) if length == bytes.len() => Ok(value),
        _ => Err(FileError::Damaged("its code cannot be decoded")),
    }
}

thread_local! {
    /// serde passes no state down to a field, so the depth is kept here.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// One level of nesting, for as long as it lives.
struct Level;

impl Level {
    fn enter() -> Result<Self, FileError> {
        if DEPTH.get() == MAX_NESTING {
            return Err(FileError::TooDeep);
        }
        DEPTH.set(DEPTH.get() + 1);
        Ok(Self)
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

/// Implements serde's traits around the inherent functions that `#[serde(remote = "Self")]` derives.
macro_rules! limit_nesting {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let _level = Level::enter().map_err(serde::ser::Error::custom)?;
                Self::serialize(self, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let _level = Level::enter().map_err(serde::de::Error::custom)?;
                Self::deserialize(deserializer)
            }
        }
    )*};
}

limit_nesting!(Literal, ConstExpr);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ConstItem;

    #[test]
    fn nesting_is_limited_both_ways() {
        let wrap = |inner| ConstExpr::Array(vec![ConstItem::Value(inner)]);
        let deepest = (1..MAX_NESTING).fold(ConstExpr::Array(Vec::new()), |inner, _| wrap(inner));
        let bytes = encode(&deepest).unwrap();
        let one_level = &bytes[..3];
        assert!(decode::<ConstExpr>(&[one_level, &bytes].concat()).is_err());
        assert!(decode::<ConstExpr>(&one_level.repeat(1_000_000)).is_err());
        let on_small_stack = std::thread::Builder::new().stack_size(256 << 10).spawn(move || decode(&bytes));
        assert_eq!(on_small_stack.unwrap().join().unwrap().as_ref(), Ok(&deepest));
        assert_eq!(encode(&wrap(deepest)), Err(FileError::TooDeep));
    }

    #[test]
    fn a_length_beyond_the_input_is_refused() {
        let mut bytes = encode(&Literal::String("".into())).unwrap();
        bytes.pop();
        bytes.extend(encode(&(u64::MAX / 2)).unwrap());
        assert!(decode::<Literal>(&bytes).is_err());
    }
}
