//! Builds a file.

use std::collections::BTreeMap;

use super::layout::{self, EntryRecord, Header, PartRecord, form};
use super::{FileError, codec};
use crate::Unit;

/// Keeps the index's 32-bit fields from overflowing, with room left for the path of the script to start.
const MAX_INDEX_ITEMS: usize = (u32::MAX - (1 << 20)) as usize;

struct Entry {
    form: u8,
    parts: Vec<Vec<u8>>,
}

/// The same entries give the same bytes, in whatever order they are added. Adding a path again replaces its entry.
#[derive(Default)]
pub struct Writer {
    entries: BTreeMap<Vec<u8>, Entry>,
    /// Bytes of paths plus the number of parts.
    index_items: usize,
}

impl Writer {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_unit(&mut self, path: &[u8], unit: &Unit, kept_source: Option<&[u8]>) -> Result<(), FileError> {
        let mut parts = vec![codec::encode(&unit.outline)?];
        for body in &unit.bodies {
            parts.push(codec::encode(body)?);
        }
        parts.extend(kept_source.map(<[u8]>::to_vec));
        self.add(path, Entry { form: if kept_source.is_some() { form::UNIT_WITH_SOURCE } else { form::UNIT }, parts })
    }

    pub fn add_data(&mut self, path: &[u8], bytes: &[u8]) -> Result<(), FileError> {
        self.add(path, Entry { form: form::DATA, parts: vec![bytes.to_vec()] })
    }

    pub fn add_link(&mut self, path: &[u8], target: &[u8]) -> Result<(), FileError> {
        self.add(path, Entry { form: form::LINK, parts: vec![target.to_vec()] })
    }

    /// Takes another writer's entries, so that units can be encoded on several threads.
    pub fn append(&mut self, other: Self) -> Result<(), FileError> {
        other.entries.into_iter().try_for_each(|(path, entry)| self.add(&path, entry))
    }

    fn add(&mut self, path: &[u8], entry: Entry) -> Result<(), FileError> {
        if path.split(|&byte| byte == b'/').any(|name| matches!(name, b"" | b"." | b"..")) {
            return Err(FileError::InvalidPath);
        }
        self.index_items += path.len() + entry.parts.len();
        if self.index_items > MAX_INDEX_ITEMS {
            return Err(FileError::TooLarge);
        }
        self.entries.insert(path.to_vec(), entry);
        Ok(())
    }

    /// `entry` is the path of the script to start.
    pub fn finish(self, entry: Option<&[u8]>) -> Vec<u8> {
        let mut paths = entry.unwrap_or_default().to_vec();
        let mut header =
            Header { start_length: paths.len() as u32, entry_count: self.entries.len() as u32, ..Header::default() };
        let (mut entry_records, mut part_records, mut end) = (Vec::new(), Vec::new(), 0);
        for (path, Entry { form, parts }) in &self.entries {
            for part in parts {
                end += part.len() as u64;
                PartRecord { end, checksum: layout::part_checksum(header.part_count, part) }.write(&mut part_records);
                header.part_count += 1;
            }
            paths.extend_from_slice(path);
            EntryRecord { path_end: paths.len() as u32, parts_end: header.part_count, form: *form }
                .write(&mut entry_records);
        }
        let tables = layout::PREAMBLE_SIZE + Header::SIZE + entry_records.len() + paths.len() + part_records.len();
        header.paths_length = paths.len() as u32;
        header.file_length = tables as u64 + end;

        let mut index = Vec::new();
        header.write(&mut index);
        index.extend([entry_records, paths].concat());
        let mut file = layout::preamble(&index);
        file.reserve_exact(header.file_length as usize - file.len());
        for piece in [index, part_records].into_iter().chain(self.entries.into_values().flat_map(|entry| entry.parts)) {
            file.extend(piece);
        }
        file
    }
}
