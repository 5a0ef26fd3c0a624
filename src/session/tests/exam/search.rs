//! What a student's program knows in a round of seek, and the usual ways to choose a guess.

use crate::game::Answer::{self, TooLow};
use crate::game::Rng;

/// A program's own bounds, which a bug may leave in the wrong order.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub(super) low: i64,
    pub(super) high: i64,
}

/// What a program knows in a round of seek.
pub(super) struct Searcher {
    pub(super) range: Bounds,
    /// The range, less what the answers have ruled out.
    pub(super) open: Bounds,
    pub(super) turns: Vec<(i64, Answer)>,
    pub(super) rng: Rng,
}

impl Searcher {
    /// Replays the usual loop, with these offsets to its first bounds and steps past each guess.
    pub(super) fn bounds(&self, (below, above): (i64, i64), (up, down): (i64, i64)) -> Bounds {
        let mut low = self.range.low + below;
        let mut high = self.range.high + above;
        for &(guess, answer) in &self.turns {
            match answer {
                TooLow => low = guess + up,
                _ => high = guess - down,
            }
        }
        Bounds { low, high }
    }

    pub(super) fn floor(&self, start: (i64, i64), steps: (i64, i64)) -> i64 {
        let Bounds { low, high } = self.bounds(start, steps);
        (low + high) >> 1
    }

    /// Replays the usual loop, with this test for the branch that moves the lower bound.
    pub(super) fn bounds_moving_up_if(&self, goes_up: fn(Answer) -> bool) -> Bounds {
        let Bounds { mut low, mut high } = self.range;
        for &(guess, answer) in &self.turns {
            if goes_up(answer) {
                low = guess + 1;
            } else {
                high = guess - 1;
            }
        }
        Bounds { low, high }
    }

    pub(super) fn moving_up_if(&self, goes_up: fn(Answer) -> bool) -> i64 {
        let Bounds { low, high } = self.bounds_moving_up_if(goes_up);
        (low + high) >> 1
    }

    /// Sets the bits of the number's place in the range from the top down.
    pub(super) fn by_bits(&self, skips_those_above: bool) -> i64 {
        let mut bit = 1 << (self.range.high - self.range.low + 1).ilog2();
        if !skips_those_above {
            bit >>= self.turns.len();
        }
        while skips_those_above && self.open.low - 1 + bit > self.open.high {
            bit >>= 1;
        }
        self.open.low - 1 + bit
    }
}
