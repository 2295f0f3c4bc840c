//! The state of one running program.

#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::ops::{Deref, DerefMut};

use foldhash::HashSet;
use opline_heap::Access;

use crate::access::MagicGuards;
use crate::builtin::Extension;
use crate::call::Stack;
use crate::class::ClassTable;
use crate::errors::{ErrorState, Unwinding};
use crate::output::Output;
use crate::settings::Settings;
use crate::time_limit::TimeLimit;
use crate::{
    Callee, Collector, Constant, CoreSettings, Frame, Function, Mount, NameMap, NativeStack, PhpResult, Resource, Str,
    SymbolTable, Value, heap,
};

/// How the runtime has PHP code run. The VM provides it.
#[derive(Clone, Copy)]
pub struct Executor {
    /// Makes a function ready for its first call, by setting its entry and the size of its frame.
    pub prepare: fn(&mut Engine, &'static Function) -> PhpResult<()>,
    /// Runs a frame that has been entered, until it returns.
    pub run: unsafe fn(&mut Engine, Frame) -> PhpResult<Value>,
    /// Includes a file, as `include` or `include_once` would; `None` if there is no such file.
    pub include: fn(&mut Engine, &Str, bool) -> PhpResult<Option<Value>>,
    /// Runs the destructor of what the collector found, so that it cannot suspend the collection.
    pub destruct_apart: fn(&mut Engine, &crate::Object) -> PhpResult<()>,
    /// Looks inside a generator or a fiber.
    pub inspect: fn(&mut Engine, &crate::Object) -> Activity,
}

/// What a generator or fiber is doing. It holds only until PHP code next runs.
#[derive(Default)]
pub struct Activity {
    /// Innermost first; none once it has ended, or before a fiber starts.
    pub frames: Vec<Frame>,
    pub callee: Option<Callee>,
    /// The innermost generator that a generator delegates to.
    pub delegate: Option<crate::Object>,
}

#[derive(Clone, Copy, Default)]
pub struct CompileOptions {
    pub short_open_tag: bool,
    pub eval: bool,
    pub skip_shebang: bool,
}

/// The first error in a source, as PHP reports it.
pub struct CompileFailure {
    /// `ParseError` or `CompileError`; `None` for a fatal error that cannot be caught.
    pub exception: Option<&'static str>,
    pub message: Vec<u8>,
    pub line: u32,
    /// What PHP raises before it meets the error.
    pub notices: Vec<opline_bytecode::Notice>,
}

/// What `include` and `eval` need in order to run source. `opline-vm` has none.
pub trait Compiler {
    /// A file whose one entry is what [`Self::compile`] would give.
    fn cached(&self, source: &[u8], options: CompileOptions) -> Option<opline_bytecode::file::Image>;

    fn compile(&self, source: &[u8], options: CompileOptions) -> Result<opline_bytecode::Unit, CompileFailure>;
}

pub struct Engine {
    /// The running function. The VM brings it up to date before anything can look.
    pub frame: Option<Frame>,
    pub stack: Stack,
    /// What was thrown, while a [`crate::Thrown`] is on its way.
    pub unwinding: Option<Unwinding>,
    pub core: CoreSettings,
    pub errors: ErrorState,
    pub collector: Collector,
    pub native_stack: NativeStack,
    pub executor: Executor,
    /// The executor's own state, which its hot paths reach without a lookup. The arena owns it.
    pub executor_state: *const (),
    pub compiler: Option<Box<dyn Compiler>>,
    pub mount: Option<Mount>,
    pub extensions: &'static [&'static Extension],
    pub globals: SymbolTable,
    /// Declared functions, and the built-in ones that have been used, by lower-case name.
    pub functions: NameMap<&'static Function>,
    pub classes: ClassTable,
    /// Declared constants, and the built-in ones that have been used, with namespaces in lower case.
    pub constants: NameMap<Constant>,
    pub included_files: NameMap<()>,
    pub shutdown_functions: Vec<(Callee, Vec<Value>)>,
    pub tick_functions: Vec<(Callee, Vec<Value>)>,
    /// Loaded bodies stay whole, so that their instructions can be listed.
    pub keeps_listings: bool,
    pub exit_status: i32,
    pub output: Output,
    pub(crate) settings: Settings,
    pub(crate) time_limit: TimeLimit,
    pub(crate) missing_builtins: crate::builtin::MissingBuiltins,
    pub(crate) magic_guards: MagicGuards,
    /// The containers that a comparison is inside of.
    pub(crate) comparing: HashSet<usize>,
    next_resource_id: i64,
    /// There are few, and those in use are near the front.
    states: Vec<(TypeId, Box<dyn Any>)>,
    arena: Vec<Box<dyn Any>>,
    /// These two own what uncounted values point to, so they are dropped last.
    pub(crate) literals: Vec<Value>,
    interned: HashSet<Str>,
    access: Access,
}

