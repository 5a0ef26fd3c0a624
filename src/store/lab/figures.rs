//! The stored figures that the board shows for the whole server.
//!
//! The board asks for them at every update. So they come from totals and small tables that each
//! save keeps up to date, and none of them has to search the stored rounds.

use anyhow::Result;
use rusqlite::params;

use super::history::parse_rounds;
use crate::game::{Range, Record};
use crate::store::{Sql, Store};

/// A round in which the player gave answers that cannot all be true.
#[derive(Clone, Debug)]
pub(crate) struct CaughtRound {
    pub(crate) who: String,
    /// In Unix milliseconds.
    pub(crate) at: i64,
    pub(crate) round: Record,
}

pub(crate) struct Totals {
    /// The attempts at the exam of all players who have not been removed.
    pub(crate) attempts: i64,
    /// Their rounds outside the exam.
    pub(crate) rounds: i64,
    /// The chips in the pool.
    pub(crate) pool: i64,
}

impl Store {
    pub(crate) fn totals(&self) -> rusqlite::Result<Totals> {
        let sql = "SELECT coalesce(sum(exam_attempts), 0), coalesce(sum(rounds), 0),
                (SELECT pool FROM house)
            FROM players WHERE NOT removed";
        let (attempts, rounds, pool) = self.db.one(sql, [])?;
        Ok(Totals {
            attempts,
            rounds,
            pool,
        })
    }

    /// Returns each count of turns, with the number of rounds that took that many.
    pub(crate) fn lengths(&self, range: Range, lies: u8) -> rusqlite::Result<Vec<(u32, i64)>> {
        let sql = "SELECT turns, rounds FROM lengths WHERE min = ? AND max = ? AND lies = ?";
        self.db.rows(sql, params![range.min(), range.max(), lies])
    }

    /// Returns up to `most` cheats, newest first, with at most one for each player. A false answer
    /// in the exam or from a student is a bug in a program, so those are left out.
    pub(crate) fn cheats(&self, most: i64) -> Result<Vec<CaughtRound>> {
        // `CROSS JOIN` makes SQLite start from the cheats, which have an index by time.
        let sql = "SELECT name, at, '[' || detail || ']'
            FROM cheats CROSS JOIN players ON id = player
            WHERE NOT (removed OR enrolled OR in_exam) ORDER BY at DESC LIMIT ?";
        let rows: Vec<(String, i64, String)> = self.db.rows(sql, [most])?;

        let mut cheats = Vec::new();
        for (who, at, json) in rows {
            let round = parse_rounds(&json)?.remove(0);
            cheats.push(CaughtRound { who, at, round });
        }
        Ok(cheats)
    }
}
