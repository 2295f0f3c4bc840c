//! The declarations of an extension's built-ins, in a form that is searched where it lies in the executable.
//!
//! A catalog is a count, a row of little-endian `u32` for each declaration, sorted by kind and key, and then the bytes
//! that the rows point to. It is private to one build, so it has no version.

use super::{FileError, codec};
use crate::Outline;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BuiltinKind {
    Function,
    Class,
    Constant,
}

/// The kind, the slot, and where the key, name, extension and outline begin, and the last of them ends.
type Row = [[u8; 4]; 7];

/// One function, class or constant.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub kind: BuiltinKind,
    /// Where its native code begins in the extension's numbering, which follows the order of the stubs.
    pub slot: u32,
    /// The name as it is looked up.
    pub key: &'a [u8],
    pub name: &'a [u8],
    /// The PHP extension that it belongs to; empty for that of the whole catalog.
    pub extension: &'a [u8],
    /// From [`Catalog::encode`].
    pub outline: &'a [u8],
}

impl Declaration<'_> {
    pub fn decode(&self) -> Result<Outline, FileError> {
        codec::decode(self.outline)
    }
}

/// Bytes that [`Catalog::write`] made.
#[derive(Clone, Copy)]
pub struct Catalog<'a>(pub &'a [u8]);

fn field(row: &Row, index: usize) -> usize {
    u32::from_le_bytes(row[index]) as usize
}

impl<'a> Catalog<'a> {
    pub fn encode(outline: &Outline) -> Result<Vec<u8>, FileError> {
        codec::encode(outline)
    }

    pub fn write(mut declarations: Vec<Declaration<'_>>) -> Vec<u8> {
        declarations.sort_by_key(|declaration| (declaration.kind, declaration.key));
        let start = 4 + declarations.len() * size_of::<Row>();
        let (mut numbers, mut data) = (vec![declarations.len() as u32], Vec::new());
        for Declaration { kind, slot, key, name, extension, outline } in declarations {
            numbers.extend([kind as u32, slot, (start + data.len()) as u32]);
            for part in [key, name, extension, outline] {
                data.extend_from_slice(part);
                numbers.push((start + data.len()) as u32);
            }
        }
        numbers.into_iter().flat_map(u32::to_le_bytes).chain(data).collect()
    }

    fn rows(self) -> &'a [Row] {
        let Some((count, rest)) = self.0.split_first_chunk() else { return &[] };
        &rest.as_chunks().0.as_chunks().0[..u32::from_le_bytes(*count) as usize]
    }

    fn part(self, row: &Row, index: usize) -> &'a [u8] {
        &self.0[field(row, 2 + index)..field(row, 3 + index)]
    }

    fn read(self, row: &Row) -> Declaration<'a> {
        let kind = [BuiltinKind::Function, BuiltinKind::Class, BuiltinKind::Constant][field(row, 0)];
        let [key, name, extension, outline] = [0, 1, 2, 3].map(|index| self.part(row, index));
        Declaration { kind, slot: field(row, 1) as u32, key, name, extension, outline }
    }

    pub fn find(self, kind: BuiltinKind, key: &[u8]) -> Option<Declaration<'a>> {
        let rows = self.rows();
        let found = rows.binary_search_by(|row| (field(row, 0), self.part(row, 0)).cmp(&(kind as usize, key)));
        found.ok().map(|index| self.read(&rows[index]))
    }

    /// In the order of the stubs.
    pub fn declarations(self) -> Vec<Declaration<'a>> {
        let mut all: Vec<_> = self.rows().iter().map(|row| self.read(row)).collect();
        all.sort_by_key(|declaration| declaration.slot);
        all
    }
}
