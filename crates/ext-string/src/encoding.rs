//! Bytes as text: hexadecimal, base64, quoted-printable and uuencoding.

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use opline_runtime::{Engine, PhpResult, Str};

pub fn bin2hex(string: &[u8]) -> Str {
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
    Str::build(string.len() * 2, |out| {
        out.as_chunks_mut()
            .0
            .iter_mut()
            .zip(string)
            .for_each(|(pair, byte)| *pair = [digit(byte >> 4), digit(byte & 15)]);
    })
}

#[inline]
pub(crate) fn hex_pair(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

/// A marker, then the byte in capital hexadecimal.
#[inline]
pub(crate) fn marked_hex(marker: u8, byte: u8) -> [u8; 3] {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    [marker, DIGITS[byte as usize >> 4], DIGITS[byte as usize & 15]]
}

pub(crate) fn hex2bin(engine: &mut Engine, string: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    let (pairs, []) = string.as_chunks() else {
        return engine.function_warning("Hexadecimal input string must have an even length").map(|()| None);
    };
    let bytes: Option<Vec<u8>> = pairs.iter().map(|&[high, low]| hex_pair(high, low)).collect();
    if bytes.is_none() {
        engine.function_warning("Input string must be hexadecimal string")?;
    }
    Ok(bytes)
}

static BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn base64_encode(string: &[u8]) -> Str {
    Str::build(string.len().div_ceil(3) * 4, |out| _ = BASE64.encode_slice(string, out).expect("the length is exact"))
}

pub fn base64_decode(string: &[u8], strict: bool) -> Option<Vec<u8>> {
    if string.len().is_multiple_of(4)
        && let Ok(bytes) = BASE64.decode(string)
    {
        return Some(bytes);
    }
    let (mut symbols, mut padding) = (Vec::with_capacity(string.len()), 0);
    for &byte in string {
        match byte {
            b'=' => padding += 1,
            b' ' | b'\t' | b'\r' | b'\n' => {}
            _ if strict && padding > 0 => return None,
            b'+' | b'/' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => symbols.push(byte),
            _ if strict => return None,
            _ => {}
        }
    }
    if strict && (symbols.len() % 4 == 1 || padding > 2 || padding > 0 && (symbols.len() + padding) % 4 != 0) {
        return None;
    }
    BASE64.decode(&symbols[..symbols.len() - usize::from(symbols.len() % 4 == 1)]).ok()
}

pub(crate) fn quoted_printable_encode(mut string: &[u8]) -> Vec<u8> {
    const LONGEST_LINE: usize = 75;
    let (mut out, mut column) = (Vec::with_capacity(string.len()), 0);
    while let Some(&byte) = string.split_off_first() {
        if byte == b'\r' && string.first() == Some(&b'\n') {
            out.extend(b"\r\n");
            (string, column) = (&string[1..], 0);
            continue;
        }
        let is_plain = matches!(byte, b' '..=b'~') && byte != b'=' && !(byte == b' ' && string.first() == Some(&b'\r'));
        // The start of a UTF-8 sequence asks for room for all of it.
        let (width, room) = match byte {
            _ if is_plain => (1, 1),
            ..0x80 => (3, 3),
            0x80..=0xdf => (3, 6),
            0xe0..=0xef => (3, 9),
            0xf0..=0xf4 => (3, 12),
            _ => (3, 0),
        };
        if room > 0 && column + room > LONGEST_LINE {
            out.extend(b"=\r\n");
            column = 0;
        }
        column += width;
        if is_plain { out.push(byte) } else { out.extend(marked_hex(b'=', byte)) }
    }
    out
}

pub fn quoted_printable_decode(string: &[u8]) -> Vec<u8> {
    let mut rest = crate::until_nul(string);
    let mut out = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'=' {
            out.push(byte);
        } else if let Some(decoded) = rest.first_chunk().and_then(|&[high, low]| hex_pair(high, low)) {
            out.push(decoded);
            rest = &rest[2..];
        } else {
            match &rest[rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..] {
                after @ [] | [b'\r', b'\n', after @ ..] | [b'\r' | b'\n', after @ ..] => rest = after,
                _ => out.push(byte),
            }
        }
    }
    out
}

pub fn convert_uuencode(string: &[u8]) -> Vec<u8> {
    let symbol = |bits: u32| if bits & 63 == 0 { b'`' } else { (bits & 63) as u8 + b' ' };
    let mut out = Vec::new();
    for line in string.chunks(45).chain([&b""[..]]) {
        out.push(symbol(line.len() as u32));
        for group in line.chunks(3) {
            let bits = (0..3).fold(0, |bits, index| bits << 8 | u32::from(group.get(index).copied().unwrap_or(0)));
            out.extend([18, 12, 6, 0].map(|shift| symbol(bits >> shift)));
        }
        out.push(b'\n');
    }
    out
}

pub(crate) fn convert_uudecode(engine: &mut Engine, string: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    let value = |symbol: u8| symbol.wrapping_sub(b' ') & 63;
    let (mut out, mut rest) = (Vec::new(), if string.is_empty() { b"!" } else { string });
    while let Some(length @ 1..) = rest.split_off_first().map(|&symbol| usize::from(value(symbol))) {
        let Some(line) = rest.split_off(..length.div_ceil(3) * 4) else {
            return engine.function_warning("Argument #1 ($data) is not a valid uuencoded string").map(|()| None);
        };
        let groups =
            line.chunks(4).map(|group| group.iter().fold(0, |bits, &symbol| bits << 6 | u32::from(value(symbol))));
        out.extend(groups.flat_map(|bits| bits.to_be_bytes().into_iter().skip(1)).take(length));
        if length < 45 || rest.split_off_first().is_none() {
            break;
        }
    }
    Ok(Some(out))
}
