//! Starting, saving and ending a session.

use opline_runtime::{Array, Callee, Engine, Key, Level, PhpResult, Str, text};

use crate::format::{self, set_variables};
use crate::settings::{change, is_valid_id, random_bytes};
use crate::{is_on, number, session, setting, store};

const NONE: i64 = 1;
const ACTIVE: i64 = 2;

fn fail(engine: &mut Engine, what: &str) -> PhpResult<bool> {
    let (handler, path) = (setting(engine, "save_handler"), setting(engine, "save_path"));
    session_abort(engine)?;
    engine.function_warning(text!["Failed to ", what, ": ", handler, " (path: ", path, ")"]).map(|()| false)
}

pub(crate) fn decode_or_destroy(engine: &mut Engine, data: &[u8]) -> PhpResult<bool> {
    if format::decode(engine, data)? {
        return Ok(true);
    }
    session_destroy(engine)?;
    set_variables(engine, Array::new());
    engine.function_warning("Failed to decode session object. Session has been destroyed").map(|()| false)
}

fn load(engine: &mut Engine) -> PhpResult<bool> {
    session(engine).is_active = true;
    if !store::open(engine)? {
        return fail(engine, "initialize storage module");
    }
    let id = match session(engine).id.clone().filter(|id| !id.is_empty()) {
        Some(id) if !is_on(engine, "use_strict_mode") || store::exists(engine, &id)? => id,
        _ => store::create_id(engine)?,
    };
    session(engine).id = Some(id.clone());
    set_variables(engine, Array::new());
    let Some(data) = store::read(engine, &id)? else { return fail(engine, "read session data") };
    let chance = random_bytes(engine, 4)?.into_iter().fold(0, |number, byte| number << 8 | i64::from(byte));
    if chance % number(engine, "gc_divisor").max(1) < number(engine, "gc_probability") {
        session_gc(engine)?;
    }
    session(engine).stored = Some(data.clone());
    decode_or_destroy(engine, &data)
}

fn id_from_cookie(engine: &Engine) -> Option<Str> {
    let cookies = engine.globals.get(b"_COOKIE")?.into_dereferenced().into_array().ok()?;
    cookies.get_named(setting(engine, "name"))?.as_string().filter(|id| is_valid_id(id)).cloned()
}

pub(crate) fn session_start(engine: &mut Engine, options: &Array) -> PhpResult<bool> {
    if session(engine).is_active {
        return engine
            .raise_in_function(Level::NOTICE, b"", b"Ignoring session_start() because a session is already active")
            .map(|()| true);
    }
    if let Some((file, line)) = engine.output.started_at.clone().filter(|_| is_on(engine, "use_cookies")) {
        let complaint = text![
            "Session cannot be started after headers have already been sent (sent from ",
            file,
            " on line ",
            line,
            ")"
        ];
        return engine.function_warning(complaint).map(|()| false);
    }
    let mut closes = false;
    for (name, value) in options {
        let Key::String(name) = name else {
            return Err(engine.argument_value_error(1, "must be of type array with keys as string"));
        };
        let value = engine.to_string(&value.dereferenced())?;
        if **name == *b"read_and_close" {
            closes = opline_scalar::string_is_true(&value);
        } else if !change(engine, name, value) {
            engine.function_warning(text!["Setting option \"", name, "\" failed"])?;
        }
    }
    session(engine).id =
        session(engine).id.clone().or_else(|| id_from_cookie(engine).filter(|_| is_on(engine, "use_cookies")));
    Ok(load(engine)? && (!closes || session_abort(engine)?))
}

fn save(engine: &mut Engine) -> PhpResult<()> {
    let Some(id) = session(engine).id.clone().filter(|_| format::variables(engine).is_some()) else { return Ok(()) };
    let data = Str::from(format::session_encode(engine)?.unwrap_or_default());
    let is_unchanged = is_on(engine, "lazy_write") && session(engine).stored.as_ref() == Some(&data);
    if store::write(engine, &id, &data, is_unchanged)? {
        return Ok(());
    }
    let advice = "). Please verify that the current setting of session.save_path is correct (";
    engine.function_warning(text![
        "Failed to write session data (",
        setting(engine, "save_handler"),
        advice,
        setting(engine, "save_path"),
        ")"
    ])
}

pub(crate) fn session_write_close(engine: &mut Engine) -> PhpResult<bool> {
    session(engine).is_active.then(|| save(engine)).transpose()?;
    session_abort(engine)
}

pub(crate) fn session_abort(engine: &mut Engine) -> PhpResult<bool> {
    Ok(std::mem::take(&mut session(engine).is_active).then(|| store::close(engine)).transpose()?.is_some())
}

pub(crate) fn session_reset(engine: &mut Engine) -> PhpResult<bool> {
    Ok(session(engine).is_active && load(engine)?)
}

pub(crate) fn session_unset(engine: &mut Engine) -> bool {
    session(engine).is_active.then(|| set_variables(engine, Array::new())).is_some()
}

pub(crate) fn session_destroy(engine: &mut Engine) -> PhpResult<bool> {
    if !session(engine).is_active {
        return engine.function_warning("Trying to destroy uninitialized session").map(|()| false);
    }
    let id = session(engine).id.take().unwrap_or_default();
    let is_destroyed = store::destroy(engine, &id)?;
    if !is_destroyed {
        engine.function_warning("Session object destruction failed")?;
    }
    session_abort(engine).map(|_| is_destroyed)
}

pub(crate) fn session_gc(engine: &mut Engine) -> PhpResult<Option<i64>> {
    if !session(engine).is_active {
        return engine
            .function_warning("Session cannot be garbage collected when there is no active session")
            .map(|()| None);
    }
    store::collect(engine, number(engine, "gc_maxlifetime"))
}

pub(crate) fn session_status(engine: &mut Engine) -> i64 {
    if session(engine).is_active { ACTIVE } else { NONE }
}

pub(crate) fn session_regenerate_id(engine: &mut Engine, deletes: bool) -> PhpResult<bool> {
    let obstacle = match engine.output.started_at.clone() {
        _ if !session(engine).is_active => Some("when there is no active session".into()),
        start => start.map(|(file, line)| {
            text!["after headers have already been sent (sent from ", file, " on line ", line, ")"]
        }),
    };
    if let Some(obstacle) = obstacle {
        return engine.function_warning(text!["Session ID cannot be regenerated ", obstacle]).map(|()| false);
    }
    let earlier = session(engine).id.clone().unwrap_or_default();
    session(engine).stored = None;
    if deletes { store::destroy(engine, &earlier).map(drop) } else { save(engine) }?;
    store::close(engine)?;
    if !store::open(engine)? {
        return fail(engine, "open session");
    }
    let id = store::create_id(engine)?;
    session(engine).id = Some(id.clone());
    Ok(store::read(engine, &id)?.is_some() || fail(engine, "create(read) session ID")?)
}

/// The session is saved while a handler's objects are still whole.
pub(crate) fn session_register_shutdown(engine: &mut Engine) -> PhpResult<()> {
    let register = Callee::of(engine.require_function(b"register_shutdown_function", false)?);
    // Registering from within shutdown puts it after the program's own functions.
    engine.call(&register, ["register_shutdown_function".into(), "session_write_close".into()]).map(drop)
}

pub(crate) fn shut_down(engine: &mut Engine) {
    let closed = session_write_close(engine);
    engine.report_uncaught(closed.map(drop));
}
