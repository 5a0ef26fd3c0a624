//! Finds the bug in a student's program that made it lose a round.
//!
//! Each known bug is written as a small model of a program. A model fits if it would have played
//! just as the student's program did, in all the rounds so far. A wrong diagnosis is worse than
//! none, so a bug is named only if nothing else fits.
//!
//! `answers` deals with the rounds in which the program answers, and `guesses` with those in which
//! it guesses.

mod answers;
mod guesses;
mod search;

pub(crate) use answers::of_contradiction;
pub(crate) use guesses::fatal_guess;

use super::{Game, Mistake, Record};

/// Names the mistake that lost a round of the exam, with the `earlier` rounds as more evidence.
///
/// `outside` is the program's last guess, if that guess was outside the range.
pub(crate) fn of_exam_round(round: &Record, outside: Option<i64>, earlier: &[Record]) -> Mistake {
    let mut evidence: Vec<&Record> = earlier
        .iter()
        .filter(|other| other.game == round.game)
        .collect();
    evidence.push(round);
    if round.game == Game::Seek {
        guesses::diagnose(round, outside, &evidence)
    } else {
        answers::diagnose(round, &evidence)
    }
}
