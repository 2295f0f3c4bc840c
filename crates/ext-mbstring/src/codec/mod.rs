//! Between bytes and code points.

pub(crate) mod double_byte;
pub(crate) mod escaped;
pub(crate) mod single_byte;
pub(crate) mod transfer;
mod utf7;
pub(crate) mod wide;

use double_byte::Charset;
use escaped::Escaped;
use single_byte::Page;
use transfer::Transfer;
use wide::{Form, Order};

/// Stands for bytes that are not valid.
pub(crate) const BAD: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) enum Codec {
    Utf8,
    Utf7 { is_imap: bool },
    Wide(Form, Order),
    SingleByte(Page),
    DoubleByte(&'static Charset),
    Gb18030,
    Escaped(Escaped),
    Transfer(Transfer),
}

/// What is written for a character that cannot be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Substitute {
    Nothing,
    Character(u32),
    /// `U+1F600`, or this character for bytes that are not valid.
    Long(u32),
    /// `&#x1F600;`, or this character likewise.
    Entity(u32),
}

pub(crate) fn decode_utf8(bytes: &[u8]) -> Vec<u32> {
    let mut points = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        points.extend(chunk.valid().chars().map(u32::from));
        points.extend((!chunk.invalid().is_empty()).then_some(BAD));
    }
    points
}

fn put_utf8(point: u32, out: &mut Vec<u8>) -> bool {
    match char::from_u32(point) {
        Some(letter) => out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        // PHP lets a surrogate from UCS-2 or UCS-4 through.
        None if point < 0x1_0000 => out.extend([0xed, 0x80 | (point >> 6) as u8 & 0x3f, 0x80 | point as u8 & 0x3f]),
        None => return false,
    }
    true
}

/// Offers each code point to `put`, and a substitute for each that it refuses. Tells how many those were.
fn write_all(points: &[u32], substitute: Substitute, put: &mut dyn FnMut(u32) -> bool) -> usize {
    let mut refused = 0;
    for &point in points {
        if point != BAD && put(point) {
            continue;
        }
        refused += 1;
        let spelling = match substitute {
            Substitute::Nothing => continue,
            Substitute::Long(_) if point != BAD => format!("U+{point:X}"),
            Substitute::Entity(_) if point != BAD => format!("&#x{point:X};"),
            Substitute::Character(substitute) | Substitute::Long(substitute) | Substitute::Entity(substitute)
                if put(substitute) =>
            {
                continue;
            }
            _ => "?".into(),
        };
        spelling.bytes().for_each(|byte| _ = put(byte.into()));
    }
    refused
}

impl Codec {
    pub fn decode(self, bytes: &[u8]) -> Vec<u32> {
        match self {
            Self::Utf8 => decode_utf8(bytes),
            Self::Utf7 { is_imap } => utf7::decode(bytes, is_imap),
            Self::Wide(form, order) => form.decode(order, bytes),
            Self::SingleByte(page) => page.decode(bytes),
            Self::DoubleByte(charset) => charset.decode(bytes),
            Self::Gb18030 => double_byte::decode_gb18030(bytes),
            Self::Escaped(scheme) => scheme.decode(bytes),
            Self::Transfer(transfer) => transfer.decode(bytes),
        }
    }

    /// Also tells how many characters were substituted.
    pub fn encode(self, points: &[u32], substitute: Substitute) -> (Vec<u8>, usize) {
        let mut out = Vec::with_capacity(points.len());
        let write = |put: &mut dyn FnMut(u32) -> bool| write_all(points, substitute, put);
        let refused = match self {
            Self::Utf8 => write(&mut |point| put_utf8(point, &mut out)),
            Self::Wide(form, order) => write(&mut |point| form.put(order, point, &mut out)),
            Self::SingleByte(page) => {
                let upper = std::cell::LazyCell::new(|| page.upper_half());
                let find = |point| upper.iter().position(|&known| known == point).map(|index| index as u8 | 0x80);
                // ArmSCII-8 has some punctuation twice, and writes its own.
                let is_ascii = |point| point < 0x80 && !(matches!(page, Page::Armenian) && find(point).is_some());
                write(&mut |point| {
                    is_ascii(point).then_some(point as u8).or_else(|| find(point)).map(|byte| out.push(byte)).is_some()
                })
            }
            Self::DoubleByte(charset) => {
                write_all(&charset.compose(points), substitute, &mut |point| charset.put(point, &mut out))
            }
            Self::Gb18030 => write(&mut |point| double_byte::put_gb18030(point, &mut out)),
            Self::Escaped(scheme) => {
                let mut writer = escaped::Writer::new(scheme, &mut out);
                (write(&mut |point| writer.put(point)), writer.finish()).0
            }
            Self::Utf7 { .. } | Self::Transfer(_) => {
                let limit =
                    if matches!(self, Self::Utf7 { .. } | Self::Transfer(Transfer::Html)) { 0x11_0000 } else { 0x100 };
                let mut kept = Vec::new();
                let refused = write(&mut |point| (point < limit).then(|| kept.push(point)).is_some());
                out = match self {
                    Self::Transfer(transfer) => transfer.encode(&kept),
                    _ => utf7::encode(&kept, matches!(self, Self::Utf7 { is_imap: true })),
                };
                refused
            }
        };
        (out, refused)
    }

    /// The length of every character, if they are all alike.
    pub fn fixed_width(self) -> Option<usize> {
        match self {
            Self::SingleByte(_) | Self::Transfer(Transfer::Uuencode) => Some(1),
            Self::Wide(form, _) if form != Form::Utf16 => Some(form.unit()),
            _ => None,
        }
    }

    /// The length of the character that a byte starts, where that alone tells.
    pub fn width_after(self, first: u8) -> Option<usize> {
        match (self, first) {
            (Self::Utf8, 0xc2..0xe0) => Some(2),
            (Self::Utf8, 0xe0..0xf0) => Some(3),
            (Self::Utf8, 0xf0..0xf8) => Some(4),
            (Self::Utf8, _) => Some(1),
            (Self::DoubleByte(charset), _) => Some(charset.width(first)),
            _ => self.fixed_width(),
        }
    }

    pub fn is_valid(self, bytes: &[u8]) -> bool {
        match self {
            Self::Utf8 => str::from_utf8(bytes).is_ok(),
            Self::Utf7 { is_imap: false } if !utf7::is_strictly_valid(bytes) => false,

            _ => !self.decode(bytes).contains(&BAD),
        }
    }
}
