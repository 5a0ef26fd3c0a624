//! Writes a reply under faults. A connection that has none never comes here.

use std::mem::MaybeUninit;

use socket2::SockRef;

use super::Transport;
use crate::protocol::fault::Fault;
use crate::server::Limits;
use crate::server::codec::LineCodec;
use crate::server::injector::{Action, Injector};
use crate::session::Departure;

impl Transport {
    pub(in crate::server) fn set_fault(&mut self, fault: Option<Fault>, seed: Option<u64>) {
        if fault.is_some() || self.injector.is_some() {
            let injector = self
                .injector
                .get_or_insert_with(|| Injector::new([].into(), seed));
            injector.extra = fault.map(|fault| (fault, self.unsent.len()));
        }
    }

    /// No input is kept meanwhile, so a client that sends ahead fills only the kernel's buffer.
    pub(in crate::server) async fn flush_with_faults(
        &mut self,
        ends_reply: bool,
        limits: &Limits,
    ) -> Result<(), Departure> {
        let Some(injector) = &mut self.injector else {
            return Ok(());
        };
        let actions = injector.plan(&mut self.unsent, ends_reply);
        let (length, mut came_early) = (self.unsent.len(), false);
        for (offset, action) in actions {
            self.flush_until(length - offset, limits.write_timeout)
                .await?;
            let reason = match action {
                Action::Wait(time) => {
                    tokio::time::sleep(time).await;
                    // Some readers take the last CR for the end of the line, and rightly.
                    came_early |= self.unsent.len() > 1 && self.has_input();
                    continue;
                }
                Action::Reset => Some(Departure::Reset),
                Action::Cut => Some(Departure::Cut),
                Action::Stall => None,
            };
            (self.unsent, self.line_open) = (Vec::new(), true);
            return Err(if let Some(reason) = reason {
                reason
            } else {
                self.stall(limits).await
            });
        }
        self.injector
            .iter_mut()
            .for_each(|injector| injector.came_early = came_early);
        self.flush(limits.write_timeout).await
    }

    fn has_input(&self) -> bool {
        matches!(
            SockRef::from(&self.stream).peek(&mut [MaybeUninit::uninit()]),
            Ok(1..)
        )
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
