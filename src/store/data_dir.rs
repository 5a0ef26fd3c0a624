//! Where the database lives, and how it is made, checked, migrated and opened.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::error::Cause;
use super::files::{self, ACCESS_LOCK, DATABASE, NEW_DATABASE, SERVER_LOCK, WAL, WAL_INDEX};
use super::{Health, Sql, Store, StoreError};

/// "gues" in the file's header, as the first migration writes it.
const APPLICATION_ID: i64 = 1_735_746_931;
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("schema-1.sql")),
    M::up(include_str!("schema-2.sql")),
];
pub(super) const FORMAT: i64 = MIGRATIONS.len() as i64;
/// How long to wait for another process's write, such as a roster import.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// The WAL grows while an outside program reads, and is cut back to this afterwards.
pub(super) const MAX_WAL_BYTES: u32 = 8 << 20;

#[derive(Clone, Debug)]
pub(crate) struct DataDir {
    pub(super) location: Location,
    pub(crate) health: Arc<Health>,
}

#[derive(Clone, Debug)]
pub(super) enum Location {
    Folder(PathBuf),
    /// Lasts while a connection to it is open. The number keeps one process's databases apart.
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
        let location = Location::Memory(COUNT.fetch_add(1, Ordering::Relaxed));
        Self {
            location,
            health: Arc::default(),
        }
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self.location, Location::Folder(_))
    }

    /// Opens the database to read and write, or makes it. A server also gets the folder's lock.
    pub(super) fn open_writable(&self, to_serve: bool) -> Result<(Store, Option<File>), Cause> {
        let folder = match &self.location {
            Location::Folder(folder) => folder,
            Location::Memory(number) => {
                let mut db = prepare(Connection::open(format!(
                    "file:/guessd-{number}?vfs=memdb"
                ))?)?;
                migrate(&mut db)?;
                return Ok((
                    Store {
                        db,
                        access_lock: None,
                    },
                    None,
                ));
            }
        };
        let access_lock = files::open_private(folder, ACCESS_LOCK)?;
        access_lock.lock()?;
        let server_lock = to_serve
            .then(|| lock_folder(folder)?.ok_or(Cause::InUse))
            .transpose()?;
        if !folder.join(DATABASE).try_exists()? {
            create(folder)?;
        }
        files::restrict(&folder.join(DATABASE));
        let mut db = connect(folder, "mode=rw")?;
        // Even closing writes to a database, unless told not to.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        if format_of(&db)? < FORMAT && !to_serve {
            lock_folder(folder)?.ok_or(Cause::OlderServer)?;
        }
        if db.one::<(String,)>("PRAGMA quick_check(1)", [])?.0 != "ok" {
            return Err(Cause::Damaged);
        }
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        // Only with `fullfsync` does macOS really write to the disk.
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON",
        )?;
        db.pragma_update(None, "journal_size_limit", MAX_WAL_BYTES)?;
        migrate(&mut db)?;
        access_lock.unlock()?;
        Ok((
            Store {
                db,
                access_lock: Some(access_lock),
            },
            server_lock,
        ))
    }

    /// Opens the database in whatever format it has, and changes nothing in the folder.
    pub(super) fn open_unchanged(&self) -> Result<Store, Cause> {
        let Location::Folder(folder) = &self.location else {
            return Ok(self.open_writable(false)?.0);
        };
        let access_lock = File::open(folder.join(ACCESS_LOCK))
            .ok()
            .filter(|it| it.lock_shared().is_ok());
        if !folder.join(DATABASE).try_exists()? {
            return Err(Cause::Missing);
        }
        // SQLite makes side files even to read, unless promised that nobody writes meanwhile.
        let has_wal = fs::metadata(folder.join(WAL)).is_ok_and(|wal| wal.len() > 0);
        let is_at_rest = !has_wal && !folder.join(WAL_INDEX).exists();
        let db = connect(
            folder,
            if is_at_rest {
                "mode=ro&immutable=1"
            } else {
                "mode=ro"
            },
        )?;
        format_of(&db)?;
        Ok(Store {
            db,
            access_lock: access_lock.filter(|_| is_at_rest),
        })
    }

    /// The same in today's format: an older database is migrated in a temporary copy.
    pub(super) fn open_read_only(&self) -> Result<Store, Cause> {
        let store = self.open_unchanged()?;
        if format_of(&store.db)? == FORMAT {
            return Ok(store);
        }
        let mut db = prepare(Connection::open("")?)?;
        rusqlite::backup::Backup::new(&store.db, &mut db)?.run_to_completion(
            i32::MAX,
            Duration::ZERO,
            None,
        )?;
        migrate(&mut db)?;
        db.execute_batch("PRAGMA query_only = ON")?;
        Ok(Store {
            db,
            access_lock: None,
        })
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

/// `None` if a server has the lock.
fn lock_folder(folder: &Path) -> Result<Option<File>, Cause> {
    let lock = files::open_private(folder, SERVER_LOCK)?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn create(folder: &Path) -> Result<(), Cause> {
    // Side files without their database would be replayed onto the new one.
    for leftover in [WAL, WAL_INDEX, NEW_DATABASE] {
        let _ = fs::remove_file(folder.join(leftover));
    }
    files::open_private(folder, NEW_DATABASE)?;
    let mut db = Connection::open(uri(&folder.join(NEW_DATABASE))?)?;
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    migrate(&mut db)?;
    drop(db);
    Ok(files::install_database(folder)?)
}

fn connect(folder: &Path, options: &str) -> Result<Connection, Cause> {
    let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
    prepare(Connection::open_with_flags(
        format!("{}?{options}", uri(&folder.join(DATABASE))?),
        flags,
    )?)
}

/// Every byte is escaped, so that no folder's name can pass for an option.
pub(super) fn uri(file: &Path) -> std::io::Result<String> {
    let bytes = std::path::absolute(file)?
        .into_os_string()
        .into_encoded_bytes();
    Ok(format!(
        "file:{}",
        String::from_iter(bytes.iter().map(|byte| format!("%{byte:02x}")))
    ))
}

fn prepare(db: Connection) -> Result<Connection, Cause> {
    db.busy_timeout(BUSY_TIMEOUT)?;
    // Or a statement is compiled afresh each time that its parameters change.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

fn migrate(db: &mut Connection) -> Result<(), Cause> {
    Ok(Migrations::from_slice(MIGRATIONS).to_latest(db)?)
}

/// Refuses a database that is not guessd's, or is in a format that is not known.
fn format_of(db: &Connection) -> Result<i64, Cause> {
    match db.number("PRAGMA user_version")? {
        _ if db.number("SELECT count(*) FROM sqlite_schema")? == 0 => Err(Cause::Damaged),
        _ if db.number("PRAGMA application_id")? != APPLICATION_ID => Err(Cause::Foreign),
        format if format > FORMAT => Err(Cause::TooNew),
        format => Ok(format),
    }
}
