//! Finding the file that `include` means.

use std::ffi::OsStr;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use crate::{Engine, Str, text};

fn canonical(path: &[u8]) -> Option<Str> {
    Some(std::fs::canonicalize(OsStr::from_bytes(path)).ok()?.into_os_string().into_vec().into())
}

impl Engine {
    /// Like `realpath`, but a compiled folder's files count too, and come first.
    pub fn real_path(&self, path: &[u8]) -> Option<Str> {
        if let Some(mount) = &self.mount {
            let absolute = std::path::absolute(OsStr::from_bytes(path)).ok()?;
            if let Some(mounted) = mount.find(absolute.as_os_str().as_bytes(), true) {
                return Some(mounted.real_path.into());
            }
            if let Some(on_disk) = mount.path_on_disk(absolute.as_os_str().as_bytes()) {
                return canonical(&on_disk);
            }
        }
        canonical(path)
    }

    /// The real path of a file, looked for on the include path, then beside the running script.
    pub fn resolve_include_path(&self, name: &[u8]) -> Option<Str> {
        let name = name.strip_prefix(b"file://").unwrap_or(name);
        if name.starts_with(b"/") || name.starts_with(b"./") || name.starts_with(b"../") {
            return self.real_path(name);
        }
        let include_path = self.setting("include_path").unwrap_or_default();
        let script = self.location().0;
        let beside_script = memchr::memrchr(b'/', &script).map(|slash| &script[..slash]);
        let mut folders =
            include_path.split(|&byte| byte == b':').filter(|folder| !folder.is_empty()).chain(beside_script);
        folders.find_map(|folder| self.real_path(&text![folder, "/", name]))
    }
}
