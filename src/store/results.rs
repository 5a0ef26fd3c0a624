//! Stores rounds and exams, as sessions ask through the [`Results`] trait.
//!
//! A player's totals are kept for ever. The turn-by-turn detail is kept only for a while, so that a
//! client that plays in a loop cannot fill the disk. Each save also deletes what has become too
//! old, so no separate job has to clean up. `attempts` has the rules for the exam.

use std::time::Duration;

use rusqlite::params;

use super::format::StoredRound;
use super::{Sql, Store, now};
use crate::game::{Mistake, Outcome, Record, exam};
use crate::session::{Accounts, Attempt, Login, Response, Results};

/// How many of a player's latest rounds are kept.
const KEPT_ROUNDS: i64 = 200;
/// Once the database is large, a player who is not on a roster keeps only their best and latest
/// exams, and this much of their rounds.
const SPARSE_ROUND_BYTES: i64 = 22_000;
/// SQLite's default size of a page.
const PAGE_BYTES: i64 = 4096;
/// A longer round is counted as this long, so that the table of lengths stays small.
const MAX_COUNTED_TURNS: u32 = 1000;
/// The board shows three of a cheat's turns, and a fourth tells it that there were more.
const KEPT_CHEAT_TURNS: usize = 4;

impl Results for Store {
    fn save_round(&self, login: Login, round: &Record, is_usual: bool) -> Response<()> {
        self.writing_as(login)?;
        self.add_round_to_totals(login, round)?;
        if is_usual {
            self.count_length(round)?;
        }
        self.save_if_cheat(login, round)?;
        self.add_to_history(login, round)
    }

    fn save_mistake(&self, login: Login, mistake: Mistake) -> Response<()> {
        let sql = "UPDATE players SET struggling = 1, latest_mistake = ? WHERE id = ?";
        self.writing_as(login)?
            .run(sql, params![mistake.as_str(), login.player])?;
        Ok(())
    }

    fn save_departure(&self, login: Login, idle: Duration, stuck: Option<&Record>) -> Response<()> {
        let db = self.writing_as(login)?;
        if let Some(round) = stuck {
            let sql = "UPDATE players SET rounds_written = rounds_written + 1 WHERE id = ?";
            db.run(sql, [login.player])?;
            self.add_to_history(login, round)?;
            self.save_mistake(login, Mistake::UnusableLine)?;
        }
        let last_active = now() - idle.as_millis() as i64;
        let sql = "UPDATE players SET last_seen = max(last_seen, ?) WHERE id = ?";
        db.run(sql, [last_active, login.player])?;
        Ok(())
    }

    fn open_exam(&self, login: Login, address: &str) -> Response<(Attempt, Option<Mistake>)> {
        let db = self.writing_as(login)?;
        let sql = "UPDATE players SET exam_attempts = exam_attempts + 1 WHERE id = ?";
        db.run(sql, [login.player])?;

        // An empty string is not the name of any mistake, so it is parsed as `None`.
        let sql = "SELECT exam_attempts, iif(struggling, latest_mistake, '')
            FROM players WHERE id = ?";
        let (number, mistake): (u32, String) = db.one(sql, [login.player])?;
        let attempt = Attempt {
            number,
            started: now(),
            address: address.into(),
        };
        self.save_exam(login, &attempt, &[])?;
        Ok((attempt, mistake.parse().ok()))
    }

    fn best_score(&self, login: Login) -> Response<Option<u32>> {
        self.check_login(login)?;
        let sql = "SELECT exam_best FROM players WHERE id = ?";
        let (best,) = self.db.one(sql, [login.player])?;
        Ok(best)
    }

    fn save_exam(&self, login: Login, attempt: &Attempt, rounds: &[Record]) -> Response<()> {
        self.writing_as(login)?;
        let ended = now();
        self.add_exam_to_totals(login, rounds, ended)?;
        self.write_attempt(login, attempt, rounds, ended)
    }
}

// These are steps of the requests above, which have already begun to write.
impl Store {
    /// The caller must have added one to `rounds_written`, which gives the round its number. For an
    /// ordinary round that is part of the update of the totals, which saves a second write.
    fn add_to_history(&self, login: Login, round: &Record) -> Response<()> {
        let sql = "SELECT rounds_written FROM players WHERE id = ?";
        let (number,): (i64,) = self.db.one(sql, [login.player])?;

        let detail = serde_json::to_string(&StoredRound::from(round))?;
        let sql = "INSERT INTO rounds VALUES (?, ?, ?, ?)";
        self.db
            .run(sql, params![login.player, number, now(), detail])?;
        self.delete_old_rounds(login, number)
    }

