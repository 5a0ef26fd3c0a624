//! Counts the rounds that the database never sees: those of guests, and those played at tables.
//!
//! They are counted from the server's events, as the metrics are. Nothing keeps them over a
//! restart, so the board marks these figures as counting from this start.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::game::turns_needed;
use crate::session::{Event, RoundDetail, Settings};
use crate::store::{self, lab::CaughtRound};

const KEPT_CHEATS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    pub(super) rounds: u64,
    /// How many usual rounds took 1 turn, 2 turns and so on. The last has all that took more.
    pub(super) lengths: Vec<u64>,
    /// The newest is first, and there is only one for each player.
    pub(super) cheats: VecDeque<SeenCheat>,
}

#[derive(Clone, Debug)]
pub(super) struct SeenCheat {
    pub(super) is_guest: bool,
    pub(super) caught: CaughtRound,
}

#[derive(Debug)]
pub(super) struct Unstored {
    pub(super) settings: Settings,
    pub(super) seen: Mutex<Seen>,
}

impl Unstored {
    pub(super) fn new(settings: Settings) -> Self {
        let ideal = turns_needed(settings.range, settings.usual_lies()) as usize;
        let seen = Seen {
            lengths: vec![0; 2 * ideal + 1],
            ..Seen::default()
        };
        Self {
            settings,
            seen: Mutex::new(seen),
        }
    }

    pub(super) fn observe(&self, event: &Event) {
        let Some(&RoundDetail {
            ref record,
            in_exam,
            by_student,
        }) = event.detail.as_deref()
        else {
            return;
        };
        let is_stored = event.player.is_some() && !record.game.has_table();
        if is_stored || in_exam {
            return;
        }

        let mut seen = self.seen.lock();
        if !record.resumed {
            seen.rounds += 1;
        }
        if self.settings.is_usual(record) {
            add_length(&mut seen.lengths, record.turn_count, 1);
        }
        // A student's program that contradicts itself has a bug, which is not cheating.
        if record.is_cheat() && !by_student {
            let who = match &event.player {
                Some(name) => name.to_string(),
                None => format!("Guest {}", event.session),
            };
            seen.cheats.retain(|cheat| cheat.caught.who != who);
            seen.cheats.push_front(SeenCheat {
                is_guest: event.player.is_none(),
                caught: CaughtRound {
                    who,
                    at: store::now(),
                    round: record.clone(),
                },
            });
            seen.cheats.truncate(KEPT_CHEATS);
        }
    }
}

/// Adds `rounds` to the count of those that took `turns`.
pub(super) fn add_length(lengths: &mut [u64], turns: u32, rounds: u64) {
    let index = (turns as usize).clamp(1, lengths.len()) - 1;
    lengths[index] += rounds;
}
