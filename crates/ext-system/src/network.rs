//! Addresses and the names of hosts, services and protocols.

use std::net::{IpAddr, Ipv4Addr, ToSocketAddrs};

use nix::net::if_::InterfaceFlags;
use nix::sys::socket::{SockaddrLike, SockaddrStorage};
use opline_ext_file::refuse_null_bytes;
use opline_runtime::{Array, Engine, PhpResult, Value, text};

use crate::{ffi, record};

const LONGEST_HOST_NAME: usize = 255;

fn parse<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

pub(crate) fn ip2long(address: &[u8]) -> Option<u32> {
    parse(address).map(Ipv4Addr::to_bits)
}

pub(crate) fn long2ip(address: i64) -> String {
    Ipv4Addr::from_bits(address as u32).to_string()
}

pub(crate) fn inet_ntop(packed: &[u8]) -> Option<String> {
    let address =
        <[u8; 4]>::try_from(packed).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(packed).map(IpAddr::from));
    Some(match address.ok()? {
        IpAddr::V6(address) if address.to_bits() >> 32 == 0 && address.to_bits() >> 16 != 0 => {
            format!("::{}", long2ip(address.to_bits() as i64))
        }
        address => address.to_string(),
    })
}

pub(crate) fn inet_pton(address: &[u8]) -> Option<Vec<u8>> {
    Some(match parse(address)? {
        IpAddr::V4(address) => address.octets().to_vec(),
        IpAddr::V6(address) => address.octets().to_vec(),
    })
}

pub(crate) fn gethostbyaddr(engine: &mut Engine, text: &[u8]) -> PhpResult<Option<Vec<u8>>> {
    refuse_null_bytes(engine, 1, text)?;
    match parse(text) {
        Some(address) => Ok(Some(dns_lookup::lookup_addr(&address).map_or_else(|_| text.to_vec(), Into::into))),
        None => engine.function_warning("Address is not a valid IPv4 or IPv6 address").map(|()| None),
    }
}

pub(crate) fn gethostbynamel(engine: &mut Engine, host: &[u8]) -> PhpResult<Option<Array>> {
    refuse_null_bytes(engine, 1, host)?;
    if host.len() > LONGEST_HOST_NAME {
        return engine
            .function_warning(text!["Host name cannot be longer than ", LONGEST_HOST_NAME, " characters"])
            .map(|()| None);
    }
    let found = str::from_utf8(host).ok().and_then(|host| (host, 0).to_socket_addrs().ok()).into_iter().flatten();
    let addresses: Array = found.filter(|address| address.is_ipv4()).map(|address| address.ip().to_string()).collect();
    Ok((!addresses.is_empty()).then_some(addresses))
}

pub(crate) fn gethostbyname(engine: &mut Engine, host: &[u8]) -> PhpResult<Value> {
    Ok(gethostbynamel(engine, host)?.and_then(|addresses| addresses.get(0).cloned()).unwrap_or_else(|| host.into()))
}

pub(crate) fn getservbyname(name: &[u8], protocol: &[u8]) -> Option<i64> {
    ffi::service(Ok(name), protocol).map(|(_, port)| port)
}

pub(crate) fn getservbyport(port: i64, protocol: &[u8]) -> Option<Vec<u8>> {
    ffi::service(Err(port as u16), protocol).map(|(name, _)| name)
}

pub(crate) fn getprotobyname(name: &[u8]) -> Option<i64> {
    ffi::protocol(Ok(name)).map(|(_, number)| number)
}

pub(crate) fn getprotobynumber(number: i64) -> Option<Vec<u8>> {
    ffi::protocol(Err(number as i32)).map(|(name, _)| name)
}

fn show(address: Option<SockaddrStorage>) -> Option<String> {
    let address = address?;
    address
        .as_sockaddr_in()
        .map(|address| address.ip().to_string())
        .or_else(|| Some(address.as_sockaddr_in6()?.ip().to_string()))
}

pub(crate) fn net_get_interfaces() -> Option<Array> {
    let mut interfaces = Array::new();
    for found in nix::ifaddrs::getifaddrs().ok()? {
        let mut entry = record([("flags", i64::from(found.flags.bits()).into())]);
        found
            .address
            .and_then(|address| address.family())
            .into_iter()
            .for_each(|family| entry.set_named("family", family as i64));
        for (name, address) in [
            ("address", found.address),
            ("netmask", found.netmask),
            ("broadcast", found.broadcast),
            ("ptp", found.destination),
        ] {
            show(address).into_iter().for_each(|address| entry.set_named(name, address));
        }
        let earlier = interfaces
            .get_named(&found.interface_name)
            .and_then(|known| known.as_array()?.get_named("unicast")?.as_array().cloned());
        let mut unicast = earlier.unwrap_or_default();
        unicast.push(entry);
        interfaces.set_named(
            &found.interface_name,
            record([("unicast", unicast.into()), ("up", found.flags.contains(InterfaceFlags::IFF_UP).into())]),
        );
    }
    Some(interfaces)
}
