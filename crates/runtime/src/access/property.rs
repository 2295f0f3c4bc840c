//! `$object->name`: visibility, types, readonly, hooks and magic methods.

use opline_heap::{TypeSource, Vacancy};

use super::{Presence, ReadMode};
use crate::class::{LazyKind, describe_scope, visibility_name};
use crate::{Callee, Class, ClassKind, Engine, Key, Modifiers, Object, ObjectExt, PhpResult, Property, Reference, Str};
use crate::{Thrown, Value, text, value_name};

/// What a property's name means to some code.
#[derive(Clone, Copy)]
pub enum Lookup {
    Declared(&'static Property),
    Hidden(&'static Property),
    /// A static property, used as if it were not.
    Static(&'static Property),
    Dynamic,
}

impl Class {
    /// The scope's own private properties come first. An ancestor's private ones are as if they were not there.
    pub fn lookup_property(&self, name: &[u8], scope: Option<&Class>) -> Lookup {
        let Some(&property) = self.properties.get(name) else { return Lookup::Dynamic };
        let is_private = |property: &Property| property.modifiers.contains(Modifiers::PRIVATE);
        if let Some(scope) = scope.filter(|scope| !scope.is(property.class) && self.is_a(scope))
            && let Some(&own) = scope.properties.get(name)
            && is_private(own)
            && own.class.is(scope)
            && (!own.is_static() || property.is_static())
        {
            return if own.is_static() { Lookup::Static(own) } else { Lookup::Declared(own) };
        }
        match property.is_visible_from(scope) {
            true if property.is_static() => Lookup::Static(property),
            true => Lookup::Declared(property),
            false if is_private(property) && !property.class.is(self) => Lookup::Dynamic,
            false => Lookup::Hidden(property),
        }
    }
}

impl Property {
    /// Records that this property, in `cell`, holds a reference and constrains it.
    pub(crate) fn constrain(&'static self, reference: &Reference, cell: *mut Value, object: Option<&Object>) {
        if self.hint.is_some() {
            reference.add_type_source(TypeSource { cell: cell as usize, property: std::ptr::from_ref(self).cast() });
            object.inspect(|object| object.note_typed_reference());
        }
    }
}

impl Engine {
    /// A reference to a declared property's slot, whatever its visibility and hooks; `None` if it holds nothing.
    #[allow(unsafe_code)]
    pub fn slot_reference(&mut self, object: &Object, property: &'static Property) -> Option<Reference> {
        let cell = object.cell(property.slot?);
        // SAFETY: nothing runs while the cell is borrowed.
        let value = Some(unsafe { &mut *cell }).filter(|value| !value.is_undefined())?;
        let (was_reference, reference) = (value.is_reference(), value.make_reference().clone());
        if !was_reference {
            property.constrain(&reference, cell, Some(object));
        }
        Some(reference)
    }

    /// Like [`Class::lookup_property`], with the notice for a static property, which then counts as dynamic.
    pub(super) fn lookup_noisily(
        &mut self,
        class: &Class,
        name: &Str,
        scope: Option<&Class>,
        quiet: bool,
    ) -> PhpResult<Lookup> {
        match class.lookup_property(name, scope) {
            Lookup::Static(_) if !quiet => self
                .notice(text!["Accessing static property ", class, "::$", name, " as non static"])
                .map(|()| Lookup::Dynamic),
            Lookup::Static(_) => Ok(Lookup::Dynamic),
            Lookup::Dynamic if !quiet && name.first() == Some(&0) => {
                Err(self.error("Cannot access property starting with \"\\0\""))
            }
            lookup => Ok(lookup),
        }
    }

    pub(super) fn hidden_property(&mut self, class: &Class, property: &Property) -> Thrown {
        self.error(text![
            "Cannot access ",
            visibility_name(property.modifiers),
            " property ",
            class,
            "::$",
            property.name
        ])
    }

    pub(super) fn uninitialised_property(&mut self, property: &Property) -> Thrown {
        let kind = if property.is_static() { "static property " } else { "property " };
        self.error(text!["Typed ", kind, property, " must not be accessed before initialization"])
    }

    pub(super) fn undefined_property(&mut self, class: &Class, name: &Str) -> PhpResult<()> {
        self.warn(text!["Undefined property: ", class, "::$", name])
    }

    /// Throws unless the set visibility lets `scope` do this.
    pub fn check_set_visibility(&mut self, property: &Property, scope: Option<&Class>, action: &str) -> PhpResult<()> {
        if property.is_settable_from(scope) {
            return Ok(());
        }
        let visibility = match property.modifiers.contains(Modifiers::PRIVATE_SET) {
            true => "private(set)",
            false if property.is_readonly() => "protected(set) readonly",
            false => "protected(set)",
        };
        Err(self.error(text![
            "Cannot ",
            action,
            " ",
            visibility,
            " property ",
            property,
            " from ",
            describe_scope(scope)
        ]))
    }

    fn dynamic_property(&self, object: &Object, name: &Str) -> Option<Value> {
        object.dynamic_properties(self)?.get(Key::String(name)).cloned()
    }

    /// `$value->name` for any value. Neither operand is a reference, and nor is the result.
    pub fn read_property_of(
        &mut self,
        value: &Value,
        name: &Value,
        scope: Option<&Class>,
        mode: ReadMode,
    ) -> PhpResult<Value> {
        if mode == ReadMode::Quiet && value.as_object().is_none() {
            return Ok(Value::NULL);
        }
        let name = self.to_string(name)?;
        match value.as_object() {
            Some(object) => self.read_property(object, &name, scope, mode).map(Value::into_dereferenced),
            None => self.warn(text!["Attempt to read property \"", name, "\" on ", value_name(value)]).map(Value::from),
        }
    }

    /// The result may be a reference.
    pub fn read_property(
        &mut self,
        object: &Object,
        name: &Str,
        scope: Option<&Class>,
        mode: ReadMode,
    ) -> PhpResult<Value> {
        let class = object.class();
        if let Some(read) = class.handlers.read_property
            && let Some(value) = read(self, object, name, mode)?
        {
            return Ok(value);
        }
        if object.is_lazy()
            && let Some(real) =
                self.lazy_target(object, name, scope, class.magic.get, |property| property.get_hook.is_some())?
        {
            return self.read_property(&real, name, scope, mode);
        }
        let quiet = mode == ReadMode::Quiet;
        let lookup = self.lookup_noisily(class, name, scope, quiet || class.magic.get.is_some())?;
        let stored = match lookup {
            Lookup::Declared(property) => self.read_declared(object, property, scope, mode)?,
            Lookup::Dynamic => self.dynamic_property(object, name).unwrap_or(Vacancy::Unset.cell()),
            _ => Vacancy::Unset.cell(),
        };
        if !stored.is_undefined() {
            return Ok(stored);
        }
        if Vacancy::Unset.describes(&stored) {
            if quiet && let Some(isset) = self.available(class.magic.isset, object, name) {
                let exists = self.call_magic(isset, object, name, None)?;
                if !self.to_bool(&exists)? {
                    return Ok(Value::NULL);
                }
            }
            if let Some(get) = self.available(class.magic.get, object, name) {
                let value = self.call_magic(get, object, name, None)?;
                if mode.writes() && !value.is_reference() && value.as_object().is_none() {
                    self.notice(text![
                        "Indirect modification of overloaded property ",
                        class,
                        "::$",
                        name,
                        " has no effect"
                    ])?;
                }
                return match lookup {
                    Lookup::Declared(property) => self.coerce_magic_result(class, property, value),
                    _ => Ok(value),
                };
            }
        }
        match lookup {
            _ if quiet => Ok(Value::NULL),
            Lookup::Hidden(property) => Err(self.hidden_property(class, property)),
            Lookup::Declared(property) if property.hint.is_some() => Err(self.uninitialised_property(property)),
            _ => self
                .lookup_noisily(class, name, scope, name.first() != Some(&0))
                .and_then(|_| self.undefined_property(class, name))
                .map(Value::from),
        }
    }

    /// Checks what `__get` returned for a declared property that was unset.
    fn coerce_magic_result(&mut self, class: &Class, property: &Property, value: Value) -> PhpResult<Value> {
        let Some(hint) = &property.hint else { return Ok(value) };
        let (plain, strict) = (value.dereferenced(), class.magic.get.is_some_and(|get| get.unit.outline.strict_types));
        let Some(coerced) = self.coerce(hint, &plain, strict)? else {
            let subject = text!["Value of type ", crate::type_name(&plain), " returned from ", class, "::__get()"];
            return Err(self.type_error(text![
                subject,
                " must be compatible with unset property ",
                property.with_type()
            ]));
        };
        match value.as_reference() {
            Some(reference) => self.assign_reference(reference, coerced).map(|_| value),
            None => Ok(coerced),
        }
    }

    /// The value of a visible property, or its vacant cell.
    fn read_declared(
        &mut self,
        object: &Object,
        property: &Property,
        scope: Option<&Class>,
        mode: ReadMode,
    ) -> PhpResult<Value> {
        let is_hooked = self.uses_hooks(property, object);
        let value = match (property.get_hook.filter(|_| is_hooked), property.slot) {
            (Some(hook), _) => self.call_keeping_reference(&Callee::method(hook, object), &mut [])?,
            (None, Some(slot)) => object.slot(slot),
            (None, None) if is_hooked => {
                return Err(self.error(text!["Property ", object.class(), "::$", property.name, " is write-only"]));
            }
            (None, None) => return Err(self.error(text!["Must not read from virtual property ", property])),
        };
        let is_writable_through =
            value.as_object().is_some() || is_hooked && property.get_hook.is_some() && value.is_reference();
        if !mode.writes() || is_writable_through || mode == ReadMode::Unset && value.is_undefined() {
            return Ok(if mode == ReadMode::Unset && value.is_undefined() { Value::NULL } else { value });
        }
        if is_hooked {
            return Err(self.error(text![
                "Indirect modification of ",
                object.class(),
                "::$",
                property.name,
                " is not allowed"
            ]));
        }
        if property.is_readonly() {
            return Err(self.error(text!["Cannot indirectly modify readonly property ", property]));
        }
        self.check_set_visibility(property, scope, "indirectly modify").map(|()| value)
    }

    /// Assigns a value that is no reference, and returns what was stored.
    pub fn write_property(
        &mut self,
        object: &Object,
        name: &Str,
        scope: Option<&Class>,
        value: Value,
    ) -> PhpResult<Value> {
        let class = object.class();
        if let Some(write) = class.handlers.write_property
            && write(self, object, name, &value)?.is_some()
        {
            return Ok(value);
        }
        if object.is_lazy() && !class.properties.contains_key(name) && self.lazy_kind(object) == Some(LazyKind::Proxy) {
            // Unlike a ghost, a proxy is initialised even before its `__set` runs.
            self.initialize_lazy(object)?;
        }
        if object.is_lazy()
            && let Some(real) =
                self.lazy_target(object, name, scope, class.magic.set, |property| property.set_hook.is_some())?
        {
            return self.write_property(&real, name, scope, value);
        }
        let lookup = self.lookup_noisily(class, name, scope, class.magic.set.is_some())?;
        let is_present = match lookup {
            Lookup::Declared(property) => {
                property.slot.is_none_or(|slot| !Vacancy::Unset.describes(&object.slot(slot)))
            }
            Lookup::Dynamic => self.dynamic_property(object, name).is_some(),
            _ => false,
        };
        if !is_present && let Some(set) = self.available(class.magic.set, object, name) {
            return self.call_magic(set, object, name, Some(value.clone())).map(|_| value);
        }
        match lookup {
            Lookup::Declared(property) => self.write_declared(object, property, scope, value),
            Lookup::Hidden(property) => Err(self.hidden_property(class, property)),
            _ => {
                if !is_present {
                    self.check_new_property(object, name)?;
                }
                let cell = object.dynamic_properties_mut(self).entry(Key::String(name));
                match cell.as_reference().cloned() {
                    Some(reference) => self.assign_reference(&reference, value),
                    None => Ok((cell.replace(value.clone()), value).1),
                }
            }
        }
    }

    fn write_declared(
        &mut self,
        object: &Object,
        property: &Property,
        scope: Option<&Class>,
        value: Value,
    ) -> PhpResult<Value> {
        let is_hooked = self.uses_hooks(property, object);
        if let Some(hook) = property.set_hook.filter(|_| is_hooked) {
            self.check_set_visibility(property, scope, "modify")?;
            return self.call_method(object, hook, [value.clone()]).map(|_| value);
        }
        let Some(slot) = property.slot else {
            let read_only = text!["Property ", object.class(), "::$", property.name, " is read-only"];
            return Err(self.error(if is_hooked {
                read_only
            } else {
                text!["Must not write to virtual property ", property]
            }));
        };
        self.write_stored(object, property, slot, scope, value)
    }

    /// Writes a property's slot, past its hooks.
    pub(crate) fn write_stored(
        &mut self,
        object: &Object,
        property: &Property,
        slot: u32,
        scope: Option<&Class>,
        value: Value,
    ) -> PhpResult<Value> {
        if property.is_readonly() && !self.is_unlocked(object, slot) && !object.slot(slot).is_undefined() {
            return Err(self.error(text!["Cannot modify readonly property ", property]));
        }
        self.check_set_visibility(property, scope, "modify")?;
        let value = self.coerce_for_property(property, value)?;
        self.take_unlock(object, slot);
        match object.slot(slot).into_reference() {
            Ok(reference) => self.assign_reference(&reference, value),
            Err(old) => {
                old.unpin();
                object.replace_slot(slot, value.clone());
                Ok(value)
            }
        }
    }

    /// Fills a property's slot as `unserialize` does: past hooks, visibility and readonly, and keeping a reference.
    pub fn restore_property(
        &mut self,
        object: &Object,
        property: &'static Property,
        mut value: Value,
    ) -> PhpResult<()> {
        let Some(slot) = property.slot else { return Ok(()) };
        if let Some(hint) = &property.hint {
            let plain = value.dereferenced();
            let coerced = self.coerce(hint, &plain, true)?.ok_or_else(|| self.property_type_error(property, &plain))?;
            match value.as_reference() {
                Some(reference) => {
                    let kind = coerced.kind();
                    // Another property that shares the reference may have turned the value back.
                    if self.assign_reference(reference, coerced)?.kind() != kind {
                        return Err(self.property_type_error(property, &plain));
                    }
                }
                None => value = coerced,
            }
        }
        if let Some(earlier) = object.slot(slot).as_reference() {
            earlier.remove_type_source(object.cell(slot) as usize);
        }
        if let Some(reference) = value.as_reference() {
            property.constrain(reference, object.cell(slot), Some(object));
        }
        object.replace_slot(slot, value);
        Ok(())
    }

    /// Objects to a dynamic property that the class does not allow.
    pub fn check_new_property(&mut self, object: &Object, name: &Str) -> PhpResult<()> {
        let class = object.class();
        self.lookup_noisily(class, name, None, name.first() != Some(&0))?;
        if class.kind == ClassKind::Enum
            || class.modifiers.contains(Modifiers::READONLY)
            || class.handlers.refuses_dynamic_properties
        {
            return Err(self.error(text!["Cannot create dynamic property ", class, "::$", name]));
        }
        if !class.allows_dynamic_properties {
            let holders = object.reference_count();
            self.deprecate(text!["Creation of dynamic property ", class, "::$", name, " is deprecated"])?;
            // The error handler has let go of the object.
            if holders > 1 && object.reference_count() == 1 {
                return Err(self.error(text!["Cannot create dynamic property ", class, "::$", name]));
            }
        }
        Ok(())
    }

    pub fn has_property(
        &mut self,
        object: &Object,
        name: &Str,
        scope: Option<&Class>,
        presence: Presence,
    ) -> PhpResult<bool> {
        let class = object.class();
        if let Some(has) = class.handlers.has_property
            && let Some(answer) = has(self, object, name, presence)?
        {
            return Ok(answer);
        }
        let magic = class.magic.isset.filter(|_| presence != Presence::Exists);
        if object.is_lazy()
            && let Some(real) = self.lazy_target(object, name, scope, magic, |property| property.get_hook.is_some())?
        {
            return self.has_property(&real, name, scope, presence);
        }
        let stored = match class.lookup_property(name, scope) {
            Lookup::Declared(property) if presence == Presence::Exists && property.has_hooks() => return Ok(true),
            Lookup::Declared(property) => Some(self.read_declared(object, property, scope, ReadMode::Quiet)?),
            Lookup::Hidden(_) => None,
            _ => self.dynamic_property(object, name),
        };
        match stored {
            Some(value) if !value.is_undefined() => return presence.holds_for(self, &value),
            Some(vacant) if !Vacancy::Unset.describes(&vacant) => return Ok(false),
            _ => {}
        }
        let Some(isset) = self.available(magic, object, name) else {
            return Ok(false);
        };
        let exists = self.call_magic(isset, object, name, None)?;
        match (self.to_bool(&exists)?, presence, self.available(class.magic.get, object, name)) {
            (true, Presence::Truthy, Some(get)) => {
                self.call_magic(get, object, name, None).and_then(|value| self.to_bool(&value))
            }
            (exists, _, _) => Ok(exists && presence != Presence::Truthy),
        }
    }

    pub fn unset_property(&mut self, object: &Object, name: &Str, scope: Option<&Class>) -> PhpResult<()> {
        let class = object.class();
        if let Some(unset) = class.handlers.unset_property
            && unset(self, object, name)?.is_some()
        {
            return Ok(());
        }
        if object.is_lazy()
            && let Some(real) = self.lazy_target(object, name, scope, class.magic.unset, Property::has_hooks)?
        {
            return self.unset_property(&real, name, scope);
        }
        let lookup = self.lookup_noisily(class, name, scope, class.magic.unset.is_some())?;
        match lookup {
            Lookup::Declared(property @ &Property { slot: Some(slot), .. }) if !property.has_hooks() => {
                let stored = object.slot(slot);
                if !Vacancy::Unset.describes(&stored) {
                    if property.is_readonly() && !stored.is_undefined() && !self.take_unlock(object, slot) {
                        return Err(self.error(text!["Cannot unset readonly property ", property]));
                    }
                    self.check_set_visibility(property, scope, "unset")?;
                    object.replace_slot(slot, Vacancy::Unset.cell());
                    return Ok(());
                }
            }
            Lookup::Declared(_) => return Err(self.error(text!["Cannot unset hooked property ", class, "::$", name])),
            Lookup::Dynamic if self.dynamic_property(object, name).is_some() => {
                object.dynamic_properties_mut(self).remove(Key::String(name));
                return Ok(());
            }
            _ => {}
        }
        match (self.available(class.magic.unset, object, name), lookup) {
            (Some(unset), _) => self.call_magic(unset, object, name, None).map(drop),
            (None, Lookup::Hidden(property)) => Err(self.hidden_property(class, property)),
            (None, _) => self.lookup_noisily(class, name, scope, name.first() != Some(&0)).map(drop),
        }
    }

    /// Reads `class::$name`. The result is not a reference.
    pub fn read_static_property(
        &mut self,
        class: &'static Class,
        name: &[u8],
        scope: Option<&Class>,
        quiet: bool,
    ) -> PhpResult<Value> {
        let Some(property) = self.static_property(class, name, scope, quiet)? else { return Ok(Value::NULL) };
        match property.static_value.get() {
            value if !value.is_undefined() => Ok(value.into_dereferenced()),
            _ if quiet => Ok(Value::NULL),
            _ => Err(self.uninitialised_property(property)),
        }
    }
}
