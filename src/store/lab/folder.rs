//! What the teacher's commands and the board do with a data folder: open it, back it up, and keep
//! a secret in it.
//!
//! None of these holds the server's lock, so all of them work while a server is running.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::store::data_dir::{Location, uri};
use crate::store::files::{self, NEW_DATABASE, SERVER_LOCK, WAL};
use crate::store::{DataDir, Sql, Store, StoreError};

/// The file that holds the secret with which the board signs its passes.
const SECRET: &str = "guessd.pass";

impl DataDir {
    /// Opens the database to change it, and makes it first if there is none.
    pub(crate) fn open_or_create(&self) -> Result<Store, StoreError> {
        let to_serve = false;
        let (store, _no_server_lock) = self
            .open_writable(to_serve)
            .map_err(|cause| self.error(cause))?;
        Ok(store)
    }

    /// Opens a database that must exist, to change it.
    pub(crate) fn open(&self) -> Result<Store, StoreError> {
        // This fails if there is no database, so a mistyped folder is not made by accident.
        self.open_unchanged().map_err(|cause| self.error(cause))?;
        self.open_or_create()
    }

    /// Opens the database only to read it. If nobody was using the folder, a server that starts
    /// on it has to wait until the returned store is dropped.
    pub(crate) fn read(&self) -> Result<Store, StoreError> {
        self.open_read_only().map_err(|cause| self.error(cause))
    }

    pub(crate) fn back_up(&self, folder: &Path) -> Result<()> {
        let store = self.open_unchanged().map_err(|cause| self.error(cause))?;
        let is_used = fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some());
        ensure!(!is_used, "that folder is not empty; name a new one");
        files::open_private(folder, NEW_DATABASE)?;
        let copy = folder.join(NEW_DATABASE);
        // `VACUUM INTO` copies the database as it is at one moment, even while a server writes.
        if let Err(error) = store.db.run("VACUUM INTO ?", [uri(&copy)?]) {
            // Half a copy is of no use. If it cannot be removed, the first error still says more.
            let _ = fs::remove_file(&copy);
            return Err(error.into());
        }
        // A backup may be restored by copying it over another folder. These empty files then replace
        // the ones there, which do not belong with the backup's database.
        for name in [WAL, SERVER_LOCK] {
            files::open_private(folder, name)?;
        }
        files::install_database(folder)?;
        Ok(())
    }

    /// Returns the secret that is kept in the folder, so that it is the same after a restart. If
    /// there is none, `fresh` becomes the secret.
    pub(crate) fn keep_secret(&self, fresh: String) -> Result<String> {
        let Location::Folder(folder) = &self.location else {
            return Ok(fresh);
        };
        // A folder that is read-only can still be served, with a secret that is not kept.
        if files::open_private(folder, SECRET).is_err() {
            return Ok(fresh);
        }
        let path = folder.join(SECRET);
        let kept = fs::read_to_string(&path).unwrap_or_default();
        // A file of any other length is new, or was not written completely.
        if kept.len() == fresh.len() {
            return Ok(kept);
        }
        fs::write(&path, &fresh)?;
        Ok(fresh)
    }
}
