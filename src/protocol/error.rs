//! The reasons why a player's line could not be used.
//!
//! Each is sent as `Error [code]: sentence`. The code is for programs and never changes. The
//! sentence is for people, and says what would work. An error is an ordinary reply, and the
//! connection stays open after it.

use super::{Dialect, MAX_LINE_BYTES, table_name};
use crate::game::Range;
use crate::game::casino::Shortfall;

/// Why the bytes of a line could not be turned into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("That line is longer than {MAX_LINE_BYTES} bytes; send a shorter one.")]
    TooLong,
    #[error("That line is not UTF-8 text; type it again in plain letters.")]
    NotText,
}

/// Why a line could not be used. Each sentence is short enough for a terminal of 80 columns, unless
/// the numbers in it are very long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("{}", .0.clarification())]
    Ambiguous(Dialect),
    #[error("Type {}, or /help for the commands.", .0.choices())]
    NotAnAnswer(Dialect),
    #[error("Type yes or no, or /help for the commands.")]
    NotYesOrNo,
    #[error("Type a whole number{}.", bounds(*.0))]
    NotANumber(Range),
    #[error("The number must be{}.", bounds(*.0))]
    OutOfRange(Range),
    #[error("The lower number goes first, as in /range {max} {min}.")]
    MinAboveMax { min: i64, max: i64 },
    /// The line is a command without its slash. `code` is that of the error which this one
    /// replaces.
    #[error("A command starts with a slash, as in {name}.")]
    NeedsSlash {
        name: &'static str,
        code: &'static str,
    },
    #[error("There is no such command; /help lists them.")]
    UnknownCommand,
    #[error("Type it as {0}.")]
    Usage(&'static str),
    #[error("Type /play and classic, numeric, casino, seek, race or duel.")]
    NotAGame,
    #[error("For the liar's game, type /play classic and then /lies 1.")]
    LiarIsASetting,
    #[error("That takes fair or adaptive. To face a friend, use /play duel.")]
    NotAnOpponent,
    #[error(
        "A table's name is one plain word of up to {} characters.",
        table_name::MAX_CHARS
    )]
    BadTableName,
    #[error("You have a seat at that table already, or a place in its race.")]
    AlreadySeated,
    #[error("That table is full; try again after its race.")]
    TableFull,
    #[error("There is nobody to meet in guessd play; use guessd serve.")]
    NobodyToMeet,
    #[error("That works only in a round of classic or numeric.")]
    NotAnswering,
    #[error("There is no answer to take back yet; answer the guess first.")]
    NothingToUndo,
    #[error("That does not fit your answers; try /auto alone.")]
    DoesNotFit,
    #[error("Only /help, /stats, /play and /quit work during the exam.")]
    InExam,
    /// The database refused the request, or the server has no database.
    #[error("{sentence}")]
    Refused {
        code: &'static str,
        sentence: &'static str,
    },
    #[error("This connection has made enough names; use /login CODE.")]
    TooManyNames,
    #[error("No player has that code; check it and try again.")]
    WrongCode,
    #[error("You do not have that many chips; stake fewer.")]
    TooFewChips,
    #[error("The pool could not pay a win on that stake; stake fewer.")]
    PoolTooSmall,
    #[error("The database failed, so the round that you left did not count.")]
    LeftRoundNotStored,
}

/// The end of a sentence that says which numbers are allowed.
fn bounds(range: Range) -> String {
    if range == Range::WHOLE {
        " within 64 bits".into()
    } else {
        format!(" from {range}")
    }
}

impl Error {
    pub(crate) const NO_STORE: Self = Self::Refused {
        code: "no-store",
        sentence: "This server keeps no players; play on as a guest.",
    };

    pub(crate) const STORAGE: Self = Self::Refused {
        code: "storage",
        sentence: "The database failed, so that did not count; try again later.",
    };

    pub(crate) const LOGGED_OUT: Self = Self::Refused {
        code: "logged-out",
        sentence: "Your code has ended, so that did not count; /login again.",
    };

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Unreadable(Unreadable::TooLong) => "too-long",
            Self::Unreadable(Unreadable::NotText) => "not-text",
            Self::Ambiguous(_) => "ambiguous",
            Self::NotAnAnswer(_) | Self::NotYesOrNo => "bad-answer",
            Self::NotANumber(_) => "not-a-number",
            Self::OutOfRange(_) | Self::DoesNotFit => "out-of-range",
            Self::UnknownCommand => "unknown-command",
            Self::Usage(_) | Self::MinAboveMax { .. } => "usage",
            Self::NotAGame | Self::LiarIsASetting | Self::NotAnOpponent | Self::BadTableName => {
                "usage"
            }
            Self::AlreadySeated | Self::TableFull | Self::NobodyToMeet => "not-now",
            Self::NotAnswering | Self::NothingToUndo | Self::InExam => "not-now",
            Self::Refused { code, .. } | Self::NeedsSlash { code, .. } => code,
            Self::TooManyNames => "closed",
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
