//! Questions about classes and objects.

use opline_runtime::builtin::BuiltinKind;
use opline_runtime::{Array, Class, ClassKind, Engine, Key, Modifiers, Object, ObjectExt, PhpResult, Str, Value, View};
use opline_runtime::{access::Presence, text, value_name};

pub(crate) fn lookup(engine: &mut Engine, name: &[u8], autoload: bool) -> PhpResult<Option<&'static Class>> {
    if autoload { engine.find_class(name) } else { Ok(engine.declared_class(name)) }
}

/// The class that the first argument is an instance or the name of.
fn subject(engine: &mut Engine, value: &Value) -> PhpResult<Option<&'static Class>> {
    match value.view() {
        View::Object(object) => Ok(Some(object.class())),
        View::String(name) => engine.find_class(name),
        _ => Err(engine.argument_type_mismatch(1, "object|string", value)),
    }
}

fn existing_subject(engine: &mut Engine, value: &Value) -> PhpResult<&'static Class> {
    let complaint = || text!["must be an object or a valid class name, ", value_name(value), " given"];
    let is_subject = value.as_object().is_some() || value.as_string().is_some();
    let class = if is_subject { subject(engine, value)? } else { None };
    class.ok_or_else(|| engine.argument_type_error(1, complaint()))
}

pub(crate) fn get_class(engine: &mut Engine, object: Option<&Object>) -> PhpResult<Str> {
    if let Some(object) = object {
        return Ok(object.class().name.clone());
    }
    let scope = engine
        .scope()
        .ok_or_else(|| engine.error("get_class() without arguments must be called from within a class"))?;
    engine.deprecate("Calling get_class() without arguments is deprecated").map(|()| scope.name.clone())
}

pub(crate) fn get_called_class(engine: &mut Engine) -> PhpResult<Str> {
    let called = engine.called_class().map(|class| class.name.clone());
    called.ok_or_else(|| engine.error("get_called_class() must be called from within a class"))
}

pub(crate) fn get_parent_class(engine: &mut Engine, object_or_class: &Value) -> PhpResult<Option<Str>> {
    let class = if object_or_class.is_undefined() {
        engine.deprecate("Calling get_parent_class() without arguments is deprecated")?;
        engine.scope()
    } else {
        Some(existing_subject(engine, object_or_class)?)
    };
    Ok(class.and_then(|class| Some(class.parent?.name.clone())))
}

fn relate(
    engine: &mut Engine,
    value: &Value,
    name: &[u8],
    allow_string: bool,
) -> PhpResult<Option<[&'static Class; 2]>> {
    let class = match value.view() {
        View::Object(object) => Some(object.class()),
        View::String(name) if allow_string => engine.find_class(name)?,
        _ => None,
    };
    Ok(class.and_then(|class| Some([class, engine.declared_class(name)?])))
}

pub(crate) fn is_subclass_of(engine: &mut Engine, value: &Value, class: &[u8], allow_string: bool) -> PhpResult<bool> {
    Ok(relate(engine, value, class, allow_string)?.is_some_and(|[own, other]| own.is_a(other) && !own.is(other)))
}

pub(crate) fn is_a(engine: &mut Engine, value: &Value, class: &[u8], allow_string: bool) -> PhpResult<bool> {
    Ok(relate(engine, value, class, allow_string)?.is_some_and(|[own, other]| own.is_a(other)))
}

pub(crate) fn get_class_vars(engine: &mut Engine, name: &[u8]) -> PhpResult<Array> {
    let class = engine.find_class(name)?;
    let class =
        class.ok_or_else(|| engine.argument_type_error(1, text!["must be a valid class name, ", name, " given"]))?;
    class.constants.values().try_for_each(|constant| engine.class_constant_value(constant).map(drop))?;
    let (scope, mut defaults) = (engine.scope(), Array::new());
    for is_static in [false, true] {
        for property in class.properties.values().filter(|property| property.is_static() == is_static) {
            if property.is_visible_from(scope) && !property.modifiers.contains(Modifiers::VIRTUAL) {
                let default = engine.property_default(property)?;
                defaults.set(&property.name, if default.is_undefined() { Value::NULL } else { default });
            }
        }
    }
    Ok(defaults)
}

pub(crate) fn get_object_vars(engine: &mut Engine, object: &Object) -> PhpResult<Array> {
    let (scope, mut position, mut properties) = (engine.scope(), 0, Array::new());
    while let Some((name, value)) = engine.next_visible_property(object, scope, &mut position)? {
        properties.set(Key::normalized(&name), value);
    }
    Ok(properties)
}

pub(crate) fn get_mangled_object_vars(engine: &Engine, object: &Object) -> Array {
    let mut properties = Array::new();
    for (name, value) in &engine.stored_properties(object) {
        properties.set(Key::normalized(&name.to_str()), value.copy_element());
    }
    properties
}

