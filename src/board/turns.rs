//! One round, drawn as a range that narrows turn by turn.
//!
//! The student's panel shows one of these for each round. A round can be very long, so only the
//! turns that are marked as wrong are drawn, with the few that lead up to the last of them.

use askama::Template;

use crate::game::{Range, Record, Turn, spans_left};
use crate::lab::history;

/// How many turns in a row are drawn. Earlier turns are drawn only if they are marked.
const MAX_TURNS: usize = 8;
/// The narrowest bar, as a percentage. It keeps even one number in a billion visible.
const MIN_WIDTH: f64 = 1.0;

#[derive(Template)]
#[template(path = "turns.html")]
pub(super) struct Turns<'a> {
    round: &'a Record,
    rows: Vec<TurnRow>,
}

impl<'a> Turns<'a> {
    pub(super) fn of(round: &'a Record) -> Self {
        let last_of_interest = match round.clashing.last() {
            Some(marked) => marked.number as usize,
            None => round.turns.len(),
        };
        // Turns are numbered from 1, so the run cannot end before turn `MAX_TURNS`.
        let last = last_of_interest.max(MAX_TURNS);
        let first = last + 1 - MAX_TURNS;

        let spans = spans_left(round.range, round.lies, &round.turns);
        let mut rows = Vec::new();
        for (&turn, left) in round.turns.iter().zip(spans) {
            let row = TurnRow::new(round, turn, left);
            if row.is_marked || (first..=last).contains(&(turn.number as usize)) {
                rows.push(row);
            }
        }
        Self { round, rows }
    }
}

/// One turn, and the numbers that it left. Places and widths are percentages of the round's range.
struct TurnRow {
    turn: Turn,
    guess_at: f64,
    left: Option<Range>,
    bar_at: f64,
    bar_width: f64,
    is_marked: bool,
}

impl TurnRow {
    fn new(round: &Record, turn: Turn, left: Option<Range>) -> Self {
        let width_of = |count: f64| 100.0 * count / round.range.size() as f64;
        let place_of = |number: i64| width_of(number.abs_diff(round.range.min()) as f64);
        Self {
            turn,
            // Each number has a width of its own, and the guess is drawn in the middle of that.
            guess_at: place_of(turn.guess) + width_of(0.5),
            left,
            bar_at: left.map_or(0.0, |left| place_of(left.min()).min(100.0 - MIN_WIDTH)),
            bar_width: left.map_or(0.0, |left| width_of(left.size() as f64).max(MIN_WIDTH)),
            is_marked: round.clashing.contains(&turn),
        }
    }
}
