//! Rounds and exams. Totals are kept for ever, and turn-by-turn detail only for a while.

use rusqlite::params;

use super::format::StoredRound;
use super::{Sql, Store, now};
use crate::game::{Mistake, Outcome, Record, exam};
use crate::session::{Attempt, Login, Response, Results};

const KEPT_ROUNDS: i64 = 200;
/// The latest attempts that are kept, beside each that beat all before it.
const KEPT_EXAMS: u32 = 5;

impl Results for Store {
    fn save_round(&self, login: Login, round: &Record) -> Response<()> {
        let db = self.writing_as(login)?;
        let (number,): (i64,) =
            db.one("SELECT rounds_written + 1 FROM players WHERE id = ?", [login.player])?;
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
                round.mistake.map(<&str>::from),
                struggling(round.mistake.is_some(), round.outcome == Outcome::Found),
                login.player,
            ],
        )?;
        db.run(
            "INSERT INTO rounds VALUES (?, ?, ?, ?)",
            params![login.player, number, ended, serde_json::to_string(&StoredRound::from(round))?],
        )?;
        if number > KEPT_ROUNDS {
            let sql = "DELETE FROM rounds WHERE player = ? AND number = ?";
            db.run(sql, [login.player, number - KEPT_ROUNDS])?;
        }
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
        let attempt = Attempt { number, started: now(), address };
        self.save_exam(login, &attempt, &[]).map(|()| (attempt, mistake.parse().ok()))
    }

    fn save_exam(&self, login: Login, attempt: &Attempt, rounds: &[Record]) -> Response<()> {
        let db = self.writing_as(login)?;
        let (score, ended) = (exam::score(rounds), now());
        let mistake = rounds.iter().filter_map(|round| round.mistake).max_by_key(|it| it.weight());
        db.run(
            "UPDATE players SET exam_best = max(coalesce(exam_best, 0), ?), last_seen = ?,
             latest_mistake = coalesce(?, latest_mistake), struggling = coalesce(?, struggling)
         WHERE id = ?",
            params![
                score as i64,
                ended,
                mistake.map(<&str>::from),
                struggling(mistake.is_some(), score == exam::ROUNDS),
                login.player,
            ],
        )?;
        let detail = serde_json::to_string(&Vec::from_iter(rounds.iter().map(StoredRound::from)))?;
        let Attempt { number, started, address } = attempt;
        db.run(
            "INSERT OR REPLACE INTO exams VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![login.player, number, ended, score as i64, detail, started, address],
        )?;
        // Whatever the deadline, the attempt that decides the grade is still there.
        db.run(
            "DELETE FROM exams AS this WHERE player = ?1 AND attempt <= ?2 AND EXISTS (
                 SELECT 1 FROM exams WHERE player = ?1 AND attempt < this.attempt
                     AND started <= this.started AND score >= this.score)",
            [login.player, number.saturating_sub(KEPT_EXAMS).into()],
        )?;
        Ok(())
    }
}

/// `None` where the result says nothing either way.
fn struggling(went_wrong: bool, went_well: bool) -> Option<bool> {
    (went_wrong || went_well).then_some(went_wrong)
}
