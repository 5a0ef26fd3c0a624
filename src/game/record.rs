//! The record of a round.
//!
//! Every game describes its rounds with the same `Record`. It holds all that the log, the exam, the
//! database and the board need, so none of them has to follow a round while it is played.

use strum::{Display, EnumString, IntoStaticStr};

use super::{Game, Mistake, Range, Turn};
use crate::error::ParseError;

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Outcome {
    /// The number was found, in classic, numeric or seek, or in a race that another won.
    Found,
    /// The number was found after `/auto` took over.
    Auto,
    /// The player's answers could not all be true.
    Contradiction,
    /// The player won in the casino, a race or a duel, or won an exam's point.
    Won,
    /// The player lost in the casino, a duel or an exam's round, or did not finish a race.
    Lost,
    /// A duel ended level.
    Drawn,
    /// The player left it unfinished.
    Abandoned,
}

impl Outcome {
    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) game: Game,
    pub(crate) range: Range,
    /// This is `Abandoned` until the round has ended in another way.
    pub(crate) outcome: Outcome,
    pub(crate) turn_count: u32,
    /// A very long round keeps only its first turns, so there may be fewer than `turn_count`.
    pub(crate) turns: Vec<Turn>,
    /// How many lies the player was allowed.
    pub(crate) lies: u8,
    /// The secret number, if the player declared it or the server chose it.
    pub(crate) secret: Option<i64>,
    pub(crate) stake: Option<i64>,
    /// The answers that cannot all be true. In seek, it is the guess that lost the round.
    pub(crate) clashing: Vec<Turn>,
    pub(crate) mistake: Option<Mistake>,
    /// A line that could not be used. Either it lost a round of the exam, or the player was stuck
    /// on it when they left. Any login code in it is masked.
    pub(crate) line: Option<String>,
    /// Whether the round had ended before, and `/undo` reopened it.
    pub(crate) resumed: bool,
    /// Whether `/auto` gave every answer.
    pub(crate) automatic: bool,
}

impl Record {
    /// Whether the player gave answers that cannot all be true. A round of seek never counts,
    /// because there `clashing` holds a poor guess and not a false answer.
    pub(crate) fn is_cheat(&self) -> bool {
        !self.clashing.is_empty() && self.game != Game::Seek
    }

    /// Whether the player left before the first turn. Such a round is not worth reporting.
    pub(crate) fn is_blank(&self) -> bool {
        self.outcome == Outcome::Abandoned && self.turn_count == 0
    }

    pub(crate) fn new(game: Game, range: Range, turns: &[Turn]) -> Self {
        Self {
            game,
            range,
            outcome: Outcome::Abandoned,
            turn_count: turns.len() as u32,
            turns: turns.to_vec(),
            lies: 0,
            secret: None,
            stake: None,
            clashing: Vec::new(),
            mistake: None,
            line: None,
            resumed: false,
            automatic: false,
        }
    }
}
