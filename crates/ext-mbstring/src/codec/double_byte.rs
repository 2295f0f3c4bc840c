//! East Asian encodings whose first byte gives a character's length.
//!
//! The library has the web's versions. `cargo xtask charsets` records in `charsets/` where PHP's differ. A character's
//! *code* is its bytes as a big-endian number, and its *text* is code points joined by commas. Numbers are hexadecimal,
//! and `-` is nothing.
//!
//! - `lengths DIGITS`: how long a character is, for each first byte from 0x80 on.
//! - `read CODE TEXT…`: what this code and those after it read as.
//! - `write TEXT CODE`: for a text that is not written as the lowest code that reads as it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use encoding_rs::Encoding;
use foldhash::HashMap;

use super::BAD;

/// From here on, a number stands for a text of several code points.
const FIRST_SEQUENCE: u32 = 0x20_0000;

pub(crate) struct Charset {
    library: Option<&'static Encoding>,
    differences: &'static str,
    tables: OnceLock<Tables>,
}

#[derive(Default)]
struct Tables {
    points: HashMap<u32, u32>,
    codes: HashMap<u32, u32>,
    sequences: Vec<Vec<u32>>,
}

macro_rules! charsets {
    ($($name:ident: $file:literal, $library:expr;)*) => {$(
        pub(crate) static $name: Charset = Charset {
            library: $library,
            differences: include_str!(concat!("../../charsets/", $file, ".txt")),
            tables: OnceLock::new(),
        };
    )*};
}

charsets! {
    EUC_JP: "EUC-JP", Some(encoding_rs::EUC_JP);
    EUC_JP_WINDOWS: "eucJP-win", Some(encoding_rs::EUC_JP);
    EUC_JP_2004: "EUC-JP-2004", Some(encoding_rs::EUC_JP);
    CP51932: "CP51932", Some(encoding_rs::EUC_JP);
    SHIFT_JIS: "SJIS", Some(encoding_rs::SHIFT_JIS);
    SHIFT_JIS_WINDOWS: "SJIS-win", Some(encoding_rs::SHIFT_JIS);
    CP932: "CP932", Some(encoding_rs::SHIFT_JIS);
    SHIFT_JIS_2004: "SJIS-2004", Some(encoding_rs::SHIFT_JIS);
    SHIFT_JIS_MAC: "SJIS-mac", Some(encoding_rs::SHIFT_JIS);
    DOCOMO: "SJIS-DOCOMO", Some(encoding_rs::SHIFT_JIS);
    KDDI: "SJIS-KDDI", Some(encoding_rs::SHIFT_JIS);
    SOFTBANK: "SJIS-SOFTBANK", Some(encoding_rs::SHIFT_JIS);
    EUC_CN: "EUC-CN", Some(encoding_rs::GBK);
    CP936: "CP936", Some(encoding_rs::GBK);
    BIG5: "BIG-5", Some(encoding_rs::BIG5);
    CP950: "CP950", Some(encoding_rs::BIG5);
    EUC_KR: "EUC-KR", Some(encoding_rs::EUC_KR);
    UHC: "UHC", Some(encoding_rs::EUC_KR);
    EUC_TW: "EUC-TW", None;
}

fn code_of(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte))
}

fn append_code(code: u32, out: &mut Vec<u8>) {
    out.extend_from_slice(&code.to_be_bytes()[(code.leading_zeros() as usize / 8).min(3)..]);
}

fn look_up(library: &'static Encoding, bytes: &[u8]) -> u32 {
    let (mut units, mut decoder) = ([0; 4], library.new_decoder_without_bom_handling());
    let (result, _, written) = decoder.decode_to_utf16_without_replacement(bytes, &mut units, true);
    let mut points = super::wide::join_surrogates(units[..written].iter().copied());
    points.next().filter(|_| result == encoding_rs::DecoderResult::InputEmpty && points.next().is_none()).unwrap_or(BAD)
}

fn number(digits: &str) -> u32 {
    u32::from_str_radix(digits, 16).unwrap_or(BAD)
}

impl Tables {
    fn number_for(&mut self, text: &str) -> u32 {
        if !text.contains(',') {
            return number(text);
        }
        let sequence: Vec<_> = text.split(',').map(number).collect();
        let index = self.sequences.iter().position(|known| *known == sequence).unwrap_or(self.sequences.len());
        self.sequences.extend((index == self.sequences.len()).then_some(sequence));
        FIRST_SEQUENCE + index as u32
    }
}

