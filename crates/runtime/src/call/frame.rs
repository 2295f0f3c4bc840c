//! A running call: a header, then cells for compiled variables, temporaries and the calls that it is preparing.
//!
//! A callee's frame starts where its caller evaluated the arguments, so that calling copies nothing.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use bitflags::bitflags;
use opline_heap::tag;

use crate::{Array, Class, Edges, Engine, Function, Object, ObjectExt, Str, SymbolTable, Value};

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct FrameFlags: u32 {
        /// `this` holds an object. Otherwise it holds the called class, if the function has a scope.
        const HAS_THIS = 1;
        /// The frame owns a count of `this`.
        const RELEASE_THIS = 1 << 1;
        /// `closure` holds a counted closure.
        const CLOSURE = 1 << 2;
        /// The caller has no use for the result.
        const DISCARD = 1 << 3;
        /// Called by `new`, whose result is `this`.
        const CONSTRUCTOR = 1 << 4;
        /// Returns to Rust, not to an instruction.
        const ENTRY = 1 << 5;
        /// `extra` is set.
        const EXTRA = 1 << 6;
        /// The caller takes a returned reference as it is.
        const KEEP_REFERENCE = 1 << 7;
        /// Stands at the start of a stack segment of its own.
        const OWN_SEGMENT = 1 << 8;
        const GENERATOR = 1 << 9;
        /// A file or `eval`, whose variables belong to a symbol table.
        const SCRIPT = 1 << 10;
        /// A call of `__call` or `__callStatic` that is being prepared: `closure` holds the counted name.
        const MAGIC = 1 << 11;
        /// Called through a callable, not by name.
        const DYNAMIC = 1 << 12;
        /// No call, but a place that calls come from. `position` is its line.
        const STAND_IN = 1 << 24;
        /// A stand-in for a class member's initialiser, which only an error in the initialiser itself shows.
        const INITIALIZER = 1 << 25;
    }
}

/// Fields that the flags do not vouch for are not initialised.
#[repr(C)]
pub struct FrameHeader {
    /// With `this_tag`, laid out as a cell.
    pub this: usize,
    pub this_tag: u32,
    /// The index of the running instruction in the stored body, or a parameter's position counted down from `u32::MAX`.
    pub position: u32,
    pub function: *const Function,
    pub caller: Option<Frame>,
    /// The caller's call instruction, in the VM's own form.
    pub return_to: *const (),
    pub argument_count: u32,
    pub flags: FrameFlags,
    pub closure: usize,
    pub extra: *mut FrameExtra,
}

pub const FRAME_HEADER_BYTES: usize = size_of::<FrameHeader>();

/// What few frames need.
#[derive(Default)]
pub struct FrameExtra {
    /// A PHP function's arguments beyond its parameters.
    pub arguments: Array,
    /// Named arguments that only a variadic parameter takes.
    pub named: Array,
    pub symbols: Option<SymbolTable>,
    /// For a script: the table that it runs in, or null for the globals.
    pub shared_symbols: *mut SymbolTable,
    /// For a script: where its variables were before it was attached.
    pub homes: Vec<*mut Value>,
    pub include_keyword: Option<&'static str>,
}

/// A pointer to a frame. Whoever makes one vouches that it is not used after the frame ends.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Frame(NonNull<FrameHeader>);

macro_rules! field {
    ($frame:expr, $name:ident) => {
        // SAFETY: the frame is alive, and the caller has checked any flag that this field needs.
        unsafe { (*$frame.header()).$name }
    };
}

impl Frame {
    /// # Safety
    /// There is a frame, or room for one, at this address.
    #[inline(always)]
    pub unsafe fn at(address: *mut u8) -> Self {
        // SAFETY: frames are not null.
        Self(unsafe { NonNull::new_unchecked(address.cast()) })
    }

    #[inline(always)]
    pub fn header(self) -> *mut FrameHeader {
        self.0.as_ptr()
    }

    #[inline(always)]
    pub fn address(self) -> *mut u8 {
        self.0.as_ptr().cast()
    }

    #[inline(always)]
    pub fn cell(self, index: u32) -> *mut Value {
        self.header().wrapping_add(1).cast::<Value>().wrapping_add(index as usize)
    }

