//! Environment variables, and facts about the process and its machine.

use std::os::unix::ffi::OsStrExt;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, Key, PhpResult, Str, Value};

/// The engine's own copy of the environment.
struct Environment(Array);

impl Default for Environment {
    fn default() -> Self {
        let mut variables = Array::new();
        for (name, value) in std::env::vars_os() {
            variables.set(Key::normalized(&Str::new(name.as_bytes())), value.as_bytes());
        }
        Self(variables)
    }
}

pub fn variables(engine: &mut Engine) -> Array {
    engine.state::<Environment>().0.clone()
}

pub fn variable(engine: &mut Engine, name: &[u8]) -> Option<Str> {
    engine.state::<Environment>().0.get(Key::normalized(&Str::new(name)))?.as_string().cloned()
}

pub(crate) fn getenv(engine: &mut Engine, name: Option<&[u8]>, _local_only: bool) -> Value {
    match name {
        Some(name) => OrFalse(variable(engine, name)).into(),
        None => variables(engine).into(),
    }
}

pub(crate) fn putenv(engine: &mut Engine, assignment: &[u8]) -> PhpResult<bool> {
    let assignment = assignment.split(|&byte| byte == 0).next().unwrap_or_default();
    let mut parts = assignment.splitn(2, |&byte| byte == b'=');
    let Some(name) = parts.next().filter(|name| !name.is_empty()).map(Str::new) else {
        return Err(engine.argument_value_error(1, "must have a valid syntax"));
    };
    let variables = &mut engine.state::<Environment>().0;
    match parts.next() {
        Some(value) => variables.set(Key::normalized(&name), value),
        None => drop(variables.remove(Key::normalized(&name))),
    }
    Ok(true)
}

pub(crate) fn getmypid() -> u32 {
    std::process::id()
}

pub(crate) fn gethostname() -> Str {
    Str::new(rustix::system::uname().nodename().to_bytes())
}

pub(crate) fn php_uname(engine: &mut Engine, mode: &[u8]) -> PhpResult<Vec<u8>> {
    let system = rustix::system::uname();
    let parts = [system.sysname(), system.nodename(), system.release(), system.version(), system.machine()];
    let parts = parts.map(|part| part.to_bytes());
    match mode {
        b"a" => Ok(parts.join(&b' ')),
        [letter] => match memchr::memchr(*letter, b"snrvm") {
            Some(index) => Ok(parts[index].to_vec()),
            None => Err(engine.argument_value_error(1, r#"must be one of "a", "m", "n", "r", "s", or "v""#)),
        },
        _ => Err(engine.argument_value_error(1, "must be a single character")),
    }
}
