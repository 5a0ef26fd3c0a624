//! Waits for the client's next line, or for news from a table.
//!
//! A client may send many lines ahead. To answer each with a write of its own would be slow, so
//! replies gather in `Framed`'s buffer for as long as more input is already here. They are flushed
//! just before the connection really has to wait, or when a batch is full.
//!
//! Every function here is safe to cancel, because a half-read line is kept in the codec.

use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures::{SinkExt, StreamExt, poll};
use tokio::time::timeout;

use super::{Connection, Ending};
use crate::protocol::Received;
use crate::server::codec::{Frame, Outgoing};
use crate::server::transport::Transport;
use crate::session::{Departure, Wake};
use crate::table::Wait;

/// Replies gather up to this size before they are written and other connections get a turn.
const BATCH_BYTES: usize = 8 * 1024;
/// If the whole process was paused, the idle timer can fire before Tokio has heard of a line that
/// came in good time. This second, short wait lets it catch up.
const LAST_CHANCE: Duration = Duration::from_millis(50);

impl<S: Transport> Connection<S> {
    /// Waits for the answer to a prompt, for as long as the idle timeout allows.
    pub(super) async fn wait_for_line(&mut self) -> Result<Received, Ending> {
        self.give_way().await?;
        let idle_timeout = self.shared.limits.idle_timeout;
        let mut read = pin!(self.read_line());

        // To set a timer costs as much as to play a line, so a line that is here already gets none.
        if let Poll::Ready(line) = poll!(&mut read) {
            return line;
        }
        for limit in [idle_timeout, LAST_CHANCE] {
            if let Ok(line) = timeout(limit, &mut read).await {
                return line;
            }
        }
        Err(Departure::Idle.into())
    }

    /// There is no idle timeout here, because it is the player who is being kept waiting.
    pub(super) async fn wait_for_news(
        &mut self,
        wait: Wait,
        listens: bool,
    ) -> Result<Wake, Ending> {
        let client = async {
            if !listens {
                return Err(self.framed.get_ref().broken().await.into());
            }
            self.give_way().await?;
            self.read_line().await
        };
        tokio::select! {
            biased;
            () = wait.over() => Ok(Wake::News),
            line = client => line.map(Wake::LineWhileWaiting),
        }
    }

    /// Reads frames until one is a line, and deals with the others on the way.
    async fn read_line(&mut self) -> Result<Received, Ending> {
        loop {
            match self.read_frame().await? {
                Frame::Line(line) => return Ok(line),
                Frame::Incomplete => {}
                Frame::Option(refusal) => self.framed.feed(Outgoing::Refusal(refusal)).await?,
                Frame::Interrupt => return Err(Ending::TelnetInterrupt),
                Frame::Leave => return Err(Departure::Quit.into()),
                Frame::Http => return Err(Departure::Http.into()),
            }
            self.give_way().await?;
        }
    }

    async fn read_frame(&mut self) -> Result<Frame, Ending> {
        // `poll!` tries the read once, and does not wait if nothing has come.
        let frame = match poll!(self.framed.next()) {
            Poll::Ready(frame) => {
                self.pace.count_frame_sent_ahead();
                frame
            }
            Poll::Pending => {
                self.pace.reset();
                self.flush().await?;
                self.framed.next().await
            }
        };
        match frame {
            Some(frame) => Ok(frame?),
            None => Err(Departure::Eof.into()),
        }
    }

    /// After each batch of a client that sends ahead, lets the other connections go first.
    async fn give_way(&mut self) -> Result<(), Ending> {
        let replies_fill_a_batch = self.framed.write_buffer().len() >= BATCH_BYTES;
        if replies_fill_a_batch {
            self.flush().await?;
        }
        if replies_fill_a_batch || self.pace.ends_a_batch() {
            self.shared.throttle.wait_for_turn().await;
        }
        Ok(())
    }
}
