//! How far each racer has come, drawn so that it can be read from the back of a room.
//!
//! Up to a large class, every racer has a lane, in the order of the seats so that it stays in its
//! place. The lanes get smaller as the field grows, but their text stays large. A still larger
//! field is shown as a count of the racers at each stage.

use askama::Template;

use crate::game::race::{Race, Racer};
use crate::protocol::phrase::Count;

/// Each pair is the most racers that a layout has room for, and its number of columns.
const LAYOUTS: [(usize, usize); 5] = [(6, 1), (14, 2), (35, 5), (72, 9), (120, 12)];
/// With more columns than this, a lane has room only for the racer's number.
const MAX_COLUMNS_WITH_TURNS: usize = 5;
/// Each stage with the least progress that it takes, in percent. The furthest comes first.
const STAGES: [(&str, u32); 5] = [
    ("Found it", 100),
    ("Nearly there", 70),
    ("Half way", 40),
    ("On the way", 1),
    ("At the start", 0),
];

#[derive(Template)]
#[template(path = "field.html")]
pub(super) enum Field {
    #[template(block = "lanes")]
    Lanes { lanes: Vec<Lane>, columns: usize },
    #[template(block = "stages")]
    Stages { stages: Vec<Stage> },
}

pub(super) struct Lane {
    /// The racer's number, from 1.
    racer: usize,
    turns: u32,
    percent: u32,
    /// The racer's place so far, if that is on the podium.
    medal: Option<usize>,
    has_found: bool,
    has_left: bool,
}

pub(super) struct Stage {
    name: &'static str,
    racers: usize,
    /// Their share of the field.
    percent: usize,
}

impl Field {
    pub(super) fn of(race: &Race, medals: usize) -> Self {
        let layout = LAYOUTS.iter().find(|&&(most, _)| race.racers.len() <= most);
        let Some(&(_, columns)) = layout else {
            return Self::Stages {
                stages: stages(race),
            };
        };
        let mut lanes = Vec::new();
        for (seat, racer) in race.racers.iter().enumerate() {
            lanes.push(Lane {
                racer: seat + 1,
                turns: racer.search.turn_count(),
                percent: percent_done(racer),
                medal: race.place(seat).filter(|&place| place <= medals),
                has_found: racer.search.is_found(),
                has_left: racer.has_left,
            });
        }
        Self::Lanes { lanes, columns }
    }
}

fn stages(race: &Race) -> Vec<Stage> {
    let mut counts = [0; STAGES.len()];
    for racer in race.racers.iter().filter(|racer| !racer.has_left) {
        let percent = percent_done(racer);
        if let Some(stage) = STAGES.iter().position(|&(_, least)| percent >= least) {
            counts[stage] += 1;
        }
    }
    let stage = |((name, _), racers)| Stage {
        name,
        racers,
        percent: 100 * racers / race.racers.len(),
    };
    STAGES.into_iter().zip(counts).map(stage).collect()
}

/// This goes by the turns that halving would still need, and not by the numbers that are left. An
/// exact count could tell the others on which side of a guess a fixed number lies.
fn percent_done(racer: &Racer) -> u32 {
    let search = &racer.search;
    if search.is_found() {
        return 100;
    }
    let ideal = search.range().ideal_turns();
    100 * (ideal - search.open().ideal_turns()) / ideal
}
