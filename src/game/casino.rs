//! The casino: one guess that wins within ten, and the chips that a bet on it moves.

use super::{Answer, Range, Turn};

pub(crate) const NUMBERS: Range = Range::of(1, 100);
pub(crate) const STAKES: Range = Range::of(1, 10);
/// What a player starts with, and gets again on going broke.
pub(crate) const GRANT: i64 = 100;
const WINNING_DISTANCE: u64 = 10;
/// The best guess wins 21% of the time, so five times the stake would drain the pool.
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

/// One player's chips, beside the pool that all share.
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
    /// New chips for a player whom the bet left with none. They are already in the balances.
    pub(crate) granted: i64,
}

impl Balances {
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
