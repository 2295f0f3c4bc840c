//! The `printf` family.

use std::io::Write;

use opline_runtime::{Array, Engine, Level, PhpResult, Thrown, Value, text};
use opline_scalar::{write_fixed, write_float};

const MOST_DECIMALS: usize = 53;
const LARGEST_NUMBER: usize = i32::MAX as usize;

/// Where the values came from, which the error for too few of them tells.
#[derive(Clone, Copy)]
pub enum FormatArguments<'a> {
    /// They follow this many other arguments.
    Listed(&'a [Value], usize),
    InArray(&'a Array),
}

#[derive(Default)]
struct Field {
    padding: u8,
    aligns_left: bool,
    shows_plus: bool,
    width: usize,
    /// -1 asks for the shortest form.
    precision: Option<i64>,
}

struct Formatter<'a> {
    format: &'a [u8],
    values: &'a [Value],
    next_value: usize,
    /// How many values the format has asked for, if that is too many.
    needed: usize,
    out: Vec<u8>,
}

pub fn format(engine: &mut Engine, format: &[u8], arguments: FormatArguments<'_>) -> PhpResult<Vec<u8>> {
    let gathered: Vec<_>;
    let values = match arguments {
        FormatArguments::Listed(values, _) => values,
        FormatArguments::InArray(array) => {
            gathered = array.values().map(Value::dereferenced).collect();
            &gathered
        }
    };
    let out = Vec::with_capacity(format.len() + 64);
    let mut formatter = Formatter { format, values, next_value: 0, needed: 0, out };
    while let Some(percent) = formatter.format.iter().position(|&byte| byte == b'%') {
        formatter.out.extend_from_slice(&formatter.format[..percent]);
        formatter.format = &formatter.format[percent + 1..];
        if formatter.eat(b'%') { formatter.out.push(b'%') } else { formatter.directive(engine)? }
    }
    formatter.out.extend_from_slice(formatter.format);
    let (needed, given) = (formatter.needed, values.len());
    match arguments {
        _ if needed == 0 => Ok(formatter.out),
        FormatArguments::Listed(_, before) => {
            let message = text![needed + before, " arguments are required, ", given + before, " given"];
            Err(engine.throw("ArgumentCountError", message))
        }
        FormatArguments::InArray(_) => {
            Err(engine.value_error(text!["The arguments array must contain ", needed, " items, ", given, " given"]))
        }
    }
}

impl<'a> Formatter<'a> {
    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        self.format.strip_prefix(&[byte]).map(|rest| self.format = rest).is_some()
    }

    #[inline]
    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.format {
            number = Some((number.unwrap_or(0) * 10 + usize::from(digit - b'0')).min(LARGEST_NUMBER));
            self.format = rest;
        }
        number
    }

    /// `2$`
    #[inline]
    fn explicit_index(&mut self, engine: &mut Engine) -> PhpResult<Option<usize>> {
        let before = self.format;
        match Some(self.number().unwrap_or(0)).filter(|_| self.eat(b'$')) {
            Some(0 | LARGEST_NUMBER) => Err(engine.value_error(text![
                "Argument number specifier must be greater than zero and less than ",
                LARGEST_NUMBER
            ])),
            Some(number) => Ok(Some(number - 1)),
            None => {
                self.format = before;
                Ok(None)
            }
        }
    }

    #[inline]
    fn value(&mut self, explicit_index: Option<usize>) -> Option<&'a Value> {
        let index = explicit_index.unwrap_or(self.next_value);
        self.next_value += usize::from(explicit_index.is_none());
        if index >= self.values.len() {
            self.needed = self.needed.max(index + 1);
        }
        self.values.get(index)
    }

    /// The value for a `*`; `None` if it is missing.
    fn starred(&mut self, engine: &mut Engine, what: &str) -> PhpResult<Option<i64>> {
        let index = self.explicit_index(engine)?;
        let check =
            |value: &Value| value.as_int().ok_or_else(|| engine.value_error(text![what, " must be an integer"]));
        self.value(index).map(check).transpose()
    }

    fn directive(&mut self, engine: &mut Engine) -> PhpResult<()> {
        let out_of_range = |engine: &mut Engine, what: &str, least: i32| -> Thrown {
            engine.value_error(text![what, " must be between ", least, " and ", LARGEST_NUMBER])
        };
        let index = self.explicit_index(engine)?;
        let mut field = Field { padding: b' ', ..Field::default() };
        loop {
            match *self.format {
                [padding @ (b' ' | b'0'), ..] => field.padding = padding,
                [b'-', ..] => field.aligns_left = true,
                [b'+', ..] => field.shows_plus = true,
                [b'\''] => return Err(engine.value_error("Missing padding character")),
                [b'\'', padding, ..] => (field.padding, self.format) = (padding, &self.format[1..]),
                _ => break,
            }
            self.format = &self.format[1..];
        }
        if self.eat(b'*') {
            let Some(width) = self.starred(engine, "Width")? else { return Ok(()) };
            field.width = width as usize;
        } else {
            field.width = self.number().unwrap_or(0);
        }
        if field.width >= LARGEST_NUMBER {
            return Err(out_of_range(engine, "Width", 0));
        }
        if self.eat(b'.') {
            let is_starred = self.eat(b'*');
            let precision =
                if is_starred { self.starred(engine, "Precision")? } else { Some(self.number().unwrap_or(0) as i64) };
            let Some(precision) = precision else { return Ok(()) };
            if !(-1..LARGEST_NUMBER as i64 + i64::from(is_starred)).contains(&precision) {
                return Err(out_of_range(engine, "Precision", -i32::from(is_starred)));
            }
            field.precision = Some(precision);
        }
        self.eat(b'l');
        let Some(value) = self.value(index) else { return Ok(()) };
        let specifier = self.format.split_off_first();
        let specifier = *specifier.ok_or_else(|| engine.value_error("Missing format specifier at end of string"))?;
        if field.precision == Some(-1) && !b"gGhH".contains(&specifier) {
            return Err(engine.value_error("Precision -1 is only supported for %g, %G, %h and %H"));
        }
        field.write(engine, &mut self.out, specifier, value)
    }
}

