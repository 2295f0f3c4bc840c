//! One function for each class of bytes.

use opline_runtime::{Engine, PhpResult, Value, text, type_name};

#[inline]
fn consists_of(engine: &mut Engine, text: &Value, is_member: impl Fn(&u8) -> bool) -> PhpResult<bool> {
    match text.as_string() {
        Some(text) => Ok(!text.is_empty() && text.iter().all(is_member)),
        None => test_other_type(engine, text, &is_member),
    }
}

/// A small int stands for one byte, and any other for its digits.
#[cold]
fn test_other_type(engine: &mut Engine, value: &Value, is_member: &dyn Fn(&u8) -> bool) -> PhpResult<bool> {
    let message = text!["Argument of type ", type_name(value), " will be interpreted as string in the future"];
    engine.raise_in_function(opline_runtime::Level::DEPRECATED, b"", &message)?;
    Ok(match value.as_int() {
        Some(byte @ -128..=255) => is_member(&(byte as u8)),
        Some(int) => text![int].iter().all(is_member),
        None => false,
    })
}

pub(crate) fn ctype_alnum(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_alphanumeric)
}

pub(crate) fn ctype_alpha(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_alphabetic)
}

pub(crate) fn ctype_cntrl(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_control)
}

pub(crate) fn ctype_digit(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_digit)
}

pub(crate) fn ctype_lower(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_lowercase)
}

pub(crate) fn ctype_graph(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_graphic)
}

pub(crate) fn ctype_print(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, |byte| matches!(byte, b' '..=b'~'))
}

pub(crate) fn ctype_punct(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_punctuation)
}

pub(crate) fn ctype_space(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, |byte| matches!(byte, b' ' | 9..=13))
}

pub(crate) fn ctype_upper(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_uppercase)
}

pub(crate) fn ctype_xdigit(engine: &mut Engine, text: &Value) -> PhpResult<bool> {
    consists_of(engine, text, u8::is_ascii_hexdigit)
}
