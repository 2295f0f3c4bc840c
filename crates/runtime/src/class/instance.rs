//! Creating and cloning objects.

#![allow(unsafe_code)]

use opline_heap::Vacancy;

use super::{describe_scope, visibility_name};
use crate::{Array, Callee, Class, ClassKind, Engine, Function, Modifiers, Object, Payload, PhpResult, Value, text};

pub trait ObjectExt {
    fn class(&self) -> &'static Class;
}

impl ObjectExt for Object {
    #[inline(always)]
    fn class(&self) -> &'static Class {
        // SAFETY: this crate makes every object, always with a class that lives as long as the engine.
        unsafe { &*self.class_pointer().cast() }
    }
}

impl Class {
    /// A new object's slots, if they are known yet. They last as long as the engine.
    #[inline]
    pub fn known_defaults(&'static self) -> Option<&'static [Value]> {
        // SAFETY: the defaults are set once, and taken only when the engine is dropped.
        unsafe { (*self.defaults.as_ptr()).as_deref() }
    }
}

impl Engine {
    fn defaults_of(&mut self, class: &'static Class) -> PhpResult<&'static [Value]> {
        if class.known_defaults().is_none() {
            // PHP evaluates all of these at the first instantiation, and reports their errors there.
            for &constant in class.constants.values() {
                self.class_constant_value(constant)?;
            }
            let mut slots: Box<[Value]> = (0..class.slot_count).map(|_| Vacancy::Moved.cell()).collect();
            for property in &class.instance_properties {
                if let Some(slot) = property.slot {
                    slots[slot as usize] = self.property_default(property)?;
                }
            }
            for property in class.properties.values().filter(|property| property.is_static()) {
                self.initialise_static(property)?;
            }
            class.defaults.borrow_mut().get_or_insert(slots);
        }
        Ok(class.known_defaults().unwrap_or_default())
    }

    /// An object with default properties, ignoring the class's `create` handler.
    pub fn allocate_object(&mut self, class: &'static Class) -> PhpResult<Object> {
        Ok(Object::new(std::ptr::from_ref(class).cast(), self.defaults_of(class)?, class.magic.destruct.is_some()))
    }

    /// An object with default properties and a payload, for a `create` handler.
    pub fn allocate_object_with<T: Payload>(&mut self, class: &'static Class, payload: T) -> PhpResult<Object> {
        let object = Object::with_payload(std::ptr::from_ref(class).cast(), self.defaults_of(class)?, payload);
        object.set_needs_destructor(class.magic.destruct.is_some());
        Ok(object)
    }

    /// An object whose constructor has not run.
    pub fn instantiate(&mut self, class: &'static Class) -> PhpResult<Object> {
        if class.kind != ClassKind::Class || class.modifiers.contains(Modifiers::ABSTRACT) {
            let adjective = if class.kind == ClassKind::Class { "abstract " } else { "" };
            return Err(self.error(text!["Cannot instantiate ", adjective, class.keyword(), " ", class]));
        }
        if let Some(refusal) = class.handlers.refuses_new {
            return Err(self.error(refusal));
        }
        self.create_object(class)
    }

    fn create_object(&mut self, class: &'static Class) -> PhpResult<Object> {
        class.handlers.create.unwrap_or(Self::allocate_object)(self, class)
    }

    /// An object of a built-in class, whose constructor has not run.
    pub fn new_builtin_object(&mut self, class: &str) -> PhpResult<Object> {
        let class = self.builtin_class(class)?;
        self.create_object(class)
    }

    /// The constructor of a new object, if `scope` may call it.
    pub fn constructor_of(&mut self, object: &Object, scope: Option<&Class>) -> PhpResult<Option<&'static Function>> {
        match object.class().magic.construct {
            Some(constructor) if !constructor.is_callable_from(scope) => {
                object.set_needs_destructor(false);
                let (visibility, name) = (visibility_name(constructor.modifiers), constructor.qualified_name());
                Err(self.error(text!["Call to ", visibility, " ", name, "() from ", describe_scope(scope)]))
            }
            constructor => Ok(constructor),
        }
    }

