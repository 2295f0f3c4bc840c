//! `ReflectionGenerator` and `ReflectionFiber`.

use opline_runtime::errors::TraceOptions;
use opline_runtime::{Activity, Array, Engine, Frame, Handlers, Object, PhpResult, Str, Value};

use crate::routine::Routine;
use crate::subject::{STRICT_HANDLERS, Subject, refuse, subject};

pub(crate) const REFLECTION_GENERATOR_HANDLERS: Handlers = STRICT_HANDLERS;
pub(crate) const REFLECTION_FIBER_HANDLERS: Handlers = STRICT_HANDLERS;

pub(crate) fn construct(engine: &mut Engine, this: &Object, coroutine: &Object) {
    Subject::Coroutine(coroutine.clone()).assign(engine, this);
}

pub(crate) fn get_fiber(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    subject!(engine, this, Subject::Coroutine(coroutine) => coroutine.clone())
}

fn activity(engine: &mut Engine, this: &Object) -> PhpResult<Activity> {
    get_fiber(engine, this).map(|coroutine| (engine.executor.inspect)(engine, &coroutine))
}

fn trace(engine: &mut Engine, frames: &[Frame], options: i64) -> Array {
    let options =
        TraceOptions { with_objects: options & 1 != 0, with_arguments: options & 2 == 0, ..TraceOptions::default() };
    frames.iter().map(|&frame| engine.trace_entry(frame, options)).collect()
}

/// A generator's own frame, and those of the generators that it delegates to, innermost first.
fn generator_frames(engine: &mut Engine, this: &Object) -> PhpResult<(Frame, Vec<Frame>)> {
    let mut frames = activity(engine, this)?.frames;
    let own = frames.pop().ok_or_else(|| refuse(engine, "Cannot fetch information from a closed Generator"))?;
    Ok((own, frames))
}

pub(crate) fn reflection_generator_get_executing_line(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    Ok(generator_frames(engine, this)?.0.line())
}

pub(crate) fn reflection_generator_get_executing_file(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    Ok(generator_frames(engine, this)?.0.function().unit.path.clone())
}

pub(crate) fn reflection_generator_get_trace(engine: &mut Engine, this: &Object, options: i64) -> PhpResult<Array> {
    generator_frames(engine, this).map(|(_, inner)| trace(engine, &inner, options))
}

pub(crate) fn get_function(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let callee = activity(engine, this)?.callee.ok_or_else(|| crate::subject::missing_subject(engine))?;
    Routine { function: callee.function, closure: callee.closure, class: None }.into_reflector(engine)
}

pub(crate) fn get_this(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    Ok(generator_frames(engine, this)?.0.this())
}

pub(crate) fn get_executing_generator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    generator_frames(engine, this)?;
    activity(engine, this)?.delegate.map_or_else(|| get_fiber(engine, this), Ok)
}

pub(crate) fn is_closed(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(activity(engine, this)?.frames.is_empty())
}

fn fiber_frames(engine: &mut Engine, this: &Object) -> PhpResult<Vec<Frame>> {
    let frames = Some(activity(engine, this)?.frames).filter(|frames| !frames.is_empty());
    frames
        .ok_or_else(|| engine.error("Cannot fetch information from a fiber that has not been started or is terminated"))
}

fn executing_frame(engine: &mut Engine, this: &Object) -> PhpResult<Option<Frame>> {
    Ok(fiber_frames(engine, this)?.into_iter().find(|frame| !frame.function().is_builtin()))
}

pub(crate) fn reflection_fiber_get_executing_line(engine: &mut Engine, this: &Object) -> PhpResult<Option<u32>> {
    Ok(executing_frame(engine, this)?.map(Frame::line))
}

pub(crate) fn reflection_fiber_get_executing_file(engine: &mut Engine, this: &Object) -> PhpResult<Option<Str>> {
    Ok(executing_frame(engine, this)?.map(|frame| frame.function().unit.path.clone()))
}

pub(crate) fn reflection_fiber_get_trace(engine: &mut Engine, this: &Object, options: i64) -> PhpResult<Array> {
    fiber_frames(engine, this).map(|frames| trace(engine, &frames, options))
}

pub(crate) fn get_callable(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let callee = activity(engine, this)?.callee;
    let callee = callee.ok_or_else(|| engine.error("Cannot fetch the callable from a fiber that has terminated"))?;
    let name = Value::from(callee.magic_name.as_ref().unwrap_or(&callee.function.name));
    Ok(match (callee.closure, callee.this, callee.called_class) {
        (Some(closure), ..) => closure.into(),
        (_, Some(object), _) => Array::from_iter([object.into(), name]).into(),
        (.., Some(class)) => Array::from_iter([(&class.name).into(), name]).into(),
        _ => name,
    })
}
