//! Query strings, to and from nested arrays.

use foldhash::HashSet;
use opline_runtime::{Array, ClassKind, Engine, Key, ObjectExt, PhpResult, Reference, Setting, Str, Value, View, text};
use opline_scalar::string_to_int;

use crate::url::{rawurlencode, urldecode, urlencode};
use crate::{is_space, split_once, take_while, until_nul};

const RFC3986: i64 = 2;
const AT_STARTUP: u8 = 6;

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("arg_separator.input", Some("&")).with_access(AT_STARTUP).on_change(|_, value| !value.is_empty()),
    Setting::new("arg_separator.output", Some("&")).on_change(|_, value| !value.is_empty()),
    Setting::new("max_input_nesting_level", Some("64")).with_access(AT_STARTUP),
    Setting::new("max_input_vars", Some("1000")).with_access(AT_STARTUP),
];

struct Builder<'a> {
    out: Vec<u8>,
    numeric_prefix: &'a [u8],
    separator: &'a [u8],
    encode: fn(&Str) -> Str,
    /// The containers that are being written. One that holds itself is left out there.
    path: HashSet<usize>,
}

pub(crate) fn http_build_query(
    engine: &mut Engine,
    data: &Value,
    numeric_prefix: &[u8],
    separator: Option<&[u8]>,
    encoding_type: i64,
) -> PhpResult<Vec<u8>> {
    if let Some(case) = data.as_object().filter(|object| object.class().kind == ClassKind::Enum) {
        return Err(engine.argument_type_error(1, text!["must not be an enum, ", case.class(), " given"]));
    }
    let configured = engine.changed_setting("arg_separator.output");
    let separator = separator.or(configured.as_deref()).unwrap_or(b"&");
    let encode = if encoding_type == RFC3986 { rawurlencode } else { urlencode };
    let mut builder = Builder { out: Vec::new(), numeric_prefix, separator, encode, path: HashSet::default() };
    builder.container(engine, data, None).map(|()| builder.out)
}

impl Builder<'_> {
    fn container(&mut self, engine: &mut Engine, container: &Value, name: Option<&[u8]>) -> PhpResult<()> {
        let address = container.payload() as usize;
        if !self.path.insert(address) {
            return Ok(());
        }
        let mut entries = container.as_array().cloned().unwrap_or_default();
        if let Some(object) = container.as_object() {
            let (scope, mut position) = (engine.scope(), 0);
            while let Some((name, value)) = engine.next_visible_property(object, scope, &mut position)? {
                entries.set(Key::String(&name), value);
            }
        }
        for (key, value) in &entries {
            let encoded = (self.encode)(&key.to_str());
            let name = match (name, key) {
                (Some(outer), _) => text![outer, "%5B", encoded, "%5D"],
                (None, Key::Int(_)) => text![self.numeric_prefix, encoded],
                (None, _) => encoded.to_vec(),
            };
            self.value(engine, &value.plain(), &name)?;
        }
        self.path.remove(&address);
        Ok(())
    }

    fn value(&mut self, engine: &mut Engine, value: &Value, name: &[u8]) -> PhpResult<()> {
        let string = match value.view() {
            View::Null | View::Resource(_) => return Ok(()),
            View::Object(case) if case.class().kind == ClassKind::Enum => {
                return match engine.stored_properties(case).get_named("value") {
                    Some(value) => self.value(engine, value, name),
                    None => Err(engine.value_error(text![
                        "Unbacked enum ",
                        case.class(),
                        " cannot be converted to a string"
                    ])),
                };
            }
            View::Array(_) | View::Object(_) => {
                return engine.descend(|engine| self.container(engine, value, Some(name)));
            }
            View::Bool(flag) => Str::from_int(flag.into()),
            View::Float(float) => engine.float_to_string(float),
            _ => engine.to_string(value)?,
        };
        let separator = if self.out.is_empty() { b"" } else { self.separator };
        [separator, name, b"=", &(self.encode)(&string)]
            .into_iter()
            .try_for_each(|part| crate::replace::append(engine, &mut self.out, part))
    }
}

/// The keys that a name such as `a[b][]` leads through; `None` appends.
fn keys_of(name: &[u8]) -> Vec<Option<Str>> {
    let mut rest = until_nul(name);
    take_while(&mut rest, |byte| *byte == b' ');
    let whole = rest;
    let mut base = take_while(&mut rest, |byte| *byte != b'[');
    if base.is_empty() {
        return Vec::new();
    }
    let mut keys = vec![None];
    while let [b'[', inner @ ..] = rest {
        let (key, Some(after)) = split_once(inner, b']') else {
            // A first bracket that is never closed is a part of the name.
            base = if keys.len() == 1 { whole } else { base };
            break;
        };
        keys.push((key.len() > usize::from(key.first().is_some_and(is_space))).then(|| Str::new(key)));
        rest = after;
    }
    keys[0] =
        Some(base.iter().map(|&byte| if b" .[".contains(&byte) { b'_' } else { byte }).collect::<Vec<_>>().into());
    keys
}

fn store(mut array: &mut Array, keys: &[Option<Str>], value: Str) -> Option<()> {
    for (index, key) in keys.iter().enumerate() {
        let cell = match key {
            Some(key) => array.entry(key),
            None => array.append()?,
        };
        if index + 1 == keys.len() {
            *cell = value.into();
            break;
        }
        if cell.as_array().is_none() {
            *cell = Array::new().into();
        }
        array = cell.as_array_mut()?;
    }
    Some(())
}

/// The variables of a query string, within the limits that the settings give.
pub fn parse_query(engine: &mut Engine, query: &[u8]) -> PhpResult<Array> {
    let limit = |name, default| engine.changed_setting(name).map_or(default, |limit| string_to_int(&limit));
    let (most_variables, most_depth) = (limit("max_input_vars", 1000), limit("max_input_nesting_level", 64));
    let separators = engine.changed_setting("arg_separator.input").unwrap_or("&".into());
    let pairs = until_nul(query).split(|byte| separators.contains(byte)).filter(|pair| !pair.is_empty());
    let mut variables = Array::new();
    for (pair, count) in pairs.zip(1..) {
        if count > most_variables {
            let advice = ". To increase the limit change max_input_vars in php.ini.";
            engine.function_warning(text!["Input variables exceeded ", most_variables, advice])?;
            break;
        }
        let (name, value) = split_once(pair, b'=');
        match keys_of(&urldecode(name)).as_slice() {
            [Some(base), nested @ ..] if nested.len() as i64 > most_depth => drop(variables.remove(base)),
            keys => drop(store(&mut variables, keys, urldecode(value.unwrap_or_default()))),
        }
    }
    Ok(variables)
}

pub(crate) fn parse_str(engine: &mut Engine, string: &[u8], result: &Reference) -> PhpResult<()> {
    let variables = parse_query(engine, string)?;
    engine.assign_reference(result, variables).map(drop)
}
