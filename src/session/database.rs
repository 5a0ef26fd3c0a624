//! All that a session may ask of a database, as traits.
//!
//! The `store` module implements them with SQLite. They are declared here so that the session holds
//! no SQL, and so that it also compiles without that module, for a server that has only guests.

use std::sync::Arc;
use std::time::Duration;

use crate::game::casino::{Balances, Settlement};
use crate::game::{Mistake, Record};

/// A request can go wrong in two ways. A [`crate::protocol::Error`] refuses that one request, which
/// must not have written anything yet. Any other error means that the database itself has failed.
pub(crate) type Response<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Each method that takes a [`Login`] is refused with `LOGGED_OUT` if that login has lapsed.
pub(crate) trait Database: Accounts + Results {}

pub(crate) trait Accounts {
    /// Makes a player, and returns them with their login code.
    fn register(&self, name: &str) -> Response<(Player, String)>;

    /// Returns `None` if no player has that code.
    fn log_in(&self, code: &str) -> Response<Option<Player>>;

    /// Does nothing but refuse a login that has lapsed.
    fn check_login(&self, login: Login) -> Response<()>;

    /// Returns those of `logins` that have lapsed. On a server that has a roster, this is refused
    /// if there is no `viewer`, because a guest must not see students' names.
    fn lapsed_among(&self, viewer: Option<Login>, logins: &[Login]) -> Response<Vec<Login>>;

    /// Returns names with the chips that they have won, best first. A guest may be refused, as
    /// above.
    fn scores(&self, viewer: Option<Login>) -> Response<Vec<(String, i64)>>;

    fn balances(&self, login: Login) -> Response<Balances>;

    fn set_balances(&self, login: Login, bet: Settlement) -> Response<()>;
}

pub(crate) trait Results {
    /// A usual round, one on the server's own settings, also counts in the board's histogram.
    fn save_round(&self, login: Login, round: &Record, is_usual: bool) -> Response<()>;

    /// Records a mistake that belongs to no round.
    fn save_mistake(&self, login: Login, mistake: Mistake) -> Response<()>;

    /// The player had been silent for `idle` before they left. `stuck` holds the line that they
    /// were stuck on. It goes into their history, but does not count as a round.
    fn save_departure(&self, login: Login, idle: Duration, stuck: Option<&Record>) -> Response<()>;

    /// Records a new attempt, which counts from now, before its first round is shown. It is
    /// returned with the mistake that the player has not yet got past.
    fn open_exam(&self, login: Login, address: &str) -> Response<(Attempt, Option<Mistake>)>;

    /// Returns `None` if the player has no recorded attempt.
    fn best_score(&self, login: Login) -> Response<Option<u32>>;

    /// `rounds` are all the rounds of the attempt so far.
    fn save_exam(&self, login: Login, attempt: &Attempt, rounds: &[Record]) -> Response<()>;
}

/// A recorded attempt at the exam.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Attempt {
    pub(crate) number: u32,
    /// When it began, in Unix milliseconds.
    pub(crate) started: i64,
    pub(crate) address: String,
}

/// Proof of who is playing. It *lapses* when the teacher replaces the player's code or removes
/// them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Login {
    pub(crate) player: i64,
    pub(crate) code_number: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) login: Login,
    pub(crate) name: Arc<str>,
    /// The player came from a roster, and did not choose the name.
    pub(crate) is_student: bool,
}
