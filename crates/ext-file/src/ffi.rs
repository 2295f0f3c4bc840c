//! Calls to the C library that have no safe wrapper.

#![allow(unsafe_code)]

use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

pub(crate) fn wildcard_matches(pattern: &[u8], name: &[u8], flags: i32) -> bool {
    let (Ok(pattern), Ok(name)) = (CString::new(pattern), CString::new(name)) else { return false };
    // SAFETY: both are C strings that outlive the call.
    unsafe { libc::fnmatch(pattern.as_ptr(), name.as_ptr(), flags) == 0 }
}

fn checked(result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Takes numbers that nothing is known to own, as a program may name any.
pub(crate) fn poll(watched: &mut [libc::pollfd], timeout: Option<Duration>) -> io::Result<i32> {
    let milliseconds = timeout.map_or(-1, |timeout| timeout.as_micros().div_ceil(1000).min(i32::MAX as u128) as i32);
    // SAFETY: the slice is valid for its length, and a number that is not open is reported, not used.
    checked(unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as libc::nfds_t, milliseconds) })
}

pub(crate) fn duplicate(number: RawFd) -> io::Result<OwnedFd> {
    duplicate_from(number, 0)
}

fn duplicate_from(number: RawFd, lowest: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: a number that is not open gives an error, and the result is a new descriptor that nothing else owns.
    unsafe { checked(libc::fcntl(number, libc::F_DUPFD_CLOEXEC, lowest)).map(|new| OwnedFd::from_raw_fd(new)) }
}

/// Gives a child descriptors other than its standard three, each under the number that it is paired with.
pub(crate) fn pass_descriptors(command: &mut Command, passed: &[(RawFd, OwnedFd)]) -> io::Result<()> {
    // Moved above every target, so that placing one never overwrites another.
    let lowest = passed.iter().fold(0, |lowest, (target, _)| target.saturating_add(1).max(lowest));
    let moved = passed.iter().map(|(target, file)| Ok((*target, duplicate_from(file.as_raw_fd(), lowest)?)));
    let moved = moved.collect::<io::Result<Vec<_>>>()?;
    // SAFETY: between `fork` and `exec` the closure only calls `dup2`, which is safe there.
    unsafe {
        command.pre_exec(move || {
            moved.iter().try_for_each(|(target, file)| checked(libc::dup2(file.as_raw_fd(), *target)).map(drop))
        });
    }
    Ok(())
}

pub(crate) fn send_signal(process: u32, signal: i32) -> bool {
    // SAFETY: it takes no pointers.
    unsafe { libc::kill(process as libc::pid_t, signal) == 0 }
}
