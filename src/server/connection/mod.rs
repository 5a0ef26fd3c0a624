//! One connection, from its greeting to its close. Start here to see how the server works.
//!
//! A connection has two halves. `Framed` turns a stream of bytes into lines and back, and a
//! [`Session`] plays the game. The loop in [`Connection::run`] carries lines from one to the other.
//! The stream can be a TCP socket, a terminal, or a pipe in a test, and the loop is the same.
//!
//! In Tokio, a future is cancelled by dropping it at any `await`. That would be dangerous in the
//! middle of a save, so the loop keeps waiting and working apart. Waiting for the client can be cut
//! short at any time. The session's work always runs to its end.
//!
//! The other files of this folder each add one job to [`Connection`]: `read.rs` waits for lines,
//! `write.rs` sends replies, `faults.rs` spoils them on request, and `close.rs` ends it all.

mod close;
mod faults;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use tokio_util::codec::Framed;
use tokio_util::sync::CancellationToken;

pub(crate) use close::Close;

use super::codec::{LineCodec, READ_BYTES};
use super::injector::{Injector, Portion};
use super::observers::ObserverPanicked;
use super::shared::Shared;
use super::throttle::Pace;
use super::transport::Transport;
use crate::session::{Departure, Next, Session, Timing, Wake};

pub(crate) struct Connection<S> {
    framed: Framed<S, LineCodec>,
    session: Session,
    shared: Arc<Shared>,
    pace: Pace,
    /// Only a connection that is to have faults has an injector.
    injector: Option<Box<Injector>>,
}

/// Why the loop ended. Whatever waits for the client returns this as its error.
enum Ending {
    Departure(Departure),
    /// The player pressed Ctrl-C in telnet, which needs one more step before the close.
    TelnetInterrupt,
    Broken(io::Error),
}

impl<S: Transport> Connection<S> {
    pub(crate) fn new(stream: S, codec: LineCodec, session: Session, shared: Arc<Shared>) -> Self {
        Self {
            framed: Framed::with_capacity(stream, codec, READ_BYTES),
            session,
            injector: shared.faults.injector_for_new_connection(),
            shared,
            pace: Pace::default(),
        }
    }

    /// Plays the whole dialogue, and returns how the owner of the stream should now close it.
    pub(crate) async fn serve(&mut self, shutdown: &CancellationToken) -> Close {
        let play = async {
            let ending = self.run(shutdown).await;
            self.leave(ending.reason()).await;
            ending
        };
        // A panic is a bug, but it must end only this connection, and the client should be told.
        let ending = match AssertUnwindSafe(play).catch_unwind().await {
            Ok(ending) => ending,
            Err(_) => {
                self.session.outbox().clear_text();
                Departure::Fault.into()
            }
        };
        self.close(ending, shutdown).await
    }

    /// The loop: send the reply, wait for whatever the session needs, and let the session play it.
    async fn run(&mut self, shutdown: &CancellationToken) -> Ending {
        let mut stopping = std::pin::pin!(shutdown.cancelled());
        let mut next = self.session.greet().await;
        loop {
            // Observers hear of an event before the client gets the reply that goes with it.
            if self.report_events().is_err() {
                return Departure::Fault.into();
            }

            // Only this wait is ever cut short: by shutdown, by a deadline or by a hang-up.
            let woken = tokio::select! {
                biased;
                () = &mut stopping => Err(Departure::Shutdown.into()),
                woken = self.send_and_wait(next) => woken,
            };
            let wake = match woken {
                Ok(wake) => wake,
                Err(ending) => return ending,
            };

            // This awaits the database and nothing else, and always runs to its end.
            next = self.session.handle(wake, self.timing()).await;
        }
    }

    /// This is safe to cancel. What has not been sent stays queued, and the close sends it.
    async fn send_and_wait(&mut self, next: Next) -> Result<Wake, Ending> {
        if self.has_faults() {
            let portion = match next {
                Next::Line | Next::KeptLine(_) => Portion::Last,
                Next::News { .. } => Portion::MoreFollows,
                Next::Close(reason) => return Err(reason.into()),
            };
            self.send_with_faults(portion).await?;
        }
        self.queue_outbox();

        match next {
            Next::Line => {
                let line = self.read_line(self.shared.limits.idle_timeout).await?;
                Ok(Wake::Line(line))
            }
            Next::KeptLine(line) => Ok(Wake::Line(line)),
            Next::News { wait, listens } => {
                self.flush().await?;
                self.wait_for_news(wait, listens).await
            }
            Next::Close(reason) => Err(reason.into()),
        }
    }

    fn report_events(&mut self) -> Result<(), ObserverPanicked> {
        let outbox = self.session.outbox();
        let reported = self.shared.observers.report(&outbox.events);
        outbox.events.clear();
        if reported.is_err() {
            // The client gets a goodbye in place of this reply.
            outbox.clear_text();
        }
        reported
    }

    fn timing(&self) -> Timing {
        Timing {
            is_flooding: self.pace.is_flooding(),
            came_early: self
                .injector
                .as_ref()
                .is_some_and(|injector| injector.came_early),
        }
    }

    pub(super) fn stream(&mut self) -> &mut S {
        self.framed.get_mut()
    }
}

impl Ending {
    fn reason(&self) -> Departure {
        match self {
            Self::Departure(reason) => *reason,
            Self::TelnetInterrupt => Departure::Quit,
            Self::Broken(_) => Departure::Lost,
        }
    }
}

impl From<Departure> for Ending {
    fn from(reason: Departure) -> Self {
        Self::Departure(reason)
    }
}

impl From<io::Error> for Ending {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}
