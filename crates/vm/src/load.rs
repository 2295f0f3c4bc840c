//! Loading and running scripts: the program itself, `include` and `eval`.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use opline_bytecode::file::{EntryId, EntryKind, Image};
use opline_bytecode::{FunctionId, IncludeKind, Notice, verify};
use opline_runtime::builtin::{FetchedScript, ScriptRequest};
use opline_runtime::errors::ExceptionSlot;
use opline_runtime::{Bodies, Callee, CompileOptions, Engine, FrameFlags, Level, PhpResult, Str, Unit, Value, text};

use crate::code::Code;

/// The script that a run starts with.
pub enum Program {
    Source {
        path: Str,
        text: Vec<u8>,
        options: CompileOptions,
    },
    /// An entry of the engine's mounted image, and its path as the program sees it.
    Stored {
        path: Str,
        entry: EntryId,
    },
}

/// Units that may run again as they are, by their path and source. Without this, a template that is included or
/// evaluated in a loop would be compiled, and kept, each time.
#[derive(Default)]
struct Reusable(foldhash::HashMap<Vec<u8>, &'static Unit>);

/// Runs a program to its end, shutdown included, and returns its exit status.
pub fn run_program(engine: &mut Engine, program: Program) -> i32 {
    let (Program::Source { path, .. } | Program::Stored { path, .. }) = &program;
    engine.included_files.insert(path.clone(), ());
    let result = run_with_companions(engine, program);
    engine.shut_down(result)
}

fn run_with_companions(engine: &mut Engine, program: Program) -> PhpResult<()> {
    let companion = |engine: &mut Engine, setting| {
        engine.changed_setting(setting).map(|name| include(engine, IncludeKind::Require, &name)).transpose()
    };
    companion(engine, "auto_prepend_file")?;
    let unit = match program {
        Program::Source { path, text, options } => compile(engine, path, &text, options)?,
        Program::Stored { path, entry } => load_stored(engine, path, entry)?,
    };
    run_script(engine, unit, None)?;
    companion(engine, "auto_append_file").map(drop)
}

fn compile(engine: &mut Engine, path: Str, source: &[u8], options: CompileOptions) -> PhpResult<&'static Unit> {
    let Some(compiler) = &engine.compiler else {
        let advice = ": opline-vm has no compiler. Compile the file into the program, or run the program with opline";
        return Err(engine.fatal(text!["Cannot run ", path, advice]));
    };
    let options = CompileOptions { short_open_tag: engine.setting_is_on("short_open_tag"), ..options };
    if let Some((entry, image)) =
        compiler.cached(source, options).and_then(|image| Some((image.entries().next()?, image)))
    {
        return load_entry(engine, path, image.into(), entry);
    }
    let failure = match compiler.compile(source, options) {
        Ok(unit) => return Ok(engine.new_unit(path, unit.outline, Bodies::Compiled(RefCell::new(unit.bodies)))),
        Err(failure) => failure,
    };
    raise_notices(engine, &failure.notices, &path)?;
    let Some(class) = failure.exception else {
        return Err(engine.fatal_at(Level::COMPILE_ERROR, &failure.message, &path, failure.line));
    };
    let error = engine.new_builtin_object(class)?;
    ExceptionSlot::Message.write(&error, failure.message);
    ExceptionSlot::File.write(&error, path);
    ExceptionSlot::Line.write(&error, failure.line);
    Err(engine.throw_object(error))
}

fn raise_notices(engine: &mut Engine, notices: &[Notice], path: &Str) -> PhpResult<()> {
    notices.iter().try_for_each(|notice| {
        // A NUL in a closure's name stands for the path, which the compiler does not know.
        let message = notice.message.split(|&byte| byte == 0).collect::<Vec<_>>().join(path.as_bytes());
        engine.raise_at(Level(notice.level.into()), &message, path, notice.line)
    })
}

fn load_stored(engine: &mut Engine, path: Str, entry: EntryId) -> PhpResult<&'static Unit> {
    let image = engine.mount.as_ref().map(|mount| mount.image.clone()).expect("an entry comes from the mounted image");
    load_entry(engine, path, image, entry)
}

