//! The VM's own state in an engine.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use opline_bytecode::{FunctionDecl, FunctionId, Outline};
use opline_runtime::builtin::{BuiltinFn, Extension};
use opline_runtime::{Bodies, Class, Engine, Executor, Frame, Function, Value};

use crate::code::Pc;
use crate::tier::Tier;

const SITE_CACHE_ENTRIES: usize = 4096;

/// A tool that sees every instruction. Code is lowered with ops for it only when there is one.
pub trait Observer {
    /// It must not run PHP code.
    fn before(&self, engine: &mut Engine, frame: Frame, index: u32);
}

/// Call it before any PHP code runs, and install no native tier.
pub fn observe(engine: &mut Engine, observer: Rc<dyn Observer>) {
    engine.keeps_listings = true;
    let _ = Machine::of(engine).observer.set(observer);
}

pub(crate) struct Machine {
    /// What is called by `new` for a class without a constructor.
    pub no_constructor: &'static Function,
    pub tier: OnceCell<Box<dyn Tier>>,
    pub observer: OnceCell<Rc<dyn Observer>>,
    pub generator_class: Cell<Option<&'static Class>>,
    /// The second level of every inline cache: an op, a class, and what the op found in that class.
    site_cache: Box<[Cell<[usize; 3]>]>,
}

impl Machine {
    #[inline(always)]
    pub fn of(engine: &Engine) -> &'static Self {
        // SAFETY: `new_engine` is what installs this VM, and it sets the state, which the engine's arena keeps.
        unsafe { &*engine.executor_state.cast() }
    }

    /// What `site` means for `class`. `find` is asked only if that is not remembered.
    #[inline(always)]
    pub fn remembered<T>(
        &self,
        site: Pc,
        class: &Class,
        find: impl FnOnce() -> Option<&'static T>,
    ) -> Option<&'static T> {
        let key = [site.address(), std::ptr::from_ref(class) as usize];
        let hash =
            (key[0] ^ key[1] << 7).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - SITE_CACHE_ENTRIES.ilog2());
        let entry = &self.site_cache[hash];
        let [known_site, known_class, found] = entry.get();
        if [known_site, known_class] == key {
            // SAFETY: an op always looks for the same kind of thing, which lives as long as the engine.
            return Some(unsafe { &*(found as *const T) });
        }
        find().inspect(|&found| entry.set([key[0], key[1], std::ptr::from_ref(found) as usize]))
    }
}

/// An engine that runs PHP code in this VM.
///
/// # Safety
/// As for [`Engine::new`].
pub unsafe fn new_engine(extensions: &'static [&'static Extension]) -> Box<Engine> {
    static NOTHING: [Option<BuiltinFn>; 1] = [Some(|_, _| Ok(Value::NULL))];
    let executor = Executor {
        prepare: crate::lower::prepare,
        run: crate::dispatch::run,
        include: crate::load::include_if_found,
        destruct_apart: crate::fiber::destruct_apart,
        inspect,
    };
    let mut engine = Engine::new(executor, extensions);
    let outline = Outline { functions: vec![FunctionDecl::default()], ..Outline::default() };
    let unit = engine.new_unit("".into(), outline, Bodies::Builtin { extension: "Core", functions: &NOTHING });
    let no_constructor = engine.keep(Function::new(unit, FunctionId(0), "__construct".into(), None));
    // SAFETY: zeroes are empty entries. Asking for them so leaves the pages untouched until they are used.
    let site_cache = Box::new_zeroed_slice(SITE_CACHE_ENTRIES).assume_init();
    let machine = engine.keep(Machine {
        no_constructor,
        tier: OnceCell::new(),
        observer: OnceCell::new(),
        generator_class: Cell::new(None),
        site_cache,
    });
    engine.executor_state = std::ptr::from_ref(machine).cast();
    engine
}

fn inspect(engine: &mut Engine, coroutine: &opline_runtime::Object) -> opline_runtime::Activity {
    if crate::generator::is_generator(engine, coroutine) {
        // SAFETY: it is a generator.
        unsafe { crate::generator::Generator::of(coroutine) }.activity()
    } else {
        crate::fiber::activity(engine, coroutine)
    }
}
