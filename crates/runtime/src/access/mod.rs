//! Reading and writing array elements, string offsets and properties.

mod dimension;
mod lazy;
mod listing;
mod magic;
mod place;
mod property;
mod string_offset;

pub use dimension::KeyUse;
pub use listing::unmangle;
pub(crate) use magic::MagicGuards;
pub use place::{Change, Cursor, Link};
pub use property::Lookup;

/// Why something is being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadMode {
    Normal,
    /// Inside `isset`, `empty` or `??`.
    Quiet,
    /// On the way to something that will be written or referred to.
    Write,
    /// On the way to something that will be read and then written.
    ReadWrite,
    /// On the way to something that will be unset.
    Unset,
}

impl ReadMode {
    #[inline]
    pub fn quiet_if(quiet: bool) -> Self {
        if quiet { Self::Quiet } else { Self::Normal }
    }

    #[inline]
    pub fn writes(self) -> bool {
        !matches!(self, Self::Normal | Self::Quiet)
    }
}

/// What a test of existence asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// `isset`
    NotNull,
    /// `!empty`
    Truthy,
    /// `property_exists`
    Exists,
}

impl Presence {
    pub fn holds_for(self, engine: &mut crate::Engine, value: &crate::Value) -> crate::PhpResult<bool> {
        match self {
            Self::NotNull => Ok(!value.plain().is_null()),
            Self::Truthy => engine.to_bool(value),
            Self::Exists => Ok(true),
        }
    }
}
