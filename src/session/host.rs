//! All that a session needs from the outside: a socket, a terminal or a test supplies it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Departure, EventKind};
use crate::game::casino::{Balances, Settlement};
use crate::game::{Mistake, Record};
use crate::protocol::fault::Fault;
use crate::protocol::{Error, Line, Received};
use crate::table::Wait;

pub(crate) trait Host {
    /// Adds a line to the reply.
    fn say(&mut self, line: Line<'_>);

    fn emit(&mut self, player: Option<&Player>, event: EventKind);

    /// Whether each line that is read should be an event too.
    fn wants_lines(&self) -> bool {
        false
    }

    fn now(&self) -> Instant;

    /// Where the player is, for the record of an exam.
    fn address(&self) -> String {
        "this terminal".into()
    }

    /// Spoils what is said from here to the end of this reply, if the host can.
    fn set_fault(&mut self, _: Option<Fault>) {}

    /// Whether the last line was sent while a spoiled reply was still on its way.
    fn line_came_early(&self) -> bool {
        false
    }

    /// For a reply that no read follows.
    fn end_reply(&mut self) -> impl Future<Output = Result<(), Departure>> + Send {
        async { Ok(()) }
    }

    /// Ends the reply, and reads the player's next line into `line`.
    fn read(&mut self, line: &mut Received) -> impl Future<Output = Result<(), Departure>> + Send;

    /// Sends the reply so far, and waits. If it `listens`, a line from the player ends the wait too.
    fn wait(
        &mut self,
        wait: Wait,
        listens: bool,
    ) -> impl Future<Output = Result<Option<Received>, Departure>> + Send;

    /// Runs `request` on the database, and responds once what it wrote is on disk.
    fn request<T: Send + 'static>(
        &mut self,
        request: Request<T>,
    ) -> impl Future<Output = Result<T, Error>> + Send;
}

/// Work for the database, whose response is a `T`.
pub(crate) type Request<T> = Box<dyn FnOnce(&dyn Database) -> Response<T> + Send>;

/// A protocol [`Error`] refuses one request, before it writes. Any other error is a failure.
pub(crate) type Response<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Whatever takes a [`Login`] is refused with [`Error::LOGGED_OUT`] if that has lapsed.
pub(crate) trait Database: Accounts + Results {}

pub(crate) trait Accounts {
    /// Makes a player, who comes with a login code.
    fn register(&self, name: &str) -> Response<(Player, String)>;
    fn log_in(&self, code: &str) -> Response<Option<Player>>;
    /// This and `scores` refuse a guest on a server that has a roster.
    fn lapsed_among(&self, viewer: Option<Login>, logins: Vec<Login>) -> Response<Vec<Login>>;
    /// Names with the chips that they have won, best first.
    fn scores(&self, viewer: Option<Login>) -> Response<Vec<(String, i64)>>;
    fn balances(&self, login: Login) -> Response<Balances>;
    fn set_balances(&self, login: Login, bet: Settlement) -> Response<()>;
}

pub(crate) trait Results {
    /// A usual round also counts towards the figures of how long rounds take.
    fn save_round(&self, login: Login, round: &Record, is_usual: bool) -> Response<()>;
    /// The player had been silent for `idle` before they left.
    fn save_departure(
        &self,
        login: Login,
        idle: Duration,
        mistake: Option<Mistake>,
    ) -> Response<()>;
    /// The attempt counts from here, before its first round is shown. It comes with the
    /// mistake that the player has not yet got past.
    fn open_exam(&self, login: Login, address: String) -> Response<(Attempt, Option<Mistake>)>;
    /// `rounds` are all of the attempt so far.
    fn save_exam(&self, login: Login, attempt: &Attempt, rounds: &[Record]) -> Response<()>;
}

/// A recorded attempt at the exam.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Attempt {
    pub(crate) number: u32,
    /// In Unix milliseconds.
    pub(crate) started: i64,
    pub(crate) address: String,
}

/// Proof of who is playing. It lapses when the player's code is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Login {
    pub(crate) player: i64,
    pub(crate) code_number: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) login: Login,
    pub(crate) name: Arc<str>,
    pub(crate) is_student: bool,
}

/// Takes the rounds that are not stored, of which an event says too little.
pub(crate) trait RoundCounter: std::fmt::Debug + Send + Sync {
    fn count(&self, session: u64, player: Option<&Player>, round: &Record, in_exam: bool);
}