fn load_entry(engine: &mut Engine, path: Str, image: Rc<Image>, entry: EntryId) -> PhpResult<&'static Unit> {
    let outline = image.outline(entry).map_err(|error| engine.damaged(&error))?;
    verify::outline(&outline).map_err(|error| engine.damaged(&error))?;
    Ok(engine.new_unit(path, outline, Bodies::Stored(image, entry)))
}

/// `keyword` is `None` for the program itself. Any other script shares its includer's variables and `$this`.
fn run_script(engine: &mut Engine, unit: &'static Unit, keyword: Option<&'static str>) -> PhpResult<Value> {
    raise_notices(engine, &unit.outline.notices, &unit.path)?;
    unit.outline.hoisted_functions.iter().try_for_each(|&function| engine.declare_function(unit, function))?;
    engine.hoist_classes(unit)?;
    let includer = engine.frame.filter(|frame| !frame.function().is_builtin());
    let function = engine.script_function(unit, includer.and_then(|frame| frame.function().scope));
    let bytes = engine.frame_bytes_for(function, 0)?;
    let this = includer.and_then(|frame| frame.this());
    let callee = Callee { this, called_class: includer.and_then(|frame| frame.called_class()), ..Callee::of(function) };
    engine.descend(|engine| {
        let (frame, segment) = engine.reserve_frame(bytes);
        let shared = match includer {
            Some(includer) if includer.has(FrameFlags::SCRIPT) => includer.extra().map(|extra| extra.shared_symbols),
            Some(includer) => Some(std::ptr::from_mut(engine.symbols_of(includer))),
            None if keyword.is_some() => Some(std::ptr::null_mut()),
            None => None,
        };
        // SAFETY: the frame has room, and returning from it or unwinding it detaches it.
        unsafe {
            callee.install(frame, segment | FrameFlags::ENTRY | FrameFlags::SCRIPT);
            (*frame.header()).caller = engine.frame;
            (*frame.header()).argument_count = 0;
            let extra = frame.ensure_extra();
            (*extra).include_keyword = keyword;
            (*extra).shared_symbols = shared.unwrap_or_default();
            (*extra).homes = engine.symbols_of(frame).attach(frame, &Code::of(function).body.variables);
            crate::dispatch::run(engine, frame)
        }
    })
}

/// Loads the file at a real path. The inner error is the system's reason for not reading it.
fn load_file(engine: &mut Engine, path: &Str) -> PhpResult<std::io::Result<&'static Unit>> {
    let mounted = engine.mount.as_ref().and_then(|mount| Some((mount.image.clone(), mount.find(path, true)?.entry?)));
    let (stored, source) = match mounted {
        Some((image, entry)) if image.kind(entry) == EntryKind::Unit => (Some(entry), Vec::new()),
        Some((image, entry)) => {
            (None, image.contents(entry).map_err(|error| engine.damaged(&error))?.unwrap_or_default().to_vec())
        }
        None => match std::fs::read(OsStr::from_bytes(path)) {
            Ok(source) => (None, source),
            Err(error) => return Ok(Err(error)),
        },
    };
    let load = |engine: &mut Engine| match stored {
        Some(entry) => load_stored(engine, path.clone(), entry),
        None => {
            compile(engine, path.clone(), &source, CompileOptions { skip_shebang: true, ..CompileOptions::default() })
        }
    };
    reuse_or(engine, path, &source, load).map(Ok)
}

/// The unit that this path and source have given before, if it may run again, or else the one from `load`.
fn reuse_or(
    engine: &mut Engine,
    path: &Str,
    source: &[u8],
    load: impl FnOnce(&mut Engine) -> PhpResult<&'static Unit>,
) -> PhpResult<&'static Unit> {
    let key = [path, &b"\0"[..], source].concat();
    if let Some(unit) = engine.state::<Reusable>().0.get(&key) {
        return Ok(unit);
    }
    let unit = load(engine)?;
    let declares_nothing = unit.outline.classes.is_empty() && unit.outline.hoisted_functions.is_empty();
    if declares_nothing && engine.load_body(unit, FunctionId::SCRIPT)?.stored.statics.is_empty() {
        engine.state::<Reusable>().0.insert(key, unit);
    }
    Ok(unit)
}

