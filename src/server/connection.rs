//! The task behind one connection: it hosts a session on a socket, from greeting to close.

use std::future::poll_fn;
use std::net::{IpAddr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::{Duration, Instant};

use tokio::net::TcpStream;

use super::admission::Place;
use super::injector::Injector;
use super::transport::Transport;
use super::{Shared, Shutdown};
use crate::protocol::fault::Fault;
use crate::protocol::{Error, Goodbye, Line, Received};
use crate::session::{Departure, EventKind, Host, Player, Request, Session};
use crate::table::Wait;

/// How long a silent client is given to close its side first.
const LINGER_TIMEOUT: Duration = Duration::from_millis(250);
/// At shutdown a test that drops its server is waiting, so both waits are shorter.
const SHUTDOWN_TIMEOUTS: (Duration, Duration) =
    (Duration::from_millis(500), Duration::from_millis(10));

pub(super) struct Connection {
    id: u64,
    address: IpAddr,
    /// Dropped before the socket, so that a client that sees the close can take its place again.
    place: Option<Place>,
    transport: Transport,
    shared: Arc<Shared>,
}

/// The round is saved and the event emitted before the close, so whoever sees that sees both.
/// Only at shutdown does the goodbye come first, since time may run out for the rest.
async fn depart(session: &mut Session<Connection>, reason: Departure, shutdown: &mut Shutdown) {
    if reason == Departure::Shutdown {
        session.host().close(reason, shutdown).await;
    }
    if reason != Departure::Fault {
        unless_it_panics(pin!(session.leave(reason))).await;
    }
    let (player, connection) = (session.unlist(), session.host());
    let _ = connection.shared.observers.emit(
        connection.id,
        player.as_ref(),
        EventKind::Disconnect { reason },
    );
    if reason != Departure::Shutdown {
        connection.close(reason, shutdown).await;
    }
}

fn unless_it_panics<F: Future>(mut future: Pin<&mut F>) -> impl Future<Output = Option<F::Output>> {
    poll_fn(
        move |context| match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
            Ok(poll) => poll.map(Some),
            Err(_) => Poll::Ready(None),
        },
    )
}

impl Connection {
    pub(super) fn spawn(
        id: u64,
        stream: TcpStream,
        peer: SocketAddr,
        place: Place,
        shared: Arc<Shared>,
        mut shutdown: Shutdown,
    ) {
        let mut transport = Transport::new(stream);
        if shared
            .fault_connections
            .try_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .is_ok()
        {
            transport.injector = Some(Injector::new(shared.faults.clone(), shared.lobby.seed));
        }
        let observers_ok = shared
            .observers
            .emit(id, None, EventKind::Connect { peer })
            .is_ok();
        let (lobby, address, place) = (shared.lobby.clone(), peer.ip(), Some(place));
        let mut session = Session::new(
            id,
            lobby,
            Self {
                id,
                address,
                place,
                transport,
                shared,
            },
        );
        tokio::spawn(async move {
            let mut reason = Departure::Fault;
            if observers_ok {
                let play = pin!(session.run());
                reason = tokio::select! {
                    biased;
                    () = shutdown.requested() => Departure::Shutdown,
                    ended = unless_it_panics(play) => ended.and_then(Result::err).unwrap_or(Departure::Fault),
                };
            }
            Box::pin(depart(&mut session, reason, &mut shutdown)).await;
        });
    }

    async fn close(&mut self, mut reason: Departure, shutdown: &mut Shutdown) {
        let (transport, limits) = (&mut self.transport, &self.shared.limits);
        transport.answer_timing_mark().await;
        // The farewell is a reply, and gets its faults as any other does.
        if matches!(reason, Departure::Quit | Departure::WrongCodes) {
            tokio::select! {
                biased;
                sent = transport.flush_with_faults(true, limits) => reason = sent.err().unwrap_or(reason),
                () = shutdown.requested() => {}
            }
        }
        match reason {
            Departure::Lost => return,
            Departure::Stalled | Departure::Reset => return transport.abort(),
            Departure::Idle => transport.interject(Line::Goodbye(transport.idle_goodbye())),
            Departure::Shutdown => transport.interject(Line::Goodbye(Goodbye::Shutdown)),
            Departure::Fault => transport.interject(Line::Goodbye(Goodbye::Bug)),
            Departure::Eof | Departure::Quit | Departure::WrongCodes => {}
            Departure::Cut | Departure::Http => {}
        }
        let (write_timeout, linger_timeout) = match reason {
            Departure::Shutdown => SHUTDOWN_TIMEOUTS,
            _ => (limits.write_timeout, LINGER_TIMEOUT),
        };
        if transport.flush(write_timeout).await.is_err() {
            return transport.abort();
        }
        self.place = None;
        if reason != Departure::Eof {
            self.place = self.shared.admission.linger();
            match self.place {
                Some(_) => transport.linger(linger_timeout).await,
                None => transport.discard_input(),
            }
        }
    }
}

impl Host for Connection {
    fn say(&mut self, line: Line<'_>) {
        self.transport.say(line);
    }

    fn emit(&mut self, player: Option<&Player>, event: EventKind) {
        if self.shared.observers.emit(self.id, player, event).is_err() {
            resume_unwind(Box::new("an observer panicked"));
        }
    }

    fn wants_lines(&self) -> bool {
        self.shared.observers.want_lines()
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn address(&self) -> String {
        self.address.to_string()
    }

    fn set_fault(&mut self, fault: Option<Fault>) {
        self.transport.set_fault(fault, self.shared.lobby.seed);
    }

    fn line_came_early(&self) -> bool {
        self.transport
            .injector
            .as_ref()
            .is_some_and(|injector| injector.came_early)
    }

    async fn end_reply(&mut self) -> Result<(), Departure> {
        self.transport
            .flush_with_faults(true, &self.shared.limits)
            .await
    }

    async fn read(&mut self, line: &mut Received) -> Result<(), Departure> {
        if self.transport.injector.is_some() {
            Box::pin(self.end_reply()).await?;
        }
        self.transport.read_line(line, &self.shared, true).await
    }

    async fn wait(&mut self, mut wait: Wait, listens: bool) -> Result<Option<Received>, Departure> {
        let (transport, limits) = (&mut self.transport, &self.shared.limits);
        transport.flush_with_faults(false, limits).await?;
        transport.flush(limits.write_timeout).await?;
        let mut line = Ok(String::new());
        tokio::select! {
            biased;
            _ = wait.news.changed() => Ok(None),
            () = tokio::time::sleep_until(wait.until.into()) => Ok(None),
            read = transport.read_line(&mut line, &self.shared, false), if listens => read.map(|()| Some(line)),
        }
    }

    async fn request<T: Send + 'static>(&mut self, request: Request<T>) -> Result<T, Error> {
        let _permit = if self.transport.is_flooding() {
            self.shared.throttle.request().await
        } else {
            None
        };
        self.shared.store.request(request).await
    }
}
