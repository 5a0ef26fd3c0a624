//! What players share: names, chips and results, in SQLite. All of it is synchronous.
//!
//! The house takes a batch of requests, commits once, and only then responds, so nothing is
//! announced before it is on disk and many players share the cost of one sync.

mod bets;
pub(crate) mod players;
mod results;
mod room;
mod sql;
mod store;

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::Connection;
use rusqlite::TransactionBehavior::{Deferred, Immediate};

pub(crate) use room::{Presence, Room, Seat};
pub(crate) use sql::Sql;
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
        // A reader need not wait for another process's write, such as a roster import.
        let only_reads = requests.iter().all(Request::only_reads);
        let db =
            self.db.transaction_with_behavior(if only_reads { Deferred } else { Immediate })?;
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
    if let Some(login) = request.login()
        && !players::holds(db, login)?
    {
        return Err(Error::LoggedOut.into());
    }
    match *request {
        Request::Register(ref name) => players::register(db, name),
        Request::LogIn(code) => players::log_in(db, code),
        Request::Who(login) => players::who(db, login, room),
        Request::Scores(login) => bets::scores(db, login),
        Request::Purse(login) => Ok(Response::Purse(bets::purse(db, login)?)),
        Request::Bet { login, stake, guess } => bets::bet(db, login, stake, guess),
        Request::SaveRound(login, ref round) => results::save_round(db, login, round),
        Request::OpenExam(login) => results::open_exam(db, login),
        Request::SaveExam { login, attempt, ref rounds } => {
            results::save_exam(db, login, attempt, rounds)
        }
    }
}

/// The time in Unix milliseconds.
pub(crate) fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
