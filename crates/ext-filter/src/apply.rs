//! Choosing a filter, and applying it to scalars, arrays and input.

use opline_runtime::{Array, Engine, Key, ObjectExt, PhpResult, Str, Value, is_true, text, type_name};

use crate::{Options, network, numbers, sanitize};

const REQUIRE_ARRAY: i64 = 1 << 24;
const REQUIRE_SCALAR: i64 = 1 << 25;
const FORCE_ARRAY: i64 = 1 << 26;
const NULL_ON_FAILURE: i64 = 1 << 27;
const THROW_ON_FAILURE: i64 = 1 << 28;

const UNSAFE_RAW: i64 = 516;
const CALLBACK: i64 = 1024;

/// `None` is a failure.
type Filter = fn(&mut Engine, &Str, &Options) -> PhpResult<Option<Value>>;

const FILTERS: &[(&str, i64, Filter)] = &[
    ("int", 257, numbers::integer),
    ("boolean", 258, |_, text, _| Ok(numbers::boolean(text).map(Value::from))),
    ("float", 259, numbers::float),
    ("validate_regexp", 272, matching),
    ("validate_domain", 277, |_, text, options| {
        Ok(network::is_domain(text, options.has(network::HOSTNAME)).then(|| text.into()))
    }),
    ("validate_url", 273, network::url),
    ("validate_email", 274, |_, text, options| Ok(network::is_email(text, options).then(|| text.into()))),
    ("validate_ip", 275, |_, text, options| Ok(network::is_ip(text, options).then(|| text.into()))),
    ("validate_mac", 276, network::mac),
    ("string", 513, sanitize::string),
    ("stripped", 513, sanitize::string),
    ("encoded", 514, |_, text, options| Ok(Some(sanitize::url_encoded(text, options).into()))),
    ("special_chars", 515, |_, text, options| Ok(Some(sanitize::special_characters(text, options).into()))),
    ("full_special_chars", 522, sanitize::entities),
    ("unsafe_raw", UNSAFE_RAW, |_, text, options| Ok(Some(sanitize::raw(text, options)))),
    ("email", 517, |_, text, _| Ok(Some(sanitize::keep_words_and(text, b"!#$%&'*+-=?^_`{|}~@.[]").into()))),
    ("url", 518, |_, text, _| Ok(Some(text.iter().copied().filter(u8::is_ascii_graphic).collect::<Vec<_>>().into()))),
    ("number_int", 519, |_, text, _| Ok(Some(sanitize::number(text, &Options::default()).into()))),
    ("number_float", 520, |_, text, options| Ok(Some(sanitize::number(text, options).into()))),
    ("add_slashes", 523, |engine, text, _| engine.call_builtin_named("addslashes", &mut [text.into()]).map(Some)),
    ("callback", CALLBACK, |engine, text, options| match engine.resolve_callable(&options.named.plain())? {
        Ok(callee) => engine.call(&callee, [text.into()]).map(Some),
        Err(_) => Err(engine.type_error(text![running_name(engine), "(): Option must be a valid callback"])),
    }),
];

fn running_name(engine: &Engine) -> Str {
    engine.frame.map(|frame| frame.function().name.clone()).unwrap_or_default()
}

pub(crate) fn option_error(engine: &mut Engine, option: &str, complaint: &str) -> opline_runtime::Thrown {
    engine.throw("ValueError", text![running_name(engine), "(): \"", option, "\" option ", complaint])
}

fn matching(engine: &mut Engine, text: &Str, options: &Options) -> PhpResult<Option<Value>> {
    let pattern = options.string("regexp").ok_or_else(|| option_error(engine, "regexp", "is missing"))?;
    engine
        .call_builtin_named("preg_match", &mut [pattern.into(), text.into()])
        .map(|count| is_true(&count).then(|| text.into()))
}

struct Request {
    filter: i64,
    options: Options,
}

