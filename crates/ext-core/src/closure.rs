//! The `Closure` class.

use std::cmp::Ordering;

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Callee, Class, Closure, Context, Engine, FunctionFlags, Handlers, Object, ObjectExt};
use opline_runtime::{PhpResult, Purpose, Reference, Value, text};

use crate::standard::calls::call_forwarding;

pub(crate) const CLOSURE_HANDLERS: Handlers = Handlers {
    refuses_new: Some("Instantiation of class Closure is not allowed"),
    is_cloneable: true,
    duplicate: Some(|engine, source| {
        let callee = closure_of(engine, source)?.callee.clone();
        copy_calling(engine, source, callee)
    }),
    properties: Some(|engine, this, purpose| (purpose == Purpose::Debug).then(|| debug_info(engine, this)).transpose()),
    compare: Some(compare),
    ..Handlers::OPAQUE
};

fn closure_of<'a>(engine: &mut Engine, object: &'a Object) -> PhpResult<&'a Closure> {
    engine.as_closure(object).ok_or_else(|| engine.error("Instantiation of class Closure is not allowed"))
}

/// A closure with the same variables. Static ones start from their present values, and then go their own way.
fn copy_calling(engine: &mut Engine, source: &Object, callee: Callee) -> PhpResult<Object> {
    let source = closure_of(engine, source)?;
    let copy = engine.new_closure(callee, source.captures.clone());
    let detach =
        |value: &Value| value.as_reference().map_or(Value::UNDEFINED, |held| Reference::new(held.get()).into());
    closure_of(engine, &copy)?.statics.replace(source.statics.borrow().iter().map(detach).collect());
    Ok(copy)
}

fn compare(engine: &mut Engine, left: &Value, right: &Value) -> PhpResult<Option<Ordering>> {
    let callee = |value: &Value| Some(engine.as_closure(value.as_object()?)?.callee.clone());
    let (Some(first), Some(second)) = (callee(left), callee(right)) else { return Ok(None) };
    let is_equal = left.payload() == right.payload() || !first.function.is_closure() && first.is(&second);
    Ok(Some(if is_equal { Ordering::Equal } else { Ordering::Greater }))
}

fn debug_info(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let closure = closure_of(engine, this)?;
    let (callee, function) = (&closure.callee, closure.callee.function);
    let mut info = Array::new();
    if function.is_closure() {
        info.set_named("name", &function.name);
        info.set_named("file", &function.unit.path);
        info.set_named("line", function.declared.start_line);
    } else {
        let name = callee.magic_name.as_ref().unwrap_or(&function.name);
        info.set_named("function", function.scope.map_or_else(|| name.to_vec(), |scope| text![scope.name, "::", name]));
    }
    let is_described = callee.magic_name.is_none();
    let variables =
        if is_described && !function.is_builtin() { static_variables(engine, closure)? } else { Array::new() };
    if !variables.is_empty() {
        info.set_named("static", variables);
    }
    if let Some(bound) = &callee.this {
        info.set_named("this", bound);
    }
    let mut parameters = Array::new();
    for (parameter, position) in function.declared.parameters.iter().zip(0..).filter(|_| is_described) {
        let name = text![if parameter.by_reference { "&$" } else { "$" }, parameter.name];
        parameters.set_named(name, if position < function.required_count { "<required>" } else { "<optional>" });
    }
    if !is_described {
        parameters.set_named("$arguments", "<optional>");
    }
    if !parameters.is_empty() {
        info.set_named("parameter", parameters);
    }
    Ok(info)
}

fn static_variables(engine: &mut Engine, closure: &Closure) -> PhpResult<Array> {
    let function = closure.callee.function;
    let mut variables = Array::new();
    for (capture, value) in function.declared.captures.iter().zip(&closure.captures) {
        variables.set_named(&*capture.name, if value.is_undefined() { Value::NULL } else { value.copy_element() });
    }
    let statics = if function.is_closure() { &closure.statics } else { &function.statics };
    for (position, declared) in engine.load_body(function.unit, function.id)?.stored.statics.iter().enumerate() {
        let stored = statics.borrow().get(position).filter(|value| !value.is_undefined()).map(Value::copy_element);
        let value = match (stored, &declared.constant_value) {
            (Some(value), _) => value,
            (None, Some(literal @ opline_bytecode::ConstExpr::Literal(_))) => {
                engine.evaluate(literal, Context::of(function))?
            }
            (None, _) => Value::NULL,
        };
        variables.set_named(&*declared.name, value);
    }
    Ok(variables)
}

