//! All SQL and the stored format: names, chips and results, in SQLite.
//!
//! One thread takes a batch of requests, commits once, and only then responds, so nothing is
//! announced before it is on disk and many players share the cost of one sync.

mod accounts;
mod code;
mod data_dir;
mod error;
pub(crate) mod files;
mod format;
mod handle;
mod health;
#[cfg(feature = "cli")]
pub(crate) mod lab;
mod name;
mod results;
mod schema;
mod sql;

use std::fs::File;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rusqlite::Connection;

pub(crate) use code::LoginCode;
pub(crate) use data_dir::DataDir;
pub use error::StoreError;
pub(crate) use handle::StoreHandle;
pub(crate) use health::Health;
pub(crate) use name::Name;
use sql::Sql;

use crate::session::{Database, Response};

/// One connection to the database.
#[derive(Debug)]
pub(crate) struct Store {
    db: Connection,
    access_lock: Option<File>,
}

impl Database for Store {}

impl Store {
    /// Takes the write lock until the commit. Only a write does, so that a read never waits for
    /// another process, such as a roster import.
    fn writing(&self) -> Response<&Connection> {
        if self.db.is_autocommit() {
            // SQLite's waiters only poll, so a busy server would never let a command in. While
            // one waits with this lock, the other cannot begin again.
            self.access_lock.as_ref().map(File::lock).transpose()?;
            let begun = self.db.run("BEGIN IMMEDIATE", []);
            self.access_lock.as_ref().map(File::unlock).transpose()?;
            begun?;
        }
        Ok(&self.db)
    }

    /// Does nothing while another process is reading.
    fn empty_wal(&self) {
        let _ = self.db.busy_timeout(Duration::ZERO);
        let _ = self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        let _ = self.db.busy_timeout(data_dir::BUSY_TIMEOUT);
    }

    /// Returns whether there was anything to commit.
    pub(crate) fn commit(&self) -> rusqlite::Result<bool> {
        if self.db.is_autocommit() {
            Ok(false)
        } else {
            self.db.run("COMMIT", []).map(|_| true)
        }
    }
}

impl crate::Builder {
    /// Keeps players and results in this folder. Without one, nothing touches the disk.
    pub fn data_dir(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.data_dir = DataDir::new(folder.into());
        self
    }
}

/// The time in Unix milliseconds.
pub(crate) fn now() -> i64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_millis() as i64)
}
