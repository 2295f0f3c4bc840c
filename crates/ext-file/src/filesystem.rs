//! The disk, with a compiled folder laid over it.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};

use opline_bytecode::file::{EntryId, EntryKind, Image};
use opline_runtime::{Engine, Level, PhpResult};
use rustix::fs::{Access, Mode, OFlags};
use rustix::io::Errno;

use crate::status::{FILE, FOLDER, LINK, Status};
use crate::stream::{Device, Memory};

/// The one modification time of all compiled files: 2000-01-01.
const COMPILED_TIME: i64 = 946_684_800;

pub(crate) fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// The system's own words for an error.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

/// Warns `name(subject): reason` about a failure.
pub(crate) fn report<T>(engine: &mut Engine, subject: &[u8], result: io::Result<T>) -> PhpResult<Option<T>> {
    if let Err(error) = &result {
        engine.raise_in_function(Level::WARNING, subject, describe(error).as_bytes())?;
    }
    Ok(result.ok())
}

pub fn refuse_null_bytes(engine: &mut Engine, number: u32, path: &[u8]) -> PhpResult<()> {
    if path.contains(&0) { Err(engine.argument_value_error(number, "must not contain any null bytes")) } else { Ok(()) }
}

/// The real path as far as it exists, and the rest as it is written.
pub(crate) fn resolve_leniently(path: &Path) -> PathBuf {
    let mut resolved = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

/// Where a path leads.
pub(crate) struct Location<'a> {
    engine: &'a Engine,
    disk: Cow<'a, [u8]>,
    compiled: Option<Compiled<'a>>,
}

struct Compiled<'a> {
    image: &'a Image,
    relative_path: Vec<u8>,
    /// `None` for a folder.
    entry: Option<EntryId>,
}

pub(crate) fn locate<'a>(engine: &'a Engine, path: &'a [u8], follow_link: bool) -> Location<'a> {
    let path = crate::wrapper::plain::without_scheme(path);
    let mut location = Location { engine, disk: path.into(), compiled: None };
    let Some(mount) = &engine.mount else { return location };
    let Ok(absolute) = std::path::absolute(as_path(path)) else { return location };
    let absolute = absolute.as_os_str().as_bytes();
    if let Some(mounted) = mount.find(absolute, follow_link) {
        let relative_path = mount.relative(&mounted.real_path).unwrap_or_default().to_vec();
        location.compiled = Some(Compiled { image: &mount.image, relative_path, entry: mounted.entry });
        location.disk = mounted.real_path.into();
    } else if let Some(resolved) = mount.path_on_disk(absolute) {
        location.disk = resolved.into();
    }
    location
}

