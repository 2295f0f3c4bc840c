//! Properties, constants, static properties and `instanceof`.
//!
//! A property op caches a class in `x` and a slot's byte offset in `y`. On `$this`, a property that the method's class
//! has is at the same offset in every subclass, so no class is checked.

use opline_bytecode::{ClassRef, Instruction, Operand};
use opline_heap::{Vacancy, layout};
use opline_runtime::access::Lookup;
use opline_runtime::{Class, ClassKind, Engine, Frame, Function, Object, ObjectExt, Property, Str, Value, ValueCell};

use super::{At, CONST, Kind, THIS, TMP, dereference, handler, need, null_cell, require, tag_is_in};
use crate::code::{Code, Pc, Resume};
use crate::machine::Machine;

/// What code does with a property, which decides whether its slot may be used directly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    /// Changes something inside it, or its value in place.
    Modify,
    Assign,
}

/// The property that `name` means, if its slot can be used with no checks but those of type, vacancy and readonly.
pub fn plain_property(class: &Class, name: &[u8], scope: Option<&Class>, purpose: Use) -> Option<&'static Property> {
    let Lookup::Declared(property) = class.lookup_property(name, scope) else { return None };
    let is_allowed =
        purpose == Use::Read || property.is_settable_from(scope) && (purpose == Use::Assign || !property.is_readonly());
    (is_allowed && property.slot.is_some() && !property.has_hooks() && !class.handlers.intercepts_properties())
        .then_some(property)
}

/// Where a property's slot is, in bytes from its object.
pub fn property_offset(property: &Property) -> usize {
    layout::OBJECT_SLOTS + property.slot.unwrap_or(0) as usize * size_of::<Value>()
}

/// For an assignment's `y`: the offset, and above it the tags that need no check. Readonly sets the top bit.
pub(crate) fn assignment_cache(property: &Property) -> usize {
    let tags = property.hint.as_ref().map_or(opline_runtime::TypeMask::MIXED.bits(), |hint| hint.accepted_tags);
    property_offset(property) | (tags as usize) << 32 | usize::from(property.is_readonly()) << 63
}

/// The slot that the op has cached, if the object in `a` has the cached class.
#[inline(always)]
unsafe fn cached_slot<const A: Kind>(at: &At<'_>) -> Option<*mut Value> {
    if A == THIS {
        return Some(slot_of(&*at.frame.address().cast(), at.pc));
    }
    (*at.cell::<A>(at.pc.a))
        .as_object()
        .filter(|object| object.class_pointer() as usize == at.pc.x.get())
        .map(|object| slot_of(object, at.pc))
}

#[inline(always)]
unsafe fn slot_of(object: &Object, pc: Pc) -> *mut Value {
    (object.address() + pc.y.get() as u32 as usize) as *mut Value
}

/// Fills a property op's cache for the object's class, and returns the slot.
#[inline(always)]
unsafe fn refill(at: &At<'_>, object: &Object, name: &Str, purpose: Use) -> Option<*mut Value> {
    let (class, scope) = (object.class(), at.frame.function().scope);
    let property = Machine::of(at.engine).remembered(at.pc, class, || plain_property(class, name, scope, purpose))?;
    at.pc.x.set(std::ptr::from_ref(class) as usize);
    if purpose == Use::Assign {
        at.pc.y.set(assignment_cache(property));
        at.pc.z.set(std::ptr::from_ref(property) as usize);
    } else {
        at.pc.y.set(property_offset(property));
    }
    Some(slot_of(object, at.pc))
}

#[inline(always)]
unsafe fn read_slot<const A: Kind, const R: Kind>(at: At<'_>, cell: *mut Value) -> Resume {
    if (*cell).is_undefined() {
        // In a quiet read, a typed property that was never assigned is null whatever magic methods there are.
        require!(at, at.pc.z.get() != 0 && A != TMP && Vacancy::NeverInitialised.describes(&*cell));
        return at.give_cell::<R>(null_cell());
    }
    if A != TMP {
        return at.give_cell::<R>(cell);
    }
    let (object, value) = (at.owned::<A>(at.pc.a), dereference(cell).clone());
    at.release_and_give::<R>(object, value)
}

/// `is_checked` says that the value is known to have the property's type.
#[inline(always)]
unsafe fn write_slot<const B: Kind>(at: At<'_>, cell: *mut Value, is_checked: bool) -> Resume {
    let cache = at.pc.y.get();
    if !is_checked && !tag_is_in(cache >> 32, at.read::<B>(at.pc.b)) {
        return store_checked::<B>(at.engine, at.frame, at.pc, cell);
    }
    require!(
        at,
        if (*cell).is_undefined() {
            Vacancy::NeverInitialised.describes(&*cell)
        } else {
            cache >> 63 == 0 && !(*cell).is_reference()
        }
    );
    let old = (*cell).replace(need!(at, at.take::<B>(at.pc.b)));
    at.release_and_next(old)
}

