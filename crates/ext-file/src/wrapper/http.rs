//! `http://` and `https://` URLs, for reading.

use opline_ext_string::base64_encode;
use opline_runtime::{Array, Engine, PhpResult, Resource, Str, Value, is_true, text};
use url::{Position, Url};

use super::{Opened, Request, Wrapper};
use crate::filesystem::describe;
use crate::filter::{self, Side};
use crate::socket::connect::client;
use crate::stream::context::option;
use crate::stream::transfer::{fgets, fwrite};
use crate::stream::{choose_context, with_stream};

const MOST_REQUESTS: i64 = 20;
const LONGEST_HEADER: i64 = 1 << 20;
const BODY_HEADERS: [&str; 2] = ["content-length", "content-type"];
/// These never follow a redirect to another origin.
const PRIVATE_HEADERS: [&str; 3] = ["authorization", "cookie", "host"];

pub(super) struct Http;

/// The status lines and headers of the latest request and its redirects.
#[derive(Default)]
struct LastResponse(Option<Array>);

pub(crate) fn http_get_last_response_headers(engine: &mut Engine) -> Option<Array> {
    engine.state::<LastResponse>().0.clone()
}

pub(crate) fn http_clear_last_response_headers(engine: &mut Engine) {
    engine.state::<LastResponse>().0 = None;
}

fn value_of<'a>(line: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(name.len())?;
    rest.strip_prefix(b":").filter(|_| start.eq_ignore_ascii_case(name.as_bytes())).map(<[u8]>::trim_ascii)
}

fn find<'a>(lines: &'a [Str], name: &str) -> Option<&'a [u8]> {
    lines.iter().find_map(|line| value_of(line, name))
}

struct Message {
    url: Url,
    method: Str,
    headers: Vec<Str>,
    body: Str,
}

fn text_option(engine: &Engine, context: &Resource, name: &str) -> Option<Str> {
    option(engine, context, "http", name)?.into_string().ok().filter(|text| !text.is_empty())
}

impl Message {
    fn new(engine: &Engine, url: Url, context: &Resource) -> Self {
        let given = option(engine, context, "http", "header")
            .unwrap_or_default()
            .into_array()
            .unwrap_or_else(|only| Array::from_iter([only]));
        let lines = given
            .values()
            .filter_map(Value::as_string)
            .flat_map(|text| text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end));
        Self {
            url,
            method: text_option(engine, context, "method").unwrap_or("GET".into()),
            headers: lines.filter(|line| !line.is_empty()).map(Str::new).collect(),
            body: text_option(engine, context, "content").unwrap_or_default(),
        }
    }

    fn to_bytes(&self, engine: &Engine, context: &Resource) -> Vec<u8> {
        let (url, unescape) = (&self.url, |part: &str| opline_ext_string::urldecode(part.as_bytes()));
        let credentials = text![unescape(url.username()), ":", unescape(url.password().unwrap_or_default())];
        let has_length = !self.body.is_empty() || [&b"POST"[..], b"PUT", b"PATCH"].contains(&self.method.as_bytes());
        let usual = [
            ("Authorization", (credentials.len() > 1).then(|| text!["Basic ", base64_encode(&credentials)].into())),
            ("From", engine.changed_setting("from")),
            ("Host", Some(url[Position::BeforeHost..Position::AfterPort].into())),
            ("Connection", Some("close".into())),
            ("User-Agent", text_option(engine, context, "user_agent").or_else(|| engine.changed_setting("user_agent"))),
            ("Content-Length", has_length.then(|| Str::from_int(self.body.len() as i64))),
            ("Content-Type", (!self.body.is_empty()).then(|| "application/x-www-form-urlencoded".into())),
        ];
        let missing = usual.into_iter().filter(|(name, _)| find(&self.headers, name).is_none());
        let missing = missing
            .filter_map(|(name, value)| Some(text![name, ": ", value.filter(|value: &Str| !value.contains(&b'\n'))?]));
        let is_old = option(engine, context, "http", "protocol_version")
            .is_some_and(|version| version.as_number().is_some_and(|version| version.to_float() == 1.0));
        let first = text![
            self.method,
            " ",
            &url[Position::BeforePath..Position::AfterQuery],
            if is_old { " HTTP/1.0" } else { " HTTP/1.1" }
        ];
        let lines: Vec<_> =
            [first].into_iter().chain(missing).chain(self.headers.iter().map(|line| line.to_vec())).collect();
        text![lines.join(&b"\r\n"[..]), "\r\n\r\n", self.body]
    }

    fn redirect(&mut self, target: Url, status: i64) {
        let becomes_get = !matches!(status, 307 | 308) && *self.method != *b"HEAD";
        let is_elsewhere = target.origin() != self.url.origin();
        let dropped =
            BODY_HEADERS.iter().filter(|_| becomes_get).chain(PRIVATE_HEADERS.iter().filter(|_| is_elsewhere));
        self.headers.retain(|line| dropped.clone().all(|name| value_of(line, name).is_none()));
        if becomes_get {
            (self.method, self.body) = ("GET".into(), Str::empty());
        }
        self.url = target;
    }
}

