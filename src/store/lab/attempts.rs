//! The stored attempts at the exam, read back without their turns.
//!
//! A grade is not stored, because it depends on the window of time that the teacher asks for. It is
//! worked out from these attempts for each export.

use rusqlite::Row;

use crate::game::exam;
use crate::store::Store;

#[derive(Clone, Debug)]
pub(crate) struct KeptAttempt {
    pub(crate) number: u32,
    /// When it began, in Unix milliseconds.
    pub(crate) started: i64,
    pub(crate) score: u8,
    pub(crate) rounds_played: u8,
    /// guessd 0.1.0 stored neither the address nor the true start.
    pub(crate) address: Option<String>,
}

impl KeptAttempt {
    pub(crate) fn is_finished(&self) -> bool {
        usize::from(self.rounds_played) == exam::ROUNDS
    }

    pub(crate) fn is_from_first_release(&self) -> bool {
        self.address.is_none()
    }

    /// Reads the first five columns of a row, which must be in the order of the fields.
    pub(super) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (number, started, score, rounds_played, address) = row.try_into()?;
        Ok(Self {
            number,
            started,
            score,
            rounds_played,
            address,
        })
    }
}

impl Store {
    /// Returns the player's attempts in order of their numbers.
    pub(crate) fn attempts(&self, player: i64) -> rusqlite::Result<Vec<KeptAttempt>> {
        let sql = "SELECT attempt, started, score, rounds_played, address FROM attempts
            WHERE player = ? ORDER BY attempt";
        self.db
            .prepare_cached(sql)?
            .query_map([player], KeptAttempt::read)?
            .collect()
    }

    /// Runs `read`, all of whose queries then see the database as it was at one moment.
    pub(crate) fn at_one_moment<T>(
        &self,
        read: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        // The transaction ends when this is dropped.
        let _transaction = self.db.unchecked_transaction()?;
        read()
    }
}
