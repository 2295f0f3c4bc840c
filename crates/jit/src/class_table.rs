//! What a name means for each of many classes. Native code probes a table, and asks again only on a miss.

use std::cell::{Cell, RefCell};
use std::ptr::from_ref;

use foldhash::HashMap;
use opline_bytecode::ClassRef;
use opline_heap::Value;
use opline_runtime::{Class, Engine, Function, Str};
use opline_vm::tier::{self, Use};

use crate::routines::is_plain_callee;

pub const INDEX_BITS: u32 = 7;
pub const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

type Scope = Option<&'static Class>;

/// The answer is zero where native code cannot do it alone.
#[derive(Clone, Copy)]
pub enum Question {
    /// A bool's tag.
    Instance(&'static Class),
    /// The offset of a slot to read.
    Property(&'static Str, Scope),
    /// These two give a cell to read.
    Static(&'static Str, Scope),
    Constant(&'static Str, Scope),
    /// These two give the function, for a call with so many arguments.
    Method(&'static Str, Scope, u32),
    StaticMethod(&'static Str, &'static Function, u32),
}

impl Question {
    fn key(self) -> [usize; 4] {
        let address = |scope: Scope| scope.map_or(0, |class| from_ref(class) as usize);
        match self {
            Self::Instance(class) => [0, 0, address(Some(class)), 0],
            Self::Property(name, scope) => [1, name.address(), address(scope), 0],
            Self::Static(name, scope) => [5, name.address(), address(scope), 0],
            Self::Constant(name, scope) => [2, name.address(), address(scope), 0],
            Self::Method(name, scope, arguments) => [3, name.address(), address(scope), arguments as usize],
            Self::StaticMethod(name, caller, arguments) => {
                [4, name.address(), from_ref(caller) as usize, arguments as usize]
            }
        }
    }

    fn answer(self, class: &'static Class) -> Option<usize> {
        let callable = |function, arguments| is_plain_callee(function, arguments).then(|| from_ref(function) as usize);
        match self {
            Self::Instance(other) => Some(Value::from(class.is_a(other)).tag() as usize),
            Self::Property(name, scope) => {
                tier::plain_property(class, name, scope, Use::Read).map(tier::property_offset)
            }
            Self::Constant(name, scope) => {
                tier::plain_class_constant(class, name, scope).map(|cell| cell.as_ptr() as usize)
            }
            Self::Static(name, scope) => tier::plain_static_property(class, name, scope, false)
                .map(|property| property.static_value.as_ptr() as usize),
            Self::Method(name, scope, arguments) => callable(tier::plain_method(class, name, scope)?, arguments),
            Self::StaticMethod(name, caller, arguments) => {
                let method = tier::plain_static_method(class, ClassRef::Static, name, caller)?;
                callable(Some(method).filter(|method| method.is_static())?, arguments)
            }
        }
    }
}

#[repr(C)]
pub struct ClassTable {
    /// A class and its answer.
    entries: [Cell<[usize; 2]>; 1 << INDEX_BITS],
    /// Classes that share an entry take turns in it.
    answers: RefCell<HashMap<usize, usize>>,
    question: Question,
}

impl ClassTable {
    pub extern "C" fn miss(&self, class: &'static Class) -> usize {
        let key = from_ref(class) as usize;
        let Some(answer) = self.answers.borrow().get(&key).copied().or_else(|| self.question.answer(class)) else {
            return 0;
        };
        self.answers.borrow_mut().insert(key, answer);
        self.entries[((key as u64).wrapping_mul(MULTIPLIER) >> (64 - INDEX_BITS)) as usize].set([key, answer]);
        answer
    }
}

#[derive(Default)]
pub struct ClassTables(RefCell<HashMap<[usize; 4], Box<ClassTable>>>);

impl ClassTables {
    /// The table stays where it is for as long as this lasts.
    pub fn table(&self, question: Question) -> *const ClassTable {
        let new = || {
            Box::new(ClassTable { entries: [const { Cell::new([0; 2]) }; _], answers: RefCell::default(), question })
        };
        &raw const **self.0.borrow_mut().entry(question.key()).or_insert_with(new)
    }
}

/// A class that `instanceof` names, and that was not declared when its code was compiled.
pub struct LateClass {
    name: &'static Str,
    found: Cell<Option<&'static Class>>,
    /// How many classes there were when it was last looked for.
    looked_among: Cell<usize>,
}

impl LateClass {
    pub fn new(name: &'static Str) -> Self {
        Self { name, found: Cell::new(None), looked_among: Cell::new(0) }
    }

    pub extern "C" fn has_instance(&self, engine: &mut Engine, class: &Class) -> u64 {
        let count = engine.classes.by_name.len();
        if self.found.get().is_none() && self.looked_among.replace(count) != count {
            self.found.set(engine.declared_class(self.name));
        }
        self.found.get().is_some_and(|found| class.is_a(found)).into()
    }
}
