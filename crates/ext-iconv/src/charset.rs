//! Encodings, by name.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, EncoderResult, Encoding};
use oem_cp::code_table::{DECODING_TABLE_CP_MAP, ENCODING_TABLE_CP_MAP};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy)]
pub enum Charset {
    /// Each byte is the code point with its number, up to this one.
    Direct(u8),
    /// UTF-16 or UTF-32, or with `is_fixed`, UCS-2. With no byte order, a mark decides, and the default is big.
    Wide {
        width: usize,
        is_big: Option<bool>,
        is_fixed: bool,
    },
    Dos(u16),
    Web(&'static Encoding),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    Illegal,
    Incomplete,
}

/// What `//IGNORE` and `//TRANSLIT` ask for.
#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    pub ignores: bool,
    pub transliterates: bool,
}

impl Tolerance {
    pub fn of(name: &[u8]) -> Self {
        let has =
            |suffix: &[u8]| name.split(|&byte| byte == b'/').skip(1).any(|part| part.eq_ignore_ascii_case(suffix));
        Self { ignores: has(b"IGNORE"), transliterates: has(b"TRANSLIT") }
    }

    fn allow(self, problem: Problem) -> Result<(), Problem> {
        if self.ignores && problem == Problem::Illegal { Ok(()) } else { Err(problem) }
    }
}

/// An ASCII likeness of a Latin letter or a symbol. Common accents go before their letter.
fn likeness(letter: char) -> Option<String> {
    if matches!(letter, '\u{370}'..'\u{1e00}' | '\u{1f00}'..'\u{2000}' | '\u{2e80}'..'\u{fb00}' | '\u{10000}'..) {
        return None;
    }
    let accent = letter.nfd().nth(1).and_then(|mark| {
        "\u{300}\u{301}\u{302}\u{303}\u{308}".chars().zip("`'^~\"".chars()).find(|pair| pair.0 == mark)
    });
    Some(accent.map(|pair| pair.1).into_iter().chain(deunicode::deunicode_char(letter)?.trim_end().chars()).collect())
}

impl Charset {
    pub const UTF_8: Self = Self::Web(encoding_rs::UTF_8);