/// A class that needs no autoloading, and is the same each time that `function` names it.
pub fn fixed_class(engine: &mut Engine, function: &'static Function, class: ClassRef) -> Option<&'static Class> {
    match class {
        ClassRef::Named(name) => engine.declared_class(function.body()?.literals[name.0 as usize].as_string()?),
        ClassRef::SelfClass => function.scope,
        ClassRef::Parent => function.scope?.parent,
        ClassRef::Anonymous(id) => function.unit.declared_classes[id.0 as usize].get(),
        ClassRef::Static | ClassRef::Dynamic(_) => None,
    }
}

/// Like [`fixed_class`]. `static` is the same only for one called class.
pub(crate) unsafe fn known_class(engine: &mut Engine, frame: Frame, class: ClassRef) -> Option<&'static Class> {
    if class == ClassRef::Static { frame.called_class() } else { fixed_class(engine, frame.function(), class) }
}

/// The cell of a constant that can be read with no effect.
pub fn plain_constant(engine: &mut Engine, name: &[u8], fallback: bool) -> Option<&'static ValueCell> {
    let global = || &name[memchr::memrchr(b'\\', name).map_or(0, |separator| separator + 1)..];
    let found =
        engine.find_constant(name).ok()?.or_else(|| engine.find_constant(global()).ok()?.filter(|_| fallback))?;
    let cell = found.is_silent().then(|| engine.keep(ValueCell::default()))?;
    cell.set(found.value);
    Some(cell)
}

/// The cell of a class constant that has been evaluated, and can be read with no effect.
pub fn plain_class_constant(class: &Class, name: &[u8], scope: Option<&Class>) -> Option<&'static ValueCell> {
    let constant = *class.constants.get(name)?;
    let is_plain = constant.declared.annotations.attributes.is_empty()
        && class.kind != ClassKind::Trait
        && class.has_checked_cases();
    (is_plain && constant.is_visible_from(scope) && !constant.value.get().is_undefined()).then_some(&constant.value)
}

/// A static property that is initialised, and that `scope` may use so.
pub fn plain_static_property(
    class: &Class,
    name: &[u8],
    scope: Option<&Class>,
    writes: bool,
) -> Option<&'static Property> {
    let property = *class.properties.get(name)?;
    let is_ready = property.is_static() && property.is_static_initialised.get() && class.kind != ClassKind::Trait;
    (is_ready && property.is_visible_from(scope) && (!writes || property.is_settable_from(scope))).then_some(property)
}

#[inline(never)]
unsafe fn constant_cell(engine: &mut Engine, frame: Frame, pc: Pc) -> Option<*mut Value> {
    let code = Code::of(frame.function());
    let text = |index: u32| code.body.literals[index as usize].as_string();
    match *code.instruction(pc.b as u32) {
        Instruction::FetchConstant { name, fallback, .. } => plain_constant(engine, text(name.0)?, fallback),
        Instruction::FetchClassConstant { class, name: Operand::Const(name), .. } => {
            let (class, name) = (known_class(engine, frame, class)?, text(name.0)?);
            Machine::of(engine).remembered(pc, class, || plain_class_constant(class, name, code.function.scope))
        }
        _ => None,
    }
    .map(ValueCell::as_ptr)
}

/// `b` in the op tells whether the property is to be written.
#[inline(never)]
unsafe fn static_property(engine: &mut Engine, frame: Frame, pc: Pc) -> Option<&'static Property> {
    let (class, name) = &*(pc.z.get() as *const (ClassRef, Str));
    let (class, scope) = (known_class(engine, frame, *class)?, frame.function().scope);
    Machine::of(engine).remembered(pc, class, || plain_static_property(class, name, scope, pc.b != 0))
}

#[inline(always)]
unsafe fn called_class_key<const LATE: bool>(frame: Frame) -> usize {
    if LATE { frame.called_class().map_or(0, |class| std::ptr::from_ref(class) as usize) } else { 0 }
}

