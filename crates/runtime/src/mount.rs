//! A compiled folder, seen as if its files lay beside the bytecode file.

use std::rc::Rc;

use opline_bytecode::file::{EntryId, EntryKind, Image};

use crate::text;

const MOST_LINKS: usize = 40;

pub struct Mount {
    pub image: Rc<Image>,
    /// The real, absolute folder that holds the bytecode file, with no final slash.
    pub root: Vec<u8>,
    /// The bytecode file as the user named it, for messages.
    pub file_name: String,
}

/// What a path leads to inside a compiled folder.
pub struct Mounted {
    /// Absolute, with links and dots resolved.
    pub real_path: Vec<u8>,
    /// `None` for a folder.
    pub entry: Option<EntryId>,
}

impl Mount {
    /// The part of a resolved path below the root.
    pub fn relative<'a>(&self, real_path: &'a [u8]) -> Option<&'a [u8]> {
        let rest = real_path.strip_prefix(self.root.as_slice())?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix(b"/") }
    }

    /// Resolves an absolute path's dots and embedded links, without asking the disk. With `follow_last` false, a link
    /// at the end is left as it is.
    pub fn resolve(&self, path: &[u8], follow_last: bool) -> Option<Vec<u8>> {
        let mut remaining: Vec<Vec<u8>> = path.rsplit(|&byte| byte == b'/').map(<[u8]>::to_vec).collect();
        let (mut resolved, mut links) = (Vec::new(), 0);
        while let Some(segment) = remaining.pop() {
            let parent_length = resolved.len();
            match segment.as_slice() {
                b"" | b"." => continue,
                b".." => resolved.truncate(memchr::memrchr(b'/', &resolved).unwrap_or(0)),
                _ => resolved = text![resolved, "/", segment],
            }
            let entry = self.relative(&resolved).and_then(|relative| self.image.find(relative));
            if let Some(link) = entry.filter(|&entry| self.image.kind(entry) == EntryKind::Link)
                && (follow_last || !remaining.is_empty())
            {
                links += 1;
                let target = self.image.contents(link).ok().flatten().filter(|_| links <= MOST_LINKS)?;
                resolved.truncate(parent_length);
                remaining.extend(target.rsplit(|&byte| byte == b'/').map(<[u8]>::to_vec));
            }
        }
        Some(resolved)
    }

    /// Where on disk an absolute path leads after it has gone through a folder or link that only the image has.
    pub fn path_on_disk(&self, path: &[u8]) -> Option<Vec<u8>> {
        let mut slashes = memchr::memrchr_iter(b'/', path);
        let (end, folder) = slashes.find_map(|slash| Some((slash, self.find(&path[..slash], true)?)))?;
        let rest = &path[end..];
        let outside = rest.strip_prefix(b"/..").filter(|rest| rest.first().is_none_or(|&byte| byte == b'/'));
        Some(match outside {
            Some(rest) => text![self.resolve(&text![folder.real_path, "/.."], true)?, "/.", rest],
            None => text![folder.real_path, rest],
        })
    }

    /// Finds an absolute path among the compiled files and their folders.
    pub fn find(&self, path: &[u8], follow_last: bool) -> Option<Mounted> {
        let real_path = self.resolve(path, follow_last)?;
        let relative = self.relative(&real_path)?;
        let entry = self.image.find(relative);
        (entry.is_some() || self.image.is_folder(relative)).then_some(Mounted { real_path, entry })
    }
}
