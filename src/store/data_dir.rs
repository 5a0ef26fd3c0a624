//! Where the database lives, and how it is made, checked and opened.
//!
//! A server and the teacher's commands may use one folder at the same time, so opening it takes
//! the locks that `files` names. The folder may hold the only copy of a class's grades. So a
//! database is checked before anything is written to it, and one that fails is left as it is.
//!
//! The database uses SQLite's write-ahead log, so that readers and the writer do not have to wait
//! for each other. `side_files` says more about it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::error::Cause;
use super::files::{
    self, ACCESS_LOCK, DATABASE, NEW_DATABASE, SERVER_LOCK, SERVER_MARK, WAL, WAL_INDEX,
};
pub(super) use super::schema::FORMAT;
use super::schema::{format_of, migrate};
use super::side_files::{SideFiles, WalKeeper};
use super::{Health, Sql, Store, StoreError};

/// How long to wait for another process's write, such as a roster import.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// The WAL grows while an outside program reads, and is cut back to this size afterwards.
pub(super) const MAX_WAL_BYTES: u32 = 8 * 1024 * 1024;
/// How many compiled statements a connection keeps.
const CACHED_STATEMENTS: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct DataDir {
    pub(super) location: Location,
    pub(crate) health: Arc<Health>,
}

#[derive(Clone, Debug)]
pub(super) enum Location {
    Folder(PathBuf),
    /// A database in memory, which lasts for as long as a connection to it is open. The number
    /// keeps the databases of one process apart.
    Memory(u64),
}

impl DataDir {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self {
            location: Location::Folder(folder),
            health: Arc::default(),
        }
    }

    pub(crate) fn in_memory() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        Self {
            location: Location::Memory(number),
            health: Arc::default(),
        }
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self.location, Location::Folder(_))
    }

    /// Opens the database to read and write, and makes it first if there is none. With `to_serve`,
    /// it also returns the lock that keeps other servers out of the folder.
    pub(super) fn open_writable(&self, to_serve: bool) -> Result<(Store, Option<File>), Cause> {
        match &self.location {
            Location::Folder(folder) => open_folder(folder, to_serve),
            Location::Memory(number) => Ok((open_memory(*number)?, None)),
        }
    }

    /// Opens the database in whatever format it has, and changes nothing in the folder.
    pub(super) fn open_unchanged(&self) -> Result<Store, Cause> {
        let folder = match &self.location {
            Location::Folder(folder) => folder,
            Location::Memory(number) => return open_memory(*number),
        };
        // A backup does not have this file, so the folder can also be read without the lock.
        let access_lock = File::open(folder.join(ACCESS_LOCK))
            .ok()
            .filter(|file| file.lock_shared().is_ok());
        if !folder.join(DATABASE).try_exists()? {
            return Err(Cause::Missing);
        }

        let side_files = check_side_files(folder)?;
        let db = connect(folder, side_files.options_to_read())?;
        format_of(&db)?;
        if side_files.may_be_from_crash() {
            check_pages(&db)?;
        }
        // SQLite was promised that nobody will write to a database at rest. The lock keeps that
        // promise for as long as the store lives.
        let kept_lock = access_lock.filter(|_| side_files.is_at_rest());
        Ok(Store::new(db, kept_lock))
    }

    /// Opens the database in the current format, and changes nothing in the folder. An older
    /// database is migrated in a temporary copy.
    pub(super) fn open_read_only(&self) -> Result<Store, Cause> {
        let store = self.open_unchanged()?;
        if format_of(&store.db)? == FORMAT {
            return Ok(store);
        }
        // For an empty name, SQLite makes a temporary database that is deleted when it is closed.
        let mut copy = Connection::open("")?;
        configure(&copy)?;
        let pages_per_step = i32::MAX;
        Backup::new(&store.db, &mut copy)?.run_to_completion(
            pages_per_step,
            Duration::ZERO,
            None,
        )?;
        migrate(&mut copy)?;
        copy.execute_batch("PRAGMA query_only = ON")?;
        Ok(Store::new(copy, None))
    }

    pub(super) fn error(&self, cause: impl Into<Cause>) -> StoreError {
        let path = match &self.location {
            Location::Folder(folder) => folder.clone(),
            Location::Memory(_) => "memory".into(),
        };
        StoreError {
            path,
            cause: cause.into(),
        }
    }
}

