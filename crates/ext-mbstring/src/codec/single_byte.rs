//! Encodings of one byte a character, whose lower half is ASCII.

use super::BAD;

#[derive(Clone, Copy)]
pub(crate) enum Page {
    Ascii,
    Latin1,
    Library(&'static encoding_rs::Encoding),
    /// Starts with the C1 controls.
    Iso(&'static encoding_rs::Encoding),
    /// Has gaps where the library has C1 controls.
    Windows(&'static encoding_rs::Encoding),
    Ukrainian,
    Armenian,
    Dos850,
}

/// From byte 0xA0 up to the letters.
const ARMENIAN_SIGNS: [u32; 18] = [
    0xa0, BAD, 0x587, 0x589, 0x29, 0x28, 0xbb, 0xab, 0x2014, 0x2e, 0x55d, 0x2c, 0x2d, 0x58a, 0x2026, 0x55c, 0x55b,
    0x55e,
];

fn look_up(encoding: &'static encoding_rs::Encoding, byte: u8) -> u32 {
    let mut unit = [0; 2];
    let (_, _, written) =
        encoding.new_decoder_without_bom_handling().decode_to_utf16_without_replacement(&[byte], &mut unit, true);
    if written == 1 { unit[0].into() } else { BAD }
}

impl Page {
    fn point_of(self, byte: u8) -> u32 {
        match (self, byte) {
            (_, ..0x80) | (Self::Latin1, _) | (Self::Iso(_) | Self::Armenian, ..0xa0) => byte.into(),
            (Self::Ascii, _) | (Self::Armenian, 0xff) => BAD,
            (Self::Library(encoding) | Self::Iso(encoding), _) => look_up(encoding, byte),
            (Self::Windows(encoding), _) => Some(look_up(encoding, byte)).filter(|&point| point >= 0xa0).unwrap_or(BAD),
            // The library has Belarusian letters here.
            (Self::Ukrainian, 0xae | 0xbe) => look_up(encoding_rs::KOI8_R, byte),
            (Self::Ukrainian, _) => look_up(encoding_rs::KOI8_U, byte),
            (Self::Armenian, ..0xb2) => ARMENIAN_SIGNS[usize::from(byte - 0xa0)],
            (Self::Armenian, 0xfe) => 0x55a,
            (Self::Armenian, _) => 0x531 + u32::from(byte - 0xb2) / 2 + 0x30 * u32::from(byte & 1),
            (Self::Dos850, _) => oem_cp::code_table::DECODING_TABLE_CP850[usize::from(byte - 0x80)].into(),
        }
    }

    pub fn upper_half(self) -> [u32; 128] {
        std::array::from_fn(|index| self.point_of(index as u8 | 0x80))
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<u32> {
        let upper = (bytes.len() > 128).then(|| self.upper_half());
        bytes
            .iter()
            .map(|&byte| {
                upper
                    .as_ref()
                    .filter(|_| byte >= 0x80)
                    .map_or_else(|| self.point_of(byte), |upper| upper[usize::from(byte - 0x80)])
            })
            .collect()
    }
}
