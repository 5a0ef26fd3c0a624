//! A round in the casino: a stake, if the player has chips, and then one guess.

use super::EventKind;
use super::round::{Output, Round, Step};
use crate::game::casino::{Balances, Draw, NUMBERS, STAKES};
use crate::game::{Game, Outcome, Record};
use crate::protocol::{Error, Line, Prompt, input};

#[derive(Clone, Copy)]
pub(super) enum CasinoRound {
    Staking(Balances),
    Guessing { stake: Option<i64> },
    Drawn { stake: Option<i64>, draw: Draw },
}

impl CasinoRound {
    pub(super) fn open(balances: Option<Balances>, out: &mut dyn Output) -> Box<Self> {
        out.say(balances.map_or(Line::GuessBetween(NUMBERS), Line::Balances));
        Box::new(balances.map_or(Self::Guessing { stake: None }, Self::Staking))
    }
}

impl Round for CasinoRound {
    fn game(&self) -> Game {
        Game::Casino
    }

    fn step(&mut self, _: &mut dyn Output) -> Step {
        match self {
            Self::Staking(_) => Step::Prompt(Prompt::Stake),
            Self::Guessing { .. } => Step::Prompt(Prompt::Guess),
            Self::Drawn { .. } => Step::End,
        }
    }

    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error> {
        match *self {
            Self::Staking(balances) => {
                let stake = input::number(line, STAKES)?;
                balances.check(stake)?;
                out.say(Line::GuessBetween(NUMBERS));
                *self = Self::Guessing { stake: Some(stake) };
            }
            Self::Guessing { stake } => {
                let guess = input::number(line, NUMBERS)?;
                // No seed may reach a number that chips depend on.
                let draw = Draw {
                    guess,
                    number: out.draw_secret(NUMBERS, stake.is_none()),
                };
                *self = Self::Drawn { stake, draw };
            }
            Self::Drawn { .. } => {}
        }
        Ok(())
    }

    fn record(&self) -> Record {
        let Self::Drawn { stake, draw } = *self else {
            return Record::new(Game::Casino, NUMBERS, &[]);
        };
        let outcome = if draw.player_wins() {
            Outcome::Won
        } else {
            Outcome::Lost
        };
        let record = Record::new(Game::Casino, NUMBERS, &[draw.turn()]);
        Record {
            outcome,
            secret: Some(draw.number),
            stake,
            ..record
        }
    }

    fn announce(&mut self, out: &mut dyn Output) {
        if let Self::Drawn { draw, .. } = *self {
            out.emit(EventKind::Turn(draw.turn()));
            out.say(Line::ComputersNumber(draw.number));
            out.say(Line::Winner {
                player: draw.player_wins(),
            });
        }
    }
}
