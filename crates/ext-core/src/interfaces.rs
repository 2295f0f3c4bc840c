//! `InternalIterator`, which shows a built-in class's walk to PHP code.

use std::cell::Cell;
use std::rc::Rc;

use opline_runtime::{Edges, Engine, Handlers, Iteration, Object, Payload, PhpResult, Value};

pub(crate) const INTERNAL_ITERATOR_HANDLERS: Handlers = Handlers::OPAQUE;

struct Walk {
    iteration: Rc<dyn Iteration>,
    is_rewound: Cell<bool>,
}

impl Payload for Walk {
    fn edges(&self, edges: &mut Edges<'_>) {
        self.iteration.edges(edges);
    }
}

/// What `getIterator` of a built-in class returns.
pub fn new_internal_iterator(engine: &mut Engine, iteration: Box<dyn Iteration>) -> PhpResult<Object> {
    let class = engine.builtin_class("InternalIterator")?;
    engine.allocate_object_with(class, Walk { iteration: iteration.into(), is_rewound: Cell::new(false) })
}

/// The walk, and whether it had been rewound.
fn walk_of(engine: &mut Engine, this: &Object) -> PhpResult<(Rc<dyn Iteration>, bool)> {
    let walk = this.payload::<Walk>(engine).map(|walk| (walk.iteration.clone(), walk.is_rewound.replace(true)));
    walk.ok_or_else(|| engine.error("The InternalIterator object has not been properly initialized"))
}

fn started(engine: &mut Engine, this: &Object) -> PhpResult<Rc<dyn Iteration>> {
    let (iteration, is_rewound) = walk_of(engine, this)?;
    if !is_rewound {
        iteration.rewind(engine)?;
    }
    Ok(iteration)
}

pub(crate) fn internal_iterator_construct(engine: &mut Engine) -> PhpResult<()> {
    Err(engine.error("Cannot manually construct InternalIterator"))
}

pub(crate) fn internal_iterator_current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    started(engine, this)?.current(engine)
}

pub(crate) fn internal_iterator_key(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    started(engine, this)?.key(engine)
}

pub(crate) fn internal_iterator_next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    started(engine, this)?.next(engine)
}

pub(crate) fn internal_iterator_valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    started(engine, this)?.valid(engine)
}

pub(crate) fn internal_iterator_rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    walk_of(engine, this)?.0.rewind(engine)
}
