//! Testing, naming and converting types, and `count`.

use foldhash::HashSet;
use opline_runtime::{Array, Engine, ObjectExt, PhpResult, Reference, Str, Type, Value, View, text, type_name};
use opline_scalar::Numeric;

pub(crate) fn count(engine: &mut Engine, value: &Value, mode: i64) -> PhpResult<i64> {
    match (value.view(), mode) {
        (View::Array(array), 0) => Ok(array.len() as i64),
        (View::Array(array), 1) => count_recursively(engine, array, &mut HashSet::default()),
        (View::Object(object), 0 | 1) => {
            let count = engine.call_method_named(object, "count", [])?;
            engine.to_int(&count)
        }
        _ => Err(engine.argument_value_error(2, "must be either COUNT_NORMAL or COUNT_RECURSIVE")),
    }
}

fn count_recursively(engine: &mut Engine, array: &Array, enclosing: &mut HashSet<usize>) -> PhpResult<i64> {
    if !enclosing.insert(array.address()) {
        return engine.function_warning("Recursion detected").map(|()| 0);
    }
    let mut total = array.len() as i64;
    for element in array.values() {
        if let Some(inner) = element.plain().as_array() {
            total += engine.descend(|engine| count_recursively(engine, inner, enclosing))?;
        }
    }
    enclosing.remove(&array.address());
    Ok(total)
}

pub(crate) fn gettype(value: &Value) -> &'static str {
    match value.view() {
        View::Undefined | View::Null => "NULL",
        View::Bool(_) => "boolean",
        View::Int(_) => "integer",
        View::Float(_) => "double",
        View::String(_) => "string",
        View::Array(_) => "array",
        View::Object(_) => "object",
        View::Resource(resource) => resource.type_name().map_or("resource (closed)", |_| "resource"),
        View::Reference(reference) => gettype(&reference.get()),
    }
}

pub(crate) fn get_debug_type(value: &Value) -> Str {
    match value.as_resource() {
        Some(resource) => text!["resource (", resource.type_name().unwrap_or("closed"), ")"].into(),
        None => type_name(value),
    }
}

pub(crate) fn settype(engine: &mut Engine, variable: &Reference, name: &[u8]) -> PhpResult<bool> {
    let value = variable.get();
    let converted: Value = match &*name.to_ascii_lowercase() {
        b"int" | b"integer" => engine.to_int(&value)?.into(),
        b"float" | b"double" => engine.to_float(&value)?.into(),
        b"bool" | b"boolean" => engine.to_bool(&value)?.into(),
        b"string" => engine.to_string(&value)?.into(),
        b"array" => engine.to_array(&value)?.into(),
        b"object" => engine.to_object(&value)?.into(),
        b"null" if value.as_float().is_some_and(f64::is_nan) => {
            engine.warn("unexpected NAN value was coerced to null")?.into()
        }
        b"null" => Value::NULL,
        b"resource" => return Err(engine.value_error("Cannot convert to resource type")),
        _ => return Err(engine.argument_value_error(2, "must be a valid type")),
    };
    engine.assign_reference(variable, converted).map(|_| true)
}

pub(crate) fn intval(engine: &mut Engine, value: &Value, base: i64) -> PhpResult<i64> {
    match value.as_string() {
        Some(string) if base != 10 => Ok(parse_in_base(string, base)),
        _ => engine.to_int(value),
    }
}

/// As C's `strtol`, which also takes `0b` and `0o` here.
fn parse_in_base(string: &[u8], base: i64) -> i64 {
    let (sign, digits) = match &string[string.iter().take_while(|byte| matches!(byte, 9..=13 | 32)).count()..] {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let (base, digits) = match (base, digits) {
        (0 | 16, [b'0', b'x' | b'X', rest @ ..]) => (16, rest),
        (0 | 2, [b'0', b'b' | b'B', rest @ ..]) => (2, rest),
        (0 | 8, [b'0', b'o' | b'O', rest @ ..] | [b'0', rest @ ..]) => (8, rest),
        (0, _) => (10, digits),
        (2..=36, _) => (base, digits),
        _ => return 0,
    };
    let digits = digits.iter().map_while(|&digit| char::from(digit).to_digit(base as u32));
    digits.fold(0, |total: i64, digit| total.saturating_mul(base).saturating_add(sign * i64::from(digit)))
}

pub(crate) fn floatval(engine: &mut Engine, value: &Value) -> PhpResult<f64> {
    engine.to_float(value)
}

pub(crate) fn boolval(engine: &mut Engine, value: &Value) -> PhpResult<bool> {
    engine.to_bool(value)
}

pub(crate) fn strval(engine: &mut Engine, value: &Value) -> PhpResult<Str> {
    engine.to_string(value)
}

pub(crate) fn is_null(value: &Value) -> bool {
    value.is_null()
}

pub(crate) fn is_resource(value: &Value) -> bool {
    value.as_resource().is_some_and(|resource| resource.type_name().is_some())
}

pub(crate) fn is_bool(value: &Value) -> bool {
    value.as_bool().is_some()
}

pub(crate) fn is_int(value: &Value) -> bool {
    value.kind() == Type::Int
}

pub(crate) fn is_float(value: &Value) -> bool {
    value.kind() == Type::Float
}

pub(crate) fn is_numeric(value: &Value) -> bool {
    value.as_number().is_some()
        || value.as_string().is_some_and(|string| matches!(opline_scalar::parse_numeric(string), Numeric::Whole(_)))
}

pub(crate) fn is_string(value: &Value) -> bool {
    value.kind() == Type::String
}

pub(crate) fn is_array(value: &Value) -> bool {
    value.kind() == Type::Array
}

pub(crate) fn is_object(value: &Value) -> bool {
    value.kind() == Type::Object
}

pub(crate) fn is_scalar(value: &Value) -> bool {
    (Type::False..=Type::String).contains(&value.kind())
}

fn is_array_or(value: &Value, interface: &[u8]) -> bool {
    let interfaces = value.as_object().map_or(&[][..], |object| &object.class().interfaces);
    is_array(value) || interfaces.iter().any(|found| *found.name == *interface)
}

pub(crate) fn is_iterable(value: &Value) -> bool {
    is_array_or(value, b"Traversable")
}

pub(crate) fn is_countable(value: &Value) -> bool {
    is_array_or(value, b"Countable")
}
