//! The methods, properties and constants of a `ReflectionClass`.

use opline_runtime::access::{Cursor, Presence};
use opline_runtime::{Array, Class, ClassConstant, Engine, Modifiers, Object, PhpResult, Property, Str, Value, text};

use super::{class_and_object, class_of};
use crate::property::{Member, modifiers_of, own_property};
use crate::routine::Routine;
use crate::subject::{Subject, class_argument, refuse, until_nul};
use crate::{class_constant, method};

fn passes(modifiers: Modifiers, filter: Option<i64>) -> bool {
    filter.is_none_or(|filter| i64::from(modifiers.bits()) & filter != 0)
}

/// Whether a member counts as one of `class`: an ancestor's private ones do not.
pub(crate) fn belongs(modifiers: Modifiers, owner: &Class, class: &Class) -> bool {
    !modifiers.contains(Modifiers::PRIVATE) || owner.is(class)
}

pub(crate) fn methods(engine: &mut Engine, class: &'static Class, object: Option<&Object>) -> Vec<Routine> {
    let own = class.methods.values().filter(|method| belongs(method.modifiers, method.scope.unwrap_or(class), class));
    let invoke = Routine::method(engine, class, b"__invoke", object).filter(Routine::is_closure_invoke);
    own.map(|method| Routine::of(method, Some(class))).chain(invoke).collect()
}

