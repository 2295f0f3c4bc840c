//! Deciding what to profile and compile, and when to compile it again.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};

use foldhash::HashMap;
use opline_runtime::{Engine, Frame, NativeStack, Value};
use opline_vm::Code;
use opline_vm::tier::{Departure, Entry, NativeEntry, PROLOGUE, Tier};

use crate::backend::{Backend, Worker};
use crate::class_table::ClassTables;
use crate::exit::{Exit, Reason};
use crate::feedback::{Feedback, Subject};
use crate::log;

/// Code that keeps failing its guards stays as it is after so many compilations.
const MOST_COMPILATIONS: u32 = 10;
/// So many failures of one guard are profiled.
const PROFILED_FAILURES: u32 = 4;
/// Calls or iterations between looks at the compiler thread.
const PATIENCE: u32 = 64;

#[derive(Clone, Copy)]
pub struct Policy {
    /// Calls or iterations before code is profiled.
    pub threshold: u32,
    pub profiled_calls: u32,
    /// For each visit.
    pub profiled_iterations: u32,
    /// Failed guards before code is compiled again. It doubles each time.
    pub tolerated_failures: u32,
    pub in_background: bool,
}

/// One compilation of a function or a loop. It lasts as long as the engine, since frames may still be running it.
pub struct Compiled {
    pub engine: *mut Engine,
    jit: *const Jit,
    pub code: &'static Code,
    pub entry: Entry,
    pub exits: Box<[Exit]>,
    /// What the code points into.
    _tables: Vec<Box<dyn Any>>,
    failures: Cell<u32>,
    is_replaced: Cell<bool>,
}

impl Compiled {
    pub fn jit(&self) -> &'static Jit {
        // SAFETY: the engine keeps the tier boxed for as long as it keeps this.
        unsafe { &*self.jit }
    }
}

#[derive(Clone, Copy, Default)]
struct Progress {
    visits: u32,
    compilations: u32,
    has_given_up: bool,
    running: Option<(NativeEntry, &'static Compiled)>,
}

/// What is known of a function that has been profiled.
pub struct Hot {
    pub feedback: Feedback,
    pub is_exposed: OnceCell<bool>,
    entries: RefCell<HashMap<Entry, Progress>>,
    visits_as_callee: Cell<u32>,
}

impl Hot {
    pub fn of(code: &'static Code) -> &'static Self {
        let new = || {
            let feedback = Feedback::new(code.body.stored.instructions.len());
            let (is_exposed, entries) = Default::default();
            Box::new(Self { feedback, is_exposed, entries, visits_as_callee: Cell::new(0) }) as Box<dyn Any>
        };
        code.tier_state.get_or_init(new).downcast_ref().expect("an engine has one tier")
    }

    /// Whether a call from profiled code should be profiled too.
    pub fn take_visit(&self, jit: &Jit) -> bool {
        self.visits_as_callee.set(self.visits_as_callee.get().saturating_add(1));
        self.visits_as_callee.get() <= 3 * jit.policy.profiled_calls
    }

    fn update(&self, entry: Entry, change: impl FnOnce(&mut Progress)) -> Progress {
        let mut entries = self.entries.borrow_mut();
        let progress = entries.entry(entry).or_default();
        change(progress);
        *progress
    }
}

pub struct Jit {
    pub policy: Policy,
    class_tables: ClassTables,
    /// Neither is started before something is hot.
    worker: OnceCell<Option<Worker>>,
    backend: OnceCell<Option<RefCell<Backend>>>,
}

impl Jit {
    pub fn new(policy: Policy) -> Self {
        Self { policy, class_tables: ClassTables::default(), worker: OnceCell::new(), backend: OnceCell::new() }
    }

    fn compile(&self, engine: &mut Engine, code: &'static Code, entry: Entry) {
        let hot = Hot::of(code);
        let number = hot.update(entry, |progress| progress.compilations += 1).compilations;
        let start = start_of(entry);
        let Some(built) = crate::build::build(engine, &self.class_tables, code, entry) else {
            hot.update(entry, |progress| progress.has_given_up = progress.running.is_none());
            return log::event(format_args!("cannot compile"), code, start);
        };
        log::event(format_args!("compilation {number}, {} nodes:", built.graph.nodes.len()), code, start);
        let compiled = Compiled {
            engine,
            jit: self,
            code,
            entry,
            exits: built.exits.into(),
            _tables: built.tables,
            failures: Cell::new(0),
            is_replaced: Cell::new(false),
        };
        let (compiled, mut graph) = (engine.keep(compiled), built.graph);
        graph.owner = std::ptr::from_ref(compiled) as usize;
        if !self.policy.in_background {
            let backend = self.backend.get_or_init(|| Backend::new().map(RefCell::new));
            install(compiled, backend.as_ref().and_then(|backend| backend.borrow_mut().compile(&graph)));
        } else if self
            .worker
            .get_or_init(Worker::start)
            .as_ref()
            .is_none_or(|worker| worker.graphs.send(graph).is_err())
        {
            install(compiled, None);
        }
    }

