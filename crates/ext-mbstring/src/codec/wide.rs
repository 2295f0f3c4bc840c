//! Unicode in units of two or four bytes.

use super::BAD;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Ucs2,
    Ucs4,
    Utf16,
    Utf32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// Big-endian, unless a byte order mark says otherwise.
    Marked,
    Big,
    Little,
}

pub(super) fn join_surrogates(units: impl Iterator<Item = u16>) -> impl Iterator<Item = u32> {
    char::decode_utf16(units).map(|letter| letter.map_or(BAD, u32::from))
}

pub(super) fn split_surrogates(point: u32) -> impl Iterator<Item = u16> {
    let high = point.checked_sub(0x1_0000).map(|offset| 0xd800 | (offset >> 10) as u16);
    high.into_iter().chain([if high.is_some() { 0xdc00 | point as u16 & 0x3ff } else { point as u16 }])
}

impl Form {
    pub fn unit(self) -> usize {
        if matches!(self, Self::Ucs2 | Self::Utf16) { 2 } else { 4 }
    }

    pub fn decode(self, mut order: Order, mut bytes: &[u8]) -> Vec<u32> {
        let read = |order, unit: &[u8]| {
            let join = |number: u32, &byte: &u8| number << 8 | u32::from(byte);
            if order == Order::Little { unit.iter().rfold(0, join) } else { unit.iter().fold(0, join) }
        };
        if order == Order::Marked
            && let Some((first, rest)) = bytes.split_at_checked(self.unit())
            && let Some(marked) = [Order::Big, Order::Little].into_iter().find(|&order| read(order, first) == 0xfeff)
        {
            (order, bytes) = (marked, rest);
        }
        let units = bytes.chunks_exact(self.unit()).map(|unit| read(order, unit));
        let mut points: Vec<_> = match self {
            Self::Utf16 => join_surrogates(units.map(|unit| unit as u16)).collect(),
            Self::Utf32 => units.map(|unit| char::from_u32(unit).map_or(BAD, u32::from)).collect(),
            Self::Ucs2 | Self::Ucs4 => units.collect(),
        };
        points.extend((!bytes.len().is_multiple_of(self.unit())).then_some(BAD));
        points
    }

    pub fn put(self, order: Order, point: u32, out: &mut Vec<u8>) -> bool {
        let is_little = order == Order::Little;
        match (self, point) {
            (Self::Ucs2, 0x1_0000..) | (Self::Utf16 | Self::Utf32, 0x11_0000..) => return false,
            (Self::Ucs4 | Self::Utf32, _) => {
                out.extend(if is_little { point.to_le_bytes() } else { point.to_be_bytes() })
            }
            _ => out.extend(
                split_surrogates(point)
                    .flat_map(|unit| if is_little { unit.to_le_bytes() } else { unit.to_be_bytes() }),
            ),
        }
        true
    }
}
