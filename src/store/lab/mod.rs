//! The teacher's side of the database: students, grades and histories.

mod figures;
mod folder;
mod student;

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use rusqlite::{Connection, params};

pub(crate) use figures::CaughtRound;
pub(crate) use student::{CANVAS, EMAIL, LOGIN, SCHOOL, Student};

use super::format::StoredRound;
use super::{LoginCode, Sql, Store};
use crate::game::casino::GRANT;
use crate::game::{Mistake, Record};
use crate::session::{Attempt, Login};

/// A player, with all totals.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub(crate) login: Login,
    pub(crate) student: Student,
    /// From a roster, and not made with `/name`.
    pub(crate) enrolled: bool,
    pub(crate) removed: bool,
    pub(crate) exam_best: Option<u8>,
    pub(crate) exam_attempts: i64,
    pub(crate) latest_mistake: Option<Mistake>,
    pub(crate) struggling: bool,
    pub(crate) last_seen: Option<i64>,
    pub(crate) rounds: i64,
    pub(crate) contradictions: i64,
    pub(crate) abandoned: i64,
    pub(crate) chips: i64,
}

/// What a player's attempts come to, up to a deadline.
pub(crate) struct Grade {
    pub(crate) best: u8,
    /// When the first attempt with that score began.
    pub(crate) best_at: i64,
    /// The number of the latest attempt that is kept.
    pub(crate) attempts: i64,
}

/// A round, or the rounds of one attempt at the exam.
pub(crate) struct HistoryEntry {
    pub(crate) ended: i64,
    pub(crate) attempt: Option<Attempt>,
    pub(crate) rounds: Vec<Record>,
}

/// A player as they are to be from now on.
pub(crate) struct Change {
    /// `None` for a new student.
    pub(crate) player: Option<i64>,
    pub(crate) student: Student,
    pub(crate) code: Option<LoginCode>,
}

impl Change {
    pub(crate) fn new_code(player: Option<i64>, student: Student) -> Self {
        Self {
            player,
            student,
            code: Some(LoginCode::random()),
        }
    }
}

impl Store {
    /// Students in the order of their roster, then the players who chose their own names.
    pub(crate) fn standings(&self) -> rusqlite::Result<Vec<Standing>> {
        let mut statement = self.db.prepare_cached(
            "SELECT id, code_number, name, canvas_id, school_id, login_id, email, section, enrolled,
                 removed, exam_best, exam_attempts, latest_mistake, struggling, last_seen, rounds,
                 contradictions, abandoned, chips
             FROM players ORDER BY id",
        )?;
        let standings = statement.query_map([], |row| {
            let (player, code_number, name, canvas, school, login, email, section) =
                row.try_into()?;
            Ok(Standing {
                login: Login {
                    player,
                    code_number,
                },
                student: Student {
                    name,
                    ids: [canvas, school, login, email],
                    section,
                },
                enrolled: row.get(8)?,
                removed: row.get(9)?,
                exam_best: row.get(10)?,
                exam_attempts: row.get(11)?,
                latest_mistake: row
                    .get::<_, Option<String>>(12)?
                    .and_then(|it| it.parse().ok()),
                struggling: row.get(13)?,
                last_seen: row.get(14)?,
                rounds: row.get(15)?,
                contradictions: row.get(16)?,
                abandoned: row.get(17)?,
                chips: row.get(18)?,
            })
        })?;
        let mut standings = standings.collect::<Result<Vec<_>, _>>()?;
        standings.sort_by_key(|player| !player.enrolled);
        Ok(standings)
    }

    /// By player, for those with an attempt that began by `due`.
    pub(crate) fn grades(&self, due: Option<i64>) -> rusqlite::Result<HashMap<i64, Grade>> {
        let sql =
            "SELECT player, attempt, started, score FROM exams WHERE started <= ? ORDER BY 1, 2";
        let mut grades = HashMap::new();
        for (player, attempts, best_at, best) in self.db.rows(sql, [due.unwrap_or(i64::MAX)])? {
            let grade = grades.entry(player).or_insert(Grade {
                best,
                best_at,
                attempts,
            });
            grade.attempts = attempts;
            if best > grade.best {
                (grade.best, grade.best_at) = (best, best_at);
            }
        }
        Ok(grades)
    }

