//! Waits for the client's next line, or for news from a table.
//!
//! A client may send many lines ahead. To answer each with a write of its own would be slow, so
//! replies gather in `Framed`'s buffer for as long as more input is already here. They are flushed
//! just before the connection really has to wait, or when a batch is full.
//!
//! Every function here is safe to cancel, because a half-read line is kept in the codec.

use std::io;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use tokio::time::{Instant, timeout, timeout_at};

use super::{Connection, Ending};
use crate::protocol::Received;
use crate::server::codec::{Frame, Outgoing};
use crate::server::limits::MAX_TIMEOUT;
use crate::server::transport::Transport;
use crate::session::{Departure, Wake};
use crate::table::Wait;

/// Replies gather up to this size before they are written and other connections get a turn.
const BATCH_BYTES: usize = 8 * 1024;
/// If the whole process was paused, the idle timer can fire before Tokio has heard of a line that
/// came in good time. A second, short wait lets it catch up.
const LAST_CHANCE: Duration = Duration::from_millis(50);

/// What a `Framed` stream gives: a frame, an error, or `None` at the end of the input.
type Read = Option<io::Result<Frame>>;

impl<S: Transport> Connection<S> {
    /// Reads frames until one is a line. The client is idle if that takes longer than `limit`.
    pub(super) async fn read_line(&mut self, limit: Duration) -> Result<Received, Ending> {
        let mut deadline = LazyDeadline::new(limit);
        loop {
            if self.batch_is_over() {
                self.give_way().await?;
            }

            // `now_or_never` tries the read once, and does not wait if nothing has come.
            let read = match self.framed.next().now_or_never() {
                Some(read) => {
                    self.pace.count_frame_sent_ahead();
                    read
                }
                None => {
                    self.pace.reset();
                    self.flush().await?;
                    self.wait_for_frame(deadline.get()).await?
                }
            };
            let Some(frame) = read else {
                return Err(Departure::Eof.into());
            };

            match frame? {
                Frame::Line(line) => return Ok(line),
                Frame::Incomplete => {}
                Frame::Option(refusal) => self.queue(Outgoing::Refusal(refusal)),
                Frame::Interrupt => return Err(Ending::TelnetInterrupt),
                Frame::Leave => return Err(Departure::Quit.into()),
                Frame::Http => return Err(Departure::Http.into()),
            }
            // A client that keeps sending, but never ends a line, is idle too.
            if Instant::now() > deadline.get() {
                return Err(Departure::Idle.into());
            }
        }
    }

    async fn wait_for_frame(&mut self, deadline: Instant) -> Result<Read, Ending> {
        if let Ok(read) = timeout_at(deadline, self.framed.next()).await {
            return Ok(read);
        }
        match timeout(LAST_CHANCE, self.framed.next()).await {
            Ok(read) => Ok(read),
            Err(_) => Err(Departure::Idle.into()),
        }
    }

    pub(super) async fn wait_for_news(
        &mut self,
        wait: Wait,
        listens: bool,
    ) -> Result<Wake, Ending> {
        let client = async {
            if listens {
                // It is the player who is being kept waiting here, so they are never idle.
                self.read_line(MAX_TIMEOUT).await
            } else {
                Err(self.framed.get_ref().broken().await.into())
            }
        };
        tokio::select! {
            biased;
            () = wait.over() => Ok(Wake::News),
            line = client => line.map(Wake::LineWhileWaiting),
        }
    }

    fn batch_is_over(&self) -> bool {
        self.pace.ends_a_batch() || self.replies_fill_a_batch()
    }

    fn replies_fill_a_batch(&self) -> bool {
        self.framed.write_buffer().len() >= BATCH_BYTES
    }

    /// Lets the other connections go first, between two batches of a client that sends ahead.
    async fn give_way(&mut self) -> Result<(), Ending> {
        if self.replies_fill_a_batch() {
            self.flush().await?;
        }
        self.shared.throttle.wait_for_turn().await;
        Ok(())
    }
}

/// A deadline that is set when it is first needed. So a line that is here already does not have to
/// pay for reading the clock.
struct LazyDeadline {
    limit: Duration,
    deadline: Option<Instant>,
}

impl LazyDeadline {
    fn new(limit: Duration) -> Self {
        Self {
            limit,
            deadline: None,
        }
    }

    fn get(&mut self) -> Instant {
        *self
            .deadline
            .get_or_insert_with(|| Instant::now() + self.limit)
    }
}
