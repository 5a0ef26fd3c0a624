//! The task behind one connection: it carries frames to a session and requests to the house.

use std::net::SocketAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use tokio::net::TcpStream;

use super::Shared;
use super::codec::Frame;
use super::wire::Wire;
use crate::house::Seat;
use crate::protocol::{Goodbye, Reply};
use crate::session::{Departure, EventKind, Next, Output, Player, Session};

/// How long a silent client is given to close its side first.
const PATIENCE: Duration = Duration::from_millis(250);
/// The same at shutdown, where a test that drops its server is waiting.
const PATIENCE_AT_SHUTDOWN: Duration = Duration::from_millis(10);

/// A session's way out to its client and to the server's observers.
struct Link {
    id: u64,
    wire: Wire,
    shared: Arc<Shared>,
}

impl Output for Link {
    fn say(&mut self, reply: Reply<'_>) {
        self.wire.say(reply);
    }

    fn report(&mut self, player: Option<&Player>, event: EventKind) {
        self.shared.observers.tell(self.id, player, event);
    }
}

pub(super) struct Connection {
    session: Session,
    link: Link,
    seat: Seat,
    peer: SocketAddr,
}

impl Connection {
    pub(super) fn new(id: u64, stream: TcpStream, peer: SocketAddr, shared: Arc<Shared>) -> Self {
        let (session, wire) = (Session::new(shared.settings), Wire::new(stream));
        Self { session, link: Link { id, wire, shared }, seat: Seat::Outside, peer }
    }

    /// Rare steps are boxed, because an idle connection pays for the largest state of this future.
    pub(super) async fn run(&mut self) {
        let shared = self.link.shared.clone();
        let departure = tokio::select! {
            biased;
            () = shared.stop.raised() => Departure::Shutdown,
            ended = AssertUnwindSafe(self.converse()).catch_unwind() => ended.unwrap_or(Departure::Fault),
        };
        Box::pin(self.depart(departure)).await;
    }

    async fn converse(&mut self) -> Departure {
        self.link.report(None, EventKind::Connect { peer: self.peer });
        let mut next = self.session.greet(&mut self.link);
        loop {
            next = match next {
                Next::Close(departure) => return departure,
                Next::Ask(request) => {
                    self.link.shared.room.update(&mut self.seat, &self.session);
                    let response = Box::pin(self.link.shared.desk.ask(*request)).await;
                    self.session.resume(response, &mut self.link)
                }
                Next::Read => match self.next_frame().await {
                    Err(departure) => return departure,
                    Ok(Frame::Line(line)) => {
                        self.session.hear(line.as_deref().map_err(|&error| error), &mut self.link)
                    }
                    Ok(Frame::Refuse(refusal)) => {
                        self.link.wire.refuse_option(refusal);
                        Next::Read
                    }
                    Ok(Frame::Interrupt) => {
                        Box::pin(self.link.wire.answer_timing_mark()).await;
                        self.interrupt()
                    }
                    Ok(Frame::Leave) => self.interrupt(),
                },
            };
        }
    }

    async fn next_frame(&mut self) -> Result<Frame, Departure> {
        if let Some(frame) = self.link.wire.waiting_frame().await {
            return frame;
        }
        self.link.shared.room.update(&mut self.seat, &self.session);
        self.link.wire.flush_and_wait(&self.link.shared.limits).await
    }

    fn interrupt(&mut self) -> Next {
        self.link.wire.end_open_line();
        self.session.quit(&mut self.link)
    }

    /// The round is stored and the event told before the close, so whoever sees the close sees both.
    async fn depart(&mut self, reason: Departure) {
        if reason != Departure::Fault
            && let Some(request) = self.session.leave(&mut self.link)
        {
            let _ = self.link.shared.desk.ask(request).await;
        }
        self.link.shared.room.leave(&mut self.seat);
        self.link.report(self.session.player(), EventKind::Disconnect { reason });
        let wire = &mut self.link.wire;
        let goodbye = match reason {
            Departure::Lost => return,
            Departure::Eof if wire.is_flushed() => return,
            Departure::Stalled => return wire.abort(),
            Departure::Idle => Some(wire.idle_goodbye()),
            Departure::Shutdown => Some(Goodbye::Shutdown),
            Departure::Fault => Some(Goodbye::Fault),
            Departure::Quit | Departure::Eof | Departure::WrongCodes => None,
        };
        if let Some(goodbye) = goodbye {
            wire.end_open_line();
            wire.say(Reply::Goodbye(goodbye));
        }
        wire.close(
            &self.link.shared.limits,
            if reason == Departure::Shutdown { PATIENCE_AT_SHUTDOWN } else { PATIENCE },
        )
        .await;
    }
}

/// A drop, so that the place is given back even if an observer panics during the farewell.
impl Drop for Connection {
    fn drop(&mut self) {
        self.link.shared.admission.leave(self.peer.ip());
    }
}
