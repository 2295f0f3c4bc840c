//! Sessions as files in one folder. This is also `SessionHandler`.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use opline_ext_file::describe;
use opline_runtime::{Engine, PhpResult, Str, text};

use crate::settings::{is_valid_id, random_id};

const PREFIX: &str = "sess_";

#[derive(Default)]
struct Files {
    folder: PathBuf,
    /// The session that is open, and its locked file.
    current: Option<(Str, File)>,
}

fn path_of(engine: &mut Engine, id: &[u8]) -> Option<PathBuf> {
    is_valid_id(id).then(|| engine.state::<Files>().folder.join(OsStr::from_bytes(&text![PREFIX, id])))
}

/// `None` follows a warning.
fn with_file<T>(
    engine: &mut Engine,
    id: &Str,
    action: impl FnOnce(&mut File) -> io::Result<T>,
) -> PhpResult<Option<T>> {
    let Some(path) = path_of(engine, id) else {
        let complaint = r#"Session ID is too long or contains illegal characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed"#;
        return engine.function_warning(complaint).map(|()| None);
    };
    let lock = || {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .mode(0o600)
            .custom_flags(libc::O_NOFOLLOW)
            .open(&path)?;
        file.lock().map(|()| file)
    };
    let current = &mut engine.state::<Files>().current;
    let file = current.take().filter(|(open, _)| open == id).map_or_else(lock, |(_, file)| Ok(file));
    match file.and_then(|mut file| file.rewind().and_then(|()| action(&mut current.insert((id.clone(), file)).1))) {
        Ok(result) => Ok(Some(result)),
        Err(error) => {
            let reason = text![describe(&error), " (", error.raw_os_error().unwrap_or(0), ")"];
            engine
                .function_warning(text!["open(", path.as_os_str().as_bytes(), ", O_RDWR) failed: ", reason])
                .map(|()| None)
        }
    }
}

/// What comes before a semicolon in the path is a depth and a mode, which are not used.
pub(crate) fn open(engine: &mut Engine, path: &[u8], _name: &[u8]) -> bool {
    let named = path.rsplit(|&byte| byte == b';').next().filter(|folder| !folder.is_empty());
    let folder = named.map_or_else(|| opline_ext_file::sys_get_temp_dir(engine), Str::new);
    *engine.state() = Files { folder: OsStr::from_bytes(&folder).into(), current: None };
    true
}

pub(crate) fn close(engine: &mut Engine) -> bool {
    engine.state::<Files>().current = None;
    true
}

pub(crate) fn read(engine: &mut Engine, id: &Str) -> PhpResult<Option<Str>> {
    let mut data = Vec::new();
    with_file(engine, id, |file| file.read_to_end(&mut data).map(|_| Str::new(&data)))
}

pub(crate) fn write(engine: &mut Engine, id: &Str, data: &[u8]) -> PhpResult<bool> {
    Ok(with_file(engine, id, |file| file.write_all(data).and_then(|()| file.set_len(data.len() as u64)))?.is_some())
}

pub(crate) fn exists(engine: &mut Engine, id: &[u8]) -> bool {
    path_of(engine, id).is_some_and(|path| path.exists())
}

pub(crate) fn destroy(engine: &mut Engine, id: &[u8]) -> bool {
    close(engine) && path_of(engine, id).is_some_and(|path| fs::remove_file(&path).is_ok() || !path.exists())
}

pub(crate) fn gc(engine: &mut Engine, lifetime: i64) -> Option<i64> {
    let age = |entry: &fs::DirEntry| Some(entry.metadata().ok()?.modified().ok()?.elapsed().ok()?.as_secs() as i64);
    let entries = engine.state::<Files>().folder.read_dir().ok()?.flatten();
    let expired = entries
        .filter(|entry| entry.file_name().as_bytes().starts_with(PREFIX.as_bytes()) && age(entry) > Some(lifetime));
    Some(expired.filter(|entry| fs::remove_file(entry.path()).is_ok()).count() as i64)
}

pub(crate) fn create_sid(engine: &mut Engine) -> PhpResult<Vec<u8>> {
    random_id(engine)
}