impl Field {
    fn write(mut self, engine: &mut Engine, out: &mut Vec<u8>, specifier: u8, value: &Value) -> PhpResult<()> {
        let start = out.len();
        match specifier {
            b's' => {
                let string = engine.to_string(value)?;
                let length = self.precision.map_or(string.len(), |most| string.len().min(most as usize));
                crate::replace::append(engine, out, &string[..length])?;
            }
            b'd' | b'u' => {
                let int = engine.to_int(value)?;
                if specifier == b'd' && self.shows_plus && int >= 0 {
                    out.push(b'+');
                }
                let mut digits = itoa::Buffer::new();
                out.extend(if specifier == b'd' { digits.format(int) } else { digits.format(int as u64) }.as_bytes());
                if self.aligns_left && self.padding == b'0' {
                    self.padding = b' ';
                }
            }
            b'b' | b'o' | b'x' | b'X' => {
                let (int, bits) = (
                    engine.to_int(value)? as u64,
                    [1, 3, 4][usize::from(specifier != b'b') + usize::from(specifier | 32 == b'x')],
                );
                let digits = if specifier == b'X' { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
                // As in PHP, any precision leaves no digits.
                let count = if self.precision.is_some() { 0 } else { (int | 1).ilog2() / bits + 1 };
                out.extend((0..count).rev().map(|place| digits[(int >> (place * bits)) as usize & ((1 << bits) - 1)]));
            }
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'h' | b'H' => {
                let float = engine.to_float(value)?;
                self.write_float(engine, out, specifier, float)?;
            }
            b'c' | b'%' => {
                out.push(if specifier == b'c' { engine.to_int(value)? as u8 } else { b'%' });
                self.width = 0;
            }
            _ => return Err(engine.value_error(text!["Unknown format specifier \"", vec![specifier], "\""])),
        }
        let missing = self.width.saturating_sub(out.len() - start);
        if missing > 0 {
            engine.reserve_memory(out.len() + missing)?;
            let has_sign = specifier != b's' && self.padding == b'0' && matches!(out.get(start), Some(b'+' | b'-'));
            let (place, end) = (if self.aligns_left { out.len() } else { start + usize::from(has_sign) }, out.len());
            out.resize(end + missing, self.padding);
            out.copy_within(place..end, place + missing);
            out[place..place + missing].fill(self.padding);
        }
        Ok(())
    }

    fn write_float(&mut self, engine: &mut Engine, out: &mut Vec<u8>, specifier: u8, float: f64) -> PhpResult<()> {
        let precision = self.precision.unwrap_or(6);
        if precision > MOST_DECIMALS as i64 {
            let message =
                text!["Requested precision of ", precision, " digits was truncated to PHP maximum of 53 digits"];
            engine.raise_in_function(Level::NOTICE, b"", &message)?;
        }
        let (precision, start) = (precision.min(MOST_DECIMALS as i64), out.len());
        if !float.is_finite() {
            self.width = 0;
            out.extend(
                if float.is_nan() {
                    "NaN"
                } else if float < 0.0 {
                    "-INF"
                } else {
                    "INF"
                }
                .as_bytes(),
            );
            // PHP writes the sign over the first letter.
            if self.shows_plus && self.padding == b'0' && !self.aligns_left && out[start] != b'-' {
                out[start] = b'+';
            }
            return Ok(());
        }
        let is_general = matches!(specifier | 32, b'g' | b'h');
        if float < 0.0 || is_general && float.is_sign_negative() {
            out.push(b'-');
        } else if self.shows_plus {
            out.push(b'+');
        }
        match specifier | 32 {
            b'f' => write_fixed(out, float, precision as usize),
            b'e' => {
                write!(out, "{:.*E}", precision as usize, float.abs()).expect("writing to a vector cannot fail");
                if let Some(marker) = memchr::memrchr(b'E', out).filter(|&marker| out[marker + 1] != b'-') {
                    out.insert(marker + 1, b'+');
                }
            }
            _ => write_float(out, float.abs(), precision as i32),
        }
        if specifier.is_ascii_lowercase() {
            out[start..].make_ascii_lowercase();
        }
        Ok(())
    }
}

pub(crate) fn sprintf(engine: &mut Engine, template: &[u8], values: &[Value]) -> PhpResult<Vec<u8>> {
    format(engine, template, FormatArguments::Listed(values, 1))
}

pub(crate) fn vsprintf(engine: &mut Engine, template: &[u8], values: &Array) -> PhpResult<Vec<u8>> {
    format(engine, template, FormatArguments::InArray(values))
}

pub(crate) fn printf(engine: &mut Engine, template: &[u8], values: &[Value]) -> PhpResult<usize> {
    let text = sprintf(engine, template, values)?;
    engine.echo(&text).map(|()| text.len())
}

pub(crate) fn vprintf(engine: &mut Engine, template: &[u8], values: &Array) -> PhpResult<usize> {
    let text = vsprintf(engine, template, values)?;
    engine.echo(&text).map(|()| text.len())
}