impl Location<'_> {
    pub fn disk(&self) -> &Path {
        as_path(&self.disk)
    }

    fn entry(&self) -> Option<(&Image, EntryId)> {
        self.compiled.as_ref().and_then(|compiled| Some((compiled.image, compiled.entry?)))
    }

    fn embedded_contents(&self) -> io::Result<Option<&[u8]>> {
        self.entry().map_or(Ok(None), |(image, entry)| image.contents(entry).map_err(io::Error::other))
    }

    pub fn status(&self, follow_link: bool) -> io::Result<Status> {
        let on_disk = || {
            let status = if follow_link { rustix::fs::stat(self.disk()) } else { rustix::fs::lstat(self.disk()) };
            io::Result::Ok(Status::from(&status?))
        };
        if self.compiled.is_none() {
            return on_disk();
        }
        let Some((image, entry)) = self.entry() else {
            let real_folder = on_disk().ok().filter(|status| status.kind() == FOLDER);
            return Ok(real_folder.unwrap_or(Status::imagined(FOLDER | 0o755, 0, COMPILED_TIME)));
        };
        let size = match self.embedded_contents()? {
            Some(contents) => contents.len() as i64,
            None => on_disk().map_or(0, |status| status.size),
        };
        let mode = if image.kind(entry) == EntryKind::Link { LINK | 0o777 } else { FILE | 0o444 };
        let inode = (BuildHasherDefault::<DefaultHasher>::new().hash_one(image.path(entry)) >> 1) as i64;
        Ok(Status { inode, ..Status::imagined(mode, size, COMPILED_TIME) })
    }

    pub fn allows(&self, access: Access) -> bool {
        match &self.compiled {
            Some(Compiled { entry: Some(_), .. }) => matches!(access, Access::EXISTS | Access::READ_OK),
            Some(_) if access != Access::WRITE_OK => true,
            Some(_) => {
                let nearest = self.disk().ancestors().find(|folder| folder.exists());
                nearest.is_some_and(|folder| rustix::fs::access(folder, access).is_ok())
            }
            None => rustix::fs::access(self.disk(), access).is_ok(),
        }
    }

    pub fn link_target(&self) -> io::Result<Vec<u8>> {
        match self.entry() {
            Some((image, entry)) if image.kind(entry) == EntryKind::Link => {
                Ok(self.embedded_contents()?.unwrap_or_default().to_vec())
            }
            _ if self.compiled.is_some() => Err(Errno::INVAL.into()),
            _ => Ok(fs::read_link(self.disk())?.into_os_string().into_vec()),
        }
    }

    /// The names in a folder, with `.` and `..`.
    pub fn list(&self) -> io::Result<Vec<Vec<u8>>> {
        let mut names = vec![b".".to_vec(), b"..".to_vec()];
        let on_disk = fs::read_dir(self.disk()).and_then(|entries| {
            for entry in entries {
                names.push(entry?.file_name().into_vec());
            }
            Ok(())
        });
        match &self.compiled {
            None => on_disk?,
            Some(Compiled { entry: Some(_), .. }) => return Err(Errno::NOTDIR.into()),
            Some(folder) => {
                names.extend(folder.image.children(&folder.relative_path).into_iter().map(<[u8]>::to_vec));
                names.sort_unstable();
                names.dedup();
            }
        }
        Ok(names)
    }

    /// The path to change or remove.
    pub fn writable(&self) -> io::Result<&Path> {
        if self.compiled.is_some() { Err(Errno::ROFS.into()) } else { Ok(self.disk()) }
    }

    /// The path to create. A compiled folder around it becomes a real one.
    pub fn creatable(&self) -> io::Result<&Path> {
        let path = self.writable()?;
        if let Some(parent) = path.parent().filter(|_| self.engine.mount.is_some()) {
            locate(self.engine, parent.as_os_str().as_bytes(), true).real_folder()?;
        }
        Ok(path)
    }

    /// For what only the system can do with a folder: a compiled one is made on disk, empty.
    pub fn real_folder(&self) -> io::Result<&Path> {
        if let Some(Compiled { entry: None, .. }) = self.compiled {
            fs::create_dir_all(self.disk())?;
        }
        Ok(self.disk())
    }

    pub fn open(&self, flags: OFlags) -> io::Result<Box<dyn Device>> {
        let path = match flags.intersects(OFlags::WRONLY | OFlags::RDWR) {
            true if flags.contains(OFlags::CREATE) => self.creatable()?,
            true => self.writable()?,
            false => match self.embedded_contents()? {
                Some(contents) => return Ok(Box::new(Memory::new("STDIO", contents.to_vec(), true))),
                None => self.disk(),
            },
        };
        let open = |path: &Path| rustix::fs::open(path, flags | OFlags::CLOEXEC, Mode::from_raw_mode(0o666));
        // PHP lets `..` undo a folder that does not exist.
        let opened = open(path).or_else(|error| match error {
            Errno::NOENT if path.components().any(|part| part == Component::ParentDir) => {
                open(&resolve_leniently(path))
            }
            _ => Err(error),
        });
        match opened {
            Ok(descriptor) => Ok(Box::new(File::from(descriptor))),
            Err(Errno::NOENT | Errno::NOTDIR) if self.entry().is_some() => Err(io::Error::new(
                ErrorKind::NotFound,
                "The file was compiled without its source; compile with --keep-source to read it",
            )),
            Err(error) => Err(error.into()),
        }
    }
}
