//! The host that other computers should use to reach this one.
//!
//! A server often listens on a wildcard address such as `0.0.0.0`, to which nobody can connect.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

/// `advertised` is the value of `--advertise`, which wins if it was given.
pub(crate) fn host(listening: IpAddr, advertised: Option<&str>) -> String {
    match advertised {
        Some(host) => host.to_owned(),
        None => reachable(listening).to_string(),
    }
}

/// The address of the first page of a web server.
pub(crate) fn url(listening: SocketAddr, advertised: Option<&str>) -> String {
    let host = host(listening.ip(), advertised);
    let port = listening.port();
    if host.parse::<Ipv6Addr>().is_ok() {
        format!("http://[{host}]:{port}/")
    } else {
        format!("http://{host}:{port}/")
    }
}

/// Replaces a wildcard by an address of this computer that others can use, IPv4 if it has one.
fn reachable(listening: IpAddr) -> IpAddr {
    if !listening.is_unspecified() {
        return listening;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .iter()
        .filter(|net| net.is_oper_up() && !net.is_loopback() && !net.is_link_local())
        .map(if_addrs::Interface::ip)
        .min_by_key(IpAddr::is_ipv6)
        .unwrap_or(Ipv4Addr::LOCALHOST.into())
}
