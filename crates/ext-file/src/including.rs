//! `include` through wrappers. Plain files are the VM's own business.

use opline_runtime::builtin::{FetchedScript, ScriptRequest};
use opline_runtime::{Engine, Level, PhpResult, Str, text};

use crate::stream::device::Tuning;
use crate::stream::open::try_open;
use crate::stream::{choose_context, handle, quietly, with_stream};
use crate::wrapper::{self, FOR_INCLUDE, Request, USE_INCLUDE_PATH, scheme_of};

/// What PHP adds to a wrapper's options when it opens a script.
const FOR_THE_COMPILER: i64 = 0x10000;
const QUIET_STATUS: i64 = 2;

#[derive(Default)]
struct Including {
    keyword: Option<&'static str>,
    /// What the last wrapper gave as its stream's real path.
    opened_path: Option<Str>,
}

fn keyword(engine: &mut Engine) -> Option<&'static str> {
    let is_in_builtin = engine.frame.is_some_and(|frame| frame.function().is_builtin());
    engine.state::<Including>().keyword.filter(|_| !is_in_builtin)
}

pub(crate) fn is_including(engine: &mut Engine) -> bool {
    keyword(engine).is_some()
}

pub(crate) fn note_opened_path(engine: &mut Engine, path: Option<Str>) {
    engine.state::<Including>().opened_path = path;
}

/// Raises a message in the name of the running built-in, or of `include`.
pub(crate) fn raise(engine: &mut Engine, level: Level, message: &[u8]) -> PhpResult<()> {
    match keyword(engine) {
        Some(keyword) => engine.raise(level, &text![keyword, "(): ", message]),
        None => engine.raise_in_function(level, b"", message),
    }
}

pub(crate) fn warn(engine: &mut Engine, message: impl AsRef<[u8]>) -> PhpResult<()> {
    raise(engine, Level::WARNING, message.as_ref())
}

/// The folders of the include path, whose separator is also part of a URL.
fn folders(mut list: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let start = scheme_of(list).map_or(0, |scheme| scheme.len() + 1);
        let end = memchr::memchr(b':', &list[start..]).map_or(list.len(), |colon| start + colon);
        let folder = (!list.is_empty()).then_some(&list[..end]);
        list = list.get(end + 1..).unwrap_or_default();
        folder
    })
}

fn is_searched(name: &[u8]) -> bool {
    ![&b"/"[..], b"./", b"../"].iter().any(|start| name.starts_with(start)) && scheme_of(name).is_none()
}

/// Like the engine's own search of the include path, but its folders may be URLs.
pub(crate) fn search(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<Str>> {
    if scheme_of(wrapper::plain::without_scheme(name)).is_some() {
        return Ok(None);
    } else if !is_searched(name) {
        return Ok(engine.resolve_include_path(name));
    }
    let (include_path, script) = (engine.setting("include_path").unwrap_or_default(), engine.location().0);
    let beside_script = memchr::memrchr(b'/', &script).map(|slash| &script[..slash]);
    for folder in folders(&include_path).filter(|folder| !folder.is_empty()).chain(beside_script) {
        let path = text![folder, "/", name];
        let found = match scheme_of(folder).map(|_| wrapper::for_url(engine, &path)).transpose()?.flatten() {
            Some(wrapper) => wrapper.status(engine, &path, QUIET_STATUS)?.map(|_| path.into()),
            None => engine.real_path(wrapper::plain::without_scheme(&path)),
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

pub(crate) fn fetch_script(engine: &mut Engine, request: ScriptRequest<'_>) -> PhpResult<Option<FetchedScript>> {
    let has_url = |text: &[u8]| memchr::memmem::find(text, b"://").is_some();
    let searches_urls = |engine: &Engine| {
        has_url(&engine.location().0) || engine.changed_setting("include_path").is_some_and(|path| has_url(&path))
    };
    let may_be_url = scheme_of(request.name).is_some() || is_searched(request.name) && searches_urls(engine);
    let is_confined = engine.changed_setting(crate::confinement::SETTING).is_some();
    if !may_be_url && !is_confined && wrapper::are_files_plain(engine) || request.name.contains(&0) {
        return Ok(None);
    }
    let outer = engine.state::<Including>().keyword.replace(request.keyword);
    let fetched = fetch(engine, request);
    engine.state::<Including>().keyword = outer;
    fetched
}

fn fetch(engine: &mut Engine, ScriptRequest { name, once, .. }: ScriptRequest<'_>) -> PhpResult<Option<FetchedScript>> {
    let found = search(engine, name)?;
    let options = FOR_INCLUDE | FOR_THE_COMPILER | if found.is_some() { 0 } else { USE_INCLUDE_PATH };
    if let Some(path) = found.clone().filter(|path| once && engine.included_files.contains_key(path)) {
        return Ok(Some(FetchedScript::Source { path, text: Str::empty() }));
    }
    let url = found.unwrap_or_else(|| name.into());
    if wrapper::registered_for(engine, &url)?.is_none() && crate::confinement::allows(engine, &url) {
        return Ok(None);
    }
    let context = choose_context(engine, None)?;
    note_opened_path(engine, None);
    let stream = match try_open(engine, Request { url: &url, mode: b"rb", options, context: Some(&context) })? {
        Ok(stream) => stream,
        Err(reason) => return Ok(Some(FetchedScript::Failed { reason })),
    };
    let path = engine.state::<Including>().opened_path.take().unwrap_or(url);
    let text = with_stream(engine, &stream, |engine, stream| {
        quietly(stream.device.tune(engine, Tuning::ReadBuffer(0)))?;
        let size = stream.file_size(engine)?.filter(|&size| size > 0 && !stream.is_filtered(crate::filter::Side::Read));
        stream.read_up_to(engine, size.unwrap_or(usize::MAX))
    })?;
    handle::close(engine, &stream)?;
    Ok(Some(FetchedScript::Source { path, text }))
}
