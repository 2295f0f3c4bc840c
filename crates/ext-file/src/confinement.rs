//! `open_basedir`, which keeps a program's file access within some folders.

use std::path::Path;

use opline_runtime::{Engine, PhpResult, text};

use crate::filesystem::{as_path, resolve_leniently};
use crate::including::warn;
use crate::wrapper::plain::without_scheme;

pub(crate) const SETTING: &str = "open_basedir";
const MOST_LINKS: usize = 40;

/// A link counts as what it names, even if that does not exist yet.
fn is_within(folders: &[u8], path: &Path) -> bool {
    let mut path = resolve_leniently(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = resolve_leniently(&path.with_file_name(target));
    }
    folders
        .split(|&byte| byte == b':')
        .any(|folder| !folder.is_empty() && path.starts_with(resolve_leniently(as_path(folder))))
}

pub(crate) fn allows(engine: &Engine, path: &[u8]) -> bool {
    engine.changed_setting(SETTING).is_none_or(|folders| is_within(&folders, as_path(without_scheme(path))))
}

/// False follows a warning.
pub(crate) fn check(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    if allows(engine, path) {
        return Ok(true);
    }
    let folders = engine.setting(SETTING).unwrap_or_default();
    warn(
        engine,
        text![
            "open_basedir restriction in effect. File(",
            path,
            ") is not within the allowed path(s): (",
            folders,
            ")"
        ],
    )
    .map(|()| false)
}

/// A running program may only narrow the setting.
pub(crate) fn accepts(engine: &mut Engine, folders: &[u8]) -> bool {
    let is_narrower = |folder: &[u8]| {
        !folder.split(|&byte| byte == b'/').any(|part| part == b"..") && !folder.is_empty() && allows(engine, folder)
    };
    engine.frame.is_none()
        || engine.changed_setting(SETTING).is_none()
        || folders.split(|&byte| byte == b':').all(is_narrower)
}
