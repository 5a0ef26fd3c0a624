//! Where the database lives, and how it is made, checked, migrated and kept private.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::{Sql, Store};

pub(super) const DATABASE_FILE: &str = "guessd.db";
const LOCK_FILE: &str = "guessd.lock";
const SETUP_LOCK_FILE: &str = "guessd.setup";
/// "gues" in the file's header, as the first migration writes it.
const APPLICATION_ID: i64 = 1_735_746_931;
const MIGRATIONS: &[M<'_>] = &[M::up(include_str!("schema-1.sql"))];
/// How long to wait for another process's write, such as a roster import.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// Why a data folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}", path.display())]
pub struct StoreError {
    path: PathBuf,
    #[source]
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("another guessd server is using it; stop that one, or choose another data folder")]
    InUse,
    #[error(
        "its database is damaged, and was left as it is; restore a backup, or choose another data folder"
    )]
    Damaged,
    #[error("its database is from a newer guessd, and was left as it is; upgrade guessd")]
    TooNew,
    #[error(
        "its {DATABASE_FILE} is not guessd's, and was left as it is; choose another data folder"
    )]
    Foreign,
    #[error("{0}; choose a data folder that you can write to")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Database(rusqlite::Error),
    #[error(transparent)]
    Migration(#[from] rusqlite_migration::Error),
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ => Self::Database(error),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum DataDir {
    Folder(PathBuf),
    /// Lasts while a connection to it is open. The number keeps one process's stores apart.
    Memory(u64),
}

impl DataDir {
    pub(crate) fn in_memory() -> Self {
        static STORES: AtomicU64 = AtomicU64::new(0);
        Self::Memory(STORES.fetch_add(1, Ordering::Relaxed))
    }

    /// Keeps other servers out for as long as the returned file is open.
    pub(crate) fn claim(&self) -> Result<Option<File>, StoreError> {
        let Self::Folder(folder) = self else { return Ok(None) };
        self.attempt(|| {
            let lock = private_file(folder, LOCK_FILE)?;
            match lock.try_lock() {
                Ok(()) => Ok(Some(lock)),
                Err(TryLockError::WouldBlock) => Err(Cause::InUse),
                Err(TryLockError::Error(error)) => Err(error.into()),
            }
        })
    }

    /// Opens the database after checking all of it, or makes it.
    pub(crate) fn open_or_create(&self) -> Result<Store, StoreError> {
        self.attempt(|| {
            let Self::Folder(folder) = self else { return self.connect(None) };
            // Or a server and an import that start together would both make the tables.
            let setting_up = private_file(folder, SETUP_LOCK_FILE)?;
            setting_up.lock()?;
            let existed = folder.join(DATABASE_FILE).try_exists()?;
            private_file(folder, DATABASE_FILE)?;
            self.connect(existed.then_some(true))
        })
    }

    pub(super) fn connect(&self, check_every_page: Option<bool>) -> Result<Store, Cause> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut db = match self {
            Self::Folder(folder) => {
                // Absolute, or SQLite would take a folder named `file:...` for a URI.
                Connection::open_with_flags(std::path::absolute(folder.join(DATABASE_FILE))?, flags)
            }
            Self::Memory(number) => Connection::open(format!("file:/guessd-{number}?vfs=memdb")),
        }?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        // Even closing writes to a database, unless told not to.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        check_every_page.map_or(Ok(()), |every_page| check(&db, every_page))?;
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")?;
        // Or a statement is compiled afresh each time that its parameters change.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        db.set_prepared_statement_cache_capacity(64);
        Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
        Ok(Store(db))
    }

    pub(super) fn attempt<T>(
        &self,
        work: impl FnOnce() -> Result<T, Cause>,
    ) -> Result<T, StoreError> {
        work().map_err(|cause| match self {
            Self::Folder(folder) => StoreError { path: folder.clone(), cause },
            Self::Memory(_) => StoreError { path: "memory".into(), cause },
        })
    }
}

/// Whether this is a sound database of guessd's, in a format that is known.
fn check(db: &Connection, every_page: bool) -> Result<(), Cause> {
    let number = |sql| db.one(sql, []).map(|(number,): (i64,)| number);
    let is_sound = || db.one("PRAGMA quick_check(1)", []).map(|(found,): (String,)| found == "ok");
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        Err(Cause::Damaged)
    } else if number("PRAGMA application_id")? != APPLICATION_ID {
        Err(Cause::Foreign)
    } else if number("PRAGMA user_version")? > MIGRATIONS.len() as i64 {
        Err(Cause::TooNew)
    } else if every_page && !is_sound()? {
        Err(Cause::Damaged)
    } else {
        Ok(())
    }
}

/// Opens or makes a file that only its owner can read. SQLite gives its side files the same mode.
pub(super) fn private_file(folder: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // A folder that holds other things, such as a home folder, is not ours to close.
    let ours = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with("guessd.");
    if fs::read_dir(folder)?.flatten().all(ours) {
        restrict(folder, 0o700)?;
    }
    let path = folder.join(name);
    let file = File::options().append(true).create(true).open(&path)?;
    restrict(&path, 0o600)?;
    Ok(file)
}

#[cfg(unix)]
fn restrict(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// Elsewhere a file takes the access list of the folder that it is in.
#[cfg(not(unix))]
fn restrict(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
