//! `ReflectionParameter`.

use opline_bytecode::{ConstClass, ConstExpr, Literal, Magic};
use opline_runtime::{Array, Context, Engine, Function, Handlers, Object, Parameter, PhpResult};
use opline_runtime::{TypeMask, Value, View, text, value_name};

use crate::attribute::{self, Target};
use crate::routine::Routine;
use crate::subject::{HANDLERS, Subject, refuse, subject};
use crate::{class, describe, function, method, types};

pub(crate) const REFLECTION_PARAMETER_HANDLERS: Handlers = HANDLERS;

fn place(engine: &mut Engine, this: &Object) -> PhpResult<(&'static Function, u32)> {
    subject!(engine, this, Subject::Parameter(routine, position) => (routine.function, *position))
}

fn parameter(engine: &mut Engine, this: &Object) -> PhpResult<&'static Parameter> {
    place(engine, this).map(|(function, position)| &function.signature().parameters[position as usize])
}

fn find_routine(engine: &mut Engine, callable: &Value) -> PhpResult<Routine> {
    match callable.view() {
        View::Object(object) if !engine.is_closure(object) => method::find(engine, callable, b"__invoke"),
        View::String(_) | View::Object(_) => function::find(engine, callable),
        View::Array(pair) => {
            let (Some(owner), Some(name)) = (pair.get(0), pair.get(1)) else {
                return Err(refuse(engine, "Expected array($object, $method) or array($classname, $method)"));
            };
            let name = engine.to_string(name)?;
            method::find(engine, &owner.plain(), &name)
        }
        _ => {
            let complaint = "must be a string, an array(class, method), or a callable object, ";
            Err(engine.argument_error("ReflectionException", 1, text![complaint, value_name(callable), " given"]))
        }
    }
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, callable: &Value, which: &Value) -> PhpResult<()> {
    let routine = find_routine(engine, callable)?;
    let parameters = &routine.function.declared.parameters;
    let (position, by) = match (which.as_string(), which.as_int().unwrap_or(0)) {
        (Some(name), _) => (parameters.iter().position(|parameter| *parameter.name == **name), "name"),
        (None, ..0) => return Err(engine.argument_value_error(2, "must be greater than or equal to 0")),
        (None, position) => (Some(position as usize).filter(|&position| position < parameters.len()), "offset"),
    };
    let position =
        position.ok_or_else(|| refuse(engine, text!["The parameter specified by its ", by, " could not be found"]))?;
    Subject::Parameter(routine, position as u32).assign(engine, this);
    Ok(())
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    place(engine, this).map(|(function, position)| describe::parameter(engine, function, position))
}

pub(crate) fn is_passed_by_reference(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(parameter(engine, this)?.declared.by_reference)
}

pub(crate) fn can_be_passed_by_value(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    place(engine, this).map(|(function, position)| !function.requires_reference(position))
}

pub(crate) fn get_declaring_function(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let routine = subject!(engine, this, Subject::Parameter(routine, _) => routine.clone())?;
    Routine { class: routine.function.scope, ..routine }.into_reflector(engine)
}

pub(crate) fn get_declaring_class(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    place(engine, this)?.0.scope.map(|scope| class::reflect(engine, scope)).transpose()
}

pub(crate) fn get_class(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    let Some(hint) = &parameter(engine, this)?.hint else { return Ok(None) };
    let traversable = hint.declared.mask.contains(TypeMask::ITERABLE).then_some(&b"Traversable"[..]);
    let Some(name) = hint.declared.classes.iter().flatten().next().map(|name| &**name).or(traversable) else {
        return Ok(None);
    };
    let class = match (name, hint.scope) {
        (b"self" | b"parent", None) => {
            Err(text!["Parameter uses \"", name, "\" as type but function is not a class member"])
        }
        (b"self", Some(scope)) => Ok(scope),
        (b"parent", Some(scope)) => {
            scope.parent.ok_or("Parameter uses \"parent\" as type although class does not have a parent".into())
        }
        _ => engine.find_class(name)?.ok_or_else(|| text!["Class \"", name, "\" does not exist"]),
    };
    class.map_err(|message| refuse(engine, message)).and_then(|class| class::reflect(engine, class)).map(Some)
}

pub(crate) fn has_type(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(parameter(engine, this)?.hint.is_some())
}

pub(crate) fn get_type(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    parameter(engine, this).and_then(|parameter| types::reflect(engine, parameter.hint.as_ref()))
}

fn is_only(engine: &mut Engine, this: &Object, mask: TypeMask) -> PhpResult<bool> {
    Ok(parameter(engine, this)?.hint.as_ref().is_some_and(|hint| hint.declared.mask - TypeMask::NULL == mask))
}

pub(crate) fn is_array(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    is_only(engine, this, TypeMask::ARRAY)
}

pub(crate) fn is_callable(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    is_only(engine, this, TypeMask::CALLABLE)
}

pub(crate) fn allows_null(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(parameter(engine, this)?.hint.as_ref().is_none_or(|hint| hint.allows_null()))
}

pub(crate) fn get_position(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    Ok(place(engine, this)?.1)
}

pub(crate) fn is_optional(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    place(engine, this).map(|(function, position)| position >= function.required_count)
}

pub(crate) fn is_variadic(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(parameter(engine, this)?.declared.variadic)
}

pub(crate) fn is_promoted(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(parameter(engine, this)?.declared.promoted)
}

/// `None` also for a built-in's parameter that is optional but has no default.
pub(crate) fn known_default(function: &'static Function, position: u32) -> Option<&'static ConstExpr> {
    function.declared.parameters[position as usize].default.as_ref().filter(|default| {
        function.unit.extension().is_none()
            || !matches!(default, ConstExpr::Constant { name, .. } if name.ends_with(b"UNKNOWN"))
    })
}

fn default(engine: &mut Engine, this: &Object) -> PhpResult<&'static ConstExpr> {
    let (function, position) = place(engine, this)?;
    known_default(function, position)
        .ok_or_else(|| refuse(engine, "Internal error: Failed to retrieve the default value"))
}

pub(crate) fn is_default_value_available(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    place(engine, this).map(|(function, position)| known_default(function, position).is_some())
}

pub(crate) fn get_default_value(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let (default, function) = (default(engine, this)?, place(engine, this)?.0);
    engine.evaluate(default, Context::of(function))
}

pub(crate) fn is_default_value_constant(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(get_default_value_constant_name(engine, this)?.is_some())
}

pub(crate) fn get_default_value_constant_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<Vec<u8>>> {
    Ok(match default(engine, this)? {
        ConstExpr::Constant { name, .. } => Some(name.to_vec()),
        ConstExpr::Magic(Magic::Class) => Some("__CLASS__".into()),
        ConstExpr::ClassConstant { class, name } => match (class, &**name) {
            (ConstClass::Named(class), ConstExpr::Literal(Literal::String(name))) => Some(text![class, "::", name]),
            (ConstClass::SelfClass, ConstExpr::Literal(Literal::String(name))) => Some(text!["self::", name]),
            (ConstClass::Parent, ConstExpr::Literal(Literal::String(name))) => Some(text!["parent::", name]),
            _ => None,
        },
        _ => None,
    })
}

pub(crate) fn get_attributes(engine: &mut Engine, this: &Object, name: Option<&[u8]>, flags: i64) -> PhpResult<Array> {
    let (function, annotations) = (place(engine, this)?.0, &parameter(engine, this)?.declared.annotations);
    attribute::list(engine, annotations, Context::of(function), Target::Parameter, name, flags)
}
