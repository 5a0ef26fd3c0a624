//! The questions that the server asks. Only these lines end in `:` or `?`.

use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// A question from the server. It displays as, and parses from, its exact line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[non_exhaustive]
pub enum Prompt {
    /// Classic wants high, low or correct.
    #[strum(to_string = "Player responds, this is (high, low, correct):")]
    Answer,
    /// Numeric wants 1, 2 or 3.
    #[strum(
        to_string = "Enter 1 if this was a correct guess, 2 if your number is higher, and 3 if your number is lower:"
    )]
    Digit,
    /// The casino wants yes or no.
    #[strum(to_string = "Would you like to play a game?")]
    Invitation,
    /// The casino wants a logged-in player's stake.
    #[strum(to_string = "Stake (1 to 10):")]
    Stake,
    /// The casino or seek wants a number.
    #[strum(to_string = "Player guesses:")]
    Guess,
    /// A round is over; yes or no.
    #[strum(to_string = "Play again?")]
    PlayAgain,
}

/// How a prompt ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Prompts {
    /// Like every other line, so that a program can read by lines.
    #[default]
    Line,
    /// With one space, so that a person answers on the same line.
    Inline,
}
