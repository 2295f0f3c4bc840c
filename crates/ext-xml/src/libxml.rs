//! The `libxml` extension: how problems are reported, and how files are reached.

use opline_runtime::{Array, Callee, Engine, Level, Object, PhpResult, Resource, Str, Value, text};

use crate::parser::{ERROR, Problem, WARNING};
use crate::tree::Node;

#[derive(Default)]
struct State {
    /// While problems are gathered in place of warnings.
    gathered: Option<Vec<Problem>>,
    last: Option<Problem>,
    context: Option<Value>,
    loader: Option<(Callee, Value)>,
    is_loading_disabled: bool,
}

/// How a problem reads as a warning.
#[derive(Clone, Copy)]
pub(crate) enum Wording {
    Silent,
    Plain,
    /// Followed by its file and line.
    Located,
    /// Three warnings, which point into the line.
    Excerpt,
}

pub(crate) fn report(engine: &mut Engine, problem: Problem, wording: Wording) -> PhpResult<()> {
    let state = engine.state::<State>();
    state.last = Some(problem.clone());
    if let Some(gathered) = &mut state.gathered {
        gathered.push(problem);
        return Ok(());
    }
    let Problem { level, code, message, file, line, excerpt, .. } = problem;
    match wording {
        Wording::Silent => Ok(()),
        Wording::Plain => engine.function_warning(message),
        Wording::Located => {
            let place = text![" in ", if file.is_empty() { "Entity".into() } else { file }, ", line: ", line];
            engine.raise_in_function(
                if level == WARNING { Level::NOTICE } else { Level::WARNING },
                b"",
                &text![message, place],
            )
        }
        Wording::Excerpt => {
            let place = if file.is_empty() { text!["Entity: line ", line] } else { text![file, ":", line] };
            engine.function_warning(text![
                if code == 201 { text!["namespace"] } else { text![place, ": parser"] },
                " error : ",
                message
            ])?;
            let Some((excerpt, offset)) = excerpt else { return Ok(()) };
            engine.function_warning(excerpt)?;
            engine.function_warning(text![" ".repeat(offset), "^"])
        }
    }
}

pub(crate) fn report_plain(engine: &mut Engine, code: i64, message: impl AsRef<[u8]>) -> PhpResult<()> {
    report(
        engine,
        Problem { level: ERROR, code, message: message.as_ref().to_vec(), ..Problem::default() },
        Wording::Plain,
    )
}

fn has_scheme(path: &[u8]) -> bool {
    memchr::memmem::find(path, b"://").is_some()
}

pub(crate) fn resolve_path(location: &[u8], base: &[u8]) -> Str {
    let folder = &base[..memchr::memrchr(b'/', base).map_or(0, |slash| slash + 1)];
    if location.starts_with(b"/") || has_scheme(location) { location.into() } else { Str::concat(&[folder, location]) }
}

/// The name that a document has when it is loaded from this path.
pub(crate) fn document_uri(engine: &Engine, path: &Str) -> Str {
    let plain = path.strip_prefix(b"file://").unwrap_or(path);
    if has_scheme(plain) { path.clone() } else { engine.real_path(plain).unwrap_or_else(|| path.clone()) }
}

/// `None` if it cannot be read, which is not reported.
pub(crate) fn read_quietly(engine: &mut Engine, path: &Str) -> PhpResult<Option<Str>> {
    let state = engine.state::<State>();
    if state.is_loading_disabled || path.is_empty() || path.contains(&0) {
        return Ok(None);
    }
    let context = state.context.clone();
    let is_escaped = path.contains(&b'%') && path.starts_with(b"file:");
    let path = if is_escaped { engine.call_builtin_named("rawurldecode", &mut [path.into()])? } else { path.into() };
    let mut arguments = [path, Value::FALSE, context.into()];
    Ok(engine
        .capture_warning(|engine| engine.call_builtin_named("file_get_contents", &mut arguments))?
        .0
        .into_string()
        .ok())
}

fn unreadable(path: &[u8]) -> Problem {
    Problem {
        level: WARNING,
        code: 1549,
        message: text!["failed to load \"", path, "\": No such file or directory"],
        ..Problem::default()
    }
}

pub(crate) fn read_file(engine: &mut Engine, path: &Str) -> PhpResult<Option<Str>> {
    let contents = read_quietly(engine, path)?;
    if contents.is_none() {
        let is_gathering = engine.state::<State>().gathered.is_some();
        report(engine, unreadable(path), Wording::Silent)?;
        if !is_gathering {
            engine.function_warning(text!["I/O warning : ", unreadable(path).message])?;
        }
    }
    Ok(contents)
}

