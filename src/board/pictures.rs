//! The geometry of the board's two pictures. All lengths are percentages.

use askama::Template;

use super::metrics::Metrics;
use crate::game::{Range, Record, Turn, spans_left};
use crate::lab::history;

/// Keeps one number in a billion visible.
const MIN_WIDTH: f64 = 1.0;

/// One turn, and what it left.
struct TurnRow {
    turn: Turn,
    guess_at: f64,
    left: Option<Range>,
    bar_at: f64,
    bar_width: f64,
    clashes: bool,
}

/// A round, as a range that narrows turn by turn.
#[derive(Template)]
#[template(path = "round.html")]
pub(super) struct Narrowing<'a> {
    name: Option<&'a str>,
    summary: Option<String>,
    in_exam: bool,
    steps: Vec<TurnRow>,
}

impl<'a> Narrowing<'a> {
    pub(super) fn new(name: Option<&'a str>, latest: Option<(Record, bool)>) -> Self {
        let (round, in_exam) = latest.unzip();
        Self {
            name,
            summary: round.as_ref().map(history::summary),
            in_exam: in_exam == Some(true),
            steps: round.as_ref().map(steps).unwrap_or_default(),
        }
    }
}

fn steps(round: &Record) -> Vec<TurnRow> {
    let share = |count: f64| 100.0 * count / round.range.size() as f64;
    let place = |number: i64| share(number.abs_diff(round.range.min()) as f64);
    let step = |(&turn, left): (&Turn, Option<Range>)| TurnRow {
        turn,
        guess_at: place(turn.guess) + share(0.5),
        left,
        bar_at: left.map_or(0.0, |left| place(left.min()).min(100.0 - MIN_WIDTH)),
        bar_width: left.map_or(0.0, |left| share(left.size() as f64).max(MIN_WIDTH)),
        clashes: round.clashing.contains(&turn),
    };
    round.turns.iter().zip(spans_left(round.range, round.lies, &round.turns)).map(step).collect()
}

struct Bar {
    turns: u32,
    rounds: u64,
    at: f64,
    height: f64,
    labelled: bool,
}

/// How many turns rounds take, beside the ideal count.
#[derive(Template)]
#[template(path = "histogram.html")]
pub(super) struct Histogram {
    range: Range,
    ideal: u32,
    rounds: u64,
    within_ideal: u64,
    bar_width: f64,
    bars: Vec<Bar>,
}

impl Histogram {
    pub(super) fn new(metrics: &Metrics) -> Self {
        let lengths = metrics.lengths();
        let tallest = lengths.iter().copied().max().unwrap_or(0).max(1);
        let (bar_width, label_every) = (100.0 / lengths.len() as f64, lengths.len().div_ceil(15));
        let bar = |(index, &rounds): (usize, &u64)| Bar {
            turns: index as u32 + 1,
            rounds,
            at: index as f64 * bar_width,
            height: 72.0 * rounds as f64 / tallest as f64,
            labelled: index % label_every == 0,
        };
        Self {
            range: metrics.range,
            ideal: metrics.ideal,
            rounds: lengths.iter().sum(),
            within_ideal: lengths.iter().take(metrics.ideal as usize).sum(),
            bar_width,
            bars: lengths.iter().enumerate().map(bar).collect(),
        }
    }
}
