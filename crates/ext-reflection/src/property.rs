//! `ReflectionProperty`.

use opline_runtime::access::{Cursor, Presence, ReadMode};
use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Class, Engine, Function, Handlers, Modifiers, Object, ObjectExt, PhpResult, Property};
use opline_runtime::{Str, Thrown, Value, text};

use crate::attribute::{self, Target};
use crate::class::members::belongs;
use crate::routine::Routine;
use crate::subject::{HANDLERS, Subject, class_argument, doc_comment, refuse, subject, until_nul};
use crate::{class, describe, types};

pub(crate) const REFLECTION_PROPERTY_HANDLERS: Handlers = HANDLERS;

#[derive(Clone)]
pub(crate) struct Member {
    pub name: Str,
    pub class: &'static Class,
    /// `None` for a dynamic property.
    pub declared: Option<&'static Property>,
}

impl Member {
    pub fn declared(property: &'static Property) -> Self {
        Self { name: property.name.clone(), class: property.class, declared: Some(property) }
    }

    pub fn find(engine: &Engine, class: &'static Class, name: &Str, object: Option<&Object>) -> Option<Self> {
        own_property(class, name).map(Self::declared).or_else(|| {
            object?.dynamic_properties(engine)?.get(name)?;
            Some(Self { name: name.clone(), class, declared: None })
        })
    }

    fn as_static(&self) -> Option<&'static Property> {
        self.declared.filter(|property| property.is_static())
    }

    /// The object that a method was given for an instance property.
    fn owner<'a>(&self, engine: &mut Engine, object: Option<&'a Object>) -> PhpResult<&'a Object> {
        let object = object.ok_or_else(|| engine.argument_type_error(1, "must be provided for instance properties"))?;
        if !object.class().is_a(self.class) {
            return Err(refuse(engine, "Given object is not an instance of the class this property was declared in"));
        }
        Ok(object)
    }

    /// The declaration that applies to an object, whose class may have redeclared the property.
    pub fn effective(&self, object: &Object) -> Option<&'static Property> {
        let declared = self.declared?;
        let redeclared = object.class().properties.get(&self.name).copied();
        redeclared.filter(|_| !declared.modifiers.contains(Modifiers::PRIVATE)).or(Some(declared))
    }
}

pub(crate) fn own_property(class: &Class, name: &[u8]) -> Option<&'static Property> {
    class.properties.get(name).copied().filter(|property| belongs(property.modifiers, property.class, class))
}

pub(crate) fn missing(engine: &mut Engine, class: &Class, name: &[u8]) -> Thrown {
    refuse(engine, text!["Property ", class, "::$", until_nul(name), " does not exist"])
}

pub(crate) fn modifiers_of(property: &Property) -> Modifiers {
    let mut modifiers = property.modifiers - Modifiers::PUBLIC_SET - Modifiers::PROMOTED;
    if modifiers.contains(Modifiers::PRIVATE_SET) {
        modifiers |= Modifiers::FINAL;
    }
    modifiers
}

pub(crate) fn has_default(property: &Property) -> bool {
    let is_implied =
        property.hint.is_none() && !property.modifiers.intersects(Modifiers::PROMOTED | Modifiers::VIRTUAL);
    property.declared.default.is_some() || is_implied
}

pub(crate) fn member(engine: &mut Engine, this: &Object) -> PhpResult<Member> {
    subject!(engine, this, Subject::Property(member) => member.clone())
}

