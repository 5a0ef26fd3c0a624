//! What a connection starts with, and what its commands change.
//!
//! Each session has its own copy, so one player's `/range` never affects another. A setting that
//! the present game does not use is kept for the games that do.

use super::round::Output;
use crate::game::{Game, Opponent, Outcome, Range, Record, Rng, Strategy};
use crate::protocol::{Line, Prompts, Setting, TableName};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) game: Game,
    pub(crate) table: TableName,
    pub(crate) range: Range,
    pub(crate) strategy: Strategy,
    pub(crate) lies: u8,
    pub(crate) opponent: Opponent,
    pub(crate) prompts: Prompts,
}

impl Settings {
    /// How many lies a round has on these settings. Only two games allow any.
    pub(crate) fn usual_lies(&self) -> u8 {
        if matches!(self.game, Game::Classic | Game::Numeric) {
            self.lies
        } else {
            0
        }
    }

    /// Whether the round's number was found with these settings' range and lies. Only such rounds
    /// can be compared in one histogram.
    pub(crate) fn is_usual(&self, round: &Record) -> bool {
        let has_same_terms = round.range == self.range && round.lies == self.usual_lies();
        has_same_terms && round.outcome == Outcome::Found && !round.game.has_table()
    }

    pub(super) fn apply(&mut self, setting: Setting, out: &mut dyn Output) {
        match setting {
            Setting::Game(game, ref table) => {
                self.game = game;
                self.table = table.clone();
            }
            Setting::Range(range) => self.range = range,
            Setting::Strategy(strategy) => self.strategy = strategy,
            Setting::Lies(lies) => self.lies = lies,
            Setting::Opponent(opponent) => self.opponent = opponent,
            Setting::Seed(seed) => *out.rng() = Rng::new(Some(seed)),
        }
        let games_that_use_it: &[Game] = match setting {
            Setting::Range(_) => &[Game::Classic, Game::Numeric, Game::Seek],
            Setting::Strategy(_) | Setting::Lies(_) => &[Game::Classic, Game::Numeric],
            Setting::Opponent(_) => &[Game::Seek],
            _ => return,
        };
        if !games_that_use_it.contains(&self.game) {
            out.say(Line::SettingIsFor(games_that_use_it));
        }
    }
}
