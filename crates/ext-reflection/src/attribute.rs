//! `ReflectionAttribute`.

use opline_bytecode::Annotations;
use opline_runtime::{Array, Class, ClassKind, Context, Engine, Handlers, Modifiers, Object, PhpResult, Thrown};
use opline_runtime::{text, value_name};

use crate::describe;
use crate::subject::{HANDLERS, Subject, refuse, subject};

pub(crate) const REFLECTION_ATTRIBUTE_HANDLERS: Handlers = HANDLERS;

const IS_INSTANCEOF: i64 = 2;
const ALL_TARGETS: i64 = 127;
const IS_REPEATABLE: i64 = 128;
const TARGET_NAMES: [&str; 7] = ["class", "function", "method", "property", "class constant", "parameter", "constant"];

/// In the order of the bits of `Attribute::TARGET_*`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Class,
    Function,
    Method,
    Property,
    ClassConstant,
    Parameter,
    Constant,
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    pub declared: &'static opline_bytecode::Attribute,
    siblings: &'static Annotations,
    context: Context,
    target: Target,
}

/// What `getAttributes` returns.
pub(crate) fn list(
    engine: &mut Engine,
    siblings: &'static Annotations,
    context: Context,
    target: Target,
    name: Option<&[u8]>,
    flags: i64,
) -> PhpResult<Array> {
    if flags & !IS_INSTANCEOF != 0 {
        return Err(engine.argument_value_error(2, "must be a valid attribute filter flag"));
    }
    let base = name.filter(|_| flags != 0).map(|name| engine.require_class(name)).transpose()?;
    let mut reflectors = Array::new();
    for declared in &siblings.attributes {
        let is_wanted = match (base, name) {
            (Some(base), _) => engine.find_class(&declared.name)?.is_some_and(|class| class.is_a(base)),
            (None, Some(name)) => declared.name.eq_ignore_ascii_case(name.strip_prefix(b"\\").unwrap_or(name)),
            (None, None) => true,
        };
        if is_wanted {
            let attribute = Attribute { declared, siblings, context, target };
            reflectors.push(Subject::Attribute(attribute).into_reflector(engine, "ReflectionAttribute")?);
        }
    }
    Ok(reflectors)
}

fn attribute(engine: &mut Engine, this: &Object) -> PhpResult<Attribute> {
    subject!(engine, this, Subject::Attribute(attribute) => *attribute)
}

pub(crate) fn construct(engine: &mut Engine) -> Thrown {
    refuse(engine, "Cannot directly instantiate ReflectionAttribute")
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    attribute(engine, this).map(|attribute| describe::attribute(engine, attribute.declared, attribute.context))
}

pub(crate) fn get_target(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(1 << attribute(engine, this)?.target as u32)
}

pub(crate) fn is_repeated(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    let Attribute { declared, siblings, .. } = attribute(engine, this)?;
    Ok(siblings.attributes.iter().filter(|other| other.name.eq_ignore_ascii_case(&declared.name)).count() > 1)
}

pub(crate) fn get_arguments(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let attribute = attribute(engine, this)?;
    engine.evaluate_arguments(&attribute.declared.arguments, attribute.context)
}

/// The flags in an attribute class's own `#[Attribute]`.
fn flags_of(engine: &mut Engine, class: &'static Class) -> PhpResult<i64> {
    let context = Context::new(class.unit, Some(class));
    let Some(arguments) = engine.attribute_arguments(&class.declared.annotations, "Attribute", context)? else {
        return Err(engine.error(text!["Attempting to use non-attribute class \"", class, "\" as attribute"]));
    };
    let Some(flags) = arguments.values().next() else { return Ok(ALL_TARGETS) };
    match flags.as_int() {
        Some(flags) if flags & !(ALL_TARGETS | IS_REPEATABLE) == 0 => Ok(flags),
        Some(_) => Err(engine.error("Invalid attribute flags specified")),
        None => Err(engine.error(text![
            "Attribute::__construct(): Argument #1 ($flags) must be of type int, ",
            value_name(flags),
            " given"
        ])),
    }
}

/// What the compiler would have said about a built-in attribute, but for `#[DelayedTargetValidation]`.
fn delayed_objection(attribute: &Attribute, class: &Class) -> Option<Vec<u8>> {
    if *class.name == *b"NoDiscard" && attribute.context.function?.hooked_property().is_some() {
        return Some("#[\\NoDiscard] is not supported for property hooks".into());
    }
    let owner = attribute.context.scope.filter(|_| attribute.target == Target::Class)?;
    let description = match (&*class.name, owner.kind) {
        (b"Deprecated", ClassKind::Trait) => return None,
        (b"Attribute", ClassKind::Class) => {
            owner.modifiers.contains(Modifiers::ABSTRACT).then_some("abstract class")?
        }
        (b"AllowDynamicProperties", ClassKind::Class) => {
            owner.modifiers.contains(Modifiers::READONLY).then_some("readonly class")?
        }
        (b"Deprecated" | b"Attribute" | b"AllowDynamicProperties", _) => owner.keyword(),
        _ => return None,
    };
    Some(text!["Cannot apply #[\\", class, "] to ", description, " ", owner])
}

pub(crate) fn new_instance(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let attribute = attribute(engine, this)?;
    let name = &attribute.declared.name;
    let class =
        engine.find_class(name)?.ok_or_else(|| engine.error(text!["Attribute class \"", name, "\" not found"]))?;
    let flags = flags_of(engine, class)?;
    if flags >> attribute.target as u32 & 1 == 0 {
        let allowed: Vec<_> =
            (0..TARGET_NAMES.len()).filter(|bit| flags >> bit & 1 != 0).map(|bit| TARGET_NAMES[bit]).collect();
        let target = TARGET_NAMES[attribute.target as usize];
        return Err(engine.error(text![
            "Attribute \"",
            name,
            "\" cannot target ",
            target,
            " (allowed targets: ",
            allowed.join(", "),
            ")"
        ]));
    }
    if flags & IS_REPEATABLE == 0 && is_repeated(engine, this)? {
        return Err(engine.error(text!["Attribute \"", name, "\" must not be repeated"]));
    }
    if let Some(objection) = delayed_objection(&attribute, class) {
        return Err(engine.error(objection));
    }
    let arguments = get_arguments(engine, this)?;
    let object = engine.instantiate(class)?;
    match class.magic.construct {
        Some(constructor) if !constructor.modifiers.contains(Modifiers::PUBLIC) => {
            Err(engine.error(text!["Attribute constructor of class ", class, " must be public"]))
        }
        None if !arguments.is_empty() => {
            Err(engine.error(text!["Attribute class ", class, " does not have a constructor, cannot pass arguments"]))
        }
        _ => {
            let construct = |engine: &mut Engine| engine.construct(&object, None, &arguments);
            engine.as_if_at(attribute.context, attribute.declared.line, construct).map(|()| object)
        }
    }
}
