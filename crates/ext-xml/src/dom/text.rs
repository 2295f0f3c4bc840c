//! `DOMCharacterData` and `DOMText`. Offsets count characters.

use std::ops::Range;

use opline_runtime::{Engine, Object, PhpResult, Str, Value};

use super::{Refusal, node_of, wrap};
use crate::tree::names::is_blank;
use crate::tree::{Kind, Name};

/// `None` if the offset is past the end, or either number is negative.
fn byte_range(text: &[u8], offset: i64, count: i64) -> Option<Range<usize>> {
    let starts = || (0..=text.len()).filter(|&at| text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80));
    let (offset, count) = (usize::try_from(offset).ok()?, usize::try_from(count).ok()?);
    Some(starts().nth(offset)?..starts().nth(offset + count).unwrap_or(text.len()))
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, data: &Str) -> PhpResult<()> {
    super::create::construct_node(engine, this, Kind::Text, Ok(Name::default()), data)
}

pub(crate) fn append_data(engine: &mut Engine, this: &Object, data: &[u8]) -> PhpResult<bool> {
    node_of(engine, this)?.edit().content.append(data);
    Ok(true)
}

pub(crate) fn substring_data(engine: &mut Engine, this: &Object, offset: i64, count: i64) -> PhpResult<Value> {
    let node = node_of(engine, this)?;
    byte_range(&node.content(), offset, count)
        .map_or_else(|| Refusal::IndexSize.raise(engine, &node), |range| Ok(node.content().slice(range).into()))
}

pub(crate) fn insert_data(engine: &mut Engine, this: &Object, offset: i64, data: &[u8]) -> PhpResult<Value> {
    replace_data(engine, this, offset, 0, data)
}

pub(crate) fn delete_data(engine: &mut Engine, this: &Object, offset: i64, count: i64) -> PhpResult<Value> {
    replace_data(engine, this, offset, count, b"")
}

pub(crate) fn replace_data(
    engine: &mut Engine,
    this: &Object,
    offset: i64,
    count: i64,
    data: &[u8],
) -> PhpResult<Value> {
    let node = node_of(engine, this)?;
    let text = node.content();
    let Some(range) = byte_range(&text, offset, count) else { return Refusal::IndexSize.raise(engine, &node) };
    node.edit().content = Str::concat(&[&text[..range.start], data, &text[range.end..]]);
    Ok(Value::TRUE)
}

pub(crate) fn is_whitespace_in_element_content(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(is_blank(&node_of(engine, this)?.content()))
}

pub(crate) fn split_text(engine: &mut Engine, this: &Object, offset: i64) -> PhpResult<Value> {
    if offset < 0 {
        return Err(engine.argument_value_error(1, "must be greater than or equal to 0"));
    }
    let node = node_of(engine, this)?;
    let text = node.content();
    let Some(Range { start, .. }) = byte_range(&text, offset, 0) else { return Ok(Value::FALSE) };
    let rest = node.create(Kind::Text, &text[start..]);
    node.edit().content = text.slice(0..start);
    node.parent().inspect(|parent| parent.insert(&rest, node.next().as_ref()));
    wrap(engine, &rest)
}
