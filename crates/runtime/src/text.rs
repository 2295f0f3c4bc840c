//! Building messages from names, which are bytes and must stay exactly as they are.

use opline_bytecode::Text;

use crate::Str;

/// Joins strings, bytes and integers into a `Vec<u8>`: `text!["Undefined variable $", name]`.
#[macro_export]
macro_rules! text {
    ($($piece:expr),* $(,)?) => { $crate::join_pieces(&[$(&$piece),*]) };
}

/// Something that [`text!`] can write.
pub trait Piece {
    fn write_to(&self, out: &mut Vec<u8>);
}

#[inline(never)]
pub fn join_pieces(pieces: &[&dyn Piece]) -> Vec<u8> {
    let mut out = Vec::with_capacity(64);
    pieces.iter().for_each(|piece| piece.write_to(&mut out));
    out
}

macro_rules! pieces {
    (bytes: $($bytes:ty),*; integers: $($integer:ty),*) => {
        $(impl Piece for $bytes {
            fn write_to(&self, out: &mut Vec<u8>) {
                let bytes: &[u8] = self.as_ref();
                out.extend_from_slice(bytes);
            }
        })*
        $(impl Piece for $integer {
            fn write_to(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(self.to_string().as_bytes());
            }
        })*
    };
}

pieces!(bytes: str, String, [u8], Vec<u8>, Str, Text; integers: i32, u32, i64, u64, usize);

/// As `var_export` would print it, but without a forced `.0`.
impl Piece for f64 {
    fn write_to(&self, out: &mut Vec<u8>) {
        opline_scalar::write_float(out, *self, -1);
    }
}

impl<T: Piece + ?Sized> Piece for &T {
    fn write_to(&self, out: &mut Vec<u8>) {
        (**self).write_to(out);
    }
}
