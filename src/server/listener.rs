//! Accepts clients, and spawns a task for each.
//!
//! The accept loop never waits for a client, or one slow client would keep out all the others. Each
//! task is spawned on a `TaskTracker`, so that a stopping server can wait for them all, and gets a
//! `CancellationToken` that tells it when to stop.

use std::fmt::Debug;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use super::admission::{Admission, Permit};
use super::codec::LineCodec;
use super::connection::{Connection, HowToClose};
use super::shared::Shared;
use super::socket::{self, OverTcp, Socket};
use crate::protocol::{Goodbye, Line};
use crate::session::{Event, EventKind, Refusal, Session};

/// An accept that failed would fail again at once, so there is a pause before the next try.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// After its last line, a silent client is given this long to close first. `socket.rs` says why.
const LINGER: Duration = Duration::from_millis(250);
/// The same for a client that was refused, of which there may be very many.
const REFUSAL_LINGER: Duration = Duration::from_millis(50);
/// The same at shutdown, when a test that has dropped its server is waiting.
const SHUTDOWN_LINGER: Duration = Duration::from_millis(10);

/// A server has one of these, however many addresses it listens on.
pub(crate) struct Listener {
    shared: Arc<Shared>,
    admission: Arc<Admission>,
    last_session_id: AtomicU64,
    tasks: TaskTracker,
    shutdown: CancellationToken,
}

/// Another way in, such as the port for browsers. It hands each client to [`Listener::admit`].
pub(crate) trait Entrance: Debug + Send + Sync {
    /// Accepts clients until the future is dropped.
    fn accept(self: Box<Self>, listener: Arc<Listener>) -> BoxFuture<'static, ()>;
}

impl Listener {
    pub(super) fn new(
        shared: Arc<Shared>,
        tasks: TaskTracker,
        shutdown: CancellationToken,
    ) -> Self {
        Self {
            admission: Admission::new(shared.limits),
            shared,
            last_session_id: AtomicU64::new(0),
            tasks,
            shutdown,
        }
    }

    /// Accepts clients on one address, until the future is dropped at shutdown.
    pub(super) async fn accept(&self, port: TcpListener) {
        loop {
            match port.accept().await {
                Ok((stream, peer)) => self.admit(Socket(stream), peer),
                // That client gave up while it was waiting to be accepted.
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                // The usual cause is that descriptors have run out, which passes as clients leave.
                Err(error) => {
                    let error = error.to_string();
                    tracing::warn!(target: "guessd", event = "accept-failed", error);
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            }
        }
    }

    /// A flood that comes in by another port calls this, to queue with all the others.
    #[cfg(feature = "cli")]
    pub(crate) async fn let_others_go_first(&self) {
        self.shared.throttle.let_others_go_first().await;
    }

    /// Gives a client a task and a session, or refuses it if the server is full.
    pub(crate) fn admit(&self, socket: impl OverTcp, mut peer: SocketAddr) {
        // On an IPv6 socket, an IPv4 client has an address such as `::ffff:10.0.0.1`.
        peer.set_ip(peer.ip().to_canonical());
        let id = self.last_session_id.fetch_add(1, Ordering::Relaxed) + 1;
        match self.admission.permit_to_play(peer.ip()) {
            Ok(permit) => self.spawn_connection(id, socket, peer, permit),
            Err(reason) => self.refuse(id, socket, peer, reason),
        }
    }

    fn spawn_connection(&self, id: u64, socket: impl OverTcp, peer: SocketAddr, permit: Permit) {
        let session = Session::new(id, Some(peer), self.shared.lobby.clone());
        let codec = LineCodec::for_network();
        let mut connection = Connection::new(socket, codec, session, self.shared.clone());
        let admission = self.admission.clone();
        // Each look at a token takes its lock. With a child token each, connections share no lock.
        let shutdown = self.shutdown.child_token();

        let task = async move {
            let how = connection.serve(&shutdown).await;
            // The permit is released before the socket is closed, because a client that has seen
            // the close may connect again at once.
            drop(permit);
            let linger = if shutdown.is_cancelled() {
                SHUTDOWN_LINGER
            } else {
                LINGER
            };
            close_socket(connection.stream(), how, linger, &admission).await;
        };
        // Whatever is logged while the task runs is inside this span, and so names its session.
        let span = tracing::info_span!(target: "guessd", "connection", session = id);
        self.tasks.spawn(task.instrument(span));
    }

    fn refuse(&self, id: u64, mut socket: impl OverTcp, peer: SocketAddr, reason: Refusal) {
        let event = Event {
            session: id,
            player: None,
            kind: EventKind::Refused { peer, reason },
            detail: None,
        };
        // An observer's panic has been noted, and there is no session for it to end.
        let _ = self.shared.observers.report(&[event]);

        let goodbye = match reason {
            Refusal::MaxConnections => Goodbye::Full,
            Refusal::MaxPerAddress => Goodbye::AddressFull,
        };
        let mut line = Vec::new();
        Line::Goodbye(goodbye).write(&mut line);
        socket.send_at_once(&line);

        // A socket that lingers is still an open file. If none can be spared, this one closes now.
        let Some(permit) = self.admission.permit_to_linger() else {
            socket.discard_input();
            return;
        };
        self.tasks.spawn(async move {
            socket::linger(&mut socket, REFUSAL_LINGER).await;
            drop(permit);
        });
    }
}

async fn close_socket(
    socket: &mut impl OverTcp,
    how: HowToClose,
    linger: Duration,
    admission: &Arc<Admission>,
) {
    match how {
        // A socket that lingers is still an open file, and only so many of those can be spared.
        HowToClose::Gently => match admission.permit_to_linger() {
            Some(_permit) => socket::linger(socket, linger).await,
            None => socket.discard_input(),
        },
        HowToClose::Reset => socket.reset_on_close(),
        // The socket closes when it is dropped.
        HowToClose::Finished | HowToClose::Broken(_) => {}
    }
}

#[tokio::test(start_paused = true)]
async fn accepting_never_waits_for_those_who_were_refused() {
    const CLIENTS: usize = 100;
    let (socket, address) = super::bind::bind_all(&[([127, 0, 0, 1], 0).into()])
        .unwrap()
        .remove(0);
    let _silent: Vec<_> = (0..CLIENTS)
        .map(|_| std::net::TcpStream::connect(address).unwrap())
        .collect();

    // The clock is paused, so it moves only if every task is waiting for a timer.
    let (sender, mut refusals) = tokio::sync::mpsc::unbounded_channel();
    let note_time = move |_: &Event| sender.send(tokio::time::Instant::now()).unwrap();
    let shared = crate::Server::builder()
        .max_connections(0)
        .on_event(note_time)
        .into_shared();
    let listener = Listener::new(
        Arc::new(shared),
        TaskTracker::new(),
        CancellationToken::new(),
    );
    let port = TcpListener::from_std(socket).unwrap();
    tokio::spawn(async move { listener.accept(port).await });

    let first = refusals.recv().await;
    for _ in 1..CLIENTS {
        assert_eq!(refusals.recv().await, first);
    }
}
