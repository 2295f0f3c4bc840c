//! When a class is linked, what is loaded for it, and when it enters the class table.

use std::cell::{OnceCell, RefCell};

use opline_bytecode::{ClassDecl, ClassId};

use super::hierarchy::declares_to_string;
use super::obligations::Obligation;
use super::{Deprecation, Linker, Relatives, anonymous_name};
use crate::class::Members;
use crate::{Class, ClassKind, Context, Engine, Handlers, Level, NameMap, PhpResult, Str, Thrown, Unit};
use crate::{text, with_lowercase};

#[derive(Default)]
pub(crate) struct LinkState {
    /// Classes that have taken their lower-case name but cannot be used yet.
    pub(crate) unfinished: NameMap<Unfinished>,
    /// Classes that some obligation needs.
    pub(super) wanted: NameMap<()>,
    pub(super) enum_members: Option<&'static Unit>,
    interface_count: u32,
    anonymous_count: u32,
}

pub(crate) struct Unfinished {
    pub(super) unit: &'static Unit,
    pub(super) declared: &'static ClassDecl,
    /// Once only obligations remain. From then on it can be extended.
    pub(super) class: Option<&'static Class>,
    pub(super) obligations: Vec<Obligation>,
    /// A check has relied on its ancestry, so its declaration can no longer be taken back.
    pub(super) is_relied_on: bool,
}

struct Built {
    class: &'static Class,
    obligations: Vec<Obligation>,
    deprecations: Vec<Deprecation>,
}

impl Engine {
    /// Declares those top-level classes of a unit that PHP would bind while compiling it, and records them in
    /// `Unit::declared_classes`.
    pub fn hoist_classes(&mut self, unit: &'static Unit) -> PhpResult<()> {
        for (declared, hoisted) in unit.outline.classes.iter().zip(&unit.declared_classes) {
            let has_interfaces = !declared.interfaces.is_empty() || declared.kind == ClassKind::Enum;
            if !declared.top_level
                || has_interfaces
                || !declared.traits.is_empty()
                || declares_to_string(unit, declared)
            {
                continue;
            }
            let parent = declared.parent.as_ref().and_then(|name| self.declared_class(name));
            let name = self.intern(&declared.name);
            let key = name.to_lowercase();
            if parent.is_none() && declared.parent.is_some() || self.is_class_name_taken(&key) {
                continue;
            }
            let built =
                self.build_class(unit, declared, name, Relatives { parent, ..Relatives::default() }, None, true)?;
            if built.obligations.is_empty() {
                self.classes.by_name.insert(key, built.class);
                hoisted.set(Some(built.class));
                self.raise_deprecations(built.deprecations)?;
            }
        }
        Ok(())
    }

    /// `DeclareClass`, and the first use of an anonymous class: returns what `Unit::declared_classes` holds for a hoisted
    /// or anonymous class, or else links the class, autoloading what it needs, and enters it in the class table.
    pub fn declare_class(&mut self, unit: &'static Unit, id: ClassId) -> PhpResult<&'static Class> {
        let (declared, known) = (&unit.outline.classes[id.0 as usize], &unit.declared_classes[id.0 as usize]);
        if let Some(class) = known.get() {
            return Ok(class);
        }
        let name = if declared.name.is_empty() {
            self.classes.links.anonymous_count += 1;
            anonymous_name(unit, declared, self.classes.links.anonymous_count - 1)
        } else {
            self.intern(&declared.name)
        };
        let key = name.to_lowercase();
        if self.is_class_name_taken(&key) {
            let message = self.redeclaration_message(&key);
            return Err(self.fatal_at(Level::COMPILE_ERROR, &message, &unit.path, declared.start_line));
        }
        let unfinished = Unfinished { unit, declared, class: None, obligations: Vec::new(), is_relied_on: false };
        self.classes.links.unfinished.insert(key.clone(), unfinished);
        let linked = self.link_unfinished(unit, declared, name, &key);
        self.classes.links.unfinished.swap_remove(&key);
        known.set(linked.ok().filter(|_| declared.name.is_empty()));
        linked
    }

    /// Links the only class of a built-in unit and enters it in the class table. Without handlers, it has its parent's.
    pub fn link_builtin_class(&mut self, unit: &'static Unit, handlers: Option<Handlers>) -> PhpResult<&'static Class> {
        let declared = &unit.outline.classes[0];
        let name = self.intern(&declared.name);
        let relatives = self.load_relatives(unit, declared, &name)?;
        let class = self.build_class(unit, declared, name, relatives, handlers, false)?.class;
        self.classes.by_name.insert(class.name.to_lowercase(), class);
        Ok(class)
    }

    pub fn is_class_name_taken(&mut self, lower_name: &[u8]) -> bool {
        self.declared_class(lower_name).is_some() || self.classes.links.unfinished.contains_key(lower_name)
    }

    /// The complaint about a name that is taken.
    fn redeclaration_message(&self, lower_name: &[u8]) -> Vec<u8> {
        let finished = self.classes.by_name.get(lower_name).map(|class| (class.unit, class.declared));
        let unfinished = || self.classes.links.unfinished.get(lower_name).map(|class| (class.unit, class.declared));
        finished
            .or_else(unfinished)
            .map(|(unit, declared)| redeclaration(unit, declared, &declared.name))
            .unwrap_or_default()
    }

    /// The complaint about an alias of `class` whose name is taken.
    pub fn taken_alias_message(class: &Class, alias: &[u8]) -> Vec<u8> {
        redeclaration(class.unit, class.declared, alias)
    }

    fn link_unfinished(
        &mut self,
        unit: &'static Unit,
        declared: &'static ClassDecl,
        name: Str,
        key: &Str,
    ) -> PhpResult<&'static Class> {
        let relatives = match self.load_relatives(unit, declared, &name) {
            Err(_) if self.classes.links.unfinished[key].is_relied_on => {
                return Err(self.fail_with_exception(&text![
                    "During inheritance of ",
                    name,
                    " with variance dependencies"
                ]));
            }
            relatives => relatives?,
        };
        let Built { class, obligations, deprecations } =
            self.build_class(unit, declared, name, relatives, None, false)?;
        let unfinished = &mut self.classes.links.unfinished[key];
        (unfinished.class, unfinished.obligations) = (Some(class), obligations);
        self.raise_deprecations(deprecations)?;
        self.load_wanted_classes(class)?;
        self.finish_class(class).map(|()| class)
    }

    fn load_relatives(&mut self, unit: &'static Unit, declared: &ClassDecl, name: &Str) -> PhpResult<Relatives> {
        let parent = declared.parent.as_ref().map(|parent| self.load_ancestor("Class", parent)).transpose()?;
        let mut relatives = Relatives { parent, ..Relatives::default() };
        for trait_name in &declared.traits {
            let Some(used) = self.find_class(trait_name)? else {
                return Err(self.error(text!["Trait \"", trait_name, "\" not found"]));
            };
            let user = name.split(|&byte| byte == 0).next().unwrap_or_default();
            if used.kind != ClassKind::Trait {
                return Err(self.error(text![user, " cannot use ", used, " - it is not a trait"]));
            }
            if used.declared.annotations.has_attribute("Deprecated") && unit.extension().is_none() {
                let subject = text!["Trait ", used, " used by ", user];
                self.report_deprecated(&subject, &used.declared.annotations, Context::new(used.unit, Some(used)))?;
            }
            if !relatives.traits.iter().any(|earlier| earlier.is(used)) {
                relatives.traits.push(used);
            }
        }
        for interface in &declared.interfaces {
            relatives.interfaces.push(self.load_ancestor("Interface", interface)?);
        }
        Ok(relatives)
    }

    fn load_ancestor(&mut self, noun: &str, name: &[u8]) -> PhpResult<&'static Class> {
        let nearly_linked = with_lowercase(name, |lower| self.classes.links.unfinished.get(lower)?.class);
        let found = if nearly_linked.is_some() { nearly_linked } else { self.find_class(name)? };
        found.ok_or_else(|| self.error(text![noun, " \"", name, "\" not found"]))
    }

