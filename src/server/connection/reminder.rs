//! Tells a program that has forgotten its newline.
//!
//! That is the commonest bug in a first client, and it is silent: the server waits for the end of
//! the line, and the client waits for the reply. So here the server speaks without being asked.
//! You can skip this file on a first reading.

use std::io;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::timeout;

use super::Connection;
use crate::server::codec::{Frame, Outgoing};
use crate::server::transport::Transport;

/// This is longer than a network takes to bring the rest of a line, and shorter than the time for
/// which a student waits before pressing Ctrl-C.
const PATIENCE: Duration = Duration::from_secs(3);

impl<S: Transport> Connection<S> {
    /// Waits for the next frame while half of a line is waiting. If none comes in time, this says
    /// why, and gives `NoLineYet`.
    pub(super) async fn next_frame_or_remind(&mut self) -> Option<io::Result<Frame>> {
        if let Ok(next) = timeout(PATIENCE, self.framed.next()).await {
            return next;
        }
        // A person may have typed more since the wait began.
        if self.framed.codec().may_remind() {
            let text = self.framed.codec_mut().note_reminder();
            self.session.remind_of_newline(text);
            self.queue(Outgoing::FreshLine);
            self.queue_outbox();
        }
        Some(Ok(Frame::NoLineYet))
    }
}
