//! Executable memory. Each block is mapped twice, so that no address is both writable and executable, and code can be
//! added to a page that another thread is running.

use std::fs::File;

use memmap2::{Mmap, MmapMut, MmapOptions};

const BLOCK_BYTES: usize = 1 << 20;
const ALIGNMENT: usize = 32;

#[derive(Default)]
pub(super) struct CodeMemory {
    blocks: Vec<Mmap>,
    /// The last block, and how much of it is in use.
    writable: Option<(MmapMut, usize)>,
}

#[cfg(target_os = "linux")]
fn anonymous_file() -> Option<File> {
    // SAFETY: the name is a C string, and a descriptor that is returned has no other owner.
    unsafe {
        let descriptor = libc::memfd_create(c"opline-code".as_ptr(), libc::MFD_CLOEXEC);
        (descriptor >= 0).then(|| std::os::fd::FromRawFd::from_raw_fd(descriptor))
    }
}

#[cfg(not(target_os = "linux"))]
fn anonymous_file() -> Option<File> {
    None
}

impl CodeMemory {
    /// `None` if the system refuses executable memory.
    pub(super) fn add(&mut self, code: &[u8]) -> Option<usize> {
        if self.writable.as_ref().is_none_or(|(block, used)| used + code.len() > block.len()) {
            let file = anonymous_file()?;
            file.set_len(code.len().next_multiple_of(BLOCK_BYTES) as u64).ok()?;
            // SAFETY: nothing else has the file, and bytes that have been handed out are never written again.
            let (executable, writable) =
                unsafe { (MmapOptions::new().map_exec(&file).ok()?, MmapMut::map_mut(&file).ok()?) };
            self.blocks.push(executable);
            self.writable = Some((writable, 0));
        }
        let (block, used) = self.writable.as_mut()?;
        let start = std::mem::replace(used, (*used + code.len()).next_multiple_of(ALIGNMENT));
        block[start..start + code.len()].copy_from_slice(code);
        self.blocks.last().map(|block| block.as_ptr() as usize + start)
    }
}
