//! What players share: names, chips and results, in SQLite. All of it is synchronous.
//!
//! The house takes a batch of requests, commits once, and only then responds, so nothing is
//! announced before it is on disk and many players share the cost of one sync.

mod bets;
pub(crate) mod players;
mod results;
mod room;
mod store;

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, Params, Row, TransactionBehavior};

pub(crate) use room::{Presence, Room, Seat};
pub(crate) use store::Store;
pub use store::StoreError;

use crate::protocol::Error;
use crate::session::{Request, Response};

/// Why a request got no response.
enum Failure {
    /// It broke a rule, and wrote nothing.
    Refused(Error),
    /// The database failed, which undoes the whole batch.
    Database(rusqlite::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}

#[derive(Debug)]
pub(crate) struct House {
    db: Connection,
    room: Arc<Room>,
}

impl House {
    pub(crate) fn new(db: Connection, room: Arc<Room>) -> Self {
        Self { db, room }
    }

    /// One response for each request, in order.
    pub(crate) fn serve(&mut self, requests: &[Request]) -> Vec<Result<Response, Error>> {
        self.transact(requests).unwrap_or_else(|error| {
            let (error, requests) = (error.to_string(), requests.len());
            tracing::error!(target: "guessd", event = "storage-failed", error, requests);
            (0..requests).map(|_| Err(Error::Storage)).collect()
        })
    }

    fn transact(&mut self, requests: &[Request]) -> rusqlite::Result<Vec<Result<Response, Error>>> {
        let db = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut responses = Vec::with_capacity(requests.len());
        for request in requests {
            responses.push(match respond(&db, &self.room, request) {
                Ok(response) => Ok(response),
                Err(Failure::Refused(error)) => Err(error),
                Err(Failure::Database(error)) => return Err(error),
            });
        }
        db.commit()?;
        Ok(responses)
    }
}

fn respond(db: &Connection, room: &Room, request: &Request) -> Result<Response, Failure> {
    match *request {
        Request::Register(ref name) => players::register(db, name),
        Request::LogIn(code) => players::log_in(db, code),
        Request::Who(login) => players::who(db, login, room),
        Request::Scores(login) => bets::scores(db, login),
        Request::Purse(login) => bets::purse(db, login).map(Response::Purse),
        Request::Bet { login, stake, guess } => bets::bet(db, login, stake, guess),
        Request::SaveRound(login, ref round) => results::save_round(db, login, round),
        Request::OpenExam(login) => results::open_exam(db, login),
        Request::SaveExam { login, attempt, ref rounds } => {
            results::save_exam(db, login, attempt, rounds)
        }
    }
}

/// Short forms of rusqlite's calls, on statements that are compiled once.
pub(crate) trait Sql {
    /// Returns the number of rows changed.
    fn run(&self, sql: &str, params: impl Params) -> rusqlite::Result<usize>;

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>>;

    fn first<T>(&self, sql: &str, params: impl Params) -> rusqlite::Result<Option<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        Ok(self.rows(sql, params, |row| T::try_from(row))?.into_iter().next())
    }
}

impl Sql for Connection {
    fn run(&self, sql: &str, params: impl Params) -> rusqlite::Result<usize> {
        self.prepare_cached(sql)?.execute(params)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        self.prepare_cached(sql)?.query_map(params, read)?.collect()
    }
}

/// The time in Unix milliseconds.
pub(crate) fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
