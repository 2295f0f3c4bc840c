//! The checksums of files that `standard` offers.

use opline_runtime::{Array, Engine, PhpResult, Str};

use crate::functions::hash_file;

fn digest(engine: &mut Engine, algorithm: &[u8], path: &[u8], binary: bool) -> PhpResult<Option<Str>> {
    opline_ext_file::refuse_null_bytes(engine, 1, path)?;
    hash_file(engine, algorithm, path, binary, &Array::new())
}

pub(crate) fn md5_file(engine: &mut Engine, path: &[u8], binary: bool) -> PhpResult<Option<Str>> {
    digest(engine, b"md5", path, binary)
}

pub(crate) fn sha1_file(engine: &mut Engine, path: &[u8], binary: bool) -> PhpResult<Option<Str>> {
    digest(engine, b"sha1", path, binary)
}
