//! Checksums.

use md5::{Digest, Md5};
use opline_runtime::Str;
use sha1::Sha1;

use crate::encoding::bin2hex;

fn present(digest: &[u8], binary: bool) -> Str {
    if binary { Str::new(digest) } else { bin2hex(digest) }
}

pub(crate) fn md5(string: &[u8], binary: bool) -> Str {
    present(&Md5::digest(string), binary)
}

pub(crate) fn sha1(string: &[u8], binary: bool) -> Str {
    present(&Sha1::digest(string), binary)
}

pub(crate) fn crc32(string: &[u8]) -> u32 {
    crc32fast::hash(string)
}
