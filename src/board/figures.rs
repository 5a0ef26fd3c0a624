//! The figures of the whole server: the tiles, the histogram and the recent cheats.
//!
//! Each has two sources. Players' rounds come from the database. The rounds that are never stored,
//! such as those of guests, come from [`Seen`], and count only from this start of the server.

use std::collections::BTreeSet;

use anyhow::Result;
use askama::Template;

use super::age::age;
use super::state::BoardState;
use super::unstored::{Seen, SeenCheat, add_length};
use crate::game::{Range, turns_needed};
use crate::protocol::phrase::Count;
use crate::session::Login;
use crate::session::online::Online;
use crate::store::Store;
use crate::store::lab::CaughtRound;

const MAX_CHEATS: i64 = 6;
/// No more labels than this fit under a narrow chart.
const MAX_LABELS: usize = 8;
/// No more counts than this fit above its bars.
const MAX_COUNTS: usize = 15;
/// The height of the tallest bar, as a percentage of the chart. The rest is for its count and the
/// labels.
const TALLEST_BAR: f64 = 72.0;

/// The row of large numbers at the top of a page.
#[derive(Template)]
#[template(path = "top.html")]
pub(super) struct Tiles {
    players: usize,
    guests: usize,
    turns_a_second: u64,
    attempts: i64,
    rounds: i64,
    unstored_rounds: u64,
    pool: i64,
}

impl Tiles {
    pub(super) fn new(board: &BoardState, store: &Store, seen: &Seen) -> Result<Self> {
        let (guests, logins) = guests_and_logins(&board.online);
        let mut players = 0;
        for login in logins {
            // A connection may still be listed after its player's code has been replaced.
            if store.is_valid(login)? {
                players += 1;
            }
        }
        let totals = store.totals()?;
        Ok(Self {
            players,
            guests,
            turns_a_second: board.metrics.turns_a_second(),
            attempts: totals.attempts,
            rounds: totals.rounds,
            unstored_rounds: seen.rounds,
            pool: totals.pool,
        })
    }
}

/// How many guests are connected, and which logins. The logins are copied out because the games
/// need this lock too, so it must not be held while the database is read.
fn guests_and_logins(online: &Online) -> (usize, BTreeSet<Login>) {
    let connected = online.lock();
    let guests = connected.guests.iter().sum();
    let logins = connected
        .players
        .values()
        .flat_map(|sessions| sessions.values())
        .map(|activity| activity.login)
        .collect();
    (guests, logins)
}

/// One bar of the histogram. Its place and its height are percentages of the chart.
struct Bar {
    turns: u32,
    rounds: u64,
    at: f64,
    height: f64,
    is_labelled: bool,
    is_counted: bool,
}

impl Bar {
    /// The count in at most three or four characters, such as `950` or `12k`.
    fn short_count(&self) -> String {
        match self.rounds {
            ..1_000 => self.rounds.to_string(),
            1_000..1_000_000 => format!("{}k", self.rounds / 1_000),
            1_000_000.. => format!("{}M", self.rounds / 1_000_000),
        }
    }
}

/// How many turns rounds take, beside the ideal count.
#[derive(Template)]
#[template(path = "histogram.html")]
pub(super) struct Histogram {
    range: Range,
    lies: u8,
    ideal: u32,
    rounds: u64,
    by_guests: u64,
    within_ideal: u64,
    bar_width: f64,
    bars: Vec<Bar>,
}

impl Histogram {
    pub(super) fn new(board: &BoardState, store: &Store, seen: &Seen) -> Result<Self> {
        let settings = &board.unstored.settings;
        let range = settings.range;
        let lies = settings.usual_lies();
        let ideal = turns_needed(range, lies);

        let mut lengths = seen.lengths.clone();
        for (turns, rounds) in store.lengths(range, lies)? {
            add_length(&mut lengths, turns, rounds.unsigned_abs());
        }
        let bar_width = 100.0 / lengths.len() as f64;
        Ok(Self {
            range,
            lies,
            ideal,
            rounds: lengths.iter().sum(),
            by_guests: seen.lengths.iter().sum(),
            within_ideal: lengths.iter().take(ideal as usize).sum(),
            bar_width,
            bars: bars(&lengths, bar_width),
        })
    }
}

/// `lengths` says how many rounds took 1 turn, 2 turns and so on.
fn bars(lengths: &[u64], bar_width: f64) -> Vec<Bar> {
    // This is at least 1, so that an empty chart does not divide by zero.
    let most_rounds = lengths.iter().copied().max().unwrap_or(0).max(1);
    let last = lengths.len() - 1;
    let label_step = lengths.len().div_ceil(MAX_LABELS);

    let mut bars = Vec::new();
    for (index, &rounds) in lengths.iter().enumerate() {
        let is_on_step = index % label_step == 0;
        let is_clear_of_last = index + label_step <= last;
        bars.push(Bar {
            turns: index as u32 + 1,
            rounds,
            at: index as f64 * bar_width,
            height: TALLEST_BAR * rounds as f64 / most_rounds as f64,
            is_labelled: index == last || (is_on_step && is_clear_of_last),
            is_counted: rounds > 0 && has_room_for_count(lengths, index),
        });
    }
    bars
}

/// Where bars are narrow, a count is as wide as several of them, and only the tallest gets one.
fn has_room_for_count(lengths: &[u64], index: usize) -> bool {
    let reach = lengths.len().div_ceil(MAX_COUNTS) - 1;
    let before = &lengths[index.saturating_sub(reach)..index];
    let mut after = lengths[index + 1..].iter().take(reach);
    let own = lengths[index];
    before.iter().all(|&other| other < own) && after.all(|&other| other <= own)
}

#[derive(Template)]
#[template(path = "cheats.html")]
pub(super) struct Cheats {
    /// The first list has the stored cheats. The second has those since this start that are not
    /// stored. They are in an array so that the template can draw both with one loop.
    lists: [Vec<CaughtRound>; 2],
}

impl Cheats {
    pub(super) fn new(store: &Store, seen: &Seen) -> Result<Self> {
        let stored = store.cheats(MAX_CHEATS)?;
        let mut unstored = Vec::new();
        for SeenCheat { is_guest, caught } in &seen.cheats {
            // A teacher may have removed the player because of their name.
            if *is_guest || !store.standings_like(&caught.who)?.is_empty() {
                unstored.push(caught.clone());
            }
        }
        Ok(Self {
            lists: [stored, unstored],
        })
    }
}
