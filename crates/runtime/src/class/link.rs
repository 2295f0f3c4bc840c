//! Declaring and linking classes.

use opline_bytecode::ClassId;

use crate::{Class, Engine, PhpResult, Unit};

impl Engine {
    /// Declares those top-level classes of a unit that PHP would bind while compiling it, and records them in
    /// `Unit::declared_classes`.
    pub fn hoist_classes(&mut self, _unit: &'static Unit) -> PhpResult<()> {
        Err(self.fatal("Class linking is not implemented"))
    }

    /// `DeclareClass`, and the first use of an anonymous class: returns what `Unit::declared_classes` holds for a hoisted
    /// or anonymous class, or else links the class, autoloading what it needs, and enters it in the class table.
    pub fn declare_class(&mut self, _unit: &'static Unit, _class: ClassId) -> PhpResult<&'static Class> {
        Err(self.fatal("Class linking is not implemented"))
    }

    /// Links class 0 of the unit and enters it in the table. Without handlers, it inherits its parent's.
    pub fn link_builtin_class(
        &mut self,
        _unit: &'static Unit,
        _handlers: Option<crate::Handlers>,
    ) -> PhpResult<&'static Class> {
        Err(self.fatal("Class linking is not implemented"))
    }
}
