//! Making sockets: clients, servers and pairs.

use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::time::Duration;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, PhpResult, Reference, Resource, Value, is_true, text};
use socket2::{Domain, Protocol, SockAddr, Socket, Type};

use super::{Connection, address, stream_of, timeout_of, with_connection};
use crate::filesystem::{as_path, describe};
use crate::stream::context::option;
use crate::stream::select::wait_for;
use crate::stream::{choose_context, with_stream};
use crate::wrapper::scheme_of;

const ASYNC_CONNECT: i64 = 2;
const BIND: i64 = 4;
const LISTEN: i64 = 8;
const DEFAULT_BACKLOG: i64 = 32;

/// Each scheme, with the type of its streams and of its sockets, and whether its addresses are paths.
const TRANSPORTS: [(&str, &str, Type, bool); 4] = [
    ("tcp", "tcp_socket", Type::STREAM, false),
    ("udp", "udp_socket", Type::DGRAM, false),
    ("unix", "unix_socket", Type::STREAM, true),
    ("udg", "udg_socket", Type::DGRAM, true),
];

/// TCP, encrypted as soon as a client has connected.
const SECURE_TRANSPORTS: [&str; 2] = ["ssl", "tls"];

#[derive(Clone, Copy)]
enum Role {
    Client { timeout: Option<Duration>, waits: bool },
    Server { flags: i64 },
}

fn prepare(engine: &Engine, context: &Resource, target: &SockAddr, kind: Type, role: Role) -> io::Result<Socket> {
    let setting = |name| option(engine, context, "socket", name);
    let is_on = |name| setting(name).is_some_and(|value| is_true(&value));
    let socket = Socket::new(target.domain(), kind, None)?;
    if !target.is_unix() {
        socket.set_broadcast(is_on("so_broadcast"))?;
        socket.set_reuse_port(is_on("so_reuseport"))?;
        (kind == Type::STREAM).then(|| socket.set_tcp_nodelay(is_on("tcp_nodelay"))).transpose()?;
        setting("ipv6_v6only")
            .filter(|_| target.is_ipv6())
            .map(|only| socket.set_only_v6(is_true(&only)))
            .transpose()?;
    }
    match role {
        Role::Server { flags } => {
            socket.set_reuse_address(true)?;
            (flags & BIND != 0).then(|| socket.bind(target)).transpose()?;
            let backlog = setting("backlog").and_then(|backlog| backlog.as_int()).unwrap_or(DEFAULT_BACKLOG);
            (flags & (BIND | LISTEN) == BIND | LISTEN).then(|| socket.listen(backlog as i32)).transpose()?;
        }
        Role::Client { timeout, waits } => {
            let sources = setting("bindto")
                .as_ref()
                .and_then(Value::as_string)
                .map(|source| address::resolve(source))
                .transpose()?;
            sources
                .iter()
                .flatten()
                .find(|source| source.domain() == target.domain())
                .map(|source| socket.bind(source))
                .transpose()?;
            socket.set_nonblocking(true)?;
            match socket.connect(target) {
                Err(error) if error.raw_os_error() != Some(libc::EINPROGRESS) => return Err(error),
                Err(_) if !waits => return Ok(socket),
                Err(_) if !wait_for(socket.as_fd(), libc::POLLOUT, timeout)? => {
                    return Err(io::Error::from_raw_os_error(libc::ETIMEDOUT));
                }
                _ => socket.take_error()?.map_or_else(|| socket.set_nonblocking(false), Err)?,
            }
        }
    }
    Ok(socket)
}

fn establish(engine: &mut Engine, url: &[u8], context: &Resource, role: Role) -> io::Result<Resource> {
    let (scheme, place) =
        scheme_of(url).and_then(|scheme| Some((scheme, url.get(scheme.len() + 3..)?))).unwrap_or((b"tcp", url));
    let is_secure =
        matches!(role, Role::Client { .. }) && SECURE_TRANSPORTS.iter().any(|secure| secure.as_bytes() == scheme);
    let scheme = if is_secure { b"tcp" } else { scheme };
    let Some((_, name, kind, is_path)) = TRANSPORTS.into_iter().find(|transport| transport.0.as_bytes() == scheme)
    else {
        let hint = "did you forget to enable it when you configured PHP?";
        return Err(io::Error::other(format!(
            "Unable to find the socket transport \"{}\" - {hint}",
            scheme.escape_ascii()
        )));
    };
    let targets = if is_path { vec![SockAddr::unix(as_path(place))?] } else { address::resolve(place)? };
    let mut socket = Err(ErrorKind::AddrNotAvailable.into());
    for target in &targets {
        socket = socket.or_else(|_| prepare(engine, context, target, kind, role));
    }
    let mut stream = stream_of(engine, socket?, name);
    (stream.uri, stream.context) = (Some(url.into()), Some(context.clone()));
    is_secure.then(|| super::encrypt(engine, &mut stream)).transpose()?;
    Ok(stream.into_resource(engine))
}

