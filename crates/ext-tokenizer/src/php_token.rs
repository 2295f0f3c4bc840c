//! The `PhpToken` class.

use opline_runtime::{Array, Engine, Modifiers, Object, PhpResult, Str, Value, View, text};

use crate::tokens::{FIRST_NAMED, list_tokens, name_of};

/// The declared properties, in the order of their slots.
const PROPERTIES: [&str; 4] = ["id", "text", "line", "pos"];

fn fill(token: &Object, values: [Value; 4]) {
    for (slot, value) in (0..).zip(values) {
        token.replace_slot(slot, value);
    }
}

fn property(engine: &mut Engine, token: &Object, slot: u32) -> PhpResult<Value> {
    let value = token.slot(slot).into_dereferenced();
    if value.is_undefined() {
        let name = PROPERTIES[slot as usize];
        return Err(engine.error(text![
            "Typed property PhpToken::$",
            name,
            " must not be accessed before initialization"
        ]));
    }
    Ok(value)
}

fn id_of(engine: &mut Engine, token: &Object) -> PhpResult<i64> {
    Ok(property(engine, token, 0)?.as_int().unwrap_or_default())
}

pub(crate) fn tokenize(engine: &mut Engine, code: &[u8], flags: i64) -> PhpResult<Array> {
    let class = engine.static_class()?;
    if class.modifiers.contains(Modifiers::ABSTRACT) {
        return Err(engine.error(text!["Cannot instantiate abstract class ", class.display_name()]));
    }
    list_tokens(engine, code, flags, |engine, token| {
        let object = engine.allocate_object(class)?;
        fill(&object, [token.id.into(), token.text.into(), token.line.into(), token.position.into()]);
        Ok(object.into())
    })
}

pub(crate) fn construct(this: &Object, id: i64, text: &Str, line: i64, position: i64) {
    fill(this, [id.into(), text.clone().into(), line.into(), position.into()]);
}

/// `None` for a kind of the wrong type.
fn is_kind(engine: &mut Engine, token: &Object, kind: &Value) -> PhpResult<Option<bool>> {
    Ok(match kind.view() {
        View::Int(id) => Some(id_of(engine, token)? == id),
        View::String(text) => Some(property(engine, token, 1)?.as_string() == Some(text)),
        _ => None,
    })
}

pub(crate) fn is(engine: &mut Engine, this: &Object, kind: &Value) -> PhpResult<bool> {
    let Some(kinds) = kind.as_array() else {
        let answer = is_kind(engine, this, kind)?;
        return answer.ok_or_else(|| engine.argument_type_mismatch(1, "string|int|array", kind));
    };
    for kind in kinds.values() {
        match is_kind(engine, this, &kind.plain())? {
            Some(true) => return Ok(true),
            Some(false) => {}
            None => {
                let complaint =
                    text!["must only have elements of type string|int, ", opline_runtime::value_name(kind), " given"];
                return Err(engine.argument_type_error(1, complaint));
            }
        }
    }
    Ok(false)
}

pub(crate) fn is_ignorable(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let id = id_of(engine, this)?;
    Ok(matches!(name_of(engine, id)?, Some("T_WHITESPACE" | "T_COMMENT" | "T_DOC_COMMENT" | "T_OPEN_TAG")))
}

pub(crate) fn get_token_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<Str>> {
    let id = id_of(engine, this)?;
    Ok(if id < FIRST_NAMED { Some(Str::from_byte(id as u8)) } else { name_of(engine, id)?.map(Str::from) })
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    property(engine, this, 1)
}
