//! RSA keys: reading, making, signing and encrypting.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, Handlers, Object, Payload, PhpResult, Reference, Value, View};
use rsa::pkcs1::{DecodeRsaPrivateKey, DecodeRsaPublicKey};
use rsa::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding};
use rsa::rand_core::OsRng;
use rsa::traits::{PrivateKeyParts, PublicKeyParts};
use rsa::{Oaep, Pkcs1v15Encrypt, Pkcs1v15Sign, RsaPrivateKey, RsaPublicKey};
use x509_cert::der::Encode;

use crate::digest::{method_named, openssl_digest};
use crate::{certificate, noted, pem_block, pem_text};

const RSA: i64 = 0;
const PKCS1_PADDING: i64 = 1;
const OAEP_PADDING: i64 = 4;
const UNSUPPORTED: &str = "only RSA keys without a passphrase are supported";

/// Each digest with PHP's number for it, and the end of its object identifier.
const DIGESTS: [(&str, i64, &[u8]); 6] = [
    ("sha1", 1, b"\x2b\x0e\x03\x02\x1a"),
    ("md5", 2, b"\x2a\x86\x48\x86\xf7\x0d\x02\x05"),
    ("sha224", 6, b"\x60\x86\x48\x01\x65\x03\x04\x02\x04"),
    ("sha256", 7, b"\x60\x86\x48\x01\x65\x03\x04\x02\x01"),
    ("sha384", 8, b"\x60\x86\x48\x01\x65\x03\x04\x02\x02"),
    ("sha512", 9, b"\x60\x86\x48\x01\x65\x03\x04\x02\x03"),
];

#[derive(Clone)]
struct Key {
    public: RsaPublicKey,
    private: Option<RsaPrivateKey>,
}

impl Payload for Key {}

pub(crate) const OPEN_SSL_ASYMMETRIC_KEY_HANDLERS: Handlers = Handlers {
    refuses_new: Some("Cannot directly construct OpenSSLAsymmetricKey, use openssl_pkey_new() instead"),
    ..Handlers::OPAQUE
};

impl Key {
    fn of(private: RsaPrivateKey) -> Self {
        Self { public: private.to_public_key(), private: Some(private) }
    }

    /// From a key, a certificate, PEM text, or a list that starts with one of those.
    fn read(engine: &mut Engine, given: &Value, needs_private: bool) -> PhpResult<Option<Self>> {
        let given = given.as_array().and_then(|pair| pair.get(0)).unwrap_or(given).dereferenced();
        let mut key = given.as_object().and_then(|object| object.payload::<Self>(engine)).cloned();
        let text = given.as_string().map(|text| pem_text(engine, text)).transpose()?.unwrap_or_default();
        let block = |label| pem_block(&text, label);
        if key.is_none() && !needs_private {
            let certified = certificate::read(engine, &given)?
                .and_then(|found| found.tbs_certificate.subject_public_key_info.to_der().ok());
            let wrapped =
                certified.or_else(|| block("PUBLIC KEY")).and_then(|der| RsaPublicKey::from_public_key_der(&der).ok());
            key = wrapped
                .or_else(|| RsaPublicKey::from_pkcs1_der(&block("RSA PUBLIC KEY")?).ok())
                .map(|public| Self { public, private: None });
        } else if key.is_none() {
            let wrapped = block("PRIVATE KEY").and_then(|der| RsaPrivateKey::from_pkcs8_der(&der).ok());
            key = wrapped.or_else(|| RsaPrivateKey::from_pkcs1_der(&block("RSA PRIVATE KEY")?).ok()).map(Self::of);
        }
        Ok(noted(engine, key.filter(|key| key.private.is_some() || !needs_private).ok_or(UNSUPPORTED)))
    }

    /// `None` follows this warning.
    fn require(engine: &mut Engine, given: &Value, needs_private: bool, complaint: &str) -> PhpResult<Option<Self>> {
        Self::read(engine, given, needs_private)?
            .map_or_else(|| engine.function_warning(complaint).map(|()| None), |key| Ok(Some(key)))
    }

