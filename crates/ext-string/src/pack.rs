//! Binary records: `pack` and `unpack`.

use opline_runtime::{Array, Engine, PhpResult, Str, Thrown, Value, text};
use opline_scalar::string_to_int;

use crate::{split_once, take_while, until_nul};

/// How a code lays out a number.
#[derive(Clone, Copy)]
struct Numeric {
    size: usize,
    is_big_endian: bool,
    is_signed: bool,
    is_float: bool,
}

impl Numeric {
    fn of(code: u8) -> Option<Self> {
        let size = match code {
            b'c' | b'C' => 1,
            b's' | b'S' | b'n' | b'v' => 2,
            b'i' | b'I' | b'l' | b'L' | b'N' | b'V' | b'f' | b'g' | b'G' => 4,
            b'q' | b'Q' | b'J' | b'P' | b'd' | b'e' | b'E' => 8,
            _ => return None,
        };
        let is_big_endian = b"nNJGE".contains(&code) || cfg!(target_endian = "big") && !b"vVPge".contains(&code);
        Some(Self { size, is_big_endian, is_signed: b"csilq".contains(&code), is_float: b"fgGdeE".contains(&code) })
    }

    fn write(self, engine: &mut Engine, out: &mut Vec<u8>, value: &Value) -> PhpResult<()> {
        let bits = match (self.is_float, self.size) {
            (true, 4) => (engine.to_float(value)? as f32).to_bits().into(),
            (true, _) => engine.to_float(value)?.to_bits(),
            _ => engine.to_int(value)? as u64,
        };
        match self.is_big_endian {
            true => out.extend_from_slice(&bits.to_be_bytes()[8 - self.size..]),
            false => out.extend_from_slice(&bits.to_le_bytes()[..self.size]),
        }
        Ok(())
    }

    fn read(self, bytes: &[u8]) -> Value {
        let shift_in = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits =
            if self.is_big_endian { bytes.iter().fold(0, shift_in) } else { bytes.iter().rev().fold(0, shift_in) };
        let unused = if self.is_signed { 64 - self.size * 8 } else { 0 };
        match (self.is_float, self.size) {
            (true, 4) => f64::from(f32::from_bits(bits as u32)).into(),
            (true, _) => f64::from_bits(bits).into(),
            _ => ((bits << unused) as i64 >> unused).into(),
        }
    }
}

/// Reads a code and its count, which is `None` for `*`.
fn next_code(format: &mut &[u8]) -> Option<(u8, Option<usize>)> {
    let code = *format.split_off_first()?;
    if let Some(rest) = format.strip_prefix(b"*") {
        *format = rest;
        return Some((code, None));
    }
    let digits = take_while(format, u8::is_ascii_digit);
    Some((code, Some(if digits.is_empty() { 1 } else { string_to_int(digits) as usize })))
}

fn about(code: u8, complaint: impl AsRef<[u8]>) -> Vec<u8> {
    text!["Type ", vec![code], ": ", complaint.as_ref()]
}

fn refuse(engine: &mut Engine, code: u8, complaint: &str) -> Thrown {
    engine.value_error(about(code, complaint))
}

pub(crate) fn pack(engine: &mut Engine, mut format: &[u8], mut values: &[Value]) -> PhpResult<Vec<u8>> {
    let (mut out, mut overshoots) = (Vec::new(), 0);
    while let Some((code, count)) = next_code(&mut format) {
        if count.is_some_and(|count| count > i32::MAX as usize) {
            return Err(refuse(engine, code, "integer overflow in format string"));
        }
        if let Some(numeric) = Numeric::of(code) {
            let taken = values.split_off(..count.unwrap_or(values.len()));
            for value in taken.ok_or_else(|| refuse(engine, code, "too few arguments"))? {
                numeric.write(engine, &mut out, value)?;
            }
            continue;
        }
        engine.reserve_memory(out.len() + count.unwrap_or(0))?;
        match code {
            b'a' | b'A' | b'Z' | b'h' | b'H' => {
                let value = values.split_off_first().ok_or_else(|| refuse(engine, code, "not enough arguments"))?;
                let string = engine.to_string(value)?;
                pack_string(engine, &mut out, code, count, &string)?;
            }
            b'x' | b'X' | b'@' => {
                if count.is_none() {
                    engine.function_warning(about(code, "'*' ignored"))?;
                }
                let count = count.unwrap_or(1);
                overshoots += usize::from(code == b'X' && count > out.len());
                out.resize(
                    match code {
                        b'x' => out.len() + count,
                        b'X' => out.len().saturating_sub(count),
                        _ => count,
                    },
                    0,
                );
            }
            _ => return Err(refuse(engine, code, "unknown format code")),
        }
    }
    if !values.is_empty() {
        engine.function_warning(text![values.len(), " arguments unused"])?;
    }
    (0..overshoots).try_for_each(|_| engine.function_warning(about(b'X', "outside of string"))).map(|()| out)
}

