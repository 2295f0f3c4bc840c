//! What may be changed before a session starts.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, Key, PhpResult, Setting, Str, Value, text};

use crate::{is_on, number, session, setting};

const ID_ALPHABET: &[u8; 64] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ,-";
const COOKIE_OPTIONS: [&str; 7] = ["lifetime", "path", "domain", "secure", "partitioned", "httponly", "samesite"];

/// Warns that `subject` cannot be changed if it is too late for that.
pub(crate) fn may_change(engine: &mut Engine, subject: &str) -> PhpResult<bool> {
    let reason = match engine.output.started_at.clone() {
        _ if session(engine).is_active => "when a session is active".into(),
        Some((file, line)) => text!["after headers have already been sent (sent from ", file, " on line ", line, ")"],
        None => return Ok(true),
    };
    engine.function_warning(text![subject, " cannot be changed ", reason]).map(|()| false)
}

fn is_in_time(engine: &mut Engine, _value: &[u8]) -> bool {
    engine.frame.is_none() || may_change(engine, "Session ini settings").unwrap_or(false)
}

const fn option(name: &'static str, default: &'static str) -> Setting {
    Setting::new(name, Some(default)).on_change(is_in_time)
}

pub(crate) const SETTINGS: &[Setting] = &[
    option("session.auto_start", "0").with_access(2),
    option("session.cache_expire", "180"),
    option("session.cache_limiter", "nocache"),
    option("session.cookie_domain", ""),
    option("session.cookie_httponly", "0"),
    option("session.cookie_lifetime", "0"),
    option("session.cookie_partitioned", "0"),
    option("session.cookie_path", "/"),
    option("session.cookie_samesite", ""),
    option("session.cookie_secure", "0"),
    option("session.gc_divisor", "100"),
    option("session.gc_maxlifetime", "1440"),
    option("session.gc_probability", "1"),
    option("session.lazy_write", "1"),
    option("session.name", "PHPSESSID"),
    option("session.referer_check", ""),
    option("session.save_handler", "files")
        .on_change(|engine, value| is_in_time(engine, value) && matches!(value, b"files" | b"user")),
    option("session.save_path", ""),
    option("session.serialize_handler", "php")
        .on_change(|engine, value| is_in_time(engine, value) && matches!(value, b"php" | b"php_serialize")),
    option("session.sid_bits_per_character", "4"),
    option("session.sid_length", "32"),
    option("session.use_cookies", "1"),
    option("session.use_only_cookies", "1"),
    option("session.use_strict_mode", "0"),
    option("session.use_trans_sid", "0"),
];

pub(crate) fn change(engine: &mut Engine, name: &[u8], value: Str) -> bool {
    engine.change_setting(&text!["session.", name], value)
}

/// Gives a setting's value, after which it takes the new one.
fn exchange(engine: &mut Engine, name: &str, subject: &str, value: Option<&Str>) -> PhpResult<Option<Str>> {
    let earlier = setting(engine, name);
    let is_accepted = value
        .map_or(Ok(true), |value| Ok(may_change(engine, subject)? && change(engine, name.as_bytes(), value.clone())))?;
    Ok(is_accepted.then_some(earlier))
}

pub(crate) fn session_name(engine: &mut Engine, name: Option<&Str>) -> PhpResult<Option<Str>> {
    exchange(engine, "name", "Session name", name)
}

pub(crate) fn session_module_name(engine: &mut Engine, module: Option<&Str>) -> PhpResult<Option<Str>> {
    if module.is_some_and(|module| module.eq_ignore_ascii_case(b"user")) {
        return Err(engine.argument_value_error(1, "cannot be \"user\""));
    }
    exchange(engine, "save_handler", "Session save handler module", module)
}

pub(crate) fn session_save_path(engine: &mut Engine, path: Option<&Str>) -> PhpResult<Option<Str>> {
    exchange(engine, "save_path", "Session save path", path)
}

