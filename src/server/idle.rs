//! The clock that ends a connection which sends no whole line.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;
use std::time::Duration;

use futures::FutureExt;
use tokio::task::unconstrained;
use tokio::time::{Instant, Sleep, sleep};

/// A line only notes the time. The timer is left alone until it fires, and is then set again for
/// whatever is left, which costs far less than moving it on every turn.
#[derive(Debug)]
pub(super) struct IdleClock {
    last_line: Instant,
    timer: Option<Pin<Box<Sleep>>>,
}

impl IdleClock {
    pub(super) fn new() -> Self {
        Self { last_line: Instant::now(), timer: None }
    }

    pub(super) fn restart(&mut self) {
        self.last_line = Instant::now();
    }

    /// Must stay in one task, because each timer is handed that task's waker only once.
    pub(super) fn reaches(&mut self, limit: Duration) -> impl Future<Output = ()> {
        poll_fn(move |context| {
            while self.timer.as_ref().is_none_or(|timer| timer.is_elapsed()) {
                let Some(left) = limit.checked_sub(self.last_line.elapsed()) else {
                    return Poll::Ready(());
                };
                // Unconstrained, or a task that has spent its budget would not start the timer.
                let _ = unconstrained(self.timer.insert(Box::pin(sleep(left)))).poll_unpin(context);
            }
            Poll::Pending
        })
    }
}
