//! What is known of a round: all that the log, the exam, the database and the board need.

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
    /// The player's answers could not all stand.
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
    /// `Abandoned` until the round has ended in another way.
    pub(crate) outcome: Outcome,
    pub(crate) turn_count: u32,
    /// Fewer than `turn_count` if the round was very long.
    pub(crate) turns: Vec<Turn>,
    pub(crate) lies: u8,
    /// The number, where it was declared, dealt or drawn.
    pub(crate) secret: Option<i64>,
    pub(crate) stake: Option<i64>,
    /// The turns that cannot all stand, or the guess that lost a search.
    pub(crate) clashing: Vec<Turn>,
    pub(crate) mistake: Option<Mistake>,
    /// The line that lost a round of the exam, if it could not be used. Codes in it are masked.
    pub(crate) line: Option<String>,
    /// The round had ended before, and `/undo` reopened it.
    pub(crate) resumed: bool,
    /// `/auto` gave every answer.
    pub(crate) automatic: bool,
}

impl Record {
    /// Whether the player gave answers that cannot all stand. In seek, it is a guess that is marked.
    pub(crate) fn is_cheat(&self) -> bool {
        !self.clashing.is_empty() && self.game != Game::Seek
    }

    /// Left before its first turn, and so not worth a mention.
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
