//! The way from async sessions to the database, which has a thread of its own.

use std::sync::mpsc;
use std::thread::JoinHandle;

use tokio::sync::oneshot;

use super::{DataDir, Store, StoreError};
use crate::protocol::{Error, refusals};
use crate::session::{Request, Response};

/// The most requests that share one commit.
const MAX_BATCH: usize = 1024;

/// Runs a request, and returns the way to respond once that is committed.
type Job = Box<dyn FnOnce(&Store) -> Response<Box<dyn FnOnce()>> + Send>;

/// The queue needs no bound of its own, since a session has one request out at a time.
#[derive(Debug)]
pub(crate) struct StoreHandle(mpsc::Sender<Job>);

impl DataDir {
    /// The thread ends, and unlocks the folder, once the handle is dropped.
    pub(crate) fn serve(&self) -> Result<(StoreHandle, Option<JoinHandle<()>>), StoreError> {
        let (lock, store) = (self.claim()?, self.open_or_create()?);
        let (sender, queue) = mpsc::channel();
        let thread = std::thread::Builder::new().name("guessd-store".into()).spawn(move || {
            while let Ok(first) = queue.recv() {
                let batch: Vec<_> =
                    [first].into_iter().chain(queue.try_iter()).take(MAX_BATCH).collect();
                let requests = batch.len();
                if let Err(error) = store.run_batch(batch) {
                    let _ = store.0.execute_batch("ROLLBACK");
                    let error = error.to_string();
                    tracing::error!(target: "guessd", event = "storage-failed", error, requests);
                }
            }
            drop((store, lock));
        });
        Ok((StoreHandle(sender), Some(self.attempt(|| Ok(thread?))?)))
    }
}

impl Store {
    /// A failure drops every response of the batch, which each session takes as an error.
    fn run_batch(&self, batch: Vec<Job>) -> Response<()> {
        let responses = batch.into_iter().map(|job| job(self)).collect::<Response<Vec<_>>>()?;
        self.commit()?;
        responses.into_iter().for_each(|respond| respond());
        Ok(())
    }
}

impl StoreHandle {
    pub(crate) async fn request<T: Send + 'static>(&self, request: Request<T>) -> Result<T, Error> {
        let (sender, receiver) = oneshot::channel();
        let job: Job = Box::new(move |store| {
            let response = match request(store) {
                Ok(response) => Ok(response),
                Err(error) => Err(*error.downcast::<Error>()?),
            };
            // A session that has ended meanwhile is still bound by its request.
            Ok(Box::new(move || drop(sender.send(response))))
        });
        self.0.send(job).map_err(|_| refusals::STORAGE)?;
        receiver.await.map_err(|_| refusals::STORAGE)?
    }
}
