//! What the database's two side files say about a folder, and how the WAL is kept in place.
//!
//! SQLite uses a write-ahead log, the WAL, which takes each commit first. It keeps an index of the
//! WAL in a second file. Both exist while a program has the database open, and SQLite deletes them
//! when the last program closes it. A crash leaves them behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::files::{self, DATABASE, SERVER_LOCK, SERVER_MARK, WAL, WAL_INDEX};

#[derive(Clone, Copy)]
pub(super) struct SideFiles {
    has_commits: bool,
    has_index: bool,
    pub(super) has_server: bool,
    is_overwritten: bool,
}

impl SideFiles {
    /// The caller must hold the access lock, so that no server is starting at this moment.
    pub(super) fn of(folder: &Path) -> Self {
        let is_locked = |lock: File| lock.try_lock_shared().is_err();
        Self {
            has_commits: fs::metadata(folder.join(WAL)).is_ok_and(|wal| wal.len() > 0),
            has_index: folder.join(WAL_INDEX).exists(),
            has_server: File::open(folder.join(SERVER_LOCK)).is_ok_and(is_locked),
            is_overwritten: is_overwritten(folder),
        }
    }

    /// Whether nobody has the database open, and all of its commits are in its own file.
    pub(super) fn is_at_rest(self) -> bool {
        !self.has_commits && !self.has_index
    }

    pub(super) fn may_be_from_crash(self) -> bool {
        self.has_commits && !self.has_server
    }

    /// Whether the WAL may hold the commits of a database that has been replaced. SQLite cannot
    /// tell, and would mix the two.
    pub(super) fn may_be_of_another_database(self) -> bool {
        self.may_be_from_crash() && self.is_overwritten
    }

    /// The options with which SQLite can read the database while it writes as little as it can.
    /// That lets a teacher rescue the grades from a disk that is full.
    pub(super) fn options_to_read(self) -> &'static str {
        if self.is_at_rest() {
            // SQLite makes side files even to read, unless it is promised that nobody will write.
            "mode=ro&immutable=1"
        } else if self.has_index && !self.has_server {
            // With this option, SQLite rebuilds the index in memory and not in its file.
            "mode=ro&readonly_shm=1"
        } else {
            "mode=ro"
        }
    }
}

/// Whether a backup was copied over the folder of a server that did not stop in order.
///
/// A server writes the same mark in two files. Every backup has a lock file, which replaces one of
/// the two. The other exists only until the server stops, so a backup does not have it.
fn is_overwritten(folder: &Path) -> bool {
    let Ok(mark) = fs::read(folder.join(SERVER_MARK)) else {
        return false;
    };
    fs::read(folder.join(SERVER_LOCK)).is_ok_and(|in_lock| !in_lock.starts_with(&mark))
}

/// Puts an empty WAL in the folder when it is dropped, if SQLite has deleted the real one.
///
/// Any folder may be used as a backup, and its files may be copied over those of a server that
/// crashed. The empty WAL then replaces that server's WAL. That server's commits do not belong to the
/// backup's database, and would corrupt it.
#[derive(Debug)]
pub(super) struct WalKeeper {
    pub(super) folder: PathBuf,
}

impl Drop for WalKeeper {
    fn drop(&mut self) {
        if self.folder.join(DATABASE).exists() {
            // The folder may have become read-only, and then there is nothing more to be done.
            let _ = files::private()
                .create_new(true)
                .open(self.folder.join(WAL));
        }
    }
}
