//! Iterators that wrap other iterators.

pub(crate) mod caching;
pub(crate) mod filter;
pub(crate) mod multiple;
pub(crate) mod outer;
pub(crate) mod recursive;
pub(crate) mod regex;
pub(crate) mod sequence;
pub(crate) mod tree;

use std::rc::Rc;

use opline_runtime::{Edges, Engine, Iteration, Object, ObjectExt, PhpResult, Thrown, Value, ValueCell, text};

/// A wrapped object, and the walk over it.
struct Source {
    object: Object,
    walk: Box<dyn Iteration>,
    /// A `current` method written in PHP is asked once for each position.
    remembered: Option<ValueCell>,
}

impl Source {
    fn new(engine: &mut Engine, object: &Object) -> PhpResult<Rc<Self>> {
        let walk = engine.iterate(object, false)?;
        let walk = walk.ok_or_else(|| engine.type_error(text![object.class(), " is not traversable"]))?;
        let remembered = crate::support::overrides(object, "current").then(ValueCell::default);
        Ok(Rc::new(Self { object: object.clone(), walk, remembered }))
    }

    fn forget(&self) {
        self.remembered.iter().for_each(|cell| drop(cell.set(Value::UNDEFINED)));
    }

    fn rewind(&self, engine: &mut Engine) -> PhpResult<()> {
        self.forget();
        engine.descend(|engine| self.walk.rewind(engine))
    }

    fn next(&self, engine: &mut Engine) -> PhpResult<()> {
        self.forget();
        engine.descend(|engine| self.walk.next(engine))
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        self.walk.valid(engine)
    }

    fn key(&self, engine: &mut Engine) -> PhpResult<Value> {
        self.walk.key(engine)
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        let Some(cell) = &self.remembered else { return self.walk.current(engine) };
        if cell.get().is_undefined() {
            cell.set(self.walk.current(engine)?);
        }
        Ok(cell.get())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.object);
        self.walk.edges(edges);
    }
}

fn not_constructed(engine: &mut Engine) -> Thrown {
    engine.error("The object is in an invalid state as the parent constructor was not called")
}

/// What an `IteratorAggregate` gives, or any other object itself.
fn unwrap_aggregate(engine: &mut Engine, object: &Object) -> PhpResult<Object> {
    if !engine.is_instance(object, "IteratorAggregate") {
        return Ok(object.clone());
    }
    let inner = engine.call_method_named(object, "getIterator", [])?.into_object().ok();
    inner.filter(|inner| engine.is_instance(inner, "Traversable")).ok_or_else(|| {
        let complaint = "::getIterator() must return an object that implements Traversable";
        engine.throw("LogicException", text![object.class(), complaint])
    })
}

/// With `catches`, an exception is dropped and the result is `None`.
fn tolerate<T>(engine: &mut Engine, catches: bool, result: PhpResult<T>) -> PhpResult<Option<T>> {
    match result {
        Err(_) if catches => engine.catch_exception().map(|_| None),
        result => result.map(Some),
    }
}
