//! Each player's best score in the exam, up to a deadline.
//!
//! The teacher chooses the deadline only when the gradebook is exported. So a grade is not stored,
//! and is worked out from the stored attempts each time.

use std::collections::HashMap;

use crate::store::{Sql, Store};

/// The result of a player's attempts, up to a deadline.
pub(crate) struct Grade {
    pub(crate) best: u8,
    /// When the first attempt with that score began.
    pub(crate) best_at: i64,
    /// The number of the latest attempt that is kept.
    pub(crate) attempts: i64,
}

impl Store {
    /// Returns a grade for each player who began an attempt by `due`, under the player's id.
    pub(crate) fn grades(&self, due: Option<i64>) -> rusqlite::Result<HashMap<i64, Grade>> {
        let due = due.unwrap_or(i64::MAX);
        let sql = "SELECT player, attempt, started, score FROM exams
            WHERE started <= ? ORDER BY player, attempt";
        let mut grades = HashMap::new();
        for (player, attempt, started, score) in self.db.rows(sql, [due])? {
            let grade = grades.entry(player).or_insert(Grade {
                best: score,
                best_at: started,
                attempts: attempt,
            });
            grade.attempts = attempt;
            if score > grade.best {
                grade.best = score;
                grade.best_at = started;
            }
        }
        Ok(grades)
    }

    /// Returns the players who lost an attempt while the database was in format 1. That format kept
    /// only a player's best attempt and their latest five.
    pub(crate) fn players_with_gaps(&self) -> rusqlite::Result<Vec<(i64,)>> {
        // Only an attempt from format 1 has no address.
        let sql = "SELECT player FROM exams WHERE address ISNULL
            GROUP BY player HAVING count(*) < max(attempt)";
        self.db.rows(sql, [])
    }
}
