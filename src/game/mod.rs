//! The rules of the games.
//!
//! A session passes each move to these rules, and asks `protocol` for the words to report the
//! result. Nothing here knows about sockets, clocks or sentences, so a test can play every case of
//! a rule in a moment.

mod answering;
pub(crate) mod casino;
pub(crate) mod diagnosis;
pub(crate) mod duel;
pub(crate) mod exam;
mod guesser;
mod liar;
mod mistake;
pub(crate) mod race;
mod range;
mod record;
mod rng;
mod seeking;
#[cfg(test)]
pub(crate) mod tests;
mod turn;

pub(crate) use answering::{Answering, Cheat, Verdict};
pub use guesser::Strategy;
pub(crate) use liar::{MAX_LIES, spans_left, turns_needed};
pub(crate) use mistake::{Mistake, Precision};
pub use range::Range;
pub use record::Outcome;
pub(crate) use record::Record;
pub(crate) use rng::Rng;
pub use seeking::Opponent;
pub(crate) use seeking::Seeking;
pub use turn::{Answer, Turn};

use strum::{Display, EnumString, IntoStaticStr};

use crate::error::ParseError;

/// The most turns of one round that are kept in memory or on disk.
pub(crate) const MAX_KEPT_TURNS: usize = 256;

/// One of the games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Game {
    /// The computer guesses; the player answers high, low or correct.
    #[default]
    Classic,
    /// The computer guesses; the player answers 1, 2 or 3.
    Numeric,
    /// The player has one guess, and wins within 10.
    Casino,
    /// The player guesses the computer's number.
    Seek,
    /// Everyone at a table seeks a number at the same time, and the fewest turns wins.
    Race,
    /// Two players seek each other's number.
    Duel,
}

impl Game {
    pub(crate) const ALL: &[Self] = &[
        Self::Classic,
        Self::Numeric,
        Self::Casino,
        Self::Seek,
        Self::Race,
        Self::Duel,
    ];

    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether the game is played with other people, who meet at a table.
    pub(crate) fn has_table(self) -> bool {
        matches!(self, Self::Race | Self::Duel)
    }
}