fn status_of(head: &[Str]) -> i64 {
    head.first().and_then(|line| line.split(|&byte| byte == b' ').nth(1)).map_or(0, opline_scalar::string_to_int)
}

/// The status line and the headers, after any interim responses.
fn read_head(engine: &mut Engine, stream: &Resource) -> PhpResult<Vec<Str>> {
    let mut head: Vec<Str> = Vec::new();
    while let Some(line) = fgets(engine, stream, Some(LONGEST_HEADER))? {
        let is_interim = matches!(status_of(&head), 100 | 102..200);
        match (line.trim_ascii(), head.last_mut()) {
            ([], _) if is_interim => head.clear(),
            ([], _) => break,
            (folded, Some(earlier)) if line[0].is_ascii_whitespace() => *earlier = text![*earlier, " ", folded].into(),
            (line, _) => head.push(line.into()),
        }
        engine.reserve_memory(head.len() * size_of::<Str>())?;
    }
    Ok(head)
}

/// `None` for a scheme other than HTTP's.
fn endpoint(url: &Url) -> Option<Vec<u8>> {
    let transport = [("http", "tcp"), ("https", "tls")].into_iter().find(|(scheme, _)| *scheme == url.scheme())?.1;
    Some(text![transport, "://", url.host_str()?, ":", u32::from(url.port_or_known_default()?)])
}

/// Gathers the headers of every response in `received`.
fn fetch(engine: &mut Engine, url: &[u8], context: &Resource, ignores_errors: bool, received: &mut Array) -> Opened {
    let Some(parsed) = str::from_utf8(url).ok().and_then(|url| Url::parse(url).ok()) else {
        return Ok(Err("operation failed".into()));
    };
    if text_option(engine, context, "proxy").is_some() {
        return Ok(Err("Proxies are not supported".into()));
    }
    let [timeout, most_requests, follows] =
        ["timeout", "max_redirects", "follow_location"].map(|name| option(engine, context, "http", name));
    let timeout = timeout.map(|seconds| engine.to_float(&seconds)).transpose()?;
    let (mut message, most_requests) =
        (Message::new(engine, parsed, context), most_requests.map_or(Ok(MOST_REQUESTS), |most| engine.to_int(&most))?);
    for request in 1.. {
        let Some(endpoint) = endpoint(&message.url) else {
            return Ok(Err(text!["Invalid redirect URL! ", message.url.as_str()]));
        };
        let stream = match client(engine, &endpoint, context, timeout) {
            Ok(stream) => stream,
            Err(error) => return Ok(Err(describe(&error).into())),
        };
        fwrite(engine, &stream, &message.to_bytes(engine, context), None)?;
        let head = read_head(engine, &stream)?;
        let status = status_of(&head);
        let is_chunked = |line: &Str| {
            value_of(line, "transfer-encoding").is_some_and(|coding| coding.eq_ignore_ascii_case(b"chunked"))
        };
        head.iter().filter(|line| !is_chunked(line)).for_each(|line| _ = received.push(line));
        let location = find(&head, "location")
            .filter(|_| matches!(status, 300..=303 | 307 | 308) && follows.as_ref().is_none_or(is_true));
        match location.and_then(|location| message.url.join(str::from_utf8(location).ok()?).ok()) {
            Some(target) if request < most_requests => {
                message.redirect(target, status);
                continue;
            }
            Some(_) if !ignores_errors => break,
            _ if head.is_empty() => return Ok(Err("HTTP request failed!".into())),
            _ if !ignores_errors && !matches!(status, 101 | 200..400) => {
                return Ok(Err(text!["HTTP request failed! ", head[0], "\r\n"]));
            }
            _ => {}
        }
        if head.iter().any(is_chunked) {
            filter::attach(engine, &stream, &"dechunk".into(), None, Side::Read, true)?;
        }
        return Ok(Ok(stream));
    }
    Ok(Err("Redirection limit reached, aborting".into()))
}

