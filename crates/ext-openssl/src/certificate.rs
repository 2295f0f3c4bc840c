//! X.509 certificates.

use opline_runtime::{Array, Engine, Handlers, Object, Payload, PhpResult, Reference, Str, Value};
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode, EncodePem, pem::LineEnding};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, SubjectAltName};
use x509_cert::name::Name;

use crate::{noted, pem_block, pem_text};

/// Each identifier with its short and its long name.
const ATTRIBUTES: [(&str, [&str; 2]); 8] = [
    ("2.5.4.3", ["CN", "commonName"]),
    ("2.5.4.5", ["serialNumber"; 2]),
    ("2.5.4.6", ["C", "countryName"]),
    ("2.5.4.7", ["L", "localityName"]),
    ("2.5.4.8", ["ST", "stateOrProvinceName"]),
    ("2.5.4.10", ["O", "organizationName"]),
    ("2.5.4.11", ["OU", "organizationalUnitName"]),
    ("1.2.840.113549.1.9.1", ["emailAddress"; 2]),
];

struct Held(Certificate);

impl Payload for Held {}

pub(crate) const OPEN_SSL_CERTIFICATE_HANDLERS: Handlers = Handlers {
    refuses_new: Some("Cannot directly construct OpenSSLCertificate, use openssl_x509_read() instead"),
    ..Handlers::OPAQUE
};

pub(crate) fn read(engine: &mut Engine, given: &Value) -> PhpResult<Option<Certificate>> {
    let Some(text) = given.as_string() else {
        return Ok(given.as_object().and_then(|object| object.payload(engine)).map(|Held(held)| held.clone()));
    };
    Ok(pem_block(&pem_text(engine, text)?, "CERTIFICATE").and_then(|der| noted(engine, Certificate::from_der(&der))))
}

fn require(engine: &mut Engine, given: &Value) -> PhpResult<Option<Certificate>> {
    read(engine, given)?.map_or_else(
        || engine.function_warning("X.509 Certificate cannot be retrieved").map(|()| None),
        |found| Ok(Some(found)),
    )
}

pub(crate) fn openssl_x509_read(engine: &mut Engine, given: &Value) -> PhpResult<Option<Object>> {
    let class = engine.builtin_class("OpenSSLCertificate")?;
    require(engine, given)?.map(|certificate| engine.allocate_object_with(class, Held(certificate))).transpose()
}

pub(crate) fn openssl_x509_export(
    engine: &mut Engine,
    given: &Value,
    output: &Reference,
    _no_text: bool,
) -> PhpResult<bool> {
    let text = require(engine, given)?.and_then(|certificate| certificate.to_pem(LineEnding::LF).ok());
    Ok(text.map(|text| engine.assign_reference(output, text)).transpose()?.is_some())
}

pub(crate) fn openssl_x509_fingerprint(
    engine: &mut Engine,
    given: &Value,
    method: &[u8],
    binary: bool,
) -> PhpResult<Option<Str>> {
    let der = require(engine, given)?.and_then(|certificate| certificate.to_der().ok());
    der.map_or(Ok(None), |der| crate::digest::openssl_digest(engine, &der, method, binary))
}

fn attributes(name: &Name, is_short: bool) -> impl Iterator<Item = (String, &[u8])> {
    name.0.iter().flat_map(|part| part.0.iter()).map(move |attribute| {
        let identifier = attribute.oid.to_string();
        let known = ATTRIBUTES
            .iter()
            .find(|(known, _)| *known == identifier)
            .map(|(_, names)| names[usize::from(!is_short)].into());
        (known.unwrap_or(identifier), attribute.value.value())
    })
}

/// An attribute that comes more than once has a list.
fn by_attribute(name: &Name, is_short: bool) -> Array {
    let mut table = Array::new();
    for (key, _) in attributes(name, is_short) {
        let values: Vec<_> =
            attributes(name, is_short).filter(|(other, _)| *other == key).map(|(_, value)| value).collect();
        table.set_named(key, if let [only] = values[..] { Value::from(only) } else { Array::from_iter(values).into() });
    }
    table
}

fn extensions(certificate: &Certificate) -> Array {
    let (fields, mut extensions) = (&certificate.tbs_certificate, Array::new());
    if let Ok(Some((_, BasicConstraints { ca, path_len_constraint }))) = fields.get() {
        let limit = path_len_constraint.map(|limit| format!(", pathlen:{limit}")).unwrap_or_default();
        extensions.set_named("basicConstraints", format!("CA:{}{limit}", if ca { "TRUE" } else { "FALSE" }));
    }
    if let Ok(Some((_, SubjectAltName(names)))) = fields.get() {
        let shown = names.iter().filter_map(|name| match name {
            GeneralName::DnsName(name) => Some(format!("DNS:{name}")),
            GeneralName::Rfc822Name(address) => Some(format!("email:{address}")),
            GeneralName::UniformResourceIdentifier(uri) => Some(format!("URI:{uri}")),
            GeneralName::IpAddress(bytes) => {
                Some(format!("IP Address:{}", std::net::Ipv4Addr::from(<[u8; 4]>::try_from(bytes.as_bytes()).ok()?)))
            }
            _ => None,
        });
        extensions.set_named("subjectAltName", shown.collect::<Vec<_>>().join(", "));
    }
    extensions
}

pub(crate) fn openssl_x509_parse(engine: &mut Engine, given: &Value, is_short: bool) -> PhpResult<Option<Array>> {
    let Some(certificate) = read(engine, given)? else { return Ok(None) };
    let (fields, mut facts) = (&certificate.tbs_certificate, Array::new());
    let serial = rsa::BigUint::from_bytes_be(fields.serial_number.as_bytes());
    let hexadecimal = opline_ext_string::bin2hex(&serial.to_bytes_be()).to_ascii_uppercase();
    facts.set_named(
        "name",
        attributes(&fields.subject, true)
            .flat_map(|(key, value)| [b"/", key.as_bytes(), b"=", value].concat())
            .collect::<Vec<_>>(),
    );
    facts.set_named("subject", by_attribute(&fields.subject, is_short));
    facts.set_named("issuer", by_attribute(&fields.issuer, is_short));
    facts.set_named("version", fields.version as i64);
    facts.set_named(
        "serialNumber",
        if serial.bits() < 128 { serial.to_string().into() } else { [b"0x", &hexadecimal[..]].concat() },
    );
    facts.set_named("serialNumberHex", hexadecimal);
    let times = [("validFrom", fields.validity.not_before), ("validTo", fields.validity.not_after)];
    times.iter().for_each(|(name, time)| facts.set_named(name, time.to_der().unwrap_or_default().get(2..)));
    times
        .iter()
        .for_each(|(name, time)| facts.set_named(format!("{name}_time_t"), time.to_unix_duration().as_secs() as i64));
    facts.set_named("extensions", extensions(&certificate));
    Ok(Some(facts))
}
