//! Works out one player's grade from the attempts that began within a window of time.
//!
//! With every attempt stored, that is only a maximum and a count. If some are no longer stored,
//! the grade also says whether they could have changed either, so that the teacher can be told.

use std::ops::RangeInclusive;

use crate::lab::gaps;
use crate::store::lab::KeptAttempt;

#[derive(Debug, Default)]
pub(super) struct Grade {
    /// This is `None` if no attempt counts.
    pub(super) best: Option<Best>,
    pub(super) attempts: u32,
    pub(super) best_may_be_higher: bool,
    pub(super) attempts_may_be_more: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Best {
    pub(super) score: u8,
    /// When the first attempt with that score began.
    pub(super) started: i64,
}

impl Grade {
    /// `attempts` are all that the player has. `window` is in Unix milliseconds.
    pub(super) fn of(attempts: &[KeptAttempt], window: &RangeInclusive<i64>) -> Self {
        let mut grade = Self::default();
        for attempt in attempts {
            if window.contains(&attempt.started) {
                grade.add(attempt);
            }
        }
        for gap in gaps::find(attempts) {
            let earliest = *gap.began.start();
            let latest = *gap.began.end();
            let is_outside = latest < *window.start() || earliest > *window.end();
            if is_outside {
                continue;
            }
            if window.contains(&earliest) && window.contains(&latest) {
                grade.attempts += gap.attempts();
            } else {
                grade.attempts_may_be_more = true;
            }
            if grade.is_beaten_by(gap.max_score) {
                grade.best_may_be_higher = true;
            }
        }
        grade
    }

    fn add(&mut self, attempt: &KeptAttempt) {
        self.attempts += 1;
        if self.is_beaten_by(attempt.score) {
            self.best = Some(Best {
                score: attempt.score,
                started: attempt.started,
            });
        }
    }

    fn is_beaten_by(&self, score: u8) -> bool {
        self.best.is_none_or(|best| score > best.score)
    }
}

#[cfg(test)]
mod tests;