impl Charset {
    pub fn width(&self, first: u8) -> usize {
        first
            .checked_sub(0x80)
            .map_or(1, |index| usize::from(self.differences.as_bytes()["lengths ".len() + usize::from(index)] - b'0'))
    }

    fn build_tables(&self) -> Tables {
        let (mut tables, mut points, mut bytes) =
            (Tables::default(), BTreeMap::from_iter((0..0x80).map(|code| (code, code))), Vec::new());
        if let Some(library) = self.library {
            let supplementary = if library == encoding_rs::EUC_JP { 0x8f_a1a1..0x90_0000 } else { 0..0 };
            for code in (0x80..0x100).chain(0x8100..0x1_0000).chain(supplementary) {
                bytes.clear();
                append_code(code, &mut bytes);
                points.extend(Some((code, look_up(library, &bytes))).filter(|(_, point)| *point != BAD));
            }
        }
        let lines = |kind| self.differences.lines().filter_map(move |line| line.strip_prefix(kind)?.split_once(' '));
        for (first, texts) in lines("read ") {
            points.extend((number(first)..).zip(texts.split(' ').map(|text| tables.number_for(text))));
        }
        tables.codes = points.iter().rev().map(|(code, point)| (*point, *code)).collect();
        for (text, code) in lines("write ") {
            let point = tables.number_for(text);
            tables.codes.insert(point, number(code));
        }
        Tables { points: points.into_iter().collect(), ..tables }
    }

    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| self.build_tables())
    }

    pub fn point_of(&self, code: u32) -> u32 {
        self.tables().points.get(&code).copied().unwrap_or(BAD)
    }

    pub fn code_for(&self, point: u32) -> Option<u32> {
        self.tables().codes.get(&point).copied().filter(|&code| code != BAD)
    }

    pub fn decode(&self, mut bytes: &[u8]) -> Vec<u32> {
        let (mut points, sequences) = (Vec::with_capacity(bytes.len()), &self.tables().sequences);
        while let Some(&first) = bytes.first() {
            // Only a plane's number can follow the first byte of a four-byte code.
            let length = if self.width(first) == 4 && !matches!(bytes.get(1), Some(0xa1 | 0xa2 | 0xae)) {
                2
            } else {
                self.width(first)
            };
            let character;
            (character, bytes) = bytes.split_at(length.min(bytes.len()));
            let point = self.point_of(code_of(character));
            match sequences.get(point.wrapping_sub(FIRST_SEQUENCE) as usize) {
                Some(sequence) => points.extend(sequence),
                None => points.push(point),
            }
        }
        points
    }

    /// Replaces each run of code points that has one code by the number that stands for it.
    pub fn compose(&self, mut points: &[u32]) -> Vec<u32> {
        let mut composed = Vec::with_capacity(points.len());
        while let Some(&first) = points.first() {
            let numbered = self.tables().sequences.iter().zip(FIRST_SEQUENCE..);
            let runs = numbered.filter(|(sequence, number)| {
                sequence[0] == first && points.starts_with(sequence) && self.code_for(*number).is_some()
            });
            let (length, point) = runs
                .map(|(sequence, number)| (sequence.len(), number))
                .max()
                .unwrap_or((1, if first < FIRST_SEQUENCE { first } else { BAD }));
            composed.push(point);
            points = &points[length..];
        }
        composed
    }

    pub fn put(&self, point: u32, out: &mut Vec<u8>) -> bool {
        self.code_for(point).map(|code| append_code(code, out)).is_some()
    }
}

pub(super) fn decode_gb18030(mut bytes: &[u8]) -> Vec<u32> {
    let mut points = Vec::new();
    while !bytes.is_empty() {
        let length = match bytes {
            [0x81..=0xfe, b'0'..=b'9', ..] => 4,
            [0x81..=0xfe, ..] => 2,
            _ => 1,
        };
        let character;
        (character, bytes) = bytes.split_at(length.min(bytes.len()));
        points.push(if character == [0x80] { BAD } else { look_up(encoding_rs::GB18030, character) });
    }
    points
}

pub(super) fn put_gb18030(point: u32, out: &mut Vec<u8>) -> bool {
    let text = char::from_u32(point).map(String::from).unwrap_or_default();
    let (bytes, _, is_unmappable) = encoding_rs::GB18030.encode(&text);
    (!is_unmappable && !text.is_empty()).then(|| out.extend_from_slice(&bytes)).is_some()
}