fn declared(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static Property>> {
    subject!(engine, this, Subject::Property(member) => member.declared)
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, owner: &Value, name: &Str) -> PhpResult<()> {
    let class = class_argument(engine, owner, 0)?;
    let member = Member::find(engine, class, name, owner.as_object()).ok_or_else(|| missing(engine, class, name))?;
    Subject::Property(member).assign(engine, this);
    Ok(())
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    member(engine, this).map(|member| describe::property(engine, &member, ""))
}

pub(crate) fn get_mangled_name(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    member(engine, this).map(|member| member.declared.map_or(member.name, |property| property.mangled_name.clone()))
}

pub(crate) fn get_value(engine: &mut Engine, this: &Object, object: Option<&Object>) -> PhpResult<Value> {
    let member = member(engine, this)?;
    if member.as_static().is_some() {
        return engine.read_static_property(member.class, &member.name, Some(member.class), false);
    }
    let object = member.owner(engine, object)?;
    engine.read_property(object, &member.name, Some(member.class), ReadMode::Normal).map(Value::into_dereferenced)
}

pub(crate) fn set_value(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    first: &Value,
    second: Option<&Value>,
) -> PhpResult<()> {
    let member = member(engine, this)?;
    let Some(property) = member.as_static() else {
        let Some(value) = second else {
            let message =
                text!["ReflectionProperty::setValue() expects exactly 2 arguments, ", arguments.count(), " given"];
            return Err(engine.throw("ArgumentCountError", message));
        };
        let object = first.as_object().ok_or_else(|| engine.argument_type_mismatch(1, "object", first))?;
        return engine.write_property(object, &member.name, Some(member.class), value.clone()).map(drop);
    };
    if second.is_none() {
        engine.deprecate("Calling ReflectionProperty::setValue() with a single argument is deprecated")?;
    } else if !first.is_null() && first.as_object().is_none() {
        engine.deprecate(
            "Calling ReflectionProperty::setValue() with a 1st argument which is not null or an object is deprecated",
        )?;
    }
    engine.initialise_static(property)?;
    let cursor = Cursor::on_static(engine, property, Some(member.class), true, false)?;
    cursor.assign(engine, None, second.unwrap_or(first).clone()).map(drop)
}

pub(crate) fn get_raw_value(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<Value> {
    let member = member(engine, this)?;
    member.owner(engine, Some(object))?;
    match member.effective(object) {
        Some(property) if property.is_static() => Err(refuse(engine, "May not use getRawValue on static properties")),
        Some(property) if property.has_hooks() => {
            let accessor = engine.plain_accessor(property, false);
            engine.call_method(object, accessor, [])
        }
        _ => engine.read_property(object, &member.name, Some(member.class), ReadMode::Normal),
    }
}

pub(crate) fn set_raw_value(engine: &mut Engine, this: &Object, object: &Object, value: &Value) -> PhpResult<()> {
    let member = member(engine, this)?;
    match member.effective(object) {
        Some(property) if property.is_static() => Err(refuse(engine, "May not use setRawValue on static properties")),
        Some(property) if property.has_hooks() => {
            let accessor = engine.plain_accessor(property, true);
            engine.call_method(object, accessor, [value.clone()]).map(drop)
        }
        _ => engine.write_property(object, &member.name, Some(member.class), value.clone()).map(drop),
    }
}

/// The property, which must be one that a lazy object can wait for.
fn lazy_property(engine: &mut Engine, this: &Object, object: &Object, method: &str) -> PhpResult<&'static Property> {
    let member = member(engine, this)?;
    crate::class::lazy::require_instance(engine, member.class, object)?;
    let kind = match member.effective(object) {
        None => "dynamic",
        Some(property) if property.is_static() => "static",
        Some(property) if property.slot.is_none() => "virtual",
        Some(property) => return Ok(property),
    };
    Err(refuse(engine, text!["Can not use ", method, " on ", kind, " property ", member.class, "::$", member.name]))
}

pub(crate) fn set_raw_value_without_lazy_initialization(
    engine: &mut Engine,
    this: &Object,
    object: &Object,
    value: &Value,
) -> PhpResult<()> {
    let property = lazy_property(engine, this, object, "setRawValueWithoutLazyInitialization")?;
    engine.set_without_lazy_initialization(object, property, value.clone())
}

pub(crate) fn skip_lazy_initialization(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<()> {
    lazy_property(engine, this, object, "skipLazyInitialization")
        .map(|property| engine.skip_lazy_initialization(object, property))
}

pub(crate) fn is_lazy(engine: &mut Engine, this: &Object, object: &Object) -> PhpResult<bool> {
    let member = member(engine, this)?;
    crate::class::lazy::require_instance(engine, member.class, object)?;
    Ok(member.effective(object).is_some_and(|property| engine.is_lazy_property(object, property)))
}

pub(crate) fn is_initialized(engine: &mut Engine, this: &Object, object: Option<&Object>) -> PhpResult<bool> {
    let member = member(engine, this)?;
    if let Some(property) = member.as_static() {
        return engine.initialise_static(property).map(|()| !property.static_value.get().is_undefined());
    }
    let object = member.owner(engine, object)?;
    engine.has_property(object, &member.name, Some(member.class), Presence::Exists)
}

pub(crate) fn get_modifiers(engine: &mut Engine, this: &Object) -> PhpResult<u32> {
    Ok(declared(engine, this)?.map_or(Modifiers::PUBLIC, modifiers_of).bits())
}

fn has(engine: &mut Engine, this: &Object, modifier: Modifiers) -> PhpResult<bool> {
    Ok(get_modifiers(engine, this)? & modifier.bits() != 0)
}

pub(crate) fn is_public(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PUBLIC)
}

pub(crate) fn is_private(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PRIVATE)
}