pub(crate) fn get_class_methods(engine: &mut Engine, object_or_class: &Value) -> PhpResult<Array> {
    let (class, scope) = (existing_subject(engine, object_or_class)?, engine.scope());
    Ok(class.methods.values().filter(|method| method.is_callable_from(scope)).map(|method| &method.name).collect())
}

pub(crate) fn method_exists(engine: &mut Engine, object_or_class: &Value, method: &[u8]) -> PhpResult<bool> {
    let Some(class) = subject(engine, object_or_class)? else { return Ok(false) };
    Ok(match class.method(method) {
        Some(found) => {
            let is_own = found.scope.is_some_and(|owner| owner.is(class));
            is_own || !found.modifiers.contains(Modifiers::PRIVATE) || object_or_class.as_object().is_some()
        }
        None => *class.name == *b"Closure" && method.eq_ignore_ascii_case(b"__invoke"),
    })
}

pub(crate) fn property_exists(engine: &mut Engine, object_or_class: &Value, property: &Str) -> PhpResult<bool> {
    let Some(class) = subject(engine, object_or_class)? else { return Ok(false) };
    if class
        .properties
        .get(property)
        .is_some_and(|found| found.class.is(class) || !found.modifiers.contains(Modifiers::PRIVATE))
    {
        return Ok(true);
    }
    object_or_class
        .as_object()
        .map_or(Ok(false), |object| engine.has_property(object, property, engine.scope(), Presence::Exists))
}

const CLASSES: &[ClassKind] = &[ClassKind::Class, ClassKind::Enum];

fn exists(engine: &mut Engine, name: &[u8], autoload: bool, kinds: &[ClassKind]) -> PhpResult<bool> {
    Ok(lookup(engine, name, autoload)?.is_some_and(|class| kinds.contains(&class.kind)))
}

pub(crate) fn class_exists(engine: &mut Engine, name: &[u8], autoload: bool) -> PhpResult<bool> {
    exists(engine, name, autoload, CLASSES)
}

pub(crate) fn interface_exists(engine: &mut Engine, name: &[u8], autoload: bool) -> PhpResult<bool> {
    exists(engine, name, autoload, &[ClassKind::Interface])
}

pub(crate) fn trait_exists(engine: &mut Engine, name: &[u8], autoload: bool) -> PhpResult<bool> {
    exists(engine, name, autoload, &[ClassKind::Trait])
}

pub(crate) fn enum_exists(engine: &mut Engine, name: &[u8], autoload: bool) -> PhpResult<bool> {
    exists(engine, name, autoload, &[ClassKind::Enum])
}

pub(crate) fn class_alias(engine: &mut Engine, name: &[u8], alias: &[u8], autoload: bool) -> PhpResult<bool> {
    const RESERVED: [&str; 17] = [
        "array", "bool", "callable", "false", "float", "int", "iterable", "mixed", "never", "null", "object", "parent",
        "self", "static", "string", "true", "void",
    ];
    let Some(class) = lookup(engine, name, autoload)? else {
        return engine.warn(text!["Class \"", name, "\" not found"]).map(|()| false);
    };
    let key = Str::new(alias.strip_prefix(b"\\").unwrap_or(alias)).to_lowercase();
    if RESERVED.iter().any(|word| key.rsplit(|&byte| byte == b'\\').next() == Some(word.as_bytes())) {
        return Err(engine.fatal(text!["Cannot use \"", key, "\" as a class alias as it is reserved"]));
    }
    if *key == *b"_" {
        engine.deprecate("Using \"_\" as a class alias is deprecated since 8.4")?;
    }
    if engine.is_class_name_taken(&key) {
        return engine.warn(Engine::taken_alias_message(class, alias)).map(|()| false);
    }
    engine.classes.by_name.insert(key, class);
    Ok(true)
}

/// Built-in classes first. An alias is listed in lower case.
fn declared(engine: &mut Engine, kinds: &[ClassKind]) -> Array {
    let builtins =
        engine.builtin_names(BuiltinKind::Class).into_iter().filter_map(|builtin| engine.declared_class(builtin.name));
    let mut names: Array = builtins.filter(|class| kinds.contains(&class.kind)).map(|class| &class.name).collect();
    for (key, class) in engine.classes.by_name.iter().filter(|(_, class)| kinds.contains(&class.kind)) {
        if !key.eq_ignore_ascii_case(&class.name) {
            names.push(key);
        } else if !class.is_builtin() {
            names.push(&class.name);
        }
    }
    names
}

pub(crate) fn get_declared_classes(engine: &mut Engine) -> Array {
    declared(engine, CLASSES)
}

pub(crate) fn get_declared_traits(engine: &mut Engine) -> Array {
    declared(engine, &[ClassKind::Trait])
}

pub(crate) fn get_declared_interfaces(engine: &mut Engine) -> Array {
    declared(engine, &[ClassKind::Interface])
}
