//! The main table's race, for the projector. It names nobody, and gives no hint of the number.

use std::time::{Duration, Instant};

use askama::Template;

use crate::game::race::{Race, Racer};
use crate::protocol::TableName;
use crate::protocol::phrase::{Count, whole_seconds};
use crate::table::{Table, Tables};

/// More could not be read from the back of a room.
const MAX_LANES: usize = 120;
/// How long after its time would have run out a result stays up.
const RESULT_STAYS: Duration = Duration::from_secs(60);

struct Lane {
    racer: usize,
    turns: u32,
    /// Rounded up to what halving can search, since an exact count could tell which side was left.
    at_most_left: u128,
    percent: u32,
    place: Option<usize>,
    has_found: bool,
    has_left: bool,
}

struct Progress {
    lanes: Vec<Lane>,
    not_shown: usize,
    seconds_left: u64,
    /// Racers with their turns, best first.
    podium: Vec<(usize, u32)>,
    /// Only once it is over.
    secret: Option<i64>,
}

#[derive(Template)]
#[template(path = "race.html")]
pub(super) struct RaceView {
    waiting: usize,
    countdown: Option<u64>,
    progress: Option<Progress>,
}

impl RaceView {
    /// `None` if there is nothing to watch.
    pub(super) fn new(races: &Tables<Race>) -> Option<Self> {
        let now = Instant::now();
        let next = races.open.lock().get(&TableName::default()).cloned();
        let gathering = |table: &mut Table<Race>| {
            (
                table.waiting.len(),
                table.deadline.filter(|_| table.game.is_none()),
            )
        };
        let (waiting, start) = next
            .as_ref()
            .map_or((0, None), |it| it.visit(now, gathering));
        // A race that has only just started is still on the list of open tables.
        let latest = races.latest.lock().clone();
        let progress = next
            .iter()
            .chain(&latest)
            .find_map(|it| it.visit(now, |table| Progress::new(table, now)));
        (waiting > 0 || progress.is_some()).then(|| Self {
            waiting,
            countdown: start.map(|it| whole_seconds(it - now)),
            progress,
        })
    }
}

impl Progress {
    fn new(table: &Table<Race>, now: Instant) -> Option<Self> {
        let (race, deadline) = table
            .game
            .as_ref()
            .zip(table.deadline.filter(|&it| now < it + RESULT_STAYS))?;
        let ideal = table.setup.range.ideal_turns();
        let lane = |(
            seat,
            Racer {
                search,
                has_left,
                place,
            },
        ): (usize, &Racer)| {
            let to_go = if search.is_found() {
                0
            } else {
                search.open().ideal_turns()
            };
            Lane {
                racer: seat + 1,
                turns: search.turn_count(),
                at_most_left: ((1 << to_go) - 1).min(table.setup.range.size()),
                percent: 100 * (ideal - to_go) / ideal,
                place: *place,
                has_found: search.is_found(),
                has_left: *has_left,
            }
        };
        let mut lanes = Vec::from_iter(race.racers.iter().enumerate().map(lane));
        lanes.sort_by_key(|lane| (100 - lane.percent, lane.turns));
        lanes.truncate(MAX_LANES);
        lanes.sort_by_key(|lane| lane.racer);
        let best = race
            .finishers
            .iter()
            .take(3)
            .map(|&seat| (seat + 1, race.racers[seat].search.turn_count()));
        Some(Self {
            not_shown: race.racers.len() - lanes.len(),
            lanes,
            seconds_left: whole_seconds(deadline - now),
            podium: best.collect(),
            secret: (race.seeking == 0).then_some(race.secret),
        })
    }

    fn columns(&self) -> usize {
        [10, 24, 45, 80]
            .iter()
            .filter(|&&most| self.lanes.len() > most)
            .count()
            + 1
    }
}
