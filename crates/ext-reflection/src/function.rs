//! `ReflectionFunctionAbstract` and `ReflectionFunction`.

use opline_runtime::builtin::Arguments;
use opline_runtime::call::CallTraits;
use opline_runtime::{Array, Callee, Context, Engine, FunctionFlags, Handlers, Object, ObjectExt, PhpResult};
use opline_runtime::{Reference, Str, Value, text};

use crate::attribute::{self, Target};
use crate::routine::{Routine, function_of, routine, variadic_arguments};
use crate::subject::{HANDLERS, Subject, doc_comment, refuse, until_nul};
use crate::{class, describe, extension, types};

pub(crate) const REFLECTION_FUNCTION_ABSTRACT_HANDLERS: Handlers = HANDLERS;

/// A function by its name, or a closure.
pub(crate) fn find(engine: &mut Engine, function: &Value) -> PhpResult<Routine> {
    if let Some(routine) = function.as_object().and_then(|closure| Routine::of_closure(engine, closure)) {
        return Ok(routine);
    }
    let name = engine.to_string(function)?;
    let found = engine.find_function(&name).map(|function| Routine::of(function, None));
    found.ok_or_else(|| refuse(engine, text!["Function ", until_nul(&name), "() does not exist"]))
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, function: &Value) -> PhpResult<()> {
    find(engine, function).map(|routine| Subject::Routine(routine).assign(engine, this))
}

pub(crate) fn reflection_function_to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    describe_routine(engine, this)
}

pub(crate) fn describe_routine(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    let routine = routine(engine, this)?;
    describe::routine(engine, &routine, "")
}

pub(crate) fn is_closure(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(routine(engine, this)?.is_closure())
}

pub(crate) fn is_anonymous(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.is_closure())
}

pub(crate) fn is_disabled() -> bool {
    false
}

pub(crate) fn is_deprecated(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.traits.contains(CallTraits::DEPRECATED))
}

pub(crate) fn is_internal(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(routine(engine, this)?.is_internal())
}

pub(crate) fn is_user_defined(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(!is_internal(engine, this)?)
}

pub(crate) fn is_generator(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.declared.flags.contains(FunctionFlags::GENERATOR))
}

pub(crate) fn is_variadic(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.traits.contains(CallTraits::VARIADIC))
}

pub(crate) fn is_static(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.is_static())
}

pub(crate) fn returns_reference(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.returns_reference())
}

fn bound(engine: &mut Engine, this: &Object) -> PhpResult<Option<Callee>> {
    Ok(routine(engine, this)?.closure.and_then(|closure| engine.closure_callee(&closure)))
}

pub(crate) fn get_closure_this(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    Ok(bound(engine, this)?.and_then(|callee| callee.this))
}

pub(crate) fn get_closure_scope_class(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    bound(engine, this)?.and_then(|callee| callee.function.scope).map(|scope| class::reflect(engine, scope)).transpose()
}

pub(crate) fn get_closure_called_class(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    let called = bound(engine, this)?
        .and_then(|callee| callee.this.map(|this| this.class()).or(callee.called_class).or(callee.function.scope));
    called.map(|called| class::reflect(engine, called)).transpose()
}

pub(crate) fn get_closure_used_variables(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let (routine, mut variables) = (routine(engine, this)?, Array::new());
    if let Some(closure) = routine.closure.as_ref().and_then(|closure| engine.as_closure(closure)) {
        let captures = closure.callee.function.declared.captures.iter().zip(&closure.captures);
        for (capture, value) in captures.filter(|(_, value)| !value.is_undefined()) {
            variables.set_named(&*capture.name, value);
        }
    }
    Ok(variables)
}

