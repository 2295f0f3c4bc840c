//! The directory iterators. Each reads its whole listing when it is opened or rewound, and holds no handle.

use std::rc::Rc;

use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Str, Thrown, Value, is_true, text};

use super::info::{SPL_FILE_INFO_HANDLERS, base_name, extension_of, folder_of, get_file_info};
use super::{call_or_throw, entry, not_initialised, path_name, refuse_null_bytes};
use crate::support::{ask, new_object};

const CURRENT_AS_SELF: i64 = 16;
const CURRENT_AS_PATHNAME: i64 = 32;
const KEY_AS_FILENAME: i64 = 256;
const SKIP_DOTS: i64 = 4096;
const FOLLOW_SYMLINKS: i64 = 16384;
const PUBLIC_FLAGS: i64 = 0x7ff0;

const GLOB: &[u8] = b"glob://";

pub(crate) const GLOB_ITERATOR_HANDLERS: Handlers = Handlers { is_cloneable: false, ..SPL_FILE_INFO_HANDLERS };

#[derive(Clone, Default)]
pub(super) struct Listing {
    /// Whole paths if there is a pattern.
    names: Rc<[Str]>,
    position: usize,
    key: i64,
    pattern: Option<Str>,
    sub_path: Str,
}

impl Listing {
    fn listed(&self) -> Str {
        self.names.get(self.position).cloned().unwrap_or_default()
    }

    fn name(&self) -> Str {
        if self.pattern.is_some() { base_name(&self.listed(), b"") } else { self.listed() }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.position < self.names.len()
    }

    pub(super) fn folder(&self, opened: &Str) -> Str {
        if self.pattern.is_some() { folder_of(&self.listed()) } else { opened.clone() }
    }

    pub(super) fn path_name(&self, opened: &Str) -> Str {
        if self.pattern.is_some() { self.listed() } else { Str::concat(&[opened, b"/", &self.listed()]) }
    }

    fn is_dot(&self) -> bool {
        matches!(&*self.name(), b"." | b"..")
    }

    fn skip_dots(&mut self, flags: i64) {
        while flags & SKIP_DOTS != 0 && self.is_dot() {
            self.position += 1;
        }
    }

    pub(super) fn describe(&self, info: &mut Array) {
        info.set_named("\0DirectoryIterator\0glob", self.pattern.as_ref().map_or(Value::FALSE, Value::from));
        info.set_named("\0RecursiveDirectoryIterator\0subPathName", &self.sub_path);
    }
}

fn listing<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut Listing> {
    if entry(engine, this).listing.is_none() {
        return Err(not_initialised(engine));
    }
    entry(engine, this).listing.as_mut().ok_or(Thrown)
}

fn read_names(engine: &mut Engine, path: &Str) -> PhpResult<Rc<[Str]>> {
    if let Some(pattern) = path.strip_prefix(GLOB) {
        let matches = engine.call_builtin_named("glob", &mut [pattern.into()])?.into_array().unwrap_or_default();
        return Ok(matches.values().filter_map(Value::as_string).cloned().collect());
    }
    let handle = call_or_throw(engine, "opendir", &mut [path.into()], "UnexpectedValueException")?;
    if handle.as_resource().is_none() {
        return Err(engine.throw("UnexpectedValueException", text!["Failed to open directory \"", path, "\""]));
    }
    let mut names = Vec::new();
    while let Ok(name) = engine.call_builtin_named("readdir", &mut [handle.clone()])?.into_string() {
        names.push(name);
    }
    engine.call_builtin_named("closedir", &mut [handle]).map(|_| names.into())
}

pub(crate) fn filesystem_iterator_construct(
    engine: &mut Engine,
    this: &Object,
    directory: &Str,
    flags: i64,
) -> PhpResult<()> {
    refuse_null_bytes(engine, directory)?;
    if directory.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    if entry(engine, this).listing.is_some() {
        return Err(engine.error("Directory object is already initialized"));
    }
    let pattern = directory.starts_with(GLOB).then(|| directory.clone());
    let mut listing = Listing { names: read_names(engine, directory)?, pattern, ..Listing::default() };
    listing.skip_dots(flags);
    let entry = entry(engine, this);
    entry.folder = Str::new(directory.strip_suffix(b"/").filter(|rest| !rest.is_empty()).unwrap_or(directory));
    (entry.listing, entry.flags, entry.name) = (Some(listing), flags, Some(directory.clone()));
    Ok(())
}

pub(crate) fn directory_iterator_construct(engine: &mut Engine, this: &Object, directory: &Str) -> PhpResult<()> {
    filesystem_iterator_construct(engine, this, directory, CURRENT_AS_SELF)
}

pub(crate) fn glob_iterator_construct(engine: &mut Engine, this: &Object, pattern: &Str, flags: i64) -> PhpResult<()> {
    let prefix = if pattern.is_empty() || pattern.starts_with(GLOB) { b"".as_slice() } else { GLOB };
    filesystem_iterator_construct(engine, this, &Str::concat(&[prefix, pattern]), flags)
}

