//! Writes a reply under faults. A connection that has none never comes here.

use super::Transport;
use crate::server::Limits;
use crate::server::codec::LineCodec;
use crate::server::injector::Action;
use crate::session::Departure;

impl Transport {
    /// No input is kept meanwhile, so a client that sends ahead fills only the kernel's buffer.
    pub(in crate::server) async fn flush_with_faults(
        &mut self,
        limits: &Limits,
    ) -> Result<(), Departure> {
        let Some(injector) = &mut self.injector else { return Ok(()) };
        let actions = injector.plan(&mut self.unsent);
        injector.reply += 1;
        let length = self.unsent.len();
        for (offset, action) in actions {
            self.flush_until(length - offset, limits.write_timeout).await?;
            let reason = match action {
                Action::Wait(time) => {
                    tokio::time::sleep(time).await;
                    continue;
                }
                Action::Reset => Some(Departure::Reset),
                Action::Cut => Some(Departure::Cut),
                Action::Stall => None,
            };
            (self.unsent, self.line_open) = (Vec::new(), true);
            return Err(if let Some(reason) = reason { reason } else { self.stall(limits).await });
        }
        self.flush(limits.write_timeout).await
    }

    /// Discards all input until the client leaves, or would have been idle for too long.
    async fn stall(&mut self, limits: &Limits) -> Departure {
        self.set_timer(limits.idle_timeout);
        loop {
            self.codec = LineCodec::default();
            match self.receive().await {
                Ok(0) => return Departure::Eof,
                Ok(_) => {}
                Err(reason) => return reason,
            }
        }
    }
}