fn open_memory(number: u64) -> Result<Store, Cause> {
    let mut db = Connection::open(format!("file:/guessd-{number}?vfs=memdb"))?;
    configure(&db)?;
    migrate(&mut db)?;
    Ok(Store::new(db, None))
}

fn open_folder(folder: &Path, to_serve: bool) -> Result<(Store, Option<File>), Cause> {
    let access_lock = files::open_private(folder, ACCESS_LOCK)?;
    access_lock.lock()?;
    let has_server = check_side_files(folder)?.has_server;
    if !has_server {
        // A crash may have left this file. It has been checked now, and is of no more use.
        let _ = fs::remove_file(folder.join(SERVER_MARK));
    }
    let server_lock = if to_serve {
        Some(try_server_lock(folder)?.ok_or(Cause::InUse)?)
    } else {
        None
    };
    if !folder.join(DATABASE).try_exists()? {
        create(folder)?;
    }
    files::restrict(&folder.join(DATABASE));
    // This comes before `db`, so that it is dropped after it if there is an error.
    let wal_keeper = WalKeeper {
        folder: folder.into(),
    };
    let mut db = connect(folder, "mode=rw")?;

    // Even closing a database writes to it, unless SQLite is told not to. One that fails these
    // checks must be left as it is.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let needs_migration = format_of(&db)? < FORMAT;
    // A command must not change the format under an older server that is still running.
    if needs_migration && !to_serve && try_server_lock(folder)?.is_none() {
        return Err(Cause::OlderServer);
    }
    // A running server has done this check, and could not write for as long as it took again.
    if !has_server {
        check_pages(&db)?;
    }
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;

    // Each commit must reach the disk. On macOS, that happens only with `fullfsync`.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON",
    )?;
    db.pragma_update(None, "journal_size_limit", MAX_WAL_BYTES)?;
    migrate(&mut db)?;
    access_lock.unlock()?;
    let store = Store {
        _wal_keeper: Some(wal_keeper),
        ..Store::new(db, Some(access_lock))
    };
    Ok((store, server_lock))
}

/// Reads the whole database, and refuses it if a page is damaged.
fn check_pages(db: &Connection) -> Result<(), Cause> {
    let (verdict,): (String,) = db.one("PRAGMA quick_check(1)", [])?;
    if verdict != "ok" {
        return Err(Cause::Damaged);
    }
    Ok(())
}

/// Looks at the side files, and refuses any that must not be used with the database.
fn check_side_files(folder: &Path) -> Result<SideFiles, Cause> {
    let side_files = SideFiles::of(folder);
    if side_files.may_be_of_another_database() {
        return Err(Cause::Mixed);
    }
    Ok(side_files)
}

/// Returns `None` if a server has the lock. Dropping the returned file gives the lock up.
fn try_server_lock(folder: &Path) -> Result<Option<File>, Cause> {
    let lock = files::open_private(folder, SERVER_LOCK)?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Builds the database under another name, so that a crash cannot leave half of one in its place.
fn create(folder: &Path) -> Result<(), Cause> {
    // SQLite would apply the side files of an earlier database to the new one. Usually there are
    // none, so an error here is expected.
    for leftover in [WAL, WAL_INDEX, NEW_DATABASE] {
        let _ = fs::remove_file(folder.join(leftover));
    }
    files::open_private(folder, NEW_DATABASE)?;
    let mut db = Connection::open(uri(&folder.join(NEW_DATABASE))?)?;
    // The file is not in use yet, and it is synced once when it gets its real name.
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    migrate(&mut db)?;
    // The database has to be closed before its file is renamed.
    drop(db);
    files::install_database(folder)?;
    Ok(())
}

/// Opens a database that exists already. `options` is the query of an SQLite URI.
fn connect(folder: &Path, options: &str) -> Result<Connection, Cause> {
    let file = uri(&folder.join(DATABASE))?;
    let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
    let db = Connection::open_with_flags(format!("{file}?{options}"), flags)?;
    configure(&db)?;
    Ok(db)
}

/// The SQLite URI of a file. Every byte is escaped, so that no part of a folder's name can be
/// taken for an option.
pub(super) fn uri(file: &Path) -> std::io::Result<String> {
    let path = std::path::absolute(file)?;
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    Ok(format!("file:{escaped}"))
}

fn configure(db: &Connection) -> Result<(), Cause> {
    db.busy_timeout(BUSY_TIMEOUT)?;
    // Without this, SQLite may compile a statement again each time that its parameters change.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(())
}
