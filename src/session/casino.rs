//! A round in the casino: a stake, if the player has chips, and then one guess.
//!
//! No chip moves here. The round only notes the stake in its record, and the session settles the
//! bet in the database. So a player who leaves before the guess has lost nothing.

use super::event::EventKind;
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
    /// A guest has no `balances`, and plays without a stake.
    pub(super) fn open(balances: Option<Balances>, out: &mut dyn Output) -> Box<Self> {
        match balances {
            Some(balances) => {
                out.say(Line::Balances(balances));
                Box::new(Self::Staking(balances))
            }
            None => {
                out.say(Line::GuessBetween(NUMBERS));
                Box::new(Self::Guessing { stake: None })
            }
        }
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
                let number = match stake {
                    Some(_) => out.unpredictable_secret(NUMBERS),
                    None => out.seeded_secret(NUMBERS),
                };
                let draw = Draw { guess, number };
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
