//! Defining and finding constants by name.

use foldhash::HashSet;
use opline_runtime::builtin::BuiltinKind;
use opline_runtime::{Array, ClassKind, Constant, Engine, PhpResult, Str, Value};

/// `Class` and `NAME` of `Class::NAME`.
pub(crate) fn split_class_constant(name: &[u8]) -> Option<(&[u8], &[u8])> {
    memchr::memmem::rfind(name, b"::").map(|at| (&name[..at], &name[at + 2..]))
}

pub(crate) fn define(engine: &mut Engine, name: &Str, value: &Value, case_insensitive: bool) -> PhpResult<bool> {
    if split_class_constant(name).is_some() {
        return Err(engine.argument_value_error(1, "cannot be a class constant"));
    }
    if case_insensitive {
        engine.function_warning(
            "Argument #3 ($case_insensitive) is ignored since declaration of case-insensitive constants is no longer supported",
        )?;
    }
    let value = without_references(engine, value, &mut HashSet::default())?;
    engine.define_constant(Constant { name: name.clone(), value, declaration: None })
}

fn without_references(engine: &mut Engine, value: &Value, enclosing: &mut HashSet<usize>) -> PhpResult<Value> {
    let value = value.dereferenced();
    let Some(array) = value.as_array().filter(|_| value.is_counted()) else { return Ok(value) };
    if !enclosing.insert(array.address()) {
        return Err(engine.argument_value_error(2, "cannot be a recursive array"));
    }
    let mut copy = Array::with_capacity(array.len());
    for (key, element) in array {
        copy.set(key, engine.descend(|engine| without_references(engine, element, enclosing))?);
    }
    enclosing.remove(&array.address());
    engine.reserve_memory(0).map(|()| copy.into())
}

pub(crate) fn defined(engine: &mut Engine, name: &[u8]) -> PhpResult<bool> {
    let Some((class, name)) = split_class_constant(name) else { return Ok(engine.find_constant(name)?.is_some()) };
    let class = match engine.relative_class(class) {
        Some(relative) => Some(relative?),
        None => engine.find_class(class)?,
    };
    let constant = class.filter(|class| class.kind != ClassKind::Trait).and_then(|class| class.constants.get(name));
    let visible = constant.filter(|constant| constant.is_visible_from(engine.scope()));
    visible.map_or(Ok(false), |constant| engine.class_constant_value(constant).map(|_| true))
}

pub(crate) fn get_defined_constants(engine: &mut Engine, categorize: bool) -> PhpResult<Array> {
    let mut constants = Array::new();
    let mut add = |category: &str, constant: Constant| {
        let group = if categorize {
            constants.entry(&Str::from(category))
        } else {
            return constants.set(&constant.name, constant.value);
        };
        let mut members = group.take().into_array().unwrap_or_default();
        members.set(&constant.name, constant.value);
        *group = members.into();
    };
    let keywords = ["TRUE", "FALSE", "NULL"].map(|name| (name.as_bytes(), "Core"));
    let builtins =
        engine.builtin_names(BuiltinKind::Constant).into_iter().map(|builtin| (builtin.name, builtin.extension));
    for (name, extension) in keywords.into_iter().chain(builtins) {
        engine.find_constant(name)?.into_iter().for_each(|constant| add(extension, constant));
    }
    let is_user = |constant: &&Constant| constant.declaration.is_none_or(|(unit, _)| unit.extension().is_none());
    engine.constants.values().filter(is_user).for_each(|constant| add("user", constant.clone()));
    Ok(constants)
}

pub(crate) fn constant_php_os() -> &'static str {
    if cfg!(target_os = "macos") { "Darwin" } else { "Linux" }
}

pub(crate) fn constant_php_os_family() -> &'static str {
    constant_php_os()
}

/// That of the PHP release that Opline follows, so that equal source gives equal builds.
pub(crate) fn constant_php_build_date() -> &'static str {
    "Jul 30 2026 19:57:02"
}
