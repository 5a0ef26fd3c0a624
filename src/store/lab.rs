//! The teacher's side of the database: students, totals and histories.

use std::fs;
use std::io::{Error, ErrorKind};
use std::time::Duration;

use anyhow::Result;
use rusqlite::params;

use super::data_dir::{DATABASE_FILE, private_file};
use super::format::StoredRound;
use super::{DataDir, LoginCode, Name, Sql, Store, StoreError};
use crate::game::{Mistake, Record};
use crate::session::Login;

const SECRET_FILE: &str = "guessd.pass";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Student {
    pub(crate) name: Name,
    pub(crate) canvas_id: Option<String>,
    pub(crate) school_id: Option<String>,
    pub(crate) login_id: Option<String>,
    pub(crate) section: Option<String>,
}

/// A player, with all totals.
#[derive(Debug)]
pub(crate) struct Standing {
    pub(crate) login: Login,
    pub(crate) student: Student,
    pub(crate) exam_best: Option<u8>,
    pub(crate) latest_mistake: Option<Mistake>,
    pub(crate) struggling: bool,
    pub(crate) last_seen: Option<i64>,
    pub(crate) enrolled: bool,
    /// Attempts at the exam, rounds, contradictions, abandoned rounds and chips.
    pub(crate) totals: [i64; 5],
}

/// A round, or the rounds of one attempt at the exam.
pub(crate) struct HistoryEntry {
    pub(crate) ended: i64,
    pub(crate) attempt: Option<u32>,
    pub(crate) rounds: Vec<Record>,
}

impl DataDir {
    /// Opens a database that a server or a roster import has made.
    pub(crate) fn open(&self) -> Result<Store, StoreError> {
        self.attempt(|| match self {
            Self::Folder(folder) if !folder.join(DATABASE_FILE).try_exists()? => {
                Err(Error::new(ErrorKind::NotFound, "it holds no guessd data").into())
            }
            _ => self.connect(Some(false)),
        })
    }

    /// A secret that outlasts a restart, but not `lifetime`. It is `fresh` if there was none.
    pub(crate) fn keep_secret(&self, fresh: String, lifetime: Duration) -> Result<String> {
        let Self::Folder(folder) = self else { return Ok(fresh) };
        let age = private_file(folder, SECRET_FILE)?.metadata()?.modified()?.elapsed();
        let kept = fs::read_to_string(folder.join(SECRET_FILE)).unwrap_or_default();
        if kept.len() == fresh.len() && age.is_ok_and(|age| age < lifetime) {
            return Ok(kept);
        }
        fs::write(folder.join(SECRET_FILE), &fresh)?;
        Ok(fresh)
    }
}

impl Store {
    /// Students in the order of their roster, then the players who chose their own names.
    pub(crate) fn standings(&self) -> rusqlite::Result<Vec<Standing>> {
        let sql = "SELECT id, code_number, name, canvas_id, school_id, login_id, section,
                exam_best, latest_mistake, struggling, last_seen, enrolled,
                exam_attempts, rounds, contradictions, abandoned, chips
            FROM players ORDER BY id";
        let mut statement = self.0.prepare_cached(sql)?;
        let standings = statement.query_map([], |row| {
            let (player, code_number, name, canvas_id, school_id, login_id, section) =
                row.try_into()?;
            Ok(Standing {
                login: Login { player, code_number },
                student: Student { name, canvas_id, school_id, login_id, section },
                exam_best: row.get(7)?,
                latest_mistake: row.get::<_, Option<String>>(8)?.and_then(|name| name.parse().ok()),
                struggling: row.get(9)?,
                last_seen: row.get(10)?,
                enrolled: row.get(11)?,
                totals: [row.get(12)?, row.get(13)?, row.get(14)?, row.get(15)?, row.get(16)?],
            })
        })?;
        let mut standings = standings.collect::<Result<Vec<_>, _>>()?;
        standings.sort_by_key(|player| !player.enrolled);
        Ok(standings)
    }

    /// Oldest first.
    pub(crate) fn history(&self, player: i64) -> Result<Vec<HistoryEntry>> {
        let sql = "SELECT ended, NULL, '[' || detail || ']', number FROM rounds WHERE player = ?1
            UNION ALL SELECT ended, attempt, detail, attempt FROM exams WHERE player = ?1
            ORDER BY 1, 4";
        let entry = |(ended, attempt, json): (_, _, String)| {
            let rounds = serde_json::from_str::<Vec<StoredRound>>(&json)?.into_iter();
            let rounds = rounds.map(Record::try_from).collect::<Result<_, _>>();
            Ok(HistoryEntry { ended, attempt, rounds: rounds.map_err(anyhow::Error::msg)? })
        };
        self.0.rows(sql, [player])?.into_iter().map(entry).collect()
    }

    pub(crate) fn pool(&self) -> rusqlite::Result<i64> {
        self.0.one("SELECT pool FROM house", []).map(|(pool,)| pool)
    }

    pub(crate) fn count_students(&self) -> rusqlite::Result<i64> {
        self.writing()?.one("SELECT count(*) FROM players WHERE enrolled", []).map(|(all,)| all)
    }

    pub(crate) fn add_student(&self, student: &Student, code: LoginCode) -> rusqlite::Result<()> {
        self.update_student(self.add_player(&student.name, code, true)?, student)
    }

    pub(crate) fn update_student(&self, player: i64, student: &Student) -> rusqlite::Result<()> {
        let Student { name, canvas_id, school_id, login_id, section } = student;
        let sql = "UPDATE players SET name = ?, name_key = ?, canvas_id = ?, school_id = ?,
            login_id = ?, section = ? WHERE id = ?";
        let values =
            params![name.as_str(), name.key(), canvas_id, school_id, login_id, section, player];
        self.writing()?.run(sql, values).map(drop)
    }

    pub(crate) fn replace_code(&self, player: i64, code: LoginCode) -> rusqlite::Result<()> {
        let sql = "UPDATE players SET code_hash = ?, code_number = code_number + 1 WHERE id = ?";
        self.writing()?.run(sql, params![code.hash(), player]).map(drop)
    }
}
