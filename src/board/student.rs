//! The panel for one player: the round in progress, their attempts, and the rounds that went wrong.
//!
//! The teacher opens it from the class table, to see why a student needs help. So the round that
//! says most about the mistake is already unfolded.

use anyhow::Result;
use askama::Template;

use super::age::age;
use super::class::ClassRow;
use super::turns::Turns;
use crate::game::{Mistake, Outcome, exam};
use crate::lab::history;
use crate::store::Store;
use crate::store::lab::HistoryEntry;

const MAX_OTHER_ROUNDS: usize = 5;

#[derive(Template)]
#[template(path = "student.html")]
pub(super) struct StudentPanel<'a> {
    row: ClassRow<'a>,
    /// The attempts at the exam, newest first.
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
    /// The place of the round among the rounds of that entry.
    index: usize,
}

impl RoundId {
    fn new(entry: &HistoryEntry, index: usize) -> Self {
        Self {
            ended: entry.ended,
            index,
        }
    }
}

impl<'a> StudentPanel<'a> {
    pub(super) fn new(row: ClassRow<'a>, store: &Store) -> Result<Self> {
        let mut attempts = Vec::new();
        let mut others = Vec::new();
        for entry in store.history(row.player.login.player)?.into_iter().rev() {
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

        let with_mistake = attempts.iter().chain(&others).find_map(most_telling_round);
        let latest = others.first().map(|entry| RoundId::new(entry, 0));
        Ok(Self {
            row,
            attempts,
            others,
            opened: with_mistake.or(latest),
        })
    }

    fn is_opened(&self, entry: &HistoryEntry, index: usize) -> bool {
        self.opened == Some(RoundId::new(entry, index))
    }
}

/// The first of the rounds whose mistake says most about its cause, if any round has a mistake.
fn most_telling_round(entry: &HistoryEntry) -> Option<RoundId> {
    let precisions: Vec<_> = entry
        .rounds
        .iter()
        .map(|round| round.mistake.map(Mistake::precision))
        .collect();
    let best = *precisions.iter().flatten().max()?;
    let index = precisions
        .iter()
        .position(|&precision| precision == Some(best))?;
    Some(RoundId::new(entry, index))
}
