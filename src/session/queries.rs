//! The commands that only show something: `/help`, `/stats`, `/who` and `/scores`.

use super::round::{Output, Round};
use super::{Context, EventKind, Host, Settings};
use crate::game::{Game, Outcome, Record, casino, turns_needed};
use crate::protocol::line::TableLine;
use crate::protocol::{COMMANDS, Error, Line};
use crate::table::{Rules, Tables};

const MAX_LISTED: usize = 20;
const MAX_LISTED_TABLES: usize = 5;

/// One connection's totals.
#[derive(Debug, Default)]
pub(super) struct Stats {
    pub(super) turns: u64,
    rounds: u32,
    contradictions: u32,
    last_round: Option<u32>,
    /// Won, and played.
    races: (u32, u32),
    duels: (u32, u32),
}

impl Stats {
    pub(super) fn count(&mut self, event: &EventKind) {
        match *event {
            EventKind::Turn(_) => self.turns += 1,
            EventKind::Cheat { .. } => self.contradictions = self.contradictions.saturating_add(1),
            EventKind::Round {
                game,
                outcome,
                turns,
                resumed,
                ..
            } => {
                let score = match game {
                    Game::Race => Some(&mut self.races),
                    Game::Duel => Some(&mut self.duels),
                    _ => None,
                };
                if let Some((won, played)) = score {
                    (*won, *played) = (
                        won.saturating_add((outcome == Outcome::Won).into()),
                        played.saturating_add(1),
                    );
                }
                self.rounds = self.rounds.saturating_add((!resumed).into());
                self.last_round = Some(turns);
            }
            _ => {}
        }
    }
}

impl<H: Host> Context<H> {
    pub(super) fn count_round(&mut self, session: u64, round: &Record, in_exam: bool) {
        let &Record {
            game,
            range,
            outcome,
            turn_count: turns,
            resumed,
            ..
        } = round;
        if !round.is_blank() {
            if let Some(counter) = &self.lobby.unstored
                && (self.player.is_none() || game.has_table())
            {
                counter.count(session, self.player.as_ref(), round, in_exam);
            }
            self.emit(EventKind::Round {
                game,
                range,
                outcome,
                turns,
                resumed,
            });
        }
    }

    pub(super) fn help(&mut self, game: Game) {
        self.say(Line::HowToPlay(game));
        COMMANDS.iter().for_each(|spec| self.say(Line::Help(spec)));
    }

    pub(super) fn stats(&mut self, round: Option<&dyn Round>, settings: &Settings) {
        let (this, range, lies) = match (round.map(Round::record), settings.game) {
            (Some(round), _) => (round.turn_count, round.range, round.lies),
            (None, Game::Classic | Game::Numeric) => (0, settings.range, settings.lies),
            (None, Game::Casino) => (0, casino::NUMBERS, 0),
            (None, Game::Race | Game::Duel) => (0, self.lobby.settings.range, 0),
            (None, Game::Seek) => (0, settings.range, 0),
        };
        let Stats {
            turns,
            rounds,
            contradictions,
            last_round,
            races,
            duels,
        } = self.stats;
        self.say(Line::RoundStats {
            this,
            last: last_round,
        });
        self.say(Line::IdealStats {
            range,
            lies,
            turns: turns_needed(range, lies),
        });
        self.say(Line::TotalStats {
            rounds,
            turns,
            contradictions,
        });
        if races.1 > 0 || duels.1 > 0 {
            self.say(Line::Table(TableLine::Wins { races, duels }));
        }
    }

    pub(super) async fn who(&mut self) -> Result<(), Error> {
        let (guests, mut players, mut listed) = {
            let connected = self.lobby.online.lock();
            let latest = connected
                .players
                .values()
                .filter_map(|all| all.values().next_back());
            let listed = latest
                .take(MAX_LISTED)
                .map(|it| (it.login, it.name.clone(), it.game));
            (
                connected.guests,
                connected.players.len(),
                listed.collect::<Vec<_>>(),
            )
        };
        let (viewer, logins) = (self.login(), Vec::from_iter(listed.iter().map(|it| it.0)));
        let lapsed = self
            .request(move |db| db.lapsed_among(viewer, logins))
            .await;
        for login in if lapsed == Err(Error::NO_STORE) {
            Vec::new()
        } else {
            lapsed?
        } {
            listed.retain(|it| it.0 != login);
            players -= 1;
        }
        self.say(Line::Headcount {
            players,
            guests: guests.iter().sum(),
        });
        listed
            .iter()
            .for_each(|&(_, ref name, game)| self.say(Line::Present { name, game }));
        if players > listed.len() {
            self.say(Line::MorePresent(players - listed.len()));
        }
        for (&game, count) in Game::ALL.iter().zip(guests).filter(|&(_, count)| count > 0) {
            self.say(Line::GuestsIn(game, count));
        }
        let lobby = self.lobby.clone();
        self.list_tables(&lobby.races);
        self.list_tables(&lobby.duels);
        if !lobby.is_solo {
            self.say(Line::Table(TableLine::Invitation));
        }
        Ok(())
    }

    fn list_tables<R: Rules>(&mut self, tables: &Tables<R>) {
        for (name, table) in tables.open.lock().iter().take(MAX_LISTED_TABLES) {
            match table.visit(self.now(), |table| table.waiting.len()) {
                0 => {}
                count => self.say(Line::Table(TableLine::Open(R::GAME, name, count))),
            }
        }
    }

    pub(super) async fn scores(&mut self) -> Result<(), Error> {
        let viewer = self.login();
        let scores = self.request(move |db| db.scores(viewer)).await?;
        self.say(if scores.is_empty() {
            Line::NoScores
        } else {
            Line::ScoresTitle
        });
        for (rank, (name, won)) in (1..).zip(&scores) {
            self.say(Line::Score {
                rank,
                name,
                won: *won,
            });
        }
        Ok(())
    }
}