    fn install_finished(&self) {
        for (owner, address) in self.worker.get().into_iter().flatten().flat_map(|worker| worker.finished.try_iter()) {
            // SAFETY: a graph's owner is its compilation, which the engine keeps.
            install(unsafe { &*(owner as *const Compiled) }, address);
        }
    }

    /// Counts a failed guard, and tells whether to profile what follows.
    pub fn note_failure(&self, engine: &mut Engine, compiled: &'static Compiled, exit: &Exit) -> bool {
        exit.taken.set(exit.taken.get().saturating_add(1));
        compiled.failures.set(compiled.failures.get().saturating_add(1));
        if let (Reason::Guard(index), true) = (exit.reason, exit.taken.get().is_power_of_two()) {
            log::event(format_args!("guard failed {} times:", exit.taken.get()), exit.code, index);
        }
        if compiled.is_replaced.get() {
            self.install_finished();
        } else {
            let compilations = Hot::of(compiled.code).update(compiled.entry, |_| ()).compilations;
            let tolerated = self.policy.tolerated_failures << compilations;
            if compilations < MOST_COMPILATIONS && compiled.failures.get() > tolerated && exit.taken.get() > 1 {
                compiled.is_replaced.set(true);
                compiled.exits.iter().filter(|exit| exit.taken.get() > tolerated / 8).for_each(Exit::learn);
                self.compile(engine, compiled.code, compiled.entry);
            }
        }
        (exit.taken.get() <= PROFILED_FAILURES || exit.taken.get().is_power_of_two()) && NativeStack::has_room()
    }

    /// A call with more arguments than parameters needs a more general prologue.
    pub fn note_refusal(&self, engine: &mut Engine, compiled: &'static Compiled, frame: Frame) {
        if frame.argument_count() > frame.function().parameter_count {
            Hot::of(compiled.code).feedback.site_mut(PROLOGUE).subject(Subject::Argument(0)).add(&Value::NULL);
            self.note_failure(engine, compiled, &compiled.exits[0]);
        }
    }

    /// Runs a loop's native code, if it has some.
    ///
    /// # Safety
    /// The frame is the running one, and stands before `head`.
    pub unsafe fn run_loop(&self, engine: &mut Engine, frame: Frame, head: u32) -> Option<Departure> {
        let entries = &Hot::of(Code::of(frame.function())).entries;
        let (native, compiled) = entries.borrow().get(&Entry::Loop(head))?.running?;
        let exit = native(frame, engine).payload as usize;
        Some(compiled.depart(engine, exit, frame))
    }
}

/// The instruction that an entry comes before.
pub fn start_of(entry: Entry) -> u32 {
    if let Entry::Loop(index) | Entry::Resume(index) = entry { index } else { PROLOGUE }
}

fn install(compiled: &'static Compiled, address: Option<usize>) {
    // SAFETY: the back end gives each graph this signature.
    let native = address.map(|address| unsafe { std::mem::transmute::<usize, NativeEntry>(address) });
    Hot::of(compiled.code).update(compiled.entry, |progress| {
        progress.running = native.zip(Some(compiled)).or(progress.running);
        progress.has_given_up = progress.running.is_none();
    });
    if let (Some(_), Entry::Resume(index)) = (native, compiled.entry) {
        compiled.code.resumptions[index as usize].native.set(native);
    }
    if let (Some(native), Entry::Call) = (native, compiled.entry) {
        let function = compiled.code.function;
        function.native_entry.set(native as *const ());
        function.is_native.set(true);
        function.countdown.set(1);
    }
}

impl Tier for Jit {
    fn threshold(&self) -> u32 {
        self.policy.threshold
    }

    unsafe fn enter(&self, engine: &mut Engine, frame: Frame, entry: Entry) -> Result<Departure, u32> {
        let code = Code::of(frame.function());
        let (start, visits) = match entry {
            Entry::Call | Entry::Resume(_) => (start_of(entry), self.policy.profiled_calls),
            Entry::Loop(head) => match self.run_loop(engine, frame, head) {
                Some(departure) => return Ok(departure),
                None => (head, self.policy.profiled_calls.div_ceil(8)),
            },
        };
        if !crate::build::is_supported(code, entry) {
            return Err(u32::MAX);
        }
        self.install_finished();
        let hot = Hot::of(code);
        if hot.update(entry, |_| ()).visits < visits {
            let departure = self.profile(engine, frame, start);
            hot.update(entry, |progress| progress.visits += 1);
            return Ok(departure);
        }
        if hot.update(entry, |_| ()).compilations == 0 {
            self.compile(engine, code, entry);
        }
        let progress = hot.update(entry, |_| ());
        Err(if progress.has_given_up {
            u32::MAX
        } else if progress.running.is_some() {
            1
        } else {
            PATIENCE
        })
    }
}
