//! Properties, static properties and constants.

use opline_bytecode::{Base, ClassRef, Name, Operand};
use opline_heap::Vacancy;
use opline_runtime::{Class, Property, Str, ValueCell};
use opline_vm::tier::{self, Use};

use super::Builder;
use super::classes::CalledClass;
use super::emit::{ELEMENTS, IMMUTABLE, PROPERTIES, STATICS, property_region};
use super::operands::{Memory, guess};
use super::state::{Hold, Val};
use crate::class_table::Question;
use crate::feedback::{Forms, Seen, Subject};
use crate::ir::{Arithmetic, V};
use crate::routines;
use crate::types::Types;

impl Builder<'_> {
    /// A property's slot, where all objects that are likely here have it in the same place.
    pub(super) fn find_property(
        &mut self,
        object: Val,
        seen: Seen,
        name: &Str,
        purpose: Use,
    ) -> Option<(Memory, &'static Property)> {
        let scope = self.function().scope;
        let lookup = |class: &'static Class| tier::plain_property(class, name, scope, purpose);
        // A subclass keeps the slot, and leaves it vacant if it adds hooks. One that is built in may do anything.
        let inherited = |class: &'static Class| lookup(class).filter(|_| !class.is_builtin() || object.kind.is_exact);
        let (object, property) = match object.kind.class.and_then(inherited) {
            Some(property) => (object, property),
            None if object.kind.is_exact => return None,
            None if seen.only_class().is_some() && !self.is_wary() => {
                let class = seen.only_class()?;
                let property = lookup(class)?;
                (self.require_class(object, class)?, property)
            }
            None => {
                let root = lookup(seen.classes().next()?)?.root;
                let property = inherited(root).filter(|_| seen.classes().all(|class| class.is_a(root)))?;
                (!self.is_wary() || purpose != Use::Read).then_some(())?;
                (self.require_instance(object, root, seen), property)
            }
        };
        let offset = tier::property_offset(property);
        Some((Memory { base: object.payload, offset, regions: property_region(offset) }, property))
    }

    pub(super) fn fetch_property(&mut self, object: Operand, name: Operand, quiet: bool) -> Option<Val> {
        let value = if quiet && object != Operand::This { self.read_quietly(object)? } else { self.read_any(object)? };
        self.read_property(value, self.seen_operand(object), name, 1, quiet)
    }

    pub(super) fn read_property(
        &mut self,
        object: Val,
        seen: Seen,
        name: Operand,
        step: usize,
        quiet: bool,
    ) -> Option<Val> {
        let mut found = self.seen(Subject::Step(step));
        (!found.types.is_empty() && !found.forms.contains(Forms::MAGIC)).then_some(())?;
        let is_regular = guess(object.types(), seen) == Types::OBJECT && !found.forms.contains(Forms::IRREGULAR);
        let Some(name) = self.literal_name(name).filter(|_| is_regular) else {
            let (name, scope) = (self.read(name, Types::STRING)?, self.function().scope);
            let scope = self.address(scope.map_or(std::ptr::null(), std::ptr::from_ref));
            let arguments = [self.engine_address(), self.word(object), object.tag, name.payload, scope];
            let base = self.call(routines::find_property as *const (), &arguments);
            self.guard(base);
            return self.fetch_stored(
                Memory { base, offset: 0, regions: PROPERTIES | ELEMENTS },
                found,
                Types::VALUE.into(),
                quiet,
            );
        };
        let object = self.narrow(object, Types::OBJECT)?;
        let (cell, declared) = match self.find_property(object, seen, name, Use::Read) {
            Some((cell, property)) => (cell, self.declared_kind(property.hint.as_ref())),
            None => {
                let (scope, class) = (self.function().scope, self.class_of(object));
                seen.classes()
                    .all(|class| tier::plain_property(class, name, scope, Use::Read).is_some())
                    .then_some(())?;
                let offset = self.require_answer(Question::Property(name, scope), class);
                let base = self.arithmetic(Arithmetic::Add, object.payload, offset);
                (Memory { base, offset: 0, regions: PROPERTIES }, Types::VALUE.into())
            }
        };
        if !quiet || !found.types.contains(Types::UNDEFINED) {
            return self.fetch_stored(cell, found, declared, false);
        }
        self.require_defined_or_new(cell);
        found.types |= Types::NULL;
        self.fetch_stored(cell, found, declared, true)
    }

    /// Any other vacant slot may have to do with magic methods, hooks or a lazy object.
    pub(super) fn require_defined_or_new(&mut self, cell: Memory) {
        let (tag, is_new) = (self.tag_at(cell), self.has_never_initialised_note(cell));
        let is_defined = self.has_types(tag, Types::all(), Types::UNDEFINED.complement());
        let is_plain = self.either(is_defined, is_new);
        self.guard(is_plain);
    }

    fn has_never_initialised_note(&mut self, cell: Memory) -> V {
        let note = self.payload_at(cell, Types::all());
        self.equals(note, Vacancy::NeverInitialised as i64)
    }

    pub(super) fn static_property(
        &mut self,
        class: ClassRef,
        name: Operand,
        writes: bool,
    ) -> Option<(Memory, &'static Property)> {
        let name = self.literal_name(name)?;
        let CalledClass::Known(class) = self.written_class(class)? else { return None };
        let property = tier::plain_static_property(class, name, self.function().scope, writes)?;
        Some((Memory { base: self.address(property.static_value.as_ptr()), offset: 0, regions: STATICS }, property))
    }

    pub(super) fn seen_base(&self, base: Base) -> Seen {
        Self::base_operand(base).map_or_else(|| self.seen(Subject::Static), |operand| self.seen_operand(operand))
    }

    pub(super) fn base_operand(base: Base) -> Option<Operand> {
        match base {
            Base::Cv(variable) => Some(Operand::Cv(variable)),
            Base::Tmp(temporary) => Some(Operand::Tmp(temporary)),
            Base::This => Some(Operand::This),
            _ => None,
        }
    }

    pub(super) fn read_base(&mut self, base: Base, quiet: bool) -> Option<Val> {
        if let Some(cell) = self.global(base) {
            return self.fetch_stored(cell, self.seen(Subject::Static), Types::VALUE.into(), quiet);
        }
        let Base::Static { class, name } = base else {
            let operand = Self::base_operand(base)?;
            return if quiet { self.read_quietly(operand) } else { self.read_any(operand) };
        };
        if let (ClassRef::Static, None) = (class, self.seen(Subject::Receiver).only_class())
            && let CalledClass::Computed(class) = self.called_class()?
        {
            let base = self.require_answer(Question::Static(self.literal_name(name)?, self.function().scope), class);
            return self.fetch_stored(
                Memory { base, offset: 0, regions: STATICS },
                self.seen(Subject::Static),
                Types::VALUE.into(),
                quiet,
            );
        }
        let (cell, property) = self.static_property(class, name, false)?;
        let declared = self.declared_kind(property.hint.as_ref());
        self.fetch_stored(cell, self.seen(Subject::Static), declared, quiet)
    }

    fn constant_in(&mut self, cell: &'static ValueCell) -> Val {
        // SAFETY: a constant's cell never changes once it is defined.
        self.constant(unsafe { &*cell.as_ptr() })
    }

    pub(super) fn global_constant(&mut self, name: Name, fallback: bool) -> Option<Val> {
        let name = self.code().body.literals[name.0 as usize].as_string()?;
        tier::plain_constant(self.engine, name, fallback).map(|cell| self.constant_in(cell))
    }

    pub(super) fn class_constant(&mut self, class: ClassRef, name: Operand) -> Option<Val> {
        let (name, scope) = (self.literal_name(name)?, self.function().scope);
        match self.written_class(class)? {
            CalledClass::Known(class) => {
                tier::plain_class_constant(class, name, scope).map(|cell| self.constant_in(cell))
            }
            CalledClass::Computed(class) => {
                let base = self.require_answer(Question::Constant(name, scope), class);
                let value = self.contents_at(Memory { base, offset: 0, regions: IMMUTABLE }, Types::VALUE)?;
                Some(Val { hold: Hold::Lasting, ..value })
            }
        }
    }
}