pub(crate) fn is_protected(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PROTECTED)
}

pub(crate) fn is_private_set(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PRIVATE_SET)
}

pub(crate) fn is_protected_set(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::PROTECTED_SET)
}

pub(crate) fn is_static(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::STATIC)
}

pub(crate) fn is_read_only(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::READONLY)
}

pub(crate) fn is_abstract(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::ABSTRACT)
}

pub(crate) fn is_virtual(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::VIRTUAL)
}

pub(crate) fn is_final(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    has(engine, this, Modifiers::FINAL)
}

pub(crate) fn is_promoted(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(declared(engine, this)?.is_some_and(|property| property.modifiers.contains(Modifiers::PROMOTED)))
}

pub(crate) fn is_default(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(declared(engine, this)?.is_some())
}

pub(crate) fn is_dynamic(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(declared(engine, this)?.is_none())
}

pub(crate) fn get_declaring_class(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    member(engine, this).and_then(|member| class::reflect(engine, member.class))
}

pub(crate) fn get_doc_comment(engine: &mut Engine, this: &Object) -> PhpResult<Option<&'static [u8]>> {
    Ok(declared(engine, this)?.and_then(|property| doc_comment(&property.declared.annotations)))
}

pub(crate) fn has_type(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(declared(engine, this)?.is_some_and(|property| property.hint.is_some()))
}

pub(crate) fn get_type(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    let hint = declared(engine, this)?.and_then(|property| property.hint.as_ref());
    types::reflect(engine, hint)
}

pub(crate) fn get_settable_type(engine: &mut Engine, this: &Object) -> PhpResult<Option<Object>> {
    match declared(engine, this)? {
        Some(Property { set_hook: Some(hook), .. }) => {
            types::reflect(engine, hook.parameter_for(0).and_then(|parameter| parameter.hint.as_ref()))
        }
        Some(property) if property.modifiers.contains(Modifiers::VIRTUAL) => types::never(engine).map(Some),
        _ => get_type(engine, this),
    }
}

pub(crate) fn has_default_value(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(declared(engine, this)?.is_some_and(has_default))
}

pub(crate) fn get_default_value(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let Some(property) = declared(engine, this)?.filter(|property| has_default(property)) else {
        engine.deprecate(
            "ReflectionProperty::getDefaultValue() for a property without a default value is deprecated, \
             use ReflectionProperty::hasDefaultValue() to check if the default value exists",
        )?;
        return Ok(Value::NULL);
    };
    property.declared.default.as_ref().map_or(Ok(Value::NULL), |default| engine.evaluate(default, property.context()))
}

pub(crate) fn get_attributes(engine: &mut Engine, this: &Object, name: Option<&[u8]>, flags: i64) -> PhpResult<Array> {
    let Some(property) = declared(engine, this)? else { return Ok(Array::new()) };
    attribute::list(engine, &property.declared.annotations, property.context(), Target::Property, name, flags)
}

pub(crate) fn hooks(property: Option<&Property>) -> impl Iterator<Item = (&'static str, &'static Function)> + use<> {
    let (get, set) = property.map_or((None, None), |property| (property.get_hook, property.set_hook));
    get.map(|hook| ("get", hook)).into_iter().chain(set.map(|hook| ("set", hook)))
}

fn hook(engine: &mut Engine, this: &Object, kind: &Object) -> PhpResult<Option<&'static Function>> {
    let kind = kind.slot(1).into_string().unwrap_or_default();
    Ok(hooks(declared(engine, this)?).find(|(name, _)| name.as_bytes() == &*kind).map(|(_, hook)| hook))
}

pub(crate) fn has_hooks(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(declared(engine, this)?.is_some_and(Property::has_hooks))
}

pub(crate) fn get_hooks(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let mut reflectors = Array::new();
    for (name, hook) in hooks(declared(engine, this)?) {
        reflectors.set_named(name, Routine::of(hook, hook.scope).into_reflector(engine)?);
    }
    Ok(reflectors)
}

pub(crate) fn has_hook(engine: &mut Engine, this: &Object, kind: &Object) -> PhpResult<bool> {
    Ok(hook(engine, this, kind)?.is_some())
}

pub(crate) fn get_hook(engine: &mut Engine, this: &Object, kind: &Object) -> PhpResult<Option<Object>> {
    hook(engine, this, kind)?.map(|hook| Routine::of(hook, hook.scope).into_reflector(engine)).transpose()
}
