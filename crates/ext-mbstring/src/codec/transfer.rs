//! Ways of writing bytes as text, which PHP counts among its encodings.

use opline_ext_string::{base64_decode, base64_encode, html4_entity_name, html4_entity_point, quoted_printable_decode};

/// How many bytes fill a line of Base64.
const BASE64_LINE: usize = 57;
const QUOTED_LINE: usize = 72;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transfer {
    Base64,
    Uuencode,
    Html,
    QuotedPrintable,
}

fn decode_html(mut bytes: &[u8]) -> Vec<u32> {
    let mut points = Vec::new();
    while let Some(&byte) = bytes.split_off_first() {
        let length = if byte == b'&' {
            bytes.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'#').count()
        } else {
            0
        };
        let name = str::from_utf8(&bytes[..length]).ok().filter(|_| length > 0 && bytes.get(length) == Some(&b';'));
        let point = name.and_then(|name| match name.as_bytes() {
            [b'#', b'x' | b'X', ..] => u32::from_str_radix(&name[2..], 16).ok(),
            [b'#', ..] => name[1..].parse().ok(),
            name => html4_entity_point(name),
        });
        let point = point.filter(|&point| point < 0x11_0000).inspect(|_| bytes = &bytes[length + 1..]);
        points.push(point.unwrap_or(byte.into()));
    }
    points
}

fn decode_base64(text: &[u8]) -> Vec<u32> {
    let is_foreign = |byte: &u8| !byte.is_ascii_alphanumeric() && !byte.is_ascii_whitespace() && !b"+/=".contains(byte);
    let bytes = base64_decode(text, false).unwrap_or_default();
    bytes.into_iter().map(u32::from).chain(text.iter().filter(|byte| is_foreign(byte)).map(|_| super::BAD)).collect()
}

fn encode_quoted(bytes: &[u8]) -> Vec<u8> {
    let (mut out, mut column) = (Vec::new(), 0);
    for (position, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\n' if position > 0 && bytes[position - 1] == b'\r' => continue,
            b'\r' | b'\n' => out.extend(b"\r\n"),
            0 => out.push(0),
            _ => {
                if column >= QUOTED_LINE {
                    out.extend(b"=\r\n");
                    column = 0;
                }
                let piece = if byte >= 0x80 || byte == b'=' { format!("={byte:02X}").into() } else { vec![byte] };
                column += piece.len();
                out.extend(piece);
                continue;
            }
        }
        column = 0;
    }
    out
}

impl Transfer {
    pub fn deprecation(self) -> &'static str {
        match self {
            Self::Base64 => "Handling Base64 via mbstring is deprecated; use base64_encode/base64_decode instead",
            Self::Uuencode => {
                "Handling Uuencode via mbstring is deprecated; use convert_uuencode/convert_uudecode instead"
            }
            Self::Html => {
                "Handling HTML entities via mbstring is deprecated; use htmlspecialchars, htmlentities, or mb_encode_numericentity/mb_decode_numericentity instead"
            }
            Self::QuotedPrintable => {
                "Handling QPrint via mbstring is deprecated; use quoted_printable_encode/quoted_printable_decode instead"
            }
        }
    }

    pub fn decode(self, text: &[u8]) -> Vec<u32> {
        let bytes = match self {
            Self::Html => return decode_html(text),
            Self::Base64 => return decode_base64(text),
            Self::QuotedPrintable => quoted_printable_decode(text),
            Self::Uuencode => {
                let lines = text.split(|&byte| byte == b'\n').skip_while(|line| !line.starts_with(b"begin ")).skip(1);
                let decode_line = |line: &[u8]| {
                    let digits: Vec<_> = line.iter().map(|digit| u32::from(digit.wrapping_sub(b' ') & 63)).collect();
                    let groups = digits
                        .get(1..)
                        .unwrap_or_default()
                        .chunks_exact(4)
                        .map(|group| group.iter().fold(0, |bits, digit| bits << 6 | digit));
                    groups
                        .flat_map(|bits| bits.to_be_bytes().into_iter().skip(1))
                        .take(digits.first().map_or(0, |&length| length as usize))
                        .collect::<Vec<_>>()
                };
                lines.flat_map(decode_line).collect()
            }
        };
        bytes.into_iter().map(u32::from).collect()
    }

    pub fn encode(self, points: &[u32]) -> Vec<u8> {
        let bytes: Vec<_> = points.iter().map(|&point| point as u8).collect();
        let entity = |&point: &u32| match point {
            ..0x80 => vec![point as u8],
            _ => html4_entity_name(point).map_or_else(|| format!("&#{point};"), |name| format!("&{name};")).into(),
        };
        match self {
            Self::Html => points.iter().flat_map(entity).collect(),
            Self::Base64 => bytes.chunks(BASE64_LINE).map(base64_encode).collect::<Vec<_>>().join(&b"\r\n"[..]),
            Self::QuotedPrintable => encode_quoted(&bytes),
            Self::Uuencode if bytes.is_empty() => bytes,
            Self::Uuencode => {
                let body = opline_ext_string::convert_uuencode(&bytes);
                [b"begin 0644 filename\n", body.strip_suffix(b"`\n").unwrap_or(&body)].concat()
            }
        }
    }
}
