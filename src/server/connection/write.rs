//! Sends the session's replies.
//!
//! Sending has two steps, as with any `Sink`. To *feed* puts bytes in `Framed`'s buffer, which is
//! quick and here never waits. To *flush* writes that buffer to the stream, which waits for as long
//! as the client does not read, and so needs a deadline.

use std::io;

use futures::SinkExt;
use tokio::time::timeout;
use tokio_util::bytes::BytesMut;

use super::{Connection, Ending};
use crate::server::codec::Outgoing;
use crate::server::injector::Portion;
use crate::server::transport::Transport;
use crate::session::Departure;

impl<S: Transport> Connection<S> {
    /// Queues a reply that is complete. It is flushed when the connection next has to wait.
    pub(super) async fn end_reply(&mut self) -> Result<(), Ending> {
        if self.has_faults() {
            return self.send_with_faults(Portion::Last).await;
        }
        Ok(self.feed_outbox().await?)
    }

    /// Sends the lines of a reply that will go on later, while the player waits at a table.
    pub(super) async fn send_reply_so_far(&mut self) -> Result<(), Ending> {
        if self.has_faults() {
            return self.send_with_faults(Portion::MoreFollows).await;
        }
        self.feed_outbox().await?;
        self.flush().await
    }

    pub(super) async fn feed_outbox(&mut self) -> io::Result<()> {
        let outbox = self.session.outbox();
        self.framed.feed(Outgoing::Lines(&outbox.text)).await?;
        outbox.clear_text();
        Ok(())
    }

    pub(super) async fn flush(&mut self) -> Result<(), Ending> {
        if self.framed.write_buffer().is_empty() {
            return Ok(());
        }
        match timeout(self.shared.limits.write_timeout, self.framed.flush()).await {
            Ok(flushed) => flushed?,
            Err(_) => return Err(Departure::Stalled.into()),
        }
        // A buffer never shrinks by itself, and an idle connection should not keep a large one.
        *self.framed.write_buffer_mut() = BytesMut::new();
        Ok(())
    }
}
