//! What is known about a file.

use opline_runtime::{Array, Engine, PhpResult, text};
use rustix::fs::{Access, Stat, StatVfs};

use crate::filesystem::{locate, refuse_null_bytes, report};
use crate::wrapper;

/// What PHP tells a wrapper's `url_stat`.
const OF_LINK: i64 = 1;
const QUIET: i64 = 2;
const UNCACHED: i64 = 4;
const FIELD_NAMES: [&str; 13] =
    ["dev", "ino", "mode", "nlink", "uid", "gid", "rdev", "size", "atime", "mtime", "ctime", "blksize", "blocks"];

pub(crate) const FOLDER: i64 = 0o040_000;
pub(crate) const FILE: i64 = 0o100_000;
pub(crate) const LINK: i64 = 0o120_000;

#[derive(Clone, Copy, Default)]
pub struct Status {
    pub device: i64,
    pub inode: i64,
    pub mode: i64,
    pub links: i64,
    pub owner: i64,
    pub group: i64,
    pub special_device: i64,
    pub size: i64,
    pub accessed: i64,
    pub modified: i64,
    pub changed: i64,
    pub block_size: i64,
    pub blocks: i64,
}

impl From<&Stat> for Status {
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    fn from(status: &Stat) -> Self {
        Self {
            device: status.st_dev as i64,
            inode: status.st_ino as i64,
            mode: status.st_mode as i64,
            links: status.st_nlink as i64,
            owner: status.st_uid as i64,
            group: status.st_gid as i64,
            special_device: status.st_rdev as i64,
            size: status.st_size as i64,
            accessed: status.st_atime as i64,
            modified: status.st_mtime as i64,
            changed: status.st_ctime as i64,
            block_size: status.st_blksize as i64,
            blocks: status.st_blocks as i64,
        }
    }
}

impl Status {
    /// For a file that is on no disk.
    pub fn imagined(mode: i64, size: i64, time: i64) -> Self {
        let unknown = Self { device: 12, links: 1, special_device: -1, block_size: -1, blocks: -1, ..Self::default() };
        Self { mode, size, accessed: time, modified: time, changed: time, ..unknown }
    }

    pub fn kind(&self) -> i64 {
        self.mode & 0o170_000
    }

    /// In the order of `FIELD_NAMES`.
    fn fields(&mut self) -> [&mut i64; 13] {
        let Self {
            device,
            inode,
            mode,
            links,
            owner,
            group,
            special_device,
            size,
            accessed,
            modified,
            changed,
            block_size,
            blocks,
        } = self;
        [
            device,
            inode,
            mode,
            links,
            owner,
            group,
            special_device,
            size,
            accessed,
            modified,
            changed,
            block_size,
            blocks,
        ]
    }

    pub fn to_array(mut self) -> Array {
        let fields = self.fields().map(|field| *field);
        let mut array = Array::from_iter(fields);
        FIELD_NAMES.into_iter().zip(fields).for_each(|(name, value)| array.set_named(name, value));
        array
    }

    pub fn from_array(engine: &mut Engine, array: &Array) -> PhpResult<Self> {
        let mut status = Self::default();
        for (name, field) in FIELD_NAMES.into_iter().zip(status.fields()) {
            *field = array.get_named(name).map_or(Ok(0), |value| engine.to_int(&value.dereferenced()))?;
        }
        Ok(status)
    }

    /// Judges by the mode alone.
    fn allows(&self, access: Access) -> bool {
        let is_member = |group: rustix::fs::Gid| i64::from(group.as_raw()) == self.group;
        let shift = if i64::from(rustix::process::getuid().as_raw()) == self.owner {
            6
        } else if is_member(rustix::process::getgid())
            || rustix::process::getgroups().is_ok_and(|groups| groups.into_iter().any(is_member))
        {
            3
        } else {
            0
        };
        access == Access::EXISTS || self.mode >> shift & access.bits() as i64 != 0
    }
}

pub(crate) fn status_of(engine: &mut Engine, url: &[u8], flags: i64) -> PhpResult<Option<Status>> {
    let follow_link = flags & OF_LINK == 0;
    match wrapper::for_url(engine, url)? {
        _ if url.is_empty() || url.contains(&0) => Ok(None),
        Some(wrapper) => wrapper.status(engine, url, flags),
        None => Ok(locate(engine, url, follow_link).status(follow_link).ok()),
    }
}

