//! What a table needs to know of the game that is played at it.
//!
//! The games are in `game`, and know nothing of tables. This trait lets a table start and stop any
//! of them. The moves are not here, because each game has its own.

use std::time::Duration;

use crate::game::duel::{Duel, Ending};
use crate::game::race::{MAX_RACERS, Race};
use crate::game::{Game, Range};

pub(crate) trait Rules: Send + 'static {
    const GAME: Game;
    const MAX_SEATS: usize;
    /// A game for a crowd waits for more players before it starts, and takes them in afterwards
    /// too. Any other starts as soon as it has two, and later players get a game of their own.
    const IS_FOR_CROWD: bool;

    fn start(seats: usize, range: Range, fixed_secret: Option<i64>) -> Self;
    fn leave(&mut self, seat: usize);
    fn time_out(&mut self);
    fn is_over(&self) -> bool;

    // Only a game for a crowd needs the methods below. Times are counted from its start.

    fn join_late(&mut self, _seat: usize, _now: Duration) {}

    /// Does whatever the game's own rules say has come due.
    fn advance(&mut self, _now: Duration) {}

    /// Whether the seat's player has left, and the game has no result of theirs to keep.
    fn is_vacant(&self, _seat: usize) -> bool {
        false
    }
}

impl Rules for Race {
    const GAME: Game = Game::Race;
    const MAX_SEATS: usize = MAX_RACERS;
    const IS_FOR_CROWD: bool = true;

    fn start(seats: usize, range: Range, fixed_secret: Option<i64>) -> Self {
        Self::new(seats, range, fixed_secret)
    }

    fn leave(&mut self, seat: usize) {
        Race::leave(self, seat);
    }

    fn time_out(&mut self) {
        self.end();
    }

    fn is_over(&self) -> bool {
        Race::is_over(self)
    }

    fn join_late(&mut self, seat: usize, now: Duration) {
        self.join(seat, now);
    }

    fn advance(&mut self, now: Duration) {
        self.stop_waiting_for_idle(now);
    }

    fn is_vacant(&self, seat: usize) -> bool {
        self.racers[seat].has_left
    }
}

impl Rules for Duel {
    const GAME: Game = Game::Duel;
    const MAX_SEATS: usize = 2;
    const IS_FOR_CROWD: bool = false;

    fn start(_: usize, range: Range, _: Option<i64>) -> Self {
        Self::new(range)
    }

    fn leave(&mut self, seat: usize) {
        self.forfeit(seat, Ending::Left);
    }

    fn time_out(&mut self) {
        if let Some(seat) = self.mover() {
            self.forfeit(seat, Ending::OutOfTime);
        }
    }

    fn is_over(&self) -> bool {
        self.result.is_some()
    }
}
