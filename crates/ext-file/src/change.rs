//! Creating, changing and removing files.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, PhpResult, Resource, Str, Value, text};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps, UTIME_NOW};
use rustix::io::Errno;

use crate::confinement;
use crate::environment::variable;
use crate::filesystem::{as_path, describe, locate, refuse_null_bytes, report};
use crate::path::basename;
use crate::status::{FOLDER, status_of};
use crate::stream::{self, Stream, choose_context, handle};
use crate::wrapper::{self, Change};

/// PHP's `STREAM_META_*` options. The one for a name is one less than the one for a number.
const TOUCH: i64 = 1;
const OWNER: i64 = 3;
const GROUP: i64 = 5;
const ACCESS: i64 = 6;

/// Hands a change to the URL's wrapper. `None` for a plain file.
fn delegate(
    engine: &mut Engine,
    url: &[u8],
    change: Change<'_>,
    context: Option<&Resource>,
) -> PhpResult<Option<bool>> {
    refuse_null_bytes(engine, 1, url)?;
    let context = choose_context(engine, context)?;
    wrapper::for_url(engine, url)?.map(|wrapper| wrapper.change(engine, url, change, &context)).transpose()
}

pub(crate) fn mkdir(
    engine: &mut Engine,
    path: &[u8],
    mode: i64,
    recursive: bool,
    context: Option<&Resource>,
) -> PhpResult<bool> {
    if let Some(result) = delegate(engine, path, Change::MakeFolder { mode, recursive }, context)? {
        return Ok(result);
    }
    let location = locate(engine, path, false);
    let result = if path.is_empty() && recursive {
        Err(io::Error::other("Invalid path"))
    } else if location.status(false).is_ok() {
        Err(Errno::EXIST.into())
    } else {
        location.creatable().and_then(|path| DirBuilder::new().mode(mode as u32).recursive(recursive).create(path))
    };
    Ok(report(engine, b"", result)?.is_some())
}

fn remove(engine: &mut Engine, path: &[u8], remove: fn(&Path) -> io::Result<()>) -> PhpResult<bool> {
    let result = locate(engine, path, false).writable().and_then(remove);
    Ok(report(engine, path, result)?.is_some())
}

pub(crate) fn rmdir(engine: &mut Engine, path: &[u8], context: Option<&Resource>) -> PhpResult<bool> {
    delegate(engine, path, Change::RemoveFolder, context)?
        .map_or_else(|| remove(engine, path, |path| fs::remove_dir(path)), Ok)
}

pub(crate) fn unlink(engine: &mut Engine, path: &[u8], context: Option<&Resource>) -> PhpResult<bool> {
    delegate(engine, path, Change::Unlink, context)?
        .map_or_else(|| remove(engine, path, |path| fs::remove_file(path)), Ok)
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices && from.is_file() => {
            fs::copy(from, to).and_then(|_| fs::remove_file(from))
        }
        result => result,
    }
}

pub(crate) fn rename(engine: &mut Engine, from: &[u8], to: &[u8], context: Option<&Resource>) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, from)?;
    refuse_null_bytes(engine, 2, to)?;
    let (context, wrapper) = (choose_context(engine, context)?, wrapper::registered_for(engine, from)?);
    if !wrapper::are_same(&wrapper, &wrapper::registered_for(engine, to)?) {
        return engine.function_warning("Cannot rename a file across wrapper types").map(|()| false);
    }
    if let Some(wrapper) = wrapper {
        return wrapper.change(engine, from, Change::Rename { to }, &context);
    }
    if !(confinement::check(engine, from)? && confinement::check(engine, to)?) {
        return Ok(false);
    }
    let result =
        locate(engine, from, false).writable().and_then(|from| move_file(from, locate(engine, to, false).creatable()?));
    Ok(report(engine, &text![from, ",", to], result)?.is_some())
}

