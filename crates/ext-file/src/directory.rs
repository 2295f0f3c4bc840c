//! Listing folders, and the working directory.

use std::io::SeekFrom;
use std::os::unix::ffi::OsStringExt;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, Handlers, Level, Object, PhpResult, Resource, Str, text};

use crate::filesystem::{describe, locate, refuse_null_bytes};
use crate::stream::{Device, Outcome, Stream, choose_context, handle, with_stream};
use crate::wrapper;

const SORT_ASCENDING: i64 = 0;
const SORT_NONE: i64 = 2;

struct Listing {
    /// `None` for the matches of a pattern.
    path: Option<Vec<u8>>,
    names: Vec<Vec<u8>>,
    next: usize,
}

impl Device for Listing {
    fn kind(&self) -> &'static str {
        if self.path.is_some() { "dir" } else { "glob" }
    }

    fn is_folder(&self) -> bool {
        true
    }

    fn is_seekable(&self) -> bool {
        true
    }

    fn next_name(&mut self, _engine: &mut Engine) -> PhpResult<Option<Str>> {
        self.next += 1;
        Ok(self.names.get(self.next - 1).map(|name| Str::new(name)))
    }

    fn seek(&mut self, engine: &mut Engine, _target: SeekFrom) -> Outcome<u64> {
        if let Some(path) = &self.path {
            self.names = locate(engine, path, true).list().unwrap_or_default();
        }
        self.next = 0;
        Ok(0)
    }
}

pub(crate) fn listing(engine: &mut Engine, path: Option<&[u8]>, names: Vec<Vec<u8>>) -> Resource {
    let mut stream = Stream::new(Box::new(Listing { path: path.map(<[u8]>::to_vec), names, next: 0 }), b"r");
    (stream.wrapper, stream.is_pinned) = (Some(if path.is_some() { "plainfile" } else { "glob" }), true);
    stream.into_resource(engine)
}

/// The handle that functions use when they are given none.
#[derive(Default)]
struct LastOpened(Option<Resource>);

/// The inner error, the system's, follows a warning.
fn open_folder(engine: &mut Engine, url: &[u8], context: Option<&Resource>) -> PhpResult<std::io::Result<Resource>> {
    refuse_null_bytes(engine, 1, url)?;
    let (reason, error) = match wrapper::for_url(engine, url)? {
        Some(wrapper) => match wrapper.open_folder(engine, url, context)? {
            Ok(folder) => return Ok(Ok(folder)),
            Err(reason) => (reason, std::io::Error::from_raw_os_error(0)),
        },
        None => match locate(engine, url, true).list() {
            Ok(names) => return Ok(Ok(listing(engine, Some(url), names))),
            Err(error) => (describe(&error).into(), error),
        },
    };
    engine.raise_in_function(Level::WARNING, url, &text!["Failed to open directory: ", reason]).map(|()| Err(error))
}

fn next_name(engine: &mut Engine, folder: &Resource) -> PhpResult<Option<Str>> {
    with_stream(engine, folder, |engine, folder| folder.device.next_name(engine))
}

pub(crate) fn scandir(
    engine: &mut Engine,
    path: &[u8],
    order: i64,
    context: Option<&Resource>,
) -> PhpResult<Option<Array>> {
    if path.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let folder = match open_folder(engine, path, context)? {
        Ok(folder) => folder,
        Err(error) => {
            let complaint = text!["(errno ", error.raw_os_error().unwrap_or(0), "): ", describe(&error)];
            return engine.function_warning(complaint).map(|()| None);
        }
    };
    let mut names = Vec::new();
    while let Some(name) = next_name(engine, &folder)? {
        engine.reserve_memory(names.len() * size_of::<Str>())?;
        names.push(name);
    }
    handle::close(engine, &folder)?;
    match order {
        SORT_ASCENDING => names.sort_unstable_by(|left, right| left.as_bytes().cmp(right)),
        SORT_NONE => {}
        _ => names.sort_unstable_by(|left, right| right.as_bytes().cmp(left)),
    }
    Ok(Some(names.into_iter().collect()))
}