fn binding_objection(callee: &Callee, this: Option<&Object>, scope: Option<&Class>) -> Option<Vec<u8>> {
    let function = callee.function;
    let method_owner = function.scope.filter(|_| !function.is_closure());
    let is_rescoped = scope.map(std::ptr::from_ref) != function.scope.map(std::ptr::from_ref);
    Some(match (this, method_owner, scope) {
        (Some(_), ..) if function.is_static() => text!["Cannot bind an instance to a static closure"],
        (Some(this), Some(owner), _) if !this.class().is_a(owner) => {
            text!["Cannot bind method ", function.qualified_name(), "() to object of class ", this.class()]
        }
        (None, Some(_), _) if !function.is_static() => text!["Cannot unbind $this of method"],
        (None, None, _) if callee.this.is_some() && function.declared.flags.contains(FunctionFlags::USES_THIS) => {
            text!["Cannot unbind $this of closure using $this"]
        }
        (.., Some(scope)) if is_rescoped && scope.is_builtin() => {
            text!["Cannot bind closure to scope of internal class ", scope]
        }
        _ if is_rescoped && !function.is_closure() => {
            text![
                "Cannot rebind scope of closure created from ",
                if method_owner.is_some() { "method" } else { "function" }
            ]
        }
        _ => return None,
    })
}

/// `None`, after a warning, if the closure cannot be bound so.
fn rebound(
    engine: &mut Engine,
    callee: &Callee,
    this: Option<&Object>,
    scope: Option<&'static Class>,
) -> PhpResult<Option<Callee>> {
    if let Some(objection) = binding_objection(callee, this, scope) {
        return engine.warn(text![objection, ", this will be an error in PHP 9"]).map(|()| None);
    }
    let mut function = callee.function;
    if function.is_closure() {
        // `$this` needs some scope to live in.
        function = engine.rescoped_function(function, scope.or(this.and(engine.closure_class())));
    }
    let called_class = this.map(ObjectExt::class).or(scope);
    Ok(Some(Callee { function, this: this.cloned(), called_class, ..callee.clone() }))
}

pub(crate) fn closure_construct(engine: &mut Engine) -> PhpResult<()> {
    Err(engine.error("Instantiation of class Closure is not allowed"))
}

pub(crate) fn closure_bind(
    engine: &mut Engine,
    closure: &Object,
    new_this: Option<&Object>,
    new_scope: &Value,
) -> PhpResult<Option<Object>> {
    let callee = &closure_of(engine, closure)?.callee;
    let scope = match new_scope.as_string() {
        Some(name) if **name == *b"static" => callee.function.scope,
        Some(name) => match engine.find_class(name)? {
            None => return engine.warn(text!["Class \"", name, "\" not found"]).map(|()| None),
            found => found,
        },
        None => new_scope.as_object().map(ObjectExt::class),
    };
    rebound(engine, callee, new_this, scope)?.map(|callee| copy_calling(engine, closure, callee)).transpose()
}

pub(crate) fn closure_bind_to(
    engine: &mut Engine,
    this: &Object,
    new_this: Option<&Object>,
    new_scope: &Value,
) -> PhpResult<Option<Object>> {
    closure_bind(engine, this, new_this, new_scope)
}

pub(crate) fn closure_call(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    new_this: &Object,
) -> PhpResult<Value> {
    let callee = &closure_of(engine, this)?.callee;
    let Some(callee) = rebound(engine, callee, Some(new_this), Some(new_this.class()))? else { return Ok(Value::NULL) };
    call_forwarding(engine, &Callee { closure: Some(this.clone()), ..callee }, arguments)
}

pub(crate) fn closure_from_callable(engine: &mut Engine, callback: &Value) -> PhpResult<Object> {
    match engine.resolve_callable(callback)? {
        Ok(callee) => Ok(engine.closure_from(callee)),
        Err(why) => Err(engine.type_error(text!["Failed to create closure from callable: ", why])),
    }
}

pub(crate) fn closure_get_current(engine: &mut Engine, arguments: Arguments) -> PhpResult<Object> {
    let current = arguments
        .frame()
        .visible_caller()
        .filter(|caller| caller.function().is_closure())
        .and_then(|caller| caller.closure());
    current.ok_or_else(|| engine.error("Current function is not a closure"))
}
