//! Binds a port, accepts clients, and gives each a task or the reason why not.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};

use super::connection::Connection;
use super::transport::Transport;
use super::{Shared, Shutdown, StartError};
use crate::protocol::{Goodbye, Line};
use crate::session::{EventKind, Refusal};

/// A whole class connects in the same second. The kernel may cap this.
const BACKLOG: i32 = 4096;
/// Probes keep a home router from forgetting a player who is thinking.
const KEEPALIVE: Duration = Duration::from_secs(60);
/// The pause after a failed accept, which without one would fail again at once.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// How long a refused client that is silent is given to close its side first.
const REFUSAL_TIMEOUT: Duration = Duration::from_millis(50);

type Bound = (std::net::TcpListener, SocketAddr);

/// Each listener with its real address.
pub(crate) fn bind_all(addresses: &[SocketAddr]) -> Result<Vec<Bound>, StartError> {
    let bind_one = |&address: &SocketAddr| {
        // `[::]` takes IPv4 clients too, unless they have a listener of their own on that port.
        let has_own = |other: &SocketAddr| other.is_ipv4() && other.port() == address.port();
        bind(address, !addresses.iter().any(has_own))
            .map_err(|cause| StartError::Listen { address, cause })
    };
    addresses.iter().map(bind_one).collect()
}

fn bind(address: SocketAddr, dual_stack: bool) -> io::Result<Bound> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(!dual_stack)?;
    }
    // On Windows this option would let two servers share the port.
    socket.set_reuse_address(cfg!(unix))?;
    // Accepted sockets inherit the next three, which saves system calls on each.
    socket.set_tcp_nodelay(true)?;
    // Telnet's "synch" sends one byte of a command as urgent data.
    socket.set_out_of_band_inline(true)?;
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    let listener = std::net::TcpListener::from(socket);
    listener.local_addr().map(|address| (listener, address))
}

pub(super) async fn accept(listener: TcpListener, shared: Arc<Shared>, mut shutdown: Shutdown) {
    loop {
        let accepted = tokio::select! {
            biased;
            () = shutdown.requested() => return,
            accepted = listener.accept() => accepted,
        };
        let (stream, mut peer) = match accepted {
            Ok(client) => client,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                tracing::warn!(target: "guessd", event = "accept-failed", error = error.to_string());
                tokio::time::sleep(ACCEPT_RETRY).await;
                continue;
            }
        };
        peer.set_ip(peer.ip().to_canonical());
        let id = shared.sessions.fetch_add(1, Ordering::Relaxed) + 1;
        match shared.admission.enter(peer.ip()) {
            Ok(place) => {
                Connection::spawn(id, stream, peer, place, shared.clone(), shutdown.clone())
            }
            Err(reason) => {
                let _ = shared
                    .observers
                    .emit(id, None, EventKind::Refused { peer, reason });
                refuse(stream, reason, &shared);
            }
        }
    }
}

/// Never waits, or a client that keeps coming back would hold up the accepting of all others.
fn refuse(stream: TcpStream, reason: Refusal, shared: &Shared) {
    let mut line = Vec::new();
    let goodbye = if reason == Refusal::MaxConnections {
        Goodbye::Full
    } else {
        Goodbye::AddressFull
    };
    Line::Goodbye(goodbye).write(&mut line, "\r\n");
    // A new socket has room for one line, though Tokio does not know that yet.
    let _ = SockRef::from(&stream).send(&line);
    let mut transport = Transport::new(stream);
    match shared.admission.linger() {
        Some(place) => drop(tokio::spawn(async move {
            transport.linger(REFUSAL_TIMEOUT).await;
            drop(place);
        })),
        None => transport.discard_input(),
    }
}
