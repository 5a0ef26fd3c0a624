//! The race at the main table, for the projector.
//!
//! The racers can see the projector too. So this shows them by their seat numbers and never by
//! name, and it gives no hint of the secret number until the race is over.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use askama::Template;

use crate::game::Range;
use crate::game::race::{Race, Racer};
use crate::protocol::TableName;
use crate::protocol::phrase::{Count, whole_seconds};
use crate::table::{Table, Tables};

/// More lanes than this could not be read from the back of a room.
const MAX_LANES: usize = 120;
/// The most lanes that are drawn in one column, in two, in three and in four. More take five.
const MAX_LANES_BY_COLUMNS: [usize; 4] = [10, 24, 45, 80];
const PODIUM_PLACES: usize = 3;
/// A result stays up until this long after the race's time would have run out.
const RESULT_STAYS: Duration = Duration::from_secs(60);

#[derive(Template)]
#[template(path = "race.html")]
pub(super) struct RaceView {
    /// How many players are waiting for the next race.
    waiting: usize,
    /// The seconds until the next race starts, once its countdown has begun.
    countdown: Option<u64>,
    progress: Option<Progress>,
}

impl RaceView {
    /// Returns `None` if there is nothing to watch.
    pub(super) fn new(races: &Tables<Race>) -> Option<Self> {
        let now = Instant::now();
        let next = races.open.lock().get(&TableName::default()).cloned();
        let mut waiting = 0;
        let mut countdown = None;
        if let Some(next) = &next {
            next.visit(now, |table| {
                waiting = table.waiting.len();
                // Once a race has started, the deadline is its end and no longer its start.
                if table.game.is_none() {
                    countdown = table.deadline.map(|start| whole_seconds(start - now));
                }
            });
        }

        // A race that has only just started is still on the list of open tables, so that table is
        // tried before the latest race.
        let latest = races.latest.lock().clone();
        let progress = [next, latest]
            .iter()
            .flatten()
            .find_map(|shared| shared.visit(now, |table| Progress::new(table, now)));

        if waiting == 0 && progress.is_none() {
            return None;
        }
        Some(Self {
            waiting,
            countdown,
            progress,
        })
    }
}

/// A race that is under way, or that ended a short time ago.
struct Progress {
    lanes: Vec<Lane>,
    not_shown: usize,
    seconds_left: u64,
    /// The number of each of the best racers, with the turns that they took, best first.
    podium: Vec<(usize, u32)>,
    /// This is `None` until the race is over.
    secret: Option<i64>,
}

impl Progress {
    /// Returns `None` if the table's race has not started, or if its result is too old to show.
    fn new(table: &Table<Race>, now: Instant) -> Option<Self> {
        let race = table.game.as_ref()?;
        let deadline = table.deadline?;
        if now >= deadline + RESULT_STAYS {
            return None;
        }

        let lanes = leading_lanes(race, table.setup.range);
        let mut podium = Vec::new();
        for &seat in race.finishers.iter().take(PODIUM_PLACES) {
            podium.push((seat + 1, race.racers[seat].search.turn_count()));
        }
        let is_over = race.seeking == 0;
        Some(Self {
            not_shown: race.racers.len() - lanes.len(),
            lanes,
            seconds_left: whole_seconds(deadline - now),
            podium,
            secret: is_over.then_some(race.secret),
        })
    }

    fn columns(&self) -> usize {
        let too_small = MAX_LANES_BY_COLUMNS
            .iter()
            .filter(|&&most| self.lanes.len() > most);
        too_small.count() + 1
    }
}

/// The lanes of the racers who are furthest ahead. They are in the order of the seats, so that a
/// racer's lane does not jump about on the screen.
fn leading_lanes(race: &Race, range: Range) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for (seat, racer) in race.racers.iter().enumerate() {
        lanes.push(Lane::new(seat, racer, range));
    }
    lanes.sort_by_key(|lane| (Reverse(lane.percent), lane.turns));
    lanes.truncate(MAX_LANES);
    lanes.sort_by_key(|lane| lane.racer);
    lanes
}

struct Lane {
    /// The racer's number, from 1.
    racer: usize,
    turns: u32,
    /// How many numbers are left, rounded up to the most that halving can search in as many turns.
    /// An exact count could tell the others on which side of a guess the number lies.
    at_most_left: u128,
    percent: u32,
    place: Option<usize>,
    has_found: bool,
    has_left: bool,
}

impl Lane {
    fn new(seat: usize, racer: &Racer, range: Range) -> Self {
        let search = &racer.search;
        let ideal = range.ideal_turns();
        let turns_to_go = if search.is_found() {
            0
        } else {
            search.open().ideal_turns()
        };
        let searchable = 2_u128.pow(turns_to_go) - 1;
        Self {
            racer: seat + 1,
            turns: search.turn_count(),
            at_most_left: searchable.min(range.size()),
            percent: 100 * (ideal - turns_to_go) / ideal,
            place: racer.place,
            has_found: search.is_found(),
            has_left: racer.has_left,
        }
    }
}
