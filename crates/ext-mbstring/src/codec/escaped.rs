//! Seven-bit encodings that switch between character sets with escape sequences.

use super::BAD;
use super::double_byte::{Charset, EUC_CN, EUC_JP, EUC_KR};

const KOREAN_HEADER: &[u8] = b"\x1b$)C";
/// What turns a seven-bit pair into an EUC code.
const HIGH_BITS: u32 = 0x8080;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escaped {
    Japanese,
    /// Also writes half-width kana and JIS X 0212.
    Jis,
    Korean,
    Hz,
}

#[derive(Clone, Copy, PartialEq)]
enum Set {
    Ascii,
    /// ASCII with a yen sign and an overline.
    Roman,
    Kana,
    Pairs,
    SupplementaryPairs,
}

impl Escaped {
    /// The first sequence for a set is the one that is written.
    fn switches(self) -> &'static [(&'static [u8], Set)] {
        match self {
            Self::Korean => &[(b"\x0f", Set::Ascii), (b"\x0e", Set::Pairs), (KOREAN_HEADER, Set::Ascii)],
            Self::Hz => &[(b"~}", Set::Ascii), (b"~{", Set::Pairs)],
            Self::Japanese | Self::Jis => &[
                (b"\x1b(B", Set::Ascii),
                (b"\x1b(J", Set::Roman),
                (b"\x1b(I", Set::Kana),
                (b"\x1b$B", Set::Pairs),
                (b"\x1b$(D", Set::SupplementaryPairs),
                (b"\x1b$@", Set::Pairs),
                (b"\x1b$(B", Set::Pairs),
                (b"\x1b$(@", Set::Pairs),
                (b"\x1b(H", Set::Ascii),
                (b"\x0e", Set::Kana),
                (b"\x0f", Set::Ascii),
            ],
        }
    }

    fn charset(self) -> &'static Charset {
        match self {
            Self::Korean => &EUC_KR,
            Self::Hz => &EUC_CN,
            Self::Japanese | Self::Jis => &EUC_JP,
        }
    }

    pub fn decode(self, mut bytes: &[u8]) -> Vec<u32> {
        let (mut points, mut set) = (Vec::new(), Set::Ascii);
        while let [first, rest @ ..] = bytes {
            if let Some((sequence, next)) = self.switches().iter().find(|(sequence, _)| bytes.starts_with(sequence)) {
                points.extend((self == Self::Hz && set == *next).then_some(BAD));
                (bytes, set) = (&bytes[sequence.len()..], *next);
                continue;
            }
            let (point, length) = match (set, *first, rest.first()) {
                (Set::Ascii, b'~', Some(b'~')) if self == Self::Hz => (Some(b'~'.into()), 2),
                (_, b'~', Some(b'\n')) if self == Self::Hz => (None, 2),
                (_, b'~', _) if self == Self::Hz => (Some(BAD), 2),
                (_, 0x1b, _) if self != Self::Hz => {
                    (Some(BAD), 1 + rest.iter().take(2).take_while(|byte| b"$()".contains(byte)).count() + 1)
                }
                (Set::Pairs | Set::SupplementaryPairs, 0x21..0x7f, Some(&second @ 0x21..0x7f)) => {
                    let plane = if set == Set::Pairs { 0 } else { 0x8f_0000 };
                    (
                        Some(
                            self.charset()
                                .point_of(plane | HIGH_BITS | u32::from(u16::from_be_bytes([*first, second]))),
                        ),
                        2,
                    )
                }
                (Set::Pairs | Set::SupplementaryPairs, 0x21..0x7f, _) => (Some(BAD), 2),
                (Set::Roman, b'\\', _) => (Some(0xa5), 1),
                (Set::Roman, b'~', _) => (Some(0x203e), 1),
                (Set::Kana, 0x21..0x60, _) => (Some(0xff40 + u32::from(*first)), 1),
                (_, 0xa1..0xe0, _) if matches!(self, Self::Jis | Self::Japanese) => {
                    (Some(0xfec0 + u32::from(*first)), 1)
                }
                (_, ..0x80, _) => (Some((*first).into()), 1),
                _ => (Some(BAD), 1),
            };
            points.extend(point);
            bytes = bytes.get(length..).unwrap_or_default();
        }
        points
    }
}

pub(super) struct Writer<'a> {
    scheme: Escaped,
    set: Set,
    out: &'a mut Vec<u8>,
    needs_header: bool,
}

impl<'a> Writer<'a> {
    pub fn new(scheme: Escaped, out: &'a mut Vec<u8>) -> Self {
        Self { scheme, set: Set::Ascii, out, needs_header: scheme == Escaped::Korean }
    }

    fn switch_to(&mut self, set: Set) {
        if std::mem::take(&mut self.needs_header) {
            self.out.extend(KOREAN_HEADER);
        }
        if std::mem::replace(&mut self.set, set) != set {
            self.out.extend(
                self.scheme
                    .switches()
                    .iter()
                    .filter(|(_, target)| *target == set)
                    .take(1)
                    .flat_map(|(sequence, _)| *sequence),
            );
        }
    }

    pub fn put(&mut self, point: u32) -> bool {
        let (set, code) = match (self.scheme, point, self.scheme.charset().code_for(point)) {
            (Escaped::Jis | Escaped::Japanese, 0xa5, _) => (Set::Roman, b'\\'.into()),
            (Escaped::Jis, 0x203e, _) => (Set::Roman, b'~'.into()),
            (_, _, Some(code @ ..0x80)) => (Set::Ascii, code),
            (_, _, Some(code @ 0xa100..0x1_0000)) => (Set::Pairs, code),
            (Escaped::Jis, _, Some(code)) => (if code > 0xffff { Set::SupplementaryPairs } else { Set::Kana }, code),
            _ => return false,
        };
        self.switch_to(set);
        let [.., high, low] = (code & !HIGH_BITS).to_be_bytes();
        self.out.extend(matches!(set, Set::Pairs | Set::SupplementaryPairs).then_some(high));
        self.out.extend(std::iter::repeat_n(
            low,
            if self.scheme == Escaped::Hz && point == u32::from(b'~') { 2 } else { 1 },
        ));
        true
    }

    pub fn finish(mut self) {
        self.switch_to(Set::Ascii);
    }
}
