//! UTF-7, and IMAP's variant of it.

use super::BAD;
use super::wide::{join_surrogates, split_surrogates};

fn alphabet(is_imap: bool) -> &'static [u8; 64] {
    match is_imap {
        true => b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+,",
        false => b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    }
}

fn is_direct(point: u32, is_imap: bool) -> bool {
    u8::try_from(point).is_ok_and(|byte| match is_imap {
        true => matches!(byte, 0x20..=0x7e),
        false => byte.is_ascii_alphanumeric() || b"\0/- \t\r\n'(),.:?".contains(&byte),
    })
}

/// RFC 2152 allows none of these outside Base64.
pub(super) fn is_strictly_valid(bytes: &[u8]) -> bool {
    let is_allowed = |byte: &u8| matches!(byte, 0 | b'\t' | b'\r' | b'\n' | 0x20..=0x7d) && *byte != b'\\';
    bytes.iter().all(is_allowed)
}

pub(super) fn decode(mut bytes: &[u8], is_imap: bool) -> Vec<u32> {
    let (mut points, shift) = (Vec::new(), if is_imap { b'&' } else { b'+' });
    while let Some(&byte) = bytes.split_off_first() {
        if byte != shift {
            points.push(if byte.is_ascii() && (!is_imap || is_direct(byte.into(), true)) { byte.into() } else { BAD });
            continue;
        }
        let (mut units, mut bits, mut bit_count, mut length) = (Vec::new(), 0u32, 0, 0);
        while let Some(digit) = bytes.get(length).and_then(|&byte| memchr::memchr(byte, alphabet(is_imap))) {
            (bits, bit_count, length) = (bits << 6 | digit as u32, bit_count + 6, length + 1);
            if bit_count >= 16 {
                bit_count -= 16;
                units.push((bits >> bit_count) as u16);
            }
        }
        let is_closed = bytes.get(length) == Some(&b'-');
        let ends_in_half_a_pair = matches!(units.last(), Some(0xd800..0xdc00));
        bytes = &bytes[bytes.len().min(length + usize::from(is_closed || is_imap))..];
        let is_needless = |point| is_imap && is_direct(point, true) && point != u32::from(shift);
        points.extend(join_surrogates(units.into_iter()).map(|point| if is_needless(point) { BAD } else { point }));
        if length == 0 && is_closed {
            points.push(shift.into());
        } else if !ends_in_half_a_pair
            && (bit_count >= 6 || bits & ((1 << bit_count) - 1) != 0 || is_imap && !is_closed)
        {
            points.push(BAD);
        }
    }
    points
}

pub(super) fn encode(points: &[u32], is_imap: bool) -> Vec<u8> {
    let mut out = Vec::new();
    let mut runs = points.chunk_by(|&left, &right| is_direct(left, is_imap) == is_direct(right, is_imap)).peekable();
    while let Some(run) = runs.next() {
        if is_direct(run[0], is_imap) {
            out.extend(
                run.iter()
                    .flat_map(|&point| [point as u8].into_iter().chain((point == u32::from(b'&')).then_some(b'-'))),
            );
            continue;
        }
        let units: Vec<u8> = run.iter().flat_map(|&point| split_surrogates(point)).flat_map(u16::to_be_bytes).collect();
        out.push(if is_imap { b'&' } else { b'+' });
        let digits = opline_ext_string::base64_encode(&units);
        out.extend(
            digits
                .iter()
                .filter(|&&digit| digit != b'=')
                .map(|&digit| if digit == b'/' { alphabet(is_imap)[63] } else { digit }),
        );
        if is_imap || runs.peek().is_none_or(|next| !b" \t\r\n'(),.:?".contains(&(next[0] as u8))) {
            out.push(b'-');
        }
    }
    out
}
