//! Reads a file in place, a part at a time.

use std::ops::Range;

use super::layout::{self, CUT_SHORT, EntryRecord, Header, PartRecord, form};
use super::{FileError, codec};
use crate::{Body, FunctionId, Outline, Unit};

const ENTRY_RECORDS: usize = layout::PREAMBLE_SIZE + Header::SIZE;

/// An entry of the image that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Unit,
    Data,
    Link,
}

/// An open bytecode file. It has no entries for folders: a folder exists when something lies in it.
pub struct Image {
    bytes: Box<dyn AsRef<[u8]>>,
    header: Header,
    /// Where these sections start.
    paths: usize,
    part_records: usize,
    parts: usize,
}

impl Image {
    /// Reads only the header and the index. Each part is checked when it is read.
    pub fn open(bytes: Box<dyn AsRef<[u8]>>) -> Result<Self, FileError> {
        let file = (*bytes).as_ref();
        let checksum = layout::read_preamble(file)?;
        let header = Header::read(&file[layout::PREAMBLE_SIZE..])?;
        let after = |start: usize, count: u32, size: usize| start.saturating_add((count as usize).saturating_mul(size));
        let paths = after(ENTRY_RECORDS, header.entry_count, EntryRecord::SIZE);
        let part_records = after(paths, header.paths_length, 1);
        let parts = after(part_records, header.part_count, PartRecord::SIZE);
        if crc32fast::hash(file.get(layout::PREAMBLE_SIZE..part_records).ok_or(CUT_SHORT)?) != checksum {
            return Err(FileError::Damaged("its index does not match its checksum"));
        }
        if (file.len() as u64) < header.file_length || file.len() < parts {
            return Err(CUT_SHORT);
        }
        if file.len() as u64 > header.file_length {
            return Err(FileError::Damaged("other bytes follow its end"));
        }
        if !is_consistent(header, &file[ENTRY_RECORDS..paths]) {
            return Err(FileError::Damaged("its index contradicts itself"));
        }
        Ok(Self { bytes, header, paths, part_records, parts })
    }

    /// The path of the script to start.
    pub fn entry(&self) -> Option<&[u8]> {
        Some(&self.file()[self.paths..][..self.header.start_length as usize]).filter(|path| !path.is_empty())
    }