pub(crate) fn get_filename(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    Ok(listing(engine, this)?.name())
}

pub(crate) fn get_extension(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    get_filename(engine, this).map(|name| extension_of(&name))
}

pub(crate) fn get_basename(engine: &mut Engine, this: &Object, suffix: &[u8]) -> PhpResult<Str> {
    get_filename(engine, this).map(|name| base_name(&name, suffix))
}

pub(crate) fn is_dot(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(listing(engine, this)?.is_dot())
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    // The rewind that starts a `foreach` need not read again what the constructor has just read.
    if listing(engine, this)?.key == 0 || listing(engine, this)?.pattern.is_some() {
        listing(engine, this)?.position = 0;
    } else {
        let path = entry(engine, this).name.clone().unwrap_or_default();
        let names = read_names(engine, &path).or_else(|_| engine.catch_exception().map(|_| Rc::default()))?;
        listing(engine, this)?.names = names;
    }
    let flags = entry(engine, this).flags;
    let listing = listing(engine, this)?;
    (listing.position, listing.key) = (0, 0);
    listing.skip_dots(flags);
    Ok(())
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    Ok(listing(engine, this)?.is_valid())
}

pub(crate) fn directory_iterator_key(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(listing(engine, this)?.key)
}

pub(crate) fn directory_iterator_current(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    listing(engine, this).map(|_| this.clone())
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    let flags = entry(engine, this).flags;
    let listing = listing(engine, this)?;
    (listing.position, listing.key) = (listing.position + 1, listing.key + 1);
    listing.skip_dots(flags);
    Ok(())
}

pub(crate) fn seek(engine: &mut Engine, this: &Object, offset: i64) -> PhpResult<()> {
    if listing(engine, this)?.key > offset {
        engine.call_method_named(this, "rewind", [])?;
    }
    while listing(engine, this)?.key < offset {
        if !ask(engine, this, "valid")? {
            return Err(engine.throw("OutOfBoundsException", text!["Seek position ", offset, " is out of range"]));
        }
        engine.call_method_named(this, "next", [])?;
    }
    Ok(())
}

pub(crate) fn filesystem_iterator_key(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    if entry(engine, this).flags & KEY_AS_FILENAME != 0 { get_filename(engine, this) } else { path_name(engine, this) }
}

pub(crate) fn filesystem_iterator_current(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    match entry(engine, this).flags & 0xf0 {
        0 => get_file_info(engine, this, None).map(Value::from),
        mode if mode & CURRENT_AS_PATHNAME != 0 => path_name(engine, this).map(Value::from),
        _ => Ok(this.into()),
    }
}

pub(crate) fn get_flags(engine: &mut Engine, this: &Object) -> i64 {
    entry(engine, this).flags & PUBLIC_FLAGS
}

pub(crate) fn set_flags(engine: &mut Engine, this: &Object, flags: i64) {
    entry(engine, this).flags = flags & PUBLIC_FLAGS;
}

pub(crate) fn has_children(engine: &mut Engine, this: &Object, allow_links: bool) -> PhpResult<bool> {
    if entry(engine, this).listing.as_ref().is_none_or(|listing| !listing.is_valid() || listing.is_dot()) {
        return Ok(false);
    }
    let (name, follows) = (path_name(engine, this)?, allow_links || entry(engine, this).flags & FOLLOW_SYMLINKS != 0);
    let mut test = |function| engine.call_builtin_named(function, &mut [(&name).into()]).map(|answer| is_true(&answer));
    Ok(test("is_dir")? && (follows || !test("is_link")?))
}

pub(crate) fn get_children(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    let (name, sub_path, parent) =
        (path_name(engine, this)?, get_sub_pathname(engine, this)?, entry(engine, this).clone());
    let children = new_object(engine, this.class(), &mut [name.into(), parent.flags.into()])?;
    let child = entry(engine, &children);
    (child.info_class, child.file_class) = (parent.info_class, parent.file_class);
    child.listing.iter_mut().for_each(|listing| listing.sub_path = sub_path.clone());
    Ok(children)
}

pub(crate) fn get_sub_path(engine: &mut Engine, this: &Object) -> Str {
    entry(engine, this).listing.as_ref().map(|listing| listing.sub_path.clone()).unwrap_or_default()
}

pub(crate) fn get_sub_pathname(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let (sub_path, name) = (get_sub_path(engine, this), get_filename(engine, this)?);
    Ok(if sub_path.is_empty() { name } else { Str::concat(&[&sub_path, b"/", &name]) })
}

pub(crate) fn count(engine: &mut Engine, this: &Object) -> PhpResult<usize> {
    let count = entry(engine, this).listing.as_ref().map(|listing| listing.names.len());
    count.ok_or_else(|| engine.error("GlobIterator is not initialized"))
}
