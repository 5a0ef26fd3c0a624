//! What every kind of round does. A round knows nothing of exams, logins or storage.

use std::sync::Arc;
use std::time::Instant;

use super::EventKind;
use crate::game::{Game, Range, Record, Rng};
use crate::protocol::{Error, Line, Prompt, RoundCommand};
use crate::table::Wait;

/// A round says its opening lines when it is made.
pub(super) trait Round: Send + Sync {
    fn game(&self) -> Game;

    /// Says what others did while the player was at a prompt. It opens the next reply.
    fn catch_up(&mut self, _: &mut dyn Output) {}

    /// Says whatever leads up to the player's next move.
    fn step(&mut self, out: &mut dyn Output) -> Step;

    /// An error leaves the round as it was.
    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error>;

    fn run_command(&mut self, _: RoundCommand, _: &mut dyn Output) -> Result<(), Error> {
        Err(Error::NotAnswering)
    }

    /// Lets go of other players, whether or not the round is finished.
    fn leave(&mut self, _: &mut dyn Output) {}

    /// The round so far.
    fn record(&self) -> Record;

    /// Tells the result. Nothing else may give it away, since it has to be saved first.
    fn announce(&mut self, out: &mut dyn Output);
}

/// What a round needs next.
pub(super) enum Step {
    Prompt(Prompt),
    Wait(Wait),
    End,
}

/// What a round may use of its session.
pub(super) trait Output {
    fn say(&mut self, line: Line<'_>);
    fn emit(&mut self, event: EventKind);
    fn now(&self) -> Instant;
    fn rng(&mut self) -> &mut Rng;
    /// The number for a player to find. Unless `may_repeat`, no seed reaches it.
    fn draw_secret(&mut self, range: Range, may_repeat: bool) -> i64;
    /// `None` for a guest.
    fn name(&self) -> Option<Arc<str>>;
}
