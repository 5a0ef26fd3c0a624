//! The files of a data folder, and who may read them.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(super) use platform::file_id;

pub(super) const DATABASE: &str = "guessd.db";
/// A database takes its real name only once it is whole.
pub(super) const NEW_DATABASE: &str = "guessd.db.new";
pub(super) const WAL: &str = "guessd.db-wal";
pub(super) const WAL_INDEX: &str = "guessd.db-shm";
/// Locked by the server for as long as it runs.
pub(super) const SERVER_LOCK: &str = "guessd.lock";
/// Locked for a moment by whoever opens the database or begins to write to it.
pub(super) const ACCESS_LOCK: &str = "guessd.setup";

/// Opens or makes a file that only its owner can read. SQLite gives its side files the same mode.
pub(super) fn open_private(folder: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // A folder that holds other things, such as a home folder, is not ours to close.
    let ours = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with("guessd.");
    if fs::read_dir(folder)?.flatten().all(ours) {
        restrict(folder);
    }
    let file = private()
        .read(true)
        .create(true)
        .truncate(false)
        .open(folder.join(name))?;
    restrict(&folder.join(name));
    Ok(file)
}

/// Gives a new database its real name, durably.
pub(super) fn install_database(folder: &Path) -> io::Result<()> {
    open_private(folder, NEW_DATABASE)?.sync_all()?;
    fs::rename(folder.join(NEW_DATABASE), folder.join(DATABASE))?;
    platform::sync_folder(folder)
}

pub(crate) use platform::private;
pub(super) use platform::restrict;

#[cfg(unix)]
mod platform {
    use std::fs::{self, File, Metadata, OpenOptions};
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
    use std::path::Path;

    pub(crate) fn private() -> OpenOptions {
        File::options().write(true).mode(0o600).clone()
    }

    /// Only the owner can do this. What belongs to another, as a bind mount may, is left alone.
    pub(crate) fn restrict(path: &Path) {
        let mode = fs::metadata(path).map(|metadata| metadata.mode() & 0o700);
        let _ = mode.and_then(|mode| fs::set_permissions(path, PermissionsExt::from_mode(mode)));
    }

    pub(crate) fn file_id(metadata: &Metadata) -> (u64, u64) {
        (metadata.dev(), metadata.ino())
    }

    pub(crate) fn sync_folder(folder: &Path) -> std::io::Result<()> {
        File::open(folder)?.sync_all()
    }
}

/// A file takes the access list of its folder, and cannot be moved or replaced while it is open.
#[cfg(not(unix))]
mod platform {
    use std::fs::{File, Metadata, OpenOptions};
    use std::path::Path;

    pub(crate) fn private() -> OpenOptions {
        File::options().write(true).clone()
    }

    pub(crate) fn restrict(_: &Path) {}

    pub(crate) fn file_id(_: &Metadata) -> (u64, u64) {
        (0, 0)
    }

    pub(crate) fn sync_folder(_: &Path) -> std::io::Result<()> {
        Ok(())
    }
}
