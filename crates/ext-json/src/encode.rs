//! Values to JSON.

use foldhash::HashSet;
use opline_runtime::{Array, ClassKind, Engine, Key, Object, ObjectExt, PhpResult, Purpose, Value, View};
use opline_scalar::{Number, Numeric, parse_numeric, write_float, write_int};

use crate::error::{Problem, report};
use crate::{INVALID_UTF8_IGNORE, INVALID_UTF8_SUBSTITUTE, first_character, plain_length};

const HEX_TAG: i64 = 1;
const HEX_AMP: i64 = 2;
const HEX_APOS: i64 = 4;
const HEX_QUOT: i64 = 8;
const FORCE_OBJECT: i64 = 16;
const NUMERIC_CHECK: i64 = 32;
const UNESCAPED_SLASHES: i64 = 64;
const PRETTY_PRINT: i64 = 128;
const UNESCAPED_UNICODE: i64 = 256;
const PARTIAL_OUTPUT: i64 = 512;
const PRESERVE_ZERO_FRACTION: i64 = 1024;
const UNESCAPED_LINE_TERMINATORS: i64 = 2048;

/// The objects that are being encoded, and the arrays that were reached by reference, since only those can lead back to
/// themselves. `jsonSerialize` may call `json_encode`, so the engine keeps this.
#[derive(Default)]
struct Path(HashSet<usize>);

struct Encoder {
    out: Vec<u8>,
    flags: i64,
    depth: i64,
    most_depth: i64,
    problem: Option<Problem>,
}

pub(crate) fn json_encode(engine: &mut Engine, value: &Value, flags: i64, depth: i64) -> PhpResult<Option<Vec<u8>>> {
    let mut encoder = Encoder { out: Vec::with_capacity(256), flags, depth: 0, most_depth: depth, problem: None };
    encoder.value(engine, value)?;
    report(engine, encoder.problem, if encoder.has(PARTIAL_OUTPUT) { 0 } else { flags })?;
    Ok((!encoder.has_given_up()).then_some(encoder.out))
}

