//! The race at the main table, for the projector.
//!
//! The racers can see the projector too. So this shows them by their seat numbers and never by
//! name, and it gives no hint of a fixed number until the race is over. `field` draws the racers.

use std::time::{Duration, Instant};

use askama::Template;

use super::field::Field;
use crate::game::race::Race;
use crate::protocol::TableName;
use crate::protocol::phrase::{Count, Seconds, whole_seconds};
use crate::table::{Table, Tables};

const PODIUM_PLACES: usize = 3;
/// A result fills the wall until this long after the race's time would have run out. After that,
/// only its winner is shown.
const RESULT_STAYS: Duration = Duration::from_secs(60);

#[derive(Template)]
#[template(path = "race.html")]
pub(super) struct RaceView {
    /// How many players are waiting for the next race.
    waiting: usize,
    /// The seconds until the next race starts, once its countdown has begun.
    countdown: Option<u64>,
    /// The race that is under way, or else the one that ended last.
    latest: Option<Progress>,
}

impl RaceView {
    pub(super) fn new(races: &Tables<Race>) -> Self {
        let now = Instant::now();
        let open = races.open.lock().get(&TableName::default()).cloned();
        let mut waiting = 0;
        let mut countdown = None;
        if let Some(open) = &open {
            open.visit(now, |table| {
                waiting = table.waiting();
                // Once a race has started, the deadline is its end and no longer its start.
                if table.game.is_none() {
                    countdown = table.deadline.map(|start| whole_seconds(start - now));
                }
            });
        }

        // A race that is under way is still at the open table, so that one is tried first.
        let latest = races.latest.lock().clone();
        let latest = [open, latest]
            .iter()
            .flatten()
            .find_map(|shared| shared.visit(now, |table| Progress::new(table, now)));
        Self {
            waiting,
            countdown,
            latest,
        }
    }

    /// The race that fills the wall, if one does.
    fn shown(&self) -> Option<&Progress> {
        let latest = self.latest.as_ref()?;
        let has_made_way = latest.is_old || self.countdown.is_some();
        (!latest.is_over || !has_made_way).then_some(latest)
    }

    fn last_winner(&self) -> Option<&Finisher> {
        self.latest.as_ref()?.podium.first()
    }
}

struct Progress {
    racers: usize,
    field: Field,
    seconds_left: u64,
    /// The best racers so far, best first.
    podium: Vec<Finisher>,
    is_over: bool,
    is_old: bool,
    /// The number that everyone sought, if there was one. It is `None` until the race is over.
    secret: Option<i64>,
}

struct Finisher {
    /// The racer's number, from 1.
    racer: usize,
    turns: Count<u32>,
    time: Seconds,
}

impl Progress {
    /// Returns `None` if the table's race has not started.
    fn new(table: &Table<Race>, now: Instant) -> Option<Self> {
        let race = table.game.as_ref()?;
        let deadline = table.deadline?;
        let mut podium = Vec::new();
        for &seat in race.finishers.iter().take(PODIUM_PLACES) {
            let racer = &race.racers[seat];
            podium.push(Finisher {
                racer: seat + 1,
                turns: Count(racer.search.turn_count(), "turn"),
                time: Seconds(racer.time_taken()),
            });
        }
        Some(Self {
            racers: race.racers.len(),
            field: Field::of(race, PODIUM_PLACES),
            seconds_left: whole_seconds(deadline - now),
            podium,
            is_over: race.is_over(),
            is_old: now >= deadline + RESULT_STAYS,
            secret: race.fixed_secret.filter(|_| race.is_over()),
        })
    }
}
