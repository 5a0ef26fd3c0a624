//! The board's figures for the whole server.

use anyhow::Result;
use rusqlite::params;

use super::records;
use crate::game::{Range, Record};
use crate::store::{Sql, Store};

/// A round with answers that cannot all stand.
#[derive(Clone, Debug)]
pub(crate) struct CaughtRound {
    pub(crate) who: String,
    pub(crate) at: i64,
    pub(crate) in_exam: bool,
    pub(crate) round: Record,
}

impl Store {
    /// The rounds of all players, and the chips in the pool.
    pub(crate) fn totals(&self) -> rusqlite::Result<(i64, i64)> {
        let sql = "SELECT (SELECT coalesce(sum(rounds), 0) FROM players WHERE NOT removed), pool FROM house";
        self.db.one(sql, [])
    }

    /// Each count of turns, with how many rounds took it.
    pub(crate) fn lengths(&self, range: Range, lies: u8) -> rusqlite::Result<Vec<(u32, i64)>> {
        let sql = "SELECT turns, rounds FROM lengths WHERE min = ? AND max = ? AND lies = ?";
        self.db.rows(sql, params![range.min(), range.max(), lies])
    }

    /// Newest first, and one for each player.
    pub(crate) fn cheats(&self, most: i64) -> Result<Vec<CaughtRound>> {
        let sql = "SELECT name, at, in_exam, '[' || detail || ']' FROM cheats
            CROSS JOIN players ON id = player WHERE NOT removed ORDER BY at DESC LIMIT ?";
        let caught = |(who, at, in_exam, json): (_, _, _, String)| {
            Ok(CaughtRound {
                who,
                at,
                in_exam,
                round: records(&json)?.remove(0),
            })
        };
        self.db.rows(sql, [most])?.into_iter().map(caught).collect()
    }
}