    pub fn named(name: &[u8]) -> Option<Self> {
        let name = str::from_utf8(name.split(|&byte| byte == b'/').next()?).ok()?.to_ascii_uppercase();
        let (stem, is_big) = match name
            .strip_suffix("BE")
            .map(|stem| (stem, true))
            .or(name.strip_suffix("LE").map(|stem| (stem, false)))
        {
            Some((stem, is_big)) => (stem, Some(is_big)),
            None => (&*name, None),
        };
        let label = match stem {
            "" => "UTF-8",
            "ASCII" | "US-ASCII" | "ANSI_X3.4-1968" | "US" => return Some(Self::Direct(0x7f)),
            "ISO-8859-1" | "ISO8859-1" | "ISO_8859-1" | "LATIN1" | "L1" | "CP819" => return Some(Self::Direct(0xff)),
            "UTF-16" | "UTF-32" | "UCS-2" | "UCS-4" => {
                let width = if matches!(stem, "UTF-16" | "UCS-2") { 2 } else { 4 };
                return Some(Self::Wide { width, is_big, is_fixed: stem.starts_with("UCS") });
            }
            "CP932" => "Shift_JIS",
            "CP936" | "EUC-CN" => "GBK",
            "CP949" | "UHC" => "EUC-KR",
            "CP950" | "BIG-5" => "Big5",
            "CP874" => "windows-874",
            "EUCJP" => "EUC-JP",
            "MACROMAN" => "macintosh",
            "MACCYRILLIC" => "x-mac-cyrillic",
            "LATIN-9" => "ISO-8859-15",
            _ => &name,
        };
        let page = name.strip_prefix("CP").or(name.strip_prefix("IBM")).and_then(|page| page.parse().ok());
        Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self::Web)
            .or(page.filter(|page| DECODING_TABLE_CP_MAP.get(page).is_some()).map(Self::Dos))
    }

    /// The name of the encoding that a browser takes a label for.
    pub fn for_web_label(label: &[u8]) -> Option<&'static str> {
        Encoding::for_label_no_replacement(label).map(|encoding| encoding.output_encoding().name())
    }

    pub fn decode(self, bytes: &[u8], tolerance: Tolerance) -> Result<Cow<'_, str>, Problem> {
        let is_utf8 = matches!(self, Self::Web(encoding) if encoding == encoding_rs::UTF_8);
        if is_utf8 && let Ok(text) = str::from_utf8(bytes) {
            return Ok(text.into());
        }
        let mut text = String::with_capacity(bytes.len());
        let mut push = |letter: Option<char>| {
            letter.map_or_else(
                || tolerance.allow(Problem::Illegal),
                |letter| {
                    text.push(letter);
                    Ok(())
                },
            )
        };
        match self {
            Self::Direct(last) => bytes.iter().try_for_each(|&byte| push((byte <= last).then_some(byte.into())))?,
            Self::Dos(page) => bytes.iter().try_for_each(|&byte| {
                push(DECODING_TABLE_CP_MAP.get(&page).and_then(|table| table.decode_char_checked(byte)))
            })?,
            Self::Wide { width, is_big, .. } => {
                let mark = [0xff, 0xfe, 0, 0];
                let is_marked_little = is_big.is_none() && bytes.starts_with(&mark[..width]);
                let unit = |chunk: &[u8]| match is_big.unwrap_or(!is_marked_little) {
                    true => chunk.iter().fold(0, |unit, &byte| unit << 8 | u32::from(byte)),
                    false => chunk.iter().rfold(0, |unit, &byte| unit << 8 | u32::from(byte)),
                };
                let mut units = bytes.chunks_exact(width).map(unit).peekable();
                units.next_if(|&first| is_big.is_none() && first == 0xfeff);
                match width {
                    2 => char::decode_utf16(units.map(|unit| unit as u16)).try_for_each(|letter| push(letter.ok()))?,
                    _ => units.try_for_each(|unit| push(char::from_u32(unit)))?,
                }
                if !bytes.len().is_multiple_of(width) {
                    return Err(Problem::Incomplete);
                }
            }
            Self::Web(encoding) => {
                let (mut decoder, mut rest) = (encoding.new_decoder_without_bom_handling(), bytes);
                text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                while let (DecoderResult::Malformed(..), read) =
                    decoder.decode_to_string_without_replacement(rest, &mut text, false)
                {
                    tolerance.allow(Problem::Illegal)?;
                    rest = &rest[read..];
                }
                if decoder.decode_to_string_without_replacement(b"", &mut text, true).0 != DecoderResult::InputEmpty {
                    return Err(Problem::Incomplete);
                }
            }
        }
        Ok(text.into())
    }

    pub fn encode(self, text: &str, tolerance: Tolerance) -> Result<Vec<u8>, Problem> {
        self.encode_with(text, &mut |letter| match tolerance.transliterates.then(|| likeness(letter)).flatten() {
            Some(likeness) => Ok(likeness),
            None => tolerance.allow(Problem::Illegal).map(|()| String::new()),
        })
    }

    /// `substitute` gives ASCII text for a character that the encoding lacks.
    pub fn encode_with(
        self,
        text: &str,
        substitute: &mut dyn FnMut(char) -> Result<String, Problem>,
    ) -> Result<Vec<u8>, Problem> {
        let mut out = Vec::with_capacity(text.len());
        match self {
            Self::Web(encoding) if encoding == encoding_rs::UTF_8 => out.extend(text.bytes()),
            Self::Web(encoding) => {
                let (mut encoder, mut rest) = (encoding.new_encoder(), text);
                loop {
                    out.reserve(rest.len() + 16);
                    let (result, read) = encoder.encode_from_utf8_to_vec_without_replacement(rest, &mut out, true);
                    rest = &rest[read..];
                    match result {
                        EncoderResult::InputEmpty => break,
                        EncoderResult::OutputFull => {}
                        EncoderResult::Unmappable(letter) => out.extend(substitute(letter)?.bytes()),
                    }
                }
            }
            Self::Wide { width, is_big, is_fixed } => {
                let mut push = |unit: u32| match is_big {
                    Some(false) => out.extend(&unit.to_le_bytes()[..width]),
                    _ => out.extend(&unit.to_be_bytes()[4 - width..]),
                };
                let mark = (is_big.is_none() && !is_fixed && !text.is_empty()).then_some('\u{feff}');
                for letter in mark.into_iter().chain(text.chars()) {
                    match width {
                        4 => push(letter.into()),
                        _ if is_fixed && letter.len_utf16() > 1 => {
                            substitute(letter)?.bytes().for_each(|byte| push(byte.into()))
                        }
                        _ => letter.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| push(unit.into())),
                    }
                }
            }
            Self::Direct(_) | Self::Dos(_) => {
                for letter in text.chars() {
                    match self.byte_for(letter) {
                        Some(byte) => out.push(byte),
                        None => out.extend(substitute(letter)?.bytes()),
                    }
                }
            }
        }
        Ok(out)
    }

    fn byte_for(self, letter: char) -> Option<u8> {
        match self {
            Self::Dos(page) if !letter.is_ascii() => {
                oem_cp::encode_char_checked(letter, ENCODING_TABLE_CP_MAP.get(&page)?)
            }
            Self::Direct(last) => u8::try_from(letter).ok().filter(|&byte| byte <= last),
            _ => u8::try_from(letter).ok(),
        }
    }
}