/// Runs a file. The inner error is why it could not be opened.
fn include_file(
    engine: &mut Engine,
    name: &Str,
    once: bool,
    keyword: &'static str,
) -> PhpResult<std::io::Result<Value>> {
    if once && engine.included_files.contains_key(name) && name.starts_with(b"/") {
        return Ok(Ok(Value::TRUE));
    }
    let fetch = engine.extensions.iter().find_map(|extension| extension.fetch_script);
    match fetch.map_or(Ok(None), |fetch| fetch(engine, ScriptRequest { name, keyword, once }))? {
        Some(FetchedScript::Failed { reason }) => {
            return Ok(Err(std::io::Error::other(String::from_utf8_lossy(&reason))));
        }
        Some(FetchedScript::Source { path, text }) => {
            if engine.included_files.insert(path.clone(), ()).is_some() && once {
                return Ok(Ok(Value::TRUE));
            }
            let options = CompileOptions { skip_shebang: true, ..CompileOptions::default() };
            let unit = reuse_or(engine, &path, &text, |engine| compile(engine, path.clone(), &text, options))?;
            return run_script(engine, unit, Some(keyword)).map(Ok);
        }
        None => {}
    }
    let Some(path) = engine.resolve_include_path(name).or_else(|| engine.real_path(name)) else {
        return Ok(Err(std::fs::metadata(OsStr::from_bytes(name))
            .err()
            .unwrap_or(std::io::ErrorKind::NotFound.into())));
    };
    if once && engine.included_files.contains_key(&path) {
        return Ok(Ok(Value::TRUE));
    }
    let loaded = load_file(engine, &path);
    if !matches!(loaded, Ok(Err(_))) {
        engine.included_files.insert(path, ());
    }
    loaded?.map_or_else(|error| Ok(Err(error)), |unit| run_script(engine, unit, Some(keyword)).map(Ok))
}

pub(crate) fn include_if_found(engine: &mut Engine, name: &Str, once: bool) -> PhpResult<Option<Value>> {
    include_file(engine, name, once, "require").map(Result::ok)
}

pub(crate) fn include(engine: &mut Engine, kind: IncludeKind, operand: &Str) -> PhpResult<Value> {
    let keyword = match kind {
        IncludeKind::Include => "include",
        IncludeKind::IncludeOnce => "include_once",
        IncludeKind::Require => "require",
        IncludeKind::RequireOnce => "require_once",
        IncludeKind::Eval => {
            let (file, line) = engine.location();
            let path = Str::from(text![file, "(", line, ") : eval()'d code"]);
            let options = CompileOptions { eval: true, ..CompileOptions::default() };
            let unit = reuse_or(engine, &path, operand, |engine| compile(engine, path.clone(), operand, options))?;
            return run_script(engine, unit, Some("eval"));
        }
    };
    if operand.is_empty() {
        return Err(engine.value_error("Path must not be empty"));
    }
    let error = match include_file(engine, operand, keyword.ends_with("_once"), keyword)? {
        Ok(value) => return Ok(value),
        Err(error) => error.to_string(),
    };
    let reason = error.split(" (os error").next().unwrap_or_default();
    let name = &operand[..memchr::memchr(0, operand).unwrap_or(operand.len())];
    if name.len() == operand.len() {
        engine.warn(text![keyword, "(", name, "): Failed to open stream: ", reason])?;
    } else {
        engine.warn(text![keyword, "(): Filename cannot contain null bytes"])?;
    }
    let searched = text!["(include_path='", engine.setting("include_path").unwrap_or_default(), "')"];
    if keyword.starts_with("require") {
        return Err(engine.error(text!["Failed opening required '", name, "' ", searched]));
    }
    engine.warn(text![keyword, "(): Failed opening '", name, "' for inclusion ", searched]).map(|()| Value::FALSE)
}
