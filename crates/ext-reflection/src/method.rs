//! `ReflectionMethod`.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Callee, Class, Engine, Modifiers, Object, ObjectExt, PhpResult, Thrown, Value, text};

use crate::class;
use crate::routine::{Routine, function_of, routine, variadic_arguments};
use crate::subject::{Subject, class_argument, missing_subject, refuse, until_nul};

const NOT_AN_INSTANCE: &str = "Given object is not an instance of the class this method was declared in";

pub(crate) fn missing(engine: &mut Engine, class: &Class, name: &[u8]) -> Thrown {
    refuse(engine, text!["Method ", class, "::", until_nul(name), "() does not exist"])
}

pub(crate) fn find(engine: &mut Engine, owner: &Value, name: &[u8]) -> PhpResult<Routine> {
    let class = class_argument(engine, owner, 0)?;
    let found = Routine::method(engine, class, name, owner.as_object());
    found
        .filter(|method| method.closure.is_some() || !method.is_closure_invoke())
        .ok_or_else(|| missing(engine, class, name))
}

fn find_qualified(engine: &mut Engine, name: &[u8]) -> PhpResult<Routine> {
    match name.windows(2).position(|pair| pair == b"::") {
        Some(at) => find(engine, &name[..at].into(), &name[at + 2..]),
        None => Err(engine.argument_error("ReflectionException", 1, "must be a valid method name")),
    }
}

pub(crate) fn construct(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    owner: &Value,
    name: Option<&[u8]>,
) -> PhpResult<()> {
    if arguments.count() == 1 {
        engine.deprecate(
            "Calling ReflectionMethod::__construct() with 1 argument is deprecated, \
             use ReflectionMethod::createFromMethodName() instead",
        )?;
    }
    let method = match (name, owner.as_string()) {
        (Some(name), _) => find(engine, owner, name)?,
        (None, Some(qualified)) => find_qualified(engine, qualified)?,
        (None, None) => {
            return Err(
                engine.argument_value_error(2, "cannot be null when argument #1 ($objectOrMethod) is an object")
            );
        }
    };
    Subject::Routine(method).assign(engine, this);
    Ok(())
}

pub(crate) fn create_from_method_name(engine: &mut Engine, name: &[u8]) -> PhpResult<Object> {
    let method = find_qualified(engine, name)?;
    let class = engine.static_class()?;
    let reflector = engine.instantiate(class)?;
    Subject::Routine(method).assign(engine, &reflector);
    Ok(reflector)
}

pub(crate) fn get_modifiers(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    Ok(function_of(engine, this)?.modifiers.bits() & 0x77)
}

fn has(engine: &mut Engine, this: &Object, modifier: Modifiers) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.modifiers.contains(modifier))
}

pub(crate) fn is_public(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PUBLIC)
}

pub(crate) fn is_private(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PRIVATE)
}

pub(crate) fn is_protected(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PROTECTED)
}

pub(crate) fn is_abstract(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::ABSTRACT)
}

pub(crate) fn is_final(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::FINAL)
}

pub(crate) fn is_constructor(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(routine(engine, this)?.is_constructor())
}

pub(crate) fn is_destructor(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(function_of(engine, this)?.name.eq_ignore_ascii_case(b"__destruct"))
}

fn callee_on(engine: &mut Engine, method: &Routine, object: &Object) -> PhpResult<Callee> {
    if !method.function.scope.is_some_and(|scope| object.class().is_a(scope)) {
        return Err(refuse(engine, NOT_AN_INSTANCE));
    }
    let closure = if method.is_closure_invoke() { engine.closure_callee(object) } else { None };
    Ok(closure.unwrap_or_else(|| Callee { closure: method.closure.clone(), ..Callee::method(method.function, object) }))
}

pub(crate) fn get_closure(engine: &mut Engine, this: &Object, object: Option<&Object>) -> PhpResult<Object> {
    let method = routine(engine, this)?;
    let callee = match object {
        _ if method.function.is_static() => Callee::of(method.function),
        Some(object) => callee_on(engine, &method, object)?,
        None => return Err(engine.argument_value_error(1, "cannot be null for non-static methods")),
    };
    Ok(engine.closure_from(callee))
}

pub(crate) fn invoke(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    object: Option<&Object>,
) -> PhpResult<Value> {
    invoke_args(engine, this, object, &variadic_arguments(arguments))
}

pub(crate) fn invoke_args(
    engine: &mut Engine,
    this: &Object,
    object: Option<&Object>,
    arguments: &Array,
) -> PhpResult<Value> {
    let method = routine(engine, this)?;
    let function = method.function;
    let callee = match object {
        _ if function.modifiers.contains(Modifiers::ABSTRACT) => {
            return Err(refuse(engine, text!["Trying to invoke abstract method ", function.qualified_name(), "()"]));
        }
        _ if function.is_static() => {
            Callee { called_class: method.class, closure: method.closure, ..Callee::of(function) }
        }
        Some(object) => callee_on(engine, &method, object)?,
        None => {
            let message =
                text!["Trying to invoke non static method ", function.qualified_name(), "() without an object"];
            return Err(refuse(engine, message));
        }
    };
    engine.call_with_array(&callee, arguments)
}

pub(crate) fn get_declaring_class(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let scope = function_of(engine, this)?.scope.ok_or_else(|| missing_subject(engine))?;
    class::reflect(engine, scope)
}

pub(crate) fn has_prototype(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(routine(engine, this)?.prototype().is_some())
}

pub(crate) fn get_prototype(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let method = routine(engine, this)?;
    let Some(prototype) = method.prototype() else {
        let class = method.class.map(Class::display_name).unwrap_or_default();
        return Err(refuse(engine, text!["Method ", class, "::", method.function.name, " does not have a prototype"]));
    };
    Routine::of(prototype, prototype.scope).into_reflector(engine)
}