handler! {
    /// `a->b`. `z` is not zero for a quiet read.
    pub(crate) fn fetch<A: Kind, R: Kind>(at) {
        match cached_slot::<A>(&at) {
            Some(cell) => read_slot::<A, R>(at, cell),
            None => at.defer(fetch_missed::<A, R>),
        }
    }

    fn fetch_missed<A: Kind, R: Kind>(at) {
        let (object, name) = (need!(at, at.read::<A>(at.pc.a).as_object()), (*at.cell::<CONST>(at.pc.b)).handle());
        let cell = match refill(&at, object, name, Use::Read) {
            Some(cell) => cell,
            None => {
                let class = object.class();
                let is_ordinary = !class.handlers.intercepts_properties() && !class.properties.contains_key(name);
                let dynamic = object.dynamic_properties(at.engine).filter(|_| is_ordinary);
                std::ptr::from_ref(need!(at, dynamic.and_then(|dynamic| dynamic.get(opline_runtime::Key::String(name))))).cast_mut()
            }
        };
        read_slot::<A, R>(at, cell)
    }

    /// Passes on the cell of `a->b` for a change that no type can object to. It is never null.
    pub(crate) fn enter<A: Kind>(at) {
        let Some(cell) = cached_slot::<A>(&at) else { return at.defer(enter_missed::<A>) };
        if (*cell).is_null() { at.give_up() } else { at.pass(cell) }
    }

    fn enter_missed<A: Kind>(at) {
        let object = need!(at, at.read::<A>(at.pc.a).as_object());
        let cell = need!(at, refill(&at, object, (*at.cell::<CONST>(at.pc.b)).handle(), Use::Modify));
        if (*cell).is_null() { at.give_up() } else { at.pass(cell) }
    }

    /// `a->r = b`. The property is in `z`.
    pub(crate) fn store<A: Kind, B: Kind>(at) {
        let Some(cell) = cached_slot::<A>(&at) else { return at.defer(store_missed::<A, B>) };
        write_slot::<B>(at, cell, false)
    }

    fn store_missed<A: Kind, B: Kind>(at) {
        let object = need!(at, at.read::<A>(at.pc.a).as_object());
        let cell = need!(at, refill(&at, object, (*at.cell::<CONST>(at.pc.r)).handle(), Use::Assign));
        write_slot::<B>(at, cell, false)
    }

    /// Stores an object, whose class must be checked, in the slot that is passed.
    fn store_checked<B: Kind>(at) {
        let (hint, cell) = (&(*(at.pc.z.get() as *const Property)).hint, at.via);
        require!(at, hint.as_ref().is_some_and(|hint| hint.accepts_quickly(at.read::<B>(at.pc.b))));
        write_slot::<B>(at, cell, true)
    }

    /// The constant that instruction `b` names. Its cell is cached in `x`, for the called class in `y` if `LATE`.
    pub(crate) fn constant<LATE: bool, R: Kind>(at) {
        if at.pc.x.get() == 0 || LATE && at.pc.y.get() != called_class_key::<LATE>(at.frame) {
            return at.defer(constant_missed::<LATE, R>);
        }
        let cell = at.pc.x.get() as *mut Value;
        at.give_cell::<R>(cell)
    }

    #[cold]
    fn constant_missed<LATE: bool, R: Kind>(at) {
        at.engine.frame = Some(at.frame);
        at.pc.x.set(need!(at, constant_cell(at.engine, at.frame, at.pc)) as usize);
        at.pc.y.set(called_class_key::<LATE>(at.frame));
        at.defer(constant::<LATE, R>)
    }

    /// The static property that `z` names, cached in `x` like a constant. `b` is 0 to read it, 1 to change it as
    /// [`enter`] allows, and 2 for [`store_static`].
    pub(crate) fn fetch_static<LATE: bool, R: Kind>(at) {
        if at.pc.x.get() == 0 || LATE && at.pc.y.get() != called_class_key::<LATE>(at.frame) {
            return at.defer(static_missed::<LATE, R>);
        }
        let cell = (*(at.pc.x.get() as *const Property)).static_value.as_ptr();
        require!(at, !(*cell).is_undefined() && (at.pc.b != 1 || !(*cell).is_null()));
        at.give_cell::<R>(cell)
    }

    #[cold]
    fn static_missed<LATE: bool, R: Kind>(at) {
        at.pc.x.set(std::ptr::from_ref(need!(at, static_property(at.engine, at.frame, at.pc))) as usize);
        at.pc.y.set(called_class_key::<LATE>(at.frame));
        at.defer(fetch_static::<LATE, R>)
    }

    /// Assigns `b` to the static property that the op before found.
    pub(crate) fn store_static<B: Kind>(at) {
        let property = &*((*at.pc.0.sub(1)).x.get() as *const Property);
        let value = at.read::<B>(at.pc.b);
        require!(at, !(*at.via).is_reference() && property.hint.as_ref().is_none_or(|hint| hint.accepts_quickly(value)));
        let old = (*at.via).replace(need!(at, at.take::<B>(at.pc.b)));
        at.release_and_next(old)
    }

    /// `a instanceof` the class that instruction `b` names, which is cached in `x`.
    pub(crate) fn instance_of<A: Kind, R: Kind>(at) {
        let value = at.read::<A>(at.pc.a);
        let truth = match (value.as_object(), (at.pc.x.get() as *const Class).as_ref()) {
            (Some(object), Some(class)) => object.class().is_a(class),
            (Some(_), None) => return at.defer(instance_of_missed::<A, R>),
            (None, _) if value.is_undefined() => return at.give_up(),
            (None, _) => false,
        };
        let operand = at.owned::<A>(at.pc.a);
        at.release_and_decide::<R>(operand, truth)
    }

    /// A class that is not declared has no instances. `y` counts the classes there were when that was last so.
    fn instance_of_missed<A: Kind, R: Kind>(at) {
        if at.pc.y.get() != at.engine.classes.by_name.len() {
            let &Instruction::InstanceOf { class, .. } = Code::of(at.frame.function()).instruction(at.pc.b as u32) else { return at.give_up() };
            if let Some(class) = known_class(at.engine, at.frame, class) {
                at.pc.x.set(std::ptr::from_ref(class) as usize);
                return at.defer(instance_of::<A, R>);
            }
            at.pc.y.set(at.engine.classes.by_name.len());
        }
        let operand = at.owned::<A>(at.pc.a);
        at.release_and_decide::<R>(operand, false)
    }
}
