//! The commands that only show something: `/help`, `/stats`, `/who` and `/scores`.
//!
//! None of them changes the session's state. Each list has a limit, so that a reply stays short
//! however many players there are.

use super::context::Context;
use super::database::Login;
use super::round::{Output, Round};
use super::settings::Settings;
use crate::game::{Game, casino, turns_needed};
use crate::protocol::line::TableLine;
use crate::protocol::{COMMANDS, Error, Line};
use crate::table::{Rules, Tables};

const MAX_LISTED_PLAYERS: usize = 20;
const MAX_LISTED_TABLES: usize = 5;

impl Context {
    pub(super) fn show_help(&mut self, game: Game) {
        self.say(Line::HowToPlay(game));
        for command in &COMMANDS {
            self.say(Line::Help(command));
        }
    }

    pub(super) async fn show_stats(&mut self, round: Option<&dyn Round>, settings: &Settings) {
        let stats = self.stats;
        let record = round.map(Round::record);
        self.say(Line::RoundStats {
            this: record.as_ref().map_or(0, |record| record.turn_count),
            last: stats.last_round,
        });

        // Between two rounds, the ideal count is that of the round to come.
        let (range, lies) = match (record, settings.game) {
            (Some(record), _) => (record.range, record.lies),
            (None, Game::Classic | Game::Numeric | Game::Seek) => {
                (settings.range, settings.usual_lies())
            }
            (None, Game::Casino) => (casino::NUMBERS, 0),
            (None, Game::Race | Game::Duel) => (self.lobby.settings.range, 0),
        };
        let turns = turns_needed(range, lies);
        self.say(Line::IdealStats { range, lies, turns });

        self.say(Line::TotalStats {
            rounds: stats.rounds,
            turns: stats.turns,
            contradictions: stats.contradictions,
        });
        if stats.races.played > 0 || stats.duels.played > 0 {
            self.say(Line::Table(TableLine::Wins {
                races: (stats.races.won, stats.races.played),
                duels: (stats.duels.won, stats.duels.played),
            }));
        }
        if let Some(login) = self.login() {
            self.show_best_score(login).await;
        }
    }

    pub(super) async fn show_who(&mut self) -> Result<(), Error> {
        let mut census = self.lobby.online.census(MAX_LISTED_PLAYERS);
        // A player who was removed may still be connected, but must not be shown.
        let logins = census.listed.iter().map(|player| player.login).collect();
        let lapsed = self.lapsed_among(logins).await?;
        census
            .listed
            .retain(|player| !lapsed.contains(&player.login));
        let players = census.players - lapsed.len();

        let guests = census.guests.iter().sum();
        self.say(Line::Headcount { players, guests });
        for player in &census.listed {
            self.say(Line::Present {
                name: &player.name,
                game: player.game,
            });
        }
        if players > census.listed.len() {
            self.say(Line::MorePresent(players - census.listed.len()));
        }
        for (&game, guests) in Game::ALL.iter().zip(census.guests) {
            if guests > 0 {
                self.say(Line::GuestsIn(game, guests));
            }
        }

        if !self.lobby.is_solo {
            let lobby = self.lobby.clone();
            self.show_tables(&lobby.races);
            self.show_tables(&lobby.duels);
            self.say(Line::Table(TableLine::Invitation));
        }
        Ok(())
    }

    /// This also fails if the session's own player may not see names.
    async fn lapsed_among(&self, logins: Vec<Login>) -> Result<Vec<Login>, Error> {
        let viewer = self.login();
        match self
            .request(move |db| db.lapsed_among(viewer, &logins))
            .await
        {
            Err(Error::NO_STORE) => Ok(Vec::new()),
            response => response,
        }
    }

    fn show_tables<R: Rules>(&mut self, tables: &Tables<R>) {
        let now = self.now();
        let open = tables.open.lock();
        let lines = open.iter().filter_map(|(name, table)| {
            table.visit(now, |table| match table.waiting() {
                0 if table.takes_late_players() => Some(TableLine::Running(R::GAME, name)),
                0 => None,
                waiting => Some(TableLine::Open(R::GAME, name, waiting)),
            })
        });
        for line in lines.take(MAX_LISTED_TABLES) {
            self.say(Line::Table(line));
        }
    }

    pub(super) async fn show_scores(&mut self) -> Result<(), Error> {
        let viewer = self.login();
        let scores = self.request(move |db| db.scores(viewer)).await?;
        if scores.is_empty() {
            self.say(Line::NoScores);
            return Ok(());
        }
        self.say(Line::ScoresTitle);
        for (rank, (name, won)) in (1..).zip(scores) {
            self.say(Line::Score {
                rank,
                name: &name,
                won,
            });
        }
        Ok(())
    }
}
