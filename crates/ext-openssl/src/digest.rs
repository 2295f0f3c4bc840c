//! Digests, random bytes and the queue of errors.

use opline_runtime::{Array, Engine, PhpResult, Reference, Str};
use ring::rand::{SecureRandom, SystemRandom};

use crate::Errors;

const METHODS: [&str; 14] = [
    "md4",
    "md5",
    "ripemd160",
    "sha1",
    "sha224",
    "sha256",
    "sha3-224",
    "sha3-256",
    "sha3-384",
    "sha3-512",
    "sha384",
    "sha512",
    "sha512-224",
    "sha512-256",
];

/// The `hash` extension's name for a digest. `None` follows a warning.
pub(crate) fn method_named(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<String>> {
    let name = String::from_utf8_lossy(name)
        .to_lowercase()
        .replace("rsa-", "")
        .replace("withrsaencryption", "")
        .replace("sha-", "sha")
        .replace("sha2-", "sha");
    if !METHODS.contains(&name.as_str()) {
        return engine.function_warning("Unknown digest algorithm").map(|()| None);
    }
    Ok(Some(name.replace("512-", "512/")))
}

pub(crate) fn openssl_digest(engine: &mut Engine, data: &[u8], method: &[u8], binary: bool) -> PhpResult<Option<Str>> {
    method_named(engine, method)?
        .map(|name| opline_ext_hash::hash(engine, name.as_bytes(), data, binary, &Array::new()))
        .transpose()
}

pub(crate) fn openssl_get_md_methods(_aliases: bool) -> Array {
    METHODS.into_iter().collect()
}

pub(crate) fn openssl_pbkdf2(
    engine: &mut Engine,
    password: &[u8],
    salt: &[u8],
    length: i64,
    iterations: i64,
    method: &[u8],
) -> PhpResult<Option<Str>> {
    if length <= 0 {
        return Err(engine.argument_value_error(3, "must be greater than 0"));
    }
    let derive = |engine: &mut Engine, name: String| {
        opline_ext_hash::hash_pbkdf2(engine, name.as_bytes(), password, salt, iterations, length, true, &Array::new())
    };
    method_named(engine, method)?.map(|name| derive(engine, name)).transpose()
}

pub(crate) fn openssl_random_pseudo_bytes(
    engine: &mut Engine,
    length: i64,
    is_strong: Option<&Reference>,
) -> PhpResult<Vec<u8>> {
    if length <= 0 {
        return Err(engine.argument_value_error(1, "must be greater than 0"));
    }
    engine.reserve_memory(length as usize)?;
    let mut bytes = vec![0; length as usize];
    SystemRandom::new().fill(&mut bytes).map_err(|_| engine.throw("Exception", "Error reading from source device"))?;
    is_strong.map(|is_strong| engine.assign_reference(is_strong, true)).transpose().map(|_| bytes)
}

pub(crate) fn openssl_error_string(engine: &mut Engine) -> Option<String> {
    engine.state::<Errors>().0.pop_front()
}
