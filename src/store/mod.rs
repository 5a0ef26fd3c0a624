//! All SQL and the stored format: names, chips and results, in SQLite.
//!
//! One thread takes a batch of requests, commits once, and only then responds, so nothing is
//! announced before it is on disk and many players share the cost of one sync.

mod accounts;
mod code;
mod data_dir;
mod format;
mod handle;
#[cfg(feature = "cli")]
pub(crate) mod lab;
mod name;
mod results;
mod sql;

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::Connection;

pub(crate) use code::LoginCode;
pub(crate) use data_dir::DataDir;
pub use data_dir::StoreError;
pub(crate) use handle::StoreHandle;
pub(crate) use name::Name;
use sql::Sql;

/// One connection to the database.
#[derive(Debug)]
pub(crate) struct Store(Connection);

impl crate::session::Database for Store {}

impl Store {
    /// Takes the write lock until the commit. Only a write does, so that a read never waits for
    /// another process, such as a roster import.
    fn writing(&self) -> rusqlite::Result<&Connection> {
        if self.0.is_autocommit() {
            self.0.run("BEGIN IMMEDIATE", [])?;
        }
        Ok(&self.0)
    }

    pub(crate) fn commit(&self) -> rusqlite::Result<()> {
        if self.0.is_autocommit() { Ok(()) } else { self.0.run("COMMIT", []).map(drop) }
    }
}

impl crate::Builder {
    /// Keeps players and results in this folder. Without one, nothing touches the disk.
    pub fn data_dir(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.data_dir = DataDir::Folder(folder.into());
        self
    }
}

/// The time in Unix milliseconds.
pub(crate) fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