    fn build_class(
        &mut self,
        unit: &'static Unit,
        declared: &'static ClassDecl,
        name: Str,
        mut relatives: Relatives,
        handlers: Option<Handlers>,
        is_hoisting: bool,
    ) -> PhpResult<Built> {
        let interfaces = self.all_interfaces(unit, declared, &name, &mut relatives)?;
        let mut interface_bits = Vec::new();
        for number in interfaces.iter().filter_map(|interface| interface.interface_number) {
            interface_bits.resize(interface_bits.len().max(number as usize / 64 + 1), 0);
            interface_bits[number as usize / 64] |= 1 << (number % 64);
        }
        let interface_number = (declared.kind == ClassKind::Interface).then_some(self.classes.links.interface_count);
        self.classes.links.interface_count += u32::from(interface_number.is_some());
        let parent = relatives.parent;
        let default_handlers = if declared.kind == ClassKind::Enum { Handlers::OPAQUE } else { Handlers::ORDINARY };
        let class = self.keep(Class {
            name,
            kind: declared.kind,
            modifiers: declared.modifiers,
            unit,
            declared,
            parent,
            ancestors: parent.iter().flat_map(|&parent| parent.ancestors.iter().copied().chain([parent])).collect(),
            interfaces: interfaces.into(),
            interface_number,
            interface_bits: interface_bits.into(),
            handlers: handlers.or(parent.map(|parent| parent.handlers)).unwrap_or(default_handlers),
            members: OnceCell::new(),
            defaults: RefCell::new(None),
        });
        let mut linker = Linker {
            engine: self,
            class,
            members: Members::default(),
            is_checked: unit.extension().is_none(),
            is_hoisting,
            obligations: Vec::new(),
            deprecations: Vec::new(),
        };
        let linked = linker.link(&relatives);
        let Linker { members, obligations, deprecations, .. } = linker;
        class.members.get_or_init(|| members);
        // A hoisted class that gave up has thrown nothing.
        if !is_hoisting || obligations.is_empty() {
            linked?;
        }
        Ok(Built { class, obligations, deprecations })
    }

    pub(super) fn raise_deprecations(&mut self, deprecations: Vec<Deprecation>) -> PhpResult<()> {
        for Deprecation { message, unit, line } in deprecations {
            if self.raise_at(Level::DEPRECATED, &message, &unit.path, line).is_err() {
                return Err(self.fail_with_exception(b"During inheritance"));
            }
        }
        Ok(())
    }

    /// Turns the exception that is on its way into a fatal error, where a class can be neither finished nor dropped.
    pub(super) fn fail_with_exception(&mut self, circumstance: &[u8]) -> Thrown {
        match self.catch_exception().and_then(|exception| self.to_string(&exception.into())) {
            Ok(description) => self.fatal(text![circumstance, ": Uncaught ", description]),
            Err(thrown) => thrown,
        }
    }
}

fn redeclaration(unit: &Unit, declared: &ClassDecl, name: &[u8]) -> Vec<u8> {
    let place = text![" (previously declared in ", unit.path, ":", declared.start_line, ")"];
    let place = if unit.extension().is_some() { Vec::new() } else { place };
    text!["Cannot redeclare ", declared.kind.keyword(), " ", name, place]
}
