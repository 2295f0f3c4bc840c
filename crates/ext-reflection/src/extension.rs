//! `ReflectionExtension`, and `ReflectionZendExtension`, of which there are none.

use opline_runtime::builtin::BuiltinKind;
use opline_runtime::{
    Array, Class, Constant, Engine, Function, Handlers, Object, PhpResult, Setting, Thrown, Value, text,
};

use crate::routine::Routine;
use crate::subject::{HANDLERS, Subject, refuse, subject, until_nul};
use crate::{class, describe};

pub(crate) const REFLECTION_EXTENSION_HANDLERS: Handlers = HANDLERS;
pub(crate) const REFLECTION_ZEND_EXTENSION_HANDLERS: Handlers = HANDLERS;

pub(crate) fn reflect(engine: &mut Engine, name: &'static str) -> PhpResult<Object> {
    Subject::Extension(name).into_reflector(engine, "ReflectionExtension")
}

fn name(engine: &mut Engine, this: &Object) -> PhpResult<&'static str> {
    subject!(engine, this, Subject::Extension(name) => *name)
}

fn declared(engine: &Engine, extension: &str, kind: BuiltinKind) -> Vec<&'static [u8]> {
    let all = engine.builtin_names(kind).into_iter();
    all.filter(|builtin| builtin.extension == extension).map(|builtin| builtin.name).collect()
}

pub(crate) fn functions(engine: &mut Engine, extension: &str) -> Vec<&'static Function> {
    declared(engine, extension, BuiltinKind::Function).iter().filter_map(|name| engine.find_function(name)).collect()
}

pub(crate) fn classes(engine: &mut Engine, extension: &str) -> Vec<&'static Class> {
    declared(engine, extension, BuiltinKind::Class).iter().filter_map(|name| engine.declared_class(name)).collect()
}

pub(crate) fn constants(engine: &mut Engine, extension: &str) -> PhpResult<Vec<Constant>> {
    let names = declared(engine, extension, BuiltinKind::Constant);
    names.iter().filter_map(|name| engine.find_constant(name).transpose()).collect()
}

pub(crate) fn settings(engine: &Engine, extension: &str) -> Vec<&'static Setting> {
    let owner = |setting: &Setting| {
        let mut all = engine.extensions.iter();
        all.find(|other| other.settings.iter().any(|own| own.name == setting.name)).map_or("Core", |other| other.name)
    };
    engine.declared_settings().filter(|setting| owner(setting) == extension).collect()
}

pub(crate) fn reflection_extension_construct(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<()> {
    let found = engine.extension_names().into_iter().find(|known| name.eq_ignore_ascii_case(known.as_bytes()));
    let found = found.ok_or_else(|| refuse(engine, text!["Extension \"", until_nul(name), "\" does not exist"]))?;
    Subject::Extension(found).assign(engine, this);
    Ok(())
}

pub(crate) fn reflection_zend_extension_construct(engine: &mut Engine, name: &[u8]) -> Thrown {
    refuse(engine, text!["Zend Extension \"", until_nul(name), "\" does not exist"])
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Vec<u8>> {
    name(engine, this).and_then(|name| describe::extension(engine, name))
}

pub(crate) fn php_version(engine: &mut Engine) -> PhpResult<Value> {
    Ok(engine.read_constant(b"PHP_VERSION", false)?.value)
}

pub(crate) fn get_version(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    name(engine, this).and_then(|_| php_version(engine))
}

pub(crate) fn get_functions(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let (name, mut reflectors) = (name(engine, this)?, Array::new());
    for function in functions(engine, name) {
        reflectors.set(&function.name, Routine::of(function, None).into_reflector(engine)?);
    }
    Ok(reflectors)
}

pub(crate) fn get_constants(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let (name, mut values) = (name(engine, this)?, Array::new());
    constants(engine, name)?.into_iter().for_each(|constant| values.set(&constant.name, constant.value));
    Ok(values)
}

pub(crate) fn get_ini_entries(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let (name, mut values) = (name(engine, this)?, Array::new());
    settings(engine, name).iter().for_each(|setting| values.set_named(setting.name, engine.setting(setting.name)));
    Ok(values)
}

pub(crate) fn get_classes(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    let classes = name(engine, this).map(|name| classes(engine, name))?;
    class::reflect_by_name(engine, &classes)
}

pub(crate) fn get_class_names(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    name(engine, this).map(|name| declared(engine, name, BuiltinKind::Class).into_iter().collect())
}

/// Every extension is linked in, so none needs another to be loaded.
pub(crate) fn get_dependencies(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    name(engine, this).map(|_| Array::new())
}

pub(crate) fn info(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    let name = name(engine, this)?;
    let subject = if name == "Reflection" { text![name] } else { text![name, " support"] };
    let mut page = text!["\n", name, "\n\n", subject, " => enabled\n"];
    let settings = settings(engine, name);
    if !settings.is_empty() {
        page.extend(b"\nDirective => Local Value => Master Value\n");
    }
    for setting in settings {
        let [local, master] = [engine.setting(setting.name), engine.startup_setting(setting.name.as_bytes())]
            .map(|value| value.filter(|value| !value.is_empty()).unwrap_or_else(|| "no value".into()));
        page.extend(text![setting.name, " => ", local, " => ", master, "\n"]);
    }
    engine.echo(&page)
}

pub(crate) fn is_persistent(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    name(engine, this).map(|_| true)
}

pub(crate) fn is_temporary(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    name(engine, this).map(|_| false)
}
