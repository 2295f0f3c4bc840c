//! The default locale, and the parts of a locale's name.

use icu_locale_core::Locale;
use opline_runtime::{Engine, Str};

const POSIX: &str = "en_US_POSIX";

pub(crate) fn locale_get_default(engine: &Engine) -> Str {
    let inherited = || {
        let name = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(|variable| std::env::var(variable).ok())?;
        name.split(['.', '@']).next().filter(|name| !matches!(*name, "" | "C" | "POSIX")).map(Str::from)
    };
    engine.changed_setting("intl.default_locale").or_else(inherited).unwrap_or(POSIX.into())
}

pub(crate) fn locale_set_default(engine: &mut Engine, name: &Str) -> bool {
    engine.change_setting(b"intl.default_locale", name.clone())
}

/// An empty name is the default locale. What follows `.` or `@` is dropped.
pub(crate) fn parse(engine: &Engine, name: &[u8]) -> Option<Locale> {
    let name = if name.is_empty() { locale_get_default(engine) } else { name.into() };
    str::from_utf8(&name).ok()?.split(['.', '@']).next()?.replace('_', "-").parse().ok()
}

pub(crate) fn get_primary_language(engine: &Engine, name: &[u8]) -> Option<String> {
    Some(parse(engine, name)?.id.language.to_string())
}

pub(crate) fn get_script(engine: &Engine, name: &[u8]) -> Option<String> {
    Some(parse(engine, name)?.id.script.map(|script| script.to_string()).unwrap_or_default())
}

pub(crate) fn get_region(engine: &Engine, name: &[u8]) -> Option<String> {
    Some(parse(engine, name)?.id.region.map(|region| region.to_string()).unwrap_or_default())
}

pub(crate) fn canonicalize(engine: &Engine, name: &[u8]) -> Option<String> {
    let id = parse(engine, name)?.id;
    let script = id.script.map(|script| script.to_string());
    let region = id.region.map(|region| region.to_string()).or((!id.variants.is_empty()).then(String::new));
    let variants = id.variants.iter().map(|variant| variant.as_str().to_uppercase());
    Some(
        [id.language.to_string()].into_iter().chain(script).chain(region).chain(variants).collect::<Vec<_>>().join("_"),
    )
}
