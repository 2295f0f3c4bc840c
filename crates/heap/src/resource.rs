//! PHP resources: a numbered handle on something that an extension owns.

use std::any::Any;
use std::ptr::NonNull;

use crate::Access;
use crate::header::{ACYCLIC, Header, handle};
use crate::state::state;

#[repr(C)]
pub(crate) struct RawResource {
    header: Header,
    id: i64,
    open: Option<(&'static str, Box<dyn Any>)>,
}

handle! {
    /// A PHP resource. Its contents are dropped when it is closed or freed.
    Resource(RawResource) = Resource
}

impl Drop for RawResource {
    fn drop(&mut self) {
        if self.id != 0 {
            state().resources.with(|resources| resources.remove(&self.id));
        }
    }
}

impl Resource {
    /// Every resource that is alive, in order of id.
    pub fn all() -> Vec<Self> {
        let share = |&raw: &*mut RawResource| Some(Self::clone(&std::mem::ManuallyDrop::new(Self(NonNull::new(raw)?))));
        state().resources.with(|resources| resources.values().filter_map(share).collect())
    }

    /// One with the id 0 is the engine's own, and is never listed.
    pub fn new(id: i64, type_name: &'static str, contents: Box<dyn Any>) -> Self {
        let header = Header { count: 1, info: ACYCLIC };
        let raw = NonNull::from(Box::leak(Box::new(RawResource { header, id, open: Some((type_name, contents)) })));
        if id != 0 {
            state().resources.with(|resources| resources.insert(id, raw.as_ptr()));
        }
        Self(raw)
    }

    pub fn id(&self) -> i64 {
        // SAFETY: a handle keeps its resource alive.
        unsafe { (*self.0.as_ptr()).id }
    }

    /// `None` once it is closed.
    pub fn type_name(&self) -> Option<&'static str> {
        // SAFETY: a handle keeps its resource alive, and only the contents of the box are ever lent.
        unsafe { (*self.0.as_ptr()).open.as_ref().map(|open| open.0) }
    }

    pub fn contents<'a, T: Any>(&'a self, _access: &'a Access) -> Option<&'a T> {
        // SAFETY: shared access rules out `contents_mut` and `close`.
        unsafe { (*self.0.as_ptr()).open.as_ref()?.1.downcast_ref() }
    }

    pub fn contents_mut<'a, T: Any>(&'a self, _access: &'a mut Access) -> Option<&'a mut T> {
        // SAFETY: exclusive access rules out every other loan.
        unsafe { (*self.0.as_ptr()).open.as_mut()?.1.downcast_mut() }
    }

    pub fn close(&self, _access: &mut Access) -> Option<Box<dyn Any>> {
        // SAFETY: exclusive access rules out every loan.
        unsafe { (*self.0.as_ptr()).open.take().map(|open| open.1) }
    }
}
