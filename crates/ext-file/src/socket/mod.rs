//! Sockets as streams.

mod address;
pub(crate) mod connect;

use std::any::Any;
use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use libc::{MSG_DONTWAIT, MSG_OOB, MSG_PEEK, POLLIN, POLLOUT, POLLPRI};
use opline_runtime::{Array, Engine, PhpResult, Reference, Resource, Str, text};
use rustix::net::RecvFlags;
use socket2::{SockAddr, Socket};

use crate::filesystem::{describe, report};
use crate::stream::device::{Tuning, usual_facts};
use crate::stream::select::wait_for;
use crate::stream::{Device, Failure, Outcome, Stream, with_stream};

const OUT_OF_BAND: i64 = 1;
const PEEK: i64 = 2;
const LONGEST_DATAGRAM: usize = 1 << 20;

struct Connection {
    socket: Socket,
    kind: &'static str,
    blocks: bool,
    timeout: Option<Duration>,
    has_timed_out: bool,
}

/// A negative time is no limit.
fn timeout_of(engine: &Engine, seconds: Option<f64>) -> Option<Duration> {
    let default = || opline_scalar::string_to_int(&engine.setting("default_socket_timeout").unwrap_or_default()) as f64;
    Duration::try_from_secs_f64(seconds.unwrap_or_else(default)).ok()
}

pub(crate) fn stream_of(engine: &Engine, socket: Socket, kind: &'static str) -> Stream {
    Stream::new(
        Box::new(Connection { socket, kind, blocks: true, timeout: timeout_of(engine, None), has_timed_out: false }),
        b"r+",
    )
}

impl Connection {
    fn receive(&self, size: usize, flags: i32) -> io::Result<(Vec<u8>, Option<rustix::net::SocketAddrAny>)> {
        let mut bytes = vec![0; size];
        let (count, _, sender) =
            rustix::net::recvfrom(&self.socket, &mut bytes[..], RecvFlags::from_bits_retain(flags as _))?;
        bytes.truncate(count);
        Ok((bytes, sender))
    }

    /// Tells whether the socket became ready in time.
    fn wait(&mut self, engine: &mut Engine, events: i16) -> io::Result<bool> {
        engine.flush_output();
        self.has_timed_out = loop {
            match wait_for(self.socket.as_fd(), events, self.timeout) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                is_ready => break !is_ready?,
            }
        };
        Ok(!self.has_timed_out)
    }
}

impl Device for Connection {
    fn kind(&self) -> &'static str {
        self.kind
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize, has_ended: &mut bool) -> Outcome<usize> {
        if self.blocks && !self.wait(engine, POLLIN | POLLPRI)? {
            return Err(Failure::Refused);
        }
        match self.receive(size, MSG_DONTWAIT) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
            received => {
                *has_ended = !received.as_ref().is_ok_and(|(bytes, _)| !bytes.is_empty());
                let (bytes, _) = received.map_err(|_| Failure::Refused)?;
                buffer.extend_from_slice(&bytes);
                Ok(bytes.len())
            }
        }
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        loop {
            match self.socket.send_with_flags(bytes, MSG_DONTWAIT) {
                Err(error) if error.kind() == ErrorKind::WouldBlock && self.blocks && self.wait(engine, POLLOUT)? => {}
                sent => return Ok(sent?),
            }
        }
    }

    fn write_verb(&self) -> &'static str {
        "Send"
    }

    fn is_finished(&mut self, _engine: &mut Engine) -> PhpResult<bool> {
        let peeked = self.receive(1, MSG_PEEK | MSG_DONTWAIT);
        Ok(peeked.map_or_else(
            |error| !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::NotConnected),
            |(bytes, _)| bytes.is_empty(),
        ))
    }

    fn is_seekable(&self) -> bool {
        false
    }

    fn lock(&mut self, _engine: &mut Engine, _operation: i64) -> Outcome<()> {
        Err(Failure::Unsupported)
    }

    fn tune(&mut self, _engine: &mut Engine, tuning: Tuning) -> Outcome<()> {
        match tuning {
            Tuning::Blocking(blocks) => self.blocks = self.socket.set_nonblocking(!blocks).map(|()| blocks)?,
            Tuning::Timeout { seconds, microseconds } => {
                self.timeout = Duration::try_from_secs_f64(seconds as f64 + microseconds as f64 / 1e6).ok();
                self.has_timed_out = false;
            }
            _ => return Err(Failure::Unsupported),
        }
        Ok(())
    }

    fn describe(&mut self, _engine: &mut Engine, has_ended: bool) -> PhpResult<Array> {
        Ok(usual_facts(self.has_timed_out, self.blocks, has_ended))
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.socket.as_fd())
    }
}

/// `None` for a stream that is not a socket.
fn with_connection<T>(
    engine: &mut Engine,
    stream: &Resource,
    action: impl FnOnce(&Connection) -> T,
) -> PhpResult<Option<T>> {
    engine.flush_output();
    with_stream(engine, stream, |_, stream| Ok((&*stream.device as &dyn Any).downcast_ref().map(action)))
}