impl Encoder {
    fn has(&self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    fn has_given_up(&self) -> bool {
        self.problem.is_some() && !self.has(PARTIAL_OUTPUT)
    }

    fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[cold]
    fn fail(&mut self, problem: Problem, stand_in: &str) {
        self.problem = Some(problem);
        self.write(stand_in);
    }

    fn value(&mut self, engine: &mut Engine, value: &Value) -> PhpResult<()> {
        match value.view() {
            View::Undefined | View::Null => self.write("null"),
            View::Bool(flag) => self.write(if flag { "true" } else { "false" }),
            View::Int(int) => write_int(&mut self.out, int),
            View::Float(float) => self.float(engine, float),
            View::String(string) => match self.has(NUMERIC_CHECK).then(|| parse_numeric(string)) {
                Some(Numeric::Whole(Number::Int(int))) => write_int(&mut self.out, int),
                Some(Numeric::Whole(Number::Float(float))) if float.is_finite() => self.float(engine, float),
                _ => self.string(string, "null"),
            },
            View::Array(array) => {
                let encode = |this: &mut Self, engine: &mut Engine| {
                    this.entries(engine, array, !this.has(FORCE_OBJECT) && array.is_list(), false)
                };
                // Only the outermost array can be met again without first passing a reference.
                if self.out.is_empty() { self.inside(engine, array.address(), &encode)? } else { encode(self, engine)? }
            }
            View::Object(object) => {
                self.inside(engine, object.address(), &|this, engine| this.object(engine, object))?
            }
            View::Resource(_) => self.fail(Problem::UnsupportedType, "null"),
            View::Reference(reference) => {
                let value = reference.get();
                match value.as_array() {
                    Some(array) => self.inside(engine, array.address(), &|this, engine| this.value(engine, &value))?,
                    None => self.value(engine, &value)?,
                }
            }
        }
        Ok(())
    }

    fn inside(
        &mut self,
        engine: &mut Engine,
        address: usize,
        encode: &dyn Fn(&mut Self, &mut Engine) -> PhpResult<()>,
    ) -> PhpResult<()> {
        if !engine.state::<Path>().0.insert(address) {
            self.fail(Problem::Recursion, "null");
            return Ok(());
        }
        let result = engine.descend(|engine| encode(self, engine));
        engine.state::<Path>().0.remove(&address);
        result
    }

    fn float(&mut self, engine: &Engine, float: f64) {
        if !float.is_finite() {
            return self.fail(Problem::InfiniteOrNan, "0");
        }
        let start = self.out.len();
        write_float(&mut self.out, float, engine.core.serialize_precision);
        self.out[start..].make_ascii_lowercase();
        if self.has(PRESERVE_ZERO_FRACTION) && !self.out[start..].contains(&b'.') {
            self.write(".0");
        }
    }

    fn object(&mut self, engine: &mut Engine, object: &Object) -> PhpResult<()> {
        let class = object.class();
        if let Some(method) = class.method(b"jsonserialize").filter(|_| engine.is_instance(object, "JsonSerializable"))
        {
            let value = engine.call_method(object, method, [])?;
            if !value.as_object().is_some_and(|returned| returned.is(object)) {
                return self.value(engine, &value);
            }
        } else if class.kind == ClassKind::Enum {
            match engine.stored_properties(object).get_named("value") {
                Some(value) => self.value(engine, value)?,
                None => self.fail(Problem::NonBackedEnum, "0"),
            }
            return Ok(());
        }
        let properties = engine.properties_of(object, Purpose::Json)?;
        self.entries(engine, &properties, false, true)
    }

    fn new_line(&mut self) {
        if self.has(PRETTY_PRINT) {
            self.out.push(b'\n');
            self.out.resize(self.out.len() + self.depth as usize * 4, b' ');
        }
    }

    fn entries(&mut self, engine: &mut Engine, array: &Array, is_list: bool, hides_mangled: bool) -> PhpResult<()> {
        engine.reserve_memory(self.out.len())?;
        self.out.push(if is_list { b'[' } else { b'{' });
        let start = self.out.len();
        self.depth += 1;
        for (key, value) in array {
            if hides_mangled && matches!(key, Key::String(name) if name.first() == Some(&0)) {
                continue;
            }
            if self.out.len() > start {
                self.out.push(b',');
            }
            self.new_line();
            if !is_list {
                self.string(&key.to_str(), "\"\"");
                self.write(if self.has(PRETTY_PRINT) { ": " } else { ":" });
            }
            if !self.has_given_up() {
                engine.descend(|engine| self.value(engine, value))?;
            }
            if self.has_given_up() {
                return Ok(());
            }
        }
        if self.depth > self.most_depth {
            self.fail(Problem::Depth, "");
        }
        self.depth -= 1;
        if self.out.len() > start {
            self.new_line();
        }
        self.out.push(if is_list { b']' } else { b'}' });
        Ok(())
    }

    fn string(&mut self, mut rest: &[u8], stand_in: &str) {
        let start = self.out.len();
        self.out.reserve(rest.len() + 2);
        self.out.push(b'"');
        loop {
            let mut plain = plain_length(rest, b'/');
            while self.has(HEX_TAG | HEX_AMP | HEX_APOS)
                && let Some(found) = rest[..plain].iter().position(|byte| b"<>&'".contains(byte))
            {
                self.out.extend_from_slice(&rest[..found]);
                self.character(rest[found].into());
                (rest, plain) = (&rest[found + 1..], plain - found - 1);
            }
            self.out.extend_from_slice(&rest[..plain]);
            rest = &rest[plain..];
            if rest.is_empty() {
                return self.out.push(b'"');
            }
            if let Some(character) = first_character(rest) {
                self.character(character);
                rest = &rest[character.len_utf8()..];
            } else if self.has(INVALID_UTF8_IGNORE | INVALID_UTF8_SUBSTITUTE) {
                if !self.has(INVALID_UTF8_IGNORE) {
                    self.character(char::REPLACEMENT_CHARACTER);
                }
                rest = &rest[opline_scalar::next_utf8(rest).0..];
            } else {
                self.out.truncate(start);
                return self.fail(Problem::Utf8, stand_in);
            }
        }
    }

    fn character(&mut self, character: char) {
        let mut buffer = [0; 4];
        let text = match character {
            '"' if self.has(HEX_QUOT) => "\\u0022",
            '<' if self.has(HEX_TAG) => "\\u003C",
            '>' if self.has(HEX_TAG) => "\\u003E",
            '&' if self.has(HEX_AMP) => "\\u0026",
            '\'' if self.has(HEX_APOS) => "\\u0027",
            '/' if !self.has(UNESCAPED_SLASHES) => "\\/",
            '"' => "\\\"",
            '\\' => "\\\\",
            '\x08' => "\\b",
            '\x0c' => "\\f",
            '\n' => "\\n",
            '\r' => "\\r",
            '\t' => "\\t",
            '\u{2028}' | '\u{2029}' if !self.has(UNESCAPED_LINE_TERMINATORS) => return self.escape(character),
            '\u{80}'.. if !self.has(UNESCAPED_UNICODE) => return self.escape(character),
            ..' ' => return self.escape(character),
            _ => character.encode_utf8(&mut buffer),
        };
        self.write(text);
    }

    fn escape(&mut self, character: char) {
        for unit in character.encode_utf16(&mut [0; 2]) {
            self.write("\\u");
            self.out.extend([12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(*unit >> shift & 15)]));
        }
    }
}
