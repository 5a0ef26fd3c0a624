//! One connection, from its greeting to its close.
//!
//! A connection has two halves. `Framed` turns a stream of bytes into lines and back, and a
//! [`Session`] plays the game. The loop in [`Connection::run`] carries lines from one to the other.
//! The stream can be a TCP socket, a terminal, or a pipe in a test, and the loop is the same.
//!
//! In Tokio, a future is cancelled by dropping it at any `await`. That would be dangerous in the
//! middle of a save, so the loop keeps waiting and working apart. Only the waiting is raced against
//! shutdown and timeouts. The session's work is not, and so it runs to its end.
//!
//! Each other file of this folder adds one job to [`Connection`]. Every server needs `read.rs`,
//! `write.rs` and `close.rs`. `pipelining.rs` is for speed, `faults.rs` is for users' tests, and
//! `reminder.rs` is for students.

mod close;
mod faults;
mod pipelining;
mod read;
mod reminder;
#[cfg(test)]
mod tests;
mod write;

use std::io;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;

use futures::FutureExt;
use tokio_util::codec::Framed;
use tokio_util::sync::CancellationToken;

pub(crate) use close::HowToClose;

use super::codec::{LineCodec, READ_BYTES};
use super::injector::{Injector, Portion};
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

/// Why the loop ended. Whatever waits for the client returns this as its error, so `?` leaves the
/// loop.
enum Exit {
    /// One of the reasons that the log knows, such as `Quit` or `Idle`.
    Departure(Departure),
    /// The player pressed Ctrl-C in telnet, which needs one more step before the close.
    TelnetInterrupt,
    /// A read or a write failed.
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

    /// The loop: send the reply, wait for whatever the session needs, and let the session play it.
    async fn run(&mut self, shutdown: &CancellationToken) -> Exit {
        // This future is made once and used for every line. `select!` can borrow it only if it is
        // pinned.
        let mut stopping = pin!(shutdown.cancelled());
        let mut next = self.session.greet().await;
        loop {
            // The log hears of a turn before the client gets the reply to it.
            if let Err(exit) = self.report_events() {
                return exit;
            }

            // `select!` waits for both futures. When one finishes, the other is dropped, so this
            // wait can be cut short. `biased` tries them in order, and not at random.
            let waited = tokio::select! {
                biased;
                result = self.send_and_wait(next) => result,
                () = &mut stopping => Err(Departure::Shutdown.into()),
            };
            let wake = match waited {
                // Shutdown comes first, even for a client that always has another line ready.
                _ if shutdown.is_cancelled() => return Departure::Shutdown.into(),
                Ok(wake) => wake,
                Err(exit) => return exit,
            };

            // This is outside the `select!`, so it always finishes. It awaits only the database.
            next = self.session.handle(wake, self.timing()).await;
        }
    }

    /// This is safe to cancel. What has not been sent stays queued, and the close sends it.
    async fn send_and_wait(&mut self, next: Next) -> Result<Wake, Exit> {
        // The very last reply is left for the close, which has a farewell to add to it.
        if !matches!(next, Next::Close(_)) {
            if self.has_faults() {
                self.send_with_faults(Portion::before(&next)).await?;
            }
            self.queue_outbox();
        }

        match next {
            Next::Line => {
                // If the next line is here already, the two replies can share one write.
                if let Some(line) = self.line_sent_ahead().await? {
                    return Ok(Wake::Line(line));
                }
                self.flush().await?;
                self.read_line_with_timeout().await.map(Wake::Line)
            }
            Next::KeptLine => Ok(Wake::KeptLine),
            Next::OtherPlayers { wait, listens } => {
                self.flush().await?;
                self.wait_for_others(wait, listens).await
            }
            Next::Close(reason) => Err(reason.into()),
        }
    }

    /// Runs the loop and then ends the dialogue. Returns how the owner of the stream should now
    /// close it.
    pub(crate) async fn serve(&mut self, shutdown: &CancellationToken) -> HowToClose {
        let play = async {
            let exit = self.run(shutdown).await;
            self.save_open_round(exit.reason()).await;
            exit
        };
        // Tokio would contain a panic too, but the client would get no goodbye. `AssertUnwindSafe`
        // is our promise not to trust what the panic left half done: from here on, nothing is
        // saved.
        let exit = match AssertUnwindSafe(play).catch_unwind().await {
            Ok(exit) => exit,
            Err(_) => {
                self.session.outbox().clear_text();
                Departure::PANICKED.into()
            }
        };
        self.close(exit, shutdown).await
    }

    /// Passes the session's events to the log, and to any test that observes them.
    fn report_events(&mut self) -> Result<(), Exit> {
        let outbox = self.session.outbox();
        let reported = self.shared.observers.report(&outbox.events);
        outbox.events.clear();
        if reported.is_err() {
            // The client gets a goodbye in place of this reply.
            outbox.clear_text();
            return Err(Departure::PANICKED.into());
        }
        Ok(())
    }

    fn timing(&self) -> Timing {
        Timing {
            is_flooding: self.pace.is_flooding(),
            came_early: self
                .injector
                .as_ref()
                .is_some_and(|injector| injector.came_early),
            lacks_newline: self.framed.codec().lacks_newline(),
        }
    }

    pub(super) fn stream(&mut self) -> &mut S {
        self.framed.get_mut()
    }
}

impl Exit {
    fn reason(&self) -> Departure {
        match self {
            Self::Departure(reason) => *reason,
            Self::TelnetInterrupt => Departure::Quit,
            Self::Broken(_) => Departure::Lost,
        }
    }
}

impl From<Departure> for Exit {
    fn from(reason: Departure) -> Self {
        Self::Departure(reason)
    }
}

impl From<io::Error> for Exit {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}
