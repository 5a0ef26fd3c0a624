//! Rounds and exams. Totals are kept for ever, and turn-by-turn detail only for a while.

use std::time::Duration;

use rusqlite::params;

use super::format::StoredRound;
use super::{Sql, Store, now};
use crate::game::{Mistake, Outcome, Record, exam};
use crate::session::{Attempt, Login, Response, Results};

const KEPT_ROUNDS: i64 = 200;
/// The latest attempts that are kept, beside each that beat all before it.
const KEPT_EXAMS: u32 = 5;
/// Anyone can make up names. Once the database is this large, such a player keeps only their best
/// and latest exams and `SPARSE_ROUND_BYTES` of rounds, so that 10,000 of them stay under 1 GB.
const LARGE_DATABASE_BYTES: i64 = 400_000_000;
const PAGE_BYTES: i64 = 4096;
const SPARSE_ROUND_BYTES: i64 = 22_000;

impl Results for Store {
    fn save_round(&self, login: Login, round: &Record, is_usual: bool) -> Response<()> {
        let db = self.writing_as(login)?;
        let (number,): (i64,) = db.one(
            "SELECT rounds_written + 1 FROM players WHERE id = ?",
            [login.player],
        )?;
        let ended = now();
        db.run(
            "UPDATE players SET rounds_written = ?, last_seen = ?, rounds = rounds + ?,
             contradictions = contradictions + ?, abandoned = abandoned + ?,
             latest_mistake = coalesce(?, latest_mistake), struggling = coalesce(?, struggling)
         WHERE id = ?",
            params![
                number,
                ended,
                !round.resumed,
                round.outcome == Outcome::Contradiction,
                round.outcome == Outcome::Abandoned,
                round.mistake.map(Mistake::as_str),
                struggling(round.mistake.is_some(), round.outcome == Outcome::Found),
                login.player,
            ],
        )?;
        db.run(
            "INSERT INTO rounds VALUES (?, ?, ?, ?)",
            params![
                login.player,
                number,
                ended,
                serde_json::to_string(&StoredRound::from(round))?
            ],
        )?;
        if is_usual {
            let sql = "INSERT INTO lengths VALUES (?, ?, ?, min(?, 1000), 1)
                ON CONFLICT DO UPDATE SET rounds = rounds + 1";
            db.run(
                sql,
                params![
                    round.range.min(),
                    round.range.max(),
                    round.lies,
                    round.turn_count
                ],
            )?;
        }
        self.save_cheat(login, round, false)?;
        if number > KEPT_ROUNDS {
            let sql = "DELETE FROM rounds WHERE player = ? AND number = ?";
            db.run(sql, [login.player, number - KEPT_ROUNDS])?;
        }
        if self.keeps_little(login)? {
            let sql = "DELETE FROM rounds WHERE player = ?1 AND number IN (
                SELECT number FROM (SELECT number, sum(length(detail)) OVER (ORDER BY number DESC)
                    AS bytes FROM rounds WHERE player = ?1) WHERE bytes > ?2)";
            db.run(sql, [login.player, SPARSE_ROUND_BYTES])?;
        }
        Ok(())
    }

    fn save_departure(
        &self,
        login: Login,
        idle: Duration,
        mistake: Option<Mistake>,
    ) -> Response<()> {
        // What an exam or a round found out says more than a bad line after it.
        self.writing_as(login)?.run(
            "UPDATE players SET last_seen = max(last_seen, ?1), struggling = struggling OR ?2 NOTNULL,
                 latest_mistake = iif(struggling, latest_mistake, coalesce(?2, latest_mistake))
             WHERE id = ?3",
            params![now() - idle.as_millis() as i64, mistake.map(Mistake::as_str), login.player],
        )?;
        Ok(())
    }

    fn open_exam(&self, login: Login, address: String) -> Response<(Attempt, Option<Mistake>)> {
        let db = self.writing_as(login)?;
        db.run(
            "UPDATE players SET exam_attempts = exam_attempts + 1 WHERE id = ?",
            [login.player],
        )?;
        let sql =
            "SELECT exam_attempts, iif(struggling, latest_mistake, '') FROM players WHERE id = ?";
        let (number, mistake): (_, String) = db.one(sql, [login.player])?;
        let attempt = Attempt {
            number,
            started: now(),
            address,
        };
        self.save_exam(login, &attempt, &[])
            .map(|()| (attempt, mistake.parse().ok()))
    }

    fn save_exam(&self, login: Login, attempt: &Attempt, rounds: &[Record]) -> Response<()> {
        let db = self.writing_as(login)?;
        let (score, ended) = (exam::score(rounds), now());
        let mistake = rounds
            .iter()
            .filter_map(|round| round.mistake)
            .max_by_key(|it| it.precision());
        db.run(
            "UPDATE players SET exam_best = max(coalesce(exam_best, 0), ?), last_seen = ?,
             latest_mistake = coalesce(?, latest_mistake), struggling = coalesce(?, struggling)
         WHERE id = ?",
            params![
                score as i64,
                ended,
                mistake.map(Mistake::as_str),
                struggling(mistake.is_some(), score == exam::ROUNDS),
                login.player,
            ],
        )?;
        let detail = serde_json::to_string(&Vec::from_iter(rounds.iter().map(StoredRound::from)))?;
        let Attempt {
            number,
            started,
            address,
        } = attempt;
        db.run(
            "INSERT OR REPLACE INTO exams VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![
                login.player,
                number,
                ended,
                score as i64,
                detail,
                started,
                address
            ],
        )?;
        rounds
            .last()
            .map(|round| self.save_cheat(login, round, true))
            .transpose()?;
        // Whatever the deadline, the attempt that decides the grade is still there.
        db.run(
            "DELETE FROM exams AS this WHERE player = ?1
                 AND attempt <= (SELECT exam_attempts - ?2 FROM players WHERE id = ?1)
                 AND EXISTS (SELECT 1 FROM exams WHERE player = ?1 AND attempt < this.attempt
                     AND started <= this.started AND score >= this.score)",
            [login.player, KEPT_EXAMS.into()],
        )?;
        if self.keeps_little(login)? {
            let sql = "DELETE FROM exams WHERE player = ?1 AND attempt <> ?2 AND attempt <>
                (SELECT attempt FROM exams WHERE player = ?1 ORDER BY score DESC, attempt LIMIT 1)";
            db.run(sql, [login.player, (*number).into()])?;
        }
        Ok(())
    }
}

impl Store {
    /// Keeps each player's latest, with only the turns that show it.
    fn save_cheat(&self, login: Login, round: &Record, in_exam: bool) -> Response<()> {
        if round.is_cheat() {
            let turns = Vec::from_iter(round.clashing.iter().copied().take(4));
            let short = Record {
                clashing: turns.clone(),
                turns,
                ..round.clone()
            };
            let detail = serde_json::to_string(&StoredRound::from(&short))?;
            let sql = "INSERT OR REPLACE INTO cheats VALUES (?, ?, ?, ?)";
            self.db
                .run(sql, params![login.player, now(), in_exam, detail])?;
        }
        Ok(())
    }

    fn keeps_little(&self, login: Login) -> rusqlite::Result<bool> {
        let pages =
            self.db.number("PRAGMA page_count")? - self.db.number("PRAGMA freelist_count")?;
        Ok(pages * PAGE_BYTES > LARGE_DATABASE_BYTES
            && self.db.exists(
                "SELECT 1 FROM players WHERE id = ? AND NOT enrolled",
                [login.player],
            )?)
    }
}

/// `None` where the result says nothing either way.
fn struggling(went_wrong: bool, went_well: bool) -> Option<bool> {
    (went_wrong || went_well).then_some(went_wrong)
}
