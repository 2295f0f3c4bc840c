//! International domain names, as in UTS #46.

use idna::uts46::{AsciiDenyList, DnsLength, Hyphens, Uts46};
use opline_runtime::{Array, Engine, PhpResult, Reference};

const USE_STD3_RULES: i64 = 2;
/// The library does not say which rule a name breaks, so every error is this one.
const ERROR_DISALLOWED: i64 = 128;

fn convert(
    engine: &mut Engine,
    domain: &[u8],
    flags: i64,
    details: Option<&Reference>,
    to_ascii: bool,
) -> PhpResult<Option<String>> {
    if domain.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let denied = if flags & USE_STD3_RULES != 0 { AsciiDenyList::STD3 } else { AsciiDenyList::EMPTY };
    let (unicode, outcome) = Uts46::new().to_unicode(domain, denied, Hyphens::Check);
    let result = match to_ascii {
        true => Uts46::new().to_ascii(domain, denied, Hyphens::Check, DnsLength::VerifyAllowRootDot).ok(),
        false => outcome.ok().map(|()| unicode.clone()),
    };
    let mut facts = Array::new();
    facts.set_named("result", result.as_ref().unwrap_or(&unicode).as_bytes());
    facts.set_named("isTransitionalDifferent", unicode.contains(['ß', 'ς', '\u{200c}', '\u{200d}']));
    facts.set_named("errors", if result.is_some() { 0 } else { ERROR_DISALLOWED });
    details.map(|details| engine.assign_reference(details, facts)).transpose()?;
    Ok(result.map(Into::into))
}

pub(crate) fn idn_to_ascii(
    engine: &mut Engine,
    domain: &[u8],
    flags: i64,
    _variant: i64,
    details: Option<&Reference>,
) -> PhpResult<Option<String>> {
    convert(engine, domain, flags, details, true)
}

pub(crate) fn idn_to_utf8(
    engine: &mut Engine,
    domain: &[u8],
    flags: i64,
    _variant: i64,
    details: Option<&Reference>,
) -> PhpResult<Option<String>> {
    convert(engine, domain, flags, details, false)
}
