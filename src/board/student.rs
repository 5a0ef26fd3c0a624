//! The panel for one player: the round in progress, their attempts, and the rounds that went wrong.
//!
//! The teacher opens it from the class table, to see why a student needs help. So it starts
//! with the mistake that the table names and the advice for it, and a round that shows that mistake
//! is already unfolded.

use anyhow::Result;
use askama::Template;

use super::age::age;
use super::class::ClassRow;
use super::turns::Turns;
use crate::game::{Mistake, Outcome, exam};
use crate::lab::history;
use crate::protocol::phrase::Count;
use crate::store::Store;
use crate::store::lab::{Attempts, HistoryEntry};

const MAX_OTHER_ROUNDS: usize = 5;

#[derive(Template)]
#[template(path = "student.html")]
pub(super) struct StudentPanel<'a> {
    row: ClassRow<'a>,
    /// The attempts at the exam that still have their turns, newest first.
    attempts: Vec<HistoryEntry>,
    /// Of the rounds outside the exam, the latest one and those that went wrong, newest first.
    others: Vec<HistoryEntry>,
    /// The round that is unfolded at first.
    opened: Option<RoundId>,
}

/// Identifies one round in a player's history.
#[derive(PartialEq)]
struct RoundId {
    /// When the round's entry ended.
    ended: i64,
    number: i64,
    /// The place of the round among the rounds of that entry.
    index: usize,
}

impl RoundId {
    fn new(entry: &HistoryEntry, index: usize) -> Self {
        Self {
            ended: entry.ended,
            number: entry.number,
            index,
        }
    }
}

impl<'a> StudentPanel<'a> {
    pub(super) fn new(row: ClassRow<'a>, store: &Store) -> Result<Self> {
        let mut attempts = Vec::new();
        let mut others = Vec::new();
        let entries = store.history(row.player.login.player, Attempts::WithTurns)?;
        for entry in entries.into_iter().rev() {
            if entry.attempt.is_some() {
                attempts.push(entry);
                continue;
            }
            // An entry outside the exam has exactly one round.
            let went_wrong = entry.rounds[0].mistake.is_some();
            let is_latest = others.is_empty();
            if is_latest || went_wrong {
                others.push(entry);
            }
        }
        others.truncate(MAX_OTHER_ROUNDS);

        let with_mistake = row.mistake.and_then(|mistake| {
            let entries = attempts.iter().chain(&others);
            let showing_it = entries.filter_map(|entry| first_round_with(mistake, entry));
            showing_it.max_by_key(|round| (round.ended, round.number))
        });
        let latest = others.first().map(|entry| RoundId::new(entry, 0));
        Ok(Self {
            row,
            attempts,
            others,
            opened: with_mistake.or(latest),
        })
    }

    /// The number of attempts that are not shown, if there are any.
    fn not_shown(&self) -> Option<Count<i64>> {
        let count = self.row.player.exam_attempts - self.attempts.len() as i64;
        (count > 0).then_some(Count(count, "older attempt"))
    }

    fn is_opened(&self, entry: &HistoryEntry, index: usize) -> bool {
        self.opened == Some(RoundId::new(entry, index))
    }
}

fn first_round_with(mistake: Mistake, entry: &HistoryEntry) -> Option<RoundId> {
    let index = entry
        .rounds
        .iter()
        .position(|round| round.mistake == Some(mistake))?;
    Some(RoundId::new(entry, index))
}
