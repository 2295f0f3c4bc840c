//! East Asian encodings whose first byte gives a character's length.
//!
//! The library has the web's versions, which are supersets. Each charset here says where PHP's differs. A character's
//! *code* is its bytes as a big-endian number.

use std::sync::OnceLock;

use encoding_rs::Encoding;
use foldhash::HashMap;

use super::BAD;

pub(crate) struct Charset {
    library: &'static Encoding,
    pub width: fn(u8) -> usize,
    /// Takes a code, and the library's code point for it or `BAD`.
    correct: fn(u32, u32) -> u32,
    /// Code points that are written with a code other than the lowest that reads as them.
    written_as: &'static [(u32, u32)],
    tables: OnceLock<Tables>,
}

struct Tables {
    points: HashMap<u32, u32>,
    codes: HashMap<u32, u32>,
}

const fn charset(
    library: &'static Encoding,
    width: fn(u8) -> usize,
    correct: fn(u32, u32) -> u32,
    written_as: &'static [(u32, u32)],
) -> Charset {
    Charset { library, width, correct, written_as, tables: OnceLock::new() }
}

fn shift_jis_width(first: u8) -> usize {
    if matches!(first, 0x81..=0x9f | 0xe0..=0xfc) { 2 } else { 1 }
}

fn euc_jp_width(first: u8) -> usize {
    if first == 0x8f { 3 } else { euc_width(first) + usize::from(first == 0x8e) }
}

fn euc_width(first: u8) -> usize {
    if matches!(first, 0xa1..=0xfe) { 2 } else { 1 }
}

fn windows_width(first: u8) -> usize {
    if matches!(first, 0x81..=0xfe) { 2 } else { 1 }
}

/// Where Microsoft's reading of JIS X 0208 differs from the standard's.
fn as_in_jis(point: u32) -> u32 {
    match point {
        0xff5e => 0x301c,
        0x2225 => 0x2016,
        0xff0d => 0x2212,
        0xffe0 => 0xa2,
        0xffe1 => 0xa3,
        0xffe2 => 0xac,
        _ => point,
    }
}

fn is_euc(code: u32) -> bool {
    code >= 0xa100 && code & 0xff >= 0xa1
}

fn is_private(point: u32) -> bool {
    (0xe000..0xf900).contains(&point)
}

/// The position of a code among rows of 94 cells, counted from this first byte.
fn cell_number(code: u32, first_row: u32) -> u32 {
    ((code >> 8 & 0xff) - first_row) * 94 + (code & 0xff) - 0xa1
}

const SHIFT_JIS_LOOKALIKES: &[(u32, u32)] = &[
    (0xa2, 0x8191),
    (0xa3, 0x8192),
    (0xac, 0x81ca),
    (0xaf, 0x8150),
    (0x2016, 0x8161),
    (0x2212, 0x817c),
    (0x301c, 0x8160),
    (0x2225, 0x8161),
    (0xff0d, 0x817c),
    (0xffe0, 0x8191),
    (0xffe1, 0x8192),
    (0xffe2, 0x81ca),
    (0xff5e, 0x8160),
    (0xa5, 0x818f),
    (0x203e, 0x8150),
];
const CP932_LOOKALIKES: &[(u32, u32)] = &[
    (0xa2, 0x8191),
    (0xa3, 0x8192),
    (0xac, 0x81ca),
    (0xaf, 0x8150),
    (0x2016, 0x8161),
    (0x2212, 0x817c),
    (0x301c, 0x8160),
    (0xa5, 0x5c),
    (0x203e, 0x7e),
];
const EUC_JP_LOOKALIKES: &[(u32, u32)] = &[
    (0xa2, 0xa1f1),
    (0xa3, 0xa1f2),
    (0xac, 0xa2cc),
    (0x2016, 0xa1c2),
    (0x2212, 0xa1dd),
    (0x301c, 0xa1c1),
    (0x203e, 0xa1b1),
    (0x2225, 0xa1c2),
    (0xff0d, 0xa1dd),
    (0xffe0, 0xa1f1),
    (0xffe1, 0xa1f2),
    (0xffe2, 0xa2cc),
    (0xff5e, 0xa1c1),
    (0xa5, 0xa1ef),
];

