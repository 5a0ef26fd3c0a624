//! The way from async sessions to the database, which has a thread of its own.

use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use rusqlite::config::DbConfig;
use tokio::sync::oneshot;

use super::data_dir::{FORMAT, Location, MAX_WAL_BYTES};
use super::error::Cause;
use super::health::FolderWatch;
use super::{DataDir, Health, Store, StoreError};
use crate::protocol::{Error, store_errors};
use crate::session::{Request, Response};

/// The most requests that share one commit.
const MAX_BATCH: usize = 1024;
/// How often an idle server looks after its folder.
const CHECK_INTERVAL: Duration = Duration::from_millis(400);

/// Runs a request, and returns the way to respond once that is committed.
type Job = Box<dyn FnOnce(&Store) -> Response<Respond> + Send>;
type Respond = Box<dyn FnOnce()>;

/// The queue needs no bound of its own, since a session has one request out at a time.
#[derive(Debug)]
pub(crate) struct StoreHandle(mpsc::Sender<Job>);

/// What the database's thread owns.
struct Writer {
    store: Store,
    watch: Option<FolderWatch>,
    health: Arc<Health>,
}

impl DataDir {
    /// The thread ends, and unlocks the folder, once the handle is dropped.
    pub(crate) fn serve(&self) -> Result<(StoreHandle, Option<JoinHandle<()>>), StoreError> {
        let writer = self.writer().map_err(|cause| self.error(cause))?;
        let (sender, queue) = mpsc::channel();
        let thread = std::thread::Builder::new().name("guessd-store".into());
        let thread = thread
            .spawn(move || writer.run(&queue))
            .map_err(|error| self.error(error))?;
        Ok((StoreHandle(sender), Some(thread)))
    }

    fn writer(&self) -> Result<Writer, Cause> {
        let (store, lock) = match self.open_writable(true) {
            // A read-only backup can still be looked at on the board.
            Err(Cause::Io(error))
                if [PermissionDenied, ReadOnlyFilesystem].contains(&error.kind()) =>
            {
                let mut store = self.open_read_only().map_err(|_| error)?;
                store.access_lock = None;
                self.health.fail("the data folder is read-only".into(), 0);
                (store, None)
            }
            opened => opened?,
        };
        let watch = match (&self.location, lock) {
            (Location::Folder(folder), Some(lock)) => Some(FolderWatch::new(folder, lock)?),
            _ => None,
        };
        Ok(Writer {
            store,
            watch,
            health: self.health.clone(),
        })
    }
}

impl Writer {
    fn run(mut self, queue: &mpsc::Receiver<Job>) {
        loop {
            let batch = match queue.recv_timeout(CHECK_INTERVAL) {
                Ok(first) => [first]
                    .into_iter()
                    .chain(queue.try_iter())
                    .take(MAX_BATCH)
                    .collect(),
                Err(RecvTimeoutError::Timeout) => Vec::new(),
                Err(RecvTimeoutError::Disconnected) => return self.close(),
            };
            let (requests, mut responses) = (batch.len(), Vec::new());
            match self.run_batch(batch, &mut responses) {
                Ok(()) => responses.into_iter().for_each(|respond| respond()),
                // The responses are dropped, which each session takes as an error.
                Err(error) => {
                    let _ = self.store.db.execute_batch("ROLLBACK");
                    self.health.fail(error.to_string(), requests);
                }
            }
        }
    }

    fn run_batch(&mut self, batch: Vec<Job>, responses: &mut Vec<Respond>) -> Response<()> {
        self.check_folder()?;
        if batch.is_empty()
            && self
                .watch
                .as_ref()
                .is_some_and(|it| it.wal_bytes() > MAX_WAL_BYTES.into())
        {
            self.store.empty_wal();
        }
        if batch.is_empty() && self.health.problem.lock().is_some() {
            // A write that changes nothing shows whether the trouble is over.
            self.store
                .writing()?
                .pragma_update(None, "user_version", FORMAT)?;
        }
        for job in batch {
            responses.push(job(&self.store)?);
        }
        if self.store.commit()? {
            self.check_folder()?;
            self.health.recover();
        }
        Ok(())
    }

    fn check_folder(&mut self) -> Result<(), &'static str> {
        self.watch.as_mut().map_or(Ok(()), FolderWatch::check)
    }

    /// Leaves all in one file, which is safe to copy, unless the files are no longer ours.
    fn close(mut self) {
        if self.check_folder().is_ok() {
            self.store.empty_wal();
        } else {
            let _ = self
                .store
                .db
                .set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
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
        self.0.send(job).map_err(|_| store_errors::STORAGE)?;
        receiver.await.map_err(|_| store_errors::STORAGE)?
    }
}
