//! A guess and what was said of it.

use std::cmp::Ordering;

use crate::named::named_enum;

named_enum! {
    /// How a guess compares with the number. It displays as the classic game's word.
    pub enum Answer {
        /// The guess is above the number.
        TooHigh = "high",
        /// The guess is below the number.
        TooLow = "low",
        /// The guess is the number.
        Correct = "correct",
    }
}

impl Answer {
    /// The true answer to `guess` from someone who is thinking of `secret`.
    pub fn truthful(guess: i64, secret: i64) -> Self {
        match guess.cmp(&secret) {
            Ordering::Greater => Self::TooHigh,
            Ordering::Less => Self::TooLow,
            Ordering::Equal => Self::Correct,
        }
    }
}

/// One guess with its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The turn's place in its round, from 1.
    pub number: u32,
    /// The number that was guessed.
    pub guess: i64,
    /// What was said of it, truly or not.
    pub answer: Answer,
}

impl Turn {
    pub(crate) fn is_true_of(self, secret: i64) -> bool {
        self.answer == Answer::truthful(self.guess, secret)
    }
}
