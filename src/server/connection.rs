//! The task behind one connection: it hosts a session on a socket, from greeting to close.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use tokio::net::TcpStream;

use super::transport::Transport;
use super::{Shared, Shutdown};
use crate::protocol::{Error, Goodbye, Line, Received};
use crate::session::{Departure, EventKind, Host, Player, Request, Session};

/// How long a silent client is given to close its side first.
const LINGER_TIMEOUT: Duration = Duration::from_millis(250);
/// At shutdown a test that drops its server is waiting, so both waits are shorter.
const SHUTDOWN_TIMEOUTS: (Duration, Duration) =
    (Duration::from_millis(500), Duration::from_millis(10));

struct Connection {
    id: u64,
    peer: SocketAddr,
    transport: Transport,
    shared: Arc<Shared>,
}

pub(super) fn spawn(
    id: u64,
    stream: TcpStream,
    peer: SocketAddr,
    shared: Arc<Shared>,
    mut shutdown: Shutdown,
) {
    let (lobby, transport) = (shared.lobby.clone(), Transport::new(stream));
    let mut session = Session::new(id, lobby, Connection { id, peer, transport, shared });
    tokio::spawn(async move {
        let reason = {
            let play = pin!(async {
                let connection = session.host();
                connection.emit(None, EventKind::Connect { peer: connection.peer });
                session.run().await
            });
            tokio::select! {
                biased;
                () = shutdown.requested() => Departure::Shutdown,
                reason = unless_it_panics(play) => reason.unwrap_or(Departure::Fault),
            }
        };
        Box::pin(depart(&mut session, reason)).await;
    });
}

/// The round is saved and the event emitted before the close, so whoever sees that sees both.
async fn depart(session: &mut Session<Connection>, reason: Departure) {
    if reason != Departure::Fault {
        unless_it_panics(pin!(session.leave(reason))).await;
    }
    let (player, connection) = (session.unlist(), session.host());
    let disconnect = async { connection.emit(player.as_ref(), EventKind::Disconnect { reason }) };
    unless_it_panics(pin!(disconnect)).await;
    connection.close(reason).await;
}

fn unless_it_panics<F: Future>(mut future: Pin<&mut F>) -> impl Future<Output = Option<F::Output>> {
    poll_fn(move |context| match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
        Ok(poll) => poll.map(Some),
        Err(_) => Poll::Ready(None),
    })
}

impl Connection {
    async fn close(&mut self, reason: Departure) {
        let transport = &mut self.transport;
        match reason {
            Departure::Lost => return,
            Departure::Stalled => return transport.abort(),
            Departure::Eof | Departure::Quit | Departure::WrongCodes => {}
            Departure::Idle => transport.interject(Line::Goodbye(transport.idle_goodbye())),
            Departure::Shutdown => transport.interject(Line::Goodbye(Goodbye::Shutdown)),
            Departure::Fault => transport.interject(Line::Goodbye(Goodbye::Fault)),
        }
        let (write_timeout, linger_timeout) = match reason {
            Departure::Shutdown => SHUTDOWN_TIMEOUTS,
            _ => (self.shared.limits.write_timeout, LINGER_TIMEOUT),
        };
        match transport.flush(write_timeout).await {
            Err(_) => transport.abort(),
            Ok(()) if reason == Departure::Eof => {}
            Ok(()) => transport.close(linger_timeout).await,
        }
    }
}

impl Host for Connection {
    fn say(&mut self, line: Line<'_>) {
        self.transport.say(line);
    }

    fn emit(&mut self, player: Option<&Player>, event: EventKind) {
        self.shared.observers.emit(self.id, player, event);
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn address(&self) -> String {
        self.peer.ip().to_string()
    }

    fn read(&mut self) -> impl Future<Output = Result<Received, Departure>> {
        self.transport.read_line(&self.shared.limits)
    }

    async fn request<T: Send + 'static>(&mut self, request: Request<T>) -> Result<T, Error> {
        self.shared.store.request(request).await
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.shared.admission.leave(self.peer.ip());
    }
}
