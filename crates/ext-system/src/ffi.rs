//! Calls to the C library that have no safe wrapper.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char};
use std::sync::{Mutex, PoisonError};

/// Held while a result lies in the library's own storage, or while the library keeps a pointer to this log name.
static SHARED: Mutex<Option<CString>> = Mutex::new(None);

fn exclusively<T>(action: impl FnOnce(&mut Option<CString>) -> T) -> T {
    action(&mut SHARED.lock().unwrap_or_else(PoisonError::into_inner))
}

fn c_string(text: &[u8]) -> CString {
    CString::new(text.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}

/// # Safety
/// `name` is a C string.
unsafe fn entry(name: *const c_char, number: i32) -> (Vec<u8>, i64) {
    // SAFETY: the caller's promise.
    (unsafe { CStr::from_ptr(name) }.to_bytes().to_vec(), number.into())
}

/// A name and a port, found by one of them.
pub(crate) fn service(wanted: Result<&[u8], u16>, protocol: &[u8]) -> Option<(Vec<u8>, i64)> {
    let (wanted, protocol) = (wanted.map(c_string), c_string(protocol));
    // SAFETY: the arguments are C strings, and the result is read under the lock.
    exclusively(|_| unsafe {
        let found = match &wanted {
            Ok(name) => libc::getservbyname(name.as_ptr(), protocol.as_ptr()),
            Err(port) => libc::getservbyport(port.to_be().into(), protocol.as_ptr()),
        };
        found.as_ref().map(|found| entry(found.s_name, u16::from_be(found.s_port as u16).into()))
    })
}

/// A name and a number, found by one of them.
pub(crate) fn protocol(wanted: Result<&[u8], i32>) -> Option<(Vec<u8>, i64)> {
    // SAFETY: the argument is a C string, and the result is read under the lock.
    exclusively(|_| unsafe {
        let found = match wanted.map(c_string) {
            Ok(name) => libc::getprotobyname(name.as_ptr()),
            Err(number) => libc::getprotobynumber(number),
        };
        found.as_ref().map(|found| entry(found.p_name, found.p_proto))
    })
}

pub(crate) fn load_averages() -> Option<[f64; 3]> {
    let mut averages = [0.0; 3];
    // SAFETY: there is room for three.
    (unsafe { libc::getloadavg(averages.as_mut_ptr(), 3) } == 3).then_some(averages)
}

pub(crate) fn open_log(name: &[u8], flags: i32, facility: i32) {
    let name = c_string(name);
    exclusively(|kept| {
        // SAFETY: the name is kept until the next one replaces it.
        unsafe { libc::openlog(name.as_ptr(), flags, facility) };
        *kept = Some(name);
    });
}

pub(crate) fn write_log(priority: i32, message: &[u8]) {
    // SAFETY: the format takes the one C string that follows it.
    exclusively(|_| unsafe { libc::syslog(priority, c"%s".as_ptr(), c_string(message).as_ptr()) });
}

pub(crate) fn close_log() {
    // SAFETY: it takes nothing.
    exclusively(|_| unsafe { libc::closelog() });
}

/// The fields, and the text that was left.
pub(crate) fn parse_time(text: &[u8], format: &[u8]) -> Option<(libc::tm, Vec<u8>)> {
    let (text, format) = (c_string(text), c_string(format));
    // SAFETY: zero is a valid `tm`, the arguments are C strings, and the result points into `text`.
    unsafe {
        let mut fields = std::mem::zeroed();
        let rest = libc::strptime(text.as_ptr(), format.as_ptr(), &mut fields);
        (!rest.is_null()).then(|| (fields, CStr::from_ptr(rest).to_bytes().to_vec()))
    }
}

/// `item` must be one whose value is text.
pub(crate) fn locale_item(item: libc::nl_item) -> Vec<u8> {
    // SAFETY: the result is a C string that lasts, since the process's locale never changes.
    unsafe { CStr::from_ptr(libc::nl_langinfo(item)) }.to_bytes().to_vec()
}
