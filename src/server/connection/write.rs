//! Sends the session's replies.
//!
//! Sending has two steps. *Queueing* encodes bytes into `Framed`'s buffer, which never waits.
//! *Flushing* writes that buffer to the stream, which waits for as long as the client does not
//! read, and so needs a deadline. `SinkExt::send` would do both at once, and has no deadline.

use futures::SinkExt;
use tokio::time::timeout;
use tokio_util::bytes::BytesMut;

use super::{Connection, Exit};
use crate::server::codec::Outgoing;
use crate::server::transport::Transport;
use crate::session::Departure;

const NEVER_FAILS: &str = "the codec can encode anything";

impl<S: Transport> Connection<S> {
    pub(super) fn queue(&mut self, item: Outgoing<'_>) {
        self.framed.start_send_unpin(item).expect(NEVER_FAILS);
    }

    /// Queues all that the session has said.
    pub(super) fn queue_outbox(&mut self) {
        let outbox = self.session.outbox();
        let text = Outgoing::Text(&outbox.text);
        self.framed.start_send_unpin(text).expect(NEVER_FAILS);
        outbox.clear_text();
    }

    pub(super) async fn flush(&mut self) -> Result<(), Exit> {
        if self.framed.write_buffer().is_empty() {
            return Ok(());
        }
        match timeout(self.shared.limits.write_timeout, self.framed.flush()).await {
            Ok(flushed) => flushed?,
            Err(_) => return Err(Departure::Stalled.into()),
        }
        // This last step is optional. A buffer never shrinks by itself, so without it each idle
        // connection would keep the memory of its longest reply.
        *self.framed.write_buffer_mut() = BytesMut::new();
        self.session.outbox().shrink();
        Ok(())
    }
}
