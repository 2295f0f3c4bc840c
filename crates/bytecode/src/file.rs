//! The `.opc` file: one program, compiled from a file or a folder. `docs/bytecode.md` specifies it.
//!
//! Paths are relative, `/`-separated bytes, and the empty path is the top folder. Reading checks checksums and limits;
//! whether what was read is safe to run is for [`crate::verify`] to say.

mod catalog;
mod codec;
mod image;
mod layout;
mod writer;

use std::fmt;

pub use self::catalog::{BuiltinKind, Catalog, Declaration};
pub use self::codec::{MAX_BLOB_BYTES, MAX_NESTING};
pub use self::image::{EntryId, EntryKind, Image};
pub use self::layout::{VERSION, is_bytecode};
pub use self::writer::Writer;

/// Each prints as one line, to follow a file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileError {
    NotBytecode,
    Newer {
        version: u32,
    },
    Damaged(&'static str),
    /// Code was asked of data or a link, or of a function that the unit lacks.
    NoSuchCode,
    InvalidPath,
    TooLarge,
    TooDeep,
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotBytecode => out.write_str("not an Opline bytecode file"),
            Self::Newer { version } => write!(
                out,
                "compiled by a newer release of Opline (bytecode format {version}; this release reads up to {VERSION})"
            ),
            Self::Damaged(reason) => write!(out, "damaged bytecode file: {reason}"),
            Self::NoSuchCode => out.write_str("the bytecode file holds no such code"),
            Self::InvalidPath => out.write_str("a path in a bytecode file must be relative, with no `.` or `..` in it"),
            Self::TooLarge => write!(
                out,
                "too large for a bytecode file (limits: {} MiB for a function, 4 GiB of paths)",
                MAX_BLOB_BYTES >> 20
            ),
            Self::TooDeep => {
                write!(out, "a constant is nested more than {MAX_NESTING} deep, the limit of a bytecode file")
            }
        }
    }
}

impl std::error::Error for FileError {}
