//! `ReflectionClassConstant`.

use opline_runtime::{Array, ClassConstant, Engine, Handlers, Modifiers, Object, PhpResult, Value, text};

use crate::attribute::{self, Target};
use crate::subject::{HANDLERS, Subject, class_argument, doc_comment, refuse, subject, until_nul};
use crate::{class, describe, types};

pub(crate) const REFLECTION_CLASS_CONSTANT_HANDLERS: Handlers = HANDLERS;

pub(crate) fn reflect(engine: &mut Engine, constant: &'static ClassConstant) -> PhpResult<Object> {
    Subject::ClassConstant(constant).into_reflector(engine, "ReflectionClassConstant")
}

pub(crate) fn constant_of(engine: &mut Engine, this: &Object) -> PhpResult<&'static ClassConstant> {
    subject!(engine, this, Subject::ClassConstant(constant) => *constant)
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, owner: &Value, name: &[u8]) -> PhpResult<()> {
    let class = class_argument(engine, owner, 0)?;
    let Some(constant) = class.constants.get(name) else {
        return Err(refuse(engine, text!["Constant ", class, "::", until_nul(name), " does not exist"]));
    };
    Subject::ClassConstant(constant).assign(engine, this);
    Ok(())
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    get_name(engine, this)?;
    constant_of(engine, this).and_then(|constant| describe::class_constant(engine, constant, ""))
}

pub(crate) fn get_name(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    constant_of(engine, this)?;
    let name = Some(this.slot(0)).filter(|name| !name.is_undefined());
    name.ok_or_else(|| {
        engine.error("Typed property ReflectionClassConstant::$name must not be accessed before initialization")
    })
}

pub(crate) fn class_constant_value(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    constant_of(engine, this).and_then(|constant| engine.class_constant_value(constant))
}

pub(crate) fn get_modifiers(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    Ok(constant_of(engine, this)?.modifiers.bits())
}

pub(crate) fn get_declaring_class(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    constant_of(engine, this).and_then(|constant| class::reflect(engine, constant.class))
}

pub(crate) fn get_doc_comment(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static [u8]>> {
    Ok(doc_comment(&constant_of(engine, this)?.declared.annotations))
}

pub(crate) fn get_attributes(engine: &mut Engine, this: &Object, name: Option<&[u8]>, flags: i64) -> PhpResult<Array> {
    let constant = constant_of(engine, this)?;
    attribute::list(engine, &constant.declared.annotations, constant.context(), Target::ClassConstant, name, flags)
}

pub(crate) fn is_enum_case(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(constant_of(engine, this)?.declared.is_enum_case)
}

pub(crate) fn is_deprecated(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(constant_of(engine, this)?.declared.annotations.has_attribute("Deprecated"))
}

pub(crate) fn has_type(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(constant_of(engine, this)?.hint.is_some())
}

pub(crate) fn get_type(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    constant_of(engine, this).and_then(|constant| types::reflect(engine, constant.hint.as_ref()))
}

pub(crate) fn is_public(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(constant_of(engine, this)?.modifiers.contains(Modifiers::PUBLIC))
}

pub(crate) fn is_private(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(constant_of(engine, this)?.modifiers.contains(Modifiers::PRIVATE))
}

pub(crate) fn is_protected(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(constant_of(engine, this)?.modifiers.contains(Modifiers::PROTECTED))
}

pub(crate) fn is_final(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(constant_of(engine, this)?.modifiers.contains(Modifiers::FINAL))
}
