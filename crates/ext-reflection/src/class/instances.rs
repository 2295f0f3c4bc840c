//! What `ReflectionClass` says about instances, and making them.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Class, ClassKind, Engine, Function, Modifiers, Object, ObjectExt, PhpResult, text};

use super::class_of;
use crate::routine::variadic_arguments;
use crate::subject::refuse;

fn is_concrete(class: &Class) -> bool {
    class.kind == ClassKind::Class && !class.modifiers.contains(Modifiers::ABSTRACT)
}

fn is_open(method: Option<&Function>) -> bool {
    method.is_none_or(|method| method.modifiers.contains(Modifiers::PUBLIC))
}

/// Whether `foreach` does more than list the stored properties.
pub(crate) fn has_own_iteration(class: &Class) -> bool {
    class.instance_properties.iter().any(|property| property.has_hooks())
        || class.kind != ClassKind::Interface
            && class.interfaces.iter().any(|interface| *interface.name == *b"Traversable")
}

pub(crate) fn is_instantiable(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    class_of(engine, this).map(|class| is_concrete(class) && is_open(class.magic.construct))
}

pub(crate) fn is_cloneable(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    class_of(engine, this).map(|class| is_concrete(class) && is_open(class.magic.clone) && class.handlers.is_cloneable)
}

pub(crate) fn is_iterable(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let (class, traversable) = (class_of(engine, this)?, engine.builtin_class("Traversable")?);
    Ok((is_concrete(class) || class.kind == ClassKind::Enum) && class.is_a(traversable))
}

pub(crate) fn is_instance(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<bool> {
    Ok(object.class().is_a(class_of(engine, this)?))
}

pub(crate) fn new_instance(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Object> {
    new_instance_args(engine, this, &variadic_arguments(arguments))
}

pub(crate) fn new_instance_args(engine: &mut Engine, this: &Object, arguments: &Array) -> PhpResult<Object> {
    let class = class_of(engine, this)?;
    let object = engine.instantiate(class)?;
    let complaint = match class.magic.construct {
        constructor if !is_open(constructor) => text!["Access to non-public constructor of class ", class],
        None if !arguments.is_empty() => {
            text!["Class ", class, " does not have a constructor, so you cannot pass any constructor arguments"]
        }
        _ => return engine.construct(&object, Some(class), arguments).map(|()| object),
    };
    Err(refuse(engine, complaint))
}

pub(crate) fn new_instance_without_constructor(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let class = class_of(engine, this)?;
    let has_own_storage = class.handlers.create.is_some() || class.handlers.refuses_new.is_some();
    if class.is_builtin() && has_own_storage && class.modifiers.contains(Modifiers::FINAL) {
        let complaint =
            " is an internal class marked as final that cannot be instantiated without invoking its constructor";
        return Err(refuse(engine, text!["Class ", class, complaint]));
    }
    engine.instantiate(class)
}
