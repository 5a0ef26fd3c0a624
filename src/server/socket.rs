//! The details of TCP: how a port is opened, and how a socket is closed.
//!
//! To close well is harder than it looks. If a socket is closed while input is still unread, the
//! kernel sends a reset, and a reset can destroy the last lines before the client has read them.
//! So the server ends its output first, and reads on for a moment. That is called lingering.

use std::io;
use std::mem::MaybeUninit;
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::admission::Place;
use super::error::StartError;

/// A whole class connects in the same second. Tokio's own `bind` has room for only 128 to wait.
const BACKLOG: i32 = 4096;
/// Probes keep a home router from forgetting a player who is thinking.
const KEEPALIVE: Duration = Duration::from_secs(60);
/// Even a client that goes on sending is given only this long to notice the close.
const LONGEST_LINGER: Duration = Duration::from_secs(1);
const DISCARD_BYTES: usize = 16 * 1024;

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

    // Each accepted socket inherits these three options, which saves three system calls on it.
    socket.set_tcp_nodelay(true)?;
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))?;
    // Telnet sends one byte of some commands as urgent data, which would otherwise be skipped.
    socket.set_out_of_band_inline(true)?;

    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    let listener = TcpListener::from(socket);
    let real_address = listener.local_addr()?;
    Ok((listener, real_address))
}

/// Ends the output, and reads on until the client closes or has been silent for `silence`.
///
/// That holds a descriptor, so it needs a `place`. Without one, this does what it can at once.
pub(super) async fn close_gently(stream: &mut TcpStream, silence: Duration, place: Option<Place>) {
    if place.is_none() {
        discard_input(stream);
        return;
    }
    let linger = async {
        stream.shutdown().await?;
        let mut discarded = Vec::with_capacity(DISCARD_BYTES);
        while timeout(silence, stream.read_buf(&mut discarded)).await?? > 0 {
            discarded.clear();
        }
        io::Result::Ok(())
    };
    // Whether it ends in a close, a timeout or an error, there is nothing more to do.
    let _ = timeout(LONGEST_LINGER, linger).await;
}

/// Throws away the input that has already come, and does not wait for more.
pub(super) fn discard_input(stream: &TcpStream) {
    let _ = SockRef::from(stream).recv(&mut [MaybeUninit::uninit(); DISCARD_BYTES]);
}

/// Sends a short line on a new socket. There is always room for it, but Tokio would not try to
/// write until the kernel had told it so.
pub(super) fn send_at_once(stream: &TcpStream, line: &[u8]) {
    let _ = SockRef::from(stream).send(line);
}

/// Makes the close a reset, so that the kernel drops the replies that the client has not read.
pub(super) fn reset_on_close(stream: &TcpStream) {
    let _ = SockRef::from(stream).set_linger(Some(Duration::ZERO));
}
