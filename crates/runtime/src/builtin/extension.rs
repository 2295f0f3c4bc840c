//! What an extension declares. Nothing is registered at start-up: each name is looked up when it is first used.

use crate::{Class, Constant, Engine, Function, PhpResult, Setting, Str, Value};

pub struct Extension {
    pub settings: &'static [Setting],
    /// The first value of a superglobal, named without `$`, if this extension provides it.
    pub superglobal: Option<fn(&mut Engine, &Str) -> Option<Value>>,
    /// Runs when the program has ended.
    pub shut_down: Option<fn(&mut Engine)>,
}

impl Engine {
    /// Loads a built-in function by its lower-case name, and enters it in the function table.
    pub(crate) fn load_builtin_function(&mut self, _name: &[u8]) -> Option<&'static Function> {
        None
    }

    /// Links a built-in class by its lower-case name, and enters it in the class table.
    pub(crate) fn load_builtin_class(&mut self, _name: &[u8]) -> Option<&'static Class> {
        None
    }

    /// Evaluates a built-in constant, by its name with the namespace in lower case.
    pub(crate) fn load_builtin_constant(&mut self, _name: &[u8]) -> PhpResult<Option<Constant>> {
        Ok(None)
    }
}