pub(crate) fn get_static_variables(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let routine = routine(engine, this)?;
    let (function, mut variables) = (routine.function, Array::new());
    if routine.is_internal() {
        return Ok(variables);
    }
    let closure = routine.closure.as_ref().and_then(|closure| engine.as_closure(closure));
    for (capture, value) in function.declared.captures.iter().zip(closure.map_or(&[][..], |closure| &closure.captures))
    {
        variables.set_named(&*capture.name, if value.is_undefined() { Value::NULL } else { value.copy_element() });
    }
    let statics = closure.filter(|_| function.is_closure()).map_or(&function.statics, |closure| &closure.statics);
    for (position, declared) in engine.load_body(function.unit, function.id)?.stored.statics.iter().enumerate() {
        let stored = statics.borrow().get(position).filter(|value| !value.is_undefined()).map(Value::copy_element);
        let value = match (stored, &declared.constant_value) {
            (Some(value), _) => value,
            (None, None) => Value::NULL,
            (None, Some(initialiser)) => {
                let value = engine.evaluate(initialiser, Context::of(function))?;
                let mut statics = statics.borrow_mut();
                let length = statics.len().max(position + 1);
                statics.resize(length, Value::UNDEFINED);
                statics[position] = Reference::new(value.clone()).into();
                value
            }
        };
        variables.set_named(&*declared.name, value);
    }
    Ok(variables)
}

/// The routine, if PHP code declares it.
fn written(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static opline_runtime::Function>> {
    Ok(Some(function_of(engine, this)?).filter(|function| function.unit.extension().is_none()))
}

pub(crate) fn get_doc_comment(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static [u8]>> {
    Ok(written(engine, this)?.and_then(|function| doc_comment(&function.declared.annotations)))
}

pub(crate) fn get_file_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<Str>> {
    Ok(written(engine, this)?.map(|function| function.unit.path.clone()))
}

pub(crate) fn get_start_line(engine: &mut Engine, this: &Object) -> PhpResult<Option<u32>> {
    Ok(written(engine, this)?.map(|function| function.declared.start_line))
}

pub(crate) fn get_end_line(engine: &mut Engine, this: &Object) -> PhpResult<Option<u32>> {
    Ok(written(engine, this)?.map(|function| function.declared.end_line))
}

pub(crate) fn get_extension(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    routine(engine, this)?.extension().map(|name| extension::reflect(engine, name)).transpose()
}

pub(crate) fn get_extension_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static str>> {
    Ok(routine(engine, this)?.extension())
}

pub(crate) fn get_number_of_parameters(engine: &mut Engine, this: &Object) -> PhpResult<usize> {
    Ok(function_of(engine, this)?.declared.parameters.len())
}

pub(crate) fn get_number_of_required_parameters(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    Ok(function_of(engine, this)?.required_count)
}

pub(crate) fn get_parameters(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let routine = routine(engine, this)?;
    (0..routine.function.declared.parameters.len() as u32)
        .map(|position| Subject::Parameter(routine.clone(), position).into_reflector(engine, "ReflectionParameter"))
        .collect()
}

fn return_type(
    engine: &mut Engine,
    this: &Object,
    tentative: bool,
) -> PhpResult<Option<&'static opline_runtime::TypeHint>> {
    let function = function_of(engine, this)?;
    let is_tentative = function.declared.flags.contains(FunctionFlags::TENTATIVE_RETURN_TYPE);
    Ok(function.signature().return_type.as_ref().filter(|_| is_tentative == tentative))
}

pub(crate) fn has_return_type(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(return_type(engine, this, false)?.is_some())
}

pub(crate) fn get_return_type(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    return_type(engine, this, false).and_then(|hint| types::reflect(engine, hint))
}

pub(crate) fn has_tentative_return_type(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(return_type(engine, this, true)?.is_some())
}

pub(crate) fn get_tentative_return_type(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    return_type(engine, this, true).and_then(|hint| types::reflect(engine, hint))
}

pub(crate) fn get_attributes(engine: &mut Engine, this: &Object, name: Option<&[u8]>, flags: i64) -> PhpResult<Array> {
    let function = function_of(engine, this)?;
    let target = if function.scope.is_some() && !function.is_closure() { Target::Method } else { Target::Function };
    attribute::list(engine, &function.declared.annotations, Context::of(function), target, name, flags)
}

pub(crate) fn invoke(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Value> {
    invoke_args(engine, this, &variadic_arguments(arguments))
}

pub(crate) fn invoke_args(engine: &mut Engine, this: &Object, arguments: &Array) -> PhpResult<Value> {
    let function = function_of(engine, this)?;
    let callee = bound(engine, this)?.unwrap_or_else(|| Callee::of(function));
    engine.call_with_array(&callee, arguments)
}

pub(crate) fn get_closure(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let routine = routine(engine, this)?;
    Ok(routine.closure.unwrap_or_else(|| engine.closure_from(Callee::of(routine.function))))
}
