//! One connection's totals, for `/stats`.
//!
//! They are counted from the session's own events, so they always agree with the log.

use super::event::EventKind;
use crate::game::{Game, Outcome};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stats {
    pub(super) turns: u64,
    pub(super) rounds: u32,
    pub(super) contradictions: u32,
    /// How many turns the last round took.
    pub(super) last_round: Option<u32>,
    pub(super) races: Wins,
    pub(super) duels: Wins,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wins {
    pub(super) won: u32,
    pub(super) played: u32,
}

impl Stats {
    /// The counts stop at their largest value, since a program in a loop may play for weeks.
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
                self.last_round = Some(turns);
                if !resumed {
                    self.rounds = self.rounds.saturating_add(1);
                }
                match game {
                    Game::Race => self.races.count(outcome),
                    Game::Duel => self.duels.count(outcome),
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

impl Wins {
    fn count(&mut self, outcome: Outcome) {
        self.played = self.played.saturating_add(1);
        if outcome == Outcome::Won {
            self.won = self.won.saturating_add(1);
        }
    }
}