    fn into_object(self, engine: &mut Engine) -> PhpResult<Object> {
        let class = engine.builtin_class("OpenSSLAsymmetricKey")?;
        engine.allocate_object_with(class, self)
    }
}

pub(crate) fn openssl_pkey_new(engine: &mut Engine, options: Option<&Array>) -> PhpResult<Option<Object>> {
    let option =
        |name, default| options.and_then(|options| options.get_named(name)?.dereferenced().as_int()).unwrap_or(default);
    let (bits, has_parts) = (
        option("private_key_bits", 2048),
        options.is_some_and(|options| options.values().any(|value| value.as_array().is_some())),
    );
    if option("private_key_type", RSA) != RSA || has_parts || !(512..=16384).contains(&bits) {
        return engine.function_warning("Only new RSA keys of 512 to 16384 bits are supported").map(|()| None);
    }
    noted(engine, RsaPrivateKey::new(&mut OsRng, bits as usize))
        .map(|private| Key::of(private).into_object(engine))
        .transpose()
}

pub(crate) fn openssl_pkey_get_private(
    engine: &mut Engine,
    key: &Value,
    _passphrase: Option<&[u8]>,
) -> PhpResult<Option<Object>> {
    Key::read(engine, key, true)?.map(|key| key.into_object(engine)).transpose()
}

pub(crate) fn openssl_pkey_get_public(engine: &mut Engine, key: &Value) -> PhpResult<Option<Object>> {
    Key::read(engine, key, false)?.map(|key| Key { private: None, ..key }.into_object(engine)).transpose()
}

pub(crate) fn openssl_pkey_get_details(engine: &Engine, key: &Object) -> Option<Array> {
    let (Key { public, private }, mut details, mut numbers) = (key.payload(engine)?, Array::new(), Array::new());
    let secrets = private
        .iter()
        .flat_map(|private| [("d", private.d())].into_iter().chain(["p", "q"].into_iter().zip(private.primes())));
    [("n", public.n()), ("e", public.e())]
        .into_iter()
        .chain(secrets)
        .for_each(|(name, number)| numbers.set_named(name, number.to_bytes_be()));
    details.set_named("bits", public.n().bits());
    details.set_named("key", public.to_public_key_pem(LineEnding::LF).ok()?);
    details.set_named("rsa", numbers);
    details.set_named("type", RSA);
    Some(details)
}

pub(crate) fn openssl_pkey_export(
    engine: &mut Engine,
    key: &Value,
    output: &Reference,
    passphrase: Option<&[u8]>,
    _options: Option<&Array>,
) -> PhpResult<bool> {
    if passphrase.is_some_and(|passphrase| !passphrase.is_empty()) {
        return engine.function_warning(UNSUPPORTED).map(|()| false);
    }
    let key = Key::require(engine, key, true, "Cannot get key from parameter 1")?;
    let text = key.and_then(|key| key.private?.to_pkcs8_pem(LineEnding::LF).ok());
    deliver(engine, output, text.map(|text| text.as_bytes().to_vec()))
}

fn deliver(engine: &mut Engine, target: &Reference, bytes: Option<Vec<u8>>) -> PhpResult<bool> {
    Ok(bytes.map(|bytes| engine.assign_reference(target, bytes)).transpose()?.is_some())
}

