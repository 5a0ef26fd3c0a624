//! Finds the bug in a program that failed to guess the computer's number in time.
//!
//! It tries every model in `search` against the recorded guesses, and looks at what the models that
//! fit have in common. If they point to different bugs, it says only that there were too many
//! turns.

use super::search::{Reaction, Search};
use crate::game::{Mistake, Outcome, Range, Record, Turn, spans_left};

/// A round of one or two turns fits almost any search, so it proves nothing.
const MIN_TURNS_TO_FIT: usize = 3;
/// A sum that overflows 32 bits loses 2^32, so half of that sum is wrong by this much.
const OVERFLOW_ERROR: u64 = 1 << 31;
/// A guess counts as near the middle if it is within one such part of the open range.
const NEAR_MIDDLE_PARTS: u128 = 16;

/// Names the mistake that lost `round` of the exam. `evidence` holds that round and the earlier
/// rounds of the same game. `outside` is the last guess, if it was outside the range.
pub(super) fn diagnose(round: &Record, outside: Option<i64>, evidence: &[&Record]) -> Mistake {
    let open = open_ranges(round);
    let last_open = open[open.len() - 1];
    if outside.is_some_and(|guess| is_overflowed_middle(guess, last_open)) {
        return Mistake::Overflow;
    }

    let (fitting, reacting_wrongly): (Vec<_>, Vec<_>) = searches_that_fit(round, evidence)
        .into_iter()
        .partition(|search| search.reaction == Reaction::Right);
    if fitting.is_empty() && !reacting_wrongly.is_empty() {
        // Until a program has had both answers, to swap them looks the same as to ignore them.
        let swaps = |search: &Search| search.reaction == Reaction::Swapped;
        return if reacting_wrongly.iter().all(swaps) {
            Mistake::Swapped
        } else if reacting_wrongly.iter().any(swaps) {
            Mistake::TooManyTurns
        } else {
            Mistake::AnswersIgnored
        };
    }

    let start_may_be_right = fitting.iter().any(|search| search.has_right_start());
    // If a search with the right steps fits too, the steps cannot be blamed.
    let steps_may_be_right = fitting.iter().any(|search| {
        let has_other_bug = !search.has_right_start() || !search.has_right_middle();
        search.has_right_steps() && has_other_bug
    });
    if outside.is_some() {
        Mistake::OutOfRange
    } else if start_may_be_right && steps_may_be_right {
        // The bug may be in the start or in the middle, so none is named.
        Mistake::TooManyTurns
    } else if start_may_be_right {
        Mistake::BoundNotMoved
    } else if !fitting.is_empty() {
        Mistake::StartingBounds
    } else if narrows_without_halving(&round.turns, &open) {
        Mistake::NotHalving
    } else {
        Mistake::TooManyTurns
    }
}

/// Finds the guess that lost a search. That is the first guess which left more numbers than the
/// remaining turns could search. It is returned with the middle number, which was the right guess.
pub(crate) fn fatal_guess(round: &Record) -> Option<(Turn, i64)> {
    if round.outcome != Outcome::Lost {
        return None;
    }
    let turns_allowed = round.range.ideal_turns();
    let open = open_ranges(round);
    for (&turn, pair) in round.turns.iter().zip(open.windows(2)) {
        let before = pair[0];
        let after = pair[1];
        if turn.number + after.ideal_turns() > turns_allowed {
            return Some((turn, before.midpoint()));
        }
    }
    None
}

/// The numbers that were still possible before each turn of a search, and after the last turn.
fn open_ranges(round: &Record) -> Vec<Range> {
    let after_each_turn = spans_left(round.range, 0, &round.turns);
    let mut open = vec![round.range];
    open.extend(after_each_turn.into_iter().flatten());
    open
}

fn searches_that_fit(round: &Record, evidence: &[&Record]) -> Vec<Search> {
    if round.turns.len() < MIN_TURNS_TO_FIT {
        return Vec::new();
    }
    let mut searches = Search::all();
    searches.retain(|search| evidence.iter().all(|other| search.fits(other)));
    searches
}

/// Whether `guess` is what `(low + high) / 2` gives when the sum overflows 32 bits.
fn is_overflowed_middle(guess: i64, open: Range) -> bool {
    let error = open.midpoint().abs_diff(guess);
    // Programs round in different ways, so the error may differ by one.
    error.abs_diff(OVERFLOW_ERROR) <= 1
}

/// Whether every guess fitted the earlier answers, but at least one was far from the middle.
/// `open` holds the numbers that were possible before each turn.
fn narrows_without_halving(turns: &[Turn], open: &[Range]) -> bool {
    let mut was_far = false;
    for (turn, before) in turns.iter().zip(open) {
        if !before.contains(turn.guess) {
            return false;
        }
        let distance = u128::from(before.midpoint().abs_diff(turn.guess));
        if distance > 1 + before.size() / NEAR_MIDDLE_PARTS {
            was_far = true;
        }
    }
    was_far
}
