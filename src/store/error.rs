//! Why a data folder cannot be used.
//!
//! A teacher reads these messages, so each one says what to do next. The causes are private, which
//! keeps SQLite's types out of the public API.

use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;

/// Why a data folder cannot be used. Its source names the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}", path.display())]
pub struct StoreError {
    pub(super) path: PathBuf,
    #[source]
    pub(super) cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("another guessd server is using it; stop that one, or choose another data folder")]
    InUse,
    #[error("an older guessd is serving it; stop that one, and try again")]
    OlderServer,
    #[error("it holds no guessd data; name the data folder that the server uses")]
    Missing,
    #[error(
        "its database is damaged, and was left as it is; restore a backup, or choose another data folder"
    )]
    Damaged,
    #[error(
        "a backup was copied over it after a crash, and the files no longer fit together; move \
         it away, and run `guessd backup FOLDER --data-dir BACKUP`"
    )]
    Mixed,
    #[error("its database is from a newer guessd, and was left as it is; upgrade guessd")]
    TooNew,
    #[error("its guessd.db is not guessd's, and was left as it is; choose another data folder")]
    Foreign,
    #[error("{0}; choose a data folder that you can write to")]
    Io(io::Error),
    #[error("{0}; check the free space, the file-size limit and the folder's permissions")]
    Database(Box<dyn std::error::Error + Send + Sync>),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ => Self::Database(error.into()),
        }
    }
}

impl From<rusqlite_migration::Error> for Cause {
    fn from(error: rusqlite_migration::Error) -> Self {
        match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Self::Database(other.into()),
        }
    }
}
