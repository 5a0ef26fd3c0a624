//! What happens in a session, as values.
//!
//! Events are the one way to observe a server. The log, the board's figures and a test's `on_event`
//! are all made from them, so they cannot disagree.

use std::net::SocketAddr;
use std::sync::Arc;

use strum::{Display, EnumString, IntoStaticStr};

use crate::error::ParseError;
use crate::game::{Game, Outcome, Range, Record, Turn};

/// Something that happened on a server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The connection's number on its server, from 1.
    pub session: u64,
    /// The player's name, once they have one.
    pub player: Option<Arc<str>>,
    /// What happened.
    pub kind: EventKind,
    /// The event of a round has this if the lobby's `Detail` asks for it, as the board does.
    pub(crate) detail: Option<Box<RoundDetail>>,
}

/// More of a round than [`EventKind::Round`] tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RoundDetail {
    pub(crate) record: Record,
    pub(crate) in_exam: bool,
    pub(crate) by_student: bool,
}

/// What an [`Event`] tells of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A client was let in.
    Connect {
        /// Its address.
        peer: SocketAddr,
    },
    /// A client was turned away.
    Refused {
        /// Its address.
        peer: SocketAddr,
        /// The limit that it met.
        reason: Refusal,
    },
    /// A guess was answered.
    Turn(Turn),
    /// Answers were caught that cannot all stand.
    Cheat {
        /// How they were caught.
        kind: CheatKind,
        /// The answers.
        turns: Vec<Turn>,
    },
    /// A round ended. One that a player leaves before its first turn raises no event, unless it is
    /// a race or a duel that has begun.
    Round {
        /// The game that it was a round of.
        game: Game,
        /// The numbers that it was played with.
        range: Range,
        /// How it ended.
        outcome: Outcome,
        /// How many turns it took.
        turns: u32,
        /// Whether it had ended before, in a cheat, and `/undo` reopened it.
        resumed: bool,
    },
    /// A line came. The log has these only at debug level.
    Line {
        /// Its text, with anything that could be a login code masked.
        text: String,
    },
    /// The client was sent an `Error [code]` line.
    Error {
        /// The code, such as `bad-answer`.
        code: &'static str,
    },
    /// The client became [`Event::player`], by `/login` or `/name`.
    Login,
    /// A bet was settled.
    Bet {
        /// The chips that were staked.
        stake: i64,
        /// Whether the player won.
        won: bool,
    },
    /// An attempt at the exam ended, finished or not.
    Exam {
        /// Its points, out of 10.
        score: u32,
    },
    /// The fault `stall` stopped a reply in the middle.
    Stall,
    /// A connection ended.
    Disconnect {
        /// Why.
        reason: Departure,
    },
}

/// Why a client was turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Refusal {
    /// The server has its most connections.
    MaxConnections,
    /// The client's address has its most connections.
    MaxPerAddress,
}

impl Refusal {
    #[cfg(any(test, feature = "cli"))]
    pub(crate) const ALL: &[Self] = &[Self::MaxConnections, Self::MaxPerAddress];

    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// How a cheat was caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum CheatKind {
    /// The answers leave no number.
    Contradiction,
    /// The answers are false of a number that is known, from `/secret` or in an exam.
    FalseAnswer,
}

impl CheatKind {
    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// Why a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Departure {
    /// The player said no, quit, or pressed Ctrl-C or Ctrl-D.
    Quit,
    /// The client's input ended.
    Eof,
    /// The connection broke.
    Lost,
    /// No whole line came within the idle timeout.
    Idle,
    /// The client took no output within the write timeout.
    Stalled,
    /// The player gave too many wrong codes.
    WrongCodes,
    /// The server stopped.
    Shutdown,
    /// The first line was an HTTP request.
    Http,
    /// The fault `cut` was asked for.
    Cut,
    /// The fault `reset` was asked for.
    Reset,
    /// The session panicked, which is a bug. This has nothing to do with the faults that a test can
    /// ask for, and has its name from the line that the client gets, `Goodbye [fault]`.
    Fault,
}

impl Departure {
    /// The code uses this name, so that "fault" always means one that was asked for.
    pub(crate) const PANICKED: Self = Self::Fault;

    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