pub(crate) static SHIFT_JIS: Charset = charset(
    encoding_rs::SHIFT_JIS,
    shift_jis_width,
    |code, point| match code {
        0x80 | 0x8700..0x8800 | 0xeb00.. => BAD,
        _ => as_in_jis(point),
    },
    SHIFT_JIS_LOOKALIKES,
);
pub(crate) static CP932: Charset = charset(
    encoding_rs::SHIFT_JIS,
    shift_jis_width,
    |code, point| if code == 0x80 { BAD } else { point },
    CP932_LOOKALIKES,
);
pub(crate) static SHIFT_JIS_WINDOWS: Charset = charset(
    encoding_rs::SHIFT_JIS,
    shift_jis_width,
    |code, point| if code == 0x80 { BAD } else { point },
    SHIFT_JIS_LOOKALIKES,
);
pub(crate) static EUC_JP: Charset = charset(
    encoding_rs::EUC_JP,
    euc_jp_width,
    |code, point| match code {
        0xad00..0xae00 | 0xf500..0x1_0000 => BAD,
        0x8f_a2b7 => 0x7e,
        _ => as_in_jis(point),
    },
    EUC_JP_LOOKALIKES,
);
pub(crate) static EUC_JP_WINDOWS: Charset = charset(
    encoding_rs::EUC_JP,
    euc_jp_width,
    |code, point| match code {
        0xf5a1..0xff00 if is_euc(code) => 0xe000 + cell_number(code, 0xf5),
        0x8f_f5a1.. if is_euc(code) => 0xe3ac + cell_number(code, 0xf5),
        0x8f_a2c3 => 0xffe4,
        _ => point,
    },
    EUC_JP_LOOKALIKES,
);
pub(crate) static CP51932: Charset = charset(
    encoding_rs::EUC_JP,
    |first| if first == 0x8f { 1 } else { euc_jp_width(first) },
    |_, point| point,
    EUC_JP_LOOKALIKES,
);
pub(crate) static EUC_CN: Charset = charset(
    encoding_rs::GBK,
    euc_width,
    |code, point| match code {
        0xa1a4 => 0x30fb,
        0xa1aa => 0x2015,
        0xa2a1..=0xa2aa | 0xa2e3 | 0xa6d9..=0xa6fe | 0xa8bb..=0xa8c0 => BAD,
        _ if is_euc(code) && !is_private(point) && code < 0xf800 => point,
        _ => BAD,
    },
    &[],
);
pub(crate) static CP936: Charset = charset(encoding_rs::GBK, windows_width, |_, point| point, &[(0x20ac, 0x80)]);
pub(crate) static BIG5: Charset = charset(
    encoding_rs::BIG5,
    windows_width,
    |code, point| match code {
        0xa140..=0xa3bf | 0xa440..=0xc67e | 0xc940..=0xf9d5 => point,
        _ => BAD,
    },
    &[(0x5341, 0xa451), (0x5345, 0xa4ca)],
);
pub(crate) static CP950: Charset = charset(
    encoding_rs::BIG5,
    windows_width,
    |code, point| match code {
        0xf9fe => 0x2593,
        0xa140..=0xa3bf | 0xa3e1 | 0xa440..=0xc67e | 0xc940..=0xf9fd => point,
        _ => BAD,
    },
    &[(0x5341, 0xa451), (0x5345, 0xa4ca)],
);
pub(crate) static EUC_KR: Charset =
    charset(encoding_rs::EUC_KR, euc_width, |code, point| if is_euc(code) { point } else { BAD }, &[]);
pub(crate) static UHC: Charset = charset(encoding_rs::EUC_KR, windows_width, |_, point| point, &[]);

fn code_of(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte))
}

fn bytes_of(code: u32) -> impl Iterator<Item = u8> {
    code.to_be_bytes().into_iter().skip((code.leading_zeros() as usize / 8).min(3))
}

fn look_up(library: &'static Encoding, bytes: &[u8]) -> u32 {
    let text = library.decode_without_bom_handling_and_without_replacement(bytes).unwrap_or_default();
    text.parse::<char>().map_or(BAD, u32::from)
}

impl Charset {
    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| {
            let codes_after = |first: u32| match (self.width)(first as u8) {
                1 => first..first + 1,
                2 => first << 8 | 0x40..first << 8 | 0xff,
                _ => first << 16 | 0xa1a1..first << 16 | 0xfeff,
            };
            let mut codes: Vec<_> =
                (0x80..0x100).flat_map(codes_after).filter(|code| matches!(code & 0xff, 0x40..0xff)).collect();
            // Windows has these rows of Shift JIS twice, and writes the later ones.
            codes.sort_by_key(|&code| {
                (self.library == encoding_rs::SHIFT_JIS && (0xed00..0xef00).contains(&code), code)
            });
            let mut tables = Tables { points: HashMap::default(), codes: self.written_as.iter().copied().collect() };
            for code in codes {
                let point = (self.correct)(code, look_up(self.library, &bytes_of(code).collect::<Vec<_>>()));
                if point != BAD {
                    tables.points.insert(code, point);
                    tables.codes.entry(point).or_insert(code);
                }
            }
            tables
        })
    }

    pub fn point_of(&self, code: u32) -> u32 {
        if code < 0x80 { code } else { self.tables().points.get(&code).copied().unwrap_or(BAD) }
    }

    pub fn code_for(&self, point: u32) -> Option<u32> {
        if point < 0x80 { Some(point) } else { self.tables().codes.get(&point).copied() }
    }

    pub fn decode(&self, mut bytes: &[u8]) -> Vec<u32> {
        let mut points = Vec::with_capacity(bytes.len());
        while let Some(&first) = bytes.first() {
            let character;
            (character, bytes) = bytes.split_at((self.width)(first).min(bytes.len()));
            points.push(self.point_of(code_of(character)));
        }
        points
    }

    pub fn put(&self, point: u32, out: &mut Vec<u8>) -> bool {
        self.code_for(point).map(|code| out.extend(bytes_of(code))).is_some()
    }
}

pub(super) fn decode_gb18030(mut bytes: &[u8]) -> Vec<u32> {
    let mut points = Vec::new();
    while let Some(&first) = bytes.first() {
        let length = if windows_width(first) == 2 && bytes.get(1).is_some_and(u8::is_ascii_digit) {
            4
        } else {
            windows_width(first)
        };
        let character;
        (character, bytes) = bytes.split_at(length.min(bytes.len()));
        points.push(if first == 0x80 { BAD } else { look_up(encoding_rs::GB18030, character) });
    }
    points
}

pub(super) fn put_gb18030(point: u32, out: &mut Vec<u8>) -> bool {
    let text = char::from_u32(point).map(String::from).unwrap_or_default();
    let (bytes, _, is_unmappable) = encoding_rs::GB18030.encode(&text);
    (!is_unmappable && !text.is_empty()).then(|| out.extend_from_slice(&bytes)).is_some()
}
