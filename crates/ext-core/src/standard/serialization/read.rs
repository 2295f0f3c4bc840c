//! `unserialize`: options, scalars, arrays and back references.

use foldhash::HashSet;
use opline_runtime::{Array, Engine, Function, Key, Level, Object, PhpResult, Reference, Str, Thrown, Value, View};
use opline_runtime::{text, value_name};

pub enum Failure {
    /// At the reader's position.
    Malformed,
    Thrown,
}

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

pub type Parsed<T> = Result<T, Failure>;

/// What a call shares with the calls that `Serializable::unserialize` makes inside it.
#[derive(Default)]
pub(super) struct Session {
    /// By number minus one: an object, a reference, or undefined for what nothing can refer to.
    values: Vec<Value>,
    /// The numbers that follow `R:` anywhere in the data. Those values are made references from the start.
    referred: HashSet<usize>,
    /// `__wakeup`, or `__unserialize` with its data. They run once everything has been read.
    pub(super) delayed: Vec<(Object, &'static Function, Option<Array>)>,
    /// In lower case; `None` allows all.
    pub(super) allowed_classes: Option<HashSet<Str>>,
    depth: i64,
    max_depth: i64,
}

#[derive(Default)]
pub(super) struct Enclosing(pub(super) Option<Session>);

pub struct Reader<'a> {
    pub(super) data: &'a [u8],
    pub position: usize,
    pub(super) session: Session,
}

pub(crate) fn unserialize(engine: &mut Engine, data: &[u8], options: &Array) -> PhpResult<Value> {
    read_with(engine, data, &mut |engine, reader| {
        let session = &reader.session;
        let outer = (session.allowed_classes.clone(), session.depth, session.max_depth);
        let value = apply_options(engine, &mut reader.session, options)
            .map_err(Failure::from)
            .and_then(|()| reader.value(engine));
        (reader.session.allowed_classes, reader.session.depth, reader.session.max_depth) = outer;
        let extent = text![reader.position, " of ", data.len(), " bytes"];
        match value {
            Ok(_) if reader.position < data.len() => {
                engine.function_warning(text!["Extra data starting at offset ", extent])?
            }
            Err(Failure::Malformed) => engine.function_warning(text!["Error at offset ", extent])?,
            _ => {}
        }
        value
    })
    .map(|value| value.unwrap_or(Value::FALSE))
}