pub(crate) fn stream_socket_get_name(
    engine: &mut Engine,
    stream: &Resource,
    is_remote: bool,
) -> PhpResult<Option<Vec<u8>>> {
    let found = with_connection(
        engine,
        stream,
        |Connection { socket, .. }| if is_remote { socket.peer_addr() } else { socket.local_addr() },
    )?;
    Ok(found.and_then(Result::ok).map(|found| address::show(&found)).filter(|name| !name.is_empty()))
}

pub(crate) fn stream_socket_recvfrom(
    engine: &mut Engine,
    stream: &Resource,
    length: i64,
    flags: i64,
    sender: Option<&Reference>,
) -> PhpResult<Option<Str>> {
    sender.map(|sender| engine.assign_reference(sender, ())).transpose()?;
    if length <= 0 {
        return Err(engine.argument_value_error(2, "must be greater than 0"));
    }
    let flags = if flags & OUT_OF_BAND != 0 { MSG_OOB } else { 0 } | if flags & PEEK != 0 { MSG_PEEK } else { 0 };
    let received =
        with_connection(engine, stream, |connection| connection.receive(LONGEST_DATAGRAM.min(length as usize), flags))?;
    let Some(Ok((bytes, from))) = received else { return Ok(None) };
    let from = from.and_then(|from| std::net::SocketAddr::try_from(from).ok()).map(|from| address::show(&from.into()));
    sender.map(|sender| engine.assign_reference(sender, from.unwrap_or_default())).transpose()?;
    Ok(Some(bytes.into()))
}

pub(crate) fn stream_socket_sendto(
    engine: &mut Engine,
    stream: &Resource,
    data: &[u8],
    flags: i64,
    target: &[u8],
) -> PhpResult<Option<i64>> {
    let parsed: Option<SockAddr> =
        (!target.is_empty()).then(|| address::resolve(target).ok()?.into_iter().next()).flatten();
    if parsed.is_none() && !target.is_empty() {
        return engine
            .function_warning(text!["Failed to parse `", target, "' into a valid network address"])
            .map(|()| None);
    }
    let flags = if flags & OUT_OF_BAND != 0 { MSG_OOB } else { 0 };
    let sent = with_connection(engine, stream, |Connection { socket, .. }| match &parsed {
        Some(target) => socket.send_to_with_flags(data, target, flags),
        None => socket.send_with_flags(data, flags),
    })?;
    let sent = sent
        .map(|sent| report(engine, b"", sent.map_err(|error| io::Error::other(describe(&error) + "\n"))))
        .transpose()?;
    Ok(Some(sent.flatten().map_or(-1, |count| count as i64)))
}

pub(crate) fn stream_socket_shutdown(engine: &mut Engine, stream: &Resource, mode: i64) -> PhpResult<bool> {
    let Some(&how) = [Shutdown::Read, Shutdown::Write, Shutdown::Both].get(mode as usize) else {
        return Err(
            engine.argument_value_error(2, "must be one of STREAM_SHUT_RD, STREAM_SHUT_WR, or STREAM_SHUT_RDWR")
        );
    };
    Ok(with_connection(engine, stream, |connection| connection.socket.shutdown(how).is_ok())? == Some(true))
}

/// Makes a connected TCP stream a TLS client.
fn encrypt(engine: &Engine, stream: &mut Stream) -> io::Result<()> {
    let encrypt = crate::plugin::all(engine).find_map(|plugin| plugin.encrypt);
    let connection =
        (&*stream.device as &dyn Any).downcast_ref::<Connection>().filter(|connection| connection.kind == "tcp_socket");
    let (Some(encrypt), Some(connection), Some(url), Some(context)) =
        (encrypt, connection, &stream.uri, &stream.context)
    else {
        return Err(io::Error::other("This stream does not support SSL/crypto"));
    };
    let (socket, url) = (connection.socket.try_clone()?, String::from_utf8_lossy(url));
    let host = url.split("://").last().and_then(|place| place.rsplit_once(':')).unwrap_or_default().0;
    socket.set_nonblocking(false)?;
    socket.set_read_timeout(connection.timeout.filter(|timeout| !timeout.is_zero()))?;
    stream.device = encrypt(engine, socket.into(), host.trim_matches(['[', ']']), context)?;
    Ok(())
}

/// Only a client can turn encryption on, and nothing can turn it off.
pub(crate) fn stream_socket_enable_crypto(
    engine: &mut Engine,
    stream: &Resource,
    enable: bool,
    method: Option<i64>,
    _session: Option<&Resource>,
) -> PhpResult<bool> {
    let result =
        with_stream(engine, stream, |engine, stream| match enable && method.is_none_or(|method| method & 1 != 0) {
            true => Ok(encrypt(engine, stream)),
            false => Ok(Err(io::Error::other("Only starting TLS as a client is supported"))),
        })?;
    Ok(report(engine, b"", result)?.is_some())
}
