//! The thread that owns the server's connection to the database.
//!
//! It takes all the jobs that are queued, commits once, and only then responds. So nothing is
//! announced before it is on disk, and many players share the cost of one sync.
//!
//! The thread never waits for another program that has locked the database, such as a roster
//! import. A job that needs the lock is put aside and tried again, and jobs that only read go on.

use std::collections::VecDeque;
use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;

use super::data_dir::{BUSY_TIMEOUT, FORMAT, Location, MAX_WAL_BYTES};
use super::error::Cause;
use super::health::FolderWatch;
use super::{DataDir, Health, Locked, Store, StoreError};
use crate::session::Response;
use crate::session::request::{Job, JobQueue};

/// The most jobs that share one commit.
const MAX_BATCH: usize = 1024;
/// How often an idle server looks after its folder.
const CHECK_INTERVAL: Duration = Duration::from_millis(400);
/// How often the lock is tried while jobs are waiting for it.
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

struct Writer {
    store: Store,
    queue: JobQueue,
    /// The jobs that found the database locked, oldest first, each with the time when it did.
    locked_out: VecDeque<(Box<dyn Job>, Instant)>,
    /// A database in memory or in a read-only folder is not watched.
    watch: Option<FolderWatch>,
    health: Arc<Health>,
}

impl DataDir {
    /// Starts the thread. It ends, and unlocks the folder, once nobody is left to send it jobs.
    pub(crate) fn serve(&self, queue: JobQueue) -> Result<JoinHandle<()>, StoreError> {
        let writer = self.writer(queue).map_err(|cause| self.error(cause))?;
        std::thread::Builder::new()
            .name("guessd-store".into())
            .spawn(move || writer.run())
            .map_err(|error| self.error(error))
    }

    fn writer(&self, queue: JobQueue) -> Result<Writer, Cause> {
        let (store, folder_lock) = match self.open_writable(true) {
            // A read-only backup can still be looked at on the board.
            Err(Cause::Io(error))
                if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) =>
            {
                let mut store = self.open_read_only().map_err(|_| error)?;
                store.access_lock = None;
                self.health.fail("the data folder is read-only".into(), 0);
                (store, None)
            }
            opened => opened?,
        };
        let watch = match (&self.location, folder_lock) {
            (Location::Folder(folder), Some(lock)) => Some(FolderWatch::new(folder, lock)?),
            _ => None,
        };
        Ok(Writer {
            store,
            queue,
            locked_out: VecDeque::new(),
            watch,
            health: self.health.clone(),
        })
    }
}

impl Writer {
    fn run(mut self) {
        while let Some(mut batch) = self.next_batch() {
            // A panic is a bug, but it must cost only this batch. No other thread would take over.
            let committed = catch_unwind(AssertUnwindSafe(|| self.run_batch(&mut batch)));
            match committed {
                Ok(Ok(())) => self.respond(batch),
                Ok(Err(error)) => self.fail(batch, error.to_string()),
                Err(_) => self.fail(batch, "a bug in guessd stopped a request".into()),
            }
            self.give_up_on_lock();
        }
        self.close();
    }

    /// Waits for jobs. The batch is empty if none came for a while, and `None` if none ever will.
    fn next_batch(&mut self) -> Option<Vec<Box<dyn Job>>> {
        let patience = if self.locked_out.is_empty() {
            CHECK_INTERVAL
        } else {
            RETRY_INTERVAL
        };
        let mut batch = Vec::new();
        match self.queue.jobs.recv_timeout(patience) {
            Ok(first) => batch.push(first),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
        }
        batch.extend(self.queue.jobs.try_iter().take(MAX_BATCH - 1));

        if !self.locked_out.is_empty() && !is_locked(&self.store.writing()) {
            let waited = self.locked_out.drain(..).map(|(job, _)| job);
            batch = waited.chain(batch).collect();
        }
        Some(batch)
    }

    fn run_batch(&mut self, batch: &mut [Box<dyn Job>]) -> Response<()> {
        self.check_folder()?;
        if batch.is_empty() && self.locked_out.is_empty() {
            self.use_idle_time()?;
        }
        for job in batch {
            let ran = job.run(&self.store);
            if !is_locked(&ran) {
                ran?;
            }
        }
        let has_written = self.store.commit()?;
        if has_written {
            // If the folder was deleted meanwhile, the commit went into a file that is gone.
            self.check_folder()?;
            self.health.recover();
        }
        Ok(())
    }

    fn use_idle_time(&self) -> Response<()> {
        let wal_bytes = self.watch.as_ref().map_or(0, FolderWatch::wal_bytes);
        if wal_bytes > MAX_WAL_BYTES.into() {
            self.store.empty_wal();
        }
        // After a failure, a harmless write is tried. If it commits, storage works again.
        if self.health.problem.lock().is_some() {
            self.store
                .writing()?
                .pragma_update(None, "user_version", FORMAT)?;
        }
        Ok(())
    }

    fn respond(&mut self, batch: Vec<Box<dyn Job>>) {
        for job in batch {
            if job.has_run() {
                job.respond();
            } else {
                self.locked_out.push_back((job, Instant::now()));
            }
        }
    }

    /// Undoes the whole batch. Each of its jobs is dropped, which tells its session that it failed.
    fn fail(&self, batch: Vec<Box<dyn Job>>, error: String) {
        let _ = self.store.db.execute_batch("ROLLBACK");
        self.health.fail(error, batch.len());
    }

    /// Fails the jobs that have waited too long for the lock, or all of them at shutdown.
    fn give_up_on_lock(&mut self) {
        let overdue = self.locked_out.partition_point(|(_, since)| {
            since.elapsed() >= BUSY_TIMEOUT || self.queue.out_of_time.is_cancelled()
        });
        if overdue > 0 {
            self.health.fail(Locked.to_string(), overdue);
            self.locked_out.drain(..overdue);
        }
    }

    fn check_folder(&mut self) -> Result<(), &'static str> {
        self.watch.as_mut().map_or(Ok(()), FolderWatch::check)
    }

    /// Leaves everything in one file, which is safe to copy. If the files are no longer ours, as
    /// after a restore, it must not write to them at all.
    fn close(mut self) {
        if self.check_folder().is_ok() {
            self.store.empty_wal();
            if let Some(watch) = &self.watch {
                watch.end();
            }
        } else {
            let _ = self
                .store
                .db
                .set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
    }
}

fn is_locked<T>(response: &Response<T>) -> bool {
    response.as_ref().is_err_and(|error| error.is::<Locked>())
}

#[tokio::test]
async fn a_panic_in_a_job_undoes_its_work_is_reported_and_leaves_the_thread_alive() {
    use std::sync::atomic::Ordering;

    use crate::protocol::Error;
    use crate::session::request::DatabaseHandle;

    let data_dir = DataDir::in_memory();
    let mut database = DatabaseHandle::default();
    data_dir.serve(database.open_queue()).unwrap();

    let buggy = database.request::<()>(
        |db| {
            db.register("Ada")?;
            panic!("a planted bug");
        },
        false,
    );
    assert_eq!(buggy.await, Err(Error::STORAGE));
    assert_eq!(data_dir.health.failures.load(Ordering::Relaxed), 1);

    let (player, _) = database
        .request(|db| db.register("Ada"), false)
        .await
        .unwrap();
    assert_eq!(&*player.name, "Ada");
}
