//! The list of autoloaders, and the default one.

use opline_runtime::{Array, Callee, Engine, Level, PhpResult, Str, Value, text};

/// What `spl_autoload` appends to a class's name, separated by commas.
struct FileExtensions(Str);

impl Default for FileExtensions {
    fn default() -> Self {
        Self(".inc,.php".into())
    }
}

pub(crate) fn spl_autoload(engine: &mut Engine, class: &[u8], file_extensions: Option<&Str>) -> PhpResult<()> {
    let extensions = file_extensions.unwrap_or(&engine.state::<FileExtensions>().0).clone();
    let stem: Vec<u8> =
        class.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() }).collect();
    for extension in extensions.split(|&byte| byte == b',').filter(|_| !extensions.is_empty()) {
        let included = (engine.executor.include)(engine, &text![stem, extension].into(), true)?;
        if included.is_some() && engine.declared_class(class).is_some() {
            break;
        }
    }
    Ok(())
}

pub(crate) fn spl_autoload_call(engine: &mut Engine, class: &Str) -> PhpResult<()> {
    engine.run_autoloaders(class).map(drop)
}

pub(crate) fn spl_autoload_extensions(engine: &mut Engine, file_extensions: Option<&Str>) -> Option<Str> {
    let current = &mut engine.state::<FileExtensions>().0;
    let Some(extensions) = file_extensions else { return Some(current.clone()) };
    *current = extensions.clone();
    None
}

pub(crate) fn spl_autoload_functions(engine: &Engine) -> Array {
    let describe = |loader: &Callee| -> Value {
        let name = Value::from(loader.magic_name.as_ref().unwrap_or(&loader.function.name));
        match (&loader.closure, &loader.this, loader.called_class) {
            (Some(closure), ..) => closure.into(),
            (_, Some(this), _) if name.as_string().is_some_and(|name| **name == *b"__invoke") => this.into(),
            (_, Some(this), _) => Array::from_iter([this.into(), name]).into(),
            (.., Some(class)) => Array::from_iter([(&class.name).into(), name]).into(),
            _ => name,
        }
    };
    engine.classes.autoloaders.iter().map(describe).collect()
}

fn is_dispatcher(callee: &Callee) -> bool {
    callee.function.is_builtin() && *callee.function.name == *b"spl_autoload_call"
}

pub(crate) fn spl_autoload_register(
    engine: &mut Engine,
    callback: Option<Callee>,
    throw: bool,
    prepend: bool,
) -> PhpResult<bool> {
    if !throw {
        let message = b"Argument #2 ($do_throw) has been ignored, spl_autoload_register() will always throw";
        engine.raise_in_function(Level::NOTICE, b"", message)?;
    }
    let loader = match callback {
        Some(callee) if is_dispatcher(&callee) => {
            return Err(engine.argument_value_error(1, "must not be the spl_autoload_call() function"));
        }
        Some(callee) => callee,
        None => Callee::of(engine.require_function(b"spl_autoload", false)?),
    };
    let loaders = &mut engine.classes.autoloaders;
    if !loaders.iter().any(|other| other.is(&loader)) {
        loaders.insert(if prepend { 0 } else { loaders.len() }, loader);
    }
    Ok(true)
}

pub(crate) fn spl_autoload_unregister(engine: &mut Engine, callback: &Callee) -> PhpResult<bool> {
    if is_dispatcher(callback) {
        engine.deprecate(
            "spl_autoload_unregister(): Using spl_autoload_call() as a callback for spl_autoload_unregister() is deprecated, to remove all registered \
             autoloaders, call spl_autoload_unregister() for all values returned from spl_autoload_functions()",
        )?;
        engine.classes.autoloaders.clear();
        return Ok(true);
    }
    let position = engine.classes.autoloaders.iter().position(|loader| loader.is(callback));
    Ok(position.map(|position| engine.classes.autoloaders.remove(position)).is_some())
}
