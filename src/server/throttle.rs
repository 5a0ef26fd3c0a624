//! Keeps a *flood*, a client that sends lines as fast as it can, from slowing the other clients.
//!
//! Tokio switches between tasks only at an `await` that has to wait. A client that never stops
//! sending always has another line ready, so its task has to give way by choice. Yielding is not
//! enough: with 1,000 floods, each would still play a batch before an honest player's next line.
//! So floods also queue for a permit, and only one for each thread is ever ready to run.

use tokio::sync::Semaphore;

use super::brake::Brake;

/// A person or a test never sends this many lines ahead, so a client that does is a flood.
const FLOOD_FRAMES: u64 = 16;
/// A flood gives way after this many frames, however short their replies are.
const BATCH_FRAMES: u64 = 100;

/// The queue that all of a server's floods share.
#[derive(Debug)]
pub(super) struct Throttle {
    permits: Semaphore,
    brake: Brake,
}

impl Throttle {
    pub(super) fn new(threads: usize, brake: Brake) -> Self {
        Self {
            permits: Semaphore::new(threads.max(1)),
            brake,
        }
    }

    /// A flood calls this before each of its batches.
    ///
    /// The permit is released before the batch is played, and that is on purpose. With floods A and
    /// B on one thread, A takes the permit and yields, while B sleeps in the queue. Every honest
    /// client that is ready now runs. Then A wakes B and plays its batch. B takes the permit and
    /// yields in its turn. So the honest clients run between any two batches.
    pub(super) async fn let_others_go_first(&self) {
        let _permit = self.permits.acquire().await;
        self.brake.released().await;
        // Tokio runs every other task that is ready, and looks for new input, before it comes back.
        tokio::task::yield_now().await;
    }
}

/// How far one client is ahead of its replies.
#[derive(Debug, Default)]
pub(super) struct Pace {
    /// How many frames in a row were there before the connection asked for them.
    frames_ahead: u64,
}

impl Pace {
    pub(super) fn count_frame_sent_ahead(&mut self) {
        self.frames_ahead += 1;
    }

    /// The connection has had to wait for the client, which is therefore not ahead.
    pub(super) fn reset(&mut self) {
        self.frames_ahead = 0;
    }

    pub(super) fn is_flooding(&self) -> bool {
        self.frames_ahead >= FLOOD_FRAMES
    }

    /// This is true when the client has just become a flood, and after each batch from then on: at
    /// 16 frames ahead, at 116, at 216, and so on.
    pub(super) fn must_give_way(&self) -> bool {
        self.is_flooding() && (self.frames_ahead - FLOOD_FRAMES).is_multiple_of(BATCH_FRAMES)
    }
}
