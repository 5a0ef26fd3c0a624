//! The signal that stops a server.

use std::future::poll_fn;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use tokio_util::sync::CancellationToken;

/// A connection looks at this on every turn. The token alone would take two locks each time.
#[derive(Debug, Default)]
pub(super) struct Stop {
    raised: AtomicBool,
    token: CancellationToken,
}

impl Stop {
    pub(super) fn raise(&self) {
        self.raised.store(true, Ordering::Release);
        self.token.cancel();
    }

    /// Must stay in one task, because it hands over that task's waker only once.
    pub(super) fn raised(&self) -> impl Future<Output = ()> {
        let (mut cancelled, mut has_waker) = (Box::pin(self.token.cancelled()), false);
        poll_fn(move |context| {
            if has_waker && !self.raised.load(Ordering::Acquire) {
                return Poll::Pending;
            }
            has_waker = true;
            cancelled.as_mut().poll(context)
        })
    }
}
