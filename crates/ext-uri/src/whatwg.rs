//! `Uri\WhatWg\Url`, and its validation errors.

use std::cell::RefCell;

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Reference, Thrown, Value, text};
use url::{ParseError, Position, SyntaxViolation, Url, quirks};

use crate::common::{are_equal, component_name, describe, handlers, load, restore, serialized, store, wrap};

pub(crate) const URL_HANDLERS: Handlers = handlers::<Url>();

/// A case of `UrlValidationErrorType`, and the input from where it was found.
type Finding<'a> = (&'static str, &'a str);

fn from_first(text: &str, is_wanted: impl Fn(char) -> bool) -> &str {
    &text[text.find(is_wanted).unwrap_or(0)..]
}

fn soft_finding(violation: SyntaxViolation, text: &str) -> Finding<'_> {
    match violation {
        SyntaxViolation::Backslash => ("InvalidReverseSoldius", from_first(text, |letter| letter == '\\')),
        SyntaxViolation::EmbeddedCredentials | SyntaxViolation::UnencodedAtSign => {
            ("InvalidCredentials", from_first(text, |letter| letter == '@'))
        }
        SyntaxViolation::ExpectedDoubleSlash | SyntaxViolation::ExpectedFileDoubleSlash => {
            ("SpecialSchemeMissingFollowingSolidus", text.split_once(':').map_or(text, |parts| parts.1))
        }
        SyntaxViolation::FileWithHostAndWindowsDrive => ("FileInvalidWindowsDriveLetterHost", text),
        SyntaxViolation::C0SpaceIgnored => ("InvalidUrlUnit", text),
        SyntaxViolation::PercentDecode => ("InvalidUrlUnit", from_first(text, |letter| letter == '%')),
        _ => ("InvalidUrlUnit", from_first(text.trim_start(), |letter| letter <= ' ' || "\"<>^`{|}".contains(letter))),
    }
}

fn failure(error: ParseError, text: &str) -> Finding<'_> {
    let after_scheme = text.split_once("//").map_or(text, |parts| parts.1);
    let authority = after_scheme.split(['/', '?', '#']).next().unwrap_or_default();
    let port = authority.rsplit(':').next().unwrap_or_default();
    let kind = match error {
        ParseError::EmptyHost => "HostMissing",
        ParseError::InvalidPort if port.bytes().all(|byte| byte.is_ascii_digit()) => "PortOutOfRange",
        ParseError::InvalidPort => "PortInvalid",
        ParseError::InvalidIpv4Address if authority.matches('.').count() > 3 => "Ipv4TooManyParts",
        ParseError::InvalidIpv4Address if authority.contains(char::is_alphabetic) => "Ipv4NonNumericPart",
        ParseError::InvalidIpv4Address => "Ipv4OutOfRangePart",
        ParseError::InvalidIpv6Address if !authority.contains(']') => "Ipv6Unclosed",
        ParseError::InvalidIpv6Address if authority.matches("::").count() > 1 => "Ipv6MultipleCompression",
        ParseError::InvalidIpv6Address => "Ipv6InvalidCodePoint",
        ParseError::IdnaError if authority.contains("xn--") || !authority.is_ascii() => "DomainToAscii",
        ParseError::IdnaError | ParseError::InvalidDomainCharacter => "DomainInvalidCodePoint",
        _ => return ("MissingSchemeNonRelativeUrl", text),
    };
    (kind, after_scheme)
}

fn error_object(engine: &mut Engine, (kind, context): Finding<'_>, is_failure: bool) -> PhpResult<Object> {
    let kinds = engine.builtin_class("Uri\\WhatWg\\UrlValidationErrorType")?;
    let (kind, _) = engine.read_class_constant(kinds, &kind.into(), None)?;
    let error = engine.new_builtin_object("Uri\\WhatWg\\UrlValidationError")?;
    url_validation_error_construct(engine, &error, &context.into(), &kind, &is_failure.into()).map(|()| error)
}

/// The result, with the errors that were met, latest first.
fn read<'a>(engine: &mut Engine, text: &'a str, base: Option<&Object>) -> PhpResult<(Result<Url, Finding<'a>>, Array)> {
    let (base, findings) = (base.map(|base| load::<Url>(engine, base)).transpose()?, RefCell::new(Vec::new()));
    let note = |violation| findings.borrow_mut().push(soft_finding(violation, text));
    let url = Url::options()
        .base_url(base.as_ref())
        .syntax_violation_callback(Some(&note))
        .parse(text)
        .map_err(|error| failure(error, text));
    let soft = findings.take().into_iter().rev().map(|finding| (finding, false));
    let all = url.as_ref().err().map(|&finding| (finding, true)).into_iter().chain(soft);
    let errors =
        all.map(|(finding, is_failure)| error_object(engine, finding, is_failure)).collect::<PhpResult<_>>()?;
    Ok((url, errors))
}

fn invalid(engine: &mut Engine, subject: &str, kind: Option<&str>, errors: Array) -> Thrown {
    let message =
        text!["The specified ", subject, " is malformed", kind.map(|kind| text![" (", kind, ")"]).unwrap_or_default()];
    let build = |engine: &mut Engine| {
        let exception = engine.new_builtin_object("Uri\\WhatWg\\InvalidUrlException")?;
        engine
            .construct(&exception, None, &[Value::from(message), errors.into()].into_iter().collect())
            .map(|()| exception)
    };
    build(engine).map_or(Thrown, |exception| engine.throw_object(exception))
}

