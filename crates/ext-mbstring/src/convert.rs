//! Converting, checking and detecting encodings.

use opline_runtime::{Array, Engine, Key, Level, PhpResult, Reference, Str, Value, View};

use crate::codec::transfer::Transfer;
use crate::codec::{Codec, single_byte::Page};
use crate::detect::guess;
use crate::encoding::Encoding;
use crate::settings::{self, state};

/// Writes code points with the program's choice of substitute.
pub(crate) fn encode(engine: &mut Engine, points: &[u32], encoding: &Encoding) -> Str {
    encoding.codec.encode(points, state(engine).substitute).0.into()
}

pub(crate) fn convert(engine: &mut Engine, text: &Str, from: &Encoding, to: &Encoding) -> PhpResult<Str> {
    if from.is_utf8() && to.is_utf8() && text.is_valid_utf8() {
        return Ok(text.clone());
    }
    engine.reserve_memory(text.len())?;
    let carries_bytes = |codec| matches!(codec, Codec::Transfer(transfer) if transfer != Transfer::Html);
    let (from, to) = match (from.codec, to.codec) {
        (_, to) if carries_bytes(to) => (Codec::SingleByte(Page::Latin1), to),
        (from, _) if carries_bytes(from) => (from, Codec::SingleByte(Page::Latin1)),
        pair => pair,
    };
    let state = state(engine);
    let (bytes, substituted) = to.encode(&from.decode(text), state.substitute);
    state.substituted += substituted;
    Ok(bytes.into())
}

