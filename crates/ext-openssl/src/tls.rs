//! The client's side of TLS.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use opline_ext_file::plugin::{Device, Failure, Outcome, Tuning, context_option, usual_facts};
use opline_runtime::{Array, Engine, PhpResult, Resource, is_true};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

/// Applies the checks that the `verify_peer` and `verify_peer_name` options leave on.
#[derive(Debug)]
struct Verifier {
    chain: Option<Arc<WebPkiServerVerifier>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        others: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let verdict = match &self.chain {
            Some(chain) => chain.verify_server_cert(leaf, others, name, ocsp, now).map(drop),
            None if self.checks_name => rustls::client::verify_server_name(&leaf.try_into()?, name),
            None => Ok(()),
        };
        match verdict {
            // The name is checked last, so the chain has passed.
            Err(Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) if !self.checks_name => Ok(()),
            verdict => verdict,
        }
        .map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, leaf, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, leaf, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// The authorities that the context or the settings name, or else the system's.
fn authorities(engine: &Engine, context: &Resource) -> RootCertStore {
    let [file, folder] = ["cafile", "capath"].map(|name| {
        let chosen = context_option(engine, context, "ssl", name).and_then(|path| path.into_string().ok());
        chosen.or_else(|| engine.changed_setting(&format!("openssl.{name}")))
    });
    let found = match [&file, &folder].map(|path| path.as_ref().map(|path| Path::new(OsStr::from_bytes(path)))) {
        [None, None] => rustls_native_certs::load_native_certs(),
        [file, folder] => rustls_native_certs::load_certs_from_paths(file, folder),
    };
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(found.certs);
    store
}

#[allow(deprecated, reason = "the other provider needs more than a C compiler on some systems")]
pub(crate) fn connect(
    engine: &Engine,
    mut socket: TcpStream,
    host: &str,
    context: &Resource,
) -> io::Result<Box<dyn Device>> {
    let (provider, option) = (Arc::new(ring::default_provider()), |name| context_option(engine, context, "ssl", name));
    let [checks_chain, checks_name] =
        ["verify_peer", "verify_peer_name"].map(|name| option(name).is_none_or(|value| is_true(&value)));
    let chain = checks_chain.then(|| {
        WebPkiServerVerifier::builder_with_provider(authorities(engine, context).into(), provider.clone()).build()
    });
    let verifier = Verifier {
        chain: chain.transpose().map_err(io::Error::other)?,
        checks_name,
        algorithms: provider.signature_verification_algorithms,
    };
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?;
    let config = config.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth();
    let name = option("peer_name")
        .and_then(|name| name.into_string().ok())
        .map_or(host.into(), |name| String::from_utf8_lossy(&name).into_owned());
    let mut session = ClientConnection::new(config.into(), ServerName::try_from(name).map_err(io::Error::other)?)
        .map_err(io::Error::other)?;
    session.complete_io(&mut socket)?;
    Ok(Box::new(Encrypted { session, socket, blocks: true, has_timed_out: false }))
}

struct Encrypted {
    session: ClientConnection,
    socket: TcpStream,
    blocks: bool,
    has_timed_out: bool,
}

impl Encrypted {
    /// Sends all that waits, even in non-blocking mode, because the program cannot tell that something does.
    fn send(&mut self) -> io::Result<()> {
        self.socket.set_nonblocking(false)?;
        while self.session.wants_write() {
            self.session.write_tls(&mut self.socket)?;
        }
        self.socket.set_nonblocking(!self.blocks)
    }
}

impl Device for Encrypted {
    fn kind(&self) -> &'static str {
        "tcp_socket/ssl"
    }

    /// Gives all that has been decrypted, so that nothing waits where `stream_select` cannot see it.
    fn read(
        &mut self,
        engine: &mut Engine,
        buffer: &mut Vec<u8>,
        _size: usize,
        has_ended: &mut bool,
    ) -> Outcome<usize> {
        engine.flush_output();
        let start = buffer.len();
        loop {
            *has_ended = self
                .session
                .reader()
                .read_to_end(buffer)
                .map_or_else(|error| error.kind() != ErrorKind::WouldBlock, |_| true);
            if *has_ended || buffer.len() > start {
                return Ok(buffer.len() - start);
            }
            match self
                .session
                .read_tls(&mut self.socket)
                .and_then(|_| self.session.process_new_packets().map_err(io::Error::other))
            {
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.has_timed_out = self.blocks;
                    return if self.blocks { Err(Failure::Refused) } else { Ok(0) };
                }
                Err(error) => {
                    *has_ended = error.kind() != ErrorKind::Interrupted;
                    return Err(error.into());
                }
            }
        }
    }

    fn write(&mut self, _engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        let count = self.session.writer().write(bytes)?;
        Ok(self.send().map(|()| count)?)
    }

    fn tune(&mut self, _engine: &mut Engine, tuning: Tuning) -> Outcome<()> {
        match tuning {
            Tuning::Blocking(blocks) => self.blocks = self.socket.set_nonblocking(!blocks).map(|()| blocks)?,
            Tuning::Timeout { seconds, microseconds } => {
                let limit = Duration::try_from_secs_f64(seconds as f64 + microseconds as f64 / 1e6).ok();
                self.socket.set_read_timeout(limit.map(|limit| limit.max(Duration::from_micros(1))))?;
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

    fn close(&mut self, _engine: &mut Engine) -> PhpResult<i64> {
        self.session.send_close_notify();
        Ok(self.send().map_or(-1, |()| 0))
    }
}
