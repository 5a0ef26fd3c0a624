//! One player's stored rounds and exams, read back for `guessd history` and the board.
//!
//! An attempt at the exam is stored as a JSON array of rounds. The SQL puts brackets around a
//! single round too, so that one function can read both.

use anyhow::Result;

use crate::game::Record;
use crate::session::Attempt;
use crate::store::format::StoredRound;
use crate::store::{Sql, Store};

/// A round, or the rounds of one attempt at the exam.
pub(crate) struct HistoryEntry {
    pub(crate) ended: i64,
    pub(crate) attempt: Option<Attempt>,
    pub(crate) rounds: Vec<Record>,
}

impl Store {
    /// Returns the player's entries, oldest first.
    pub(crate) fn history(&self, player: i64) -> Result<Vec<HistoryEntry>> {
        // The last column only puts entries in order that ended in the same millisecond.
        let sql = "SELECT ended, '[' || detail || ']', NULL, 0, '', number
                FROM rounds WHERE player = ?1
            UNION ALL
            SELECT ended, detail, attempt, started, coalesce(address, ''), attempt
                FROM exams WHERE player = ?1
            ORDER BY ended, number";
        let rows: Vec<(i64, String, Option<u32>, i64, String)> = self.db.rows(sql, [player])?;

        let mut entries = Vec::new();
        for (ended, json, attempt_number, started, address) in rows {
            let attempt = attempt_number.map(|number| Attempt {
                number,
                started,
                address,
            });
            entries.push(HistoryEntry {
                ended,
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
