//! A hash or an HMAC in progress.

use opline_ext_string::bin2hex;
use opline_runtime::{Engine, PhpResult, Resource, Str};

use crate::algorithm::{Algorithm, Hasher};

const BLOCK: usize = 64 << 10;

pub(crate) struct Running {
    pub algorithm: &'static Algorithm,
    pub hasher: Box<dyn Hasher>,
    /// For an HMAC: has had the outer padded key.
    pub outer: Option<Box<dyn Hasher>>,
}

impl Clone for Running {
    fn clone(&self) -> Self {
        Self {
            algorithm: self.algorithm,
            hasher: self.hasher.duplicate(),
            outer: self.outer.as_ref().map(|outer| outer.duplicate()),
        }
    }
}

impl Running {
    pub fn new(algorithm: &'static Algorithm, hasher: Box<dyn Hasher>) -> Self {
        Self { algorithm, hasher, outer: None }
    }

    pub fn keyed(algorithm: &'static Algorithm, key: &[u8]) -> Self {
        let is_long = key.len() > algorithm.block_size;
        let mut key = if is_long { Self::new(algorithm, algorithm.start()).digest(&[key]) } else { key.to_vec() };
        key.resize(algorithm.block_size, 0);
        let [hasher, outer] = [0x36, 0x5c].map(|pad| {
            let mut hasher = algorithm.start();
            hasher.update(&key.iter().map(|byte| byte ^ pad).collect::<Vec<_>>());
            hasher
        });
        Self { algorithm, hasher, outer: Some(outer) }
    }

    /// The result after these last pieces.
    pub fn digest(mut self, pieces: &[&[u8]]) -> Vec<u8> {
        pieces.iter().for_each(|piece| self.hasher.update(piece));
        let mut digest = self.hasher.finish();
        digest.truncate(self.algorithm.size);
        match self.outer {
            Some(outer) => Self::new(self.algorithm, outer).digest(&[&digest]),
            None => digest,
        }
    }

    /// The result after the whole of a file. `None` follows a warning.
    pub fn digest_file(mut self, engine: &mut Engine, path: &[u8], binary: bool) -> PhpResult<Option<Str>> {
        let Some(file) = opline_ext_file::open(engine, path, b"rb", false, None)? else { return Ok(None) };
        let read = read_blocks(engine, &file, usize::MAX, |_, block| {
            self.hasher.update(block);
            Ok(())
        })?;
        opline_ext_file::fclose(engine, &file)?;
        Ok(read.map(|_| present(&self.digest(&[]), binary)))
    }
}

/// Tells how many bytes there were, unless reading failed.
pub(crate) fn read_blocks(
    engine: &mut Engine,
    stream: &Resource,
    limit: usize,
    mut consume: impl FnMut(&mut Engine, &[u8]) -> PhpResult<()>,
) -> PhpResult<Option<usize>> {
    let mut total = 0;
    while total < limit {
        let Some(block) = opline_ext_file::fread(engine, stream, BLOCK.min(limit - total) as i64)? else {
            return Ok(None);
        };
        if block.is_empty() {
            break;
        }
        consume(engine, &block)?;
        total += block.len();
    }
    Ok(Some(total))
}

pub(crate) fn present(digest: &[u8], binary: bool) -> Str {
    if binary { Str::new(digest) } else { bin2hex(digest) }
}
