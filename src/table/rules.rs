//! What a table needs to know of the game that is played at it.
//!
//! The games are in `game`, and know nothing of tables. This trait lets a table start and stop any
//! of them. The moves are not here, because each game has its own.

use crate::game::duel::{Duel, Ending};
use crate::game::race::{MAX_RACERS, Race};
use crate::game::{Game, Range};

pub(crate) trait Rules: Send + 'static {
    const GAME: Game;
    const MAX_SEATS: usize;
    /// Whether the start waits for more players once there are two.
    const COUNTS_DOWN: bool;

    fn start(seats: usize, range: Range, secret: i64) -> Self;
    fn leave(&mut self, seat: usize);
    fn time_out(&mut self);
    fn is_over(&self) -> bool;
}

impl Rules for Race {
    const GAME: Game = Game::Race;
    const MAX_SEATS: usize = MAX_RACERS;
    const COUNTS_DOWN: bool = true;

    fn start(seats: usize, range: Range, secret: i64) -> Self {
        Self::new(seats, range, secret)
    }

    fn leave(&mut self, seat: usize) {
        self.leave(seat);
    }

    fn time_out(&mut self) {
        self.time_out();
    }

    fn is_over(&self) -> bool {
        self.seeking == 0
    }
}

impl Rules for Duel {
    const GAME: Game = Game::Duel;
    const MAX_SEATS: usize = 2;
    const COUNTS_DOWN: bool = false;

    fn start(_: usize, range: Range, _: i64) -> Self {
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
