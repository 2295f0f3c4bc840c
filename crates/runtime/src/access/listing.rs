//! Listing an object's properties.

#![allow(unsafe_code)]

use super::{Lookup, ReadMode};
use crate::{Array, Class, Engine, Key, Modifiers, Object, ObjectExt, PhpResult, Property, Purpose, Str, Value};
use crate::{Reference, text};

/// Splits a key of [`Engine::stored_properties`] into its owner (`*` for protected, none for public) and its name.
pub fn unmangle(key: &[u8]) -> (Option<&[u8]>, &[u8]) {
    match key.strip_prefix(b"\0").and_then(|rest| Some((rest, memchr::memrchr(0, rest)?))) {
        Some((rest, separator)) => (Some(&rest[..separator]), &rest[separator + 1..]),
        None => (None, key),
    }
}

fn stored_value(object: &Object, property: &Property) -> Option<Value> {
    // SAFETY: nothing runs while the cell is borrowed.
    Some(unsafe { (*object.cell(property.slot?)).copy_element() }).filter(|value| !value.is_undefined())
}

impl Engine {
    /// The properties that hold a value, under mangled names, which are strings even when they are numeric.
    pub fn stored_properties(&self, object: &Object) -> Array {
        if let Some(instance) = self.proxied_instance(object) {
            return self.stored_properties(&self.behind_proxies(&instance));
        }
        let declared = &object.class().instance_properties;
        let dynamic = object.dynamic_properties(self);
        if declared.is_empty() {
            return dynamic.cloned().unwrap_or_default();
        }
        let mut properties = Array::table_with_capacity(declared.len() + dynamic.map_or(0, Array::len));
        for property in declared {
            if let Some(value) = stored_value(object, property) {
                properties.set(Key::String(&property.mangled_name), value);
            }
        }
        dynamic.into_iter().flatten().for_each(|(name, value)| properties.set(name, value.copy_element()));
        properties
    }

    /// Like [`Self::stored_properties`], but as the class's handler has it, and through get hooks for JSON and export.
    pub fn properties_of(&mut self, object: &Object, purpose: Purpose) -> PhpResult<Array> {
        let class = object.class();
        if let Some(properties) = class.handlers.properties
            && let Some(properties) = properties(self, object, purpose)?
        {
            return Ok(properties);
        }
        let initializes = match purpose {
            _ if !object.is_lazy() => false,
            Purpose::ArrayCast | Purpose::Debug => false,
            Purpose::Serialize => self.initializes_on_serialize(object),
            Purpose::Compare | Purpose::Json | Purpose::VarExport => true,
        };
        let real = initializes.then(|| self.initialize_lazy(object)).transpose()?;
        let object = real.as_ref().unwrap_or(object);
        let class = object.class();
        let has_get_hooks = || class.instance_properties.iter().any(|property| property.get_hook.is_some());
        if !matches!(purpose, Purpose::Json | Purpose::VarExport) || !has_get_hooks() {
            return Ok(self.stored_properties(object));
        }
        let mut properties = Array::new();
        for property in &class.instance_properties {
            if (purpose == Purpose::VarExport || property.modifiers.contains(Modifiers::PUBLIC))
                && let Some(value) = self.listed_value(object, property)?
            {
                properties.set(Key::String(&property.mangled_name), value.into_dereferenced());
            }
        }
        object
            .dynamic_properties(self)
            .into_iter()
            .flatten()
            .for_each(|(name, value)| properties.set(name, value.copy_element()));
        Ok(properties)
    }

    fn listed_value(&mut self, object: &Object, property: &Property) -> PhpResult<Option<Value>> {
        if property.get_hook.is_none() {
            return Ok(stored_value(object, property));
        }
        self.read_property(object, &property.name, Some(property.class), ReadMode::Normal).map(Some)
    }

    /// The next property at or after `position` that `scope` can see, as `foreach` and `get_object_vars` list them.
    /// Positions count the declared properties, then the dynamic ones. The value may be a reference.
    pub fn next_visible_property(
        &mut self,
        object: &Object,
        scope: Option<&Class>,
        position: &mut u32,
    ) -> PhpResult<Option<(Str, Value)>> {
        let real = object.is_lazy().then(|| self.initialize_lazy(object)).transpose()?;
        let object = real.as_ref().unwrap_or(object);
        let class = object.class();
        while let Some(&property) = class.instance_properties.get(*position as usize) {
            *position += 1;
            if matches!(class.lookup_property(&property.name, scope), Lookup::Declared(seen) if std::ptr::eq(seen, property))
                && let Some(value) = self.listed_value(object, property)?
            {
                return Ok(Some((property.name.clone(), value)));
            }
        }
        let declared = class.instance_properties.len() as u32;
        let shown =
            class.handlers.shows_properties_as_variables.then(|| self.properties_of(object, Purpose::ArrayCast));
        let mut shown = shown.transpose()?;
        for property in class.instance_properties.iter().filter(|property| property.slot.is_some()) {
            shown.as_mut().and_then(|shown| shown.remove(&property.mangled_name));
        }
        let Some(dynamic) = shown.as_ref().or(object.dynamic_properties(self)) else { return Ok(None) };
        while let Some((found, (name, value))) =
            dynamic.seek(*position - declared).and_then(|found| Some((found, dynamic.entry_at(found)?)))
        {
            *position = declared + found + 1;
            let name = name.to_str();
            // The scope's own private property hides a dynamic one.
            if declared == 0 || !matches!(class.lookup_property(&name, scope), Lookup::Declared(_)) {
                return Ok(Some((name, value.copy_element())));
            }
        }
        Ok(None)
    }

    /// A reference to a property that [`Self::next_visible_property`] has given, for `foreach` by reference.
    pub fn iterated_reference(
        &mut self,
        object: &Object,
        scope: Option<&Class>,
        name: &Str,
        value: Value,
    ) -> PhpResult<Reference> {
        let object = self.behind_proxies(object);
        let Lookup::Declared(property) = object.class().lookup_property(name, scope) else {
            return Ok(object.dynamic_properties_mut(self).entry(Key::String(name)).make_reference().clone());
        };
        if property.is_readonly() {
            return Err(self.error(text!["Cannot acquire reference to readonly property ", property]));
        }
        let reference = match property.get_hook {
            Some(_) => value.into_reference().ok(),
            None if property.has_hooks() => None,
            None => self.slot_reference(&object, property),
        };
        reference.ok_or_else(|| self.error(text!["Cannot create reference to property ", object.class(), "::$", name]))
    }
}
