//! A compiled file as one engine has loaded it.

#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use opline_bytecode::file::{EntryId, Image};
use opline_bytecode::verify::{self, Flow};
use opline_bytecode::{Body, FunctionId, Literal, LiteralKey, Outline};

use crate::builtin::BuiltinFn;
use crate::{Array, Class, Engine, Function, Key, PhpResult, Str, Thrown, Unwinding, Value};

/// Where a unit's functions come from.
pub enum Bodies {
    /// Each is taken when it is loaded.
    Compiled(RefCell<Vec<Body>>),
    Stored(Rc<Image>, EntryId),
    /// By function id; `None` for an abstract method.
    Builtin {
        extension: &'static str,
        functions: &'static [Option<BuiltinFn>],
    },
}

pub struct Unit {
    /// Empty for built-ins.
    pub path: Str,
    pub outline: Outline,
    pub bodies: Bodies,
    /// By class id: what was hoisted, and anonymous classes once declared.
    pub declared_classes: Box<[Cell<Option<&'static Class>>]>,
    loaded: Box<[OnceCell<Box<LoadedBody>>]>,
    /// A closure's code is specialised for its scope, so each scope has its own function.
    pub(crate) closures: RefCell<HashMap<(FunctionId, usize), &'static Function>>,
}

/// A verified body, with its names and literals as values.
pub struct LoadedBody {
    /// Its `variables` and `literals` have moved to the fields here, unless the engine keeps listings.
    pub stored: Body,
    pub flow: Flow,
    pub variables: Box<[Str]>,
    pub literals: Box<[Value]>,
}

impl Unit {
    /// The extension that declares this unit, if it is built in.
    pub fn extension(&self) -> Option<&'static str> {
        if let Bodies::Builtin { extension, .. } = self.bodies { Some(extension) } else { None }
    }

    pub fn loaded_body(&self, function: FunctionId) -> Option<&LoadedBody> {
        self.loaded.get(function.0 as usize)?.get().map(|body| &**body)
    }
}

impl Engine {
    /// The outline must have been verified.
    pub fn new_unit(&mut self, path: Str, outline: Outline, bodies: Bodies) -> &'static Unit {
        let declared_classes = outline.classes.iter().map(|_| Cell::new(None)).collect();
        let loaded = outline.functions.iter().map(|_| OnceCell::new()).collect();
        self.keep(Unit { path, outline, bodies, declared_classes, loaded, closures: RefCell::default() })
    }

    /// Reads and verifies a function's body, the first time that it is needed.
    pub fn load_body(&mut self, unit: &'static Unit, function: FunctionId) -> PhpResult<&'static LoadedBody> {
        if let Some(body) = unit.loaded_body(function) {
            return Ok(body);
        }
        let mut stored = match &unit.bodies {
            Bodies::Compiled(bodies) => std::mem::take(&mut bodies.borrow_mut()[function.0 as usize]),
            Bodies::Stored(image, entry) => image.body(*entry, function).map_err(|error| self.damaged(&error))?,
            Bodies::Builtin { .. } => Body::default(),
        };
        let flow = verify::body(&unit.outline, function, &stored).map_err(|error| self.damaged(&error))?;
        let variables = stored.variables.iter().map(|name| self.intern(name)).collect();
        let literals = stored.literals.iter().map(|literal| self.literal(literal)).collect();
        if !self.keeps_listings {
            (stored.variables, stored.literals) = Default::default();
        }
        if self.errors.rich_display.is_none() {
            stored.spans = Vec::new();
        }
        Ok(unit.loaded[function.0 as usize].get_or_init(|| Box::new(LoadedBody { stored, flow, variables, literals })))
    }

    /// Ends the program because its bytecode cannot be trusted.
    #[cold]
    pub fn damaged(&mut self, reason: &dyn std::fmt::Display) -> Thrown {
        self.flush_output();
        let file = self.mount.as_ref().map_or("bytecode".into(), |mount| mount.file_name.escape_debug().to_string());
        eprintln!("{file}: {reason}");
        self.exit_status = 2;
        self.shutdown_functions.clear();
        self.abandon_destructors();
        self.unwinding = Some(Unwinding::Fatal);
        Thrown
    }

    /// A literal as a value that needs no counting, and lasts as long as the engine.
    pub fn literal(&mut self, literal: &Literal) -> Value {
        let array = match literal {
            Literal::Null => return Value::NULL,
            Literal::Bool(flag) => return (*flag).into(),
            Literal::Int(int) => return (*int).into(),
            Literal::Float(bits) => return f64::from_bits(*bits).into(),
            // SAFETY: the table of interned strings keeps it for as long as the engine lives.
            Literal::String(text) => return unsafe { Value::from(self.intern(text)).as_literal() },
            Literal::List(items) => items.iter().map(|item| self.literal(item)).collect(),
            Literal::Map(entries) => {
                let mut map = Array::with_capacity(entries.len());
                for (key, item) in entries {
                    let item = self.literal(item);
                    match key {
                        LiteralKey::Int(int) => map.set(*int, item),
                        LiteralKey::String(text) => map.set(Key::String(&self.intern(text)), item),
                    }
                }
                map
            }
        };
        let owner = Value::from(array);
        // SAFETY: the array holds only literals, and the engine keeps it.
        let uncounted = unsafe { owner.as_literal() };
        self.literals.push(owner);
        uncounted
    }
}