pub(crate) fn properties(class: &'static Class) -> impl Iterator<Item = &'static Property> + Clone {
    class.properties.values().copied().filter(move |property| belongs(property.modifiers, property.class, class))
}

pub(crate) fn dynamic_names(engine: &Engine, object: Option<&Object>) -> Vec<Str> {
    let dynamic = object.and_then(|object| object.dynamic_properties(engine));
    let names = dynamic.into_iter().flatten().map(|(name, _)| name.to_str());
    names
        .filter(|name| {
            object.is_none_or(|object| !opline_runtime::ObjectExt::class(object).properties.contains_key(name))
        })
        .collect()
}

pub(crate) fn get_constructor(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    let class = class_of(engine, this)?;
    class.magic.construct.map(|constructor| Routine::of(constructor, Some(class)).into_reflector(engine)).transpose()
}

pub(crate) fn has_method(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    class_of(engine, this).map(|class| Routine::method(engine, class, name, None).is_some())
}

pub(crate) fn get_method(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Object> {
    let (class, object) = class_and_object(engine, this)?;
    let found = Routine::method(engine, class, name, object.as_ref());
    found.ok_or_else(|| method::missing(engine, class, name))?.into_reflector(engine)
}

pub(crate) fn get_methods(engine: &mut Engine, this: &Object, filter: Option<i64>) -> PhpResult<Array> {
    let (class, object) = class_and_object(engine, this)?;
    let methods = methods(engine, class, object.as_ref()).into_iter();
    methods
        .filter(|method| passes(method.function.modifiers, filter))
        .map(|method| method.into_reflector(engine))
        .collect()
}

pub(crate) fn has_property(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<bool> {
    match class_and_object(engine, this)? {
        (class, Some(object)) if !class.properties.contains_key(name) => {
            engine.has_property(&object, name, Some(class), Presence::Exists)
        }
        (class, _) => Ok(own_property(class, name).is_some()),
    }
}

pub(crate) fn get_property(engine: &mut Engine, this: &Object, name: &Str) -> PhpResult<Object> {
    let (class, object) = class_and_object(engine, this)?;
    let separator = name.windows(2).position(|pair| pair == b"::");
    let member = match (Member::find(engine, class, name, object.as_ref()), separator) {
        (Some(member), _) => Ok(member),
        (None, None) => Err((class, name.clone())),
        (None, Some(at)) => {
            let (base, name) = (class_argument(engine, &name[..at].into(), -1)?, name.slice(at + 2..name.len()));
            if !class.is_a(base) {
                let message = text![
                    "Fully qualified property name ",
                    base,
                    "::$",
                    name,
                    " does not specify a base class of ",
                    class
                ];
                return Err(engine.throw_with_code("ReflectionException", &message, -1));
            }
            own_property(base, &name).map(Member::declared).ok_or((base, name))
        }
    };
    let member = member.map_err(|(class, name)| crate::property::missing(engine, class, &name))?;
    Subject::Property(member).into_reflector(engine, "ReflectionProperty")
}

pub(crate) fn get_properties(engine: &mut Engine, this: &Object, filter: Option<i64>) -> PhpResult<Array> {
    let (class, object) = class_and_object(engine, this)?;
    let declared = properties(class).filter(|property| passes(modifiers_of(property), filter)).map(Member::declared);
    let dynamic = dynamic_names(engine, object.as_ref().filter(|_| passes(Modifiers::PUBLIC, filter)));
    declared
        .chain(dynamic.into_iter().map(|name| Member { name, class, declared: None }))
        .map(|member| Subject::Property(member).into_reflector(engine, "ReflectionProperty"))
        .collect()
}

/// Evaluates every constant and default, as PHP does before it shows any of them.
pub(crate) fn evaluate_initialisers(engine: &mut Engine, this: &Object) -> PhpResult<&'static Class> {
    let class = class_of(engine, this)?;
    class.constants.values().try_for_each(|constant| engine.class_constant_value(constant).map(drop))?;
    for property in class.properties.values() {
        if property.is_static() {
            engine.initialise_static(property)?
        } else {
            drop(engine.property_default(property)?)
        }
    }
    Ok(class)
}

pub(crate) fn get_static_properties(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let mut values = Array::new();
    for property in properties(evaluate_initialisers(engine, this)?).filter(|property| property.is_static()) {
        let value = property.static_value.get().into_dereferenced();
        if !value.is_undefined() {
            values.set(&property.name, value);
        }
    }
    Ok(values)
}

pub(crate) fn get_static_property_value(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    default: Option<&Value>,
) -> PhpResult<Value> {
    let class = evaluate_initialisers(engine, this)?;
    let property = own_property(class, name).filter(|property| property.is_static());
    let value = property.map(|property| property.static_value.get().into_dereferenced());
    value.filter(|value| !value.is_undefined()).or(default.cloned()).ok_or_else(|| match property {
        Some(property) => {
            engine.error(text!["Typed property ", property, " must not be accessed before initialization"])
        }
        None => crate::property::missing(engine, class, name),
    })
}

pub(crate) fn set_static_property_value(
    engine: &mut Engine,
    this: &Object,
    name: &[u8],
    value: &Value,
) -> PhpResult<()> {
    let class = evaluate_initialisers(engine, this)?;
    let Some(property) = own_property(class, name).filter(|property| property.is_static()) else {
        return Err(refuse(engine, text!["Class ", class, " does not have a property named ", until_nul(name)]));
    };
    Cursor::on_static(engine, property, Some(property.class), true, false)?
        .assign(engine, None, value.clone())
        .map(drop)
}

pub(crate) fn get_default_properties(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let (all, mut defaults) = (properties(evaluate_initialisers(engine, this)?), Array::new());
    let statics = all.clone().filter(|property| property.is_static());
    for property in statics.chain(all.filter(|property| property.slot.is_some())) {
        if crate::property::has_default(property) {
            defaults.set(&property.name, engine.property_default(property)?);
        }
    }
    Ok(defaults)
}

fn constants(class: &'static Class, filter: Option<i64>) -> impl Iterator<Item = &'static ClassConstant> {
    class.constants.values().copied().filter(move |constant| passes(constant.modifiers, filter))
}

pub(crate) fn has_constant(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<bool> {
    Ok(class_of(engine, this)?.constants.contains_key(name))
}

pub(crate) fn get_constants(engine: &mut Engine, this: &Object, filter: Option<i64>) -> PhpResult<Array> {
    let mut values = Array::new();
    for constant in constants(class_of(engine, this)?, filter) {
        values.set(&constant.name, engine.class_constant_value(constant)?);
    }
    Ok(values)
}

pub(crate) fn get_constant(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Value> {
    let class = class_of(engine, this)?;
    constants(class, None).try_for_each(|constant| engine.class_constant_value(constant).map(drop))?;
    let Some(constant) = class.constants.get(name) else {
        engine.deprecate(
            "ReflectionClass::getConstant() for a non-existent constant is deprecated, \
             use ReflectionClass::hasConstant() to check if the constant exists",
        )?;
        return Ok(Value::FALSE);
    };
    engine.class_constant_value(constant)
}

pub(crate) fn get_reflection_constants(engine: &mut Engine, this: &Object, filter: Option<i64>) -> PhpResult<Array> {
    constants(class_of(engine, this)?, filter).map(|constant| class_constant::reflect(engine, constant)).collect()
}

pub(crate) fn get_reflection_constant(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Option<Object>> {
    class_of(engine, this)?.constants.get(name).map(|constant| class_constant::reflect(engine, constant)).transpose()
}
