//! Executable memory. No page is ever writable and executable at once, so each piece of code has pages of its own.

use memmap2::{Mmap, MmapMut};

#[derive(Default)]
pub(super) struct CodeMemory {
    pieces: Vec<Mmap>,
}

impl CodeMemory {
    /// `None` if the system refuses executable memory.
    pub(super) fn add(&mut self, code: &[u8]) -> Option<usize> {
        let mut piece = MmapMut::map_anon(code.len()).ok()?;
        piece.copy_from_slice(code);
        self.pieces.push(piece.make_exec().ok()?);
        self.pieces.last().map(|piece| piece.as_ptr() as usize)
    }
}