pub(crate) fn copy(engine: &mut Engine, from: &[u8], to: &[u8], context: Option<&Resource>) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, from)?;
    refuse_null_bytes(engine, 2, to)?;
    let source = status_of(engine, from, 0)?;
    let target = if source.is_some() { status_of(engine, to, 2)? } else { None };
    for (status, ordinal) in [(source, "first"), (target, "second")] {
        if status.is_some_and(|status| status.kind() == FOLDER) {
            engine.function_warning(text!["The ", ordinal, " argument to copy() function cannot be a directory"])?;
            return Ok(false);
        }
    }
    // Opening the target would empty the source.
    if source.zip(target).is_some_and(|(source, target)| {
        if source.inode == 0 { from == to } else { (source.device, source.inode) == (target.device, target.inode) }
    }) {
        return Ok(false);
    }
    let Some(source) = stream::open(engine, from, b"rb", false, context)? else { return Ok(false) };
    let Some(target) = stream::open(engine, to, b"wb", false, context)? else { return Ok(false) };
    let copied = stream::copy_between(engine, &source, &target, usize::MAX)?;
    handle::close(engine, &source)?;
    handle::close(engine, &target).map(|_| copied.is_some())
}

pub(crate) fn touch(engine: &mut Engine, path: &[u8], modified: Option<i64>, accessed: Option<i64>) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, path)?;
    if path.is_empty() {
        return Ok(false);
    }
    if modified.is_none() && accessed.is_some() {
        return Err(engine.argument_value_error(2, "cannot be null when argument #3 ($atime) is an integer"));
    }
    let value = modified.into_iter().chain(accessed.or(modified)).collect::<Array>().into();
    if let Some(result) = delegate(engine, path, Change::Metadata { option: TOUCH, value }, None)? {
        return Ok(result);
    }
    let time = |time: Option<i64>| Timespec { tv_sec: time.unwrap_or(0), tv_nsec: time.map_or(UTIME_NOW, |_| 0) };
    let times = Timestamps { last_access: time(accessed.or(modified)), last_modification: time(modified) };
    let location = locate(engine, path, true);
    let complaint = if location.status(true).is_err()
        && let Err(error) = location.open(OFlags::WRONLY | OFlags::CREATE)
    {
        text!["Unable to create file ", path, " because ", describe(&error)]
    } else {
        match location.writable().and_then(|path| Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())?)) {
            Ok(()) => return Ok(true),
            Err(error) => text!["Utime failed: ", describe(&error)],
        }
    };
    engine.function_warning(complaint).map(|()| false)
}

pub(crate) fn chmod(engine: &mut Engine, path: &[u8], mode: i64) -> PhpResult<bool> {
    if let Some(result) = delegate(engine, path, Change::Metadata { option: ACCESS, value: mode.into() }, None)? {
        return Ok(result);
    }
    let permissions = Permissions::from_mode(mode as u32);
    let result = locate(engine, path, true).writable().and_then(|path| fs::set_permissions(path, permissions));
    Ok(report(engine, b"", result)?.is_some())
}

fn change_owner(engine: &mut Engine, path: &[u8], who: &Value, role: i64, follow_link: bool) -> PhpResult<bool> {
    let option = role - i64::from(who.as_string().is_some());
    if let Some(result) = delegate(engine, path, Change::Metadata { option, value: who.clone() }, None)? {
        return Ok(result);
    }
    let name = engine.to_string(who)?;
    let named = || match str::from_utf8(&name).ok()? {
        name if role == OWNER => Some(nix::unistd::User::from_name(name).ok()??.uid.as_raw()),
        name => Some(nix::unistd::Group::from_name(name).ok()??.gid.as_raw()),
    };
    let Some(id) = who.as_int().map(|id| id as u32).or_else(named) else {
        return engine
            .function_warning(text!["Unable to find ", if role == OWNER { "uid" } else { "gid" }, " for ", name])
            .map(|()| false);
    };
    let (owner, group) = ((role == OWNER).then_some(id), (role == GROUP).then_some(id));
    let result = locate(engine, path, follow_link).writable().and_then(|path| match follow_link {
        true => std::os::unix::fs::chown(path, owner, group),
        false => std::os::unix::fs::lchown(path, owner, group),
    });
    Ok(report(engine, b"", result)?.is_some())
}

pub(crate) fn chown(engine: &mut Engine, path: &[u8], user: &Value) -> PhpResult<bool> {
    change_owner(engine, path, user, OWNER, true)
}

