//! Listing folders, and the working directory.

use std::os::unix::ffi::OsStringExt;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, Level, PhpResult, Resource, text};

use crate::filesystem::{describe, locate, refuse_null_bytes};
use crate::stream::choose_context;

const SORT_ASCENDING: i64 = 0;
const SORT_NONE: i64 = 2;

struct Listing {
    path: Vec<u8>,
    names: std::vec::IntoIter<Vec<u8>>,
}

/// The handle that functions use when they are given none.
#[derive(Default)]
struct LastOpened(Option<Resource>);

fn list_or_warn(engine: &mut Engine, path: &[u8]) -> PhpResult<std::io::Result<Vec<Vec<u8>>>> {
    refuse_null_bytes(engine, 1, path)?;
    let names = locate(engine, path, true).list();
    if let Err(error) = &names {
        engine.raise_in_function(Level::WARNING, path, &text!["Failed to open directory: ", describe(error)])?;
    }
    Ok(names)
}

pub(crate) fn scandir(
    engine: &mut Engine,
    path: &[u8],
    order: i64,
    _context: Option<&Resource>,
) -> PhpResult<Option<Array>> {
    if path.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    match list_or_warn(engine, path)? {
        Ok(mut names) => {
            match order {
                SORT_ASCENDING => names.sort_unstable(),
                SORT_NONE => {}
                _ => names.sort_unstable_by(|left, right| right.cmp(left)),
            }
            Ok(Some(names.into_iter().collect()))
        }
        Err(error) => {
            engine.function_warning(text!["(errno ", error.raw_os_error().unwrap_or(0), "): ", describe(&error)])?;
            Ok(None)
        }
    }
}

pub(crate) fn opendir(engine: &mut Engine, path: &[u8], context: Option<&Resource>) -> PhpResult<OrFalse<Resource>> {
    choose_context(engine, context)?;
    if path.is_empty() {
        return Ok(OrFalse(None));
    }
    let Ok(names) = list_or_warn(engine, path)? else { return Ok(OrFalse(None)) };
    let handle = engine.new_resource("stream", Box::new(Listing { path: path.to_vec(), names: names.into_iter() }));
    engine.state::<LastOpened>().0 = Some(handle.clone());
    Ok(OrFalse(Some(handle)))
}

fn open_handle(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<Resource> {
    if handle.is_none() {
        let message = b"Passing null is deprecated, instead the last opened directory stream should be provided";
        engine.raise_in_function(Level::DEPRECATED, b"", message)?;
    }
    match handle.cloned().or_else(|| engine.state::<LastOpened>().0.clone()) {
        Some(handle) if handle.contents::<Listing>(engine).is_some() => Ok(handle),
        Some(handle) if handle.type_name().is_none() => {
            Err(engine.argument_type_error(1, "must be an open stream resource"))
        }
        Some(_) => Err(engine.argument_type_error(1, "must be a valid Directory resource")),
        None => Err(engine.type_error("No resource supplied")),
    }
}

pub(crate) fn readdir(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<Option<Vec<u8>>> {
    let handle = open_handle(engine, handle)?;
    Ok(handle.contents_mut::<Listing>(engine).and_then(|listing| listing.names.next()))
}

pub(crate) fn rewinddir(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<()> {
    let handle = open_handle(engine, handle)?;
    let names = handle.contents::<Listing>(engine).and_then(|listing| locate(engine, &listing.path, true).list().ok());
    if let Some(listing) = handle.contents_mut::<Listing>(engine) {
        listing.names = names.unwrap_or_default().into_iter();
    }
    Ok(())
}

pub(crate) fn closedir(engine: &mut Engine, handle: Option<&Resource>) -> PhpResult<()> {
    let handle = open_handle(engine, handle)?;
    handle.close(engine);
    engine.state::<LastOpened>().0.take_if(|last| last.id() == handle.id());
    Ok(())
}

pub(crate) fn getcwd() -> Option<Vec<u8>> {
    std::env::current_dir().ok().map(|path| path.into_os_string().into_vec())
}

pub(crate) fn chdir(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, path)?;
    let Err(error) = locate(engine, path, true).real_folder().and_then(std::env::set_current_dir) else {
        return Ok(true);
    };
    engine.function_warning(text![describe(&error), " (errno ", error.raw_os_error().unwrap_or(0), ")"]).map(|()| false)
}
