//! Whether results can be stored, and the check that the folder is still the one being served.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::files::{DATABASE, WAL, file_id};

#[derive(Debug, Default)]
pub(crate) struct Health {
    /// Why results cannot be stored, while they cannot.
    pub(crate) problem: Mutex<Option<String>>,
    pub(crate) failures: AtomicU64,
}

impl Health {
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
    files: [(PathBuf, (u64, u64)); 2],
    lock: File,
    /// Written in the lock file, so that a backup that is copied over the folder wipes it.
    mark: [u8; 8],
}

impl FolderWatch {
    pub(super) fn new(folder: &std::path::Path, mut lock: File) -> io::Result<Self> {
        let mark = super::now().to_le_bytes();
        lock.write_all(&mark)?;
        let identify = |name| {
            let path = std::path::absolute(folder.join(name))?;
            fs::metadata(&path).map(|metadata| (path, file_id(&metadata)))
        };
        Ok(Self {
            files: [identify(DATABASE)?, identify(WAL)?],
            lock,
            mark,
        })
    }

    pub(super) fn wal_bytes(&self) -> u64 {
        fs::metadata(&self.files[1].0).map_or(0, |wal| wal.len())
    }

    pub(super) fn check(&mut self) -> Result<(), &'static str> {
        let is_there =
            |(path, id): &(PathBuf, _)| fs::metadata(path).is_ok_and(|it| file_id(&it) == *id);
        let mut mark = [0; 8];
        let read = self
            .lock
            .rewind()
            .and_then(|()| self.lock.read_exact(&mut mark));
        if !self.files.iter().all(is_there) {
            Err("the data folder was deleted, moved or replaced while the server was running")
        } else if read.is_err() || mark != self.mark {
            Err("the data folder was overwritten while the server was running")
        } else {
            Ok(())
        }
    }
}
