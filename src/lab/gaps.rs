//! What can still be said of attempts that are no longer stored.
//!
//! guessd 0.2.0 and earlier kept only a few attempts, and there is still a limit. Attempts are
//! numbered in the order in which they began. So the numbers that are missing show how many were
//! lost, and the attempts on each side of them show roughly when they began.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use crate::store::lab::KeptAttempt;

/// Attempts in a row that are not kept.
pub(super) struct Gap {
    numbers: RangeInclusive<u32>,
    /// All of them began within these times, which are in Unix milliseconds.
    pub(super) began: RangeInclusive<i64>,
    /// None of them scored more than this.
    pub(super) max_score: u8,
}

impl Gap {
    pub(super) fn attempts(&self) -> u32 {
        self.numbers.end() - self.numbers.start() + 1
    }
}

impl Display for Gap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.numbers.start())?;
        if self.attempts() > 1 {
            write!(f, " to {}", self.numbers.end())?;
        }
        Ok(())
    }
}

/// `attempts` are all that one player has, in order of their numbers. The latest attempt is always
/// kept, so there is no gap after it.
pub(super) fn find(attempts: &[KeptAttempt]) -> Vec<Gap> {
    let best_of_all = attempts.iter().map(|attempt| attempt.score).max();
    let mut best_so_far = None;
    let mut next_number = 1;
    let mut previous_start = i64::MIN;
    let mut gaps = Vec::new();
    for attempt in attempts {
        if attempt.number > next_number {
            // An attempt is let go only if an earlier one scored as much. guessd 0.1.0 also let it
            // go if a later one scored more.
            let max_score = if attempt.is_from_first_release() {
                best_of_all
            } else {
                best_so_far.or(best_of_all)
            };
            gaps.push(Gap {
                numbers: next_number..=attempt.number - 1,
                began: previous_start..=attempt.started,
                max_score: max_score.unwrap_or_default(),
            });
        }
        best_so_far = best_so_far.max(Some(attempt.score));
        next_number = attempt.number + 1;
        previous_start = attempt.started;
    }
    gaps
}
