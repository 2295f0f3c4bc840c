//! Numbers as `echo` prints them.

use std::io::Write;

/// No float has more significant digits than this.
const MOST_DIGITS: usize = 767;
/// The shortest form switches to an exponent past this many digits before the point.
const SHORTEST_WIDTH: usize = 17;

#[inline]
pub fn write_int(out: &mut Vec<u8>, value: i64) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Prints `precision` significant digits, or for -1 the fewest that read back as the same float.
pub fn write_float(out: &mut Vec<u8>, value: f64, precision: i32) {
    let precision = usize::try_from(precision).ok().map(|digits| digits.max(1));
    let width = precision.unwrap_or(SHORTEST_WIDTH);
    if !value.is_finite() {
        let name: &[u8] = if value.is_nan() {
            b"NAN"
        } else if value < 0.0 {
            b"-INF"
        } else {
            b"INF"
        };
        // PHP cuts these names to the precision too.
        return out.extend_from_slice(&name[..name.len().min(width)]);
    }
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let magnitude = value.abs();
    if magnitude < 1e15 && magnitude as i64 as f64 == magnitude {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(magnitude as i64);
        if digits.len() <= width {
            return out.extend_from_slice(digits.as_bytes());
        }
    }
    let start = out.len();
    let exponent = write_digits(out, magnitude, precision);
    let count = out.len() - start;
    if exponent < -4 || exponent >= width as i64 {
        out.insert(start + 1, b'.');
        if count == 1 {
            out.push(b'0');
        }
        out.extend_from_slice(if exponent < 0 { b"E" } else { b"E+" });
        write_int(out, exponent);
    } else if exponent < 0 {
        out.splice(start..start, b"0.000"[..(1 - exponent) as usize].iter().copied());
    } else if count > exponent as usize + 1 {
        out.insert(start + exponent as usize + 1, b'.');
    } else {
        out.resize(start + exponent as usize + 1, b'0');
    }
}

/// Appends the significant digits without trailing zeros, and returns the power of ten of the first.
fn write_digits(out: &mut Vec<u8>, magnitude: f64, precision: Option<usize>) -> i64 {
    let start = out.len();
    match precision {
        Some(digits) => write!(out, "{magnitude:.*e}", digits.min(MOST_DIGITS) - 1),
        None => write!(out, "{magnitude:e}"),
    }
    .expect("writing to a vector cannot fail");
    let marker = out.iter().rposition(|&byte| byte == b'e').expect("the format has an exponent");
    let exponent = crate::string_to_int(&out[marker + 1..]);
    out.truncate(marker);
    if marker > start + 1 {
        out.remove(start + 1);
    }
    while out.len() > start + 1 && out.last() == Some(&b'0') {
        out.pop();
    }
    exponent
}

/// Prints the magnitude of a finite float with exactly `decimals` digits after the point, correctly rounded.
pub fn write_fixed(out: &mut Vec<u8>, value: f64, decimals: usize) {
    let bits = value.abs().to_bits();
    let shift = 1075 - (bits >> 52) as i32;
    if !(1..128).contains(&shift) || decimals > 19 {
        return write!(out, "{:.decimals$}", value.abs()).expect("writing to a vector cannot fail");
    }
    // The scaled mantissa fits 128 bits, so this is exact.
    let scaled = u128::from(bits & ((1 << 52) - 1) | 1 << 52) * u128::from(10_u64.pow(decimals as u32));
    let (whole, rest, half) = (scaled >> shift, scaled & ((1 << shift) - 1), 1 << (shift - 1));
    let rounded = whole + u128::from(rest > half || rest == half && whole & 1 == 1);
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(rounded) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(rounded),
    };
    out.resize(out.len() + (decimals + 1).saturating_sub(digits.len()), b'0');
    out.extend_from_slice(digits.as_bytes());
    if decimals > 0 {
        out.insert(out.len() - decimals, b'.');
    }
}
