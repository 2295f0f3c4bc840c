//! Something to call, resolved once.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;

use crate::{Class, Edges, Frame, FrameFlags, Function, Object, ObjectExt, Str};

#[derive(Clone)]
pub struct Callee {
    pub function: &'static Function,
    pub this: Option<Object>,
    /// What `static` means, when there is no `this`.
    pub called_class: Option<&'static Class>,
    /// The closure that holds the function's captured and static variables.
    pub closure: Option<Object>,
    /// When `function` is `__call` or `__callStatic`: the name that it stands in for.
    pub magic_name: Option<Str>,
}

impl Callee {
    #[inline]
    pub fn of(function: &'static Function) -> Self {
        Self { function, this: None, called_class: function.scope, closure: None, magic_name: None }
    }

    /// A static method gets only the object's class.
    #[inline]
    pub fn method(function: &'static Function, object: &Object) -> Self {
        let this = (!function.is_static()).then(|| object.clone());
        Self { this, called_class: Some(object.class()), ..Self::of(function) }
    }

    /// Whether both call the same thing in the same way.
    pub fn is(&self, other: &Self) -> bool {
        let identity = |callee: &Self| {
            let address = |object: &Option<Object>| object.as_ref().map(Object::address);
            let closure = address(&callee.closure).filter(|_| callee.function.is_closure());
            let class = callee.this.as_ref().map(ObjectExt::class).or(callee.called_class).map(std::ptr::from_ref);
            (std::ptr::from_ref(callee.function), address(&callee.this), closure, class)
        };
        identity(self) == identity(other) && self.magic_name == other.magic_name
    }

    pub fn edges(&self, edges: &mut Edges<'_>) {
        self.this.iter().chain(&self.closure).for_each(|object| edges.object(object));
    }

    /// Begins a call: writes the function, `this`, closure and flags of a header, which takes over their counts.
    ///
    /// # Safety
    /// There is room for a header at `frame`.
    #[inline]
    pub unsafe fn install(self, frame: Frame, mut flags: FrameFlags) {
        let header = frame.header();
        match self.this {
            Some(this) => {
                flags |= FrameFlags::HAS_THIS | FrameFlags::RELEASE_THIS;
                frame.set_this(ManuallyDrop::new(this).address());
            }
            None => frame.set_called_class(self.called_class),
        }
        // SAFETY: there is room for the header.
        unsafe {
            if let Some(name) = self.magic_name {
                flags |= FrameFlags::MAGIC;
                (*header).closure = ManuallyDrop::new(name).address();
            } else if let Some(closure) = self.closure {
                flags |= FrameFlags::CLOSURE;
                (*header).closure = ManuallyDrop::new(closure).address();
            }
            (*header).function = self.function;
            (*header).flags = flags;
        }
    }

    /// What a begun call would call.
    pub fn pending_in(frame: Frame) -> Self {
        Self {
            function: frame.function(),
            this: frame.this(),
            called_class: frame.called_class(),
            closure: frame.closure(),
            magic_name: frame.magic_name(),
        }
    }
}
