//! Socket addresses as PHP writes them.

use std::io;
use std::net::ToSocketAddrs;

use socket2::SockAddr;

/// `host:port` or `[address]:port`
pub(super) fn resolve(text: &[u8]) -> io::Result<Vec<SockAddr>> {
    let text = String::from_utf8_lossy(text);
    let parts = text.strip_prefix('[').map_or_else(|| text.split_once(':'), |rest| rest.split_once("]:"));
    let family = if text.starts_with('[') { "IPv6 " } else { "" };
    let (host, port) = parts.ok_or_else(|| io::Error::other(format!("Failed to parse {family}address \"{text}\"")))?;
    match (host, opline_scalar::string_to_int(port.as_bytes()) as u16).to_socket_addrs() {
        Ok(found) => Ok(found.map(SockAddr::from).collect()),
        Err(error) => {
            let reason = error.to_string();
            let reason = reason.rsplit(": ").next().unwrap_or_default();
            Err(io::Error::new(
                io::ErrorKind::NotFound,
                format!("php_network_getaddresses: getaddrinfo for {host} failed: {reason}"),
            ))
        }
    }
}

pub(super) fn show(address: &SockAddr) -> Vec<u8> {
    match (address.as_socket(), address.as_pathname(), address.as_abstract_namespace()) {
        (Some(address), ..) => address.to_string().into(),
        (_, Some(path), _) => path.as_os_str().as_encoded_bytes().to_vec(),
        (.., Some(name)) => [b"\0", name].concat(),
        _ => Vec::new(),
    }
}
