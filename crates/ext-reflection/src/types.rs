//! `ReflectionType` and its subclasses.

use opline_runtime::{Array, Engine, Handlers, Object, PhpResult, Str, TypeHint, TypeMask};

use crate::subject::{HANDLERS, Subject, subject};

pub(crate) const REFLECTION_TYPE_HANDLERS: Handlers = HANDLERS;

/// A type in its printed form, which has the members in the order that Reflection lists them.
pub(crate) struct Type(Str);

fn reflect_text(engine: &mut Engine, text: &[u8]) -> PhpResult<Object> {
    let class = match text {
        _ if text.contains(&b'|') => "ReflectionUnionType",
        _ if text.contains(&b'&') => "ReflectionIntersectionType",
        _ => "ReflectionNamedType",
    };
    Subject::Type(Type(Str::new(text))).into_reflector(engine, class)
}

pub(crate) fn reflect(engine: &mut Engine, hint: Option<&TypeHint>) -> PhpResult<Option<Object>> {
    let Some(hint) = hint else { return Ok(None) };
    let text = if hint.declared.classes.is_empty() && hint.declared.mask - TypeMask::NULL == TypeMask::ITERABLE {
        if hint.allows_null() { "?iterable" } else { "iterable" }.into()
    } else {
        hint.describe(None)
    };
    reflect_text(engine, &text).map(Some)
}

pub(crate) fn never(engine: &mut Engine) -> PhpResult<Object> {
    reflect_text(engine, b"never")
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    subject!(engine, this, Subject::Type(Type(text)) => text.clone())
}

pub(crate) fn allows_null(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let text = to_string(engine, this)?;
    Ok(text.starts_with(b"?") || text.ends_with(b"|null") || matches!(&*text, b"null" | b"mixed"))
}

pub(crate) fn get_name(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    to_string(engine, this).map(|text| text.slice(usize::from(text.starts_with(b"?"))..text.len()))
}

pub(crate) fn is_builtin(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(matches!(
        &*get_name(engine, this)?,
        b"array"
            | b"bool"
            | b"callable"
            | b"false"
            | b"float"
            | b"int"
            | b"iterable"
            | b"mixed"
            | b"never"
            | b"null"
            | b"object"
            | b"string"
            | b"true"
            | b"void"
    ))
}

pub(crate) fn get_types(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let text = to_string(engine, this)?;
    let separator = if text.contains(&b'|') { b'|' } else { b'&' };
    text.split(|&byte| byte == separator)
        .map(|member| {
            reflect_text(engine, member.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b")")).unwrap_or(member))
        })
        .collect()
}
