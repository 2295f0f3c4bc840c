//! What the command line tells a program: `$argv`, the superglobals and `PHP_BINARY`.

use std::time::SystemTime;

use opline_runtime::builtin::Extension;
use opline_runtime::{Array, Engine, Str, Value};

pub static EXTENSION: Extension =
    Extension { superglobal: Some(superglobal), ..Extension::new("Core", crate::generated::BUILTINS) };

#[derive(Default)]
struct Invocation {
    arguments: Array,
    started: Option<SystemTime>,
}

/// `arguments` starts with the script as the user named it.
pub fn install(engine: &mut Engine, arguments: Array) {
    engine.globals.replace(&"argv".into(), (&arguments).into());
    engine.globals.replace(&"argc".into(), arguments.len().into());
    for name in ["_GET", "_POST", "_COOKIE", "_FILES"] {
        engine.globals.replace(&name.into(), Array::new().into());
    }
    *engine.state() = Invocation { arguments, started: Some(SystemTime::now()) };
}

fn variables() -> Array {
    let mut variables = Array::new();
    std::env::vars_os()
        .for_each(|(name, value)| variables.set_named(name.as_encoded_bytes(), value.as_encoded_bytes()));
    variables
}

fn superglobal(engine: &mut Engine, name: &Str) -> Option<Value> {
    match name.as_bytes() {
        b"_ENV" if engine.setting("variables_order")?.to_ascii_uppercase().contains(&b'E') => Some(variables().into()),
        b"_ENV" | b"_REQUEST" => Some(Array::new().into()),
        b"_SERVER" => {
            let Invocation { arguments, started } = engine.state();
            let (mut server, started) = (variables(), started.as_ref()?.duration_since(SystemTime::UNIX_EPOCH).ok()?);
            let script = arguments.get(0)?.as_string()?;
            let file = if **script == *b"Standard input code" { &Str::empty() } else { script };
            for (name, value) in
                [("PHP_SELF", script), ("SCRIPT_NAME", script), ("SCRIPT_FILENAME", file), ("PATH_TRANSLATED", file)]
            {
                server.set_named(name, value);
            }
            server.set_named("DOCUMENT_ROOT", "");
            server.set_named("REQUEST_TIME", started.as_secs() as i64);
            server.set_named("REQUEST_TIME_FLOAT", started.as_secs_f64());
            server.set_named("argv", &*arguments);
            server.set_named("argc", arguments.len());
            Some(server.into())
        }
        _ => None,
    }
}

#[derive(Default)]
pub(crate) struct Embedding {
    pub is_executable: bool,
}

/// Empty under `opline-vm` and in an executable, so that a child process never runs the application again by accident.
pub(crate) fn constant_php_binary(engine: &mut Engine) -> Str {
    let path = std::env::current_exe()
        .ok()
        .filter(|_| engine.compiler.is_some() && !engine.state::<Embedding>().is_executable)
        .unwrap_or_default();
    path.as_os_str().as_encoded_bytes().into()
}

pub(crate) fn constant_php_bindir() -> Str {
    folder_above_program(1)
}

pub(crate) fn constant_php_prefix() -> Str {
    folder_above_program(2)
}

fn folder_above_program(levels: usize) -> Str {
    let program = std::env::current_exe().unwrap_or_default();
    program.ancestors().nth(levels).unwrap_or("".as_ref()).as_os_str().as_encoded_bytes().into()
}
