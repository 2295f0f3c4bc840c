//! `Uri\Rfc3986\Uri`.

use fluent_uri::UriRef;
use fluent_uri::component::Host;
use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, Handlers, Object, PhpResult, Thrown, Value};

use crate::common::{are_equal, component_name, describe, handlers, load, restore, serialized, store, wrap};

pub(crate) const URI_HANDLERS: Handlers = handlers::<Parts>();

#[derive(Clone, Default, PartialEq)]
struct Parts {
    scheme: Option<String>,
    user_info: Option<String>,
    host: Option<String>,
    port: Option<String>,
    path: String,
    query: Option<String>,
    fragment: Option<String>,
}

fn remove_dot_segments(path: &str, keeps_leading: bool) -> String {
    let (root, relative) = path.split_at(usize::from(path.starts_with('/')));
    let mut kept = Vec::new();
    for segment in relative.split('/') {
        match segment {
            ".." if keeps_leading && root.is_empty() && kept.last().is_none_or(|last| *last == "..") => {
                kept.push(segment)
            }
            ".." => drop(kept.pop()),
            "." => {}
            _ => kept.push(segment),
        }
    }
    if matches!(relative.rsplit('/').next(), Some("." | "..")) && kept.last() != Some(&"..") {
        kept.push("");
    }
    root.to_owned() + &kept.join("/")
}

/// Decodes what needs no escape, and writes the other escapes in capitals.
fn normalize_escapes(text: &str, lowers: bool) -> String {
    let case = |text: &str| if lowers { text.to_ascii_lowercase() } else { text.to_owned() };
    let mut pieces = text.split('%');
    let first = case(pieces.next().unwrap_or_default());
    pieces.fold(first, |out, piece| {
        let (digits, rest) = piece.split_at(piece.len().min(2));
        let letter = u8::from_str_radix(digits, 16)
            .map(char::from)
            .ok()
            .filter(|letter| letter.is_ascii_alphanumeric() || "-._~".contains(*letter));
        out + &letter.map_or_else(|| format!("%{}", digits.to_ascii_uppercase()), |letter| case(&letter.to_string()))
            + &case(rest)
    })
}

impl Parts {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let uri = UriRef::parse(text).map_err(|_| "The specified URI is malformed")?;
        let authority = uri.authority();
        let port = authority.and_then(|authority| authority.port()).map(|port| port.to_string());
        if port.as_ref().is_some_and(|port| !port.is_empty() && port.parse::<i64>().is_err()) {
            return Err("The port is out of range");
        }
        Ok(Self {
            scheme: uri.scheme().map(|scheme| scheme.to_string()),
            user_info: authority.and_then(|authority| authority.userinfo()).map(|info| info.to_string()),
            host: authority.map(|authority| authority.host().to_owned()),
            port,
            path: uri.path().to_string(),
            query: uri.query().map(|query| query.to_string()),
            fragment: uri.fragment().map(|fragment| fragment.to_string()),
        })
    }

    fn text(&self) -> String {
        let around = |before: &str, part: &Option<String>, after: &str| {
            part.as_ref().map_or_else(String::new, |part| format!("{before}{part}{after}"))
        };
        let authority =
            self.host.as_ref().map(|host| around("", &self.user_info, "@") + host + &around(":", &self.port, ""));
        around("", &self.scheme, ":")
            + &around("//", &authority, "")
            + &self.path
            + &around("?", &self.query, "")
            + &around("#", &self.fragment, "")
    }

    /// With an IPv6 address written out in full.
    fn printed(&self) -> String {
        let bracketed = self.host.as_ref().filter(|host| host.starts_with('[')).map(|host| format!("//{host}"));
        let address =
            bracketed.as_ref().and_then(|text| match UriRef::parse(&**text).ok()?.authority()?.host_parsed() {
                Host::Ipv6 { .. } => text[3..text.len() - 1].parse::<std::net::Ipv6Addr>().ok(),
                _ => None,
            });
        let expanded = address
            .map(|address| format!("[{}]", address.segments().map(|segment| format!("{segment:04x}")).join(":")));
        Self { host: expanded.or(self.host.clone()), ..self.clone() }.text()
    }

    fn normalized(&self) -> Self {
        let part = |part: &Option<String>, lowers| part.as_ref().map(|text| normalize_escapes(text, lowers));
        Self {
            scheme: part(&self.scheme, true),
            user_info: part(&self.user_info, false),
            host: part(&self.host, true),
            port: self.port.clone(),
            path: remove_dot_segments(&normalize_escapes(&self.path, false), self.scheme.is_none()),
            query: part(&self.query, false),
            fragment: part(&self.fragment, false),
        }
    }

    /// RFC 3986, section 5.2.
    fn resolved(mut self, base: &Self) -> Result<Self, &'static str> {
        base.scheme.as_ref().ok_or("The specified base URI must be absolute")?;
        if self.scheme.is_none() && self.host.is_none() {
            (self.user_info, self.host, self.port) = (base.user_info.clone(), base.host.clone(), base.port.clone());
            if self.path.is_empty() {
                (self.path, self.query) = (base.path.clone(), self.query.or(base.query.clone()));
            } else if !self.path.starts_with('/') {
                let folder =
                    base.path.rfind('/').map_or(if base.host.is_some() { "/" } else { "" }, |last| &base.path[..=last]);
                self.path.insert_str(0, folder);
            }
        }
        Ok(Self { scheme: self.scheme.or(base.scheme.clone()), path: remove_dot_segments(&self.path, false), ..self })
    }

    fn component(&self, name: &str) -> Value {
        let credentials = self.user_info.as_deref().map(|info| info.split_once(':').unwrap_or((info, "")));
        match name {
            "scheme" => self.scheme.as_deref().into(),
            "userinfo" => self.user_info.as_deref().into(),
            "username" => credentials.map(|pair| pair.0).into(),
            "password" => credentials.map(|pair| pair.1).into(),
            "host" => self.host.as_deref().into(),
            "port" => self.port.as_ref().and_then(|port| port.parse::<i64>().ok()).into(),
            "path" => self.path.as_str().into(),
            "query" => self.query.as_deref().into(),
            _ => self.fragment.as_deref().into(),
        }
    }
}

