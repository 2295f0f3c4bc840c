//! What is known about a file.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

use opline_runtime::{Array, Engine, PhpResult, text};
use rustix::fs::{Access, StatVfs};

use crate::filesystem::{locate, refuse_null_bytes, report};

pub(crate) const FOLDER: i64 = 0o040_000;
pub(crate) const FILE: i64 = 0o100_000;
pub(crate) const LINK: i64 = 0o120_000;

#[derive(Clone, Copy, Default)]
pub(crate) struct Status {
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

impl From<&Metadata> for Status {
    fn from(metadata: &Metadata) -> Self {
        Self {
            device: metadata.dev() as i64,
            inode: metadata.ino() as i64,
            mode: metadata.mode().into(),
            links: metadata.nlink() as i64,
            owner: metadata.uid().into(),
            group: metadata.gid().into(),
            special_device: metadata.rdev() as i64,
            size: metadata.size() as i64,
            accessed: metadata.atime(),
            modified: metadata.mtime(),
            changed: metadata.ctime(),
            block_size: metadata.blksize() as i64,
            blocks: metadata.blocks() as i64,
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

    pub fn to_array(self) -> Array {
        let fields = [
            ("dev", self.device),
            ("ino", self.inode),
            ("mode", self.mode),
            ("nlink", self.links),
            ("uid", self.owner),
            ("gid", self.group),
            ("rdev", self.special_device),
            ("size", self.size),
            ("atime", self.accessed),
            ("mtime", self.modified),
            ("ctime", self.changed),
            ("blksize", self.block_size),
            ("blocks", self.blocks),
        ];
        let mut array: Array = fields.iter().map(|field| field.1).collect();
        fields.iter().for_each(|&(name, value)| array.set_named(name, value));
        array
    }
}

fn has_kind(engine: &Engine, path: &[u8], kind: i64) -> bool {
    locate(engine, path, kind != LINK).status(kind != LINK).is_ok_and(|status| status.kind() == kind)
}

fn status_or_warn(engine: &mut Engine, path: &[u8], follow_link: bool) -> PhpResult<Option<Status>> {
    let status = locate(engine, path, follow_link).status(follow_link).ok();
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
    let target = locate(engine, path, false).link_target();
    report(engine, b"", target)
}

fn volume(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<StatVfs>> {
    refuse_null_bytes(engine, 1, path)?;
    let volume = locate(engine, path, true).real_folder().and_then(|path| Ok(rustix::fs::statvfs(path)?));
    report(engine, b"", volume)
}

pub(crate) fn disk_free_space(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<f64>> {
    Ok(volume(engine, path)?.map(|volume| volume.f_bavail as f64 * volume.f_frsize as f64))
}

pub(crate) fn disk_total_space(engine: &mut Engine, path: &[u8]) -> PhpResult<Option<f64>> {
    Ok(volume(engine, path)?.map(|volume| volume.f_blocks as f64 * volume.f_frsize as f64))
}

pub(crate) fn is_file(engine: &Engine, path: &[u8]) -> bool {
    has_kind(engine, path, FILE)
}

pub(crate) fn is_dir(engine: &Engine, path: &[u8]) -> bool {
    has_kind(engine, path, FOLDER)
}

pub(crate) fn is_link(engine: &Engine, path: &[u8]) -> bool {
    has_kind(engine, path, LINK)
}

pub(crate) fn file_exists(engine: &Engine, path: &[u8]) -> bool {
    locate(engine, path, true).allows(Access::EXISTS)
}

pub(crate) fn is_readable(engine: &Engine, path: &[u8]) -> bool {
    locate(engine, path, true).allows(Access::READ_OK)
}

pub(crate) fn is_writable(engine: &Engine, path: &[u8]) -> bool {
    locate(engine, path, true).allows(Access::WRITE_OK)
}

pub(crate) fn is_executable(engine: &Engine, path: &[u8]) -> bool {
    locate(engine, path, true).allows(Access::EXEC_OK)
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
