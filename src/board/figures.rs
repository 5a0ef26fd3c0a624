//! The figures of the whole server: the tiles, the histogram and the recent cheats.

use anyhow::Result;
use askama::Template;

use super::Board;
use super::page::age;
use super::unstored::{Seen, add_length};
use crate::game::{Range, turns_needed};
use crate::protocol::phrase::Count;
use crate::session::Login;
use crate::store::Store;
use crate::store::lab::CaughtRound;

const MAX_CHEATS: i64 = 6;
/// As many as fit under a narrow chart.
const MAX_LABELS: usize = 8;

#[derive(Template)]
#[template(path = "top.html")]
pub(super) struct Tiles {
    players: usize,
    guests: usize,
    turns_a_second: u64,
    rounds: i64,
    unstored_rounds: u64,
    pool: i64,
}

impl Tiles {
    pub(super) fn new(board: &Board, store: &Store, seen: &Seen) -> Result<Self> {
        let (guests, logins) = {
            let connected = board.online.lock();
            let all = connected.players.values().flat_map(|it| it.values());
            (
                connected.guests.iter().sum(),
                all.map(|it| it.login)
                    .collect::<std::collections::BTreeSet<Login>>(),
            )
        };
        let mut players = 0;
        for login in logins {
            players += usize::from(store.is_valid(login)?);
        }
        let totals = store.totals()?;
        let turns_a_second = board.metrics.turns_a_second();
        Ok(Self {
            players,
            guests,
            turns_a_second,
            rounds: totals.rounds,
            unstored_rounds: seen.rounds,
            pool: totals.pool,
        })
    }
}

/// Places and sizes are percentages.
struct Bar {
    turns: u32,
    rounds: u64,
    at: f64,
    height: f64,
    is_labelled: bool,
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
    pub(super) fn new(board: &Board, store: &Store, seen: &Seen) -> Result<Self> {
        let settings = &board.unstored.settings;
        let (range, lies) = (settings.range, settings.usual_lies());
        let ideal = turns_needed(range, lies);
        let mut lengths = seen.lengths.clone();
        for (turns, rounds) in store.lengths(range, lies)? {
            add_length(&mut lengths, turns, rounds.unsigned_abs());
        }
        let (tallest, last) = (
            lengths.iter().copied().max().unwrap_or(0).max(1),
            lengths.len() - 1,
        );
        let (bar_width, step) = (
            100.0 / lengths.len() as f64,
            lengths.len().div_ceil(MAX_LABELS),
        );
        let bar = |(index, &rounds): (usize, &u64)| Bar {
            turns: index as u32 + 1,
            rounds,
            at: index as f64 * bar_width,
            height: 80.0 * rounds as f64 / tallest as f64,
            is_labelled: index == last || index % step == 0 && index + step <= last,
        };
        Ok(Self {
            range,
            lies,
            ideal,
            rounds: lengths.iter().sum(),
            by_guests: seen.lengths.iter().sum(),
            within_ideal: lengths.iter().take(ideal as usize).sum(),
            bar_width,
            bars: lengths.iter().enumerate().map(bar).collect(),
        })
    }
}

#[derive(Template)]
#[template(path = "cheats.html")]
pub(super) struct Cheats {
    /// Those that are stored, and those since this start that are not.
    lists: [Vec<CaughtRound>; 2],
}

impl Cheats {
    pub(super) fn new(store: &Store, seen: &Seen) -> Result<Self> {
        Ok(Self {
            lists: [store.cheats(MAX_CHEATS)?, seen.cheats.clone().into()],
        })
    }
}
