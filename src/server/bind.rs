//! Opens the ports that the server listens on.
//!
//! Tokio's own `TcpListener::bind` would be enough for a small server. This uses socket2, because a
//! few options have to be set between making a socket and listening on it.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use socket2::{Domain, Socket, TcpKeepalive, Type};

use super::error::StartError;

/// A whole class connects in the same second. Tokio's own `bind` has room for only 128 to wait.
const BACKLOG: i32 = 4096;
/// Probes keep a home router from forgetting a player who is thinking.
const KEEPALIVE: Duration = Duration::from_secs(60);
/// Without this limit, Linux takes megabytes for a client, and then no more until a third of them
/// have been read. A client that reads slowly would then seem to have stopped reading.
#[cfg(target_os = "linux")]
const MAX_UNSENT_BYTES: u32 = 64 * 1024;

/// Listens on each address, and returns each listener with its real address.
///
/// These are the standard library's listeners, which need no runtime. So a port that is taken is
/// reported before any thread has been started.
pub(crate) fn bind_all(
    addresses: &[SocketAddr],
) -> Result<Vec<(TcpListener, SocketAddr)>, StartError> {
    let mut listeners = Vec::new();
    for &address in addresses {
        // `[::]` takes IPv4 clients too, unless they have a listener of their own on that port.
        let only_ipv6 = addresses
            .iter()
            .any(|other| other.is_ipv4() && other.port() == address.port());
        let bound = bind(address, only_ipv6);
        listeners.push(bound.map_err(|cause| StartError::Listen { address, cause })?);
    }
    Ok(listeners)
}

fn bind(address: SocketAddr, only_ipv6: bool) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(only_ipv6)?;
    }
    // This lets a server restart at once. On Windows it would let two servers share the port.
    socket.set_reuse_address(cfg!(unix))?;

    // Each accepted socket inherits these options, which saves a system call for each.
    socket.set_tcp_nodelay(true)?;
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))?;
    // Telnet sends one byte of some commands as urgent data, which would otherwise be skipped.
    socket.set_out_of_band_inline(true)?;
    #[cfg(target_os = "linux")]
    socket.set_tcp_notsent_lowat(MAX_UNSENT_BYTES)?;

    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    let listener = TcpListener::from(socket);
    let real_address = listener.local_addr()?;
    Ok((listener, real_address))
}

#[test]
#[cfg(target_os = "linux")]
fn an_accepted_socket_has_the_listeners_options() {
    let (listener, address) = bind(([127, 0, 0, 1], 0).into(), false).unwrap();
    listener.set_nonblocking(false).unwrap();
    let _client = std::net::TcpStream::connect(address).unwrap();
    let accepted = Socket::from(listener.accept().unwrap().0);
    assert_eq!(accepted.tcp_notsent_lowat().unwrap(), MAX_UNSENT_BYTES);
    assert!(accepted.tcp_nodelay().unwrap() && accepted.keepalive().unwrap());
}
