//! The questions that the server asks. Only these lines end in `:` or `?`.

use crate::named::named_enum;

named_enum! {
    /// A question from the server. It displays as, and parses from, its line.
    #[non_exhaustive]
    pub enum Prompt {
        /// Classic wants high, low or correct.
        Answer = "Player responds, this is (high, low, correct):",
        /// Numeric wants 1, 2 or 3.
        Digit = "Enter 1 if this was a correct guess, 2 if your number is higher, and 3 if your number is lower:",
        /// The casino wants yes or no.
        Invitation = "Would you like to play a game?",
        /// The casino wants a logged-in player's stake.
        Stake = "Stake (1 to 10):",
        /// The casino or seek wants a number.
        Guess = "Player guesses:",
        /// A round is over; yes or no.
        PlayAgain = "Play again?",
    }
}

named_enum! {
    /// How a prompt ends.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Prompts {
        /// Like every other line, so that a program can read by lines.
        #[default]
        Line = "line",
        /// With one space, so that a person answers on the same line.
        Inline = "inline",
    }
}
