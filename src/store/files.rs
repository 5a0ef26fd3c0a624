//! The files of a data folder, and who may read them.
//!
//! The folder holds students' names and grades, and the computer may have other users. So each file
//! is made for its owner alone. What differs between Unix and Windows is in a `platform` module.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(super) use platform::file_id;
pub(crate) use platform::{private, restrict};

pub(super) const DATABASE: &str = "guessd.db";
/// A new database has this name until it is complete.
pub(super) const NEW_DATABASE: &str = "guessd.db.new";
/// SQLite's write-ahead log. This and its index are the database's side files.
pub(super) const WAL: &str = "guessd.db-wal";
pub(super) const WAL_INDEX: &str = "guessd.db-shm";
/// The server locks this file for as long as it runs.
pub(super) const SERVER_LOCK: &str = "guessd.lock";
/// This file exists from the start of a server until it stops in order.
pub(super) const SERVER_MARK: &str = "guessd.serving";
/// A process locks this file for a moment when it opens the database or begins to write to it.
pub(super) const ACCESS_LOCK: &str = "guessd.setup";

/// Opens or makes a file that only its owner can read. SQLite gives its side files the same mode.
pub(super) fn open_private(folder: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // A folder that also holds other things, such as a home folder, keeps its permissions.
    let is_ours = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with("guessd.");
    if fs::read_dir(folder)?.flatten().all(is_ours) {
        restrict(folder);
    }
    let path = folder.join(name);
    let file = private()
        .read(true)
        .create(true)
        .truncate(false)
        .open(&path)?;
    // A file that was there already may have wider permissions.
    restrict(&path);
    Ok(file)
}

/// Gives a new database its real name. The file is synced before that and the folder after it, so
/// a power cut leaves either the whole database or none.
pub(super) fn install_database(folder: &Path) -> io::Result<()> {
    open_private(folder, NEW_DATABASE)?.sync_all()?;
    fs::rename(folder.join(NEW_DATABASE), folder.join(DATABASE))?;
    platform::sync_folder(folder)
}

#[cfg(unix)]
mod platform {
    use std::fs::{self, File, Metadata, OpenOptions, Permissions};
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
    use std::path::Path;

    const OWNER_READ_WRITE: u32 = 0o600;
    const OWNER_BITS: u32 = 0o700;

    /// Options to write to a file. If they make the file, only its owner can read it.
    pub(crate) fn private() -> OpenOptions {
        let mut options = File::options();
        options.write(true).mode(OWNER_READ_WRITE);
        options
    }

    /// Takes away the permissions of everyone but the owner.
    pub(crate) fn restrict(path: &Path) {
        let Ok(metadata) = fs::metadata(path) else {
            return;
        };
        let permissions = Permissions::from_mode(metadata.mode() & OWNER_BITS);
        // Only the owner can do this. A path that belongs to another user, as a folder that is
        // mounted into a container may, is left as it is.
        let _ = fs::set_permissions(path, permissions);
    }

    /// Tells a file from another file that later takes its name.
    pub(crate) fn file_id(metadata: &Metadata) -> (u64, u64) {
        (metadata.dev(), metadata.ino())
    }

    pub(crate) fn sync_folder(folder: &Path) -> std::io::Result<()> {
        File::open(folder)?.sync_all()
    }
}

/// There is little to do on Windows. A file there takes the access list of its folder, and it
/// cannot be moved or replaced while it is open.
#[cfg(not(unix))]
mod platform {
    use std::fs::{File, Metadata, OpenOptions};
    use std::path::Path;

    pub(crate) fn private() -> OpenOptions {
        let mut options = File::options();
        options.write(true);
        options
    }

    pub(crate) fn restrict(_: &Path) {}

    pub(crate) fn file_id(_: &Metadata) -> (u64, u64) {
        (0, 0)
    }

    pub(crate) fn sync_folder(_: &Path) -> std::io::Result<()> {
        Ok(())
    }
}