fn require(engine: &mut Engine, text: &[u8], base: Option<&Object>, soft_errors: Option<&Reference>) -> PhpResult<Url> {
    match read(engine, &String::from_utf8_lossy(text), base)? {
        (Ok(url), errors) => soft_errors.map(|target| engine.assign_reference(target, errors)).transpose().map(|_| url),
        (Err((kind, _)), errors) => Err(invalid(engine, "URI", Some(kind), errors)),
    }
}

pub(crate) fn parse(
    engine: &mut Engine,
    text: &[u8],
    base: Option<&Object>,
    errors: Option<&Reference>,
) -> PhpResult<Option<Object>> {
    let text = String::from_utf8_lossy(text);
    let (url, found) = read(engine, &text, base)?;
    errors.map(|target| engine.assign_reference(target, found)).transpose()?;
    url.ok().map(|url| wrap(engine, url)).transpose()
}

pub(crate) fn url_construct(
    engine: &mut Engine,
    this: &Object,
    text: &[u8],
    base: Option<&Object>,
    soft_errors: Option<&Reference>,
) -> PhpResult<()> {
    require(engine, text, base, soft_errors).and_then(|url| store(engine, this, url))
}

pub(crate) fn resolve(
    engine: &mut Engine,
    this: &Object,
    text: &[u8],
    soft_errors: Option<&Reference>,
) -> PhpResult<Object> {
    require(engine, text, Some(this), soft_errors).and_then(|url| wrap(engine, url))
}

fn host(url: &Url, is_unicode: bool) -> Option<String> {
    let host = url.has_authority().then(|| url.host_str().unwrap_or_default())?;
    Some(if is_unicode && url.is_special() && host.contains("xn--") {
        quirks::domain_to_unicode(host)
    } else {
        host.to_owned()
    })
}

fn component(url: &Url, name: &str) -> Value {
    match name {
        "scheme" => url.scheme().into(),
        "username" => Some(url.username()).filter(|name| !name.is_empty()).into(),
        "password" => url.password().into(),
        "port" => url.port().map(i64::from).into(),
        "path" => url.path().into(),
        "query" => url.query().into(),
        "fragment" => url.fragment().into(),
        _ => host(url, name == "unicodehost").into(),
    }
}

pub(crate) fn get_component(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Value> {
    load(engine, this).map(|url| component(&url, &component_name(arguments)))
}

pub(crate) fn with_component(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    value: &Value,
) -> PhpResult<Object> {
    let (mut url, name, text) = (load::<Url>(engine, this)?, component_name(arguments), engine.to_string(value)?);
    let text = &*String::from_utf8_lossy(&text);
    // As in the standard, a change that does not apply to this URL is ignored. Only bad text is refused.
    let refusal = match &*name {
        "scheme" => (quirks::set_protocol(&mut url, text).is_err() && Url::parse(&format!("{text}://host")).is_err())
            .then_some(None),
        "username" => quirks::set_username(&mut url, text).ok().and(None),
        "password" => quirks::set_password(&mut url, text).ok().and(None),
        "host" => quirks::set_hostname(&mut url, text)
            .err()
            .filter(|()| !url.cannot_be_a_base())
            .map(|()| Url::parse(&format!("{}://{text}", url.scheme())).err().map(|error| failure(error, text).0)),
        "port" if !(0..=0xffff).contains(&value.as_int().unwrap_or(0)) => Some(Some("PortOutOfRange")),
        "port" => quirks::set_port(&mut url, text).ok().and(None),
        _ => {
            let set = match &*name {
                "path" => quirks::set_pathname,
                "query" => quirks::set_search,
                _ => quirks::set_hash,
            };
            set(&mut url, text);
            None
        }
    };
    let Some(kind) = refusal else { return wrap(engine, url) };
    let errors = kind.into_iter().map(|kind| error_object(engine, (kind, text), true)).collect::<PhpResult<_>>()?;
    Err(invalid(engine, &name, kind, errors))
}

pub(crate) fn equals(engine: &mut Engine, this: &Object, other: &Object, mode: &Object) -> PhpResult<bool> {
    Ok(are_equal(&to_ascii_string(engine, this)?, &to_ascii_string(engine, other)?, mode))
}

pub(crate) fn to_ascii_string(engine: &mut Engine, this: &Object) -> PhpResult<String> {
    load::<Url>(engine, this).map(String::from)
}

pub(crate) fn to_unicode_string(engine: &mut Engine, this: &Object) -> PhpResult<String> {
    let url = load::<Url>(engine, this)?;
    Ok([&url[..Position::BeforeHost], &host(&url, true).unwrap_or_default(), &url[Position::AfterHost..]].concat())
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    to_ascii_string(engine, this).map(|text| serialized(&text))
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    restore(engine, this, data, |text| Url::parse(text).ok())
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    load(engine, this).map(|url| describe(|name| component(&url, name)))
}

pub(crate) fn invalid_url_exception_construct(
    engine: &mut Engine,
    this: &Object,
    message: &Value,
    errors: &Value,
    code: &Value,
    previous: &Value,
) -> PhpResult<()> {
    if let Some(constructor) = engine.builtin_class("Exception")?.magic.construct {
        engine.call_method(this, constructor, [message.clone(), code.clone(), previous.clone()])?;
    }
    let scope = engine.builtin_class("Uri\\WhatWg\\InvalidUrlException")?;
    engine.write_property(this, &"errors".into(), Some(scope), errors.clone()).map(drop)
}

pub(crate) fn url_validation_error_construct(
    engine: &mut Engine,
    this: &Object,
    context: &Value,
    kind: &Value,
    failure: &Value,
) -> PhpResult<()> {
    let fields = [("context", context), ("type", kind), ("failure", failure)];
    fields.into_iter().try_for_each(|(name, value)| {
        engine.write_property(this, &name.into(), Some(this.class()), value.clone()).map(drop)
    })
}
