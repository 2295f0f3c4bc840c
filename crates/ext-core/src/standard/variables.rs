//! Moving the caller's variables to and from arrays.

use foldhash::HashSet;
use opline_runtime::{Array, Engine, Key, PhpResult, Str, Value, View, text, value_name};

pub(crate) fn compact(engine: &mut Engine, first: &Value, rest: &[Value]) -> PhpResult<Array> {
    engine.forbid_dynamic_call()?;
    let mut variables = Array::new();
    for (names, number) in [first].into_iter().chain(rest).zip(1..) {
        gather(engine, names, number, &mut variables, &mut HashSet::default())?;
    }
    Ok(variables)
}

fn gather(
    engine: &mut Engine,
    names: &Value,
    number: u32,
    variables: &mut Array,
    enclosing: &mut HashSet<usize>,
) -> PhpResult<()> {
    match names.plain().view() {
        View::String(name) if **name == *b"this" => {
            engine.this().into_iter().for_each(|this| variables.set(name, this))
        }
        View::String(name) => match engine.caller_symbols()?.get(name) {
            Some(value) => variables.set(Key::normalized(name), value.into_dereferenced()),
            None => engine.function_warning(text!["Undefined variable $", name])?,
        },
        View::Array(list) if !enclosing.insert(list.address()) => return Err(engine.error("Recursion detected")),
        View::Array(list) => {
            list.values()
                .try_for_each(|names| engine.descend(|engine| gather(engine, names, number, variables, enclosing)))?;
            enclosing.remove(&list.address());
        }
        _ => engine.function_warning(text![
            "Argument #",
            number,
            " must be string or array of strings, ",
            value_name(names),
            " given"
        ])?,
    }
    Ok(())
}

const OVERWRITE: i64 = 0;
const SKIP: i64 = 1;
const PREFIX_SAME: i64 = 2;
const PREFIX_ALL: i64 = 3;
const PREFIX_INVALID: i64 = 4;
const PREFIX_IF_EXISTS: i64 = 5;
const IF_EXISTS: i64 = 6;
const REFERENCES: i64 = 256;

fn is_variable_name(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80)
}

pub(crate) fn extract(
    engine: &mut Engine,
    arguments: opline_runtime::builtin::Arguments,
    source: &Value,
    flags: i64,
    prefix: &[u8],
) -> PhpResult<i64> {
    let mode = flags & !REFERENCES;
    if !(OVERWRITE..=IF_EXISTS).contains(&mode) {
        return Err(engine.argument_value_error(2, "must be a valid extract type"));
    }
    if (PREFIX_SAME..=PREFIX_IF_EXISTS).contains(&mode) && arguments.count() < 3 {
        return Err(engine.argument_value_error(3, "is required when using this extract type"));
    }
    if !prefix.is_empty() && !is_variable_name(prefix) {
        return Err(engine.argument_value_error(3, "must be a valid identifier"));
    }
    engine.forbid_dynamic_call()?;
    let (holder, mut count) = (source.clone().make_reference().clone(), 0);
    let entries = holder.get().into_array().unwrap_or_default();
    for (key, value) in &entries {
        let Some(name) = target_name(engine, key, mode, prefix)? else { continue };
        if flags & REFERENCES != 0 {
            let shared = holder.modify(|array| Some(array.as_array_mut()?.entry(key).make_reference().clone()));
            engine.caller_symbols()?.replace(&name, shared.into());
        } else if let Some(Ok(reference)) = engine.caller_symbols()?.get(&name).map(Value::into_reference) {
            engine.assign_reference(&reference, value.dereferenced())?;
        } else {
            engine.caller_symbols()?.replace(&name, value.dereferenced());
        }
        count += 1;
    }
    Ok(count)
}

/// The variable that an element goes to, if any.
fn target_name(engine: &mut Engine, key: Key<'_>, mode: i64, prefix: &[u8]) -> PhpResult<Option<Str>> {
    let name = key.to_str();
    let (exists, is_this) = (engine.caller_symbols()?.get(&name).is_some(), *name == *b"this");
    let is_prefixed = match mode {
        PREFIX_ALL if !name.is_empty() => true,
        PREFIX_INVALID => is_this || !is_variable_name(&name),
        _ if matches!(key, Key::Int(_)) || name.is_empty() => return Ok(None),
        SKIP if exists || is_this => return Ok(None),
        IF_EXISTS | PREFIX_IF_EXISTS if !exists => return Ok(None),
        PREFIX_SAME => exists || is_this,
        _ => mode == PREFIX_IF_EXISTS,
    };
    if is_this && !is_prefixed {
        return Err(engine.error("Cannot re-assign $this"));
    }
    let name = if is_prefixed { Str::concat(&[prefix, b"_", &name]) } else { name };
    Ok(Some(name).filter(|name| is_variable_name(name) && **name != *b"GLOBALS"))
}
