//! The questions that the server asks.
//!
//! Only these lines end in `:` or `?`, so a client knows when to stop reading and send a line. The
//! text of each is written once, on its variant. The server displays it and the client parses it.

use strum::{Display, EnumString, IntoStaticStr};

use crate::error::ParseError;

/// A question from the server. It displays as, and parses from, its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Prompt {
    /// Classic wants high, low or correct.
    #[strum(serialize = "Player responds, this is (high, low, correct):")]
    Answer,
    /// Numeric wants 1, 2 or 3.
    #[strum(
        serialize = "Enter 1 if this was a correct guess, 2 if your number is higher, and 3 if your number is lower:"
    )]
    Digit,
    /// The casino wants yes or no.
    #[strum(serialize = "Would you like to play a game?")]
    Invitation,
    /// The casino wants a logged-in player's stake.
    #[strum(serialize = "Stake (1 to 10):")]
    Stake,
    /// The casino or seek wants a number.
    #[strum(serialize = "Player guesses:")]
    Guess,
    /// The round is over, and the server wants yes or no.
    #[strum(serialize = "Play again?")]
    PlayAgain,
}

impl Prompt {
    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// How a prompt ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Prompts {
    /// It ends like every other line, so that a program can read by lines.
    #[default]
    Line,
    /// It ends with one space, so that a person answers on the same line.
    Inline,
}

impl Prompts {
    #[cfg(any(test, feature = "cli"))]
    pub(crate) const ALL: &[Self] = &[Self::Line, Self::Inline];

    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
