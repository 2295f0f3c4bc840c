//! Hashing in steps: `HashContext`.

use opline_runtime::{Array, Engine, Handlers, Object, Payload, PhpResult, Resource, Str, Thrown, Value, text};

use crate::algorithm::Algorithm;
use crate::running::{Running, present, read_blocks};

const HMAC: i64 = 1;

#[derive(Clone, Default)]
struct Context {
    name: Option<&'static str>,
    /// `None` once it is finalised.
    running: Option<Running>,
}

impl Payload for Context {}

pub(crate) const HASH_CONTEXT_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Context::default())),
    clone: Some(|engine, original, copy| {
        let original = context(engine, original).clone();
        if original.running.is_none() {
            return Err(engine.error("Cannot clone a finalized HashContext"));
        }
        *context(engine, copy) = original;
        Ok(())
    }),
    ..Handlers::ORDINARY
};

fn context<'a>(engine: &'a mut Engine, object: &'a Object) -> &'a mut Context {
    object.payload_mut(engine).expect("this final class creates each object with a context")
}

fn finalised(engine: &mut Engine) -> Thrown {
    engine.argument_type_error(1, "must be a valid, non-finalized HashContext")
}

fn wrap(engine: &mut Engine, running: Running) -> PhpResult<Object> {
    let object = engine.new_builtin_object("HashContext")?;
    *context(engine, &object) = Context { name: Some(running.algorithm.name), running: Some(running) };
    Ok(object)
}

pub(crate) fn hash_init(
    engine: &mut Engine,
    name: &[u8],
    flags: i64,
    key: &[u8],
    options: &Array,
) -> PhpResult<Object> {
    let algorithm = Algorithm::named(engine, name)?;
    let running = if flags & HMAC == 0 {
        Running::new(algorithm, algorithm.start_with(engine, options)?)
    } else if algorithm.block_size == 0 {
        return Err(engine.argument_value_error(1, "must be a cryptographic hashing algorithm if HMAC is requested"));
    } else if key.is_empty() {
        return Err(engine.argument_value_error(3, "must not be empty when HMAC is requested"));
    } else {
        Running::keyed(algorithm, key)
    };
    wrap(engine, running)
}

pub(crate) fn hash_update(engine: &mut Engine, object: &Object, data: &[u8]) -> PhpResult<bool> {
    let updated = context(engine, object).running.as_mut().map(|running| running.hasher.update(data));
    updated.map(|()| true).ok_or_else(|| finalised(engine))
}

fn update_from(engine: &mut Engine, object: &Object, stream: &Resource, limit: usize) -> PhpResult<Option<usize>> {
    read_blocks(engine, stream, limit, |engine, block| hash_update(engine, object, block).map(drop))
}

pub(crate) fn hash_update_stream(
    engine: &mut Engine,
    object: &Object,
    stream: &Resource,
    length: i64,
) -> PhpResult<usize> {
    hash_update(engine, object, b"")?;
    Ok(update_from(engine, object, stream, length as usize)?.unwrap_or(0))
}

pub(crate) fn hash_update_file(
    engine: &mut Engine,
    object: &Object,
    path: &[u8],
    stream_context: Option<&Resource>,
) -> PhpResult<bool> {
    opline_ext_file::refuse_null_bytes(engine, 2, path)?;
    hash_update(engine, object, b"")?;
    let Some(file) = opline_ext_file::open(engine, path, b"rb", false, stream_context)? else { return Ok(false) };
    Ok(update_from(engine, object, &file, usize::MAX)?.is_some())
}

pub(crate) fn hash_final(engine: &mut Engine, object: &Object, binary: bool) -> PhpResult<Str> {
    let running = context(engine, object).running.take().ok_or_else(|| finalised(engine))?;
    Ok(present(&running.digest(&[]), binary))
}

pub(crate) fn hash_copy(engine: &mut Engine, object: &Object) -> PhpResult<Object> {
    let running = context(engine, object).running.clone().ok_or_else(|| finalised(engine))?;
    wrap(engine, running)
}

pub(crate) fn construct(engine: &mut Engine) -> Thrown {
    engine.throw("Exception", "Illegal call to private/final constructor")
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> Array {
    let mut facts = Array::new();
    facts.set_named("algo", context(engine, this).name);
    facts
}

/// The name, the flags, the state, the state's format and the properties. The state is not in PHP's format.
pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let Context { name, running } = context(engine, this).clone();
    if running.as_ref().is_some_and(|running| running.outer.is_some()) {
        return Err(engine.throw("Exception", "HashContext with HASH_HMAC option cannot be serialized"));
    }
    let Some(state) = running.and_then(|running| running.hasher.save()) else {
        let name = name.unwrap_or_default();
        return Err(engine.throw("Exception", text!["HashContext for algorithm \"", name, "\" cannot be serialized"]));
    };
    let properties = engine.stored_properties(this);
    Ok(Array::from_iter([name.into(), 0i64.into(), state.into(), 1i64.into(), Value::from(properties)]))
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    if context(engine, this).name.is_some() {
        return Err(engine.throw("Exception", "HashContext::__unserialize called on initialized object"));
    }
    let running = restore(data).map_err(|complaint| engine.throw("Exception", complaint))?;
    *context(engine, this) = Context { name: Some(running.algorithm.name), running: Some(running) };
    Ok(())
}

fn restore(data: &Array) -> Result<Running, String> {
    const MALFORMED: &str = "Incomplete or ill-formed serialization data";
    let Some([name, flags, state, format, properties]) = data.as_list() else { return Err(MALFORMED.into()) };
    let (Some(name), Some(flags), Some(_), Some(_)) =
        (name.as_string(), flags.as_int(), format.as_int(), properties.as_array())
    else {
        return Err(MALFORMED.into());
    };
    if flags & HMAC != 0 {
        return Err("HashContext with HASH_HMAC option cannot be serialized".into());
    }
    let algorithm = Algorithm::find(name).ok_or("Unknown hash algorithm")?;
    let mut hasher = algorithm.start();
    let restored = state.as_string().and_then(|state| hasher.restore(state));
    restored.ok_or_else(|| format!("{MALFORMED} (\"{}\" code -1)", algorithm.name))?;
    Ok(Running::new(algorithm, hasher))
}