    fn add_round_to_totals(&self, login: Login, round: &Record) -> Response<()> {
        // A round that `/undo` reopened was counted when it first ended.
        let is_new = !round.resumed;
        let went_wrong = round.mistake.is_some();
        let went_well = round.outcome == Outcome::Found;
        // SQLite adds `true` as 1 and `false` as 0.
        self.db.run(
            "UPDATE players SET
                rounds_written = rounds_written + 1,
                last_seen = ?,
                rounds = rounds + ?,
                contradictions = contradictions + ?,
                abandoned = abandoned + ?,
                latest_mistake = coalesce(?, latest_mistake),
                struggling = coalesce(?, struggling)
            WHERE id = ?",
            params![
                now(),
                is_new,
                round.outcome == Outcome::Contradiction,
                round.outcome == Outcome::Abandoned,
                round.mistake.map(Mistake::as_str),
                struggling(went_wrong, went_well),
                login.player,
            ],
        )?;
        Ok(())
    }

    fn add_exam_to_totals(&self, login: Login, rounds: &[Record], ended: i64) -> Response<()> {
        let score = exam::score(rounds);
        let mistake = exam::main_mistake(rounds);
        let went_wrong = mistake.is_some();
        // An attempt that was left in its first round does not show that an earlier bug is gone.
        let was_left_at_once = rounds.len() == 1 && mistake == Some(Mistake::LeftExam);
        let went_well = score == exam::ROUNDS;
        self.db.run(
            "UPDATE players SET
                exam_best = max(coalesce(exam_best, 0), ?),
                last_seen = ?,
                latest_mistake = iif(? AND struggling, latest_mistake, coalesce(?, latest_mistake)),
                struggling = coalesce(?, struggling)
            WHERE id = ?",
            params![
                score as i64,
                ended,
                was_left_at_once,
                mistake.map(Mistake::as_str),
                struggling(went_wrong, went_well),
                login.player,
            ],
        )?;
        Ok(())
    }

    /// Counts the round for the board's histogram of how many turns rounds take.
    fn count_length(&self, round: &Record) -> Response<()> {
        let range = round.range;
        let turns = round.turn_count.min(MAX_COUNTED_TURNS);
        let sql = "INSERT INTO lengths VALUES (?, ?, ?, ?, 1)
            ON CONFLICT DO UPDATE SET rounds = rounds + 1";
        self.db
            .run(sql, params![range.min(), range.max(), round.lies, turns])?;
        Ok(())
    }

    /// Only a player's latest cheat is kept, and only with the turns that show it.
    fn save_if_cheat(&self, login: Login, round: &Record) -> Response<()> {
        if !round.is_cheat() {
            return Ok(());
        }
        let mut short = round.clone();
        short.clashing.truncate(KEPT_CHEAT_TURNS);
        short.turns = short.clashing.clone();
        let detail = serde_json::to_string(&StoredRound::from(&short))?;
        let sql = "INSERT OR REPLACE INTO cheats (player, at, in_exam, detail) VALUES (?, ?, 0, ?)";
        self.db.run(sql, params![login.player, now(), detail])?;
        Ok(())
    }

    /// `latest` is the number of the round that has just been saved.
    fn delete_old_rounds(&self, login: Login, latest: i64) -> Response<()> {
        if latest > KEPT_ROUNDS {
            let sql = "DELETE FROM rounds WHERE player = ? AND number = ?";
            self.db.run(sql, [login.player, latest - KEPT_ROUNDS])?;
        }
        if self.keeps_little(login)? {
            // `bytes` is the size of a round together with all of the player's later rounds.
            let sql = "DELETE FROM rounds WHERE player = ?1 AND number IN (
                SELECT number FROM (
                    SELECT number, sum(length(detail)) OVER (ORDER BY number DESC) AS bytes
                    FROM rounds WHERE player = ?1
                ) WHERE bytes > ?2
            )";
            self.db.run(sql, [login.player, SPARSE_ROUND_BYTES])?;
        }
        Ok(())
    }

    /// Whether the tighter limits of a large database apply to this player.
    pub(super) fn keeps_little(&self, login: Login) -> rusqlite::Result<bool> {
        let all_pages = self.db.number("PRAGMA page_count")?;
        let free_pages = self.db.number("PRAGMA freelist_count")?;
        let used_bytes = (all_pages - free_pages) * PAGE_BYTES;
        if used_bytes <= self.large_database_bytes {
            return Ok(false);
        }
        let sql = "SELECT 1 FROM players WHERE id = ? AND NOT enrolled";
        self.db.exists(sql, [login.player])
    }
}

/// Whether the player is struggling after a result. `None` means that the result says nothing
/// either way, and the stored value stays.
fn struggling(went_wrong: bool, went_well: bool) -> Option<bool> {
    if went_wrong {
        Some(true)
    } else if went_well {
        Some(false)
    } else {
        None
    }
}
