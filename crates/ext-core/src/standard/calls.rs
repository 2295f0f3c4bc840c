//! Calling callables, now or later.

use opline_runtime::builtin::Arguments;
use opline_runtime::call::callable_name;
use opline_runtime::{Array, Callee, Engine, PhpResult, Reference, Type, Value, View};

/// Passes on the variadic arguments of the running built-in.
pub(crate) fn call_forwarding(engine: &mut Engine, callee: &Callee, arguments: Arguments) -> PhpResult<Value> {
    let named = arguments.named();
    if named.is_empty() {
        return engine.call_with(callee, &mut arguments.rest().to_vec());
    }
    let mut all: Array = arguments.rest().iter().collect();
    named.iter().for_each(|(name, value)| all.set(name, value));
    engine.call_with_array(callee, &all)
}

pub(crate) fn call_user_func(engine: &mut Engine, arguments: Arguments, callback: &Callee) -> PhpResult<Value> {
    call_forwarding(engine, callback, arguments)
}

pub(crate) fn call_user_func_array(engine: &mut Engine, callback: &Callee, arguments: &Array) -> PhpResult<Value> {
    engine.call_with_array(callback, arguments)
}

fn forwarded(engine: &Engine, callee: Callee) -> Callee {
    let called = engine.called_class().filter(|called| callee.called_class.is_some_and(|named| called.is_a(named)));
    Callee { called_class: called.or(callee.called_class), ..callee }
}

pub(crate) fn forward_static_call(engine: &mut Engine, callback: Callee, arguments: &[Value]) -> PhpResult<Value> {
    if engine.scope().is_none() {
        return Err(engine.error("Cannot call forward_static_call() when no class scope is active"));
    }
    engine.call_with(&forwarded(engine, callback), &mut arguments.to_vec())
}

pub(crate) fn forward_static_call_array(engine: &mut Engine, callback: Callee, arguments: &Array) -> PhpResult<Value> {
    engine.call_with_array(&forwarded(engine, callback), arguments)
}

pub(crate) fn register_shutdown_function(engine: &mut Engine, callback: Callee, arguments: &[Value]) {
    engine.shutdown_functions.push((callback, arguments.to_vec()));
}

pub(crate) fn register_tick_function(engine: &mut Engine, callback: Callee, arguments: &[Value]) -> bool {
    engine.tick_functions.push((callback, arguments.to_vec()));
    true
}

pub(crate) fn unregister_tick_function(engine: &mut Engine, callback: &Callee) -> PhpResult<()> {
    let Some(position) = engine.tick_functions.iter().position(|(callee, _)| callee.is(callback)) else {
        return Ok(());
    };
    if engine.frames().any(|frame| std::ptr::eq(frame.function(), callback.function)) {
        return Err(engine.error("Registered tick function cannot be unregistered while it is being executed"));
    }
    engine.tick_functions.remove(position);
    Ok(())
}

pub(crate) fn is_callable(
    engine: &mut Engine,
    value: &Value,
    syntax_only: bool,
    name: Option<&Reference>,
) -> PhpResult<bool> {
    let kind_at = |pair: &Array, index: i64| pair.get(index).map(|member| member.plain().kind());
    let is_callable = match value.view() {
        View::String(_) if syntax_only => true,
        View::Array(pair) if syntax_only => {
            pair.len() == 2
                && matches!(
                    (kind_at(pair, 0), kind_at(pair, 1)),
                    (Some(Type::String | Type::Object), Some(Type::String))
                )
        }
        _ => engine.resolve_callable(value)?.is_ok(),
    };
    if let Some(name) = name {
        engine.assign_reference(name, callable_name(value))?;
    }
    Ok(is_callable)
}
