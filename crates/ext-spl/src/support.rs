//! What SPL's classes share.

use opline_ext_core::{Failure, Parsed, Reader, read_with, store_property};
use opline_runtime::{Array, Callee, Class, Edges, Engine, Iteration, Object, ObjectExt, Payload, PhpResult};
use opline_runtime::{Thrown, Value, text};

#[inline]
pub(crate) fn state<'a, T: Payload>(engine: &'a mut Engine, this: &'a Object) -> &'a mut T {
    this.payload_mut(engine).expect("every object of these classes is made by their `create` handler")
}

#[inline]
pub(crate) fn overrides(this: &Object, lower_name: &str) -> bool {
    let class = this.class();
    !class.is_builtin() && class.methods.get(lower_name.as_bytes()).is_some_and(|method| !method.is_builtin())
}

/// Whether `foreach` may bypass the methods of `Iterator`.
pub(crate) fn has_plain_walk(this: &Object) -> bool {
    !["rewind", "valid", "current", "key", "next"].iter().any(|name| overrides(this, name))
}

pub(crate) fn refuse_walk_by_reference(engine: &mut Engine, by_reference: bool) -> PhpResult<()> {
    if by_reference { Err(engine.error("An iterator cannot be used with foreach by reference")) } else { Ok(()) }
}

/// The bodies of a class's `Iterator` methods.
pub(crate) struct Steps {
    pub rewind: fn(&mut Engine, &Object) -> PhpResult<()>,
    pub valid: fn(&mut Engine, &Object) -> PhpResult<bool>,
    pub current: fn(&mut Engine, &Object) -> PhpResult<Value>,
    pub key: fn(&mut Engine, &Object) -> PhpResult<Value>,
    pub next: fn(&mut Engine, &Object) -> PhpResult<()>,
}

impl Steps {
    /// An `iterate` handler that calls the bodies directly, unless a subclass overrides one.
    pub(crate) fn walk(
        &'static self,
        engine: &mut Engine,
        this: &Object,
        by_reference: bool,
    ) -> PhpResult<Option<Box<dyn Iteration>>> {
        refuse_walk_by_reference(engine, by_reference)?;
        Ok(has_plain_walk(this).then(|| Box::new(DirectWalk(self, this.clone())) as _))
    }
}

struct DirectWalk(&'static Steps, Object);

impl Iteration for DirectWalk {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        (self.0.rewind)(engine, &self.1)
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        (self.0.valid)(engine, &self.1)
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        (self.0.current)(engine, &self.1)
    }

    fn key(&self, engine: &mut Engine) -> PhpResult<Value> {
        (self.0.key)(engine, &self.1)
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        (self.0.next)(engine, &self.1)
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.1);
    }
}

/// Calls a method that takes nothing, and reads its result as a bool.
pub(crate) fn ask(engine: &mut Engine, object: &Object, method: &str) -> PhpResult<bool> {
    let answer = engine.call_method_named(object, method, [])?;
    engine.to_bool(&answer)
}

pub(crate) fn new_object(engine: &mut Engine, class: &'static Class, arguments: &mut [Value]) -> PhpResult<Object> {
    let object = engine.instantiate(class)?;
    if let Some(constructor) = class.magic.construct {
        engine.call_with(&Callee::method(constructor, &object), arguments)?;
    }
    Ok(object)
}

/// The object's properties, followed by `fields` as if they were private properties of `owner`.
pub(crate) fn debug_fields(engine: &Engine, this: &Object, owner: &str, fields: &[(&str, Value)]) -> Array {
    let mut info = engine.stored_properties(this);
    fields.iter().for_each(|(name, value)| info.set_named(text!["\0", owner, "\0", name], value));
    info
}

pub(crate) fn record(fields: [(&str, Value); 2]) -> Array {
    let mut record = Array::table_with_capacity(2);
    fields.into_iter().for_each(|(name, value)| record.set_named(name, value));
    record
}

pub(crate) fn restore_properties(engine: &mut Engine, this: &Object, properties: &Array) -> PhpResult<()> {
    for (name, value) in properties {
        if let Err(Failure::Thrown) = store_property(engine, this, &name.to_value(), value.copy_element()) {
            return Err(Thrown);
        }
    }
    Ok(())
}

pub(crate) fn array_at(data: &Array, index: i64) -> Option<Array> {
    data.get(index)?.dereferenced().into_array().ok()
}

pub(crate) fn ill_typed_data(engine: &mut Engine) -> Thrown {
    engine.throw("Exception", "Incomplete or ill-typed serialization data")
}

/// Reads what `Serializable::serialize` wrote, and throws if that is malformed.
pub(crate) fn read_serialized(
    engine: &mut Engine,
    data: &[u8],
    read: &mut dyn FnMut(&mut Engine, &mut Reader<'_>) -> Parsed<()>,
) -> PhpResult<()> {
    let mut position = 0;
    let restored = read_with(engine, data, &mut |engine, reader| {
        read(engine, reader).map(Value::from).inspect_err(|_| position = reader.position)
    })?;
    if restored.is_some() || data.is_empty() {
        return Ok(());
    }
    Err(engine.throw("UnexpectedValueException", text!["Error at offset ", position, " of ", data.len(), " bytes"]))
}
