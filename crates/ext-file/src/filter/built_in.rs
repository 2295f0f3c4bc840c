//! The filters that come with PHP.

use opline_runtime::{Array, Engine, Level, PhpResult, Str, Value, is_true, text};

use super::{Filter, Flush, Verdict, base64, quoted_printable};
use crate::including::warn;
use crate::stream::Stream;

pub(super) const NAMES: [&str; 7] =
    ["convert.iconv.*", "string.rot13", "string.toupper", "string.tolower", "convert.*", "consumed", "dechunk"];
pub(super) const INVALID: &str = "invalid byte sequence";

/// A filter that needs nothing but its input. The error says what is wrong with that.
pub(super) trait Converter {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, flush: Flush) -> Result<(), &'static str>;
}

struct Conversion<C>(Str, C);

impl<C: Converter> Filter for Conversion<C> {
    fn run(
        &mut self,
        _engine: &mut Engine,
        stream: &mut Stream,
        input: Vec<Str>,
        flush: Flush,
        _consumed: Option<&mut usize>,
    ) -> PhpResult<Verdict> {
        let mut output = Vec::new();
        if let Err(problem) = self.1.convert(&input.concat(), &mut output, flush) {
            stream.complain(Level::WARNING, text!["Stream filter (", self.0, "): ", problem]);
            return Ok(Verdict::Fail);
        }
        Ok(Verdict::Pass(if output.is_empty() { Vec::new() } else { vec![output.into()] }))
    }
}

impl Converter for opline_ext_iconv::Converter {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, flush: Flush) -> Result<(), &'static str> {
        output.extend(self.convert(input, matches!(flush, Flush::Close)).map_err(|_| "invalid multibyte sequence")?);
        Ok(())
    }
}

struct EachByte(fn(&u8) -> u8);

impl Converter for EachByte {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, _flush: Flush) -> Result<(), &'static str> {
        output.extend(input.iter().map(self.0));
        Ok(())
    }
}

/// Undoes HTTP's chunked encoding. From a mistake on, the input passes unchanged.
enum Dechunk {
    Size(Option<usize>),
    RestOfLine(usize),
    Body(usize),
    Trailer,
    Broken,
}

impl Converter for Dechunk {
    fn convert(&mut self, input: &[u8], output: &mut Vec<u8>, _flush: Flush) -> Result<(), &'static str> {
        for &byte in input {
            *self = match (&*self, char::from(byte).to_digit(16)) {
                (Self::Size(size), Some(digit)) => Self::Size(Some(size.unwrap_or(0) << 4 | digit as usize)),
                (Self::Size(Some(0)) | Self::RestOfLine(0), _) if byte == b'\n' => Self::Trailer,
                (Self::Size(Some(size)) | Self::RestOfLine(size), _) if byte == b'\n' => Self::Body(*size),
                (Self::Size(Some(size)) | Self::RestOfLine(size), _) => Self::RestOfLine(*size),
                (Self::Body(0), _) if byte == b'\r' => Self::Body(0),
                (Self::Body(0), _) if byte == b'\n' => Self::Size(None),
                (Self::Body(left @ 1..), _) => {
                    output.push(byte);
                    Self::Body(left - 1)
                }
                (Self::Trailer, _) => Self::Trailer,
                _ => {
                    output.push(byte);
                    Self::Broken
                }
            };
        }
        Ok(())
    }
}

/// How an encoder breaks its output into lines.
#[derive(Default)]
pub(super) struct Lines {
    /// Zero for no limit.
    pub length: usize,
    pub ending: Option<Str>,
}

fn lines(engine: &mut Engine, options: &Array) -> PhpResult<Lines> {
    let ending =
        options.get_named("line-break-chars").map(|ending| engine.to_string(&ending.dereferenced())).transpose()?;
    Ok(match options.get_named("line-length").map_or(Ok(0), |length| engine.to_int(&length.dereferenced()))? {
        ..4 => Lines::default(),
        length => Lines { length: length as usize, ending: ending.or_else(|| Some("\r\n".into())) },
    })
}

pub(super) fn create(
    engine: &mut Engine,
    name: &Str,
    parameters: Option<&Value>,
) -> PhpResult<Option<Box<dyn Filter>>> {
    fn boxed(name: &Str, converter: impl Converter + 'static) -> Option<Box<dyn Filter>> {
        Some(Box::new(Conversion(name.clone(), converter)))
    }
    let rot13 = |&byte: &u8| match byte | 0x20 {
        b'a'..=b'm' => byte + 13,
        b'n'..=b'z' => byte - 13,
        _ => byte,
    };
    let options = parameters.and_then(Value::as_array).cloned().unwrap_or_default();
    Ok(match name.to_ascii_lowercase().as_slice() {
        b"string.rot13" => boxed(name, EachByte(rot13)),
        b"string.toupper" => boxed(name, EachByte(u8::to_ascii_uppercase)),
        b"string.tolower" => boxed(name, EachByte(u8::to_ascii_lowercase)),
        b"consumed" => boxed(name, EachByte(|&byte| byte)),
        b"dechunk" => boxed(name, Dechunk::Size(None)),
        lower if let Some(names) = lower.strip_prefix(b"convert.iconv.") => {
            opline_ext_iconv::Converter::new(names).and_then(|converter| boxed(name, converter))
        }
        _ if parameters.is_some_and(|parameters| parameters.as_array().is_none()) => {
            return warn(engine, text!["Stream filter (", name, "): invalid filter parameter"]).map(|()| None);
        }
        b"convert.base64-encode" => boxed(name, base64::Encoder::new(lines(engine, &options)?)),
        b"convert.base64-decode" => boxed(name, base64::Decoder::default()),
        b"convert.quoted-printable-encode" => {
            let [is_binary, encodes_first] =
                ["binary", "force-encode-first"].map(|name| options.get_named(name).is_some_and(is_true));
            boxed(name, quoted_printable::Encoder::new(lines(engine, &options)?, is_binary, encodes_first))
        }
        b"convert.quoted-printable-decode" => {
            let ending = options.get_named("line-break-chars").and_then(Value::as_string).cloned();
            boxed(name, quoted_printable::Decoder { ending, held: Vec::new() })
        }
        _ => None,
    })
}
