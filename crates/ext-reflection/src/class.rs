//! `ReflectionClass` and `ReflectionObject`: what a class is, and how it is related to others.

pub(crate) mod instances;
pub(crate) mod lazy;
pub(crate) mod members;

use opline_bytecode::TraitRule;
use opline_runtime::{Array, Class, ClassKind, Context, Engine, Handlers, Modifiers, Object, ObjectExt, PhpResult};
use opline_runtime::{Str, Value, text};

use crate::attribute::{self, Target};
use crate::subject::{HANDLERS, Subject, class_argument, doc_comment, refuse, subject, until_nul};
use crate::{describe, extension};

pub(crate) const REFLECTION_CLASS_HANDLERS: Handlers = HANDLERS;

pub(crate) fn reflect(engine: &mut Engine, class: &'static Class) -> PhpResult<Object> {
    let reflector = if class.kind == ClassKind::Enum { "ReflectionEnum" } else { "ReflectionClass" };
    Subject::Class(class, None).into_reflector(engine, reflector)
}

pub(crate) fn reflect_by_name(engine: &mut Engine, classes: &[&'static Class]) -> PhpResult<Array> {
    let mut reflectors = Array::new();
    for class in classes {
        reflectors.set(&class.name, reflect(engine, class)?);
    }
    Ok(reflectors)
}

pub(crate) fn class_of(engine: &mut Engine, this: &Object) -> PhpResult<&'static Class> {
    subject!(engine, this, Subject::Class(class, _) => *class)
}

fn class_and_object(engine: &mut Engine, this: &Object) -> PhpResult<(&'static Class, Option<Object>)> {
    subject!(engine, this, Subject::Class(class, object) => (*class, object.clone()))
}

pub(crate) fn reflection_class_construct(engine: &mut Engine, this: &Object, class: &Value) -> PhpResult<()> {
    class_argument(engine, class, -1).map(|class| Subject::Class(class, None).assign(engine, this))
}

pub(crate) fn reflection_object_construct(engine: &mut Engine, this: &Object, object: &Object) {
    Subject::Class(object.class(), Some(object.clone())).assign(engine, this);
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    let (class, object) = class_and_object(engine, this)?;
    describe::class(engine, class, object.as_ref(), "")
}

pub(crate) fn is_internal(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.is_builtin())
}

pub(crate) fn is_user_defined(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(!is_internal(engine, this)?)
}

pub(crate) fn is_anonymous(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.is_anonymous())
}

pub(crate) fn is_interface(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.kind == ClassKind::Interface)
}

pub(crate) fn is_trait(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.kind == ClassKind::Trait)
}

pub(crate) fn is_enum(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.kind == ClassKind::Enum)
}

pub(crate) fn is_abstract(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let class = class_of(engine, this)?;
    let methods = class.methods.values().map(|method| method.modifiers);
    let mut members = methods.chain(class.properties.values().map(|property| property.modifiers));
    Ok(class.modifiers.contains(Modifiers::ABSTRACT)
        || class.kind != ClassKind::Class && members.any(|modifiers| modifiers.contains(Modifiers::ABSTRACT)))
}

pub(crate) fn is_final(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    class_of(engine, this).map(|class| class.modifiers.contains(Modifiers::FINAL) || class.kind == ClassKind::Enum)
}

pub(crate) fn is_read_only(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.modifiers.contains(Modifiers::READONLY))
}

pub(crate) fn get_modifiers(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    let explicit = (class_of(engine, this)?.modifiers & Modifiers::ABSTRACT).bits();
    Ok(explicit | u32::from(is_final(engine, this)?) << 5 | u32::from(is_read_only(engine, this)?) << 16)
}

/// The class, if PHP code declares it.
fn written(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static Class>> {
    Ok(Some(class_of(engine, this)?).filter(|class| !class.is_builtin()))
}

pub(crate) fn get_file_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<Str>> {
    Ok(written(engine, this)?.map(|class| class.unit.path.clone()))
}

pub(crate) fn get_start_line(engine: &mut Engine, this: &Object) -> PhpResult<Option<u32>> {
    Ok(written(engine, this)?.map(|class| class.declared.start_line))
}

pub(crate) fn get_end_line(engine: &mut Engine, this: &Object) -> PhpResult<Option<u32>> {
    Ok(written(engine, this)?.map(|class| class.declared.end_line))
}

pub(crate) fn get_doc_comment(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static [u8]>> {
    Ok(doc_comment(&class_of(engine, this)?.declared.annotations))
}

pub(crate) fn get_extension(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    get_extension_name(engine, this)?.map(|name| extension::reflect(engine, name)).transpose()
}

pub(crate) fn get_extension_name(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static str>> {
    Ok(class_of(engine, this)?.unit.extension())
}

pub(crate) fn get_attributes(engine: &mut Engine, this: &Object, name: Option<&[u8]>, flags: i64) -> PhpResult<Array> {
    let class = class_of(engine, this)?;
    attribute::list(
        engine,
        &class.declared.annotations,
        Context::new(class.unit, Some(class)),
        Target::Class,
        name,
        flags,
    )
}

pub(crate) fn get_parent_class(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    class_of(engine, this)?.parent.map(|parent| reflect(engine, parent)).transpose()
}

pub(crate) fn get_interfaces(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    class_of(engine, this).and_then(|class| reflect_by_name(engine, &class.interfaces))
}

pub(crate) fn get_interface_names(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    Ok(class_of(engine, this)?.interfaces.iter().map(|interface| &interface.name).collect())
}

pub(crate) fn get_traits(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    class_of(engine, this).and_then(|class| reflect_by_name(engine, &class.traits))
}

pub(crate) fn get_trait_names(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    Ok(class_of(engine, this)?.declared.traits.iter().map(|name| &**name).collect())
}

pub(crate) fn get_trait_aliases(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let (class, mut aliases) = (class_of(engine, this)?, Array::new());
    for rule in &class.declared.trait_rules {
        if let TraitRule::Alias { from, method, alias: Some(alias), .. } = rule {
            let owner = || class.traits.iter().find(|used| used.method(method).is_some()).map(|used| &*used.name);
            aliases.set_named(&**alias, text![from.as_deref().or_else(owner).unwrap_or_default(), "::", method]);
        }
    }
    Ok(aliases)
}

/// The class that an argument names or reflects.
fn other_class(engine: &mut Engine, other: &Value, noun: &str, code: i64) -> PhpResult<&'static Class> {
    let Some(name) = other.as_string() else {
        let class = other.as_object().and_then(|reflector| match reflector.payload(engine)? {
            Subject::Class(class, _) => Some(*class),
            _ => None,
        });
        return class
            .ok_or_else(|| engine.error("Internal error: Failed to retrieve the argument's reflection object"));
    };
    let message = || text![noun, " \"", until_nul(name), "\" does not exist"];
    engine.find_class(name)?.ok_or_else(|| engine.throw_with_code("ReflectionException", &message(), code))
}

pub(crate) fn is_subclass_of(engine: &mut Engine, this: &Object, other: &Value) -> PhpResult<bool> {
    let other = other_class(engine, other, "Class", -1)?;
    class_of(engine, this).map(|class| !class.is(other) && class.is_a(other))
}

pub(crate) fn implements_interface(engine: &mut Engine, this: &Object, interface: &Value) -> PhpResult<bool> {
    let (interface, class) = (other_class(engine, interface, "Interface", 0)?, class_of(engine, this)?);
    if interface.kind != ClassKind::Interface {
        return Err(refuse(engine, text![interface, " is not an interface"]));
    }
    Ok(class.is_a(interface))
}
