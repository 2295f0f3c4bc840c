//! Inheriting and overriding methods.

use super::obligations::Obligation;
use super::{Linker, access_level_message, strictness};
use crate::{Class, ClassKind, Function, Modifiers, PhpResult, Str, Thrown, text};

impl Linker<'_> {
    pub(super) fn add_own_methods(&mut self) {
        let class = self.class;
        self.members
            .methods
            .reserve(class.declared.methods.len() + class.parent.map_or(0, |parent| parent.methods.len()));
        for &id in &class.declared.methods {
            let name = Str::new(&class.unit.outline.functions[id.0 as usize].name);
            let key = name.to_lowercase();
            self.members.methods.insert(key, self.engine.keep(Function::new(class.unit, id, name, Some(class))));
        }
    }

    /// Takes the methods of the parent or of an interface, and checks those that the class has already.
    pub(super) fn inherit_methods(&mut self, ancestor: &'static Class) -> PhpResult<()> {
        for (key, &inherited) in &ancestor.methods {
            let method = *self.members.methods.entry(key.clone()).or_insert(inherited);
            if std::ptr::eq(method, inherited) || is_hidden_from_children(inherited) {
                continue;
            }
            let mut prototype = inherited.prototype.get().unwrap_or(inherited);
            let mut model = inherited;
            if **key == *b"__construct" {
                // A constructor is bound only by an abstract one.
                let promised = ancestor.interfaces.iter().find_map(|interface| interface.magic.construct);
                prototype = Some(prototype).filter(|method| is_abstract(method)).or(promised).unwrap_or(prototype);
                if !is_abstract(prototype) {
                    self.check_modifiers(method, inherited)?;
                    continue;
                }
                model = prototype;
            }
            if method.scope.is_some_and(|scope| scope.is(self.class)) {
                method.prototype.set(Some(prototype));
            }
            if self.is_checked {
                self.check_modifiers(method, inherited)?;
                if strictness(method.modifiers) > strictness(model.modifiers) {
                    let owner = model.scope.unwrap_or(ancestor);
                    let message = access_level_message(&text![method.qualified_name(), "()"], model.modifiers, owner);
                    return Err(self.fail_in(method, &message));
                }
                self.require(Obligation::Method { method, model })?;
            }
        }
        Ok(())
    }

    pub(super) fn check_modifiers(&mut self, method: &'static Function, model: &Function) -> PhpResult<()> {
        let (from, to) = if model.modifiers.contains(Modifiers::FINAL) {
            return Err(self.fail_in(method, &text!["Cannot override final method ", model.qualified_name(), "()"]));
        } else if method.is_static() != model.is_static() {
            if method.is_static() { ("non static", "static") } else { ("static", "non static") }
        } else if is_abstract(method) && !is_abstract(model) {
            ("non abstract", "abstract")
        } else {
            return Ok(());
        };
        let owner = method.scope.unwrap_or(self.class);
        Err(self.fail_in(
            method,
            &text!["Cannot make ", from, " method ", model.qualified_name(), "() ", to, " in class ", owner],
        ))
    }

    pub(super) fn fail_in(&mut self, method: &'static Function, message: &[u8]) -> Thrown {
        if method.unit.extension().is_some() {
            return self.fail(message.to_vec());
        }
        self.fail_at(message, method.unit, method.declared.start_line)
    }

    pub(super) fn check_override_attributes(&mut self) -> PhpResult<()> {
        let class = self.class;
        if class.kind == ClassKind::Trait {
            return Ok(());
        }
        let claims = |method: &Function| {
            method.declared.annotations.has_attribute("Override")
                && method.scope.is_some_and(|scope| scope.is(class))
                && method.prototype.get().is_none()
        };
        let is_required_by_trait = |key: &Str| {
            self.members.traits.iter().any(|used| used.methods.get(key).is_some_and(|method| is_abstract(method)))
        };
        let methods = self.members.methods.iter().filter(|(key, method)| claims(method) && !is_required_by_trait(key));
        let hooks =
            self.members.properties.values().flat_map(|property| [property.get_hook, property.set_hook]).flatten();
        if let Some(method) = methods.map(|(_, &method)| method).chain(hooks.filter(|hook| claims(hook))).next() {
            let complaint = "() has #[\\Override] attribute, but no matching parent method exists";
            return Err(self.fail_in(method, &text![method.qualified_name(), complaint]));
        }
        let overrides = |name: &Str| {
            let mut ancestors = class.parent.iter().chain(&class.interfaces);
            ancestors.any(|ancestor| {
                ancestor.properties.get(name).is_some_and(|found| !found.modifiers.contains(Modifiers::PRIVATE))
            })
        };
        let unmatched = self.members.properties.values().copied().find(|property| {
            property.declared.annotations.has_attribute("Override")
                && property.class.is(class)
                && !overrides(&property.name)
        });
        match unmatched {
            Some(property) => {
                Err(self.fail(text![property, " has #[\\Override] attribute, but no matching parent property exists"]))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn is_abstract(method: &Function) -> bool {
    method.modifiers.contains(Modifiers::ABSTRACT)
}

fn is_hidden_from_children(method: &Function) -> bool {
    method.modifiers.contains(Modifiers::PRIVATE)
        && !is_abstract(method)
        && !method.name.eq_ignore_ascii_case(b"__construct")
}
