//! What all of the simulated players add to as they play.
//!
//! The report is made from this at the end. The players add to it as they go, so the work of a
//! player who fails half-way is still counted.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::Result;
use hdrhistogram::Histogram;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use serde::Serialize;

/// How exactly the times of round trips are kept.
const SIGNIFICANT_DIGITS: u8 = 3;

/// The names of these fields are keys in the JSON report.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Counts {
    pub(super) rounds: u64,
    pub(super) turns: u64,
    pub(super) cheats_made: u64,
    pub(super) cheats_caught: u64,
    /// How races and duels ended, and how often.
    pub(super) results: BTreeMap<String, u64>,
}

#[derive(Debug)]
pub(super) struct Totals {
    pub(super) counts: Mutex<Counts>,
    /// The time from each line that was sent to the end of its reply, in microseconds.
    pub(super) round_trips: Mutex<Histogram<u64>>,
    pub(super) progress: ProgressBar,
    /// How many more times a player may sit down at a table. The players share this count, so
    /// that the last rounds do not all fall to one player, who would have nobody to play with.
    seats_left: AtomicU64,
}

impl Totals {
    pub(super) fn new(players: u32, rounds_each: u32) -> Result<Self> {
        let players = u64::from(players);
        let rounds = players * u64::from(rounds_each);
        Ok(Self {
            counts: Mutex::default(),
            round_trips: Mutex::new(Histogram::new(SIGNIFICANT_DIGITS)?),
            progress: ProgressBar::new(rounds),
            // Each player takes their first seat without asking.
            seats_left: AtomicU64::new(rounds - players),
        })
    }

    pub(super) fn add_round_trip(&self, time: Duration) {
        *self.round_trips.lock() += time.as_micros() as u64;
    }

    pub(super) fn add_turns(&self, turns: u64) {
        self.counts.lock().turns += turns;
    }

    pub(super) fn add_round(&self, cheated: bool, caught: bool) {
        let mut counts = self.counts.lock();
        counts.rounds += 1;
        if cheated {
            counts.cheats_made += 1;
        }
        if cheated && caught {
            counts.cheats_caught += 1;
        }
        self.progress.inc(1);
    }

    pub(super) fn add_result(&self, result: String) {
        *self.counts.lock().results.entry(result).or_default() += 1;
    }

    /// Takes one of the seats that are left, and returns whether there was one.
    pub(super) fn take_seat(&self) -> bool {
        let one_fewer = |left: u64| left.checked_sub(1);
        self.seats_left
            .try_update(Ordering::Relaxed, Ordering::Relaxed, one_fewer)
            .is_ok()
    }
}
