//! Calls to the C library that have no safe wrapper.

#![allow(unsafe_code)]

use std::ffi::CString;

pub(crate) fn wildcard_matches(pattern: &[u8], name: &[u8], flags: i32) -> bool {
    let (Ok(pattern), Ok(name)) = (CString::new(pattern), CString::new(name)) else { return false };
    // SAFETY: both are C strings that outlive the call.
    unsafe { libc::fnmatch(pattern.as_ptr(), name.as_ptr(), flags) == 0 }
}
