//! The cache of compiled scripts, and `opline cache`.
//!
//! An entry is named by a hash of the source, the options and this build, so none can be stale. It ends in a checksum,
//! and appears by a rename, so a damaged or half-written one is only a miss.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs::{DirBuilder, Metadata};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, Command};
use opline::Failure;
use opline_bytecode::Unit;
use opline_bytecode::file::{Image, Writer};
use opline_diagnostics::printable;
use opline_runtime::CompileOptions;
use twox_hash::XxHash3_128;

/// Each is a folder that is trimmed on its own.
const SHARDS: u128 = 16;
const SHARD_BYTES: u64 = 16 << 20;
/// A shard is trimmed after about so many bytes have been added.
const BYTES_BETWEEN_TRIMS: u64 = 1 << 20;
/// What a small file takes on disk.
const BLOCK_BYTES: u64 = 4096;

#[derive(Default)]
pub struct Cache {
    /// The folder, and what tells this build from any other.
    opened: OnceCell<Option<(PathBuf, u64)>>,
}

/// `None` when the cache is off.
fn folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let chosen = variable("OPLINE_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("opline")))
        .or_else(|| Some(variable("HOME")?.join(".cache/opline")))?;
    let own = chosen.join(format!("user-{}", rustix::process::geteuid().as_raw()));
    // The program may change its working folder.
    std::path::absolute(own).ok().filter(|_| chosen != Path::new("off"))
}

/// Whoever can write an entry can run code as this user.
fn is_private(folder: &Path) -> bool {
    let is_ours = |found: Metadata| {
        found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0
    };
    folder.symlink_metadata().is_ok_and(is_ours)
}

fn create_folder(path: &Path) -> std::io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

fn open() -> Option<(PathBuf, u64)> {
    let folder = folder().filter(|folder| is_private(folder) || create_folder(folder).is_ok() && is_private(folder))?;
    let program = std::fs::metadata("/proc/self/exe").ok()?;
    let identity = [program.ino(), program.size(), program.ctime() as u64, program.ctime_nsec() as u64];
    Some((folder, XxHash3_128::oneshot(identity.map(u64::to_le_bytes).as_flattened()) as u64))
}

fn files_in(shard: &Path) -> Vec<(PathBuf, Metadata)> {
    let entries = shard.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))).collect()
}

fn size_on_disk(length: u64) -> u64 {
    length.next_multiple_of(BLOCK_BYTES)
}

/// Removes the oldest files that do not fit.
fn trim(shard: &Path) {
    let (mut files, mut total) = (files_in(shard), 0);
    files.sort_by_key(|(_, file)| std::cmp::Reverse(file.modified().ok()));
    for (path, file) in files {
        total += size_on_disk(file.len());
        if total > SHARD_BYTES {
            // Another run may have removed it first.
            let _ = std::fs::remove_file(path);
        }
    }
}

fn checksum(key: u128, image: &[u8]) -> [u8; 16] {
    (XxHash3_128::oneshot(image) ^ key).to_le_bytes()
}

impl Cache {
    fn entry(&self, source: &[u8], options: CompileOptions) -> Option<(PathBuf, u128)> {
        let CompileOptions { short_open_tag, eval: false, skip_shebang } = options else { return None };
        let (folder, build) = self.opened.get_or_init(open).as_ref()?;
        let key = XxHash3_128::oneshot_with_seed(
            build << 2 | u64::from(short_open_tag) << 1 | u64::from(skip_shebang),
            source,
        );
        Some((folder.join(format!("{:x}/{key:032x}", key % SHARDS)), key))
    }

    pub fn load(&self, source: &[u8], options: CompileOptions) -> Option<Image> {
        let (path, key) = self.entry(source, options)?;
        let mut bytes = std::fs::read(path).ok()?;
        let (image, _) = bytes.split_last_chunk().filter(|(image, sum)| checksum(key, image) == **sum)?;
        bytes.truncate(image.len());
        Image::open(Box::new(bytes)).ok()
    }

    /// `None` if it could not, which only makes the next run slower.
    pub fn store(&self, source: &[u8], options: CompileOptions, unit: &Unit) -> Option<()> {
        let ((path, key), mut writer) = (self.entry(source, options)?, Writer::new());
        writer.add_unit(b"script", unit, None).ok()?;
        let mut bytes = Some(writer.finish(None)).filter(|bytes| (bytes.len() as u64) < SHARD_BYTES)?;
        bytes.extend(checksum(key, &bytes));
        let shard = path.parent()?;
        let create = || tempfile::NamedTempFile::new_in(shard);
        let mut file = create().or_else(|_| create_folder(shard).and_then(|()| create())).ok()?;
        file.write_all(&bytes).ok()?;
        file.persist(&path).ok()?;
        // The key is as good as a random number, and needs no state that runs would have to share.
        ((key >> 64) as u64 % BYTES_BETWEEN_TRIMS < size_on_disk(bytes.len() as u64)).then(|| trim(shard));
        Some(())
    }
}

pub fn main(arguments: Vec<OsString>) -> Result<ExitCode, Failure> {
    let arguments = Command::new("opline cache")
        .bin_name("opline cache")
        .about("Shows or clears the cache of compiled scripts")
        .arg(Arg::new("ACTION").value_parser(["show", "clear"]).default_value("show"))
        .arg(Arg::new("clear").long("clear").action(clap::ArgAction::SetTrue).hide(true))
        .get_matches_from(arguments);
    let Some(folder) = folder() else {
        println!("The cache is off.");
        return Ok(ExitCode::SUCCESS);
    };
    if folder.exists() && !is_private(&folder) {
        return Err(Failure::about(&folder, "is not used as the cache, since it is not private to you"));
    }
    let files: Vec<_> = (0..SHARDS).flat_map(|shard| files_in(&folder.join(format!("{shard:x}")))).collect();
    let megabytes = files.iter().map(|(_, file)| size_on_disk(file.len())).sum::<u64>() as f64 / f64::from(1 << 20);
    let name = printable(folder.as_os_str().as_encoded_bytes());
    if arguments.get_flag("clear") || arguments.get_one::<String>("ACTION").is_some_and(|action| action == "clear") {
        let remove = |(path, _): &(PathBuf, _)| match std::fs::remove_file(path) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Failure::about(path, error)),
            _ => Ok(()),
        };
        files.iter().try_for_each(remove)?;
        println!("{name}: removed {} scripts, {megabytes:.1} MB", files.len());
    } else {
        println!(
            "{name}: {} scripts, {megabytes:.1} MB of about {} MB",
            files.len(),
            (SHARD_BYTES * SHARDS as u64) >> 20
        );
    }
    Ok(ExitCode::SUCCESS)
}
