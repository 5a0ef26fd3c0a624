//! One player: the round in progress, their attempts, and each round that went wrong.

use anyhow::Result;
use askama::Template;

use super::class::ClassRow;
use super::page::age;
use crate::game::{Outcome, Range, Record, Turn, exam, spans_left};
use crate::lab::history;
use crate::store::Store;
use crate::store::lab::HistoryEntry;

/// How many of a round's turns are drawn, up to the one that is marked.
const MAX_TURNS: usize = 8;
const MAX_OTHER_ROUNDS: usize = 5;
/// As a percentage, so that one number in a billion stays visible.
const MIN_WIDTH: f64 = 1.0;

#[derive(Template)]
#[template(path = "student.html")]
pub(super) struct StudentPanel<'a> {
    row: ClassRow<'a>,
    /// Newest first, as are the other rounds.
    attempts: Vec<HistoryEntry>,
    /// Those outside the exam that went wrong, and the latest.
    others: Vec<HistoryEntry>,
    /// The end of the entry, and the place in it, of the round to look at first.
    opened: Option<(i64, usize)>,
}

impl<'a> StudentPanel<'a> {
    pub(super) fn new(row: ClassRow<'a>, store: &Store) -> Result<Self> {
        let history = store.history(row.player.login.player)?.into_iter().rev();
        let (attempts, others): (Vec<_>, Vec<_>) = history.partition(|it| it.attempt.is_some());
        let matters = |(at, it): &(usize, HistoryEntry)| *at == 0 || it.rounds[0].mistake.is_some();
        let others = Vec::from_iter(
            others
                .into_iter()
                .enumerate()
                .filter(matters)
                .map(|it| it.1)
                .take(MAX_OTHER_ROUNDS),
        );
        let most_telling = |entry: &HistoryEntry| {
            let mistakes = entry
                .rounds
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((it.mistake?.precision(), at)));
            mistakes
                .rev()
                .max_by_key(|it| it.0)
                .map(|(_, at)| (entry.ended, at))
        };
        let latest = others.first().map(|entry| (entry.ended, 0));
        let opened = attempts
            .iter()
            .chain(&others)
            .find_map(most_telling)
            .or(latest);
        Ok(Self {
            row,
            attempts,
            others,
            opened,
        })
    }

    fn is_opened(&self, entry: &HistoryEntry, at: usize) -> bool {
        self.opened == Some((entry.ended, at))
    }
}

/// One turn, and what it left. Places and widths are percentages of the range.
struct TurnRow {
    turn: Turn,
    guess_at: f64,
    left: Option<Range>,
    bar_at: f64,
    bar_width: f64,
    is_marked: bool,
}

/// A round, as a range that narrows turn by turn.
#[derive(Template)]
#[template(path = "turns.html")]
struct Turns<'a> {
    round: &'a Record,
    rows: Vec<TurnRow>,
}

impl<'a> Turns<'a> {
    fn of(round: &'a Record) -> Self {
        let share = |count: f64| 100.0 * count / round.range.size() as f64;
        let place = |number: i64| share(number.abs_diff(round.range.min()) as f64);
        let row = |(&turn, left): (&Turn, Option<Range>)| TurnRow {
            turn,
            guess_at: place(turn.guess) + share(0.5),
            left,
            bar_at: left.map_or(0.0, |left| place(left.min()).min(100.0 - MIN_WIDTH)),
            bar_width: left.map_or(0.0, |left| share(left.size() as f64).max(MIN_WIDTH)),
            is_marked: round.clashing.contains(&turn),
        };
        let marked = round
            .clashing
            .last()
            .map_or(round.turns.len(), |turn| turn.number as usize);
        let last = marked.max(MAX_TURNS);
        let is_drawn = |row: &TurnRow| {
            row.is_marked || (last + 1 - MAX_TURNS..=last).contains(&(row.turn.number as usize))
        };
        let rows = round
            .turns
            .iter()
            .zip(spans_left(round.range, round.lies, &round.turns))
            .map(row);
        Self {
            round,
            rows: rows.filter(is_drawn).collect(),
        }
    }
}