impl Engine {
    /// # Safety
    /// No other engine is alive on this thread, and nothing obtained from this one outlives it.
    pub unsafe fn new(executor: Executor, extensions: &'static [&'static Extension]) -> Box<Self> {
        let mut engine = Box::new(Self {
            frame: None,
            stack: Stack::default(),
            unwinding: None,
            core: CoreSettings::default(),
            errors: ErrorState::default(),
            collector: Collector::default(),
            native_stack: NativeStack::for_this_thread(),
            executor,
            executor_state: std::ptr::null(),
            compiler: None,
            mount: None,
            extensions,
            globals: SymbolTable::default(),
            functions: NameMap::default(),
            classes: ClassTable::default(),
            constants: NameMap::default(),
            included_files: NameMap::default(),
            shutdown_functions: Vec::new(),
            tick_functions: Vec::new(),
            keeps_listings: false,
            exit_status: 0,
            output: Output::default(),
            settings: Settings::default(),
            time_limit: TimeLimit::default(),
            missing_builtins: Default::default(),
            magic_guards: MagicGuards::default(),
            comparing: HashSet::default(),
            // The standard streams come first.
            next_resource_id: 4,
            states: Vec::new(),
            arena: Vec::new(),
            literals: Vec::new(),
            interned: HashSet::default(),
            // SAFETY: the caller guarantees that this is the thread's only engine.
            access: unsafe { Access::new() },
        });
        engine.apply_default_settings();
        engine
    }

    /// Gives a declaration the engine's own lifetime.
    pub fn keep<T: 'static>(&mut self, value: T) -> &'static T {
        let kept = Box::into_raw(Box::new(value));
        // SAFETY: the arena drops the box with the engine, which `new` requires the reference not to outlive.
        unsafe {
            self.arena.push(Box::from_raw(kept));
            &*kept
        }
    }

    /// An extension's own state, created on first use.
    pub fn state<T: Default + 'static>(&mut self) -> &mut T {
        if self.states.first().is_none_or(|first| first.0 != TypeId::of::<T>()) {
            self.bring_state_forward(TypeId::of::<T>(), || Box::new(T::default()));
        }
        // SAFETY: the first state is filed under this type.
        unsafe { &mut *(&raw mut *self.states[0].1).cast() }
    }

    fn bring_state_forward(&mut self, id: TypeId, new: fn() -> Box<dyn Any>) {
        let position = self.states.iter().position(|state| state.0 == id).unwrap_or_else(|| {
            self.states.push((id, new()));
            self.states.len() - 1
        });
        self.states[..=position].rotate_right(1);
    }

    /// The one string that stands for these bytes in names and literals, so that comparing pointers usually suffices.
    pub fn intern(&mut self, bytes: &[u8]) -> Str {
        if let Some(known) = self.interned.get(bytes) {
            return known.clone();
        }
        let string = Str::new(bytes);
        self.interned.insert(string.clone());
        string
    }

    pub fn new_resource(&mut self, type_name: &'static str, contents: Box<dyn Any>) -> Resource {
        self.next_resource_id += 1;
        Resource::new(self.next_resource_id - 1, type_name, contents)
    }

    /// Checks a size that the program chose against `memory_limit`, before it is allocated.
    #[inline]
    pub fn reserve_memory(&mut self, bytes: usize) -> PhpResult<()> {
        if heap::can_allocate(bytes) && bytes < 1 << 40 { Ok(()) } else { Err(self.memory_exhausted(bytes)) }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.abandon_destructors();
        self.unwinding = None;
        self.errors = ErrorState::default();
        self.globals = SymbolTable::default();
        self.output.buffers.clear();
        self.output.before_start = None;
        self.classes = ClassTable::default();
        self.constants.clear();
        self.shutdown_functions.clear();
        self.tick_functions.clear();
        self.states.clear();
        // Payloads may look at their functions while they are dropped, so values go before the declarations do.
        for kept in &self.arena {
            crate::lifecycle::release_values_of(&**kept);
        }
        while heap::PausedFrees::default().next_destructor().is_some() {}
        while heap::root_count() > 0 {
            heap::collect_cycles(&mut self.access);
        }
        heap::take_interrupts();
    }
}

impl Deref for Engine {
    type Target = Access;

    #[inline(always)]
    fn deref(&self) -> &Access {
        &self.access
    }
}

impl DerefMut for Engine {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Access {
        &mut self.access
    }
}
