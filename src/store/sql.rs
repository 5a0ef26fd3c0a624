//! Short forms of rusqlite's calls, on statements that are compiled once.

use rusqlite::{Connection, Error, Params, Result, Row};

/// A tuple of a row's first columns.
pub(super) trait FromRow: for<'a> TryFrom<&'a Row<'a>, Error = Error> {}

impl<T: for<'a> TryFrom<&'a Row<'a>, Error = Error>> FromRow for T {}

pub(super) trait Sql: std::borrow::Borrow<Connection> {
    /// Returns the number of rows changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.borrow().prepare_cached(sql)?.execute(params)
    }

    fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        self.borrow().prepare_cached(sql)?.exists(params)
    }

    /// The first row. It is an error if there is none.
    fn one<T: FromRow>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.borrow()
            .prepare_cached(sql)?
            .query_row(params, |row| T::try_from(row))
    }

    /// The one number that `sql` gives.
    fn number(&self, sql: &str) -> Result<i64> {
        self.one(sql, []).map(|(number,)| number)
    }

    fn rows<T: FromRow>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.borrow()
            .prepare_cached(sql)?
            .query_map(params, |row| T::try_from(row))?
            .collect()
    }
}

impl Sql for Connection {}