impl Request {
    /// `given` is an array of options, or the flags. With no filter, that number is the filter instead.
    fn new(engine: &mut Engine, filter: Option<i64>, given: &Value, default_flags: i64) -> PhpResult<Self> {
        let field = |name| given.as_array()?.get_named(name).map(Value::dereferenced);
        let (chosen, flags) = match (given.as_array(), filter) {
            (Some(_), _) => (field("filter"), field("flags")),
            (None, Some(_)) => (None, Some(given.clone())),
            (None, None) => (Some(given.clone()), None),
        };
        let filter = chosen.map_or(Ok(filter.unwrap_or(UNSAFE_RAW)), |chosen| engine.to_int(&chosen))?;
        let named = field("options").filter(|named| filter == CALLBACK || named.as_array().is_some());
        let mut options = Options {
            flags: if filter == CALLBACK && named.is_some() { 0 } else { default_flags },
            named: named.into(),
        };
        if let Some(flags) = flags {
            options.flags = engine.to_int(&flags)?;
            options.flags |= if options.has(REQUIRE_ARRAY | FORCE_ARRAY) { 0 } else { REQUIRE_SCALAR };
        }
        if options.has(NULL_ON_FAILURE) && options.has(THROW_ON_FAILURE) {
            let number =
                2 + u32::from(default_flags == REQUIRE_SCALAR) + u32::from(*running_name(engine) == *b"filter_input");
            return Err(engine
                .argument_value_error(number, "cannot use both FILTER_NULL_ON_FAILURE and FILTER_THROW_ON_FAILURE"));
        }
        Ok(Self { filter, options })
    }

    fn fail(&self, engine: &mut Engine, reason: &dyn Fn() -> Vec<u8>) -> PhpResult<Value> {
        if self.options.has(THROW_ON_FAILURE) {
            return Err(engine.throw("Filter\\FilterFailedException", text!["filter validation failed: ", reason()]));
        }
        Ok(if self.options.has(NULL_ON_FAILURE) { Value::NULL } else { Value::FALSE })
    }

    fn apply(&self, engine: &mut Engine, value: &Value) -> PhpResult<Value> {
        match value.as_array() {
            Some(_) if self.options.has(REQUIRE_SCALAR) => {
                self.fail(engine, &|| text!["not a scalar value (got an array)"])
            }
            Some(_) => self.apply_throughout(engine, value, &mut Vec::new()),
            None if self.options.has(REQUIRE_ARRAY) => {
                self.fail(engine, &|| text!["not an array (got ", type_name(value), ")"])
            }
            None if self.options.has(FORCE_ARRAY) => {
                Ok(Array::from_iter([self.apply_to_scalar(engine, value)?]).into())
            }
            None => self.apply_to_scalar(engine, value),
        }
    }

    fn apply_throughout(&self, engine: &mut Engine, value: &Value, path: &mut Vec<usize>) -> PhpResult<Value> {
        let plain = value.dereferenced();
        let Some(array) = plain.as_array() else { return self.apply_to_scalar(engine, &plain) };
        if path.contains(&array.address()) {
            return Ok(value.clone());
        }
        path.push(array.address());
        let filtered = array.try_map(|element| engine.descend(|engine| self.apply_throughout(engine, element, path)));
        path.pop();
        filtered.map(Value::from)
    }

    fn apply_to_scalar(&self, engine: &mut Engine, value: &Value) -> PhpResult<Value> {
        let (name, _, filter) = find(self.filter).or(find(UNSAFE_RAW)).unwrap_or(FILTERS[0]);
        let result =
            match value.as_object().map(|object| object.class()).filter(|class| class.magic.to_string.is_none()) {
                Some(class) => self.fail(engine, &|| text!["object of type ", class, " has no __toString() method"])?,
                None => {
                    let text = engine.to_string(value)?;
                    let result = filter(engine, &text, &self.options)?;
                    result.map_or_else(
                        || self.fail(engine, &|| text!["filter ", name, " not satisfied by '", text, "'"]),
                        Ok,
                    )?
                }
            };
        let has_failed =
            if self.options.has(NULL_ON_FAILURE) { result.is_null() } else { result.as_bool() == Some(false) };
        Ok(self.options.get("default").filter(|_| has_failed).unwrap_or(result))
    }
}

fn find(id: i64) -> Option<(&'static str, i64, Filter)> {
    FILTERS.iter().find(|filter| filter.1 == id).copied()
}

