//! All SQL and the stored format: names, chips and results, in SQLite.
//!
//! A server reaches the database through one thread, in `writer.rs`. The teacher's commands open it
//! themselves, from another process, and may do so while a server is running.

mod accounts;
mod attempts;
mod code;
mod data_dir;
mod error;
pub(crate) mod files;
mod format;
mod health;
#[cfg(feature = "cli")]
pub(crate) mod lab;
mod name;
mod results;
mod schema;
mod side_files;
pub(crate) mod spelling;
mod sql;
mod writer;

use std::fs::{File, TryLockError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, ErrorCode};

pub(crate) use code::LoginCode;
pub(crate) use data_dir::DataDir;
pub use error::StoreError;
pub(crate) use health::Health;
pub(crate) use name::Name;
use side_files::WalKeeper;
use sql::Sql;

use crate::session::{Database, Response};

/// Anyone can make up names. Past this size the database keeps less about such players, so that
/// 10,000 of them stay under 1 GB.
const LARGE_DATABASE_BYTES: i64 = 400_000_000;

/// One connection to the database.
#[derive(Debug)]
pub(crate) struct Store {
    db: Connection,
    /// Fields are dropped in their order, so this acts after the database has been closed.
    _wal_keeper: Option<WalKeeper>,
    /// SQLite has no queue for writers, so a busy server could keep a teacher's command out for
    /// ever. The command holds this lock while it waits, which stops the server's next write.
    access_lock: Option<File>,
    /// Above this size, less is kept about players made with `/name`. Tests lower it.
    pub(crate) large_database_bytes: i64,
}

/// Another program is writing to the database. Nothing has been written, so it is safe to try
/// again.
#[derive(Debug, thiserror::Error)]
#[error("another program has locked the database")]
struct Locked;

impl Database for Store {}

impl Store {
    fn new(db: Connection, access_lock: Option<File>) -> Self {
        Self {
            db,
            _wal_keeper: None,
            access_lock,
            large_database_bytes: LARGE_DATABASE_BYTES,
        }
    }

    /// Takes SQLite's write lock until the commit, or fails at once with [`Locked`].
    ///
    /// Only a write takes it, so that a read never depends on another program.
    fn writing(&self) -> Response<&Connection> {
        if self.is_writing() {
            return Ok(&self.db);
        }
        if let Some(lock) = &self.access_lock {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => return Err(Locked.into()),
                locked => locked?,
            }
        }
        let begun = self.without_waiting("BEGIN IMMEDIATE");
        if let Some(lock) = &self.access_lock {
            lock.unlock()?;
        }
        match begun {
            Ok(()) => Ok(&self.db),
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                Err(Locked.into())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// The same for a teacher's command, which has nothing else to do and so waits for its turn.
    #[cfg(feature = "cli")]
    fn writing_for_teacher(&self) -> anyhow::Result<&Connection> {
        if let Some(lock) = &self.access_lock {
            lock.lock()?;
        }
        let begun = self.db.run("BEGIN IMMEDIATE", []);
        if let Some(lock) = &self.access_lock {
            lock.unlock()?;
        }
        begun?;
        Ok(&self.db)
    }

    fn is_writing(&self) -> bool {
        !self.db.is_autocommit()
    }

    /// Returns whether there was anything to commit.
    pub(crate) fn commit(&self) -> rusqlite::Result<bool> {
        if !self.is_writing() {
            return Ok(false);
        }
        self.db.run("COMMIT", [])?;
        Ok(true)
    }

    /// Moves the write-ahead log into the database. That does nothing while another program reads.
    fn empty_wal(&self) {
        let _ = self.without_waiting("PRAGMA wal_checkpoint(TRUNCATE)");
    }

    /// Runs `sql`, which fails at once if it needs a lock that another program has.
    fn without_waiting(&self, sql: &str) -> rusqlite::Result<()> {
        self.db.busy_timeout(Duration::ZERO)?;
        let ran = self.db.execute_batch(sql);
        self.db.busy_timeout(data_dir::BUSY_TIMEOUT)?;
        ran
    }
}

/// The time in Unix milliseconds.
pub(crate) fn now() -> i64 {
    let since_epoch = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    since_epoch.as_millis() as i64
}