fn source_of(engine: &Engine, texts: &[&[u8]], candidates: &[&'static Encoding]) -> Option<&'static Encoding> {
    match candidates {
        [only] => Some(only),
        _ => guess(texts, candidates, engine.setting_is_on("mbstring.strict_detection")),
    }
}

struct Conversion {
    from: Vec<&'static Encoding>,
    to: &'static Encoding,
    /// The arrays that are being converted.
    path: Vec<usize>,
}

impl Conversion {
    fn text(&self, engine: &mut Engine, text: &Str) -> PhpResult<Option<Str>> {
        match source_of(engine, &[text], &self.from) {
            Some(from) => convert(engine, text, from, self.to).map(Some),
            None => engine.function_warning("Unable to detect character encoding").map(|()| None),
        }
    }

    fn array(&mut self, engine: &mut Engine, array: &Array) -> PhpResult<Array> {
        let mut converted = Array::new();
        if self.path.contains(&array.address()) {
            return engine.function_warning("Cannot convert recursively referenced values").map(|()| converted);
        }
        self.path.push(array.address());
        for (key, value) in array {
            let (key, value) = (
                if let Key::String(key) = key { self.text(engine, key)?.into() } else { key.to_value() },
                value.dereferenced(),
            );
            let value = match value.view() {
                View::String(text) => self.text(engine, text)?.map(Value::from),
                View::Array(inner) => Some(engine.descend(|engine| self.array(engine, inner))?.into()),
                View::Object(_) | View::Resource(_) => {
                    engine.function_warning("Object is not supported").map(|()| None)?
                }
                _ => Some(value.clone()),
            };
            Key::from_value(&key).zip(value).into_iter().for_each(|(key, value)| converted.set(key, value));
        }
        self.path.pop();
        Ok(converted)
    }
}

pub(crate) fn mb_convert_encoding(
    engine: &mut Engine,
    subject: &Value,
    to: &[u8],
    from: Option<&Value>,
) -> PhpResult<Option<Value>> {
    let to = Encoding::named(engine, 2, to)?;
    to.note_use(engine)?;
    let from = match from {
        Some(from) => Encoding::list(engine, 3, from)?,
        None => vec![settings::internal_encoding(engine)],
    };
    let mut conversion = Conversion { from, to, path: Vec::new() };
    match subject.as_array() {
        Some(array) => Ok(Some(conversion.array(engine, array)?.into())),
        None => Ok(conversion.text(engine, &subject.as_string().cloned().unwrap_or_default())?.map(Value::from)),
    }
}

type Rewrite<'a> = &'a mut dyn FnMut(&mut Engine, &Str) -> PhpResult<Str>;

/// Rewrites every string in a value; objects change in place. `None` if the value contains itself.
fn rewrite(engine: &mut Engine, value: &Value, path: &mut Vec<u64>, change: Rewrite<'_>) -> PhpResult<Option<Value>> {
    let value = value.dereferenced();
    let elements = match value.view() {
        View::String(text) => return Ok(Some(change(engine, text)?.into())),
        View::Array(_) | View::Object(_) if path.contains(&value.payload()) => return Ok(None),
        View::Array(array) => array.clone(),
        View::Object(object) => engine.stored_properties(object),
        _ => return Ok(Some(value)),
    };
    let mut rewritten = Array::new();
    path.push(value.payload());
    for (key, element) in &elements {
        let Some(changed) = engine.descend(|engine| rewrite(engine, element, path, change))? else { return Ok(None) };
        match value.as_object() {
            Some(_) if changed.payload() == element.payload() => {}
            Some(object) => {
                let (name, class) = (key.to_str(), opline_runtime::ObjectExt::class(object));
                engine.write_property(
                    object,
                    &opline_runtime::access::unmangle(&name).1.into(),
                    Some(class),
                    changed,
                )?;
            }
            None => rewritten.set(key, changed),
        }
    }
    path.pop();
    Ok(Some(if value.as_object().is_some() { value } else { rewritten.into() }))
}

pub(crate) fn mb_convert_variables(
    engine: &mut Engine,
    to: &[u8],
    from: &Value,
    first: &Value,
    others: &[Value],
) -> PhpResult<Option<&'static str>> {
    let (to, candidates) = (Encoding::chosen(engine, 1, Some(to))?, Encoding::list(engine, 2, from)?);
    let (variables, mut texts) = (std::iter::once(first).chain(others), Vec::new());
    for variable in variables.clone() {
        let mut collect = |_: &mut Engine, text: &Str| Ok(texts.push_mut(text.clone()).clone());
        if rewrite(engine, variable, &mut Vec::new(), &mut collect)?.is_none() {
            return engine.function_warning("Cannot handle recursive references").map(|()| None);
        }
    }
    let Some(from) = source_of(engine, &texts.iter().map(Str::as_bytes).collect::<Vec<_>>(), &candidates) else {
        return engine.function_warning("Unable to detect encoding").map(|()| None);
    };
    for variable in variables {
        let converted =
            rewrite(engine, variable, &mut Vec::new(), &mut |engine, text| convert(engine, text, from, to))?;
        variable
            .as_reference()
            .zip(converted)
            .map(|(variable, value)| engine.assign_reference(variable, value))
            .transpose()?;
    }
    Ok(Some(from.name))
}

fn is_valid(engine: &mut Engine, value: &Value, encoding: &Encoding, path: &mut Vec<usize>) -> PhpResult<bool> {
    match value.view() {
        View::String(text) => Ok(if encoding.is_utf8() { text.is_valid_utf8() } else { encoding.codec.is_valid(text) }),
        View::Array(array) if path.contains(&array.address()) => {
            engine.function_warning("Cannot not handle circular references").map(|()| false)
        }
        View::Array(array) => {
            path.push(array.address());
            let mut all_valid = true;
            for part in array.iter().flat_map(|(key, element)| [key.to_value(), element.dereferenced()]) {
                all_valid &= engine.descend(|engine| is_valid(engine, &part, encoding, path))?;
            }
            path.pop();
            Ok(all_valid)
        }
        View::Object(_) | View::Resource(_) => Ok(false),
        _ => Ok(true),
    }
}

pub(crate) fn mb_check_encoding(
    engine: &mut Engine,
    value: Option<&Value>,
    encoding: Option<&[u8]>,
) -> PhpResult<bool> {
    let encoding = Encoding::chosen(engine, 2, encoding)?;
    let Some(value) = value else {
        engine.raise_in_function(
            Level::DEPRECATED,
            b"",
            b"Calling mb_check_encoding() without argument is deprecated",
        )?;
        return Ok(state(engine).substituted == 0);
    };
    is_valid(engine, value, encoding, &mut Vec::new())
}

pub(crate) fn mb_scrub(engine: &mut Engine, text: &Str, encoding: Option<&[u8]>) -> PhpResult<Str> {
    let encoding = Encoding::chosen(engine, 2, encoding)?;
    convert(engine, text, encoding, encoding)
}

pub(crate) fn mb_detect_encoding(
    engine: &mut Engine,
    text: &[u8],
    candidates: Option<&Value>,
    is_strict: bool,
) -> PhpResult<Option<&'static str>> {
    let candidates = match candidates {
        Some(names) => Encoding::list(engine, 2, names)?,
        None => settings::detect_order(engine),
    };
    let is_strict = is_strict
        || engine
            .changed_setting("mbstring.strict_detection")
            .is_some_and(|value| opline_runtime::parse_switch(&value));
    Ok(guess(&[text], &candidates, is_strict).map(|encoding| encoding.name))
}

pub(crate) fn mb_parse_str(engine: &mut Engine, query: &[u8], result: &Reference) -> PhpResult<bool> {
    let (candidates, to) = (settings::input_encodings(engine), settings::internal_encoding(engine));
    let from = source_of(engine, &[&opline_ext_string::urldecode(query)], &candidates);
    if from.is_none() && !candidates.is_empty() {
        engine.function_warning("Unable to detect encoding")?;
    }
    let mut variables = opline_ext_string::parse_query(engine, query)?;
    if let Some(from) = from {
        variables = Conversion { from: vec![from], to, path: Vec::new() }.array(engine, &variables)?;
    }
    state(engine).detected_input = from;
    engine.assign_reference(result, variables).map(|_| !query.is_empty())
}

pub(crate) fn mb_output_handler(engine: &mut Engine, text: &Str, _phase: i64) -> PhpResult<Str> {
    let from = settings::internal_encoding(engine);
    let Some(to) = settings::output_encoding(engine) else { return Ok(text.clone()) };
    if let Some(media_type) = opline_ext_system::content_type(engine) {
        let pattern = engine.setting("mbstring.http_output_conv_mimetypes").unwrap_or_default();
        if !crate::regex::matches_ignoring_case(&pattern, &media_type) {
            return Ok(text.clone());
        }
    }
    convert(engine, text, from, to)
}
