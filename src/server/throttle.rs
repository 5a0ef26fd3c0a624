//! Keeps connections that flood from slowing those that do not.

use tokio::sync::{Semaphore, SemaphorePermit};

use super::Brake;

/// Enough to share a commit well, and few enough that the commit is soon over.
const MAX_FLOOD_REQUESTS: usize = 64;

#[derive(Debug)]
pub(super) struct Throttle {
    batches: Semaphore,
    requests: Semaphore,
    brake: Brake,
}

impl Throttle {
    pub(super) fn new(threads: usize, brake: Brake) -> Self {
        let (batches, requests) = (
            Semaphore::new(threads.max(1)),
            Semaphore::new(MAX_FLOOD_REQUESTS),
        );
        Self {
            batches,
            requests,
            brake,
        }
    }

    /// Comes before each batch of a flood. To yield is not enough, since every flood would then
    /// get a batch before an honest player's next line. With the permit, only one does.
    pub(super) async fn next_batch(&self) {
        let _permit = self.batches.acquire().await;
        self.brake.released().await;
        tokio::task::yield_now().await;
    }

    /// Held while a flood's request is with the database.
    pub(super) async fn request(&self) -> Option<SemaphorePermit<'_>> {
        self.requests.acquire().await.ok()
    }
}
