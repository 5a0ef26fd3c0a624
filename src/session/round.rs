//! What every kind of round does.
//!
//! The rules are in `game`, and the words are in `protocol`. A round joins the two: it reads a
//! line, applies a rule, and says the result. It knows nothing of exams, logins or storage, which
//! is why the exam can deal ordinary rounds and why no round is async.

use std::sync::Arc;
use std::time::Instant;

use super::event::EventKind;
use crate::game::{Game, Range, Record, Rng};
use crate::protocol::{Error, Line, Prompt, RoundCommand};
use crate::table::Wait;

/// A round says its opening lines when it is made. The session then calls [`Round::step`] and
/// [`Round::handle_line`] in turn, until the round ends or the player leaves it.
pub(super) trait Round: Send + Sync {
    fn game(&self) -> Game;

    /// Says whatever leads up to the player's next move, and returns what that move is.
    fn step(&mut self, out: &mut dyn Output) -> Step;

    /// Plays the player's move. An error leaves the round as it was.
    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error>;

    /// The round so far, in the form that is saved.
    fn record(&self) -> Record;

    /// Tells the result. No other method may give it away, since it has to be saved first.
    fn announce(&mut self, out: &mut dyn Output);

    /// Runs `/undo`, `/secret` or `/auto`, which only classic and numeric have.
    fn run_command(&mut self, _: RoundCommand, _: &mut dyn Output) -> Result<(), Error> {
        Err(Error::NotAnswering)
    }

    /// At a table, says what the others did while this player was at a prompt.
    fn catch_up(&mut self, _: &mut dyn Output) {}

    /// At a table, stops the game for everyone, with no winner.
    fn call_off(&mut self) {}

    /// At a table, gives up the seat, whether or not the game is over.
    fn leave(&mut self, _: &mut dyn Output) {}
}

/// What a round needs next.
pub(super) enum Step {
    Prompt(Prompt),
    Wait(Wait),
    End,
}

/// What a round may use of its session.
pub(super) trait Output {
    /// Adds a line to the reply.
    fn say(&mut self, line: Line<'_>);

    /// Raises an event, for the log and any other observer.
    fn emit(&mut self, event: EventKind);

    fn now(&self) -> Instant;

    /// The session's random numbers, which `--seed` makes repeatable.
    fn rng(&mut self) -> &mut Rng;

    /// Draws a number for the player to find, from the session's random numbers.
    fn seeded_secret(&mut self, range: Range) -> i64;

    /// Draws the number for a bet. No seed affects it.
    fn unpredictable_secret(&self, range: Range) -> i64;

    /// The player's name. A guest has none.
    fn name(&self) -> Option<Arc<str>>;
}