fn invalid(engine: &mut Engine, message: &str) -> Thrown {
    engine.throw("Uri\\InvalidUriException", message)
}

fn read(engine: &mut Engine, text: &[u8], base: Option<&Object>) -> PhpResult<Result<Parts, &'static str>> {
    let base = base.map(|base| load::<Parts>(engine, base)).transpose()?;
    let parts = Parts::parse(&String::from_utf8_lossy(text));
    Ok(base.map_or(parts.clone(), |base| parts?.resolved(&base)))
}

pub(crate) fn parse(engine: &mut Engine, text: &[u8], base: Option<&Object>) -> PhpResult<Option<Object>> {
    read(engine, text, base)?.ok().map(|parts| wrap(engine, parts)).transpose()
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, text: &[u8], base: Option<&Object>) -> PhpResult<()> {
    let parts = read(engine, text, base)?.map_err(|message| invalid(engine, message))?;
    store(engine, this, parts)
}

pub(crate) fn resolve(engine: &mut Engine, this: &Object, text: &[u8]) -> PhpResult<Object> {
    let parts = read(engine, text, Some(this))?.map_err(|message| invalid(engine, message))?;
    wrap(engine, parts)
}

pub(crate) fn get_component(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Value> {
    let (parts, name) = (load::<Parts>(engine, this)?, component_name(arguments));
    Ok(name.strip_prefix("raw").map_or_else(|| parts.normalized().component(&name), |name| parts.component(name)))
}

pub(crate) fn with_component(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    value: &Value,
) -> PhpResult<Object> {
    let (mut parts, name) = (load::<Parts>(engine, this)?, component_name(arguments));
    let text = (!value.is_null())
        .then(|| engine.to_string(value))
        .transpose()?
        .map(|text| String::from_utf8_lossy(&text).into_owned());
    match &*name {
        "userinfo" | "port" if parts.host.is_none() && text.is_some() => {
            return Err(invalid(engine, &format!("Cannot set a {name} without having a host")));
        }
        "host" if text.is_none() && (parts.user_info.is_some() || parts.port.is_some()) => {
            let obstacle = if parts.user_info.is_some() { "userinfo" } else { "port" };
            return Err(invalid(engine, &format!("Cannot remove the host from a URI that has a {obstacle}")));
        }
        "host" => {
            if text.is_some() && !parts.path.is_empty() && !parts.path.starts_with('/') {
                parts.path.insert(0, '/');
            }
            parts.host = text;
        }
        "scheme" => parts.scheme = text,
        "userinfo" => parts.user_info = text,
        "port" => parts.port = text,
        "path" => parts.path = text.unwrap_or_default(),
        "query" => parts.query = text,
        _ => parts.fragment = text,
    }
    // A component is good if the whole reads back as the same parts.
    if Parts::parse(&parts.text()).ok().as_ref() != Some(&parts) {
        return Err(invalid(engine, &format!("The specified {name} is malformed")));
    }
    wrap(engine, parts)
}

pub(crate) fn equals(engine: &mut Engine, this: &Object, other: &Object, mode: &Object) -> PhpResult<bool> {
    Ok(are_equal(&uri_to_string(engine, this)?, &uri_to_string(engine, other)?, mode))
}

pub(crate) fn uri_to_string(engine: &mut Engine, this: &Object) -> PhpResult<String> {
    Ok(load::<Parts>(engine, this)?.normalized().printed())
}

pub(crate) fn to_raw_string(engine: &mut Engine, this: &Object) -> PhpResult<String> {
    Ok(load::<Parts>(engine, this)?.printed())
}

pub(crate) fn serialize(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    to_raw_string(engine, this).map(|text| serialized(&text))
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    restore(engine, this, data, |text| Parts::parse(text).ok())
}

pub(crate) fn debug_info(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    load::<Parts>(engine, this).map(|parts| describe(|name| parts.component(name)))
}
