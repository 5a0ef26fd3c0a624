//! What the teacher's commands and the board do with a data folder.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::store::data_dir::{Location, uri};
use crate::store::files::{self, NEW_DATABASE, SERVER_LOCK, WAL};
use crate::store::{DataDir, Sql, Store, StoreError};

const SECRET: &str = "guessd.pass";

impl DataDir {
    pub(crate) fn open_or_create(&self) -> Result<Store, StoreError> {
        self.open_writable(false)
            .map(|(store, _)| store)
            .map_err(|cause| self.error(cause))
    }

    /// Opens a database that must exist, to change it.
    pub(crate) fn open(&self) -> Result<Store, StoreError> {
        self.open_unchanged().map_err(|cause| self.error(cause))?;
        self.open_or_create()
    }

    /// A server cannot start on a folder at rest until the returned store is dropped.
    pub(crate) fn read(&self) -> Result<Store, StoreError> {
        self.open_read_only().map_err(|cause| self.error(cause))
    }

    pub(crate) fn back_up(&self, folder: &Path) -> Result<()> {
        let store = self.open_unchanged().map_err(|cause| self.error(cause))?;
        let is_used = fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some());
        ensure!(!is_used, "that folder is not empty; name a new one");
        files::open_private(folder, NEW_DATABASE)?;
        if let Err(error) = store
            .db
            .run("VACUUM INTO ?", [uri(&folder.join(NEW_DATABASE))?])
        {
            let _ = fs::remove_file(folder.join(NEW_DATABASE));
            return Err(error.into());
        }
        // Copied over a crashed folder, these wipe the files that do not belong with the backup.
        for name in [WAL, SERVER_LOCK] {
            files::open_private(folder, name)?;
        }
        Ok(files::install_database(folder)?)
    }

    /// A secret that outlasts a restart. It is `fresh` if there was none.
    pub(crate) fn keep_secret(&self, fresh: String) -> Result<String> {
        let Location::Folder(folder) = &self.location else {
            return Ok(fresh);
        };
        if files::open_private(folder, SECRET).is_err() {
            return Ok(fresh);
        }
        let kept = fs::read_to_string(folder.join(SECRET)).unwrap_or_default();
        if kept.len() == fresh.len() {
            return Ok(kept);
        }
        fs::write(folder.join(SECRET), &fresh)?;
        Ok(fresh)
    }
}