fn has_kind(engine: &mut Engine, url: &[u8], kind: i64) -> PhpResult<bool> {
    let flags = UNCACHED | QUIET | if kind == LINK { OF_LINK } else { 0 };
    Ok(status_of(engine, url, flags)?.is_some_and(|status| status.kind() == kind))
}

fn allows(engine: &mut Engine, url: &[u8], access: Access) -> PhpResult<bool> {
    match wrapper::for_url(engine, url)? {
        _ if url.is_empty() || url.contains(&0) => Ok(false),
        Some(wrapper) => Ok(wrapper.status(engine, url, UNCACHED | QUIET)?.is_some_and(|status| status.allows(access))),
        None => Ok(locate(engine, url, true).allows(access)),
    }
}

fn status_or_warn(engine: &mut Engine, path: &[u8], follow_link: bool) -> PhpResult<Option<Status>> {
    let status = status_of(engine, path, if follow_link { UNCACHED } else { UNCACHED | OF_LINK })?;
    if path.contains(&0) {
        engine.function_warning("Filename contains null byte")?;
    } else if status.is_none() && !path.is_empty() {
        engine.function_warning(text![if follow_link { "stat" } else { "Lstat" }, " failed for ", path])?;
    }
    Ok(status)
}

pub(crate) fn stat(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<Array>> {
    Ok(status_or_warn(engine, path, true)?.map(Status::to_array))
}

pub(crate) fn lstat(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<Array>> {
    Ok(status_or_warn(engine, path, false)?.map(Status::to_array))
}

pub(crate) fn filetype(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<&'static str>> {
    Ok(status_or_warn(engine, path, false)?.map(|status| match status.kind() {
        FILE => "file",
        FOLDER => "dir",
        LINK => "link",
        0o010_000 => "fifo",
        0o020_000 => "char",
        0o060_000 => "block",
        0o140_000 => "socket",
        _ => "unknown",
    }))
}

/// There is no cache to clear.
pub(crate) fn clearstatcache(engine: &mut Engine, _real_paths_too: bool, path: &[u8]) -> PhpResult<()> {
    refuse_null_bytes(engine, 2, path)
}

pub(crate) fn readlink(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    refuse_null_bytes(engine, 1, path)?;
    if !crate::confinement::check(engine, path)? {
        return Ok(None);
    }
    let target = locate(engine, path, false).link_target();
    report(engine, b"", target)
}

pub(crate) fn linkinfo(engine: &mut Engine, path: &[u8]) -> PhpResult<i64> {
    refuse_null_bytes(engine, 1, path)?;
    let status = locate(engine, path, false).status(false);
    Ok(report(engine, b"", status)?.map_or(-1, |status| status.device))
}

/// There is no cache.
pub(crate) fn realpath_cache_get() -> Array {
    Array::new()
}

pub(crate) fn realpath_cache_size() -> i64 {
    0
}

fn volume(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<StatVfs>> {
    refuse_null_bytes(engine, 1, path)?;
    if !crate::confinement::check(engine, path)? {
        return Ok(None);
    }
    let volume = locate(engine, path, true).real_folder().and_then(|path| Ok(rustix::fs::statvfs(path)?));
    report(engine, b"", volume)
}

pub(crate) fn disk_free_space(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<f64>> {
    Ok(volume(engine, path)?.map(|volume| volume.f_bavail as f64 * volume.f_frsize as f64))
}

pub(crate) fn disk_total_space(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<f64>> {
    Ok(volume(engine, path)?.map(|volume| volume.f_blocks as f64 * volume.f_frsize as f64))
}

pub(crate) fn is_file(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    has_kind(engine, path, FILE)
}

pub(crate) fn is_dir(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    has_kind(engine, path, FOLDER)
}

pub(crate) fn is_link(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    has_kind(engine, path, LINK)
}

pub(crate) fn file_exists(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    allows(engine, path, Access::EXISTS)
}

pub(crate) fn is_readable(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    allows(engine, path, Access::READ_OK)
}

pub(crate) fn is_writable(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    allows(engine, path, Access::WRITE_OK)
}

pub(crate) fn is_executable(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    allows(engine, path, Access::EXEC_OK)
}

pub(crate) fn fileatime(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.accessed))
}

pub(crate) fn filectime(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.changed))
}

pub(crate) fn filemtime(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.modified))
}

pub(crate) fn filegroup(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.group))
}

pub(crate) fn fileowner(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.owner))
}

pub(crate) fn fileinode(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.inode))
}

pub(crate) fn fileperms(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.mode))
}

pub(crate) fn filesize(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<i64>> {
    Ok(status_or_warn(engine, path, true)?.map(|status| status.size))
}
