//! Choosing what of a folder goes into a bytecode file.

use std::io::Read;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use opline::Failure;

/// State and configuration, which ship only when asked for and are otherwise read from disk at run time.
const PRIVATE_PATHS: [&str; 5] = ["bootstrap/cache", "storage", "var/cache", "wp-config.php", "LocalSettings.php"];

pub enum Content {
    Script,
    Data,
    /// To something else in the folder, relative to the link's own folder.
    Link(PathBuf),
}

pub struct Selection {
    pub root: PathBuf,
    pub entry: Option<PathBuf>,
    pub include: GlobSet,
    pub exclude: GlobSet,
    /// Dotfiles are withheld in any case.
    pub withholds_state: bool,
}

#[derive(Default)]
pub struct Listing {
    /// By path relative to the root, in a fixed order.
    pub files: Vec<(PathBuf, Content)>,
    pub withheld: Vec<PathBuf>,
    pub followed: Vec<PathBuf>,
    pub dangling: Vec<PathBuf>,
    /// Files that are not PHP and were not asked for.
    pub others: usize,
}

/// A pattern that matches a folder matches all that is in it.
pub fn matches(patterns: &GlobSet, path: &Path) -> bool {
    path.ancestors().any(|ancestor| !ancestor.as_os_str().is_empty() && patterns.is_match(ancestor))
}

fn has_php_shebang(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = std::fs::File::open(path).and_then(|file| file.take(128).read_to_end(&mut start)).is_ok();
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut words = first_line.split(|byte| byte.is_ascii_whitespace() || *byte == b'/');
    let is_php = |word: &[u8]| {
        word.strip_prefix(b"php").is_some_and(|version| version.iter().all(|byte| b"0123456789.".contains(byte)))
    };
    is_read && first_line.starts_with(b"#!") && words.any(is_php)
}

impl Selection {
    pub fn list(&self) -> Result<Listing, Failure> {
        let mut listing = Listing::default();
        self.walk(Path::new(""), &mut vec![self.root.clone()], false, &mut listing)?;
        Ok(listing)
    }

    /// `open` holds the real paths of the folders being walked, so that a link cannot lead in a circle.
    fn walk(
        &self,
        folder: &Path,
        open: &mut Vec<PathBuf>,
        is_withheld: bool,
        listing: &mut Listing,
    ) -> Result<(), Failure> {
        let on_disk = self.root.join(folder);
        let entries = on_disk.read_dir().and_then(|entries| {
            entries
                .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))))
                .collect::<std::io::Result<Vec<_>>>()
        });
        let mut entries = entries.map_err(|error| Failure::about(&on_disk, error))?;
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        let real_folder = open.last().cloned().unwrap_or_default();
        for (name, kind) in entries {
            let (path, full) = (folder.join(&name), on_disk.join(&name));
            let is_entry = self.entry.as_ref() == Some(&path);
            let is_wanted = is_entry || matches(&self.include, &path);
            let is_private = name.as_encoded_bytes().starts_with(b".")
                || self.withholds_state && PRIVATE_PATHS.iter().any(|private| path == Path::new(private));
            if self.exclude.is_match(&path) {
                continue;
            }
            if is_private && !is_wanted && !is_withheld {
                listing.withheld.push(path.clone());
            }
            let is_withheld = (is_withheld || is_private) && !is_wanted;
            if is_withheld
                && !(full.is_dir()
                    && (!self.include.is_empty() || self.entry.as_ref().is_some_and(|entry| entry.starts_with(&path))))
            {
                continue;
            }
            let resolve = || full.canonicalize().and_then(|real| Ok((real.metadata()?.file_type(), real)));
            let is_link = kind.is_symlink();
            let Ok((kind, real)) = (if is_link { resolve() } else { Ok((kind, real_folder.join(&name))) }) else {
                listing.dangling.push(path);
                continue;
            };
            if is_link {
                if let Ok(target) = real.strip_prefix(&self.root) {
                    let up: PathBuf = folder.components().map(|_| "..").collect();
                    listing
                        .files
                        .extend((!is_withheld).then(|| (path, Content::Link(Path::new(".").join(up).join(target)))));
                    continue;
                }
                listing.followed.push(path.clone());
            }
            if kind.is_dir() && !open.iter().any(|outer| outer.starts_with(&real)) {
                open.push(real);
                self.walk(&path, open, is_withheld, listing)?;
                open.pop();
            } else if kind.is_file() {
                let lower = name.as_encoded_bytes().to_ascii_lowercase();
                let has_php_name =
                    [".php", ".inc", ".phtml"].iter().any(|extension| lower.ends_with(extension.as_bytes()));
                match lower.ends_with(b".blade.php") && !is_entry {
                    false if is_entry || has_php_name || has_php_shebang(&real) => {
                        listing.files.push((path, Content::Script))
                    }
                    is_template if is_template || is_wanted => listing.files.push((path, Content::Data)),
                    _ => listing.others += 1,
                }
            }
        }
        Ok(())
    }
}
