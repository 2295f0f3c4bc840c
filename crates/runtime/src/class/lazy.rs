//! Lazy ghosts and proxies.
//!
//! A slot that waits for the initialiser is [`Vacancy::Lazy`], so every fast path gives up on it. A lazy object has no
//! dynamic properties, and keeps its state in their place, where freeing and the collector find it.

use opline_heap::Vacancy;

use crate::{Array, Callee, Class, Engine, Function, Modifiers, Object, ObjectExt, PhpResult, Property, Resource};
use crate::{Str, Value, text, value_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LazyKind {
    Ghost,
    Proxy,
}

/// What an object is to be made lazy with.
pub struct Laziness {
    pub kind: LazyKind,
    /// The callable as the program gave it, and what it resolved to.
    pub initializer: Value,
    pub callee: Callee,
    pub skips_initialization_on_serialize: bool,
}

/// The part of a [`Laziness`] that holds no object, and so hides no cycle from the collector.
#[derive(Clone)]
struct Plan {
    kind: LazyKind,
    function: &'static Function,
    called_class: Option<&'static Class>,
    magic_name: Option<Str>,
    skips_initialization_on_serialize: bool,
}

/// The keys of the state. An initialised proxy has only the last.
const PLAN: i64 = 0;
const INITIALIZER: i64 = 1;
const THIS: i64 = 2;
const CLOSURE: i64 = 3;
const INSTANCE: i64 = 4;

/// The addresses of the objects whose initialiser is running.
#[derive(Default)]
struct Initializing(Vec<usize>);

fn stored_properties(class: &Class) -> impl Iterator<Item = (&'static Property, u32)> {
    class.instance_properties.iter().filter_map(|&property| Some((property, property.slot?)))
}

fn is_waiting(object: &Object, slot: u32) -> bool {
    let value = object.slot(slot);
    (Vacancy::Lazy.describes(&value), value.unpin()).0
}

/// Puts a value back in a slot, where a reference is typed again.
fn restore_slot(object: &Object, property: &'static Property, slot: u32, value: Value) {
    let earlier = object.replace_slot(slot, Value::UNDEFINED);
    value.as_reference().inspect(|reference| property.constrain(reference, object.cell(slot), Some(object)));
    object.replace_slot(slot, value);
    drop(earlier);
}

impl Engine {
    fn lazy_field(&self, object: &Object, key: i64) -> Option<Value> {
        object.lazy_state(self)?.get(key).cloned()
    }

    fn plan(&self, object: &Object) -> Option<Plan> {
        self.lazy_field(object, PLAN)?.as_resource()?.contents::<Plan>(self).cloned()
    }

    /// The real instance, if this is a proxy that has been initialised.
    pub fn proxied_instance(&self, object: &Object) -> Option<Object> {
        self.lazy_field(object, INSTANCE)?.into_object().ok()
    }

    /// Where an object's properties are now: itself, or the end of a chain of initialised proxies.
    pub fn behind_proxies(&self, object: &Object) -> Object {
        let chain = std::iter::successors(Some(object.clone()), |link| self.proxied_instance(link));
        chain.last().unwrap_or_else(|| object.clone())
    }

    /// `None` for an ordinary object. A proxy stays one after it is initialised.
    pub fn lazy_kind(&self, object: &Object) -> Option<LazyKind> {
        object.is_lazy().then(|| self.plan(object).map_or(LazyKind::Proxy, |plan| plan.kind))
    }

    pub fn is_uninitialized_lazy(&self, object: &Object) -> bool {
        self.lazy_field(object, PLAN).is_some()
    }

    /// `None` once the object is initialised.
    pub fn lazy_initializer(&self, object: &Object) -> Option<Value> {
        self.lazy_field(object, INITIALIZER)
    }

    pub(crate) fn initializes_on_serialize(&self, object: &Object) -> bool {
        self.plan(object).is_none_or(|plan| !plan.skips_initialization_on_serialize)
    }

    /// Whether using this property would run an initialiser.
    pub fn is_lazy_property(&self, object: &Object, property: &Property) -> bool {
        let object = self.behind_proxies(object);
        object.is_lazy() && slot_in(&object, property).is_some_and(|(_, slot)| is_waiting(&object, slot))
    }

    fn check_can_be_lazy(&mut self, class: &'static Class) -> PhpResult<()> {
        let mut lineage = std::iter::successors(Some(class), |class| class.parent);
        let Some(internal) = lineage.find(|class| class.is_builtin() && *class.name != *b"stdClass") else {
            return Ok(());
        };
        let reason =
            if internal.is(class) { text![" is internal"] } else { text![" inherits internal class ", internal] };
        Err(self.error(text!["Cannot make instance of internal class lazy: ", class, reason]))
    }

    /// `ReflectionClass::newLazyGhost` and `newLazyProxy`.
    pub fn new_lazy_object(&mut self, class: &'static Class, laziness: Laziness) -> PhpResult<Object> {
        self.check_can_be_lazy(class)?;
        let object = self.instantiate(class)?;
        stored_properties(class).for_each(|(_, slot)| drop(object.replace_slot(slot, Vacancy::Lazy.cell())));
        self.begin_laziness(&object, laziness);
        Ok(object)
    }

    /// `ReflectionClass::resetAsLazyGhost` and `resetAsLazyProxy`. Only the properties of `class` become lazy.
    pub fn reset_as_lazy(
        &mut self,
        class: &'static Class,
        object: &Object,
        laziness: Laziness,
        skips_destructor: bool,
    ) -> PhpResult<()> {
        if self.is_uninitialized_lazy(object) {
            return Err(self.throw("ReflectionException", "Object is already lazy"));
        }
        self.check_can_be_lazy(object.class())?;
        if self.state::<Initializing>().0.contains(&object.address()) {
            return Err(self.error("Can not reset an object while it is being initialized"));
        }
        if !skips_destructor {
            self.destruct(object)?;
        }
        // What is released here waits for its destructors until the object is whole again.
        object.set_lazy_state(self, None);
        for (property, slot) in stored_properties(class).filter_map(|(property, _)| slot_in(object, property)) {
            let is_final = (property.modifiers | object.class().modifiers).contains(Modifiers::FINAL);
            if !(property.is_readonly() && is_final && !object.slot(slot).is_undefined()) {
                object.replace_slot(slot, Vacancy::Lazy.cell());
            }
        }
        self.begin_laziness(object, laziness);
        self.finish_paused_frees()
    }

    fn begin_laziness(&mut self, object: &Object, laziness: Laziness) {
        let Laziness { kind, initializer, callee, skips_initialization_on_serialize } = laziness;
        let Callee { function, this, called_class, closure, magic_name } = callee;
        let plan = Plan { kind, function, called_class, magic_name, skips_initialization_on_serialize };
        let plan = Resource::new(0, "lazy object", Box::new(plan));
        let state: [Value; 4] = [plan.into(), initializer, this.into(), closure.into()];
        object.set_lazy_state(self, Some(state.into_iter().collect()));
        object.set_needs_destructor(false);
        self.end_laziness_if_complete(object);
    }

    /// An object with no lazy property left is an ordinary one.
    fn end_laziness_if_complete(&mut self, object: &Object) {
        if self.is_uninitialized_lazy(object)
            && !stored_properties(object.class()).any(|(_, slot)| is_waiting(object, slot))
        {
            object.set_lazy_state(self, None);
            object.set_needs_destructor(object.class().magic.destruct.is_some());
        }
    }

    fn fill_with_default(&mut self, object: &Object, slot: u32) {
        if is_waiting(object, slot) {
            let default = object.class().known_defaults().and_then(|defaults| defaults.get(slot as usize));
            object.replace_slot(slot, default.cloned().unwrap_or(Vacancy::NeverInitialised.cell()));
        }
    }

    /// `ReflectionClass::markLazyObjectAsInitialized`. Returns the object that has the properties.
    pub fn mark_lazy_initialized(&mut self, object: &Object) -> Object {
        if self.is_uninitialized_lazy(object) {
            stored_properties(object.class()).for_each(|(_, slot)| self.fill_with_default(object, slot));
            self.end_laziness_if_complete(object);
        }
        self.proxied_instance(object).unwrap_or_else(|| object.clone())
    }

    /// `ReflectionProperty::skipLazyInitialization`, for a property that is neither static nor virtual.
    pub fn skip_lazy_initialization(&mut self, object: &Object, property: &Property) {
        let object = self.behind_proxies(object);
        if let Some((_, slot)) = slot_in(&object, property) {
            self.fill_with_default(&object, slot);
            self.end_laziness_if_complete(&object);
        }
    }

    /// `ReflectionProperty::setRawValueWithoutLazyInitialization`, for a property that is neither static nor virtual.
    pub fn set_without_lazy_initialization(
        &mut self,
        object: &Object,
        property: &Property,
        value: Value,
    ) -> PhpResult<()> {
        let object = self.behind_proxies(object);
        let Some((property, slot)) = slot_in(&object, property) else { return Ok(()) };
        let was_waiting = is_waiting(&object, slot);
        if was_waiting {
            object.replace_slot(slot, Vacancy::NeverInitialised.cell());
        }
        let written = self.write_stored(&object, property, slot, Some(property.class), value);
        if was_waiting && object.slot(slot).is_undefined() && self.is_uninitialized_lazy(&object) {
            object.replace_slot(slot, Vacancy::Lazy.cell());
        }
        self.end_laziness_if_complete(&object);
        written.map(drop)
    }

    /// Runs every initialiser that is due, and returns the object that has the properties.
    pub fn initialize_lazy(&mut self, object: &Object) -> PhpResult<Object> {
        let mut current = object.clone();
        while current.is_lazy() {
            match (self.plan(&current), self.proxied_instance(&current)) {
                (Some(plan), _) => self.run_initializer(&current, plan)?,
                (None, Some(instance)) => current = instance,
                (None, None) => break,
            }
        }
        Ok(current)
    }

    fn run_initializer(&mut self, object: &Object, plan: Plan) -> PhpResult<()> {
        let Plan { kind, function, called_class, magic_name, .. } = plan;
        let held = |key| self.lazy_field(object, key)?.into_object().ok();
        let callee = Callee { function, this: held(THIS), called_class, closure: held(CLOSURE), magic_name };
        let state = object.set_lazy_state(self, None);
        let earlier: Vec<_> =
            stored_properties(object.class()).map(|(property, slot)| (property, slot, object.slot(slot))).collect();
        if kind == LazyKind::Ghost {
            earlier.iter().for_each(|&(_, slot, _)| self.fill_with_default(object, slot));
        }

        self.state::<Initializing>().0.push(object.address());
        let returned = self.call(&callee, [object.into()]);
        self.state::<Initializing>().0.retain(|&address| address != object.address());
        let outcome = returned.and_then(|returned| match kind {
            LazyKind::Ghost if returned.is_null() => {
                object.set_needs_destructor(object.class().magic.destruct.is_some());
                Ok(())
            }
            LazyKind::Ghost => Err(self.type_error("Lazy object initializer must return NULL or no value")),
            LazyKind::Proxy => self.checked_instance(object, returned).map(|real| self.become_proxy(object, real)),
        });
        if outcome.is_err() {
            earlier.into_iter().for_each(|(property, slot, value)| restore_slot(object, property, slot, value));
            object.set_lazy_state(self, state);
        }
        outcome
    }

    fn checked_instance(&mut self, proxy: &Object, returned: Value) -> PhpResult<Object> {
        let class = proxy.class();
        let instance = returned.into_object().map_err(|other| {
            let demand = "Lazy proxy factory must return an instance of a class compatible with ";
            self.type_error(text![demand, class, ", ", value_name(&other), " returned"])
        })?;
        let real = instance.class();
        let shape = |class: &Class| {
            let address = |method: Option<&Function>| method.map(std::ptr::from_ref);
            (stored_properties(class).count(), address(class.magic.destruct), address(class.magic.clone))
        };
        if !class.is_a(real) || shape(class) != shape(real) {
            return Err(self.type_error(text![
                "The real instance class ",
                real,
                " is not compatible with the proxy class ",
                class,
                ". The proxy must be a instance of the same class as the real instance, or a sub-class with no ",
                "additional properties, and no overrides of the __destructor or __clone methods."
            ]));
        }
        if instance.is(proxy) || instance.is_lazy() {
            return Err(self.error("Lazy proxy factory must return a non-lazy object"));
        }
        Ok(instance)
    }

    pub(super) fn become_proxy(&mut self, proxy: &Object, instance: Object) {
        let mut state = Array::new();
        state.set(INSTANCE, instance);
        proxy.set_lazy_state(self, Some(state));
        proxy.set_needs_destructor(false);
        stored_properties(proxy.class()).for_each(|(_, slot)| drop(proxy.replace_slot(slot, Vacancy::Lazy.cell())));
    }
}

/// A property as the object's own class has it, which may have redeclared it, with its slot there.
fn slot_in(object: &Object, property: &Property) -> Option<(&'static Property, u32)> {
    let is_private = |property: &Property| property.modifiers.contains(Modifiers::PRIVATE);
    stored_properties(object.class()).find(|(own, _)| {
        std::ptr::eq(*own, property) || own.name == property.name && !is_private(own) && !is_private(property)
    })
}
