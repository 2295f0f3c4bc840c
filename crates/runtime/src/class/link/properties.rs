//! Inheriting and overriding properties, and giving them slots.

use std::cell::Cell;

use opline_bytecode::{FunctionId, PropertyDecl};

use super::methods::is_abstract;
use super::obligations::Obligation;
use super::{Linker, access_level_message, strictness};
use crate::{Class, Function, Modifiers, NameMap, PhpResult, Property, Str, TypeHint, Unit, ValueCell, text};

/// The properties that a class declares or has from traits, before they meet the parent's.
pub(super) type Drafts = NameMap<Property>;

const SET_VISIBILITY: Modifiers = Modifiers::PUBLIC_SET.union(Modifiers::PROTECTED_SET).union(Modifiers::PRIVATE_SET);

impl Linker<'_> {
    pub(super) fn own_properties(&mut self) -> Drafts {
        let class = self.class;
        let drafts = class.declared.properties.iter().map(|declared| self.draft_property(class.unit, declared));
        drafts.map(|draft| (draft.name.clone(), draft)).collect()
    }

    pub(super) fn draft_property(&mut self, unit: &'static Unit, declared: &'static PropertyDecl) -> Property {
        let (class, name, mut modifiers) = (self.class, self.engine.intern(&declared.name), declared.modifiers);
        if modifiers.contains(Modifiers::READONLY | Modifiers::PUBLIC) && !modifiers.intersects(SET_VISIBILITY) {
            modifiers |= Modifiers::PROTECTED_SET;
        }
        if modifiers.contains(Modifiers::PRIVATE_SET) && !modifiers.contains(Modifiers::PRIVATE) {
            modifiers |= Modifiers::FINAL;
        }
        // A set visibility that repeats the ordinary one says nothing.
        modifiers.remove(Modifiers::from_bits_truncate(strictness(modifiers) * Modifiers::PUBLIC_SET.bits()));
        let mut hook = |id: FunctionId| {
            let name = Str::new(&unit.outline.functions[id.0 as usize].name);
            self.engine.keep(Function::new(unit, id, name, Some(class)))
        };
        Property {
            mangled_name: match modifiers {
                _ if modifiers.contains(Modifiers::PRIVATE) => Str::concat(&[b"\0", &class.name, b"\0", &name]),
                _ if modifiers.contains(Modifiers::PROTECTED) => Str::concat(&[b"\0*\0", &name]),
                _ => name.clone(),
            },
            name,
            class,
            root: class,
            modifiers,
            slot: None,
            hint: declared.declared_type.as_ref().map(|declared| TypeHint::new(declared, Some(class))),
            get_hook: declared.get_hook.map(&mut hook),
            set_hook: declared.set_hook.map(&mut hook),
            unit,
            declared,
            static_value: ValueCell::default(),
            is_static_initialised: Cell::new(false),
        }
    }

    pub(super) fn lay_out_properties(&mut self, drafts: Drafts) -> PhpResult<()> {
        let parent = self.class.parent;
        if let Some(parent) = parent {
            self.members.instance_properties.clone_from(&parent.instance_properties);
            self.members.slot_count = parent.slot_count;
        }
        self.members.properties.reserve(drafts.len() + parent.map_or(0, |parent| parent.properties.len()));
        for (name, mut draft) in drafts {
            let model =
                parent.and_then(|parent| parent.properties.get(&name).copied()).filter(|model| !is_private(model));
            if let Some(model) = model {
                draft.root = model.root;
                if model.slot.is_some() {
                    draft.modifiers.remove(Modifiers::VIRTUAL);
                }
                draft.slot = model.slot.filter(|_| !draft.is_static() && (model.has_hooks() || !draft.has_hooks()));
                inherit_hooks(&mut draft, model);
            }
            if draft.slot.is_none() && !draft.modifiers.intersects(Modifiers::STATIC | Modifiers::VIRTUAL) {
                draft.slot = Some(self.members.slot_count);
                self.members.slot_count += 1;
            }
            self.enter_property(draft, model);
        }
        for (name, &model) in parent.iter().flat_map(|parent| &parent.properties) {
            let property = *self.members.properties.entry(name.clone()).or_insert(model);
            if !std::ptr::eq(property, model) && !is_private(model) && self.is_checked {
                self.check_property(property, model)?;
            }
        }
        Ok(())
    }

    /// A property that takes another's place is listed where that one was.
    fn enter_property(&mut self, draft: Property, replaced: Option<&Property>) -> &'static Property {
        let property = self.engine.keep(draft);
        self.members.properties.insert(property.name.clone(), property);
        let listed = &mut self.members.instance_properties;
        match replaced.and_then(|replaced| listed.iter().position(|&other| std::ptr::eq(other, replaced))) {
            _ if property.is_static() => {}
            Some(position) => listed[position] = property,
            None => listed.push(property),
        }
        property
    }

    pub(super) fn inherit_interface_properties(&mut self, interface: &'static Class) -> PhpResult<()> {
        for (name, &model) in &interface.properties {
            let Some(&(mut property)) = self.members.properties.get(name) else {
                self.members.properties.insert(name.clone(), model);
                self.members.instance_properties.push(model);
                continue;
            };
            let mut completed = Property {
                name: name.clone(),
                mangled_name: property.mangled_name.clone(),
                hint: property.hint.clone(),
                static_value: ValueCell::default(),
                is_static_initialised: Cell::new(false),
                ..*property
            };
            if inherit_hooks(&mut completed, model) {
                property = self.enter_property(completed, Some(property));
            }
            if !std::ptr::eq(property, model) {
                self.check_property(property, model)?;
            }
        }
        Ok(())
    }

    fn check_property(&mut self, property: &'static Property, model: &'static Property) -> PhpResult<()> {
        if let Some(message) = modifier_conflict(self.class, property, model) {
            return Err(self.fail(message));
        }
        for (hook, inherited) in [(property.get_hook, model.get_hook), (property.set_hook, model.set_hook)] {
            let Some(hook) = hook.filter(|hook| hook.scope.is_some_and(|scope| scope.is(self.class))) else { continue };
            match inherited {
                Some(inherited) if inherited.modifiers.contains(Modifiers::FINAL) => {
                    return Err(self.fail(text![
                        "Cannot override final property hook ",
                        inherited.qualified_name(),
                        "()"
                    ]));
                }
                Some(inherited) => {
                    hook.prototype.set(Some(inherited.prototype.get().unwrap_or(inherited)));
                    self.require(Obligation::Method { method: hook, model: inherited })?;
                }
                // It overrides plain access to the parent's storage, which has no function to point to.
                None if model.slot.is_some() => hook.prototype.set(Some(hook)),
                None => {}
            }
        }
        self.require(Obligation::Property { property, model })
    }

    /// What can be judged only once it is known whether the property inherits storage.
    pub(super) fn check_hooked_properties(&mut self) -> PhpResult<()> {
        for position in 0..self.members.properties.len() {
            let property = self.members.properties[position];
            if !property.has_hooks() || !property.class.is(self.class) {
                continue;
            }
            let hooks = [property.get_hook, property.set_hook];
            if property.slot.is_none() && property.declared.default.is_some() {
                return Err(self.fail(text!["Cannot specify default value for virtual hooked property ", property]));
            }
            if property.slot.is_some() && matches!(hooks, [Some(get), Some(_)] if get.returns_reference()) {
                let name = text![property.class, "::", property.name];
                return Err(self.fail(text![
                    "Get hook of backed property ",
                    name,
                    " with set hook may not return by reference"
                ]));
            }
            if property.modifiers.contains(Modifiers::ABSTRACT) && !hooks.into_iter().flatten().any(is_abstract) {
                return Err(self.fail(text![
                    "Abstract property ",
                    property,
                    " must specify at least one abstract hook"
                ]));
            }
            if property.slot.is_none()
                && property.modifiers.intersects(SET_VISIBILITY)
                && hooks.iter().any(Option::is_none)
            {
                let kind = if property.set_hook.is_none() { "Read-only" } else { "Write-only" };
                return Err(self.fail(text![
                    kind,
                    " virtual property ",
                    property,
                    " must not specify asymmetric visibility"
                ]));
            }
            if let Some(hook) = property.set_hook.filter(|_| property.declared.set_hook.is_some()) {
                self.require(Obligation::SetHook { property, hook })?;
            }
        }
        Ok(())
    }
}