impl Wrapper for Http {
    fn label(&self) -> &'static str {
        "http"
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn open(&self, engine: &mut Engine, Request { url, mode, context, .. }: Request<'_>) -> Opened {
        if mode.iter().any(|letter| b"awx+".contains(letter)) {
            return Ok(Err("HTTP wrapper does not support writeable connections".into()));
        }
        let (context, mut received) = (choose_context(engine, context)?, Array::new());
        let ignores_errors = option(engine, &context, "http", "ignore_errors").is_some_and(|value| is_true(&value));
        let opened = fetch(engine, url, &context, ignores_errors, &mut received)?;
        engine.state::<LastResponse>().0 = Some(received.clone()).filter(|received| !received.is_empty());
        if let Some(frame) = engine.user_frame().filter(|_| !received.is_empty()) {
            engine.symbols_of(frame).replace(&"http_response_header".into(), (&received).into());
        }
        let Ok(stream) = opened else { return Ok(opened) };
        with_stream(engine, &stream, |_, stream| {
            (stream.wrapper, stream.uri, stream.mode) = (Some("http"), Some(url.into()), mode.into());
            (stream.position, stream.wrapper_data) = (0, Some(received));
            Ok(())
        })?;
        Ok(Ok(stream))
    }
}

pub(crate) fn get_headers(
    engine: &mut Engine,
    url: &[u8],
    by_name: bool,
    context: Option<&Resource>,
) -> PhpResult<Option<Array>> {
    if super::for_url(engine, url)?.is_none_or(|wrapper| wrapper.label() != Http.label()) {
        return engine.function_warning("This function may only be used against URLs").map(|()| None);
    }
    let (context, mut received, mut named) = (choose_context(engine, context)?, Array::new(), Array::new());
    if let Err(reason) = fetch(engine, url, &context, true, &mut received)? {
        return engine
            .raise_in_function(opline_runtime::Level::WARNING, url, &text!["Failed to open stream: ", reason])
            .map(|()| None);
    }
    for line in received.values().filter_map(Value::as_string) {
        let Some(colon) = memchr::memchr(b':', line).filter(|_| by_name) else {
            named.push(line);
            continue;
        };
        let (cell, value) = (named.entry(&line.slice(0..colon)), Value::from(line[colon + 1..].trim_ascii_start()));
        let earlier = Some(cell.take()).filter(|earlier| !earlier.is_null() && !earlier.is_undefined());
        *cell = match earlier.map(|earlier| earlier.into_array().unwrap_or_else(|only| Array::from_iter([only]))) {
            Some(list) => list.values().chain([&value]).collect::<Array>().into(),
            None => value,
        };
    }
    Ok(Some(named))
}