pub(crate) fn session_cache_limiter(engine: &mut Engine, limiter: Option<&Str>) -> PhpResult<Option<Str>> {
    exchange(engine, "cache_limiter", "Session cache limiter", limiter)
}

pub(crate) fn session_cache_expire(engine: &mut Engine, minutes: Option<i64>) -> PhpResult<Option<i64>> {
    let earlier = exchange(engine, "cache_expire", "Session cache expiration", minutes.map(Str::from_int).as_ref())?;
    Ok(earlier.map(|minutes| opline_scalar::string_to_int(&minutes)))
}

pub(crate) fn session_id(engine: &mut Engine, id: Option<&Str>) -> PhpResult<Option<Str>> {
    let earlier = session(engine).id.clone().unwrap_or_default();
    let Some(id) = id else { return Ok(Some(earlier)) };
    if (session(engine).is_active || is_on(engine, "use_cookies")) && !may_change(engine, "Session ID")? {
        return Ok(None);
    }
    session(engine).id = Some(id.clone());
    Ok(Some(earlier))
}

pub(crate) fn is_valid_id(id: &[u8]) -> bool {
    (1..=256).contains(&id.len()) && id.iter().all(|byte| ID_ALPHABET.contains(byte))
}

pub(crate) fn random_bytes(engine: &mut Engine, length: usize) -> PhpResult<Vec<u8>> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes)
        .map(|()| bytes)
        .map_err(|_| engine.error("Failed to create session ID: no random bytes"))
}

pub(crate) fn random_id(engine: &mut Engine) -> PhpResult<Vec<u8>> {
    let (length, bits) =
        (number(engine, "sid_length").clamp(22, 256), number(engine, "sid_bits_per_character").clamp(4, 6));
    Ok(random_bytes(engine, length as usize)?
        .into_iter()
        .map(|byte| ID_ALPHABET[usize::from(byte) % (1 << bits)])
        .collect())
}

pub(crate) fn session_create_id(engine: &mut Engine, prefix: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    if !prefix.is_empty() && !is_valid_id(prefix) {
        let complaint =
            r#"Prefix cannot contain special characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed"#;
        return engine.function_warning(complaint).map(|()| None);
    }
    Ok(Some(text![prefix, random_id(engine)?]))
}

pub(crate) fn session_get_cookie_params(engine: &Engine) -> Array {
    let mut parameters = Array::new();
    for name in COOKIE_OPTIONS {
        let full_name = format!("cookie_{name}");
        parameters.set_named(
            name,
            match name {
                "lifetime" => Value::from(number(engine, &full_name)),
                "secure" | "partitioned" | "httponly" => is_on(engine, &full_name).into(),
                _ => setting(engine, &full_name).into(),
            },
        );
    }
    parameters
}

pub(crate) fn session_set_cookie_params(engine: &mut Engine, arguments: Arguments, first: &Value) -> PhpResult<bool> {
    if !may_change(engine, "Session cookie parameters")? {
        return Ok(false);
    }
    let mut options = first.as_array().cloned().unwrap_or_default();
    let listed = ["lifetime", "path", "domain", "secure", "httponly"].into_iter().zip(arguments.parameters());
    listed
        .filter(|(_, value)| first.as_array().is_none() && !value.is_null())
        .for_each(|(name, value)| options.set_named(name, value));
    for (name, value) in &options {
        let is_known = matches!(name, Key::String(_))
            && COOKIE_OPTIONS.iter().any(|known| name.to_str().eq_ignore_ascii_case(known.as_bytes()));
        if !is_known {
            engine.function_warning(text![
                "Argument #1 ($lifetime_or_options) contains an unrecognized key \"",
                name.to_str(),
                "\""
            ])?;
            continue;
        }
        let value = value.dereferenced();
        let value = value.as_bool().map_or_else(|| engine.to_string(&value), |flag| Ok(Str::from_int(flag.into())))?;
        change(engine, &text!["cookie_", name.to_str().to_lowercase()], value);
    }
    Ok(true)
}
