//! Where sessions are kept: with the program's own handler, or in files.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Callee, Engine, ObjectExt, PhpResult, Str, Value, is_true};

use crate::settings::{change, may_change, random_id};
use crate::{files, lifecycle, session, setting};

/// In the order of `session_set_save_handler`'s arguments.
#[derive(Clone, Copy)]
enum Step {
    Open,
    Close,
    Read,
    Write,
    Destroy,
    Collect,
    CreateId,
    ValidateId,
    Touch,
}

const METHODS: [&str; 9] =
    ["open", "close", "read", "write", "destroy", "gc", "create_sid", "validateid", "updatetimestamp"];

/// By step.
pub(crate) struct Handler(Vec<Option<Callee>>);

/// `None` if the program has no code for this step.
fn call(engine: &mut Engine, step: Step, arguments: &mut [Value]) -> PhpResult<Option<Value>> {
    let is_own = *setting(engine, "save_handler") == *b"user";
    let callee =
        session(engine).handler.as_ref().filter(|_| is_own).and_then(|handler| handler.0[step as usize].clone());
    callee.map(|callee| engine.call_with(&callee, arguments)).transpose()
}

fn verdict(engine: &mut Engine, step: Step, arguments: &mut [Value]) -> PhpResult<Option<bool>> {
    Ok(call(engine, step, arguments)?.map(|answer| is_true(&answer)))
}

pub(crate) fn open(engine: &mut Engine) -> PhpResult<bool> {
    let (path, name) = (setting(engine, "save_path"), setting(engine, "name"));
    Ok(verdict(engine, Step::Open, &mut [(&path).into(), (&name).into()])?
        .unwrap_or_else(|| files::open(engine, &path, &name)))
}

pub(crate) fn close(engine: &mut Engine) -> PhpResult<bool> {
    Ok(verdict(engine, Step::Close, &mut [])?.unwrap_or_else(|| files::close(engine)))
}

pub(crate) fn read(engine: &mut Engine, id: &Str) -> PhpResult<Option<Str>> {
    call(engine, Step::Read, &mut [id.into()])?
        .map_or_else(|| files::read(engine, id), |data| Ok(data.into_string().ok()))
}

pub(crate) fn write(engine: &mut Engine, id: &Str, data: &Str, is_unchanged: bool) -> PhpResult<bool> {
    let mut answer = None;
    for step in is_unchanged.then_some(Step::Touch).into_iter().chain([Step::Write]) {
        answer =
            answer.map_or_else(|| verdict(engine, step, &mut [id.into(), data.into()]), |answer| Ok(Some(answer)))?;
    }
    answer.map_or_else(|| files::write(engine, id, data), Ok)
}

pub(crate) fn destroy(engine: &mut Engine, id: &Str) -> PhpResult<bool> {
    Ok(verdict(engine, Step::Destroy, &mut [id.into()])?.unwrap_or_else(|| files::destroy(engine, id)))
}

pub(crate) fn collect(engine: &mut Engine, lifetime: i64) -> PhpResult<Option<i64>> {
    let count = |answer: Value| answer.as_int().or(is_true(&answer).then_some(1));
    Ok(call(engine, Step::Collect, &mut [lifetime.into()])?.map_or_else(|| files::gc(engine, lifetime), count))
}

pub(crate) fn create_id(engine: &mut Engine) -> PhpResult<Str> {
    match call(engine, Step::CreateId, &mut [])? {
        Some(id) => id.into_string().map_err(|_| engine.error("Session id must be a string")),
        None => random_id(engine).map(Str::from),
    }
}

pub(crate) fn exists(engine: &mut Engine, id: &Str) -> PhpResult<bool> {
    match verdict(engine, Step::ValidateId, &mut [id.into()])? {
        Some(answer) => Ok(answer),
        None => Ok(call(engine, Step::Read, &mut [id.into()])?
            .map_or_else(|| files::exists(engine, id), |data| is_true(&data))),
    }
}

pub(crate) fn session_set_save_handler(
    engine: &mut Engine,
    arguments: Arguments,
    first: &Value,
    second: Option<&Value>,
) -> PhpResult<bool> {
    let object = first
        .as_object()
        .filter(|object| arguments.count() <= 2 && engine.is_instance(object, "SessionHandlerInterface"));
    let callees = match object {
        Some(object) => METHODS
            .iter()
            .map(|name| object.class().method(name.as_bytes()).map(|method| Callee::method(method, object)))
            .collect(),
        None if arguments.count() <= 2 => {
            return Err(engine.argument_type_mismatch(1, "SessionHandlerInterface", first));
        }
        None => {
            engine.deprecate("Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated")?;
            let resolve = |(value, number): (&Value, u32)| match number as usize {
                1..=6 => engine.callable_argument(value, number).map(Some),
                _ => engine.optional_callable_argument(value, number),
            };
            arguments.parameters().iter().zip(1..).map(resolve).collect::<PhpResult<_>>()?
        }
    };
    if !may_change(engine, "Session save handler")? {
        return Ok(false);
    }
    if object.is_some() && second.is_none_or(is_true) {
        lifecycle::session_register_shutdown(engine)?;
    }
    session(engine).handler = Some(Handler(callees));
    Ok(change(engine, b"save_handler", "user".into()))
}
