//! Validating addresses: domains, URLs, email, IP and MAC.

use std::net::{Ipv4Addr, Ipv6Addr};

use opline_runtime::{Engine, PhpResult, Str, Value};

use crate::Options;
use crate::apply::option_error;

const PATH_REQUIRED: i64 = 1 << 18;
const QUERY_REQUIRED: i64 = 1 << 19;
pub(crate) const HOSTNAME: i64 = 1 << 20;
const EMAIL_UNICODE: i64 = 1 << 20;
const IPV4: i64 = 1 << 20;
const IPV6: i64 = 1 << 21;
const NO_RESERVED_RANGE: i64 = 1 << 22;
const NO_PRIVATE_RANGE: i64 = 1 << 23;
const GLOBAL_RANGE: i64 = 1 << 29;

fn parse<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn is_host_label(label: &[u8]) -> bool {
    label.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
        && !label.starts_with(b"-")
        && !label.ends_with(b"-")
}

pub(crate) fn is_domain(text: &[u8], is_host: bool) -> bool {
    let name = text.strip_suffix(b".").unwrap_or(text);
    let is_label = |label: &[u8]| (1..=63).contains(&label.len()) && (!is_host || is_host_label(label));
    text.is_empty() && !is_host || name.len() <= 253 && name.split(|&byte| byte == b'.').all(is_label)
}

fn is_user_info(text: &[u8]) -> bool {
    text.iter().enumerate().all(|(index, byte)| match byte {
        b'%' => text.get(index + 1..index + 3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
        _ => byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:".contains(byte),
    })
}

pub(crate) fn url(engine: &mut Engine, text: &Str, options: &Options) -> PhpResult<Option<Value>> {
    let parts = engine.call_builtin_named("parse_url", &mut [text.into()])?.into_array().unwrap_or_default();
    let part = |name| parts.get_named(name).and_then(Value::as_string);
    let Some(scheme) = part("scheme").filter(|_| text.iter().all(u8::is_ascii_graphic)) else { return Ok(None) };
    let has_good_host = match part("host").map(Str::as_bytes) {
        None => matches!(&**scheme, b"mailto" | b"news" | b"file"),
        Some(_) if !matches!(&*scheme.to_lowercase(), b"http" | b"https") => true,
        Some([b'[', address @ .., b']']) => parse::<Ipv6Addr>(address).is_some(),
        Some(host) => is_domain(host, true),
    };
    let lacks = |flag, name| options.has(flag) && part(name).is_none();
    let has_good_user = ["user", "pass"].into_iter().filter_map(part).all(|info| is_user_info(info));
    Ok((has_good_host && has_good_user && !lacks(PATH_REQUIRED, "path") && !lacks(QUERY_REQUIRED, "query"))
        .then(|| text.into()))
}

/// Words separated by dots, each an atom or a quoted string.
fn is_local_part(text: &str, allows_unicode: bool) -> bool {
    let is_atom = |letter: char| {
        letter.is_ascii_alphanumeric()
            || "!#$%&'*+-/=?^_`{|}~".contains(letter)
            || allows_unicode && letter.is_alphanumeric()
    };
    let mut letters = text.chars().peekable();
    loop {
        match letters.next() {
            Some('"') => loop {
                match letters.next() {
                    Some('"') => break,
                    Some('\\') if letters.next().is_some_and(|escaped| escaped.is_ascii()) => {}
                    Some(letter) if is_atom(letter) || letter.is_ascii() && !"\0\t\n\r \\".contains(letter) => {}
                    _ => return false,
                }
            },
            Some(first) if is_atom(first) => while letters.next_if(|&letter| is_atom(letter)).is_some() {},
            _ => return false,
        }
        match letters.next() {
            Some('.') => {}
            other => return other.is_none(),
        }
    }
}

pub(crate) fn is_email(text: &[u8], options: &Options) -> bool {
    let Some((local, domain)) = str::from_utf8(text).ok().and_then(|text| text.rsplit_once('@')) else { return false };
    let has_good_domain = match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => match address.split_at_checked(5).filter(|(tag, _)| tag.eq_ignore_ascii_case("IPv6:")) {
            Some((_, address)) => address.parse::<Ipv6Addr>().is_ok(),
            None => address.parse::<Ipv4Addr>().is_ok(),
        },
        None => {
            is_domain(domain.as_bytes(), true)
                && domain
                    .rsplit_once('.')
                    .is_some_and(|(_, last)| last.starts_with(|first: char| first.is_ascii_alphabetic()))
        }
    };
    let counted = local.chars().filter(|letter| !"\"\\".contains(*letter)).count();
    has_good_domain && counted <= 64 && counted + domain.len() < 254 && is_local_part(local, options.has(EMAIL_UNICODE))
}

pub(crate) fn is_ip(text: &[u8], options: &Options) -> bool {
    let allows = |family| options.has(family) || !options.has(IPV4 | IPV6);
    let (is_private, is_reserved, is_special) = match (parse::<Ipv4Addr>(text), parse::<Ipv6Addr>(text)) {
        (Some(address), _) if allows(IPV4) => (
            address.is_private(),
            matches!(address.octets(), [0 | 127 | 240.., ..] | [169, 254, ..]),
            address.is_documentation()
                || matches!(address.octets(), [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]),
        ),
        (_, Some(address)) if allows(IPV6) => (
            address.is_unique_local(),
            matches!(
                address.segments(),
                [0, 0, 0, 0, 0, 0, 0, 0 | 1] | [0, 0, 0, 0, 0, 0xffff, ..] | [0xfe80..=0xfebf, ..]
            ),
            matches!(address.segments(), [0x100, 0, 0, 0, ..] | [0x2001, ..=0x1ff | 0xdb8, ..] | [0x2002, ..]),
        ),
        _ => return false,
    };
    let refusing = [(is_private, NO_PRIVATE_RANGE), (is_reserved, NO_RESERVED_RANGE), (is_special, 0)];
    !refusing.iter().any(|&(applies, flag)| applies && options.has(flag | GLOBAL_RANGE))
}

pub(crate) fn mac(engine: &mut Engine, text: &Str, options: &Options) -> PhpResult<Option<Value>> {
    let wanted = options.string("separator");
    if wanted.as_ref().is_some_and(|wanted| wanted.len() != 1) {
        return Err(option_error(engine, "separator", "must be one character long"));
    }
    let has_form = |(separator, width, length): (u8, usize, usize)| {
        let is_group = |group: &[u8]| group.len() == width && group.iter().all(u8::is_ascii_hexdigit);
        text.len() == length
            && wanted.as_ref().is_none_or(|wanted| wanted[0] == separator)
            && text.split(|&byte| byte == separator).all(is_group)
    };
    Ok([(b'.', 4, 14), (b'-', 2, 17), (b':', 2, 17)].into_iter().any(has_form).then(|| text.into()))
}
