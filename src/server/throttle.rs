//! Keeps connections that flood from slowing those that do not.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};

/// Enough to share a commit well, and few enough that the commit is soon over.
const MAX_FLOOD_REQUESTS: usize = 64;
const LOG_POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(super) struct Throttle {
    batches: Semaphore,
    requests: Semaphore,
    log_is_behind: Arc<AtomicBool>,
}

impl Throttle {
    pub(super) fn new(threads: usize, log_is_behind: Arc<AtomicBool>) -> Self {
        let (batches, requests) = (
            Semaphore::new(threads.max(1)),
            Semaphore::new(MAX_FLOOD_REQUESTS),
        );
        Self {
            batches,
            requests,
            log_is_behind,
        }
    }

    /// Comes before each batch of a flood. To yield is not enough, since every flood would then
    /// get a batch before an honest player's next line. With the permit, only one does.
    pub(super) async fn next_batch(&self) {
        let _permit = self.batches.acquire().await;
        while self.log_is_behind.load(Ordering::Relaxed) {
            tokio::time::sleep(LOG_POLL_INTERVAL).await;
        }
        tokio::task::yield_now().await;
    }

    /// Held while a flood's request is with the database.
    pub(super) async fn request(&self) -> Option<SemaphorePermit<'_>> {
        self.requests.acquire().await.ok()
    }
}