/// Reads within the enclosing call's session if there is one. `None` if the data is malformed.
pub fn read_with(
    engine: &mut Engine,
    data: &[u8],
    read: &mut dyn FnMut(&mut Engine, &mut Reader<'_>) -> Parsed<Value>,
) -> PhpResult<Option<Value>> {
    let enclosing = engine.state::<Enclosing>().0.take();
    let is_nested = enclosing.is_some();
    let max_depth = || opline_scalar::string_to_int(&engine.setting("unserialize_max_depth").unwrap_or_default());
    let mut reader = Reader {
        data,
        position: 0,
        session: enclosing.unwrap_or_else(|| Session { max_depth: max_depth(), ..Session::default() }),
    };
    for at in memchr::memmem::find_iter(data, b"R:") {
        reader.position = at + 2;
        let number = reader.length(b";").ok();
        reader.session.referred.extend(number);
    }
    reader.position = 0;
    let known = reader.session.values.len();
    let value = read(engine, &mut reader);
    if value.is_err() {
        // What a failed call has made is not whole, so nothing later may refer to it.
        reader.session.values.iter_mut().skip(known).for_each(|made| *made = Value::UNDEFINED);
    }
    let mut outcome = if matches!(value, Err(Failure::Thrown)) { Err(Thrown) } else { Ok(()) };
    if is_nested {
        engine.state::<Enclosing>().0 = Some(reader.session);
    } else {
        for (object, method, data) in reader.session.delayed {
            let mut arguments: Vec<Value> = data.into_iter().map(Value::from).collect();
            outcome = outcome.and_then(|()| {
                engine.call_with(&opline_runtime::Callee::method(method, &object), &mut arguments).map(drop)
            });
            object.set_needs_destructor(object.needs_destructor() && outcome.is_ok());
        }
    }
    outcome.map(|()| value.ok().map(Value::into_dereferenced))
}

fn apply_options(engine: &mut Engine, session: &mut Session, options: &Array) -> PhpResult<()> {
    let mistyped = |engine: &mut Engine, option: &str, expected: &str, value: &Value| {
        engine.type_error(text![
            "unserialize(): Option \"",
            option,
            "\" must be ",
            expected,
            ", ",
            value_name(value),
            " given"
        ])
    };
    if let Some(allowed) = options.get_named("allowed_classes").map(Value::dereferenced) {
        session.allowed_classes = match allowed.view() {
            View::Bool(allows_all) => (!allows_all).then(HashSet::default),
            View::Array(names) => Some(
                names
                    .values()
                    .map(|name| match name.plain().view() {
                        View::String(_) | View::Object(_) => Ok(engine.to_string(name)?.to_lowercase()),
                        _ => Err(mistyped(engine, "allowed_classes", "an array of class names", name)),
                    })
                    .collect::<PhpResult<_>>()?,
            ),
            _ => return Err(mistyped(engine, "allowed_classes", "of type array|bool", &allowed)),
        };
    }
    if let Some(limit) = options.get_named("max_depth").map(Value::dereferenced) {
        (session.depth, session.max_depth) =
            (0, limit.as_int().ok_or_else(|| mistyped(engine, "max_depth", "of type int", &limit))?);
        if session.max_depth < 0 {
            return Err(engine.value_error("unserialize(): Option \"max_depth\" must be greater than 0"));
        }
    }
    Ok(())
}

impl<'a> Reader<'a> {
    pub(super) fn rest(&self) -> &'a [u8] {
        self.data.get(self.position..).unwrap_or_default()
    }

    /// On a mismatch, the position is that of the first wrong byte.
    pub fn expect(&mut self, expected: &[u8]) -> Parsed<()> {
        let matched = self.rest().iter().zip(expected).take_while(|(found, wanted)| found == wanted).count();
        self.position += matched;
        if matched == expected.len() { Ok(()) } else { Err(Failure::Malformed) }
    }

    /// The bytes that `accepts` takes, if `end` follows them.
    fn token(&mut self, accepts: fn(&u8) -> bool, end: &[u8]) -> Parsed<&'a [u8]> {
        let (token, after) = self.rest().split_at(self.rest().iter().take_while(|byte| accepts(byte)).count());
        if token.is_empty() || !after.starts_with(end) {
            return Err(Failure::Malformed);
        }
        self.position += token.len() + end.len();
        Ok(token)
    }

    pub(super) fn length(&mut self, end: &[u8]) -> Parsed<usize> {
        let digits = self.token(u8::is_ascii_digit, end)?;
        Ok(digits.iter().fold(0, |total: usize, digit| total.saturating_mul(10).saturating_add((digit - b'0').into())))
    }

    /// Runs `read` after a two-byte tag, and stays at the tag if it fails.
    fn tagged<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let start = self.position;
        self.position += 2;
        read(self).inspect_err(|_| self.position = start)
    }

    /// `s:3:"abc"` and its like, followed by `end`.
    pub(super) fn quoted(&mut self, end: &[u8]) -> Parsed<&'a [u8]> {
        let start = self.position;
        let length = self.tagged(|reader| reader.length(b":\""))?;
        let Some(string) = self.rest().get(..length) else {
            self.position = start + 2;
            return Err(Failure::Malformed);
        };
        self.position += length;
        self.expect(b"\"").and_then(|()| self.expect(end)).map(|()| string)
    }

    /// The old `S:` form, in which a byte may be written `\4e`.
    fn escaped(&mut self, engine: &mut Engine) -> Parsed<Value> {
        let mut string = Vec::new();
        for _ in 0..self.tagged(|reader| reader.length(b":\""))? {
            let digit = |byte: u8| char::from(byte).to_digit(16).ok_or(Failure::Malformed);
            let (byte, width) = match *self.rest() {
                [b'\\', high, low, ..] => ((digit(high)? * 16 + digit(low)?) as u8, 3),
                [byte, ..] => (byte, 1),
                [] => return Err(Failure::Malformed),
            };
            string.push(byte);
            self.position += width;
        }
        self.expect(b"\";")?;
        engine.raise_in_function(Level::DEPRECATED, b"", b"Unserializing the 'S' format is deprecated")?;
        Ok(string.into())
    }

    fn scalar(&mut self, engine: &mut Engine) -> Parsed<Value> {
        let numeral = |accepts| {
            move |reader: &mut Self| std::str::from_utf8(reader.token(accepts, b";")?).map_err(|_| Failure::Malformed)
        };
        match self.rest() {
            [b'N', b';', ..] => self.tagged(|_| Ok(Value::NULL)),
            [b'b', b':', flag @ (b'0' | b'1'), b';', ..] => {
                self.position += 4;
                Ok((*flag == b'1').into())
            }
            [b'i', b':', ..] => self.tagged(|reader| {
                let parsed = numeral(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'))(reader)?.parse::<i64>();
                let bound = match parsed.map_err(|error| *error.kind()) {
                    Ok(int) => return Ok(int.into()),
                    Err(std::num::IntErrorKind::PosOverflow) => i64::MAX,
                    Err(std::num::IntErrorKind::NegOverflow) => i64::MIN,
                    Err(_) => return Err(Failure::Malformed),
                };
                Ok(engine.function_warning("Numerical result out of range").map(|()| bound.into())?)
            }),
            [b'd', b':', ..] => self.tagged(|reader| {
                let numeral = numeral(|byte| byte.is_ascii_digit() || b"+-.eEINFA".contains(byte))(reader)?;
                numeral.parse::<f64>().map(Value::from).map_err(|_| Failure::Malformed)
            }),
            [b's', b':', ..] => self.quoted(b";").map(Value::from),
            [b'S', b':', ..] => self.escaped(engine),
            [b'}', ..] => Err(self.complain(engine, "Unexpected end of serialized data")),
            _ => Err(Failure::Malformed),
        }
    }

    pub(super) fn complain(&self, engine: &mut Engine, message: impl AsRef<[u8]>) -> Failure {
        engine.function_warning(message).map_or(Failure::Thrown, |()| Failure::Malformed)
    }

    fn earlier_value(&mut self) -> Parsed<Value> {
        let number = self.tagged(|reader| reader.length(b";"))?;
        self.session.values.get(number.wrapping_sub(1)).cloned().ok_or(Failure::Malformed)
    }

    /// The result is a reference if something refers to it.
    pub fn value(&mut self, engine: &mut Engine) -> Parsed<Value> {
        if self.rest().starts_with(b"R:") {
            return Some(self.earlier_value()?).filter(Value::is_reference).ok_or(Failure::Malformed);
        }
        let index = self.session.values.len();
        let is_referred = self.session.referred.contains(&(index + 1));
        self.session.values.push(if is_referred { Reference::new(Value::NULL).into() } else { Value::UNDEFINED });
        let value = match self.rest() {
            [b'a', b':', ..] => {
                let count = self.tagged(|reader| reader.length(b":{"))?;
                self.array(engine, count)?.into()
            }
            [b'r', b':', ..] => {
                self.earlier_value()?.into_dereferenced().into_object().map_err(|_| Failure::Malformed)?.into()
            }
            [b'O' | b'C', b':', ..] => self.object(engine, index)?.into(),
            [b'E', b':', ..] => self.enum_case(engine)?,
            _ => self.scalar(engine)?,
        };
        if !is_referred && value.as_object().is_none() {
            return Ok(value);
        }
        self.remember(engine, index, value)?;
        Ok(self.session.values.get(index).cloned().unwrap_or_default())
    }

    pub(super) fn remember(&mut self, engine: &mut Engine, index: usize, value: Value) -> PhpResult<()> {
        let Some(cell) = self.session.values.get_mut(index) else { return Ok(()) };
        match cell.as_reference() {
            Some(reference) => drop(engine.assign_reference(reference, value)?),
            None => *cell = value,
        }
        Ok(())
    }

    pub(super) fn array(&mut self, engine: &mut Engine, count: usize) -> Parsed<Array> {
        // The count is not to be trusted, and each level of nesting could claim the whole rest.
        let mut array = Array::with_capacity(count.min(64));
        self.members(engine, count, &mut |_, key, value| {
            array.set(Key::from_value(key).ok_or(Failure::Malformed)?, value);
            Ok(())
        })?;
        Ok(array)
    }

    /// Reads keys and values up to and including the closing brace.
    pub(super) fn members(
        &mut self,
        engine: &mut Engine,
        count: usize,
        store: &mut dyn FnMut(&mut Engine, &Value, Value) -> Parsed<()>,
    ) -> Parsed<()> {
        let Session { depth, max_depth, .. } = self.session;
        if count > self.rest().len() {
            return Err(Failure::Malformed);
        }
        if count > 0 && max_depth > 0 && depth >= max_depth {
            let advice = "The depth limit can be changed using the max_depth unserialize() option or the unserialize_max_depth ini setting";
            return Err(self.complain(engine, text!["Maximum depth of ", max_depth, " exceeded. ", advice]));
        }
        self.session.depth += 1;
        let read = engine.descend(|engine| {
            Ok((0..count).try_for_each(|_| {
                let key = Some(self.scalar(engine)?)
                    .filter(|key| Key::from_value(key).is_some())
                    .ok_or(Failure::Malformed)?;
                let value = self.value(engine)?;
                store(engine, &key, value)
            }))
        });
        self.session.depth -= 1;
        read?.and_then(|()| self.expect(b"}"))
    }
}