    /// Runs a new object's constructor, if it has one. String keys are named arguments.
    pub fn construct(&mut self, object: &Object, scope: Option<&Class>, arguments: &Array) -> PhpResult<()> {
        let Some(constructor) = self.constructor_of(object, scope)? else {
            return match arguments.iter().find(|(key, _)| matches!(key, crate::Key::String(_))) {
                Some((name, _)) => Err(self.unknown_named_parameter(&name.to_str())),
                None => Ok(()),
            };
        };
        let constructed = self.call_with_array(&Callee::method(constructor, object), arguments);
        constructed.map(drop).inspect_err(|_| object.set_needs_destructor(false))
    }

    /// `clone`, with `changes` assigned afterwards as `clone($object, $changes)` does.
    pub fn clone_object(
        &mut self,
        source: &Object,
        scope: Option<&'static Class>,
        changes: &Array,
    ) -> PhpResult<Object> {
        let class = source.class();
        if !class.handlers.is_cloneable || class.kind == ClassKind::Enum {
            return Err(self.error(text!["Trying to clone an uncloneable object of class ", class]));
        }
        if let Some(method) = class.magic.clone.filter(|method| !method.is_callable_from(scope)) {
            let (visibility, name) = (visibility_name(method.modifiers), method.qualified_name());
            return Err(self.error(text!["Call to ", visibility, " method ", name, "() from ", describe_scope(scope)]));
        }
        let copy = self.copy_object(source)?;
        if !changes.is_empty() {
            self.with_readonly_unlocked(&self.behind_proxies(&copy), &mut |engine| {
                changes.iter().try_for_each(|(name, value)| {
                    if value.reference_count().is_some_and(|count| count > 1) && value.is_reference() {
                        return Err(engine.error("Cannot assign by reference when cloning with updated properties"));
                    }
                    engine.write_property(&copy, &name.to_str(), scope, value.dereferenced()).map(drop)
                })
            })?;
        }
        Ok(copy)
    }

    fn copy_slot_by_slot(&mut self, source: &Object) -> PhpResult<Object> {
        let class = source.class();
        let copy = match class.handlers.duplicate {
            Some(duplicate) => duplicate(self, source)?,
            None => self.create_object(class)?,
        };
        for property in &class.instance_properties {
            let Some(slot) = property.slot else { continue };
            // SAFETY: nothing runs while the cell is borrowed.
            let value = unsafe { (*source.cell(slot)).copy_element() };
            if let Some(reference) = value.as_reference() {
                property.constrain(reference, copy.cell(slot), Some(&copy));
            }
            copy.replace_slot(slot, value);
        }
        Ok(copy)
    }

    /// A copy on which `__clone` has run. That of a proxy is a proxy of a copy.
    fn copy_object(&mut self, source: &Object) -> PhpResult<Object> {
        let class = source.class();
        if source.is_lazy() {
            let instance = self.initialize_lazy(source)?;
            if !instance.is(source) {
                let proxy = self.allocate_object(class)?;
                proxy.set_needs_destructor(false);
                let copy = self.copy_object(&instance)?;
                self.become_proxy(&proxy, copy);
                return Ok(proxy);
            }
        }
        // SAFETY: the slots are contiguous, and nothing runs while they are borrowed.
        let slots = || unsafe { std::slice::from_raw_parts(source.cell(0), source.slot_count() as usize) };
        let is_plain = class.handlers.duplicate.is_none() && class.handlers.create.is_none() && source.slot_count() > 0;
        let copy = if is_plain && !slots().iter().any(Value::is_reference) {
            Object::new(source.class_pointer(), slots(), class.magic.destruct.is_some())
        } else {
            self.copy_slot_by_slot(source)?
        };
        if let Some(dynamic) = source.dynamic_properties(self).cloned() {
            *copy.dynamic_properties_mut(self) = dynamic;
        }
        if let Some(clone) = class.handlers.clone {
            clone(self, source, &copy)?;
        }
        if let Some(method) = class.magic.clone {
            self.with_readonly_unlocked(&copy, &mut |engine| engine.call_method(&copy, method, []).map(drop))?;
        }
        Ok(copy)
    }
}
