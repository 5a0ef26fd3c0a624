//! The casino, where the player has one guess and wins if it is within ten of the number.
//!
//! A player with a name bets chips against a pool that all players share. The chips are kept in
//! the database, but the sums are done here, so that they can be tested without one.

use super::{Answer, Range, Turn};

pub(crate) const NUMBERS: Range = Range::of(1, 100);
pub(crate) const STAKES: Range = Range::of(1, 10);
/// The chips that a player starts with, and gets again after losing them all.
pub(crate) const GRANT: i64 = 100;
const WINNING_DISTANCE: u64 = 10;
/// A win pays this many times the stake. The best guess wins 21% of the time, so to pay five times
/// the stake would drain the pool.
const PAYOUT: i64 = 4;

/// A guess and the number that was drawn against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Draw {
    pub(crate) guess: i64,
    pub(crate) number: i64,
}

impl Draw {
    pub(crate) fn player_wins(self) -> bool {
        self.guess.abs_diff(self.number) <= WINNING_DISTANCE
    }

    pub(crate) fn turn(self) -> Turn {
        Turn {
            number: 1,
            guess: self.guess,
            answer: Answer::truthful(self.guess, self.number),
        }
    }
}

/// One player's chips, and the chips in the pool that all players share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Balances {
    pub(crate) chips: i64,
    pub(crate) pool: i64,
}

/// Why a stake cannot be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortfall {
    Chips,
    Pool,
}

/// A bet that is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settlement {
    pub(crate) balances: Balances,
    /// The new chips that the player got because the bet left them with none. These are already
    /// counted in `balances`.
    pub(crate) granted: i64,
}

impl Balances {
    /// Checks that the player can pay the stake, and that the pool could pay a win.
    pub(crate) fn check(self, stake: i64) -> Result<(), Shortfall> {
        if stake > self.chips {
            Err(Shortfall::Chips)
        } else if stake * PAYOUT > self.pool + stake {
            Err(Shortfall::Pool)
        } else {
            Ok(())
        }
    }

    pub(crate) fn settle(self, stake: i64, won: bool) -> Result<Settlement, Shortfall> {
        self.check(stake)?;
        let gain = if won { stake * PAYOUT - stake } else { -stake };
        let granted = if self.chips + gain == 0 { GRANT } else { 0 };
        let balances = Self {
            chips: self.chips + gain + granted,
            pool: self.pool - gain,
        };
        Ok(Settlement { balances, granted })
    }
}