pub(crate) fn write_file(engine: &mut Engine, path: &Str, contents: Vec<u8>) -> PhpResult<Value> {
    let context = engine.state::<State>().context.clone();
    engine.call_builtin_named("file_put_contents", &mut [path.into(), contents.into(), 0_i64.into(), context.into()])
}

/// Reads an external entity or subset of a document, through the program's loader if it has set one.
pub(crate) fn read_entity(
    engine: &mut Engine,
    public_id: Option<&Str>,
    system_id: &Str,
    document: &Node,
    line: u32,
) -> PhpResult<Option<Str>> {
    let base = document.owner().and_then(|owner| owner.details().uri.clone()).unwrap_or_default();
    let mut path = resolve_path(system_id, &base);
    if let Some((loader, _)) = engine.state::<State>().loader.clone() {
        let mut context = Array::new();
        context.set_named("directory", resolve_path(b"", &base));
        context
            .set_named("intSubName", document.child_of_kind(crate::tree::Kind::Element).map(|root| root.name().local));
        context.set_named("extSubURI", system_id);
        context.set_named("extSubSystem", public_id);
        let answer = engine.call(&loader, [public_id.into(), (&path).into(), context.into()])?;
        if answer.as_resource().is_some() {
            return Ok(engine.call_builtin_named("stream_get_contents", &mut [answer])?.into_string().ok());
        }
        if answer.is_null() {
            return report_plain(
                engine,
                1,
                "Failed to load external entity because the resolver function returned null",
            )
            .map(|()| None);
        }
        path = engine.to_string(&answer)?;
    }
    let contents = read_quietly(engine, &path)?;
    if contents.is_none() {
        report(engine, Problem { line, ..unreadable(&path) }, Wording::Located)?;
    }
    Ok(contents.map(|bytes| crate::parser::decode(&bytes, None).map_or_else(|_| bytes.clone(), |text| Str::new(&text))))
}

fn error_object(engine: &mut Engine, problem: Problem) -> PhpResult<Object> {
    let Problem { level, code, message, file, line, column, .. } = problem;
    let (error, fields) = (
        engine.new_builtin_object("LibXMLError")?,
        [level.into(), code.into(), column.into(), text![message, "\n"].into(), file.into(), line.into()],
    );
    fields.into_iter().zip(0..).for_each(|(value, slot): (Value, u32)| drop(error.replace_slot(slot, value)));
    Ok(error)
}

pub(crate) fn libxml_set_streams_context(engine: &mut Engine, context: &Resource) -> PhpResult<()> {
    if context.type_name() != Some("stream-context") {
        return Err(
            engine.type_error("libxml_set_streams_context(): supplied resource is not a valid Stream-Context resource")
        );
    }
    engine.state::<State>().context = Some(context.into());
    Ok(())
}

pub(crate) fn libxml_use_internal_errors(engine: &mut Engine, gathers: Option<bool>) -> bool {
    let gathered = &mut engine.state::<State>().gathered;
    let was_gathering = gathered.is_some();
    *gathered = gathers.unwrap_or(was_gathering).then(|| gathered.take().unwrap_or_default());
    was_gathering
}

pub(crate) fn libxml_get_last_error(engine: &mut Engine) -> PhpResult<Option<Object>> {
    engine.state::<State>().last.clone().map(|problem| error_object(engine, problem)).transpose()
}

pub(crate) fn libxml_get_errors(engine: &mut Engine) -> PhpResult<Array> {
    engine
        .state::<State>()
        .gathered
        .clone()
        .into_iter()
        .flatten()
        .map(|problem| error_object(engine, problem))
        .collect()
}

pub(crate) fn libxml_clear_errors(engine: &mut Engine) {
    let state = engine.state::<State>();
    state.last = None;
    state.gathered.iter_mut().for_each(Vec::clear);
}

pub(crate) fn libxml_disable_entity_loader(engine: &mut Engine, disables: bool) -> bool {
    std::mem::replace(&mut engine.state::<State>().is_loading_disabled, disables)
}

pub(crate) fn libxml_set_external_entity_loader(engine: &mut Engine, loader: &Value) -> PhpResult<bool> {
    engine.state::<State>().loader =
        engine.optional_callable_argument(loader, 1)?.map(|callee| (callee, loader.clone()));
    Ok(true)
}

pub(crate) fn libxml_get_external_entity_loader(engine: &mut Engine) -> Option<Value> {
    engine.state::<State>().loader.as_ref().map(|loader| loader.1.clone())
}
