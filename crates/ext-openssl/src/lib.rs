//! PHP's `openssl` extension: AES, digests, RSA keys, certificates, and TLS for clients.
//!
//! Invariants:
//! - A server's certificate and name are verified unless the program turns that off.
//! - A cipher, key type or padding that is not here fails; it is never replaced by another.

mod certificate;
mod cipher;
mod digest;
mod generated;
mod key;
mod tls;

use std::collections::VecDeque;

use opline_ext_file::plugin::Plugin;
use opline_runtime::builtin::Extension;
use opline_runtime::{Engine, PhpResult, Setting, Str};

const MOST_ERRORS: usize = 16;

static STREAMS: Plugin = Plugin { encrypt: Some(tls::connect), ..Plugin::EMPTY };

const SETTINGS: &[Setting] =
    &[Setting::new("openssl.cafile", None).with_access(2), Setting::new("openssl.capath", None).with_access(2)];

pub static EXTENSION: Extension =
    Extension { settings: SETTINGS, plugin: Some(&STREAMS), ..Extension::new("openssl", generated::BUILTINS) };

#[derive(Default)]
struct Errors(VecDeque<String>);

/// Keeps a failure for `openssl_error_string`.
fn noted<T>(engine: &mut Engine, result: Result<T, impl std::fmt::Display>) -> Option<T> {
    let Errors(errors) = engine.state();
    errors.drain(..errors.len().saturating_sub(MOST_ERRORS - 1));
    result.map_err(|error| errors.push_back(format!("error:{error}"))).ok()
}

/// PEM text, given itself or as a `file://` URL.
fn pem_text(engine: &mut Engine, given: &Str) -> PhpResult<String> {
    let text = if given.starts_with(b"file://") {
        opline_ext_file::read_file(engine, given, false)?
    } else {
        Some(given.clone())
    };
    Ok(String::from_utf8_lossy(&text.unwrap_or_default()).into())
}

/// The contents of the first block with this label.
fn pem_block(text: &str, label: &str) -> Option<Vec<u8>> {
    let (body, _) = text.split_once(&format!("-----BEGIN {label}-----"))?.1.split_once("-----END")?;
    opline_ext_string::base64_decode(body.as_bytes(), true)
}
