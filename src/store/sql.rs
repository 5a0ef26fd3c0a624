//! Short forms of rusqlite's calls, which the rest of the store uses to run its SQL.
//!
//! Each goes through the connection's cache of statements, so a statement that runs after every
//! round is compiled only once.

use std::borrow::Borrow;

use rusqlite::{Connection, Error, Params, Result, Row};

/// A tuple that can be read from the first columns of a row, such as `(i64, String)`.
pub(super) trait FromRow: for<'a> TryFrom<&'a Row<'a>, Error = Error> {}

impl<T: for<'a> TryFrom<&'a Row<'a>, Error = Error>> FromRow for T {}

/// Adds the short forms to [`Connection`] as methods.
pub(super) trait Sql: Borrow<Connection> {
    /// Returns the number of rows changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.borrow().prepare_cached(sql)?.execute(params)
    }

    fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        self.borrow().prepare_cached(sql)?.exists(params)
    }

    /// Returns the first row. It is an error if there is none.
    fn one<T: FromRow>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.borrow()
            .prepare_cached(sql)?
            .query_row(params, |row| T::try_from(row))
    }

    /// Returns the one number that `sql` gives.
    fn number(&self, sql: &str) -> Result<i64> {
        let (number,) = self.one(sql, [])?;
        Ok(number)
    }

    fn rows<T: FromRow>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.borrow()
            .prepare_cached(sql)?
            .query_map(params, |row| T::try_from(row))?
            .collect()
    }
}

impl Sql for Connection {}
