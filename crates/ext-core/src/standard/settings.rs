//! Reading and changing settings.

use opline_runtime::{Array, Engine, PhpResult, Setting, Str, Value, parse_switch, read_quantity, text};

use super::assertions::AssertionCallback;

pub(crate) static SETTINGS: &[Setting] = &[
    Setting::new("assert.active", Some("1"))
        .on_change(|engine, value| deprecate_unless(parse_switch(value), engine, "active")),
    Setting::new("assert.bail", Some("0"))
        .on_change(|engine, value| deprecate_unless(!parse_switch(value), engine, "bail")),
    Setting::new("assert.callback", None).on_change(|engine, value| {
        engine.state::<AssertionCallback>().0 = None;
        deprecate_unless(value.is_empty(), engine, "callback")
    }),
    Setting::new("assert.exception", Some("1"))
        .on_change(|engine, value| deprecate_unless(parse_switch(value), engine, "exception")),
    Setting::new("assert.warning", Some("1"))
        .on_change(|engine, value| deprecate_unless(parse_switch(value), engine, "warning")),
    Setting::new("unserialize_callback_func", None),
    Setting::new("unserialize_max_depth", Some("4096")),
];

fn deprecate_unless(is_default: bool, engine: &mut Engine, option: &str) -> bool {
    let message = text!["assert.", option, " INI setting is deprecated"];
    match engine.frame.map(|frame| frame.function()) {
        _ if is_default => true,

        // That function has a deprecation of its own.
        Some(function) if *function.name == *b"assert_options" => true,
        _ => engine.raise_in_function(opline_runtime::Level::DEPRECATED, b"", &message).is_ok(),
    }
}

pub(crate) fn ini_get(engine: &Engine, option: &[u8]) -> Option<Str> {
    engine.declared_setting(option).map(|_| engine.setting(option).unwrap_or_default())
}

pub(crate) fn ini_get_all(engine: &mut Engine, extension: Option<&[u8]>, details: bool) -> PhpResult<Option<Array>> {
    let mut settings: Vec<&Setting> = match extension.filter(|name| !name.eq_ignore_ascii_case(b"Core")) {
        Some(name) if !crate::extensions::extension_loaded(engine, name) => {
            return engine.function_warning(text!["Extension \"", name, "\" cannot be found"]).map(|()| None);
        }
        Some(name) => {
            let owners = engine.extensions.iter().filter(|owner| name.eq_ignore_ascii_case(owner.name.as_bytes()));
            owners.flat_map(|owner| owner.settings).collect()
        }
        None => engine.declared_settings().collect(),
    };
    settings.sort_by_key(|setting| setting.name.to_ascii_lowercase());
    let mut all = Array::new();
    for Setting { name, access, .. } in settings {
        let (global, local) = (engine.startup_setting(name.as_bytes()).into(), Value::from(engine.setting(name)));
        let described = || {
            crate::record([
                ("global_value", global),
                ("local_value", local.clone()),
                ("access", i64::from(*access).into()),
            ])
        };
        all.set_named(name, if details { described().into() } else { local.clone() });
    }
    Ok(Some(all))
}

pub(crate) fn ini_set(engine: &mut Engine, option: &[u8], value: &Value) -> PhpResult<Option<Str>> {
    if value.as_array().is_some() || value.as_object().is_some() || value.as_resource().is_some() {
        return Err(engine.argument_type_error(2, "must be of type string|int|float|bool|null"));
    }
    let (earlier, value) = (ini_get(engine, option), engine.to_string(value)?);
    let is_accepted = engine.change_setting(option, value);
    // A setting's check cannot return what an error handler threw.
    if engine.unwinding.is_some() { Err(opline_runtime::Thrown) } else { Ok(earlier.filter(|_| is_accepted)) }
}

pub(crate) fn set_time_limit(engine: &mut Engine, seconds: i64) -> bool {
    engine.change_setting(b"max_execution_time", Str::from_int(seconds))
}

pub(crate) fn ini_restore(engine: &mut Engine, option: &[u8]) {
    engine.restore_setting(option);
}

pub(crate) fn ini_parse_quantity(engine: &mut Engine, shorthand: &[u8]) -> PhpResult<i64> {
    let (quantity, objection) = read_quantity(shorthand);
    objection.map_or(Ok(()), |objection| engine.warn(objection)).map(|()| quantity)
}

pub(crate) fn get_cfg_var(engine: &Engine, option: &[u8]) -> Option<Str> {
    engine.configured_setting(option)
}

pub(crate) fn set_include_path(engine: &mut Engine, path: &Str) -> PhpResult<Option<Str>> {
    if path.contains(&0) {
        return Err(engine.argument_value_error(1, "must not contain any null bytes"));
    }
    ini_set(engine, b"include_path", &path.into())
}

pub(crate) fn get_include_path(engine: &Engine) -> Option<Str> {
    engine.setting("include_path")
}
