//! A session's requests about its own player: logging in, and saving results.
//!
//! Each request is a closure that runs on the database's thread, as one step that no other player
//! can come between. A guest has no account, so for a guest these return at once.

use std::time::Instant;

use super::context::Context;
use super::database::{Login, Player};
use super::event::EventKind;
use super::round::Output;
use crate::game::casino::{Balances, Settlement};
use crate::game::{Mistake, Outcome, Record};
use crate::protocol::line::ExamLine;
use crate::protocol::{Command, Error, Input, Line};

/// How many players one connection may make.
const MAX_NAMES: u8 = 5;

impl Context {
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

    /// Returns `None` if no player has that code.
    pub(super) async fn log_in(&mut self, code: String) -> Result<Option<Player>, Error> {
        // The client closed without ending this line. That mistake is saved for the code's owner.
        if self.timing.lacks_newline {
            self.save_missing_newline_of(Some(code.clone()));
        }
        let player = self.request(move |db| db.log_in(&code)).await?;
        if let Some(player) = &player {
            self.say(Line::Welcome(&player.name));
            self.show_best_score(player.login).await;
        }
        Ok(player)
    }

    /// Nothing depends on this line, so it is simply left out if the database cannot answer.
    pub(super) async fn show_best_score(&mut self, login: Login) {
        if let Ok(Some(score)) = self.request(move |db| db.best_score(login)).await {
            self.say(Line::Exam(ExamLine::BestScore(score)));
        }
    }

    /// Fails if the player's login has lapsed.
    pub(super) async fn check_login(&self) -> Result<(), Error> {
        let Some(login) = self.login() else {
            return Ok(());
        };
        self.request(move |db| db.check_login(login)).await
    }

    /// Returns `None` for a guest, who has no chips.
    pub(super) async fn balances(&self) -> Result<Option<Balances>, Error> {
        let Some(login) = self.login() else {
            return Ok(None);
        };
        let balances = self.request(move |db| db.balances(login)).await?;
        Ok(Some(balances))
    }

    /// A round at a table is never stored, and nor is one that `/auto` played alone.
    pub(super) async fn save_round(&mut self, record: &Record) -> Result<(), Error> {
        let Some(login) = self.login() else {
            return Ok(());
        };
        if record.automatic || record.game.has_table() {
            return Ok(());
        }
        let is_usual = self.lobby.settings.is_usual(record);
        // The database adds a round to the player's total unless it is marked as resumed. If its
        // first ending was never saved, it must count now, and so is saved without that mark.
        let was_counted = record.resumed && self.round_is_counted;
        let record = Record {
            resumed: was_counted,
            ..record.clone()
        };

        let saved = self
            .request(move |db| db.save_round(login, &record, is_usual))
            .await;
        self.round_is_counted = was_counted || saved.is_ok();
        saved
    }

    /// Checks the stake again, moves the chips and saves the round, all in one step.
    pub(super) async fn save_bet(&self, record: &Record, stake: i64) -> Result<Settlement, Error> {
        let login = self.login().ok_or(Error::LOGGED_OUT)?;
        let record = record.clone();
        self.request(move |db| {
            let won = record.outcome == Outcome::Won;
            let settlement = db
                .balances(login)?
                .settle(stake, won)
                .map_err(Error::from)?;
            db.set_balances(login, settlement)?;
            db.save_round(login, &record, false)?;
            Ok(settlement)
        })
        .await
    }

    pub(super) fn announce_bet(&mut self, record: &Record, stake: i64, settlement: Settlement) {
        let won = record.outcome == Outcome::Won;
        self.emit(EventKind::Bet { stake, won });
        if settlement.granted > 0 {
            self.say(Line::Granted(settlement.granted));
        }
        self.say(Line::Balances(settlement.balances));
    }

    /// Lets the board show that the player's program is stuck on `text`, which has no newline.
    pub(super) fn save_missing_newline(&self, text: String) {
        // The first line that such a program sends is its login, so the text may say who it is.
        let code = match Input::new(&Ok(text)) {
            // A mistyped newline, such as `/n`, is no part of the code.
            Input::Command(Ok(Command::Login(code))) => {
                code.split(['/', '\\']).next().map(Into::into)
            }
            _ => None,
        };
        self.save_missing_newline_of(code);
    }

    /// The mistake goes to the owner of `code`, or else to the player who is logged in.
    fn save_missing_newline_of(&self, code: Option<String>) {
        let own_login = self.login();
        if code.is_none() && own_login.is_none() {
            return;
        }
        self.lobby.database.request_without_waiting(move |db| {
            let owner = match &code {
                Some(code) => db.log_in(code)?,
                None => None,
            };
            match owner.map(|player| player.login).or(own_login) {
                Some(login) => db.save_mistake(login, Mistake::NoNewline),
                None => Ok(()),
            }
        });
    }

    /// Lets the board show later when the player was last active, and whether they were stuck.
    pub(super) async fn save_departure(&self, last_line: Instant, stuck: Option<Record>) {
        let Some(login) = self.login() else {
            return;
        };
        let idle = self.now() - last_line;
        // The store logs its own failures, and the player has no use for this one.
        let _ = self
            .request(move |db| db.save_departure(login, idle, stuck.as_ref()))
            .await;
    }
}
