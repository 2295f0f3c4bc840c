//! Watching objects without keeping them alive.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::object::OBSERVED;
use crate::state::state;
use crate::{Array, Object, live_object};

pub(crate) type Observers = BTreeMap<u32, Watch>;

pub(crate) struct Watch {
    weak: Weak,
    /// By the key that their owner chose.
    callbacks: Vec<(usize, Box<dyn FnOnce()>)>,
}

/// Knows an object's id for as long as the object lives.
#[derive(Clone)]
pub struct Weak(Rc<Cell<u32>>);

impl Weak {
    pub fn upgrade(&self) -> Option<Object> {
        live_object(self.0.get())
    }
}

/// Values by the id of an object. The collector keeps a value only while that object and the table's owner both live,
/// so the owner's payload reports no edge to it.
pub type WeakTable = Rc<RefCell<Array>>;

impl Object {
    pub fn own_weak_table(&self, table: &WeakTable) {
        let id = self.id();
        state().weak_tables.with(|tables| tables.insert(id, Rc::downgrade(table)));
        self.on_free(0, Box::new(move || drop(state().weak_tables.with(|tables| tables.remove(&id)))));
    }

    fn with_watch<R>(&self, action: impl FnOnce(&mut Watch) -> R) -> R {
        self.set_flag(OBSERVED, true);
        let watch = || Watch { weak: Weak(Rc::new(Cell::new(self.id()))), callbacks: Vec::new() };
        state().observers.with(|observers| action(observers.entry(self.id()).or_insert_with(watch)))
    }

    pub fn downgrade(&self) -> Weak {
        self.with_watch(|watch| watch.weak.clone())
    }

    /// Runs `callback` when the object is freed, which can be inside any drop. `key` is for [`Self::cancel_on_free`].
    pub fn on_free(&self, key: usize, callback: Box<dyn FnOnce()>) {
        self.with_watch(|watch| watch.callbacks.push((key, callback)));
    }

    pub fn cancel_on_free(&self, key: usize) {
        // The callbacks are dropped outside the loan of the table, since they may own values.
        let cancelled: Vec<_> =
            self.with_watch(|watch| watch.callbacks.extract_if(.., |entry| entry.0 == key).collect());
        drop(cancelled);
    }
}

#[cold]
pub(crate) fn notify(id: u32) {
    if let Some(watch) = state().observers.with(|observers| observers.remove(&id)) {
        watch.weak.0.set(0);
        watch.callbacks.into_iter().for_each(|(_, callback)| callback());
    }
}
