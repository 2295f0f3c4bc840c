//! Creating, changing and removing files.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Engine, PhpResult, Resource, Str, text};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps, UTIME_NOW};
use rustix::io::Errno;

use crate::environment::variable;
use crate::filesystem::{as_path, describe, locate, refuse_null_bytes, report};
use crate::path::basename;
use crate::status::FOLDER;
use crate::stream::{self, Stream};

pub(crate) fn mkdir(
    engine: &mut Engine,
    path: &[u8],
    mode: i64,
    recursive: bool,
    _context: Option<&Resource>,
) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, path)?;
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
    refuse_null_bytes(engine, 1, path)?;
    let result = locate(engine, path, false).writable().and_then(remove);
    Ok(report(engine, path, result)?.is_some())
}

pub(crate) fn rmdir(engine: &mut Engine, path: &[u8], _context: Option<&Resource>) -> PhpResult<bool> {
    remove(engine, path, |path| fs::remove_dir(path))
}

pub(crate) fn unlink(engine: &mut Engine, path: &[u8], _context: Option<&Resource>) -> PhpResult<bool> {
    remove(engine, path, |path| fs::remove_file(path))
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices && from.is_file() => {
            fs::copy(from, to).and_then(|_| fs::remove_file(from))
        }
        result => result,
    }
}

pub(crate) fn rename(engine: &mut Engine, from: &[u8], to: &[u8], _context: Option<&Resource>) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, from)?;
    refuse_null_bytes(engine, 2, to)?;
    let result =
        locate(engine, from, false).writable().and_then(|from| move_file(from, locate(engine, to, false).creatable()?));
    Ok(report(engine, &text![from, ",", to], result)?.is_some())
}

pub(crate) fn copy(engine: &mut Engine, from: &[u8], to: &[u8], context: Option<&Resource>) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, from)?;
    refuse_null_bytes(engine, 2, to)?;
    let [source, target] = [from, to].map(|path| locate(engine, path, true).status(true).ok());
    for (status, ordinal) in [(source, "first"), (target, "second")] {
        if status.is_some_and(|status| status.kind() == FOLDER) {
            engine.function_warning(text!["The ", ordinal, " argument to copy() function cannot be a directory"])?;
            return Ok(false);
        }
    }
    // Opening the target would empty the source.
    if source.zip(target).is_some_and(|(source, target)| (source.device, source.inode) == (target.device, target.inode))
    {
        return Ok(false);
    }
    let Some(source) = stream::open(engine, from, b"rb", false, context)? else { return Ok(false) };
    let Some(target) = stream::open(engine, to, b"wb", false, context)? else { return Ok(false) };
    Ok(stream::copy_between(engine, &source, &target, usize::MAX)?.is_some())
}

pub(crate) fn touch(engine: &mut Engine, path: &[u8], modified: Option<i64>, accessed: Option<i64>) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, path)?;
    if path.is_empty() {
        return Ok(false);
    }
    if modified.is_none() && accessed.is_some() {
        return Err(engine.argument_value_error(2, "cannot be null when argument #3 ($atime) is an integer"));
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
    refuse_null_bytes(engine, 1, path)?;
    let permissions = Permissions::from_mode(mode as u32);
    let result = locate(engine, path, true).writable().and_then(|path| fs::set_permissions(path, permissions));
    Ok(report(engine, b"", result)?.is_some())
}

pub(crate) fn symlink(engine: &mut Engine, target: &[u8], link: &[u8]) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, target)?;
    refuse_null_bytes(engine, 2, link)?;
    let result =
        locate(engine, link, false).creatable().and_then(|link| std::os::unix::fs::symlink(as_path(target), link));
    Ok(report(engine, b"", result)?.is_some())
}

pub(crate) fn link(engine: &mut Engine, target: &[u8], link: &[u8]) -> PhpResult<bool> {
    refuse_null_bytes(engine, 1, target)?;
    refuse_null_bytes(engine, 2, link)?;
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

pub(crate) fn sys_get_temp_dir(engine: &mut Engine) -> Str {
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
    if let Ok((_, path)) = new_file_in(engine, folder, prefix) {
        return Ok(Some(path));
    }
    if !folder.is_empty() {
        let notice = b"file created in the system's temporary directory";
        engine.raise_in_function(opline_runtime::Level::NOTICE, b"", notice)?;
    }
    let folder = sys_get_temp_dir(engine);
    Ok(new_file_in(engine, &folder, prefix).ok().map(|(_, path)| path))
}

pub(crate) fn tmpfile(engine: &mut Engine) -> OrFalse<Resource> {
    let folder = sys_get_temp_dir(engine);
    OrFalse(new_file_in(engine, &folder, b"php").ok().map(|(file, path)| {
        let mut stream = Stream::new(Box::new(file), "plainfile", &path, b"r+b");
        stream.removes_file = true;
        stream.into_resource(engine)
    }))
}
