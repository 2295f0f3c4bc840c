//! Calls to the C library that take plain numbers which no safe wrapper accepts.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use nix::errno::Errno;
use opline_runtime::heap::Interrupter;

pub(crate) const HIGHEST_SIGNAL: usize = 64;

/// How often each signal has come since its handler last ran.
pub(crate) static PENDING: [AtomicU32; HIGHEST_SIGNAL + 1] = [const { AtomicU32::new(0) }; HIGHEST_SIGNAL + 1];
static INTERRUPTER: OnceLock<Interrupter> = OnceLock::new();

extern "C" fn note_signal(number: i32) {
    PENDING.get(number as usize).map(|count| count.fetch_add(1, Ordering::Relaxed));
    INTERRUPTER.get().map(Interrupter::interrupt);
}

/// `disposition` is `SIG_DFL` or `SIG_IGN`, or `None` to note the signal.
pub(crate) fn set_action(number: i32, disposition: Option<usize>, restarts: bool) -> nix::Result<()> {
    // SAFETY: signals belong to the process, so they go to the engine on its main thread, which ends last. The handler
    // touches only atomics, and zero is a valid `sigaction`.
    unsafe {
        INTERRUPTER.get_or_init(|| Interrupter::new());
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = disposition.map_or(note_signal as *const () as usize, |choice| choice.min(libc::SIG_IGN));
        action.sa_flags = if restarts { libc::SA_RESTART } else { 0 };
        Errno::result(libc::sigaction(number, &action, std::ptr::null_mut())).map(drop)
    }
}

pub(crate) fn kill(process: i32, signal: i32) -> nix::Result<()> {
    // SAFETY: it takes no pointers.
    Errno::result(unsafe { libc::kill(process, signal) }).map(drop)
}

/// The child's number, or zero in the child.
pub(crate) fn fork() -> nix::Result<i32> {
    // SAFETY: the child has this thread alone, which owns the engine.
    Errno::result(unsafe { libc::fork() })
}

/// The child's number, and its status.
pub(crate) fn wait(process: i32, flags: i32) -> nix::Result<(i32, i32)> {
    let mut status = 0;
    // SAFETY: the pointer is to a live number.
    Errno::result(unsafe { libc::waitpid(process, &mut status, flags) }).map(|child| (child, status))
}

pub(crate) fn terminal_name(descriptor: i32) -> nix::Result<Vec<u8>> {
    let mut name = [0u8; 256];
    // SAFETY: the length is the buffer's, and a number that is not open gives an error.
    match unsafe { libc::ttyname_r(descriptor, name.as_mut_ptr().cast(), name.len()) } {
        0 => Ok(CStr::from_bytes_until_nul(&name).unwrap_or_default().to_bytes().to_vec()),
        error => Err(Errno::from_raw(error)),
    }
}

pub(crate) fn is_terminal(descriptor: i32) -> nix::Result<()> {
    // SAFETY: a number that is not open gives an error.
    if unsafe { libc::isatty(descriptor) } == 1 { Ok(()) } else { Err(Errno::last()) }
}

pub(crate) fn login_name() -> nix::Result<Vec<u8>> {
    // SAFETY: the result is null or a C string, which is copied at once.
    unsafe { libc::getlogin().as_ref().map(|name| CStr::from_ptr(name).to_bytes().to_vec()).ok_or_else(Errno::last) }
}

/// The soft and the hard limit.
pub(crate) fn limits(resource: i64) -> nix::Result<[u64; 2]> {
    let mut limits = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live value.
    Errno::result(unsafe { libc::getrlimit(resource as _, &mut limits) }).map(|_| [limits.rlim_cur, limits.rlim_max])
}

pub(crate) fn set_limits(resource: i64, [rlim_cur, rlim_max]: [u64; 2]) -> nix::Result<()> {
    // SAFETY: the pointer is to a live value.
    Errno::result(unsafe { libc::setrlimit(resource as _, &libc::rlimit { rlim_cur, rlim_max }) }).map(drop)
}

pub(crate) fn system_value(name: i32) -> i64 {
    // SAFETY: it takes no pointers.
    unsafe { libc::sysconf(name) }
}

/// The clock, and the times of this process and its children.
pub(crate) fn times() -> (i64, libc::tms) {
    let mut times = libc::tms { tms_utime: 0, tms_stime: 0, tms_cutime: 0, tms_cstime: 0 };
    // SAFETY: the pointer is to a live value.
    (unsafe { libc::times(&mut times) }, times)
}
