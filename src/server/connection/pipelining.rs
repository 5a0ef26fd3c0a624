//! Serves a client that sends many lines without waiting for their replies, which is *pipelining*.
//!
//! Answering each such line with a write of its own would be slow. So replies gather in `Framed`'s
//! buffer for as long as another line is already here, and go out in batches. Between two batches
//! the client has to let others go first. A server is correct without this file, but not as fast or
//! as fair, so you can skip it on a first reading.

use futures::{FutureExt, StreamExt};

use super::{Connection, Exit};
use crate::protocol::Received;
use crate::server::transport::Transport;

/// Replies gather up to this size before they are written.
const BATCH_BYTES: usize = 8 * 1024;

impl<S: Transport> Connection<S> {
    /// Returns the client's next line if it has come already. This never waits for the client to
    /// send.
    pub(super) async fn line_sent_ahead(&mut self) -> Result<Option<Received>, Exit> {
        let buffer_is_full = self.framed.write_buffer().len() >= BATCH_BYTES;
        if buffer_is_full {
            self.flush().await?;
        }
        if buffer_is_full || self.pace.must_give_way() {
            self.shared.throttle.let_others_go_first().await;
        }

        // `now_or_never` polls a future once, and gives `None` if it would have to wait.
        match self.framed.next().now_or_never() {
            Some(next) => {
                self.pace.count_frame_sent_ahead();
                self.take_frame(next)
            }
            None => {
                self.pace.reset();
                Ok(None)
            }
        }
    }
}
