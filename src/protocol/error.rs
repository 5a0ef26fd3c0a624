//! The reasons why a player's line could not be used.
//!
//! Each is sent as `Error [code]: sentence`. The code is for programs and never changes. The
//! sentence is for people, and says what would work. An error is an ordinary reply, and the
//! connection stays open after it.

use super::{Dialect, MAX_LINE_BYTES, MAX_TABLE_NAME_CHARS};
use crate::game::Range;
use crate::game::casino::Shortfall;

/// Why the bytes of a line could not be turned into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("That line is longer than {MAX_LINE_BYTES} bytes. Send a shorter one.")]
    TooLong,
    #[error("That line is not UTF-8 text. Type it again in plain letters.")]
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
    #[error("Answer {}. For commands, type /help.", .0.choices())]
    NotAnAnswer(Dialect),
    #[error("Answer yes or no. For commands, type /help.")]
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
    #[error("There is no such command. Type /help to see the list.")]
    UnknownCommand,
    #[error("Type it as {0}.")]
    Usage(&'static str),
    #[error("The games are classic, numeric, casino, seek, race and duel.")]
    NotAGame,
    #[error("For the liar's game, type /play classic and then /lies 1.")]
    LiarIsASetting,
    #[error("Choose fair or adaptive. To play a friend, type /play duel.")]
    NotAnOpponent,
    #[error("A table's name must be one word of up to {MAX_TABLE_NAME_CHARS} characters.")]
    BadTableName,
    #[error("That name looks like a login code. Choose a shorter one.")]
    TableNameLikeCode,
    #[error("You are already at that table, or have finished its race.")]
    AlreadySeated,
    #[error("That table is full. Try again when its race is over.")]
    TableFull,
    #[error("You are alone here. To play with others, run guessd serve.")]
    NobodyToMeet,
    #[error("That command works only during a round of classic or numeric.")]
    NotAnswering,
    #[error("You have not given an answer yet, so there is nothing to undo.")]
    NothingToUndo,
    #[error("That number does not fit your answers. Type just /auto.")]
    DoesNotFit,
    #[error("Only /help, /stats, /play and /quit work during the exam.")]
    InExam,
    /// The database refused the request, or the server has no database.
    #[error("{sentence}")]
    Refused {
        code: &'static str,
        sentence: &'static str,
    },
    #[error("You cannot make more names here. Use /login with a code.")]
    TooManyNames,
    #[error("No player has that code. Check it and try again.")]
    WrongCode,
    #[error("You do not have that many chips. Choose a smaller stake.")]
    TooFewChips,
    #[error("The pool has too few chips to pay that. Choose a smaller stake.")]
    PoolTooSmall,
    #[error("The server could not save the round that you left.")]
    LeftRoundNotStored,
}

/// The end of a sentence that says which numbers are allowed.
fn bounds(range: Range) -> String {
    if range == Range::WHOLE {
        " in the range of a 64-bit integer".into()
    } else {
        format!(" from {range}")
    }
}

impl Error {
    pub(crate) const NO_STORE: Self = Self::Refused {
        code: "no-store",
        sentence: "This server has no logins. You can still play as a guest.",
    };

    pub(crate) const STORAGE: Self = Self::Refused {
        code: "storage",
        sentence: "The server could not save that, so it did not count.",
    };

    pub(crate) const LOGGED_OUT: Self = Self::Refused {
        code: "logged-out",
        sentence: "Your code is no longer valid, so that did not count.",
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
            Self::NotAGame | Self::LiarIsASetting | Self::NotAnOpponent => "usage",
            Self::BadTableName | Self::TableNameLikeCode => "usage",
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