pub(crate) fn chgrp(engine: &mut Engine, path: &[u8], group: &Value) -> PhpResult<bool> {
    change_owner(engine, path, group, GROUP, true)
}

pub(crate) fn lchown(engine: &mut Engine, path: &[u8], user: &Value) -> PhpResult<bool> {
    change_owner(engine, path, user, OWNER, false)
}

pub(crate) fn lchgrp(engine: &mut Engine, path: &[u8], group: &Value) -> PhpResult<bool> {
    change_owner(engine, path, group, GROUP, false)
}

pub(crate) fn symlink(engine: &mut Engine, target: &[u8], link: &[u8]) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, target)?;
    refuse_null_bytes(engine, 2, link)?;
    let named = as_path(link).with_file_name(as_path(target));
    if !(confinement::check(engine, named.as_os_str().as_bytes())? && confinement::check(engine, link)?) {
        return Ok(false);
    }
    let result =
        locate(engine, link, false).creatable().and_then(|link| std::os::unix::fs::symlink(as_path(target), link));
    Ok(report(engine, b"", result)?.is_some())
}

pub(crate) fn link(engine: &mut Engine, target: &[u8], link: &[u8]) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, target)?;
    refuse_null_bytes(engine, 2, link)?;
    if !(confinement::check(engine, target)? && confinement::check(engine, link)?) {
        return Ok(false);
    }
    let result = locate(engine, target, false)
        .writable()
        .and_then(|target| fs::hard_link(target, locate(engine, link, false).creatable()?));
    Ok(report(engine, b"", result)?.is_some())
}

pub(crate) fn umask(mask: Option<i64>) -> u32 {
    // The system tells the mask only by replacing it.
    let earlier = rustix::process::umask(Mode::from_bits_truncate((mask.unwrap_or(0o077) & 0o777) as _));
    if mask.is_none() {
        rustix::process::umask(earlier);
    }
    earlier.bits() as _
}

pub fn sys_get_temp_dir(engine: &mut Engine) -> Str {
    let chosen = [engine.setting("sys_temp_dir"), variable(engine, b"TMPDIR")];
    let folder = chosen.into_iter().flatten().find(|folder| !folder.is_empty()).unwrap_or_else(|| "/tmp".into());
    Str::new(folder.strip_suffix(b"/").unwrap_or(&folder))
}

fn new_file_in(engine: &Engine, folder: &[u8], prefix: &[u8]) -> io::Result<(fs::File, Vec<u8>)> {
    let folder = locate(engine, folder, true).real_folder()?.canonicalize()?;
    let (file, path) = tempfile::Builder::new().prefix(as_path(prefix)).rand_bytes(19).tempfile_in(folder)?.keep()?;
    Ok((file, path.as_os_str().as_bytes().to_vec()))
}

pub(crate) fn tempnam(engine: &mut Engine, folder: &[u8], prefix: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    refuse_null_bytes(engine, 1, folder)?;
    refuse_null_bytes(engine, 2, prefix)?;
    let prefix = basename(prefix, b"");
    let prefix = &prefix[..prefix.len().min(63)];
    if !folder.is_empty() && !confinement::check(engine, folder)? {
        return Ok(None);
    }
    if let Ok((_, path)) = new_file_in(engine, folder, prefix) {
        return Ok(Some(path));
    }
    let fallback = sys_get_temp_dir(engine);
    if !confinement::check(engine, &fallback)? {
        return Ok(None);
    }
    if !folder.is_empty() {
        let notice = b"file created in the system's temporary directory";
        engine.raise_in_function(opline_runtime::Level::NOTICE, b"", notice)?;
    }
    Ok(new_file_in(engine, &fallback, prefix).ok().map(|(_, path)| path))
}

pub(crate) fn tmpfile(engine: &mut Engine) -> OrFalse<Resource> {
    let folder = sys_get_temp_dir(engine);
    OrFalse(new_file_in(engine, &folder, b"php").ok().map(|(file, path)| {
        let mut stream = Stream::new(Box::new(file), b"r+b").opened_by("plainfile", &path);
        stream.removes_file = true;
        stream.into_resource(engine)
    }))
}
