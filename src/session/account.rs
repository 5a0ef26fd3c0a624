//! A session's requests about its own player: logging in, and saving results.

use std::time::Instant;

use super::round::Output;
use super::{Context, Database, EventKind, Host, Login, Player, Response, STUCK_AFTER_ERRORS};
use crate::game::casino::{Balances, Settlement};
use crate::game::{Mistake, Outcome, Record};
use crate::protocol::{Error, Line};

/// How many players one connection may make.
const MAX_NAMES: u8 = 5;

impl<H: Host> Context<H> {
    pub(super) fn request<T: Send + 'static>(
        &mut self,
        request: impl FnOnce(&dyn Database) -> Response<T> + Send + 'static,
    ) -> impl Future<Output = Result<T, Error>> {
        self.host.request(Box::new(request))
    }

    pub(super) fn login(&self) -> Option<Login> {
        self.player.as_ref().map(|player| player.login)
    }

    pub(super) async fn register(&mut self, name: String) -> Result<Player, Error> {
        if self.names_made == MAX_NAMES {
            return Err(Error::TooManyNames);
        }
        let (player, code) = self.request(move |db| db.register(&name)).await?;
        self.names_made += 1;
        self.say(Line::Welcome(&player.name));
        self.say(Line::YourCode(&code));
        self.say(Line::KeepYourCode);
        Ok(player)
    }

    pub(super) async fn log_in(&mut self, code: String) -> Result<Option<Player>, Error> {
        let player = self.request(move |db| db.log_in(&code)).await?;
        Ok(player.inspect(|player| self.say(Line::Welcome(&player.name))))
    }

    /// `None` for a guest.
    pub(super) async fn balances(&mut self) -> Result<Option<Balances>, Error> {
        let Some(login) = self.login() else {
            return Ok(None);
        };
        self.request(move |db| db.balances(login)).await.map(Some)
    }

    /// A round with a stake is settled in the same step.
    pub(super) async fn save_round(&mut self, round: &Record) -> Result<Option<Settlement>, Error> {
        let Some(login) = self
            .login()
            .filter(|_| !round.automatic && !round.game.has_table())
        else {
            return Ok(None);
        };
        let was_counted = round.resumed && self.is_counted;
        let round = Record {
            resumed: was_counted,
            ..round.clone()
        };
        let is_usual = self.lobby.settings.is_usual(&round);
        let saved = self.request(move |db| {
            let mut bet = None;
            if let Some(stake) = round.stake {
                let won = round.outcome == Outcome::Won;
                let settled = db
                    .balances(login)?
                    .settle(stake, won)
                    .map_err(Error::from)?;
                db.set_balances(login, *bet.insert(settled))?;
            }
            db.save_round(login, &round, is_usual).map(|()| bet)
        });
        let saved = saved.await;
        self.is_counted = was_counted || saved.is_ok();
        saved
    }

    /// So that the board still knows when the player was last active, and whether they were stuck.
    pub(super) async fn save_departure(&mut self, last_line: Instant, errors_in_a_row: u8) {
        let Some(login) = self.login() else { return };
        let is_stuck =
            errors_in_a_row >= STUCK_AFTER_ERRORS || errors_in_a_row > 0 && self.stats.turns == 0;
        let (idle, mistake) = (
            self.now() - last_line,
            is_stuck.then_some(Mistake::UnusableLine),
        );
        let _ = self
            .request(move |db| db.save_departure(login, idle, mistake))
            .await;
    }

    pub(super) fn announce_bet(&mut self, round: &Record, bet: Settlement) {
        let (stake, won) = (
            round.stake.unwrap_or_default(),
            round.outcome == Outcome::Won,
        );
        self.emit(EventKind::Bet { stake, won });
        if bet.granted > 0 {
            self.say(Line::Granted(bet.granted));
        }
        self.say(Line::Balances(bet.balances));
    }
}