/// The scheme, and the digest that it signs. `None` follows a warning.
fn prepare_signature(
    engine: &mut Engine,
    arguments: &Arguments,
    data: &[u8],
) -> PhpResult<Option<(Pkcs1v15Sign, Vec<u8>)>> {
    let [_, _, _, method, padding] = arguments.parameters() else { return Ok(None) };
    let name = match method.view() {
        View::String(name) if let Some(name) = method_named(engine, name)? => name,
        View::String(_) => return Ok(None),
        _ => String::new(),
    };
    let known = DIGESTS.into_iter().find(|(known, number, _)| *known == name || method.as_int() == Some(*number));
    let Some((name, _, identifier)) = known.filter(|_| matches!(padding.as_int(), Some(0 | PKCS1_PADDING))) else {
        return engine.function_warning("Unknown digest algorithm or padding").map(|()| None);
    };
    let digest = openssl_digest(engine, data, name.as_bytes(), true)?.unwrap_or_default().to_vec();
    // The start of PKCS #1's DigestInfo, in DER.
    let (named, hashed) = (identifier.len() as u8, digest.len() as u8);
    let prefix = [&[0x30, named + hashed + 8, 0x30, named + 4, 6, named], identifier, &[5, 0, 4, hashed]].concat();
    Ok(Some((Pkcs1v15Sign { hash_len: Some(digest.len()), prefix: prefix.into() }, digest)))
}

pub(crate) fn openssl_sign(
    engine: &mut Engine,
    arguments: Arguments,
    data: &[u8],
    signature: &Reference,
    key: &Value,
) -> PhpResult<bool> {
    let Some(key) = Key::require(engine, key, true, "Supplied key param cannot be coerced into a private key")? else {
        return Ok(false);
    };
    let prepared = prepare_signature(engine, &arguments, data)?.zip(key.private);
    let signed =
        prepared.and_then(|((scheme, digest), key)| noted(engine, key.sign_with_rng(&mut OsRng, scheme, &digest)));
    deliver(engine, signature, signed)
}

pub(crate) fn openssl_verify(
    engine: &mut Engine,
    arguments: Arguments,
    data: &[u8],
    signature: &[u8],
    key: &Value,
) -> PhpResult<Option<i64>> {
    let Some(key) = Key::require(engine, key, false, "Supplied key param cannot be coerced into a public key")? else {
        return Ok(None);
    };
    Ok(prepare_signature(engine, &arguments, data)?
        .map(|(scheme, digest)| key.public.verify(scheme, &digest, signature).is_ok().into()))
}

/// Whether the padding is OAEP. `None` if it is not supported.
fn uses_oaep(engine: &mut Engine, padding: i64, digest: Option<&[u8]>) -> Option<bool> {
    let is_supported =
        matches!(padding, PKCS1_PADDING | OAEP_PADDING) && digest.is_none_or(|name| name.eq_ignore_ascii_case(b"sha1"));
    noted(engine, is_supported.then_some(padding == OAEP_PADDING).ok_or("unknown padding type"))
}

pub(crate) fn openssl_public_encrypt(
    engine: &mut Engine,
    data: &[u8],
    output: &Reference,
    key: &Value,
    padding: i64,
    digest: Option<&[u8]>,
) -> PhpResult<bool> {
    let key = Key::require(engine, key, false, "key parameter is not a valid public key")?;
    let sealed = key.zip(uses_oaep(engine, padding, digest)).and_then(|(Key { public, .. }, is_oaep)| {
        noted(
            engine,
            if is_oaep {
                public.encrypt(&mut OsRng, Oaep::new::<sha1::Sha1>(), data)
            } else {
                public.encrypt(&mut OsRng, Pkcs1v15Encrypt, data)
            },
        )
    });
    deliver(engine, output, sealed)
}

pub(crate) fn openssl_private_decrypt(
    engine: &mut Engine,
    data: &[u8],
    output: &Reference,
    key: &Value,
    padding: i64,
    digest: Option<&[u8]>,
) -> PhpResult<bool> {
    let key = Key::require(engine, key, true, "key parameter is not a valid private key")?.and_then(|key| key.private);
    let opened = key.zip(uses_oaep(engine, padding, digest)).and_then(|(key, is_oaep)| {
        noted(
            engine,
            if is_oaep {
                key.decrypt_blinded(&mut OsRng, Oaep::new::<sha1::Sha1>(), data)
            } else {
                key.decrypt_blinded(&mut OsRng, Pkcs1v15Encrypt, data)
            },
        )
    });
    deliver(engine, output, opened)
}