    #[inline(always)]
    pub fn function(self) -> &'static Function {
        // SAFETY: the frame is alive, and functions live as long as the engine.
        unsafe { &*(*self.header()).function }
    }

    #[inline(always)]
    pub fn caller(self) -> Option<Frame> {
        field!(self, caller)
    }

    #[inline(always)]
    pub fn flags(self) -> FrameFlags {
        field!(self, flags)
    }

    #[inline(always)]
    pub fn has(self, flags: FrameFlags) -> bool {
        self.flags().intersects(flags)
    }

    #[inline(always)]
    pub fn argument_count(self) -> u32 {
        field!(self, argument_count)
    }

    #[inline(always)]
    pub fn position(self) -> u32 {
        field!(self, position)
    }

    #[inline(always)]
    pub fn set_position(self, position: u32) {
        // SAFETY: the frame is alive.
        unsafe { (*self.header()).position = position };
    }

    /// `$this`, borrowed from the header.
    #[inline(always)]
    pub fn this_ref(&self) -> Option<&Object> {
        // SAFETY: with the flag, the first field is an object that lives as long as the frame.
        self.has(FrameFlags::HAS_THIS).then(|| unsafe { &*self.header().cast::<Object>() })
    }

    #[inline]
    pub fn this(self) -> Option<Object> {
        self.this_ref().cloned()
    }

    /// What `static` means.
    #[inline]
    pub fn called_class(self) -> Option<&'static Class> {
        match self.this_ref() {
            Some(this) => Some(this.class()),
            // SAFETY: a function with a scope is called with a class, or null.
            None => self.function().scope.and_then(|_| unsafe { ((*self.header()).this as *const Class).as_ref() }),
        }
    }

    /// Sets `this` without counting it.
    #[inline(always)]
    pub fn set_this(self, object_address: usize) {
        // SAFETY: the frame is alive.
        unsafe { ((*self.header()).this, (*self.header()).this_tag) = (object_address, tag::OBJECT) };
    }

    #[inline(always)]
    pub fn set_called_class(self, class: Option<&'static Class>) {
        let address = class.map_or(0, |class| std::ptr::from_ref(class) as usize);
        // SAFETY: the frame is alive.
        unsafe { ((*self.header()).this, (*self.header()).this_tag) = (address, tag::UNDEFINED) };
    }

    #[inline]
    pub fn closure(self) -> Option<Object> {
        // SAFETY: with the flag, the field is an object that lives as long as the frame.
        self.has(FrameFlags::CLOSURE)
            .then(|| unsafe { Object::clone(&Object::borrow_from_address((*self.header()).closure)) })
    }

    pub fn magic_name(self) -> Option<Str> {
        // SAFETY: with the flag, the field is a string that lives as long as the frame.
        self.has(FrameFlags::MAGIC).then(|| unsafe { (*(&raw const (*self.header()).closure).cast::<Str>()).clone() })
    }

    pub fn extra(&self) -> Option<&FrameExtra> {
        // SAFETY: with the flag, the field is a box that lives as long as the frame.
        self.has(FrameFlags::EXTRA).then(|| unsafe { &*(*self.header()).extra })
    }

    pub fn ensure_extra(self) -> *mut FrameExtra {
        // SAFETY: the frame is alive.
        unsafe {
            if !self.has(FrameFlags::EXTRA) {
                (*self.header()).flags |= FrameFlags::EXTRA;
                (*self.header()).extra = Box::into_raw(Box::default());
            }
            (*self.header()).extra
        }
    }

    pub fn include_keyword(self) -> Option<&'static str> {
        self.extra()?.include_keyword
    }

    pub fn extra_named_arguments(self) -> Option<Array> {
        self.extra().map(|extra| extra.named.clone())
    }

    /// The positional arguments as they are now, as `func_get_args` gives them.
    pub fn arguments(self) -> Array {
        let function = self.function();
        let in_cells = if function.is_builtin() {
            self.argument_count()
        } else {
            self.argument_count().min(function.parameter_count)
        };
        // SAFETY: these cells are initialised for as long as the frame is the current one or a caller.
        let cells = (0..in_cells).map(|index| unsafe { &*self.cell(index) });
        let values = cells.chain(self.extra().into_iter().flat_map(|extra| extra.arguments.values()));
        values.map(|value| if value.is_undefined() { Value::NULL } else { value.dereferenced() }).collect()
    }

    pub fn line(self) -> u32 {
        if self.has(FrameFlags::STAND_IN) {
            return self.position();
        }
        let function = self.function();
        let instruction = function.body().and_then(|body| body.stored.lines.get(self.position() as usize).copied());
        let parameter = || function.declared.parameters.get(!self.position() as usize).map(|parameter| parameter.line);
        instruction.or_else(parameter).unwrap_or(function.declared.start_line)
    }

    /// Where on its line the running instruction's expression is.
    pub fn span(self) -> Option<opline_bytecode::Span> {
        self.function().body()?.stored.spans.get(self.position() as usize).copied().filter(|span| span.column > 0)
    }

    /// Where the next frame may start.
    #[inline(always)]
    pub fn top(self) -> *mut u8 {
        let function = self.function();
        match function.builtin {
            Some(_) => self.cell(self.argument_count().max(function.parameter_count)).cast(),
            None => self.address().wrapping_add(function.frame_bytes.get() as usize),
        }
    }

    /// Reports what the header owns to the collector.
    pub fn header_edges(self, edges: &mut Edges<'_>) {
        self.this_ref().filter(|_| self.has(FrameFlags::RELEASE_THIS)).into_iter().for_each(|this| edges.object(this));
        if self.has(FrameFlags::CLOSURE) {
            // SAFETY: with the flag, the field is an object that lives as long as the frame.
            edges.object(&*unsafe { Object::borrow_from_address((*self.header()).closure) });
        }
        if let Some(extra) = self.extra() {
            edges.array(&extra.arguments);
            edges.array(&extra.named);
            extra.symbols.iter().for_each(|symbols| symbols.edges(edges));
        }
    }

    /// Releases what the header owns.
    ///
    /// # Safety
    /// The header is not used again.
    #[inline(always)]
    pub unsafe fn release_header(self) {
        let (header, flags) = (self.header(), self.flags());
        // SAFETY: the flags say which fields are owned.
        unsafe {
            if flags.intersects(FrameFlags::EXTRA | FrameFlags::MAGIC) {
                self.release_rare_fields();
            }
            if flags.contains(FrameFlags::RELEASE_THIS) {
                header.cast::<Object>().drop_in_place();
            }
            if flags.contains(FrameFlags::CLOSURE) {
                (&raw mut (*header).closure).cast::<Object>().drop_in_place();
            }
        }
    }

    #[cold]
    unsafe fn release_rare_fields(self) {
        // SAFETY: the flags say which fields are owned.
        unsafe {
            if self.has(FrameFlags::EXTRA) {
                drop(Box::from_raw((*self.header()).extra));
            }
            if self.has(FrameFlags::MAGIC) {
                (&raw mut (*self.header()).closure).cast::<Str>().drop_in_place();
            }
        }
    }
}

