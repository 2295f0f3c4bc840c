//! `ReflectionConstant`.

use opline_runtime::{Array, Constant, Context, Engine, Handlers, Object, PhpResult, Str, Value, text};

use crate::attribute::{self, Target};
use crate::subject::{STRICT_HANDLERS, Subject, refuse, subject, until_nul};
use crate::{describe, extension};

pub(crate) const REFLECTION_CONSTANT_HANDLERS: Handlers = STRICT_HANDLERS;

fn constant(engine: &mut Engine, this: &Object) -> PhpResult<Constant> {
    subject!(engine, this, Subject::Constant(constant) => constant.clone())
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<()> {
    let found = engine.find_constant(name)?;
    let found = found.ok_or_else(|| refuse(engine, text!["Constant \"", until_nul(name), "\" does not exist"]))?;
    Subject::Constant(found).assign(engine, this);
    this.replace_slot(0, name.into());
    Ok(())
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    constant(engine, this).and_then(|constant| describe::constant(engine, &constant, ""))
}

pub(crate) fn get_value(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    Ok(constant(engine, this)?.value)
}

pub(crate) fn is_deprecated(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(!constant(engine, this)?.is_silent())
}

pub(crate) fn get_file_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<Str>> {
    let unit = constant(engine, this)?.declaration.map(|(unit, _)| unit);
    Ok(unit.filter(|unit| unit.extension().is_none()).map(|unit| unit.path.clone()))
}

pub(crate) fn get_extension(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    get_extension_name(engine, this)?.map(|name| extension::reflect(engine, name)).transpose()
}

pub(crate) fn get_extension_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static str>> {
    Ok(constant(engine, this)?.declaration.and_then(|(unit, _)| unit.extension()))
}

pub(crate) fn get_attributes(engine: &mut Engine, this: &Object, name: Option<&[u8]>, flags: i64) -> PhpResult<Array> {
    let Some((unit, declared)) = constant(engine, this)?.declaration else { return Ok(Array::new()) };
    attribute::list(engine, &declared.annotations, Context::new(unit, None), Target::Constant, name, flags)
}