fn is_private(property: &Property) -> bool {
    property.modifiers.contains(Modifiers::PRIVATE)
}

/// Takes the hooks that the draft lacks, and tells whether there were any. Storage satisfies an abstract hook.
fn inherit_hooks(draft: &mut Property, model: &Property) -> bool {
    let is_stored = !draft.modifiers.contains(Modifiers::VIRTUAL);
    let is_writable = is_stored && !draft.is_readonly();
    let mut has_changed = false;
    for (own, inherited, is_provided) in
        [(&mut draft.get_hook, model.get_hook, is_stored), (&mut draft.set_hook, model.set_hook, is_writable)]
    {
        if own.is_none() {
            *own = inherited.filter(|hook| !(is_provided && is_abstract(hook)));
            has_changed |= own.is_some();
        }
    }
    has_changed
}

fn modifier_conflict(class: &Class, property: &Property, model: &Property) -> Option<Vec<u8>> {
    let own_name = || text![class, "::$", property.name];
    let set_strictness = |property: &Property| {
        strictness(property.modifiers).max((property.modifiers & SET_VISIBILITY).bits() / Modifiers::PUBLIC_SET.bits())
    };
    let is_settable = model.slot.is_some() || model.is_static() || model.set_hook.is_some();
    Some(if model.modifiers.contains(Modifiers::FINAL) {
        text!["Cannot override final property ", model]
    } else if property.is_static() != model.is_static() {
        let kind = |property: &Property| if property.is_static() { "static " } else { "non static " };
        text!["Cannot redeclare ", kind(model), model, " as ", kind(property), own_name()]
    } else if property.is_readonly() != model.is_readonly() && !model.modifiers.contains(Modifiers::ABSTRACT) {
        let kind = |property: &Property| if property.is_readonly() { "readonly " } else { "non-readonly " };
        text!["Cannot redeclare ", kind(model), "property ", model, " as ", kind(property), own_name()]
    } else if property.modifiers.intersects(SET_VISIBILITY)
        && is_settable
        && set_strictness(property) > set_strictness(model)
    {
        let (level, leeway) =
            if model.modifiers.intersects(SET_VISIBILITY) { ("protected(set)", " or weaker") } else { ("omitted", "") };
        text!["Set access level of ", own_name(), " must be ", level, " (as in class ", model.class, ")", leeway]
    } else if strictness(property.modifiers) > strictness(model.modifiers) {
        access_level_message(&own_name(), model.modifiers, model.class)
    } else {
        return None;
    })
}
