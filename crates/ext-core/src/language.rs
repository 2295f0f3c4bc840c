//! Functions that are part of the language itself, and those that look at their caller.

use opline_runtime::builtin::{Arguments, BuiltinKind};
use opline_runtime::{Array, Engine, Frame, FrameFlags, Object, PhpResult, Resource, Value};

pub(crate) fn clone(engine: &mut Engine, object: &Object, with_properties: &Array) -> PhpResult<Object> {
    engine.clone_object(object, engine.scope(), with_properties)
}

pub(crate) fn exit(engine: &mut Engine, status: &Value) -> PhpResult<()> {
    if let Some(message) = status.as_string() {
        engine.echo(message)?;
    }
    Err(engine.exit(status.as_int().map_or(engine.exit_status, |status| status as i32)))
}

pub(crate) fn strlen(string: &[u8]) -> usize {
    string.len()
}

/// The difference of the first bytes that differ, or else the order of the lengths.
fn compare_bytes(left: &[u8], right: &[u8], fold: fn(&u8) -> u8) -> i64 {
    let mut differences = left.iter().zip(right).map(|(left, right)| i64::from(fold(left)) - i64::from(fold(right)));
    differences.find(|&difference| difference != 0).unwrap_or(left.len().cmp(&right.len()) as i64)
}

fn prefix<'a>(engine: &mut Engine, string: &'a [u8], length: i64) -> PhpResult<&'a [u8]> {
    let length =
        usize::try_from(length).map_err(|_| engine.argument_value_error(3, "must be greater than or equal to 0"))?;
    Ok(&string[..length.min(string.len())])
}

pub(crate) fn strcmp(left: &[u8], right: &[u8]) -> i64 {
    compare_bytes(left, right, |&byte| byte)
}

pub(crate) fn strcasecmp(left: &[u8], right: &[u8]) -> i64 {
    compare_bytes(left, right, u8::to_ascii_lowercase)
}

pub(crate) fn strncmp(engine: &mut Engine, left: &[u8], right: &[u8], length: i64) -> PhpResult<i64> {
    Ok(strcmp(prefix(engine, left, length)?, prefix(engine, right, length)?))
}

pub(crate) fn strncasecmp(engine: &mut Engine, left: &[u8], right: &[u8], length: i64) -> PhpResult<i64> {
    Ok(strcasecmp(prefix(engine, left, length)?, prefix(engine, right, length)?))
}

fn calling_function(engine: &mut Engine, arguments: Arguments, refusal: &str) -> PhpResult<Frame> {
    let caller = arguments.frame().caller().filter(|caller| !caller.has(FrameFlags::SCRIPT));
    let caller = caller.ok_or_else(|| engine.error(refusal))?;
    engine.forbid_dynamic_call().map(|()| caller)
}

pub(crate) fn func_num_args(engine: &mut Engine, arguments: Arguments) -> PhpResult<u32> {
    calling_function(engine, arguments, "func_num_args() must be called from a function context")
        .map(Frame::argument_count)
}

pub(crate) fn func_get_arg(engine: &mut Engine, arguments: Arguments, position: i64) -> PhpResult<Value> {
    if position < 0 {
        return Err(engine.argument_value_error(1, "must be greater than or equal to 0"));
    }
    let caller = calling_function(engine, arguments, "func_get_arg() cannot be called from the global scope")?;
    let complaint = "must be less than the number of the arguments passed to the currently executed function";
    caller.arguments().get(position).cloned().ok_or_else(|| engine.argument_error("Error", 1, complaint))
}

pub(crate) fn func_get_args(engine: &mut Engine, arguments: Arguments) -> PhpResult<Array> {
    calling_function(engine, arguments, "func_get_args() cannot be called from the global scope").map(Frame::arguments)
}

pub(crate) fn get_defined_vars(engine: &mut Engine) -> PhpResult<Array> {
    Ok(engine.caller_symbols()?.to_array())
}

pub(crate) fn function_exists(engine: &mut Engine, function: &[u8]) -> bool {
    engine.find_function(function).is_some()
}

pub(crate) fn get_defined_functions(engine: &mut Engine, arguments: Arguments) -> PhpResult<Array> {
    if arguments.count() > 0 {
        let message = b"The $exclude_disabled parameter has no effect since PHP 8.0";
        engine.raise_in_function(opline_runtime::Level::DEPRECATED, b"", message)?;
    }
    let internal: Array = engine.builtin_names(BuiltinKind::Function).iter().map(|builtin| builtin.name).collect();
    let user: Array =
        engine.functions.iter().filter(|(_, function)| !function.is_builtin()).map(|(name, _)| name).collect();
    Ok(crate::record([("internal", internal.into()), ("user", user.into())]))
}

pub(crate) fn get_included_files(engine: &Engine) -> Array {
    engine.included_files.keys().collect()
}

pub(crate) fn get_resource_type(resource: &Resource) -> &'static str {
    resource.type_name().unwrap_or("Unknown")
}

pub(crate) fn get_resource_id(resource: &Resource) -> i64 {
    resource.id()
}

pub(crate) fn get_resources(engine: &mut Engine, kind: Option<&[u8]>) -> PhpResult<Array> {
    // These are opened when they are first named.
    ["STDIN", "STDOUT", "STDERR"].iter().try_for_each(|name| engine.find_constant(name.as_bytes()).map(drop))?;
    let mut resources = Array::new();
    for resource in Resource::all() {
        if kind.is_none_or(|kind| kind == get_resource_type(&resource).as_bytes()) {
            resources.set(resource.id(), resource);
        }
    }
    const USUAL_KINDS: [&[u8]; 6] =
        [b"Unknown", b"stream", b"persistent stream", b"stream filter", b"stream-context", b"process"];
    if resources.is_empty() && kind.is_some_and(|kind| !USUAL_KINDS.contains(&kind)) {
        return Err(engine.argument_value_error(1, "must be a valid resource type"));
    }
    Ok(resources)
}