    /// Every entry, in order of path.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = EntryId> + use<> {
        (0..self.header.entry_count).map(EntryId)
    }

    pub fn path(&self, id: EntryId) -> &[u8] {
        &self.file()[self.paths..][self.record_before(id).path_end as usize..self.record(id).path_end as usize]
    }

    pub fn kind(&self, id: EntryId) -> EntryKind {
        match self.record(id).form {
            form::DATA => EntryKind::Data,
            form::LINK => EntryKind::Link,
            _ => EntryKind::Unit,
        }
    }

    /// Follows no links.
    pub fn find(&self, path: &[u8]) -> Option<EntryId> {
        self.first_from(0, |other| other < path).filter(|&id| self.path(id) == path)
    }

    pub fn is_folder(&self, path: &[u8]) -> bool {
        let prefix = folder_prefix(path);
        path.is_empty()
            || self.first_from(0, |other| other < &prefix[..]).is_some_and(|id| self.path(id).starts_with(&prefix))
    }

    /// The sorted names of the entries and folders directly in a folder.
    pub fn children(&self, path: &[u8]) -> Vec<&[u8]> {
        let prefix = folder_prefix(path);
        let mut names = Vec::new();
        let mut next = self.first_from(0, |other| other < &prefix[..]);
        while let Some(id) = next
            && let Some(rest) = self.path(id).strip_prefix(&*prefix)
        {
            let slash = rest.iter().position(|&byte| byte == b'/');
            names.push(&rest[..slash.unwrap_or(rest.len())]);
            let subfolder = slash.map(|slash| &self.path(id)[..=prefix.len() + slash]);
            next = self.first_from(id.0 + 1, |other| subfolder.is_some_and(|subfolder| other.starts_with(subfolder)));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// A unit's kept source, the bytes of data, or a link's target. `None` for a unit whose source was not kept.
    pub fn contents(&self, id: EntryId) -> Result<Option<&[u8]>, FileError> {
        let record = self.record(id);
        (record.form != form::UNIT).then(|| self.part(record.parts_end - 1)).transpose()
    }

    pub fn outline(&self, id: EntryId) -> Result<Outline, FileError> {
        codec::decode(self.part(self.code_parts(id).next().ok_or(FileError::NoSuchCode)?)?)
    }

    pub fn body(&self, id: EntryId, function: FunctionId) -> Result<Body, FileError> {
        codec::decode(self.part(self.code_parts(id).skip(1).nth(function.0 as usize).ok_or(FileError::NoSuchCode)?)?)
    }

    pub fn unit(&self, id: EntryId) -> Result<Unit, FileError> {
        let bodies = self.code_parts(id).skip(1).map(|number| codec::decode(self.part(number)?));
        Ok(Unit { outline: self.outline(id)?, bodies: bodies.collect::<Result<_, _>>()? })
    }

    fn file(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    fn record(&self, id: EntryId) -> EntryRecord {
        let records = &self.file()[ENTRY_RECORDS..self.paths];
        EntryRecord::read(&records[id.0 as usize * EntryRecord::SIZE..]).expect("the id comes from this image")
    }

    fn record_before(&self, id: EntryId) -> EntryRecord {
        id.0.checked_sub(1).map_or(origin(self.header), |previous| self.record(EntryId(previous)))
    }

    /// Searches from entry `low` for the first path that is not `passed`; those that are must come first.
    fn first_from(&self, mut low: u32, passed: impl Fn(&[u8]) -> bool) -> Option<EntryId> {
        let mut high = self.header.entry_count;
        while low < high {
            let middle = low.midpoint(high);
            if passed(self.path(EntryId(middle))) { low = middle + 1 } else { high = middle }
        }
        (low < self.header.entry_count).then_some(EntryId(low))
    }

    /// The numbers of a unit's outline and bodies; none for any other entry.
    fn code_parts(&self, id: EntryId) -> Range<u32> {
        let record = self.record(id);
        self.record_before(id).parts_end..record.parts_end - u32::from(record.form != form::UNIT)
    }

    fn part(&self, number: u32) -> Result<&[u8], FileError> {
        let file = self.file();
        let record = |number: u32| PartRecord::read(&file[self.part_records + number as usize * PartRecord::SIZE..]);
        let start = if number == 0 { 0 } else { record(number - 1)?.end };
        let PartRecord { end, checksum } = record(number)?;
        let bytes = file[self.parts..].get(start as usize..end as usize);
        let intact = bytes.filter(|bytes| layout::part_checksum(number, bytes) == checksum);
        intact.ok_or(FileError::Damaged("a part of it does not match its checksum"))
    }
}

fn folder_prefix(path: &[u8]) -> Vec<u8> {
    if path.is_empty() { Vec::new() } else { [path, b"/"].concat() }
}

/// Where the first entry's path and parts begin.
fn origin(header: Header) -> EntryRecord {
    EntryRecord { path_end: header.start_length, ..EntryRecord::default() }
}

/// What lets the methods above slice without failing.
fn is_consistent(header: Header, records: &[u8]) -> bool {
    let last = records.chunks_exact(EntryRecord::SIZE).try_fold(origin(header), |previous, bytes| {
        let record = EntryRecord::read(bytes).ok()?;
        let parts = record.parts_end.checked_sub(previous.parts_end)?;
        let fits = matches!(
            (record.form, parts),
            (form::UNIT, 1..) | (form::UNIT_WITH_SOURCE, 2..) | (form::DATA | form::LINK, 1)
        );
        (fits && record.path_end > previous.path_end).then_some(record)
    });
    last.is_some_and(|last| last.path_end == header.paths_length && last.parts_end == header.part_count)
}
