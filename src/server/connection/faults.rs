//! Sends a reply badly on purpose, for `--fault` and for the exam's last rounds.
//!
//! The [`Injector`] plans where a reply is cut and what happens at each cut, and this file carries
//! the plan out. A connection that has no faults never comes here, so you can skip this file on a
//! first reading.

use std::io;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::{Connection, Exit};
use crate::server::codec::Outgoing;
use crate::server::injector::{Action, Injector, Portion};
use crate::server::transport::Transport;
use crate::session::Departure;

impl<S: Transport> Connection<S> {
    pub(super) fn has_faults(&mut self) -> bool {
        self.injector.is_some() || self.session.outbox().fault.is_some()
    }

    /// No input is read meanwhile, so a client that sends ahead fills only the kernel's buffer.
    pub(super) async fn send_with_faults(&mut self, portion: Portion) -> Result<(), Exit> {
        self.plan_faults(portion);
        while let Some((piece, action)) = self.injector().next_piece() {
            if action == Action::Stall {
                self.session.note_stall();
                self.report_events()?;
            }
            self.queue(Outgoing::Text(&piece));
            self.flush().await?;
            match action {
                Action::Wait(time) => self.pause(time).await?,
                Action::Reset => return Err(Departure::Reset.into()),
                Action::Cut => return Err(Departure::Cut.into()),
                Action::Stall => return Err(self.stall().await),
            }
        }
        self.queue_rest_of_faulty_reply();
        self.flush().await
    }

    /// Queues whatever a fault is still holding back of the latest reply.
    pub(super) fn queue_rest_of_faulty_reply(&mut self) {
        if let Some(injector) = &mut self.injector {
            let rest = injector.take_rest();
            self.queue(Outgoing::Text(&rest));
        }
    }

    /// Moves the reply from the session's outbox to the injector.
    fn plan_faults(&mut self, portion: Portion) {
        let outbox = self.session.outbox();
        let reply = std::mem::take(&mut outbox.text);
        let exam_fault = outbox.fault.take();
        self.injector().plan(reply, exam_fault, portion);
    }

    /// A connection that began with no faults gets its injector when the exam first asks for one.
    fn injector(&mut self) -> &mut Injector {
        self.injector
            .get_or_insert_with(|| self.shared.faults.injector_for_exam())
    }

    /// Waits in the middle of a reply. A client that resets the connection is not waited for.
    async fn pause(&mut self, time: Duration) -> io::Result<()> {
        tokio::select! {
            () = sleep(time) => {}
            error = self.framed.get_ref().broken() => return Err(error),
        }
        if self.framed.get_ref().has_input() {
            self.injector().note_input();
        }
        Ok(())
    }

    /// Throws away all input until the client leaves, or would have been idle for too long.
    async fn stall(&mut self) -> Exit {
        let mut nowhere = tokio::io::sink();
        let discard = tokio::io::copy(self.framed.get_mut(), &mut nowhere);
        match timeout(self.shared.limits.idle_timeout, discard).await {
            Ok(Ok(_)) => Departure::Eof.into(),
            Ok(Err(error)) => error.into(),
            Err(_) => Departure::Idle.into(),
        }
    }
}
