//! `ReflectionEnum` and the reflectors of its cases.

use opline_runtime::{Array, ClassConstant, ClassKind, Engine, Object, PhpResult, Value, text};

use crate::class::{self, class_of, reflection_class_construct};
use crate::class_constant::{self, class_constant_value, constant_of};
use crate::subject::{Subject, refuse, until_nul};
use crate::types;

pub(crate) fn reflection_enum_construct(engine: &mut Engine, this: &Object, class: &Value) -> PhpResult<()> {
    reflection_class_construct(engine, this, class)?;
    match class_of(engine, this)? {
        class if class.kind == ClassKind::Enum => Ok(()),
        class => Err(engine.throw_with_code("ReflectionException", &text!["Class \"", class, "\" is not an enum"], -1)),
    }
}

fn reflect_case(engine: &mut Engine, case: &'static ClassConstant) -> PhpResult<Object> {
    let is_backed = case.class.declared.backing_type.is_some();
    let class = if is_backed { "ReflectionEnumBackedCase" } else { "ReflectionEnumUnitCase" };
    Subject::ClassConstant(case).into_reflector(engine, class)
}

pub(crate) fn has_case(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.constants.get(name).is_some_and(|constant| constant.declared.is_enum_case))
}

pub(crate) fn get_case(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Object> {
    let class = class_of(engine, this)?;
    match class.constants.get(name) {
        Some(case) if case.declared.is_enum_case => reflect_case(engine, case),
        Some(_) => Err(refuse(engine, text![class, "::", name, " is not a case"])),
        None => Err(refuse(engine, text!["Case ", class, "::", until_nul(name), " does not exist"])),
    }
}

pub(crate) fn get_cases(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let constants = class_of(engine, this)?.constants.values();
    constants.filter(|constant| constant.declared.is_enum_case).map(|case| reflect_case(engine, case)).collect()
}

pub(crate) fn is_backed(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.declared.backing_type.is_some())
}

pub(crate) fn get_backing_type(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    let value = class_of(engine, this)?.properties.get(&b"value"[..]);
    types::reflect(engine, value.and_then(|property| property.hint.as_ref()))
}

pub(crate) fn reflection_enum_unit_case_construct(
    engine: &mut Engine,
    this: &Object,
    class: &Value,
    name: &[u8],
) -> PhpResult<()> {
    class_constant::construct(engine, this, class, name)?;
    match constant_of(engine, this)? {
        case if case.declared.is_enum_case => Ok(()),
        other => Err(refuse(engine, text!["Constant ", other.class, "::", name, " is not a case"])),
    }
}

pub(crate) fn reflection_enum_backed_case_construct(
    engine: &mut Engine,
    this: &Object,
    class: &Value,
    name: &[u8],
) -> PhpResult<()> {
    reflection_enum_unit_case_construct(engine, this, class, name)?;
    match constant_of(engine, this)?.class {
        class if class.declared.backing_type.is_some() => Ok(()),
        class => Err(refuse(engine, text!["Enum case ", class, "::", name, " is not a backed case"])),
    }
}

pub(crate) fn get_enum(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    constant_of(engine, this).and_then(|case| class::reflect(engine, case.class))
}

pub(crate) fn get_backing_value(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let case = class_constant_value(engine, this)?;
    engine.read_property_of(&case, &"value".into(), None, opline_runtime::access::ReadMode::Normal)
}
