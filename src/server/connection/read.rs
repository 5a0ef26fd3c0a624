//! Waits for the client's next line.
//!
//! `Framed` is a `Stream`, so `next().await` gives the next frame, however TCP has cut up the
//! bytes. Every wait here is safe to cancel, because half of a line is kept in the codec and not in
//! the future. That is why `timeout` and `select!` may drop these futures at any moment.

use std::io;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::timeout;

use super::{Connection, Exit};
use crate::protocol::Received;
use crate::server::codec::{Frame, Outgoing};
use crate::server::transport::Transport;
use crate::session::{Departure, Wake};
use crate::table::Wait;

/// If the whole process was paused, the idle timer can fire before Tokio has heard of a line that
/// came in good time. A second, short wait lets it catch up.
const LAST_CHANCE: Duration = Duration::from_millis(50);

impl<S: Transport> Connection<S> {
    /// Waits for a line, but for no longer than the idle timeout.
    pub(super) async fn read_line_with_timeout(&mut self) -> Result<Received, Exit> {
        let idle_timeout = self.shared.limits.idle_timeout;
        if let Ok(result) = timeout(idle_timeout, self.read_line()).await {
            return result;
        }
        match timeout(LAST_CHANCE, self.read_line()).await {
            Ok(result) => result,
            Err(_) => Err(Departure::Idle.into()),
        }
    }

    /// Waits for the other players in a race or a duel, or for a line, whichever comes first.
    /// There is no idle timeout, because it is the player who is being kept waiting.
    pub(super) async fn wait_for_others(
        &mut self,
        wait: Wait,
        listens: bool,
    ) -> Result<Wake, Exit> {
        let client = async {
            if !listens {
                // Nothing is read, but a client that has gone must still give up its seat.
                return Err(self.framed.get_ref().broken().await.into());
            }
            match self.line_sent_ahead().await? {
                Some(line) => Ok(line),
                None => self.read_line().await,
            }
        };
        tokio::select! {
            biased;
            () = wait.over() => Ok(Wake::OtherPlayers),
            line = client => line.map(Wake::LineWhileWaiting),
        }
    }

    async fn read_line(&mut self) -> Result<Received, Exit> {
        loop {
            // This does nothing, unless a reminder or a reply to telnet has just been queued.
            self.flush().await?;
            let next = if self.framed.codec().may_remind() {
                self.next_frame_or_remind().await
            } else {
                self.framed.next().await
            };
            if let Some(line) = self.take_frame(next)? {
                return Ok(line);
            }
            // That was no line, but a telnet option or a part of a line. A client could send those
            // without end, so other connections go first.
            self.shared.throttle.let_others_go_first().await;
        }
    }

    /// Deals with one item from `Framed`, and returns the line if it was one.
    pub(super) fn take_frame(
        &mut self,
        next: Option<io::Result<Frame>>,
    ) -> Result<Option<Received>, Exit> {
        // A stream gives `None` at its end, which here means that the client's input has ended.
        let Some(frame) = next else {
            return Err(Departure::Eof.into());
        };
        match frame? {
            Frame::Line(line) => Ok(Some(line)),
            Frame::NoLineYet => Ok(None),
            Frame::TelnetOption(reply) => {
                self.queue(Outgoing::Telnet(reply));
                Ok(None)
            }
            Frame::TelnetInterrupt => Err(Exit::TelnetInterrupt),
            Frame::QuitKey => Err(Departure::Quit.into()),
            Frame::Http => Err(Departure::Http.into()),
        }
    }
}