pub(crate) fn opendir(engine: &mut Engine, path: &[u8], context: Option<&Resource>) -> PhpResult<OrFalse<Resource>> {
    let context = choose_context(engine, context)?;
    if path.is_empty() {
        return Ok(OrFalse(None));
    }
    let folder = open_folder(engine, path, Some(&context))?.ok();
    Ok(OrFalse(folder.map(|folder| engine.state::<LastOpened>().0.insert(folder).clone())))
}

fn open_handle(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<Resource> {
    if handle.is_none() {
        let message = b"Passing null is deprecated, instead the last opened directory stream should be provided";
        engine.raise_in_function(Level::DEPRECATED, b"", message)?;
    }
    let handle = handle.cloned().or_else(|| engine.state::<LastOpened>().0.clone());
    let handle = handle.ok_or_else(|| engine.type_error("No resource supplied"))?;
    match with_stream(engine, &handle, |_, stream| Ok(stream.device.is_folder()))? {
        true => Ok(handle),
        false => Err(engine.argument_type_error(1, "must be a valid Directory resource")),
    }
}

pub(crate) fn readdir(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<Option<Str>> {
    let handle = open_handle(engine, handle)?;
    next_name(engine, &handle)
}

pub(crate) fn rewinddir(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<()> {
    let handle = open_handle(engine, handle)?;
    crate::stream::control::rewind(engine, &handle).map(drop)
}

pub(crate) fn closedir(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<()> {
    let handle = open_handle(engine, handle)?;
    engine.state::<LastOpened>().0.take_if(|last| last.id() == handle.id());
    handle::close(engine, &handle).map(drop)
}

pub(crate) const DIRECTORY_HANDLERS: Handlers =
    Handlers { refuses_new: Some("Cannot directly construct Directory, use dir() instead"), ..Handlers::OPAQUE };

pub(crate) fn dir(engine: &mut Engine, path: &Str, context: Option<&Resource>) -> PhpResult<Option<Object>> {
    let OrFalse(Some(handle)) = opendir(engine, path, context)? else { return Ok(None) };
    let class = engine.builtin_class("Directory")?;
    let directory = engine.allocate_object(class)?;
    directory.replace_slot(0, path.into());
    directory.replace_slot(1, handle.into());
    Ok(Some(directory))
}

fn with_own_handle<T>(
    engine: &mut Engine,
    this: &Object,
    action: fn(&mut Engine, Option<&Resource>) -> PhpResult<T>,
) -> PhpResult<T> {
    let handle =
        this.slot(1).into_resource().map_err(|_| engine.error("Internal directory stream has been altered"))?;
    if handle::slot_of(engine, &handle).is_none() {
        let method = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
        return Err(engine.type_error(text![method, "(): cannot use Directory object after it has been closed"]));
    }
    action(engine, Some(&handle))
}

pub(crate) fn directory_close(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    with_own_handle(engine, this, closedir)
}

pub(crate) fn directory_rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    with_own_handle(engine, this, rewinddir)
}

pub(crate) fn directory_read(engine: &mut Engine, this: &Object) -> PhpResult<Option<Str>> {
    with_own_handle(engine, this, readdir)
}

pub(crate) fn getcwd() -> Option<Vec<u8>> {
    std::env::current_dir().ok().map(|path| path.into_os_string().into_vec())
}

fn enter(engine: &mut Engine, path: &[u8], enter: fn(&std::path::Path) -> std::io::Result<()>) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, path)?;
    if !crate::confinement::check(engine, path)? {
        return Ok(false);
    }
    let Err(error) = locate(engine, path, true).real_folder().and_then(enter) else { return Ok(true) };
    engine.function_warning(text![describe(&error), " (errno ", error.raw_os_error().unwrap_or(0), ")"]).map(|()| false)
}

pub(crate) fn chdir(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    enter(engine, path, |path| std::env::set_current_dir(path))
}

pub(crate) fn chroot(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    enter(engine, path, |path| std::os::unix::fs::chroot(path).and_then(|()| std::env::set_current_dir("/")))
}
