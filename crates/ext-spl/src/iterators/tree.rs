//! `RecursiveTreeIterator`, which draws the tree that it walks.

use opline_runtime::{Engine, Object, PhpResult, Str, Value, text};

use super::recursive::{self, descent, innermost};
use super::unwrap_aggregate;
use crate::support::new_object;

const BYPASS_CURRENT: i64 = 4;
const BYPASS_KEY: i64 = 8;

const LEFT: usize = 0;
const MIDDLE: usize = 1;
const END: usize = 3;
const RIGHT: usize = 5;
const POSTFIX: usize = 6;

pub(crate) fn construct(
    engine: &mut Engine,
    this: &Object,
    iterator: &Value,
    flags: i64,
    caching_flags: i64,
    mode: i64,
) -> PhpResult<()> {
    let root = iterator.as_object().map(|iterator| unwrap_aggregate(engine, iterator)).transpose()?;
    let class = engine.builtin_class("RecursiveCachingIterator")?;
    let root = new_object(engine, class, &mut [root.into(), caching_flags.into()])?;
    recursive::construct(engine, this, &root, mode, flags)
}

fn decorate(engine: &mut Engine, this: &Object, entry: &[u8]) -> PhpResult<Value> {
    Ok(text![get_prefix(engine, this)?, entry, get_postfix(engine, this)?].into())
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let key = recursive::key(engine, this)?;
    if descent(engine, this).flags & BYPASS_KEY != 0 {
        return Ok(key);
    }
    let key = engine.to_string(&key)?;
    decorate(engine, this, &key)
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    if descent(engine, this).flags & BYPASS_CURRENT != 0 {
        return recursive::current(engine, this);
    }
    let entry = get_entry(engine, this)?;
    decorate(engine, this, &entry)
}

pub(crate) fn get_prefix(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    innermost(engine, this)?;
    let descent = descent(engine, this);
    let (levels, parts) = (descent.levels.clone(), descent.decorations.clone());
    let mut prefix = parts[LEFT].to_vec();
    for (depth, (source, _)) in levels.iter().enumerate() {
        let is_last = engine.call_method_named(&source.object, "hasNext", [])?.as_bool() != Some(true);
        prefix.extend(parts[if depth + 1 < levels.len() { MIDDLE } else { END } + usize::from(is_last)].as_bytes());
    }
    Ok(text![prefix, parts[RIGHT]])
}

pub(crate) fn set_postfix(engine: &mut Engine, this: &Object, postfix: &Str) {
    descent(engine, this).decorations[POSTFIX] = postfix.clone();
}

pub(crate) fn set_prefix_part(engine: &mut Engine, this: &Object, part: i64, value: &Str) -> PhpResult<()> {
    if part as usize > RIGHT {
        return Err(engine.argument_value_error(1, "must be a RecursiveTreeIterator::PREFIX_* constant"));
    }
    descent(engine, this).decorations[part as usize] = value.clone();
    Ok(())
}

pub(crate) fn get_entry(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let entry = recursive::current(engine, this)?;
    if entry.as_array().is_some() { Ok("Array".into()) } else { engine.to_string(&entry) }
}

pub(crate) fn get_postfix(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    innermost(engine, this).map(|_| descent(engine, this).decorations[POSTFIX].clone())
}
