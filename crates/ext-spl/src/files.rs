//! `SplFileInfo` and its subclasses.

pub(crate) mod directory;
pub(crate) mod info;
pub(crate) mod object;

use opline_runtime::{Class, Engine, Object, Payload, PhpResult, Str, Thrown, Value, text};

use crate::support::state;

#[derive(Clone, Default)]
struct Entry {
    /// The whole path; `None` until a constructor has run. A directory iterator derives it from its listing.
    name: Option<Str>,
    folder: Str,
    info_class: Option<&'static Class>,
    file_class: Option<&'static Class>,
    flags: i64,
    listing: Option<directory::Listing>,
    file: Option<object::OpenFile>,
}

impl Payload for Entry {}

impl Entry {
    fn path_name(&self) -> Option<Str> {
        self.listing.as_ref().map_or_else(|| self.name.clone(), |listing| Some(listing.path_name(&self.folder)))
    }
}

fn entry<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Entry {
    state(engine, this)
}

fn not_initialised(engine: &mut Engine) -> Thrown {
    engine.error("Object not initialized")
}

fn path_name(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    entry(engine, this).path_name().ok_or_else(|| not_initialised(engine))
}

fn refuse_null_bytes(engine: &mut Engine, path: &[u8]) -> PhpResult<()> {
    if path.contains(&0) { Err(engine.argument_value_error(1, "must not contain any null bytes")) } else { Ok(()) }
}

fn in_own_name(engine: &Engine, message: &[u8], function: &str) -> Vec<u8> {
    match message.strip_prefix(function.as_bytes()).zip(engine.frame) {
        Some((rest, frame)) => text![frame.function().qualified_name(), rest],
        None => message.to_vec(),
    }
}

/// Calls a function on behalf of the running method, and throws its warning under that method's name.
pub(crate) fn call_or_throw(
    engine: &mut Engine,
    function: &str,
    arguments: &mut [Value],
    exception: &str,
) -> PhpResult<Value> {
    match engine.capture_warning(|engine| engine.call_builtin_named(function, arguments))? {
        (result, None) => Ok(result),
        (_, Some(warning)) => Err(engine.throw(exception, in_own_name(engine, &warning, function))),
    }
}
