//! Models of the binary searches that students write, both right and wrong.
//!
//! A search is made of four choices: its first bounds, how it rounds the middle, how far it moves
//! a bound, and which bound it moves. There are only about a thousand combinations, so
//! `guesses` can simply try them all. The arithmetic is in `i128`, so that no model overflows.

use strum::VariantArray;

use crate::game::{Answer, Record};

/// Gives the first bounds of a search, from the bounds of the round's range.
type Start = fn(min: i128, max: i128) -> (i128, i128);

/// Gives the next guess, from the sum of the two bounds.
type Middle = fn(sum: i128) -> i128;

/// The place in `STARTS` of the only start that is right.
const RIGHT_START: usize = 0;

const STARTS: [Start; 10] = [
    |min, max| (min, max),
    // These are off by one.
    |min, max| (min - 1, max),
    |min, max| (min + 1, max),
    |min, max| (min, max - 1),
    |min, max| (min, max + 1),
    |min, max| (min - 1, max + 1),
    // These use fixed numbers in place of those that the server sent.
    |_, max| (0, max),
    |_, max| (1, max),
    |_, _| (0, 100),
    |_, _| (1, 100),
];

/// The place in `MIDDLES` of the only one that is wrong.
const WRONG_MIDDLE: usize = 0;

const MIDDLES: [Middle; 5] = [
    // This is meant to round up, but misses the middle if the sum is even.
    |sum| sum.div_euclid(2) + 1,
    // Half of the sum can be rounded down, up, towards zero, or to an even number as Python does.
    |sum| sum.div_euclid(2),
    |sum| (sum + 1).div_euclid(2),
    |sum| sum / 2,
    |sum| (sum as f64 / 2.0).round_ties_even() as i128,
];

/// How far past the guess each bound moves.
#[derive(Clone, Copy, PartialEq)]
struct Steps {
    low: i128,
    high: i128,
}

const RIGHT_STEPS: Steps = Steps { low: 1, high: 1 };

const STEPS: [Steps; 5] = [
    RIGHT_STEPS,
    Steps { low: 1, high: 0 },
    Steps { low: 0, high: 1 },
    Steps { low: 0, high: 0 },
    // This one has the plus and the minus the wrong way round.
    Steps { low: -1, high: -1 },
];

/// How a search chooses the bound to move.
#[derive(Clone, Copy, PartialEq, VariantArray)]
pub(super) enum Reaction {
    Right,
    /// It takes "high" for "low", and "low" for "high".
    Swapped,
    /// It compares the answer in a way that is always false, as Java's `==` does with strings. So
    /// it takes its `else` branch every time, or no branch at all.
    AlwaysUp,
    AlwaysDown,
    Never,
}

/// A binary search, as a student may have written it.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// The place in `STARTS` of the function that gives the first bounds.
    start: usize,
    /// The place in `MIDDLES` of the function that gives each guess.
    middle: usize,
    steps: Steps,
    pub(super) reaction: Reaction,
}

impl Search {
    /// Every combination of the four choices.
    pub(super) fn all() -> Vec<Self> {
        let mut searches = Vec::new();
        for start in 0..STARTS.len() {
            for middle in 0..MIDDLES.len() {
                for steps in STEPS {
                    for &reaction in Reaction::VARIANTS {
                        searches.push(Self {
                            start,
                            middle,
                            steps,
                            reaction,
                        });
                    }
                }
            }
        }
        searches
    }

    pub(super) fn has_right_start(self) -> bool {
        self.start == RIGHT_START
    }

    pub(super) fn has_right_middle(self) -> bool {
        self.middle != WRONG_MIDDLE
    }

    pub(super) fn has_right_steps(self) -> bool {
        self.steps == RIGHT_STEPS
    }

    /// Whether this search would have made every guess of `round`.
    pub(super) fn fits(self, round: &Record) -> bool {
        let start = STARTS[self.start];
        let (mut low, mut high) = start(round.range.min().into(), round.range.max().into());
        for turn in &round.turns {
            let guess = MIDDLES[self.middle](low + high);
            if guess != i128::from(turn.guess) {
                return false;
            }
            let was_low = turn.answer == Answer::TooLow;
            let goes_up = match self.reaction {
                Reaction::Right => was_low,
                Reaction::Swapped => !was_low,
                Reaction::AlwaysUp => true,
                Reaction::AlwaysDown => false,
                Reaction::Never => continue,
            };
            if goes_up {
                low = guess + self.steps.low;
            } else {
                high = guess - self.steps.high;
            }
        }
        true
    }
}
