//! Calling `__get` and its kin without endless recursion, and calling property hooks.

use foldhash::HashSet;

use crate::{Callee, Engine, Function, Object, ObjectExt, PhpResult, Property, Str, Value};

#[derive(Default)]
pub(crate) struct MagicGuards {
    /// The object, property and method of each magic call that is running.
    running: HashSet<(usize, Str, usize)>,
    /// Those among them that are on a lazy object.
    proxies: Vec<(Object, Str, &'static Function)>,
    /// The readonly slots that a running `__clone` may still write once.
    unlocked: Vec<(usize, u32)>,
}

fn guard(object: &Object, name: &Str, method: &Function) -> (usize, Str, usize) {
    (object.address(), name.clone(), std::ptr::from_ref(method) as usize)
}

impl Engine {
    /// The magic method, unless it is already running for this property.
    pub(super) fn available(
        &self,
        method: Option<&'static Function>,
        object: &Object,
        name: &Str,
    ) -> Option<&'static Function> {
        // A proxy and its real instance count as one object.
        let is_running = |method: &Function| {
            self.magic_guards.running.contains(&guard(object, name, method))
                || self.magic_guards.proxies.iter().any(|(proxy, guarded, running)| {
                    guarded == name && running.name == method.name && self.behind_proxies(proxy).is(object)
                })
        };
        method.filter(|method| !is_running(method))
    }

    /// The result may be a reference.
    pub(super) fn call_magic(
        &mut self,
        method: &'static Function,
        object: &Object,
        name: &Str,
        value: Option<Value>,
    ) -> PhpResult<Value> {
        self.magic_guards.running.insert(guard(object, name, method));
        let is_lazy = object.is_lazy();
        if is_lazy {
            self.magic_guards.proxies.push((object.clone(), name.clone(), method));
        }
        let count = 1 + usize::from(value.is_some());
        let mut arguments = [name.into(), value.unwrap_or_default()];
        let result = self.call_keeping_reference(&Callee::method(method, object), &mut arguments[..count]);
        self.magic_guards.running.remove(&guard(object, name, method));
        if is_lazy {
            let own = guard(object, name, method);
            self.magic_guards.proxies.retain(|(proxy, name, method)| guard(proxy, name, method) != own);
        }
        result
    }

    /// Whether an access goes through the property's hooks. Inside one of them, it reaches the stored value.
    #[inline]
    pub(super) fn uses_hooks(&self, property: &Property, object: &Object) -> bool {
        property.has_hooks()
            && !self.frame.is_some_and(|frame| {
                frame.function().hooked_property() == Some(&property.name)
                    && frame
                        .this_ref()
                        .is_some_and(|this| this.is(object) || this.is_lazy() && self.behind_proxies(this).is(object))
            })
    }

    pub(crate) fn with_readonly_unlocked(
        &mut self,
        object: &Object,
        action: &mut dyn FnMut(&mut Self) -> PhpResult<()>,
    ) -> PhpResult<()> {
        let readonly = object.class().instance_properties.iter().filter(|property| property.is_readonly());
        self.magic_guards.unlocked.extend(readonly.filter_map(|property| Some((object.address(), property.slot?))));
        let result = action(self);
        self.magic_guards.unlocked.retain(|entry| entry.0 != object.address());
        result
    }

    pub(super) fn is_unlocked(&self, object: &Object, slot: u32) -> bool {
        self.magic_guards.unlocked.contains(&(object.address(), slot))
    }

    /// Uses up the one write that cloning allows to a readonly slot, if it is there.
    pub(super) fn take_unlock(&mut self, object: &Object, slot: u32) -> bool {
        let unlocked = &mut self.magic_guards.unlocked;
        unlocked
            .iter()
            .position(|&entry| entry == (object.address(), slot))
            .map(|found| unlocked.swap_remove(found))
            .is_some()
    }
}
