//! Inheriting and overriding class constants.

use std::cell::Cell;

use opline_bytecode::ClassConstantDecl;

use super::obligations::Obligation;
use super::{Linker, access_level_message, strictness};
use crate::{Class, ClassConstant, Modifiers, PhpResult, TypeHint, Unit, ValueCell, text};

impl Linker<'_> {
    pub(super) fn add_own_constants(&mut self) {
        let class = self.class;
        class.declared.constants.iter().for_each(|declared| self.add_constant(class.unit, declared));
    }

    pub(super) fn add_constant(&mut self, unit: &'static Unit, declared: &'static ClassConstantDecl) {
        let name = self.engine.intern(&declared.name);
        let constant = self.engine.keep(ClassConstant {
            name: name.clone(),
            class: self.class,
            modifiers: declared.modifiers,
            hint: declared.declared_type.as_ref().map(|declared| TypeHint::new(declared, Some(self.class))),
            unit,
            declared,
            value: ValueCell::default(),
            is_evaluating: Cell::new(false),
        });
        self.members.constants.insert(name, constant);
    }

    pub(super) fn inherit_constants(&mut self, parent: &'static Class) -> PhpResult<()> {
        let mut inherited =
            parent.constants.values().filter(|constant| !constant.modifiers.contains(Modifiers::PRIVATE));
        inherited.try_for_each(|constant| self.inherit_constant(constant))
    }

    pub(super) fn inherit_interface_constants(&mut self, interface: &'static Class) -> PhpResult<()> {
        interface.constants.values().try_for_each(|constant| self.inherit_constant(constant))
    }

    fn inherit_constant(&mut self, model: &'static ClassConstant) -> PhpResult<()> {
        let (class, name) = (self.class, &model.name);
        let constant = *self.members.constants.entry(name.clone()).or_insert(model);
        let message = if constant.class.is(model.class) {
            return Ok(());
        } else if model.modifiers.contains(Modifiers::FINAL) {
            text![constant.class, "::", name, " cannot override final constant ", model.class, "::", name]
        } else if !constant.class.is(class) {
            let both = text![constant.class, "::", name, " and ", model.class, "::", name];
            text![self.title(), " inherits both ", both, ", which is ambiguous"]
        } else if strictness(constant.modifiers) > strictness(model.modifiers) {
            access_level_message(&text![class, "::", name], model.modifiers, model.class)
        } else {
            return self.require(Obligation::Constant { constant, model });
        };
        Err(self.fail(message))
    }
}
