//! Whether results can be stored, and the check that the folder is still the one being served.
//!
//! A server that cannot store results must not look well, or a class would lose its grades without
//! anybody noticing. The log, the board and `/healthz` all report what is kept here.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::files::{self, DATABASE, SERVER_MARK, WAL, file_id};

#[derive(Debug, Default)]
pub(crate) struct Health {
    /// Why results cannot be stored, while they cannot.
    pub(crate) problem: Mutex<Option<String>>,
    pub(crate) failures: AtomicU64,
}

impl Health {
    /// Notes a failure, and how many `requests` it cost. It is logged if it is new or cost any.
    pub(super) fn fail(&self, error: String, requests: usize) {
        let is_new = self.problem.lock().replace(error.clone()).is_none();
        if is_new || requests > 0 {
            self.failures
                .fetch_add(requests.max(1) as u64, Ordering::Relaxed);
            tracing::error!(target: "guessd", event = "storage-failed", error, requests);
        }
    }

    pub(super) fn recover(&self) {
        if self.problem.lock().take().is_some() {
            tracing::warn!(target: "guessd", event = "storage-restored");
        }
    }
}

/// SQLite goes on writing to files that are deleted, so the server has to look for itself.
pub(super) struct FolderWatch {
    database: WatchedFile,
    wal: WatchedFile,
    lock: File,
    /// This is written in the lock file. A backup that is copied over the folder wipes it out.
    mark: [u8; 8],
    /// This file has the mark too, so that such a copy can also be noticed after a crash.
    mark_file: PathBuf,
}

/// A path, with the identity of the file that it led to when the server started.
struct WatchedFile {
    path: PathBuf,
    id: (u64, u64),
}

impl FolderWatch {
    pub(super) fn new(folder: &Path, mut lock: File) -> io::Result<Self> {
        let mark = super::now().to_le_bytes();
        lock.write_all(&mark)?;
        // A power cut must not leave the second mark without the first.
        lock.sync_data()?;
        files::open_private(folder, SERVER_MARK)?.write_all(&mark)?;
        Ok(Self {
            database: WatchedFile::new(&folder.join(DATABASE))?,
            wal: WatchedFile::new(&folder.join(WAL))?,
            lock,
            mark,
            mark_file: std::path::absolute(folder.join(SERVER_MARK))?,
        })
    }

    /// Records that the server has stopped in order.
    pub(super) fn end(&self) {
        // If the file stays, the next program to open the folder checks it and removes it.
        let _ = fs::remove_file(&self.mark_file);
    }

    pub(super) fn wal_bytes(&self) -> u64 {
        fs::metadata(&self.wal.path).map_or(0, |wal| wal.len())
    }

    pub(super) fn check(&mut self) -> Result<(), &'static str> {
        if !self.database.is_still_there() || !self.wal.is_still_there() {
            return Err(
                "the data folder was deleted, moved or replaced while the server was running",
            );
        }
        if self.read_mark().ok() != Some(self.mark) {
            return Err("the data folder was overwritten while the server was running");
        }
        Ok(())
    }

    fn read_mark(&mut self) -> io::Result<[u8; 8]> {
        let mut mark = [0; 8];
        self.lock.rewind()?;
        self.lock.read_exact(&mut mark)?;
        Ok(mark)
    }
}

impl WatchedFile {
    fn new(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: std::path::absolute(path)?,
            id: file_id(&fs::metadata(path)?),
        })
    }

    fn is_still_there(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| file_id(&metadata) == self.id)
    }
}