fn pack_string(engine: &mut Engine, out: &mut Vec<u8>, code: u8, count: Option<usize>, string: &[u8]) -> PhpResult<()> {
    let terminator = usize::from(code == b'Z');
    let count = count.unwrap_or(string.len() + terminator);
    let used = &string[..string.len().min(count.saturating_sub(terminator))];
    if code | 32 != b'h' {
        out.extend_from_slice(used);
        out.resize(out.len() + count - used.len(), if code == b'A' { b' ' } else { 0 });
        return Ok(());
    }
    if count > string.len() {
        engine.function_warning(about(code, "not enough characters in string"))?;
    }
    for pair in used.chunks(2) {
        let mut byte = 0;
        for (&digit, shift) in pair.iter().zip(nibble_shifts(code)) {
            match char::from(digit).to_digit(16) {
                Some(nibble) => byte |= (nibble as u8) << shift,
                None => engine.function_warning(about(code, text!["illegal hex digit ", vec![digit]]))?,
            }
        }
        out.push(byte);
    }
    Ok(())
}

fn nibble_shifts(code: u8) -> [u8; 2] {
    if code == b'H' { [4, 0] } else { [0, 4] }
}

pub(crate) fn unpack(engine: &mut Engine, mut format: &[u8], string: &[u8], offset: i64) -> PhpResult<Option<Array>> {
    let data = string.get(offset as usize..);
    let data = data.ok_or_else(|| engine.argument_value_error(3, "must be contained in argument #2 ($data)"))?;
    let (mut fields, mut position) = (Array::new(), 0);
    while let Some((code, count)) = next_code(&mut format) {
        if count.is_some_and(|count| count > i32::MAX as usize) {
            return engine.function_warning(about(code, "integer overflow")).map(|()| None);
        }
        let (name, after) = split_once(format, b'/');
        format = after.unwrap_or_default();
        let (left, numeric) = (data.len() - position, Numeric::of(code));
        let (size, repeats) = match (code, numeric) {
            (b'X' | b'@', _) => {
                position = seek(engine, code, count, position, data.len())?;
                continue;
            }
            (_, Some(Numeric { size, .. })) => (size, count.unwrap_or(left / size)),
            (b'x', _) => (1, count.unwrap_or(left)),
            (b'a' | b'A' | b'Z', _) => (count.unwrap_or(left), 1),
            (b'h' | b'H', _) => (count.map_or(left, |count| count.div_ceil(2)), 1),
            _ => return Err(engine.value_error(text!["Invalid format type ", vec![code]])),
        };
        for number in 1..=repeats {
            let Some(bytes) = data[position..].get(..size) else {
                let left = data.len() - position;
                let provided = text![left, if left == 1 { " was" } else { " were" }, " provided"];
                let complaint = text!["not enough input values, need ", size, " values but only ", provided];
                return engine.function_warning(about(code, complaint)).map(|()| None);
            };
            position += size;
            let value = match numeric {
                Some(numeric) => numeric.read(bytes),
                None if code == b'x' => continue,
                None => unpack_string(code, count, bytes),
            };
            match &name[..name.len().min(200)] {
                [] => fields.set(number as i64, value),
                name if numeric.is_none() || count == Some(1) => fields.set_named(name, value),
                name => fields.set(&Str::from(text![name, number]), value),
            }
        }
    }
    Ok(Some(fields))
}

fn seek(engine: &mut Engine, code: u8, count: Option<usize>, position: usize, length: usize) -> PhpResult<usize> {
    if count.is_none() {
        engine.function_warning(about(code, "'*' ignored"))?;
    }
    let count = count.unwrap_or(1);
    match code {
        b'X' => Ok(position.saturating_sub(count)),
        _ if count <= length => Ok(count),
        _ => engine.function_warning(about(code, "outside of string")).map(|()| position),
    }
}

fn unpack_string(code: u8, count: Option<usize>, bytes: &[u8]) -> Value {
    match code {
        b'a' => bytes.into(),
        b'A' => bytes[..bytes.iter().rposition(|byte| !b"\0 \t\r\n".contains(byte)).map_or(0, |last| last + 1)].into(),
        b'Z' => until_nul(bytes).into(),
        _ => {
            let digits =
                |byte: &u8| nibble_shifts(code).map(|shift| b"0123456789abcdef"[usize::from(byte >> shift & 15)]);
            bytes.iter().flat_map(digits).take(count.unwrap_or(usize::MAX)).collect::<Vec<_>>().into()
        }
    }
}
