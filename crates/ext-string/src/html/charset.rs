//! The character sets that the HTML functions know.

use encoding_rs::Encoding;
use opline_runtime::{Engine, PhpResult, text};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Charset {
    Utf8,
    Latin1,
    SingleByte(&'static Encoding),
    Big5,
    Gb2312,
    ShiftJis,
    EucJp,
}

impl Charset {
    /// With no name, the settings decide.
    #[inline]
    pub(super) fn named(engine: &mut Engine, name: Option<&[u8]>) -> PhpResult<Self> {
        match name {
            Some(b"UTF-8") => Ok(Self::Utf8),
            Some(name @ [_, ..]) => Self::look_up(engine, name),
            _ => {
                match engine.changed_setting("internal_encoding").or_else(|| engine.changed_setting("default_charset"))
                {
                    Some(name) => Self::look_up(engine, &name),
                    None => Ok(Self::Utf8),
                }
            }
        }
    }

    fn look_up(engine: &mut Engine, name: &[u8]) -> PhpResult<Self> {
        let found = opline_runtime::with_lowercase(name, |name| {
            Some(match name {
                b"utf-8" | b"" => Self::Utf8,
                b"iso-8859-1" | b"iso8859-1" => Self::Latin1,
                b"iso-8859-15" | b"iso8859-15" => Self::SingleByte(encoding_rs::ISO_8859_15),
                b"iso-8859-5" | b"iso8859-5" => Self::SingleByte(encoding_rs::ISO_8859_5),
                b"cp1252" | b"windows-1252" | b"1252" => Self::SingleByte(encoding_rs::WINDOWS_1252),
                b"cp1251" | b"windows-1251" | b"win-1251" => Self::SingleByte(encoding_rs::WINDOWS_1251),
                b"cp866" | b"866" | b"ibm866" => Self::SingleByte(encoding_rs::IBM866),
                b"koi8-r" | b"koi8-ru" | b"koi8r" => Self::SingleByte(encoding_rs::KOI8_R),
                b"macroman" => Self::SingleByte(encoding_rs::MACINTOSH),
                b"big5" | b"950" | b"big5-hkscs" => Self::Big5,
                b"gb2312" | b"936" => Self::Gb2312,
                b"shift_jis" | b"sjis" | b"932" | b"sjis-win" | b"cp932" => Self::ShiftJis,
                b"eucjp" | b"euc-jp" | b"eucjp-win" => Self::EucJp,
                _ => return None,
            })
        });
        if found.is_none() {
            engine.function_warning(text!["Charset \"", name, "\" is not supported, assuming UTF-8"])?;
        }
        Ok(found.unwrap_or(Self::Utf8))
    }

    /// Whether its characters beyond ASCII have known code points.
    pub(super) fn maps_to_unicode(self) -> bool {
        matches!(self, Self::Utf8 | Self::Latin1 | Self::SingleByte(_))
    }

    /// The length of the character that starts the text, and its code point, unless it is malformed. One that has no
    /// known code point gives U+FFFD.
    pub(super) fn next(self, text: &[u8]) -> (usize, Option<u32>) {
        const UNKNOWN: Option<u32> = Some(0xfffd);
        match (self, text) {
            (_, [byte @ ..=0x7f, ..]) | (Self::Latin1, [byte, ..]) => (1, Some((*byte).into())),
            (Self::Utf8, _) => opline_scalar::next_utf8(text),
            (Self::SingleByte(encoding), _) => {
                (1, encoding.decode_without_bom_handling(&text[..1]).0.chars().next().map(u32::from))
            }
            (Self::Big5, [0x81..=0xfe, 0x40..=0x7e | 0xa1..=0xfe, ..])
            | (Self::Gb2312, [0xa1..=0xfe, 0xa1..=0xfe, ..])
            | (Self::ShiftJis, [0x81..=0x9f | 0xe0..=0xfc, 0x40..=0x7e | 0x80..=0xfc, ..])
            | (Self::EucJp, [0x8e | 0xa1..=0xfe, 0xa1..=0xfe, ..]) => (2, UNKNOWN),
            (Self::EucJp, [0x8f, 0xa1..=0xfe, 0xa1..=0xfe, ..]) => (3, UNKNOWN),
            (Self::Big5, [0x80 | 0xff, ..])
            | (Self::ShiftJis, [0xa1..=0xdf, ..])
            | (Self::Gb2312 | Self::EucJp, [0x80..=0x8d | 0x90..=0x9f, ..]) => (1, UNKNOWN),
            (Self::EucJp, [0x8e | 0x8f | 0xa1..=0xfe, 0xa0 | 0xff, ..])
            | (Self::Gb2312, [0xa1..=0xfe, 0x8e | 0x8f | 0xa0 | 0xff, ..]) => (2, None),
            _ => (1, None),
        }
    }

    /// Appends a character, and tells whether this set has it.
    pub(super) fn write(self, out: &mut Vec<u8>, code: u32) -> bool {
        let Some(character) = char::from_u32(code) else { return false };
        let mut buffer = [0; 4];
        let utf8 = character.encode_utf8(&mut buffer);
        match (self, code) {
            (Self::Utf8, _) => out.extend_from_slice(utf8.as_bytes()),
            (Self::Latin1, ..0x100) | (Self::SingleByte(_), ..0x80) => out.push(code as u8),
            (Self::SingleByte(encoding), _) => match encoding.encode(utf8) {
                (bytes, _, false) => out.extend_from_slice(&bytes),
                _ => return false,
            },
            (Self::ShiftJis | Self::EucJp, 0x5c) => return false,
            (_, 0x20..=0x7f) if code != 0x7e => out.push(code as u8),
            _ => return false,
        }
        true
    }
}