/// For a wrapper. The time limit is also that of each read.
pub(crate) fn client(
    engine: &mut Engine,
    url: &[u8],
    context: &Resource,
    seconds: Option<f64>,
) -> io::Result<Resource> {
    engine.flush_output();
    let stream = establish(engine, url, context, Role::Client { timeout: timeout_of(engine, seconds), waits: true })?;
    let limit =
        seconds.map(|seconds| crate::stream::control::stream_set_timeout(engine, &stream, 0, (seconds * 1e6) as i64));
    limit.transpose().map_err(|_| ErrorKind::InvalidInput)?;
    Ok(stream)
}

/// `shown` is how a warning names the address.
fn open(
    engine: &mut Engine,
    [url, shown]: [&[u8]; 2],
    context: Option<&Resource>,
    role: Role,
    errors: [Option<&Reference>; 2],
) -> PhpResult<OrFalse<Resource>> {
    let context = choose_context(engine, context)?;
    engine.flush_output();
    let opened = establish(engine, url, &context, role);
    let (code, reason) = opened
        .as_ref()
        .map_or_else(|error| (error.raw_os_error().unwrap_or(0), describe(error)), |_| Default::default());
    if let Err(error) = &opened {
        if code == 0 && error.kind() == ErrorKind::NotFound {
            engine.function_warning(&reason)?;
        }
        engine.function_warning(text!["Unable to connect to ", shown, " (", reason, ")"])?;
    }
    for (target, value) in errors.into_iter().zip([Value::from(i64::from(code)), reason.into()]) {
        target.map(|target| engine.assign_reference(target, value)).transpose()?;
    }
    Ok(OrFalse(opened.ok()))
}

pub(crate) fn stream_socket_client(
    engine: &mut Engine,
    url: &[u8],
    code: Option<&Reference>,
    message: Option<&Reference>,
    timeout: Option<f64>,
    flags: i64,
    context: Option<&Resource>,
) -> PhpResult<OrFalse<Resource>> {
    let role = Role::Client { timeout: timeout_of(engine, timeout), waits: flags & ASYNC_CONNECT == 0 };
    open(engine, [url, url], context, role, [code, message])
}

pub(crate) fn stream_socket_server(
    engine: &mut Engine,
    url: &[u8],
    code: Option<&Reference>,
    message: Option<&Reference>,
    flags: i64,
    context: Option<&Resource>,
) -> PhpResult<OrFalse<Resource>> {
    open(engine, [url, url], context, Role::Server { flags }, [code, message])
}

pub(crate) fn fsockopen(
    engine: &mut Engine,
    host: &[u8],
    port: i64,
    code: Option<&Reference>,
    message: Option<&Reference>,
    timeout: Option<f64>,
) -> PhpResult<OrFalse<Resource>> {
    let (shown, role) = (text![host, ":", port], Role::Client { timeout: timeout_of(engine, timeout), waits: true });
    open(engine, [if port > 0 { &shown } else { host }, &shown], None, role, [code, message])
}

pub(crate) fn stream_socket_accept(
    engine: &mut Engine,
    server: &Resource,
    timeout: Option<f64>,
    peer: Option<&Reference>,
) -> PhpResult<OrFalse<Resource>> {
    let timeout = timeout_of(engine, timeout);
    let accepted = with_connection(engine, server, |Connection { socket, kind, .. }| {
        match wait_for(socket.as_fd(), libc::POLLIN, timeout)? {
            true => Ok((socket.accept()?, *kind)),
            false => Err(io::Error::from_raw_os_error(libc::ETIMEDOUT)),
        }
    })?;
    match accepted.unwrap_or_else(|| Err(io::Error::other("Unknown error"))) {
        Ok(((socket, from), kind)) => {
            peer.map(|peer| engine.assign_reference(peer, address::show(&from))).transpose()?;
            let mut stream = stream_of(engine, socket, kind);
            stream.context = with_stream(engine, server, |_, server| Ok(server.context.clone()))?;
            Ok(OrFalse(Some(stream.into_resource(engine))))
        }
        Err(error) => engine.function_warning(text!["Accept failed: ", describe(&error)]).map(|()| OrFalse(None)),
    }
}

pub(crate) fn stream_socket_pair(
    engine: &mut Engine,
    domain: i64,
    kind: i64,
    protocol: i64,
) -> PhpResult<Option<Array>> {
    match Socket::pair(Domain::from(domain as i32), Type::from(kind as i32), Some(Protocol::from(protocol as i32))) {
        Ok(pair) => Ok(Some(
            <[Socket; 2]>::from(pair)
                .into_iter()
                .map(|end| stream_of(engine, end, "generic_socket").into_resource(engine))
                .collect(),
        )),
        Err(error) => {
            let complaint =
                text!["Failed to create sockets: [", error.raw_os_error().unwrap_or(0), "]: ", describe(&error)];
            engine.function_warning(complaint).map(|()| None)
        }
    }
}

pub(crate) fn stream_get_transports() -> Array {
    TRANSPORTS.into_iter().map(|transport| transport.0).chain(SECURE_TRANSPORTS).collect()
}
