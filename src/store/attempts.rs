//! Stores attempts at the exam, and decides which of them to let go.
//!
//! The teacher chooses the window of time that counts only when the grades are exported. So the
//! start and the score of every attempt are kept. Its turns take a hundred times as much room, and
//! are kept only for the latest attempts and for each that set a new best score.
//!
//! An attempt is *superseded* if an earlier one scored at least as much. Only such an attempt is
//! ever deleted, so whatever the deadline, the attempt that decides the grade is still there.

use rusqlite::{Result, params};

use super::format::StoredRound;
use super::{Sql, Store};
use crate::game::{Record, exam};
use crate::session::{Attempt, Login, Response};

/// How many attempts a player may keep, so that a program that retries all night cannot fill the
/// disk.
pub(crate) const MAX_ATTEMPTS: u32 = 10_000;
/// How many of a player's latest attempts keep their turns, even if they are superseded.
const LATEST_WITH_TURNS: u32 = 5;
/// A superseded attempt is looked for among this many. Scores run from 0 to 10, so one of any
/// twelve attempts is superseded. The rest are in case the computer's clock was set back.
const OLDEST_SEARCHED: u32 = 30;

/// An attempt's number, its start and its score.
type Scored = (u32, i64, u8);

impl Store {
    /// An attempt is saved again after each round, and each save replaces the one before. The
    /// caller must have begun to write.
    pub(super) fn write_attempt(
        &self,
        login: Login,
        attempt: &Attempt,
        rounds: &[Record],
        ended: i64,
    ) -> Response<()> {
        let player = login.player;
        let sql = "SELECT 1 FROM attempts WHERE player = ? AND attempt = ?";
        if !self.db.exists(sql, params![player, attempt.number])? {
            let sql = "UPDATE players SET attempts_kept = attempts_kept + 1 WHERE id = ?";
            self.db.run(sql, [player])?;
        }
        self.db.run(
            "INSERT OR REPLACE INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![
                player,
                attempt.number,
                attempt.started,
                ended,
                exam::score(rounds) as i64,
                rounds.len() as i64,
                attempt.address,
            ],
        )?;

        let stored: Vec<_> = rounds.iter().map(StoredRound::from).collect();
        let detail = serde_json::to_string(&stored)?;
        let sql = "INSERT OR REPLACE INTO attempt_turns VALUES (?, ?, ?)";
        self.db.run(sql, params![player, attempt.number, detail])?;

        let sql = "SELECT exam_attempts, attempts_kept FROM players WHERE id = ?";
        let (latest, kept): (u32, u32) = self.db.one(sql, [player])?;
        self.delete_old_turns(player, latest)?;
        if self.keeps_little(login)? {
            self.delete_all_but_best_and_latest(player, latest)?;
        } else if kept > MAX_ATTEMPTS {
            self.delete_oldest_superseded(player)?;
        }
        Ok(())
    }

    /// `latest` is the number of the player's latest attempt.
    fn delete_old_turns(&self, player: i64, latest: u32) -> Result<()> {
        let last_old = latest.saturating_sub(LATEST_WITH_TURNS);
        // `CROSS JOIN` makes SQLite start from the few attempts that still have turns.
        let sql = "SELECT attempt, started, score
            FROM attempt_turns CROSS JOIN attempts USING (player, attempt)
            WHERE player = ? AND attempt <= ? ORDER BY attempt";
        let old = self.db.rows(sql, params![player, last_old])?;
        for number in superseded(&old) {
            self.delete_turns(player, number)?;
        }
        Ok(())
    }

    fn delete_oldest_superseded(&self, player: i64) -> Result<()> {
        let sql = "SELECT attempt, started, score FROM attempts
            WHERE player = ? ORDER BY attempt LIMIT ?";
        let oldest = self.db.rows(sql, params![player, OLDEST_SEARCHED])?;
        if let Some(&number) = superseded(&oldest).first() {
            self.delete_attempt(player, number)?;
        }
        Ok(())
    }

    /// This also lets go of attempts that are not superseded, so it is never used for a student.
    fn delete_all_but_best_and_latest(&self, player: i64, latest: u32) -> Result<()> {
        let sql = "SELECT attempt FROM attempts WHERE player = ? ORDER BY score DESC, attempt";
        let best_first: Vec<(u32,)> = self.db.rows(sql, [player])?;
        for &(number,) in best_first.iter().skip(1) {
            if number != latest {
                self.delete_attempt(player, number)?;
            }
        }
        Ok(())
    }

    fn delete_attempt(&self, player: i64, number: u32) -> Result<()> {
        let sql = "DELETE FROM attempts WHERE player = ? AND attempt = ?";
        self.db.run(sql, params![player, number])?;
        let sql = "UPDATE players SET attempts_kept = attempts_kept - 1 WHERE id = ?";
        self.db.run(sql, [player])?;
        self.delete_turns(player, number)
    }

    fn delete_turns(&self, player: i64, number: u32) -> Result<()> {
        let sql = "DELETE FROM attempt_turns WHERE player = ? AND attempt = ?";
        self.db.run(sql, params![player, number])?;
        Ok(())
    }
}

/// Returns the numbers of the attempts that are superseded. `attempts` must be in order of number.
fn superseded(attempts: &[Scored]) -> Vec<u32> {
    let mut numbers = Vec::new();
    for (index, &(number, started, score)) in attempts.iter().enumerate() {
        // The computer's clock may have been set back, so the starts are compared too.
        let matches_it = |&(_, earlier_start, earlier_score): &Scored| {
            earlier_start <= started && earlier_score >= score
        };
        if attempts[..index].iter().any(matches_it) {
            numbers.push(number);
        }
    }
    numbers
}
