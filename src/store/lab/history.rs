//! One player's stored rounds and exams, read back for `guessd history` and the board.
//!
//! The turns of an attempt at the exam are stored as a JSON array of rounds. The SQL puts brackets
//! around a single round too, so that one function can read both.

use anyhow::Result;
use rusqlite::params;

use super::attempts::KeptAttempt;
use crate::game::Record;
use crate::store::Store;
use crate::store::format::StoredRound;

/// A round, or one attempt at the exam.
pub(crate) struct HistoryEntry {
    pub(crate) ended: i64,
    /// This tells apart two rounds, or two attempts, that ended in the same millisecond.
    pub(crate) number: i64,
    pub(crate) attempt: Option<KeptAttempt>,
    /// This is empty for an attempt whose turns have been let go.
    pub(crate) rounds: Vec<Record>,
}

/// Which attempts at the exam a history includes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attempts {
    All,
    WithTurns,
}

impl Store {
    /// Returns the player's entries, oldest first.
    pub(crate) fn history(&self, player: i64, wanted: Attempts) -> Result<Vec<HistoryEntry>> {
        // An attempt has `KeptAttempt`'s five columns first, and a round leaves those empty.
        let mut statement = self.db.prepare_cached(
            "SELECT attempt, started, score, rounds_played, address, ended,
                 coalesce(detail, '[]') AS json, attempt AS number
             FROM attempts LEFT JOIN attempt_turns USING (player, attempt)
             WHERE player = ?1 AND (?2 OR detail NOTNULL)
             UNION ALL
             SELECT NULL, NULL, NULL, NULL, NULL, ended, '[' || detail || ']', number
             FROM rounds WHERE player = ?1
             ORDER BY ended, number, attempt",
        )?;
        let mut rows = statement.query(params![player, wanted == Attempts::All])?;

        let mut entries = Vec::new();
        while let Some(row) = rows.next()? {
            let attempt_number: Option<u32> = row.get("attempt")?;
            let attempt = match attempt_number {
                Some(_) => Some(KeptAttempt::read(row)?),
                None => None,
            };
            let json: String = row.get("json")?;
            entries.push(HistoryEntry {
                ended: row.get("ended")?,
                number: row.get("number")?,
                attempt,
                rounds: parse_rounds(&json)?,
            });
        }
        Ok(entries)
    }
}

/// Reads a JSON array of stored rounds.
pub(super) fn parse_rounds(json: &str) -> Result<Vec<Record>> {
    let stored: Vec<StoredRound> = serde_json::from_str(json)?;
    stored
        .into_iter()
        .map(|round| Record::try_from(round).map_err(anyhow::Error::msg))
        .collect()
}
