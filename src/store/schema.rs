//! The formats of the database, and the migrations that lead from each to the next.
//!
//! A new database runs all of the migrations, and an older one runs only those that it lacks. So
//! both end with the same tables. A migration that has been released must never change.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use rusqlite_migration::{M, Migrations};

use super::error::Cause;
use super::spelling;
use super::sql::Sql;

/// The letters "gues" as a number. The first migration writes it in the header of the file.
const APPLICATION_ID: i64 = 1_735_746_931;
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("schema-1.sql")),
    M::up(include_str!("schema-2.sql")),
    M::up(include_str!("schema-3.sql")),
];
/// The current format. A database's format is the number of migrations that it has been through.
pub(super) const FORMAT: i64 = MIGRATIONS.len() as i64;

pub(super) fn migrate(db: &mut Connection) -> Result<(), Cause> {
    // The third migration calls this function, for work that SQL cannot do.
    db.create_scalar_function("sorted_words", 1, FunctionFlags::default(), |call| {
        let name: String = call.get(0)?;
        Ok(spelling::sorted_words(&name))
    })?;
    Migrations::from_slice(MIGRATIONS).to_latest(db)?;
    Ok(())
}

/// Refuses a database that is empty, that is not guessd's, or that is in a format not known yet.
pub(super) fn format_of(db: &Connection) -> Result<i64, Cause> {
    let format = db.number("PRAGMA user_version")?;
    // A database gets its real name only once it has its tables, so one without any has lost them.
    if db.number("SELECT count(*) FROM sqlite_schema")? == 0 {
        Err(Cause::Damaged)
    } else if db.number("PRAGMA application_id")? != APPLICATION_ID {
        Err(Cause::Foreign)
    } else if format > FORMAT {
        Err(Cause::TooNew)
    } else {
        Ok(format)
    }
}
