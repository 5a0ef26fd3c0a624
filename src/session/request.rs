//! The way from async sessions to the database, which has a thread of its own.
//!
//! SQLite blocks while it waits for the disk, so it must not run on Tokio's threads. A session puts
//! a [`Job`] in a queue and awaits the response on a one-shot channel. The queue needs no limit of
//! its own, since a session waits for one request before it makes another.
//!
//! At the other end, `store/writer.rs` does this, over and over:
//!
//! ```text
//! take every job that is queued, and call `run` on each
//! commit, once for all of them
//! call `respond` on each
//! ```

// Without the feature `store`, nothing is at the other end of the queue.
#![cfg_attr(not(feature = "store"), allow(dead_code))]

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;

use tokio::sync::{Semaphore, oneshot};
use tokio_util::sync::CancellationToken;

use super::database::{Database, Response};
use crate::protocol::Error;

/// How many requests from flooding clients may be out at once. That is enough to share a commit
/// well, and few enough that an honest player's request is not kept waiting behind them.
const MAX_FLOOD_REQUESTS: usize = 64;

/// The sessions' end of the queue.
#[derive(Debug)]
pub(crate) struct DatabaseHandle {
    /// A server that keeps no players has no queue.
    jobs: Option<mpsc::Sender<Box<dyn Job>>>,
    flood_permits: Semaphore,
    out_of_time: CancellationToken,
    failures: AtomicU64,
}

/// The database's end of the queue.
pub(crate) struct JobQueue {
    pub(crate) jobs: mpsc::Receiver<Box<dyn Job>>,
    /// Once this is cancelled, a job that would have to wait for another program must fail.
    pub(crate) out_of_time: CancellationToken,
}

/// One request, as the database's thread sees it. Dropping it tells the session that it failed.
pub(crate) trait Job: Send {
    /// Does the work, and keeps the response. If the database was locked, it can be run again.
    fn run(&mut self, database: &dyn Database) -> Response<()>;

    fn has_run(&self) -> bool;

    /// Sends the response. This must wait until the work is committed.
    fn respond(self: Box<Self>);
}

impl Default for DatabaseHandle {
    fn default() -> Self {
        Self {
            jobs: None,
            flood_permits: Semaphore::new(MAX_FLOOD_REQUESTS),
            out_of_time: CancellationToken::new(),
            failures: AtomicU64::new(0),
        }
    }
}

impl DatabaseHandle {
    /// Makes the queue. Until then, every request is refused with `NO_STORE`.
    pub(crate) fn open_queue(&mut self) -> JobQueue {
        let (sender, jobs) = mpsc::channel();
        self.jobs = Some(sender);
        JobQueue {
            jobs,
            out_of_time: self.out_of_time.clone(),
        }
    }

    /// Runs `work` on the database's thread, and responds once what it wrote is on disk.
    pub(crate) fn request<T: Send + 'static>(
        &self,
        work: impl Fn(&dyn Database) -> Response<T> + Send + 'static,
        is_flooding: bool,
    ) -> impl Future<Output = Result<T, Error>> {
        let (sender, receiver) = oneshot::channel();
        self.submit(Request::boxed(work, sender), receiver, is_flooding)
    }

    /// Queues work that the player is told nothing about, and does not wait for it. So the caller
    /// must limit how often a client can cause this.
    pub(crate) fn request_without_waiting(
        &self,
        work: impl Fn(&dyn Database) -> Response<()> + Send + 'static,
    ) {
        if let Some(jobs) = &self.jobs {
            let (sender, _) = oneshot::channel();
            let _ = jobs.send(Request::boxed(work, sender));
        }
    }

    async fn submit<T>(
        &self,
        job: Box<dyn Job>,
        receiver: oneshot::Receiver<Result<T, Error>>,
        is_flooding: bool,
    ) -> Result<T, Error> {
        let jobs = self.jobs.as_ref().ok_or(Error::NO_STORE)?;
        let _permit = if is_flooding {
            self.flood_permits.acquire().await.ok()
        } else {
            None
        };
        // If nobody takes the job, it is dropped, and that shows below as any other failure does.
        let _ = jobs.send(job);
        receiver.await.unwrap_or_else(|_| {
            self.failures.fetch_add(1, Ordering::Relaxed);
            Err(Error::STORAGE)
        })
    }

    /// How many requests have failed so far. One that was refused has not failed.
    pub(crate) fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }

    /// From now on, a request fails at once if another program has locked the database.
    pub(crate) fn stop_waiting_for_locks(&self) {
        self.out_of_time.cancel();
    }
}

struct Request<T, F> {
    work: F,
    response: Option<Result<T, Error>>,
    sender: oneshot::Sender<Result<T, Error>>,
}

impl<T, F> Request<T, F> {
    fn boxed(work: F, sender: oneshot::Sender<Result<T, Error>>) -> Box<Self> {
        Box::new(Self {
            work,
            response: None,
            sender,
        })
    }
}

impl<T: Send, F: Fn(&dyn Database) -> Response<T> + Send> Job for Request<T, F> {
    fn run(&mut self, database: &dyn Database) -> Response<()> {
        match (self.work)(database) {
            Ok(value) => self.response = Some(Ok(value)),
            Err(error) => match error.downcast::<Error>() {
                // The request was refused, as for a name that is taken. The player is told why.
                Ok(refusal) => self.response = Some(Err(*refusal)),
                // The database itself has failed, which its thread must deal with.
                Err(failure) => return Err(failure),
            },
        }
        Ok(())
    }

    fn has_run(&self) -> bool {
        self.response.is_some()
    }

    fn respond(self: Box<Self>) {
        if let Some(response) = self.response {
            let _ = self.sender.send(response);
        }
    }
}
