//! A guess and the answer that it got.
//!
//! Every game records its play in these two types, whoever does the guessing. An answer always
//! describes the guess, not the secret number, so "high" has one meaning everywhere in the code.

use std::cmp::Ordering;

use strum::{Display, EnumString, IntoStaticStr};

use crate::error::ParseError;

/// How a guess compares with the number. It displays as the classic game's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
pub enum Answer {
    /// The guess is above the number.
    #[strum(serialize = "high")]
    TooHigh,
    /// The guess is below the number.
    #[strum(serialize = "low")]
    TooLow,
    /// The guess is the number.
    Correct,
}

impl Answer {
    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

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
    /// The turn's place in its round, counted from 1.
    pub number: u32,
    /// The number that was guessed.
    pub guess: i64,
    /// The answer that the guess got. It may be false.
    pub answer: Answer,
}

impl Turn {
    pub(crate) fn is_true_of(self, secret: i64) -> bool {
        self.answer == Answer::truthful(self.guess, secret)
    }
}
