//! What happens in a session, as values: the source of the log, the board and test observers.

use std::net::SocketAddr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};

use crate::game::{Game, Range, Turn};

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
    /// A round ended after at least one turn.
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
    /// A connection ended.
    Disconnect {
        /// Why.
        reason: Departure,
    },
}

/// Why a client was turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Refusal {
    /// The server has its most connections.
    MaxConnections,
    /// The client's address has its most connections.
    MaxPerAddress,
}

/// How a cheat was caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum CheatKind {
    /// The answers leave no number.
    Contradiction,
    /// The answers are false of a number that is known, from `/secret` or in an exam.
    FalseAnswer,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The number was found, in classic, numeric or seek.
    Found,
    /// The number was found after `/auto` took over.
    Auto,
    /// The player's answers could not all stand.
    Contradiction,
    /// The player won in the casino, or won an exam's point.
    Won,
    /// The player lost in the casino, or lost an exam's point.
    Lost,
    /// The player left it unfinished.
    Abandoned,
}

/// Why a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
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
    /// The session panicked.
    Fault,
}