fn is_known(engine: &mut Engine, id: i64) -> PhpResult<bool> {
    let is_known = matches!(id, 256..=277 | 512..=523 | CALLBACK);
    if is_known { Ok(true) } else { engine.function_warning(text!["Unknown filter with ID ", id]).map(|()| false) }
}

fn input(engine: &mut Engine, kind: i64) -> PhpResult<Option<Array>> {
    let name = match kind {
        0..=2 => return Ok(None),
        4 => "_ENV",
        5 => "_SERVER",
        _ => return Err(engine.argument_value_error(1, "must be an INPUT_* constant")),
    };
    // Input is what the program started with, whatever it has done to its superglobals since.
    let mut sources = engine.extensions.iter().filter_map(|extension| extension.superglobal);
    Ok(sources.find_map(|source| source(engine, &name.into())).and_then(|value| value.into_array().ok()))
}

pub(crate) fn filter_has_var(engine: &mut Engine, kind: i64, name: &Str) -> PhpResult<bool> {
    Ok(input(engine, kind)?.is_some_and(|input| input.get(name).is_some()))
}

pub(crate) fn filter_input(
    engine: &mut Engine,
    kind: i64,
    name: &Str,
    filter: i64,
    options: &Value,
) -> PhpResult<Value> {
    if !is_known(engine, filter)? {
        return Ok(Value::FALSE);
    }
    let request = Request::new(engine, Some(filter), options, REQUIRE_SCALAR)?;
    match (input(engine, kind)?.and_then(|input| input.get(name).cloned()), request.options.get("default")) {
        (Some(value), _) => request.apply(engine, &value),
        (None, Some(default)) => Ok(default),
        _ if request.options.has(THROW_ON_FAILURE) => {
            Err(engine.throw("Filter\\FilterFailedException", text!["input value '", name, "' not found"]))
        }
        _ => Ok(if request.options.has(NULL_ON_FAILURE) { Value::FALSE } else { Value::NULL }),
    }
}

pub(crate) fn filter_var(engine: &mut Engine, value: &Value, filter: i64, options: &Value) -> PhpResult<Value> {
    if !is_known(engine, filter)? {
        return Ok(Value::FALSE);
    }
    Request::new(engine, Some(filter), options, REQUIRE_SCALAR)?.apply(engine, value)
}

pub(crate) fn filter_input_array(
    engine: &mut Engine,
    kind: i64,
    options: &Value,
    adds_empty: bool,
) -> PhpResult<Value> {
    match input(engine, kind)? {
        Some(input) => filter_var_array(engine, &input, options, adds_empty),
        None => {
            Ok(if options.as_int().map_or(Ok(true), |id| is_known(engine, id))? { Value::NULL } else { Value::FALSE })
        }
    }
}

pub(crate) fn filter_var_array(
    engine: &mut Engine,
    array: &Array,
    options: &Value,
    adds_empty: bool,
) -> PhpResult<Value> {
    let Some(definitions) = options.as_array() else {
        if !is_known(engine, options.as_int().unwrap_or(0))? {
            return Ok(Value::FALSE);
        }
        return Request::new(engine, None, options, REQUIRE_ARRAY)?.apply(engine, &array.into());
    };
    let mut filtered = Array::new();
    for (key, definition) in definitions {
        match (key, array.get(key)) {
            (Key::Int(_), _) => return Err(engine.argument_type_error(2, "must contain only string keys")),
            (Key::String(name), _) if name.is_empty() => {
                return Err(engine.argument_value_error(2, "cannot contain empty keys"));
            }
            (_, Some(value)) => filtered.set(
                key,
                Request::new(engine, None, &definition.plain(), REQUIRE_SCALAR)?.apply(engine, &value.plain())?,
            ),
            (_, None) if adds_empty => filtered.set(key, Value::NULL),
            _ => {}
        }
    }
    Ok(filtered.into())
}

pub(crate) fn filter_list() -> Array {
    FILTERS.iter().map(|filter| filter.0).collect()
}

pub(crate) fn filter_id(name: &[u8]) -> Option<i64> {
    FILTERS.iter().find(|filter| filter.0.as_bytes() == name).map(|filter| filter.1)
}
