//! How a round starts: the session's settings choose the game, and its rules.

use super::Session;
use super::casino::CasinoRound;
use super::classic::ClassicRound;
use super::duel::DuelSide;
use super::race::RaceSide;
use super::round::{Output, Round};
use super::seek::SeekRound;
use super::settings::Settings;
use super::state::State;
use super::table::TableRound;
use crate::game::{Answering, Game, Opponent, Seeking};
use crate::protocol::{Dialect, Error};

impl Session {
    /// Opens the chosen game from its first line. Only the casino asks before its first round.
    pub(super) async fn open_game(&mut self) -> Result<(), Error> {
        if self.settings.game == Game::Casino {
            self.state = State::Invited;
            return Ok(());
        }
        self.start_round().await
    }

    pub(super) async fn start_round(&mut self) -> Result<(), Error> {
        // If the round cannot be opened, the player is left at `Play again?`.
        self.state = State::Over;
        let settings = &self.settings;
        let context = &mut self.context;
        let round: Box<dyn Round> = match settings.game {
            Game::Classic => classic_round(settings, Dialect::Classic, context),
            Game::Numeric => classic_round(settings, Dialect::Numeric, context),
            Game::Seek => seek_round(settings, context),
            Game::Casino => CasinoRound::open(context.balances().await?, context),
            Game::Race => TableRound::<RaceSide>::open(&settings.table, context).await?,
            Game::Duel => TableRound::<DuelSide>::open(&settings.table, context).await?,
        };
        self.state = State::Playing(round);
        Ok(())
    }
}

fn classic_round(settings: &Settings, dialect: Dialect, out: &mut dyn Output) -> Box<dyn Round> {
    let rules = Answering::new(settings.range, settings.strategy, settings.lies, out.rng());
    let can_undo = true;
    ClassicRound::open(rules, dialect, can_undo, out)
}

fn seek_round(settings: &Settings, out: &mut dyn Output) -> Box<dyn Round> {
    let rules = match settings.opponent {
        Opponent::Fair => Seeking::fair(settings.range, out.seeded_secret(settings.range)),
        Opponent::Adaptive => Seeking::adaptive(settings.range),
    };
    SeekRound::open(rules, None, out)
}
