//! The class `Generator`.

use opline_runtime::{Array, Edges, Engine, Handlers, Iteration, Object, PhpResult, Value, text};

use super::Generator;

pub(crate) const GENERATOR_HANDLERS: Handlers = Handlers {
    refuses_new: Some("The \"Generator\" class is reserved for internal use and cannot be manually instantiated"),
    destroy: Some(super::destroy),
    iterate: Some(iterate),
    ..Handlers::OPAQUE
};

#[inline(always)]
fn started<'a>(engine: &mut Engine, this: &'a Object) -> PhpResult<&'a Generator> {
    // SAFETY: the class is final, and all its objects come from `create`.
    let generator = unsafe { Generator::of(this) };
    generator.start(engine).map(|()| generator)
}

/// A running generator that has not yielded yet has an undefined element.
fn defined(value: Value) -> Value {
    if value.is_undefined() { Value::NULL } else { value }
}

pub(crate) fn generator_rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    if started(engine, this)?.is_at_first_yield.get() {
        return Ok(());
    }
    Err(engine.throw("Exception", "Cannot rewind a generator that was already run"))
}

pub(crate) fn generator_valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(started(engine, this)?.element(engine)?.is_some())
}

pub(crate) fn generator_current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    Ok(started(engine, this)?.element(engine)?.map_or(Value::NULL, |(_, value)| defined(value)))
}

pub(crate) fn generator_key(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    Ok(started(engine, this)?.element(engine)?.map_or(Value::NULL, |(key, _)| defined(key)))
}

pub(crate) fn generator_next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    started(engine, this)?.resume(engine, Ok(Value::NULL))
}

pub(crate) fn generator_send(engine: &mut Engine, this: &Object, value: &Value) -> PhpResult<Value> {
    started(engine, this)?.resume(engine, Ok(value.clone()))?;
    generator_current(engine, this)
}

pub(crate) fn generator_throw(engine: &mut Engine, this: &Object, exception: &Object) -> PhpResult<Value> {
    let generator = started(engine, this)?;
    let thrown = engine.throw_object(exception.clone());
    generator.resume(engine, Err(thrown))?;
    generator_current(engine, this)
}

pub(crate) fn generator_get_return(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    Some(started(engine, this)?.returned.get())
        .filter(|returned| !returned.is_undefined())
        .ok_or_else(|| engine.throw("Exception", "Cannot get return value of a generator that hasn't returned"))
}

pub(crate) fn generator_debug_info(this: &Object) -> Array {
    // SAFETY: the class is final, and all its objects come from `create`.
    let function = unsafe { Generator::of(this) }.function;
    let mut info = Array::new();
    info.set_named(
        "function",
        function.scope.map_or_else(|| function.name.to_vec(), |scope| text![scope.name, "::", function.name]),
    );
    info
}

struct Walk(Object);

fn iterate(engine: &mut Engine, object: &Object, by_reference: bool) -> PhpResult<Option<Box<dyn Iteration>>> {
    // SAFETY: this is the handler of `Generator`.
    let generator = unsafe { Generator::of(object) };
    if generator.is_finished() {
        return Err(engine.throw("Exception", "Cannot traverse an already closed generator"));
    }
    if by_reference && !generator.returns_reference {
        return Err(engine.throw(
            "Exception",
            "You can only iterate a generator by-reference if it declared that it yields by-reference",
        ));
    }
    Ok(Some(Box::new(Walk(object.clone()))))
}

impl Iteration for Walk {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        generator_rewind(engine, &self.0)
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        generator_valid(engine, &self.0)
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        generator_current(engine, &self.0)
    }

    fn key(&self, engine: &mut Engine) -> PhpResult<Value> {
        generator_key(engine, &self.0)
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        generator_next(engine, &self.0)
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.0);
    }
}
