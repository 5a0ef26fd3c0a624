//! Why a line could not be used: a stable code, and a sentence that says what would work.

use super::{Dialect, MAX_LINE_BYTES};
use crate::game::Range;
use crate::game::casino::Shortfall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    #[error("That line is longer than {MAX_LINE_BYTES} bytes; send a shorter one.")]
    TooLong,
    #[error("That line is not UTF-8 text; type it again in plain letters.")]
    NotText,
    #[error("That could mean either; {}.", .0.meaning())]
    Ambiguous(Dialect),
    #[error("Type {}, or /help for the commands.", .0.choices())]
    NotAnAnswer(Dialect),
    #[error("Type yes or no, or /help for the commands.")]
    NotYesOrNo,
    #[error("Type a whole number from {0} in plain digits, or /help for the commands.")]
    NotANumber(Range),
    #[error("The number must be from {0}.")]
    OutOfRange(Range),
    #[error("The lower number goes first, as in /range {max} {min}.")]
    MinAboveMax { min: i64, max: i64 },
    #[error("A command starts with a slash; type {name} and the rest.")]
    NeedsSlash { name: &'static str, code: &'static str },
    #[error("There is no such command; /help lists them.")]
    UnknownCommand,
    #[error("Type it as {usage}. {purpose}")]
    Usage { usage: &'static str, purpose: &'static str },
    #[error("That works only while the computer is guessing; /play classic starts such a round.")]
    NotAnswering,
    #[error("There is no answer to take back yet; answer the guess first.")]
    NothingToUndo,
    #[error(
        "That number does not fit what you have said this round; /auto alone picks one that does."
    )]
    DoesNotFit,
    #[error("Only /help, /stats, /play and /quit work during the exam.")]
    InExam,
    /// From the database, or for want of one.
    #[error("{sentence}")]
    Refused { code: &'static str, sentence: &'static str },
    #[error("No player has that code; check it and try again.")]
    WrongCode,
    #[error("You do not have that many chips; stake fewer.")]
    TooFewChips,
    #[error("The pool could not pay a win on that stake; stake fewer.")]
    PoolTooSmall,
    #[error("The server could not use its records, so the round that you left did not count.")]
    LeftRoundNotStored,
}

impl Error {
    pub(crate) const NO_STORE: Self = Self::Refused {
        code: "no-store",
        sentence: "This server keeps no players; play on as a guest.",
    };

    pub(crate) const LOGGED_OUT: Self = Self::Refused {
        code: "logged-out",
        sentence: "Your code was replaced, so that did not count and you are now a guest; /login with the new code.",
    };

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::TooLong => "too-long",
            Self::NotText => "not-text",
            Self::Ambiguous(_) => "ambiguous",
            Self::NotAnAnswer(_) | Self::NotYesOrNo => "bad-answer",
            Self::NotANumber(_) => "not-a-number",
            Self::OutOfRange(_) | Self::DoesNotFit => "out-of-range",
            Self::UnknownCommand => "unknown-command",
            Self::Usage { .. } | Self::MinAboveMax { .. } => "usage",
            Self::NotAnswering | Self::NothingToUndo | Self::InExam => "not-now",
            Self::Refused { code, .. } | Self::NeedsSlash { code, .. } => code,
            Self::WrongCode => "wrong-code",
            Self::TooFewChips | Self::PoolTooSmall => "stake",
            Self::LeftRoundNotStored => "storage",
        }
    }
}

impl From<Shortfall> for Error {
    fn from(shortfall: Shortfall) -> Self {
        match shortfall {
            Shortfall::Chips => Self::TooFewChips,
            Shortfall::Pool => Self::PoolTooSmall,
        }
    }
}
