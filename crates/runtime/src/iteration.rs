//! Iterating over `Traversable` objects.

use crate::{Edges, Engine, Function, Object, ObjectExt, PhpResult, Value, text};

/// A walk over an object. Its methods may run PHP code that uses the same walk, so they take `&self`.
pub trait Iteration {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()>;
    fn valid(&self, engine: &mut Engine) -> PhpResult<bool>;
    /// A reference only in a walk by reference.
    fn current(&self, engine: &mut Engine) -> PhpResult<Value>;
    fn key(&self, engine: &mut Engine) -> PhpResult<Value>;
    fn next(&self, engine: &mut Engine) -> PhpResult<()>;
    fn edges(&self, edges: &mut Edges<'_>);
}

/// A walk through the methods of `Iterator`.
struct MethodIteration {
    object: Object,
    /// As `MagicMethods::iterator` lists them.
    methods: &'static [&'static Function; 5],
}

impl MethodIteration {
    fn call(&self, engine: &mut Engine, method: usize) -> PhpResult<Value> {
        engine.call_method(&self.object, self.methods[method], [])
    }
}

impl Iteration for MethodIteration {
    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        self.call(engine, 0).map(drop)
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        let valid = self.call(engine, 1)?;
        engine.to_bool(&valid)
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        self.call(engine, 2)
    }

    fn key(&self, engine: &mut Engine) -> PhpResult<Value> {
        self.call(engine, 3)
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        self.call(engine, 4).map(drop)
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.object);
    }
}

impl Engine {
    /// Starts a walk, which is not yet rewound; `None` if the object is not `Traversable`.
    pub fn iterate(&mut self, object: &Object, by_reference: bool) -> PhpResult<Option<Box<dyn Iteration>>> {
        let class = object.class();
        if let Some(iterate) = class.handlers.iterate
            && let Some(iteration) = iterate(self, object, by_reference)?
        {
            return Ok(Some(iteration));
        }
        if let Some(get_iterator) = class.magic.get_iterator {
            let inner = self.call_method(object, get_iterator, [])?;
            let inner = inner.as_object().filter(|inner| !inner.is(object));
            let iteration =
                inner.map(|inner| self.descend(|engine| engine.iterate(inner, by_reference))).transpose()?;
            let complaint = "::getIterator() must be traversable or implement interface Iterator";
            return match iteration.flatten() {
                Some(iteration) => Ok(Some(iteration)),
                None => Err(self.throw("Exception", text!["Objects returned by ", class, complaint])),
            };
        }
        let Some(methods) = &class.magic.iterator else { return Ok(None) };
        if by_reference {
            return Err(self.error("An iterator cannot be used with foreach by reference"));
        }

        Ok(Some(Box::new(MethodIteration { object: object.clone(), methods })))
    }

    /// Visits each key and value of an array or `Traversable`, until `visit` returns false. Returns false for a value
    /// that is neither.
    pub fn for_each(
        &mut self,
        iterable: &Value,
        visit: &mut dyn FnMut(&mut Self, Value, Value) -> PhpResult<bool>,
    ) -> PhpResult<bool> {
        if let Some(array) = iterable.as_array() {
            for (key, value) in array {
                if !visit(self, key.to_value(), value.copy_element())? {
                    break;
                }
            }
            return Ok(true);
        }
        let iteration = iterable.as_object().map(|object| self.iterate(object, false)).transpose()?;
        let Some(iteration) = iteration.flatten() else { return Ok(false) };
        iteration.rewind(self)?;
        while iteration.valid(self)? {
            let (value, key) = (iteration.current(self)?, iteration.key(self)?);
            if !visit(self, key, value)? {
                break;
            }
            iteration.next(self)?;
        }
        Ok(true)
    }
}