impl Engine {
    /// The running frames, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + use<> {
        std::iter::successors(self.frame, |frame| frame.caller())
    }

    /// The innermost frame of PHP code.
    #[inline]
    pub fn user_frame(&self) -> Option<Frame> {
        self.frames().find(|frame| !frame.function().is_builtin())
    }

    /// The innermost frame that is not a built-in function; a built-in method counts.
    fn scoped_frame(&self) -> Option<Frame> {
        self.frames().find(|frame| !frame.function().is_builtin() || frame.function().scope.is_some())
    }

    /// The class whose private members the running code may use.
    pub fn scope(&self) -> Option<&'static Class> {
        self.scoped_frame()?.function().scope
    }

    pub fn called_class(&self) -> Option<&'static Class> {
        self.scoped_frame()?.called_class()
    }

    pub fn this(&self) -> Option<Object> {
        self.scoped_frame()?.this()
    }

    /// Throws if the running built-in, which looks at its caller, was called through a callable.
    pub fn forbid_dynamic_call(&mut self) -> crate::PhpResult<()> {
        match self.frame.filter(|frame| frame.has(FrameFlags::DYNAMIC)) {
            Some(frame) => {
                Err(self.error(crate::text!["Cannot call ", frame.function().qualified_name(), "() dynamically"]))
            }
            None => Ok(()),
        }
    }
}
