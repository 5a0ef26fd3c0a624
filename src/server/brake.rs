//! Backpressure: a way for whoever consumes the server's events to slow down the floods.
//!
//! The `guessd` command's log applies this brake when its disk falls behind, so that no line is
//! lost. The throttle then keeps the floods waiting. The brake lets go by itself after a second, so
//! a disk that hangs for good cannot hang the clients too.

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

#[derive(Clone, Debug, Default)]
pub(crate) struct Brake {
    held_until: watch::Sender<Option<Instant>>,
}

impl Brake {
    /// Waits for as long as the brake is on.
    pub(crate) async fn released(&self) {
        let Some(until) = *self.held_until.borrow() else {
            return;
        };
        let mut changes = self.held_until.subscribe();
        let _ = timeout_at(until, changes.wait_for(Option::is_none)).await;
    }
}

#[cfg(any(test, feature = "cli"))]
impl Brake {
    const LONGEST_HOLD: std::time::Duration = std::time::Duration::from_secs(1);

    pub(crate) fn apply(&self) {
        let until = Instant::now() + Self::LONGEST_HOLD;
        self.held_until.send_replace(Some(until));
    }

    pub(crate) fn release(&self) {
        self.held_until.send_replace(None);
    }
}

#[cfg(test)]
mod tests {
    use tokio_test::{assert_pending, assert_ready, task};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn it_holds_until_it_is_released() {
        let brake = Brake::default();
        brake.apply();
        let mut flood = task::spawn(brake.released());
        assert_pending!(flood.poll());
        brake.release();
        assert_ready!(flood.poll());
    }

    #[tokio::test(start_paused = true)]
    async fn a_holder_that_is_stuck_costs_one_second_in_all() {
        let brake = Brake::default();
        let start = Instant::now();
        brake.apply();
        brake.released().await;
        brake.released().await;
        assert_eq!(start.elapsed(), Brake::LONGEST_HOLD);
    }
}
