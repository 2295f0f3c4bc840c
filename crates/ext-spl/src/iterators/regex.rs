//! `RegexIterator` and `RecursiveRegexIterator`.

use opline_runtime::access::ReadMode;
use opline_runtime::builtin::Arguments;
use opline_runtime::{Engine, Object, ObjectExt, PhpResult, Reference, Str, Thrown, Value, is_true};

use super::not_constructed;
use super::outer::{outer, set_up, source};
use crate::support::new_object;

const USE_KEY: i64 = 1;
const INVERT_MATCH: i64 = 2;

const MATCH: i64 = 0;
const GET_MATCH: i64 = 1;
const ALL_MATCHES: i64 = 2;
const SPLIT: i64 = 3;
const REPLACE: i64 = 4;

#[derive(Clone)]
pub(super) struct Pattern {
    regex: Str,
    mode: i64,
    flags: i64,
    preg_flags: i64,
}

fn pattern<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut Pattern> {
    if outer(engine, this)?.pattern.is_none() {
        return Err(not_constructed(engine));
    }
    outer(engine, this)?.pattern.as_mut().ok_or(Thrown)
}

fn check_mode(engine: &mut Engine, mode: i64, number: u32) -> PhpResult<()> {
    let complaint = "must be RegexIterator::MATCH, RegexIterator::GET_MATCH, RegexIterator::ALL_MATCHES, \
                     RegexIterator::SPLIT, or RegexIterator::REPLACE";
    if (MATCH..=REPLACE).contains(&mode) { Ok(()) } else { Err(engine.argument_value_error(number, complaint)) }
}

pub(crate) fn construct(
    engine: &mut Engine,
    arguments: Arguments,
    this: &Object,
    iterator: &Object,
    regex: &Str,
) -> PhpResult<()> {
    let [mode, flags, preg_flags] = [2, 3, 4].map(|index| arguments.parameters()[index].as_int().unwrap_or(0));
    check_mode(engine, mode, 3)?;
    crate::files::call_or_throw(engine, "preg_match", &mut [regex.into(), "".into()], "InvalidArgumentException")?;
    set_up(engine, this, Some(iterator))?.pattern = Some(Pattern { regex: regex.clone(), mode, flags, preg_flags });
    Ok(())
}

pub(crate) fn regex_iterator_accept(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let Pattern { regex, mode, flags, preg_flags } = pattern(engine, this)?.clone();
    let Some((mut key, mut value)) = outer(engine, this)?.entry.clone() else { return Ok(false) };
    let uses_key = flags & USE_KEY != 0;
    if !uses_key && value.as_array().is_some() {
        return Ok(false);
    }
    let (regex, subject) = (Value::from(regex), engine.to_string(if uses_key { &key } else { &value })?.into());
    let found = Reference::new(Value::NULL);
    let accepts = match mode {
        GET_MATCH | ALL_MATCHES => {
            let function = if mode == GET_MATCH { "preg_match" } else { "preg_match_all" };
            let count =
                engine.call_builtin_named(function, &mut [regex, subject, (&found).into(), preg_flags.into()])?;
            value = found.get();
            mode == ALL_MATCHES || is_true(&count)
        }
        SPLIT => {
            value =
                engine.call_builtin_named("preg_split", &mut [regex, subject, (-1_i64).into(), preg_flags.into()])?;
            value.as_array().is_some_and(|pieces| pieces.len() > 1)
        }
        REPLACE => {
            let replacement = engine.read_property(this, &"replacement".into(), None, ReadMode::Quiet)?;
            let replacement = engine.to_string(&replacement)?.into();
            let mut arguments = [regex, replacement, subject, (-1_i64).into(), (&found).into()];
            *(if uses_key { &mut key } else { &mut value }) =
                engine.call_builtin_named("preg_replace", &mut arguments)?;
            is_true(&found.get())
        }
        _ => is_true(&engine.call_builtin_named("preg_match", &mut [regex, subject])?),
    };
    outer(engine, this)?.entry = Some((key, value));
    Ok(accepts != (flags & INVERT_MATCH != 0))
}

pub(crate) fn get_mode(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(pattern(engine, this)?.mode)
}

pub(crate) fn set_mode(engine: &mut Engine, this: &Object, mode: i64) -> PhpResult<()> {
    check_mode(engine, mode, 1)?;
    pattern(engine, this).map(|pattern| pattern.mode = mode)
}

pub(crate) fn get_flags(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(pattern(engine, this)?.flags)
}

pub(crate) fn set_flags(engine: &mut Engine, this: &Object, flags: i64) -> PhpResult<()> {
    pattern(engine, this).map(|pattern| pattern.flags = flags)
}

pub(crate) fn get_regex(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    Ok(pattern(engine, this)?.regex.clone())
}

pub(crate) fn get_preg_flags(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(pattern(engine, this)?.preg_flags)
}

pub(crate) fn set_preg_flags(engine: &mut Engine, this: &Object, flags: i64) -> PhpResult<()> {
    pattern(engine, this).map(|pattern| pattern.preg_flags = flags)
}

pub(crate) fn recursive_regex_iterator_accept(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    match outer(engine, this)?.entry.as_ref().and_then(|(_, value)| value.as_array()) {
        Some(children) => Ok(!children.is_empty()),
        None => regex_iterator_accept(engine, this),
    }
}

pub(crate) fn get_children(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let (Pattern { regex, mode, flags, preg_flags }, source) = (pattern(engine, this)?.clone(), source(engine, this)?);
    let children = engine.call_method_named(&source.object, "getChildren", [])?;
    new_object(engine, this.class(), &mut [children, regex.into(), mode.into(), flags.into(), preg_flags.into()])
}

pub(crate) fn has_children(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    super::filter::has_children(engine, this)
}
