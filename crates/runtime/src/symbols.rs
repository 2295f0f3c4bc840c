//! Variables by name: the globals, and the locals of a function that needs them so.
//!
//! A compiled variable stays in its frame. The table only points to it, for as long as that frame is attached.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;

use crate::{Array, Engine, Frame, FrameFlags, Key, NameMap, PhpResult, Str, Value};

struct Symbol {
    /// Where the value is now: in `own`, or in the innermost attached frame that names it.
    home: *mut Value,
    own: Option<Box<UnsafeCell<Value>>>,
}

/// Cells never move and are never removed: an unset variable is an undefined cell.
#[derive(Default)]
pub struct SymbolTable {
    symbols: NameMap<Symbol>,
}

impl SymbolTable {
    pub fn find(&self, name: &[u8]) -> Option<*mut Value> {
        self.symbols.get(name).map(|symbol| symbol.home)
    }

    /// The cell of a name, which is added as undefined if it is new.
    pub fn cell(&mut self, name: &Str) -> *mut Value {
        self.symbol(name).home
    }

    /// A number that stands for the name from now on, if the table has it.
    pub fn number_of(&self, name: &[u8]) -> Option<usize> {
        self.symbols.get_index_of(name)
    }

    #[inline]
    pub fn numbered_cell(&self, number: usize) -> *mut Value {
        self.symbols[number].home
    }

    fn symbol(&mut self, name: &Str) -> &mut Symbol {
        self.symbols.entry(name.clone()).or_insert_with(|| {
            let own = Box::new(UnsafeCell::new(Value::UNDEFINED));
            Symbol { home: own.get(), own: Some(own) }
        })
    }

    /// A copy of a defined variable, which may be a reference.
    pub fn get(&self, name: &[u8]) -> Option<Value> {
        // SAFETY: a home is valid while it is in the table, and is never lent.
        self.find(name).map(|cell| unsafe { (*cell).clone() }).filter(|value| !value.is_undefined())
    }

    /// Overwrites a variable, replacing any reference that it is.
    pub fn replace(&mut self, name: &Str, value: Value) -> Value {
        // SAFETY: a home is valid while it is in the table, and is never lent.
        unsafe { (*self.cell(name)).replace(value) }
    }

    pub fn make_reference(&mut self, name: &Str) -> crate::Reference {
        // SAFETY: a home is valid while it is in the table, and is never lent.
        unsafe { (*self.cell(name)).make_reference().clone() }
    }

    /// Reports the variables that are in no frame.
    pub(crate) fn edges(&self, edges: &mut crate::Edges<'_>) {
        // SAFETY: nothing runs during a collection.
        self.symbols
            .values()
            .filter_map(|symbol| symbol.own.as_ref())
            .for_each(|own| edges.value(unsafe { &*own.get() }));
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &Str> {
        self.symbols.keys()
    }

    pub fn to_array(&self) -> Array {
        let mut variables = Array::new();
        for (name, symbol) in &self.symbols {
            // SAFETY: a home is valid while it is in the table.
            let value = unsafe { &*symbol.home };
            if !value.is_undefined() {
                variables.set(Key::normalized(name), value.copy_element());
            }
        }
        variables
    }

    /// Moves the variables that a script names into its frame, and returns where they were.
    ///
    /// # Safety
    /// The frame's variables are undefined, and it is detached before it ends.
    pub unsafe fn attach(&mut self, frame: Frame, names: &[Str]) -> Vec<*mut Value> {
        let homes = names.iter().enumerate().map(|(index, name)| {
            let cell = frame.cell(index as u32);
            let previous = std::mem::replace(&mut self.symbol(name).home, cell);
            // SAFETY: both cells are valid.
            unsafe { cell.write((*previous).take()) };
            previous
        });
        homes.collect()
    }

    /// # Safety
    /// `homes` came from attaching this frame, and every frame that was attached later has been detached.
    pub unsafe fn detach(&mut self, frame: Frame, names: &[Str], homes: &[*mut Value]) {
        for (index, (name, &home)) in names.iter().zip(homes).enumerate() {
            self.symbol(name).home = home;
            // SAFETY: the earlier home is in this table or in a frame that is still running.
            unsafe { (*home).replace((*frame.cell(index as u32)).take()) };
        }
    }
}

impl Drop for SymbolTable {
    fn drop(&mut self) {
        self.symbols.values_mut().for_each(|symbol| symbol.own = None);
    }
}

impl Engine {
    /// The table behind a PHP frame's variables, built on first use.
    pub fn symbols_of(&mut self, frame: Frame) -> &mut SymbolTable {
        let extra = frame.ensure_extra();
        // SAFETY: the frame is alive, the table that a script shares outlives it, and `&mut self` rules out other loans.
        unsafe {
            if frame.has(FrameFlags::SCRIPT) {
                return (*extra).shared_symbols.as_mut().unwrap_or(&mut self.globals);
            }
            (*extra).symbols.get_or_insert_with(|| {
                let names = frame.function().body().map_or(&[][..], |body| &body.variables);
                let symbol = |(name, index): (&Str, u32)| (name.clone(), Symbol { home: frame.cell(index), own: None });
                SymbolTable { symbols: names.iter().zip(0..).map(symbol).collect() }
            })
        }
    }

    /// The variables of the PHP code that called the running built-in, as `compact` and `extract` see them.
    pub fn caller_symbols(&mut self) -> PhpResult<&mut SymbolTable> {
        self.forbid_dynamic_call()?;
        Ok(match self.user_frame() {
            Some(frame) => self.symbols_of(frame),
            None => &mut self.globals,
        })
    }

    /// The cell of `$_SERVER` or another superglobal, filled by its extension on first use.
    pub fn superglobal(&mut self, name: &Str) -> *mut Value {
        if self.globals.find(name).is_none()
            && let Some(value) = self.extensions.iter().find_map(|extension| extension.superglobal?(self, name))
        {
            self.globals.replace(name, value);
        }
        self.globals.cell(name)
    }
}
