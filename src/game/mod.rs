//! The rules of the games. Nothing here knows of I/O, clocks or wording.

mod answering;
pub(crate) mod casino;
mod dice;
pub(crate) mod exam;
mod guesser;
mod liar;
mod mistake;
mod range;
mod seeking;
#[cfg(test)]
pub(crate) mod tests;
mod turn;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, IntoStaticStr, VariantArray, VariantNames};

pub(crate) use answering::{Answering, Cheat, Verdict};
pub(crate) use dice::Dice;
pub use guesser::Strategy;
pub(crate) use liar::{MAX_LIES, spans_left, turns_needed};
pub(crate) use mistake::Mistake;
pub use range::Range;
pub use seeking::Opponent;
pub(crate) use seeking::Seeking;
pub use turn::{Answer, Turn};

/// The most turns of one round that are kept in memory or on disk.
pub(crate) const MAX_KEPT_TURNS: usize = 256;

/// One of the four games.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumCount,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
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
}
