//! A program as one executable: a copy of `opline`, with a bytecode file after it.

#![allow(unsafe_code)]

use std::io;

const MARK_BYTES: usize = 24;
/// A multiple of any page size, so that the bytecode can be mapped.
const ALIGNMENT: usize = 1 << 16;

/// A mark, and then where the bytecode starts. `compile --exe` fills that in, so `opline` itself need look at no file.
static SLOT: [u8; MARK_BYTES + 8] = *b"\xfe opline bytecode offset\0\0\0\0\0\0\0\0";

fn slot() -> [u8; MARK_BYTES + 8] {
    // SAFETY: this reads a static, in a way that keeps the compiler from assuming its contents or copying them.
    unsafe { std::ptr::read_volatile(&raw const SLOT) }
}

/// Where this executable's bytecode starts, if it has some.
pub fn embedded_offset() -> Option<u64> {
    slot().last_chunk().map(|bytes| u64::from_le_bytes(*bytes)).filter(|&offset| offset != 0)
}

pub fn with_bytecode(bytecode: &[u8]) -> io::Result<Vec<u8>> {
    let mut program = std::fs::read(std::env::current_exe()?)?;
    let [mark] = memchr::memmem::find_iter(&program, &slot()).collect::<Vec<_>>()[..] else {
        return Err(io::Error::other("the file of the running opline is packed, or has been replaced"));
    };
    let offset = program.len().next_multiple_of(ALIGNMENT);
    program[mark + MARK_BYTES..][..8].copy_from_slice(&(offset as u64).to_le_bytes());
    program.resize(offset, 0);
    program.extend_from_slice(bytecode);
    Ok(program)
}
