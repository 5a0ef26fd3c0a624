//! The two wordings of the game in which the computer guesses.
//!
//! Classic and numeric have the same rules. Classic asks about the guess ("high"), and numeric asks
//! about the player's number ("3 if your number is lower"). One round plays both games, and uses a
//! `Dialect` wherever the words differ.

use super::Prompt;
use crate::game::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Classic,
    Numeric,
}

impl Dialect {
    pub(crate) fn prompt(self) -> Prompt {
        match self {
            Self::Classic => Prompt::Answer,
            Self::Numeric => Prompt::Digit,
        }
    }

    /// What a player types to give `answer`.
    pub(super) fn word(self, answer: Answer) -> &'static str {
        match (self, answer) {
            (Self::Classic, _) => answer.into(),
            (Self::Numeric, Answer::Correct) => "1",
            (Self::Numeric, Answer::TooLow) => "2",
            (Self::Numeric, Answer::TooHigh) => "3",
        }
    }

    /// The three answers, as a list for an error message.
    pub(super) fn choices(self) -> &'static str {
        match self {
            Self::Classic => "high, low or correct",
            Self::Numeric => "1, 2 or 3",
        }
    }

    /// The sentence for a player who typed a word that can be read both ways.
    pub(super) fn clarification(self) -> &'static str {
        match self {
            Self::Classic => "Type high if my guess is above your number, or low if below.",
            Self::Numeric => "Type 2 if your number is above my guess, or 3 if below.",
        }
    }

    /// The reminder for a player who may have swapped the two answers.
    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Classic => "type high if my guess is above your number, and low if it is below",
            Self::Numeric => "type 2 if your number is above my guess, and 3 if it is below",
        }
    }
}
