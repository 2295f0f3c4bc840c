//! The fixed-width records of the file, which is: header, entry records, paths, part records, parts.

use super::FileError;

/// The newest format that this release reads, and the one that it writes.
pub const VERSION: u32 = 1;

/// No text starts like this, and the second half shows a transfer that changed line endings.
const MAGIC: &[u8; 8] = b"\x89OPC\r\n\x1a\n";

pub(super) const CUT_SHORT: FileError = FileError::Damaged("it is cut short");

/// Whether a file that starts with these bytes, four or more, is meant as bytecode.
pub fn is_bytecode(prefix: &[u8]) -> bool {
    prefix.starts_with(&MAGIC[..4])
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], FileError> {
    let (field, rest) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
    *bytes = rest;
    Ok(*field)
}

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        pub(super) struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $name {
            pub const SIZE: usize = 0 $(+ size_of::<$type>())*;

            #[inline]
            pub fn read(mut bytes: &[u8]) -> Result<Self, FileError> {
                Ok(Self { $($field: <$type>::from_le_bytes(take(&mut bytes)?),)* })
            }

            pub fn write(self, out: &mut Vec<u8>) {
                $(out.extend_from_slice(&self.$field.to_le_bytes());)*
            }
        }
    )*};
}

records! {
    /// Follows the preamble.
    Header {
        file_length: u64,
        entry_count: u32,
        part_count: u32,
        paths_length: u32,
        /// The path of the script to start comes first among the paths. Zero when there is none.
        start_length: u32,
    }
    /// An entry's path and parts begin where those of the one before it end.
    EntryRecord {
        path_end: u32,
        parts_end: u32,
        form: u8,
    }
    /// A part begins where the one before it ends, counted from the first.
    PartRecord {
        end: u64,
        checksum: u32,
    }
}

/// The values of [`EntryRecord::form`]. A unit's parts are its outline, its bodies, and then any source.
pub(super) mod form {
    pub const UNIT: u8 = 0;
    pub const UNIT_WITH_SOURCE: u8 = 1;
    pub const DATA: u8 = 2;
    pub const LINK: u8 = 3;
}

/// The magic number, the version, and the checksum of the header, entry records and paths.
pub(super) const PREAMBLE_SIZE: usize = MAGIC.len() + 2 * size_of::<u32>();

pub(super) fn preamble(index: &[u8]) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(index).to_le_bytes()].concat()
}

/// Returns the checksum.
pub(super) fn read_preamble(mut bytes: &[u8]) -> Result<u32, FileError> {
    if !is_bytecode(bytes) {
        return Err(FileError::NotBytecode);
    }
    if take(&mut bytes)? != *MAGIC {
        return Err(FileError::Damaged("its first bytes have changed, as in a transfer in text mode"));
    }
    match u32::from_le_bytes(take(&mut bytes)?) {
        0 => Err(FileError::Damaged("it has no format version")),
        version if version > VERSION => Err(FileError::Newer { version }),
        _ => Ok(u32::from_le_bytes(take(&mut bytes)?)),
    }
}

/// Starts from the part's number, so that a record of zeros or one out of place does not pass.
pub(super) fn part_checksum(number: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(!number);
    hasher.update(bytes);
    hasher.finalize()
}
