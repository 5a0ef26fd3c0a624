//! The dialogue of the casino. A guest's number is drawn here; a bet's is drawn by the house.

use super::{Errand, Next, Output, Request, Session, Stage};
use crate::game::casino::{Draw, NUMBERS, Purse, STAKES, Settlement};
use crate::protocol::{Error, Reply, input};

impl Session {
    pub(super) fn open_casino(&mut self, out: &mut impl Output) -> Next {
        match self.login() {
            Some(login) => self.send(Errand::Casino, Request::Purse(login)),
            None => self.await_guess(None, out),
        }
    }

    pub(super) fn offer_stake(&mut self, purse: Purse, out: &mut impl Output) -> Next {
        out.say(Reply::Purse(purse));
        self.begin(Stage::Staking(purse));
        self.ask(out)
    }

    pub(super) fn stake(
        &mut self,
        line: &str,
        purse: Purse,
        out: &mut impl Output,
    ) -> Result<Next, Error> {
        let stake = input::number(line, STAKES)?;
        Ok(match purse.check(stake) {
            Ok(()) => self.await_guess(Some(stake), out),
            Err(shortfall) => self.refuse_stake(shortfall.into(), out),
        })
    }

    /// Asks again with fresh figures, since other bets may have changed those that were shown.
    pub(super) fn refuse_stake(&mut self, error: Error, out: &mut impl Output) -> Next {
        out.say(Reply::Error(error));
        self.open_casino(out)
    }

    pub(super) fn draw(&mut self, guess: i64, stake: Option<i64>, out: &mut impl Output) -> Next {
        if let Some((login, stake)) = self.login().zip(stake) {
            return self.send(Errand::Casino, Request::Bet { login, stake, guess });
        }
        let draw = Draw::new(guess, &mut self.dice);
        self.reveal(draw, out);
        self.ask(out)
    }

    pub(super) fn settle(&mut self, settlement: Settlement, out: &mut impl Output) -> Next {
        self.reveal(settlement.draw, out);
        if settlement.granted > 0 {
            out.say(Reply::Granted(settlement.granted));
        }
        out.say(Reply::Purse(settlement.purse));
        self.ask(out)
    }

    fn await_guess(&mut self, stake: Option<i64>, out: &mut impl Output) -> Next {
        out.say(Reply::GuessBetween(NUMBERS));
        self.begin(Stage::Drawing(stake));
        self.ask(out)
    }

    fn reveal(&mut self, draw: Draw, out: &mut impl Output) {
        self.count_turn(draw.turn(), out);
        self.count_round(NUMBERS, draw.into(), 1, out);
        out.say(Reply::ComputersNumber(draw.number));
        out.say(Reply::Winner { player: draw.player_wins() });
        self.stage = Stage::Over;
    }
}