    /// The players of whom format 1 dropped an attempt. It kept only the best and the latest five.
    pub(crate) fn players_with_gaps(&self) -> rusqlite::Result<Vec<(i64,)>> {
        let sql = "SELECT player FROM exams WHERE address ISNULL GROUP BY player HAVING count(*) < max(attempt)";
        self.db.rows(sql, [])
    }

    /// Oldest first.
    pub(crate) fn history(&self, player: i64) -> Result<Vec<HistoryEntry>> {
        let sql =
            "SELECT ended, '[' || detail || ']', NULL, 0, '', number FROM rounds WHERE player = ?1
            UNION ALL SELECT ended, detail, attempt, started, coalesce(address, ''), attempt
                FROM exams WHERE player = ?1
            ORDER BY 1, 6";
        let entry = |(ended, json, number, started, address): (_, String, Option<u32>, _, _)| {
            let attempt = number.map(|number| Attempt {
                number,
                started,
                address,
            });
            Ok(HistoryEntry {
                ended,
                attempt,
                rounds: records(&json)?,
            })
        };
        self.db
            .rows(sql, [player])?
            .into_iter()
            .map(entry)
            .collect()
    }

    /// Stores all of `changes` or none. They were worked out from `players`.
    pub(crate) fn apply(&self, players: &[Standing], changes: &[Change]) -> Result<()> {
        let db = self.writing_for_teacher()?;
        db.execute_batch("PRAGMA cache_size = -100000")?;
        let class = players.iter().filter(|it| it.enrolled && !it.removed);
        let sql = "SELECT count(*), coalesce(sum(id + code_number), 0) FROM players WHERE enrolled AND NOT removed";
        let before = class.fold((0, 0), |sum, it| {
            (sum.0 + 1, sum.1 + it.login.player + it.login.code_number)
        });
        ensure!(
            db.one::<(i64, i64)>(sql, [])? == before,
            "another roster command ran at the same time"
        );
        let mut insert = db.prepare(
            "INSERT INTO players (name, name_key, canvas_id, school_id, login_id, email, section,
                 code_hash, chips, grants, enrolled) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9, 1)",
        )?;
        let mut update = db.prepare(
            "UPDATE players SET name = ?1, name_key = ?2, canvas_id = ?3, school_id = ?4,
                 login_id = ?5, email = ?6, section = ?7, code_hash = coalesce(?8, code_hash),
                 code_number = code_number + (?8 NOTNULL), removed = 0 WHERE id = ?9",
        )?;
        for Change {
            player,
            student: Student { name, ids, section },
            code,
        } in changes
        {
            let statement = if player.is_some() {
                &mut update
            } else {
                &mut insert
            };
            let ([canvas, school, login, email], hash) = (ids, code.map(LoginCode::hash));
            let (key, last) = (name.key(), player.unwrap_or(GRANT));
            statement.execute(params![
                name.as_str(),
                key,
                canvas,
                school,
                login,
                email,
                section,
                hash,
                last
            ])?;
        }
        Ok(self.commit().map(drop)?)
    }

    /// A student's results are kept for their return. A chosen name is free again.
    pub(crate) fn remove(&self, player: &Standing) -> Result<()> {
        let (db, id) = (self.writing_for_teacher()?, [player.login.player]);
        if player.enrolled {
            let sql = "UPDATE players SET removed = 1, code_hash = randomblob(32),
                code_number = code_number + 1 WHERE id = ?";
            db.run(sql, id)?;
        } else {
            db.run("DELETE FROM rounds WHERE player = ?", id)?;
            db.run("DELETE FROM cheats WHERE player = ?", id)?;
            db.run("DELETE FROM exams WHERE player = ?", id)?;
            db.run("DELETE FROM players WHERE id = ?", id)?;
        }
        Ok(self.commit().map(drop)?)
    }

    fn writing_for_teacher(&self) -> Result<&Connection> {
        self.writing().map_err(|error| anyhow!(error))
    }
}

fn records(json: &str) -> Result<Vec<Record>> {
    let rounds = serde_json::from_str::<Vec<StoredRound>>(json)?.into_iter();
    rounds
        .map(|round| Record::try_from(round).map_err(anyhow::Error::msg))
        .collect()
}
