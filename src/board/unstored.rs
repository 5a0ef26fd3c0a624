//! Rounds that the database never sees, those of guests and at tables. They count from this start.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::game::{Record, turns_needed};
use crate::session::{Player, RoundCounter, Settings};
use crate::store::{self, lab::CaughtRound};

const KEPT_CHEATS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    pub(super) rounds: u64,
    /// How many usual rounds took 1 turn, 2 turns and so on. The last has all that took more.
    pub(super) lengths: Vec<u64>,
    /// Newest first, and one for each player.
    pub(super) cheats: VecDeque<CaughtRound>,
}

#[derive(Debug)]
pub(super) struct Unstored {
    pub(super) settings: Settings,
    pub(super) seen: Mutex<Seen>,
}

impl Unstored {
    pub(super) fn new(settings: Settings) -> Self {
        let lengths = vec![0; 2 * turns_needed(settings.range, settings.usual_lies()) as usize + 1];
        Self {
            settings,
            seen: Mutex::new(Seen {
                lengths,
                ..Seen::default()
            }),
        }
    }
}

impl RoundCounter for Unstored {
    fn count(&self, session: u64, player: Option<&Player>, round: &Record, in_exam: bool) {
        let mut seen = self.seen.lock();
        seen.rounds += u64::from(!round.resumed && !in_exam);
        if !in_exam && self.settings.is_usual(round) {
            add_length(&mut seen.lengths, round.turn_count, 1);
        }
        if round.is_cheat() {
            let who = player.map_or_else(|| format!("Guest {session}"), |it| it.name.to_string());
            seen.cheats.retain(|cheat| cheat.who != who);
            seen.cheats.truncate(KEPT_CHEATS - 1);
            seen.cheats.push_front(CaughtRound {
                who,
                at: store::now(),
                in_exam,
                round: round.clone(),
            });
        }
    }
}

pub(super) fn add_length(lengths: &mut [u64], turns: u32, rounds: u64) {
    lengths[(turns as usize).clamp(1, lengths.len()) - 1] += rounds;
}
